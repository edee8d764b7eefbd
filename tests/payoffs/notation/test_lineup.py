import json

import pytest

from payoffs import Campaign, Game, SizeupError
from payoffs.system.lineup import Lineup

CAMPAIGN = """
[styles."Hit and Run"]
difficulty = "easy"
[fighters]
ambush = "2x thug then boss"
pair = "thug and boss"
thug = "easy 12"
boss = "hard 14"
Tom = "easy 9"
Jerry = "easy 10"
"Tom and Jerry" = "hard 20"
"""


@pytest.fixture(scope="module")
def game():
    return Game.of(Campaign(CAMPAIGN))


@pytest.mark.parametrize(
    ("text", "waves"),
    [
        ("thug then thug then boss", [["thug"], ["thug"], ["boss"]]),
        ("2x thug then boss", [["thug", "thug"], ["boss"]]),
        ("2 \u00d7 Thug, THEN boss AND thug", [["thug", "thug"], ["boss", "thug"]]),
        ("2xthug", [["thug", "thug"]]),
        ("Ambush then pair", [["thug", "thug"], ["boss"], ["thug", "boss"]]),
        ("2x pair and tom", [["thug", "boss", "thug", "boss", "Tom"]]),
        ("tom and jerry and thug", [["Tom and Jerry", "thug"]]),
        ("jerry and tom", [["Jerry", "Tom"]]),
        ("2x hit and run 12 then thug", [["Hit and Run 12"] * 2, ["thug"]]),
    ],
)
def test_a_side_is_read_into_waves(game, text, waves):
    side = game.side(text)
    assert [[member.title for member in wave] for wave in side.waves] == waves
    assert game.side(side.text).text == side.text


@pytest.mark.parametrize("text", ["tom and jerry", "hit and run 12", "1x thug"])
def test_one_fighter_stays_one(game, text):
    assert not isinstance(game.side(text), Lineup)
    assert game.side(text) == game.fighter(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thug and", "stray 'and'"),
        ("and thug", "stray 'and'"),
        ("thug and then boss", "stray 'and'"),
        ("thug then then boss", "empty wave"),
        ("thug then", "empty wave"),
        ("0x thug", "empty wave"),
        ("2x", "empty wave"),
        ("9x thug", "at most 8"),
        ("999999999x thug", "at most 8"),
        ("5x thug and 4x boss", "at most 8"),
        (" then ".join(["thug"] * 31), "at most 30"),
        ("2x 2x thug", "two counts"),
        ("2x ambush", "comes in waves"),
        ("ambush and thug", "comes in waves"),
        ("ambush st 12", "takes no stats"),
        ("thug then bos", "Did you mean 'boss'"),
    ],
)
def test_a_mistake_is_named(game, text, message):
    with pytest.raises(SizeupError, match=message):
        game.side(text)


@pytest.mark.parametrize(
    ("contest", "text"),
    [("boxing", "2x thug"), ("race", "ambush"), ("traveller", "skill 2 then skill 3")],
)
def test_other_contests_refuse_a_side_by_name(game, contest, text):
    with pytest.raises(SizeupError, match=f"side of several, and the {contest} contest"):
        Game.of(game.campaign, contest=contest).side(text)


def test_a_side_survives_as_plain_data(game):
    data = json.loads(json.dumps(game.as_data(game.side("ambush"))))
    assert game.side(data) == game.side("ambush")


def test_a_mistake_in_a_named_side_has_its_line():
    with pytest.raises(SizeupError, match=r"line 2.*unknown fighter 'thug'"):
        Campaign('[fighters]\nambush = "2x thug"\n')
