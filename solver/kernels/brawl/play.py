"""One turn of many fights, with dice."""

from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import PLACES, Array, BrawlRules
from solver.kernels.brawl.cells import CellRoom
from solver.kernels.brawl.stage import Mixes
from solver.kernels.brawl.turn import (
    copy_orders,
    copy_rows,
    draw_plan,
    land,
    menu_of,
    nth_standing,
    places_of,
    roll,
    scramble,
    settle,
    standing,
    uniform,
)
from solver.kernels.brawl.value import FEW, Values, worth
from solver.kernels.compiler import compiled, inlined

# Which of a turn's random numbers does what. The first are the fighters' rolls and the mixes'.
_STRAY, _WHIM = PLACES + 2, PLACES + 4
_REHEARSALS = 32  # they leave a sixth of the dice's noise, for less than the mixes cost to find
_ANY_PLACE = 840  # every count up to 8 divides it, so a number below it picks fairly


class Turns(NamedTuple):
    """[fight]: how a turn went."""

    plans: Array
    struck: Array  # the position once the blows had landed
    after: Array  # and once the next wave had stepped in
    endings: Array
    expected: Array  # the first side's score by the values, before moves and dice were rolled
    worths: Array  # and after
    strayed: Array  # somebody tried a move outside his mix
    harmless: Array  # nobody could have been hurt


@compiled
def play_turns(
    rules: BrawlRules,
    values: Values,
    positions: Array,
    mixes: Mixes,
    at: Array,
    seeds: Array,
    which: Array,
    straying: float,
    turns: Turns,
    room: CellRoom,
) -> None:
    """Play a turn of some of the fights. `at` gives each fight's position and mixes.

    With the chance `straying` a side tries something else, so that the values learn of it.
    """
    for fight in which:
        number, plan, after = at[fight], turns.plans[fight], turns.after[fight]
        position, score = positions[number], mixes.scores[number]
        plans, weights = mixes.plans[number], mixes.weights[number]

        # The last of these turns is the real one. The others stand in for an exact score.
        is_exact = standing(position, 0, len(plan)) <= FEW and not np.isnan(score)
        rehearsals = 0 if is_exact else _REHEARSALS
        total = 0.0
        for rehearsal in range(rehearsals, -1, -1):
            key = scramble(seeds[fight], rehearsal)
            draw_plan(rules, position, plans, weights, key, plan)
            if rehearsal == 0:
                counts = mixes.counts[number]
                turns.strayed[fight] = _stray(rules, position, plans, counts, straying, key, plan)
            hits, turns.harmless[fight] = roll(rules, position, plan, key)
            land(rules, position, plan, hits, turns.struck[fight])
            copy_rows(turns.struck[fight], after, 0, len(after))
            turns.worths[fight] = worth(rules, values, after, room.sums)
            total += turns.worths[fight] if rehearsal else 0.0
        turns.expected[fight] = total / rehearsals if rehearsals else score
        copy_rows(turns.struck[fight], after, 0, len(after))
        turns.endings[fight] = settle(rules, after)
        room.work[0] += 40 * len(position) * (rehearsals + 2)


@inlined
def _stray(
    rules: BrawlRules,
    position: Array,
    plans: Array,
    counts: Array,
    chance: float,
    key: np.uint64,
    plan: Array,
) -> bool:
    """Perhaps swap a side's move for any that it weighed, and perhaps one order for any at all."""
    strayed = False
    for side in range(2):
        if uniform(key, _STRAY + side) >= chance:
            continue
        strayed, whim = True, scramble(key, _WHIM + side)
        friends, foes = places_of(rules, position, side), places_of(rules, position, 1 - side)
        copy_orders(plans[int(uniform(whim, 0) * counts[side])], plan, friends)
        if counts[side] == 1 or uniform(whim, 1) < 0.5:
            place = nth_standing(position, friends, int(uniform(whim, 2) * _ANY_PLACE))
            target = nth_standing(position, foes, int(uniform(whim, 3) * _ANY_PLACE))
            first, stop = menu_of(rules, position, place)
            plan[place] = (first + int(uniform(whim, 4) * (stop - first))) * PLACES + target
    return strayed
