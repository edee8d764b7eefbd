import json
import random
import re
from pathlib import Path

import pytest

from payoffs.files.log import log_text, read_log
from payoffs.game import replayed
from payoffs.text.errors import SizeupError
from solver.questions.track import open_playthrough

FORMATS = Path(__file__).parents[2] / "data" / "formats"
SAMPLES = [
    FORMATS / f"log-{name}.json" for name in ("1", "1-traveller", "2", "2-sides", "2-pending")
]


def history_in(path):
    return replayed(read_log(path))[1]


def facts(path):
    game, history = replayed(log := read_log(path))
    fighters = [f.text.lower() for f in history.position.referee.fighters]
    states = [position.state for position in history.positions]
    return log.command, game.contest, game.differences, fighters, log.seed, states, len(log.pending)


def edited(tmp_path, change, sample=SAMPLES[0]):
    document = json.loads(sample.read_text(encoding="utf-8"))
    change(document)
    (path := tmp_path / "edited.json").write_text(json.dumps(document))
    return path


def test_format_1_of_the_tactical_rules_still_opens():
    history = history_in(SAMPLES[0])
    assert history.log.command == "track"
    assert [fighter.title for fighter in history.position.referee.fighters] == [
        "Zoë",
        "Hong Kong Louie",
    ]
    assert history.position.state == {
        "damage": 7,
        "foe_damage": 13,
        "bank": 0,
        "foe_bank": 0,
        "sees": 0,
    }


def test_format_1_of_megatraveller_still_opens():
    history = history_in(SAMPLES[1])
    assert (history.log.contest, len(history.steps)) == ("traveller", 3)
    assert (history.position.state["foe_damage"], history.position.state["prone"]) == (7, 2)


def test_format_2_holds_splits_other_wounds_corrections_and_rolls_without_totals():
    history = history_in(SAMPLES[2])
    told = [step.after.describe() for step in history.steps]
    assert "(ST 11, HT 9). Hong Kong Louie: 4 damage (ST 9, HT 7)" in told[0]
    assert "(ST 11, HT 10). Hong Kong Louie: 12 damage (ST 3, HT 5)" in told[3]
    assert (history.position.state["damage"], history.position.state["foe_damage"]) == (3, 14)


def test_format_2_holds_sides():
    history = history_in(SAMPLES[3])
    assert history.position.referee.fighters[1].title == "2x thug then boss"
    assert history.steps[0].after.last.played.facts[1]["members"][1]["left"] == {"st": 1, "ht": 1}
    assert [history.position.state[key] for key in ("foe_wave", "damage", "foe_damage")] == [
        2,
        1,
        2,
    ]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_log_is_written_back_with_its_turns_as_they_were(sample, tmp_path):
    (again := tmp_path / "again.json").write_text(log_text(read_log(sample)), encoding="utf-8")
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
        history_in(path)


def test_format_2_holds_a_turn_that_is_under_way(sizeup):
    Path("a.json").write_bytes(SAMPLES[4].read_bytes())
    play = open_playthrough("track", None, None, resume="a.json")
    play.close()
    assert ([str(move) for move in play.slips.values()], play.question.side) == (["6/0", "3/1"], 1)


@pytest.mark.parametrize("gear", ["off", "on"])
def test_it_needs_neither_the_campaign_nor_its_sheets(gear, sizeup):
    sheet = {"profile": {"name": "Sora"}, "version": 5, "attributes": [
        {"attr_id": stat, "calc": {"value": 12}} for stat in ("st", "ht")
    ] + [{"attr_id": "hp", "damage": 3, "calc": {"value": 15, "current": 12}}]}  # fmt: skip
    Path("sora.gcs").write_text(json.dumps(sheet))
    Path("sizeup.toml").write_text('[fighters]\nsora = "sora.gcs hard 14"\n')
    open_playthrough("spar", "sora", "louie", log="a.json", rules={"gear": gear}).close()
    for name in ("sora.gcs", "sizeup.toml"):
        Path(name).unlink()
    start = history_in("a.json").position
    assert (start.referee.fighters[0].st, start.state["damage"]) == (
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
        history_in(edited(tmp_path, change))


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
            history_in(path)
        except SizeupError:
            refused += 1
    assert 40 < refused < 80
