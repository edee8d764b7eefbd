"""A brawl that is too large to solve, and so is searched until enough have fallen."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from payoffs.contest.contest import ENDLESS, Move, Side
from payoffs.positions.position import FightPosition
from payoffs.text.errors import Message, SizeupError
from payoffs.text.spelling import amount, counted
from solver.engine import limits
from solver.fights.advice import Advice, Counters, Mix, Option, Reply
from solver.fights.checks import Checks
from solver.fights.exact import ExactFight
from solver.fights.fight import Fight, Forecast, Score
from solver.fights.matchup import Matchup
from solver.fights.reasons import why_options

if TYPE_CHECKING:
    from solver.fights.search.choice import Choice
    from solver.fights.search.estimate import Estimate, Search

_WAIT = limits.Estimate(seconds=1, bytes=2**30)  # what a table will bear in mid-fight
_BYTES = 400e6  # for a search, with the libraries
_POLICY = "found by search"


class _Found:
    """What is known of one position."""

    def __init__(self, search: Search, estimate: Estimate) -> None:
        self.search, self.estimate = search, estimate

    @cached_property
    def choice(self) -> Choice:
        from solver.fights.search.choice import Choice

        return Choice(self.search, self.estimate.score)


@dataclass(eq=False)
class EstimatedFight(Fight):
    """The start gets a whole search. A later position gets a short one that builds on that."""

    fights: int | None = None  # if the estimate was asked for, its budget
    seed: int = 0
    too_large: Message | None = None  # why it cannot be solved, unless the estimate was asked for
    no_limit: bool = False
    rough: bool = False  # only a quick look, as for screening many foes
    _known: dict[object, _Found] = field(default_factory=dict, init=False, repr=False)

    @property
    def notes(self) -> list[str | Message]:
        if self.too_large is None:
            return super().notes
        note = "This brawl is too large to solve exactly, so the odds are an estimate."
        return [*super().notes, note]

    @cached_property
    def _exact(self) -> ExactFight:
        return ExactFight(self.game, self.start, self.engine)

    def _is_small(self, position: FightPosition) -> bool:
        """Whether so few are left that exact play takes over."""
        if position.ending or not position.referee.has_brawl:
            return True
        if position.state == self.start.state:
            return False
        needs = limits.estimate(position.referee.size(), self.engine)
        return needs.seconds <= _WAIT.seconds and needs.bytes <= _WAIT.bytes

    @cached_property
    def _first_search(self) -> Search:
        from solver.fights.search.estimate import Search  # a plain duel starts sooner without it

        return Search(self.start.referee, self.start.state, self.seed)

    @property
    def needs(self) -> limits.Estimate:
        """About what a forecast from the start takes, on one core."""
        search = self._first_search
        return limits.Estimate(search.seconds(search.budget(self.fights, self.rough)), _BYTES)

    @cached_property
    def _opening(self) -> _Found:
        from solver.fights.search.memory import remembered

        search, start = self._first_search, self.start
        budget = search.budget(self.fights, self.rough)
        if not self.no_limit:
            search.check_size(budget)
        if self.fights or self.rough:
            return _Found(search, search.estimate(budget))
        return _Found(search, remembered(search, f"{self.seed} {start.title} {start.statuses()}"))

    def _found(self, position: FightPosition) -> _Found:
        """It depends only on the start and the position, so a resumed fight is advised alike."""
        from solver.fights.search.estimate import AT_THE_TABLE, Search

        if position.state == self.start.state:
            return self._opening
        if (key := tuple(sorted(position.state.items()))) not in self._known:
            search = Search(position.referee, position.state, self.seed, self._opening.search)
            fights = min(AT_THE_TABLE.fights, self.fights or AT_THE_TABLE.fights)
            self._known[key] = _Found(search, search.run(AT_THE_TABLE._replace(fights=fights)))
        return self._known[key]

    def search(self, position: FightPosition) -> Search:
        return self._found(position).search

    def solved(self, position: FightPosition) -> Matchup:
        if self._is_small(position) or self.too_large is None:
            return self._exact.solved(position)
        raise SizeupError(self.too_large, " 'sizeup advise' gives an estimate.")

    def against_each(self, position: FightPosition) -> list[Matchup]:
        return self._exact.against_each(position) if self._is_small(position) else []

    def score(self, position: FightPosition, seen: Move | None = None) -> Score:
        if self._is_small(position):
            return self._exact.score(position, seen)
        estimate = self._found(position).estimate
        if seen is None:
            return Score(estimate.score, estimate.interval)
        score = self.reply(position, seen).score
        low, high = (bound + score - estimate.score for bound in estimate.interval)
        return Score(score, (max(0.0, low), min(1.0, high)))

    def forecast(self, position: FightPosition) -> Forecast:
        if self._is_small(position):
            return self._exact.forecast(position)
        found = self._found(position).estimate
        return Forecast(
            self.score(position),
            found.chances,
            found.endings,
            found.progress,
            gap=0.0,
            readings=self._first_search.brawl.shown(position.state),
            endless=sum((chance for end, chance in found.endings if end.how == ENDLESS.how), 0.0),
            fights=found.fights,
            policy=_POLICY,
        )

    def advice(self, position: FightPosition) -> Advice:
        if self._is_small(position):
            return self._exact.advice(position)
        return self._found(position).choice.advice

    def option(self, position: FightPosition, move: Move, seen: Move | None) -> Option:
        if self._is_small(position):
            return self._exact.option(position, move, seen)
        return self._found(position).choice.option(move, seen)

    def counters(self, position: FightPosition) -> Counters:
        if self._is_small(position):
            return self._exact.counters(position)
        return self._found(position).choice.counters

    def reply(self, position: FightPosition, seen: Move) -> Reply:
        if self._is_small(position):
            return self._exact.reply(position, seen)
        return self._found(position).choice.reply(seen)

    def foe_mix(self, position: FightPosition, seen: Move | None, seed: int) -> Mix:
        if self._is_small(position):
            return self._exact.foe_mix(position, seen, seed)
        choice = self._found(position).choice
        return choice.advice.foe_mix if seen is None else {choice.foe_reply(seen): 1.0}

    def reasons(self, position: FightPosition) -> list[str]:
        if self._is_small(position):
            return self._exact.reasons(position)
        estimate, choice = self._found(position).estimate, self._found(position).choice
        advice, first = choice.advice, choice.advice.options[0]
        if len(advice.mix) == 1:
            lines = why_options(position, advice.options)
        else:
            answer = position.referee.moves[Side.FOE].label(choice.foe_reply(first.maneuver))
            lines = [
                f"You mix because a foe who expected your likeliest move would answer {answer},"
                f" which costs you about {amount(advice.score - first.if_expected)}."
            ]
        moves = first.maneuver, next(iter(advice.foe_mix))
        return [*lines, *self._rule_reasons(position, moves), _why_the_range(estimate)]

    def reply_reasons(self, position: FightPosition, seen: Move | None) -> list[str]:
        if self._is_small(position):
            return self._exact.reply_reasons(position, seen)
        estimate, choice = self._found(position).estimate, self._found(position).choice
        if seen is None:
            reply = min(choice.counters.replies, key=lambda each: each.score)
            shown = position.referee.moves[Side.FOE].label(reply.seen)
            lines = [f"Your foe does best to show {shown}."]
        else:
            reply, lines = choice.reply(seen), []
        lines += why_options(position, reply.options)
        lines += self._rule_reasons(position, (reply.reply, reply.seen))
        return [*lines, _why_the_range(estimate)]

    @staticmethod
    def _rule_reasons(position: FightPosition, moves: tuple[Move, Move]) -> list[str]:
        words = position.referee.commentary
        contrast = words.contrast(position.state, moves, None, whole=True)
        return contrast + words.reasons(position.state, [], whole=True)

    def check(
        self, position: FightPosition, fights: int | None, seed: int, no_limit: bool
    ) -> Checks:
        from solver.fights.search.checks import check_search

        if self._is_small(position):
            return self._exact.check(position, fights, seed, no_limit)
        search, found = self._found(position).search, self._found(position).estimate
        return check_search(position.referee, position.state, search, found, fights, seed, no_limit)


def _why_the_range(estimate: Estimate) -> str:
    yours, his = (amount(gain) for gain in estimate.gains)
    return (
        f"This is an estimate, from {counted(estimate.fights, 'fight')}. Against the other's play,"
        f" a harder search gained you {yours} and your foe {his}; the range allows for that."
    )
