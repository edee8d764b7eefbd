"""The tie rule, compiled. `solver/matrix/tie_rule.py` states it, and is the reference.

A single move comes before a mix. Among moves, or else mixes, the best against a foe who picks at
random comes first, and then the earlier move. See `workspace` for the arguments.
"""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.dense import solve_dense
from solver.kernels.double_oracle import include, score_moves
from solver.kernels.packed import Longs
from solver.kernels.tolerances import (
    EPSILON,
    LARGEST_PAYOFF,
    MOST_EXACT_CELLS,
    TILTS,
    TOLERANCE,
    slack_for,
)
from solver.kernels.workspace import COLUMNS, GAP, MEAN, ROWS, TILTED, VALUE, WORST, Workspace

_NO_MOVE = -1
_OUT = -1.0  # in place of a chance, while ties are broken: the move can take no part


@inlined
def find_merits(matrix: Floats, rows: int, columns: int, centre: float, merits: Floats) -> None:
    """Fill `merits[WORST or MEAN, side, move]` with what the move gains him over `centre`."""
    worst, means = merits[WORST, COLUMNS], merits[MEAN, COLUMNS]
    for j in range(columns):
        worst[j], means[j] = np.inf, 0.0
    for i in range(rows):
        least, total = np.inf, 0.0
        for j in range(columns):
            gain = matrix[i, j] - centre
            least = gain if gain < least else least
            total += gain
        merits[WORST, ROWS, i], merits[MEAN, ROWS, i] = least, total / columns
        for j in range(columns):  # a loop apart, so that the processor does several at once
            gain = centre - matrix[i, j]
            worst[j] = gain if gain < worst[j] else worst[j]
            means[j] += gain
    for j in range(columns):
        means[j] /= rows


@inlined
def best_move(side: int, count: int, bar: float, tie: float, merits: Floats) -> int:
    """The rule's pick among a side's moves whose worst case reaches `bar`, or -1."""
    worst, means, top = merits[WORST, side], merits[MEAN, side], -np.inf
    for move in range(count):
        if worst[move] >= bar:
            top = max(top, means[move])
    for move in range(count):
        if worst[move] >= bar and means[move] >= top - tie:
            return move
    return _NO_MOVE


@inlined
def prefer_a_move(side: int, bar: float, tie: float, merits: Floats, mix: Floats) -> bool:
    """Put the best single move that reaches `bar` in place of a mix. False if there is none."""
    single = best_move(side, len(mix), bar, tie, merits)
    if single == _NO_MOVE:
        return False
    for move in range(len(mix)):
        mix[move] = 1.0 if move == single else 0.0
    return True


@inlined
def best_replies(
    matrix: Floats, rows: int, tie: float, merits: Floats, tops: Floats, replies: Longs
) -> None:
    """Fill `replies[column]` with the rule's row against it. `tops` is scratch, by column.

    The merits must be measured from 0.
    """
    worst, means = merits[WORST, COLUMNS], merits[MEAN, ROWS]
    for j in range(len(replies)):
        tops[j] = -np.inf
    for i in range(rows):
        mean = means[i]
        for j in range(len(replies)):
            better = (matrix[i, j] >= -worst[j] - tie) & (mean > tops[j])
            tops[j] = mean if better else tops[j]
    for i in range(rows - 1, -1, -1):  # the earliest is written last
        mean = means[i]
        for j in range(len(replies)):
            level = (matrix[i, j] >= -worst[j] - tie) & (mean >= tops[j] - tie)
            replies[j] = i if level else replies[j]


@compiled
def solve_and_choose(
    matrix: Floats, rows: int, columns: int, chosen: Floats, work: Workspace
) -> tuple[float, float]:
    """Solve, break ties and certify again. `chosen` gets the rows' mix, and then the columns'.

    Gives the value and the gap, or nans if a payoff is no fit number or no answer is certified.
    """
    spread = _spread(matrix, rows, columns)
    if np.isnan(spread) or not solve_dense(matrix, rows, columns, work):
        return np.nan, np.nan
    value, size = work.result[VALUE], _size_in_play(matrix, work)
    if abs(value) <= work.result[GAP] + EPSILON * size:
        value = 0.0
    slack = slack_for(spread, size)  # how far short of the value still counts as optimal

    mixes = chosen[:rows], chosen[rows : rows + columns]
    used_rows, idle_rows = _sound_moves(ROWS, slack, mixes[ROWS], work)
    used_columns, idle_columns = _sound_moves(COLUMNS, slack, mixes[COLUMNS], work)
    find_merits(matrix, rows, columns, value, work.merits)
    for side in range(2):
        if prefer_a_move(side, -slack, slack, work.merits, mixes[side]):
            continue
        # There is no other mix if both use as many moves, and no move left out is as good.
        idle = idle_rows if side == ROWS else idle_columns
        if idle or used_rows != used_columns:
            _best_mix(matrix[:rows, :columns], side, value, slack, mixes[side], work)

    for side in range(2):
        _adopt(side, mixes[side], work)
    if work.counts[ROWS] == work.counts[COLUMNS] == 1:  # a saddle point's value needs no rounding
        value = matrix[work.moves[ROWS, 0], work.moves[COLUMNS, 0]] + 0.0
    row, column = score_moves(matrix, rows, columns, value, work)
    gap = work.scores[ROWS, row] + work.scores[COLUMNS, column]
    if gap <= 3 * slack or (rows * columns > MOST_EXACT_CELLS and gap <= TOLERANCE * spread):
        return value, gap if gap > 0 else 0.0
    return np.nan, np.nan


@compiled
def solve_stack(stack: Floats, chosen: Floats, results: Floats, work: Workspace) -> None:
    """`solve_and_choose` for each matrix. `results` is [matrix, VALUE or GAP]."""
    count, rows, columns = stack.shape
    for n in range(count):
        found = solve_and_choose(stack[n], rows, columns, chosen[n], work)
        results[n, VALUE], results[n, GAP] = found


@inlined
def _spread(matrix: Floats, rows: int, columns: int) -> float:
    """The highest payoff less the lowest, or nan if any is not a number or is too large."""
    low, high, numbers = np.inf, -np.inf, True
    for i in range(rows):
        for j in range(columns):
            payoff = matrix[i, j]
            low = payoff if payoff < low else low
            high = payoff if payoff > high else high
            numbers &= not np.isnan(payoff)
    return high - low if numbers and max(-low, high) <= LARGEST_PAYOFF else np.nan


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
def _best_mix(
    matrix: Floats, side: int, value: float, slack: float, mix: Floats, work: Workspace
) -> None:
    """Change an optimal mix to the one that does best against a foe who picks at random.

    Each move gets a bonus for its mean. A small enough bonus decides only among optimal mixes.
    """
    own, tilted, sign = matrix, work.grids[TILTED, :, :], 1.0
    if side == COLUMNS:
        own, tilted, sign = own.T, tilted.T, -1.0
    moves, replies = own.shape
    _merge_twins(own, value, mix)
    for tilt in TILTS:
        count = 0
        for move in range(moves):
            if mix[move] != _OUT:
                bonus = tilt * sign * work.merits[MEAN, side, move]
                for reply in range(replies):
                    tilted[count, reply] = (own[move, reply] - value) + bonus
                count += 1
        rows, columns = (count, replies) if side == ROWS else (replies, count)
        if not solve_dense(work.grids[TILTED], rows, columns, work):
            continue
        found = work.mixes[side]
        for move in range(moves - 1, -1, -1):  # back to the moves' own places
            if mix[move] == _OUT:
                found[move] = 0.0
            else:
                count -= 1
                found[move] = found[count]
        if _worst_gain(own, sign, value, found, work.scores[1 - side]) >= -slack:
            for move in range(moves):
                mix[move] = found[move]
            return


@inlined
def _worst_gain(own: Floats, sign: float, value: float, mix: Floats, gains: Floats) -> float:
    """The least that a mix of the rows of `own` gains over the value. `gains` is scratch."""
    moves, replies = own.shape
    for reply in range(replies):
        gains[reply] = 0.0
    for move in range(moves):
        if mix[move] != 0:
            for reply in range(replies):
                gains[reply] += mix[move] * sign * (own[move, reply] - value)
    worst = np.inf
    for reply in range(replies):
        worst = min(worst, gains[reply])
    return worst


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
