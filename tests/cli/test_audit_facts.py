"""What is known of the rules as written, found again by the audit."""

import pytest

AUDIT = "audit masque louie"


def maneuvers(mix):
    return [part["maneuver"] for part in mix]


def test_one_turn_never_needs_a_mix_and_is_nearly_always_all_out(sizeup):
    sweep = sizeup.json(f"{AUDIT} --sweep")["sweep"]
    assert sweep["pairings"] == sweep["single"] == 3249
    assert 0.95 < sweep["all_out"] / 3249 < 1


def test_the_masque_needs_only_one_maneuver(sizeup):
    (match,) = sizeup.json(AUDIT)["matches"]
    assert round(match["score"], 4) == 0.9656
    assert (match["you"]["maneuver"], round(match["you"]["score"], 4)) == ("6/0", 0.9655)


def test_the_cliff_is_at_25_damage(sizeup):
    steps = sizeup.json(AUDIT)["close_up"]["toughness"]
    scores = {step["drops_at"]: step["score"] for step in steps}
    assert scores[25] == pytest.approx(0.5019766, abs=1e-6)
    assert min(scores[damage] for damage in range(19, 25)) > 0.96
    assert "drops at 24 damage, and 50.2% at 25." in " ".join(sizeup.text(AUDIT).split())


@pytest.mark.parametrize("line", [AUDIT, "audit"])
def test_sizing_up_is_worth_next_to_nothing(sizeup, line):
    assert sizeup.json(line)["sizing_up_worth"] < 1e-4


def test_with_a_bank_both_open_by_holding_back(sizeup):
    found = sizeup.json(f"{AUDIT} --compare bank=next-turn")
    (banked,) = found["compare"]
    for side in ("you", "foe"):
        assert found["close_up"][side]["holds_back"] == 0
        assert banked["close_up"][side]["holds_back"] > 0.5
    assert banked["sizing_up_worth"] > 0.01


def test_repairs_call_for_mixes(sizeup):
    found = sizeup.json(f"{AUDIT} --compare attack-accuracy=0 --compare defense-absorbs=1")
    assert found["close_up"]["mixed_positions"] < 0.1
    assert [each["close_up"]["mixed_positions"] > 0.25 for each in found["compare"]] == [True] * 2


def test_louie_has_three_openings_that_tie(sizeup):
    louie = sizeup.json(AUDIT)["close_up"]["foe"]
    assert maneuvers(louie["opening"]) == ["3/1"]
    assert sorted(louie["ties"]) == ["3/0", "3/1", "4/0"]


def test_the_cringe_is_poor_at_first_and_best_at_last(sizeup):
    assert maneuvers(sizeup.json(AUDIT)["close_up"]["foe"]["last_blow"]) == ["0/4"]
    matrix = sizeup.json("matrix louie masque")
    replies = [row[matrix["columns"].index("5/1")] for row in matrix["payoffs"]]
    assert replies[matrix["rows"].index("0/4")] < max(replies) / 2
