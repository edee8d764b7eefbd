"""The moves that YOU cannot do without, unless he mixes.

Two good moves show that neither is needed, and one reply shows that a move is not good. The last
board's proofs are tried first, so few cells are worked out.
"""

from typing import NamedTuple

from payoffs.contest.contest import Bools, Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import Ahead, Longs, Packed, Unsigned, expected, look_ahead

_ANY = -1  # in place of a column: YOU does not see it, and must be safe against all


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

    `proofs` is scratch, of two numbers for each row and each column.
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
