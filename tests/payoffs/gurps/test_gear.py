import json
from pathlib import Path

import pytest

import sizeup
from payoffs import Campaign, Fighter, Game, Rules, SizeupError, fight
from solver import solve

SHEETS = Path(__file__).parents[2] / "data/sheets"
EXPECTED = json.loads((SHEETS / "expected.json").read_text())


def skill(name, letter, level, tag="Melee Combat", **more):
    calc = {"level": level}
    return {"name": name, "difficulty": f"dx/{letter}", "tags": [tag], "calc": calc, **more}


def blow(usage, level, damage, *skills, **more):
    defaults = [{"type": "skill", "name": s} if isinstance(s, str) else s for s in skills]
    calc = {"level": level, "damage": damage}
    return {"id": "w1", "usage": usage, "defaults": defaults, "calc": calc, **more}


def item(name, *weapons, **more):
    return {"description": name, "equipped": True, "quantity": 1, "weapons": weapons, **more}


def trait(name, *weapons, **more):
    return {"name": name, "weapons": weapons, **more}


def part(penalty, dr):
    return {"id": "limb", "hit_penalty": penalty, "calc": {"dr": {"all": dr}}}


FISTS = trait(
    "Natural Attacks",
    blow("Punch", 12, "1d-1 cr", "Karate"),
    blow("Kick", 10, "1d cr", {"type": "skill", "name": "Karate", "modifier": -2}),
)
SWORD = item("Saber", blow("Swung", 14, "2d cut", "Saber"), blow("Thrust", 14, "1d imp", "Saber"))
HUGE = blow("Smash", 20, "9d cr")


@pytest.fixture
def read(tmp_path):
    def read(words="", gear="on", st=11, hp=13, current=None, **parts):
        values = {"st": {"value": st}, "ht": {"value": 12}, "hp": {"value": hp, "current": current}}
        sheet = {
            "version": 5,
            "profile": {"name": "Ivo"},
            "attributes": [{"attr_id": key, "calc": calc} for key, calc in values.items()],
            "settings": {"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 3}}}]}},
            "skills": [skill("Karate", "h", 12), skill("Saber", "a", 14), skill("Judo", "h", 8)],
            "traits": [FISTS],
            "equipment": [SWORD],
        }
        (tmp_path / "ivo.gcs").write_text(json.dumps(sheet | parts))
        game = Game.of(rules={"gear": gear})
        written = game.written(f"{tmp_path / 'ivo.gcs'} {words}")
        return game.fighter(written.fields).text, "\n".join(map(str, written.notes))

    return read


ARMED, BARE = "average 14 st 13 ht 12 weapon 6 armor 3", "hard 12 st 13 ht 12 weapon 1 armor 3"


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("", ARMED),
        ("attack saber", ARMED),
        ("attack Saber (Thrust)", "average 14 st 13 ht 12 weapon 2 armor 3"),
        ("attack saberthrust", "average 14 st 13 ht 12 weapon 2 armor 3"),
        ("attack kick dr 1", "easy 10 st 13 ht 12 weapon 2 armor 1"),
        ("art karate", BARE),
        ("art judo", "hard 8 st 13 ht 12 armor 3"),
        ("hard 9 hp 20 weapon 1d+3", "hard 9 st 20 ht 12 weapon 5 armor 3"),
    ],
)
def test_the_choice_of_attack(read, words, text):
    assert read(words)[0] == text


def test_the_pick_and_the_runners_up_are_named(read):
    notes = read()[1]
    assert "fights with Saber (Swung), average 14, for 2d cut (weapon 6).\n" in notes
    assert "picked ahead of Punch 12" in notes
    assert 'ivo.gcs attack punch"' in notes


def test_ties_go_to_the_higher_skill_and_then_the_first(read):
    blows = [blow("A", 8, "1d+1 cr"), blow("B", 12, "1d cr"), blow("C", 12, "1d cut")]
    assert "with Claws (B)" in read(traits=[trait("Claws", *blows)], equipment=[])[1]


def test_the_difficulty_is_that_of_the_skill_that_gives_the_level(read):
    skills = [skill("Brawling", "e", 16), skill("Karate", "h", 12)]
    fists = trait("Fists", blow("", 16, "1d cr", "Karate", "Brawling"))
    assert read(skills=skills, traits=[fists], equipment=[])[0].startswith("easy 16")


@pytest.mark.parametrize(
    "parts",
    [
        {"equipment": [item("Maul", HUGE, equipped=False)]},
        {"equipment": [item("Maul", HUGE, quantity=0)]},
        {"equipment": [item("Maul", HUGE, quantity=None)]},
        {"equipment": [item("Chest", children=[item("Maul", HUGE)], equipped=False)]},
        {"equipment": [], "other_equipment": [item("Maul", HUGE)]},
        {"equipment": [item("Gun", HUGE | {"id": "W1"})]},
        {"equipment": [item("Gun", HUGE | {"type": "ranged_weapon"})]},
        {"equipment": [item("Maul", HUGE | {"hide": True})]},
        *(
            {"equipment": [item("Rod", blow("", 20, f"9d {kind}"))]}
            for kind in ("kb", "cr dkb nw", "ctrl", "control", "(2) fat", "MP")
        ),
        {"equipment": [item("Net", blow("", 20, "HT-3 aff"), blow("", None, "9d cr"))]},
        {"equipment": [], "traits": [FISTS, trait("Tail", HUGE, disabled=True)]},
        {
            "equipment": [],
            "traits": [FISTS, trait("Form", children=[trait("Tail", HUGE)], disabled=True)],
        },
    ],
)
def test_what_is_no_attack(read, parts):
    assert read(**parts)[0] == BARE


@pytest.mark.parametrize(
    "parts",
    [
        {"equipment": [item("Belt", children=[item("Maul", HUGE)], quantity=None)]},
        {"spells": [{"children": [trait("Maul", HUGE)]}]},
        {"advantages": [trait("Maul", HUGE | {"id": "0", "type": "melee_weapon"})]},
        {"traits": [trait("@Body Part@", HUGE, replacements={"Body Part": "Maul"})]},
    ],
)
def test_where_attacks_are_found(read, parts):
    assert "fights with Maul (Smash), easy 20" in read(**parts)[1]


@pytest.mark.parametrize(
    ("settings", "armor"),
    [
        ({"hit_locations": {"locations": [{"id": "torso", "calc": {"dr": 4}}]}}, " armor 4"),
        ({"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"cr": 4}}}]}}, ""),
        ({"body_type": {"locations": [{"id": "body", "calc": {"dr": {"all": 4}}}]}}, " armor 4"),
        ({"body_type": {"locations": [part(-2, 9), part(-1, 2), part(-1, 5)]}}, " armor 2"),
    ],
)
def test_armor_is_the_torsos(read, settings, armor):
    assert read(settings=settings)[0].endswith(f"weapon 6{armor}")


def test_wounds_are_kept_unless_he_is_fresh(read):
    text, notes = read(current=9)
    assert text == f"{ARMED} damage 4"
    assert "4 damage taken" in notes
    assert read("fresh", current=9) == read()
    assert read("damage 1", current=9)[0] == f"{ARMED} damage 1"
    with pytest.raises(SizeupError, match=r"down already.*'fresh'"):
        read(current=-20)


def test_one_line_says_what_was_left_out(read):
    text, notes = read(gear="off")
    assert text == "hard 12 st 11 ht 12"
    assert [line for line in notes.splitlines() if "gear" in line] == [
        "Ivo's gear is left out: DR 3, Saber (Swung) for 2d cut and HP 13."
        ' Count it with rules={"gear": "on"}.'
    ]
    assert "gear" not in read("dr 0 weapon 0 hp 13", gear="off")[1]


@pytest.mark.parametrize(
    ("parts", "text", "note"),
    [
        ({"skills": [skill("Saber", "a", 14, "Nahkampf")]}, "average 14 st 11", "with Saber"),
        ({"skills": []}, "easy 12 st 11", "no melee skill, so an attack counts"),
        (
            {"skills": [skill("Flail", "h", 16)]},
            "hard 16 st 11",
            "does not carry a weapon for Flail",
        ),
        ({"st": 0}, "hard 12 st 13", "no ST, so HP 13 stands in"),
        ({"version": 6}, "hard 12 st 11", "version 6"),
    ],
)
def test_odd_sheets_load_without_gear(read, parts, text, note):
    found, notes = read(gear="off", **parts)
    assert found == f"{text} ht 12"
    assert note in notes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("attack kicks", "Did you mean 'Kick'"),
        ("attack bite", "The sheet has only Saber"),
        ("art karate attack saber", "unknown Karate attack 'saber'. The sheet has only Punch"),
        ("fresh damage 3", "contradict"),
    ],
)
def test_mistakes(read, words, message):
    with pytest.raises(SizeupError, match=message):
        read(words)


def test_a_translated_sheet():
    fighter = Fighter.parse(SHEETS / "translated.gcs")
    assert fighter.text == "average 15 st 13 ht 12 weapon 5 armor 2 damage 4"


@pytest.mark.parametrize("case", EXPECTED)
def test_what_has_been_misread(case):
    expected = dict(EXPECTED[case])
    text = SHEETS / case if case.endswith(".gcs") else case
    if cause := expected.pop("or_refusal_naming", None):
        with pytest.raises(SizeupError, match=cause):
            Fighter.parse(text)
    else:
        assert {stat: Fighter.parse(text).facts[stat] for stat in expected} == expected


@pytest.mark.parametrize(
    ("name", "specialty", "fits"),
    [
        ("SABER", "", True),
        ("Saber", "cavalry", True),
        ("Saber", "Navy", False),
        ({"compare": "contains", "qualifier": "abe"}, {}, True),
        ({"compare": "starts_with", "qualifier": "abe"}, {}, False),
        ({"compare": "ends_with", "qualifier": "BER"}, {"qualifier": "Navy"}, True),
        ({"compare": "is_not", "qualifier": "Saber"}, {}, False),
        ({"compare": "does_not_contain", "qualifier": "axe"}, {}, True),
        ("Saber", {"compare": "does_not_start_with", "qualifier": "Cav"}, False),
        ("Saber", {"compare": "does_not_end_with", "qualifier": "Cav"}, True),
    ],
)
def test_a_default_finds_its_skill(read, name, specialty, fits):
    default = {"type": "skill", "name": name, "specialization": specialty}
    text, _ = read(
        skills=[skill("Saber", "a", 14, optional_specialization="Cavalry")],
        equipment=[item("Saber", blow("", 14, "2d cut", default))],
    )
    assert text.startswith("average 14" if fits else "easy 14")


@pytest.mark.parametrize(
    ("adj", "points", "more", "stale"),
    [
        (3, 30, {}, False),
        (5, 30, {}, True),
        (0, 30, {}, True),
        (-3, 30, {}, True),
        (5, 30, {"profile": {"SM": 4}}, False),
        (5, 30, {"traits": [{"features": [{"type": "cost_reduction"}]}]}, False),
        (5, 0, {"profile": {"SM": 4}}, True),
    ],
)
def test_figures_that_the_sheet_cannot_give_are_refused(read, adj, points, more, stale):
    st = {"attr_id": "st", "adj": adj, "calc": {"value": 13, "points": points}}
    cost = {"id": "st", "cost_per_point": 10, "cost_adj_percent_per_sm": 10}
    ht = {"attr_id": "ht", "calc": {"value": 10}}
    parts = {"attributes": [st, ht], "settings": {"attributes": [cost]}, **more}
    if stale:
        with pytest.raises(SizeupError, match=r"out of date.*save it"):
            read(**parts)
    else:
        assert "st 13" in read(**parts)[0]


def test_every_way_in_reads_a_sheet_under_the_rules_in_force(tmp_path):
    sheet = SHEETS / "chest-not-torso.gcs"
    geared, bare = "average 12 st 11 ht 11 weapon 3 armor 5", "average 12 st 11 ht 11"
    campaign = f"[fighters]\nguard = '{sheet}'\n"
    assert Fighter.parse(sheet).text == Fighter.parse("guard", Campaign(campaign)).text == geared
    assert Fighter.parse("guard", Campaign(f"[rules]\ngear = 'off'\n{campaign}")).text == bare
    assert Game.of(Campaign(campaign), contest="boxing").fighter("guard").text == bare
    assert Game.of(contest="boxing", rules={"gear": "on"}).fighter(sheet).text == geared
    for rules, text in [(None, geared), (Rules(gear="off"), bare), ({"gear": False}, bare)]:
        scores = [solve(fight(who, "easy 12 st 4 ht 4", rules)).score for who in (sheet, text)]
        assert scores[0] == scores[1]


def test_a_party_beats_house_cats_and_loses_to_a_dragon(read, tmp_path):
    def score(count, st, damage, dr):
        body = {"body_type": {"locations": [part(0, dr)]}}
        claws = trait("Claws", blow("Slash", 16, damage, "Brawling"))
        arts = [skill("Brawling", "e", 16)]
        read(st=st, hp=st, settings=body, skills=arts, traits=[claws], equipment=[])
        party = Path(__file__).parents[3] / "examples/party"
        return sizeup.advise(party, f"{count}x {tmp_path / 'ivo.gcs'}", fights=40).score

    assert score(7, st=4, damage="1d-5 cut", dr=0) > 0.9
    assert score(1, st=50, damage="6d cut", dr=9) < 0.1


def test_his_other_attacks_are_those_that_could_do_better(read, tmp_path):
    read()
    (tmp_path / "c.toml").write_text('[fighters]\nhero = { like = "ivo.gcs", ht = 9 }')
    game = Game.of(tmp_path / "c.toml")
    for text in (f"{tmp_path / 'ivo.gcs'} ht 9", "hero"):
        (other,) = game.other_attacks(text)  # the thrust and the kick are worse in every way
        assert (other.words, other.fighter.text) == ("attack punch", BARE.replace("ht 12", "ht 9"))
        assert game.fighter(other.text) == other.fighter
    for text in ("hero attack kick", "louie", "2x hero", game.fighter("hero")):
        assert game.other_attacks(text) == []


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("weapon 2d+2 hp 15 dr 4", "st 15 weapon 8 armor 4"),
        ("Weapon: 1d\u22122 cr, ST 12, HP 15", "st 15"),
        ("DR: 4*", "armor 4"),
        ("weapon 2d6 - 1 cut st 12", "st 12 weapon 5"),
        ("weapon=1d(2) imp; damage 6", "weapon 2 damage 6"),
        ("weapon 3dx2 pi++", "weapon 20"),
        ("weapon -2", "weapon -2"),
        ("ST 12. DR 5*/2 (flexible), weapon 1d+2 cr ex.", "st 12 weapon 4 armor 5"),
        ("dr 2 (st 12)", "st 12 armor 2"),
    ],
)
def test_stat_block_words_read_back(words, text):
    fighter = Game.of().fighter(f"hard 12 {words}")
    assert fighter.text == f"hard 12 {text}"
    assert Game.of().fighter(fighter.text) == fighter


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hard 12 weapon 2d+1d", "a number or one roll"),
        ("hard 12 weapon 3d kb", "does no injury"),
        ("hard 12 weapon thr-1", "Give the dice"),
        ("louie & masque", "write 'thug and boss'"),
        ("hard 12 damage 2d+1 cut", r"For what he deals, write 'weapon 2d\+1 cut'"),
        ("hard 12 damage 19", "collapses at 19"),
        ("hard 12 attack kick", "picks from a sheet"),
        ("ivo.gca5 st 12", "Character Assistant.*'hard 13'"),
    ],
)
def test_mistakes_in_text(text, message):
    with pytest.raises(SizeupError, match=message):
        Game.of().fighter(text)
