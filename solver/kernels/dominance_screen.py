"""The compiled first pass over a stack of matrices, which settles nearly every dominance.

It follows `dominance._weakly_better`, and leaves to that whatever it cannot prove.
"""

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints
from solver.kernels.compiler import compiled, inlined
from solver.kernels.dense import solve_dense
from solver.kernels.tolerances import TRADE_OFFS
from solver.kernels.workspace import GAP, ROWS, VALUE, Workspace

_UNDOMINATED, _DOMINATED, _UNSURE = range(3)


@compiled
def screen(
    stack: Floats,
    rows: Ints,
    level: float,
    better: float,
    dominated: Bools,
    unsure: Bools,
    room: Floats,
    work: Workspace,
) -> None:
    """Fill `dominated` and `unsure`. Both are [matrix, k], for the row `rows[k]`.

    `room` holds two matrices. They and `work` must be a column wider than the stack's.
    """
    for place in range(len(stack)):
        for k in range(len(rows)):
            verdict = _verdict(stack[place], rows[k], level, better, room[0], room[1], work)
            dominated[place, k] = verdict == _DOMINATED
            unsure[place, k] = verdict == _UNSURE


@inlined
def _verdict(
    matrix: Floats,
    row: int,
    level: float,
    better: float,
    edges: Floats,
    tilted: Floats,
    work: Workspace,
) -> int:
    """Whether a row is _DOMINATED or _UNDOMINATED, or _UNSURE if floats cannot settle it."""
    height, width = matrix.shape
    for rival in range(height):
        if _dominates(matrix[rival], matrix[row], level, better):
            return _DOMINATED

    # Keep the rows that gain anywhere, as their edges over this one, with a last column of zeros.
    rivals, top = 0, 0.0
    for i in range(height):
        best = 0.0
        for j in range(width):
            edge = edges[rivals, j] = matrix[i, j] - matrix[row, j]
            best = max(best, edge)
        edges[rivals, width] = 0.0
        if best > level:
            rivals += 1
        top = max(top, best)
    if top <= better:
        return _UNDOMINATED
    for j in range(width):
        for i in range(rivals):
            if edges[i, j] >= -level:
                break
        else:
            return _UNDOMINATED  # the only best reply to this column

    for weight in TRADE_OFFS:
        for i in range(rivals):
            total = 0.0
            for j in range(width):
                total += edges[i, j]
            for j in range(width + 1):
                tilted[i, j] = edges[i, j] + weight * total / (width + 1)
        if not solve_dense(tilted, rivals, width + 1, work):
            break
        if work.result[VALUE] + work.result[GAP] < -level:
            return _UNDOMINATED
        worst, best = np.inf, -np.inf
        for j in range(width):
            gain = 0.0
            for k in range(work.counts[ROWS]):
                i = work.moves[ROWS, k]
                gain += work.mixes[ROWS, i] * edges[i, j]
            worst, best = min(worst, gain), max(best, gain)
        if worst >= -level:
            return _DOMINATED if best > better else _UNDOMINATED
    return _UNSURE


@inlined
def _dominates(rival: Floats, own: Floats, level: float, better: float) -> bool:
    """Whether one row's payoffs are never worse than another's, and somewhere better."""
    gains = False
    for column in range(len(own)):
        edge = rival[column] - own[column]
        if edge < -level:
            return False
        gains |= edge > better
    return gains
