"""`import sizeup` answers as the commands do."""

import dataclasses
import inspect
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import sizeup as door
from payoffs import Game
from payoffs.text.errors import OptionName, SizeupError, as_flag
from sizeup import Campaign, Fighter, Maneuver, Rules, Side

ROOT = Path(__file__).parents[1]
YOU, FOE = "zamboni 12 st 4 ht 4", "normjitsu 16 st 4 ht 4"
PAIR = f"'{YOU}' '{FOE}'"
DUEL = {"contest": "traveller", "rules": {"rounds": 1}}
CASES = {
    f"advise {PAIR} --rule bank=next-turn --bank 2 --foe-damage 3": lambda: door.advise(
        YOU, FOE, rules=Rules(bank="next-turn"), bank=2, foe_damage=3
    ),
    f"advise {PAIR} --sees foe --objective damage": lambda: door.advise(
        YOU, Fighter.parse(FOE), sees=Side.FOE, objective="damage"
    ),
    "advise colga guard --contest traveller --rule rounds=1": lambda: door.advise(
        "colga", "guard", **DUEL
    ),
    f"counter {PAIR}": lambda: door.counter(YOU, FOE),
    f"counter {PAIR} 4/0": lambda: door.counter(YOU, FOE, Maneuver(4, 0)),
    f"exploit {PAIR} --habit 4/0": lambda: door.exploit(YOU, FOE, habit=Maneuver(4, 0)),
    "build --points 2 --dx 10 --st 3 --ht 3": lambda: door.build(points=2, dx=10, st=3, ht=3),
    f"card {PAIR} --lines 2 --all": lambda: door.card(YOU, FOE, lines=2, all=True),
    f"card '{YOU}' --vs '{FOE}' --lines 1": lambda: door.card([YOU], vs=[FOE], lines=1),
    "match 'easy 8 st 3 ht 3' --odds 50% --count 1": lambda: door.match(
        "easy 8 st 3 ht 3", 0.5, count=1
    ),
    f"roster {PAIR}": lambda: door.roster([YOU, Fighter.parse(FOE)]),
    f"roster {PAIR} --vs louie": lambda: door.roster(YOU, FOE, vs="louie"),
    f"resolve {PAIR} 6/0 4/0 --rolls 3 17": lambda: door.resolve(
        YOU, FOE, "6/0", Maneuver(4, 0), rolls=(3, 17)
    ),
    f"bracket {PAIR} louie": lambda: door.bracket(YOU, FOE, "louie"),
    f"dominated {PAIR}": lambda: door.dominated(YOU, FOE),
    f"tune {PAIR}": lambda: door.tune(YOU, FOE),
    f"audit {PAIR} --compare defense-absorbs=1": lambda: door.audit(
        [YOU, FOE], compare={"defense_absorbs": 1}
    ),
    f"price ht-only {PAIR}": lambda: door.price("ht-only", YOU, FOE),
    f"matrix {PAIR} --contest boxing --turn 15": lambda: door.matrix(
        YOU, FOE, contest="boxing", turn=15
    ),
    f"verify {PAIR} --fights 10 --seed 3": lambda: door.verify(YOU, FOE, fights=10, seed=3),
}


@pytest.mark.parametrize("line", CASES)
def test_an_answer_is_the_commands_json_and_prints_short(sizeup, line):
    answer, printed = CASES[line](), sizeup.text(f"{line} --json")
    assert json.dumps(answer.to_dict(), indent=2) + "\n" == printed
    assert answer.to_dict() == json.loads(printed)
    assert all(hasattr(answer, key) and key in dir(answer) for key in answer.to_dict())
    assert 2 < repr(answer).count("\n") < 16
    assert len(repr(answer)) < 1200
    assert "<table>" in answer._repr_html_()
    assert pickle.loads(packed := pickle.dumps(answer)).to_dict() == answer.to_dict()
    assert len(packed) < 2000 + 2 * len(printed)
    with pytest.raises(dataclasses.FrozenInstanceError):
        answer.notes = ()


def test_every_function_has_a_case_and_an_example():
    functions = {name for name in door.__all__ if name.islower()}
    assert {line.split()[0] for line in CASES} == functions
    assert all(">>> " in getattr(door, name).__doc__ for name in functions)
    assert {"rules", "campaign", "foe_damage"} < {*inspect.signature(door.advise).parameters}


def test_a_name_stays_text_in_a_notebook():
    villain = Fighter(skill=8, difficulty="easy", st=2, ht=2, name="<b>Bad</b>")
    page = door.roster(villain, YOU)._repr_html_()
    assert "&lt;b&gt;Bad" in page
    assert "<b>" not in page


def test_a_campaign_is_a_path_or_a_value_or_the_folders_own(sizeup):
    text = '[fighters]\nimp = "easy 8 st 2 ht 2"\n[rules]\ndraw = 0.25'
    Path("other.toml").write_text(text)
    given = [door.advise("imp", "imp", campaign=c) for c in (Path("other.toml"), Campaign(text))]
    Path("other.toml").rename("sizeup.toml")
    answers = [answer.to_dict() for answer in (*given, door.advise("imp", "imp"))]
    assert answers == [sizeup.json("advise imp imp")] * 3


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: door.advise(YOU, FOE, foe_damage=99), "foe_damage must be a whole number"),
        (lambda: door.advise(YOU, FOE, bank=1), 'bank needs rules={"bank": "next-turn"}'),
        (lambda: door.advise(YOU, FOE, rule={}), "Did you mean 'rules'?"),
        (lambda: door.advise(YOU, FOE, rules="bank=off"), "as a dict"),
        (lambda: door.advise(YOU, FOE, engine="slow"), "unknown engine"),
        (lambda: door.advise("skill 3", FOE), 'contest="traveller"'),
        (lambda: door.advise(Fighter.parse(YOU), "guard", **DUEL), "is no fighter for"),
        (lambda: door.advise(13, FOE), "is no fighter for"),
        (lambda: door.advise("hard 40", "hard 40", rules={"bank": "any-time"}), "no_limit=True"),
        (lambda: door.roster(YOU, FOE, damage=3), "unknown keyword"),
        (lambda: door.dominated(YOU), "at least one foe"),
        (lambda: door.card(YOU, FOE, lines=0), "lines must be"),
        (lambda: door.match(YOU, odds=170), "odds must be"),
    ],
)
def test_an_error_names_the_keyword(ask, message):
    with pytest.raises(SizeupError) as caught:
        ask()
    assert message in str(caught.value)
    assert "--" not in str(caught.value)


def test_each_front_spells_an_option_its_own_way_and_leaves_the_users_text():
    error = SizeupError("unknown --all. Try ", OptionName("no_limit", True), ".")
    error = pickle.loads(pickle.dumps(error))
    assert str(error) == "unknown --all. Try no_limit=True."
    assert error.message.spelled(as_flag) == "unknown --all. Try --no-limit."


def test_an_answer_holds_no_solver():
    assert len(pickle.dumps(door.advise("hard 13", "easy 16", rules={"bank": "next-turn"}))) < 8000


def test_the_released_results_print_short():
    from solver import solve

    game = Game.of()
    solution = solve(contest := game.tables("masque", "louie"))
    counters = solution.counters()
    things = [game, contest, solution.advice(), counters, counters.replies[0], solution.matrix()]
    assert max(len(repr(thing)) for thing in things) < 200


def test_a_solver_py_of_the_users_is_named(tmp_path):
    (tmp_path / "solver.py").write_text("")
    (tmp_path / "script.py").write_text("import sizeup")
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, tmp_path / "script.py"], env=environment, capture_output=True, text=True
    )
    assert f"{tmp_path / 'solver.py'} hides Sizeup's own package 'solver'" in done.stderr


def test_each_keyword_takes_the_default_that_its_signature_shows():
    _, _, *keywords = inspect.signature(door.advise).parameters.values()
    defaults = {keyword.name: keyword.default for keyword in keywords}
    assert door.advise(YOU, YOU, **defaults).to_dict() == door.advise(YOU, YOU).to_dict()
