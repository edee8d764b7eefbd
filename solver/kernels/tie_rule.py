"""The tie rule, compiled. `solver/matrix/tie_rule.py` states it, and is the reference.

A single move comes before a mix. Among moves, or else mixes, the best against a foe who picks at
random comes first, and then the earlier move. See `double_oracle` for the arguments.
"""

from typing import Any, NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import (
    COLUMNS,
    ROWS,
    Workspace,
    include,
    score_moves,
    solve_dense,
    workspace,
)
from solver.kernels.tolerances import (
    EPSILON,
    LARGEST_PAYOFF,
    MOST_EXACT_CELLS,
    TILTS,
    TOLERANCE,
    slack_for,
)

WORST, MEAN = range(2)
_NO_MOVE = -1
_OUT = -1.0  # in place of a chance, while ties are broken: the move can take no part


class TieRoom(NamedTuple):
    """The room that one thread solves matrices and breaks their ties in."""

    work: Workspace
    merits: Floats  # [side, WORST or MEAN, move]: what the move is judged by
    tilted: Floats  # one side's matrix, with a bonus for each move


def tie_room(most: int) -> TieRoom:
    """Room for any matrix of up to so many moves a side."""
    return TieRoom(workspace(most, most), np.zeros((2, 2, most)), np.zeros((most, most)))


@compiled
def solve_stack(
    stack: Floats, answers: Floats, work: tuple[Any, ...], merits: Floats, tilted: Floats
) -> None:
    """`solve_and_choose` for each matrix. A row of `answers` gets its value, gap and mixes.

    A TieRoom comes in pieces, since numba takes as long to read a NamedTuple as to solve a matrix.
    """
    room, (count, rows, columns) = TieRoom(Workspace(*work), merits, tilted), stack.shape
    for n in range(count):
        value, gap = solve_and_choose(stack[n], rows, columns, answers[n, 2:], room)
        answers[n, 0], answers[n, 1] = value, gap


@inlined
def solve_and_choose(
    matrix: Floats, rows: int, columns: int, chosen: Floats, room: TieRoom
) -> tuple[float, float]:
    """Solve, break ties and certify again. `chosen` gets the rows' mix, and then the columns'.

    Gives the value and the gap, or nans if a payoff is no fit number or no answer is certified.
    """
    work, spread = room.work, _spread(matrix, rows, columns, room.work.scores)
    if np.isnan(spread):
        return np.nan, np.nan
    value, gap = solve_dense(matrix, rows, columns, work)
    if np.isnan(value):
        return np.nan, np.nan
    size = _size_in_play(matrix, work)
    if abs(value) <= gap + EPSILON * size:
        value = 0.0
    slack = slack_for(spread, size)  # how far short of the value still counts as optimal

    mixes = chosen[:rows], chosen[rows : rows + columns]
    used_rows, idle_rows = _sound_moves(ROWS, slack, mixes[ROWS], work)
    used_columns, idle_columns = _sound_moves(COLUMNS, slack, mixes[COLUMNS], work)
    corner = matrix[:rows, :columns]
    for side in range(2):
        own, sign = (corner, 1.0) if side == ROWS else (corner.T, -1.0)  # his moves are its rows
        mix = mixes[side]
        _find_merits(own, sign, value, mix, room.merits[side])
        # There is no other mix if both use as many moves, and no move left out is as good.
        has_rivals = used_rows != used_columns or (idle_rows if side == ROWS else idle_columns) > 0
        if prefer_a_move(-slack, slack, room.merits[side], mix) or not has_rivals:
            continue
        # Each move gets a bonus for its mean. A small enough one decides only among optimal mixes.
        _merge_twins(own, value, mix)
        for tilt in TILTS:
            count = _write_tilted(own, sign, value, mix, tilt, room.merits[side, MEAN], room.tilted)
            solved = not np.isnan(solve_dense(room.tilted, count, own.shape[1], work)[0])
            if solved and _take_if_optimal(own, sign, value, slack, mix, count, work):
                break

    for side in range(2):
        _adopt(side, mixes[side], work)
    if work.counts[ROWS] == work.counts[COLUMNS] == 1:  # a saddle point's value needs no rounding
        value = matrix[work.moves[ROWS, 0], work.moves[COLUMNS, 0]] + 0.0
    row, column = score_moves(matrix, rows, columns, value, work)
    gap = work.scores[ROWS, row] + work.scores[COLUMNS, column]
    if gap <= 3 * slack or (rows * columns > MOST_EXACT_CELLS and gap <= TOLERANCE * spread):
        return value, gap if gap > 0 else 0.0
    return np.nan, np.nan


@inlined
def best_move(count: int, bar: float, tie: float, merits: Floats) -> int:
    """The rule's pick among a side's moves whose worst case reaches `bar`, or -1."""
    worst, means, top = merits[WORST], merits[MEAN], -np.inf
    for move in range(count):
        if worst[move] >= bar:
            top = max(top, means[move])
    for move in range(count):
        if worst[move] >= bar and means[move] >= top - tie:
            return move
    return _NO_MOVE


@inlined
def prefer_a_move(bar: float, tie: float, merits: Floats, mix: Floats) -> bool:
    """Put the best single move that reaches `bar` in place of a mix. False if there is none."""
    single = best_move(len(mix), bar, tie, merits)
    if single == _NO_MOVE:
        return False
    for move in range(len(mix)):
        mix[move] = 1.0 if move == single else 0.0
    return True


@inlined
def _find_merits(own: Floats, sign: float, value: float, mix: Floats, merits: Floats) -> None:
    """Fill in what each move that is not out gains over the value, at WORST and on the MEAN."""
    moves, replies = own.shape
    for move in range(moves):
        merits[WORST, move] = -np.inf
        if mix[move] != _OUT:
            least, total = np.inf, 0.0
            for reply in range(replies):
                gain = sign * (own[move, reply] - value)
                least, total = min(least, gain), total + gain
            merits[WORST, move], merits[MEAN, move] = least, total / replies


@inlined
def _spread(matrix: Floats, rows: int, columns: int, scratch: Floats) -> float:
    """The highest payoff less the lowest, or nan if any is not a number or is too large."""
    lows, highs, unfit = scratch[0], scratch[1], 0
    for j in range(columns):
        lows[j] = highs[j] = matrix[0, j]
    for i in range(rows):
        for j in range(columns):  # column by column, so that the processor does several at once
            payoff = matrix[i, j]
            lows[j] = payoff if payoff < lows[j] else lows[j]
            highs[j] = payoff if payoff > highs[j] else highs[j]
            unfit += not abs(payoff) <= LARGEST_PAYOFF
    low, high = lows[0], highs[0]
    for j in range(columns):
        low, high = min(low, lows[j]), max(high, highs[j])
    return np.nan if unfit else float(high - low)


@inlined
def _size_in_play(matrix: Floats, work: Workspace) -> float:
    """The expected size of the payoff, whatever its sign, under the mixes in `work`."""
    size = 0.0
    for k in range(work.counts[ROWS]):
        for n in range(work.counts[COLUMNS]):
            i, j = work.moves[ROWS, k], work.moves[COLUMNS, n]
            size += work.mixes[ROWS, i] * work.mixes[COLUMNS, j] * abs(matrix[i, j])
    return size


@inlined
def _adopt(side: int, mix: Floats, work: Workspace) -> None:
    """Give a chance of 0 to the moves that are out, and make this the side's mix in `work`."""
    work.counts[side] = 0
    for move in range(len(mix)):
        if mix[move] > 0:
            work.mixes[side, move] = mix[move]
            include(side, move, work)
        else:
            mix[move] = 0.0


@inlined
def _sound_moves(side: int, slack: float, mix: Floats, work: Workspace) -> tuple[int, int]:
    """Copy out a side's mix, with _OUT for each move that loses to the foe's mix.

    Gives how many of the other moves it uses, and how many it leaves idle.
    """
    used = idle = 0
    for move in range(len(mix)):
        mix[move] = work.mixes[side, move]
        if mix[move] > 0:
            used += 1
        elif work.scores[side, move] >= -slack:
            idle += 1
        else:
            mix[move] = _OUT
    return used, idle


@inlined
def _write_tilted(
    own: Floats, sign: float, value: float, mix: Floats, tilt: float, means: Floats, tilted: Floats
) -> int:
    """Write a row of gains for each move that is not out, with its bonus. Gives how many."""
    count = 0
    for move in range(len(mix)):
        if mix[move] != _OUT:
            for reply in range(own.shape[1]):
                tilted[count, reply] = sign * (own[move, reply] - value) + tilt * means[move]
            count += 1
    return count


@inlined
def _take_if_optimal(
    own: Floats, sign: float, value: float, slack: float, mix: Floats, count: int, work: Workspace
) -> bool:
    """Take the mix just found for the `count` tilted rows, unless it can lose on the true ones."""
    found = work.mixes[ROWS]
    for move in range(len(mix) - 1, -1, -1):  # back to the moves' own places
        if mix[move] == _OUT:
            found[move] = 0.0
        else:
            count -= 1
            found[move] = found[count]
    gains = work.scores[COLUMNS]
    for reply in range(own.shape[1]):
        gains[reply] = 0.0
    for move in range(len(mix)):
        if found[move] != 0:
            for reply in range(own.shape[1]):
                gains[reply] += found[move] * sign * (own[move, reply] - value)
    for reply in range(own.shape[1]):
        if gains[reply] < -slack:
            return False
    for move in range(len(mix)):
        mix[move] = found[move]
    return True


@inlined
def _merge_twins(own: Floats, value: float, mix: Floats) -> None:
    """Strike out each move whose payoffs differ only by rounding from an earlier one's."""
    noise = 2 * EPSILON * abs(value)
    for move in range(len(mix)):
        for earlier in range(move):
            if mix[move] == _OUT:
                break
            if mix[earlier] != _OUT and _alike(own[move], own[earlier], noise):
                mix[earlier] += mix[move]
                mix[move] = _OUT


@inlined
def _alike(one: Floats, other: Floats, noise: float) -> bool:
    for place in range(len(one)):  # noqa: SIM110 (numba cannot compile `all`)
        if abs(one[place] - other[place]) > noise:
            return False
    return True
