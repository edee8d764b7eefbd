"""Raise the floor and lower the ceiling, in turn, until they are close or the work runs out.

Work is counted and not timed, so a question always gets the same answer.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.fights.unknown.ceiling import Ceiling
from solver.fights.unknown.crew import Crew
from solver.fights.unknown.floor import Floor
from solver.fights.unknown.joint import JointLayout
from solver.kernels.compiler import prepare
from solver.kernels.unknown.floor import Plan
from solver.kernels.unknown.tables import HEIGHT, WIDTH
from solver.progress import progress


class _Effort(NamedTuple):
    """While the gap is over `gap`, up to so much work and so many rounds go into closing it."""

    gap: float
    work: float
    rounds: int


_UTMOST = _Effort(gap=0.029, work=4e9, rounds=16)
_EFFORTS = (_Effort(0.0003, 1e7, 3), _Effort(0.004, 4e7, 4), _Effort(0.012, 1.5e8, 6), _UTMOST)
_PATIENCE = 10  # rounds at the last one's pace, in which a wide gap must be able to close
_ROUNDING = 1e-7  # what the known-foe values may be off by, over a whole fight
_PYTHON_SECONDS = 2e-3  # for a move of a slot, over all the rounds


class Bounds(NamedTuple):
    """YOU's best strategy found, and a score that no strategy can be sure of passing."""

    plan: Plan
    ceiling: float


def bounds(layout: JointLayout, known: Floats, chances: Floats) -> Bounds:
    """Bound the fight, given the known-foe values [board, slot] and each candidate's chance."""
    moves = int(layout.joint.phases[:, [HEIGHT, WIDTH]].max(axis=0).sum())
    prepare(_PYTHON_SECONDS * known.size * moves)
    search = _Search(layout, known, chances)
    with progress("Closing the gap", _UTMOST.rounds) as advance:
        for done in range(_UTMOST.rounds):
            before = search.gap
            search.raise_floor(done)
            search.lower_ceiling(done)
            hopeless = done > 3 and _PATIENCE * (before - search.gap) < search.gap - _UTMOST.gap
            if hopeless or not search.is_worth_more(done):
                break
            advance(1)
    return Bounds(search.floor.best, search.ceiling.score + _ROUNDING)


class _Search:
    """A floor and a ceiling. `done` is always the number of rounds that are over."""

    def __init__(self, layout: JointLayout, known: Floats, chances: Floats) -> None:
        self._crew, self._even = Crew(layout.joint), np.ones(len(chances))
        self.floor = Floor(layout, known, chances, self._crew)
        self.ceiling = Ceiling(layout, known, chances, self._crew)
        self._first_work = self._crew.work  # a first strategy is needed whatever it costs

    @property
    def gap(self) -> float:
        return self.ceiling.score - self.floor.score

    def is_worth_more(self, done: int) -> bool:
        """Whether the gap still calls for more effort than it has had."""
        return any(self._calls_for(effort) and done < effort.rounds for effort in _EFFORTS)

    def raise_floor(self, done: int) -> None:
        """Improve the play where the fight goes, and while the gap is wide, everywhere else too."""
        if self.is_worth_more(done):
            self.floor.improve()
        if done > 0 and self._calls_for(_UTMOST):
            for _ in range(2):
                self.floor.improve(everywhere=True)

    def lower_ceiling(self, done: int) -> None:
        """Prove points where the fight goes, after surveys of the rest if that has not served."""
        floor = self.floor.best.values
        if done == 1 and self.is_worth_more(done):
            self.ceiling.survey(floor, self._even)
        if done > 1:
            tilts = self.ceiling.tilts(sharp=done == 2) if done <= 3 else []
            for tilt in [*tilts, self._even]:
                if self._calls_for(_UTMOST):
                    self.ceiling.survey(floor, tilt)
        if self.is_worth_more(done):
            self.ceiling.lower(floor, self.floor.reach)

    def _calls_for(self, effort: _Effort) -> bool:
        return self.gap > effort.gap and self._crew.work - self._first_work < effort.work
