import random

import numpy as np
import pytest

from payoffs import Campaign, Game, Side
from payoffs.contest.dice import Given, ways
from payoffs.positions.position import FightPosition
from payoffs.system.brawl import GOING, LEFT, PLACES, pack
from solver.fights.open_fight import Effort, open_fight
from solver.fights.search.estimate import Search, estimate
from solver.fights.search.memory import remembered
from solver.kernels.brawl.turn import blow, land, menu_of, settle

A, B, C = "average 13 weapon 4", "easy 12 st 11 weapon 2", "average 13 st 11 armor 1"
P = "hard 14 st 12 weapon 2 armor 1 and hard 11 armor 2 and hard 14 st 9 weapon 2"
PAIR, OTHERS = (
    "average 12 st 5 ht 4 and easy 13 st 4 ht 4",
    "easy 12 st 4 ht 5 and average 11 st 5 ht 5",
)
EFFECTS = Campaign("""
[effects.stun]
cost = 1
stagger = 2
[effects.gouge]
cost = 1
daze = 3
[effects.throw]
cost = 1
riposte = 2
""")
GAMES = {
    "written": {},
    "repaired": {"rules": {"bank": "next-turn", "defense-absorbs": 1}},
    "aimed": {"rules": {"ht-only": 1, "rest": 2, "turns": 6}},
    "effects": {"campaign": EFFECTS},
}


def searched(you, foe, fights=60, **terms):
    return estimate(Game.of(**terms).referee(you, foe), fights=fights)


@pytest.mark.parametrize("name", GAMES)
def test_the_packed_turn_is_the_referees(name):
    sides = f"{PAIR} then hard 12 st 5 ht 4", f"{OTHERS} and easy 10 st 2 ht 2 armor 1 then {PAIR}"
    position = start = FightPosition.of(Game.of(**GAMES[name]).referee(*sides), {})
    brawl, rng = pack(start.referee, start.state), random.Random(1)
    rules, endings = brawl.rules, 0
    for _ in range(200):
        now = brawl.position(position.state)
        up, plan = np.flatnonzero(now[:-1, LEFT]), np.zeros(len(now) - 1, np.int32)
        for place in up:
            foes = [other for other in up if (other < rules.split) != (place < rules.split)]
            plan[place] = rng.randrange(*menu_of(rules, now, place)) * PLACES + rng.choice(foes)
        moves = tuple(brawl.move(now, side, plan) for side in Side)
        assert (sum(brawl.plan(now, side, moves[side]) for side in Side) == plan).all()

        # A roll hits if it is among the lowest totals, whose chances add up to the blow's.
        listed = [
            member.place
            for side in Side
            for member in brawl.brawlers(side)
            if member.wave == now[-1, 1 + (side is not brawl.first)] and member.place in up
        ]
        rolls, hits = [rng.randint(3, 18) for _ in listed], 0
        for place, roll in zip(listed, rolls, strict=True):
            chance, _ = blow(rules, plan[place] // PLACES, plan[plan[place] % PLACES] // PLACES)
            hits |= (
                int(sum(ways(3)[total] for total in range(3, roll + 1)) <= 216 * chance + 1e-9)
                << place
            )
        after = np.empty_like(now)
        land(rules, now, plan, hits, after)
        ending, position = settle(rules, after), position.played(moves, Given(rolls))
        if ending == GOING:
            assert not position.ending
            assert (after == brawl.position(position.state)).all()
        else:
            assert position.ending == brawl.endings[ending]
            position, endings = start, endings + 1
    assert endings > 3


@pytest.mark.parametrize(
    ("name", "you", "foe"),
    [
        ("written", PAIR, OTHERS),
        ("repaired", "hard 13 st 6 ht 6", OTHERS),
        ("aimed", "hard 10 st 5 ht 5", "2x easy 11 st 3 ht 3 then 2x easy 11 st 3 ht 3"),
        ("effects", "average 14 st 7 ht 6", "easy 12 st 4 ht 4 and easy 10 st 3 ht 4"),
    ],
)
def test_the_estimate_is_near_the_exact_score(name, you, foe):
    fight = open_fight(Game.of(**GAMES[name]), you, foe)
    exact = fight.score(fight.start).value
    found, hasty = (searched(you, foe, fights, **GAMES[name]) for fights in (1500, 60))
    assert 0.05 < exact < 0.95
    assert found.score == pytest.approx(exact, abs=0.03)
    assert hasty.interval[0] < found.interval[0] < exact < found.interval[1] < hasty.interval[1]


def test_the_order_of_members_and_of_sides_changes_no_digit():
    found = searched(f"{A} and {B} and {C}", P)
    assert searched(f"{C} and {A} and {B}", P)[:3] == found[:3]
    assert searched(P, f"{B} and {C} and {A}").score == pytest.approx(1 - found.score, abs=1e-12)


def test_a_side_is_even_with_itself():
    found = searched(f"{A} and {B} and {C}", f"{C} and {B} and {A}")
    assert found.score == 0.5
    assert found.chances.win == pytest.approx(found.chances.loss)


def test_more_armor_is_better():
    assert searched(f"{P} armor 3", f"{P} armor 2", fights=2000).score > 0.5


def test_any_number_of_cores_gives_the_same_digits(monkeypatch):
    found = []
    for cores in ("1", "3"):
        monkeypatch.setenv("SIZEUP_CORES", cores)
        found.append(searched(f"{A} and {B} and {C}", P, fights=200))
    assert found[0] == found[1]


def test_a_search_is_kept_for_the_next_run_unless_its_file_is_damaged(monkeypatch, tmp_path):
    referee = Game.of().referee("3x hard 15 weapon 6", "3x easy 9 st 3 ht 3")
    first, second, third = (Search(referee, referee.state()) for _ in range(3))
    found = first.estimate()  # before the cache moves, so that nothing is compiled again
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert remembered(second, "") == found
    (file,) = (tmp_path / "brawls").iterdir()
    written = file.stat().st_mtime_ns
    assert remembered(third, "") == found
    assert file.stat().st_mtime_ns == written
    assert (third.learner.values.rows == first.learner.values.rows).all()
    file.write_bytes(file.read_bytes()[:-9])
    assert remembered(Search(referee, referee.state()), "") == found


@pytest.mark.parametrize("foe", [P, f"{A} then {P} and {B}"])
def test_any_move_can_be_costed_and_answered(foe):
    you = f"{A} and {B} and {C}" if foe == P else "hard 18 st 30 ht 20 weapon 6 armor 3"
    fight = open_fight(Game.of(), you, foe, effort=Effort(fights=60))
    advice, start = fight.advice(fight.start), fight.start
    assert sum(advice.mix.values()) == pytest.approx(1)
    assert all(0 <= option.if_expected <= option.score <= advice.score for option in advice.options)
    idle = start.read(Side.YOU, "0/4 at 1; 0/3 at 1; 0/4 at 1" if foe == P else "0/9")
    assert fight.option(start, idle, None).if_expected < advice.score
    seen = next(iter(advice.foe_mix))
    assert fight.reply(start, seen).score >= fight.option(start, idle, seen).score


def test_verify_plays_the_search_by_the_referee():
    fight = open_fight(Game.of(), f"{A} and {B} and {C}", P, effort=Effort(fights=200))
    assert all(check["passed"] for check in fight.check(fight.start, 100, 0, False).each)


def test_a_move_that_only_swaps_alike_foes_is_no_runner_up():
    fight = open_fight(Game.of(), "3x hard 13", "3x average 15", effort=Effort(fights=40))
    advice = fight.advice(fight.start)
    all_out = {fight.start.read(Side.YOU, "; ".join([f"6/0 at {n}"] * 3)) for n in (1, 2, 3)}
    listed = all_out & {option.maneuver for option in advice.options}
    assert listed
    assert len(listed) == 1 or listed <= set(advice.mix)


def test_a_stand_off_ends_the_usual_search_early():
    found = searched("3x hard 13 armor 9", "3x average 14 armor 9", None, rules={"min-damage": 0})
    assert (found.score, found.chances.draw) == (0.5, 1)
    assert found.fights <= 6000
