import pytest

from solver.rosters import rivals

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
    found = sizeup.json(f"match {pc} --odds 60% {rules}")
    misses = [abs(foe["score"] - 0.6) for foe in found["foes"]]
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


def test_a_slow_search_is_cut_short_and_says_so(sizeup, monkeypatch):
    monkeypatch.setattr(rivals, "_MOST_SECONDS", 0)
    monkeypatch.setattr(rivals, "_ENOUGH_SECONDS", 0)
    line = "match 'easy 3 st 1 ht 1' --odds 99"
    assert "--no-limit tries more" in sizeup.text(line)
    assert [foe["swings"] is None for foe in sizeup.json(line)["foes"]] == [False, True, True]


def test_the_answer_does_not_depend_on_the_cores(sizeup, monkeypatch):
    answers = []
    monkeypatch.setattr("solver.pool._WORTH_SHARING", {"fork": 0, "spawn": 9})
    for cores in "13":
        monkeypatch.setenv("SIZEUP_CORES", cores)
        answers.append(sizeup.json(f"match {SMALL} --odds 50 --count 1"))
    assert answers[0] == answers[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("masque", "--odds"),
        ("masque --odds 170", "from 0% to 100%"),
        ("masque --odds nan", "from 0% to 100%"),
        ("masque --odds 70 --style zambony", "Did you mean 'zamboni'"),
        ("masque --odds 70 --count 0", "--count"),
        ("'hard 40 st 200' --odds 70 --rule bank=any-time", "--no-limit"),
    ],
)
def test_mistakes(sizeup, line, message):
    assert message in sizeup.error(f"match {line}")
