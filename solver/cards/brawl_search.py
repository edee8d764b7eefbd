"""Search for a brawl's card: copy the solver's play, and then change one entry at a time.

Work is counted and never timed, so the same fight always gives the same card.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, TypeVar, get_args

import numpy as np

from payoffs.system.brawl import Array
from solver.cards.brawl_plan import (
    AIM,
    FACES,
    ORDER,
    SHARE,
    WEAK_AT,
    Entry,
    Orders,
    Plan,
    Sides,
    Standing,
    When,
)
from solver.cores import in_threads
from solver.fights.dice_ranges import apportion

T = TypeVar("T")

_SPREAD = 4  # maneuvers tried from end to end of a kind's list, beside those next to the table's
_MOST_MIXED = 3  # results in one table
_ENOUGH_TURNS = 20  # of the solver's, to draft a line from


def line_count(sides: Sides, plan: Plan) -> int:
    """How many lines a plan takes on the card."""
    on_targets = plan[WEAK_AT] is not None, plan[SHARE] is not None, any(plan[AIM])
    return len(sides.foe_waves) + sum(on_targets) + len(_lines(plan))


def _lines(plan: Plan) -> list[Entry]:
    """The monsters' lines that a plan has."""
    return [entry for entry in plan if entry.what in get_args(When) and plan[entry] is not None]


def spare_lines(plan: Plan) -> list[Entry]:
    """Those of them that it could do without."""
    return [line for line in _lines(plan) if line.what not in ("fresh", "hampered")]


def imitations(sides: Sides, now: Standing, played: Orders) -> list[Plan]:
    """Plans that copy what the solver played in some positions: with few lines, and with all."""
    plan = dict(sides.plain_plan())
    if sides.foe_waves:
        plan |= _copied_targets(sides, plan, now, played.targets)
    plans = []
    for wanted in (("duel",), ("duel", "against", "finish"), get_args(When)):
        plans.append(dict(plan))
        for number, kind in enumerate(sides.kinds):
            left, maneuvers = now.is_up[:, kind.members, None], played.maneuvers[:, kind.members]
            for line in sides.lines[number]:
                if line.what in wanted or plan[line] is not None:
                    fits = left & sides.fits(plan, line, now, played.targets)
                    counts = np.bincount(maneuvers[fits], minlength=len(kind.maneuvers))
                    options = sides.options(line)
                    if counts[options].sum() >= _ENOUGH_TURNS:
                        plans[-1][line], left = _table(options, counts[options]), left & ~fits
    return plans


def _copied_targets(sides: Sides, plan: Plan, now: Standing, targets: Array) -> Plan:
    """The entries on targets that give the solver's targets most often."""
    has_choice = (now.foe_left > 0).sum(axis=1, keepdims=True) > 1
    counted = now.is_up & has_choice
    blows = np.bincount(targets[counted][:, 0], minlength=len(sides.foes))
    chances = np.maximum(1, ((now.foe_left > 0) & has_choice).sum(axis=0))
    plan = {**plan, ORDER: tuple(np.argsort(-blows / chances, kind="stable").tolist())}

    def by_aim(weak_at: int | None, share: int | None) -> Array:
        """[aim, position]: how many monsters have the solver's target."""
        own = sides.targets({**plan, WEAK_AT: weak_at, SHARE: share, AIM: _aims(sides)}, now)
        found: Array = ((own == targets) & counted[..., None]).sum(axis=1).T
        return found

    def fit(weak_at: int | None, share: int | None) -> float:
        """The matches by the best aim for each position, and by the first."""
        matches = by_aim(weak_at, share)
        return float(matches.max(axis=0).sum() + matches[0].sum())

    share = max([None, *_shares(sides)], key=lambda share: fit(None, share))
    weak_at = max([None, *_marks(sides.foe_size)], key=lambda weak_at: fit(weak_at, share))
    nearest = by_aim(weak_at, share).argmax(axis=0)[counted.any(axis=1)]
    aim = _table(_aims(sides), np.bincount(nearest, minlength=len(_aims(sides))))
    return {ORDER: plan[ORDER], WEAK_AT: weak_at, SHARE: share, AIM: aim}


def _table(results: Sequence[T], counts: Array) -> tuple[T, ...]:
    """The commonest results on a d6, each on about its share of the faces."""
    main = np.argsort(-counts, kind="stable")[:_MOST_MIXED]
    shares = counts[main] + 1e-9
    faces = apportion((shares / shares.sum()).tolist(), FACES)
    return tuple(results[place] for place in np.repeat(main, faces))


def improved(
    sides: Sides,
    plan: Plan,
    score: Callable[[Plan], float],
    line_cost: float,
    room: int,
    tries: int,
) -> Plan:
    """A plan of at most `room` lines, after a change to each entry or about so many `tries`.

    A line, or two more results in the tables, must add `line_cost` to the score of an even fight.
    """
    known: dict[tuple[Any, ...], float] = {}
    # In a lopsided fight every gain is small, so a line is let off with less.
    chance = min(max(score(plan), 0.02), 0.98)
    line_cost *= math.sqrt(4 * chance * (1 - chance))

    def merit(plan: Plan) -> float:
        if (key := tuple(plan.values())) not in known:
            results = sum(len(set(plan[entry])) - 1 for entry in [AIM, *_lines(plan)])
            known[key] = score(plan) - line_cost * (line_count(sides, plan) + results / 2)
        return known[key]

    for entry in _entries(sides, plan):
        if len(known) > tries:
            break
        others = [each for each in _changed(sides, plan, entry) if line_count(sides, each) <= room]
        in_threads(merit, others)
        plan = max([plan, *others], key=merit)
    return plan


def _entries(sides: Sides, plan: Plan) -> list[Entry]:
    """The entries that can matter, those that matter most first."""
    on_targets = ["order", "aim", "share", "weak_at"] if sides.foe_waves else []
    ranked = [
        "fresh",
        *on_targets,
        "hurt",
        "hurt_at",
        "finish",
        "finish_at",
        "duel",
        "alone",
        "against",
        "hampered",
    ]
    return [entry for what in ranked for entry in plan if entry.what == what]


def _changed(sides: Sides, plan: Plan, entry: Entry) -> list[Plan]:
    """The plan with each other value that is worth trying for one entry."""
    now = plan[entry]
    values: Iterable[Any]
    if entry == ORDER:
        values = _other_orders(now, sides.foe_waves)
    elif entry == AIM:
        values = _other_tables(now, _aims(sides))
    elif entry == SHARE:
        values = [None, *_shares(sides, now)]
    elif entry == WEAK_AT:
        values = [None, *_marks(sides.foe_size, now)]
    elif entry.what == "hurt_at":
        has_line = plan[entry._replace(what="hurt")] is not None
        values = _marks(sides.kinds[entry.kind].drops_at, now) if has_line else ()
    elif entry.what == "finish_at":
        has_line = plan[entry._replace(what="finish")] is not None
        values = _marks(sides.foe_size, now) if has_line else ()
    else:
        table = now or plan[Entry("fresh", entry.kind)]
        maneuvers = _worth_trying(sides.options(entry), table)
        values = list(_other_tables(table, maneuvers))
        if now is None and entry.what != "hurt":  # a new line starts with no roll
            values = [(maneuver,) * FACES for maneuver in maneuvers]
        if entry.what not in ("fresh", "hampered"):
            values.insert(0, None)
    plans: list[Plan] = [{**plan, entry: value} for value in dict.fromkeys(values) if value != now]
    duel = Entry("duel", entry.kind)
    if entry.what == "fresh" and plan[duel] is None and len(set(now)) == 1:
        # A foe who has the look sees through a roll, so in a duel the old play may well be better.
        plans += [{**each, duel: now} for each in plans if len(set(each[entry])) > 1]
    return plans


def _marks(full: int, now: int | None = None) -> list[int]:
    """Amounts of damage to try as a bound: shares of what drops him, and those near the present."""
    marks = {full * fifths // 5 for fifths in range(1, 5)} | {full - 1}
    if now is not None:
        marks |= {now - 2, now - 1, now + 1, now + 2}
    return sorted(mark for mark in marks if 0 < mark < full)


def _other_orders(order: tuple[int, ...], waves: list[list[int]]) -> Iterator[tuple[int, ...]]:
    """An order of targets with one foe moved to the front, to the back, or past the next."""
    for wave in waves:
        own, rest = [f for f in order if f in wave], [f for f in order if f not in wave]
        for foe in own:
            others = [other for other in own if other != foe]
            for place in (0, own.index(foe) + 1, len(own)):
                yield (*others[:place], foe, *others[place:], *rest)


def _aims(sides: Sides) -> list[int]:
    """The places in the order of targets that a roll may pick."""
    return list(range(min(max(map(len, sides.foe_waves)), _MOST_MIXED)))


def _shares(sides: Sides, now: int | None = None) -> list[int]:
    """Points to try as one attacker's share: those that put 1, 2, 3 or more on a fresh foe."""
    if sides.most_monsters == 1:
        return []
    shares = {-(-sides.foe_size // gang) for gang in range(1, sides.most_monsters + 3)}
    return sorted(shares | {now - 1, now + 1} - {0} if now else shares)


def _worth_trying(options: list[int], table: tuple[int, ...]) -> list[int]:
    """A few maneuvers from all-out attack to all-out defense, and those next to the table's own."""
    last = len(options) - 1
    spread = {round(last * step / (_SPREAD - 1)) for step in range(_SPREAD)}
    near = {options.index(own) + step for own in table for step in (-1, 0, 1)}
    return [options[place] for place in sorted(spread | near) if 0 <= place <= last]


def _other_tables(table: tuple[T, ...], results: Sequence[T]) -> Iterator[tuple[T, ...]]:
    """A table with one result on every face or on its last faces, turned round, or a face moved.

    Each result keeps one run of faces, so that it reads as a range.
    """
    tables = [table[::-1]]
    for result in results:
        tables += [(result,) * FACES, (*table[:-2], result, result)]
    for face, (one, other) in enumerate(pairwise(table)):
        tables += [(*table[:face], each, each, *table[face + 2 :]) for each in (one, other)]
    for each in tables:
        runs = [result for result, _ in groupby(each)]
        if len(runs) == len(set(runs)) <= _MOST_MIXED:
            yield each
