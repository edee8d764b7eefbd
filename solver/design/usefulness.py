"""Which of YOU's moves have a use: the verdicts of `dominated`, without their reasons.

A search needs this many times over, and the reasons are most of the cost.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from payoffs.contest.contest import Move, Side
from solver.design.verdicts.dominating_mix import outclassing
from solver.design.verdicts.moments import moments
from solver.design.verdicts.survey import Survey
from solver.design.verdicts.verdict import CORE, THRESHOLD, shares
from solver.engine.backward_induction import Solved


class Use(NamedTuple):
    """The greater of two is the kinder."""

    useful: bool  # core or situational
    share: float  # of best play
    twins: tuple[Move, ...] = ()  # all the moves with just its payoffs, itself included


def usefulness(solved: Solved) -> dict[Move, Use]:
    survey, moves = Survey(solved), solved.contest.moves[Side.YOU]
    groups, played = {group[0]: group for group in survey.twins()}, shares(survey)
    share = {first: min(1.0, float(played[group].sum())) for first, group in groups.items()}
    useful = set(moments(survey, list(groups.values()), groups, THRESHOLD, survey.reached))
    # What is needed somewhere has a use, so few moves are left to check.
    if core := [first for first in groups if share[first] >= CORE and first not in useful]:
        useful |= set(core) - outclassing(survey.sample, core).keys()
    return {
        moves[move]: Use(first in useful, share[first], tuple(moves[twin] for twin in group))
        for first, group in groups.items()
        for move in group
    }


def kindest(against: Iterable[Mapping[Move, Use]]) -> dict[Move, Use]:
    """Over several foes. Twins are those that no foe tells apart."""
    found: dict[Move, Use] = {}
    for uses in against:
        for move, use in uses.items():
            known = found.get(move, use)
            best = max(known, use, key=lambda each: each[:2])
            found[move] = best._replace(twins=tuple(t for t in known.twins if t in use.twins))
    return found
