"""Every matrix of a solved contest that legal play can reach, a batch at a time."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints, Side, Turn
from solver.engine.arrays import Indices, batches
from solver.engine.backward_induction import Solved
from solver.engine.reach import reachable

LEVEL = 1e-12
"""Payoffs nearer than this differ only by rounding."""
_MOST_CELLS, SAMPLED_CELLS = 2.5e9, 2e8  # about two minutes' work, and ten seconds'


class Batch(NamedTuple):
    phase: int
    boards: Indices
    rows: Ints  # YOU's moves
    matrices: Floats


class Survey:
    """Moves are indices into YOU's moves. Only phases in which he has a choice count.

    `advance` hears of the progress through the matrices: 1 for each time through them all.
    """

    def __init__(self, solved: Solved, advance: Callable[[float], None] = lambda _: None) -> None:
        self.solved, self.contest, self._advance = solved, solved.contest, advance
        self.reached = reachable(self.contest)
        self.legal: Bools = np.zeros((self.contest.phases, len(self.contest.moves[0])), dtype=bool)
        for phase, turn in enumerate(self.contest.turns):
            if turn.asks[Side.YOU] and self.reached[:, phase].any():
                self.legal[phase, turn.rows] = True

    @property
    def playable(self) -> list[int]:
        return np.flatnonzero(self.legal.any(axis=0)).tolist()

    def rivals(self, move: int) -> Indices:
        """The moves that he can play wherever he can play this one, itself included."""
        return np.flatnonzero(self.legal[self.legal[:, move]].all(axis=0))

    def asked(self, move: int) -> str:
        """What kind of choice a move answers."""
        return self.contest.turns[int(self.legal[:, move].argmax())].asks[Side.YOU]

    @cached_property
    def sample(self) -> "Survey":
        """A seeded share of the positions if there are too many to fill in, or else all of them."""
        cells = self.reached.sum(axis=0) @ [turn.cells.size for turn in self.contest.turns]
        if cells <= _MOST_CELLS:
            return self
        sample, rolls = copy(self), np.random.default_rng(0).random(self.reached.shape)
        first = self.reached & (self.reached.cumsum(axis=0) == 1)  # so that no phase is left out
        sample.reached = first | (self.reached & (rolls < SAMPLED_CELLS / cells))
        return sample

    def positions(self, whole: bool = True) -> Iterator[tuple[int, Indices]]:
        """A phase and some of its boards at a time: few, if their `whole` matrices must fit."""
        phases = np.flatnonzero(self.legal.any(axis=1))
        positions = int(self.reached[:, phases].sum())
        for phase in phases.tolist():
            cells = self.contest.turns[phase].cells
            cost = cells.size if whole else len(cells)
            for boards in batches(np.flatnonzero(self.reached[:, phase]), cost):
                yield phase, boards
                self._advance(len(boards) / positions)

    def batch(self, phase: int, boards: Indices) -> Batch:
        rows = self.contest.turns[phase].rows
        return Batch(phase, boards, rows, self.solved.matrices(phase, boards))

    def __iter__(self) -> Iterator[Batch]:
        return (self.batch(*each) for each in self.positions())

    def twins(self) -> list[list[int]]:
        """The playable moves, in groups whose payoffs are the same everywhere."""
        alike: dict[bytes, list[int]] = {}
        for move in self.playable:
            alike.setdefault(self.legal[:, move].tobytes(), []).append(move)
        groups = list(alike.values())
        for survey in dict.fromkeys([self.sample, self]):
            alone = -1  # a phase where the moves of each group have the very same outcomes
            for phase, boards in survey.positions():
                if phase == alone or all(_same(self.contest.turns[phase], g) for g in groups):
                    alone = phase
                else:
                    batch = self.batch(phase, boards)
                    groups = [part for group in groups for part in _parted(group, batch)]
        return sorted(groups)


def _same(turn: Turn, group: list[int]) -> bool:
    if len(group) == 1 or group[0] not in turn.rows:
        return True
    cells = turn.cells[turn.rows.searchsorted(group)]
    return bool((cells == cells[0]).all())


def _parted(group: list[int], batch: Batch) -> Iterator[list[int]]:
    if group[0] not in batch.rows:
        yield group
        return
    left = np.array(group)
    while len(left):
        payoffs = batch.matrices[:, batch.rows.searchsorted(left)]
        same = np.abs(payoffs - payoffs[:, :1]).max(axis=(0, 2)) <= LEVEL
        yield left[same].tolist()
        left = left[~same]
