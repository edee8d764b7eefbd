"""Solve a Contest, or a single matrix, and say what to do."""

from solver.fights.solution import Solution, solve
from solver.matrix.many import solve_matrices
from solver.matrix.zero_sum import solve_matrix

__all__ = ["Solution", "solve", "solve_matrices", "solve_matrix"]
