"""Fleeing, and drawing a pistol, while caught in melee."""

import random
from collections import Counter
from itertools import product

import pytest

from payoffs import Campaign, Game, Side, SizeupError
from payoffs.contest.dice import Given, ways
from solver.engine.backward_induction import solve_contest

SMALL = "skill 2 str 1 end 2"  # out at 5


def referee(you=SMALL, foe=SMALL, campaign=None, **rules):
    rules = {"rounds": 2, "actions": 1, **rules}
    return Game.of(campaign, contest="traveller", rules=rules).referee(you, foe)


def score(judge, **asked):
    return solve_contest(judge.contest(judge.state(asked))).score


def options(judge, side, **asked):
    contest = judge.contest(judge.state(asked))
    return contest.options(side, contest.start.phase)


def every_throw(judge, state, moves, rolls=(), chance=1.0):
    """Each way that the dice can go, found by playing until they run out."""
    calls = []

    def dice(roll):
        calls.append(roll)
        return (*rolls, *[roll.dice] * 9)[len(calls) - 1]

    played = judge.play(state, moves, dice)
    if len(calls) == len(rolls):
        yield played, chance
        return
    count = calls[len(rolls)].dice
    for total, n in ways(count).items():
        yield from every_throw(judge, state, moves, (*rolls, total), chance * n / 6**count)


@pytest.mark.parametrize(("scene", "caught"), [("flee", "foe"), ("pistol", "you")])
def test_a_cell_holds_what_every_throw_of_the_dice_gives(scene, caught):
    judge, rng = referee(f"{SMALL} pistol", scene=scene, caught=caught), random.Random(1)
    contest, moves_seen = judge.contest(), set()
    outcomes = contest.outcomes
    for phase in rng.sample(range(contest.phases), contest.phases):
        place, turn = contest.start._replace(phase=phase), contest.turns[phase]
        for row, column in product(*map(range, turn.cells.shape)):
            moves = contest.options(Side.YOU, phase)[row], contest.options(Side.FOE, phase)[column]
            state = contest.readings(place)
            kind = moves[state["attacker"] == 2], state["stunned"]
            if kind in moves_seen or kind[0].split()[0] not in ("Try", "Disarm", "Wait", "Palm"):
                continue
            moves_seen.add(kind)
            rolled, tabled = Counter(), Counter()
            for played, chance in every_throw(judge, state, moves):
                rolled[played.ending or contest.locate(played.state)] += chance
            for entry in outcomes.entries(turn.cells[row, column]):
                board = contest.after[place.board, outcomes.event[entry]]
                over = board >= contest.boards
                key = (
                    contest.endings[board - contest.boards]
                    if over
                    else (board, outcomes.phase[entry])
                )
                tabled[key] += outcomes.chance[entry]
            assert tabled == pytest.approx(rolled)
    assert len(moves_seen) >= 5


def test_between_two_who_cannot_be_hurt_it_is_a_run_of_tries():
    walled = "skill 2 armor 9"
    judge = referee(walled, walled, scene="flee", rounds=1)
    assert score(judge, attacker="you") == pytest.approx(10 / 36)  # 9 or more
    plain = referee(walled, walled, scene="flee", rounds=1, actions=2, try_penalty=0)
    assert score(plain, attacker="you") == pytest.approx(1 - (15 / 36) ** 2)


def test_a_stunning_blow_clears_the_task():
    judge = referee("skill 2", "skill 2", scene="flee")
    state = judge.state({"attacker": "you"})
    graze = judge.play(state, ("Snap Kick", "Block"), Given([12, 2, 2]))
    played = judge.play(state, ("Snap Kick", "Block"), Given([12, 2, 3]))
    assert (graze.state["stunned"], played.state["stunned"]) == (0, 1)
    assert "is stunned." in " ".join(judge.commentary.tell(state, ("Snap Kick", "Block"), played))
    assert options(judge, Side.FOE, attacker="foe", stunned="foe") == ["Wait"]
    assert solve_contest(judge.contest(played.state)).score == pytest.approx(1)


def test_the_pistol_is_drawn_before_it_shoots_and_can_be_taken():
    judge = referee(scene="pistol")
    pistol = {"Try to Draw", "Try to Shoot", "Gutshot"}

    def ready(**asked):
        disarms = "Disarm" in options(judge, Side.FOE, attacker="foe", **asked)
        return pistol.intersection(options(judge, Side.YOU, attacker="you", **asked)), disarms

    assert ready() == ({"Try to Draw"}, False)
    assert ready(drawn="yes") == ({"Try to Shoot", "Gutshot"}, True)
    assert ready(drawn="yes", disarmed="you") == (set(), False)
    state = judge.state({"attacker": "foe", "drawn": "yes"})
    assert judge.play(state, ("Block", "Disarm"), Given([12, 2])).facts[0]["disarmed"]
    assert score(judge, drawn="yes") > score(judge, drawn="yes", disarmed="you")


@pytest.mark.parametrize("scene", ["flee", "pistol"])
def test_swapping_the_fighters_mirrors_the_score(scene):
    other = "skill 1 str 1 end 4"
    mirrored = referee(other, SMALL, scene=scene, caught="foe")
    assert score(referee(SMALL, other, scene=scene)) + score(mirrored) == pytest.approx(1)


def test_every_setting_of_a_scene_can_help_the_one_who_is_caught():
    def scored(**rules):
        foe = "skill 2 str 5 dex 5 end 9"
        return score(referee("skill 2 armor 3", foe, scene="pistol", rounds=3, **rules))

    usual = scored()
    helps = {"try_penalty": 0, "try_bal": 0, "stun_damage": 1, "stun_actions": 2}
    for rule, value in (helps | {"disarm_df": 9, "disarm_atk": -9}).items():
        assert scored(**{rule: value}) > usual, rule


def test_a_plain_duel_knows_nothing_of_scenes():
    judge = referee(f"{SMALL} pistol")
    assert not {"Disarm", "Try to Draw"} & {named.name for named in judge.moves[1].named()}
    assert not {"stunned", "drawn", "disarmed"} & judge.state().keys()
    with pytest.raises(SizeupError, match="needs scene"):
        judge.state({"drawn": "yes"})
    assert "stun-damage cannot matter" in referee(stun_damage=5).rules.notes("traveller")[0]


def test_a_campaigns_disarm_takes_a_weapon_in_any_duel():
    campaign = Campaign("weapons.Club = { dv = 3, pen = 2 }\ngrapples.Twist = { disarm = true }")
    judge = referee(f"{SMALL} weapon club", SMALL, campaign)
    assert "Twist" in options(judge, Side.FOE, attacker="foe")
    assert "Club" not in options(judge, Side.YOU, attacker="you", disarmed="you")
    assert score(judge, disarmed="you") == pytest.approx(0.5)


def test_what_the_commentary_takes_for_granted_and_why():
    judge = referee("skill 0", "skill 0 art none armor 3")
    assert [note.split(" has ")[0] for note in judge.commentary.notes()] == ["skill 0"]
    coin = [(judge.leading(judge.state()), 0.4), (judge.facing(judge.state()), 0.6)]
    lead, armor = judge.commentary.reasons(judge.state(), coin, whole=True)
    assert lead.startswith("Leading hurts")
    assert armor.startswith("No blow of yours gets through")


def test_a_traveller_may_come_wounded_and_be_hurt_or_healed():
    judge = referee(f"{SMALL} damage 3")
    assert (judge.state()["damage"], judge.state({"damage": 1})["damage"]) == (3, 1)
    assert judge.heal(judge.state(), Side.YOU, "9")["damage"] == 0
    assert judge.hurt(judge.state(), Side.YOU, "2")[1].result == "loss"
    with pytest.raises(SizeupError, match="out already"):
        referee(f"{SMALL} damage 5").state()
