"""Compiled: every phase of a board, given the values of the boards that can follow it."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.linear import Run, add_cell, clear, eliminate
from solver.kernels.packed import (
    COLUMN,
    FIRST_CELL,
    FIRST_MOVE,
    FIRST_RUN,
    FIRST_SLOT,
    FIRST_STEP,
    HEIGHT,
    PART,
    PHASE,
    WIDTH,
    Longs,
    Packed,
    ahead_room,
    look_ahead,
)
from solver.kernels.position import (
    Cells,
    Memory,
    in_turn,
    remember_nothing,
    value_at_once,
    value_in_turn,
)
from solver.kernels.tolerances import BOLD_STEPS, MOST_STEPS
from solver.kernels.workspace import COLUMNS, GAP, ROWS, Workspace, workspace

_SWEPT, _ANCHOR, _NEWTON, _SIMPLE = range(4)


class Room(NamedTuple):
    """Where one run of boards is solved. What it remembers decides the last digits of a value."""

    gap: Floats  # one number: the largest so far
    clock: Longs  # one number: it moves on whenever the cells' worths go stale
    cells: Cells
    memory: Memory
    points: Floats  # [_SWEPT ... _SIMPLE, column]
    system: Floats
    matrix: Floats
    work: Workspace


def room(tables: Packed) -> Room:
    count = len(tables.pool.starts)
    height, width = tables.phases[:, HEIGHT : WIDTH + 1].max(axis=0)
    return Room(
        np.zeros(1),
        np.zeros(1, dtype=np.int64),
        Cells(ahead_room(tables), np.zeros(count), np.zeros(count, dtype=np.int64)),
        remember_nothing(tables),
        np.zeros((_SIMPLE + 1, len(tables.phases))),
        tables.system(),
        np.zeros((height, width)),
        workspace(height, width),
    )


@compiled
def solve_boards(boards: Longs, tables: Packed, values: Floats, room: Room) -> int:
    """Solve boards in the order given. Gives how many were done before one failed."""
    for done in range(len(boards)):
        board = boards[done]
        room.clock[0] += 1
        look_ahead(board, tables, room.cells.ahead)
        slot, part = np.int64(tables.homes[board, FIRST_SLOT]), tables.homes[board, PART]
        own, following = tables.parts[part], tables.parts[part + 1]
        step_of = tables.step_of[own[FIRST_STEP] : following[FIRST_STEP]]
        for number in range(own[FIRST_RUN], following[FIRST_RUN]):
            start, hub, end = tables.runs[number]
            gap = _settle(Run(start, hub, end, slot, step_of), tables, values, room)
            if np.isnan(gap):
                return done
            room.gap[0] = gap if gap > room.gap[0] else room.gap[0]
    return len(boards)


@inlined
def _sweep(steps: Longs, found: Floats, tables: Packed, values: Floats, room: Room) -> float:
    """Write the value of each phase's matrix in `found[column]`. Gives the largest gap, or nan."""
    clock, gap = room.clock[0], 0.0
    for step in range(len(steps)):
        phase = steps[step, PHASE]
        shape = tables.phases[phase]
        if in_turn(shape):
            value = value_in_turn(shape, tables.cells, values, room.cells, clock, room.memory)
        else:
            value = value_at_once(
                shape,
                room.memory.counts[phase],
                tables.cells,
                values,
                room.cells,
                clock,
                room.memory,
                room.matrix,
                room.work,
            )
            gap = room.work.result[GAP] if room.work.result[GAP] > gap else gap
        if not np.isfinite(value):
            return np.nan
        found[steps[step, COLUMN]] = value
    return gap


@inlined
def _settle(run: Run, tables: Packed, values: Floats, room: Room) -> float:
    """Newton's method. A step that does not help is halved, and in the end made a plain sweep.

    Its first step is the worth of playing as on the last board. Phases that do not loop need only
    the sweep, which is called from one place so that it is compiled once. Gives the gap, or nan.
    """
    here, points, loops = values[run.slot :], room.points, run.hub < run.end
    steps = tables.steps[run.start : run.end]
    lowest, stride, shortest = np.inf, 1.0, 0.5 / tables.patience
    for attempt in range(MOST_STEPS):
        if loops:
            if stride == 1:
                _value_remembered_play(run, steps, tables, values, room)
            _step(steps, stride, shortest, points, here)
            room.clock[0] += 1
        gap = _sweep(steps, points[_SWEPT] if loops else here, tables, values, room)
        if not loops:
            return gap
        residual = 0.0
        for step in range(len(steps)):
            change = abs(points[_SWEPT, steps[step, COLUMN]] - here[steps[step, COLUMN]])
            residual = change if change > residual else residual
        if not residual > tables.allowed + gap:
            for step in range(len(steps)):
                here[steps[step, COLUMN]] = points[_SWEPT, steps[step, COLUMN]]
            return gap
        if attempt < BOLD_STEPS or stride < shortest or residual <= lowest * (1 - stride / 4):
            lowest, stride = residual, 1.0
            for step in range(len(steps)):
                own = steps[step, COLUMN]
                points[_ANCHOR, own], points[_SIMPLE, own] = here[own], points[_SWEPT, own]
        else:
            stride /= 2
    return np.nan


@inlined
def _step(steps: Longs, stride: float, shortest: float, points: Floats, here: Floats) -> None:
    for step in range(len(steps)):
        own = steps[step, COLUMN]
        anchor, newton = points[_ANCHOR, own], points[_NEWTON, own]
        if stride == 1:
            here[own] = newton
        elif stride < shortest:
            here[own] = points[_SIMPLE, own]
        else:
            here[own] = anchor + stride * (newton - anchor)


@inlined
def _value_remembered_play(
    run: Run, steps: Longs, tables: Packed, values: Floats, room: Room
) -> None:
    memory, system = room.memory, room.system
    clear(system, run)
    for step in range(len(steps)):
        phase = steps[step, PHASE]
        shape = tables.phases[phase]
        rows, columns = shape[FIRST_MOVE], shape[FIRST_MOVE] + shape[HEIGHT]
        for i in range(rows, rows + memory.counts[phase, ROWS]):
            line = shape[FIRST_CELL] + memory.moves[i] * shape[WIDTH]
            for j in range(columns, columns + memory.counts[phase, COLUMNS]):
                cell = tables.cells[line + memory.moves[j]]
                weight = memory.chances[i] * memory.chances[j]
                add_cell(system, step, cell, weight, run, room.cells.ahead, values)
    eliminate(system, run)
    for step in range(len(steps)):
        room.points[_NEWTON, steps[step, COLUMN]] = system[step, run.end - run.hub]
