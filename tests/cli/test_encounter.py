import csv
import io
import shutil
from itertools import product
from pathlib import Path

import pytest

import sizeup as door
from payoffs import Game
from payoffs.system.lineup import lineup_of

HERO = "easy 12 st 4 ht 4"
MONSTERS = Path(__file__).parents[2] / "examples/monsters"


@pytest.fixture(autouse=True)
def campaign(sizeup):
    Path("sizeup.toml").write_text(
        f'[fighters]\nann = "{HERO}"\nrat = "easy 10 st 2 ht 2"\nwolf = "easy 11 st 3 ht 3"\n'
    )


def test_each_encounter_reads_back_with_its_odds(sizeup):
    found = sizeup.json("match ann --odds 70 --from rat wolf --count 2")
    assert found["near"]
    assert any(" then " in foe["fighter"] for foe in found["foes"])
    for foe in found["foes"]:
        assert {*foe["fighter"].split()} & {"rat", "wolf"}
        (score,) = sizeup.json(["roster", "ann", "--vs", foe["fighter"]])["scores"][0]
        assert (foe["exact"], foe["interval"]) == (True, None)
        assert score == pytest.approx(foe["score"])
        assert foe["drops"] == pytest.approx(foe["draw"] + foe["loss"])
        assert all(abs(swing["score"] - foe["score"]) >= 0.15 for swing in foe["swings"])


def test_a_lone_monster_has_his_drops_too(sizeup):
    (foe,) = sizeup.json("match rat --odds 50 --from rat --count 1")["foes"]
    assert (foe["fighter"], foe["drops"]) == ("rat", pytest.approx(foe["draw"] + foe["loss"]))


def test_a_party_gets_estimates_that_advise_repeats(sizeup):
    Path("party.txt").write_text("ann\nann\nwolf\n")
    line = "match party.txt --odds 60 --from wolf --count 1 --fights 200 --shape mob"
    (foe,) = sizeup.json(line)["foes"]
    advice = sizeup.json(["advise", "party.txt", foe["fighter"], "--fights", "200"])
    assert (foe["score"], foe["interval"]) == (advice["score"], advice["interval"])
    assert foe["likeliest"]["chance"] <= foe["drops"] == advice["drops"]
    text = " ".join(sizeup.text(line).split())
    assert "A row with a Range is an estimate" in text
    assert foe["likeliest"]["name"] in text.partition("Likeliest to fall")[2]
    assert " wolf" in text.partition("Careful:")[2]


@pytest.mark.parametrize("monsters", ["--from rat", "--from ann", "--style easy"])
@pytest.mark.parametrize("shape", ["mob", "gauntlet", "boss"])
def test_every_foe_has_the_shape_asked_for(sizeup, shape, monsters):
    found = sizeup.json(f"match ann --odds 85 --shape {shape} {monsters} --count 1")
    waves = lineup_of(Game.of("sizeup.toml").side(found["foes"][0]["fighter"])).waves
    assert (len(waves) > 1) == (shape == "gauntlet")
    assert (sum(map(len, waves)) == 1) == (shape == "boss")


@pytest.mark.parametrize("odds", [0.5, 0.8])
def test_no_smaller_change_to_a_boss_gives_the_odds(sizeup, odds):
    shutil.copy(MONSTERS / "goblin.gcs", "gob.gcs")
    hero, sheet = "average 12 st 7 ht 7 weapon 1", {"skill": 11, "st": 8, "ht": 9, "weapon": 1}
    line = ["match", hero, "--odds", str(odds), "--from", "gob.gcs", "--shape", "boss"]
    foe = sizeup.json(line)["foes"][0]
    assert foe["score"] == pytest.approx(odds, abs=0.05)
    assert foe["score"] == pytest.approx(door.advise(hero, foe["fighter"]).score)
    assert foe["fighter"].split()[1::2] == [change["stat"] for change in foe["changes"]]
    assert all(change["was"] == sheet[change["stat"]] for change in foe["changes"])

    points = sum(abs(change["now"] - change["was"]) for change in foe["changes"])
    smaller = [
        f"gob.gcs skill {11 + skill} st {8 + st} weapon {1 + weapon}"
        for skill, st, weapon in product(range(-points, points), repeat=3)
        if abs(skill) + abs(st) + abs(weapon) < points and weapon >= -1
    ]
    assert all(abs(score - odds) > 0.05 for score in door.roster(hero, vs=smaller).scores[0])


def test_a_change_is_shown_and_a_boss_who_fits_has_none(sizeup):
    text = sizeup.text("match ann --odds 50 --from wolf ann --shape boss --count 2")
    assert '1. "ann"\n2. "wolf ' in text
    assert text.count("Changed: ") == 1


def test_no_foe_is_past_a_cap_that_some_keep_within(sizeup):
    line = "match ann --odds 50 --from rat wolf ann --max-drops 20%"
    found = sizeup.json(line)
    assert (found["near"], found["failed"]) == (False, "max_drops")
    assert all(foe["drops"] <= 0.2 and not foe["fits"] for foe in found["foes"])
    assert found["past_cap"]["score"] == pytest.approx(0.5, abs=0.05)
    assert not found["past_cap"]["within_cap"]
    text = sizeup.text(line)
    assert text.startswith("No foe gives 50% within --max-drops 20%.")
    assert "Past the cap, " in text


def test_a_cap_that_can_be_met_is_met(sizeup):
    (free,) = sizeup.json("match ann --odds 70 --count 1")["foes"]
    capped = sizeup.json("match ann --odds 70 --count 1 --max-drops 35%")
    assert capped["near"]
    assert capped["foes"][0]["drops"] <= 0.35 < free["draw"] + free["loss"]


def test_under_a_cap_an_estimate_is_the_one_that_advise_gives(sizeup):
    line = "match '5x ann' --odds 99 --max-drops 50% --from rat --count 1 --shape mob"
    (foe,) = sizeup.json(line)["foes"]
    advice = sizeup.json(["advise", "5x ann", foe["fighter"]])
    assert foe["drops"] == advice["drops"] <= 0.5


def test_a_line_pastes_back_whatever_its_files_are_called(sizeup):
    Path("my foes").mkdir()
    for name, file in [("goblin", "gob and son.gcs"), ("wolf", "2x wolf then.gcs")]:
        shutil.copy(MONSTERS / f"{name}.gcs", f"my foes/{file}")
    for shape in ("boss", "gauntlet"):
        line = ["match", "hard 10 st 6 ht 6", "--odds", "60", "--from", "my foes", "--shape", shape]
        for foe in sizeup.json(line)["foes"]:
            assert foe["score"] == pytest.approx(door.advise(line[1], foe["fighter"]).score)


def test_where_all_are_past_the_cap_none_is_offered_as_fitting(sizeup):
    line = "match ann --odds 50 --from ann --max-drops 5%"
    found = sizeup.json(line)
    assert (found["near"], found["failed"]) == (False, "max_drops")
    assert not any(foe["fits"] or foe["within_cap"] for foe in found["foes"])
    assert found["past_cap"] is None
    assert sizeup.text(line).startswith("No foe keeps within --max-drops 5%.")


def test_a_party_is_given_made_up_foes(sizeup):
    (foe,) = sizeup.json("match '2x easy 6 st 1 ht 1' --odds 50 --count 1 --style easy")["foes"]
    assert foe["score"] == pytest.approx(0.5, abs=0.05)
    assert foe["drops"] > foe["draw"] + foe["loss"]


def test_a_monster_who_cannot_be_solved_is_named(sizeup):
    line = "match rat --odds 50 --from rat 'hard 40 st 200 ht 200' --contest boxing"
    result = sizeup.run(f"{line} --rule bank=any-time")
    assert "Left out hard 40 st 200 ht 200: this is too large" in result.err


def test_other_contests_get_the_nearest_single_monster(sizeup):
    found = sizeup.json("match ann --odds 50 --from rat wolf ann --contest race --count 1")
    assert [(foe["fighter"], foe["drops"]) for foe in found["foes"]] == [("ann", None)]


def test_a_roster_labels_its_estimates_in_every_format(sizeup):
    line = "roster '5x rat' --vs '5x ann'"
    grid = sizeup.json(line)
    low, high = grid["intervals"][0][0]
    assert grid["exact"][0][0] is False
    assert low <= grid["scores"][0][0] <= high
    assert "~ An estimate" in sizeup.text(line)
    heads, row = csv.reader(io.StringIO(sizeup.text(f"{line} --format csv")))
    assert "estimate" in heads[-1]
    assert row[-1].startswith(f"5x ann: {low:.4f} to {high:.4f}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ann --from rat --style hard", "Give one"),
        ("ann --from '2x rat'", "takes one fighter"),
        ("party.txt --from rat", "party.txt, line 2"),
    ],
)
def test_mistakes(sizeup, line, message):
    Path("party.txt").write_text("ann\nnobody\n")
    assert message in sizeup.error(f"match {line} --odds 70")
