"""The double oracle's sub-game as a linear program, which takes in more moves as it goes.

With the payoffs A scaled to lie near 1, it maximises sum(q) subject to A q <= 1. In the tableau, a
label of `column` stands for that column's q, and `~row` for that row's slack. The answer is
unchecked: `double_oracle` certifies it.
"""

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.simplex import Pivoting, Tableau, optimise
from solver.kernels.tolerances import DUST
from solver.kernels.workspace import BASE, COLUMNS, LOW_DIGITS, RATE, ROWS, TABLEAU, Workspace

# How to solve it: carry on from the last tableau, start afresh, or start afresh in double-double.
CARRY_ON, AFRESH, PRECISELY = range(3)

LARGE = 24  # moves a side; past this, one tableau of the whole game is quicker than growing one
_HEADROOM = 16  # a tableau is scaled to carry on until the sub-game's range grows half this much
_NOISE = 4e-15
_LARGE_NOISE = 2e-12  # after thousands of pivots


@inlined
def solve_subgame(matrix: Floats, low: float, high: float, how: int, work: Workspace) -> float:
    """Write the sub-game's mixes into `work.mixes`, and return roughly its value.

    Its payoffs lie from `low` to `high`.
    """
    fits = (high - low) * work.scale[RATE] < 0.5
    if how != CARRY_ON or not work.built[ROWS] or not fits:
        _empty_tableau(low, high, how, work)
    large = work.counts[ROWS] > LARGE and work.counts[COLUMNS] > LARGE
    noise = _LARGE_NOISE if large and how != PRECISELY else _NOISE
    pivoting = Pivoting(noise, noise, _NOISE, large, how == PRECISELY)

    # The new rows, the new columns, and in a large game the rows again, to mend what the nudge
    # let slip.
    for stage in range(3 if large else 2):
        side = stage % 2
        while work.built[side] < work.counts[side]:
            if side == ROWS:
                _add_row(matrix, work)
            else:
                _add_column(matrix, work)
        if large and stage > 0:
            _nudge(1.0 if stage == 1 else -1.0, work)
        optimise(_tableau(work), side, pivoting)
    _read_mixes(work)
    return float(work.scale[BASE] + (1.0 / work.grids[TABLEAU, 0, 0] - 1.0) / work.scale[RATE])


@inlined
def _tableau(work: Workspace) -> Tableau:
    height, width = work.built[ROWS] + 1, work.built[COLUMNS] + 1
    cells, lows = work.grids[TABLEAU], work.grids[LOW_DIGITS]
    return Tableau(cells, work.labels, height, width, lows, work.scores[COLUMNS])


@inlined
def _empty_tableau(low: float, high: float, how: int, work: Workspace) -> None:
    """Start a tableau with no moves in it, scaled for payoffs from `low` to `high`."""
    work.built[ROWS] = work.built[COLUMNS] = 0
    work.grids[TABLEAU, 0, 0] = 0.0
    work.scale[BASE] = low
    work.scale[RATE] = 1.0 / ((high - low) * (_HEADROOM if how == CARRY_ON else 1) + 1e-300)
    if how == PRECISELY:
        for i in range(work.counts[ROWS] + 1):
            for j in range(work.counts[COLUMNS] + 1):
                work.grids[LOW_DIGITS, i, j] = 0.0


@inlined
def _add_row(matrix: Floats, work: Workspace) -> None:
    """Write the sub-game's next row into the tableau, in terms of the present variables."""
    cells, labels = work.grids[TABLEAU], work.labels
    base, rate = work.scale[BASE], work.scale[RATE]
    move = work.moves[ROWS, work.built[ROWS]]
    new, width = work.built[ROWS] + 1, work.built[COLUMNS] + 1
    cells[new, 0] = 1.0
    for j in range(1, width):
        column = labels[COLUMNS, j]
        cells[new, j] = 1.0 + (matrix[move, column] - base) * rate if column >= 0 else 0.0
    for i in range(1, new):
        if labels[ROWS, i] >= 0:
            payoff = 1.0 + (matrix[move, labels[ROWS, i]] - base) * rate
            for j in range(width):
                cells[new, j] -= payoff * cells[i, j]
    labels[ROWS, new] = ~move
    work.built[ROWS] = new


@inlined
def _add_column(matrix: Floats, work: Workspace) -> None:
    """Write the sub-game's next column into the tableau, in terms of the present variables."""
    cells, labels = work.grids[TABLEAU], work.labels
    base, rate = work.scale[BASE], work.scale[RATE]
    move = work.moves[COLUMNS, work.built[COLUMNS]]
    new, height = work.built[COLUMNS] + 1, work.built[ROWS] + 1
    cells[0, new] = -1.0
    for i in range(1, height):
        row = ~labels[ROWS, i]
        cells[i, new] = 1.0 + (matrix[row, move] - base) * rate if row >= 0 else 0.0
    for j in range(1, new):
        if labels[COLUMNS, j] < 0:
            payoff = 1.0 + (matrix[~labels[COLUMNS, j], move] - base) * rate
            for i in range(height):
                cells[i, new] += payoff * cells[i, j]
    labels[COLUMNS, new] = move
    work.built[COLUMNS] = new


@inlined
def _nudge(sign: float, work: Workspace) -> None:
    """Raise each row's limit of 1 by a different hair, or with a `sign` of -1 put it back.

    Without this, a large tableau with ties can pivot for ever on one spot.
    """
    cells, labels = work.grids[TABLEAU], work.labels
    for i in range(work.built[ROWS] + 1):
        total = _hair(labels[ROWS, i]) if i else 0.0
        for j in range(1, work.built[COLUMNS] + 1):
            total += cells[i, j] * _hair(labels[COLUMNS, j])
        cells[i, 0] += sign * total


@inlined
def _hair(label: int) -> float:
    """A tiny amount that differs from one row's slack to another's, and is 0 for a column."""
    return 1e-9 * (1 + label * label % 2003 / 2003) if label < 0 else 0.0


@inlined
def _read_mixes(work: Workspace) -> None:
    """The columns' weights are the tableau's constants, and the rows' are in its objective."""
    cells, mixes = work.grids[TABLEAU], work.mixes
    row_total = column_total = 0.0
    for i in range(1, work.counts[ROWS] + 1):
        label = work.labels[ROWS, i]
        if label < 0:
            mixes[ROWS, ~label] = 0.0
        else:
            mixes[COLUMNS, label] = cells[i, 0] if cells[i, 0] > DUST else 0.0
            column_total += mixes[COLUMNS, label]
    for j in range(1, work.counts[COLUMNS] + 1):
        label = work.labels[COLUMNS, j]
        if label >= 0:
            mixes[COLUMNS, label] = 0.0
        else:
            mixes[ROWS, ~label] = cells[0, j] if cells[0, j] > DUST else 0.0
            row_total += mixes[ROWS, ~label]
    for k in range(work.counts[ROWS]):
        mixes[ROWS, work.moves[ROWS, k]] /= row_total
    for k in range(work.counts[COLUMNS]):
        mixes[COLUMNS, work.moves[COLUMNS, k]] /= column_total
