"""The duel's tables: known values, and the properties that define them."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from payoffs import Campaign, Game, Side, build_contest
from payoffs.traveller.action import Action
from payoffs.traveller.phases import BOARD, Phase, advance
from solver import solve
from solver.engine.backward_induction import solve_contest
from solver.fights.checks import luck, simulate
from solver.fights.matchup import odds_by_ending, perfect_odds

ROOT = Path(__file__).parents[3]
CASES = json.loads((ROOT / "tests/data/reference-values.json").read_text())["traveller"]
EXAMPLE = Campaign.load(ROOT / "examples/traveller.toml")


def referee(you, foe, campaign=None, **rules):
    return Game.of(campaign, contest="traveller", rules=rules).referee(you, foe)


def rows(solved, position):
    blows = solved.contest.options(Side.YOU, position.phase)
    return dict(zip(blows, solved.matrix(position), strict=True))


def exchange(you, foe, asked=None, **rules):
    judge = referee(you, foe, **rules)
    contest = judge.exchange(judge.state(asked))
    return rows(solve_contest(contest), contest.start)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"][1:]))
def test_reference_values(case):
    _, you, foe, *options = case["args"]
    rules = dict(option.split("=") for option in options if "=" in option)
    contest = Game.of(contest="traveller", rules=rules).tables(you, foe)
    assert solve_contest(contest).score == pytest.approx(case["score"], abs=1e-6)


def test_both_engines_agree():
    contest = referee("skill 3 end 1 str 1", "skill 2 end 1 str 1", rounds=1, blows="secret")
    fast, plain = (solve_contest(contest.contest(), engine) for engine in ("fast", "highs"))
    assert np.abs(fast.values - plain.values).max() < 1e-8


def test_expected_damage_between_two_of_skill_2():
    damage = exchange("skill 2", "skill 2")  # against Block, Catch, Push Away Blow and Parry
    assert damage["Basic Punch"] == pytest.approx([0.99, 0.58, 0.54, 0.54], abs=0.005)
    assert damage["Haymaker"] == pytest.approx([1.44, 0.75, 0.28, 0.28], abs=0.005)


def test_an_exchange_counts_the_foes_blow_against_you():
    judge = referee("skill 2", "skill 2")
    contest = judge.exchange(judge.facing(judge.state()))
    theirs = solve_contest(contest).matrix(contest.start)
    yours = np.array(list(exchange("skill 2", "skill 2").values()))
    assert np.abs(yours + theirs.T).max() < 1e-12


def test_snap_kick_outdamages_turn_kick_and_elbow_strike():
    damage = exchange("skill 3", "skill 2")
    assert (damage["Snap Kick"] > damage["Turn Kick"]).all()
    assert (damage["Snap Kick"] > damage["Elbow Strike"]).all()


def test_over_the_duel_turn_kick_is_dominated_and_elbow_strike_is_not():
    contest = referee("skill 3", "skill 2").contest()
    solved, edges = solve_contest(contest), {"Turn Kick": [], "Elbow Strike": []}
    for phase in range(contest.phases):
        blows = contest.options(Side.YOU, phase)
        if "Turn Kick" in blows:
            matrices = solved.matrices(phase, np.arange(contest.boards))
            for blow, found in edges.items():
                edge = matrices[:, blows.index(blow)] - matrices[:, blows.index("Snap Kick")]
                found.append(edge.max())
    assert max(edges["Turn Kick"]) <= 1e-12
    assert max(edges["Elbow Strike"]) > 1e-6


@pytest.mark.parametrize(("armor", "share"), [(0, 1), (1, 1), (2, 0.5), (3, 0)])
def test_penetration_of_a_snap_kick(armor, share):
    judge = referee("skill 2", f"skill 2 armor {armor}")
    assert Action(judge.duel, Phase(), Side.YOU, judge.duel.technique("Snap Kick")).share() == share


def test_armor_that_stops_everything_gives_a_draw_and_the_reason():
    judge = referee("skill 4 armor 3", "skill 1 armor 5", rounds=3, draw=0.25)
    solved = solve_contest(judge.contest())
    odds = perfect_odds(solved)
    assert (solved.score, odds.draw, odds.turns) == pytest.approx((0.25, 1, 3))
    cause = judge.commentary.cause(judge.state(), ("Coin", "Coin"))
    assert all(word in cause for word in ("draw", "armor 3", "armor 5", "Pen 2"))


def test_a_pistol_that_pierces_the_armor_ends_the_stalemate():
    judge = referee("skill 4 armor 3 pistol", "skill 1 armor 3", rounds=3, pistol_pen=3)
    odds = perfect_odds(solve_contest(judge.contest()))
    assert odds.loss == 0 < odds.win
    assert judge.commentary.cause(judge.state(), ("Coin", "Coin")).startswith("You cannot lose")


@pytest.mark.parametrize("seed", range(6))
def test_swapping_the_fighters_mirrors_the_score(seed):
    rng = random.Random(seed)
    you, foe = (
        f"skill {rng.randint(0, 4)} str {rng.randint(2, 10)} dex {rng.randint(2, 10)} end 2"
        f" armor {rng.randint(0, 2)} {rng.choice(['', 'pistol', 'art none'])}"
        for _ in Side
    )
    rules = {"rounds": 2, "actions": rng.randint(1, 2), "blows": rng.choice(["declared", "secret"])}
    campaign = EXAMPLE if rules["actions"] == 1 else None
    scores = (
        solve(referee(*pair, campaign, **rules).contest()).score
        for pair in ((you, foe), (foe, you))
    )
    assert sum(scores) == pytest.approx(1, abs=1e-9)


def test_hiding_the_blow_can_only_help_the_attacker():
    def score(blows):  # nothing can hurt YOU, so only YOU's blows matter
        return solve(referee("skill 2 armor 3", "skill 3", rounds=2, blows=blows).contest()).score

    assert score("secret") > score("declared")


def test_the_tables_score_as_one_built_from_every_phase_that_play_reaches():
    """The tables forget any imbalance that no blow can meet."""
    judge = referee("skill 4 str 1 end 1", "skill 0 str 1 end 1", rounds=2, dm_limit=4)
    duel = judge.duel

    def outcomes(phase, *moves):
        if (action := Action.of(duel, phase, moves)) is None:
            return [(0.5, (0, 0, 0), phase.led_by(side)) for side in Side]
        found = []
        for change, damages in action.odds().items():
            later = advance(phase, change, duel.rules.actions)
            for damage, chance in damages.items():
                taken = (damage, 0) if action.side is Side.FOE else (0, damage)
                found.append((chance, (later.actor is None, *taken), later))
        return found

    def after(board, event):
        board = tuple(map(sum, zip(board, event, strict=True)))
        return duel.ending(dict(zip(BOARD, board, strict=True))) or board

    few = judge.contest()
    every = build_contest(
        board=(1, 0, 0), phase=Phase(), choice=duel.choice, outcomes=outcomes, after=after
    )
    assert every.phases > 4 * few.phases
    assert solve(few).score == pytest.approx(solve(every).score, abs=1e-12)


@pytest.mark.parametrize(("campaign", "rules"), [(None, {}), (None, {"actions": 1}), (EXAMPLE, {})])
def test_the_size_is_known_before_building(campaign, rules):
    judge = referee("skill 3", "skill 2", campaign, **rules)
    for guess, real in zip(judge.size()[:5], judge.contest().size[:5], strict=True):
        assert real / 2 <= guess <= real * 4


def test_the_default_duel_has_few_phases():
    assert referee("skill 3", "skill 2").contest().phases <= 149


def test_the_start_is_a_coin_that_asks_nothing():
    contest = referee("skill 3", "skill 2", rounds=1).contest()
    solution = solve(contest)
    assert contest.turns[contest.start.phase].asks == ("", "")
    leads = [contest.position(attacker=side, leader=side) for side in ("you", "foe")]
    turns = [contest.turns[position.phase] for position in leads]
    assert [(turn.asks, turn.sees) for turn in turns] == [
        (("blow", "defence"), Side.FOE),
        (("defence", "blow"), Side.YOU),
    ]
    values = solve_contest(contest).values
    assert solution.score == pytest.approx(np.mean([values[position] for position in leads]))


def test_a_duel_can_start_from_a_position_that_play_would_not_reach():
    judge = referee("skill 2", "skill 2", rounds=2)
    asked = [{}, {"foe_imbalance": 3}, {"prone": "foe"}, {"foe_damage": 6}, {"prone": "both"}]
    even, *ahead, both = (solve(judge.contest(judge.state(each))).score for each in asked)
    assert (even, both) == pytest.approx((0.5, 0.5))
    assert min(ahead) > 0.501


@pytest.mark.parametrize(
    ("you", "foe", "campaign", "rules"),
    [
        ("skill 3", "skill 2", None, {"rounds": 3}),
        ("skill 2 pistol", "skill 2 str 10", None, {"rounds": 2, "blows": "secret"}),
        ("ilsa end 1", "quill end 1", EXAMPLE, {"rounds": 3, "actions": 1, "held_bonus": 3}),
    ],
)
def test_the_solved_odds_match_seeded_dice(you, foe, campaign, rules):
    judge, fights = referee(you, foe, campaign, **rules), 2500
    solved = solve_contest(judge.contest())
    strategies = solved.strategy(Side.YOU), solved.strategy(Side.FOE)
    rolled = simulate(judge, judge.state(), strategies, fights, seed=1)
    assert abs(rolled - solved.score) <= luck(
        solved.contest, odds_by_ending(perfect_odds(solved)), fights
    )


SETTINGS = {
    "blows": "secret", "rounds": 1, "draw": 0.2, "actions": 3, "lead-on": 2, "target": 8,
    "dm-limit": 1, "fumble": 5, "stat-step": 3, "to-hit-penalty": 0, "prone-bonus": 0,
    "held-bonus": 2, "untrained-penalty": 1, "full-pen": 1, "low-pen-share": 0.25,
    "block-share": 0, "catch-share": 1, "push-share": 1, "parry-share": 1, "feint-imbalance": 1,
    "feint-atk": 2, "gutshot-atk": 2, "pistol-pen": 0, "pistol-dv": 1, "slap-damage": 3,
    "out-at": 1,
}  # fmt: skip


def test_every_setting_is_tried_below():
    elsewhere = {"level-teaches", "scene", "caught", "try-penalty", "try-bal", "stun-damage"}
    elsewhere |= {"stun-actions", "disarm-df", "disarm-atk"}  # for the tests of build and scenes
    assert Game.of(contest="traveller").rules.known().keys() - elsewhere == SETTINGS.keys()


@pytest.mark.parametrize(("key", "value"), SETTINGS.items())
def test_every_setting_changes_the_tables(key, value):
    assert fingerprint(key, value) != fingerprint(key)


def fingerprint(key, *value):
    """The smallest tables in which a setting can matter."""
    rules = {"rounds": 2, "actions": 2 if key == "feint-imbalance" else 1}
    rules |= {key: value[0]} if value else {}
    campaign = EXAMPLE if key == "held-bonus" else None
    made = referee("skill 2 pistol", "skill 2 art none armor 1", campaign, **rules).contest()
    arrays = made.after, made.outcomes.chance, made.outcomes.event, made.outcomes.phase
    return [array.tobytes() for array in arrays], made.endings, [turn.sees for turn in made.turns]
