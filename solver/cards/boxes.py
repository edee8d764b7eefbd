"""The box, a range on each of a few gauges, whose positions gain the most."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.boxes import search_box
from solver.kernels.packed import Longs as Longs
from solver.matrix.warm_up import prepare


class Found(NamedTuple):
    row: int  # of the gains; -1 if no box gains anything
    ranges: Longs  # [gauge, least or most]


def best_box(
    readings: Longs,
    sizes: Longs,
    gains: Floats,
    fences: Longs,
    tolls: Floats,
    toll: float,
    most: int,
) -> Found:
    """The best pair of a row of `gains` [row, position] and a box inside that row's fence.

    `readings` [position, gauge] count from 0. A row pays its own of `tolls`, and `toll` for each
    bound. At most `most` gauges are bounded.
    """
    prepare()
    hopes = gains.clip(0).sum(axis=1) - tolls
    grid = np.empty((sizes.max() + 1, sizes.max()))
    inside = np.empty(len(readings), dtype=np.int64)
    top, found = 0.0, Found(-1, fences[:0])
    for row in np.argsort(-hopes, kind="stable").tolist():
        if hopes[row] <= top:
            break
        box = fences[row].copy()
        gain = search_box(readings, sizes, gains[row], fences[row], toll, most, box, grid, inside)
        if gain - tolls[row] > top:
            top, found = gain - tolls[row], Found(row, box)
    return found
