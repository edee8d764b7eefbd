import json

import pytest

from payoffs import Game, SizeupError


def read_sheet(path, words=""):
    """Without gear: the fighter's text and name, and the notes."""
    game = Game.of(rules={"gear": "off"})
    written = game.written(f"{path} {words}")
    fighter = game.fighter(written.fields)
    return fighter, [str(note) for note in written.notes]


def skill(name, difficulty, level, **more):
    tags = {} if "categories" in more else {"tags": ["Combat", "Melee Combat"]}
    return {"name": name, "difficulty": difficulty, "calc": {"level": level}, **tags, **more}


SKILLS = [
    skill("Brawling", "dx/e", 19),
    skill("Shield", "dx/e", 30),
    skill("Fast-Draw", "dx/e", 30, specialization="Knife"),
    skill("Kicking", "h", 20),
    skill("Games", "iq/a", 25, specialization="Chess", tags=["Knowledge"]),
    {"name": "Empty folder"},
    {"name": "Dojo", "children": [{"children": [skill("Karate", "dx/h", 12)]}]},
    skill("Axe/Mace", "dx/a", 17),
]


@pytest.fixture
def sheet(tmp_path):
    def save(skills=SKILLS, st=12, hp=None, respell=str, **more):
        attributes = [
            {"attr_id": "hp", **(hp or {"calc": {"value": 12, "current": 12}})},
            {"attr_id": "ht", "adj": 0, "calc": {"value": 11}},
            {"attr_id": "st", "adj": 0, "calc": {"value": st}},
        ]
        whole = {"profile": {"name": "Mei"}, "attributes": attributes, "skills": skills, **more}
        (tmp_path / "monk.gcs").write_text(respell(json.dumps(whole)))
        return tmp_path / "monk.gcs"

    return save


def test_the_highest_tactical_level_is_picked(sheet):
    fighter, notes = read_sheet(sheet())
    assert (fighter.name, fighter.text) == ("Mei", "hard 12 st 12 ht 11")
    assert notes[:2] == [
        f"Mei ({sheet()}) fights with Karate, hard 12.",
        "Mei's Karate was picked ahead of Axe/Mace 17 and Brawling 19."
        f' To change: "{sheet()} art axemace".',
    ]
    assert notes[2].startswith("Mei's Brawling 19 is a higher skill, but was passed over")


@pytest.mark.parametrize(
    ("skills", "picked"),
    [
        ([skill("Judo", "dx/h", 10), skill("Boxing", "dx/a", 15)], ("average", 15)),
        ([skill("Whip", "DX/VH", 14)], ("hard", 14)),
        ([skill("Staff", "dx/a", "13", categories=["Melee Combat"])], ("average", 13)),
        ([skill("Karate", "dx/h", 14.5, tags=[])], ("hard", 14)),
        ([skill("Judo", "dx/h", -(2**63)), skill("Knife", "dx/e", 9)], ("easy", 9)),
    ],
)
def test_which_skills_are_arts(sheet, skills, picked):
    fighter, _ = read_sheet(sheet(skills))
    assert (fighter.difficulty, fighter.skill) == picked


@pytest.mark.parametrize(
    ("art", "level"), [("BRAWLING", 19), ("axe mace", 17), ("games (chess)", 25), ("games", 25)]
)
def test_any_skill_can_be_named(sheet, art, level):
    fighter, notes = read_sheet(sheet(), f"art {art}")
    assert (fighter.skill, len(notes)) == (level, 1)


def test_a_misspelled_art(sheet):
    with pytest.raises(SizeupError, match=r"unknown art 'karatee'\. Did you mean 'Karate'"):
        read_sheet(sheet(), "art karatee")


def test_a_missing_art_is_no_misspelling(sheet):
    skills = [
        skill("Judo", "dx/h", 12),
        *(skill(n, "dx/a", 9, tags=[]) for n in ("Throwing", "Crawling")),
    ]
    with pytest.raises(SizeupError, match=r"unknown art 'brawling'\. The sheet has only Judo\.$"):
        read_sheet(sheet(skills), "art brawling")


@pytest.mark.parametrize(
    ("flaw", "override"),
    [
        ({"st": 0, "hp": {"calc": {}}}, "st 10"),
        ({"st": 500}, "st 200"),
        ({"skills": None}, "hard 14"),
        ({"skills": [skill("Judo", "dx/h", 41)]}, "skill 40"),
    ],
)
def test_a_refusal_shows_the_override_that_cures_it(sheet, flaw, override):
    with pytest.raises(SizeupError, match=f'"/.*/monk.gcs {override}"'):
        read_sheet(sheet(**flaw))
    assert read_sheet(sheet(**flaw), override)[0].ht == 11


@pytest.mark.parametrize("hp", [{"damage": 7}, {"calc": {"value": 12, "current": 5}}])
def test_a_wounded_fighter_starts_fresh(sheet, hp):
    fighter, notes = read_sheet(sheet(hp=hp))
    assert fighter == read_sheet(sheet())[0]
    assert "saved wounded (7 HP down)" in notes[-1]


def test_names_are_plain_and_default_to_the_file(sheet):
    assert read_sheet(sheet(profile={}))[0].name == "monk"
    assert read_sheet(sheet(profile={"name": "\x1b[31mZoë\n<b>"}))[0].name == "Zoë <b>"


def test_letter_case_does_not_matter(sheet):
    fighter, _ = read_sheet(sheet(type="character", respell=str.upper))
    assert (fighter.name, fighter.text) == ("MEI", "hard 12 st 12 ht 11")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<?xml version="1.0"?><character version="5"/>', "save it again"),
        ('{"type": "character", "version": 1, "ST": 14}', "save it again"),
        ('{"type": "skill_list", "rows": []}', "'skill-list' file, not a character sheet"),
        ('{"version": 5, "rows": []}', "not a GCS character sheet"),
        ("[1]", "not a GCS character sheet"),
        ('{"version": 5, "attri', "cut short"),
    ],
)
def test_other_files(sheet, text, message):
    with pytest.raises(SizeupError, match=f"monk.gcs: .*{message}"):
        read_sheet(sheet(respell=lambda _: text))
