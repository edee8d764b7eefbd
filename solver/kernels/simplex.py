"""The simplex method, on a condensed tableau.

Row 0 of the tableau holds the objective, which is maximised, and column 0 holds the constants.
Every other row and column has a label, of the caller's choosing, that names its variable. A pivot
swaps two labels.

Where floats are too coarse, it works in double-double arithmetic: each number is the sum of a float
and a far smaller one, its low part, for 31 digits in all.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import inlined

ROWS, COLUMNS = range(2)
_PIVOTS_PER_PLACE = 10  # any more, and it is going round in circles
_SPLITTER = 2.0**27 + 1  # cuts a float into halves whose products are exact


class Tableau(NamedTuple):
    """Only the corner `[:height, :width]` is in use."""

    cells: Floats
    labels: Ints  # [ROWS or COLUMNS, place]
    height: int
    width: int
    lows: Floats  # the cells' low parts; used only if the pivots are `precise`
    squares: Floats  # [column], scratch; used only for the `steepest_edge`


class Pivoting(NamedTuple):
    """How pivots are chosen and carried out."""

    least_gain: float  # a smaller rate of gain is taken for rounding error
    least_pivot: float
    overshoot: float  # by which a limit may be passed, for the sake of a larger pivot
    steepest_edge: bool  # gain is measured by the distance moved, which saves many pivots
    precise: bool  # in double-double arithmetic


@inlined
def maximise(tableau: Tableau, how: Pivoting) -> None:
    """Pivot until nothing more is gained, or it goes round in circles. The caller checks which."""
    cells, labels = tableau.cells, tableau.labels
    for _ in range(_PIVOTS_PER_PLACE * (tableau.height + tableau.width)):
        column = _entering_column(tableau, how)
        row = _leaving_row(cells, tableau.height, column, how) if column else 0
        if not row:
            return
        cells[row, 0] = max(cells[row, 0], 0.0)
        if how.precise:
            _pivot_precisely(tableau, row, column)
        else:
            _pivot(tableau, row, column)
        labels[ROWS, row], labels[COLUMNS, column] = labels[COLUMNS, column], labels[ROWS, row]


@inlined
def _entering_column(tableau: Tableau, how: Pivoting) -> int:
    """The column that gains fastest, or 0 if none gains."""
    cells, squares = tableau.cells, tableau.squares
    if how.steepest_edge:
        for j in range(tableau.width - 1):
            squares[j] = 1.0
        for i in range(tableau.height):
            for j in range(tableau.width - 1):
                squares[j] += cells[i, j + 1] * cells[i, j + 1]
    entering, fastest = 0, 0.0
    for j in range(1, tableau.width):
        gain = -cells[0, j]
        rate = gain * gain / squares[j - 1] if how.steepest_edge else gain
        if gain > how.least_gain and rate > fastest:
            entering, fastest = j, rate
    return entering


@inlined
def _leaving_row(cells: Floats, height: int, entering: int, how: Pivoting) -> int:
    """Harris's ratio test: of the rows that all but bind first, that with the largest pivot.

    Gives 0 if none binds.
    """
    limit = np.inf
    for row in range(1, height):
        pivot = cells[row, entering]
        if pivot > how.least_pivot:
            limit = min(limit, (max(cells[row, 0], 0.0) + how.overshoot) / pivot)
    leaving, largest = 0, how.least_pivot
    for row in range(1, height):
        pivot = cells[row, entering]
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
    inverse, inverse_low = _invert(cells[row, column], lows[row, column])
    cells[row, column], lows[row, column] = 1.0, 0.0
    for j in range(tableau.width):
        cells[row, j], lows[row, j] = _multiply(cells[row, j], lows[row, j], inverse, inverse_low)
    for i in range(tableau.height):
        if i != row:
            factor, factor_low = -cells[i, column], -lows[i, column]
            cells[i, column] = lows[i, column] = 0.0
            for j in range(tableau.width):
                change, change_low = _multiply(cells[row, j], lows[row, j], factor, factor_low)
                cells[i, j], lows[i, j] = _add(cells[i, j], lows[i, j], change, change_low)


@inlined
def _add(a: float, a_low: float, b: float, b_low: float) -> tuple[float, float]:
    """The sum of two numbers, each given and returned as its high and low parts."""
    total = a + b
    from_b = total - a
    lost = (a - (total - from_b)) + (b - from_b) + (a_low + b_low)
    high = total + lost
    return high, lost - (high - total)


@inlined
def _multiply(a: float, a_low: float, b: float, b_low: float) -> tuple[float, float]:
    """The product of two numbers, by Dekker's method."""
    a_top = _SPLITTER * a - (_SPLITTER * a - a)
    b_top = _SPLITTER * b - (_SPLITTER * b - b)
    a_rest, b_rest = a - a_top, b - b_top
    product = a * b
    lost = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    lost += a * b_low + a_low * b
    high = product + lost
    return high, lost - (high - product)


@inlined
def _invert(a: float, a_low: float) -> tuple[float, float]:
    """One over a number: a float's guess, mended by a step of Newton's method."""
    guess = 1.0 / a
    one, one_low = _multiply(a, a_low, guess, 0.0)
    return _add(guess, 0.0, guess * ((1.0 - one) - one_low), 0.0)
