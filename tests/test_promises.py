"""No public name, argument, flag, rule or JSON key may disappear.

To promise what is new as well, run from the checkout's root: python -m tests.test_promises
"""

import contextlib
import dataclasses
import inspect
import io
import json
import shlex
import shutil
import tempfile
from pathlib import Path

import click
import pytest

import payoffs
import solver
from cli.main import COMMANDS, run
from cli.main import sizeup as root
from payoffs.files.campaign import CONTESTS
from payoffs.listings import listings

ROOT = Path(__file__).parents[1]
PROMISES = ROOT / "tests/data/promises.json"
SMALL = "'zamboni 12 st 4 ht 4' 'normjitsu 16 st 4 ht 4' --rule attack-accuracy=0"
DUEL = "'skill 3' 'skill 2' --contest traveller --rule rounds=1"
SAMPLES = [
    f"advise {SMALL} --rule turns=3 --sees you",
    f"advise {DUEL}",
    f"counter {SMALL} 4/0",
    f"matrix {SMALL}",
    f"dominated {SMALL}",
    "dominated 'zamboni 16 st 4' 'hard 16 st 4'",
    f"resolve {SMALL} 6/0 4/0 --rolls 3 3 --damage 6",
    f"resolve {DUEL} haymaker block --rolls 12 2 10",
    f"verify {SMALL} --fights 10",
    "list --campaign examples/dojo.toml",
    "list --campaign examples/traveller.toml",
    f"card {SMALL} --all --temperament tactician",
    "card masque louie --rule attack-accuracy=0 --lines 3",
    f"exploit {SMALL} --habit 4/0",
    "match 'easy 8 st 3 ht 3' --odds 50% --count 1",
    "roster masque examples/gang.txt",
    f"spar {SMALL} --seed 1",
    f"track {SMALL} --seed 1",
    f"audit {SMALL} --compare defense-absorbs=1",
    "audit 'easy 8 st 3 ht 3' --suggest",
    f"price ht-only {SMALL}",
    f"price rank {SMALL}",
    "build --points 2 --dx 10 --st 3 --ht 3",
    "build --points 2 --dx 10 louie",
    "solve examples/duel.csv --exact",
]
# Public classes are more than the library page shows; only what it shows is promised.
SHOWN = {
    "Fighter": "parse tactical text",
    "Maneuver": "parse",
    "Campaign": "load",
    "Game": "of fighter tables",
    "Contest": "without gauges",
    "Side": "YOU FOE",
    "Solution": "score gap advice odds counters matrix exploitability",
}


def arguments(name, thing):
    """Each argument, with its place if it can be given by place."""
    if not callable(thing) or name in ("SizeupError", "Side", "Game", "Contest", "Solution"):
        return {name}
    found = enumerate(inspect.signature(thing).parameters.values())
    return {name} | {
        f"{name}({each.name}{'=' if each.kind is each.KEYWORD_ONLY else f' at {place}'})"
        for place, each in found
        if not each.name.startswith("_") and each.name != "self"
    }


def fields(thing):
    names = (
        thing._fields if isinstance(thing, tuple) else [f.name for f in dataclasses.fields(thing)]
    )
    return {f"{type(thing).__name__}.{name}" for name in names}


def library():
    found = set()
    for package in (payoffs, solver):
        for name in package.__all__:
            thing = getattr(package, name)
            found |= {f"{package.__name__}.{name}", *arguments(name, thing)}
            for member in SHOWN.get(name, "").split():
                found |= arguments(f"{name}.{member}", getattr(thing, member))
    solution = solver.solve(payoffs.Game.of().tables("easy 4 st 2", "easy 4 st 2"))
    advice, counters = solution.advice(), solution.counters()
    results = [advice, advice.options[0], counters, counters.replies[0], solution.odds()]
    return found.union(*map(fields, [*results, solution.matrix(), solver.solve_matrix([[1]])]))


def flags():
    found = set()
    for name in COMMANDS:
        for place, param in enumerate(root.get_command(click.Context(root), name).params):
            spellings = param.opts if isinstance(param, click.Option) else [f"argument {place}"]
            words = ["", *getattr(param.type, "words", ())]
            found |= {f"{name} {flag} {word}".strip() for flag in spellings for word in words}
    return found


def rules():
    return {f"{c} {key}" for c in CONTESTS for key in payoffs.Game.of(contest=c).rules.written(c)}


def bundled():
    """Campaigns and logs name these and hold no copy, so their figures must stand too."""
    found = set()
    for contest in ("fight", "traveller"):
        for topic, rows in listings(payoffs.Game.of(contest=contest)):
            for row in rows if topic not in ("rules", "temperaments") else ():
                figures = (f"{key}={row[key]}" for key in row if key not in ("note", "special"))
                found.add(f"{topic}: {', '.join(figures)}")
    return found


def keys_in(value, path):
    if isinstance(value, list):
        return set().union(*(keys_in(item, f"{path}[]") for item in value))
    if isinstance(value, dict) and not path.endswith((".rules", ".changes")):  # keyed by rule
        return {path}.union(*(keys_in(item, f"{path}.{key}") for key, item in value.items()))
    return {path}


def json_keys():
    found = set()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        pytest.MonkeyPatch.context() as patch,
    ):
        shutil.copytree(ROOT / "examples", "examples")
        patch.delenv("SIZEUP_CAMPAIGN", raising=False)
        for line in SAMPLES:
            patch.setattr("sys.stdin", io.StringIO("6/0\n4/0\nroll\n" * 3))
            with contextlib.redirect_stdout(io.StringIO()) as out:
                assert run([*shlex.split(line), "--json"]) == 0, line
            found |= keys_in(json.loads(out.getvalue()), line.split()[0])
    return found


KINDS = {kind.__name__: kind for kind in (library, flags, rules, bundled, json_keys)}


@pytest.mark.parametrize("kind", KINDS)
def test_all_that_was_promised_is_still_there(kind):
    promised = set(json.loads(PROMISES.read_text())[kind])
    assert promised
    assert sorted(promised - KINDS[kind]()) == []


def test_every_command_with_json_is_sampled():
    assert {line.split()[0] for line in SAMPLES} == set(COMMANDS) - {"init", "completion"}


if __name__ == "__main__":
    before = json.loads(PROMISES.read_text()) if PROMISES.exists() else {}
    after = {kind: sorted({*before.get(kind, []), *find()}) for kind, find in KINDS.items()}
    PROMISES.write_text(json.dumps(after, indent=1) + "\n")
