"""Solve a Contest, or a single matrix, and say what to do."""

from solver.fights.solution import Solution, solve
from solver.matrix.zero_sum import solve_matrices, solve_matrix

__all__ = ["Solution", "solve", "solve_matrices", "solve_matrix"]
