"""Compiled: the value of one position, from as few of its cells as will prove it.

Each phase remembers how it was last played. Neighbouring boards are mostly played alike, so that
is tried first, and often only has to be confirmed.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.double_oracle import GROWN, SOLVED, begin, include, step
from solver.kernels.packed import (
    FIRST_CELL,
    FIRST_MOVE,
    HEIGHT,
    NOBODY,
    SEES,
    WIDTH,
    Ahead,
    Longs,
    Packed,
    Unsigned,
    expected,
)
from solver.kernels.tolerances import EPSILON
from solver.kernels.workspace import COLUMNS, ROWS, VALUE, Workspace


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


def remember_nothing(tables: Packed) -> Memory:
    """To begin with, each side plays his first move, and it is every move's threat."""
    threats = []
    for first, height, width in tables.phases[:, FIRST_CELL : WIDTH + 1].tolist():
        cells = tables.cells[first : first + height * width]
        threats += [cells[::width], cells[:width]]
    return Memory(
        np.ones((len(tables.phases), 2), dtype=np.int64),
        np.zeros(tables.moves, dtype=np.int64),
        np.ones(tables.moves),
        np.concatenate(threats),
    )


@inlined
def _worth(cell: int, values: Floats, cells: Cells, clock: int) -> float:
    if cells.stamp[cell] == clock:
        return float(cells.worth[cell])
    total = expected(cell, cells.ahead, values)
    cells.worth[cell], cells.stamp[cell] = total, clock
    return total


@inlined
def in_turn(shape: Longs) -> bool:
    """Whether a phase needs no mixing: one side sees, or the other has no choice to hide."""
    return bool(shape[SEES] != NOBODY or shape[HEIGHT] == 1 or shape[WIDTH] == 1)


@inlined
def value_in_turn(
    shape: Longs,
    table: Unsigned,
    values: Floats,
    cells: Cells,
    clock: int,
    memory: Memory,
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
    held, answer = memory.moves[own], memory.moves[other]
    floor, bar, last_threat = -np.inf, -np.inf, answer
    start = held
    for turn in range(-1, moves):
        move = start if turn < 0 else turn
        worst = sign * _worth(threats[np.uint64(move)], values, cells, clock)
        if worst <= bar or turn == start:
            continue
        line = table[shape[FIRST_CELL] + move * move_step :]
        # The last threat found comes first, and then every reply.
        worst, threat = np.inf, last_threat
        for k in range(-1, replies):
            reply = last_threat if k < 0 else k
            worth = sign * _worth(line[np.uint64(reply * reply_step)], values, cells, clock)
            if worth < worst:
                worst, threat = worth, reply
                if worst <= bar:
                    break
        threats[move], last_threat = line[threat * reply_step], threat
        if worst > bar:
            held, answer, floor = move, threat, worst
            bar = floor + 2 * EPSILON * abs(floor)  # a gain that is only rounding is no gain
    memory.moves[own], memory.moves[other] = held, answer
    return sign * floor + 0.0


@inlined
def value_at_once(
    shape: Longs,
    counts: Longs,
    table: Unsigned,
    values: Floats,
    cells: Cells,
    clock: int,
    memory: Memory,
    matrix: Floats,
    work: Workspace,
) -> float:
    """The matrix game's value, or nan if it could not be certified. The gap is left in `work`."""
    height, width, first = shape[HEIGHT], shape[WIDTH], shape[FIRST_MOVE]
    own = table[shape[FIRST_CELL] :]
    begin(height, width, work)
    for side in range(2):
        for k in range(counts[side]):
            include(side, memory.moves[first + side * height + k], work)
    rows = columns = 0  # how many of the sub-game's are filled
    status, whole = GROWN, False
    while status == GROWN:
        for k in range(rows, work.counts[ROWS]):
            i = work.moves[ROWS, k]
            for j in range(width):
                matrix[i, j] = _worth(own[np.uint64(i * width + j)], values, cells, clock)
        for k in range(columns, work.counts[COLUMNS]):
            j = work.moves[COLUMNS, k]
            for i in range(height):
                matrix[i, j] = _worth(own[np.uint64(i * width + j)], values, cells, clock)
        rows, columns = work.counts[ROWS], work.counts[COLUMNS]
        status = step(matrix, height, width, work)
        if status not in (GROWN, SOLVED) and not whole:
            for side in range(2):
                for move in range(width if side else height):
                    include(side, move, work)
            status, whole = GROWN, True
    if status != SOLVED:
        return np.nan
    for side in range(2):
        place = first + side * height
        for k in range(work.counts[side]):
            move = work.moves[side, k]
            if work.mixes[side, move] > 0:
                memory.moves[place], memory.chances[place] = move, work.mixes[side, move]
                place += 1
        counts[side] = place - first - side * height
    return float(work.result[VALUE])
