import random

import numpy as np
import pytest

from payoffs.contest.contest import Side
from payoffs.files.campaign import Campaign
from payoffs.game import Game
from payoffs.notation.habit_text import read_habit
from payoffs.text.disk import read_text
from payoffs.text.errors import SizeupError


def reader(you="louie", foe="masque", campaign="", **game):
    referee = Game.of(Campaign(campaign), **game).referee(you, foe)
    contest = referee.contest()
    return contest, lambda *texts: read_habit(
        texts,
        referee,
        contest,
        Side.FOE,
        Game.of().temperaments,
        lambda log: read_text(log).split(),
    )


FIGHT, read = reader()


def mix_of(habit):
    return {str(move): chance for move, chance in habit.clauses[-1].mix.items()}


@pytest.mark.parametrize(
    "text",
    [
        "6/0 70%, 3/3 30%",
        "70% 6/0, 30% 3/3",
        "70% 6/0 30% 3/3",
        "6/0 70% 3/3 30%",
        "6/0 70,3/3 30",
        "6 / 0: 0.7, 3 / 3 = 0.3",
        "6/0 0,7, 3/3 0,3",
        "6/0 70 %, 3/3",
        "FULL RESURFACING 70% and even-ice 30%.",
        "6/0 Full Resurfacing (70%) or 3/3 Even Ice (30%)",
        "always 6/0 70%, 3/3 30%, 0/6 0%",
    ],
)
def test_a_mix_reads_the_same_however_it_is_typed(text):
    assert mix_of(read(text)) == pytest.approx({"6/0": 0.7, "3/3": 0.3})


def test_rounded_thirds_and_bare_lists_share_equally():
    for text in ("6/0 33%, 5/1 33%, 4/2 33%", "6/0, 5/1 or feint and groin kick"):
        assert mix_of(read(text)) == pytest.approx(dict.fromkeys(["6/0", "5/1", "4/2"], 1 / 3))


def test_a_name_may_hold_the_grammars_own_words():
    style = '[styles.odd]\ndifficulty = "hard"\nmaneuvers = {"Duck, but Hit When Low 2" = "2/4"}'
    habit = reader(foe="odd 13", campaign=style)[1]("duck, but hit when low 2 25%, 6/0 if hurt")
    assert mix_of(habit) == {"2/4": 0.25, "6/0": 0.75}
    assert len(habit.clauses[0].conditions) == 1


@pytest.mark.parametrize(
    ("text", "gauge", "least", "most"),
    [
        ("0/6 when hurt 12", "foe_damage", 12, 18),
        ("if he has taken 12 damage then 0/6", "foe_damage", 12, 18),
        ("When wounds >= 12: 0/6", "foe_damage", 12, 18),
        ("0/6 once he's hurt by 12+", "foe_damage", 12, 18),
        ("0/6 when hurt", "foe_damage", 1, 18),
        ("0/6 when not hurt", "foe_damage", 0, 0),
        ("0/6 when hurt 50%", "foe_damage", 10, 18),
        ("0/6 when hurt 5\u201312", "foe_damage", 5, 12),
        ("0/6 when damage<5", "foe_damage", 0, 4),
        ("0/6 when damage over 5", "foe_damage", 6, 18),
        ("0/6 when damage 5 or less", "foe_damage", 0, 5),
        ("0/6 when damage = 5", "foe_damage", 5, 5),
        ("0/6 when his foe is hurt 10", "damage", 10, 18),
        ("0/6 when your damage is at most 3", "damage", 0, 3),
    ],
)
def test_conditions_are_told_from_the_owners_side(text, gauge, least, most):
    ((condition,),) = (clause.conditions for clause in read(text).clauses)
    readings = FIGHT.gauges[gauge].readings
    assert condition.fits[:, 0].tolist() == ((readings >= least) & (readings <= most)).tolist()


def test_the_look_and_a_lead_are_his_own():
    look = read("0/6 when he has the look").clauses[0].conditions[0]
    assert look.fits[0].tolist() == [turn.sees is Side.FOE for turn in FIGHT.turns]
    tug, read_tug = reader(contest="tug")
    ahead = read_tug("0/6 when ahead 2").clauses[0].conditions[0]
    assert np.array_equal(ahead.fits[:, 0], tug.gauges["tally"].readings <= -2)


def test_blows_and_defences_each_add_up_to_one():
    habit = reader("skill 2", "skill 2", contest="traveller", rules={"rounds": 1})[1](
        "haymaker 75%, push, snap kick, parry, stand up"
    )
    assert mix_of(habit) == {
        "Haymaker": 0.75,
        "Snap Kick": 0.25,
        "Push Away Blow": 0.5,
        "Parry": 0.5,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a habit is a maneuver"),
        ("6/0 70%, 3/3 20%", "add up to 90%"),
        ("6/0 100%, 3/3", "leaves nothing"),
        ("6/0 -5%, 3/3", "from 0% to 100%"),
        ("6/0, full resurfacing", "6/0 is given twice"),
        ("7/0", "takes 7 points"),
        ("even ise", "Did you mean 'Even Ice'"),
        ("berserk", "Did you mean 'berserker'"),
        ("cautious 50%, 6/0", "cannot be part of a mix"),
        ("0/6 when hrut 3", "Did you mean 'hurt'"),
        ("0/6 when hurt 19", "It runs from 0 to 18"),
        ("0/6 when hurt 3 4", "cannot read the amount"),
        ("0/6 when", "both what he plays and when"),
        ("0/6 when sees 2", "takes no number"),
        ("missing.json", "no such file"),
        ("6/0;" * 300, "at most 1,000"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(SizeupError, match=message):
        read(text)


def test_any_text_gives_a_habit_or_our_own_error():
    rng, habits = random.Random(1), 0
    pieces = ["6/0", "3/3", "even ice", "cautious", "50%", "0", "0%", "1,5", "-3", ",", ";", ":"]
    pieces += ["when", "if", "then", "hurt", "foe", "not", "sees", ">=", "and", "(", "\0", "\u0663"]
    for _ in range(2000):
        text = rng.choice([" ", " ", ""]).join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            clauses = read(text).clauses
        except SizeupError:
            continue
        habits += 1
        for clause in clauses:
            assert clause.temperament or sum(clause.mix.values()) == pytest.approx(1), text
    assert habits > 50
