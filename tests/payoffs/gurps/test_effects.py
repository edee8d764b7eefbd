"""Effects, conditions, the settings for levels and damage, and wounds that players place."""

import json
from pathlib import Path

import pytest

from payoffs import Campaign, Effect, Game, Side, SizeupError
from payoffs.contest.dice import Given
from payoffs.gurps.effects import made_up_effect
from payoffs.notation.habit_text import read_trigger
from solver.engine.backward_induction import solve_contest

CASES = json.loads((Path(__file__).parents[2] / "data/sides-values.json").read_text())["effects"]
CAMPAIGN = Campaign(
    """
    [effects]
    stun = { cost = 1, stagger = 2 }
    gouge = { cost = 1, daze = 4, lasts = 2 }
    wrench = { cost = 1, disarm = true, lasts = "fight" }
    throw = { cost = 0, riposte = 3, accuracy = -3 }
    chink = { cost = 1, pierce = 3 }
    brace = { cost = 1, soak = 2 }
    nerve = { cost = 1, ht-only = true, riposte = 2 }

    [styles.Stiff]
    difficulty = "easy"
    maneuvers = { Lunge = "3/0", Tap = "2/0+stun" }
    """
)
STUNS = Campaign("effects = {stun = {cost=1, stagger=2}, gouge = {cost=1, daze=4, lasts=2}}")
HIT, MISS = 3, 18


def referee(you="easy 16", foe="easy 16", contest="fight", campaign=CAMPAIGN, **rules):
    return Game.of(campaign, contest=contest, rules=rules).referee(you, foe)


def turn(judge, state, slips, rolls=(HIT, HIT), takes=("", "")):
    moves = tuple(judge.moves[side].read(slip) for side, slip in enumerate(slips.split()))
    for side in Side:
        judge.moves[side].check(moves[side], state)
    return judge.play(state, moves, Given(rolls), takes)


def dealt(played):
    return [facts["dealt"] for facts in played.facts]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["campaign"].split("\n")[0])
def test_reference_values(case):
    _, you, foe, *options = case["args"]
    rules = dict(option.split("=") for option in options if "=" in option)
    contest = Game.of(Campaign(case["campaign"]), rules=rules).tables(you, foe)
    assert solve_contest(contest).score == pytest.approx(case["score"], abs=1e-6)


def test_swapping_the_fighters_mirrors_the_score():
    pair = "easy 12 st 2 ht 3 weapon 1", "easy 9 st 3 ht 3 armor 1"
    contests = (referee(*two, campaign=STUNS, bank="next-turn") for two in (pair, pair[::-1]))
    assert sum(solve_contest(each.contest()).score for each in contests) == pytest.approx(1)


def test_a_condition_counts_down_and_a_new_one_replaces_it():
    judge = referee()
    state, seen = judge.state(), []
    for slip in ("0/0+gouge", "0/0", "0/0", "0/0+gouge", "0/0+wrench", "0/0", "0/0+stun", "0/0"):
        played = turn(judge, state, f"{slip} 0/0")
        state = played.state
        seen.append(played.facts[1]["condition"])
    assert " ".join(seen) == "gouge:2 gouge:1 none gouge:2 wrench wrench stun none"
    assert turn(judge, state, "0/0+stun 0/0", (MISS, HIT)).facts[1]["condition"] == "none"


def test_daze_and_accuracy_move_the_roll_and_disarm_the_damage():
    judge = referee("easy 16 weapon 3", "easy 16 weapon 3")
    state = judge.state({"condition": "gouge", "foe_condition": "wrench"})
    played = turn(judge, state, "2/2+throw 4/0")
    assert played.facts[0]["effective_skill"] == 16 - 4 - 3 + 2
    assert dealt(played) == [5, 4]


def test_soak_comes_before_pierce_which_stops_at_no_armor():
    judge = referee(foe="easy 16 armor 2")
    assert dealt(turn(judge, judge.state(), "3/0+chink 0/0+brace"))[0] == 2
    assert dealt(turn(judge, judge.state(), "3/0+chink 0/0"))[0] == 3


def test_nothing_lessens_a_riposte_not_even_another_in_boxing():
    judge = referee("easy 16 armor 9", contest="boxing")
    assert dealt(turn(judge, judge.state(), "0/0+throw 0/0+nerve", (MISS, MISS))) == [3, 2]


def test_a_riposte_is_plain_damage_beside_a_blow_at_ht():
    judge = referee()
    played = turn(judge, judge.state(), "3/0+nerve 4/0", (HIT, MISS))
    assert played.facts[1]["left"] == {"st": 8, "ht": 7}


def test_a_stagger_lowers_the_level_for_the_look_and_the_bank_but_not_its_cap():
    judge = referee(bank="any-time")
    state = judge.state({"condition": "stun", "bank": 3})
    assert turn(judge, state, "0/0 4/0").state["bank"] == 4
    played = turn(judge, state, "2/0 3/0")
    assert (played.state["bank"], played.sees) == (3, Side.FOE)
    with pytest.raises(SizeupError, match="level is 2 under stun and his bank 3"):
        turn(judge, state, "6/0 0/0")


def test_one_who_can_afford_nothing_of_his_style_plays_0_0_and_only_then():
    judge = referee("stiff 12", "stiff 12", repertoire="named")
    contest = judge.tables()
    options = [
        contest.options(Side.YOU, contest.position(condition=c).phase) for c in ("none", "stun")
    ]
    assert [list(map(str, each)) for each in options] == [["3/0", "2/0+stun"], ["0/0"]]
    assert judge.moves[0].objection(options[1][0], judge.state())


def test_every_position_can_be_asked_for_as_it_is_shown():
    judge = referee("easy 8 st 2 ht 2", "easy 8 st 2 ht 2", campaign=STUNS, bank="next-turn")
    contest = judge.contest()
    for phase in range(contest.phases):
        position = contest.start._replace(phase=phase)
        assert judge.state(contest.shown(position)) == contest.readings(position)


def test_a_habit_may_turn_on_a_condition():
    contest = referee("easy 8", "easy 8", campaign=STUNS).contest()

    def when(text, key):
        fits = read_trigger(text, contest, Side.FOE, ("A", "B")).fits[0]
        return {contest.gauges[key].shown(n) for n in contest.gauges[key].readings[fits]}

    assert when("he is stunned", "foe_condition") == {"stun"}
    assert when("foe gouged", "condition") == {"gouge:1", "gouge:2"}
    assert when("not condition", "foe_condition") == {"none"}


def test_a_race_says_which_keys_it_leaves_out():
    notes = Game.of(CAMPAIGN, contest="race").rules.notes("race")
    assert [note.split(", ")[1].split()[0] for note in notes] == ["disarm", "ht-only"]
    judge = referee(contest="race")
    assert dealt(turn(judge, judge.state(), "0/0+nerve 0/0", (MISS, MISS))) == [2, 0]
    with pytest.raises(SizeupError, match="wrench can do nothing in this contest"):
        judge.moves[0].read("1/0+wrench")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lasts = 0", 'lasts must be from 1 to 200 turns, or "fight"'),
        ("lasts = 2", "lasts needs a condition"),
        ("stager = 1", "Did you mean 'stagger'"),
        ("daze = -1", "from 0 to 40"),
        ("disarm = 2", "true or false"),
    ],
)
def test_a_bad_effect_is_refused_with_its_line(line, message):
    with pytest.raises(SizeupError, match=f"line 4.*{message}"):
        Campaign(f"[effects.x]\ncost = 1\nsoak = 1\n{line}\n")


def test_an_effect_made_up_in_text():
    effect = made_up_effect("Stagger = 2, disarm accuracy=-1,lasts=fight,cost=3")
    assert effect == Effect(effect.name, 3, stagger=2, disarm=True, accuracy=-1, lasts="fight")
    assert made_up_effect("stagger 2, disarm, accuracy -1, lasts fight, cost: 3") == effect
    assert made_up_effect(effect.text).does == effect.does
    for text in ("daze", "daze=1,daze=2", "cost=1", "dase=1", ""):
        with pytest.raises(SizeupError):
            made_up_effect(text)


def test_the_level_and_the_damage_follow_their_settings():
    rules = {"hard-divisor": 2.2, "base-tactical": 1, "attack-damage": "1/2", "base-damage": 2}
    judge = referee("hard 11", "skill 11 tactical 3", **rules)
    assert [fighter.facts["tactical"] for fighter in judge.fighters] == [6, 3]
    assert dealt(turn(judge, judge.state(), "5/1 0/3")) == [4, 2]
    with pytest.raises(SizeupError, match="from 1 to 40"):
        referee(easy_divisor=0)


@pytest.mark.parametrize("campaign", [None, CAMPAIGN])
def test_a_victims_split_is_kept_through_later_turns(campaign):
    judge = referee("easy 16 st 5 ht 5", campaign=campaign)
    played = turn(judge, judge.state(), "0/0 4/0", takes=("1 st 3 ht", ""))
    assert played.facts[0]["left"] == {"st": 4, "ht": 2}
    played = turn(judge, played.state, "0/0 4/0")
    assert (played.facts[0]["left"], played.ending) == ({"st": 1, "ht": 1}, None)
    played = turn(judge, played.state, "0/0 1/0", takes=("st", ""))
    assert (played.facts[0]["left"], played.ending.result) == ({"st": 0, "ht": 1}, "loss")


def test_a_split_may_drop_him_and_may_not_move_a_blow_off_ht():
    judge = referee("easy 16 st 3")
    played = turn(judge, judge.state(), "0/0 4/0", takes=("4 st", ""))
    assert (played.facts[0]["left"], played.ending.result) == ({"st": 0, "ht": 10}, "loss")
    with pytest.raises(SizeupError, match="2 of it must go on HT"):
        turn(judge, judge.state(), "0/0 2/0+nerve", takes=("1 st 1 ht", ""))


def test_advice_follows_his_real_ht():
    judge = referee("easy 8 st 3 ht 3", "easy 8 st 3 ht 3", campaign=None, ht_only=0)
    hurt, _ = judge.hurt(judge.state(), Side.YOU, "2 ht")
    alike = referee("easy 8 st 3 ht 1", "easy 8 st 3 ht 3", campaign=None, ht_only=0)
    score = solve_contest(judge.contest(hurt)).score
    assert score == pytest.approx(solve_contest(alike.contest()).score)
    assert score < solve_contest(judge.contest(judge.state({"damage": 2}))).score


def test_damage_and_healing_from_outside():
    judge = referee("easy 16 st 4 ht 4 damage 2", campaign=None)
    assert judge.state({"damage": 0})["damage"] == 0
    state, ending = judge.hurt(judge.state(), Side.YOU, "3")
    assert (ending, "ST 1, HT 2" in judge.commentary.describe(state)) == (None, True)
    assert "ST 2, HT 4" in judge.commentary.describe(judge.heal(state, Side.YOU, "3"))
    assert "ST 3, HT 2" in judge.commentary.describe(judge.heal(state, Side.YOU, "2 st"))
    assert judge.hurt(state, Side.YOU, "1 st")[1].result == "loss"
    with pytest.raises(SizeupError, match="nothing to heal"):
        judge.heal(state, Side.FOE, "1")


def told(judge, at, slips, rolls=(HIT, HIT)):
    state = judge.state(at)
    moves = tuple(judge.moves[side].read(slip) for side, slip in enumerate(slips.split()))
    played = judge.play(state, moves, Given(rolls))
    return " ".join(judge.commentary.tell(state, moves, played)), played.why


@pytest.mark.parametrize(
    ("at", "slips", "rolls", "said"),
    [
        ({"condition": "gouge"}, "2/2+throw 4/0", (9, 9), "-5 (-3 for throw, -4 under gouge)"),
        ({"condition": "wrench"}, "4/0 4/0", (9, 9), "hits for 2 (-3 under wrench)"),
        ({}, "3/0+chink 4/0", (9, 9), "hits for 6 (+2 for chink)"),
        ({}, "4/0 3/0+brace", (9, 9), "hits for 3 (-2 against brace)"),
        ({}, "3/0+nerve 4/0", (9, 18), "hits for 4 (on HT for nerve)"),
        ({}, "3/0+nerve 4/0", (9, 18), "misses, into a riposte for 2"),
        ({}, "3/0+stun 4/0", (9, 9), "suffers stun (tactical level -2) for 1 turn"),
    ],
)
def test_the_commentary_says_what_changed_a_number(at, slips, rolls, said):
    assert said in told(referee("easy 16 weapon 3", "easy 16 armor 2"), at, slips, rolls)[0]


@pytest.mark.parametrize(
    ("rule", "bank", "slip", "said"),
    [
        ("any-time", 0, "1/1", "banks the 2 that he held back."),
        ("any-time", 3, "1/1", "holds back 2, but his bank is full at 4."),
        ("any-time", 3, "5/0", "spends 1 banked point."),
        ("next-turn", 3, "5/0", "spends 1 banked point, and the rest lapses."),
        ("next-turn", 3, "4/0", "lets his bank of 3 lapse."),
    ],
)
def test_the_commentary_says_why_a_bank_changed(rule, bank, slip, said):
    text, _ = told(referee(bank=rule), {"bank": bank}, f"{slip} 4/0")
    assert text.endswith(f"easy 16 (you) {said}")


@pytest.mark.parametrize("bank", [1, 3])
def test_a_turn_s_reasons_are_the_same_from_any_bank(bank):
    _, why = told(referee(bank="next-turn"), {"bank": bank}, "5/0 1/1")
    assert why == (
        "easy 16 (you) spends 1 banked point.",
        "easy 16 (foe) holds back 2 for his bank, for next turn only.",
    )


def test_a_plain_turn_needs_no_reasons():
    assert told(referee(bank="any-time"), {"bank": 2}, "4/0 2/2")[1] == ()


def test_a_roll_that_nobody_noted_is_told_as_its_range():
    judge = referee()
    state, moves = judge.state(), (judge.moves[0].read("4/0"), judge.moves[1].read("4/0"))
    played = judge.play(state, moves, Given(["3-16", 17], ranges=True))
    lines = judge.commentary.tell(state, moves, played, heard_calls=True)
    assert lines[:2] == [
        "easy 16 (you) rolls 3-16 and hits for 4.",
        "easy 16 (foe) rolls 17 and misses.",
    ]
