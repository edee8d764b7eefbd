"""The tie rule: of all the ways to play that are optimal, the one that a player would want.

A single move comes before a mix. Among moves, or else mixes, the best against a foe who picks at
random comes first, and then the earlier move.

Below `break_ties`, a side is judged on `own`, the matrix with its moves as rows, where its gain is
`sign * (own[move, reply] - value)`.
"""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import inlined
from solver.kernels.dense import solve_dense
from solver.kernels.tolerances import EPSILON, TILTS
from solver.kernels.workspace import COLUMNS, ROWS, VALUE, Workspace


@inlined
def has_no_ties(matrix: Floats, value: float, slack: float, work: Workspace) -> bool:
    """Whether both must mix as many moves, and no other is as good: then there is no choice."""
    tied_rows = tied_columns = used_rows = used_columns = 0
    for row in range(matrix.shape[ROWS]):
        tied_rows += work.scores[ROWS, row] >= -slack
    for column in range(matrix.shape[COLUMNS]):
        tied_columns += work.scores[COLUMNS, column] >= -slack
    rows, columns = (
        work.moves[ROWS, : work.counts[ROWS]],
        work.moves[COLUMNS, : work.counts[COLUMNS]],
    )
    for row in rows:
        risky = False
        for column in columns:
            risky |= matrix[row, column] - value < -slack
        used_rows += risky & (work.mixes[ROWS, row] > 0) & (work.scores[ROWS, row] >= -slack)
    for column in columns:
        risky = False
        for row in rows:
            risky |= matrix[row, column] - value > slack
        used = (work.mixes[COLUMNS, column] > 0) & (work.scores[COLUMNS, column] >= -slack)
        used_columns += risky & used
    return bool(tied_rows == used_rows == used_columns == tied_columns > 1)


@inlined
def break_ties(
    matrix: Floats,
    rows: int,
    columns: int,
    slack: float,
    chosen: tuple[Floats, Floats],
    work: Workspace,
) -> None:
    """Given a solved `work`, write the tie rule's mixes into `chosen[side]`.

    Every cell must be filled. `slack` is how far short of the value still counts as optimal.
    `work` is overwritten.
    """
    value, used = work.result[VALUE], 0
    for side in range(2):
        mix = chosen[side]
        for move in range(len(mix)):
            # Until its side's turn, a move that loses to the foe's mix is marked with -1.
            chance = work.mixes[side, move]
            mix[move] = chance if chance or work.scores[side, move] >= -slack else -1.0
            used += (chance > 0) * (1 if side else -1)
    for side in range(2):
        own, sign, mix = matrix[:rows, :columns], 1.0, chosen[side]
        if side == COLUMNS:
            own, sign = own.T, -1.0
        single = _best_single(own, sign, value, slack, mix, work.scores[side])
        unique = used == 0  # as many moves as the foe's mix has, and no other as good
        for move in range(len(own)):
            unique &= mix[move] != 0
        if single < 0 and not unique:
            _best_mix(own, side, sign, value, slack, mix, work)
        for move in range(len(own)):
            mix[move] = move == single if single >= 0 or mix[move] < 0 else mix[move]


@inlined
def _best_single(
    own: Floats, sign: float, value: float, slack: float, mix: Floats, means: Floats
) -> int:
    """The pick of the moves that are optimal alone, or -1 if the side must mix."""
    moves, replies = own.shape
    top, threat = -np.inf, 0
    for move in range(moves):
        means[move] = -np.inf
        if mix[move] < 0 or sign * (own[move, threat] - value) < -slack:
            continue
        for reply in range(replies):
            if sign * (own[move, reply] - value) < -slack:
                threat = reply
                break
        else:
            means[move] = sign * _mean(own[move], value)
            top = means[move] if means[move] > top else top
    for move in range(moves):
        if top - means[move] <= slack:
            return move
    return -1


@inlined
def _best_mix(
    own: Floats, side: int, sign: float, value: float, slack: float, mix: Floats, work: Workspace
) -> None:
    """A small enough bonus for doing well against a random foe decides only among optimal mixes."""
    moves, replies = own.shape
    _merge_twins(own, value, mix)
    tilted = work.grids[2, :, :]
    if side == COLUMNS:
        tilted = tilted.T
    for tilt in TILTS:
        count = 0
        for move in range(moves):
            if mix[move] >= 0:
                bonus = tilt * _mean(own[move], value)
                for reply in range(replies):
                    tilted[count, reply] = (own[move, reply] - value) + bonus
                count += 1
        rows, columns = (count, replies) if side == ROWS else (replies, count)
        if not solve_dense(work.grids[2], rows, columns, work):
            continue
        found, gains = work.mixes[side], work.scores[1 - side]
        for reply in range(replies):
            gains[reply] = 0.0
        place = count
        for move in range(moves - 1, -1, -1):  # back to the moves' own places
            place -= mix[move] >= 0
            found[move] = found[place] if mix[move] >= 0 else 0.0
            for reply in range(replies if found[move] else 0):
                gains[reply] += found[move] * sign * (own[move, reply] - value)
        for reply in range(replies):
            if gains[reply] < -slack:
                break
        else:
            for move in range(moves):
                mix[move] = found[move]
            return


@inlined
def _merge_twins(own: Floats, value: float, mix: Floats) -> None:
    """Strike out each move whose payoffs differ only by rounding from an earlier one's."""
    moves, replies = own.shape
    noise = 2 * EPSILON * abs(value)
    for move in range(moves):
        for earlier in range(move if mix[move] >= 0 else 0):
            if mix[earlier] < 0:
                continue
            for reply in range(replies):
                if abs(own[move, reply] - own[earlier, reply]) > noise:
                    break
            else:
                mix[earlier] += mix[move]
                mix[move] = -1.0
                break


@inlined
def _mean(payoffs: Floats, value: float) -> float:
    total = 0.0
    for reply in range(len(payoffs)):
        total += payoffs[reply] - value
    return total / len(payoffs)
