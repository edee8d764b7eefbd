"""Raise the floor and lower the ceiling, in turn, until they are close or the work runs out.

Work is counted and not timed, so a question always gets the same answer.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.fights.unknown.ceiling import Ceiling
from solver.fights.unknown.floor import Floor
from solver.fights.unknown.joint import JointLayout
from solver.kernels.unknown.floor import Plan
from solver.kernels.unknown.program import WORK, program
from solver.kernels.unknown.tables import HEIGHT, WIDTH
from solver.matrix.warm_up import prepare
from solver.progress import progress

_MOST_ROUNDS = 16
_WIDE = 0.029
# While the gap is over so much, up to so much work and so many rounds go into closing it.
_EFFORT = ((0.0003, 1e7, 3), (0.004, 4e7, 4), (0.012, 1.5e8, 6), (_WIDE, 4e9, _MOST_ROUNDS))
_PATIENCE = 10  # rounds at the last one's pace, in which a wide gap must be able to close
_ROUNDING = 1e-7  # what the known-foe values may be off by, over a whole fight
_SECONDS = 2e-5  # for a move of a slot, as Python


class Bounds(NamedTuple):
    plan: Plan
    ceiling: float


def bounds(layout: JointLayout, known: Floats, chances: Floats) -> Bounds:
    sizes = layout.joint.phases[:, [HEIGHT, WIDTH]].max(axis=0)
    prepare(_SECONDS * 100 * known.size * int(sizes.sum()))
    lp = program(len(chances), *sizes)
    floor = Floor(layout, known, chances, lp)
    ceiling, lp.counts[WORK] = Ceiling(layout, known, chances, lp), 0

    def worth_more(done: int) -> bool:
        gap = ceiling.score - floor.score
        return any(gap > wide and lp.counts[WORK] < work and done < n for wide, work, n in _EFFORT)

    def is_wide() -> bool:
        return bool(ceiling.score - floor.score > _WIDE and lp.counts[WORK] < _EFFORT[-1][1])

    with progress("Closing the gap", _MOST_ROUNDS) as advance:
        for done in range(_MOST_ROUNDS):
            before = ceiling.score - floor.score
            if worth_more(done):
                floor.improve()
            for _ in range(2 if done and is_wide() else 0):
                floor.improve(everywhere=True)
            if done == 1 and worth_more(done):
                ceiling.survey(floor.best.values)
            tilts = ceiling.tilts(sharp=done == 2) if done in (2, 3) else []
            for tilt in [*tilts, np.ones(len(chances))] if done > 1 else ():
                if is_wide():
                    ceiling.survey(floor.best.values, tilt)
            if worth_more(done):
                ceiling.lower(floor.best.values, floor.reach)
            gap = ceiling.score - floor.score
            if not worth_more(done) or (done > 3 and _PATIENCE * (before - gap) < gap - _WIDE):
                break
            advance(1)
    return Bounds(floor.best, ceiling.score + _ROUNDING)
