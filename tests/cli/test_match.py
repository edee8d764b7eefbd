import pytest

SMALL = "'hard 10 st 5 ht 5'"


@pytest.mark.parametrize(
    ("pc", "rules"),
    [
        (SMALL, ""),
        ("'easy 8 st 3 ht 3'", "--rule bank=next-turn --rule turns=2"),
        ("anvil", "--contest pursuit --role pursuer --rule turns=3"),
        ("'skill 2'", "--contest traveller --rule rounds=1 --rule actions=1"),
    ],
)
def test_each_foe_can_be_pasted_and_gives_the_stated_odds(sizeup, pc, rules):
    found = sizeup.json(f"match {pc} --odds 52% {rules}")
    misses = [abs(foe["score"] - 0.52) for foe in found["foes"]]
    assert len({foe["fighter"] for foe in found["foes"]}) == 3
    assert misses == pytest.approx(sorted(misses))
    assert found["near"] == (misses[0] <= 0.05)
    for foe in found["foes"]:
        advice = sizeup.json(f"advise {pc} '{foe['fighter']}' {rules}")
        for key in ("score", "win", "draw", "loss"):
            assert foe[key] == pytest.approx(advice[key], abs=1e-9)


def test_a_plain_foe_is_found_and_his_swings_are_true(sizeup):
    (foe,) = sizeup.json("match masque --odds 70 --count 1")["foes"]
    assert foe["fighter"] == "hard 11"
    assert {"st 9", "ht 9"} <= {swing["change"] for swing in foe["swings"]}
    for swing in foe["swings"]:
        moved = sizeup.json(f"advise masque 'hard 11 {swing['change']}'")["score"]
        assert swing["score"] == pytest.approx(moved)
        assert abs(moved - foe["score"]) >= 0.15
    text = sizeup.text("match masque --odds 70 --count 1")
    assert text.startswith('The Plaid Masque scores 69.4% against "hard 11".')
    assert "one point of a stat swings the fight" in text


@pytest.mark.parametrize("odds", ["70%", "70", "0.7", ".7", "0,7", "70.0", "7/10"])
def test_odds_are_read_in_any_form(sizeup, odds):
    line = f"match masque --odds {odds} --from louie --contest race"
    assert sizeup.json(line)["odds"] == pytest.approx(0.7)


def test_a_style_is_kept_to(sizeup):
    foes = sizeup.json(f"match {SMALL} --odds 50 --style zamboni --count 4")["foes"]
    assert [foe["fighter"].split()[0] for foe in foes] == ["Zamboni"] * 4


def test_it_says_when_nothing_is_near(sizeup):
    text = sizeup.text("match 'easy 3 st 1 ht 1' --odds 99 --style hard")
    assert text.startswith("No foe comes near 99%. The nearest:")
    assert "too strong" in text


def test_only_the_first_of_slow_foes_is_checked_for_swings(sizeup):
    line = "match 'skill 2' --odds 50 --contest traveller --from 'skill 1' 'skill 2'"
    assert [foe["swings"] is None for foe in sizeup.json(line)["foes"]] == [False, True]


def test_the_position_counts_as_in_advise(sizeup):
    position = "--damage 4 --foe-damage 1 --sees you"
    for foe in sizeup.json(f"match {SMALL} --odds 50 {position}")["foes"]:
        advice = sizeup.json(f"advise {SMALL} '{foe['fighter']}' {position}")
        assert foe["score"] == pytest.approx(advice["score"])
        assert foe["score"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("masque", "--odds"),
        ("masque --odds 170", "from 0% to 100%"),
        ("masque --odds nan", "from 0% to 100%"),
        ("masque --odds 70 --style zambony", "Did you mean 'zamboni'"),
        ("masque --odds 70 --damage 40", "--damage must be"),
        ("masque --odds 70 --foe-damage 2-5", "not a range"),
        ("masque --odds 70 --shape horde", "mob"),
        ("masque --odds 70 --shape mob --contest race", "--shape mob is for a fight"),
        ("masque --odds 70 --max-drops 30 --contest race", "--max-drops is for a fight"),
        ("masque --odds 70 --max-drops 1", "1% or 100%"),
        ("masque --odds 70 --max-drops 130", "--max-drops must be"),
        ("'masque and louie' --odds 70 --max-drops 30 --damage 0,down", "Louie is down already"),
        ("'8x hard 16 st 200 ht 200 armor 8' --odds 50", "--no-limit"),
        ("masque --odds 70 --count 0", "--count"),
        ("'hard 40 st 200' --odds 70 --rule bank=any-time", "--no-limit"),
    ],
)
def test_mistakes(sizeup, line, message):
    assert message in sizeup.error(f"match {line}")
