"""Search the settings for the smallest rule set under which choices matter and the arts balance."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from payoffs.system.design import Changes
from payoffs.text.errors import SizeupError
from solver.design.arts import MOST_FOR_AN_ART, ArtsMatch, standings
from solver.design.lab import Lab, Match
from solver.design.repairs import allowance, quickest, sound
from solver.design.rule_sets import Audit, Trial, trials
from solver.pool import run_all
from solver.rosters.scores import Pair

_TRIED = 3  # sets of changes that are tried together with the repair


class Balance(NamedTuple):
    best: Audit  # the smallest that has neither fault, or else the nearest
    screened: int  # how many sets of changes were tried on the arts

    @property
    def found(self) -> bool:
        return sound(self.best) and "arts" not in self.best.faults


def balance(
    lab: Lab, base: Audit, repair: Changes, matches: Sequence[Match], dx: int
) -> Balance | None:
    """Most changes are ruled out under the rules in force, which are quicker than repaired ones.

    None if there is nothing to change, or no time.
    """
    arts, seconds = _Arts(dx), allowance(lab, matches)
    screened: list[tuple[float, Changes]] = []
    for changes in lab.design.art_dials(base.arts):
        try:
            if arts.seconds < seconds:
                screened.append((_top(arts.duels(lab.changed(changes))), changes))
        except SizeupError:  # out of range, or too large
            continue
    tried: list[Audit] = []
    # Of those that balance, the smallest stays first.
    for _, changes in sorted(screened, key=lambda each: max(each[0], MOST_FOR_AN_ART))[:_TRIED]:
        both = lab.changed({**repair, **changes})
        quick, _ = quickest(both, matches, seconds)
        (audit,) = trials("Balancing the arts", lab, [Trial({**repair, **changes}, quick)])
        if audit.stalls:
            continue
        tried.append(replace(audit, duels=arts.duels(both)))
        if Balance(tried[-1], 0).found:
            return Balance(tried[-1], len(screened))
    nearest = min(tried, key=lambda audit: (not sound(audit), _top(audit.duels)), default=None)
    return Balance(nearest, len(screened)) if nearest else None


def _top(duels: Sequence[ArtsMatch]) -> float:
    return max(standings(duels).values())


class _Arts:
    """Many rule sets give the same duel, which is solved once."""

    def __init__(self, dx: int) -> None:
        self._dx, self.seconds = dx, 0.0
        self._scores: dict[Hashable, float] = {}

    def duels(self, lab: Lab) -> tuple[ArtsMatch, ...]:
        duels = lab.design.duels(self._dx)
        new = {d.key: Pair(*d.fighters) for d in duels if d.key not in self._scores}
        self.seconds += sum(lab.even_work(match).seconds for match in new.values())
        scores = run_all("Matching the arts", lab.even_score, new.values())
        self._scores.update(zip(new, scores, strict=True))
        return tuple(
            ArtsMatch(d.points, d.arts, Pair(*d.fighters), self._scores[d.key]) for d in duels
        )
