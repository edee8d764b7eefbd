"""counter, matrix, dominated, resolve, verify, list and init."""

import re
from pathlib import Path

import numpy as np
import pytest

from solver import solve_matrix

REPAIRED = "masque louie --rule attack-accuracy=0 --damage 9 --foe-damage 9"


def verdicts(found):
    return {entry["maneuver"]: entry for entry in found["maneuvers"]}


def test_counter_answers_every_slip_as_the_matrix_says(sizeup):
    matrix, found = sizeup.json(f"matrix {REPAIRED}"), sizeup.json(f"counter {REPAIRED}")
    payoffs = np.array(matrix["payoffs"])
    assert [reply["seen"] for reply in found["replies"]] == matrix["columns"]
    assert [r["score"] for r in found["replies"]] == pytest.approx(payoffs.max(axis=0), abs=1e-9)
    seeing = sizeup.json(f"advise {REPAIRED} --sees you")["score"]
    assert found["look_worth"] == pytest.approx(seeing - matrix["score"], abs=3e-9)
    assert solve_matrix(payoffs).value == pytest.approx(matrix["score"], abs=2e-9)


def test_counter_says_when_to_keep_the_look(sizeup):
    line = "counter masque louie 4/0 --rule bank=next-turn"
    assert sizeup.json(line)["replies"][0]["keeps_look"]
    assert "holds back to keep the look" in sizeup.text(line)


def test_counter_takes_a_name(sizeup):
    assert sizeup.json("counter louie masque cross-check") == sizeup.json(
        "counter louie masque 5/1"
    )


def test_the_one_turn_matrix_has_the_full_spends_and_the_named(sizeup):
    found = sizeup.json("matrix louie 'easy 8' --objective damage")
    assert found["rows"] == ["4/0", "3/1", "2/2", "1/3", "0/4", "3/0", "2/1", "0/0"]
    assert found["columns"] == ["2/0", "1/1", "0/2"]
    assert found["payoffs"][0][0] == pytest.approx(4 * 212 / 216 - 2 * 108 / 216)


def test_louies_style(sizeup):
    found = verdicts(sizeup.json("dominated louie masque"))
    assert (found["0/4"]["name"], found["0/4"]["verdict"]) == ("Combat Cringe", "situational")
    assert found["0/4"]["here"] != "none"
    assert found["5/0"]["verdict"] == "locked"
    assert found["4/0"]["ban_cost"] > 0.03
    assert len(verdicts(sizeup.json("dominated louie masque --all"))) == 15 + 1


def test_the_position_changes_here_and_not_the_verdict(sizeup):
    line = "dominated louie masque --damage 18 --foe-damage 18"
    cringe = verdicts(sizeup.json(line))["0/4"]
    assert (cringe["here"], cringe["by"], cringe["verdict"]) == ("none", [], "situational")


def test_a_higher_threshold_makes_a_moment_too_small(sizeup):
    found = verdicts(sizeup.json("dominated louie masque --threshold 50%"))
    assert found["0/4"]["verdict"] == "redundant"
    assert found["0/4"]["instead"] == [{"maneuver": "4/0", "chance": 1}]


def test_several_foes_give_the_kindest_verdict(sizeup):
    order = ["core", "situational", "redundant", "dominated", "locked"]
    foes = ["'easy 4 st 2'", "'hard 14 st 4'"]
    line = "dominated 'masque st 4' {} --rule attack-accuracy=0"
    alone = [verdicts(sizeup.json(line.format(foe))) for foe in foes]
    together = verdicts(sizeup.json(line.format(" ".join(foes))))
    for move, entry in together.items():
        assert entry["verdict"] == min((each[move]["verdict"] for each in alone), key=order.index)
        assert entry["here"] == alone[0][move]["here"]
    assert any(alone[0][move]["verdict"] != alone[1][move]["verdict"] for move in together)


@pytest.mark.parametrize("repertoire", ["any", "named"])
def test_a_style_is_told_what_it_lacks(sizeup, repertoire):
    Path("sizeup.toml").write_text('styles.meek = {difficulty = "hard", maneuvers.poke = "1/5"}')
    found = sizeup.json(f"dominated 'meek 13' louie --rule repertoire={repertoire}")
    assert found["lacks"][0]["maneuver"] == "6/0"
    assert found["lacks"][0]["gain"] > 0.9


def test_turn_kick_and_elbow_strike(sizeup):
    line = "dominated 'skill 2' 'skill 2' --contest traveller"
    exchange = verdicts(sizeup.json(f"{line} --objective damage"))
    duel = verdicts(sizeup.json(f"{line} --rule rounds=2"))
    snap_kick = [{"maneuver": "Snap Kick", "chance": 1}]
    for entry in (exchange["Turn Kick"], exchange["Elbow Strike"], duel["Turn Kick"]):
        assert (entry["verdict"], entry["instead"]) == ("dominated", snap_kick)
    assert duel["Elbow Strike"]["verdict"] != "dominated"
    assert duel["Block"]["playable_here"]
    assert not duel["Basic Kick"]["playable_here"]


def test_resolve_does_the_texts_arithmetic(sizeup):
    found = sizeup.json("resolve masque louie 4/2 0/4 --rolls 7 14")
    facts = [[found[side][key] for key in ("modifier", "hit", "dealt")] for side in ("you", "foe")]
    assert (facts, found["sees"]) == ([[0, True, 4], [-2, True, 1]], None)
    assert sizeup.json("resolve louie masque --rolls 7,14 2/1 2/4")["sees"] == "you"


def test_a_seed_fixes_the_dice(sizeup):
    rolled = [sizeup.text(f"resolve masque louie 4/2 0/4 --seed {seed}") for seed in (1, 1, 2)]
    assert rolled[0] == rolled[1] != rolled[2]


@pytest.mark.parametrize(
    "more",
    [
        "",
        "--sees foe --damage 4",
        "--objective damage",
        "--contest boxing",
        "--contest pursuit --role pursuer",
        "--contest race --rule bank=next-turn --rule turns=3",
        "--engine highs",
    ],
)
def test_verify_passes(sizeup, more):
    found = sizeup.json(f"verify 'hard 9 st 5' 'easy 13 st 5' --fights 1500 {more}")
    assert found["exploitability"] <= 1e-6
    assert found["nashpy_score"] == pytest.approx(found["score"], abs=1e-6)
    assert abs(found["simulated"] - found["score"]) <= found["luck"]


def test_verify_fails_aloud(sizeup, monkeypatch):
    monkeypatch.setattr("solver.fights.checks.exploitability", lambda solved: 0.01)
    result = sizeup.run("verify masque louie --fights 10")
    assert result.status == 1
    assert "fails on strategy" in result.out


def test_list_shows_the_rules_in_force_and_marks_what_is_ours(sizeup):
    found = sizeup.json("list --contest race --rule goal=7")
    rules = {entry["rule"]: entry["value"] for entry in found["rules"]}
    assert (rules["goal"], rules["turns"], rules["min-damage"]) == ("7", "10", "0")
    assert "ht-only" not in rules
    pairs_from_the_text = [m["maneuver"] for m in found["maneuvers"] if "ours" not in m["note"]]
    assert pairs_from_the_text == ["4/2", "0/4"]


def test_init_writes_a_campaign_that_is_found_and_never_overwritten(sizeup):
    sizeup.text("init")
    assert sizeup.json("advise bruno thug")["you"]["name"] == "Bruno the Docker"
    Path("sizeup.toml").write_text("# mine")
    assert "exists" in sizeup.error("init")
    assert Path("sizeup.toml").read_text() == "# mine"


def test_the_option_beats_the_variable_which_beats_the_folder(sizeup, monkeypatch):
    for name, skill in [("sizeup", 4), ("variable", 8), ("option", 12)]:
        Path(f"{name}.toml").write_text(f'fighters.x = "easy {skill}"')

    def skill(more=""):
        return sizeup.json(f"advise x x {more}")["you"]["skill"]

    assert skill() == 4
    monkeypatch.setenv("SIZEUP_CAMPAIGN", "variable.toml")
    assert (skill(), skill("--campaign option.toml")) == (8, 12)


def test_a_grouped_reply_is_starred_only_where_it_keeps_the_look(sizeup):
    line = "counter louie masque --rule bank=next-turn --foe-bank 3"
    keeps = {reply["seen"]: reply["keeps_look"] for reply in sizeup.json(line)["replies"]}
    rows = re.findall(r"(?m)^(\d.*?)  +(\d.*?)  ", sizeup.text(line))
    said = {
        (keeps[seen], "*" in play) for shown, play in rows for seen in re.findall(r"\d+/\d+", shown)
    }
    assert said == {(True, True), (False, False)}


def test_a_matrix_before_the_coin_says_who_leads(sizeup):
    line = "matrix colga guard --contest traveller --rule rounds=1"
    assert "leading" in sizeup.text(line)
    assert sizeup.json(line)["position"]["attacker"] == "you"


def test_nobody_has_the_look_once_it_is_over(sizeup):
    found = sizeup.json("resolve masque louie 6/0 1/0 --foe-damage 18 --rolls=3 3")
    assert (found["ending"]["result"], found["sees"]) == ("win", None)


def test_turns_on_the_command_line_replace_a_campaigns_rounds(sizeup):
    Path("sizeup.toml").write_text("rules.boxing.rounds = 5")
    assert sizeup.json("advise anvil louie --contest boxing --rule turns=2")["rules"] == {
        "turns": "2"
    }


@pytest.mark.parametrize(
    "line",
    [
        "advise masque louie --rule bank=next-turn --damage 3",
        "advise colga guard --contest traveller --rule rounds=3",
        "counter louie masque --rule bank=next-turn --foe-bank 3",
        "matrix 'masque st 3' 'louie st 3' --rule ht-only=3",
        "dominated 'masque st 4' 'louie st 4' --rule bank=next-turn",
        "dominated 'skill 2' 'skill 2' --contest traveller --rule rounds=3",
    ],
)
def test_it_fits_one_screen(sizeup, line):
    lines = sizeup.text(line).splitlines()
    assert len(lines) <= 25
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("name", ["game.csv", "game.nfg"])
@pytest.mark.parametrize("sees", ["you", "foe", "nobody"])
def test_an_export_says_who_sees_and_so_solves_to_the_positions_score(sizeup, sees, name):
    line = f"matrix 'hard 8 st 4' 'hard 9 st 4' --rule defense-absorbs=1 --sees {sees}"
    sizeup.text(f"{line} -o {name}")
    assert (f"{sees} see" in Path(name).read_text()) == (sees != "nobody")
    assert sizeup.json(f"solve {name}")["value"] == pytest.approx(sizeup.json(line)["score"])
    assert sizeup.text(f"{line} --format csv -o -")
    assert not Path("-").exists()
