"""The tables say what the dice do, under any mix of the settings."""

import random
from collections import Counter

import numpy as np
import pytest

from payoffs import Campaign, Fighter, Game, Rules, Side, SizeupError, fight
from payoffs.contest.dice import Given, ways
from payoffs.gurps.referee import CONTESTS

EFFECTS = [
    Campaign("effects.crush = { cost = 1, extra-damage = 2 }"),
    Campaign(
        """
        effects.stun = { cost = 1, stagger = 2, pierce = 1 }
        effects.throw = { cost = 0, riposte = 2, accuracy = -3, soak = 1, ht-only = true }
        """
    ),
    Campaign("effects.wrench = { cost = 1, daze = 3, disarm = true, lasts = 2 }"),
]


def random_referee(seed):
    rng = random.Random(seed)
    contest = CONTESTS[seed % len(CONTESTS)]
    rules = {
        "sizing-up": rng.choice(["most-held", "least-used", "smallest-share"]),
        "bank": rng.choice(["off", "next-turn", "any-time"]),
        "attack-accuracy": rng.randint(0, 2),
        "defense-weight": rng.randint(0, 3),
        "defense-absorbs": rng.randint(0, 1),
        "under-three": rng.choice(["hit", "miss"]),
        "turns": rng.randint(1, 4),
    }
    if contest in ("fight", "boxing"):
        rules["ht-only"] = rng.choice(["off", 1])
    you, foe = (
        f"skill {rng.randint(3, 16)} tactical {rng.randint(0, 3)} st {rng.randint(1, 4)}"
        f" ht {rng.randint(1, 4)} weapon {rng.randint(0, 1)} armor {rng.randint(0, 1)}"
        for _ in Side
    )
    role = rng.choice(["evader", "pursuer"]) if contest == "pursuit" else None
    game = Game.of(rng.choice([None, *EFFECTS]), contest=contest, rules=rules, role=role)
    return game.referee(you, foe), rng


@pytest.mark.parametrize("seed", range(40))
def test_a_cell_holds_what_every_throw_of_the_dice_gives(seed):
    referee, rng = random_referee(seed)
    contest = referee.contest()
    outcomes = contest.outcomes
    for _ in range(4):
        place = contest.start._make([rng.randrange(contest.boards), rng.randrange(contest.phases)])
        turn, state = contest.turns[place.phase], contest.readings(place)
        row, column = (rng.randrange(count) for count in turn.cells.shape)
        moves = (
            contest.options(Side.YOU, place.phase)[row],
            contest.options(Side.FOE, place.phase)[column],
        )
        rolled, tabled = Counter(), Counter()
        for roll, count in ways(3).items():
            for foe_roll, foe_count in ways(3).items():
                played = referee.play(state, moves, Given([roll, foe_roll]))
                key = played.ending or tuple(sorted(played.state.items()))
                rolled[key] += count * foe_count / 216**2
        for entry in outcomes.entries(turn.cells[row, column]):
            board = contest.after[place.board, outcomes.event[entry]]
            if board >= contest.boards:
                key = contest.endings[board - contest.boards]
            else:
                key = tuple(
                    sorted(contest.readings(place._make([board, outcomes.phase[entry]])).items())
                )
            tabled[key] += outcomes.chance[entry]
        assert tabled == pytest.approx(rolled)


@pytest.mark.parametrize("seed", range(40))
def test_the_tables_offer_just_the_legal_maneuvers_and_the_estimate_holds(seed):
    referee, _ = random_referee(seed)
    contest, estimate = referee.contest(), referee.size()
    for phase in range(contest.phases):
        state = contest.readings(contest.start._replace(phase=phase))
        for side in Side:
            legal = [m for m in contest.moves[side] if not referee.moves[side].objection(m, state)]
            assert contest.options(side, phase) == legal
    assert (contest.after >= np.arange(contest.boards)[:, None]).all()
    assert contest.boards == estimate.boards
    assert contest.phases <= estimate.phases + 2  # the start, with the look in either's hands


def test_st_and_ht_are_tracked_apart_only_for_one_whose_foe_can_aim():
    strong, weak = Fighter.parse("hard 12"), Fighter.parse("easy 8")
    assert fight(strong, weak).boards == 19 * 19
    assert fight(strong, weak, Rules(ht_only=3)).boards == 19 * 100


def test_a_named_repertoire_binds_only_a_fighter_with_a_style():
    contest = fight(Fighter.parse("louie"), Fighter.parse("easy 8"), Rules(repertoire="named"))
    assert " ".join(map(str, contest.moves[0])) == "4/0 3/1 2/2 1/3 0/4 3/0 2/1 0/0"
    assert len(contest.moves[1]) == 6


@pytest.mark.parametrize(
    ("rules", "contest", "message"),
    [
        ({"bank": "any-time", "sizing_up": "off"}, "fight", "contradicts"),
        ({"bank_cap": 3}, "fight", "needs bank=any-time"),
        ({"goal": 3}, "fight", "only to pursuit, tug and race"),
        ({"ht_only": 3}, "race", "does not apply"),
        ({"rounds": 2, "turns": 9}, "boxing", "Give one"),
        ({"rounds": 41}, "boxing", "limit of 200"),
        ({"turns": 201}, "fight", "from 1 to 200"),
        ({"bank": "next"}, "fight", "Did you mean 'next-turn'"),
    ],
)
def test_rules_that_cannot_stand(rules, contest, message):
    with pytest.raises(SizeupError, match=message):
        fight(Fighter.parse("masque"), Fighter.parse("louie"), Rules(**rules), contest=contest)
