"""A simplex tableau that can take another row or column without starting again.

With payoffs A scaled to lie near 1, it maximises sum(q) subject to A q <= 1. Row 0 holds the
objective and column 0 the constants. Each other place is labelled with its variable: `column` for
that column's q, or `~row` for that row's slack.
"""

import numpy as np

from payoffs.contest.contest import Floats, Ints
from solver.kernels.compiler import inlined
from solver.kernels.double_double import add, invert, multiply
from solver.kernels.workspace import COLUMNS, ROWS, Workspace

_NOISE = 4e-15
_LARGE_NOISE = 2e-12  # after thousands of pivots
_PIVOTS_PER_PLACE = 10  # any more, and it is going round in circles


@inlined
def add_row(
    table: Floats, labels: Ints, height: int, width: int, payoffs: Floats, base: float, rate: float
) -> None:
    """Write row `height`, for a move whose scaled payoffs are 1 + (payoffs - base) * rate."""
    table[height, 0] = 1.0
    for j in range(1, width):
        column = labels[COLUMNS, j]
        table[height, j] = 1.0 + (payoffs[column] - base) * rate if column >= 0 else 0.0
    for i in range(1, height):
        if labels[ROWS, i] >= 0:
            payoff = 1.0 + (payoffs[labels[ROWS, i]] - base) * rate
            for j in range(width):
                table[height, j] -= payoff * table[i, j]


@inlined
def add_column(
    table: Floats, labels: Ints, height: int, width: int, payoffs: Floats, base: float, rate: float
) -> None:
    """Write column `width`, as `add_row` writes a row."""
    table[0, width] = -1.0
    for i in range(1, height):
        row = ~labels[ROWS, i]
        table[i, width] = 1.0 + (payoffs[row] - base) * rate if row >= 0 else 0.0
    for j in range(1, width):
        if labels[COLUMNS, j] < 0:
            payoff = 1.0 + (payoffs[~labels[COLUMNS, j]] - base) * rate
            for i in range(height):
                table[i, width] += payoff * table[i, j]


@inlined
def nudge(table: Floats, labels: Ints, height: int, width: int, sign: float) -> None:
    """Raise each row's limit of 1 by a different hair, or with a `sign` of -1 put it back.

    Without this, a large tableau with ties can pivot for ever on one spot.
    """
    for i in range(height):
        total = _hair(labels[ROWS, i]) if i else 0.0
        for j in range(1, width):
            total += table[i, j] * _hair(labels[COLUMNS, j])
        table[i, 0] += sign * total


@inlined
def _hair(label: int) -> float:
    return 1e-9 * (1 + label * label % 2003 / 2003) if label < 0 else 0.0


@inlined
def optimise(
    height: int, width: int, side: int, large: bool, precise: bool, work: Workspace
) -> None:
    """Pivot until a side's new moves are taken in.

    The columns' take the primal simplex. The rows' take the dual, which is the same turned over.
    """
    table, lows, labels = work.grids[0], work.grids[1], work.labels
    noise = _LARGE_NOISE if large and not precise else _NOISE
    turned, sign = table[:, :], 1.0
    places, moves = height, width
    if side == ROWS:
        turned, sign, places, moves = table.T, -1.0, width, height
    for _ in range(_PIVOTS_PER_PLACE * (height + width)):
        entering, steepest = 0, -noise
        for move in range(1, moves):
            if turned[0, move] < steepest:
                entering, steepest = move, turned[0, move]
        if entering and large and side == COLUMNS:
            entering = _steepest_edge(table, height, width, noise, work.scores[COLUMNS])
        leaving = entering and _first_to_bind(turned, places, entering, sign, noise)
        if not leaving:
            return
        if turned[leaving, 0] < 0:
            turned[leaving, 0] = 0.0
        row, column = (entering, leaving) if side == ROWS else (leaving, entering)
        if precise:
            _pivot_precisely(table, lows, height, width, row, column)
        else:
            _pivot(table, height, width, row, column)
        labels[ROWS, row], labels[COLUMNS, column] = labels[COLUMNS, column], labels[ROWS, row]


@inlined
def _steepest_edge(table: Floats, height: int, width: int, noise: float, squares: Floats) -> int:
    """The column that gains most for the distance moved, which takes far fewer pivots."""
    for j in range(width - 1):
        squares[j] = 1.0
    for i in range(height):
        for j in range(width - 1):
            squares[j] += table[i, j + 1] * table[i, j + 1]
    entering, steepest = 0, 0.0
    for j in range(1, width):
        slope = table[0, j] * table[0, j] / squares[j - 1]
        if table[0, j] < -noise and slope > steepest:
            entering, steepest = j, slope
    return entering


@inlined
def _first_to_bind(turned: Floats, places: int, entering: int, sign: float, noise: float) -> int:
    """Harris's ratio test: of the places that bind first, give or take noise, the largest pivot."""
    limit = np.inf
    for place in range(1, places):
        pivot = sign * turned[place, entering]
        room = turned[place, 0] + _NOISE if turned[place, 0] > 0 else _NOISE
        ratio = room / pivot if pivot > noise else np.inf
        limit = ratio if ratio < limit else limit
    leaving, largest = 0, noise
    for place in range(1, places):
        pivot = sign * turned[place, entering]
        if (pivot > largest) & (turned[place, 0] <= limit * pivot):
            leaving, largest = place, pivot
    return leaving


@inlined
def _pivot(table: Floats, height: int, width: int, row: int, column: int) -> None:
    inverse = 1.0 / table[row, column]
    table[row, column] = 1.0
    for j in range(width):
        table[row, j] *= inverse
    for i in range(height):
        if i != row:
            factor = table[i, column]
            for j in range(width):
                table[i, j] -= factor * table[row, j]
            table[i, column] = -factor * inverse


@inlined
def _pivot_precisely(
    table: Floats, lows: Floats, height: int, width: int, row: int, column: int
) -> None:
    inverse, inverse_low = invert(table[row, column], lows[row, column])
    table[row, column], lows[row, column] = 1.0, 0.0
    for j in range(width):
        table[row, j], lows[row, j] = multiply(table[row, j], lows[row, j], inverse, inverse_low)
    for i in range(height):
        if i != row:
            factor, factor_low = -table[i, column], -lows[i, column]
            table[i, column] = lows[i, column] = 0.0
            for j in range(width):
                change, change_low = multiply(table[row, j], lows[row, j], factor, factor_low)
                table[i, j], lows[i, j] = add(table[i, j], lows[i, j], change, change_low)
