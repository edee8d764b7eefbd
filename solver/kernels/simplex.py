"""The simplex method, primal and dual, on a condensed tableau.

Row 0 of the tableau holds the objective, which is maximised, and column 0 holds the constants.
Every other row and column has a label, of the caller's choosing, that names its variable. A pivot
swaps two labels.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import inlined
from solver.kernels.double_double import add, invert, multiply
from solver.kernels.workspace import COLUMNS, ROWS

_PIVOTS_PER_PLACE = 10  # any more, and it is going round in circles


class Tableau(NamedTuple):
    """Only the corner `[:height, :width]` is in use."""

    cells: Floats
    labels: Ints  # [ROWS or COLUMNS, place]
    height: int
    width: int
    lows: Floats  # the cells' low-order digits; used only if the pivots are `precise`
    squares: Floats  # [column], scratch; used only for the `steepest_edge`


class Pivoting(NamedTuple):
    """How pivots are chosen and carried out."""

    least_gain: float  # a smaller rate of gain is taken for rounding error
    least_pivot: float
    overshoot: float  # by which a limit may be passed, for the sake of a larger pivot
    steepest_edge: bool  # or else the highest rate of gain, which is Dantzig's rule
    precise: bool  # in double-double arithmetic


@inlined
def optimise(tableau: Tableau, side: int, how: Pivoting) -> None:
    """Pivot until nothing more is gained, or it goes round in circles. The caller checks which.

    With a `side` of COLUMNS this is the primal simplex, which takes in columns that gain. With
    ROWS it is the dual, which is the same turned over, and mends rows whose limits are broken.
    """
    turned, sign = tableau.cells[:, :], 1.0
    height, width = tableau.height, tableau.width
    if side == ROWS:
        turned, sign = tableau.cells.T, -1.0
        height, width = width, height
    for _ in range(_PIVOTS_PER_PLACE * (height + width)):
        if how.steepest_edge and side == COLUMNS:
            entering = _steepest_edge(tableau, how.least_gain)
        else:
            entering = _highest_rate(turned, width, how.least_gain)
        if not entering:
            return
        leaving = _first_to_bind(turned, height, entering, sign, how)
        if not leaving:
            return
        if turned[leaving, 0] < 0:
            turned[leaving, 0] = 0.0
        row, column = (entering, leaving) if side == ROWS else (leaving, entering)
        if how.precise:
            _pivot_precisely(tableau, row, column)
        else:
            _pivot(tableau, row, column)
        labels = tableau.labels
        labels[ROWS, row], labels[COLUMNS, column] = labels[COLUMNS, column], labels[ROWS, row]


@inlined
def _highest_rate(cells: Floats, width: int, least_gain: float) -> int:
    """The column that gains most for each unit of its variable, or 0 if none gains."""
    entering, lowest = 0, -least_gain
    for column in range(1, width):
        if cells[0, column] < lowest:
            entering, lowest = column, cells[0, column]
    return entering


@inlined
def _steepest_edge(tableau: Tableau, least_gain: float) -> int:
    """The column that gains most for the distance moved, or 0. It takes far fewer pivots."""
    cells, squares = tableau.cells, tableau.squares
    for j in range(tableau.width - 1):
        squares[j] = 1.0
    for i in range(tableau.height):
        for j in range(tableau.width - 1):
            squares[j] += cells[i, j + 1] * cells[i, j + 1]
    entering, steepest = 0, 0.0
    for j in range(1, tableau.width):
        slope = cells[0, j] * cells[0, j] / squares[j - 1]
        if cells[0, j] < -least_gain and slope > steepest:
            entering, steepest = j, slope
    return entering


@inlined
def _first_to_bind(cells: Floats, height: int, entering: int, sign: float, how: Pivoting) -> int:
    """Harris's ratio test: of the rows that all but bind first, that with the largest pivot.

    Gives 0 if none binds.
    """
    limit = np.inf
    for row in range(1, height):
        pivot = sign * cells[row, entering]
        if pivot > how.least_pivot:
            limit = min(limit, (max(cells[row, 0], 0.0) + how.overshoot) / pivot)
    leaving, largest = 0, how.least_pivot
    for row in range(1, height):
        pivot = sign * cells[row, entering]
        if pivot > largest and cells[row, 0] <= limit * pivot:
            leaving, largest = row, pivot
    return leaving


@inlined
def _pivot(tableau: Tableau, row: int, column: int) -> None:
    """Swap the variables of a row and a column."""
    cells = tableau.cells
    inverse = 1.0 / cells[row, column]
    cells[row, column] = 1.0
    for j in range(tableau.width):
        cells[row, j] *= inverse
    for i in range(tableau.height):
        factor = cells[i, column]
        if i != row and factor != 0:
            for j in range(tableau.width):
                cells[i, j] -= factor * cells[row, j]
            cells[i, column] = -factor * inverse


@inlined
def _pivot_precisely(tableau: Tableau, row: int, column: int) -> None:
    """`_pivot`, in double-double arithmetic."""
    cells, lows = tableau.cells, tableau.lows
    inverse, inverse_low = invert(cells[row, column], lows[row, column])
    cells[row, column], lows[row, column] = 1.0, 0.0
    for j in range(tableau.width):
        cells[row, j], lows[row, j] = multiply(cells[row, j], lows[row, j], inverse, inverse_low)
    for i in range(tableau.height):
        if i != row:
            factor, factor_low = -cells[i, column], -lows[i, column]
            cells[i, column] = lows[i, column] = 0.0
            for j in range(tableau.width):
                change, change_low = multiply(cells[row, j], lows[row, j], factor, factor_low)
                cells[i, j], lows[i, j] = add(cells[i, j], lows[i, j], change, change_low)
