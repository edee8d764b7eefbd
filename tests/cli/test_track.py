"""What `track` does beyond slips and rolls: splits, other wounds, and its log."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sizeup as library
from payoffs import Game
from payoffs.positions.words import position_text

ROOT = Path(__file__).parents[2]
TRACK = "track masque louie --log a.json"
EXAMPLE = ["4/2", "combat cringe", "7 14"]
FIRST = {"you": "4/2", "foe": "0/4", "rolls": [7, 14]}


class Keyboard(io.StringIO):
    """Lines to type. A function among them is what happens elsewhere before the next."""

    def __init__(self, answers):
        super().__init__()
        self.answers = list(answers)

    def readline(self):
        while self.answers and callable(self.answers[0]):
            self.answers.pop(0)()
            sys.stdin = self
        return f"{self.answers.pop(0)}\n" if self.answers else ""


@pytest.fixture
def typed(sizeup, monkeypatch):
    def play(line, *answers):
        monkeypatch.setattr("sys.stdin", Keyboard(answers))
        result = sizeup.run(line)
        assert result.status == 0, result.err
        return json.loads(result.out) if "--json" in line else " ".join(result.out.split())

    return play


def turns(path="a.json"):
    return json.loads(Path(path).read_text(encoding="utf-8"))["turns"]


def test_what_each_must_roll_comes_between_the_slips_and_the_rolls(typed):
    out = typed(TRACK, *EXAMPLE)
    said = [
        "combat cringe",
        "modifier 0, needs 13 or less",
        "modifier -2, needs 14 or less",
        "7 14",
    ]
    places = [out.index(words) for words in [*said, "rolls 7 and hits for 4"]]
    assert places == sorted(places)


def test_resolve_splits_damage_as_the_text_does(sizeup):
    line = "resolve masque louie 4/2 0/4 --rolls 7 14"
    usual, split = sizeup.json(line), sizeup.json(f"{line} --takes '1 ht' --foe-takes '1 st 3 ht'")
    assert [usual[side]["left"] for side in ("you", "foe")] == [
        {"st": 9, "ht": 10},
        {"st": 6, "ht": 10},
    ]
    assert [split[side]["left"] for side in ("you", "foe")] == [
        {"st": 10, "ht": 9},
        {"st": 9, "ht": 7},
    ]
    asked = {"rolls": [7, 14], "takes": "ht", "foe_takes": {"st": 1, "ht": 3}}
    assert library.resolve("masque", "louie", "4/2", "0/4", **asked).to_dict() == split
    assert "did 4 damage" in sizeup.error(f"{line} --foe-takes '3 ht'")


@pytest.mark.parametrize(
    "split",
    [
        "foe takes 1 st 3 ht",
        "Louie takes 3 on HT and 1 on ST",
        '--foe-takes "1 st 3 ht"',
        "takes foe st 1 ht 3",
        "split 1 st 3 ht",
        "1 st 3 ht",
    ],
)
def test_the_victim_splits_his_damage_at_the_next_prompt(typed, split):
    out = typed(TRACK, *EXAMPLE, split, "takes 1 ht")
    assert turns() == [FIRST | {"takes": "1 ht", "foe-takes": "1 st 3 ht"}]
    assert "(ST 10, HT 9). Hong Kong Louie: 4 damage (ST 9, HT 7)" in out


def test_advice_follows_his_real_st_and_ht(typed, sizeup):
    line, turn = "'hard 8 st 5 ht 5' 'hard 8 st 5 ht 5' --rule ht-only=1", ["4/0", "3/1", "17 5"]
    usual, split = (typed(f"track {line} --json", *turn, *more) for more in ([], ["takes 3 ht"]))
    for summary, body in ((usual, "st 2 ht 5"), (split, "st 5 ht 2")):
        advice = sizeup.json(f"advise 'hard 8 {body}' 'hard 8 st 5 ht 5' --rule ht-only=1")
        assert summary["score"] == pytest.approx(advice["score"], abs=1e-9)
    assert split["score"] < usual["score"] - 0.01


def test_undo_takes_back_a_split_that_dropped_him_before_its_turn(typed):
    line = "track masque 'louie ht 4' --log a.json"
    assert "The Plaid Masque wins" in typed(line, *EXAMPLE, "foe takes ht", "undo")
    assert turns() == [FIRST]


def test_wounds_outside_the_rules_are_logged_and_move_the_advice(typed, sizeup):
    orders = ["damage foe 3", "damage 9", "heal 2 to masque", "damage louie 2 ht", "damage 5"]
    summary = typed(f"{TRACK} --json", *orders, "undo", "status")
    assert turns() == [
        {"damage": "3", "who": "foe"},
        {"damage": "9", "who": "you"},
        {"heal": "2", "who": "you"},
        {"damage": "2 ht", "who": "foe"},
    ]
    assert summary["score"] == sizeup.json("advise masque louie --damage 7 --foe-damage 5")["score"]
    assert typed("track --resume a.json --json") == summary
    assert "wins: knock-out" in typed("track --resume a.json", "damage foe 8 ht")


def test_healing_is_told_as_no_more_than_he_had_lost(typed):
    out = typed(TRACK, "damage foe 5", "heal foe 1 st", "heal foe 99")
    assert "heals 1 on ST." in out
    assert "heals 4 damage." in out
    assert "heals 99" not in out


def test_a_round_that_has_only_begun_is_not_told_as_over(typed):
    duel = "track 'skill 2' 'skill 1' --contest traveller --rule rounds=2 --rule actions=1"
    assert "Stopped in round 1," in typed(duel, "4", "", "parry", "2")
    assert "Stopped after 1 round," in typed(duel, "4", "", "parry", "2", "slap", "", "2")


def test_a_wound_in_the_middle_of_a_turn_keeps_what_was_typed(typed):
    typed(TRACK, "4/2", "damage foe 3", "0/4", "7", "heal foe 1", "14")
    assert turns() == [{"damage": "3", "who": "foe"}, {"heal": "1", "who": "foe"}, FIRST]


def test_names_with_numbers_in_them_are_told_from_the_amount(typed):
    typed("track 'hard 13' 'easy 16' --log a.json", "damage easy 16 3", "damage 2 hard 13")
    assert turns() == [{"damage": "3", "who": "foe"}, {"damage": "2", "who": "you"}]


@pytest.mark.parametrize(
    ("order", "complaint"),
    [
        ("damage bob 3", "'bob' is nobody who stands here: say you or foe"),
        ("damage foe", "as in 'damage foe 3'"),
        ("damage foe 0", "how much"),
        ("damage foe -2", "as in 'damage foe 3'"),
        ("damge foe 3", "Did you mean 'damage'"),
        ("foe takes 3 ht", "did 4 damage"),
        ("heal foe 2 ht", "heal"),
    ],
)
def test_an_order_that_cannot_be_followed_changes_nothing(typed, order, complaint):
    assert complaint in typed(TRACK, *EXAMPLE, order).partition(order)[2]
    assert turns() == [FIRST]


GANG = "'hard 8 st 5 ht 5' '2x easy 8 st 2 ht 3 then easy 9 st 2 ht 2' --log a.json"


def test_a_brawl_is_asked_member_by_member_or_all_at_once(typed):
    out = typed(f"track {GANG}", "2/2 at 2", "1/0", "2/0", "1/1", "9", "17", "5")
    assert "so spend all 2 points" in out
    assert "ht 3 #2's maneuver> 1/1" in out
    assert "ht 3 #2's 3d6 to hit [roll]> 5" in out
    typed(f"track {GANG}", "2/2 at 1", "2/0; 1/1", "17 17 17")
    assert [turn["foe"] for turn in turns()] == ["2/0; 1/1"] * 2


def test_a_fight_with_sides_resumes_with_each_members_wounds(typed, sizeup):
    turn = ["2/2 at 2", "2/0; 1/1", "9 17 17"]
    out = typed(f"track {GANG}", *turn, "2 ht", "damage foe 1", "damage foe 1 1")
    assert "could be several: say foe 1 or foe 2" in out
    assert "#1: 1 damage (ST 1, HT 3). easy 8 st 2 ht 3 #2: 2 damage (ST 2, HT 1)" in out
    advice = sizeup.json(f"advise {GANG.partition(' --')[0]} --foe-damage 1,2")
    assert typed("track --resume a.json --json")["score"] == pytest.approx(advice["score"])
    out = typed("track --resume a.json", "damage foe 1 3", "4/0", "2/0", "9 17")
    assert "Wave 2 steps in" in out
    assert typed("track --resume a.json --json", "4/0", "2/0", "9 17")["ending"]["result"] == "win"


def test_a_side_is_sparred_to_its_end_and_graded(typed):
    line = "spar '2x easy 8 st 2 ht 2' 'easy 8 st 2 ht 2 then hard 8 st 3 ht 3' --seed 2 --json"
    summary = typed(line, *["2/0"] * 60)
    assert summary["ending"]
    assert summary["played"][0]["maneuver"] == "2/0; 2/0"
    assert all(turn["cost"] >= 0 for turn in summary["played"])
    assert typed(f"spar --resume {summary['log']} --json") == summary


def test_past_the_limits_the_odds_are_estimates_until_enough_have_fallen(
    typed, sizeup, monkeypatch
):
    sides = "'5x easy 8 st 2 ht 2' '5x easy 8 st 2 ht 2' --fights 40"
    monkeypatch.setattr("sys.stdin", Keyboard([]))
    result, advice = (
        sizeup.run(f"track {sides} --log a.json --json"),
        sizeup.json(f"advise {sides}"),
    )
    assert "(an estimate)" in " ".join(result.err.split())
    summary = json.loads(result.out)
    assert [summary[key] for key in ("exact", "score", "interval")] == [
        False,
        advice["score"],
        advice["interval"],
    ]
    log = json.loads(Path("a.json").read_text())
    log["turns"] = [{"damage": 9, "who": f"{s} {n}"} for s in ("you", "foe") for n in (1, 2, 4, 5)]
    Path("a.json").write_text(json.dumps(log))
    summary = typed("track --resume a.json --fights 40 --json")
    assert (summary["exact"], summary["score"]) == (True, pytest.approx(0.5))


def test_a_correction_may_lead_where_no_play_does(typed, sizeup):
    line = "'skill 2' 'skill 2' --contest traveller --rule rounds=1"
    typed(f"track {line} --log a.json")
    log = json.loads(Path("a.json").read_text())
    log["turns"] = [{"position": {"attacker": "you", "foe_imbalance": 3, "foe_damage": 6}}]
    Path("a.json").write_text(json.dumps(log))
    advice = sizeup.json(f"advise {line} --attacker you --foe-imbalance 3 --foe-damage 6")
    assert typed("track --resume a.json --json")["score"] == pytest.approx(advice["score"])


def test_a_condition_and_a_scene_are_followed_and_resumed(typed, sizeup):
    Path("sizeup.toml").write_text("[effects.stun]\ncost = 1\nstagger = 1\n")
    pair = "'hard 6 st 3 ht 3' 'hard 6 st 3 ht 3'"
    out = typed(f"track {pair} --log a.json", "2/0+stun", "3/0", "5 17", "", "3/0")
    assert "cannot play 3/0" in out
    advice = sizeup.json(f"advise {pair} --foe-damage 2 --foe-condition stun")
    Path("sizeup.toml").unlink()
    assert typed("track --resume a.json --json")["score"] == pytest.approx(advice["score"])
    scene = "'skill 2' 'skill 2' --contest traveller --scene flee --rule rounds=1"
    assert "skill 2 (you) wins: escape" in typed(f"track {scene} --log b.json", "6", "flee", "12")
    assert typed("track --resume b.json --json")["ending"]["how"] == "escape"


def test_resolve_takes_a_brawl(sizeup):
    line = "resolve 'masque and louie' '2x easy 12' '6/0 at 2; 4/0 at 2' '3/0 at 1; 2/1 at 2'"
    turn = sizeup.json(f"{line} --rolls 9 9 9 17 --foe-takes '; 4 st 6 ht'")
    assert [each["left"] for each in turn["foe"]["members"]] == [
        {"st": 10, "ht": 10},
        {"st": 6, "ht": 4},
    ]
    assert "easy 12 #2's 3d6 to hit" in sizeup.error(f"{line} --rolls 9 9 9")


def test_a_log_that_is_being_mended_is_not_written_over(typed):
    typed(TRACK, lambda: Path("a.json").write_text('{"format": 2, "tu'), *EXAMPLE)
    assert (Path("a.json").read_text(), turns("a-2.json")) == ('{"format": 2, "tu', [FIRST])


def test_a_second_track_on_one_log_is_refused(typed):
    def other():
        line = [sys.executable, "-m", "cli", "track", "--resume", "a.json"]
        env = {**os.environ, "PYTHONPATH": str(ROOT)}
        refused.append(
            subprocess.run(line, env=env, input="damage 1", text=True, capture_output=True)
        )

    refused = []
    typed(TRACK, other, *EXAMPLE)
    assert (refused[0].returncode, turns()) == (2, [FIRST])
    assert "open in another track" in refused[0].stderr


def test_a_sheets_notes_are_printed_once(sizeup, monkeypatch):
    monkeypatch.setattr("sys.stdin", Keyboard([]))
    notes = sizeup.run(
        ["track", ROOT / "tests/data/sheets/translated.gcs", "louie"]
    ).err.splitlines()
    assert len(notes) == len(set(notes)) > 0


def test_the_summary_of_a_brawl_gives_everybodys_wounds(typed):
    summary = typed(
        f"track {GANG}", "damage foe 1 9", "damage foe 9", "damage 2", "damage foe 9", ""
    )
    table = summary.partition("It took")[2]
    assert "hard 8 st 5 ht 5 2 ST 3/5, HT 5/5" in table
    assert table.count(" down") == 3


def test_a_party_is_told_by_name_from_the_split_to_the_summary(sizeup, monkeypatch):
    Path("sizeup.toml").write_text(
        '[fighters.ann]\nname = "Ann"\nlike = "easy 12 st 2 ht 4"\n'
        '[fighters.bo]\nname = "Bo"\nlike = "easy 8 st 2 ht 4"\n'
    )
    turn = ["2/0 at bo", "3/0; 2/0", "3 18 18"]
    monkeypatch.setattr("sys.stdin", Keyboard([*turn, "Bo takes 2 ht", "damage you 9"]))
    out = sizeup.text("track 'easy 8 st 2 ht 2' 'ann and bo'")
    assert "type 'Bo takes 2 ht'" in out
    assert "split anew" in out
    assert "Ann and Bo win: " in out
    assert "2/0 at Bo" in out.split("It took")[1]


def test_a_new_log_leaves_its_name_to_the_report(typed):
    typed("track masque louie -o track-masque-louie.json", *EXAMPLE)
    log = json.loads(Path("track-masque-louie.json").read_text())["log"]
    assert turns(log) == [FIRST]


def test_the_line_that_resumes_is_never_wrapped(sizeup, monkeypatch):
    monkeypatch.setattr("sys.stdin", Keyboard([]))
    log = f"{'long-' * 12}name.json"
    assert f"sizeup track --resume {log}\n" in sizeup.text(f"track masque louie --log {log}")


def test_help_offers_no_split_of_an_unknown_foes_damage(typed):
    out = typed("track 'hard 8 st 4 ht 4' 'easy 9 st 3 or average 10 st 3'", "help")
    assert "'you take 1 st 3 ht' splits" in out


@pytest.mark.parametrize(
    "line",
    [
        "advise {} --why --all",
        "advise {} --why --fights 40",
        "counter {} --why",
        "counter {} '9/0 at bo; 3/0 at ann'",
        "matrix {}",
    ],
)
def test_every_report_calls_a_target_by_name(sizeup, line):
    fighters = {"Ann": "hard 10", "Bo": "easy 12", "Cy": "easy 12", "Di": "average 11"}
    Path("sizeup.toml").write_text(
        "".join(
            f'[fighters.{name}]\nname = "{name}"\nlike = "{text} st 2 ht 2"\n'
            for name, text in fighters.items()
        )
    )
    _, out, err = sizeup.run(line.format("'ann and bo' 'cy and di'"))
    assert set(re.findall(r"\d at (\w+)", out + err)) & set(fighters)
    assert not re.search(r"\d at \d", out + err)


def test_a_later_position_calls_a_member_by_name():
    ann, bo = (library.Fighter(skill=8, difficulty="easy", st=2, ht=2, name=n) for n in "AB")
    referee = Game.of().referee("hard 8 st 2 ht 2", library.Lineup(((ann, bo),)))
    contest, state = referee.contest(), referee.state({"foe_damage": "0,2"})
    words = position_text(contest, contest.locate(state))
    assert words == "when B has taken 2 damage"


@pytest.mark.parametrize("text", ["2x easy 12", "easy 12 then easy 12"])
def test_a_log_whose_candidate_is_a_side_is_refused(sizeup, text):
    log = json.loads((ROOT / "tests/data/formats/unknown-log-2.json").read_text())
    log["candidates"][0]["fighter"] = text
    Path("a.json").write_text(json.dumps(log))
    assert "one against one" in sizeup.error(f"{log['command']} --resume a.json")
