"""The values of a run's phases under fixed play, from linear equations.

Row `k` of a system is for the run's step `k`. It gives that phase's value as a share of each
hub's, and then a constant. So only the hubs need elimination, however long the cycles are.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.packed import (
    FIRST_RUN,
    FIRST_SLOT,
    FIRST_STEP,
    PART,
    Ahead,
    Longs,
    Packed,
    slot_after,
)


class Run(NamedTuple):
    """A run of steps on one board."""

    start: int
    hub: int
    end: int
    slot: np.int64  # the board's first
    step_of: Longs  # [column]


@inlined
def runs_of(board: int, tables: Packed) -> tuple[int, int]:
    """The numbers of a board's runs, as a range's start and stop."""
    part = tables.homes[board, PART]
    return tables.parts[part, FIRST_RUN], tables.parts[part + 1, FIRST_RUN]


@inlined
def run_on(board: int, number: int, tables: Packed) -> Run:
    """One of a board's runs."""
    part = tables.homes[board, PART]
    step_of = tables.step_of[tables.parts[part, FIRST_STEP] : tables.parts[part + 1, FIRST_STEP]]
    start, hub, end = tables.runs[number]
    return Run(start, hub, end, np.int64(tables.homes[board, FIRST_SLOT]), step_of)


@inlined
def clear(system: Floats, run: Run) -> None:
    """Set a run's equations to 0."""
    for row in range(run.end - run.start):
        for column in range(run.end - run.hub + 1):
            system[row, column] = 0.0


@inlined
def add_cell(
    system: Floats, row: int, cell: int, weight: float, run: Run, ahead: Ahead, values: Floats
) -> None:
    """Add a cell that is played with chance `weight`. The rows before must be whole."""
    pool, equation, hubs = ahead.pool, system[row], run.end - run.hub
    for outcome in range(pool.starts[cell], pool.starts[cell + 1]):
        slot, chance = slot_after(outcome, ahead), weight * pool.chance[outcome]
        column = np.int64(slot) - run.slot
        step = run.step_of[column] if 0 <= column < len(run.step_of) else -1
        if step >= run.hub:
            equation[step - run.hub] += chance
        elif step >= run.start:
            for hub in range(hubs + 1):
                equation[hub] += chance * system[step - run.start, hub]
        else:
            equation[hubs] += chance * values[slot]


@inlined
def eliminate(system: Floats, run: Run) -> None:
    """Leave the solution in place of the constants.

    Play leaves the board sooner or later, so no pivoting is needed. Most coefficients are 0.
    """
    size, hubs = run.end - run.hub, system[run.hub - run.start :]
    for pivot in range(size):
        inverse = hubs[pivot, pivot] = 1.0 / (1.0 - hubs[pivot, pivot])
        for row in range(pivot + 1, size):
            if hubs[row, pivot] != 0:
                factor = hubs[row, pivot] * inverse
                for column in range(pivot + 1, size + 1):
                    hubs[row, column] += factor * hubs[pivot, column]
    for row in range(run.end - run.start - 1, -1, -1):
        hub, total = row - (run.hub - run.start), system[row, size]
        for column in range(max(hub + 1, 0), size):
            if system[row, column] != 0:
                total += system[row, column] * hubs[column, size]
        system[row, size] = total * system[row, hub] if hub >= 0 else total
