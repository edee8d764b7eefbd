"""The tables of docs/findings.md on MegaTraveller, worked out afresh."""

import re
from pathlib import Path

import pytest

from payoffs import Campaign, Game, Side
from payoffs.text.spelling import percent
from solver.design.survey import Survey
from solver.design.verdicts import CORE, usefulness
from solver.engine.backward_induction import solve_contest

PAGE = (Path(__file__).parents[1] / "docs/findings.md").read_text(encoding="utf-8")
RULINGS = re.findall(r"(?m)^\| (None|`[a-z-]+=[^`]+`) \| (.*) \|$", PAGE)
FOES = re.findall(r"(?m)^\| `(skill .*?)` \| (\d+% \| \d+%) \|", PAGE)
REPAIRS = re.findall(r"(?m)^\| `(skill[^`]*)` v `(skill[^`]*)` \| (\d+ of \d+) \| (.*) \|$", PAGE)
DEFENCES = ("Block", "Catch", "Push Away Blow", "Parry")


def figures(foe="skill 2", change="None"):
    rules = dict(re.findall(r"([a-z-]+)=(\w+)", change))
    solved = solve_contest(Game.of(contest="traveller", rules=rules).tables("skill 3 pistol", foe))
    uses = dict(zip(solved.contest.moves[Side.YOU], Survey(solved).shares, strict=True))
    blows = [percent(uses[blow], 0) for blow in ("Improved Punch", "Snap Kick")]
    core = sorted((d for d in DEFENCES if uses[d] >= CORE), key=lambda d: -uses[d])
    return [percent(solved.score), *blows, ", ".join(f"{d} {percent(uses[d], 0)}" for d in core)]


def test_the_tables_are_found():
    assert (len(RULINGS), len(FOES), len(REPAIRS)) == (10, 2, 3)


@pytest.mark.parametrize(("change", "shown"), RULINGS, ids=[change for change, _ in RULINGS])
def test_each_ruling(change, shown):
    assert shown.split(" | ") == figures(change=change)


@pytest.mark.parametrize(("foe", "shown"), FOES, ids=[foe for foe, _ in FOES])
def test_each_foe(foe, shown):
    assert shown.split(" | ") == figures(foe)[1:3]


@pytest.mark.parametrize(("you", "foe", "count", "idle"), REPAIRS)
def test_the_repaired_table(you, foe, count, idle):
    campaign = Campaign.load(Path(__file__).parents[1] / "examples/traveller-repaired.toml")
    uses = usefulness(solve_contest(Game.of(campaign).tables(you, foe)))
    traps = [move for move in uses if not uses[move].useful]
    assert (count, idle) == (f"{len(uses) - len(traps)} of {len(uses)}", ", ".join(traps) or "None")
