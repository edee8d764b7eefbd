"""`spar` and `track`, and the log that both keep."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SPAR = "spar masque louie --seed 5 --rule bank=next-turn"
MOVES = ["0/0", "6/0", "2/1", "4/2", "6/0", "6/0", "6/0", "6/0", "6/0"]


@pytest.fixture
def typed(sizeup, monkeypatch):
    def run(line, *answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{a}\n" for a in answers)))
        result = sizeup.run(line)
        assert result.status == 0, result.err
        return result

    return run


def turns(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))["turns"]


def test_track_does_the_texts_worked_example(typed):
    result = typed("track masque louie --json", "4/2", "combat cringe", "7 14")
    (turn,) = json.loads(result.out)["played"]
    assert (turn["dealt"], turn["foe_dealt"]) == (4, 1)
    assert turns("track-masque-louie.json") == [{"you": "4/2", "foe": "0/4", "rolls": [7, 14]}]


def test_a_typo_asks_again(typed):
    answers = [
        "9/0",
        "\x1b[A",
        "hnit",
        "help",
        "",
        "",
        "4/O",
        "4/0",
        "19",
        "x",
        "7 2",
        "7 8 9",
        "7",
        "8",
    ]
    out = typed("track masque louie --log a.json", *answers).out
    assert turns("a.json") == [{"you": "6/0", "foe": "4/0", "rolls": [7, 8]}]
    for complaint in (
        "takes 9 points",
        "no maneuver '^[[A'",
        "Did you mean 'hint'?",
        "from 3 to 18",
        "more rolls",
    ):
        assert complaint in " ".join(out.split())


def test_with_the_look_the_npc_is_advised_after_the_slip_is_shown(typed, sizeup):
    line = "louie masque --damage 18 --foe-damage 18 --sees you"
    for shown in ("6/0", "0/6"):
        log = json.loads(typed(f"track {line} --json", shown, "", "18 18").out)["log"]
        assert turns(log)[0]["you"] == sizeup.json(f"counter {line} {shown}")["replies"][0]["reply"]


def test_a_mix_comes_with_its_dice(typed):
    assert "Roll a d6: 0/0 on 1-3" in typed("track louie masque --rule bank=next-turn").out


def test_undo_takes_back_the_turn_so_far_then_whole_turns_even_the_last(typed):
    first, fatal = ["6/0", "4/0", "18 18"], ["6/0", "4/0", "3 18"]
    answers = ["undo", *first, *fatal, "undo", "3/3", "undo", "undo", "5/1", "4/0", "17 17"]
    out = typed("track masque louie --foe-damage 15 --log a.json", *answers).out
    assert "nothing to undo" in out
    assert "The Plaid Masque wins" in out
    assert turns("a.json") == [{"you": "5/1", "foe": "4/0", "rolls": [17, 17]}]


def test_spar_shows_its_slip_only_when_you_have_the_look(typed):
    assert "shows" not in typed("spar masque louie", "6/0").out
    out = typed("spar masque louie --sees you --log a.json", "6/0").out
    assert f"Hong Kong Louie shows {turns('a.json')[0]['foe']}" in out.split(">")[0]


def test_without_the_look_the_solvers_move_does_not_depend_on_yours(typed):
    def answer(seed, move):
        line = f"spar masque louie --rule bank=next-turn --seed {seed} --json"
        return json.loads(typed(line, move).out)["played"][0]["foe_maneuver"]

    drawn = [{answer(seed, move) for move in ("6/0", "0/0")} for seed in range(5)]
    assert all(len(moves) == 1 for moves in drawn)
    assert len(set.union(*drawn)) > 1


def test_grades_are_the_costs_that_advise_gives(typed, sizeup):
    summary = json.loads(typed("spar masque louie --json", "hint", "0/6", "quit", "6/0").out)
    options = sizeup.json("advise masque louie")["options"]
    cost = next(option["cost"] for option in options if option["maneuver"] == "0/6")
    assert [turn["cost"] for turn in summary["played"]] == [summary["given_away"]] == [cost]


@pytest.mark.parametrize(
    ("line", "answers"),
    [
        ("masque louie --contest boxing", ["6/0"]),
        ("masque louie --contest pursuit --role pursuer", ["6/0"]),
        ("masque louie --contest tug", ["5/0"]),
        ("masque louie --contest race", ["6/0"]),
        ("'hard 8 st 4 ht 4' 'hard 8 st 4 ht 4' --rule ht-only=1", ["3/0+ht-only"]),
        ("'skill 2' 'skill 2' --contest traveller --rule rounds=3", ["sweep", "slap", "parry"]),
        ("'skill 2' 'skill 2' --contest traveller --rule rounds=2 --rule blows=secret",
         ["basic punch", "block"]),
    ],
)  # fmt: skip
def test_every_contest_is_sparred_to_its_end_and_resumes_as_ended(typed, line, answers):
    summary = json.loads(typed(f"spar {line} --seed 1 --json", *answers * 40).out)
    assert summary["ending"]
    assert json.loads(typed(f"spar --resume {summary['log']} --json").out) == summary


def test_a_pause_changes_no_dice(typed):
    typed(f"{SPAR} --log whole.json", *MOVES)
    typed(f"{SPAR} --log paused.json", *MOVES[:1])
    typed(f"{SPAR} --log paused.json", *MOVES[1:2])
    typed("spar --resume paused.json", *MOVES[2:])
    assert Path("paused.json").read_text() == Path("whole.json").read_text()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("how", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_killed_fight_resumes_with_nothing_lost(typed, how, status):
    typed(f"{SPAR} --log whole.json", *MOVES)
    line = [sys.executable, "-m", "cli", *SPAR.split(), "--log", "killed.json"]
    with subprocess.Popen(
        line,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    ) as process:
        process.stdin.write("0/0\n6/0\n")
        process.stdin.flush()
        told = (said for said in process.stdout if said.startswith("The Plaid Masque plays 6/0"))
        next(told)
        process.send_signal(getattr(signal, how))
        assert process.wait() == status
        assert "Traceback" not in process.stderr.read()
    assert len(turns("killed.json")) == 2
    typed("spar --resume killed.json", *MOVES[2:])
    assert turns("killed.json") == turns("whole.json")


def test_a_new_log_never_replaces_another_and_an_empty_one_is_not_kept(typed):
    for answers in (["6/0"], ["quit"], ["3/3"]):
        typed("spar masque louie", *answers)
    logs = {name: turns(name)[0]["you"] for name in os.listdir()}
    assert logs == {"spar-masque-louie.json": "6/0", "spar-masque-louie-2.json": "3/3"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("spar masque", "needs YOU and FOE"),
        ("spar masque anvil --log a.json", "FOE differs"),
        ("spar masque louie --log a.json --rule draw=0", "the rule draw differs"),
        ("spar masque louie --log a.json --damage 3", "the starting position differs"),
        ("spar masque louie --log a.json --seed 2", "its own seed"),
        ("track masque louie --log a.json", "is a log of spar"),
        ("spar --resume a.json --rule draw=0", "keeps the rules in its log"),
        ("spar --resume a.json --damage 3", "give no position"),
        ("spar --resume a.json --log b.json", "drop --log"),
        ("spar --resume a.json -o ./a.json", "would write a report over"),
        ("spar masque louie --resume b.json", "no such file"),
        ("spar masque louie --log nowhere/b.json", "no folder"),
    ],
)
def test_a_log_is_left_alone_by_what_does_not_fit_it(typed, sizeup, line, message):
    typed("spar masque louie --log a.json --seed 1", "6/0")
    before = Path("a.json").read_bytes()
    assert message in sizeup.error(line)
    assert Path("a.json").read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the current folder")
def test_a_folder_that_has_gone_is_explained(sizeup, tmp_path):
    tmp_path.rmdir()
    assert "elsewhere with --log" in sizeup.error("spar masque louie")


def test_a_read_only_folder_is_explained(sizeup, tmp_path):
    tmp_path.chmod(0o555)
    try:
        if os.access(tmp_path, os.W_OK):
            pytest.skip("this user can write anywhere")
        assert "elsewhere with --log" in sizeup.error("spar masque louie")
    finally:
        tmp_path.chmod(0o755)
