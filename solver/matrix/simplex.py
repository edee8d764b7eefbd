"""A tableau simplex for the sub-game in a workspace. Its answers are unchecked: see `oracle`.

With payoffs A scaled to lie from 1 to 2, it maximises sum(q) subject to A q <= 1. The columns'
mix is q, and the rows' mix is the dual, each scaled to add up to 1.
"""

import numpy as np

from payoffs.contest import Floats
from solver.matrix.certificate import DUST
from solver.matrix.compiled import compiled
from solver.matrix.doubled import add, invert, multiply
from solver.matrix.workspace import COLUMNS, ROWS, Workspace

_NOISE = 1e-14  # in a tableau whose entries start near 1
_PIVOTS_PER_MOVE = 30  # any more, and it is going round in circles


@compiled
def solve_subgame(matrix: Floats, low: float, high: float, precise: bool, work: Workspace) -> float:
    """Write the sub-game's mixes into `work.mixes`, and return roughly its value.

    Its payoffs lie from `low` to `high`. `precise` pivots in double-double.
    """
    table, labels, moves = work.grids[0], work.labels, work.moves
    height, width = work.counts[ROWS], work.counts[COLUMNS]
    spread = high - low if high > low else 1.0
    for i in range(height):
        for j in range(width):
            table[i, j] = 1.0 + (matrix[moves[ROWS, i], moves[COLUMNS, j]] - low) / spread
        table[i, width] = 1.0
        labels[ROWS, i] = ~i  # a row's slack
    for j in range(width):
        table[height, j] = -1.0
        labels[COLUMNS, j] = j
    table[height, width] = 0.0
    if precise:
        for i in range(height + 1):
            for j in range(width + 1):
                work.grids[1, i, j] = 0.0

    for _ in range(_PIVOTS_PER_MOVE * (height + width)):
        column, steepest = -1, -_NOISE
        for j in range(width):
            if table[height, j] < steepest:
                column, steepest = j, table[height, j]
        row = -1 if column < 0 else _leaving(table, height, width, column)
        if row < 0:
            break
        if table[row, width] < 0:
            table[row, width] = work.grids[1, row, width] = 0.0
        if precise:
            _pivot_precisely(table, work.grids[1], height, width, row, column)
        else:
            _pivot(table, height, width, row, column)
        labels[ROWS, row], labels[COLUMNS, column] = labels[COLUMNS, column], labels[ROWS, row]

    _read_mixes(table, work)
    return float(low + (1.0 / table[height, width] - 1.0) * spread)


@compiled
def _leaving(table: Floats, height: int, width: int, column: int) -> int:
    """Harris's ratio test: of the rows that bind first, give or take noise, the largest pivot."""
    limit = np.inf
    for i in range(height):
        room = table[i, width] + _NOISE if table[i, width] > 0 else _NOISE
        if table[i, column] > _NOISE and room < limit * table[i, column]:
            limit = room / table[i, column]
    row, largest = -1, _NOISE
    for i in range(height):
        if table[i, column] > largest and table[i, width] <= limit * table[i, column]:
            row, largest = i, table[i, column]
    return row


@compiled
def _pivot(table: Floats, height: int, width: int, row: int, column: int) -> None:
    inverse = 1.0 / table[row, column]
    table[row, column] = 1.0
    for j in range(width + 1):
        table[row, j] *= inverse
    for i in range(height + 1):
        if i != row:
            factor = table[i, column]
            table[i, column] = 0.0
            for j in range(width + 1):
                table[i, j] -= factor * table[row, j]


@compiled
def _pivot_precisely(
    table: Floats, lows: Floats, height: int, width: int, row: int, column: int
) -> None:
    inverse, inverse_low = invert(table[row, column], lows[row, column])
    table[row, column], lows[row, column] = 1.0, 0.0
    for j in range(width + 1):
        table[row, j], lows[row, j] = multiply(table[row, j], lows[row, j], inverse, inverse_low)
    for i in range(height + 1):
        if i != row:
            factor, factor_low = -table[i, column], -lows[i, column]
            table[i, column] = lows[i, column] = 0.0
            for j in range(width + 1):
                change, change_low = multiply(table[row, j], lows[row, j], factor, factor_low)
                table[i, j], lows[i, j] = add(table[i, j], lows[i, j], change, change_low)


@compiled
def _read_mixes(table: Floats, work: Workspace) -> None:
    mixes, moves, labels = work.mixes, work.moves, work.labels
    height, width = work.counts[ROWS], work.counts[COLUMNS]
    for side in range(2):
        for k in range(work.counts[side]):
            mixes[side, moves[side, k]] = 0.0
    for j in range(width):
        if labels[COLUMNS, j] < 0 and table[height, j] > DUST:
            mixes[ROWS, moves[ROWS, ~labels[COLUMNS, j]]] = table[height, j]
    for i in range(height):
        if labels[ROWS, i] >= 0 and table[i, width] > DUST:
            mixes[COLUMNS, moves[COLUMNS, labels[ROWS, i]]] = table[i, width]
    for side in range(2):
        total = 0.0
        for k in range(work.counts[side]):
            total += mixes[side, moves[side, k]]
        for k in range(work.counts[side]):
            mixes[side, moves[side, k]] /= total
