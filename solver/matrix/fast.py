"""The compiled kernels, as Python calls them. None means that no certified answer was found."""

import numpy as np

from payoffs.contest import Floats
from solver.matrix.certificate import MatrixSolution, certify, tie_slack
from solver.matrix.dense import solve_dense
from solver.matrix.ties import break_ties
from solver.matrix.workspace import COLUMNS, ROWS, Workspace, workspace


def optimal_mixes(payoffs: Floats, work: Workspace | None = None) -> MatrixSolution | None:
    """The value, with mixes that are optimal but not yet the tie rule's."""
    rows, columns = payoffs.shape
    work = work or workspace(rows, columns)
    if not solve_dense(np.ascontiguousarray(payoffs), rows, columns, work):
        return None
    (value, gap), mixes = work.result.tolist(), work.mixes.copy()
    return MatrixSolution(value, mixes[ROWS, :rows], mixes[COLUMNS, :columns], gap)


def solve_by_kernel(payoffs: Floats) -> MatrixSolution | None:
    """The value, with the tie rule's mixes."""
    rows, columns = payoffs.shape
    work = workspace(rows, columns)
    if not (found := optimal_mixes(payoffs, work)):
        return None
    slack = tie_slack(payoffs, found)
    break_ties(payoffs, rows, columns, ROWS, found.value, slack, found.row_mix, work)
    break_ties(payoffs, rows, columns, COLUMNS, found.value, slack, found.column_mix, work)
    return certify(payoffs, found.row_mix, found.column_mix, found.value)
