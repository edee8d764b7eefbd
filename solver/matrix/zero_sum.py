"""Solve one zero-sum matrix. The rows want the payoff high, and the columns want it low."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from payoffs.contest.contest import Floats
from payoffs.text.errors import SizeupError
from solver.kernels.tolerances import LARGEST_PAYOFF
from solver.matrix.certificate import Engine as Engine
from solver.matrix.certificate import MatrixSolution as MatrixSolution
from solver.matrix.fast import solve_by_kernel
from solver.matrix.highs import break_ties, solve_by_highs

MOST_MOVES = 1_000
_ENGINES = get_args(Engine)
_FLOAT = np.dtype(float)


def solve_matrix(payoffs: ArrayLike, *, engine: Engine = "fast") -> MatrixSolution:
    """The value and best play for both sides, certified, with ties broken by the tie rule.

    >>> solution = solve_matrix([[3, -1], [-2, 2]])
    >>> round(solution.value, 9), solution.column_mix.round(9).tolist()
    (0.5, [0.375, 0.625])
    """
    matrix = shaped(payoffs)
    if uses_kernels(engine) and (solution := solve_by_kernel(matrix)):  # it checks the cells
        return solution
    return break_ties(matrix, solve_by_highs(checked(matrix)))


def to_nashpy(payoffs: ArrayLike) -> Any:
    """The same matrix as a zero-sum `nashpy.Game`."""
    import nashpy

    return nashpy.Game(checked(payoffs).copy())


def uses_kernels(engine: Engine) -> bool:
    """Whether an engine is the compiled one. An unknown name is refused."""
    if engine not in _ENGINES:
        raise SizeupError(f"unknown engine {engine!r}. Choose from fast or highs.")
    return engine == "fast"


def checked(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """The payoffs in the form that the solvers take, or the reason why there is none."""
    matrix = shaped(payoffs, most_moves)
    if not max(-matrix.min(), matrix.max()) <= LARGEST_PAYOFF:  # or if any is nan
        row, column = np.argwhere(~(np.abs(matrix) <= LARGEST_PAYOFF))[0]
        raise SizeupError(
            f"row {row + 1}, column {column + 1}: a payoff must be a number from "
            f"{-LARGEST_PAYOFF:g} to {LARGEST_PAYOFF:g}, not {matrix[row, column]:g}."
        )
    return matrix


def shaped(payoffs: object, most_moves: float = MOST_MOVES) -> Floats:
    """A writable, aligned, C-ordered matrix of floats. One that is so already is not copied."""
    try:
        matrix = np.asarray(payoffs)
        if matrix.dtype is not _FLOAT or not matrix.flags.carray:
            is_complex = matrix.dtype.kind == "c"  # which only a "safe" cast refuses
            matrix = matrix.astype(float, "C", "safe" if is_complex else "unsafe")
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
