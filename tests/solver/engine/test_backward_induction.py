import gc
import json
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

from payoffs import Game
from payoffs.contest.contest import Ending, Position, Side, Turn
from payoffs.text.errors import SizeupError
from solver.engine import fast
from solver.engine.backward_induction import matrices, solve_contest
from solver.engine.order import tie
from solver.engine.play import best_play
from solver.engine.response import exploitability
from solver.kernels import perfect_play
from solver.matrix.zero_sum import solve_matrix

HARD_GAMES = json.loads((Path(__file__).parents[2] / "data/hard-games.json").read_text())
START = Position(0, 0)
ONE = np.zeros(1, dtype=np.int32)


def value_of(matrix, sees):
    if sees is None:
        return solve_matrix(matrix).value
    return matrix.min(axis=1).max() if sees is Side.FOE else matrix.max(axis=0).min()


@pytest.mark.parametrize("seed", range(24))
def test_every_value_is_that_of_its_own_matrix(random_contest, outcomes_of, seed):
    contest = random_contest(seed, loops=seed % 4 > 0, linger=[0.6, 0.99][seed % 2])
    solved = solve_contest(contest)

    def worth(board, phase):
        if board < contest.boards:
            return solved.values[board, phase]
        return contest.endings[board - contest.boards].worth

    for (board, phase), value in np.ndenumerate(solved.values):
        turn = contest.turns[phase]
        matrix = np.zeros(turn.cells.shape)
        for place, cell in np.ndenumerate(turn.cells):
            matrix[place] = sum(p * worth(b, q) for p, b, q in outcomes_of(contest, board, cell))
        assert solved.matrix(Position(board, phase)) == pytest.approx(matrix, abs=1e-14)
        assert value == pytest.approx(value_of(matrix, turn.sees), abs=1e-11)
    assert solved.gap <= 1e-9


@pytest.mark.parametrize("seed", range(8))
def test_engines_agree_on_random_tables_with_any_worths(random_contest, seed):
    endings = (Ending(37.0, "win"), Ending(-0.25, "draw"), Ending(-12.0, "loss"))
    contest = random_contest(seed, loops=seed % 4 > 0, linger=0.95, endings=endings)
    plain = solve_contest(contest, "highs")
    assert solve_contest(contest).values == pytest.approx(plain.values, abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_engines_agree_on_random_settings(bout, random_match, seed):
    contest = bout(**random_match(seed))
    quick, plain = solve_contest(contest), solve_contest(contest, "highs")
    assert quick.values == pytest.approx(plain.values, abs=1e-9)
    assert quick.strategy(Side.YOU).mix(contest.start) == pytest.approx(
        plain.strategy(Side.YOU).mix(contest.start), abs=1e-6
    )


@pytest.mark.parametrize("seed", range(24))
def test_swapping_the_fighters_mirrors_the_score(bout, random_match, seed):
    match = random_match(seed)
    if match["contest"] == "pursuit":
        match["contest"] = "race"
    swapped = {**match, "you": match["foe"], "foe": match["you"]}
    scores = [solve_contest(bout(**each)).score for each in (match, swapped)]
    assert sum(scores) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize(
    ("you", "foe", "rules", "score"),
    [
        ("hard 13", "easy 16", {}, 0.9655996),
        ("hard 13", "easy 16", {"bank": "next-turn"}, 0.9877215),
        ("hard 12", "hard 13", {"defense_weight": 2}, 0.36313422),
        ("easy 3", "easy 4", {}, 0.00255084),
    ],
)
def test_known_scores(bout, you, foe, rules, score):
    assert solve_contest(bout(you, foe, **rules)).score == pytest.approx(score, abs=1e-7)


def test_a_near_stall_is_solved_to_its_error_bound(build_contest, engine):
    """Each step changes the value by a ten-thousandth of what is left to find."""
    cell = [(0.9999, 0, 0), (0.00007, 1, 0), (0.00003, 2, 0)]
    contest = build_contest([Turn(ONE, ONE, ONE[None])], [cell], [[0, 1, 3]])
    assert solve_contest(contest, engine).score == pytest.approx(0.7, abs=1e-11)


def test_a_certain_stay_is_no_stall_if_play_moves_on(build_contest, engine):
    turns = [Turn(ONE, ONE, ONE[None]), Turn(ONE, ONE, ONE[None] + 1)]
    contest = build_contest(turns, [[(1.0, 0, 1)], [(0.5, 0, 0), (0.5, 1, 0)]], [[0, 1]])
    assert solve_contest(contest, engine).score == pytest.approx(1, abs=1e-12)


def test_a_board_that_the_kernel_gives_up_on_goes_to_the_plain_engine(bout, monkeypatch):
    contest = bout("hard 13 st 3 ht 3", "easy 16 st 3 ht 3", attack_accuracy=0)
    expected, kernel, refused = solve_contest(contest).values, fast.solve_boards, []

    def failing(boards, tables, values, room):
        done = kernel(boards[:2], tables, values, room)
        for board in boards[2:3]:
            values[fast.slots(contest).on(np.array([board]))] = np.nan
            refused.append(board)
        return done

    monkeypatch.setattr(fast, "solve_boards", failing)
    assert solve_contest(contest).values == pytest.approx(expected, abs=1e-10)
    assert len(refused) == contest.boards // 3


def test_the_kernel_gives_up_on_a_matrix_that_it_cannot_certify(single_turn):
    contest = single_turn([[1, 0], [0, 1]])
    tables, values = fast.pack(contest), fast.slots(contest).blank()
    values[1:] = np.nan
    assert fast.solve_boards(np.zeros(1, np.int64), tables, values, fast.room(tables)) == 0


def test_the_digits_do_not_depend_on_the_threads(bout, monkeypatch):
    """The fight is large enough to be shared out."""
    contest = bout("hard 16 st 40 ht 40", "hard 15 st 40 ht 40", bank="next-turn")
    monkeypatch.setenv("SIZEUP_CORES", "1")
    one = solve_contest(contest).values
    monkeypatch.setenv("SIZEUP_CORES", "3")
    three = solve_contest(contest)
    assert np.array_equal(one, three.values)
    for board, phase in np.random.default_rng(0).integers(one.shape, size=(200, 2)):
        matrix = three.matrix(Position(board, phase))
        expected = value_of(matrix, contest.turns[phase].sees)
        assert one[board, phase] == pytest.approx(expected, abs=1e-9)


def test_both_engines_fill_the_same_matrices(random_contest):
    contest = random_contest(5)
    solved, boards = solve_contest(contest), np.arange(contest.boards)[::-2]
    for phase in range(contest.phases):
        found = matrices(contest, solved.flat, phase, boards, "highs")
        assert found == pytest.approx(solved.matrices(phase, boards), abs=1e-14)


def test_no_boards_give_no_choices(random_contest, engine):
    solved = solve_contest(random_contest(5), engine)
    for phase, turn in enumerate(solved.contest.turns):
        choices = solved.strategy(Side.YOU).choices(phase, np.arange(0))
        assert choices.mixes.shape == (0, len(turn.rows))


def test_ties_go_to_the_best_against_mistakes_and_then_the_earlier(single_turn, engine):
    payoffs = [[0.5, 0.6, 0.6], [0.5 - 1e-10, 0.9, 0.6], [0.5, 0.6, 0.9], [0.4, 1, 1]]
    for sees in (None, Side.FOE):
        solved = solve_contest(single_turn(payoffs, sees), engine)
        assert solved.strategy(Side.YOU).mix(START).tolist() == [0, 1, 0, 0]
        assert solved.strategy(Side.FOE).mix(START).tolist() == [1, 0, 0]


@pytest.mark.parametrize("seer", Side)
def test_a_tied_reply_is_the_best_on_the_whole(single_turn, engine, seer):
    payoffs = np.array([[0.7, 0.1], [0.7, 0.3], [0.2, 0.6], [0.7, 0.3]])
    solved = solve_contest(single_turn(1 - payoffs.T if seer else payoffs, seer), engine)
    assert solved.strategy(seer).reply(START, 0).tolist() == [0, 1, 0, 0]
    assert solved.strategy(seer).reply(START, 1).tolist() == [0, 0, 1, 0]
    assert solved.strategy(seer.other).mix(START).tolist() == [0, 1]
    assert solved.score == pytest.approx(0.4 if seer else 0.6)


def test_a_mix_where_one_is_needed(single_turn, engine):
    solved = solve_contest(single_turn([[3, -1], [-2, 2]]), engine)
    assert solved.score == pytest.approx(0.5)
    assert solved.strategy(Side.YOU).mix(START) == pytest.approx([0.5, 0.5])
    assert solved.strategy(Side.FOE).mix(START) == pytest.approx([3 / 8, 5 / 8])


def test_near_ties_do_not_add_up_over_a_long_contest(build_contest):
    """The first move loses 9e-10 a turn, and the contest lasts ten thousand turns."""
    cells = [[(0.9999, 0, 0), (5e-5 - lost, 1, 0), (5e-5 + lost, 2, 0)] for lost in (9e-10, 0)]
    cells.append([(0.9999, 0, 0), (0.0001, 1, 0)])
    turn = Turn(np.int32([0, 1]), np.int32([0, 1]), np.int32([[0, 2], [1, 1]]))
    assert exploitability(solve_contest(build_contest([turn], cells, [[0, 1, 3]]))) <= 1e-6


def test_louie_opens_with_the_tie_that_best_punishes_mistakes(bout):
    contest = bout("hard 13", "easy 16")
    mix = solve_contest(contest).strategy(Side.FOE).mix(contest.start)
    assert mix.max() == 1
    assert str(contest.options(Side.FOE, contest.start.phase)[mix.argmax()]) == "3/1"


def test_nothing_kept_outlives_its_contest(random_contest):
    contest = random_contest(1)
    assert exploitability(solve_contest(contest)) <= 1e-6
    alive = weakref.ref(contest)
    del contest
    gc.collect()
    assert alive() is None


def test_an_unknown_engine_is_refused(random_contest):
    with pytest.raises(SizeupError, match="fast or highs"):
        solve_contest(random_contest(0), "quick")


@pytest.mark.parametrize(("name", "unwanted"), [("highs", "numba"), ("fast", "scipy.optimize")])
def test_an_engine_loads_only_what_it_needs(name, unwanted):
    script = f"""
import sys
from payoffs import Fighter, Side, fight
from solver.engine import limits, odds, reach, response
from solver.engine import backward_induction as solving
contest = fight(Fighter.parse("easy 8 st 2 ht 2"), Fighter.parse("easy 9 st 2 ht 2"))
solved = solving.solve_contest(contest, "{name}")
response.exploitability(solved)
odds.play_out(contest, *map(solved.strategy, Side))
reach.likelihood(contest, *map(solved.strategy, Side))
print("{unwanted}" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "False\n"


@pytest.mark.parametrize("blows", ["declared", "secret"])
def test_a_long_chain_of_phases(blows):
    game = Game.of(contest="traveller", rules={"rounds": 2, "blows": blows})
    contest = game.tables("skill 3 str 3 dex 3 end 2", "skill 2 str 3 dex 3 end 2")
    solved = solve_contest(contest)
    assert solved.values == pytest.approx(solve_contest(contest, "highs").values, abs=1e-9)
    assert exploitability(solved) <= 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_the_compiled_tie_rule_is_the_one_that_is_stated(bout, random_match, seed):
    solved = solve_contest(bout(**random_match(seed)))
    contest, boards = solved.contest, np.arange(solved.contest.boards)
    for phase, turn in enumerate(contest.turns):
        stated = best_play(turn.sees, solved.matrices(phase, boards), tie(contest), "fast")
        for side in Side:
            found = solved.strategy(side).choices(phase, boards)
            assert np.array_equal(found.mixes, stated[side].mixes)
            assert np.array_equal(found.replies, stated[side].replies)


def test_replies_are_the_same_with_the_look_and_without(single_turn):
    payoffs = [[0.7, 0.1], [0.7, 0.3], [0.2, 0.6], [0.7, 0.3]]
    for sees in (None, *Side):
        solved = solve_contest(single_turn(payoffs, sees))
        assert solved.replies(START, Side.YOU).tolist() == [1, 2]
        assert solved.replies(START, Side.FOE).tolist() == [1, 1, 0, 1]


def test_play_that_the_kernel_cannot_certify_comes_from_the_reference(single_turn, monkeypatch):
    monkeypatch.setattr(perfect_play, "choose", perfect_play.choose.function)
    monkeypatch.setattr(perfect_play, "solve_and_choose", lambda *_: (np.nan, np.nan))
    solved = solve_contest(single_turn([[3, -1], [-2, 2]]))
    assert solved.strategy(Side.FOE).mix(START) == pytest.approx([3 / 8, 5 / 8])


@pytest.mark.parametrize("game", HARD_GAMES, ids=lambda game: game["name"])
def test_hard_matrices_as_contests(single_turn, engine, game):
    solved = solve_contest(single_turn(game["payoffs"]), engine)
    margin = max(1e-9 * np.ptp(game["payoffs"]), 1e-14 * np.abs(game["payoffs"]).max())
    assert solved.score == pytest.approx(game["value"], abs=margin, rel=0)
    assert exploitability(solved) <= 2e-9 + margin


def test_a_mix_of_more_moves_than_a_growing_sub_game_holds(single_turn):
    solved = solve_contest(single_turn(np.diag(np.arange(1, 41))))
    assert solved.score == pytest.approx(1 / (1 / np.arange(1, 41)).sum(), abs=1e-12)
