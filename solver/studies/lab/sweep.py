"""The one-turn game, dealt less taken, for every pairing of skills and arts."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.points import ARTS
from solver.advice.advice import advise
from solver.studies.lab.bench import Bench
from solver.studies.pool import run_all
from solver.studies.scores import Pair

SKILLS = range(6, 25)


class Sweep(NamedTuple):
    pairings: int
    single: int  # those in which neither needs to roll for his maneuver
    all_out: int  # those in which YOU's best is to put every point into attack


def sweep(bench: Bench) -> Sweep:
    # Nothing is banked before a first turn, and a bank would only make the tables larger.
    bench = bench.under(replace(bench.rules, bank="off", bank_cap=None))
    fighters = [Fighter(skill=skill, difficulty=art) for art in ARTS for skill in SKILLS]
    matches = [Pair(you, foe) for you in fighters for foe in fighters]
    found = run_all("Playing one turn", partial(_one_turn, bench), matches)
    return Sweep(*map(sum, zip(*found, strict=True)))


def _one_turn(bench: Bench, match: Pair[Fighter]) -> Sweep:
    referee = bench.game.referee(*match)
    solved = bench.solve(referee.exchange(referee.state()))
    advice = advise(solved, solved.contest.start)
    all_out = Maneuver(match.you.tactical, 0)
    return Sweep(1, len(advice.mix) == len(advice.foe_mix) == 1, list(advice.mix) == [all_out])
