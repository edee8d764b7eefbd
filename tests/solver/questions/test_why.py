"""Each sentence of `why` is read back, and checked against other questions' answers."""

import random
import re
from collections import Counter

import numpy as np
import pytest

import sizeup
from payoffs.text.spelling import amount, score_text
from solver.fights.reasons import why_options
from solver.questions.setup import Setup

YOU, FOE = "hard 10 st 5 ht 5", "easy 14 st 6 ht 5"
DUEL = {"contest": "traveller", "rules": {"rounds": 2, "actions": 1}}
EFFECTS = "[effects.stun]\ncost = 1\nstagger = 2\n[effects.brace]\ncost = 1\nsoak = 2\n"
RULES = [{}, {"defense-absorbs": 1}, {"attack-accuracy": 0}, {"bank": "next-turn"}, {"ht-only": 1}]
MOVE = r"(\d+/\d+(?:\+[\w-]+)?)"


@pytest.fixture(scope="module")
def positions():
    dice, found = random.Random(4), []
    for rules in RULES * 8:
        asked = {"rules": rules, "damage": dice.randrange(9), "foe_damage": dice.randrange(10)}
        asked["sees"] = dice.choice(["nobody"] * 4 + ["you", "foe"])
        found.append((asked, sizeup.advise(YOU, FOE, why=True, **asked)))
    return found


def said(positions, pattern, least=3):
    found = [
        (asked, advice, *match.groups())
        for asked, advice in positions
        for line in advice.why
        if (match := re.search(pattern, line))
    ]
    assert len(found) >= least
    return found


def table(asked):
    matrix = sizeup.matrix(YOU, FOE, **asked).to_dict()
    return matrix["rows"], matrix["columns"], np.array(matrix["payoffs"])


def test_a_gain_is_what_the_other_move_costs(positions):
    for _, advice, gain, move in said(positions, rf"gains (\S+) over [a-z, -]*{MOVE}", 10):
        assert gain == amount({o["maneuver"]: o["cost"] for o in advice.options}[move])


def test_the_all_out_attack_has_the_most_attack(positions):
    assert {move for *_, move in said(positions, rf"the all-out attack, {MOVE}")} == {"5/0"}


def test_each_part_of_a_mix_guards_against_the_best_answer_to_the_rest(positions):
    pattern = rf"Your {MOVE} guards against his {MOVE}: .* costs you (\S+)\.$"
    for asked, advice, part, answer, loss in said(positions, pattern):
        rows, columns, payoffs = table(asked)
        rest = {str(move): chance for move, chance in advice.mix.items() if str(move) != part}
        scores = np.array([rest.get(row, 0) for row in rows]) @ payoffs / sum(rest.values())
        assert scores[columns.index(answer)] == pytest.approx(scores.min())
        assert loss == amount(advice.score - scores.min())


def test_the_dice_are_those_of_resolve(positions):
    pattern = rf"With {MOVE} against {MOVE} you hit (\d+)% of the time for (\d+), .* for (\d+)"
    throws = Counter(a + b + c for a in range(1, 7) for b in range(1, 7) for c in range(1, 7))
    for asked, _, move, his, chance, dealt, taken in said(positions, pattern, 40):
        turn = sizeup.resolve(YOU, FOE, move, his, rolls=[3, 3], **asked).to_dict()
        assert (turn["you"]["dealt"], turn["foe"]["dealt"]) == (int(dealt), int(taken))
        need = min(16, max(4, turn["you"]["effective_skill"]))
        assert int(chance) == round(sum(n for t, n in throws.items() if t <= need) / 2.16)


def test_the_hits_that_are_counted_drop_him_and_no_fewer_do(positions):
    pattern = r"A hit for (\d+) with \S+ leaves you needing (\d+) more hits? of (\d+)"
    for asked, _, *figures in said(positions, pattern):
        (first, more, each), left = map(int, figures), 10 - asked["foe_damage"]
        assert first + (more - 1) * each < left <= first + more * each
    for asked, _, first in said(positions, r"A hit for (\d+) with \d+/\d+ drops him"):
        assert int(first) >= 10 - asked["foe_damage"]


def test_defense_that_absorbs_denies_a_threshold(positions):
    pattern = rf"Against {MOVE} his hit leaves him needing .*; against {MOVE} it drops you"
    for asked, advice, safe, rash in said(positions, pattern, 1):
        his = str(next(iter(advice.foe_mix)))
        taken = [
            sizeup.resolve(YOU, FOE, move, his, rolls=[18, 3], **asked).foe["dealt"]
            for move in (safe, rash)
        ]
        assert asked["sees"] == "foe" or taken[0] < 9 - asked["damage"] <= taken[1]


def test_holding_back_fills_the_bank():
    why = " ".join(sizeup.advise("masque", "louie", rules={"bank": "next-turn"}, why=True).why)
    assert "0/0 leaves 6 points in your bank" in why
    assert "follow-up is 12/0" in why
    assert "needing" not in why  # the bank would make a count of equal hits wrong


@pytest.mark.parametrize("foe", ["333333 skill 1", "333333 skill 4", "333333 skill 1 armor 9"])
def test_leading_hurts_just_where_it_scores_less(foe):
    you = "333333 skill 2"
    why = " ".join(sizeup.advise(you, foe, why=True, **DUEL).why)
    first, second = (sizeup.advise(you, foe, attacker=s, **DUEL).score for s in ("you", "foe"))
    assert ("Leading hurts" in why) == (first < second - 1e-9)
    assert ("No blow of yours gets through" in why) == ("armor" in foe)


def test_a_blows_average_is_its_one_turn_score():
    fighters = "333333 skill 3", "333333 skill 2"
    why = " ".join(sizeup.advise(*fighters, attacker="you", why=True, **DUEL).why)
    matrix = sizeup.matrix(*fighters, objective="damage", **DUEL).to_dict()
    told = re.findall(r"\. ([\w ]+) hits \S+ of the time, does (\S+) \D+ against (\w+)", why)
    assert len(told) == 2
    for blow, average, defence in told:
        row = matrix["payoffs"][matrix["rows"].index(blow)]
        assert f"+{average}" == score_text(row[matrix["columns"].index(defence)], one_turn=True)


TINY = "easy 8 st 3 ht 3"
KINDS = [
    *((YOU, FOE, {"contest": c, "rules": {"turns": 3}}) for c in ("boxing", "pursuit", "tug")),
    (YOU, FOE, {"contest": "race", "tally": 8}),
    (YOU, FOE, {"contest": "pursuit", "role": "pursuer"}),
    (YOU, FOE, {"campaign": "effects.toml", "condition": "stun"}),
    (YOU, FOE, {"rules": {"min-damage": 0, "under-three": "miss"}}),
    ("easy 3", FOE, {}),
    (YOU, f"{TINY} then {TINY}", {"rules": {"rest": 1, "bank": "next-turn"}}),
    (f"2x {TINY}", f"2x {TINY}", {}),
    (TINY, f"2x {TINY}", {"campaign": "effects.toml"}),
    ("333333 skill 1", "333333 skill 2", {**DUEL, "scene": "pistol"}),
    ("333333 skill 1", "333333 skill 2", {**DUEL, "prone": "you"}),
]


@pytest.mark.parametrize("objective", ["win", "damage"])
@pytest.mark.parametrize(("you", "foe", "asked"), KINDS)
def test_every_kind_of_contest_has_reasons(you, foe, asked, objective, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "effects.toml").write_text(EFFECTS)
    for question in (sizeup.advise, sizeup.counter):
        answer = question(you, foe, why=True, objective=objective, **asked)
        assert answer.to_dict()["why"] == answer.why != []
        assert all(line.endswith(".") for line in answer.why)
        assert not re.search(r"\b(None|nan|inf)\b|--|  ", " ".join(answer.why))
        assert objective == "win" or not re.search("needing|on the spot", " ".join(answer.why))


def test_the_command_gives_reasons_only_when_asked_and_in_every_format(sizeup):
    line = "counter louie masque 5/1"
    assert "why" not in sizeup.json(line)
    first = sizeup.json(f"{line} --why")["why"][0]
    for form in ("table", "markdown", "csv"):
        assert first in sizeup.text(f"{line} --why --format {form}")


def test_sentences_call_a_target_by_name(sizeup):
    line = "advise 'hard 8 st 4 ht 4' 'easy 8 st 2 ht 2 and easy 9 st 2 ht 3' --why"
    text = " ".join(sizeup.text(f"{line} --rule defense-absorbs=1").split())
    assert " at easy " in text.partition("Why:")[2]
    assert not re.search(r" at \d", text)


def test_runners_up_that_read_alike_become_one_true_line(sizeup):
    text = " ".join(sizeup.text("advise masque louie").split())
    assert "hardly matters" in text
    assert "Instead" in sizeup.text("advise masque louie --all")
    pattern = rf"you have taken (\d+) damage and he has taken (\d+): there {MOVE} costs (\S+)\."
    damage, foe_damage, move, cost = re.search(pattern, text).groups()
    there = sizeup.json(f"advise masque louie --damage {damage} --foe-damage {foe_damage}")
    assert cost == amount({o["maneuver"]: o["cost"] for o in there["options"]}[move])


def test_the_least_hit_that_keeps_the_count_is_the_least(positions):
    pattern = r"needing (\d+) more hits? of (\d+)(?:; anything under|, but so would one for) (\d+)"
    for asked, _, *figures in said(positions, pattern, 1):
        (more, each, least), left = map(int, figures), 10 - asked["foe_damage"]
        assert least + more * each >= left
        assert least == 1 or least - 1 + more * each < left


def test_costs_alone_give_the_same_gain_over_the_all_out_attack(positions):
    for asked, _, gain in said(positions, r"^\d\S+ (gains \S+ over the all-out attack, 5/0)"):
        fight = Setup(**asked).fight(YOU, FOE)
        assert gain in why_options(fight.start, fight.advice(fight.start).options)[0]
