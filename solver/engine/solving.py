"""Solve a whole contest: YOU's score at every position, and perfect play for both sides."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from payoffs.contest import Contest, Floats, Position, Side
from solver.engine.arrays import Indices, batches
from solver.engine.links import matrices as matrices
from solver.engine.picking import perfect_play, tie
from solver.engine.plain import solve_plainly
from solver.engine.strategy import Choices, Strategy
from solver.matrix.game import Engine as Engine
from solver.matrix.game import uses_kernels


@dataclass(frozen=True, eq=False)
class Solved:
    """A contest with the value of every position."""

    contest: Contest
    values: Floats = field(repr=False)  # [board, phase]: YOU's score under perfect play
    gap: float  # the largest certificate gap of any matrix
    engine: Engine

    @property
    def score(self) -> float:
        return float(self.values[self.contest.start])

    def matrix(self, position: Position) -> Floats:
        """YOU's score for each pair of moves here, with perfect play after."""
        matrix: Floats = self.matrices(position.phase, np.array([position.board]))[0]
        return matrix

    def matrices(self, phase: int, boards: Indices) -> Floats:
        """[board, row, column]: the matrices of one phase."""
        return matrices(self.contest, self.values, phase, boards)

    def strategy(self, side: Side) -> Strategy:
        """Perfect play under the tie rule, worked out only for the positions asked about."""
        return _Perfect(self._pair, side)

    @cached_property
    def _pair(self) -> _PerfectPair:
        return _PerfectPair(self.contest, self.values, self.engine)


def solve_contest(
    contest: Contest, engine: Engine = "fast", *, threads: int | None = None
) -> Solved:
    """Solve every position. A large contest uses all cores, unless `threads` says otherwise."""
    if uses_kernels(engine):
        from solver.engine.fast import solve_quickly

        values, gap = solve_quickly(contest, threads)
    else:
        values, gap = solve_plainly(contest)
    return Solved(contest, values, gap, engine)


class _PerfectPair:
    """Both sides' play comes from the same matrices, so the last answer is kept for the other."""

    def __init__(self, contest: Contest, values: Floats, engine: Engine) -> None:
        self.contest, self._values, self._engine = contest, values, engine
        self._tie = tie(contest)
        self._last: tuple[tuple[int, bytes], tuple[Choices, ...]] | None = None

    def play(self, phase: int, boards: Indices) -> tuple[Choices, ...]:
        asked, last = (phase, np.asarray(boards, dtype=np.int64).tobytes()), self._last
        if last is None or last[0] != asked:
            payoffs = matrices(self.contest, self._values, phase, boards)
            play = perfect_play(self.contest.turns[phase], payoffs, self._tie, self._engine)
            last = self._last = asked, play
        return last[1]


class _Perfect(Strategy):
    def __init__(self, pair: _PerfectPair, side: Side) -> None:
        self._pair, self.contest, self.side = pair, pair.contest, side

    def choices(self, phase: int, boards: Indices) -> Choices:
        parts = batches(boards, self.contest.turns[phase].cells.size)
        return Choices.joined([self._pair.play(phase, part)[self.side] for part in parts])
