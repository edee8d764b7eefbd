"""A party in one word, and a side as a fight's log left it."""

import json
import shutil
from pathlib import Path

import pytest

from payoffs import Campaign, Game, SizeupError

DATA = Path(__file__).parents[2] / "data"


def write_sheet(path, name, st=6):
    karate = {"name": "Karate", "difficulty": "dx/h", "calc": {"level": 12}}
    stats = [{"attr_id": "st", "calc": {"value": st}}, {"attr_id": "ht", "calc": {"value": 6}}]
    sheet = {"profile": {"name": name}, "attributes": stats, "skills": [karate]}
    Path(path).write_text(json.dumps(sheet))


def write_log(path, you, foe, rules=None, **start):
    """The log of a fight that stands at this position."""
    game = Game.of(rules=rules)
    sides = [game.as_data(side) for side in game.referee(you, foe).fighters]
    log = {"format": 2, "command": "track", "contest": "fight", "you": sides[0], "foe": sides[1]}
    rest = {"start": start, "seed": "1", "turns": [], "rules": rules or {}, "campaign": []}
    Path(path).write_text(json.dumps(log | rest))


def wounds(text, game=None):
    side = (game or Game.of()).side(text)
    return [(each.title, each.damage) for each in getattr(side, "members", [side])]


@pytest.fixture(autouse=True)
def party(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("party").mkdir()
    for name in ("Al", "Bo", "Cy"):
        write_sheet(f"party/{name.lower()}.gcs", name)
    write_log("ambush.json", "party/", "louie", damage="4,down,0", foe_damage="7")


@pytest.mark.parametrize(
    "text",
    ["all party/", "ALL party", "party/", "party", "all of party/", "all list.txt", "us.toml"],
)
def test_everyone_in_a_roster_stands_together(text):
    Path("list.txt").write_text("party/al.gcs\nparty/bo.gcs and party/cy.gcs\n")
    Path("us.toml").write_text('[fighters]\nAl = "party/al.gcs"\nBo = "party/bo.gcs"\nCy = "bo"')
    assert Game.of().side(text).title == "Al and Bo and Cy"
    assert Game.of().side(f"2x louie then anvil and {text}").width == 4


def test_as_the_foe_only_all_makes_a_folder_one_side():
    game = Game.of()
    assert len(game.guess("louie", "party/").candidates) == 3
    for text in ("all party/", "anvil and party/", "all party/ after ambush.json"):
        assert game.guess("louie", text) is None
        assert len(game.gather([text], sides=True).fighters) == 1


def test_stats_after_all_go_to_each():
    assert Game.of().side("all party/ st 9").text == "3x hard 12 st 9 ht 6"


def test_survivors_keep_their_wounds_and_the_fallen_stay_out():
    write_sheet("party/di.gcs", "Di")
    text = "all party/ after ambush.json"
    assert wounds(text) == [("Al", 4), ("Cy", 0), ("Di", 0)]
    assert wounds(text, Game.of(rules={"rest": 3})) == [("Al", 1), ("Cy", 0), ("Di", 0)]
    assert wounds("louie after ambush.json") == [("Hong Kong Louie", 7)]
    assert wounds(f"{text} and louie")[-1] == ("Hong Kong Louie", 0)
    side = Game.of().written_side(text)
    assert side.notes[-3:] == (
        "Damage kept from ambush.json: Al (4).",
        "Left out, having fallen in ambush.json: Bo.",
        "Not in ambush.json, so unhurt by it: Di.",
    )
    assert side.text == "party/al.gcs damage 4 and party/cy.gcs and party/di.gcs"


def test_a_wave_that_fell_is_dropped():
    side = Game.of().side("party/bo.gcs then party/al.gcs then party/cy.gcs after ambush.json")
    assert side.title == "Al then Cy"


def test_one_fight_follows_another():
    write_log("then and after.json", "all party/ after ambush.json", "anvil", damage="9,2")
    text = "all party/ after ambush.json after then and after.json"
    assert wounds(text) == [("Al", 9), ("Cy", 2)]


def test_sheets_of_one_name_each_keep_their_own_wounds():
    write_sheet("party/bo.gcs", "Al")
    write_log("twins.json", "party/", "louie", damage="1,2,3")
    assert wounds("party/ after twins.json") == [("Al (al.gcs)", 1), ("Al (bo.gcs)", 2), ("Cy", 3)]
    assert wounds("party/bo.gcs after twins.json") == [("Al", 2)]


def test_a_wound_to_ht_stays_there():
    rules = {"ht-only": 1}
    write_log("aimed.json", "party/al.gcs", "hard 8", rules, damage="1")
    log = json.loads(Path("aimed.json").read_text())
    log["turns"] = [{"you": "6/0", "foe": "3/0+ht-only", "rolls": [18, 3]}]
    Path("aimed.json").write_text(json.dumps(log))
    for rest, stats in [(0, (1, 3)), (2, (1, 5)), (4, (0, 6))]:
        al = Game.of(rules=rules | {"rest": rest}).fighter("party/al.gcs after aimed.json")
        assert (al.damage, al.ht) == stats


@pytest.mark.parametrize(
    ("log", "contest", "who"),
    [("log-1.json", "fight", "louie"), ("log-2-sides.json", "fight", "hard 9 st 5 ht 5")],
)
def test_stored_logs_give_wounds_too(log, contest, who):
    shutil.copy(DATA / "formats" / log, log)
    game = Game.of(contest=contest)
    assert game.fighter(f"{who} after {log}").damage > 0


def test_a_campaign_may_name_a_party_before_its_fight(tmp_path):
    Path("elsewhere").mkdir()
    Path("elsewhere/c.toml").write_text(
        '[fighters]\nheroes = "all ../party/"\ntired = "heroes after ../ambush.json"\n'
        'later = "all ../party/ after 2-3.json"'
    )
    game = Game.of("elsewhere/c.toml")
    assert (game.side("heroes").title, game.side("heroes").width) == ("heroes", 3)
    assert wounds("tired", game) == [("Al", 4), ("Cy", 0)]
    with pytest.raises(SizeupError, match=r"line 4, fighters\.later.*2-3\.json: no such file"):
        game.side("later")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("all pary/", "no such folder"),
        ("all louie", "takes a folder"),
        ("all party/ after", "needs a fight log"),
        ("after ambush.json", "needs a side"),
        ("all party/ after ambsh.json", "Did you mean 'ambush.json'"),
        ("anvil after ambush.json", "nobody of this side was in that fight"),
        ("party/bo.gcs after ambush.json", "nobody is left: Bo fell"),
        ("2x louie after ambush.json", "is 2 fighters here, but only 1"),
        ("anvil after pair.json", "fits 2 fighters there, who ended differently"),
        ("all self.txt", "names itself"),
        ("all broken.txt", r"broken\.txt, line 2: unknown fighter"),
        ("3x party/", "at most 8"),
    ],
)
def test_mistakes(text, message):
    write_log("pair.json", "2x anvil", "louie", damage="1,2")
    Path("self.txt").write_text("all self.txt")
    Path("broken.txt").write_text("louie\nloui")
    with pytest.raises(SizeupError, match=message):
        Game.of().side(text)


def test_namesakes_who_ended_alike_are_no_puzzle():
    write_log("pair.json", "2x anvil", "louie", damage="2,2")
    assert wounds("2x anvil after pair.json") == [("Anvil Jones", 2)] * 2


def test_a_name_with_the_new_words_in_it_stays_one_fighter():
    game = Game.of(Campaign('[fighters]\n"All Thumbs" = "easy 9"\n"After Eight" = "easy 8"'))
    assert game.side("all thumbs and after eight").text == "easy 9 and easy 8"


def test_other_contests_refuse_a_party():
    with pytest.raises(SizeupError, match="side of several, and the boxing contest"):
        Game.of(contest="boxing").side("all party/")
