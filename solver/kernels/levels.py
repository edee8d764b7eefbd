"""The longest way from each board to an ending."""

from payoffs.contest.contest import Ints
from solver.kernels.compiler import compiled
from solver.kernels.packed import Longs


@compiled
def find_levels(after: Ints, levels: Longs) -> None:
    """Fill in the most boards that can follow each board. `levels` starts as -1, endings too."""
    for board in range(len(after) - 1, -1, -1):
        highest = -1
        for later in after[board]:
            highest = max(highest, levels[later])
        levels[board] = highest + 1
