import numpy as np
import pytest

from payoffs import SizeupError
from solver import solve_matrices, solve_matrix


def figures(solution):
    return solution.value, solution.gap, solution.row_mix.tolist(), solution.column_mix.tolist()


@pytest.mark.parametrize("engine", ["fast", "highs"])
def test_each_is_what_one_call_gives(engine):
    rng = np.random.default_rng(1)
    games = [rng.integers(-3, 4, rng.integers(1, 5, 2)).tolist() for _ in range(40)]
    found = solve_matrices(iter(games), engine=engine)
    assert list(map(figures, found)) == [figures(solve_matrix(g, engine=engine)) for g in games]
    assert [each.value for each in found[-3:]] == found.values[-3:].tolist()


def test_a_stack_in_any_layout():
    """It has cells enough to be shared among threads."""
    stack = np.random.default_rng(2).random((25, 20, 900)).T
    assert list(map(figures, solve_matrices(stack))) == [figures(solve_matrix(m)) for m in stack]


def test_no_matrices_give_no_solutions():
    assert len(solve_matrices([])) == len(solve_matrices(np.zeros((0, 2, 2)))) == 0


@pytest.mark.parametrize(
    ("games", "message"),
    [
        ([[[1]], [[1, np.nan]]], "matrix 2: row 1, column 2"),
        ([[[1]], [[1]], [[1, 2], [3]]], "matrix 3: a matrix needs a number"),
        (np.eye(2), "matrix 1: a matrix needs rows and columns"),
    ],
)
def test_a_bad_matrix_is_named(games, message):
    with pytest.raises(SizeupError, match=message):
        solve_matrices(games)
