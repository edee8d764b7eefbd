import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.optimize

from payoffs.text.errors import SizeupError
from solver.matrix.reference import certify
from solver.matrix.zero_sum import solve_exactly, solve_matrix, to_nashpy


def tolerance(payoffs):
    return max(1e-9 * np.ptp(payoffs), 16 * np.finfo(float).eps * np.abs(payoffs).max())


def assert_optimal(payoffs, solution):
    payoffs = np.array(payoffs, dtype=float)
    for mix in (solution.row_mix, solution.column_mix):
        assert mix.sum() == pytest.approx(1, abs=1e-14)
        assert not np.signbit(mix).any()
    gains = payoffs - solution.value
    floor, ceiling = (solution.row_mix @ gains).min(), (gains @ solution.column_mix).max()
    assert max(ceiling - floor, ceiling, -floor) <= tolerance(payoffs)
    assert solution.gap == pytest.approx(ceiling - floor, abs=tolerance(payoffs) / 100)


def test_hard_games(hard_game, engine):
    solution = solve_matrix(hard_game["payoffs"], engine=engine)
    assert_optimal(hard_game["payoffs"], solution)
    assert abs(solution.value - hard_game["value"]) <= tolerance(hard_game["payoffs"])
    assert solution.value == pytest.approx(hard_game["value"], rel=1e-12, abs=1e-9)
    if "row_mix" in hard_game:
        assert solution.row_mix == pytest.approx(hard_game["row_mix"], abs=1e-6)


def test_swapping_sides_negates_the_value(awkward_games, engine):
    for payoffs in awkward_games:
        ours, theirs = (solve_matrix(side, engine=engine) for side in (payoffs, -payoffs.T))
        assert_optimal(payoffs, ours)
        assert_optimal(-payoffs.T, theirs)
        assert abs(ours.value + theirs.value) <= tolerance(payoffs)


def test_the_tie_rule_matches_exact_fractions(tied_games, engine):
    for payoffs in tied_games:
        solution, exact = solve_matrix(payoffs, engine=engine), solve_exactly(payoffs)
        assert_optimal(payoffs, solution)
        sides = (
            (solution.row_mix, exact.row_mix, payoffs.mean(axis=1)),
            (solution.column_mix, exact.column_mix, payoffs.mean(axis=0)),
        )
        for mix, exact_mix, means in sides:
            assert mix @ means == pytest.approx(np.array(exact_mix, float) @ means, abs=1e-9)
            assert mix[mix > 0].min() > 1e-6
            if 1 in exact_mix:
                assert tuple(mix) == exact_mix


@pytest.mark.parametrize(
    ("payoffs", "mix"),
    [
        pytest.param([[0, 0], [0, 1]], [0, 1], id="best against a random foe"),
        pytest.param([[0, 1, 2], [0, 2, 1]], [1, 0], id="then the earlier"),
        pytest.param([[1, -1, 9], [-1, 1, 9], [0, 0, 0]], [0, 0, 1], id="one move before a mix"),
        pytest.param([[1, -1], [-1, 1], [-1e-10, -1e-10]], [0, 0, 1], id="nearly optimal will do"),
        pytest.param([[1, -1], [-1, 1], [-1e-8, -1e-8]], [0.5, 0.5, 0], id="but only nearly"),
        pytest.param([[1, -1, 1], [-1, 1, 1], [1, -1, 2]], [0, 0.5, 0.5], id="the better mix"),
        pytest.param([[1, -1], [-1, 1], [1, -1], [-1, 1]], [0.5, 0.5, 0, 0], id="earlier twins"),
    ],
)
def test_tie_rule_for_both_sides(payoffs, mix, engine):
    assert solve_matrix(payoffs, engine=engine).row_mix == pytest.approx(mix, abs=1e-12)
    swapped = solve_matrix(-np.transpose(payoffs), engine=engine)
    assert swapped.column_mix == pytest.approx(mix, abs=1e-12)


def test_a_fair_game_is_worth_exactly_zero(engine):
    for payoffs in ([[0, -1, 2], [1, 0, -3], [-2, 3, 0]], [[-0.0]], [[0, 0], [7, -3], [-7, 3]]):
        assert repr(solve_matrix(payoffs, engine=engine).value) == "0.0"


@pytest.mark.parametrize("dreadful", [1e6, 1e9, 1e12, 1e15])
def test_one_dreadful_payoff_does_not_blur_the_rest(dreadful, engine):
    solution = solve_matrix([[3, -1], [-2, 1], [-dreadful, -dreadful]], engine=engine)
    assert solution.row_mix == pytest.approx([3 / 7, 4 / 7, 0])
    assert solve_matrix([[dreadful, 0], [0, 1]], engine=engine).value == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("scale", [1e-320, 1e-300, 1e-150, 1e150, 1e299])
def test_any_scale(scale, engine):
    solution = solve_matrix(scale * np.array([[3, -1], [-2, 1]]), engine=engine)
    assert solution.value == pytest.approx(scale / 7, rel=1e-12, abs=1e-304)


@pytest.mark.parametrize("shape", [(150, 150), (1000, 3), (3, 1000)])
def test_large_games(shape, engine):
    payoffs = np.random.default_rng(3).normal(size=shape)
    assert_optimal(payoffs, solve_matrix(payoffs, engine=engine))


@pytest.mark.parametrize(
    "answer",
    [
        SimpleNamespace(success=False),
        SimpleNamespace(
            success=True, x=np.array([1.0, 0, 0]), ineqlin=SimpleNamespace(marginals=-np.ones(2))
        ),
    ],
    ids=["gives up", "is wrong"],
)
def test_fractions_answer_when_highs(answer, monkeypatch):
    monkeypatch.setattr(scipy.optimize, "linprog", lambda *_, **__: answer)
    solution = solve_matrix([[3, -1], [-2, 1]], engine="highs")
    assert solution.value == pytest.approx(1 / 7)
    assert solution.row_mix == pytest.approx([3 / 7, 4 / 7])


@pytest.mark.parametrize("mix", [[0.5 + 1e-8, 0.5 - 1e-8], [1, 1], [np.nan, 1]])
def test_the_certificate_refuses_a_wrong_mix(mix):
    even = np.array([0.5, 0.5])
    assert certify(np.eye(2), even, even).value == 0.5
    assert certify(np.eye(2), np.array(mix), even) is None


@pytest.mark.parametrize(
    ("payoffs", "complaint"),
    [
        ([], "at least one of each"),
        ([[]], "at least one of each"),
        ([1, 2], "rows and columns"),
        ([[1, 2], [3]], "rows of one length"),
        ([["high"]], "a number in every cell"),
        ([[Fraction(10**400)]], "a number in every cell"),
        (np.array([[1j]]), "a number in every cell"),
        ([[1, 2], [np.nan, 3]], "row 2, column 1"),
        ([[1, np.inf]], "row 1, column 2"),
        ([[1, 1], [0, -np.nan]], "row 2, column 2"),
        ([[1e308, -1e308]], "row 1, column 1"),
        (np.zeros((1001, 2)), "1,001 x 2; the limit is 1,000 x 1,000"),
    ],
)
def test_bad_matrices(payoffs, complaint):
    with pytest.raises(SizeupError, match=complaint):
        solve_matrix(payoffs)


def test_any_layout_of_payoffs_is_read_and_left_alone():
    payoffs = np.array([[3.0, -1.0], [-2.0, 1.0]])
    frozen, spaced = payoffs.copy(), payoffs.repeat(2, axis=1)[:, ::2]
    frozen.flags.writeable = False
    for given in (payoffs, frozen, spaced, np.asfortranarray(payoffs), payoffs.astype(">f8")):
        assert solve_matrix(given).row_mix == pytest.approx([3 / 7, 4 / 7])
        assert given.tolist() == [[3, -1], [-2, 1]]


@pytest.mark.parametrize("engine", ["fast", "highs"])
def test_a_losing_move_stays_out_of_the_mix_even_in_a_small_share(engine):
    """The last row is the best against a random foe, and loses 2e-9 to a perfect one."""
    payoffs = [[0.05, -0.05, 0.05], [-0.95, 0.95, 0.05], [-0.95 - 2e-9, 0.95 - 2e-9, 1]]
    assert solve_matrix(payoffs, engine=engine).row_mix == pytest.approx([0.95, 0.05, 0])


def test_a_saddle_point_gives_its_own_payoff_exactly(tied_games):
    games = [game / 7 for game in tied_games if game.min(axis=1).max() == game.max(axis=0).min()]
    assert len(games) > 10
    assert [solve_matrix(game).value for game in games] == [g.min(axis=1).max() for g in games]


def test_unknown_engine():
    with pytest.raises(SizeupError, match="fast or highs"):
        solve_matrix([[1]], engine="quick")


def test_nashpy_plays_the_same_game():
    game = to_nashpy([[3, -1], [-2, 1]])
    assert game.zero_sum
    assert game.linear_program()[0] == pytest.approx([3 / 7, 4 / 7])


@pytest.mark.parametrize(("name", "unwanted"), [("highs", "numba"), ("fast", "scipy.optimize")])
def test_each_engine_loads_only_what_it_needs(name, unwanted):
    script = (
        "import sys; from solver.matrix.zero_sum import solve_matrix;"
        f"print(solve_matrix([[1, 0], [0, 1]], engine='{name}').value, '{unwanted}' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0.5 False\n"
