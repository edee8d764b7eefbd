"""A brawl that is too large to solve, and so is estimated until enough have fallen."""

from dataclasses import dataclass, field
from functools import cached_property

from payoffs.contest.contest import ENDLESS, Move, Side
from payoffs.positions.position import FightPosition
from payoffs.text.errors import Message, SizeupError
from solver.engine import limits
from solver.fights.advice import Advice, Counters, Mix, Option
from solver.fights.brawl_estimate import BrawlEstimate, estimate
from solver.fights.checks import Checks
from solver.fights.exact import ExactFight
from solver.fights.fight import Fight, Forecast, Score
from solver.fights.matchup import Matchup

MOST_FIGHTS = 500_000
_WAIT = limits.Estimate(seconds=10, bytes=2**30)  # what a table will bear in mid-fight


@dataclass(eq=False)
class EstimatedFight(Fight):
    fights: int | None = None  # if the estimate was asked for, how much work it gets
    seed: int = 0
    too_large: Message | None = None  # why it cannot be solved, unless the estimate was asked for
    _estimates: dict[object, BrawlEstimate] = field(default_factory=dict, init=False, repr=False)

    @property
    def notes(self) -> list[str | Message]:
        if self.too_large is None:
            return super().notes
        return [
            *super().notes,
            "This brawl is too large to solve exactly, so the odds are an estimate.",
        ]

    @cached_property
    def _exact(self) -> ExactFight:
        return ExactFight(self.game, self.start, self.engine)

    def _is_small(self, position: FightPosition) -> bool:
        """Whether so few are left that exact play takes over."""
        if position.ending:
            return True
        if position.state == self.start.state:
            return False
        needs = limits.estimate(position.referee.size(), self.engine)
        return needs.seconds <= _WAIT.seconds and needs.bytes <= _WAIT.bytes

    def _estimate(self, position: FightPosition) -> BrawlEstimate:
        if (key := tuple(position.state.items())) not in self._estimates:
            referee, state = position.referee, position.state
            self._estimates[key] = estimate(referee, state, self.fights, self.seed, self.engine)
        return self._estimates[key]

    def solved(self, position: FightPosition) -> Matchup:
        if self._is_small(position) or self.too_large is None:
            return self._exact.solved(position)
        raise SizeupError(self.too_large, " 'sizeup advise' gives an estimate.")

    def against_each(self, position: FightPosition) -> list[Matchup]:
        return self._exact.against_each(position) if self._is_small(position) else []

    def score(self, position: FightPosition, seen: Move | None = None) -> Score:
        if self._is_small(position):
            return self._exact.score(position, seen)
        found = self._estimate(position)
        return Score(found.score, found.interval)

    def forecast(self, position: FightPosition) -> Forecast:
        if self._is_small(position):
            return self._exact.forecast(position)
        found = self._estimate(position)
        return Forecast(
            self.score(position),
            found.chances,
            found.endings,
            found.progress,
            found.policy.duels.gap,
            found.policy.referee.shown(position.state),
            sum((chance for end, chance in found.endings if end.how == ENDLESS.how), 0.0),
            fights=found.fights,
            policy=found.policy.name,
        )

    def advice(self, position: FightPosition) -> Advice:
        if self._is_small(position):
            return self._exact.advice(position)
        found = self._estimate(position)
        yours, his = (found.policy.pick(position.state, side) for side in Side)
        option = Option(yours, found.score, 0.0, found.score, False)
        return Advice(found.score, {yours: 1.0}, {his: 1.0}, (option,), None)

    def option(self, position: FightPosition, move: Move, seen: Move | None) -> Option:
        if self._is_small(position):
            return self._exact.option(position, move, seen)
        return self.advice(position).options[0]._replace(maneuver=move)

    def counters(self, position: FightPosition) -> Counters:
        self.solved(position)
        return self._exact.counters(position)

    def foe_mix(self, position: FightPosition, seen: Move | None, seed: int) -> Mix:
        if self._is_small(position):
            return self._exact.foe_mix(position, seen, seed)
        return self.advice(position).foe_mix

    def reasons(self, position: FightPosition) -> list[str]:
        if self._is_small(position):
            return self._exact.reasons(position)
        advice, words = self.advice(position), position.referee.commentary
        moves = next(iter(advice.mix)), next(iter(advice.foe_mix))
        return [
            *words.contrast(position.state, moves, None, whole=True),
            *words.reasons(position.state, [], whole=True),
        ]

    def reply_reasons(self, position: FightPosition, seen: Move | None) -> list[str]:
        self.solved(position)
        return self._exact.reply_reasons(position, seen)

    def check(
        self, position: FightPosition, fights: int | None, seed: int, no_limit: bool
    ) -> Checks:
        self.solved(position)
        return self._exact.check(position, fights, seed, no_limit)
