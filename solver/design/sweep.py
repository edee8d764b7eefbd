"""The one-turn game, dealt less taken, for every pairing of skills and arts."""

from functools import partial
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from solver.design.closeup import has_opening
from solver.design.lab import Lab, Match
from solver.fights.advice import advice_at
from solver.pool import run_all
from solver.rosters.scores import Pair


class Sweep(NamedTuple):
    pairings: int
    single: int  # those in which neither needs to roll for his maneuver
    all_out: int  # those in which YOU's best is his hardest attack


def sweep_skills(lab: Lab) -> Sweep:
    rules, fighters = lab.design.ladder()
    lab = lab.under(rules)
    # Where both attack at once, one solve answers for both orders of a pair.
    both = has_opening(lab, Pair(fighters[0], fighters[0]))
    pairs = combinations_with_replacement(fighters, 2) if both else product(fighters, fighters)
    found = run_all("Playing one turn", partial(_one_turn, lab, both), [Pair(*p) for p in pairs])
    return Sweep(*map(sum, zip(*found, strict=True)))


def _one_turn(lab: Lab, both: bool, match: Match) -> Sweep:
    referee, design = lab.game.referee(*match), lab.design
    solved = lab.solve(referee.exchange(referee.state()))
    advice = advice_at(solved, solved.contest.start)
    mixes = ({match.foe: advice.foe_mix} if both else {}) | {match.you: advice.mix}  # twins once
    single = len(advice.mix) == len(advice.foe_mix) == 1
    all_out = sum(list(mix) == [design.all_out(own)] for own, mix in mixes.items())
    return Sweep(len(mixes), single * len(mixes), all_out)
