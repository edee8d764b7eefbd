"""Sides of several: names, statuses, who falls, and that the dice and the tables agree."""

import pickle
import random
from collections import Counter
from itertools import product

import pytest

from payoffs import Campaign, Game, Side, SizeupError
from payoffs.contest.dice import Given, ways
from solver.engine.backward_induction import solve_contest
from solver.fights.matchup import perfect_odds

CAMPAIGN = Campaign(
    """
    [fighters]
    sora = { name = "Sora Vale", like = "hard 8 st 3 ht 3" }
    bram = { name = "Bram", like = "easy 9 st 2 ht 3" }
    orc = { name = "Orc", like = "easy 8 st 2 ht 2" }
    chief = { name = "Orc Chief", like = "easy 8 st 3 ht 2" }
    cat = { name = "Cat at Large", like = "easy 8 st 1 ht 1" }
    """
)
EFFECTS = Campaign(
    """
    effects.stun = { cost = 1, stagger = 1, daze = 3 }
    effects.throw = { cost = 1, riposte = 1, ht-only = true }
    """
)
HIT, MISS = 3, 18


def referee(you="sora and bram", foe="orc and chief and cat", **rules):
    return Game.of(CAMPAIGN, rules=rules).referee(you, foe)


def play(judge, state, yours, his, rolls):
    known = judge.at(state).moves
    moves = known[Side.YOU].read(yours), known[Side.FOE].read(his)
    played = judge.play(state, moves, Given(rolls))
    return played, judge.commentary.tell(state, moves, played)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("4/0 at orc; 2/0 at chief", "4/0 at 1; 2/0 at 2"),
        ("4/0 at ORC CHIEF, 2/0@chi", "4/0 at 2; 2/0 at 2"),
        ("4/0 at cat at large; 2/0 at #3", "4/0 at 3; 2/0 at 3"),
        ("4/0 at 2; 2/0at1", "4/0 at 2; 2/0 at 1"),
    ],
)
def test_a_target_is_a_number_or_any_telling_part_of_a_name(text, meant):
    known = referee().moves[Side.YOU]
    move = known.read(text)
    assert str(move) == meant
    assert known.read(known.label(move)) == move


def test_a_label_names_its_targets():
    known = referee().moves[Side.FOE]
    label = known.label(known.read("2/0 at 1; 1/1 at 2; 2/0 at 1"))
    assert label == "2/0 at Sora Vale; 1/1 at Bram; 2/0 at Sora Vale"


@pytest.mark.parametrize(
    ("text", "down", "said"),
    [
        ("4/0 at or; 2/0 at 1", "0", "'or' could be Orc or Orc Chief"),
        ("4/0 at troll; 2/0 at 1", "0", "nobody who is standing. Choose from Orc, Orc Chief or"),
        ("4/0 at orc; 2/0 at 2", "down", "Orc is down. Aim at Orc Chief or Cat at Large"),
        ("4/0 at 1; 2/0 at 2", "down", "Orc is down"),
        ("4/0; 2/0 at 1", "0", "say whom Sora Vale attacks: '4/0 at Orc'"),
    ],
)
def test_a_target_is_never_guessed(text, down, said):
    judge = referee()
    with pytest.raises(SizeupError, match=said):
        judge.at(judge.state({"foe_damage": down})).moves[Side.YOU].read(text)


def test_only_namesakes_are_numbered():
    judge = referee(foe="chief and 2x orc then orc")
    names = [status["name"] for status in judge.statuses(judge.state())]
    assert names == ["Sora Vale", "Bram", "Orc Chief", "Orc #2", "Orc #3", "Orc"]
    assert str(judge.moves[Side.YOU].read("4/0 at orc 3; 2/0 at chief")) == "4/0 at 3; 2/0 at 1"


def test_statuses_cover_every_wave_to_the_end():
    judge = referee("sora", "orc then chief damage 1 then orc", rest=1)

    def summary(state):
        return [(each["status"], each["damage"]) for each in judge.statuses(state)]

    assert summary(judge.state()) == [("up", 0), ("up", 0), ("waiting", 1), ("waiting", 0)]
    played, told = play(judge, judge.state(), "4/0", "2/0", [HIT, HIT])
    assert summary(played.struck)[:2] == [("up", 2), ("down", 4)]
    assert summary(played.state) == [("up", 1), ("down", 3), ("up", 1), ("waiting", 0)]
    assert told[-3:-1] == ["Orc is down.", "Sora Vale rests, and heals 1."]
    state, ending = judge.hurt(played.state, Side.YOU, "3 ht")
    sora = judge.statuses(state)[0]
    assert (ending.result, sora["status"], sora["damage"]) == ("loss", "down", 4)
    assert [(pool["name"], pool["left"]) for pool in sora["pools"]] == [("ST", 2), ("HT", 0)]


@pytest.mark.parametrize("foe", ["orc", "2x orc"])
def test_any_run_of_damage_and_healing_keeps_the_pools_right(foe):
    judge, rng = referee("easy 8 st 9 ht 9", foe), random.Random(1)
    state, left = judge.state(), {"st": 9, "ht": 9}
    contest = judge.contest()
    for _ in range(200):
        stat = rng.choice(list(left))
        if left[stat] > 1 and (left[stat] == 9 or rng.random() < 0.5):
            state, _ = judge.hurt(state, Side.YOU, f"1 {stat}")
            left[stat] -= 1
        else:
            state = judge.heal(state, Side.YOU, f"1 {stat}")
            left[stat] += 1
        you = judge.statuses(state)[0]
        assert {pool["name"].lower(): pool["left"] for pool in you["pools"]} == left
        assert contest.readings(contest.locate(state))["damage"] == 18 - sum(left.values())


def test_each_fighters_chance_of_falling():
    def progress(you, foe):
        contest = (judge := referee(you, foe)).contest()
        odds = perfect_odds(solve_contest(contest))
        found = judge.progress(contest, odds)
        return odds, found, [fall["chance"] for fall in found.falls]

    odds, _, (bram, orc) = progress("bram", "orc")
    assert (bram, orc) == pytest.approx((1 - odds.win, 1 - odds.loss))
    odds, found, (bram, first, second) = progress("bram", "orc then chief")
    assert (bram, second) == pytest.approx((1 - odds.win, 1 - odds.loss))
    assert second < found.waves[0].cleared < first < 1
    odds, found, (bram, orc, _) = progress("bram and orc", "sora")
    assert max(bram, orc) < found.drops == pytest.approx(bram + orc - (1 - odds.win))


def test_a_referee_and_its_contest_can_go_to_another_process():
    judge = referee("bram", "2x orc")
    state = judge.state({"foe_damage": "down,1"})
    copy, contest = pickle.loads(pickle.dumps((judge.at(state), judge.contest())))
    assert copy.moves[Side.FOE].owner == "Orc #2"
    assert contest.readings(contest.locate(state)) == state


@pytest.mark.parametrize("seed", range(12))
def test_a_cell_holds_what_the_dice_give_through_a_whole_fight(seed):
    rng = random.Random(seed)

    def fighter():
        return (
            f"skill {rng.randint(6, 12)} tactical {rng.randint(1, 2)} st 2 ht {rng.randint(1, 2)}"
        )

    sides = [f"{fighter()} and {fighter()}", f"{fighter()} then {fighter()}"]
    rng.shuffle(sides)
    rules = {"rest": rng.randint(0, 1), "bank": rng.choice(["off", "next-turn", "any-time"])}
    rules["turns"] = rng.choice(["none", 2])
    judge = Game.of(rng.choice([None, EFFECTS]), rules=rules).referee(*sides)
    contest, state = judge.contest(), judge.state()
    for _ in range(8):
        at = contest.locate(state)
        assert contest.readings(at) == state
        options = [contest.options(side, at.phase) for side in Side]
        row, column = (rng.randrange(len(own)) for own in options)
        moves = options[0][row], options[1][column]
        assert not any(judge.moves[side].objection(moves[side], state) for side in Side)

        calls, rolled, tabled, onward = [], Counter(), Counter(), []
        judge.play(state, moves, lambda roll, calls=calls: calls.append(roll) or HIT)
        for totals in product((HIT, MISS), repeat=len(calls)):
            chance = 1
            for call, total in zip(calls, totals, strict=True):
                hits = sum(ways(3)[each] for each in call.succeeds) / 216
                chance *= hits if total == HIT else 1 - hits
            played = judge.play(state, moves, Given(totals))
            rolled[played.ending or contest.locate(played.state)] += chance
            onward += [] if played.ending else [played.state]
        outcomes = contest.outcomes
        for entry in outcomes.entries(contest.turns[at.phase].cells[row, column]):
            board = int(contest.after[at.board, outcomes.event[entry]])
            if board >= contest.boards:
                tabled[contest.endings[board - contest.boards]] += outcomes.chance[entry]
            else:
                tabled[contest.entered(board, int(outcomes.phase[entry]))] += outcomes.chance[entry]
        assert tabled == pytest.approx(rolled)
        state = rng.choice(onward) if onward else judge.state()
