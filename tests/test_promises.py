"""The names that the manual shows keep working, and so does what stored files rely on."""

import inspect
import re
from pathlib import Path

import click
import pytest

import payoffs
import sizeup
import solver
from cli.main import COMMANDS
from cli.main import sizeup as root

ROOT = Path(__file__).parents[1]
MANUAL = "\n".join(
    page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
)
KEYWORDS = {
    payoffs.Fighter: "skill difficulty rank st ht weapon armor name",
    payoffs.Fighter.parse: "text campaign",
    payoffs.Effect: "name cost extra_damage ht_only open",
    payoffs.Rules: "bank sizing_up attack_accuracy defense_absorbs turns draw gear effects",
    payoffs.Maneuver: "attack defense effect",
    payoffs.Choice: "you foe sees length asks",
    payoffs.Game.of: "campaign contest rules role",
    payoffs.fight: "you foe rules contest role",
    payoffs.build_contest: "board phase choice outcomes after board_gauges limit endless",
    solver.solve: "contest engine",
    solver.solve_matrix: "payoffs engine",
    solver.solve_matrices: "matrices engine",
}


def commands():
    return {name: root.get_command(click.Context(root), name) for name in COMMANDS}


def test_every_flag_in_the_manual_exists():
    flags = {flag for each in commands().values() for param in each.params for flag in param.opts}
    benchmarks = "".join(path.read_text() for path in ROOT.glob("benchmarks/*.py"))
    flags |= set(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', benchmarks))
    shown = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*[a-z]", MANUAL))
    assert len(shown) > 50
    assert shown - flags <= {"--help", "--version"}


@pytest.mark.parametrize("name", [name for name in sizeup.__all__ if name.islower()])
def test_each_option_of_a_command_is_a_keyword_of_its_function(name):
    keywords = {key.strip("_") for key in inspect.signature(getattr(sizeup, name)).parameters}
    flags = {
        param.opts[0].lstrip("-").replace("-", "_")
        for param in commands()[name].params
        if isinstance(param, click.Option)
    }
    assert flags - keywords <= {"rule", "all", "plot", "format", "json", "o", "help_all"}


@pytest.mark.parametrize("thing", KEYWORDS, ids=lambda thing: thing.__qualname__)
def test_the_library_takes_the_keywords_shown(thing):
    assert set(KEYWORDS[thing].split()) <= set(inspect.signature(thing).parameters)


def test_the_library_gives_the_attributes_shown():
    game = payoffs.Game.of()
    contest = game.tables("easy 4 st 2", "easy 4 st 2")
    solution = solver.solve(contest)
    shown = [
        (game.fighter("masque"), "tactical text"),
        (contest, "without gauges"),
        (solution, "score gap exploitability"),
        (solution.advice(), "score mix foe_mix sees options"),
        (solution.advice().options[0], "maneuver score cost if_expected risky"),
        (solution.odds(), "win draw loss turns"),
        (solution.counters(), "look_worth score replies"),
        (solution.counters().replies[0], "seen reply score keeps_look"),
        (solution.matrix(), "rows columns payoffs to_nashpy"),
        (solver.solve_matrix([[1]]), "value row_mix column_mix gap"),
        (solver.solve_matrices([[[1]]]), "values gaps"),
    ]
    missing = [name for thing, names in shown for name in names.split() if not hasattr(thing, name)]
    assert missing == []


def test_the_bundled_fighters_and_styles_stand(sizeup):
    """Campaigns and logs name these, and hold no copy of them."""
    kept = (ROOT / "tests/data/formats/bundled.txt").read_text(encoding="utf-8").splitlines()
    now = {
        f"{topic}: {', '.join(f'{k}={v}' for k, v in row.items() if k not in ('note', 'special'))}"
        for contest in ("fight", "traveller")
        for topic, rows in sizeup.json(f"list --contest {contest}").items()
        for row in rows
    }
    assert kept
    assert set(kept) - now == set()
