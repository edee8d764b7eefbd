"""One turn on the arrays of `payoffs.system.brawl`, and the dice that the search rolls."""

import numpy as np

from payoffs.system.brawl import (
    BANK,
    BOTH_DOWN,
    CLAIM,
    CONDITION,
    FIELDS,
    GOING,
    GUARD,
    HT_LEFT,
    KIND,
    LEAVES,
    LEFT,
    LOST,
    NEXT_BANK,
    OUT_OF_TIME,
    PLACES,
    RIPOSTE,
    SEES,
    STRIKE,
    TO_HT,
    TURN,
    WAVE,
    WON,
    Array,
    BrawlRules,
)
from solver.kernels.compiler import inlined


@inlined
def scramble(key: np.uint64, number: int) -> np.uint64:
    """A new key from a key and a number, with every bit stirred."""
    bits = key + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(key: np.uint64, number: int) -> float:
    """A key's random number of this place, from 0 up to 1. No thread's order can change it."""
    return float(np.int64(scramble(key, number) >> np.uint64(11))) / 2.0**53


@inlined
def key_of(position: Array) -> np.uint64:
    """A hash that stays the same when two fighters of one kind change places."""
    key = np.uint64(1)
    for place in range(len(position)):
        if position[place, LEFT]:
            packed = 0
            for field in range(FIELDS):
                packed = packed * 1024 + position[place, field]
            key += scramble(np.uint64(0), packed)
    return key


@inlined
def copy_rows(source: Array, target: Array, start: int, stop: int) -> None:
    for place in range(start, stop):
        for field in range(FIELDS):
            target[place, field] = source[place, field]


@inlined
def copy_orders(source: Array, target: Array, places: tuple[int, int]) -> None:
    for place in range(places[0], places[1]):
        target[place] = source[place]


@inlined
def places_of(rules: BrawlRules, position: Array, side: int) -> tuple[int, int]:
    """The start and stop of a side's places."""
    return (rules.split, len(position) - 1) if side else (0, rules.split)


@inlined
def standing(position: Array, start: int, stop: int) -> int:
    count = 0
    for place in range(start, stop):
        count += position[place, LEFT] > 0
    return count


@inlined
def nth_standing(position: Array, places: tuple[int, int], number: int) -> int:
    """The place of one who stands, counting round and round from 0."""
    number %= standing(position, places[0], places[1])
    place = places[0]
    while number or not position[place, LEFT]:
        number -= position[place, LEFT] > 0
        place += 1
    return place


@inlined
def menu_of(rules: BrawlRules, position: Array, place: int) -> tuple[int, int]:
    """The start and stop of a fighter's options. The first is his boldest."""
    is_duel = standing(position, 0, len(position) - 1) == 2
    kind, condition = position[place, KIND], position[place, CONDITION]
    menu = 1 + position[place, BANK] if is_duel else 0
    return rules.menus[kind, condition, menu, 0], rules.menus[kind, condition, menu, 1]


@inlined
def option_of(order: int) -> np.uint32:
    return np.uint32(order // PLACES)  # unsigned, so that indexing needs no test of its sign


@inlined
def target_of(order: int) -> np.uint32:
    return np.uint32(order % PLACES)


@inlined
def blow(rules: BrawlRules, option: np.uint32, victims_option: np.uint32) -> tuple[float, int]:
    """The chance to hit, and what a hit does."""
    strike = np.uint32(rules.options[option, STRIKE])
    guard = np.uint32(rules.options[victims_option, GUARD])
    return rules.chance[strike, guard], rules.points[strike, guard]


@inlined
def land(rules: BrawlRules, position: Array, plan: Array, hits: int, after: Array) -> None:
    """Write the position once a plan's blows have landed. `hits` has a bit for each place."""
    clock = len(position) - 1
    copy_rows(position, after, 0, clock + 1)
    for place in range(clock):
        after[place, CONDITION] = rules.fading[position[place, CONDITION]]

    strikers = first = last = 0
    for place in range(clock):  # in order, so that the later of two conditions holds
        if not position[place, LEFT]:
            continue
        strikers, first, last = strikers + 1, last, place
        option, victim = option_of(plan[place]), target_of(plan[place])
        victims_option = option_of(plan[victim])
        after[place, BANK] = rules.options[option, NEXT_BANK]
        if hits >> place & 1:
            points = blow(rules, option, victims_option)[1]
            after[victim, LEFT] -= points
            after[victim, HT_LEFT] -= points * rules.options[option, TO_HT]
            if rules.options[option, LEAVES]:
                after[victim, CONDITION] = rules.options[option, LEAVES]
        else:
            after[place, LEFT] -= rules.options[victims_option, RIPOSTE]
    if strikers == 2:
        claim = rules.options[option_of(plan[first]), CLAIM]
        after[clock, SEES] = rules.looks[claim, rules.options[option_of(plan[last]), CLAIM]]
    if rules.last_turn:
        after[clock, TURN] += 1

    for place in range(clock):
        drop_if_spent(after, place)


@inlined
def drop_if_spent(position: Array, place: int) -> None:
    """Damage goes on ST down to 1, and then on HT. One with no HT left is cleared away."""
    position[place, HT_LEFT] = min(position[place, HT_LEFT], position[place, LEFT])
    if position[place, HT_LEFT] <= 0:
        for field in range(FIELDS):
            position[place, field] = 0


@inlined
def settle(rules: BrawlRules, position: Array) -> int:
    """Let the next wave step in where one has fallen. Returns how the fight stands."""
    clock = len(position) - 1
    first_fell = standing(position, 0, rules.split) == 0
    second_fell = standing(position, rules.split, clock) == 0
    if not (first_fell or second_fell):
        return OUT_OF_TIME if 0 < rules.last_turn < position[clock, TURN] else GOING
    lost = first_fell and position[clock, WAVE] == rules.waves
    won = second_fell and position[clock, WAVE + 1] == rules.second_waves
    if lost and won:
        return BOTH_DOWN
    if lost or won:
        return WON if won else LOST

    position[clock, WAVE] += first_fell
    position[clock, WAVE + 1] += second_fell
    position[clock, TURN], position[clock, SEES] = 1, 0
    for place in range(clock):
        is_second = place >= rules.split
        if second_fell if is_second else first_fell:
            wave = position[clock, WAVE + is_second]
            copy_rows(rules.entrances[wave - 1], position, place, place + 1)
        elif position[place, LEFT]:
            for field in range(LEFT, HT_LEFT + 1):
                unhurt = rules.unhurt[position[place, KIND], field]
                position[place, field] = min(unhurt, position[place, field] + rules.rest)
            position[place, CONDITION] = position[place, BANK] = 0
    return GOING


@inlined
def drawn(weights: Array, luck: float) -> int:
    """The move of a mix on which a random number falls."""
    chosen = 0
    for number in range(len(weights)):
        if weights[number] > 0 and luck >= 0:
            chosen, luck = number, luck - weights[number]
    return chosen


@inlined
def draw_plan(
    rules: BrawlRules, position: Array, plans: Array, weights: Array, key: np.uint64, plan: Array
) -> None:
    """Roll both sides' mixes, and write the team moves that come up in `plan`."""
    for side in range(2):
        # One who has the look answers the move of the same number, so both go by one roll.
        luck = uniform(key, PLACES if position[-1, SEES] else PLACES + side)
        copy_orders(plans[drawn(weights[side], luck)], plan, places_of(rules, position, side))


@inlined
def roll(rules: BrawlRules, position: Array, plan: Array, key: np.uint64) -> tuple[int, bool]:
    """Who hits, as a bit for each place, and whether no roll could have hurt anybody."""
    hits, harmless = 0, True
    for place in range(len(position) - 1):
        if position[place, LEFT]:
            guard = option_of(plan[target_of(plan[place])])
            chance, points = blow(rules, option_of(plan[place]), guard)
            if uniform(key, place) < chance:
                hits |= 1 << place
            if chance * points > 0 or rules.options[guard, RIPOSTE]:
                harmless = False
    return hits, harmless
