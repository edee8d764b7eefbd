import csv
import io

import pytest

from payoffs import Game
from solver import solve


def test_the_answer_comes_first_and_the_changed_rules_last(sizeup):
    lines = sizeup.text("advise masque louie --rule draw=25% --rule bank=off").splitlines()
    assert lines[0] == "Play 6/0 Full Resurfacing."
    assert lines[-1] == "Rules: draw=0.25"


def test_the_figures_agree_with_each_other(sizeup):
    found = sizeup.json("advise masque louie --rule draw=0.25 --damage 6")
    assert found["win"] + found["draw"] + found["loss"] == pytest.approx(1)
    assert found["win"] + found["draw"] / 4 == pytest.approx(found["score"], abs=1e-8)
    assert found["gap"] <= 1e-9
    assert [found[side]["tactical"] for side in ("you", "foe")] == [6, 4]
    for option in found["options"]:
        assert option["score"] + option["cost"] == pytest.approx(found["score"], abs=1e-9)


def test_the_cause_is_counted_from_the_wounds(sizeup):
    text = " ".join(sizeup.text("advise masque louie --damage 12 --foe-damage 5").split())
    assert "you need 3 hits and your foe needs 2 hits" in text


def test_a_mix_comes_with_dice(sizeup):
    assert "0/0 on 11-44, 6/0 on 45-66" in sizeup.text("advise masque louie --rule bank=next-turn")


def test_a_sure_thing_that_is_not_certain(sizeup):
    text = sizeup.text(["advise", "hard 40 st 200 ht 200", "easy 3 st 1 ht 2"])
    assert "win >99.9%" in text
    assert "100%" not in text


def test_the_victim_is_told_where_to_put_damage(sizeup):
    told = "Take damage on ST"
    assert told in sizeup.text("advise 'hard 8 st 4 ht 4' 'hard 8' --rule ht-only=3")
    assert told not in sizeup.text("advise 'hard 8 st 4 ht 4' 'hard 4' --rule ht-only=3")


def test_a_next_turn_bank_implies_the_look(sizeup):
    line = "advise 'hard 6 st 3' 'hard 6 st 3' --rule bank=next-turn --bank 1 --foe-bank 2"
    assert sizeup.json(line)["sees"] == "foe"
    assert sizeup.json(f"{line} --sees nobody")["sees"] is None


@pytest.mark.parametrize(
    ("contest", "labels", "word"),
    [
        ("boxing --turn 5", ["round 1", "round 2", "round 3"], "decision"),
        ("pursuit --turn 9", ["turn 9", "turn 10"], "escape"),
        ("tug --turn 8 --tally -2", ["turn 8", "turn 9", "turn 10"], "lead"),
        ("race --turn 9", ["turn 9", "turn 10"], "finish"),
    ],
)
def test_each_contest_speaks_its_own_words_and_is_over_at_its_limit(sizeup, contest, labels, word):
    line = f"advise masque louie --contest {contest}"
    over = sizeup.json(line)["over_by"]
    chances = [entry["chance"] for entry in over]
    assert [entry["end_of"] for entry in over] == labels
    assert chances == sorted(chances)
    assert chances[-1] == pytest.approx(1)
    assert word in sizeup.text(line)


def test_a_tug_takes_two_totals_as_one_lead(sizeup):
    line = "advise anvil louie --contest tug"
    assert sizeup.json(f"{line} --tally 1 --foe-tally 3") == sizeup.json(f"{line} --tally -2")


def test_before_the_coin_advice_covers_leading_and_defending(sizeup):
    found = sizeup.json("advise 'skill 3' 'skill 2' --contest traveller --rule rounds=2")
    ways = found["situations"]
    assert [way["choose"] for way in ways] == ["blow", "defence"]
    assert sum(way["chance"] * way["score"] for way in ways) == pytest.approx(found["score"])


def test_csv_holds_the_unrounded_options(sizeup):
    rows = list(csv.DictReader(io.StringIO(sizeup.text("advise masque louie --format csv"))))
    options = sizeup.json("advise masque louie")["options"]
    assert [(r["maneuver"], float(r["score"])) for r in rows] == [
        (o["maneuver"], o["score"]) for o in options
    ]


@pytest.mark.parametrize(
    ("line", "hits"),
    [
        ("'hard 8' 'easy 8 st 9 ht 2' --rule ht-only=2", "1 hit "),
        ("masque louie --rule bank=next-turn --bank 6 --foe-damage 8", "1 hit "),
        ("masque louie --rule bank=next-turn --bank 1", "3 hits"),
    ],
)
def test_the_cause_counts_blows_at_ht_and_the_bank(sizeup, line, hits):
    assert f"you need {hits}" in " ".join(sizeup.text(f"advise {line}").split())


@pytest.mark.parametrize(
    ("contest", "rules", "position"),
    [
        ("traveller", {"rounds": 2}, {"attacker": "foe"}),
        ("traveller", {"rounds": 2}, {"prone": "you", "round": 2, "attacker": "foe"}),
        ("fight", {"bank": "next-turn"}, {"bank": 1, "foe_damage": 3}),
        ("fight", {"ht-only": 1}, {"damage": 15}),
        ("tug", {}, {"tally": -2, "turn": 4}),
    ],
)
def test_the_library_reads_a_position_as_the_options_do(sizeup, contest, rules, position):
    fighters = ["skill 2"] * 2 if contest == "traveller" else ["hard 6", "easy 12"]
    solution = solve(Game.of(contest=contest, rules=rules).tables(*fighters))
    options = [f"--{key.replace('_', '-')}={value}" for key, value in position.items()]
    options += [f"--rule={key}={value}" for key, value in rules.items()]
    found = sizeup.json(["advise", *fighters, "--contest", contest, *options])
    assert solution.advice(**position).score == pytest.approx(found["score"], abs=1e-9)
