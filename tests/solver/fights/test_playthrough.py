"""A Playthrough by itself, with no terminal: every kind of fight takes the same entries."""

import json
import os
import random
from pathlib import Path

import pytest

from benchmarks.random_cases import random_entry
from payoffs import SizeupError
from solver.questions.track import open_playthrough, summary

HERO = "hard 8 st 4 ht 4"
FIGHTS = {
    "duel": (HERO, "easy 9 st 4 ht 4", {}),
    "banked": (HERO, "easy 9 st 4 ht 4", {"rules": {"bank": "next-turn", "ht-only": 1}}),
    "boxing": (HERO, HERO, {"contest": "boxing", "rules": {"rounds": 2, "round-length": 2}}),
    "pursuit": (HERO, HERO, {"contest": "pursuit"}),
    "waves": (HERO, "easy 8 st 2 ht 2 then easy 9 st 2 ht 2", {"rules": {"rest": 1}}),
    "brawl": (f"{HERO} and easy 8 st 2 ht 2", "2x easy 8 st 2 ht 2", {}),
    "estimated": ("5x easy 8 st 2 ht 2", "5x easy 8 st 2 ht 2", {"fights": 40}),
    "unknown": (HERO, "easy 9 st 3 ht 2 or average 10 st 3-4 ht 3", {}),
    "traveller": ("skill 2", "skill 1", {"contest": "traveller", "rules": {"rounds": 1}}),
    "scene": (
        "skill 2",
        "skill 2",
        {"contest": "traveller", "scene": "flee", "rules": {"rounds": 1}},
    ),
}
WOUNDING = ["duel", "banked", "boxing", "waves", "brawl", "estimated", "unknown"]


@pytest.fixture
def opened(sizeup):
    plays = []

    def open_fight(kind="duel", command="track", **more):
        you, foe, options = FIGHTS[kind]
        plays.append(open_playthrough(command, you, foe, log="a.json", seed=1, **options, **more))
        plays[-1].begin()
        return plays[-1]

    yield open_fight
    for play in plays:
        play.close()


def resumed(play):
    play.close()
    fights = 40 if play.opening_score.estimated else None
    again = open_playthrough(
        play.log.command, None, None, resume=play.path, fights=fights, log_answers=True
    )
    again.close()
    return again


def standing(play):
    return play.position.statuses(), play.position.ending, play.question, play.story


def turns(path="a.json"):
    return json.loads(Path(path).read_text(encoding="utf-8"))["turns"]


@pytest.mark.parametrize("command", ["track", "spar"])
@pytest.mark.parametrize("kind", FIGHTS)
def test_random_entries_are_taken_or_refused_and_resume_to_the_same_position(opened, kind, command):
    play, dice, taken = opened(kind, command, log_answers=True), random.Random(kind), 0
    for _ in range(8 if kind == "estimated" else 40):
        before = standing(play)
        try:
            random_entry(play, dice)
            taken += 1
        except SizeupError:
            assert standing(play) == before
    assert taken > 3
    again = resumed(play)
    assert standing(again) == standing(play)
    assert summary(again).fighters == summary(play).fighters


@pytest.mark.parametrize("kind", WOUNDING)
def test_damage_heal_and_undo_work_in_every_kind_of_fight(opened, kind):
    play, who = opened(kind), "you 1" if kind in ("brawl", "estimated") else "you"

    def hero():
        return [pool["left"] - pool["full"] for pool in play.position.statuses()[0]["pools"]]

    play.answer(f"damage {who} 1 ht")
    assert hero() == [0, -1]
    assert "heals 1 damage" in play.answer(f"heal {who} 1")[0]
    assert hero() == [0, 0]
    play.undo()
    assert hero() == [0, -1]
    assert resumed(play).position.statuses() == play.position.statuses()


def test_undo_takes_back_one_answer_and_redo_gives_it_again(opened):
    play = opened()
    for text in ("1/3", "2/0", "9", "18"):
        play.answer(text)
    done = standing(play)
    play.undo()
    assert (turns(), play.question.kind, str(play.slips[0])) == ([], "roll", "1/3")
    play.redo()
    assert standing(play) == done
    play.undo()
    play.answer("5")
    assert turns() == [{"you": "1/3", "foe": "2/0", "rolls": [9, 5]}]
    assert not play.can_redo


def test_several_answers_are_taken_all_or_none(opened):
    play = opened()
    with pytest.raises(SizeupError):
        play.answer("1/3", "9/0")
    assert play.slips == {}
    play.answer("1/3", "2/0")
    play.undo()
    assert play.slips == {}


def test_enter_repeats_a_slip_while_it_is_legal_and_a_side_fits_on_one_line(opened):
    play = opened("brawl")
    play.answer("0/4 at 1; 0/2 at 2", "2/0 at hard; 1/1 at easy", "18 18 18 18")
    play.answer("0/4 at 1; 0/2 at 2")
    assert play.question.default == "2/0 at 1"
    play.answer("", "", "18 18 18 18")
    play.answer("", "; 0/2 at 1", "18 18 18 18")
    play.answer("", "same", "18 18 18 18")
    assert [turn["foe"] for turn in turns()] == ["2/0 at 1; 1/1 at 2"] * 2 + [
        "2/0 at 1; 0/2 at 1"
    ] * 2


def test_a_slip_whose_target_has_fallen_is_not_repeated(opened):
    play = opened("estimated")
    play.answer(";".join(["2/0 at 1"] * 5), ";".join(["2/0 at 1"] * 5), " ".join(["18"] * 10))
    play.answer("damage you 1 9", ";".join(["2/0 at 1"] * 4))
    with pytest.raises(SizeupError, match="has picked"):
        play.answer("")


def test_one_answer_rolls_for_a_whole_side(opened):
    play = opened("brawl")
    play.answer("", "2/0 at 1; 2/0 at 1", "roll side")
    assert (play.question.side, len(play.history.turns)) == (1, 0)
    play.answer("9 9")
    assert turns()[0]["rolls"][2:] == [9, 9]


def test_a_second_writer_is_refused_until_the_first_has_closed(opened):
    first = opened()
    with pytest.raises(SizeupError, match="open in another"):
        opened()
    first.close()
    opened().close()
    assert os.listdir() == ["a.json"]


def test_a_comment_in_a_log_is_not_lost(opened):
    play = opened()
    play.answer("damage foe 1")
    play.close()
    commented = Path("a.json").read_text().replace('"turns": [', '"turns": [ // at the inn')
    Path("a.json").write_text(commented)
    assert "goes on in a-2.json" in opened().answer("damage foe 2")[-1]
    assert (Path("a.json").read_text(), len(turns("a-2.json"))) == (commented, 2)


def test_a_write_that_fails_once_loses_nothing(opened, monkeypatch):
    play = opened()
    hold_up(monkeypatch, "a.json", times=1)
    assert "not written" in play.answer("damage foe 1")[-1]
    assert turns() == []
    play.answer("damage foe 2")
    assert [turn["damage"] for turn in turns()] == ["1", "2"]
    assert not play.log_trouble


def hold_up(monkeypatch, name, times):
    """Make os.replace fail for one file, as while a virus scanner has it."""
    failures = [PermissionError(13, "Access is denied")] * times

    def replace(draft, target, real=os.replace):
        if os.path.basename(target) == name and failures:
            raise failures.pop()
        real(draft, target)

    monkeypatch.setattr(os, "replace", replace)


def test_a_first_write_that_fails_once_does_not_end_the_fight(opened, monkeypatch):
    hold_up(monkeypatch, "a.json", times=1)
    opened()
    assert turns() == []


def test_a_log_that_is_still_held_at_the_end_is_kept_in_a_new_file(opened, monkeypatch):
    play = opened()
    hold_up(monkeypatch, "a.json", times=2)
    play.answer("damage foe 9")
    assert "goes on in a-2.json" in play.close()[0]
    assert (summary(play).log, len(turns("a-2.json"))) == ("a-2.json", 1)


def test_a_log_that_cannot_be_read_for_now_is_not_taken_for_empty(opened, monkeypatch):
    def busy(*_):
        raise PermissionError(13, "Access is denied")

    play = opened()
    Path("a.json").write_text(commented := f"// at the inn\n{Path('a.json').read_text()}")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", busy)
        assert "not written" in play.answer("damage foe 1")[-1]
    assert "goes on in a-2.json" in play.answer("damage foe 1")[-1]
    assert (Path("a.json").read_text(), len(turns("a-2.json"))) == (commented, 2)


def test_first_aid_after_the_end_leaves_the_ending(opened):
    play = opened()
    play.answer("damage you 2", "damage foe 9", "heal you 1")
    again = resumed(play)
    assert (again.position.ending.result, again.position.statuses()[0]["damage"]) == ("win", 1)
