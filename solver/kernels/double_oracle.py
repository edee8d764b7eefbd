"""Solve a matrix by double oracle: solve a sub-game, add each side's best reply, and repeat.

`solve_dense` does it all. But only the sub-game's rows and columns are read, so a caller who takes
each `step` himself can work out cells as they are needed. An answer is certified against every
move. It leaves an optimal mix for each side in `work.mixes`, though not yet the tie rule's.

A matrix comes as `matrix, rows, columns`. Only the corner `[:rows, :columns]` is read, so that one
buffer serves games of all sizes. ROWS maximises; ROWS and COLUMNS equal `Side.YOU` and `Side.FOE`.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import compiled, inlined
from solver.kernels.simplex import COLUMNS as COLUMNS
from solver.kernels.simplex import ROWS as ROWS
from solver.kernels.simplex import Pivoting, Tableau, maximise
from solver.kernels.tolerances import DUST, EPSILON, allowed_gap

_LARGE = 24  # moves a side; past this, one tableau of the whole game is quicker than growing one
_AIM = 1e-12  # of the range: well inside the certificate, so that ties can be told from the value
_NOISE = 4e-15
_LARGE_NOISE = 2e-12  # after thousands of pivots
_HAIR = 1e-11


class Workspace(NamedTuple):
    """The room that a matrix is solved in. Make one for each thread, and use it again and again."""

    moves: Ints  # [side, :counts[side]]: the sub-game, in the order that it grew
    counts: Ints  # [side]
    mixes: Floats  # [side, move]: its chance
    scores: Floats  # [side, move]: its gain over about the value, against the other's mix
    tableau: Floats  # [0] has its cells, and [1] their low parts
    labels: Ints  # the tableau's: `column` for a column's weight, and `~row` for a row's slack


def workspace(rows: int, columns: int) -> Workspace:
    """Room for any matrix up to this size."""
    longest = max(rows, columns)
    return Workspace(
        moves=np.zeros((2, longest), dtype=np.int32),
        counts=np.zeros(2, dtype=np.int32),
        mixes=np.zeros((2, longest)),
        scores=np.zeros((2, longest)),
        tableau=np.zeros((2, rows + 1, columns + 1)),
        labels=np.zeros((2, longest + 1), dtype=np.int32),
    )


@compiled
def solve_dense(matrix: Floats, rows: int, columns: int, work: Workspace) -> tuple[float, float]:
    """The value and the gap of a matrix whose cells are all known. The value is nan on failure."""
    begin(rows, columns, work)
    row = 0
    for _ in range(2):  # to start with, each side answers the other twice
        column, low = 0, matrix[row, 0]
        for j in range(columns):
            if matrix[row, j] < low:
                column, low = j, matrix[row, j]
        row, high = 0, matrix[0, column]
        for i in range(rows):
            if matrix[i, column] > high:
                row, high = i, matrix[i, column]
        include(ROWS, row, work)
        include(COLUMNS, column, work)
    while True:
        grown, value, gap = step(matrix, rows, columns, work)
        if not grown:
            return value, gap


@inlined
def begin(rows: int, columns: int, work: Workspace) -> None:
    """Start on a new matrix, with an empty sub-game."""
    work.counts[ROWS] = work.counts[COLUMNS] = 0
    for row in range(rows):
        work.mixes[ROWS, row] = 0.0
    for column in range(columns):
        work.mixes[COLUMNS, column] = 0.0


@inlined
def include(side: int, move: int, work: Workspace) -> bool:
    """Add a row or a column to the sub-game. False if it was there already."""
    count = work.counts[side]
    for k in range(count):
        if work.moves[side, k] == move:
            return False
    work.moves[side, count] = move
    work.counts[side] = count + 1
    return True


@inlined
def step(matrix: Floats, rows: int, columns: int, work: Workspace) -> tuple[bool, float, float]:
    """Solve the sub-game, whose rows and columns must be filled in at full length.

    Gives whether it has grown and needs another step; if not, the value or nan, and the gap.
    """
    height, width = work.counts[ROWS], work.counts[COLUMNS]
    # The sub-game's range is no wider than the matrix's, so a gap that passes here passes there.
    low, high = _range(matrix, work)
    allowed, aim = allowed_gap(low, high), _AIM * (high - low) + EPSILON * abs(high)
    large, whole = height > _LARGE or width > _LARGE, height == rows and width == columns
    steep = height > _LARGE and width > _LARGE
    for precise in (False, True):
        tableau = _write_tableau(matrix, low, high, precise, work)
        noise, hair = (_LARGE_NOISE, _HAIR) if steep and not precise else (_NOISE, 0.0)
        _nudge(tableau, hair)
        maximise(tableau, Pivoting(noise, noise, _NOISE, steep, precise))
        _nudge(tableau, -hair)
        _read_mixes(tableau, work)
        centre = low + (1.0 / tableau.cells[0, 0] - 1.0) * (high - low)

        row, column = score_moves(matrix, rows, columns, centre, work)
        row_gain, column_gain = work.scores[ROWS, row], work.scores[COLUMNS, column]
        value, gap = centre + (row_gain - column_gain) / 2 + 0.0, row_gain + column_gain
        if gap <= (allowed / 8 if large else aim):
            return False, value, gap if gap > 0 else 0.0
        if large and not whole:
            break
        new_row = row_gain > aim / 2 and include(ROWS, row, work)
        new_column = column_gain > aim / 2 and include(COLUMNS, column, work)
        if new_row or new_column:
            return True, value, gap
    if gap <= allowed and (whole or not large):
        return False, value, gap
    for side in range(2):  # the last hope is the whole matrix
        for move in range(columns if side == COLUMNS else rows):
            include(side, move, work)
    return not whole, np.nan, gap


@inlined
def _range(matrix: Floats, work: Workspace) -> tuple[float, float]:
    """The sub-game's lowest and highest payoffs."""
    low, high = np.inf, -np.inf
    for i in range(work.counts[ROWS]):
        for j in range(work.counts[COLUMNS]):
            payoff = matrix[np.uint32(work.moves[ROWS, i]), np.uint32(work.moves[COLUMNS, j])]
            low = payoff if payoff < low else low
            high = payoff if payoff > high else high
    return low, high


@inlined
def _write_tableau(
    matrix: Floats, low: float, high: float, precise: bool, work: Workspace
) -> Tableau:
    """With the sub-game's payoffs A scaled to lie from 1 to 2: maximise sum(q), where A q <= 1."""
    cells, lows, labels = work.tableau[0], work.tableau[1], work.labels
    height, width = work.counts[ROWS] + 1, work.counts[COLUMNS] + 1
    rate, cells[0, 0] = 1.0 / (high - low + 1e-300), 0.0
    for j in range(1, width):
        labels[COLUMNS, j], cells[0, j] = work.moves[COLUMNS, j - 1], -1.0
    for i in range(1, height):
        row = work.moves[ROWS, i - 1]
        labels[ROWS, i], cells[i, 0] = ~row, 1.0
        for j in range(1, width):
            cells[i, j] = 1.0 + (matrix[row, labels[COLUMNS, j]] - low) * rate
    if precise:
        for i in range(height):
            for j in range(width):
                lows[i, j] = 0.0
    return Tableau(cells, labels, height, width, lows, work.scores[COLUMNS])


@inlined
def _nudge(tableau: Tableau, hair: float) -> None:
    """Raise each row's limit of 1 by its own multiple of a hair. Minus that hair puts them back.

    Without this, a large tableau with ties can pivot for ever on one spot.
    """
    cells, labels = tableau.cells, tableau.labels
    if not hair:
        return
    for i in range(tableau.height):
        total = _multiple(labels[ROWS, i]) if i else 0.0
        for j in range(1, tableau.width):
            total += cells[i, j] * _multiple(labels[COLUMNS, j])
        cells[i, 0] += hair * total


@inlined
def _multiple(label: int) -> float:
    """A number from 1 to 2 that differs from one row's slack to another's, or 0 for a column."""
    return 1 + label * label % 2003 / 2003 if label < 0 else 0.0


@inlined
def _read_mixes(tableau: Tableau, work: Workspace) -> None:
    """The columns' weights are the tableau's constants, and the rows' are in its objective."""
    cells, mixes = tableau.cells, work.mixes
    row_total = column_total = 0.0
    for i in range(1, tableau.height):
        label = tableau.labels[ROWS, i]
        if label < 0:
            mixes[ROWS, ~label] = 0.0
        else:
            mixes[COLUMNS, label] = cells[i, 0] if cells[i, 0] > DUST else 0.0
            column_total += mixes[COLUMNS, label]
    for j in range(1, tableau.width):
        label = tableau.labels[COLUMNS, j]
        if label >= 0:
            mixes[COLUMNS, label] = 0.0
        else:
            mixes[ROWS, ~label] = cells[0, j] if cells[0, j] > DUST else 0.0
            row_total += mixes[ROWS, ~label]
    for k in range(work.counts[ROWS]):
        mixes[ROWS, work.moves[ROWS, k]] /= row_total
    for k in range(work.counts[COLUMNS]):
        mixes[COLUMNS, work.moves[COLUMNS, k]] /= column_total


@inlined
def score_moves(
    matrix: Floats, rows: int, columns: int, centre: float, work: Workspace
) -> tuple[int, int]:
    """Score every move against the other side's mix, and return each side's first best.

    Scores are measured from `centre`, to keep the digits in which the payoffs differ.
    """
    scores = work.scores
    for i in range(rows):
        scores[ROWS, i] = 0.0
    for j in range(columns):
        scores[COLUMNS, j] = 0.0
    for k in range(work.counts[COLUMNS]):
        column = np.uint32(work.moves[COLUMNS, k])
        chance = work.mixes[COLUMNS, column]
        if chance != 0:
            for i in range(rows):
                scores[ROWS, i] += chance * (matrix[i, column] - centre)
    for k in range(work.counts[ROWS]):
        row = np.uint32(work.moves[ROWS, k])
        chance = work.mixes[ROWS, row]
        if chance != 0:
            for j in range(columns):
                scores[COLUMNS, j] += chance * (centre - matrix[row, j])
    return _first_best(scores[ROWS], rows), _first_best(scores[COLUMNS], columns)


@inlined
def _first_best(scores: Floats, count: int) -> int:
    """The place of the highest of the first `count` scores."""
    best, top = 0, scores[0]
    for move in range(count):
        if scores[move] > top:
            best, top = move, scores[move]
    return best
