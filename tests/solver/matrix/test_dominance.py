import numpy as np
import pytest
from scipy.optimize import linprog

from payoffs.text.errors import SizeupError
from solver.kernels import dominance as kernel
from solver.matrix import dominance as module
from solver.matrix import zero_sum
from solver.matrix.dominance import dominance, dominated_rows, iterated
from solver.matrix.rational import solve_in_fractions

ONLY_BY_A_MIX = [[1, 1], [3, 0], [0, 3]]


def textbook_kind(payoffs, row):
    """For small whole numbers, where no tolerance matters."""
    edges = payoffs - payoffs[row]
    if solve_in_fractions(edges).value > 0:
        return "strict"
    most = linprog(-edges.sum(axis=1), -edges.T, 0 * edges[0], [[1] * len(edges)], [1])
    return "weak" if -most.fun > 1e-6 else "none"


def assert_borne_out(payoffs, row, found):
    assert (found.by is None) == (found.kind == "none")
    if found.by is not None:
        gains = found.by @ (payoffs - payoffs[row])
        assert found.by.min() >= 0 == found.by[row]
        assert found.by.sum() == pytest.approx(1)
        assert gains.min() >= (1e-9 if found.kind == "strict" else -1e-12)
        assert gains.max() > 1e-9


@pytest.mark.parametrize(
    ("payoffs", "kind", "by"),
    [
        ([[1, 1], [2, 2]], "strict", [0, 1]),
        ([[1, 1], [1, 2]], "weak", [0, 1]),
        (ONLY_BY_A_MIX, "strict", [0, 0.5, 0.5]),
        ([[1, 1, 0], [2, 0, 1], [0, 2, 0]], "weak", [0, 0.5, 0.5]),
        pytest.param([[1, 1], [2, 0], [0, 2]], "none", None, id="equal to a mix"),
        pytest.param([[1, 2], [1, 2]], "none", None, id="twins"),
        pytest.param([[1, 2]], "none", None, id="alone"),
        pytest.param([[1, 1], [9, 0], [0, 9], [2, 2]], "strict", [0, 0, 0, 1], id="one row first"),
        pytest.param(
            [[1, 1], [3, 0], [0, 3], [1, 1]], "strict", [0, 0.5, 0.5, 0], id="with a twin"
        ),
        pytest.param([[1, 1], [3, 0], [0, 3], [1, 2]], "strict", [0, 0.5, 0.5, 0], id="kind first"),
        pytest.param([[0.5, 0.5], [0.5 - 1e-13, 0.6]], "weak", [0, 1], id="worse by rounding"),
        pytest.param([[0.5, 0.5], [0.5 - 1e-11, 0.6]], "none", None, id="truly worse"),
        pytest.param([[0.5, 0.5], [0.5, 0.5 + 1e-10]], "none", None, id="barely better"),
    ],
)
def test_known_cases(payoffs, kind, by, engine):
    found = dominance(payoffs, 0, engine=engine)
    assert found.kind == kind
    assert found.by == (by and pytest.approx(by))


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e15, 0), (1, 1e12), (1e-7, 0.99)])
def test_other_scales(scale, offset, engine):
    payoffs = offset + scale * np.array(ONLY_BY_A_MIX)
    kinds = [dominance(payoffs, row, engine=engine).kind for row in range(3)]
    assert kinds == ["strict", "none", "none"]


def test_a_lost_position_is_not_magnified():
    assert dominance(1e-12 * np.array(ONLY_BY_A_MIX), 0, scale=1).kind == "none"


def test_against_the_textbook(tied_games, engine):
    for payoffs in tied_games:
        found = dominance(payoffs, 0, engine=engine)
        assert found.kind == textbook_kind(payoffs, 0)
        assert_borne_out(payoffs, 0, found)


def test_both_engines_agree_on_awkward_games(awkward_games):
    for payoffs in awkward_games:
        found, reference = (dominance(payoffs, 0, engine=name) for name in ("fast", "highs"))
        assert found.kind == reference.kind
        assert_borne_out(payoffs, 0, found)
        assert_borne_out(payoffs, 0, reference)


def test_a_stack_is_judged_as_its_matrices_are(engine):
    stack, rows = np.random.default_rng(6).integers(0, 5, size=(30, 7, 3)) / 4, [5, 0, 2]
    expected = [[textbook_kind(payoffs, row) != "none" for row in rows] for payoffs in stack]
    assert dominated_rows(stack, rows, engine=engine).tolist() == expected
    assert dominated_rows(stack[:0], rows, engine=engine).shape == (0, 3)


def test_awkward_stacks(awkward_games):
    for payoffs in awkward_games[:20]:
        rows = range(len(payoffs))
        expected = [dominance(payoffs, row).kind != "none" for row in rows]
        assert dominated_rows(payoffs[None], rows).tolist() == [expected]


def test_a_failed_solve_is_not_taken_for_undominated(monkeypatch):
    for caller in (zero_sum, kernel):
        monkeypatch.setattr(caller, "solve_dense", lambda *_: (np.nan, np.nan))
    monkeypatch.setattr(module, "screen", kernel.screen.function)
    assert dominance(ONLY_BY_A_MIX, 0).kind == "strict"
    assert dominated_rows(np.array([ONLY_BY_A_MIX]), [0, 1]).tolist() == [[True, False]]


def test_one_fixed_mix_over_very_many_columns(engine):
    payoffs = np.random.default_rng(7).random((12, 50_000))
    payoffs[0] = 0.25 * payoffs[3] + 0.75 * payoffs[8]
    assert dominance(payoffs, 0, engine=engine).kind == "none"
    payoffs[0, 12_345] -= 1e-6
    found = dominance(payoffs, 0, engine=engine)
    assert_borne_out(payoffs, 0, found)
    assert (found.kind, *found.by[[3, 8]]) == ("weak", pytest.approx(0.25), pytest.approx(0.75))
    payoffs[0, 43_210] += 1e-6
    assert dominance(payoffs, 0, engine=engine).kind == "none"


def test_iterated_removal(engine):
    rounds = iterated([[1, 0, 9], [3, 2, 4], [0, 1, 9]], engine=engine)
    assert [(list(rows), list(columns)) for rows, columns in rounds] == [
        ([], [2]),
        ([0, 2], []),
        ([], [0]),
    ]
    assert rounds[2].columns[0].by.tolist() == [0, 1, 0]


def test_weak_removal_goes_further():
    assert iterated([[0, 0], [0, 1]], "strict") == []
    [(rows, columns)] = iterated([[0, 0], [0, 1]], "weak")
    assert (list(rows), list(columns)) == ([0], [1])


@pytest.mark.parametrize("kind", ["strict", "weak"])
def test_removal_keeps_the_value(tied_games, kind):
    for payoffs in tied_games:
        rounds = iterated(payoffs, kind)
        left = np.delete(payoffs, [row for gone in rounds for row in gone.rows], axis=0)
        left = np.delete(left, [column for gone in rounds for column in gone.columns], axis=1)
        assert solve_in_fractions(left).value == solve_in_fractions(payoffs).value
        assert iterated(left, kind) == []


def test_bad_requests():
    with pytest.raises(SizeupError, match="no row 3"):
        dominance(ONLY_BY_A_MIX, 3)
    with pytest.raises(SizeupError, match="no row -1"):
        dominated_rows(np.array([ONLY_BY_A_MIX]), [-1])
    with pytest.raises(SizeupError, match="a number in every cell"):
        dominated_rows(np.full((1, 2, 2), np.nan), [0])
    with pytest.raises(SizeupError, match="strict or weak"):
        iterated(ONLY_BY_A_MIX, "strong")
