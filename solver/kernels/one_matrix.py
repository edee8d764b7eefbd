"""Compiled: one matrix, from its payoffs to the tie rule's certified mixes."""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.dense import solve_dense
from solver.kernels.double_oracle import best_replies, include
from solver.kernels.ties import break_ties, has_no_ties
from solver.kernels.tolerances import (
    EPSILON,
    LARGEST_PAYOFF,
    MOST_EXACT_CELLS,
    TOLERANCE,
    slack_for,
)
from solver.kernels.workspace import COLUMNS, GAP, ROWS, VALUE, Workspace

_DIGITS = 2**63 - 1  # all of a float's bits but its sign


@compiled
def solve_and_choose(
    matrix: Floats, row_mix: Floats, column_mix: Floats, work: Workspace
) -> tuple[float, float]:
    """Solve, break ties and certify again, as `zero_sum.solve_matrix` does with HiGHS.

    Gives the value and the gap, or nans.
    """
    rows, columns = matrix.shape
    low, high = _extremes(matrix)
    if not (low >= -LARGEST_PAYOFF and high <= LARGEST_PAYOFF):
        return np.nan, np.nan
    if not solve_dense(matrix, rows, columns, work):
        return np.nan, np.nan
    value, size = work.result[VALUE], 0.0
    for k in range(work.counts[ROWS]):
        for n in range(work.counts[COLUMNS]):
            i, j = work.moves[ROWS, k], work.moves[COLUMNS, n]
            size += work.mixes[ROWS, i] * work.mixes[COLUMNS, j] * abs(matrix[i, j])
    if abs(value) <= work.result[GAP] + EPSILON * size:
        value = work.result[VALUE] = 0.0
    slack, chosen = slack_for(high - low, size), (row_mix, column_mix)
    if work.result[GAP] <= 3 * slack and has_no_ties(matrix, value, slack, work):
        for side in range(2):
            mix, found = chosen[side], work.mixes[side]
            for move in range(len(mix)):
                mix[move] = found[move]
        return value, float(work.result[GAP])
    break_ties(matrix, rows, columns, slack, chosen, work)

    for side in range(2):
        work.counts[side], mix = 0, chosen[side]
        for move in range(len(mix)):
            if mix[move] != 0:
                work.mixes[side, move] = mix[move]
                include(side, move, work)
    if work.counts[ROWS] == work.counts[COLUMNS] == 1:  # a saddle point's value needs no rounding
        value = matrix[work.moves[ROWS, 0], work.moves[COLUMNS, 0]] + 0.0
    row, column = best_replies(matrix, rows, columns, value, work)
    gap = work.scores[ROWS, row] + work.scores[COLUMNS, column]
    if gap <= 3 * slack or (matrix.size > MOST_EXACT_CELLS and gap <= TOLERANCE * (high - low)):
        return value, gap if gap > 0 else 0.0
    return np.nan, np.nan


@compiled
def solve_stack(
    stack: Floats, row_mixes: Floats, column_mixes: Floats, results: Floats, work: Workspace
) -> None:
    """`solve_and_choose` for each matrix. `results` is [matrix, VALUE or GAP]."""
    for n in range(len(stack)):
        found = solve_and_choose(stack[n], row_mixes[n], column_mixes[n], work)
        results[n, VALUE], results[n, GAP] = found


@inlined
def _extremes(matrix: Floats) -> tuple[float, float]:
    """The lowest and highest payoffs. A nan counts as beyond infinity.

    They are compared as integers, which the processor takes several at a time.
    """
    cells = matrix.view(np.int64).flat
    low, high = _DIGITS, -_DIGITS
    for place in range(matrix.size):
        rank = _rank(int(cells[place]))
        low, high = min(low, rank), max(high, rank)
    return float(np.int64(_rank(low)).view(np.float64)), float(
        np.int64(_rank(high)).view(np.float64)
    )


@inlined
def _rank(bits: int) -> int:
    """From a float's bits to an integer that sorts as the float does, and back again."""
    return bits ^ ((bits >> 63) & _DIGITS)
