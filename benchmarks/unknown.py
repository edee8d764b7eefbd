"""How tight the bounds against an unknown foe are. Run: python -m benchmarks.unknown"""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from payoffs import Game
from payoffs.contest.contest import Contest, Floats, Side
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, Choices, Strategy
from solver.fights.open_fight import open_fight

_FIGHTS = 50
_REPAIRED = Path(__file__).parents[1] / "examples" / "repaired.toml"
_ARTS = {"easy": 15, "average": 13, "hard": 12}  # skills of about one strength
_OPEN = 0.1  # a fight with a score nearer than this to 0 or 1 would flatter the bounds


class Fight(NamedTuple):
    you: str
    foe: str
    repaired: bool


class Result(NamedTuple):
    gap: float  # ceiling less score
    loss: float  # score less what playing against the middle candidate is sure of


def fights() -> Iterator[Fight]:
    """Half as written and half repaired; of each, half are lists and half are ranges."""
    rng = np.random.default_rng(0)

    def art() -> tuple[str, int]:
        name = str(rng.choice(list(_ARTS)))
        return name, _ARTS[name] + int(rng.integers(-1, 3))

    def fighter() -> str:
        return "{} {} st {} ht {}".format(*art(), rng.integers(8, 14), rng.integers(9, 13))

    number = 0
    while number < _FIGHTS:
        you = fighter()
        if number % 4 < 2:
            foe = " or ".join(fighter() for _ in range(rng.integers(2, 13)))
        else:
            (name, skill), st = art(), rng.integers(8, 12)
            foe = f"{name} {skill}-{skill + rng.integers(3)} st {st}-{st + rng.integers(1, 4)}"
        fight = Fight(you, foe, number % 2 == 1)
        as_written = open_fight(Game.of(), you, foe)
        if _OPEN < as_written.score(as_written.start).if_told < 1 - _OPEN:
            number += 1
            yield fight


class _AsIf(Strategy):
    """Perfect play against one foe, followed against another, at the nearest position."""

    def __init__(self, model: Solved, contest: Contest) -> None:
        self.side, self.contest, self._model = Side.YOU, contest, model

    def choices(self, phase: int, boards: Indices) -> Choices:
        real, model = self.contest, self._model.contest
        near = np.zeros((len(boards), model.boards))
        for key, gauge in real.board_gauges.items():
            near += np.abs(gauge.readings[boards, None] - model.gauges[key].readings)
        apart: Floats = np.zeros(model.phases)
        for key, gauge in real.phase_gauges.items():  # his own bank comes first, then the look
            weight = {"bank": 1e4, "sees": 1e2}.get(key, 1)
            apart += weight * np.abs(model.gauges[key].readings - gauge.readings[phase])
        like = int(apart.argmin())
        mixes, replies = self._model.strategy(Side.YOU).choices(like, near.argmin(axis=1))
        known = {move: n for n, move in enumerate(model.options(Side.FOE, like))}
        places = np.array([known.get(move, -1) for move in real.options(Side.FOE, phase)])
        sees = model.turns[like].sees is Side.YOU
        return Choices(mixes, np.where((places >= 0) & sees, replies[:, places], BLIND))


def result(case: Fight) -> Result:
    """The gap, and what is lost by playing as if the foe were the candidate of middling danger."""
    fight = open_fight(Game.of(_REPAIRED if case.repaired else None), case.you, case.foe)
    strategy = fight.strategy(fight.start)
    known = strategy.known
    middle = known.matchups[np.argsort(known.told, kind="stable")[len(known.told) // 2]].solved
    sure = [best_response(m.contest, _AsIf(middle, m.contest)).score for m in known.matchups]
    return Result(strategy.ceiling - strategy.score, strategy.score - float(known.chances @ sure))


def main() -> None:
    """Print a table, in points of score."""
    results = {fight: result(fight) for fight in fights()}
    groups = [
        list(results.values()),
        [found for fight, found in results.items() if not fight.repaired],
        [found for fight, found in results.items() if fight.repaired],
    ]
    print("| Measure | All | As written | Repaired |\n|---|---|---|---|")
    for what, field in (("Ceiling less score", "gap"), ("Loss", "loss")):
        for name, summary in (("median", statistics.median), ("worst", max)):
            figures = [summary(getattr(found, field) for found in group) for group in groups]
            print(f"| {what}, {name} |", *(f"{100 * figure:.2f} |" for figure in figures))


if __name__ == "__main__":
    main()
