"""A contest packed into flat arrays, for the compiled kernels.

Values stand in one flat array, with a slot for each position that occurs and for each ending.

Under fixed play, the values of a run's phases solve a system of linear equations. Its row `k` is
for the run's step `k`, and gives that phase's value as a share of each hub's, and then a constant.
So only the hubs need elimination, however long the cycles are.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined

Unsigned: TypeAlias = NDArray[np.uint32]
"""Indices that a kernel need not test for being negative."""
Longs: TypeAlias = NDArray[np.int64]

BLIND = -1
"""In place of a reply: he plays his mix, whatever he has seen."""
NOBODY = -1
FIRST_CELL, HEIGHT, WIDTH, SEES, FIRST_MOVE = range(5)
FIRST_SLOT, LINE, PART = range(3)
PHASE, COLUMN = range(2)
FIRST_STEP, FIRST_RUN = range(2)


class Pool(NamedTuple):
    """`Contest.outcomes`. A cell owns the outcomes from `starts[cell]` to `starts[cell + 1]`."""

    starts: Unsigned
    chance: Floats
    event: Unsigned
    phase: Unsigned


class Packed(NamedTuple):
    """A phase's moves have the places from its FIRST_MOVE in any list of them all, rows first.

    A board is solved a step at a time, each for one phase. A run of steps has a start, a first hub
    and an end. Every cycle passes a hub, so the steps before the hubs need only those before them
    and the hubs.
    """

    pool: Pool
    after: Unsigned  # [board, event]: a board or an ending
    homes: Unsigned  # [board or ending, FIRST_SLOT ... PART]
    columns: Unsigned  # [LINE + phase]: its slot, counted from FIRST_SLOT
    cells: Unsigned  # every phase's table, row by row
    phases: Longs  # [phase, FIRST_CELL ... FIRST_MOVE]
    parts: Longs  # [part, FIRST_STEP or FIRST_RUN], and one more row for the ends
    steps: Longs  # [step, PHASE or COLUMN]
    step_of: Longs  # [FIRST_STEP + column]: the step that solves it
    runs: Longs  # [run]: its first step, its first hub, and the step after its last
    allowed: float  # the residual at which a board is settled
    steps_on_board: float  # infinite if play could go on for ever
    endless: float  # and what that is worth

    @property
    def moves(self) -> int:
        """How many moves there are, over both sides of all phases."""
        return int(self.phases[:, HEIGHT : WIDTH + 1].sum())

    def system(self) -> Floats:
        """Room for the linear equations of any one run."""
        start, hub, end = self.runs[self.runs[:, 1] < self.runs[:, 2]].T
        return np.zeros(((end - start).max(initial=1), (end - hub).max(initial=0) + 1))


class Ahead(NamedTuple):
    """Where each event leads from one board."""

    pool: Pool
    columns: Unsigned
    first: Unsigned  # [event]: the FIRST_SLOT there
    line: Unsigned  # [event]: the LINE there


class Run(NamedTuple):
    """A run of steps on one board."""

    start: int
    hub: int
    end: int
    slot: np.int64  # the board's first
    step_of: Longs  # [column]


def ahead_room(tables: Packed) -> Ahead:
    """Room for `look_ahead` to write in."""
    return Ahead(tables.pool, tables.columns, *np.zeros((2, tables.after.shape[1]), np.uint32))


@inlined
def look_ahead(board: int, tables: Packed, ahead: Ahead) -> None:
    """Point `ahead` at the boards that follow this one."""
    after = tables.after[board]
    for event in range(len(after)):
        home = tables.homes[after[event]]
        ahead.first[event], ahead.line[event] = home[FIRST_SLOT], home[LINE]


@inlined
def slot_after(outcome: int, ahead: Ahead) -> int:
    """The slot of the position, or ending, that an outcome leads to."""
    event = ahead.pool.event[outcome]
    slot: int = ahead.first[event] + ahead.columns[ahead.line[event] + ahead.pool.phase[outcome]]
    return slot


@inlined
def expected(cell: int, ahead: Ahead, values: Floats) -> float:
    """YOU's expected score in a cell, if slots are worth `values`."""
    pool, total = ahead.pool, 0.0
    for outcome in range(pool.starts[cell], pool.starts[cell + np.uint32(1)]):
        total += pool.chance[outcome] * values[slot_after(outcome, ahead)]
    return total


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
def eliminate(system: Floats, steps: int, size: int) -> None:
    """Solve the equations of so many steps, of which the last `size` are hubs.

    The solution is left in place of the constants. Play leaves the board sooner or later, so no
    pivoting is needed. Most coefficients are 0.
    """
    hubs = system[steps - size :]
    for pivot in range(size):
        inverse = hubs[pivot, pivot] = 1.0 / (1.0 - hubs[pivot, pivot])
        for row in range(pivot + 1, size):
            if hubs[row, pivot] != 0:
                factor = hubs[row, pivot] * inverse
                for column in range(pivot + 1, size + 1):
                    hubs[row, column] += factor * hubs[pivot, column]
    for row in range(steps - 1, -1, -1):
        hub, total = row - (steps - size), system[row, size]
        for column in range(max(hub + 1, 0), size):
            if system[row, column] != 0:
                total += system[row, column] * hubs[column, size]
        system[row, size] = total * system[row, hub] if hub >= 0 else total
