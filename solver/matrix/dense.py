"""Solve a matrix whose cells are all known. See `workspace` for the arguments."""

import numpy as np

from payoffs.contest import Floats
from solver.matrix.compiled import compiled
from solver.matrix.oracle import GROWN, SOLVED, begin, include, step
from solver.matrix.workspace import COLUMNS, ROWS, Workspace


@compiled
def solve_dense(matrix: Floats, rows: int, columns: int, work: Workspace) -> bool:
    """Leave a certified answer in `work`, as `oracle` does.

    False if none was found. Then go back to Python, for `highs.solve_by_highs`.
    """
    row, column = safest_moves(matrix, rows, columns)
    begin(rows, columns, work)
    include(ROWS, row, work)
    include(COLUMNS, column, work)
    status = GROWN
    while status == GROWN:
        status = step(matrix, rows, columns, work)
    if status == SOLVED:
        return True
    for row in range(rows):
        include(ROWS, row, work)
    for column in range(columns):
        include(COLUMNS, column, work)
    return step(matrix, rows, columns, work) == SOLVED


@compiled
def safest_moves(matrix: Floats, rows: int, columns: int) -> tuple[int, int]:
    """The row and the column whose worst cases are best: a saddle point, if there is one.

    What refuted one move mostly refutes the next, so it is tried first and few cells are read.
    """
    safest_row, floor, threat = 0, -np.inf, 0
    for i in range(rows):
        worst = matrix[i, threat]
        for j in range(columns):
            if worst <= floor:
                break
            if matrix[i, j] < worst:
                worst, threat = matrix[i, j], j
        if worst > floor:
            safest_row, floor = i, worst
    safest_column, ceiling, threat = 0, np.inf, safest_row
    for j in range(columns):
        worst = matrix[threat, j]
        for i in range(rows):
            if worst >= ceiling:
                break
            if matrix[i, j] > worst:
                worst, threat = matrix[i, j], i
        if worst < ceiling:
            safest_column, ceiling = j, worst
    return safest_row, safest_column
