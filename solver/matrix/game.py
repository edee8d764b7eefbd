"""Solve one zero-sum matrix. The rows want the payoff high, and the columns want it low."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from payoffs.contest import Floats, SizeupError
from solver.matrix.certificate import Engine as Engine
from solver.matrix.certificate import MatrixSolution as MatrixSolution
from solver.matrix.certificate import certify, is_sharp, tie_slack
from solver.matrix.highs import preferred_mix, solve_by_highs

MOST_MOVES = 1_000
_LARGEST_PAYOFF = 1e300  # leaves room to add payoffs up


def solve_matrix(payoffs: ArrayLike, *, engine: Engine = "fast") -> MatrixSolution:
    """The value and best play for both sides, certified, with ties broken by the tie rule."""
    matrix = checked(payoffs)
    if uses_kernels(engine):
        from solver.matrix.fast import solve_by_kernel

        if (solution := solve_by_kernel(matrix)) and is_sharp(matrix, solution):
            return solution
    plain = solve_by_highs(matrix)
    slack = tie_slack(matrix, plain)
    row_mix = preferred_mix(matrix, plain.value, slack, plain.row_mix)
    column_mix = preferred_mix(-matrix.T, -plain.value, slack, plain.column_mix)
    return certify(matrix, row_mix, column_mix, plain.value) or plain


def to_nashpy(payoffs: ArrayLike) -> Any:
    """The same matrix as a zero-sum `nashpy.Game`."""
    import nashpy

    return nashpy.Game(checked(payoffs))


def uses_kernels(engine: Engine) -> bool:
    if engine not in get_args(Engine):
        raise SizeupError(f"unknown engine {engine!r}. Choose from fast or highs.")
    return engine == "fast"


def checked(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """A copy of the payoffs in the form that the solvers take, or the reason why there is none."""
    try:
        given = np.asarray(payoffs)
        matrix = given.astype(float, "C", "safe" if np.iscomplexobj(given) else "unsafe")
    except (TypeError, ValueError, OverflowError):
        raise SizeupError("a matrix needs a number in every cell, in rows of one length.") from None
    if matrix.ndim != 2 or not matrix.size:
        raise SizeupError("a matrix needs rows and columns, at least one of each.")
    if max(matrix.shape) > most_moves:
        raise SizeupError(
            f"the matrix is {matrix.shape[0]:,} x {matrix.shape[1]:,}; "
            f"the limit is {most_moves:,} x {most_moves:,}."
        )
    if not np.abs(matrix).max() <= _LARGEST_PAYOFF:
        row, column = np.argwhere(~(np.abs(matrix) <= _LARGEST_PAYOFF))[0]
        raise SizeupError(
            f"row {row + 1}, column {column + 1}: a payoff must be a number from "
            f"{-_LARGEST_PAYOFF:g} to {_LARGEST_PAYOFF:g}, not {matrix[row, column]:g}."
        )
    return matrix
