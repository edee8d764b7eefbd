"""`track` for a player, and `spar --blind`."""

import io
import json
import shutil
from pathlib import Path

import pytest

YOU, FOES = (
    "'hard 8 st 3 ht 4'",
    "'easy 9 st 3 ht 2 or average 10 st 3-4 ht 3 or hard 10 st 2 ht 3'",
)
SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "unknown-log-2.json"


@pytest.fixture
def typed(sizeup, monkeypatch):
    def play(line, *answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        out = sizeup.text(line)
        return json.loads(out) if "--json" in line else " ".join(out.split())

    return play


def test_a_player_types_what_he_saw_and_is_asked_what_would_tell(typed, sizeup):
    out = typed(f"track {YOU} {FOES} --log a.json", "1/3", "9/0", "0/3", "hit 7", "took 1", "")
    assert out.count("o candidate fits") == 2
    assert "Who has the look" in out
    assert "His tactical level is 3, so he is no easy or hard art." in out
    assert "2 of 4 remain." in out
    resumed = typed("track --resume a.json --json")
    assert resumed["score"] == sizeup.json(f"advise {YOU} {FOES} --played a.json")["score"]
    assert typed("track --resume a.json --json", "undo")["played"] == []


def test_whole_turns_run_to_the_end(typed):
    found = typed(f"track {YOU} {FOES} --json", "4/0 v 3/0: hit 4, took 3", "4/0 v 3/0: hit 4")
    assert (found["ending"]["result"], found["score"], len(found["played"])) == ("win", 1, 2)


def test_a_blind_spar_resumes_as_if_unbroken_and_hides_the_foe_until_the_end(typed):
    slips = ["0/4", "1/3", *["4/0"] * 40]
    whole = typed(f"spar {YOU} {FOES} --blind --seed 5 --log a.json --json", *slips)
    begun = typed(f"spar {YOU} {FOES} --blind --seed 5 --log b.json --json", slips[0])
    assert (begun["revealed"], whole["revealed"]) == (False, True)
    assert typed("spar --resume b.json --json", *slips[1:]) == whole | {"log": "b.json"}
    assert whole["given_away"] == pytest.approx(sum(turn["cost"] for turn in whole["played"]))
    assert f"He was {whole['foe']['name']}:" in typed("spar --resume b.json")


def test_the_log_is_the_same_whoever_is_drawn(typed):
    heads, drawn = [], set()
    for seed in range(3):
        line = f"spar {YOU} {FOES} --seed {seed} --log {seed}.json --json"
        drawn.add(typed(line, *["4/0"] * 40)["foe"]["name"])
        heads.append(json.loads(Path(f"{seed}.json").read_text()) | {"seed": 0, "turns": 0})
    assert len(drawn) > 1
    assert all(head == heads[0] for head in heads)


def test_another_fights_log_is_left_alone(typed, sizeup):
    typed(f"track {YOU} {FOES} --log a.json", "1/3 v 0/2: both missed")
    kept = Path("a.json").read_text()
    for line in (f"track {YOU} unknown", f"track {YOU} louie", f"spar {YOU} {FOES}"):
        assert "a.json" in sizeup.error(f"{line} --log a.json")
    assert Path("a.json").read_text() == kept


def test_the_sample_log_opens(typed):
    shutil.copy(SAMPLE, "a.json")
    found = typed("track --resume a.json --json")
    assert found["learned"][-1] == "2 of 4 remain."
    assert [turn["foe_dealt"] for turn in found["played"]] == [1]


def test_exploit_and_advise_read_its_log_wounds_and_all(typed, sizeup):
    typed(f"track {YOU} {FOES} --log a.json", "1/3 v 0/2: both missed", "damage you 2", "heal 1")
    assert sizeup.json(f"advise {YOU} {FOES} --played a.json")["position"]["damage"] == 1
    habit = sizeup.json(f"exploit {YOU} 'easy 9 st 3 ht 2' --habit a.json")["habit"]
    assert habit[0]["mix"] == [{"maneuver": "0/2", "chance": 1}]


def test_ctrl_c_gives_the_summary(sizeup, monkeypatch, capsys):
    class Interrupted(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", Interrupted())
    with pytest.raises(KeyboardInterrupt):
        sizeup.run(f"track {YOU} {FOES}")
    assert "Stopped after 0 turns" in capsys.readouterr().out
