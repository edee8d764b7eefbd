"""Backward induction: every phase of a board, given the values of the boards that can follow it.

A position is valued from as few of its cells as will prove the value. Each phase remembers how it
was last played. Neighbouring boards are mostly played alike, so that is tried first, and often only
has to be confirmed. Phases that lead back to each other are solved by Newton's method.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import COLUMNS, ROWS, Workspace, begin, include, step, workspace
from solver.kernels.packed import (
    COLUMN,
    FIRST_CELL,
    FIRST_MOVE,
    HEIGHT,
    NOBODY,
    PHASE,
    SEES,
    WIDTH,
    Ahead,
    Longs,
    Packed,
    Run,
    Unsigned,
    add_cell,
    ahead_room,
    clear,
    eliminate,
    expected,
    look_ahead,
    run_on,
    runs_of,
)
from solver.kernels.tolerances import BOLD_STEPS, EPSILON, MOST_STEPS

# A board's values during Newton's method: after the last sweep, at the last step that helped, and
# from there after a full Newton step or a plain sweep.
_SWEPT, _ANCHOR, _NEWTON, _PLAIN = range(4)


class Cells(NamedTuple):
    """The worth of cells, kept because banked phases share most of theirs."""

    ahead: Ahead
    worth: Floats
    stamp: Longs  # a worth is good while this equals the clock


class Memory(NamedTuple):
    """How each phase was last played. Lists of moves are laid out by FIRST_MOVE."""

    counts: Longs  # [phase, side]: how many moves he mixed
    moves: Longs  # those moves, from the side's first place
    chances: Floats
    threats: Unsigned  # for each move of a side that is seen: the cell that last refuted it


class Room(NamedTuple):
    """Where one thread solves its boards. What it remembers decides the last digits of a value."""

    gap: Floats  # one number: the largest so far
    clock: Longs  # one number: it moves on whenever the cells' worths go stale
    cells: Cells
    memory: Memory
    guesses: Floats  # [_SWEPT ... _PLAIN, column]
    system: Floats
    matrix: Floats
    work: Workspace


def room(tables: Packed) -> Room:
    """Room for `solve_boards` to work in."""
    count = len(tables.pool.starts)
    height, width = tables.phases[:, HEIGHT : WIDTH + 1].max(axis=0)
    return Room(
        gap=np.zeros(1),
        clock=np.zeros(1, dtype=np.int64),
        cells=Cells(ahead_room(tables), np.zeros(count), np.zeros(count, dtype=np.int64)),
        memory=_first_memory(tables),
        guesses=np.zeros((_PLAIN + 1, len(tables.phases))),
        system=tables.system(),
        matrix=np.zeros((height, width)),
        work=workspace(height, width),
    )


def _first_memory(tables: Packed) -> Memory:
    """To begin with, each side plays his first move, and it is every move's threat."""
    threats = []
    for first, height, width in tables.phases[:, FIRST_CELL : WIDTH + 1].tolist():
        cells = tables.cells[first : first + height * width]
        threats += [cells[::width], cells[:width]]
    return Memory(
        counts=np.ones((len(tables.phases), 2), dtype=np.int64),
        moves=np.zeros(tables.moves, dtype=np.int64),
        chances=np.ones(tables.moves),
        threats=np.concatenate(threats),
    )


@compiled
def solve_boards(boards: Longs, tables: Packed, values: Floats, room: Room) -> int:
    """Solve boards in the order given. Gives how many were done before one failed.

    Phases that do not loop need one sweep. The rest take Newton's method, whose first step is the
    worth of playing as on the last board. A step that does not help is halved, and in the end made
    a plain sweep.
    """
    for done, board in enumerate(boards):
        room.clock[0] += 1
        look_ahead(board, tables, room.cells.ahead)
        first, end = runs_of(board, tables)
        for number in range(first, end):
            run = run_on(board, number, tables)
            steps, loops = tables.steps[run.start : run.end], run.hub < run.end
            here, guesses, columns = values[run.slot :], room.guesses, steps[:, COLUMN]
            # `here` is this board's values. `stride` is the share of a Newton step that is taken.
            least_residual, stride, shortest = np.inf, 1.0, 0.5 / tables.steps_on_board
            for attempt in range(MOST_STEPS + 1):
                if loops:
                    if stride == 1:
                        _value_remembered_play(run, steps, tables, values, room)
                    _take_step(columns, stride, shortest, guesses, here)
                    room.clock[0] += 1
                gap = _sweep(steps, guesses[_SWEPT] if loops else here, tables, values, room)
                if np.isnan(gap) or attempt == MOST_STEPS:
                    return done
                if not loops:
                    break
                residual = _largest_change(columns, here, guesses[_SWEPT])
                if residual <= tables.allowed + gap:
                    _copy(columns, guesses[_SWEPT], here)
                    break
                helped = residual <= least_residual * (1 - stride / 4)
                if helped or attempt < BOLD_STEPS or stride < shortest:
                    least_residual, stride = residual, 1.0
                    _copy(columns, here, guesses[_ANCHOR])
                    _copy(columns, guesses[_SWEPT], guesses[_PLAIN])
                else:
                    stride /= 2
            room.gap[0] = max(room.gap[0], gap)
    return len(boards)


@inlined
def _largest_change(columns: Longs, before: Floats, after: Floats) -> float:
    change = 0.0
    for own in columns:
        change = max(change, abs(after[own] - before[own]))
    return change


@inlined
def _copy(columns: Longs, source: Floats, target: Floats) -> None:
    for own in columns:
        target[own] = source[own]


@inlined
def _take_step(
    columns: Longs, stride: float, shortest: float, guesses: Floats, here: Floats
) -> None:
    """Move the values a share `stride` of the way from the anchor to Newton's point."""
    for own in columns:
        anchor, newton = guesses[_ANCHOR, own], guesses[_NEWTON, own]
        if stride == 1:
            here[own] = newton
        elif stride < shortest:
            here[own] = guesses[_PLAIN, own]
        else:
            here[own] = anchor + stride * (newton - anchor)


@inlined
def _value_remembered_play(
    run: Run, steps: Longs, tables: Packed, values: Floats, room: Room
) -> None:
    """Find Newton's point: the phases' values if both sides keep to the play that is remembered."""
    memory, system = room.memory, room.system
    clear(system, run)
    for n in range(len(steps)):
        phase = steps[n, PHASE]
        shape = tables.phases[phase]
        rows, columns = shape[FIRST_MOVE], shape[FIRST_MOVE] + shape[HEIGHT]
        for i in range(rows, rows + memory.counts[phase, ROWS]):
            line = shape[FIRST_CELL] + memory.moves[i] * shape[WIDTH]
            for j in range(columns, columns + memory.counts[phase, COLUMNS]):
                cell = tables.cells[line + memory.moves[j]]
                weight = memory.chances[i] * memory.chances[j]
                add_cell(system, n, cell, weight, run, room.cells.ahead, values)
    eliminate(system, len(steps), run.end - run.hub)
    for n in range(len(steps)):
        room.guesses[_NEWTON, steps[n, COLUMN]] = system[n, run.end - run.hub]


@inlined
def _sweep(steps: Longs, found: Floats, tables: Packed, values: Floats, room: Room) -> float:
    """Write the value of each phase's matrix in `found[column]`. Gives the largest gap, or nan."""
    cells, memory, clock, work, largest = room.cells, room.memory, room.clock[0], room.work, 0.0
    for n in range(len(steps)):
        phase = steps[n, PHASE]
        shape = tables.phases[phase]
        table = tables.cells[shape[FIRST_CELL] :]
        # There is nothing to mix for if one side sees, or the other has no choice to hide.
        if shape[SEES] != NOBODY or shape[HEIGHT] == 1 or shape[WIDTH] == 1:
            value = _value_in_turn(shape, table, values, cells, clock, memory)
        else:  # double oracle, from the moves that were last mixed
            _recall(phase, shape, memory, work)
            grown, filled = True, (0, 0)
            while grown:
                filled = _fill_lines(shape, table, values, cells, clock, filled, room.matrix, work)
                grown, value, gap = step(room.matrix, shape[HEIGHT], shape[WIDTH], work)
            if np.isfinite(value):
                _remember(phase, shape, memory, work)
            largest = max(largest, gap)
        if not np.isfinite(value):
            return np.nan
        found[steps[n, COLUMN]] = value
    return largest


@inlined
def _value_in_turn(
    shape: Longs, table: Unsigned, values: Floats, cells: Cells, clock: int, memory: Memory
) -> float:
    """The leader's best move against the best reply. One reply is enough to refute a move."""
    height, width, first = shape[HEIGHT], shape[WIDTH], shape[FIRST_MOVE]
    if shape[SEES] == COLUMNS or (shape[SEES] == NOBODY and height == 1):
        sign, own, other = 1.0, first, first + height
        moves, replies, move_step, reply_step = height, width, width, 1
    else:
        sign, own, other = -1.0, first + height, first
        moves, replies, move_step, reply_step = width, height, 1, width
    threats = memory.threats[own : own + moves]
    remembered, last_threat = memory.moves[own], memory.moves[other]
    floor = bar = -np.inf
    for turn in range(-1, moves):  # the remembered move comes first, and then all the others
        move = remembered if turn < 0 else turn
        worst = sign * _worth(threats[np.uint64(move)], values, cells, clock)
        if worst <= bar or turn == remembered:
            continue
        line = table[move * move_step :]
        worst, threat = np.inf, last_threat
        for k in range(-1, replies):  # the last threat found comes first, and then every reply
            reply = last_threat if k < 0 else k
            worth = sign * _worth(line[np.uint64(reply * reply_step)], values, cells, clock)
            if worth < worst:
                worst, threat = worth, reply
                if worst <= bar:
                    break
        threats[move], last_threat = line[threat * reply_step], threat
        if worst > bar:
            memory.moves[own], memory.moves[other], floor = move, threat, worst
            bar = floor + 2 * EPSILON * abs(floor)  # a gain that is only rounding is no gain
    return sign * floor + 0.0


@inlined
def _fill_lines(
    shape: Longs,
    table: Unsigned,
    values: Floats,
    cells: Cells,
    clock: int,
    filled: tuple[int, int],
    matrix: Floats,
    work: Workspace,
) -> tuple[int, int]:
    """Fill in the sub-game's rows and columns, past so many of each. Gives the new counts."""
    height, width = shape[HEIGHT], shape[WIDTH]
    for k in range(filled[ROWS], work.counts[ROWS]):
        i = work.moves[ROWS, k]
        for j in range(width):
            matrix[i, j] = _worth(table[np.uint64(i * width + j)], values, cells, clock)
    for k in range(filled[COLUMNS], work.counts[COLUMNS]):
        j = work.moves[COLUMNS, k]
        for i in range(height):
            matrix[i, j] = _worth(table[np.uint64(i * width + j)], values, cells, clock)
    return int(np.int64(work.counts[ROWS])), int(np.int64(work.counts[COLUMNS]))


@inlined
def _recall(phase: int, shape: Longs, memory: Memory, work: Workspace) -> None:
    """Start a sub-game of the moves that were last mixed in a phase."""
    begin(shape[HEIGHT], shape[WIDTH], work)
    for side in range(2):
        first = shape[FIRST_MOVE] + side * shape[HEIGHT]
        for place in range(first, first + memory.counts[phase, side]):
            include(side, memory.moves[place], work)


@inlined
def _remember(phase: int, shape: Longs, memory: Memory, work: Workspace) -> None:
    """Copy both sides' mixes into a phase's memory."""
    for side in range(2):
        place = first = shape[FIRST_MOVE] + side * shape[HEIGHT]
        for move in work.moves[side, : work.counts[side]]:
            if work.mixes[side, move] > 0:
                memory.moves[place], memory.chances[place] = move, work.mixes[side, move]
                place += 1
        memory.counts[phase, side] = place - first


@inlined
def _worth(cell: int, values: Floats, cells: Cells, clock: int) -> float:
    """YOU's expected score in a cell, which is worked out once for each tick of the clock."""
    if cells.stamp[cell] == clock:
        return float(cells.worth[cell])
    total = expected(cell, cells.ahead, values)
    cells.worth[cell], cells.stamp[cell] = total, clock
    return total
