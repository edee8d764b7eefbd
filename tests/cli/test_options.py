"""What the commands share: their help, presets, and reports that replace nothing of value."""

import os
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
FIGHT = "advise 'easy 8 st 2 ht 2' 'hard 8 st 2 ht 2'"


def test_help_puts_common_options_first_and_only_names_the_rest(sizeup):
    brief, whole = sizeup.text("advise --help"), sizeup.text("advise --help-all")
    assert len(brief.splitlines()) <= 50
    assert brief.index("--preset") < brief.index("--sees") < brief.index("MegaTraveller")
    flags = [{word for word in text.split() if word.startswith("--")} for text in (brief, whole)]
    assert flags[1] <= flags[0]
    assert "Who has the look" in whole
    assert "Who has the look" not in brief


def test_a_preset_lies_under_the_campaign_and_the_rules_given(sizeup):
    Path("sizeup.toml").write_text("[rules]\ndefense-absorbs = 2")
    rules = sizeup.json(f"{FIGHT} --preset balanced --rule bank=off")["rules"]
    assert rules == {"attack-accuracy": "0", "defense-absorbs": "2", "hard-divisor": "2.5"}


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize(
    ("line", "kept"),
    [
        (f"{FIGHT} -o fight.json", "fight.json"),
        (f"{FIGHT} -o cut.json", "cut.json"),
        (f"{FIGHT} --output=~/camp.TOML", "camp.TOML"),
        (f"{FIGHT} -o camp.cfg", "camp.cfg"),
        (f"{FIGHT} -o link.txt", "npcs/grete.gcs"),
        (f"{FIGHT} -o hard-link.csv", "npcs/grete.gcs"),
        (f"{FIGHT} --plot link.png", "fight.json"),
        (f"{FIGHT} --campaign bare.txt -o npcs/../bare.txt", "bare.txt"),
        ("roster npcs --vs louie -o npcs/grete.gcs", "npcs/grete.gcs"),
        ("roster louie gang.txt -o ~/gang.txt", "gang.txt"),
        ("advise 'all gang.txt' louie -o gang.txt", "gang.txt"),
        ("advise louie 'anvil or gang.txt' -o gang.txt", "gang.txt"),
        ("solve game.csv -o ./game.csv", "game.csv"),
    ],
)
def test_a_report_replaces_no_log_campaign_sheet_or_input(sizeup, monkeypatch, line, kept):
    monkeypatch.setenv("HOME", os.getcwd())
    Path("npcs").mkdir()
    shutil.copy(DATA / "sheets/translated.gcs", "npcs/grete.gcs")
    shutil.copy(DATA / "formats/log-2.json", "fight.json")
    Path("cut.json").write_bytes(Path("fight.json").read_bytes()[:200])
    Path("link.txt").symlink_to("npcs/grete.gcs")
    Path("link.png").symlink_to("fight.json")
    os.link("npcs/grete.gcs", "hard-link.csv")
    texts = {"camp.TOML": "", "camp.cfg": "[rules]", "bare.txt": "# none", "gang.txt": "hard 9"}
    for name, text in (texts | {"game.csv": "1,2\n3,0\n"}).items():
        Path(name).write_text(text)
    before = Path(kept).read_bytes()
    assert "would write a report over" in sizeup.error(line)
    assert Path(kept).read_bytes() == before


def test_a_report_does_not_take_the_name_of_a_new_log(sizeup):
    assert "both name" in sizeup.error("track louie anvil --log new.json -o ./new.json")
    assert not Path("new.json").exists()


@pytest.mark.parametrize("name", ["report.json", "report.csv", "report.md"])
def test_a_report_replaces_an_earlier_report(sizeup, name):
    sizeup.text(f"{FIGHT} -o {name}")
    before = Path(name).read_text()
    sizeup.text(f"{FIGHT} --damage 1 --rule turns=3 -o {name}")
    assert Path(name).read_text() != before
