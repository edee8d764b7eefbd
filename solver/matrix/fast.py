"""The compiled kernels, as Python calls them."""

import numpy as np

from payoffs.contest import Floats
from solver.matrix.certificate import MatrixSolution, certify, tie_slack
from solver.matrix.dense import solve_dense
from solver.matrix.ties import break_ties
from solver.matrix.workspace import COLUMNS, ROWS, VALUE, workspace


def solve_by_kernel(payoffs: Floats) -> MatrixSolution | None:
    """A certified answer by the tie rule, or None if the kernel finds none."""
    rows, columns = payoffs.shape
    work = workspace(rows, columns)
    if not solve_dense(payoffs, rows, columns, work):
        return None
    value, slack = work.result[VALUE], tie_slack(payoffs.min(), payoffs.max())
    row_mix, column_mix = np.copy(work.mixes[ROWS, :rows]), np.copy(work.mixes[COLUMNS, :columns])
    break_ties(payoffs, rows, columns, ROWS, value, slack, row_mix, work)
    break_ties(payoffs, rows, columns, COLUMNS, value, slack, column_mix, work)
    return certify(payoffs, row_mix, column_mix)
