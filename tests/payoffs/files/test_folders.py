import json

import pytest

from payoffs.files.folders import gather
from payoffs.game import Game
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
    return [fighter.title for fighter in gather(Game.of(), map(str, texts)).fighters]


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
    found = gather(Game.of(), [npcs.name])
    assert len(found.fighters) == 3
    assert [each.file for each in found.skipped] == [
        f"{npcs.name}/{file}" for file in ("bad.gcs", "inner.gcs")
    ]
    assert "line 1" in found.skipped[0].reason
    assert "Al fights with Karate, hard 14." in found.notes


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
        gather(Game.of(contest="traveller"), [str(npcs)])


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
    found = gather(Game.of(), [f"{npcs.name}/gang.txt"])
    assert [fighter.text for fighter in found.fighters] == ["hard 12", "hard 14 st 12"]
    assert [each.file for each in found.skipped] == [f"{npcs.name}/gang.txt, line 4"]


def test_a_campaign_gives_only_its_own_fighters(tmp_path):
    (tmp_path / "gang.toml").write_text(
        '[styles.Own]\ndifficulty = "hard"\n[fighters]\nIvo = "hard 12"\nUna = "own 12"\n'
    )
    found = gather(Game.of(), ["gang.toml"])
    assert [fighter.title for fighter in found.fighters] == ["Ivo"]
    assert "--campaign" in found.skipped[0].reason


def test_a_campaign_gives_its_sides_where_they_may_stand(tmp_path):
    (tmp_path / "gang.toml").write_text('[fighters]\nIvo = "hard 12"\nmob = "2x ivo"\n')
    assert titles("gang.toml") == ["Ivo"]
    found = gather(Game.of(), ["gang.toml"], sides=True)
    assert [each.text for each in found.fighters] == ["hard 12", "2x hard 12"]


def test_subfolders_are_taken_when_asked(npcs):
    (npcs / ".old").mkdir()
    (npcs / ".old/a.gcs").write_text("{")
    (npcs / "loop").symlink_to(npcs.parent)
    with pytest.raises(SizeupError, match=r"subfolders hold 3\. Add recursive=True"):
        titles(".")
    found = gather(Game.of(), ["."], recursive=True)
    assert ([each.title for each in found.fighters], found.skipped) == (["Al", "Bo", "Cy"], ())


def test_many_notes_are_told_by_kind_and_name_sheets(npcs):
    for number in range(9):
        (npcs / f"{number}.gcs").write_text(
            (npcs / "a.gcs").read_text().replace("Al", f"N{number}")
        )
    (npcs / "x.gcs").write_text("{")
    (npcs / "y.gcs").write_text("\n{")
    (npcs / "z.gca4").write_text("")
    (npcs / "all.txt").write_text("\n".join(sorted(p.name for p in npcs.glob("[!.]*.[gG]*"))))
    found = gather(Game.of(), [npcs / "all.txt"])
    assert [each.name for each in found.skipped] == ["x.gcs", "y.gcs", "z.gca4"]
    assert found.told()[:2] == [
        "The best art was picked: N0, N1, N2 and 9 more.",
        "Skipped, as this is not valid JSON: x.gcs and y.gcs.",
    ]
    assert "Character Assistant" in found.told()[2]
    assert len(found.told(everything=True)) == 15
