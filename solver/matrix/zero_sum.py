"""Solve one zero-sum matrix. The rows want the payoff high, and the columns want it low."""

from math import inf
from typing import Any, get_args

import numpy as np
from numpy import asarray
from numpy.typing import ArrayLike

from payoffs.contest.contest import Floats
from payoffs.text.errors import SizeupError
from solver.kernels.tolerances import LARGEST_PAYOFF
from solver.matrix.certificate import Engine as Engine
from solver.matrix.certificate import MatrixSolution as MatrixSolution
from solver.matrix.certificate import certify, tie_slack
from solver.matrix.fast import solve_by_kernel
from solver.matrix.highs import preferred_mix, solve_by_highs

MOST_MOVES = 1_000
_ENGINES = get_args(Engine)
_FLOAT = np.dtype(float)


def solve_matrix(payoffs: ArrayLike, *, engine: Engine = "fast") -> MatrixSolution:
    """The value and best play for both sides, certified, with ties broken by the tie rule."""
    matrix = shaped(payoffs)
    fast = engine == "fast" or uses_kernels(engine)
    if fast and (solution := solve_by_kernel(matrix)):  # it checks the cells
        return solution
    found = solve_by_highs(checked(matrix))
    slack = tie_slack(matrix, found)
    row_mix = preferred_mix(matrix, found.value, slack, found.row_mix, found.column_mix)
    column_mix = preferred_mix(-matrix.T, -found.value, slack, found.column_mix, found.row_mix)
    return certify(matrix, row_mix, column_mix, found.value) or found


def to_nashpy(payoffs: ArrayLike) -> Any:
    """The same matrix as a zero-sum `nashpy.Game`."""
    import nashpy

    return nashpy.Game(checked(payoffs).copy())


def uses_kernels(engine: Engine) -> bool:
    if engine not in _ENGINES:
        raise SizeupError(f"unknown engine {engine!r}. Choose from fast or highs.")
    return engine == "fast"


def checked(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """The payoffs in the form that the solvers take, or the reason why there is none."""
    matrix = shaped(payoffs, most_moves)
    # A finite sum of squares clears every cell at once.
    if not np.vdot(matrix, matrix) < inf and not (fit := np.abs(matrix) <= LARGEST_PAYOFF).all():
        row, column = np.argwhere(~fit)[0]
        raise SizeupError(
            f"row {row + 1}, column {column + 1}: a payoff must be a number from "
            f"{-LARGEST_PAYOFF:g} to {LARGEST_PAYOFF:g}, not {matrix[row, column]:g}."
        )
    return matrix


def shaped(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """A writable, aligned, C-ordered matrix of floats. One that is so already is not copied."""
    try:
        matrix = asarray(payoffs)
        if matrix.dtype is not _FLOAT or not matrix.flags.carray:
            matrix = matrix.astype(float, "C", "safe" if matrix.dtype.kind == "c" else "unsafe")
    except (TypeError, ValueError, OverflowError):
        raise SizeupError("a matrix needs a number in every cell, in rows of one length.") from None
    if matrix.ndim != 2 or not matrix.size:
        raise SizeupError("a matrix needs rows and columns, at least one of each.")
    rows, columns = matrix.shape
    if rows > most_moves or columns > most_moves:
        raise SizeupError(
            f"the matrix is {rows:,} x {columns:,}; the limit is {most_moves:,} x {most_moves:,}."
        )
    return matrix
