import random

import numpy as np
import pytest

from payoffs import Fighter, Game, Maneuver, Rules, Side, SizeupError, fight
from solver import solve
from solver.fights.dice_ranges import DICE, rolling

MASQUE, LOUIE = Fighter.parse("hard 13"), Fighter.parse("easy 16")


@pytest.fixture(scope="module")
def repaired():
    return solve(fight(MASQUE, LOUIE, Rules(attack_accuracy=0)))


def positions(count, looks=("nobody", "you", "foe")):
    rng = random.Random(count)
    return [
        {"damage": rng.randrange(19), "foe_damage": rng.randrange(19), "sees": rng.choice(looks)}
        for _ in range(count)
    ]


def test_the_library_reads_as_designed():
    mix = solve(fight(MASQUE, LOUIE, Rules(bank="next-turn"))).advice().mix
    assert mix == pytest.approx({Maneuver(0, 0): 0.62, Maneuver(6, 0): 0.38}, abs=0.005)


def test_louie_opens_with_the_tie_that_does_best_against_mistakes():
    advice = solve(fight(LOUIE, MASQUE)).advice()
    assert advice.mix == {Maneuver(3, 1): 1}
    ties = [str(o.maneuver) for o in advice.options if not o.cost and not o.risky]
    assert ties == ["3/1", "4/0", "3/0"]


@pytest.mark.parametrize("position", positions(40))
def test_no_maneuver_does_better_and_the_odds_make_the_score(repaired, position):
    advice, odds = repaired.advice(**position), repaired.odds(**position)
    assert max(option.score for option in advice.options) == pytest.approx(advice.score, abs=2e-9)
    assert all(option.cost < 1e-8 for option in advice.options if option.maneuver in advice.mix)
    assert sum(advice.mix.values()) == pytest.approx(1)
    assert odds.win + odds.draw + odds.loss == pytest.approx(1)
    assert odds.win + odds.draw / 2 == pytest.approx(advice.score, abs=1e-7)


def test_a_free_maneuver_that_loses_when_expected_is_flagged():
    flagged, repaired = 0, solve(fight(LOUIE, MASQUE, Rules(defense_absorbs=1)))
    for position in positions(150, ["nobody"]):
        advice, matrix = repaired.advice(**position), repaired.matrix(**position)
        for option in advice.options:
            safe = matrix.payoffs[matrix.rows.index(option.maneuver)].min() >= advice.score - 1e-9
            assert option.risky == (
                not option.cost and not safe and option.maneuver not in advice.mix
            )
            flagged += option.risky
    assert flagged


@pytest.mark.parametrize("position", positions(12, ["nobody"]))
def test_counters_are_best_replies_and_the_look_is_worth_the_difference(repaired, position):
    counters, matrix = repaired.counters(**position), repaired.matrix(**position)
    assert [r.score for r in counters.replies] == pytest.approx(
        matrix.payoffs.max(axis=0), abs=1e-9
    )
    seeing, blind = repaired.advice(**position | {"sees": "you"}), repaired.advice(**position)
    assert counters.look_worth == pytest.approx(seeing.score - blind.score, abs=3e-9)
    for reply in counters.replies:
        held = 6 - reply.reply.attack - reply.reply.defense
        assert reply.keeps_look == (held > 4 - reply.seen.attack - reply.seen.defense)


def test_a_pursuit_is_one_contest_from_either_side():
    evading = solve(Game.of(contest="pursuit").tables("hard 10", "easy 16"))
    pursuing = solve(Game.of(contest="pursuit", role="pursuer").tables("easy 16", "hard 10"))
    assert evading.score + pursuing.score == pytest.approx(1)
    assert evading.advice(tally=3).mix == pytest.approx(pursuing.advice(tally=3).foe_mix)


def test_a_matrix_converts_to_nashpy(repaired):
    matrix = repaired.matrix(sees=Side.YOU)
    assert np.array_equal(matrix.to_nashpy().payoff_matrices[1], -matrix.payoffs)


@pytest.mark.parametrize("seed", range(30))
def test_dice_cover_every_face_once_and_stay_near_the_mix(seed):
    chances = np.random.default_rng(seed).dirichlet(np.ones(2 + seed % 4))
    rolled = rolling(dict(enumerate(chances)))
    faces = DICE[rolled.die]
    spans = [span.split("-") for span in rolled.ranges.values()]
    assert [f for span in spans for f in faces if span[0] <= f <= span[-1]] == faces
    for move, chance in enumerate(chances):
        assert abs(rolled.counts.get(move, 0) / len(faces) - chance) <= 0.03


def test_one_die_is_enough_for_thirds():
    assert rolling({"a": 0.66, "b": 0.34}).ranges == {"a": "1-4", "b": "5-6"}


def test_before_the_coin_the_library_asks_how_it_falls():
    duel = solve(Game.of(contest="traveller", rules={"rounds": 1}).tables("skill 2", "skill 2"))
    with pytest.raises(SizeupError, match="attacker='you'"):
        duel.advice()
    scores = [duel.advice(attacker=side).score for side in ("you", "foe")]
    assert sum(scores) / 2 == pytest.approx(duel.score)


def test_the_library_takes_text_for_fighters_and_moves_and_none_for_a_default():
    assert solve(fight("hard 13", "easy 16").without(Side.YOU, "6/0")).advice().mix == {
        Maneuver(5, 1): 1
    }
    assert Game.of(rules={"bank": "any-time", "bank-cap": None}).differences == {"bank": "any-time"}
