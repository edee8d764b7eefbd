"""Each art against the others, for equal points."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from payoffs.system.design import ArtsPair
from solver.design.lab import Lab, Match

MOST_FOR_AN_ART = 0.65


class ArtsMatch(NamedTuple):
    points: int
    arts: tuple[str, str]
    match: Match
    score: float


def duel(asked: ArtsPair, lab: Lab, match: Match) -> ArtsMatch:
    return ArtsMatch(asked.points, asked.arts, match, lab.even_score(match))


def standings(duels: Sequence[ArtsMatch]) -> dict[str, float]:
    """Each art's mean score against the others, over all the budgets."""
    scores: dict[str, list[float]] = {}
    for each in duels:
        for art, score in zip(each.arts, (each.score, 1 - each.score), strict=True):
            scores.setdefault(art, []).append(score)
    return {art: fmean(own) for art, own in scores.items()}
