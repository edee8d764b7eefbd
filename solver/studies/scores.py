"""The score of many pairs of fighters, where one that cannot be solved spoils no other."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from payoffs.errors import SizeupError
from payoffs.game import Game
from payoffs.referee import Combatant
from solver.advice.solution import Chances, perfect_odds
from solver.engine.limits import Estimate, check_size, estimate
from solver.engine.solving import Engine, Solved, solve_contest
from solver.studies.pool import run_all

_SAMPLE = 100  # pairs that are sized up front, to judge the whole


class Pair(NamedTuple):
    you: Combatant
    foe: Combatant


class Result(NamedTuple):
    score: float
    chances: Chances


class Refused(NamedTuple):
    """A pair that is too large, or could stall."""

    reason: str


@dataclass(frozen=True)
class Scorer:
    game: Game
    engine: Engine = "fast"
    no_limit: bool = False

    def estimate(self, pair: Pair) -> Estimate:
        return estimate(self.game.referee(*pair).size(), self.engine)

    def check(self, pair: Pair, solves: int = 1) -> None:
        """Refuse a pair that is too large to solve so many times."""
        referee = self.game.referee(*pair)
        if not self.no_limit:
            check_size(referee.size(), self.engine, solves, referee.shrink())

    def score(self, pair: Pair) -> float | Refused:
        try:
            return self._solve(pair).score
        except SizeupError as mistake:
            return Refused(str(mistake))

    def result(self, pair: Pair) -> Result | Refused:
        """The score with the chance of each ending, which takes a few times as long."""
        try:
            solved = self._solve(pair)
            odds = perfect_odds(solved)
        except SizeupError as mistake:
            return Refused(str(mistake))
        return Result(solved.score, Chances(odds.win, odds.draw, odds.loss, odds.turns))

    def results(self, label: str, pairs: Sequence[Pair]) -> list[Result | Refused]:
        """On all cores. Pairs that differ only in their names are solved once."""
        keys = [(pair.you.text, pair.foe.text) for pair in pairs]
        distinct = dict(zip(keys, pairs, strict=True))
        jobs = list(distinct.values())
        found = run_all(label, self.result, jobs, memory=self._check_all(jobs))
        by_key = dict(zip(distinct, found, strict=True))
        return [by_key[key] for key in keys]

    def _check_all(self, pairs: Sequence[Pair]) -> float:
        """Refuse a lot that would take too long, and give the bytes that its largest needs."""
        # An even stride could keep to one column of a grid.
        sample = random.Random(0).sample(pairs, min(len(pairs), _SAMPLE))
        sized: list[tuple[Estimate, Pair]] = []
        for pair in sample:
            with suppress(SizeupError):
                self.check(pair)
                sized.append((self.estimate(pair), pair))
        if not sized:
            return 0
        mean = sum(each.seconds for each, _ in sized) / len(sized)
        _, typical = min(sized, key=lambda entry: abs(entry[0].seconds - mean))
        self.check(typical, len(pairs) * len(sized) // len(sample))
        return max(each.bytes for each, _ in sized)

    def _solve(self, pair: Pair) -> Solved:
        self.check(pair)
        return solve_contest(self.game.tables(*pair), self.engine)
