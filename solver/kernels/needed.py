"""Compiled: the moves that YOU cannot do without, unless he mixes.

Two good moves show that neither is needed, and one reply shows that a move is not good. The last
board's proofs are tried first, so few cells are worked out.
"""

from typing import NamedTuple

from payoffs.contest.contest import Bools, Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import Ahead, Longs, Packed, Unsigned, expected, look_ahead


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
    """Set `needed[board, row]` where the other rows of one phase's `table` are not good enough."""
    height, width = table.shape
    for place in range(len(boards)):
        look_ahead(boards[place], tables, ahead)
        bar = Bar(worths[place], threshold, ahead, values)
        for column in range(width if sees else 1):
            pair, good = proofs[column if sees else height], 0
            one, other = pair[0], pair[1]
            for turn in range(-2, height):
                row = turn if turn >= 0 else one if turn == -2 else other
                if (turn > -2 and row == one) or (turn > -1 and row == other):
                    continue
                if _good(table[row, column], bar) if sees else _safe(table[row], proofs[row], bar):
                    pair[good], good = row, good + 1
                    if good == 2:
                        break
            if good == 1:
                needed[place, pair[0]] = True
            for row in range(0 if good else height):
                needed[place, row] = True


@inlined
def _good(cell: int, bar: Bar) -> bool:
    return bar.value - expected(cell, bar.ahead, bar.values) < bar.threshold


@inlined
def _safe(line: Unsigned, threat: Longs, bar: Bar) -> bool:
    """Whether a move is good against every reply."""
    for turn in range(-1, len(line)):
        reply = turn if turn >= 0 else threat[0]
        if not _good(line[reply], bar):
            threat[0] = reply
            return False
    return True
