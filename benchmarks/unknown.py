"""How tight the bounds against an unknown foe are. Run: python -m benchmarks.unknown"""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from solver.fights.unknown.outlook import BlindOutlook

import sizeup
from benchmarks.ratio import Ratio
from payoffs.contest.contest import Contest, Floats, Side
from solver.engine.arrays import Indices
from solver.engine.backward_induction import Solved
from solver.engine.response import best_response
from solver.engine.strategy import BLIND, Choices, Strategy

_FIGHTS = 50
_REPAIRED = Path(__file__).parents[1] / "examples" / "repaired.toml"
_ARTS = {"easy": 15, "average": 13, "hard": 12}  # skills of about one strength
_OPEN = 0.1  # a fight with a score nearer than this to 0 or 1 would flatter the bounds
_MEDIAN, _WORST = 0.005, 0.03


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
        found: Any = sizeup.advise(you, foe)  # as written, and each candidate only as if known
        if _OPEN < found.outlook.field.chances @ found.outlook.field.told < 1 - _OPEN:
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


def against_the_middle(outlook: BlindOutlook) -> float:
    """What YOU is sure of by playing as if the foe were the candidate of middling danger."""
    field = outlook.field
    model = field.matchups[np.argsort(field.told, kind="stable")[len(field.told) // 2]].solved
    sure = [best_response(m.contest, _AsIf(model, m.contest)).score for m in field.matchups]
    return float(field.chances @ sure)


def result(fight: Fight) -> Result:
    found: Any = sizeup.advise(fight.you, fight.foe, campaign=_REPAIRED if fight.repaired else None)
    return Result(found.ceiling - found.score, found.score - against_the_middle(found.outlook))


def measure() -> list[Ratio]:
    """Each figure is in points of score, of 100."""
    results = {fight: result(fight) for fight in fights()}

    def row(what: str, figure: str, of: Any, most: float | None) -> Ratio:
        every, written, repaired = (
            of(
                [
                    getattr(found, figure)
                    for fight, found in results.items()
                    if fight.repaired in kinds
                ]
            )
            for kinds in ((False, True), (False,), (True,))
        )
        detail = f"{100 * written:.2f} as written, {100 * repaired:.2f} repaired"
        target = "" if most is None else f"{100 * most:g} or less"
        return Ratio(what, 100 * every, target, most is None or every <= most, detail)

    return [
        row("Ceiling less score, median", "gap", statistics.median, _MEDIAN),
        row("Ceiling less score, worst", "gap", max, _WORST),
        row("Loss from playing against the middle one, median", "loss", statistics.median, None),
        row("Loss from playing against the middle one, worst", "loss", max, None),
    ]


if __name__ == "__main__":
    for found in measure():
        print(f"{found.what}: {found.ratio:.2f} ({found.detail})")
