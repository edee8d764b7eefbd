import json
import random
import re
from pathlib import Path

import pytest
from solver.fights.history import History

from payoffs.contest.contest import Side
from payoffs.contest.dice import thrown
from payoffs.files.campaign import CONTESTS, Campaign
from payoffs.files.log import Log, read_log, write_log
from payoffs.game import Game
from payoffs.text.errors import SizeupError

FORMATS = Path(__file__).parents[2] / "data" / "formats"
SAMPLES = [FORMATS / f"log-{name}.json" for name in ("1", "1-traveller", "2", "2-sides")]


def facts(path):
    command, history = read_log(path)
    game, fighters = history.game, [f.text.lower() for f in history.referee.fighters]
    entries = repr(history.entries).lower()
    return command, game.contest, game.differences, fighters, history.seed, entries


def edited(tmp_path, change, sample=SAMPLES[0]):
    document = json.loads(sample.read_text(encoding="utf-8"))
    change(document)
    (path := tmp_path / "edited.json").write_text(json.dumps(document))
    return path


def test_format_1_of_the_tactical_rules_still_opens():
    command, history = read_log(SAMPLES[0])
    assert command == "track"
    assert [fighter.title for fighter in history.referee.fighters] == ["Zoë", "Hong Kong Louie"]
    assert history.state == {"damage": 7, "foe_damage": 13, "bank": 0, "foe_bank": 0, "sees": 0}


def test_format_1_of_megatraveller_still_opens():
    history = read_log(SAMPLES[1]).history
    assert (history.game.contest, len(history.steps)) == ("traveller", 3)
    assert (history.state["foe_damage"], history.state["prone"]) == (7, 2)


def test_format_2_holds_splits_other_wounds_corrections_and_rolls_without_totals():
    history = read_log(SAMPLES[2]).history
    told = [history.referee.commentary.describe(entry.after) for entry in history.entries]
    assert "(ST 11, HT 9). Hong Kong Louie: 4 damage (ST 9, HT 7)" in told[0]
    assert "(ST 11, HT 10). Hong Kong Louie: 12 damage (ST 3, HT 5)" in told[3]
    assert (history.state["damage"], history.state["foe_damage"]) == (3, 14)


def test_format_2_holds_sides():
    history = read_log(SAMPLES[3]).history
    assert history.referee.fighters[1].title == "2x thug then boss"
    assert history.steps[0].played.facts[1]["members"][1]["left"] == {"st": 1, "ht": 1}
    assert [history.state[key] for key in ("foe_wave", "damage", "foe_damage")] == [2, 1, 2]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_log_is_written_back_with_its_turns_as_they_were(sample, tmp_path):
    write_log(again := tmp_path / "again.json", read_log(sample))
    before, after = (json.loads(path.read_text(encoding="utf-8")) for path in (sample, again))
    assert facts(again) == facts(sample)
    assert [t.get("rolls") for t in after["turns"]] == [t.get("rolls") for t in before["turns"]]


@pytest.mark.parametrize(
    ("turn", "change", "message"),
    [
        (0, {"takes": "2 ht"}, "turn 1: Zoë: the turn did 1 damage"),
        (0, {"foe-take": "4 ht"}, "Did you mean 'foe-takes'"),
        (1, {"who": "him"}, "turn 2, who: who must be you, foe or a member"),
        (1, {"who": "foe 2"}, "turn 2: there is no foe 2"),
        (1, {"heal": 1}, "turn 2, heal: unknown key"),
        (1, {"damage": 30}, "turn 3: the fight was over"),
        (4, {"position": {"damage": 30}}, "turn 5: damage.* must be"),
        (5, {"rolls": ["3-18", 17]}, "turn 6: '3-18' could succeed or fail"),
    ],
)
def test_a_mistake_in_format_2_is_named(turn, change, message, tmp_path):
    path = edited(tmp_path, lambda log: log["turns"][turn].update(change), SAMPLES[2])
    with pytest.raises(SizeupError, match=message):
        read_log(path)


@pytest.mark.parametrize("contest", CONTESTS)
def test_a_random_fight_reads_back_as_it_was_played(contest, tmp_path):
    game = Game.of(contest=contest, role="pursuer" if contest == "pursuit" else None)
    texts = ("978777 skill 3 pistol", "skill 2") if contest == "traveller" else ("anvil", "hard 9")
    history = History.begin(game, [game.written(text).fields for text in texts], {}, -(10**17))
    rng, tables = random.Random(2), history.referee.contest()
    while not history.ending:
        phase = history.referee.locate(tables, history.state).phase
        moves = tuple(rng.choice(tables.options(side, phase)) for side in Side)
        history = history.after(moves, thrown(rng))
    write_log(tmp_path / "log.json", Log("spar", history))
    again = read_log(tmp_path / "log.json").history
    assert (again.steps, again.seed, again.difference(history)) == (history.steps, -(10**17), "")


@pytest.mark.parametrize("gear", ["off", "on"])
def test_it_needs_neither_the_campaign_nor_its_sheets(gear, tmp_path):
    sheet = {"profile": {"name": "Sora"}, "version": 5, "attributes": [
        {"attr_id": stat, "calc": {"value": 12}} for stat in ("st", "ht")
    ] + [{"attr_id": "hp", "damage": 3, "calc": {"value": 15, "current": 12}}]}  # fmt: skip
    (tmp_path / "sora.gcs").write_text(json.dumps(sheet))
    (tmp_path / "c.toml").write_text('[fighters]\nsora = "sora.gcs hard 14"\n')
    game = Game.of(Campaign.load(tmp_path / "c.toml"), rules={"gear": gear})
    history = History.begin(game, (game.written("sora").fields, game.written("louie").fields), {})
    write_log(tmp_path / "log.json", Log("spar", history))
    for name in ("sora.gcs", "c.toml"):
        (tmp_path / name).unlink()
    again = read_log(tmp_path / "log.json").history
    assert again.difference(history) == ""
    assert (again.referee.fighters[0].st, again.state["damage"]) == (
        (15, 3) if gear == "on" else (12, 0)
    )


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "upper case": lambda text: text.upper().encode(),
    "british": lambda text: (
        text.replace("defense-", "defence_").replace("armor", "armour").encode()
    ),
    "quoted": lambda text: re.sub(r"(?<=[ \[])(\d+)(?=[,\]}])", r'" \1 "', text).encode(),
    "unquoted": lambda text: re.sub(r'"([\d.]+)"', r"\1", text).encode(),
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("way", SAVED)
def test_it_reads_the_same_however_it_is_saved(sample, way, tmp_path):
    (path := tmp_path / "saved.json").write_bytes(SAVED[way](sample.read_text(encoding="utf-8")))
    assert facts(path) == facts(sample)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda log: log.update(format=3, more=1), "format 3 needs a newer Sizeup"),
        (lambda log: log.clear(), "not a fight log"),
        (lambda log: log.update(sed=1), "Did you mean 'seed'"),
        (lambda log: log["turns"][1].update(foe="9/0"), "turn 2: Hong Kong Louie cannot play 9/0"),
        (lambda log: log["turns"][0].update(rolls=[7, 19]), "turn 1: a roll of 3d6"),
        (lambda log: log["turns"][0].update(rolls=[7]), "turn 1: too few rolls"),
        (lambda log: log["turns"][0].update(rolls=[7, 7, 7]), "turn 1: too many rolls"),
        (lambda log: log["turns"][0].pop("you"), "turn 1: you is missing"),
        (lambda log: log["turns"].extend(log["turns"][:1] * 9), "turn 6: the fight was over"),
        (lambda log: log["rules"].update(bank="later"), "rules: unknown bank value"),
        (lambda log: log["foe"].update(skill=99), "foe: skill must be"),
    ],
)
def test_an_edit_that_breaks_it_is_named(change, message, tmp_path):
    with pytest.raises(SizeupError, match=f"edited.json.*{message}"):
        read_log(edited(tmp_path, change))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_any_damage_gives_a_log_or_our_own_error(sample, tmp_path):
    rng, path, refused = random.Random(3), tmp_path / "damaged.json", 0
    junk = [None, True, -1, 0, 4, 1.5, 10**30, "", "x", "2/2", "you", [], [[]], {}, {"a": {}}]
    for _ in range(80):
        holder = document = json.loads(sample.read_text(encoding="utf-8"))
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.8):
                break
            holder = holder[key]
        holder[key] = rng.choice(junk)
        path.write_text(json.dumps(document))
        try:
            read_log(path)
        except SizeupError:
            refused += 1
    assert 40 < refused < 80
