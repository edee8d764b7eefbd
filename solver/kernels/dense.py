"""Solve a matrix whose cells are all known. See `workspace` for the arguments."""

from payoffs.contest.contest import Floats
from solver.kernels.compiler import compiled, inlined
from solver.kernels.double_oracle import SOLVED, STUCK, begin, include, include_all, step
from solver.kernels.workspace import COLUMNS, ROWS, Workspace


@compiled
def solve_dense(matrix: Floats, rows: int, columns: int, work: Workspace) -> bool:
    """Leave a certified answer in `work`, as `double_oracle` does.

    False if none was found. Then go back to Python, for `highs.solve_by_highs`.
    """
    begin(rows, columns, work)
    _start_from_best_replies(matrix, rows, columns, work)
    while True:
        status = step(matrix, rows, columns, work)
        if status == SOLVED:
            return True
        if status == STUCK and not include_all(rows, columns, work):
            return False


@inlined
def _start_from_best_replies(matrix: Floats, rows: int, columns: int, work: Workspace) -> None:
    """Let each side answer the other twice, from the first row. Few cells are read."""
    row = 0
    for _ in range(2):
        column, low = 0, matrix[row, 0]
        for j in range(columns):
            if matrix[row, j] < low:
                column, low = j, matrix[row, j]
        row, high = 0, matrix[0, column]
        for i in range(rows):
            if matrix[i, column] > high:
                row, high = i, matrix[i, column]
        include(ROWS, row, work)
        include(COLUMNS, column, work)
