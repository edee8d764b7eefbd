"""Score pairs of fighters in one game, and size up a lot of such work before it starts."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Self, TypeVar

from payoffs.contest.contest import Contest
from payoffs.game import Game
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Combatant, Referee
from payoffs.text.errors import SizeupError
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.limits import Estimate, check_size, estimate
from solver.fights.solution import Chances, chances_of, perfect_odds
from solver.fights.waves import outlook
from solver.pool import run_all
from solver.questions.setup import Setup

_SAMPLE = 200  # jobs that are sized up front, to judge the whole

F = TypeVar("F", bound=Combatant, covariant=True)


class Pair(NamedTuple, Generic[F]):
    you: F
    foe: F


class Result(NamedTuple):
    score: float
    chances: Chances
    interval: tuple[float, float] | None = None  # of an estimate
    drops: float | None = None  # the chance that at least one of YOU's side does


class Refused(NamedTuple):
    """A pair that cannot be solved."""

    reason: str


@dataclass(frozen=True)
class Scorer:
    game: Game
    engine: Engine = "fast"
    no_limit: bool = False

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(setup.game, setup.engine, setup.no_limit)

    def estimate(self, pair: Pair[Combatant]) -> Estimate:
        return estimate(self.game.referee(*pair).size(), self.engine)

    def referee(self, pair: Pair[Combatant], solves: int = 1) -> Referee:
        """Refuses a pair that is too large to solve so many times."""
        referee = self.game.referee(*pair)
        if not self.no_limit:
            check_size(referee.size(), self.engine, solves, referee.shrink())
        return referee

    def solve(self, contest: Contest) -> Solved:
        return solve_contest(contest, self.engine)

    def score(self, pair: Pair[Combatant]) -> float:
        return self.solve(self.referee(pair).contest()).score

    def attempt(self, pair: Pair[Combatant]) -> float | Refused:
        """The score, where a pair that cannot be solved must spoil no other."""
        try:
            return self.score(pair)
        except SizeupError as mistake:
            return Refused(mistake.flagged)

    def result(self, pair: Pair[Combatant]) -> Result | Refused:
        """An attempt with the chance of each ending, which takes a few times as long."""
        if any(isinstance(side, Lineup) for side in pair):
            return self.outlook(pair)
        try:
            solved = self.solve(self.referee(pair).contest())
            return Result(solved.score, chances_of(perfect_odds(solved)))
        except SizeupError as mistake:
            return Refused(mistake.flagged)

    def outlook(
        self, pair: Pair[Combatant], seconds: float | None = None, fights: int | None = None
    ) -> Result | Refused:
        """For sides. Past the limits, or past so many `seconds`, it is an estimate."""
        try:
            you, foe = map(self.game.side, pair)
            duel = not isinstance(you, Lineup) and not isinstance(foe, Lineup)
            if duel or seconds is None or self.estimate(pair).seconds <= seconds:
                fights = None
            found = outlook(self.game, you, foe, self.engine, self.no_limit, fights)
        except SizeupError as mistake:
            return Refused(mistake.flagged)
        return Result(
            found.score, found.chances, None if found.exact else found.interval, found.drops
        )

    def scores(self, label: str, pairs: Sequence[Pair[Combatant]]) -> list[float]:
        """On all cores."""
        return run_all(label, self.score, pairs, memory=afford(Work(self, pair) for pair in pairs))

    def results(self, label: str, pairs: Sequence[Pair[Combatant]]) -> list[Result | Refused]:
        """On all cores. Pairs that differ only in their names are solved once."""
        keys = [(pair.you.text, pair.foe.text) for pair in pairs]
        distinct = dict(zip(keys, pairs, strict=True))
        memory = afford(Work(self, pair, needed=False) for pair in distinct.values())
        found = run_all(label, self.result, distinct.values(), memory=memory)
        by_key = dict(zip(distinct, found, strict=True))
        return [by_key[key] for key in keys]


class Work(NamedTuple):
    """A job that takes about as long as solving a pair so many times."""

    scorer: Scorer
    pair: Pair[Combatant]
    solves: float = 1
    needed: bool = True  # or else the study can go on without it

    @property
    def seconds(self) -> float:
        return self.solves * self.scorer.estimate(self.pair).seconds


def afford(works: Iterable[Work]) -> float:
    """Refuse a study that is too large, or else give the bytes that its largest job needs."""
    every = list(works)
    # An even stride could keep to one column of a grid.
    sample = random.Random(0).sample(every, min(len(every), _SAMPLE))
    sized: list[tuple[Estimate, Work]] = []
    for work in sample:
        try:
            size = work.scorer.referee(work.pair).size()
        except SizeupError:
            if work.needed:
                raise
        else:
            sized.append((estimate(size, work.scorer.engine), work))
    if not sized:
        return 0
    solves = sum(work.solves for _, work in sized)
    mean = sum(each.seconds * work.solves for each, work in sized) / solves
    total = mean * solves * len(every) / len(sample)
    # The refusal speaks of the most typical job, solved often enough to take as long as them all.
    typical, work = min(sized, key=lambda entry: abs(entry[0].seconds - mean))
    work.scorer.referee(work.pair, max(1, round(total / typical.seconds)))
    return max(each.bytes for each, _ in sized)
