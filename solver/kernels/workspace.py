"""The room that the matrix kernels work in. Make one for each thread, and use it again and again.

Every kernel takes its matrix as `matrix, rows, columns`: a writable C-ordered float64 array, of
which only the corner `[:rows, :columns]` is read, so that one buffer serves games of all sizes.
A side is ROWS, who maximises, or COLUMNS; these equal `Side.YOU` and `Side.FOE`.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Ints

ROWS, COLUMNS = range(2)
VALUE, GAP = range(2)
BASE, RATE = range(2)
WORST, MEAN = range(2)
TABLEAU, LOW_DIGITS, TILTED = range(3)


class Workspace(NamedTuple):
    """The first five hold a kernel's answer; the rest are scratch."""

    result: Floats  # [VALUE] and [GAP]
    mixes: Floats  # [side, move]: its chance
    moves: Ints  # [side, :counts[side]]: the sub-game, in the order that it grew
    counts: Ints  # [side]
    scores: Floats  # [side, move]: its gain over about the value, against the other's mix
    labels: Ints  # [side, place]: which variable each row and column of the tableau stands for
    built: Ints  # [side]: how many of the sub-game's moves the tableau holds
    scale: Floats  # the tableau holds 1 + (payoff - scale[BASE]) * scale[RATE]
    grids: Floats  # [TABLEAU, its LOW_DIGITS, or the tie rule's TILTED matrix; row; column]
    merits: Floats  # [WORST or MEAN, side, move]: what the tie rule judges it by


def workspace(rows: int, columns: int) -> Workspace:
    """Room for any matrix up to this size."""
    longest = max(rows, columns)
    return Workspace(
        result=np.zeros(2),
        mixes=np.zeros((2, longest)),
        moves=np.zeros((2, longest), dtype=np.int32),
        counts=np.zeros(2, dtype=np.int32),
        scores=np.zeros((2, longest)),
        labels=np.zeros((2, longest + 1), dtype=np.int32),
        built=np.zeros(2, dtype=np.int32),
        scale=np.zeros(2),
        grids=np.zeros((3, rows + 1, columns + 1)),
        merits=np.zeros((2, 2, longest)),
    )
