"""The compiled kernels, as Python calls them. None means that no certified answer was found."""

import threading
from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np

from payoffs.contest import Floats
from solver.matrix import certificate
from solver.matrix.certificate import EPSILON, MOST_EXACT_CELLS, TOLERANCE, MatrixSolution
from solver.matrix.compiled import compiled, direct, inlined
from solver.matrix.dense import solve_dense
from solver.matrix.oracle import best_replies, include
from solver.matrix.ties import break_ties
from solver.matrix.workspace import COLUMNS, GAP, ROWS, VALUE, Workspace, workspace

_KEPT = 128  # moves a side: each thread keeps one workspace this large
_threads = threading.local()
_slack_for = inlined(certificate.slack_for)


def optimal_mixes(payoffs: Floats) -> MatrixSolution | None:
    """The value, with mixes that are optimal but not yet the tie rule's."""
    rows, columns = payoffs.shape
    work = _room(rows, columns)
    if not solve_dense(np.ascontiguousarray(payoffs), rows, columns, work):
        return None
    return _solution(work.mixes.copy(), rows, columns, work)


def solve_by_kernel(payoffs: Floats) -> MatrixSolution | None:
    """The value, with the tie rule's mixes. The payoffs must come from `game.checked`."""
    rows, columns = payoffs.shape
    work, chosen = _room(rows, columns), np.empty((2, max(rows, columns)))
    if not _entry()(payoffs, chosen, work):
        return None
    return _solution(chosen, rows, columns, work)


@cache
def _entry() -> Callable[[Floats, Floats, Workspace], bool]:
    return direct(_solve_and_choose, np.eye(2), np.eye(2), workspace(2, 2))


def _room(rows: int, columns: int) -> Workspace:
    if rows > _KEPT or columns > _KEPT:
        return workspace(rows, columns)
    if not hasattr(_threads, "work"):
        _threads.work = workspace(_KEPT, _KEPT)
    return cast(Workspace, _threads.work)


def _solution(mixes: Floats, rows: int, columns: int, work: Workspace) -> MatrixSolution:
    value, gap = work.result.tolist()
    return MatrixSolution(value, mixes[0, :rows], mixes[1, :columns], gap)


@compiled
def _solve_and_choose(matrix: Floats, chosen: Floats, work: Workspace) -> bool:
    """Solve, break ties and certify again, as `game.solve_matrix` does with HiGHS."""
    rows, columns = matrix.shape
    if not solve_dense(matrix, rows, columns, work):
        return False
    value, size = work.result[VALUE], 0.0
    for k in range(work.counts[ROWS]):
        for n in range(work.counts[COLUMNS]):
            i, j = work.moves[ROWS, k], work.moves[COLUMNS, n]
            size += work.mixes[ROWS, i] * work.mixes[COLUMNS, j] * abs(matrix[i, j])
    if abs(value) <= work.result[GAP] + EPSILON * size:
        value = work.result[VALUE] = 0.0
    spread = _spread(matrix, work.grids[1])
    slack = _slack_for(spread, size)
    break_ties(matrix, rows, columns, slack, chosen, work)

    for side in range(2):
        work.counts[side] = 0
        for move in range(columns if side else rows):
            if chosen[side, move] != 0:
                work.mixes[side, move] = chosen[side, move]
                include(side, move, work)
    row, column = best_replies(matrix, rows, columns, value, work)
    gap = work.scores[ROWS, row] + work.scores[COLUMNS, column]
    work.result[VALUE], work.result[GAP] = value, gap if gap > 0 else 0.0
    return bool(gap <= 3 * slack or (matrix.size > MOST_EXACT_CELLS and gap <= TOLERANCE * spread))


@inlined
def _spread(matrix: Floats, extremes: Floats) -> float:
    """The payoffs' range, taken down the columns first so that it runs many at a time."""
    rows, columns = matrix.shape
    lows, highs = extremes[0], extremes[1]
    for j in range(columns):
        lows[j] = highs[j] = matrix[0, j]
    for i in range(rows):
        for j in range(columns):
            lows[j] = matrix[i, j] if matrix[i, j] < lows[j] else lows[j]
            highs[j] = matrix[i, j] if matrix[i, j] > highs[j] else highs[j]
    low, high = lows[0], highs[0]
    for j in range(columns):
        low = lows[j] if lows[j] < low else low
        high = highs[j] if highs[j] > high else high
    return float(high - low)
