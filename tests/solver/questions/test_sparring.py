import pytest
from solver.fights.coach import Coach
from solver.fights.history import History

from payoffs.contest.contest import Side
from payoffs.contest.dice import Given
from payoffs.game import Game
from solver.fights.matchup import Matchup


def begin(rules, seed=1, **position):
    game = Game.of(rules=rules)
    fighters = game.written("masque").fields, game.written("louie").fields
    history = History.begin(game, fighters, position, seed)
    matchup = Matchup(game, history.referee, history.start, False, "fast")
    return Coach(matchup), matchup.solved, history


@pytest.mark.parametrize(
    ("sees", "order"),
    [
        ("nobody", [(Side.YOU, False), (Side.FOE, False)]),
        ("you", [(Side.FOE, False), (Side.YOU, True)]),
        ("foe", [(Side.YOU, False), (Side.FOE, True)]),
    ],
)
def test_only_he_who_has_the_look_is_shown_a_slip(sees, order):
    coach, _, history = begin({}, sees=sees)
    calls = []

    def chooser(call):
        calls.append((call.side, call.seen is not None))
        return coach.pick(call)

    coach.choose(history, chooser, chooser)
    assert calls == order


def test_with_the_look_the_solver_finds_the_best_answer_to_every_slip():
    coach, solved, history = begin({"attack-accuracy": 0}, sees="foe", damage=15, foe_damage=15)
    matrix, answers = solved.matrix(solved.contest.start), solved.contest.options(Side.FOE, 0)
    for row, move in enumerate(solved.contest.options(Side.YOU, 0)):
        _, answer = coach.choose(history, lambda _, m=move: m, coach.pick)
        assert matrix[row, answers.index(answer)] == pytest.approx(matrix[row].min(), abs=1e-9)


def test_a_choice_is_graded_by_what_was_known_and_not_by_luck():
    coach, solved, history = begin({})
    moves = history.read(Side.YOU, "0/6"), history.read(Side.FOE, "4/0")
    lucky, unlucky = (coach.grades(history.after(moves, Given(r))) for r in ([3, 18], [18, 3]))
    row = solved.matrix(solved.contest.start)[solved.contest.options(Side.YOU, 0).index(moves[0])]
    expected = solved.score - row @ solved.strategy(Side.FOE).mix(solved.contest.start)
    assert lucky == unlucky
    assert lucky[0].chosen.cost == pytest.approx(expected)
    assert expected > 0.01


def test_with_the_look_a_choice_is_graded_against_the_slip_shown():
    coach, solved, history = begin({}, sees="you", damage=16, foe_damage=16)
    moves = history.read(Side.YOU, "1/0"), history.read(Side.FOE, "0/4")
    row, column = (solved.contest.options(side, 0).index(moves[side]) for side in Side)
    scores = solved.matrix(solved.contest.start)[:, column]
    (grade,) = coach.grades(history.after(moves, Given([10, 10])))
    assert grade.chosen.cost == pytest.approx(scores.max() - scores[row])
    assert grade.chosen.cost > 0
