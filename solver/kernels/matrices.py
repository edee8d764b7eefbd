"""Compiled: whole matrices."""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled
from solver.kernels.packed import FIRST_SLOT, LINE, Longs, Packed, Unsigned


@compiled
def fill(
    found: Floats,
    boards: Longs,
    cells: Unsigned,
    link: Unsigned,
    places: Unsigned,
    event: Longs,
    phase: Longs,
    tables: Packed,
    values: Floats,
    room: Floats,
) -> None:
    """Four boards share each look at an outcome. `room` is [link, which of the four]."""
    starts, chance, last = tables.pool.starts, tables.pool.chance, len(found) - 1
    for first in range(0, len(found), 4):
        four = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        for lane in range(4):
            after = tables.after[boards[four[lane]]]
            for k in range(len(event)):
                home = tables.homes[after[event[k]]]
                room[k, lane] = values[home[FIRST_SLOT] + tables.columns[home[LINE] + phase[k]]]
        rows = found[four[0]], found[four[1]], found[four[2]], found[four[3]]
        for k in range(found.shape[1]):
            a = b = c = d = 0.0
            for outcome in range(starts[cells[k]], starts[cells[k] + np.uint32(1)]):
                worth, weight = room[places[link[outcome]]], chance[outcome]
                a, b = a + weight * worth[0], b + weight * worth[1]
                c, d = c + weight * worth[2], d + weight * worth[3]
            rows[0][k], rows[1][k], rows[2][k], rows[3][k] = a, b, c, d
