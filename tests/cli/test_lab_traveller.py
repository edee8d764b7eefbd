"""The lab under the MegaTraveller rules, in duels short enough to be quick."""

from pathlib import Path

import pytest

SHORT = "--contest traveller --rule rounds=2 --rule actions=1"
WEAK = "'skill 2 str 4 dex 4 end 4'"


def test_tune_improves_columns_until_the_written_table_has_fewer_traps(sizeup):
    keep = "--keep feint --keep sweep --keep slap --keep 'Basic Punch' --keep 'Basic Kick'"
    found = sizeup.json(f"tune {WEAK} {WEAK} {SHORT} {keep} --write new.toml")
    assert {change["kind"] for change in found["changes"]} == {"columns"}
    afresh = sizeup.json(f"dominated {WEAK} {WEAK} --campaign new.toml")["maneuvers"]
    assert afresh == found["after"]["maneuvers"]
    verdicts = {each["name"]: each["verdict"] for each in afresh}
    assert {verdicts[change["name"]] for change in found["changes"]} <= {"core", "situational"}


def test_audit_measures_a_habit_of_one_blow_and_one_defence(sizeup):
    Path("sizeup.toml").write_text('[arts]\nfist = ["Improved Punch"]\nfoot = ["Snap Kick"]\n')
    found = sizeup.json(f"audit {WEAK} {SHORT} --sweep")
    (match,) = found["matches"]
    assert match["score"] == pytest.approx(0.5)
    assert " and " in match["you"]["maneuver"]
    assert found["one_maneuver_loss"] == pytest.approx(0.5 - match["you"]["score"], abs=1e-8)
    duel = sizeup.json(f"advise 'fist 2' 'foot 2' {SHORT}")["score"]
    assert found["arts"] == pytest.approx({"fist": duel, "foot": 1 - duel})
    assert "Turn Kick" in found["traps"][0]["maneuvers"]
    assert found["sweep"]["pairings"] == 49


def test_a_move_is_priced_in_df(sizeup):
    (price,) = sizeup.json(f"price 'snap kick' 'skill 2 armor 1' {SHORT}")["effects"]
    gains = [each["gain"] for each in price["costs"]]
    assert (price["name"], price["cost"]) == ("Snap Kick", 1)
    assert gains == sorted(gains, reverse=True)
    assert gains[0] > 0.01 > gains[-1]


def test_a_build_spends_its_levels_and_can_be_pasted(sizeup):
    builds = sizeup.json(f"build --points 2 --st 5 --dx 5 --ht 3 {WEAK} {SHORT}")["builds"]
    assert {each["skill"] + each["move_points"] for each in builds} == {2}
    trained = next(each for each in builds if each["moves"])
    pasted = sizeup.json(f"advise '{trained['fighter']}' {WEAK} {SHORT}")
    assert (pasted["you"]["str"], pasted["you"]["end"]) == (5, 3)
    assert pasted["score"] == pytest.approx(trained["score"])


def test_his_next_level_keeps_the_moves_that_he_knows(sizeup):
    own = "'skill 1 str 4 dex 4 end 4 art Parry'"
    builds = sizeup.json(f"build --points 1 --for {own} {WEAK} {SHORT}")["builds"]
    assert {(each["skill"], each["move_points"]) for each in builds} == {(2, 0), (1, 1), (1, 0)}
    assert all(each["moves"][0] == "Parry" for each in builds)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("price rank", "has no ranks"),
        ("price stagger=2", "moves, not effects"),
        ("price haymakr", "Did you mean 'Haymaker'?"),
        ("price gutshot 'skill 2'", "it needs pistol"),
        ("build --points 2 --ranks off", "has no ranks"),
        ("build --points 2.5", "whole number"),
    ],
)
def test_mistakes(sizeup, line, said):
    assert said in sizeup.error(f"{line} {SHORT}")
