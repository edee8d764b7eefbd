"""The tie rule: of all the ways to play that are optimal, the one that a player would want.

A single move comes before a mix. Among moves, or else mixes, the best against a foe who picks at
random comes first, and then the earlier move. After `solve_dense`, or `oracle.step`:

    value = work.result[VALUE]
    for side in range(2):
        copy work.mixes[side] to chosen[side]        # both first: `break_ties` overwrites `work`
    break_ties(matrix, rows, columns, ROWS, value, slack, chosen[ROWS], work)
    break_ties(matrix, rows, columns, COLUMNS, value, slack, chosen[COLUMNS], work)

Every cell of the matrix must be filled. `slack` is how far short of the value still counts as
optimal: 1e-9 for a contest's scores. See `workspace` for the other arguments.
"""

import numpy as np

from payoffs.contest import Floats
from solver.matrix.certificate import ROUNDING, TILTS
from solver.matrix.compiled import compiled
from solver.matrix.dense import solve_dense
from solver.matrix.workspace import ROWS, Workspace


@compiled
def break_ties(
    matrix: Floats,
    rows: int,
    columns: int,
    side: int | np.int64,
    value: float,
    slack: float,
    mix: Floats,
    work: Workspace,
) -> None:
    """Replace a side's optimal `mix` with the one that the tie rule picks."""
    own, other = (rows, columns) if side == ROWS else (columns, rows)
    single = best_single(matrix, rows, columns, side, value, slack, work)
    if single >= 0:
        for move in range(own):
            mix[move] = 1.0 if move == single else 0.0
        return
    # A small enough bonus for doing well against a random foe decides only among optimal mixes.
    tilted = work.grids[2]
    for tilt in TILTS:
        for move in range(own):
            bonus = tilt * _mean_gain(matrix, side, move, other, value)
            for reply in range(other):
                if side == ROWS:
                    tilted[move, reply] = (matrix[move, reply] - value) + bonus
                else:
                    tilted[reply, move] = (matrix[reply, move] - value) - bonus
        found = solve_dense(tilted, rows, columns, work)
        if found and _shortfall(matrix, side, other, value, work) <= slack:
            for move in range(own):
                mix[move] = work.mixes[side, move]
            break
    _prefer_earlier_twins(matrix, side, own, other, value, mix)


@compiled
def best_single(
    matrix: Floats,
    rows: int,
    columns: int,
    side: int | np.int64,
    value: float,
    slack: float,
    work: Workspace,
) -> int:
    """The tie rule's pick among a side's moves that are optimal alone, or -1 if it must mix."""
    own, other = (rows, columns) if side == ROWS else (columns, rows)
    means, top, threat = work.scores[side], -np.inf, 0
    for move in range(own):
        means[move] = -np.inf
        if _gain(matrix, side, move, threat, value) < -slack:
            continue
        for reply in range(other):
            if _gain(matrix, side, move, reply, value) < -slack:
                threat = reply
                break
        else:
            means[move] = _mean_gain(matrix, side, move, other, value)
            top = means[move] if means[move] > top else top
    for move in range(own):
        if top - means[move] <= slack:
            return move
    return -1


@compiled
def _gain(matrix: Floats, side: int | np.int64, move: int, reply: int, value: float) -> float:
    return float(matrix[move, reply] - value if side == ROWS else value - matrix[reply, move])


@compiled
def _mean_gain(matrix: Floats, side: int | np.int64, move: int, other: int, value: float) -> float:
    total = 0.0
    for reply in range(other):
        total += _gain(matrix, side, move, reply, value)
    return total / other


@compiled
def _shortfall(
    matrix: Floats, side: int | np.int64, other: int, value: float, work: Workspace
) -> float:
    """How far below the value the best reply holds the side's mix in `work`."""
    worst = 0.0
    for reply in range(other):
        total = 0.0
        for k in range(work.counts[side]):
            move = np.int64(work.moves[side, k])
            total += work.mixes[side, move] * _gain(matrix, side, int(move), reply, value)
        worst = total if total < worst else worst
    return -worst


@compiled
def _prefer_earlier_twins(
    matrix: Floats, side: int | np.int64, own: int, other: int, value: float, mix: Floats
) -> None:
    """Hand each move's chance to the first move whose payoffs differ from it only by rounding."""
    noise = ROUNDING / 8 * abs(value)
    for move in range(own):
        for earlier in range(move if mix[move] > 0 else 0):
            for reply in range(other):
                gain = _gain(matrix, side, move, reply, value)
                if abs(gain - _gain(matrix, side, earlier, reply, value)) > noise:
                    break
            else:
                mix[earlier] += mix[move]
                mix[move] = 0.0
                break
