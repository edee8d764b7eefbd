"""A fight against an unknown foe: one way to play that is sure of a score against them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from payoffs.contest.contest import Move
from payoffs.positions.clues import Clues, Suspect
from payoffs.positions.position import FightPosition
from payoffs.system.referee import duel_progress
from payoffs.text.errors import Message, OptionName, SizeupError
from solver.fights.advice import Advice, Counters, Mix
from solver.fights.checks import Checks
from solver.fights.exact import ExactFight
from solver.fights.fight import Fight, FoeScore, Forecast, Score
from solver.fights.matchup import Matchup
from solver.fights.reasons import why_options
from solver.fights.unknown.checks import check_guarantee
from solver.fights.unknown.known_fights import KnownFights, Solutions
from solver.fights.unknown.reasons import reasons, reasons_for_slip
from solver.fights.unknown.strategy import BlindStrategy


@dataclass(eq=False)
class UnknownFight(Fight):
    """Each position is solved afresh, for those who still fit and their chances by then.

    Once they are all alike in the fight, every answer is the known-foe answer.
    """

    _latest: tuple[FightPosition, BlindStrategy] | None = field(
        default=None, init=False, repr=False
    )

    @cached_property
    def _solutions(self) -> Solutions:
        return Solutions(self.game, self.engine)

    @property
    def notes(self) -> list[str | Message]:
        clues = _clues(self.start)
        notes, count = super().notes, len(clues.guess.candidates)
        if out := count - len({suspect.candidate for suspect in clues.at_first}):
            notes.insert(0, f"This position rules out {out} of the {count} candidates.")
        if self.engine != "fast" and len(clues.suspects) > 1:
            engine = OptionName("engine", self.engine)
            notes.append(
                Message(engine, " solves each candidate; the play against them all is compiled.")
            )
        return notes

    def check_size(self, solves: int, no_limit: bool) -> None:
        """Refuse, before anything is built, what would take too long to solve so many times."""
        self._solutions.check_size(_clues(self.start), solves, no_limit)

    def strategy(self, position: FightPosition) -> BlindStrategy:
        """YOU's strategy from a position. Only the latest is kept, since each is large."""
        if self._latest is None or self._latest[0] is not position:
            clues = _clues(position)
            self._latest = position, BlindStrategy(clues, KnownFights(clues, self._solutions))
        return self._latest[1]

    def _exact(self, position: FightPosition) -> ExactFight | None:
        """The fight against the one foe who is left, if the suspects no longer differ.

        It takes the same position, whose referee and state are then his.
        """
        return self._solutions.only(_clues(position))

    def solved(self, position: FightPosition) -> Matchup:
        if exact := self._exact(position):
            return exact.solved(position)
        raise SizeupError(
            f"this takes one known foe, and {position.names[1]} may be any of several."
        )

    def against_each(self, position: FightPosition) -> list[Matchup]:
        return [
            self._solutions.of(each).solved(each.position) for each in _clues(position).suspects
        ]

    def score(self, position: FightPosition, seen: Move | None = None) -> Score:
        clues = _clues(position)
        if clues.ending:
            return Score(clues.ending.worth, foes=[_foe(each) for each in clues.suspects])
        if exact := self._exact(position):
            value = exact.score(position, seen).value
            each = [value] * len(clues.suspects)
            return Score(value, None, _foes(clues.suspects, each, each), value)
        play = self.strategy(position)
        if seen is None:
            foes = _foes(clues.suspects, play.scores, play.told)
            return Score(play.score, (play.score, play.ceiling), foes, play.if_told)
        able, scores, told = play.shown(seen)
        value = self.reply(position, seen).score
        if_told = float(np.dot([each.chance for each in able], told))
        return Score(value, (value, if_told), _foes(able, scores, told), if_told)

    def forecast(self, position: FightPosition) -> Forecast:
        if exact := self._exact(position):
            return exact.forecast(position)._replace(score=self.score(position))
        play = self.strategy(position)
        odds, likeliest = play.odds, play.known.matchups[play.likeliest]
        ends = position.referee.commentary.milestones(position.state)
        return Forecast(
            self.score(position),
            odds.chances,
            odds.endings,
            duel_progress(position.referee.fighters, odds.endings),
            max(each.solved.gap for each in play.known.matchups),
            likeliest.contest.shown(play.known.starts[play.likeliest]),
            over_by={end: odds.over_after(turns) for end, turns in ends.items()},
        )

    def advice(self, position: FightPosition) -> Advice:
        if exact := self._exact(position):
            return exact.advice(position)
        return self.strategy(position).advice

    def counters(self, position: FightPosition) -> Counters:
        if exact := self._exact(position):
            return exact.counters(position)
        return self.strategy(position).counters

    def foe_mix(self, position: FightPosition, seen: Move | None, seed: int) -> Mix:
        if exact := self._exact(position):
            return exact.foe_mix(position, seen, seed)
        clues = _clues(position)
        return self.strategy(position).foe_mix(clues.suspects.index(clues.drawn(seed)), seen)

    def reasons(self, position: FightPosition) -> list[str]:
        if exact := self._exact(position):
            return exact.reasons(position)
        play = self.strategy(position)
        return why_options(position, play.advice.options) + reasons(play)

    def reply_reasons(self, position: FightPosition, seen: Move | None) -> list[str]:
        if exact := self._exact(position):
            return exact.reply_reasons(position, seen)
        if seen is None:
            return self.reasons(position)
        gains = why_options(position, self.reply(position, seen).options)
        return gains + reasons_for_slip(self.strategy(position), seen)

    def check(
        self, position: FightPosition, fights: int | None, seed: int, no_limit: bool
    ) -> Checks:
        if exact := self._exact(position):
            checks = exact.check(position, fights, seed, no_limit)
            held = self.score(position).value - (checks.exploitability or 0.0)
            return checks._replace(held=[held] * len(_clues(position).suspects))
        return check_guarantee(self.strategy(position), fights, seed, no_limit)


def _clues(position: FightPosition) -> Clues:
    """Every position of this fight is Clues. It is solved with one look and one bank for all."""
    assert isinstance(position, Clues)
    return position.settled


def _foe(suspect: Suspect) -> FoeScore:
    foe = FoeScore(fighter=suspect.candidate.text, name=suspect.title, chance=suspect.chance)
    if suspect.wounds is not None:
        foe["foe_damage"] = suspect.wounds
    return foe


def _foes(
    suspects: Sequence[Suspect], scores: Sequence[float], told: Sequence[float]
) -> list[FoeScore]:
    return [
        {**_foe(suspect), "score": score, "if_told": known}
        for suspect, score, known in zip(suspects, scores, told, strict=True)
    ]
