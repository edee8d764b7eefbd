"""Rough cells and quick replies where many stand, as if the harms to the fighters simply added up.

Each fighter gets a table of what each amount of damage to him alone does to the log-odds. One
member's change of order then touches only two tables: his own, and his target's.
"""

import math
from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import (
    CONDITION,
    GOING,
    HT_LEFT,
    KIND,
    LEAVES,
    LEFT,
    PLACES,
    RIPOSTE,
    TO_HT,
    WON,
    Array,
    BrawlRules,
)
from solver.kernels.brawl.cells import CellRoom
from solver.kernels.brawl.turn import (
    blow,
    copy_rows,
    drop_if_spent,
    menu_of,
    option_of,
    places_of,
    settle,
    standing,
    target_of,
)
from solver.kernels.brawl.value import Values, log_odds, logistic
from solver.kernels.compiler import inlined

_PLAIN, _FORCED, _HAMPERED = range(3)
_MEAN, _VARIANCE = range(2)
_DECISIVE = 3.0  # how far past the present log-odds an ending is taken to lie


class RoughRoom(NamedTuple):
    """Scratch for one thread. A loss is in log-odds, and to the side of the fighter named."""

    losses: Array  # [_PLAIN or _FORCED, place, damage], [_HAMPERED, place, condition]
    threats: Array  # [team move, victim, the option on his menu, _MEAN or _VARIANCE]: of his loss
    exposure: Array  # [place, option on his menu]: what he loses to the foe's mix
    guards: Array  # the same: how often the foe's mix has him play it
    gains: Array  # [option on a striker's menu]
    menus: Array  # [place]: the start and length of his menu
    amounts: Array  # the ways that several blows can add up on one victim
    chances: Array


def rough_room(rules: BrawlRules, moves: int) -> RoughRoom:
    width = rules.entrances.shape[1] - 1
    longest = max(int(rules.unhurt[:, LEFT].max()) + 1, len(rules.fading))
    options = int((rules.menus[:, :, 0, 1] - rules.menus[:, :, 0, 0]).max())
    return RoughRoom(
        losses=np.empty((3, width, longest)),
        threats=np.empty((moves, width, options, 2)),
        exposure=np.empty((width, options)),
        guards=np.empty((width, options)),
        gains=np.empty(options),
        menus=np.empty((width, 2), np.int64),
        amounts=np.empty(longest, np.int64),
        chances=np.empty(longest),
    )


@inlined
def weigh_harms(
    rules: BrawlRules,
    values: Values,
    position: Array,
    struck: Array,
    cells: CellRoom,
    room: RoughRoom,
) -> float:
    """Fill the tables of losses. Each side's suppose that the other has fared as in `struck`.

    Returns the log-odds with no harm done, if `struck` is the position itself.
    """
    after, unharmed = cells.after, 0.0
    for place in range(len(position) - 1):
        room.menus[place, 1] = 0
        if not position[place, LEFT]:
            continue
        first, stop = menu_of(rules, position, place)
        room.menus[place, 0], room.menus[place, 1] = first, stop - first
        side = int(place >= rules.split)
        start, stop = places_of(rules, position, 1 - side)
        foes = struck if standing(struck, start, stop) else position
        for table in range(_HAMPERED, -1, -1):
            for amount in range(_amounts(rules, values, position, place, table)):
                copy_rows(position, after, 0, len(position))
                copy_rows(foes, after, start, stop)
                if table == _HAMPERED:
                    after[place, CONDITION] = amount
                else:
                    after[place, LEFT] -= amount
                    after[place, HT_LEFT] -= amount if table == _FORCED else 0
                drop_if_spent(after, place)
                ending = settle(rules, after)
                if ending == GOING:
                    later = log_odds(rules, values, after, cells.sums)
                elif ending == WON:
                    later = max(unharmed, 0) + _DECISIVE
                else:
                    later = min(unharmed, 0) - _DECISIVE
                if amount == 0:
                    unharmed = later
                room.losses[table, place, amount] = later - unharmed if side else unharmed - later
                cells.work[0] += 18 * len(position)
    return unharmed


@inlined
def _amounts(rules: BrawlRules, values: Values, position: Array, place: int, table: int) -> int:
    """How much of a fighter's table the rules in force can need."""
    if table == _HAMPERED:
        return len(rules.fading)
    if table == _FORCED and not values.row_of[position[place, KIND], HT_LEFT, 1]:
        return 0
    return int(position[place, LEFT]) + 1


@inlined
def note_move(
    rules: BrawlRules, position: Array, side: int, plans: Array, number: int, room: RoughRoom
) -> int:
    """Work out the threats of one of a side's team moves. Returns the work."""
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    plan, work = plans[number], 0
    for victim in range(foes[0], foes[1]):
        for on_menu in range(room.menus[victim, 1]):
            guard = np.uint32(room.menus[victim, 0] + on_menu)
            count = _pile_up(rules, position, victim, guard, plan, friends, -1, room)
            mean = square = 0.0
            for way in range(count):
                loss = room.losses[_PLAIN, victim, room.amounts[way]]
                mean += room.chances[way] * loss
                square += room.chances[way] * loss * loss
            room.threats[number, victim, on_menu, _VARIANCE] = square - mean * mean
            for place in range(friends[0], friends[1]):
                if position[place, LEFT] and target_of(plan[place]) == victim:
                    own = option_of(plan[place])
                    mean += _side_effects(rules, position, place, own, victim, guard, room)
            room.threats[number, victim, on_menu, _MEAN] = mean
            work += 20 + 8 * count
    return work


@inlined
def rough_score(
    split: int,
    unharmed: float,
    plans: Array,
    side: int,
    number: int,
    weights: Array,
    cells: Array,
    room: RoughRoom,
) -> float:
    """As `true_score`, for team moves that are noted.

    The log-odds after the turn are taken to be normal. Their spread draws the score towards even,
    so the side that is behind likes a gamble.
    """
    total = 0.0
    for other in range(len(weights)):
        if weights[other] <= 0:
            continue
        mean, variance = unharmed, 0.0
        for place in range(len(room.menus)):
            if room.menus[place, 1]:
                own, theirs = (number, other) if (place >= split) == side else (other, number)
                guard = np.uint32(option_of(plans[own, place]) - room.menus[place, 0])
                loss = room.threats[theirs, place, guard, _MEAN]
                mean += loss if place >= split else -loss
                variance += room.threats[theirs, place, guard, _VARIANCE]
        cells[other] = logistic(mean / math.sqrt(1 + math.pi / 8 * variance))
        total += weights[other] * cells[other]
    return total


@inlined
def face_mix(
    rules: BrawlRules, position: Array, side: int, plans: Array, weights: Array, room: RoughRoom
) -> None:
    """Sum up the other side's mix of noted moves, so that a reply need not go through them."""
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    for place in range(len(room.menus)):
        for option in range(room.menus[place, 1]):
            room.exposure[place, option] = room.guards[place, option] = 0.0
    for number in range(len(weights)):
        weight = weights[number]
        if weight <= 0:
            continue
        for place in range(friends[0], friends[1]):
            for option in range(room.menus[place, 1]):
                room.exposure[place, option] += weight * room.threats[number, place, option, _MEAN]
        for place in range(foes[0], foes[1]):
            if room.menus[place, 1]:
                guard = plans[number, place] // PLACES - room.menus[place, 0]
                room.guards[place, guard] += weight


@inlined
def improve_roughly(
    rules: BrawlRules, position: Array, side: int, place: int, plan: Array, room: RoughRoom
) -> int:
    """Give one member of a plan his best order against the mix that it faces. Returns the work."""
    first, options = room.menus[place, 0], room.menus[place, 1]
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    best, top, work = plan[place], -np.inf, 0
    for target in range(foes[0], foes[1]):
        if not position[target, LEFT]:
            continue
        for number in range(options):
            room.gains[number] = -room.exposure[place, number]
        for guard in range(room.menus[target, 1]):
            share = room.guards[target, guard]
            if share == 0:
                continue
            his = np.uint32(room.menus[target, 0] + guard)
            count = _pile_up(rules, position, target, his, plan, friends, place, room)
            without = _mean_loss(position, target, count, 0, room)
            for number in range(options):
                own = np.uint32(first + number)
                chance, points = blow(rules, own, his)
                gain = chance * (_mean_loss(position, target, count, points, room) - without)
                gain += _side_effects(rules, position, place, own, target, his, room)
                room.gains[number] += share * gain
            work += 30 + options * (5 + 2 * count)
        for number in range(options):
            if room.gains[number] > top:
                best, top = (first + number) * PLACES + target, room.gains[number] + 1e-9
    plan[place] = best
    return work


@inlined
def _pile_up(
    rules: BrawlRules,
    position: Array,
    victim: int,
    guard: np.uint32,
    plan: Array,
    strikers: tuple[int, int],
    but: int,
    room: RoughRoom,
) -> int:
    """List the totals that a plan's blows, but for one striker's, can do to a victim."""
    amounts, chances, count = room.amounts, room.chances, 1
    amounts[0], chances[0] = 0, 1.0
    for place in range(*strikers):
        if place == but or not position[place, LEFT] or target_of(plan[place]) != victim:
            continue
        chance, points = blow(rules, option_of(plan[place]), guard)
        # The totals are kept in rising order, and the highest is moved first.
        for old in range(count - 1, -1, -1):
            total, moved = min(amounts[old] + points, position[victim, LEFT]), chances[old] * chance
            chances[old] -= moved
            new = old
            while new < count and amounts[new] < total:
                new += 1
            if new == count or amounts[new] != total:
                for later in range(count, new, -1):
                    amounts[later], chances[later] = amounts[later - 1], chances[later - 1]
                amounts[new], chances[new], count = total, 0.0, count + 1
            chances[new] += moved
    return count


@inlined
def _mean_loss(position: Array, victim: int, count: int, more: int, room: RoughRoom) -> float:
    """From the totals just listed, with so many more points on top."""
    loss, left = 0.0, position[victim, LEFT]
    for way in range(count):
        total = np.uint32(min(room.amounts[way] + more, left))
        loss += room.chances[way] * room.losses[_PLAIN, victim, total]
    return loss


@inlined
def _side_effects(
    rules: BrawlRules,
    position: Array,
    striker: int,
    option: np.uint32,
    victim: int,
    guard: np.uint32,
    room: RoughRoom,
) -> float:
    """What a blow gains beyond its damage, by a condition or on HT, less what a riposte costs."""
    options, losses = rules.options, room.losses
    if not (options[option, LEAVES] | options[option, TO_HT] | options[guard, RIPOSTE]):
        return 0.0
    chance, points = blow(rules, option, guard)
    gain = losses[_HAMPERED, victim, options[option, LEAVES]]
    if options[option, TO_HT]:
        points = min(points, position[victim, LEFT])
        gain += losses[_FORCED, victim, points] - losses[_PLAIN, victim, points]
    riposte = min(options[guard, RIPOSTE], position[striker, LEFT])
    return float(chance * gain - (1 - chance) * losses[_PLAIN, striker, riposte])
