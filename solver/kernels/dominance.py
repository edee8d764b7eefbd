"""Which of YOU's moves are dominated, and which he cannot do without, at many positions.

`screen` follows `solver/matrix/dominance.py`, and leaves to that whatever it cannot prove.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import ROWS, Workspace, solve_dense
from solver.kernels.packed import Ahead, Longs, Packed, Unsigned, expected, look_ahead
from solver.kernels.tolerances import TRADE_OFFS

UNDOMINATED, DOMINATED, UNSURE = range(3)
_ANY = -1  # in place of a column: YOU does not see it, and must be safe against all


@compiled
def screen(
    stack: Floats,
    rows: Ints,
    level: float,
    better: float,
    verdicts: Ints,
    room: Floats,
    work: Workspace,
) -> None:
    """Fill `verdicts[matrix, k]` with the `_verdict` on the row `rows[k]`.

    `room` holds two matrices. They and `work` must be a column wider than the stack's.
    """
    for n in range(len(stack)):
        for k in range(len(rows)):
            verdicts[n, k] = _verdict(stack[n], rows[k], level, better, room[0], room[1], work)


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
    """Whether a row is DOMINATED or UNDOMINATED, or UNSURE if floats cannot settle it."""
    height, width = matrix.shape
    for rival in range(height):
        if _dominates(matrix[rival], matrix[row], level, better):
            return DOMINATED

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
        return UNDOMINATED
    for j in range(width):
        for i in range(rivals):
            if edges[i, j] >= -level:
                break
        else:
            return UNDOMINATED  # the only best reply to this column

    for weight in TRADE_OFFS:
        for i in range(rivals):
            total = 0.0
            for j in range(width):
                total += edges[i, j]
            for j in range(width + 1):
                tilted[i, j] = edges[i, j] + weight * total / (width + 1)
        value, gap = solve_dense(tilted, rivals, width + 1, work)
        if np.isnan(value):
            break
        if value + gap < -level:
            return UNDOMINATED
        worst, best = np.inf, -np.inf
        for j in range(width):
            gain = 0.0
            for k in range(work.counts[ROWS]):
                i = work.moves[ROWS, k]
                gain += work.mixes[ROWS, i] * edges[i, j]
            worst, best = min(worst, gain), max(best, gain)
        if worst >= -level:
            return DOMINATED if best > better else UNDOMINATED
    return UNSURE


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


class Bar(NamedTuple):
    """A cell is good if it falls short of the position's value by less than the threshold."""

    value: float
    threshold: float
    ahead: Ahead
    values: Floats


@compiled
def find_needed(
    boards: Longs,
    worths: Floats,
    threshold: float,
    table: Unsigned,
    sees: bool,
    tables: Packed,
    values: Floats,
    needed: Bools,
    ahead: Ahead,
    proofs: Longs,
) -> None:
    """Set `needed[board, row]` where the other rows of one phase's `table` are not good enough.

    Two good rows show that neither is needed, and one reply shows that a row is not good. The last
    board's proofs are tried first, so few cells are worked out. `proofs` is room for them: two
    numbers for each row and each column.
    """
    height, width = table.shape
    threats, pairs = proofs[:height, 0], proofs[height:]
    for place, board in enumerate(boards):
        look_ahead(board, tables, ahead)
        bar = Bar(worths[place], threshold, ahead, values)
        for column in range(width if sees else 1):
            good = _two_good_rows(table, column if sees else _ANY, pairs[column], threats, bar)
            if good == 1:
                needed[place, pairs[column, 0]] = True
            elif good == 0:
                for row in range(height):
                    needed[place, row] = True


@inlined
def _two_good_rows(table: Unsigned, column: int, pair: Longs, threats: Longs, bar: Bar) -> int:
    """How many rows are good against a column, up to two. They replace the last board's `pair`."""
    one, other, good = pair[0], pair[1], 0
    for turn in range(-2, len(table)):  # the last board's two come first, and then the rest
        if turn == -2:
            row = one
        elif turn == -1 and other != one:
            row = other
        elif turn >= 0 and turn != one and turn != other:
            row = turn
        else:
            continue
        if _safe(table, row, threats, bar) if column == _ANY else _good(table[row, column], bar):
            pair[good], good = row, good + 1
            if good == 2:
                break
    return good


@inlined
def _good(cell: int, bar: Bar) -> bool:
    return bar.value - expected(cell, bar.ahead, bar.values) < bar.threshold


@inlined
def _safe(table: Unsigned, row: int, threats: Longs, bar: Bar) -> bool:
    """Whether a row is good against every column. The one that last refuted it is tried first."""
    if not _good(table[row, threats[row]], bar):
        return False
    for column in range(table.shape[1]):
        if not _good(table[row, column], bar):
            threats[row] = column
            return False
    return True
