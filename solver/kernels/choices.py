"""Compiled: the tie rule, wherever one side sees or a single move will do.

It needs every cell, so phases that share cells work them out once, and each table is read once.
"""

from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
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
    ahead_room,
    expected,
    look_ahead,
)

MIXED = -1


class ChoiceRoom(NamedTuple):
    ahead: Ahead
    gains: Floats  # [side, cell]: what it is worth to him
    worst: Floats  # [side, move]: the least that it can bring him
    means: Floats  # [move]: what it brings him against a foe who picks at random
    ranked: Unsigned  # from FIRST_MOVE: the moves of a side that sees, best mean first


def choice_room(tables: Packed, shapes: Longs, cells: int) -> ChoiceRoom:
    sizes = shapes[:, HEIGHT : WIDTH + 1]
    ranked = np.arange(sizes.sum()) - shapes[:, FIRST_MOVE].repeat(sizes.sum(axis=1))
    gains, moves = np.empty((2, cells)), np.empty((3, sizes.max()))
    return ChoiceRoom(ahead_room(tables), gains, moves[:2], moves[2], ranked.astype(np.uint32))


@compiled
def choose(
    boards: Longs,
    shapes: Longs,
    lines: Unsigned,
    cells: Unsigned,
    tables: Packed,
    values: Floats,
    tie: float,
    picks: Longs,
    replies: Longs,
    room: ChoiceRoom,
) -> None:
    """`shapes` is as `Packed.phases`. `lines[side]` has the tables, move by move of that side, as
    places in `cells`.

    Fills `picks[board, 2 * phase + side]` with a move or MIXED, and `replies[board]`, from the
    phase's FIRST_MOVE, with the reply to each move of a side that is seen.
    """
    for row in range(len(boards)):
        look_ahead(boards[row], tables, room.ahead)
        for k in range(len(cells)):
            worth = expected(cells[k], room.ahead, values)
            room.gains[0, k], room.gains[1, k] = worth, -worth
        for phase in range(len(shapes)):
            shape, found = shapes[phase], picks[row, 2 * phase :]
            seer, floors = shape[SEES], 0.0
            for side in range(2):
                if side != seer:
                    floors += _sum_up(shape, side, lines[side, shape[FIRST_CELL] :], room)
            open_by = -floors if seer == NOBODY else 0.0
            if seer != NOBODY:
                own = replies[row, shape[FIRST_MOVE] :]
                _reply(shape, lines[1 - seer, shape[FIRST_CELL] :], tie, own, room)
            for side in range(2):
                found[side] = MIXED
                if side != seer and open_by <= tie:
                    table = lines[side, shape[FIRST_CELL] :]
                    found[side] = _pick(shape, side, table, tie - open_by / 2, tie, room)
            if seer != NOBODY:
                found[seer] = replies[row, shape[FIRST_MOVE] + found[1 - seer]]


@inlined
def _sum_up(shape: Longs, side: int, table: Unsigned, room: ChoiceRoom) -> float:
    """Find the worst of each of his moves, and the means of the other's. Gives his best worst."""
    gains, means, options, floor = room.gains[side], room.means, shape[WIDTH - side], -np.inf
    for option in range(options):
        means[option] = 0.0
    last = shape[HEIGHT + side] - 1
    for first in range(0, last + 1, 4):  # four moves at once keep the processor busy
        four = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        one, two = table[four[0] * options :], table[four[1] * options :]
        three, fourth = table[four[2] * options :], table[four[3] * options :]
        repeats, a, b, c, d = float(first + 3 - four[3]), np.inf, np.inf, np.inf, np.inf
        for option in range(options):
            p, q = gains[one[option]], gains[two[option]]
            r, s = gains[three[option]], gains[fourth[option]]
            a, b = a if a < p else p, b if b < q else q
            c, d = c if c < r else r, d if d < s else s
            means[option] -= (p + q) + (r + s) - repeats * s
        worst = room.worst[side]
        worst[four[0]], worst[four[1]], worst[four[2]], worst[four[3]] = a, b, c, d
        floor = max(floor, a, b, c, d)
    for option in range(options):
        means[option] /= last + 1
    return floor


@inlined
def _reply(shape: Longs, table: Unsigned, tie: float, replies: Longs, room: ChoiceRoom) -> None:
    """The best reply to each move; of equals the best by its mean, and then the earliest."""
    side = 1 - shape[SEES]
    gains, means, options = room.gains[side], room.means, shape[WIDTH - side]
    ranked = room.ranked[shape[FIRST_MOVE] :]
    for last in range(1, options):  # they are nearly in order from the last board
        for k in range(last, 0, -1):
            if means[ranked[k - 1]] >= means[ranked[k]]:
                break
            ranked[k - 1], ranked[k] = ranked[k], ranked[k - 1]
    for move in range(shape[HEIGHT + side]):
        line, bar, first = table[move * options :], room.worst[side, move] + tie, 0
        for k in range(options):
            if gains[line[ranked[k]]] <= bar:
                first = k
                break
        reply, least = ranked[first], means[ranked[first]] - tie
        for option in ranked[first + 1 : options]:
            if reply == 0 or means[option] < least:
                break
            if option < reply and gains[line[option]] <= bar:
                reply = option
        replies[move] = reply


@inlined
def _pick(
    shape: Longs, side: int, table: Unsigned, slack: float, tie: float, room: ChoiceRoom
) -> int:
    """His best single move if he is seen; of equals the best by its mean, and then the earliest."""
    gains, worst, means = room.gains[side], room.worst[side], room.means
    moves, options, floor, top = shape[HEIGHT + side], shape[WIDTH - side], -np.inf, -np.inf
    for move in range(moves):
        floor = max(floor, worst[move])
    for move in range(moves):
        means[move] = -np.inf
        if worst[move] >= floor - slack:
            line, total = table[move * options :], 0.0
            for option in range(options):
                total += gains[line[option]]
            means[move] = total / options
            top = max(top, means[move])
    for move in range(moves):
        if means[move] >= top - tie:
            break
    return move
