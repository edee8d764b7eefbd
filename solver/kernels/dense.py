"""Solve a matrix whose cells are all known. See `workspace` for the arguments."""

import numpy as np

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import GROWN, SOLVED, STUCK, begin, include, step
from solver.kernels.workspace import COLUMNS, ROWS, Workspace


@compiled
def solve_dense(matrix: Floats, rows: int, columns: int, work: Workspace) -> bool:
    """Leave a certified answer in `work`, as `double_oracle` does.

    False if none was found. Then go back to Python, for `highs.solve_by_highs`.
    """
    begin(rows, columns, work)
    _start_from_best_replies(matrix, rows, columns, work)
    status = GROWN
    while status != SOLVED:
        status = step(matrix, rows, columns, work)
        if status == STUCK:
            if work.counts[ROWS] == rows and work.counts[COLUMNS] == columns:
                return False
            for side in range(2):
                for move in range(columns if side else rows):
                    include(side, move, work)
    return True


@inlined
def _start_from_best_replies(matrix: Floats, rows: int, columns: int, work: Workspace) -> None:
    """Let each side answer the other twice, from the first row. Few cells are read."""
    row = np.uint64(0)
    for _ in range(2):
        column, low = np.uint64(0), matrix[row, 0]
        for j in range(columns):
            payoff = matrix[row, np.uint64(j)]
            column, low = (np.uint64(j), payoff) if payoff < low else (column, low)
        row, high = np.uint64(0), matrix[0, column]
        for i in range(rows):
            payoff = matrix[np.uint64(i), column]
            row, high = (np.uint64(i), payoff) if payoff > high else (row, high)
        include(ROWS, int(np.int64(row)), work)
        include(COLUMNS, int(np.int64(column)), work)
