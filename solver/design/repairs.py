"""Search the settings for the smallest changes that make choices matter."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import inf
from typing import NamedTuple

from payoffs.system.design import Changes
from payoffs.text.errors import SizeupError
from solver.design.lab import POINT, Lab, Match
from solver.design.measures import Measures, measuring
from solver.design.rule_sets import Audit, Trial, trials

_FATAL = {"choices", "drags", "stalls"}
# Effort is counted in estimated seconds, so that the answer is the same on any machine.
_LEAST_SECONDS, _MOST_SECONDS = 3, 120
_AUDITS = 12  # between those, a search may take as long as measuring the rules in force so often
_GLANCE, _LOOK = 0.01, 0.35  # shares of the whole: for any rule set, and for the best


class Search(NamedTuple):
    repairs: tuple[Audit, ...]  # the smallest first, then the best tried, then the strongest
    failures: tuple[Audit, ...]
    untried: tuple[Changes, ...]  # too large for the time allowed


def sound(audit: Audit) -> bool:
    """Whether choices matter, in fights that neither drag nor stall."""
    return not _FATAL.intersection(audit.faults)


def allowance(lab: Lab, matches: Sequence[Match]) -> float:
    """The seconds that a search may take."""
    usual = _AUDITS * sum(measuring(lab, match).seconds for match in matches)
    return inf if lab.no_limit else min(max(usual, _LEAST_SECONDS), _MOST_SECONDS)


def quickest(lab: Lab, matches: Sequence[Match], seconds: float) -> tuple[list[Match], float]:
    """The matches that fit the time, but one at least, and how long they take."""
    works = sorted((measuring(lab, match) for match in matches), key=lambda work: work.seconds)
    totals = list(accumulate(work.seconds for work in works))
    count = max(1, bisect(totals, seconds))
    quick = [work.pair for work in works[:count]]
    return [match for match in matches if match in quick], totals[count - 1]


def search(lab: Lab, base: Audit, matches: Sequence[Match]) -> Search:
    """Glance at each setting one step away, and at every two of those that helped at all.
    Then look closer at the best, until one holds."""
    budget = _Budget(lab, matches)
    singles = trials("Trying one change", lab, budget.take(lab.design.dials()))
    # With time to spare, or no repair in hand, any change that made a difference is paired.
    spare = quickest(lab, matches, inf)[1] <= _GLANCE * budget.whole
    eager = spare or not any(map(sound, singles))
    lively = [audit.changes for audit in singles if _helps(audit, base, eager)]
    pairs = [{**a, **b} for a, b in combinations(lively, 2) if a.keys() != b.keys()]
    tried = singles + trials("Trying two changes", lab, budget.take(pairs))
    looks = [
        (audit, quickest(lab.changed(audit.changes), matches, _LOOK * budget.whole)[0])
        for audit in sorted(filter(sound, tried), key=_rank)
    ]
    for best, more in sorted(looks, key=lambda look: (len(look[0].changes), -len(look[1]))):
        known = [each.match for each in best.matches]
        (rest,) = trials(
            "Checking", lab, [Trial(best.changes, [m for m in more if m not in known])]
        )
        tried[tried.index(best)] = closer = Audit(best.changes, best.matches + rest.matches)
        if sound(closer):
            break
    repairs = sorted(filter(sound, tried), key=_rank)
    failures = tuple(audit for audit in tried if not sound(audit))
    return Search(tuple(repairs), failures, tuple(budget.untried))


def _rank(audit: Audit) -> tuple[float, ...]:
    loss = round(audit.measures.one_maneuver_loss / POINT)
    return (
        len(audit.changes),
        -len(audit.matches),
        len(audit.faults),
        -loss,
        -audit.measures.real_choice,
    )


def _helps(audit: Audit, base: Audit, eager: bool) -> bool:
    if audit.stalls or base.stalls:
        return True
    tried = [each.match for each in audit.matches]
    before = Measures.mean([each.measures for each in base.matches if each.match in tried])
    found = audit.measures
    if eager:
        return any(abs(a - b) >= POINT for a, b in zip(found, before, strict=True))
    gains = (
        found.one_maneuver_loss - before.one_maneuver_loss,
        found.real_choice - before.real_choice,
    )
    return max(gains) >= POINT or ("drags" in base.faults and found.turns < before.turns - 1)


class _Budget:
    def __init__(self, lab: Lab, matches: Sequence[Match]) -> None:
        self._lab, self._matches = lab, matches
        self.whole = allowance(lab, matches)
        self._left = self.whole * (1 - _LOOK)
        self.untried: list[Changes] = []

    def take(self, candidates: Sequence[Changes]) -> list[Trial]:
        """Those that the rules allow and that there is time for, the quickest first."""
        taken = []
        for seconds, trial in sorted(self._planned(candidates), key=lambda plan: plan[0]):
            if seconds <= self._left:
                self._left -= seconds
                taken.append(trial)
            else:
                self.untried.append(trial.changes)
        return taken

    def _planned(self, candidates: Sequence[Changes]) -> Iterator[tuple[float, Trial]]:
        for changes in candidates:
            try:
                lab = self._lab.changed(changes)
                quick, seconds = quickest(lab, self._matches, _GLANCE * self.whole)
            except SizeupError:  # a step out of range, or one that contradicts another rule
                continue
            yield seconds, Trial(changes, quick)
