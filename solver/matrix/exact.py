"""Solve a matrix in exact fractions, for the answer that a textbook would give."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from solver.matrix.certificate import Engine
from solver.matrix.rational import ExactSolution as ExactSolution
from solver.matrix.rational import Rationals, as_fractions, solve_in_fractions
from solver.matrix.tie_rule import Numbers, preferred_mix
from solver.matrix.zero_sum import checked, solve_matrix


def solve_exactly(payoffs: Rationals, *, engine: Engine = "fast") -> ExactSolution:
    """The value and best play by the tie rule. The engine only suggests where to start.

    >>> solve_exactly([[3, -1], [-2, 1]]).value
    Fraction(1, 7)
    """
    guess = solve_matrix(checked(payoffs), engine=engine)
    fractions = as_fractions(payoffs)
    value, row_mix, column_mix = solve_in_fractions(fractions, guess.row_mix, guess.column_mix)
    gains, rows, columns = np.array(fractions) - value, np.array(row_mix), np.array(column_mix)
    return ExactSolution(
        value, _by_tie_rule(gains, rows, columns), _by_tie_rule(-gains.T, columns, rows)
    )


def _by_tie_rule(gains: Numbers, mix: Numbers, foe_mix: Numbers) -> tuple[Fraction, ...]:
    """The rows' play, given a matrix less its value and any optimal mix for each side."""

    def solve(tilted: Numbers, guess: Numbers) -> Numbers:
        return np.array(solve_in_fractions(tilted, guess, foe_mix).row_mix)

    return tuple(map(Fraction, preferred_mix(gains, mix, foe_mix, 0, _tilts(), solve)))


def _tilts() -> Iterator[Fraction]:
    """Ever smaller tilts. With no rounding, a small enough one always serves."""
    tilt = Fraction(1, 2**20)
    while True:
        yield tilt
        tilt *= tilt
