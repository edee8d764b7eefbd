"""Contests that hold only some of their positions, and contests with very many phases."""

import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from payoffs import Choice, Ending, build_contest
from payoffs.contest.builder import pruned
from payoffs.contest.contest import Part, Position, Side
from solver import solve, solve_matrix
from solver.engine.backward_induction import solve_contest
from solver.engine.odds import play_out
from solver.engine.order import levels
from solver.engine.reach import likelihood, reachable
from solver.engine.response import best_response, exploitability

WIN, DRAW, LOSS = Ending(1, "win"), Ending(0.5, "draw"), Ending(0, "loss")


def answers(contest, engine):
    solved = solve_contest(contest, engine)
    play = [solved.strategy(side) for side in Side]
    response = best_response(contest, play[0], engine=engine)
    assert exploitability(solved) <= 1e-6
    return solved.values, response.values, likelihood(contest, *play), play_out(contest, *play)


@pytest.mark.parametrize("seed", range(10))
def test_pruning_keeps_just_what_is_reached_and_changes_no_answer(random_contest, engine, seed):
    whole = random_contest(seed, loops=seed % 2 > 0)
    small, reached = pruned(whole), reachable(whole)
    (*expected, odds), (*found, own_odds) = answers(whole, engine), answers(small, engine)
    assert small.size.positions == reached.sum()
    assert np.array_equal(reachable(small), reached)
    assert np.array_equal(np.isnan(found[0]), ~reached)
    for own, other in zip(found, expected, strict=True):
        assert own[reached] == pytest.approx(other[reached], abs=1e-7)
    assert own_odds.endings == pytest.approx(odds.endings, abs=1e-7)


@pytest.mark.parametrize("seed", [1, 3, 5, 7])
def test_a_part_takes_up_play_in_phases_of_its_own(random_contest, engine, seed):
    """The later boards get a copy of each phase, which must change nothing."""
    whole = random_contest(seed)
    pool, count, cut = whole.outcomes, whole.phases, (whole.boards + 1) // 2
    doubled = replace(
        pool,
        starts=np.append(pool.starts, pool.starts[1:] + pool.starts[-1]),
        chance=np.tile(pool.chance, 2),
        event=np.tile(pool.event, 2),
        phase=np.append(pool.phase, pool.phase + count),
    )
    copies = [replace(turn, cells=turn.cells + len(pool.starts) - 1) for turn in whole.turns]
    entry = {phase: phase + count for phase in range(count)}
    parts = Part(range(cut), range(count)), Part(range(cut, whole.boards), [*entry.values()], entry)
    split = replace(whole, turns=(*whole.turns, *copies), outcomes=doubled, parts=parts)
    (values, _, _, odds), (own, _, visits, own_odds) = (
        answers(whole, engine),
        answers(split, engine),
    )
    assert own[:, :count] == pytest.approx(values, abs=1e-9)
    assert own_odds.turns == pytest.approx(odds.turns, abs=1e-6)
    assert all(split.holds(Position(*place)) for place in np.argwhere(visits).tolist())
    assert pruned(split).size.positions == reachable(whole).sum()
    assert solve_contest(pruned(split), engine).score == pytest.approx(values[0, 0], abs=1e-9)


def test_goofspiel_is_worth_what_a_plain_recursion_gives():
    yours, his, prizes = frozenset([1, 2, 4, 5]), frozenset([1, 3, 4, 5]), frozenset([1, 2, 3, 4])

    def outcomes(phase, mine, theirs):
        own, other, deck, prize = phase
        gain, left = prize * np.sign(mine - theirs), (own - {mine}, other - {theirs})
        turned = [(1 / len(deck), gain, (*left, deck - {card}, card)) for card in deck]
        return turned or [(1, gain, phase)]

    def after(board, gain):
        lead = board[1] + gain
        return (board[0] + 1, lead) if board[0] < 3 else [DRAW, WIN, LOSS][np.sign(lead)]

    @cache
    def value(board, phase):
        if isinstance(board, Ending):
            return board.worth
        cells = [[outcomes(phase, a, b) for b in phase[1]] for a in phase[0]]
        rows = [[sum(p * value(after(board, e), q) for p, e, q in c) for c in r] for r in cells]
        return solve_matrix(rows).value

    start = yours, his, prizes - {2}, 2
    contest = build_contest(
        board=(0, 0),
        phase=start,
        choice=lambda phase: Choice(sorted(phase[0]), sorted(phase[1])),
        outcomes=outcomes,
        after=after,
    )
    assert solve(contest).score == pytest.approx(value((0, 0), start), abs=1e-9)
    assert contest.size.positions < contest.boards * contest.phases / 5


def test_a_cycle_of_thousands_of_phases():
    """A shot goes round a ring, and only the first and the middle man can hit."""
    count, hit = 3000, 0.25
    shooters = {0: WIN, count // 2: LOSS}
    contest = build_contest(
        board=0,
        phase=0,
        choice=lambda _: Choice(["go"], ["go"]),
        outcomes=lambda n, *_: [
            (hit, shooters.get(n), (n + 1) % count),
            (1 - hit, None, (n + 1) % count),
        ],
        after=lambda board, ending: ending or board,
    )
    assert solve(contest).score == pytest.approx(1 / (2 - hit), abs=1e-11)


@pytest.mark.parametrize("seed", range(10))
def test_a_level_is_one_more_than_the_highest_that_follows(random_contest, seed):
    contest = random_contest(seed)
    level = [*levels(contest), *[-1] * len(contest.endings)]
    for board, after in enumerate(contest.after):
        assert level[board] == 1 + max(level[later] for later in after if later != board)


def test_a_solution_can_be_sent_to_another_process(random_contest):
    solved = solve_contest(pruned(random_contest(1)))
    mix = solved.strategy(Side.YOU).mix(solved.contest.start)
    copy = pickle.loads(pickle.dumps(solved))
    assert (copy.score, *copy.strategy(Side.YOU).mix(copy.contest.start)) == (solved.score, *mix)
