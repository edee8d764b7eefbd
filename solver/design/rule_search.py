"""The search over rule changes, and what it is used to find: repairs, balance and room."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, combinations
from math import inf
from typing import TypedDict

from payoffs.system.design import Changes
from payoffs.text.errors import SizeupError
from solver.design.lab import BALANCED, POINT, REPAIRED, Lab, Match
from solver.design.measures import (
    MEASURE_SOLVES,
    MOST_FOR_AN_ART,
    RuleSet,
    art_scores,
    match_arts,
    means,
    measure_rules,
    proved,
)
from solver.design.style_search import USE_SOLVES, count_places, free_uses
from solver.design.verdicts import over_foes
from solver.progress import progress

_LEAST_SECONDS, _MOST_SECONDS = 3, 120  # that a search for a repair, or for balance, may take
_AUDITS = 12  # between those, it may take as long as measuring the rules in force so often
_GLANCE, _LOOK = 0.01, 0.35  # shares of that time: for each rule set, and for the best
_BALANCES_TRIED = 3  # together with the repair


class RuleSearch:
    """Goes through changes to a lab's rules until its `seconds` are spent.

    Work is counted in estimated seconds, never timed, so that any machine gives the same answer.
    """

    def __init__(self, lab: Lab, seconds: float, cost: Callable[[Lab], float]) -> None:
        """`cost` gives the seconds that it takes to try a lab's rules."""
        self._lab, self._cost = lab, cost
        self._seconds = inf if lab.no_limit else seconds
        self.untried: list[Changes] = []  # too large for the time that was left

    def through(
        self, label: str, candidates: Iterable[Changes], quickest_first: bool = False
    ) -> Iterator[Changes]:
        """Each candidate that there is time to try, for as long as the caller wants more."""
        priced = []
        for changes in candidates:
            with suppress(SizeupError):  # a step out of range, or against another rule
                priced.append((self._cost(self._lab.changed(changes)), changes))
        if quickest_first:
            priced.sort(key=lambda each: each[0])
        with progress(label, len(priced)) as advance:
            for cost, changes in priced:
                if cost > self._seconds:
                    self.untried.append(changes)
                else:
                    self._seconds -= cost
                    yield changes
                advance(1)


def _allowance(lab: Lab, matches: Sequence[Match]) -> float:
    """The seconds that a search on these matches may take."""
    usual = _AUDITS * lab.seconds(matches, MEASURE_SOLVES)
    return inf if lab.no_limit else min(max(usual, _LEAST_SECONDS), _MOST_SECONDS)


def _quickest(lab: Lab, matches: Sequence[Match], seconds: float) -> list[Match]:
    """The quickest matches that can be measured in the time, but one at least."""
    costs = {match: lab.seconds([match], MEASURE_SOLVES) for match in matches}
    ranked = sorted(costs, key=costs.__getitem__)
    count = bisect(list(accumulate(costs[match] for match in ranked)), seconds)
    return [match for match in matches if match in ranked[: max(1, count)]]


class Repairs(TypedDict):
    """The smallest changes that make choices matter."""

    repairs: list[RuleSet]  # the smallest first, then the best tried, then the strongest
    failures: list[RuleSet]
    untried: list[Changes]  # too large for the time allowed


def find_repairs(lab: Lab, base: RuleSet, matches: Sequence[Match]) -> Repairs:
    """Glance at each rule one step away, and at every two steps that helped at all.

    Then look closer at the best, until one holds.
    """
    seconds = _allowance(lab, matches)

    def fitting(changes: Changes, share: float) -> list[Match]:
        return _quickest(lab.changed(changes), matches, share * seconds)

    def glance_cost(changed: Lab) -> float:
        return changed.seconds(_quickest(changed, matches, _GLANCE * seconds), MEASURE_SOLVES)

    search = RuleSearch(lab, (1 - _LOOK) * seconds, glance_cost)

    def glance_at(label: str, candidates: Iterable[Changes]) -> list[RuleSet]:
        every = search.through(label, candidates, quickest_first=True)
        return [measure_rules(lab, changes, fitting(changes, _GLANCE)) for changes in every]

    def helps(rules: RuleSet) -> bool:
        """Whether a change did some good; or, if `eager`, made any difference."""
        if not rules["matches"] or not base["matches"]:
            return True
        same = [base["matches"][matches.index(m)] for m in fitting(rules["changes"], _GLANCE)]
        before, after = means(same), means(rules["matches"])
        moved = {key: after[key] - before[key] for key in after}
        if eager:
            return max(map(abs, moved.values())) >= POINT
        shorter = "drags" in base["faults"] and moved["turns"] < -1
        return shorter or max(moved["one_maneuver_loss"], moved["real_choice"]) >= POINT

    tried = glance_at("Trying one change", lab.design.rule_changes("choices"))
    # With time to spare, or no repair in hand, any change that made a difference is paired.
    spare = lab.seconds(matches, MEASURE_SOLVES) <= _GLANCE * seconds
    eager = spare or not any(each["sound"] for each in tried)
    lively = [each["changes"] for each in tried if helps(each)]
    pairs: list[Changes] = [{**a, **b} for a, b in combinations(lively, 2) if a.keys() != b.keys()]
    preset = lab.presets.get(REPAIRED)
    if preset and preset not in [*pairs, *(each["changes"] for each in tried), *search.untried]:
        pairs.append(preset)
    tried += glance_at("Trying two changes", pairs)

    hopeful = sorted((each for each in tried if each["sound"]), key=_rank)
    hopeful.sort(key=lambda each: (len(each["changes"]), -len(fitting(each["changes"], _LOOK))))
    for each in hopeful:
        if len(more := fitting(each["changes"], _LOOK)) > each["matches_tried"]:
            each.update(measure_rules(lab, each["changes"], more))
        if each["sound"]:
            break
    return Repairs(
        repairs=sorted((each for each in tried if each["sound"]), key=_rank),
        failures=[each for each in tried if not each["sound"]],
        untried=search.untried,
    )


def _rank(rules: RuleSet) -> tuple[float, ...]:
    """Sorts the better repair first."""
    found = means(rules["matches"])
    size, tested, faults = len(rules["changes"]), rules["matches_tried"], len(rules["faults"])
    return size, -tested, faults, -round(found["one_maneuver_loss"] / POINT), -found["real_choice"]


class Balance(RuleSet):
    """Rules under which choices matter and no art is too strong."""

    found: bool  # or else these are only the nearest
    screened: int  # how many sets of changes were tried on the arts


def find_balance(
    lab: Lab, base: RuleSet, repair: Changes, matches: Sequence[Match], dx: int
) -> Balance | None:
    """Try the balanced preset, and then the best changes to the arts together with the repair.

    None if there is nothing to change, or no time.
    """
    seconds, screened = _allowance(lab, matches), []

    def arts_cost(changed: Lab) -> float:
        return changed.seconds((Match(*duel.fighters) for duel in changed.design.duels(dx)), 1)

    def candidates() -> Iterator[Changes]:
        if BALANCED in lab.presets:
            yield lab.presets[BALANCED]
        # Most changes are ruled out under the rules in force, which are quicker than repaired ones.
        steps = lab.design.rule_changes("arts", sorted(base["arts"], key=base["arts"].__getitem__))
        for changes in RuleSearch(lab, seconds, arts_cost).through("Matching the arts", steps):
            if arts := art_scores(match_arts(lab.changed(changes), dx)):
                screened.append((max(*arts.values(), MOST_FOR_AN_ART), changes))
        screened.sort(key=lambda each: each[0])  # of those that balance, the smallest stays first
        for _, changes in screened[:_BALANCES_TRIED]:
            yield {**repair, **changes}

    tried = []
    for changes in candidates():
        rules = measure_rules(lab, changes, _quickest(lab.changed(changes), matches, seconds), dx)
        if rules["arts"]:
            if rules["sound"] and "arts" not in rules["faults"]:
                return {**rules, "found": True, "screened": len(screened)}
            tried.append(rules)
    if not tried:
        return None
    nearest = min(tried, key=lambda each: (not each["sound"], max(each["arts"].values())))
    return {**nearest, "found": False, "screened": len(screened)}


class Room(TypedDict):
    """How far the rules fall short of room for a style, and what would make more."""

    places: int  # how many of his maneuvers can have a use, each keeping its character
    maneuvers: int  # how many he can play
    changes: Changes  # the first that makes most room; empty if none that was tried helps
    preset: str | None  # that makes just those changes
    places_then: int
    maneuvers_then: int
    untried: list[Changes]  # too large for the time allowed


def check_room(
    lab: Lab, matches: Sequence[Match], seconds: float
) -> tuple[bool | None, Room | None]:
    """Whether each of YOU's named maneuvers could have a use, and if not, the Room.

    It gives None for what `seconds` are too few to tell.
    """
    if lab.design.subject != "style":  # a table's columns can always be raised
        return None, None
    search = RuleSearch(lab, seconds, lambda changed: changed.seconds(matches, USE_SOLVES))

    def places(candidates: Iterable[Changes]) -> Iterator[tuple[Changes, int, int]]:
        for changes in search.through("Looking for room", candidates):
            changed = lab.changed(changes)
            if uses := proved(changed, "Finding the useful moves", free_uses, matches, USE_SOLVES):
                yield changes, *count_places(changed, matches, over_foes(uses))

    if (now := next(places([{}]), None)) is None:
        return None, None
    _, found, wanted = now
    if found == wanted:
        return True, None
    presets = list(lab.presets.values())
    others = [each for each in lab.design.rule_changes("room") if each not in presets]
    best, found_then, wanted_then = now
    for changes, more, among in places([*presets, *others]):
        if among - more < wanted_then - found_then:
            best, found_then, wanted_then = changes, more, among
        if more == among:
            break
    return False, Room(
        places=found,
        maneuvers=wanted,
        changes=best,
        preset=lab.preset_for(best),
        places_then=found_then,
        maneuvers_then=wanted_then,
        untried=[] if found_then == wanted_then else search.untried,
    )
