"""A quick best reply where many stand, as if harm to one fighter did not change another's worth.

Each fighter gets a table of what each amount of damage to him alone does to the log-odds. One
member's change of order then touches only two tables: his own, and his target's.
"""

from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import (
    CONDITION,
    FIELDS,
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
    menu_of,
    option_of,
    places_of,
    settle,
    standing,
    target_of,
)
from solver.kernels.brawl.value import Values, log_odds
from solver.kernels.compiler import compiled, inlined

_PLAIN, _FORCED, _HAMPERED = range(3)
_DECISIVE = 3.0  # how far past the present log-odds an ending is taken to lie


class RoughRoom(NamedTuple):
    losses: Array  # [_PLAIN or _FORCED, place, damage], [_HAMPERED, place, condition]: to his side
    amounts: Array  # the ways that several blows can add up on one victim
    chances: Array
    threats: Array  # [team move, victim, the option on his menu]: what he loses to it
    exposure: Array  # [place, option on his menu]: what he loses to the foe's mix
    guards: Array  # the same: how often the foe's mix has him play it
    gains: Array  # [option on a striker's menu]
    menus: Array  # [place]: the start and length of his menu


def rough_room(rules: BrawlRules, moves: int) -> RoughRoom:
    width = rules.entrances.shape[1] - 1
    longest = max(int(rules.unhurt[:, LEFT].max()) + 1, len(rules.fading))
    options = int((rules.menus[:, :, 0, 1] - rules.menus[:, :, 0, 0]).max())
    return RoughRoom(
        losses=np.empty((3, width, longest)),
        amounts=np.empty(longest, np.int64),
        chances=np.empty(longest),
        threats=np.empty((moves, width, options)),
        exposure=np.empty((width, options)),
        guards=np.empty((width, options)),
        gains=np.empty(options),
        menus=np.empty((width, 2), np.int64),
    )


@compiled
def weigh_harms(
    rules: BrawlRules,
    values: Values,
    position: Array,
    struck: Array,
    cells: CellRoom,
    room: RoughRoom,
) -> None:
    """Fill the tables of losses. Each side's suppose that the other has fared as in `struck`."""
    clock, after = len(position) - 1, cells.after
    for place in range(clock):
        room.menus[place, 1] = 0
        if not position[place, LEFT]:
            continue
        first, stop = menu_of(rules, position, place)
        room.menus[place, 0], room.menus[place, 1] = first, stop - first
        side = int(place >= rules.split)
        foes = places_of(rules, position, 1 - side)
        source = struck if standing(struck, foes[0], foes[1]) else position
        now = 0.0
        for table in range(3):
            for amount in range(_amounts(rules, values, position, place, table)):
                for row in range(clock + 1):
                    rows = source if foes[0] <= row < foes[1] else position
                    for field in range(FIELDS):
                        after[row, field] = rows[row, field]
                _harm(after[place], table, amount)
                ending = settle(rules, after)
                if ending == GOING:
                    later = log_odds(rules, values, after, cells.sums)
                else:
                    later = max(now, 0) + _DECISIVE if ending == WON else min(now, 0) - _DECISIVE
                now = now if amount else later
                room.losses[table, place, amount] = later - now if side else now - later
                cells.work[0] += 18 * len(position)


@inlined
def _amounts(rules: BrawlRules, values: Values, position: Array, place: int, table: int) -> int:
    """How much of a fighter's table the rules in force can need."""
    if table == _HAMPERED:
        return len(rules.fading)
    if table == _FORCED and not values.row_of[position[place, KIND], HT_LEFT, 1]:
        return 0
    return int(position[place, LEFT]) + 1


@inlined
def _harm(fighter: Array, table: int, amount: int) -> None:
    if table == _HAMPERED:
        fighter[CONDITION] = amount
        return
    fighter[LEFT] -= amount
    forced = amount if table == _FORCED else 0
    fighter[HT_LEFT] = min(fighter[HT_LEFT] - forced, fighter[LEFT])
    if fighter[HT_LEFT] <= 0:
        for field in range(FIELDS):
            fighter[field] = 0


@inlined
def note_move(
    rules: BrawlRules, position: Array, side: int, plans: Array, number: int, room: RoughRoom
) -> None:
    """Work out the threats of one of a side's team moves."""
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    for victim in range(foes[0], foes[1]):
        for guard in range(room.menus[victim, 1]):
            option = np.uint32(room.menus[victim, 0] + guard)
            loss = _loss_to(rules, position, victim, option, plans[number], friends, room)
            room.threats[number, victim, guard] = loss


@inlined
def rough_cell(rules: BrawlRules, plans: Array, row: int, column: int, room: RoughRoom) -> float:
    """What the first side gains in log-odds, when two noted team moves meet."""
    gain = 0.0
    for place in range(len(room.menus)):
        if not room.menus[place, 1]:
            continue
        if place < rules.split:
            gain -= room.threats[column, place, _on_menu(plans[row], place, room)]
        else:
            gain += room.threats[row, place, _on_menu(plans[column], place, room)]
    return gain


@inlined
def _on_menu(plan: Array, place: int, room: RoughRoom) -> np.uint32:
    return np.uint32(option_of(plan[place]) - room.menus[place, 0])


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
        if weights[number] <= 0:
            continue
        for place in range(friends[0], friends[1]):
            for option in range(room.menus[place, 1]):
                room.exposure[place, option] += (
                    weights[number] * room.threats[number, place, option]
                )
        for place in range(foes[0], foes[1]):
            if room.menus[place, 1]:
                room.guards[place, _on_menu(plans[number], place, room)] += weights[number]


@inlined
def rough_merit(
    rules: BrawlRules, position: Array, side: int, plan: Array, room: RoughRoom
) -> float:
    """What a side gains in log-odds by a team move, against the mix that it faces."""
    friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
    merit = 0.0
    for place in range(friends[0], friends[1]):
        if room.menus[place, 1]:
            merit -= room.exposure[place, _on_menu(plan, place, room)]
    for victim in range(foes[0], foes[1]):
        for guard in range(room.menus[victim, 1]):
            share = room.guards[victim, guard]
            if share > 0:
                option = np.uint32(room.menus[victim, 0] + guard)
                merit += share * _loss_to(rules, position, victim, option, plan, friends, room)
    return merit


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
def _loss_to(
    rules: BrawlRules,
    position: Array,
    victim: int,
    guard: np.uint32,
    plan: Array,
    strikers: tuple[int, int],
    room: RoughRoom,
) -> float:
    """What a fighter with this guard loses to all who attack him."""
    count = _pile_up(rules, position, victim, guard, plan, strikers, -1, room)
    loss = _mean_loss(position, victim, count, 0, room)
    for place in range(*strikers):
        if position[place, LEFT] and target_of(plan[place]) == victim:
            loss += _side_effects(
                rules, position, place, option_of(plan[place]), victim, guard, room
            )
    return loss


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
