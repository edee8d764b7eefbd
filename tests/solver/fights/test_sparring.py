"""What the sparring partner knows and plays, and how a choice is graded."""

import pytest

import sizeup as library
from solver.questions.track import open_playthrough

pytestmark = pytest.mark.usefixtures("sizeup")


def sparred(move, seed=1, **options):
    """The Playthrough after one turn."""
    play = open_playthrough("spar", "masque", "louie", seed=seed, **options)
    play.answer(move)
    play.close()
    return play


@pytest.mark.parametrize(("sees", "first"), [("nobody", 0), ("you", 1), ("foe", 0)])
def test_only_he_who_has_the_look_is_shown_a_slip(sees, first):
    play = open_playthrough("track", "masque", "louie", sees=sees)
    assert (play.question.side, play.question.seen) == (first, None)
    play.answer("2/2")
    assert (play.question.side, play.question.seen is None) == (1 - first, sees == "nobody")
    play.close()


@pytest.mark.parametrize("move", ["6/0", "0/6", "1/1", "3/3"])
def test_with_the_look_the_solver_finds_the_best_answer(move):
    asked = {"rules": {"attack-accuracy": 0}, "sees": "foe", "damage": 15, "foe_damage": 15}
    matrix, (_, answer) = (
        library.matrix("masque", "louie", **asked),
        sparred(move, **asked).position.last.moves,
    )
    row = matrix.payoffs[list(map(str, matrix.rows)).index(move)]
    assert row[matrix.columns.index(answer)] == pytest.approx(row.min(), abs=1e-9)


def test_a_choice_is_graded_by_what_was_known_and_not_by_luck():
    plays = [sparred("0/6", seed) for seed in range(6)]
    cost = next(
        o["cost"] for o in library.advise("masque", "louie").options if o["maneuver"] == "0/6"
    )
    assert len({str(play.position.statuses()) for play in plays}) > 1
    assert {play.grades()[0].chosen.cost for play in plays} == {cost}
    assert cost > 0.01


def test_with_the_look_a_choice_is_graded_against_the_slip_shown():
    asked = {"sees": "you", "damage": 16, "foe_damage": 16}
    play, matrix = sparred("1/0", **asked), library.matrix("masque", "louie", **asked)
    yours, his = play.position.last.moves
    scores = matrix.payoffs[:, matrix.columns.index(his)]
    assert play.grades()[0].chosen.cost == pytest.approx(
        scores.max() - scores[matrix.rows.index(yours)]
    )
    assert play.grades()[0].chosen.cost > 0
