"""The matrix kernels, as Python calls them. None means that no certified answer was found."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import direct, mode
from solver.kernels.dense import solve_dense
from solver.kernels.one_matrix import solve_and_choose
from solver.kernels.workspace import COLUMNS, ROWS, Workspace, workspace
from solver.matrix.certificate import MatrixSolution
from solver.matrix.warm_up import prepare

_KEPT = 128  # moves a side: each thread keeps one workspace this large
_PIVOT_SECONDS = 1e-6  # for each cell, as Python
_Ready: TypeAlias = tuple[Callable[..., tuple[float, float]], Workspace]


class _Thread(threading.local):
    work: Workspace | None = None
    ready: _Ready | None = None  # once there is machine code


_threads = _Thread()


def optimal_mixes(payoffs: Floats) -> MatrixSolution | None:
    """The value, with mixes that are optimal but not yet the tie rule's."""
    rows, columns = payoffs.shape
    work = _room(rows, columns)
    if not solve_dense(np.ascontiguousarray(payoffs), rows, columns, work):
        return None
    mixes, (value, gap) = work.mixes.copy(), work.result.tolist()
    return MatrixSolution(value, mixes[ROWS, :rows], mixes[COLUMNS, :columns], gap)


def solve_by_kernel(payoffs: Floats) -> MatrixSolution | None:
    """The value, with the tie rule's mixes. The payoffs must be shaped as by `zero_sum.checked`."""
    rows, columns = payoffs.shape
    row_mix, column_mix = np.empty(rows), np.empty(columns)
    ready = _threads.ready if rows <= _KEPT >= columns and mode.machine_code else None
    kernel, work = ready or _get_ready(rows, columns)
    value, gap = kernel(payoffs, row_mix, column_mix, work)
    return MatrixSolution(value, row_mix, column_mix, gap) if gap >= 0 else None


def _get_ready(rows: int, columns: int) -> _Ready:
    work = _room(rows, columns)
    if not mode.machine_code:
        return solve_and_choose, work
    ready = _entry(), work
    if work is _threads.work:
        _threads.ready = ready
    return ready


@cache
def _entry() -> Callable[..., tuple[float, float]]:
    return direct(solve_and_choose, np.eye(2), np.ones(2), np.ones(2), workspace(2, 2))


def _room(rows: int, columns: int) -> Workspace:
    if not mode.machine_code:
        prepare(uncompiled_seconds(rows, columns))
    if rows > _KEPT or columns > _KEPT:
        return workspace(rows, columns)
    work = _threads.work = _threads.work or workspace(_KEPT, _KEPT)
    return work


def uncompiled_seconds(rows: int, columns: int) -> float:
    return _PIVOT_SECONDS * rows * columns * min(rows, columns)
