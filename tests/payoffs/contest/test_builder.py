"""A Contest made from plain functions."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from payoffs import Choice, Ending, Side, SizeupError, build_contest
from solver import solve

WIN, LOSS = Ending(1, "win"), Ending(0, "loss")
COIN = ["heads", "tails"]


def pennies(goal=1, sees=None, **changes):
    """A match is a point to YOU, and the first to the goal wins."""

    def after(board, matched):
        board = (board[0] + matched, board[1] + (not matched))
        return WIN if board[0] == goal else LOSS if board[1] == goal else board

    parts = {
        "board": (0, 0),
        "phase": "play",
        "choice": lambda phase: Choice(COIN, COIN, sees),
        "outcomes": lambda phase, yours, his: [(1, yours == his, phase)],
        "after": after,
    }
    return build_contest(**parts | changes)


def test_matching_pennies():
    solution = solve(pennies())
    assert solution.score == pytest.approx(0.5)
    assert solution.advice().mix == pytest.approx({"heads": 0.5, "tails": 0.5})


@pytest.mark.parametrize(("sees", "score"), [(Side.YOU, 1), (Side.FOE, 0)])
def test_whoever_sees_wins(sees, score):
    assert solve(pennies(sees=sees)).score == score


def test_gauges_find_a_position():
    contest = pennies(
        3,
        board_gauges={"points": lambda board: board[0], "foe_points": lambda board: board[1]},
        phase_gauges={"stage": lambda phase: phase},
    )
    odds = solve(contest).odds(points=2, foe_points=0, stage="play")
    assert (contest.boards, odds.win) == (9, pytest.approx(7 / 8))


def test_boards_are_put_in_order_however_they_are_found():
    contest = pennies(board=0, after=lambda n, matched: n + (3 if matched else 1) if n < 6 else WIN)
    assert contest.start.board == 0
    assert (contest.after > np.arange(contest.boards)[:, None]).all()


def test_a_board_may_stay_while_the_phases_circle():
    contest = build_contest(  # they shoot in turn, and each hits one time in three
        board="both up",
        phase="you",
        choice=lambda shooter: Choice(["go"], ["go"]),
        outcomes=lambda shooter, *_: [
            (1 / 3, shooter, shooter),
            (2 / 3, None, "foe" if shooter == "you" else "you"),
            (0, "never", "nowhere"),
        ],
        after=lambda board, hitter: {"you": WIN, "foe": LOSS, None: board}[hitter],
    )
    assert (contest.phases, solve(contest).score) == (2, pytest.approx(3 / 5))


def test_each_cell_keeps_its_moves_when_phases_list_them_in_another_order():
    contest = build_contest(
        board=0,
        phase=1,
        choice=lambda phase: Choice(["low", "high"][::phase], ["wait"]),
        outcomes=lambda phase, yours, _: [(1, yours if phase < 0 else None, -1)],
        after=lambda board, said: {"low": LOSS, "high": WIN, None: board}[said],
        phase_gauges={"phase": int},
    )
    assert solve(contest).advice(phase=-1).mix == {"high": 1}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"outcomes": lambda *_: [(0.9, 1, "play")]}, "heads against heads add up to 0.9, not 1"),
        ({"outcomes": lambda *_: []}, "add up to 0, not 1"),
        ({"outcomes": lambda *_: [(float("nan"), 1, "play")]}, "add up to nan"),
        ({"outcomes": lambda *_: [(1.5, 1, "play"), (-0.5, 0, "play")]}, "below 0"),
        ({"choice": lambda _: Choice(COIN, [])}, "FOE needs a list of at least one move"),
        ({"choice": lambda _: Choice("heads", COIN)}, "YOU needs a list"),
        ({"board": 0, "after": lambda n, won: WIN if won else 1 - n}, "never go back.*0 -> 1"),
        ({"board": 0, "after": lambda n, _: n + 1, "limit": 50}, "more than 50 boards"),
        ({"phase": 0, "outcomes": lambda n, *_: [(1, 1, n + 1)], "limit": 50}, "50 phases"),
        ({"after": lambda board, _: board}, "never ends"),
        ({"after": lambda *_: Ending(1, "won")}, "'win', 'draw' or 'loss'"),
        ({"board_gauges": {"x": lambda _: 0.5}}, "whole number"),
        ({"board_gauges": {"x": len}, "phase_gauges": {"x": len}}, "both a board gauge"),
        ({"outcomes": lambda *_: [(1, "play")]}, r"list of \(chance, event, next phase\)"),
        ({"outcomes": lambda *_: (1, True, "play")}, "gave 1 in its list"),
        ({"outcomes": lambda *_: None}, "gave None"),
        ({"outcomes": lambda *_: [("1", True, "play")]}, "must give a list"),
        ({"outcomes": lambda *_: [(1, [], "play")]}, "not hashable.*list"),
        ({"outcomes": lambda *_: [(1, 1, {})]}, "not hashable.*dict"),
        ({"board": [0, 0]}, "not hashable"),
        ({"after": lambda *_: [1]}, "not hashable"),
        ({"after": lambda board, _: None if board[0] else (1, 0)}, "gave None"),
        ({"after": lambda *_: Ending("1", "win")}, "finite worth"),
        ({"after": {}}, "after must be a function"),
        ({"outcomes": lambda yours, his: []}, "function of .phase, your move, foe's move"),
        ({"board_gauges": [abs]}, "board_gauges must be a dict"),
        ({"limit": None}, "limit must be a number"),
        ({"choice": lambda _: (COIN, COIN)}, "must be a Choice"),
        ({"choice": lambda _: Choice(COIN, 2)}, "FOE needs a list"),
        ({"choice": lambda _: Choice([[1]], COIN)}, "not hashable"),
        ({"choice": lambda _: Choice(COIN, COIN, "you")}, "Side.YOU, Side.FOE or None"),
        ({"choice": lambda _: Choice(COIN, COIN, length=-1)}, "length must be 0 or more"),
        ({"choice": lambda _: Choice(COIN, COIN, asks="a")}, "asks must be two words"),
        ({"board_gauges": {"x": 1}}, "must be a function"),
        ({"board_gauges": {"x": lambda _: 2**40}}, "within 2 billion"),
        ({"endless": "draw"}, "finite worth"),
    ],
)
def test_mistakes_are_named(changes, said):
    with pytest.raises(SizeupError, match=said):
        pennies(**changes)


def test_the_example_favours_the_heavier_duellist_who_must_mix():
    solution = runpy.run_path(Path(__file__).parents[3] / "examples/new_contest.py")["solution"]
    assert 0.5 < solution.score < 0.6
    assert len(solution.advice().mix) == 3
    assert solution.exploitability() < 1e-9


def test_each_phase_keeps_its_own_order_of_preference():
    contest = pennies(
        phase=1,
        choice=lambda phase: Choice(["low", "high"][::phase], ["wait"]),
        outcomes=lambda phase, *_: [(1, True, -1)],
        goal=2,
        board_gauges={"points": lambda board: board[0]},
        phase_gauges={"phase": int},
    )
    solution = solve(contest)
    assert (solution.advice().mix, solution.advice(points=1, phase=-1).mix) == (
        {"low": 1},
        {"high": 1},
    )
    assert solution.exploitability() == 0


def test_a_gauge_that_fits_several_boards_is_refused_by_name():
    solution = solve(pennies(3, board_gauges={"points": lambda board: board[0]}))
    assert solution.odds(points=0) == solution.odds()
    with pytest.raises(SizeupError, match="points 2 fits 3 boards"):
        solution.odds(points=2)


def alternating(**gauges):
    """YOU sees on even counts, and the foe on odd ones. The third turn decides."""
    return pennies(
        board=0,
        phase=Side.YOU,
        choice=lambda seer: Choice(COIN, COIN, seer),
        outcomes=lambda seer, yours, his: [(1, yours == his, seer.other)],
        after=lambda count, matched: count + 1 if count < 2 else WIN if matched else LOSS,
        board_gauges={"count": int},
        **gauges,
    )


def test_of_the_phases_that_fit_the_one_that_occurs_is_meant():
    assert solve(alternating()).advice(count=1).sees is Side.FOE


def test_a_position_that_no_play_reaches_is_still_answered():
    contest = alternating(phase_gauges={"seer": lambda seer: seer.name.lower()})
    assert contest.size.positions == 3
    assert solve(contest).advice(count=2, seer="foe").score == 0


@pytest.mark.parametrize("reading", ["0", [0], None])
def test_a_gauge_of_amounts_takes_only_a_number(reading):
    contest = build_contest(
        board=0,
        phase=0,
        choice=lambda _: Choice(COIN, COIN),
        outcomes=lambda *_: [(1, "over", 0)],
        after=lambda *_: Ending(1, "win"),
        board_gauges={"lead": abs},
    )
    with pytest.raises(SizeupError, match="lead must be a whole number"):
        contest.position(lead=reading)
