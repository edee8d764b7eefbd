"""No public name, argument, flag, rule or JSON key may disappear, and no type or score change.

To promise what is new as well, run from the checkout's root: python -m tests.test_promises
"""

import contextlib
import dataclasses
import functools
import inspect
import io
import json
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import click
import pytest

import payoffs
import sizeup
import solver
from cli.main import COMMANDS, run
from cli.main import sizeup as root
from payoffs.files.campaign import CONTESTS
from solver.questions.list import listings

ROOT = Path(__file__).parents[1]
PROMISES = ROOT / "tests/data/promises.json"
SMALL = "'zamboni 12 st 4 ht 4' 'normjitsu 16 st 4 ht 4' --rule attack-accuracy=0"
DUEL = "'skill 3' 'skill 2' --contest traveller --rule rounds=1"
SAMPLES = [
    f"advise {SMALL} --rule turns=3 --sees you",
    f"advise {DUEL}",
    f"advise {SMALL} --why",
    "advise 'hard 10 st 3 ht 3' '2x easy 8 st 2 ht 1 then easy 9 st 2 ht 2'",
    "advise 'easy 9 st 2 ht 2' 'easy 10 st 1 ht 2 or easy 11 st 3 ht 2'",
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
    "card masque --vs louie --lines 1",
    f"exploit {SMALL} --habit 4/0",
    "match 'easy 8 st 3 ht 3' --odds 50% --count 1",
    "roster masque examples/gang.txt",
    "bracket masque anvil louie",
    f"spar {SMALL} --seed 1",
    f"track {SMALL} --seed 1",
    f"audit {SMALL} --compare defense-absorbs=1",
    "audit 'easy 8 st 3 ht 3' --suggest",
    f"tune {SMALL}",
    f"price ht-only {SMALL}",
    f"price rank {SMALL}",
    "build --points 2 --dx 10 --st 3 --ht 3",
    "build --points 2 --dx 10 louie",
    "solve examples/duel.csv --exact",
]
SCORES = re.compile(
    r"\.(score|value|win|draw|loss|turns|look_worth|if_he_adapts|one_maneuver_loss"
    r"|(scores|payoffs)\[\]\[\]|(options|replies|matches|duels|builds|foes)\[\]\.score"
    r"|maneuvers\[\]\.(use|ban_cost)|effects\[\]\.costs\[\]\.gain|rank\.worth)"
)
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
    for package in (payoffs, solver, sizeup):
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
            if param.nargs == -1:  # it takes the next place too
                spellings = [*spellings, f"argument {place + 1}"]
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


def leaves(value, path):
    """Every value inside a JSON document, with its path."""
    yield path, value
    if isinstance(value, list):
        for item in value:
            yield from leaves(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith((".rules", ".changes")):  # keyed by rule
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}")


@functools.cache
def printed():
    """The JSON of each sample."""
    found = {}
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
            found[line] = json.loads(out.getvalue())
    return found


def json_keys():
    return {
        f"{path}: {type(value).__name__}"
        for line, data in printed().items()
        for path, value in leaves(data, line.split()[0])
    }


def scores():
    """Each sample's figures that the rules fix, whatever way they are found."""
    found = {}
    for line, data in printed().items():
        if "ceiling" in data:  # a guarantee, which a better search may raise
            continue
        for path, value in leaves(data, ""):
            if isinstance(value, float) and SCORES.fullmatch(path):
                found.setdefault(line, {}).setdefault(path, []).append(round(value, 9))
    return found


KINDS = {kind.__name__: kind for kind in (library, flags, rules, bundled, json_keys)}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "json_keys"])
def test_all_that_was_promised_is_still_there(kind):
    promised = set(json.loads(PROMISES.read_text())[kind])
    assert promised
    assert sorted(promised - KINDS[kind]()) == []


def test_json_keeps_its_keys_their_types_and_its_scores():
    promises, now, figures = json.loads(PROMISES.read_text()), json_keys(), scores()
    promised = set(promises["json_keys"])
    paths = {key.partition(": ")[0] for key in promised}
    assert sorted(paths - {key.partition(": ")[0] for key in now}) == []
    # A key that could be null need never be so again.
    assert sorted(key for key in promised - now if not key.endswith("NoneType")) == []
    assert sorted(key for key in now - promised if key.partition(": ")[0] in paths) == []
    assert promises["scores"]
    for line, kept in promises["scores"].items():
        for path, values in kept.items():
            assert figures[line][path] == pytest.approx(values, abs=1e-6), (line, path)


def test_every_command_with_json_is_sampled():
    assert {line.split()[0] for line in SAMPLES} == set(COMMANDS) - {"init", "completion"}


if __name__ == "__main__":
    before = json.loads(PROMISES.read_text())
    after = {kind: sorted({*before[kind], *find()}) for kind, find in KINDS.items()}
    after["scores"] = scores() | before["scores"]
    PROMISES.write_text(json.dumps(after, indent=1) + "\n")
