import shutil
from pathlib import Path

import pytest

SHEET = Path(__file__).parents[1] / "data/sheets/translated.gcs"
GRETE = "'average 15 st 13 ht 12 weapon 5 armor 2'"


@pytest.fixture(autouse=True)
def grete(sizeup):
    Path("npcs/north").mkdir(parents=True)
    shutil.copy(SHEET, "npcs/north/grete.gcs")


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ("", "npcs/north/grete.gcs masque"),
        ("", "grete masque"),
        ("gear = false", "grete masque --rule gear=on"),
    ],
)
def test_the_rule_reaches_the_sheet_by_every_road(sizeup, rules, line):
    Path("sizeup.toml").write_text(f'[rules]\n{rules}\n[fighters]\ngrete = "npcs/north/grete.gcs"')
    typed = sizeup.json(f"advise {GRETE} masque --damage 4")["score"]
    assert sizeup.json(f"advise {line}")["score"] == pytest.approx(typed)


@pytest.mark.parametrize(
    "command", ["advise {} louie", "resolve {} louie 2/0 2/0", "roster {} louie"]
)
def test_a_sheet_has_one_line_of_notes_and_the_rest_with_all(sizeup, command):
    line = command.format("npcs/north/grete.gcs") + " --rule gear=off"
    (brief,) = sizeup.run(line).err.splitlines()
    assert brief == "Grete Eisenhand (npcs/north/grete.gcs) fights with Schwertkampf, average 15."
    assert "Count it with --rule gear=on." in sizeup.run(f"{line} --all").err


def test_a_roster_takes_wounds_and_subfolders(sizeup):
    assert "Add --recursive" in sizeup.error("roster npcs --vs masque")
    line = f"roster npcs 'npcs/north/grete.gcs fresh' {GRETE} --vs 'hard 16'"
    (hurt,), (fresh,), (typed,) = sizeup.json(f"{line} --recursive")["scores"]
    assert hurt < fresh == typed


def test_many_sheets_against_one_hero_fit_a_screen(sizeup):
    for number in range(30):
        text = SHEET.read_text().replace("15", str(9 + number % 3))
        Path(f"npcs/{number}.gcs").write_text(text.replace("Eisenhand", str(number)))
    for line in ("roster louie --vs npcs", "roster npcs --vs louie"):
        _, out, err = sizeup.run(line)
        assert "Of 30 fights" in out
        assert "20 more with --all" in out
        assert len((out + err).splitlines()) <= 24
    _, out, err = sizeup.run("roster louie --vs npcs --all")
    assert all(f"Grete {number} " in out and f"Grete {number} " in err for number in range(30))
