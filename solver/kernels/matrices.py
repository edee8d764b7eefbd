"""Whole matrices of one phase, on many boards."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled
from solver.kernels.packed import FIRST_SLOT, LINE, Longs, Packed, Unsigned

LANES = 4  # boards that share each look at an outcome, which keeps the processor busy


class Onward(NamedTuple):
    """Where one phase's cells lead. A link is a distinct pair of an event and a next phase."""

    cells: Unsigned  # the phase's table, row by row
    link: Unsigned  # [outcome]: its link's number in the contest
    places: Unsigned  # [that number]: its place among this phase's links
    event: Longs  # [place]
    phase: Longs  # [place]


@compiled
def fill(
    found: Floats, boards: Longs, onward: Onward, tables: Packed, values: Floats, worths: Floats
) -> None:
    """Fill `found[board, cell]` with YOU's expected scores. `worths` is scratch, [link, lane]."""
    starts, chance, last = tables.pool.starts, tables.pool.chance, len(found) - 1
    for first in range(0, len(found), LANES):
        lanes = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        for lane in range(LANES):
            after = tables.after[boards[lanes[lane]]]
            for k in range(len(onward.event)):
                home = tables.homes[after[onward.event[k]]]
                slot = home[FIRST_SLOT] + tables.columns[home[LINE] + onward.phase[k]]
                worths[k, lane] = values[slot]
        rows = found[lanes[0]], found[lanes[1]], found[lanes[2]], found[lanes[3]]
        for k in range(found.shape[1]):
            cell, a, b, c, d = onward.cells[k], 0.0, 0.0, 0.0, 0.0
            for outcome in range(starts[cell], starts[cell + np.uint32(1)]):
                worth, weight = worths[onward.places[onward.link[outcome]]], chance[outcome]
                a, b = a + weight * worth[0], b + weight * worth[1]
                c, d = c + weight * worth[2], d + weight * worth[3]
            rows[0][k], rows[1][k], rows[2][k], rows[3][k] = a, b, c, d
