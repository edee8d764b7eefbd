"""The matrix kernels, as Python calls them. None means that no certified answer was found."""

import threading

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import mode, prepare
from solver.kernels.dense import solve_dense
from solver.kernels.tie_rule import solve_and_choose
from solver.kernels.workspace import COLUMNS, ROWS, Workspace, workspace
from solver.matrix.certificate import MatrixSolution

_KEPT = 128  # moves a side
_PIVOT_SECONDS = 1e-6  # for each cell, as Python


class _Kept(threading.local):
    """Each thread keeps one workspace, since making one takes longer than most solves."""

    def __init__(self) -> None:
        self.work = workspace(_KEPT, _KEPT)


_kept = _Kept()


def optimal_mixes(payoffs: Floats) -> MatrixSolution | None:
    """The value, with mixes that are optimal but not yet the tie rule's."""
    rows, columns = payoffs.shape
    work = _room(rows, columns)
    if not solve_dense(np.ascontiguousarray(payoffs), rows, columns, work):
        return None
    mixes, (value, gap) = work.mixes.copy(), work.result.tolist()
    return MatrixSolution(value, mixes[ROWS, :rows], mixes[COLUMNS, :columns], gap)


def solve_by_kernel(payoffs: Floats) -> MatrixSolution | None:
    """The value, with the tie rule's mixes. The payoffs must be as `zero_sum.shaped` gives them."""
    rows, columns = payoffs.shape
    mixes = np.empty(rows + columns)
    value, gap = solve_and_choose(payoffs, rows, columns, mixes, _room(rows, columns))
    if not gap >= 0:
        return None
    return MatrixSolution(float(value), mixes[:rows], mixes[rows:], float(gap))


def python_seconds(rows: int, columns: int) -> float:
    """About how long a matrix of this size takes without machine code."""
    return _PIVOT_SECONDS * rows * columns * min(rows, columns)


def _room(rows: int, columns: int) -> Workspace:
    """Get ready to solve a matrix of this size, and give a workspace for it."""
    if not mode.machine_code:
        prepare(python_seconds(rows, columns))
    if rows > _KEPT or columns > _KEPT:
        return workspace(rows, columns)
    return _kept.work
