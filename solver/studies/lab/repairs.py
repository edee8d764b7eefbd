"""Search the settings for the smallest changes that make choices matter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple, TypeAlias

from payoffs.errors import SizeupError
from solver.studies.lab.audit import Audit, trials
from solver.studies.lab.bench import POINT, Bench, Match
from solver.studies.lab.measures import measuring

Changes: TypeAlias = Mapping[str, str]

_DIALS = ("attack-accuracy", "defense-weight", "defense-absorbs", "min-damage")
_SWITCHES = {
    "bank": ("off", "next-turn", "any-time"),
    "sizing-up": ("most-held", "least-used", "smallest-share"),
    "under-three": ("hit", "miss"),
}
_FATAL = {"choices", "drags", "stalls"}
_BUDGET_SECONDS = 120  # as estimated, which errs on the slow side


class Search(NamedTuple):
    repairs: tuple[Audit, ...]  # the smallest first, and then the strongest
    failures: tuple[Audit, ...]
    untried: tuple[Changes, ...]  # too large for the time allowed


def sound(audit: Audit) -> bool:
    """Whether choices matter, in fights that neither drag nor stall."""
    return not _FATAL.intersection(audit.faults)


def search(bench: Bench, base: Audit, matches: Sequence[Match]) -> Search:
    """Try each setting one step away, and then every two of those that made any difference."""
    budget = _Budget(bench, matches)
    singles = trials("Trying one change", bench, budget.take(list(_steps(bench))), matches)
    lively = [audit.changes for audit in singles if _differs(audit, base)]
    pairs = [{**a, **b} for a, b in combinations(lively, 2) if a.keys() != b.keys()]
    tried = singles + trials("Trying two changes", bench, budget.take(pairs), matches)
    repairs = sorted(filter(sound, tried), key=_rank)
    failures = tuple(audit for audit in tried if not sound(audit))
    return Search(tuple(repairs), failures, tuple(budget.untried))


def _rank(audit: Audit) -> tuple[float, ...]:
    loss = round(audit.measures.one_maneuver_loss / POINT)
    return len(audit.changes), len(audit.faults), -loss, -audit.measures.real_choice


def _steps(bench: Bench) -> Iterator[Changes]:
    now = bench.rules.written(bench.contest)
    for key in _DIALS:
        yield from ({key: str(int(now[key]) + step)} for step in (-1, 1))
    for key, words in _SWITCHES.items():
        yield from ({key: word} for word in words if word != now[key])


def _differs(audit: Audit, base: Audit) -> bool:
    if audit.stalls or base.stalls:
        return True
    return any(abs(a - b) >= POINT for a, b in zip(audit.measures, base.measures, strict=True))


class _Budget:
    def __init__(self, bench: Bench, matches: Sequence[Match]) -> None:
        self._bench, self._matches = bench, matches
        self._left = inf if bench.no_limit else _BUDGET_SECONDS
        self.untried: list[Changes] = []

    def take(self, candidates: Sequence[Changes]) -> list[Changes]:
        """Those that the rules allow and that there is time for, the quickest first."""
        costs = [(self._seconds(changes), changes) for changes in candidates]
        taken = []
        for seconds, changes in sorted(costs, key=lambda pair: pair[0]):
            if seconds < inf and seconds <= self._left:
                self._left -= seconds
                taken.append(changes)
            elif seconds < inf:
                self.untried.append(changes)
        return taken

    def _seconds(self, changes: Changes) -> float:
        """Infinite for a step out of range, or for one that contradicts another rule."""
        try:
            bench = self._bench.changed(changes)
        except SizeupError:
            return inf
        return sum(measuring(bench, match).seconds for match in self._matches)
