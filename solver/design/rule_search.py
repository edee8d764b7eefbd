"""The search over rule changes, and what it is used to find: repairs, balance and room.

Work is counted in estimated seconds, never timed, so that any machine gives the same answer.
"""

from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, combinations
from math import inf
from typing import Any, Generic, NamedTuple, TypeAlias, TypedDict, TypeVar

from payoffs.contest.contest import Move
from payoffs.system.design import Changes
from payoffs.text.errors import SizeupError
from solver.design.lab import BALANCED, POINT, REPAIRED, Lab, Match
from solver.design.measures import (
    MEASURE_SOLVES,
    MOST_FOR_AN_ART,
    Measured,
    MeasuredRules,
    Measures,
    measure,
)
from solver.design.style_search import count_places, free_uses
from solver.design.verdicts import Use, over_foes
from solver.engine.order import can_stall
from solver.pool import run_all
from solver.rosters.scores import Pair, Work, afford

R = TypeVar("R")

_LEAST_SECONDS, _MOST_SECONDS = 3, 120  # that a search for a repair, or for balance, may take
_AUDITS = 12  # between those, it may take as long as measuring the rules in force so often
_GLANCE, _LOOK = 0.01, 0.35  # shares of that time: for each rule set, and for the best
_BALANCES_TRIED = 3  # together with the repair
_ROOM_SOLVES = 8  # about what it takes to find the useful moves


class Job(NamedTuple, Generic[R]):
    """One study of one match."""

    study: Callable[[Lab, Match], R]
    lab: Lab
    match: Match
    solves: float  # about how many it takes
    same_as: Hashable = None  # shared by jobs that must agree, though their rules differ

    @property
    def work(self) -> Work:
        return Work(self.lab, self.match, self.solves)

    @property
    def key(self) -> tuple[object, object]:
        return self.study, self.same_as or (self.lab.game.rules, self.match)


Plan: TypeAlias = Callable[[Lab], Sequence[Job[R]]]
"""The jobs that tell how good a lab's rules are."""


class RuleSearch:
    """Tries changes to a lab's rules until its `seconds` are spent. No job is done twice."""

    def __init__(self, lab: Lab, seconds: float = inf) -> None:
        self.lab, self.seconds = lab, seconds
        self.untried: list[Changes] = []  # too large for the time that was left
        self._results: dict[object, Any] = {}

    def run(self, label: str, jobs: Sequence[Job[R]]) -> list[R] | None:
        """The results of some jobs, on all cores. None if one can stall and has no proved score."""
        new = self._new(jobs)
        results = run_all(label, _run, new, memory=afford(job.work for job in new))
        self._results.update(zip((job.key for job in new), results, strict=True))
        found = [self._results[job.key] for job in jobs]
        return None if any(each is None for each in found) else found

    def in_order(
        self, label: str, candidates: Iterable[Changes], plan: Plan[R]
    ) -> Iterator[tuple[Changes, list[R] | None]]:
        """Try one after another, for as long as the caller wants more."""
        for changes, jobs in self._planned(candidates, plan):
            if self._pay(changes, jobs):
                yield changes, self.run(label, jobs)

    def at_once(
        self, label: str, candidates: Iterable[Changes], plan: Plan[R]
    ) -> list[tuple[Changes, list[R] | None]]:
        """Try as many as there is time for, the quickest first, sharing the cores among them."""
        planned = sorted(self._planned(candidates, plan), key=lambda each: self._cost(each[1]))
        paid = [(changes, jobs) for changes, jobs in planned if self._pay(changes, jobs)]
        self.run(label, [job for _, jobs in paid for job in jobs])
        return [(changes, self.run(label, jobs)) for changes, jobs in paid]

    def _planned(
        self, candidates: Iterable[Changes], plan: Plan[R]
    ) -> Iterator[tuple[Changes, Sequence[Job[R]]]]:
        for changes in candidates:
            try:
                jobs = plan(self.lab.changed(changes))
                self._cost(jobs)
            except SizeupError:  # a step out of range, or one that contradicts another rule
                continue
            yield changes, jobs

    def _pay(self, changes: Changes, jobs: Sequence[Job[R]]) -> bool:
        if (cost := self._cost(jobs)) > self.seconds:
            self.untried.append(changes)
            return False
        self.seconds -= cost
        return True

    def _cost(self, jobs: Sequence[Job[R]]) -> float:
        return sum(job.work.seconds for job in self._new(jobs))

    def _new(self, jobs: Sequence[Job[R]]) -> list[Job[R]]:
        return list({job.key: job for job in jobs if job.key not in self._results}.values())


def _run(job: Job[R]) -> R | None:
    try:
        return job.study(job.lab, job.match)
    except SizeupError:
        if can_stall(job.lab.referee(job.match).tables()):
            return None
        raise


def measure_jobs(lab: Lab, matches: Sequence[Match], seconds: float = inf) -> list[Job[Measured]]:
    """Measure the quickest matches that fit the time, but one at least."""
    jobs = [Job(measure, lab, match, MEASURE_SOLVES) for match in matches]
    quickest = sorted(jobs, key=lambda job: job.work.seconds)
    count = bisect(list(accumulate(job.work.seconds for job in quickest)), seconds)
    chosen = [job.match for job in quickest[: max(1, count)]]
    return [job for job in jobs if job.match in chosen]


def duel_jobs(lab: Lab, dx: int) -> list[Job[float]]:
    """Score the arts against each other."""
    duels = lab.design.duels(dx)
    return [Job(Lab.even_score, lab, Pair(*d.fighters), lab.even_solves, d.key) for d in duels]


def allowance(lab: Lab, matches: Sequence[Match]) -> float:
    """The seconds that a search on these matches may take."""
    if lab.no_limit:
        return inf
    usual = _AUDITS * sum(job.work.seconds for job in measure_jobs(lab, matches))
    return min(max(usual, _LEAST_SECONDS), _MOST_SECONDS)


# Repairs: the smallest changes that make choices matter.


class Repairs(NamedTuple):
    sound: list[MeasuredRules]  # the smallest first, then the best tried, then the strongest
    failures: list[MeasuredRules]
    untried: list[Changes]


def find_repairs(
    lab: Lab, base: MeasuredRules, matches: Sequence[Match], seconds: float
) -> Repairs:
    """Glance at each rule one step away, and at every two steps that helped at all.

    Then look closer at the best, until one holds.
    """
    search = RuleSearch(lab, (1 - _LOOK) * seconds)
    glance = partial(measure_jobs, matches=matches, seconds=_GLANCE * seconds)
    look = partial(measure_jobs, matches=matches, seconds=_LOOK * seconds)

    def glance_at(label: str, candidates: Iterable[Changes]) -> list[MeasuredRules]:
        found = search.at_once(label, candidates, glance)
        return [MeasuredRules(changes, results or ()) for changes, results in found]

    tried = glance_at("Trying one change", lab.design.rule_changes("choices"))
    # With time to spare, or no repair in hand, any change that made a difference is paired.
    spare = sum(job.work.seconds for job in look(lab)) <= _GLANCE * seconds
    eager = spare or not any(each.sound for each in tried)
    lively = [each.changes for each in tried if _helps(each, base, eager)]
    pairs: list[Changes] = [{**a, **b} for a, b in combinations(lively, 2) if a.keys() != b.keys()]
    preset = lab.presets.get(REPAIRED)
    if preset and preset not in [*pairs, *(each.changes for each in tried), *search.untried]:
        pairs.append(preset)
    tried += glance_at("Trying two changes", pairs)

    hopeful = sorted((each for each in tried if each.sound), key=_rank)
    looks = [(each, look(lab.changed(each.changes))) for each in hopeful]
    for each, jobs in sorted(looks, key=lambda look: (len(look[0].changes), -len(look[1]))):
        closer = MeasuredRules(each.changes, search.run("Checking", jobs) or ())
        tried[tried.index(each)] = closer
        if closer.sound:
            break
    sound = sorted((each for each in tried if each.sound), key=_rank)
    return Repairs(sound, [each for each in tried if not each.sound], search.untried)


def _rank(rules: MeasuredRules) -> tuple[float, ...]:
    """Sorts the better repair first."""
    loss = round(rules.measures.one_maneuver_loss / POINT)
    size, tested, faults = len(rules.changes), len(rules.matches), len(rules.faults)
    return size, -tested, faults, -loss, -rules.measures.real_choice


def _helps(rules: MeasuredRules, base: MeasuredRules, eager: bool) -> bool:
    """Whether a change did some good; or, if `eager`, made any difference."""
    if not rules.matches or not base.matches:
        return True
    same = [each.match for each in rules.matches]
    before = Measures.mean([each.measures for each in base.matches if each.match in same])
    after = rules.measures
    if eager:
        return any(abs(a - b) >= POINT for a, b in zip(after, before, strict=True))
    return (
        after.one_maneuver_loss - before.one_maneuver_loss >= POINT
        or after.real_choice - before.real_choice >= POINT
        or ("drags" in base.faults and after.turns < before.turns - 1)
    )


# Balance: rules under which choices matter and no art is too strong.


class Balance(NamedTuple):
    best: MeasuredRules  # the first that is balanced, or else the nearest
    screened: int  # how many sets of changes were tried on the arts


def find_balance(
    lab: Lab,
    base: MeasuredRules,
    repair: Changes,
    matches: Sequence[Match],
    dx: int,
    seconds: float,
) -> Balance | None:
    """Try the balanced preset, and then the best changes to the arts together with the repair.

    None if there is nothing to change, or no time.
    """
    search = RuleSearch(lab, seconds)
    tried: list[MeasuredRules] = []

    def balances(changes: Changes) -> bool:
        changed = lab.changed(changes)
        measured = search.run("Balancing the arts", measure_jobs(changed, matches, seconds))
        if not measured or not (scores := search.run("Matching the arts", duel_jobs(changed, dx))):
            return False
        duels = list(zip(changed.design.duels(dx), scores, strict=True))
        tried.append(MeasuredRules(changes, measured, duels))
        return tried[-1].balanced

    if BALANCED in lab.presets and balances(lab.presets[BALANCED]):
        return Balance(tried[-1], 1)

    # Most changes are ruled out under the rules in force, which are quicker than repaired ones.
    candidates = lab.design.rule_changes("arts", sorted(base.arts, key=base.arts.__getitem__))
    screened = []
    for changes, scores in search.in_order(
        "Matching the arts", candidates, partial(duel_jobs, dx=dx)
    ):
        if scores:
            duels = list(zip(lab.changed(changes).design.duels(dx), scores, strict=True))
            screened.append(MeasuredRules(changes, (), duels))
    # Of those that balance, the smallest stays first.
    screened.sort(key=lambda each: max(each.best_art_score, MOST_FOR_AN_ART))
    for each in screened[:_BALANCES_TRIED]:
        if balances({**repair, **each.changes}):
            return Balance(tried[-1], len(screened))
    nearest = min(tried, key=lambda each: (not each.sound, each.best_art_score), default=None)
    return Balance(nearest, len(screened)) if nearest else None


# Room: rules under which each of a style's maneuvers can have a use.


class Room(TypedDict):
    """How far the rules fall short of room for a style, and what would make more."""

    places: int  # how many of his maneuvers can have a use, each keeping its character
    maneuvers: int  # how many he can play
    changes: Changes  # the first that makes most room; empty if none that was tried helps
    preset: str | None  # that makes just those changes
    places_then: int
    maneuvers_then: int
    untried: list[Changes]  # too large for the time allowed


class RoomCheck(NamedTuple):
    has_room: bool | None = None  # None if it was not checked
    room: Room | None = None  # only if there is too little


def check_room(lab: Lab, matches: Sequence[Match], seconds: float) -> RoomCheck:
    """Whether each of YOU's named maneuvers could have a use, as far as `seconds` can tell."""
    if lab.design.subject != "style":  # a table's columns can always be raised
        return RoomCheck()
    search = RuleSearch(lab, inf if lab.no_limit else seconds)

    def plan(changed: Lab) -> list[Job[dict[Move, Use]]]:
        return [Job(_free_uses, changed, match, _ROOM_SOLVES) for match in matches]

    def places(candidates: Iterable[Changes]) -> Iterator[tuple[Changes, int, int]]:
        for changes, uses in search.in_order("Finding the useful moves", candidates, plan):
            if uses:
                yield changes, *count_places(lab.changed(changes), matches, over_foes(uses))

    if (now := next(places([{}]), None)) is None:
        return RoomCheck()
    _, found, wanted = now
    if found == wanted:
        return RoomCheck(has_room=True)
    presets = list(lab.presets.values())
    others = [each for each in lab.design.rule_changes("room") if each not in presets]
    best, found_then, wanted_then = now
    for changes, more, among in places([*presets, *others]):
        if among - more < wanted_then - found_then:
            best, found_then, wanted_then = changes, more, among
        if more == among:
            break
    room = Room(
        places=found,
        maneuvers=wanted,
        changes=best,
        preset=lab.preset_for(best),
        places_then=found_then,
        maneuvers_then=wanted_then,
        untried=[] if found_then == wanted_then else search.untried,
    )
    return RoomCheck(False, room)


def _free_uses(lab: Lab, match: Match) -> dict[Move, Use]:
    return free_uses(lab, lab.referee(match))
