"""The matrices of many positions, and perfect play in them, from the values of those ahead."""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.packed import (
    BLIND,
    FIRST_CELL,
    FIRST_SLOT,
    HEIGHT,
    LINE,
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
from solver.kernels.simplex import COLUMNS, ROWS
from solver.kernels.tie_rule import (
    MEAN,
    WORST,
    TieRoom,
    best_move,
    prefer_a_move,
    solve_and_choose,
    tie_room,
)

LANES = 4  # boards that share each look at an outcome, which keeps the processor busy


class Onward(NamedTuple):
    """Where one phase's cells lead. A link is a distinct pair of an event and a next phase."""

    cells: Unsigned  # the phase's table, row by row
    link: Unsigned  # [outcome]: its link's number in the contest
    places: Unsigned  # [that number]: its place among this phase's links
    event: Longs  # [place]
    phase: Longs  # [place]


@compiled
def fill(
    found: Floats, boards: Longs, onward: Onward, tables: Packed, values: Floats, worths: Floats
) -> None:
    """Fill `found[board, cell]` with YOU's expected scores. `worths` is scratch, [link, lane]."""
    starts, chance, last = tables.pool.starts, tables.pool.chance, len(found) - 1
    for first in range(0, len(found), LANES):
        lanes = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        for lane in range(LANES):
            after = tables.after[boards[lanes[lane]]]
            for k in range(len(onward.event)):
                home = tables.homes[after[onward.event[k]]]
                slot = home[FIRST_SLOT] + tables.columns[home[LINE] + onward.phase[k]]
                worths[k, lane] = values[slot]
        rows = found[lanes[0]], found[lanes[1]], found[lanes[2]], found[lanes[3]]
        for k in range(found.shape[1]):
            cell, a, b, c, d = onward.cells[k], 0.0, 0.0, 0.0, 0.0
            for outcome in range(starts[cell], starts[cell + np.uint32(1)]):
                worth, weight = worths[onward.places[onward.link[outcome]]], chance[outcome]
                a, b = a + weight * worth[0], b + weight * worth[1]
                c, d = c + weight * worth[2], d + weight * worth[3]
            rows[0][k], rows[1][k], rows[2][k], rows[3][k] = a, b, c, d


class PhasesAsked(NamedTuple):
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
    merits: Floats  # as in `ties`, whose own are overwritten by a solve
    tops: Floats  # [the move seen]: the highest mean of any best reply to it
    ties: TieRoom


def play_room(tables: Packed) -> PlayRoom:
    """Room for `choose` to work in."""
    most = int(tables.phases[:, HEIGHT : WIDTH + 1].max())
    return PlayRoom(
        ahead=ahead_room(tables),
        worths=np.empty(len(tables.pool.starts)),
        matrix=np.empty((most, most)),
        merits=np.empty((2, 2, most)),
        tops=np.empty(most),
        ties=tie_room(most),
    )


@compiled
def choose(
    boards: Longs,
    asked: PhasesAsked,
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
            table, merits, tie = asked.facing[shape[FIRST_CELL] :], room.merits, asked.tie
            if shape[SEES] != NOBODY:
                _play_in_turn(table, shape, tie, chances, answers, room)
                continue
            # Each side plays a single move if one is within `tie` of the value, and else a mix.
            _fill_matrix(table, rows, columns, 1.0, room)
            for i in range(rows):
                worst, mean = _row_merits(room.matrix[i, :columns])
                merits[ROWS, WORST, i], merits[ROWS, MEAN, i] = worst, mean
            floor, ceiling = _sure_of(merits[ROWS], rows), -_sure_of(merits[COLUMNS], columns)
            value = (floor + ceiling) / 2
            if ceiling - floor > tie:
                value, _ = solve_and_choose(room.matrix, rows, columns, chances, room.ties)
            prefer_a_move(value - tie, tie, merits[ROWS], chances[:rows])
            prefer_a_move(-value - tie, tie, merits[COLUMNS], chances[rows:])
            if np.isnan(value):
                chances[0] = np.nan


@inlined
def _play_in_turn(
    table: Unsigned, shape: Longs, tie: float, mixes: Floats, replies: Longs, room: PlayRoom
) -> None:
    """The leader plays his safest move. The mix of the one who sees is his reply to that."""
    height = shape[HEIGHT]
    seer, leader, answers, sign = mixes[:height], mixes[height:], replies[height:], 1.0
    if shape[SEES] == COLUMNS:
        seer, leader, answers, sign = leader, seer, replies[:height], -1.0
    _fill_matrix(table, len(seer), len(leader), sign, room)  # the one who sees gets the rows
    _best_replies(room.matrix, len(seer), tie, room.merits, room.tops, answers)
    merits = room.merits[COLUMNS]
    move = best_move(len(leader), _sure_of(merits, len(leader)) - tie, tie, merits)
    leader[move] = seer[answers[move]] = 1.0


@inlined
def _fill_matrix(table: Unsigned, rows: int, columns: int, sign: float, room: PlayRoom) -> None:
    """Write a table's payoffs, times `sign`, and the merits of its columns."""
    worst, means, worths = room.merits[COLUMNS, WORST], room.merits[COLUMNS, MEAN], room.worths
    for j in range(columns):
        worst[j], means[j] = np.inf, 0.0
    for i in range(rows):
        line, gains = table[i * columns :], room.matrix[i]
        for j in range(columns):
            gains[j] = sign * worths[line[j]]
        for j in range(columns):  # a loop apart, so that the processor does several at once
            worst[j] = -gains[j] if -gains[j] < worst[j] else worst[j]
            means[j] -= gains[j]
    for j in range(columns):
        means[j] /= rows


@inlined
def _row_merits(gains: Floats) -> tuple[float, float]:
    """A row's worst payoff, and its mean."""
    least, total = np.inf, 0.0
    for gain in gains:
        least, total = gain if gain < least else least, total + gain
    return least, total / len(gains)


@inlined
def _best_replies(
    matrix: Floats, rows: int, tie: float, merits: Floats, tops: Floats, replies: Longs
) -> None:
    """Fill `replies[column]` with the tie rule's row against it. `tops` is scratch, by column."""
    worst, means, columns = merits[COLUMNS, WORST], merits[ROWS, MEAN], len(replies)
    for j in range(columns):
        tops[j] = -np.inf
    for i in range(rows):
        answered, means[i] = 0, -np.inf
        for j in range(columns):
            answered += matrix[i, j] >= -worst[j] - tie
        if answered:  # most rows are the best reply to nothing, and need no mean
            means[i] = mean = _row_merits(matrix[i, :columns])[MEAN]
            for j in range(columns):
                better = (matrix[i, j] >= -worst[j] - tie) & (mean > tops[j])
                tops[j] = mean if better else tops[j]
    for i in range(rows - 1, -1, -1):  # the earliest is written last
        mean = means[i]
        if mean > -np.inf:
            for j in range(columns):
                level = (matrix[i, j] >= -worst[j] - tie) & (mean >= tops[j] - tie)
                replies[j] = i if level else replies[j]


@inlined
def _sure_of(merits: Floats, count: int) -> float:
    """The most that a side can be sure of with one of his `count` moves."""
    most = -np.inf
    for move in range(count):
        most = max(most, merits[WORST, move])
    return most
