import numpy as np
import pytest

from payoffs.game import Game
from solver.fights.advice import advice_at
from solver.fights.matchup import Matchup
from solver.questions.maps import map_of

WOUNDS = ("damage", "foe_damage")


@pytest.mark.parametrize(
    ("contest", "rules", "at", "keys"),
    [
        ("fight", {"attack-accuracy": 0}, {"damage": 2}, WOUNDS),
        ("fight", {"bank": "next-turn"}, {"bank": 2, "sees": "you"}, WOUNDS),
        ("fight", {"ht-only": 2}, {}, WOUNDS),
        ("boxing", {"turns": 4}, {"turn": 3}, WOUNDS),
        ("race", {"turns": 3, "goal": 4}, {"tally": 1}, ("tally", "foe_tally")),
        ("tug", {"turns": 3}, {"tally": -2}, ("tally", "turn")),
    ],
)
def test_each_cell_is_the_advice_for_its_position(contest, rules, at, keys):
    game = Game.of(contest=contest, rules=rules)
    referee = game.referee("hard 9 st 4 ht 3", "easy 12 st 3 ht 3")
    matchup = Matchup(game, referee, referee.state(at), False, "fast")
    solved, chart = matchup.solved, map_of(matchup)
    (choice,) = chart["choices"]
    assert chart["scores"][chart["down"]["now"], chart["across"]["now"]] == solved.score
    for cell in np.ndindex(chart["scores"].shape):
        readings = chart["down"]["readings"][cell[0]], chart["across"]["readings"][cell[1]]
        position = solved.contest.locate(referee.state(at | dict(zip(keys, readings, strict=True))))
        advice = advice_at(solved, position)
        assert chart["scores"][cell] == advice.score
        assert choice["moves"][choice["picks"][cell]] == str(next(iter(advice.mix)))
        assert choice["mixed"][cell] == (len(advice.mix) > 1)
