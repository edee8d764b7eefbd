import json
import pickle
import random
import re
from pathlib import Path

import pytest

import sizeup as library
from payoffs import Campaign, Game, Side
from payoffs.contest.dice import Given, thrown
from payoffs.gurps.orders import orders_in
from payoffs.positions.position import FightPosition
from solver.fights.open_fight import open_fight
from solver.questions.setup import Setup
from solver.questions.temperaments import tempered

VALUES = json.loads((Path(__file__).parents[1] / "data/sides-values.json").read_text())
HERO, THUG, BOSS = "hard 8 st 4 ht 3", "easy 9 st 2 ht 2", "average 10 st 3 ht 2"
EFFECTS = Campaign("""
[effects.stun]
cost = 1
stagger = 2
[effects.throw]
cost = 0
riposte = 2
accuracy = -2
""")
GAUNTLETS = {
    "rest": (HERO, f"2x {THUG} then {BOSS}", {"rules": {"rest": 1, "bank": "next-turn"}}),
    "both": (f"{THUG} and {BOSS} then {THUG}", f"{BOSS} then 2x {THUG}", {"rules": {"turns": 3}}),
    "aimed": (f"{HERO} damage 1", f"{THUG} then 2x {THUG}", {"rules": {"ht-only": 1, "rest": 2}}),
    "effects": (HERO, f"{THUG} and {BOSS} then {THUG}", {"campaign": EFFECTS}),
}


@pytest.mark.parametrize("case", VALUES["lines"] + VALUES["brawls"], ids=lambda c: c["args"][2])
def test_the_reference_values(sizeup, case):
    answer = sizeup.json(case["args"])
    assert answer["exact"] is True
    assert answer["score"] == pytest.approx(case["score"], abs=1e-6)
    assert answer["waves"][-1]["cleared"] == pytest.approx(answer["win"], abs=1e-9)


@pytest.mark.parametrize("name", GAUNTLETS)
def test_verify_agrees(name):
    you, foe, terms = GAUNTLETS[name]
    assert library.verify(you, foe, fights=300, **terms).passed


@pytest.mark.parametrize("name", GAUNTLETS)
def test_swapping_the_sides_mirrors_the_score(name):
    you, foe, terms = GAUNTLETS[name]
    scores = (Setup(**terms).matchup(*pair).solved.score for pair in ((you, foe), (foe, you)))
    assert sum(scores) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("name", GAUNTLETS)
def test_the_dice_go_where_the_tables_lead(name):
    you, foe, terms = GAUNTLETS[name]
    matchup, rng = Setup(**terms).matchup(you, foe), random.Random(1)
    referee, contest, state = matchup.referee, matchup.contest, matchup.state
    for _ in range(120):
        position = contest.locate(state)
        assert contest.readings(position) == state == referee.state(contest.shown(position))
        places = [rng.randrange(count) for count in contest.turns[position.phase].cells.shape]
        moves = tuple(contest.options(side, position.phase)[places[side]] for side in Side)
        for move, known in zip(moves, referee.at(state).moves, strict=True):
            assert known.read(str(move)) == move
            known.check(move, state)
        played = referee.play(state, moves, thrown(rng))
        entries = contest.outcomes.entries(contest.turns[position.phase].cells[tuple(places)])
        boards = contest.after[position.board, contest.outcomes.event[entries]]
        if played.ending:
            assert contest.boards + contest.endings.index(played.ending) in boards
        else:
            board, phase = contest.locate(played.state)
            entry = next(part for part in contest.parts if board in part.boards).entry
            named = contest.outcomes.phase[entries][boards == board].tolist()
            assert phase in [entry.get(each, each) for each in named]
        state = matchup.state if played.ending else played.state


def test_a_later_position_is_the_fight_that_is_left():
    whole = f"2x {THUG} then {BOSS}"
    last = library.advise(HERO, whole, foe_wave=2, damage=2, foe_damage=1)
    assert last.score == pytest.approx(library.advise(HERO, BOSS, damage=2, foe_damage=1).score)
    assert [wave["reached"] for wave in last.waves] == [1, 1]
    one_down = library.advise(HERO, whole, foe_damage="down,1")
    rest = library.advise(HERO, f"{THUG} damage 1 then {BOSS}")
    assert one_down.score == pytest.approx(rest.score)
    fight = open_fight(Game.of(), HERO, whole)
    later = FightPosition.of(fight.start.referee, {"foe_damage": "down,1"})
    assert fight.score(fight.start).value != fight.score(later).value == pytest.approx(rest.score)


def test_a_referee_can_be_pickled_where_it_stands():
    referee = Setup(foe_damage="down,1").matchup(HERO, f"{THUG} and {BOSS}").referee
    again = pickle.loads(pickle.dumps(referee))
    assert (again.fighters, again.moves[Side.FOE].owner) == (referee.fighters, BOSS)


def test_a_full_rest_leaves_each_fight_on_its_own():
    each = library.advise(HERO, BOSS, rules={"draw": 0}).score
    answer = library.advise(HERO, f"{BOSS} then {BOSS}", rules={"draw": 0, "rest": 9})
    assert [wave["cleared"] for wave in answer.waves] == pytest.approx([each, each**2])


def test_the_later_attacker_leaves_his_condition():
    text = "[effects.stun]\ncost = 1\nstagger = 1\n[effects.gouge]\ncost = 1\ndaze = 4\n"
    referee = Game.of(Campaign(text)).referee("hard 12", "2x easy 12")
    said = "6/0 at 1", "2/0+stun; 2/0+gouge"
    moves = tuple(known.read(move) for known, move in zip(referee.moves, said, strict=True))
    for rolls, word in (([9, 9, 9], "gouge"), ([5, 6, 7], "gouge"), ([9, 9, 18], "stun")):
        played = referee.play(referee.state(), moves, Given(rolls))
        assert [each["roll"] for side in played.facts for each in side["members"]] == rolls
        assert played.state["condition"] == referee.state({"condition": word})["condition"]


def test_the_report_says_how_far_he_gets(sizeup):
    lines = sizeup.text(["advise", HERO, f"{THUG} and {BOSS} then {BOSS}"]).splitlines()
    assert lines[0] == f"Play 4/0 at {BOSS}."
    assert any(line.split()[:3] == ["Wave", "Reach", "it"] for line in lines)
    assert max(map(len, lines)) <= 80


def test_namesakes_who_differ_are_told_apart(sizeup):
    text = " ".join(sizeup.text(["advise", HERO, "louie st 1 ht 2 and louie st 2 ht 2"]).split())
    assert re.search(r"Louie #1 is [\w ]+ st 1 ht 2 and [\w ]+ #2 is [\w ]+ st 2 ht 2", text)


def test_the_json_keeps_its_keys_and_adds_the_side(sizeup):
    alone, answer = (sizeup.json(["advise", HERO, foe]) for foe in (THUG, f"2x {THUG} then {BOSS}"))
    assert {key: type(answer[key]) for key in alone} == {k: type(v) for k, v in alone.items()}
    assert answer["foe"]["skill"] == 9
    assert [[each["skill"] for each in wave] for wave in answer["foe"]["side"]] == [[9, 9], [10]]
    assert answer["foe"]["mix"][0]["maneuver"].count(";") == 1


def test_a_large_brawl_is_an_estimate_and_says_so(sizeup):
    line = ["advise", "4x easy 12 st 3 ht 3", "4x average 10 st 3 ht 3", "--fights", 300]
    answer = sizeup.json(line)
    low, high = answer["interval"]
    assert (answer["exact"], answer["fights"]) == (False, 300)
    assert low < answer["score"] < high
    assert re.match(r"Estimate: you score about \d+%, likely \d+% to \d+%", sizeup.text(line))


@pytest.mark.parametrize("sides", [(f"2x {THUG} then {BOSS}", HERO), (HERO, f"{THUG} and {BOSS}")])
def test_a_campaigns_temperament_binds_every_member(sides):
    game = Game.of(Campaign('[temperaments.wary]\nmaneuvers = ["*/1", "0/2"]\n'))
    referee = game.referee(*sides)
    kept = tempered(game, referee, referee.contest(), Side.YOU, "wary")
    moves = (move for phase in range(kept.phases) for move in kept.options(Side.YOU, phase))
    played = {order.maneuver for move in moves for order in orders_in(move)}
    assert {str(maneuver) for maneuver in played if maneuver.defense != 1} == {"0/2"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("resolve masque '2x louie' 6/0 '4/0; 4/0'", "say whom"),
        ("resolve masque '2x louie' '6/0 at 3' '4/0; 4/0'", "is nobody who is standing"),
        ("resolve masque '2x louie' '5/0 at 1' '4/0; 4/0'", "spend all 6 points"),
        ("resolve masque '2x louie' '6/0 at 1' 4/0", "one for each who stands"),
        ("advise masque '2x louie' --sees you", "nobody sizes up or banks"),
        ("advise masque '2x louie' --foe-damage 1,2,3", "that wave has 2 fighters"),
        ("advise masque '2x louie' --foe-damage down,19", "nobody of that wave standing"),
        ("advise masque 'louie then louie' --wave 2", "give --foe-wave"),
        ("advise masque 'louie then louie' --foe-wave 3", "from 1 to 2"),
        ("advise masque 'louie then louie' --tally 3", "--tally does not apply"),
        ("advise masque louie --fights 100", "estimate of a whole brawl"),
        ("advise masque '2x louie' --plot map.png", "takes no side of several"),
        ("exploit masque '2x louie' --habit 4/0", "this takes one fighter"),
        ("matrix '4x masque' '4x louie'", "'sizeup advise' gives an estimate"),
        ("advise '8x hard 16 st 200 ht 200 armor 8' '8x hard 16 st 200 ht 200 armor 8'", "turns"),
    ],
)
def test_a_mistake_gets_a_line(sizeup, line, message):
    assert message in " ".join(sizeup.error(line).split())


@pytest.mark.parametrize("foe", ["{0}", "{0} then {0}", "2x {0}"])
def test_a_stand_off_is_a_draw(foe):
    plated, rules = f"{THUG} armor 9", {"min-damage": 0, "draw": 0.25}
    answer = library.advise(plated, foe.format(plated), rules=rules)
    assert (answer.score, answer.endless) == (pytest.approx(0.25), 1)
    rolled = library.advise(f"2x {plated}", foe.format(plated), rules=rules, fights=20)
    assert (rolled.score, rolled.endless) == (0.25, 1)
    assert library.verify(plated, foe.format(plated), rules=rules, fights=20).passed
