"""Solve the sub-game in a workspace. The answer is unchecked: see `oracle`."""

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.tableau import add_column, add_row, nudge, optimise
from solver.kernels.tolerances import DUST
from solver.kernels.workspace import BASE, COLUMNS, RATE, ROWS, Workspace

# How to solve it: carry on from the last tableau, start afresh, or start afresh in double-double.
CARRY_ON, AFRESH, PRECISELY = range(3)

LARGE = 24  # moves a side; past this, one tableau of the whole game is quicker than growing one
_HEADROOM = 16  # a tableau is scaled to carry on until the sub-game's range grows half this much


@inlined
def solve_subgame(matrix: Floats, low: float, high: float, how: int, work: Workspace) -> float:
    """Write the sub-game's mixes into `work.mixes`, and return roughly its value.

    Its payoffs lie from `low` to `high`.
    """
    table, labels, scale, built = work.grids[0], work.labels, work.scale, work.built
    if how != CARRY_ON or not built[ROWS] or not (high - low) * scale[RATE] < 0.5:
        built[ROWS] = built[COLUMNS] = 0
        table[0, 0] = 0.0
        scale[BASE] = low
        scale[RATE] = 1.0 / ((high - low) * (_HEADROOM if how == CARRY_ON else 1) + 1e-300)
    if how == PRECISELY:
        for i in range(work.counts[ROWS] + 1):
            for j in range(work.counts[COLUMNS] + 1):
                work.grids[1, i, j] = 0.0

    base, rate = scale[BASE], scale[RATE]
    large = work.counts[ROWS] > LARGE and work.counts[COLUMNS] > LARGE
    for stage in range(3 if large else 2):  # the rows again, to mend what the nudge let slip
        side = stage % 2
        for k in range(built[side], work.counts[side]):
            move, height, width = work.moves[side, k], built[ROWS] + 1, built[COLUMNS] + 1
            if side == ROWS:
                add_row(table, labels, height, width, matrix[move], base, rate)
            else:
                add_column(table, labels, height, width, matrix[:, move], base, rate)
            labels[side, k + 1] = ~move if side == ROWS else move
            built[side] = k + 1
        height, width = built[ROWS] + 1, built[COLUMNS] + 1
        if large and stage:
            nudge(table, labels, height, width, 1.0 if stage == 1 else -1.0)
        optimise(height, width, side, large, how == PRECISELY, work)
    _read_mixes(table, work)
    return float(base + (1.0 / table[0, 0] - 1.0) / rate)


@inlined
def _read_mixes(table: Floats, work: Workspace) -> None:
    mixes, labels = work.mixes, work.labels
    row_total = column_total = 0.0
    for i in range(1, work.counts[ROWS] + 1):
        if labels[ROWS, i] < 0:
            mixes[ROWS, ~labels[ROWS, i]] = 0.0
        else:
            weight = mixes[COLUMNS, labels[ROWS, i]] = table[i, 0] if table[i, 0] > DUST else 0.0
            column_total += weight
    for j in range(1, work.counts[COLUMNS] + 1):
        if labels[COLUMNS, j] >= 0:
            mixes[COLUMNS, labels[COLUMNS, j]] = 0.0
        else:
            weight = mixes[ROWS, ~labels[COLUMNS, j]] = table[0, j] if table[0, j] > DUST else 0.0
            row_total += weight
    for k in range(work.counts[ROWS]):
        mixes[ROWS, work.moves[ROWS, k]] /= row_total
    for k in range(work.counts[COLUMNS]):
        mixes[COLUMNS, work.moves[COLUMNS, k]] /= column_total
