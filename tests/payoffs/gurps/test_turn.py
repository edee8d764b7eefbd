"""One turn with given dice: the text's worked examples, and our rulings."""

import runpy
from pathlib import Path

import pytest

from payoffs import Campaign, Fighter, Game, Maneuver, Side, SizeupError
from payoffs.contest.dice import Given
from solver import solve


def play(you, foe, move, foe_move, rolls=(3, 3), contest=None, at=None, campaign="", **rules):
    referee = Game.of(Campaign(campaign), contest=contest, rules=rules).referee(you, foe)
    state, moves = (
        referee.state(at),
        (referee.moves[Side.YOU].read(move), referee.moves[Side.FOE].read(foe_move)),
    )
    for side in Side:
        referee.moves[side].check(moves[side], state)
    return referee.play(state, moves, Given(rolls))


def both(played, fact):
    return [facts[fact] for facts in played.facts]


def test_tactical_levels():
    levels = [Fighter.parse(text).tactical for text in ("masque", "louie", "average 14", "easy 3")]
    assert levels == [6, 4, 4, 0]


def test_the_feint_against_the_cringe():
    played = play("masque", "louie", "4/2", "Combat Cringe", (7, 14))
    assert both(played, "modifier") == [0, -2]
    assert both(played, "dealt") == [4, 1]
    assert played.sees is None


def test_holding_back_gives_louie_the_look():
    assert play("louie", "masque", "2/1", "2/4", (18, 18)).sees is Side.YOU


def test_louie_cannot_play_six_nothing():
    with pytest.raises(SizeupError, match="cannot play 6/0: it takes 6 points"):
        play("louie", "masque", "6/0", "6/0")


def test_a_name_needs_its_skill_even_with_the_points():
    with pytest.raises(SizeupError, match="Spinning Squirrel Kick: it needs skill 14"):
        play("masque tactical 8", "louie", "spinning squirrel kick", "4/0")
    assert play("masque tactical 8", "louie", "6/1", "4/0").facts[0]["dealt"] == 6


@pytest.mark.parametrize(
    ("moves", "rolls", "dealt"),
    [(("5/0", "3/1"), (3, 3), [2, 0]), (("5/0", "4/0"), (18, 3), [0, 4])],
)
def test_the_boxing_examples(moves, rolls, dealt):
    assert both(play("anvil", "goldstein", *moves, rolls, "boxing"), "dealt") == dealt


@pytest.mark.parametrize(
    ("skill", "roll", "rule", "hit"),
    [
        (30, 16, "hit", True),
        (30, 17, "hit", False),
        (2, 4, "hit", True),
        (2, 5, "hit", False),
        (2, 3, "miss", False),
        (3, 4, "miss", True),
    ],
)
def test_the_ends_of_the_dice(skill, roll, rule, hit):
    played = play(f"skill {skill} tactical 0", "easy 3", "0/0", "0/0", (roll, 9), under_three=rule)
    assert played.facts[0]["hit"] is hit


@pytest.mark.parametrize(
    ("reading", "move", "foe_move", "sees"),
    [
        ("most-held", "3/0", "2/0", Side.YOU),
        ("least-used", "3/0", "2/0", Side.FOE),
        ("smallest-share", "3/0", "2/0", None),
        ("smallest-share", "4/0", "3/0", Side.YOU),
        ("least-used", "5/0", "4/0", Side.YOU),
        ("most-held", "5/0", "3/0", None),
        ("off", "0/0", "4/0", None),
    ],
)
def test_the_readings_of_sizing_up(reading, move, foe_move, sees):
    assert play("masque", "louie", move, foe_move, sizing_up=reading).sees is sees


@pytest.mark.parametrize(
    ("rules", "bank", "move", "after"),
    [
        ({"bank": "next-turn"}, 3, "4/0", 2),
        ({"bank": "next-turn"}, 3, "7/0", 0),
        ({"bank": "any-time"}, 3, "7/0", 2),
        ({"bank": "any-time"}, 3, "0/0", 6),
        ({"bank": "any-time", "bank-cap": 8}, 3, "0/0", 8),
    ],
)
def test_banking(rules, bank, move, after):
    assert play("masque", "louie", move, "4/0", at={"bank": bank}, **rules).state["bank"] == after


def test_ht_only_drops_a_fighter_with_st_to_spare():
    played = play("hard 16", "hard 15 ht 5", "5/0+ht-only", "7/0", ht_only=3)
    assert (played.ending.result, played.state["ht_damage"]) == ("win", 0)


def test_the_damage_formula():
    crush = "[effects.crush]\ncost = 2\nextra-damage = 3"
    fighters = "hard 13 weapon 2", "easy 16 armor 1"
    played = play(*fighters, "3/1+crush", "1/3", campaign=crush, defense_absorbs=1)
    assert both(played, "dealt") == [3 + 2 + 3 - 1 - 3, 1]


def test_a_tied_effect_stays_with_its_maneuver():
    campaign = """
        effects.crush = { cost = 2, extra-damage = 3, open = false }
        styles.bear = { difficulty = "hard", maneuvers = { hug = "3/0+crush" } }
    """
    assert play("bear 12", "louie", "hug", "4/0", campaign=campaign).facts[0]["dealt"] == 6
    for fighter, move in [("bear 12", "4/0+crush"), ("hard 12", "3/0+crush")]:
        with pytest.raises(SizeupError, match="only with the named maneuvers"):
            play(fighter, "louie", move, "4/0", campaign=campaign)


@pytest.mark.parametrize(
    ("contest", "at", "rolls", "result", "how"),
    [
        ("fight", {"damage": 18, "foe_damage": 18}, (3, 3), "draw", "double knock-out"),
        ("boxing", {"turn": 15, "damage": 3}, (3, 3), "loss", "decision"),
        ("boxing", {"turn": 15, "damage": 2}, (3, 3), "draw", "level cards"),
        ("pursuit", {"tally": 3}, (3, 3), "win", "escape"),
        ("pursuit", {"turn": 10}, (3, 3), "loss", "no escape"),
        ("tug", {"tally": -1}, (18, 3), "loss", "lead"),
        ("tug", {"turn": 10, "tally": 2}, (3, 3), "draw", "time"),
        ("race", {"tally": 7, "foe_tally": 10}, (3, 3), "loss", "finish"),
        ("race", {"turn": 10}, (3, 3), "win", "lead at time"),
    ],
)
def test_how_each_contest_ends(contest, at, rolls, result, how):
    assert play("masque", "louie", "6/0", "4/0", rolls, contest, at).ending[1:] == (result, how)


def test_the_tally_of_a_pursuit_stops_at_zero():
    assert (
        play("masque", "louie", "6/0", "4/0", (18, 3), "pursuit", {"tally": 1}).state["tally"] == 0
    )


def test_the_plain_rule_in_a_few_lines_has_the_same_score(capsys):
    runpy.run_path(Path(__file__).parents[3] / "examples/plain_rule.py")
    score = solve(Game.of().tables("hard 13", "easy 16")).score
    assert capsys.readouterr().out == f"{score:.7f}\n" == "0.9655996\n"


@pytest.mark.parametrize(
    ("contest", "at", "clock", "pools", "tags"),
    [
        ("fight", {"damage": 11, "sees": "foe"}, "Turn 4", [[1, 8], [10, 10]], "has the look"),
        ("boxing", {"round": 2}, "Round 2 of 3, turn 6 of 15", [[10, 10], [10, 10]], ""),
        ("pursuit", {"tally": 2, "turn": 3}, "Turn 3 of 10", [[2], []], "fleeing pursuing"),
        ("tug", {"tally": -2}, "Turn 1 of 10", [[0], [2]], ""),
        ("race", {"tally": 3, "foe_tally": 5}, "Turn 1 of 10", [[3], [5]], ""),
    ],
)
def test_every_contest_tells_its_clock_and_statuses(contest, at, clock, pools, tags):
    referee = Game.of(contest=contest).referee("masque", "louie")
    state = referee.state(at)
    statuses = referee.statuses(state)
    assert referee.clock(state, turns_played=3)["text"] == clock
    assert [[pool["left"] for pool in each["pools"]] for each in statuses] == pools
    assert " ".join(tag for each in statuses for tag in each["tags"]) == tags


def test_two_who_share_a_name_are_told_apart_by_their_sides():
    judge = Game.of().referee("hard 10", "hard 10")
    start, moves = judge.state(), (Maneuver(5, 0), Maneuver(4, 1))
    told = judge.commentary.tell(start, moves, judge.play(start, moves, Given([7, 18])), True)
    assert told == [
        "hard 10 (you) rolls 7 and hits for 5.",
        "hard 10 (foe) rolls 18 and misses.",
        "hard 10 (foe) takes 5 on ST.",
    ]
