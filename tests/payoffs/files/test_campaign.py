import json
import random
import re
from pathlib import Path

import pytest

from payoffs import Campaign, Fighter, Game, Rules, SizeupError
from payoffs.files.campaign import starter
from solver.questions.list import listings

EXAMPLES = Path(__file__).parents[3] / "examples"
FORMAT_1 = Path(__file__).parents[2] / "data/formats/campaign-1.toml"
PLAIN = """\
[rules]
defense-weight = 2
bank = "next-turn"

[styles.crane]
difficulty = "hard"

[styles.crane.maneuvers]
peck = { pair = "3/1", skill = 9 }

[fighters.zoe]
name = "Zo\u00eb"
style = "crane"
skill = 12
armor = 1
"""


def meaning(campaign):
    game = Game.of(campaign)
    zoe = game.fighter("zoe")
    named = [(str(n.maneuver), n.skill) for n in zoe.style.maneuvers]
    return game.differences, zoe.name, zoe.tactical, zoe.armor, named


def test_format_1_opens_whole():
    campaign = Campaign.load(FORMAT_1)
    bruno = Fighter.parse("bruno", campaign)
    assert (bruno.name, bruno.text) == ("Bruno the Docker", "Dockside Brawling 15 st 13 ht 11")
    assert str(bruno.style.maneuvers[-1].maneuver) == "3/0+crush"
    assert Fighter.parse("thug belt green", campaign).text == "easy 14 tactical 5 st 12"
    assert campaign.temperaments["reckless"].maneuvers == ("*/0", "*/1")
    assert not Game.of(campaign).rules.all_effects["crush"].open


def test_the_starter_works_with_its_examples_switched_on():
    text = re.sub(r"(?m)^# ([a-z-]+ = )", r"\1", starter())
    assert Game.of(Campaign(text), contest="boxing").differences == {
        "bank": "next-turn",
        "ht-only": "3",
        "repertoire": "named",
        "rounds": "4",
    }


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("defense-weight", "Defence_Weight").replace("armor", "ARMOUR").encode(),
        re.sub(r"= (\d+)", r'= " \1"', PLAIN).encode(),
        PLAIN.replace('"hard"', '" Hard "').replace("next-turn", "Next Turn").encode(),
        PLAIN.replace("[rules]", "[Rules]").replace("[fighters.zoe]", "[FIGHTERS.Zoe]").encode(),
    ],
)
def test_files_as_people_save_them(saved, tmp_path):
    (tmp_path / "c.toml").write_bytes(saved)
    assert meaning(Campaign.load(tmp_path / "c.toml")) == meaning(Campaign(PLAIN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bank =", "bnak =", r"c\.toml, line 3, rules\.bnak: .* Did you mean 'bank'"),
        ("= 2", "= 99", r"line 2, rules\.defense-weight: .* from 0 to 10"),
        ("armor", "armr", r"line 15, fighters\.zoe\.armr: .* Did you mean 'armor'"),
        ('"3/1"', '"3-1"', r"line 9, styles\.crane\.maneuvers\.peck\.pair: '3-1' is no maneuver"),
        ('"3/1"', '"3/1+fire"', "unknown effect 'fire'"),
        ('style = "crane"', 'style = "crain"', r"fighters\.zoe.*Did you mean 'crane'"),
        ('difficulty = "hard"', "", r"line 5, styles\.crane: difficulty is missing"),
        ("[rules]", "[rule]", "Did you mean 'rules'"),
        ("[rules]", "format = 2\n[rules]", "needs a newer Sizeup"),
        ("[rules]", "[rules.fight]\ngoal = 3", r"line 2, rules\.fight\.goal: .* does not apply"),
        ("bank =", "defence_weight = 1\nbank =", "are the same key"),
        ("skill = 12", "skill = 12\nrank = 3\ntactical = 4", "given twice"),
    ],
)
def test_a_mistake_names_its_file_line_and_key(old, new, message):
    with pytest.raises(SizeupError, match=message):
        Campaign(PLAIN.replace(old, new), "c.toml")


def test_rules_for_one_contest_stand_over_those_for_all():
    campaign = Campaign("[rules]\nturns = 8\nht-only = 3\n[rules.race]\nturns = 4")
    assert Game.of(campaign).differences == {"ht-only": "3", "turns": "8"}
    assert Game.of(campaign, contest="race").differences == {"turns": "4"}
    assert campaign.idle_rules("race") == ["ht-only"]
    assert Game.of(campaign, rules={"turns": "none"}).differences == {"ht-only": "3"}


def test_a_campaign_can_replace_and_build_on_a_bundled_fighter():
    campaign = Campaign('[fighters]\nLouie = "louie st 14"\nboss = { like = "louie", ht = 12 }')
    assert Fighter.parse("boss", campaign).text == "Normjitsu 16 st 14 ht 12"


def test_any_value_anywhere_gives_a_campaign_or_our_error():
    odd, refusals = [[], [1, "a"], "", "x", "louie", -1, 0, 1.5, 10**9, True], []
    for rng in map(random.Random, range(200)):
        lines = re.sub(r"(?m)^# ([a-z-]+ = )", r"\1", starter()).splitlines()
        place = rng.choice([n for n, line in enumerate(lines) if re.match(r"[^#]+ = ", line)])
        value = rng.choice([*map(json.dumps, odd), "{}", "{ a = 1 }", "2026-01-02"])
        lines[place] = f"{lines[place].partition(' = ')[0]} = {value}"
        try:
            assert listings(Game.of(Campaign("\n".join(lines), "c.toml")))
        except SizeupError as error:
            refusals.append(str(error))
    assert 100 < len(refusals) < 190
    assert [text for text in refusals if not text.startswith("c.toml, line ")] == []


def test_a_fighter_from_a_sheet_keeps_its_notes(tmp_path):
    stats = [{"attr_id": stat, "calc": {"value": 11}} for stat in ("st", "ht")]
    judo = {"name": "Judo", "difficulty": "dx/h", "calc": {"level": 12}}
    (tmp_path / "kim.gcs").write_text(json.dumps({"attributes": stats, "skills": [judo]}))
    (tmp_path / "c.toml").write_text('fighters.kim = "kim.gcs"')
    written = Game.of(Campaign.load(tmp_path / "c.toml")).written("kim st 12")
    assert written.notes == (f"{tmp_path / 'kim.gcs'} fights with Judo, hard 12, and no weapon.",)


def test_a_lost_sheet_stops_only_those_who_need_it():
    game = Game.of(
        Campaign('[fighters]\nkim = "gone.gcs"\nbig = "kim st 20"\npair = "2x kim"\nal = "hard 9"')
    )
    assert game.fighter("al").skill == 9
    for text in ("kim", "big", "pair", "al and kim st 12"):
        with pytest.raises(SizeupError, match=r"line 2, fighters\.kim.*gone\.gcs: no such file"):
            game.side(text)
    with pytest.raises(SizeupError, match="Did you mean 'armor'"):
        Campaign('[fighters]\nkim = { like = "gone.gcs", armr = 2 }')


@pytest.mark.parametrize(
    ("preset", "contest", "example"),
    [
        ("repaired", "fight", "repaired"),
        ("balanced", "tug", "balanced"),
        ("repaired", "traveller", "traveller-repaired"),
        ("balanced", "traveller", "traveller-repaired"),
    ],
)
def test_a_preset_is_its_example(preset, contest, example):
    def whole(game):
        return game.rules, game.rulebook.listings()

    file = Game.of(EXAMPLES / f"{example}.toml", contest=contest)
    assert whole(file) != whole(Game.of(contest=contest))
    assert whole(Game.of(preset=preset, contest=contest)) == whole(file)
    assert whole(Game.of(Campaign(f'preset = "{preset}"'), contest=contest)) == whole(file)


def test_a_campaigns_rules_and_then_those_given_stand_over_a_preset():
    campaign = Campaign('preset = "balanced"\n[rules]\ndefense-absorbs = 2\nhard-divisor = 3')
    own = {"defense-absorbs": "2", "hard-divisor": "3"}
    assert Game.of(campaign).differences == {**own, "bank": "next-turn", "attack-accuracy": "0"}
    assert Game.of(campaign, preset="written").differences == own
    game = Game.of(campaign, preset="Repaired", rules={"hard-divisor": 2})
    assert game.differences == {"bank": "next-turn", "defense-absorbs": "2"}
    assert Campaign(game.campaign.text).preset == game.preset == "repaired"


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        ({}, {"bank": "next-turn", "defense-absorbs": "1"}),
        ({"bank": "any-time"}, {"defense-absorbs": "1"}),
        ({"sizing-up": "off"}, {}),
    ],
)
def test_what_a_preset_would_change(rules, changes):
    assert Game.of(rules=rules).preset_changes("repaired") == changes


def test_mistakes_in_a_preset():
    with pytest.raises(SizeupError, match="Did you mean 'repaired'"):
        Game.of(preset="repair")
    with pytest.raises(SizeupError, match=r"line 2.*top of the file"):
        Campaign('[rules]\npreset = "repaired"')
    with pytest.raises(SizeupError, match="as a dict"):
        Game.of(preset="repaired", rules=Rules(turns=9))


def test_an_art_may_be_named_like_a_upp():
    game = Game.of(Campaign('contest = "traveller"\n[arts]\nFacade = ["Parry"]'))
    for text in ("Facade skill 3", "facade 3", "skill 3 Facade", "Facade str 7 skill 3"):
        assert game.fighter(text).text == "skill 3 art Facade"
    assert game.fighter("upp Facade skill 3").text == "skill 3 str 15 dex 10 end 12"


def test_a_rule_outside_its_table():
    with pytest.raises(SizeupError, match=r"line 1, bank: .* under a line \[rules\]"):
        Campaign('bank = "next-turn"')
