import csv
import io
from pathlib import Path

import pytest

from solver.rosters import encounter

HERO = "easy 12 st 4 ht 4"


@pytest.fixture(autouse=True)
def monsters(sizeup):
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


def test_a_party_gets_labelled_estimates_and_cliffs(sizeup, monkeypatch):
    for effort in ("_GLANCE", "_CLOSE_LOOK"):
        monkeypatch.setattr(encounter, effort, encounter._Effort(0, 200))
    Path("party.txt").write_text("ann\nann\n")
    text = sizeup.text("match party.txt --odds 60 --from wolf --count 1")
    assert "the party scores ~" in text.lower()
    assert "An estimate, not perfect play" in text
    assert "with one fewer wolf" in " ".join(text.split())


def test_a_party_is_given_made_up_foes(sizeup):
    (foe,) = sizeup.json("match '2x easy 6 st 1 ht 1' --odds 50 --count 1 --style easy")["foes"]
    assert foe["score"] == pytest.approx(0.5, abs=0.05)
    assert foe["drops"] > foe["draw"] + foe["loss"]


def test_a_monster_who_cannot_be_solved_is_named(sizeup, monkeypatch):
    monkeypatch.setattr("solver.engine.limits._MOST_SECONDS", 1)
    line = "match rat --odds 50 --from rat 'hard 40 st 200 ht 200' --contest boxing"
    result = sizeup.run(f"{line} --engine highs --rule turns=2")
    assert "Left out, as too large to solve: hard 40" in result.err


def test_other_contests_get_the_nearest_single_monster(sizeup):
    found = sizeup.json("match ann --odds 50 --from rat wolf ann --contest race --count 1")
    assert [(foe["fighter"], foe["drops"]) for foe in found["foes"]] == [("ann", None)]


def test_a_roster_labels_its_estimates_in_every_format(sizeup):
    line = "roster '4x rat' --vs '4x rat and wolf'"
    grid = sizeup.json(line)
    low, high = grid["intervals"][0][0]
    assert grid["exact"][0][0] is False
    assert low <= grid["scores"][0][0] <= high
    assert "~ An estimate" in sizeup.text(line)
    heads, row = csv.reader(io.StringIO(sizeup.text(f"{line} --format csv")))
    assert "estimate" in heads[-1]
    assert row[-1].startswith(f"4x rat and wolf: {low:.4f} to {high:.4f}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ann --from rat --style hard", "Give one"),
        ("ann --from '2x rat'", "takes one fighter"),
        ("party.txt --from rat", "the party is not whole"),
    ],
)
def test_mistakes(sizeup, line, message):
    Path("party.txt").write_text("ann\nnobody\n")
    assert message in sizeup.error(f"match {line} --odds 70")
