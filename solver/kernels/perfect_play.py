"""Both sides' perfect play at many positions, by the tie rule, from the values of those ahead."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import (
    BLIND,
    FIRST_CELL,
    HEIGHT,
    NOBODY,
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
from solver.kernels.tie_rule import (
    best_move,
    best_replies,
    find_merits,
    prefer_a_move,
    solve_and_choose,
)
from solver.kernels.workspace import COLUMNS, ROWS, WORST, Workspace, workspace


class Asked(NamedTuple):
    """The phases to play, on each board."""

    phases: Longs
    cells: Unsigned  # those that they use, each once, since banked phases share most of theirs
    facing: Unsigned  # `Packed.cells`, with a table turned over where the foe sees
    tie: float


class PlayRoom(NamedTuple):
    """The room that one thread works in."""

    ahead: Ahead
    worths: Floats  # [cell], on this board
    matrix: Floats
    merits: Floats  # as in a Workspace, whose own are overwritten by a solve
    tops: Floats
    work: Workspace


def play_room(tables: Packed) -> PlayRoom:
    """Room for `choose` to work in."""
    most = int(tables.phases[:, HEIGHT : WIDTH + 1].max())
    return PlayRoom(
        ahead=ahead_room(tables),
        worths=np.empty(len(tables.pool.starts)),
        matrix=np.empty((most, most)),
        merits=np.empty((2, 2, most)),
        tops=np.empty(most),
        work=workspace(most, most),
    )


@compiled
def choose(
    boards: Longs,
    asked: Asked,
    tables: Packed,
    values: Floats,
    mixes: Floats,
    replies: Longs,
    room: PlayRoom,
) -> None:
    """Fill `mixes` and `replies`, which are [board, each move of each phase asked, rows first].

    `replies` has the other side's answer to each move, or BLIND. Where no mixes could be certified,
    the first chance of the phase is nan.
    """
    for n, board in enumerate(boards):
        look_ahead(board, tables, room.ahead)
        for cell in asked.cells:
            room.worths[cell] = expected(cell, room.ahead, values)
        first = 0
        for phase in asked.phases:
            shape = tables.phases[phase]
            rows, columns = shape[HEIGHT], shape[WIDTH]
            own = slice(first, first + rows + columns)
            chances, answers, first = mixes[n, own], replies[n, own], own.stop
            for place in range(rows + columns):
                chances[place], answers[place] = 0.0, BLIND
            _fill_matrix(shape, asked.facing, room)
            if shape[SEES] != NOBODY:
                _play_in_turn(shape, asked.tie, chances, answers, room)
                continue
            floor = _sure_of(ROWS, rows, room.merits)
            ceiling = -_sure_of(COLUMNS, columns, room.merits)
            value = (floor + ceiling) / 2
            if ceiling - floor > asked.tie:
                value, _ = solve_and_choose(room.matrix, rows, columns, chances, room.work)
            prefer_a_move(ROWS, value - asked.tie, asked.tie, room.merits, chances[:rows])
            prefer_a_move(COLUMNS, -value - asked.tie, asked.tie, room.merits, chances[rows:])
            if np.isnan(value):
                chances[0] = np.nan


@inlined
def _fill_matrix(shape: Longs, facing: Unsigned, room: PlayRoom) -> None:
    """Write a phase's matrix and its moves' merits. One who sees gets the rows, and maximises."""
    rows, columns, sign = shape[HEIGHT], shape[WIDTH], 1.0
    if shape[SEES] == COLUMNS:
        rows, columns, sign = columns, rows, -1.0
    for i in range(rows):
        line = facing[shape[FIRST_CELL] + i * columns :]
        for j in range(columns):
            room.matrix[i, j] = sign * room.worths[line[j]]
    find_merits(room.matrix, rows, columns, 0.0, room.merits)


@inlined
def _play_in_turn(shape: Longs, tie: float, mixes: Floats, replies: Longs, room: PlayRoom) -> None:
    """The leader plays his safest move. The mix of the one who sees is his reply to that."""
    height = shape[HEIGHT]
    seer, leader, answers = mixes[:height], mixes[height:], replies[height:]
    if shape[SEES] == COLUMNS:
        seer, leader, answers = leader, seer, replies[:height]
    best_replies(room.matrix, len(seer), tie, room.merits, room.tops, answers)
    sure = _sure_of(COLUMNS, len(leader), room.merits)
    move = best_move(COLUMNS, len(leader), sure - tie, tie, room.merits)
    leader[move] = seer[answers[move]] = 1.0


@inlined
def _sure_of(side: int, count: int, merits: Floats) -> float:
    """The most that a side can be sure of with a single move."""
    most = -np.inf
    for move in range(count):
        most = max(most, merits[WORST, side, move])
    return most
