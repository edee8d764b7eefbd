"""What every study of the lab works with: one rule set, and a way to solve fighters under it."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from payoffs.contest import Contest
from payoffs.errors import SizeupError
from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.referee import CONTESTS, TacticalReferee
from payoffs.gurps.rules import Rules
from payoffs.spelling import listing
from solver.engine.limits import check_size, estimate
from solver.engine.solving import Engine, Solved, solve_contest

POINT = 0.01
"""One point of score in a hundred: the least that the lab calls a difference."""

_SAMPLE = 200  # jobs that are sized up front, to judge the whole


class Match(NamedTuple):
    you: Fighter
    foe: Fighter


@dataclass(frozen=True)
class Bench:
    """Unlike a Game it holds no campaign, so it is cheap to send to another core."""

    rules: Rules
    contest: str = "fight"
    role: str | None = None
    engine: Engine = "fast"
    no_limit: bool = False

    @staticmethod
    def of(game: Game, engine: Engine = "fast", no_limit: bool = False) -> Bench:
        if game.contest not in CONTESTS:
            raise SizeupError(
                f"the rules lab studies the tactical contests ({listing(CONTESTS, 'and')}), not"
                f" {game.contest}. To judge its moves, try 'sizeup dominated'."
            )
        return Bench(cast(Rules, game.rules), game.contest, game.role, engine, no_limit)

    def changed(self, changes: Mapping[str, object]) -> Bench:
        rules = self.rules.changed(changes)
        rules.settled(self.contest)
        return replace(self, rules=rules)

    @property
    def fair(self) -> bool:
        """Whether two fighters who change places just exchange their scores."""
        return self.contest != "pursuit" and self.rules.draw == 0.5

    def referee(self, match: Match) -> TacticalReferee:
        return TacticalReferee(*match, self.rules, self.contest, self.role)

    def solve(self, contest: Contest) -> Solved:
        return solve_contest(contest, self.engine)

    def score(self, match: Match) -> float:
        return self.solve(self.referee(match).contest()).score

    def even_score(self, match: Match) -> float:
        """YOU's score, averaged over both places where the place matters."""
        score = self.score(match)
        return score if self.fair else (score + 1 - self.score(Match(match.foe, match.you))) / 2


class Work(NamedTuple):
    bench: Bench
    match: Match
    solves: float = 1

    @property
    def seconds(self) -> float:
        size = self.bench.referee(self.match).size()
        return self.solves * estimate(size, self.bench.engine).seconds


def afford(works: Iterable[Work]) -> float:
    """Refuse a study that is too large, or else give the bytes that its largest job needs."""
    every = list(works)
    if not every:
        return 0
    sample = every
    if len(every) > _SAMPLE:
        bulkiest = max(every, key=lambda w: math.prod(f.tactical * f.collapses_at for f in w.match))
        sample = [bulkiest, *random.Random(0).sample(every, _SAMPLE)]
    sized = [(work, work.bench.referee(work.match)) for work in sample]
    costs = [estimate(referee.size(), work.bench.engine) for work, referee in sized]
    total = sum(cost.seconds * work.solves for cost, (work, _) in zip(costs, sized, strict=True))
    largest = max(costs, key=lambda cost: cost.bytes)
    work, referee = sized[costs.index(largest)]
    if not work.bench.no_limit:
        solves = max(1, round(total * len(every) / len(sample) / largest.seconds))
        check_size(referee.size(), work.bench.engine, solves, referee.shrink())
    return largest.bytes
