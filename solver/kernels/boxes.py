"""Compiled: the box, a range on each of a few gauges, whose positions gain the most."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined

Indices: TypeAlias = NDArray[np.integer[Any]]

_CUTS = 20  # bounds tried on a long gauge, before they are refined


@compiled
def search_box(
    readings: Indices,
    sizes: Indices,
    gains: Floats,
    fence: Indices,
    toll: float,
    most: int,
    box: Indices,
    grid: Floats,
    inside: Indices,
) -> float:
    """Try every rectangle on every two gauges, then refine one gauge at a time."""
    gauges, bins, top = len(sizes), grid[-1], -np.inf
    count = _gather(readings, gains, fence, -1, inside)
    for g in range(gauges):
        for h in range(g + 1, gauges):
            used, others = _bounds(fence, sizes, g, h)
            if used + 2 > most:
                continue
            for i in range(sizes[g]):
                for j in range(sizes[h]):
                    grid[i, j] = 0.0
            for n in inside[:count]:
                grid[readings[n, g], readings[n, h]] += gains[n]
            stride = 1 + sizes[g] // _CUTS
            for low in range(fence[g, 0], fence[g, 1] + 1, stride):
                for j in range(sizes[h]):
                    bins[j] = 0.0
                for high in range(low, fence[g, 1] + 1):
                    for j in range(sizes[h]):
                        bins[j] += grid[high, j]
                    gain, first, last = _best_run(bins, sizes[h], fence[h], toll)
                    gain -= toll * (others + (low > 0) + (high < sizes[g] - 1))
                    if gain > top:
                        top = gain
                        for k in range(gauges):
                            box[k, 0], box[k, 1] = fence[k, 0], fence[k, 1]
                        box[g, 0], box[g, 1], box[h, 0], box[h, 1] = low, high, first, last
    while True:
        chosen, start, end = -1, 0, 0
        for g in range(gauges):
            used, others = _bounds(box, sizes, g, g)
            if used >= most:
                continue
            for j in range(sizes[g]):
                bins[j] = 0.0
            for n in inside[: _gather(readings, gains, box, g, inside)]:
                bins[readings[n, g]] += gains[n]
            gain, first, last = _best_run(bins, sizes[g], fence[g], toll)
            if gain - toll * others > top + 1e-9:
                top, chosen, start, end = gain - toll * others, g, first, last
        if chosen < 0:
            return top
        box[chosen, 0], box[chosen, 1] = start, end


@inlined
def _gather(readings: Indices, gains: Floats, box: Indices, free: int, inside: Indices) -> int:
    """List the positions that matter inside a box, whatever the gauge `free` reads."""
    count = 0
    for n in range(len(gains)):
        fits = gains[n] != 0
        for g in range(len(box)):
            fits &= (g == free) | ((box[g, 0] <= readings[n, g]) & (readings[n, g] <= box[g, 1]))
        inside[count] = n
        count += fits
    return count


@inlined
def _bounds(box: Indices, sizes: Indices, skip: int, skip_too: int) -> tuple[int, int]:
    """How many of the other gauges are bounded, and by how many bounds."""
    gauges = bounds = 0
    for g in range(len(sizes)):
        if g != skip and g != skip_too:
            own = int(box[g, 0] > 0) + int(box[g, 1] < sizes[g] - 1)
            gauges += own > 0
            bounds += own
    return gauges, bounds


@inlined
def _best_run(bins: Floats, size: int, fence: Indices, toll: float) -> tuple[float, int, int]:
    top = run = -np.inf
    first = last = start = fence[0]
    for j in range(fence[0], fence[1] + 1):
        fresh = -toll if j else 0.0
        if fresh > run:
            run, start = fresh, j
        run += bins[j]
        total = run - toll if j < size - 1 else run
        if total >= top:
            top, first, last = total, start, j
    return top, first, last
