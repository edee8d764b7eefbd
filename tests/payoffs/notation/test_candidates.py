"""The text of an unknown foe, and of a turn as a player saw it."""

import pytest

from payoffs import Campaign, Game, SizeupError
from payoffs.notation.seen_turn import SeenTurn

OWN = '[fighters]\nunknown = "hard 9"\n"do or die" = "easy 9"\n"agent 7-9" = "easy 11"\n'


def read(text, campaign=""):
    guess = Game.of(Campaign(campaign)).guess("masque", text)
    return guess and {each.fighter.text: round(each.chance, 4) for each in guess.candidates}


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("easy 16 OR hard 12", {"easy 16": 0.5, "hard 12": 0.5}),
        ("Hard 12\u201313, ST=9", {"hard 12 st 9": 0.5, "hard 13 st 9": 0.5}),
        ("hard 9-10 or easy 9", {"hard 9": 0.3333, "hard 10": 0.3333, "easy 9": 0.3333}),
        ("30% hard 9-10, or easy 9", {"hard 9": 0.15, "hard 10": 0.15, "easy 9": 0.7}),
        ("33% easy 9 or 33% easy 9 or 33% hard 9", {"easy 9": 0.6667, "hard 9": 0.3333}),
        ("easy 9 weapon 1d-2 or hard 9", {"easy 9": 0.5, "hard 9": 0.5}),
        ("hard 8-9 weapon 2d6-1.", {"hard 8 weapon 5": 0.5, "hard 9 weapon 5": 0.5}),
        ("hard 8-9 dr 6/3", {"hard 8 armor 6": 0.5, "hard 9 armor 6": 0.5}),
        (["easy 9", "hard 9"], {"easy 9": 0.5, "hard 9": 0.5}),
    ],
)
def test_candidates_and_their_chances(text, chances):
    assert read(text) == chances


@pytest.mark.parametrize("text", ["unknown", "do or die", "agent 7-9", "Hard-13", "2x louie"])
def test_what_is_one_fighter_or_side_stays_so(text):
    assert read(text, OWN) is None


def test_such_a_name_can_be_a_candidate():
    found = read("do or die or unknown or agent 7-9 st 3-4", OWN)
    assert list(found) == ["easy 9", "hard 9", "easy 11 st 3", "easy 11 st 4"]


def test_a_campaign_may_name_a_guess(tmp_path):
    (tmp_path / "gang.txt").write_text("easy 9\n")
    (path := tmp_path / "own.toml").write_text('[fighters]\nstranger = "20% gang.txt or hard 9-10"')
    guess = Game.of(Campaign.load(path)).guess("masque", "Stranger")
    assert [each.chance for each in guess.candidates] == [0.2, 0.4, 0.4]
    assert guess.title == "stranger"


def test_unknown_lies_round_your_own_strength():
    assert len(read("unknown")) == 12
    assert {"hard 12 st 8", "hard 14 st 12", "easy 16 st 8"} < read("unknown").keys()
    assert all(text.endswith("st 11 armor 2") for text in read("unknown st 11 armor 2"))


def test_a_roster_stands_for_each_of_its_fighters(tmp_path):
    (path := tmp_path / "one or two 1-2.txt").write_text("easy 9\nhard 9\n")
    assert read(f"50% {path} or hard 12") == {"easy 9": 0.25, "hard 9": 0.25, "hard 12": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "4/2 v 3/1: hit 4, took 3",
        "4/2 vs. 3/1, I hit for 4 and took 3.",
        "4/2 V 3/1: took 3 hit 4",
        "4/2 vs 3/1 hit 4 took 3",
        "4/2 v 3/1 hit 4, took 3",
        "4/2v3/1 - hit him for 4, I take 3",
        "4/2 v 3/1 (hit 4, took 3)",
    ],
)
def test_a_turn_as_people_type_it(text):
    assert SeenTurn.read(text) == SeenTurn("4/2", "3/1", hit=True, dealt=4, taken=3)


@pytest.mark.parametrize(
    ("hit", "damage"),
    [(True, None), (True, 0), (True, 3), (False, None), (False, 3), (None, 0), (None, 3)],
)
def test_a_turn_reads_back(hit, damage):
    turn = SeenTurn("4/2+stun", "0/4", hit, damage, hit, damage, "foe", 2, False)
    assert SeenTurn.read(str(turn)) == turn


def test_a_turn_with_no_damage_is_written_short():
    assert str(SeenTurn("4/2", "0/4")) == "4/2 v 0/4: took 0"
    assert str(SeenTurn("4/2", "0/4", False, 0, False, 0)) == "4/2 v 0/4: missed, he missed"


def test_a_turn_may_not_contradict_itself():
    with pytest.raises(SizeupError, match="contradicts"):
        SeenTurn.read("4/2 v 3/1: hit 4, missed")
