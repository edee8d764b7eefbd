"""Compiled: the values of the best play against a fixed strategy, by policy iteration.

This is the check on the solving kernel, so it takes none of its short cuts: it tries every move.

Where he can keep the board for ever, he starts out doing so, and is paid what endless play is
worth. Play changes only for a true gain, so it never falls into such a cycle unawares.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.linear import Run, add_cell, clear, eliminate
from solver.kernels.packed import (
    BLIND,
    COLUMN,
    FIRST_CELL,
    FIRST_MOVE,
    FIRST_RUN,
    FIRST_SLOT,
    FIRST_STEP,
    HEIGHT,
    NOBODY,
    PART,
    PHASE,
    SEES,
    WIDTH,
    Ahead,
    Longs,
    Packed,
    Unsigned,
    ahead_room,
    expected,
    look_ahead,
)
from solver.kernels.tolerances import CERTAIN, MOST_STEPS
from solver.kernels.workspace import COLUMNS


class ResponseRoom(NamedTuple):
    ahead: Ahead
    system: Floats
    moves: Longs  # the moves in his mix
    cells: Unsigned  # the cells of the best play in one phase
    weights: Floats  # and their chances
    counts: Longs  # [phase]: the play that is kept, as so many cells; none for endless play
    kept_cells: Unsigned  # from FIRST_MOVE
    kept_weights: Floats
    stalls: Floats  # by slot: 1 for YOU, or -1 for the foe, while it may be part of endless play


def response_room(tables: Packed, slots: int) -> ResponseRoom:
    most = tables.phases[:, HEIGHT : WIDTH + 1].max()
    return ResponseRoom(
        ahead_room(tables),
        tables.system(),
        np.zeros(most, dtype=np.int64),
        np.zeros(most, dtype=np.uint32),
        np.zeros(most),
        np.zeros(len(tables.phases), dtype=np.int64),
        np.zeros(tables.moves, dtype=np.uint32),
        np.zeros(tables.moves),
        np.zeros(slots if tables.patience == np.inf else 0),
    )


@compiled
def respond(
    boards: Longs,
    play: Floats,
    places: Longs,
    his: int,
    tables: Packed,
    values: Floats,
    room: ResponseRoom,
) -> bool:
    """Value neighbouring boards, the last first.

    For each of their slots, lowest first, `places` says where his play starts in `play`: his
    chances stand at the places of his moves, and his replies at the other side's, rows first.
    """
    lowest = np.int64(tables.homes[boards[-1], FIRST_SLOT])
    for board in boards:
        look_ahead(board, tables, room.ahead)
        slot, part = np.int64(tables.homes[board, FIRST_SLOT]), tables.homes[board, PART]
        own, following = tables.parts[part], tables.parts[part + 1]
        step_of = tables.step_of[own[FIRST_STEP] : following[FIRST_STEP]]
        for column in range(len(step_of) if tables.homes[board + 1, PART] == part else 0):
            values[slot + column] = values[slot + column + len(step_of)]  # a good guess
        for number in range(own[FIRST_RUN], following[FIRST_RUN]):
            start, hub, end = tables.runs[number]
            run = Run(start, hub, end, slot, step_of)
            if not _settle(run, play, places[slot - lowest :], his, tables, values, room):
                return False
    return True


@inlined
def _settle(
    run: Run,
    play: Floats,
    places: Longs,
    his: int,
    tables: Packed,
    values: Floats,
    room: ResponseRoom,
) -> bool:
    steps, here, loops = tables.steps[run.start : run.end], values[run.slot :], run.hub < run.end
    sign, endless = 1.0 if his == COLUMNS else -1.0, loops and len(room.stalls) > 0
    stalls, margin = room.stalls[run.slot if endless else 0 :], tables.allowed * (1 + 9 * endless)
    for step in range(len(steps) if endless else 0):
        stalls[steps[step, COLUMN]] = sign
    # First find where he can stall, by the same search for his best play, on other values.
    finding, first = endless, True
    for _ in range(MOST_STEPS):
        changed = False
        for step in range(len(steps)):
            phase, column = steps[step, PHASE], steps[step, COLUMN]
            shape, aim = tables.phases[phase], room.stalls if finding else values
            value, count = _best_play(shape, tables.cells, play[places[column] :], his, aim, room)
            if finding:
                if stalls[column] != 0 and sign * value < CERTAIN:
                    stalls[column], changed = 0.0, True
            elif not loops:
                here[column] = value
            elif first or sign * (value - here[column]) > margin:
                changed = True
                room.counts[phase] = 0 if first and endless and stalls[column] != 0 else count
                for k in range(count):
                    room.kept_cells[shape[FIRST_MOVE] + k] = room.cells[k]
                    room.kept_weights[shape[FIRST_MOVE] + k] = room.weights[k]
        if finding:
            finding = changed
            continue
        if not changed:
            for step in range(len(steps) if endless else 0):
                stalls[steps[step, COLUMN]] = 0.0
            return True
        first = False
        _value_kept_play(run, steps, tables, values, room)
    return False


@inlined
def _value_kept_play(
    run: Run, steps: Longs, tables: Packed, values: Floats, room: ResponseRoom
) -> None:
    clear(room.system, run)
    for step in range(len(steps)):
        phase = steps[step, PHASE]
        if room.counts[phase] == 0:
            room.system[step, run.end - run.hub] = tables.endless
        for k in range(room.counts[phase]):
            own = tables.phases[phase, FIRST_MOVE] + k
            cell, weight = room.kept_cells[own], room.kept_weights[own]
            add_cell(room.system, step, cell, weight, run, room.ahead, values)
    eliminate(room.system, run)
    for step in range(len(steps)):
        values[run.slot + steps[step, COLUMN]] = room.system[step, run.end - run.hub]


@inlined
def _best_play(
    shape: Longs, table: Unsigned, play: Floats, his: int, values: Floats, room: ResponseRoom
) -> tuple[float, int]:
    """The value of the best play in a phase, and how many cells it has put in `room`."""
    height, width = shape[HEIGHT], shape[WIDTH]
    cells = table[shape[FIRST_CELL] :]
    if his == COLUMNS:
        sign, options, own_step, his_step = 1.0, height, width, 1
        replies, mix = play, play[height : height + width]
    else:
        sign, options, own_step, his_step = -1.0, width, 1, width
        replies, mix = play[height:], play[:height]
    count = 0
    for move in range(len(mix)):
        if mix[move] > 0:
            room.moves[count], room.weights[count] = move, mix[move]
            count += 1

    if shape[SEES] != NOBODY and shape[SEES] != his:
        value = 0.0
        for k in range(count):
            top = -np.inf
            for own in range(options):
                cell = cells[own * own_step + room.moves[k] * his_step]
                gain = sign * expected(cell, room.ahead, values)
                if gain > top:
                    top, room.cells[k] = gain, cell
            value += room.weights[k] * top
        return sign * value + 0.0, count

    top, chosen = -np.inf, 0
    for own in range(options):
        if shape[SEES] == his and replies[own] != BLIND:
            cell = cells[own * own_step + int(replies[own]) * his_step]
            gain = sign * expected(cell, room.ahead, values)
        else:
            gain = 0.0
            for k in range(count):
                cell = cells[own * own_step + room.moves[k] * his_step]
                gain += sign * room.weights[k] * expected(cell, room.ahead, values)
        if gain > top:
            top, chosen = gain, own
    if shape[SEES] == his and replies[chosen] != BLIND:
        room.moves[0], room.weights[0], count = int(replies[chosen]), 1.0, 1
    for k in range(count):
        room.cells[k] = cells[chosen * own_step + room.moves[k] * his_step]
    return sign * top + 0.0, count
