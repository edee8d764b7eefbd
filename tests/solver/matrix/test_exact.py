from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from payoffs.text.errors import SizeupError
from solver.matrix.rational import as_fractions, solve_in_fractions
from solver.matrix.zero_sum import solve_exactly


def assert_exact(payoffs, solution):
    payoffs = np.array(as_fractions(payoffs), dtype=object)
    row_mix, column_mix = np.array(solution.row_mix), np.array(solution.column_mix)
    assert sum(row_mix) == sum(column_mix) == 1
    assert min(*row_mix, *column_mix) >= 0
    assert min(row_mix @ payoffs) == solution.value == max(payoffs @ column_mix)


def test_a_textbook_game():
    half, third = Fraction(1, 2), Fraction(1, 3)
    assert solve_exactly([[half, 0], [0, third]]) == (
        Fraction(1, 5),
        (Fraction(2, 5), Fraction(3, 5)),
        (Fraction(2, 5), Fraction(3, 5)),
    )


def test_hard_games(hard_game):
    solution = solve_exactly(hard_game["payoffs"])
    assert_exact(hard_game["payoffs"], solution)
    assert float(solution.value) == pytest.approx(hard_game["value"], rel=1e-12, abs=1e-13)


def test_no_guess_is_needed(tied_games):
    for payoffs in tied_games:
        assert_exact(payoffs, solve_in_fractions(payoffs))


def test_a_mix_is_the_best_optimal_one_against_a_random_foe(tied_games):
    for payoffs in tied_games:
        value, row_mix, _ = solution = solve_exactly(payoffs)
        assert_exact(payoffs, solution)
        assert (1 in row_mix) == (payoffs.min(axis=1).max() == value)
        if 1 not in row_mix:
            means, (rows, columns) = payoffs.mean(axis=1), payoffs.shape
            best = linprog(-means, -payoffs.T, [-float(value)] * columns, [[1] * rows], [1])
            assert np.array(row_mix, float) @ means == pytest.approx(-best.fun, abs=1e-7)


def test_differences_that_floats_cannot_see():
    tiny = Fraction(1, 10**40)
    solution = solve_exactly([[1 + 3 * tiny, 1 - tiny], [1 - 2 * tiny, 1 + tiny]])
    assert solution.value == 1 + tiny / 7


def test_thirty_by_thirty():
    payoffs = np.random.default_rng(4).integers(-99, 100, size=(30, 30))
    assert_exact(payoffs, solve_exactly(payoffs))


def test_ragged_rows():
    with pytest.raises(SizeupError, match="rows of one length"):
        solve_exactly([[1, 2], [3]])
