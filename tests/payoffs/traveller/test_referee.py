"""One action with dice, and what the referee says about it."""

import random
from collections import Counter
from pathlib import Path

import pytest

from payoffs import Campaign, Game, Side, SizeupError
from payoffs.contest.dice import Given, thrown, ways

EXAMPLE = Campaign.load(Path(__file__).parents[3] / "examples/traveller.toml")


def referee(you="skill 2", foe="skill 2", campaign=None, **rules):
    return Game.of(campaign, contest="traveller", rules=rules).referee(you, foe)


def play(judge, moves, rolls, **asked):
    state, dice = judge.staged(judge.state(asked), moves), Given(rolls)
    for side in Side:
        judge.moves[side].check(moves[side], state)
    played = judge.play(state, moves, dice)
    dice.finish()
    return played


def every_throw(judge, state, moves, rolls=(), chance=1.0):
    """Each way that the dice can fall in an action, with its chance."""
    wanted = []

    def dice(roll):
        wanted.append(roll)
        return rolls[len(wanted) - 1] if len(wanted) <= len(rolls) else roll.dice

    played = judge.play(state, moves, dice)
    if len(wanted) == len(rolls):
        yield chance, played
        return
    count = wanted[len(rolls)].dice
    for total, number in ways(count).items():
        yield from every_throw(judge, state, moves, (*rolls, total), chance * number / 6**count)


@pytest.mark.parametrize("seed", range(3))
def test_play_over_all_dice_gives_exactly_the_tables(seed):
    rng = random.Random(seed)
    judge = referee("skill 4 pistol", "skill 3 armor 1", EXAMPLE, rounds=3, actions=1 + seed // 2)
    contest, state = judge.contest(), judge.state()
    pool = contest.outcomes
    for _ in range(30):
        board, phase = contest.locate(state)
        options = [contest.options(side, phase) for side in Side]
        row, column = (rng.randrange(len(moves)) for moves in options)
        moves, cell = (options[0][row], options[1][column]), contest.turns[phase].cells[row, column]
        tabled, rolled = Counter(), Counter()
        for n in range(pool.starts[cell], pool.starts[cell + 1]):
            later = int(contest.after[board, pool.event[n]])
            ending = contest.endings[later - contest.boards] if later >= contest.boards else None
            tabled[ending or (later, int(pool.phase[n]))] += pool.chance[n]
        for chance, played in every_throw(judge, state, moves):
            rolled[played.ending or contest.locate(played.state)] += chance
        assert rolled == pytest.approx(tabled)
        played = judge.play(state, moves, thrown(rng))
        assert {line[-1] for line in judge.commentary.tell(state, moves, played)} == {"."}
        state = judge.state() if played.ending else played.state
        assert judge.state(state) == state


def test_a_blocked_haymaker():
    played = play(referee(), ("Haymaker", "Block"), [10, 5, 11])
    yours, his = played.facts
    assert (yours["modifier"], yours["margin"], yours["hit"], yours["dealt"]) == (-2, 1, True, 5)
    assert (his["modifier"], his["defended"], his["dealt"]) == (5, True, 0)
    assert (played.state["foe_damage"], played.state["imbalance"]) == (5, 2)
    assert played.sees is Side.FOE


def test_a_miss_costs_balance_and_draws_no_defence():
    state = play(referee(), ("Parry", "Turn Kick"), [8]).state
    assert (state["imbalance"], state["foe_imbalance"], state["damage"]) == (0, 2, 0)


def test_a_parry_unbalances_both_even_when_it_fails():
    state = play(referee(), ("Snap Kick", "Parry"), [8, 2, 7]).state
    assert (state["imbalance"], state["foe_imbalance"], state["foe_damage"]) == (2, 1, 7)


def test_the_dm_has_a_limit_and_a_natural_2_fails():
    judge = referee("skill 30")
    missed, hit = (play(judge, ("Slap", "Block"), rolls).facts[0] for rolls in ([2], [3, 2]))
    assert (missed["modifier"], missed["hit"], hit["margin"], hit["dealt"]) == (8, False, 4, 1)


@pytest.mark.parametrize(("defence_roll", "imbalance"), [(2, 5), (12, 0)])
def test_a_feint_unbalances_unless_it_is_defended(defence_roll, imbalance):
    state = play(referee(foe="skill 2 armor 9"), ("Feint", "Block"), [10, defence_roll]).state
    assert (state["foe_imbalance"], state["foe_damage"]) == (imbalance, 0)


def test_imbalance_and_lying_prone_make_him_easier_to_hit():
    played = play(referee(), ("Basic Kick", "Block"), [2], prone="foe", foe_imbalance=3)
    assert played.facts[0]["modifier"] == 5


@pytest.mark.parametrize(("rolls", "prone"), [([9, 2, 6], 2), ([9, 2, 7], 0), ([9, 12], 0)])
def test_a_sweep_kick_fells_whatever_the_armor(rolls, prone):
    played = play(referee(foe="skill 2 armor 9"), ("Sweep Kick", "Block"), rolls)
    assert played.state["prone"] == prone


def test_the_prone_spend_their_actions_on_standing():
    judge, moves = referee(), ("Stand Up", "Wait")
    assert [play(judge, moves, [roll], prone="you").state["prone"] for roll in (6, 7)] == [1, 0]


def test_a_move_outside_his_art_is_at_minus_4():
    judge = referee("skill 2 art none", "skill 2 art none")
    common, strange = (play(judge, m, [2]).facts for m in (("Slap", "Block"), ("Feint", "Parry")))
    assert [facts["modifier"] for facts in (*common, *strange)] == [0, 5, -7, -1]


def test_a_share_of_a_third_loses_nothing_to_rounding():
    judge = referee(block_share="1/3")
    assert play(judge, ("Basic Punch", "Block"), [7, 12, 6]).facts[0]["dealt"] == 2


def test_a_round_is_two_actions_each_and_then_imbalance_clears():
    judge = referee(rounds=2)
    state, order = judge.state(), []
    for _ in range(10):
        order.append((state["round"], state["attacker"], state["imbalance"]))
        moves = [("Coin", "Coin"), ("Haymaker", "Block"), ("Block", "Haymaker")][state["attacker"]]
        played = judge.play(state, moves, lambda roll: 4)
        state = played.state
    assert order[:6] == [(1, 0, 0), (1, 1, 0), (1, 1, 2), (1, 2, 4), (1, 2, 4), (2, 0, 0)]
    assert played.ending.result == "draw"


def test_he_is_out_at_half_his_body_rounded_up():
    judge, moves = referee(), ("Snap Kick", "Block")
    assert play(judge, moves, [8, 2, 10]).ending is None
    assert play(judge, moves, [8, 2, 11]).ending.result == "win"
    last = {"round": 20, "attacker": "foe", "leader": "you", "action": 2}
    played = play(judge, moves[::-1], [8, 2, 11], **last)
    assert (played.ending.result, played.state["round"]) == ("loss", 20)
    assert "Round" not in judge.commentary.describe(played.state)


def test_a_hold_costs_actions_until_he_escapes():
    judge = referee(campaign=EXAMPLE)
    held = play(judge, ("Arm Lock", "Block"), [10, 2], action=2, attacker="you").state
    assert "Break Free or Flip" in judge.moves[Side.FOE].objection("Slap", held)
    stuck, free = (judge.play(held, ("Wait", "Break Free"), Given([n])).state for n in (6, 7))
    assert (stuck["held"], free["held"]) == (2, 0)
    flipped = judge.play(held, ("Wait", "Flip"), Given([8, 3])).state
    assert (flipped["held"], flipped["prone"]) == (0, 1)


def test_a_defence_can_hold_or_fell_the_attacker():
    judge = referee(campaign=EXAMPLE)
    assert play(judge, ("Slap", "Entangle"), [7, 12]).state["held"] == 1
    assert play(judge, ("Slap", "Entangle"), [7, 2]).state["held"] == 0
    fallen = play(judge, ("Slap", "Redirect"), [7, 12, 3], held="foe").state
    assert (fallen["prone"], fallen["held"]) == (1, 0)  # whoever falls lets go


def test_the_working_is_told():
    judge, moves = referee("colga", "guard"), ("Sweep Kick", "Block")
    told = judge.commentary.tell(
        judge.leading(judge.state()), moves, play(judge, moves, [10, 3, 4, 2])
    )
    assert told == [
        "Colga tries Sweep Kick (V.Low): DM -1, rolls 10 and hits, margin 2.",
        "Security Guard tries Block: DM +2, rolls 3 and fails.",
        "Damage 1d6 rolls 4, x 0.5 for the armor: Security Guard takes 2 (2 in all).",
        "Security Guard fights for footing: DM -1, rolls 2 and falls.",
        "Imbalance: Colga +2.",
    ]


def test_the_chance_of_acting_while_caught_in_melee():
    judge = referee("skill 3")  # 6+ and 8+ on 2D
    assert (
        "72% of the time for skill 3, and 42% for skill 2"
        in judge.commentary.remarks(judge.state())[-1]
    )


def test_every_blow_and_defence_is_named_and_gutshot_needs_a_pistol():
    judge = referee(foe="skill 2 pistol")
    locks = [{n.name: n.locked for n in judge.moves[side].named() if n.locked} for side in Side]
    assert (len(judge.moves[Side.YOU].named()), locks) == (16, [{"Gutshot": "needs a pistol"}, {}])


def test_milestones_count_from_where_the_duel_stands():
    judge = referee(rounds=3)
    assert judge.commentary.milestones(judge.state({"round": 2})) == {"round 2": 1, "round 3": 2}
    halfway = judge.state({"round": 3, "attacker": "foe", "leader": "you"})
    assert judge.commentary.milestones(halfway) == {"1 more round": 1}


@pytest.mark.parametrize(
    ("text", "move"),
    [("snap_KICK", "Snap Kick"), ("push", "Push Away Blow"), ("stand", "Stand Up")],
)
def test_moves_as_players_write_them(text, move):
    assert referee().moves[Side.YOU].read(text) == move


@pytest.mark.parametrize(
    ("moves", "asked", "said"),
    [
        (("Basic Kick", "Block"), {}, "standing fighter"),
        (("Haymaker", "Block"), {"prone": "foe"}, "prone fighter"),
        (("Gutshot", "Block"), {}, "needs a pistol"),
        (("Slap", "Slap"), {}, "defender picks Block, Catch"),
        (("Block", "Block"), {}, "attacker picks a blow"),
        (("Slap", "Block"), {"prone": "you"}, "only Stand Up"),
        (("Coin", "Block"), {}, "coin has not yet"),
    ],
)
def test_a_move_that_cannot_be_played_says_why(moves, asked, said):
    with pytest.raises(SizeupError, match=said):
        play(referee(), moves, [], **asked)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"turn": 3}, "give round"),
        ({"sees": "you"}, "blows=secret"),
        ({"foe_bank": 1}, "foe_bank does not apply"),
        ({"damage": 11}, "from 0 to 10"),
        ({"round": 21}, "from 1 to 20"),
        ({"action": 2}, "needs attacker="),
        ({"attacker": "both"}, "unknown attacker value"),
        ({"prone": "fo"}, "Did you mean 'foe'"),
        ({"held": "you"}, "hold = true"),
    ],
)
def test_a_position_that_cannot_be_says_why(asked, said):
    with pytest.raises(SizeupError, match=said):
        referee().state(asked)


@pytest.mark.parametrize(
    ("rules", "asked", "said"),
    [
        ({"blows": "secret"}, {}, "blows=secret"),
        ({}, {"attacker": "you"}, "you are the attacker"),
        ({}, {"prone": "foe"}, "foe is prone"),
    ],
)
def test_there_must_be_a_blow_to_counter(rules, asked, said):
    judge = referee(**rules)
    with pytest.raises(SizeupError, match=said):
        judge.facing(judge.state(asked))


def test_each_temperament_keeps_to_some_blows_and_defences():
    judge = referee()
    states = judge.leading(judge.state()), judge.facing(judge.state())
    names = [named.name for named in judge.moves[Side.YOU].named()]
    liked = {
        temperament: [
            n for s in states for n in names if judge.moves[Side.YOU].suits(temperament, n, s)
        ]
        for temperament in Game.of(contest="traveller").temperaments
    }
    assert liked["berserker"] == ["Haymaker", "Block"]
    assert liked["tactician"] == ["Sweep Kick", "Feint", "Catch", "Parry"]
    assert {"Haymaker", "Block"}.isdisjoint(liked["cautious"])
    assert liked["show-off"][-2:] == ["Feint", "Parry"]


def test_statuses_and_the_reasons_for_a_dm():
    judge = Game.of(contest="traveller", rules={"scene": "flee"}).referee("skill 2", "skill 2")
    state = judge.state({"attacker": "foe", "imbalance": 3, "damage": 4, "round": 2})
    you, foe = judge.statuses(state)
    assert (you["tags"], foe["tags"]) == (["fleeing", "imbalance 3"], ["action 1 of 2"])
    assert you["pools"] == [{"name": "hits", "left": 7, "full": 11}]
    assert judge.clock(state)["text"] == "Round 2 of 20"
    assert (
        "(+3 for the foe's imbalance)" in judge.commentary.calls(state, ("Block", "Snap Kick"))[0]
    )
