import tomllib
from pathlib import Path

import pytest

import sizeup as library
from payoffs import Campaign, Maneuver, SizeupError

CAMPAIGN = """\
# Our dojo.
[rules]
attack-accuracy = 0  # since March
defense-absorbs = 1

[styles.Crane]
difficulty = "hard"

[styles.Crane.Maneuvers]
Beak = "4/0"
Peck = { pair = "1/0", note = "the first lesson" }
Wing = "0/4"
Flinch = "0/1"

[fighters]
ana = "crane 9 st 4 ht 4"
bo = "hard 9 st 4 ht 4"
"""
SMALL = "'normjitsu 16 st 4 ht 4' 'zamboni 10 st 4 ht 4'"
OX = "'ox 9 st 3 ht 3' 'hard 9 st 3 ht 3'"


def traps(maneuvers):
    return [m["name"] for m in maneuvers if m["verdict"] in ("dominated", "redundant")]


@pytest.fixture
def dojo(sizeup):
    Path("sizeup.toml").write_text(CAMPAIGN)
    return sizeup


@pytest.mark.parametrize(
    "rule",
    ["--preset repaired", "--rule bank=next-turn --rule repertoire=named", "--rule bank=next-turn"],
)
def test_the_written_campaign_alone_gives_the_verdicts_shown(dojo, rule):
    found = dojo.json(f"tune ana bo {rule} --write new.toml")
    assert Path("new.toml").read_text() == found["campaign"]
    assert Path("sizeup.toml").read_text() == CAMPAIGN
    assert found["before"]["maneuvers"] == dojo.json(f"dominated ana bo {rule}")["maneuvers"]
    afresh = dojo.json("dominated ana bo --campaign new.toml")["maneuvers"]
    assert afresh == found["after"]["maneuvers"]
    assert traps(found["before"]["maneuvers"])
    assert traps(afresh) == found["traps_left"]
    # Kept to his four moves, he has no use for an attack, and half a style is too much to drop.
    assert found["traps_left"] == (["Beak", "Peck"] if "named" in rule else [])
    score = dojo.json("advise ana bo --campaign new.toml")["score"]
    assert score == pytest.approx(found["after"]["score"])
    assert score == pytest.approx(found["before"]["score"], abs=0.05)
    assert dojo.json("tune ana bo --campaign new.toml")["changes"] == []


def test_only_traps_change_and_each_keeps_its_character(dojo):
    found = dojo.json("tune ana bo --rule bank=next-turn")
    assert [c["name"] for c in found["changes"]] == traps(found["before"]["maneuvers"])
    splits = [change for change in found["changes"] if change["kind"] == "split"]
    assert splits
    for change in splits:
        old, new = (Maneuver.parse(change[key]) for key in ("before", "after"))
        assert (old.attack > old.defense) == (new.attack > new.defense)
        assert new.attack != new.defense
    for kept in ("# Our dojo.", "# since March", 'note = "the first lesson"', 'bo = "hard 9'):
        assert kept in found["campaign"]


def test_a_kept_maneuver_stays_and_is_owned_up_to(dojo):
    found = dojo.json("tune ana bo --keep peck --preset repaired")
    assert found["traps_left"] == traps(found["after"]["maneuvers"]) == ["Peck"]
    assert "still of no use: Peck" in dojo.text("tune ana bo --keep 1/0 --preset repaired")


def test_the_score_stays_within_the_shift(dojo):
    Path("sizeup.toml").write_text(
        '[styles.Ox]\ndifficulty = "hard"\nmaneuvers = { Gore = "4/0", Flinch = "0/1" }\n'
    )
    line = "tune 'ox 9 st 3 ht 3' 'hard 9 st 3 ht 3' --rule repertoire=named --shift"
    tight, loose = dojo.json(f"{line} 0"), dojo.json(f"{line} 100")
    assert tight["after"]["score"] == pytest.approx(tight["before"]["score"], abs=1e-8)
    assert loose["after"]["score"] > loose["before"]["score"] + 1e-6


def test_an_effect_is_attached_where_no_split_will_do(sizeup):
    style = '[styles.Ox]\ndifficulty = "easy"\nmaneuvers = { Gore = "3/0", Nudge = "1/0" }\n'
    line = "tune 'ox 12 st 4 ht 4' 'easy 12 st 4 ht 4' --rule sizing-up=off --shift 100"
    Path("sizeup.toml").write_text(style)
    assert sizeup.json(f"{line} --rule defense-weight=0")["traps_left"] == ["Nudge"]
    Path("sizeup.toml").write_text(f"{style}[effects.jab]\ncost = 1\naccuracy = 5\nopen = false\n")
    (change,) = sizeup.json(f"{line} --rule defense-weight=0")["changes"]
    assert (change["kind"], change["after"]) == ("effect", "1/0+jab")


@pytest.mark.parametrize("shy", ['["nudge", "0/*"]', '{ maneuvers = "Nudge, 0/*", note = "n" }'])
def test_a_temperament_outlives_a_dropped_maneuver(sizeup, shy):
    style = '[styles.Ox]\ndifficulty = "hard"\nmaneuvers = { Gore = "4/0", Nudge = "0/1" }\n'
    Path("sizeup.toml").write_text(f"{style}[temperaments]\nshy = {shy}\n")
    found = sizeup.json(f"tune {OX} --rule repertoire=named --shift 0")
    assert [change["kind"] for change in found["changes"]] == ["drop"]
    assert Campaign(found["campaign"]).temperaments["shy"].maneuvers == ("0/1", "0/*")


def test_a_style_is_not_gutted_even_where_there_is_room(dojo):
    found = dojo.json("tune ana bo --rule bank=next-turn --rule repertoire=named")
    assert found["has_room"]
    assert found["traps_left"] == ["Beak", "Peck"]
    assert "drop" not in {change["kind"] for change in found["changes"]}


def test_without_room_it_drops_nothing_and_offers_the_cure_under_a_preset(sizeup):
    found = sizeup.json(f"tune {SMALL}")
    assert found["has_room"] is False
    assert "drop" not in {change["kind"] for change in found["changes"]}
    assert len(found["traps_left"]) == found["room"]["maneuvers"] - found["room"]["places"] > 0
    roomy = sizeup.json(f"tune {SMALL} --preset {found['room']['preset']}")
    assert (roomy["traps_left"], roomy["has_room"]) == ([], True)
    assert found["cure"] == {"changes": roomy["changes"], "traps_left": []}

    text = sizeup.text(f"tune {SMALL}")
    assert text.startswith("These rules leave room for only")
    assert "The cure, with --preset repaired:" in text
    assert len(text.splitlines()) <= 24


def test_the_masque_keeps_all_his_maneuvers(sizeup):
    found = sizeup.json("tune masque louie")
    assert (found["room"]["places"], found["room"]["preset"]) == (2, "repaired")
    assert len(found["after"]["maneuvers"]) == len(found["before"]["maneuvers"])
    assert found["cure"]["traps_left"] == []


def test_a_file_is_written_under_the_rules_in_force_and_says_so(sizeup):
    assert "Under the rules in force:" in sizeup.text(f"tune {SMALL} --write new.toml")
    found = sizeup.json(f"dominated {SMALL} --campaign new.toml")
    assert found["rules"] == {}
    assert len(found["maneuvers"]) == len(sizeup.json(f"dominated {SMALL}")["maneuvers"])


def test_a_large_style_gets_five_regulars(sizeup):
    line = "tune 'zamboni 10 st 5 ht 5' 'easy 13 st 5 ht 5' --preset repaired"
    after = sizeup.json(line)["after"]["maneuvers"]
    assert not traps(after)
    assert sum(each["use"] >= 0.03 for each in after) >= 5


def test_output_to_a_toml_file_is_the_campaign(dojo):
    assert "--campaign new.toml" in dojo.text("tune ana bo -o new.toml")
    assert Path("new.toml").read_text() == dojo.text("tune ana bo --format toml")
    assert "Crane" in tomllib.loads(Path("new.toml").read_text())["styles"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("bo ana", "nothing to tune"),
        ("ana bo --keep Bek", "Did you mean 'Beak'?"),
        ("ana bo --shift 0.05", "Write 5 for 5 points"),
        ("ana bo --shift lots", "--shift"),
        ("ana bo --write sizeup.toml", "writes over nothing"),
        ("ana bo -o sizeup.toml", "Give another name"),
        ("ana bo --write no/such.toml", "no such folder"),
        ("ana bo --write a.txt -o a.txt", "both name a.txt"),
        ("'skill 2' 'skill 2' --contest traveller --regulars 3", "none can be added"),
    ],
)
def test_mistakes(dojo, line, said):
    assert said in dojo.error(f"tune {line}")
    assert Path("sizeup.toml").read_text() == CAMPAIGN


def test_effects_that_no_campaign_holds_are_refused():
    rules = library.Rules(effects=(library.Effect("crush", 1, 2),))
    with pytest.raises(SizeupError, match="define the effects there"):
        library.tune("louie", "masque", rules=rules, campaign=Campaign())
