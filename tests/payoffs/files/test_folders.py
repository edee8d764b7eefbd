import json
from dataclasses import replace

import pytest

from payoffs.game import Game
from payoffs.system.rulebook import Detail
from payoffs.text.errors import SizeupError


@pytest.fixture(autouse=True)
def npcs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "my npcs, act 1"
    folder.mkdir()
    for file, name, skill in [("b.GCS", "Bo", 12), ("a.gcs", "Al", 14), ("C.gcs", "Cy", 10)]:
        karate = {"name": "Karate", "difficulty": "dx/h", "calc": {"level": skill}}
        stats = [{"attr_id": stat, "calc": {"value": 10}} for stat in ("st", "ht")]
        sheet = {"version": 5, "profile": {"name": name}, "attributes": stats, "skills": [karate]}
        (folder / file).write_text(json.dumps(sheet))
    (folder / "notes.txt").write_text("not a fighter")
    (folder / "._a.gcs").write_bytes(b"\0\5")
    return folder


def titles(*texts):
    return [fighter.title for fighter in Game.of().gather(map(str, texts)).fighters]


def test_a_folder_gives_its_sheets_in_name_order(npcs):
    assert titles("louie", npcs, f"{npcs}/a.gcs st 12")[:4] == [
        "Hong Kong Louie",
        "Al (hard 14)",
        "Bo",
        "Cy",
    ]


def test_a_bad_file_is_skipped_with_its_reason(npcs):
    (npcs / "bad.gcs").write_text("{")
    (npcs / "inner.gcs").mkdir()
    found = Game.of().gather([npcs.name])
    assert (len(found.fighters), Game.of().count([npcs, "2x louie"])) == (3, 6)
    assert [each.file for each in found.skipped] == [
        f"{npcs.name}/{file}" for file in ("bad.gcs", "inner.gcs")
    ]
    assert found.skipped[0].reason.startswith("line 1")
    assert f"Al ({npcs.name}/a.gcs) fights with Karate, hard 14, and no weapon." in found.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("loui", "Did you mean 'louie'"),
        ("gone.gcs", "no such file"),
        ("gone.toml", "no such file"),
        ("gone/", "no such folder"),
        (".", "holds no .gcs sheets"),
        ("", "a fighter is a name"),
    ],
)
def test_a_bad_name_is_an_error(text, message):
    with pytest.raises(SizeupError, match=message):
        titles("masque", text)


def test_nobody_at_all_is_an_error(npcs):
    with pytest.raises(SizeupError, match=r"no fighter could be read.*GURPS sheet"):
        Game.of(contest="traveller").gather([str(npcs)])


def test_a_name_beats_a_folder_of_that_name(npcs):
    npcs.rename("louie")
    assert titles("louie") == ["Hong Kong Louie"]
    assert titles("louie/") == ["Al", "Bo", "Cy"]


def test_equal_titles_are_told_apart():
    assert titles("hard 12", "hard 12", "hard 12") == ["hard 12", "hard 12 (2)", "hard 12 (3)"]
    assert titles("anvil", "anvil st 12") == [
        "Anvil Jones (average 15)",
        "Anvil Jones (average 15 st 12)",
    ]


def test_a_list_has_one_fighter_a_line_and_finds_sheets_beside_it(npcs):
    (npcs / "gang.txt").write_text("# the gang\nhard 12\n\nhrad 3\na.gcs st 12\n")
    found = Game.of().gather([f"{npcs.name}/gang.txt"])
    assert [fighter.text for fighter in found.fighters] == ["hard 12", "hard 14 st 12"]
    assert [each.file for each in found.skipped] == [f"{npcs.name}/gang.txt, line 4"]


def test_a_list_may_have_bullets_quotes_and_comments(tmp_path):
    (tmp_path / "gang.txt").write_text('- hard 9\n"hard 10"\nhard 11  # the boss\n  #hard 12')
    found = Game.of().gather([tmp_path / "gang.txt"])
    assert [each.skill for each in found.fighters] == [9, 10, 11]
    assert not found.skipped


def test_a_campaign_gives_only_its_own_fighters(tmp_path):
    (tmp_path / "gang.toml").write_text(
        '[styles.Own]\ndifficulty = "hard"\n[fighters]\nIvo = "hard 12"\nUna = "own 12"\n'
    )
    found = Game.of().gather(["gang.toml"])
    assert [fighter.title for fighter in found.fighters] == ["Ivo"]
    assert "give it as campaign" in found.skipped[0].reason


def test_a_campaign_gives_its_sides_where_they_may_stand(tmp_path):
    (tmp_path / "gang.toml").write_text('[fighters]\nIvo = "hard 12"\nmob = "2x ivo"\n')
    assert titles("gang.toml") == ["Ivo"]
    found = Game.of().gather(["gang.toml"], sides=True)
    assert [each.text for each in found.fighters] == ["hard 12", "2x hard 12"]


def test_subfolders_are_taken_when_asked(npcs):
    (npcs / ".old").mkdir()
    (npcs / ".old/a.gcs").write_text("{")
    (npcs / "loop").symlink_to(npcs.parent)
    with pytest.raises(SizeupError, match=r"subfolders hold 3\. Add recursive=True"):
        titles(".")
    found = replace(Game.of(), recursive=True).gather(["."])
    assert ([each.title for each in found.fighters], found.skipped) == (["Al", "Bo", "Cy"], ())


def test_the_notes_on_many_sheets_become_details(npcs):
    for number in range(9):
        (npcs / f"{number}.gcs").write_text(
            (npcs / "a.gcs").read_text().replace("Al", f"N{number}")
        )
    (npcs / "x.gcs").write_text("{")
    (npcs / "y.gcs").write_text("\n{")
    (npcs / "z.gca4").write_text("")
    (npcs / "all.txt").write_text("\n".join(sorted(p.name for p in npcs.glob("[!.]*.[gG]*"))))
    found = Game.of().gather([npcs / "all.txt"])
    brief = [str(note) for note in found.notes if not isinstance(note, Detail)]
    assert len(found.fighters) == 12
    assert [note.partition(":")[0] for note in brief] == [
        "To see what each fights with, add all.",
        *(f"Skipped {npcs / 'all.txt'}, line {number}" for number in (13, 14, 15)),
    ]
    assert "Character Assistant" in brief[-1]
    assert sum("fights with Karate" in str(note) for note in found.notes) == 12


def test_sheets_of_one_name_are_told_apart_by_their_files(npcs):
    (npcs / "old").mkdir()
    for file in ("twin.gcs", "old/a.gcs"):
        (npcs / file).write_text((npcs / "a.gcs").read_text())
    game, al, twin = Game.of(), npcs / "a.gcs", npcs / "twin.gcs"
    assert titles(npcs) == ["Al (a.gcs)", "Bo", "Cy", "Al (twin.gcs)"]
    assert titles(al, npcs / "old") == [f"Al ({npcs.name}/a.gcs)", "Al (old/a.gcs)"]
    assert [each.title for each in game.referee(al, twin).fighters] == titles(al, twin)
    assert game.side(f"2x {al} and {twin}").title == "2x Al (a.gcs) and Al (twin.gcs)"
    guess = game.guess("louie", [al, twin, "anvil"])
    assert [each.fighter.title for each in guess.candidates][-1] == "Anvil Jones"


def test_the_text_of_each_reads_back(npcs, tmp_path):
    (npcs / "Tom and Jerry or 1-2.gcs").write_text((npcs / "a.gcs").read_text())
    (npcs / "gang.txt").write_text("2x a.gcs st 12 and louie then b.GCS\nhard 9\n")
    (npcs / "gang.toml").write_text('[fighters]\nIvo = "a.gcs"\nmob = "2x ivo and C.gcs"')
    game = Game.of()
    found = game.gather([npcs, npcs / "gang.txt", npcs / "gang.toml", "anvil"], sides=True)
    assert (len(found.fighters), found.skipped) == (9, ())
    for fighter, text in zip(found.fighters, found.sources, strict=True):
        assert game.side(text).text == game.side(fighter.text).text == fighter.text
        assert game.guess("louie", text) is None
        assert game.side(f"louie then {text}").text.endswith(fighter.text)


@pytest.mark.parametrize("text", ["{}/a.gcs", "{}/a.gcs HP 12, skill=9", "hard 14", "louie st 3"])
def test_stats_are_written_over_any_text(npcs, text):
    game, text = Game.of(), text.format(npcs)
    changed = game.with_stats(text, st=34, skill=15)
    assert game.fighter(changed).text == replace(game.fighter(text), st=34, skill=15).text
    assert ("a.gcs st 34 skill 15" in changed) == ("gcs" in text)
