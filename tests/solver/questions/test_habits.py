import pytest

from payoffs.contest.contest import Side
from payoffs.game import Game
from payoffs.notation.habit_text import read_habit
from payoffs.text.errors import SizeupError
from solver.engine.response import best_response
from solver.fights.advice import as_mix
from solver.fights.checks import simulate
from solver.questions.exploit import exploit, habit_strategy

DUEL = {"you": "skill 2", "foe": "skill 2", "contest": "traveller", "rules": {"rounds": 2}}


def habit(text, you="louie", foe="masque", **settings):
    game = Game.of(**settings)
    referee = game.referee(you, foe)
    contest = referee.tables()
    clauses = read_habit([text], referee, contest, Side.FOE, game.temperaments, list).clauses
    return habit_strategy(clauses, game, referee, contest, Side.FOE)


def plays(strategy, **readings):
    position = strategy.contest.position(**readings)
    mix = as_mix(strategy.contest.options(Side.FOE, position.phase), strategy.mix(position))
    return {str(move): chance for move, chance in mix.items()}


def test_the_other_parts_share_the_chance_of_what_he_cannot_afford():
    banker = habit("8/0 50%, 4/0 30%, 0/0 20%", rules={"bank": "next-turn"})
    assert plays(banker) == pytest.approx({"4/0": 0.6, "0/0": 0.4})
    assert plays(banker, foe_bank=2) == pytest.approx({"8/0": 0.5, "4/0": 0.3, "0/0": 0.2})


@pytest.mark.parametrize(
    "text",
    [
        "6/0; 3/3 when hurt 6; 0/6 when hurt 12",
        "0/6 when hurt 12; 3/3 when hurt 6; else 6/0",
    ],
)
def test_a_special_case_wins_in_either_order(text):
    played = [plays(habit(text), foe_damage=damage) for damage in (5, 6, 11, 12)]
    assert played == [{"6/0": 1}, {"3/3": 1}, {"3/3": 1}, {"0/6": 1}]


def test_a_part_with_only_a_blow_keeps_the_usual_defence():
    duellist = habit("haymaker, parry; slap when hurt 5", **DUEL)
    assert plays(duellist, attacker="foe", foe_damage=5) == {"Slap": 1}
    assert plays(duellist, attacker="you", foe_damage=5) == {"Parry": 1}


@pytest.mark.parametrize("text", ["6/0 70%, 3/3 30%", "tactician"])
def test_he_is_blind_even_with_the_look(text):
    blind = habit(text)
    position = blind.contest.position(sees="foe", damage=18, foe_damage=18)
    for seen in range(len(blind.contest.options(Side.YOU, position.phase))):
        assert blind.reply(position, seen).tolist() == blind.mix(position).tolist()


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("8/0", {"rules": {"bank": "next-turn"}}, "no maneuver at the start"),
        ("6/0 when hurt < 4", {}, "no maneuver at .*foe's damage 4"),
        ("haymaker", DUEL, "no defence"),
        ("sweep kick, block", DUEL, "no blow at .*prone"),
        ("6/0; 3/3", {}, "'6/0' would never be followed"),
        ("6/0; 3/3 when hurt 9 and hurt < 4", {}, "never hold together"),
    ],
)
def test_a_habit_with_a_hole_or_a_dead_part_is_refused(text, settings, message):
    with pytest.raises(SizeupError, match=message):
        habit(text, **settings)


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("6/0; 0/6 when hurt 12", {}),
        ("4/0 60%, 3/3 40%", {"rules": {"bank": "next-turn"}}),
        ("berserker; cautious when ahead", {"contest": "tug"}),
        ("haymaker, snap kick, block", DUEL),
    ],
)
def test_exploiting_gains_on_safe_play_and_risks_more(text, settings):
    found = exploit(habit=text, **{"you": "louie", "foe": "masque", **settings})
    assert found.if_he_adapts - 1e-8 <= found.perfect_score <= found.safe_score + 1e-8
    assert found.safe_score <= found.score + 1e-8
    assert found.win + found.draw / 2 == pytest.approx(found.score, abs=1e-7)


def test_dice_agree_with_the_score():
    text = "6/0; 0/6 when hurt 12"
    his, referee = habit(text), Game.of().referee("louie", "masque")
    response = best_response(his.contest, his)
    rolled = simulate(referee, referee.state(), (response.strategy, his), 3000, seed=1)
    assert rolled == pytest.approx(exploit("louie", "masque", text).score, abs=0.025)
