"""The values of the best response to a fixed strategy, by policy iteration.

This is the check on the solving kernel, so it takes none of its short cuts: it tries every move.

Where the responder can keep the board for ever, he starts out doing so, and is paid what endless
play is worth. Play changes only for a true gain, so it never falls into such a cycle unawares.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import (
    BLIND,
    COLUMN,
    FIRST_CELL,
    FIRST_MOVE,
    FIRST_SLOT,
    HEIGHT,
    NOBODY,
    PART,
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
from solver.kernels.simplex import COLUMNS
from solver.kernels.tolerances import CERTAIN, MOST_STEPS


class FixedPlay(NamedTuple):
    """The strategy to be answered, on some neighbouring boards.

    At each position, his chances stand at the places of his moves, and his replies at those of the
    other side's, rows first.
    """

    side: int
    figures: Floats
    starts: Longs  # [slot - lowest]: where that position's figures start
    lowest: int  # the first slot of these boards


class ResponseRoom(NamedTuple):
    """The room that one thread works in."""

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
    """Room for `respond` to work in."""
    most = tables.phases[:, HEIGHT : WIDTH + 1].max()
    return ResponseRoom(
        ahead=ahead_room(tables),
        system=tables.system(),
        moves=np.zeros(most, dtype=np.int64),
        cells=np.zeros(most, dtype=np.uint32),
        weights=np.zeros(most),
        counts=np.zeros(len(tables.phases), dtype=np.int64),
        kept_cells=np.zeros(tables.moves, dtype=np.uint32),
        kept_weights=np.zeros(tables.moves),
        stalls=np.zeros(slots if tables.steps_on_board == np.inf else 0),
    )


@compiled
def respond(
    boards: Longs, play: FixedPlay, tables: Packed, values: Floats, room: ResponseRoom
) -> bool:
    """Write the values of neighbouring boards, the last first. False if one does not settle."""
    for board in boards:
        look_ahead(board, tables, room.ahead)
        slot, following = np.int64(tables.homes[board, FIRST_SLOT]), tables.homes[board + 1]
        if following[PART] == tables.homes[board, PART]:  # the next board's values are a good guess
            size = np.int64(following[FIRST_SLOT]) - slot
            for own in range(slot, slot + size):
                values[own] = values[own + size]
        first, end = runs_of(board, tables)
        for number in range(first, end):
            run = run_on(board, number, tables)
            if run.hub == run.end:
                for step in range(run.start, run.end):
                    value, _ = _best_play(run, step, play, tables, values, room)
                    values[slot + tables.steps[step, COLUMN]] = value
            elif not _iterate(run, play, tables, values, room):
                return False
    return True


@inlined
def _iterate(run: Run, play: FixedPlay, tables: Packed, values: Floats, room: ResponseRoom) -> bool:
    """Policy iteration on phases that loop: change his play where that gains, and value it anew."""
    sign, endless = 1.0 if play.side == COLUMNS else -1.0, len(room.stalls) > 0
    margin = 10 * tables.allowed if endless else tables.allowed
    if endless:
        _find_stalls(run, sign, play, tables, room)
    for attempt in range(MOST_STEPS):
        changed = False
        for step in range(run.start, run.end):
            phase, slot = tables.steps[step, PHASE], run.slot + tables.steps[step, COLUMN]
            value, count = _best_play(run, step, play, tables, values, room)
            if attempt == 0 or sign * (value - values[slot]) > margin:
                changed = True
                if endless and room.stalls[slot] != 0:  # at first he stalls wherever he can
                    count, room.stalls[slot] = 0, 0.0
                _keep_play(phase, count, tables, room)
        if not changed:
            return True
        _value_kept_play(run, tables, values, room)
    return False


@inlined
def _find_stalls(
    run: Run, sign: float, play: FixedPlay, tables: Packed, room: ResponseRoom
) -> None:
    """Mark in `room.stalls` the phases from which the responder can keep the board for ever.

    All are marked, and then each is struck out whose best play may reach one that is not.
    """
    for step in range(run.start, run.end):
        room.stalls[run.slot + tables.steps[step, COLUMN]] = sign
    changed = True
    while changed:
        changed = False
        for step in range(run.start, run.end):
            slot = run.slot + tables.steps[step, COLUMN]
            chance, _ = _best_play(run, step, play, tables, room.stalls, room)
            if room.stalls[slot] != 0 and sign * chance < CERTAIN:
                room.stalls[slot], changed = 0.0, True


@inlined
def _keep_play(phase: int, count: int, tables: Packed, room: ResponseRoom) -> None:
    """Make the cells that `_best_play` has just found the play of this phase."""
    first, room.counts[phase] = tables.phases[phase, FIRST_MOVE], count
    for k in range(count):
        room.kept_cells[first + k], room.kept_weights[first + k] = room.cells[k], room.weights[k]


@inlined
def _value_kept_play(run: Run, tables: Packed, values: Floats, room: ResponseRoom) -> None:
    """Write the values of a run's phases under the play that is kept."""
    steps, constants = tables.steps[run.start : run.end], run.end - run.hub
    clear(room.system, run)
    for n in range(len(steps)):
        phase = steps[n, PHASE]
        if room.counts[phase] == 0:
            room.system[n, constants] = tables.endless
        first = tables.phases[phase, FIRST_MOVE]
        for own in range(first, first + room.counts[phase]):
            cell, weight = room.kept_cells[own], room.kept_weights[own]
            add_cell(room.system, n, cell, weight, run, room.ahead, values)
    eliminate(room.system, len(steps), constants)
    for n in range(len(steps)):
        values[run.slot + steps[n, COLUMN]] = room.system[n, constants]


@inlined
def _best_play(
    run: Run, step: int, play: FixedPlay, tables: Packed, values: Floats, room: ResponseRoom
) -> tuple[float, int]:
    """The value of the best response at one step, and how many cells it has put in `room`."""
    shape = tables.phases[tables.steps[step, PHASE]]
    height, width, cells = shape[HEIGHT], shape[WIDTH], tables.cells[shape[FIRST_CELL] :]
    figures = play.figures[play.starts[run.slot + tables.steps[step, COLUMN] - play.lowest] :]
    if play.side == COLUMNS:
        sign, options, own_step, his_step = 1.0, height, width, 1
        replies, mix = figures, figures[height : height + width]
    else:
        sign, options, own_step, his_step = -1.0, width, 1, width
        replies, mix = figures[height:], figures[:height]
    count = 0
    for move in range(len(mix)):
        if mix[move] > 0:
            room.moves[count], room.weights[count] = move, mix[move]
            count += 1

    if shape[SEES] != NOBODY and shape[SEES] != play.side:  # the responder answers each move drawn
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

    top, chosen, is_seen = -np.inf, 0, shape[SEES] == play.side
    for own in range(options):
        if is_seen and replies[own] != BLIND:
            cell = cells[own * own_step + int(replies[own]) * his_step]
            gain = sign * expected(cell, room.ahead, values)
        else:
            gain = 0.0
            for k in range(count):
                cell = cells[own * own_step + room.moves[k] * his_step]
                gain += sign * room.weights[k] * expected(cell, room.ahead, values)
        if gain > top:
            top, chosen = gain, own
    if is_seen and replies[chosen] != BLIND:
        room.moves[0], room.weights[0], count = int(replies[chosen]), 1.0, 1
    for k in range(count):
        room.cells[k] = cells[chosen * own_step + room.moves[k] * his_step]
    return sign * top + 0.0, count
