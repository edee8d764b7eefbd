import numpy as np
import pytest

from payoffs.contest.contest import Position, Side, Turn
from solver.engine.backward_induction import solve_contest
from solver.engine.odds import play_out
from solver.engine.reach import likelihood, reachable

ONE = np.zeros(1, dtype=np.int32)


def whole_chain(contest, outcomes_of, strategies, slip=0.0):
    """Every position's chance of leading to each other position, and then to each ending."""
    count = contest.boards * contest.phases
    steps = np.zeros((count, count + len(contest.endings)))
    for source in range(count):
        here = Position(*divmod(source, contest.phases))
        turn = contest.turns[here.phase]
        for moves, cell in np.ndenumerate(turn.cells):
            chance = 1.0
            for side, own in zip(Side, strategies, strict=True):
                mix = own.reply(here, moves[side.other]) if turn.sees is side else own.mix(here)
                chance *= (1 - slip) * mix[moves[side]] + slip / len(mix)
            for share, board, phase in outcomes_of(contest, here.board, cell):
                ending = board - contest.boards
                target = count + ending if ending >= 0 else board * contest.phases + phase
                steps[source, target] += chance * share
    return steps[:, :count], steps[:, count:]


def visits_from_start(contest, steps):
    return np.linalg.inv(np.eye(len(steps)) - steps)[0].reshape(contest.boards, contest.phases)


@pytest.mark.parametrize("seed", range(16))
def test_odds_match_the_whole_markov_chain(random_contest, random_habit, outcomes_of, seed):
    contest = random_contest(seed, loops=seed % 4 > 0, linger=0.9)
    habits = [random_habit(contest, side, seed) for side in Side]
    steps, ends = whole_chain(contest, outcomes_of, habits)
    visits, odds = visits_from_start(contest, steps), play_out(contest, *habits)
    assert odds.visits == pytest.approx(visits[odds.positions], abs=1e-12)
    assert odds.endings == pytest.approx(visits.ravel() @ ends, abs=1e-12)
    assert odds.turns == pytest.approx((visits * [turn.length for turn in contest.turns]).sum())
    assert odds.plays(Side.FOE).sum() == pytest.approx(visits.sum())


@pytest.mark.parametrize("seed", range(12))
def test_likelihood_matches_the_whole_markov_chain(random_contest, random_habit, outcomes_of, seed):
    contest = random_contest(seed, loops=seed % 3 > 0)
    habits = [random_habit(contest, side, seed) for side in Side]
    visits = visits_from_start(contest, whole_chain(contest, outcomes_of, habits, 0.1)[0])
    weights = likelihood(contest, *habits, slip=0.1)
    assert weights == pytest.approx(visits, abs=1e-12)
    assert np.array_equal(reachable(contest), visits > 1e-14)
    assert np.array_equal(reachable(contest), weights > 0)


@pytest.mark.parametrize("seed", range(12))
def test_odds_add_up_and_give_the_score(bout, random_match, seed):
    contest = bout(**random_match(seed))
    solved = solve_contest(contest)
    for start in (contest.start, Position(contest.boards // 2, contest.phases - 1)):
        odds = play_out(contest, *map(solved.strategy, Side), start)
        assert odds.win + odds.draw + odds.loss == pytest.approx(1, abs=1e-12)
        assert odds.win + odds.draw / 2 == pytest.approx(odds.score, abs=1e-12)
        assert odds.score == pytest.approx(solved.values[start], abs=1e-6)


def test_the_length_follows_from_the_chances_of_being_over(bout):
    contest = bout("hard 13", "easy 16", attack_accuracy=0)
    odds = play_out(contest, *map(solve_contest(contest).strategy, Side))
    over = odds.over_by(300)
    assert over[0] == 0
    assert 1 + (1 - over).sum() == pytest.approx(odds.turns, abs=1e-9)


def test_turns_of_no_length_and_of_a_part(build_contest):
    """A coin that may be tossed again, and then a third of a turn that ends it half the time."""
    turns = [Turn(ONE, ONE, ONE[None], length=0), Turn(ONE, ONE, ONE[None] + 1, length=1 / 3)]
    cells = [[(0.5, 0, 0), (0.5, 0, 1)], [(0.5, 0, 0), (0.5, 1, 0)]]
    contest = build_contest(turns, cells, [[0, 1]])
    odds = play_out(contest, *map(solve_contest(contest).strategy, Side))
    assert odds.turns == pytest.approx(2 / 3)
    assert odds.over_by(3) == pytest.approx([1 - 0.5**3, 1 - 0.5**6, 1 - 0.5**9], abs=1e-15)
    assert (odds.win, odds.draw, odds.loss) == (1, 0, 0)


def test_only_what_is_certain_has_a_chance_of_one(build_contest):
    contest = build_contest([Turn(ONE, ONE, ONE[None])], [[(1.0, 0, 0), (1e-30, 1, 0)]], [[1, 3]])
    odds = play_out(contest, *map(solve_contest(contest).strategy, Side))
    assert odds.win < 1
    assert odds.loss > 0


def test_plays_counts_each_move(single_turn):
    contest = single_turn([[3, -1], [-2, 2], [-5, -5]])
    odds = play_out(contest, *map(solve_contest(contest).strategy, Side))
    assert odds.plays(Side.YOU) == pytest.approx([0.5, 0.5, 0])
    assert odds.plays(Side.FOE) == pytest.approx([3 / 8, 5 / 8])


def test_strategies_in_the_wrong_order_are_refused(random_contest):
    solved = solve_contest(random_contest(0))
    with pytest.raises(ValueError, match="YOU's strategy first"):
        play_out(solved.contest, solved.strategy(Side.FOE), solved.strategy(Side.YOU))
