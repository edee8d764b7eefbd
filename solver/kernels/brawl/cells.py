"""True cells: what two team moves are worth at a position, as the mean over who hits."""

from typing import NamedTuple

import numpy as np

from payoffs.system.brawl import (
    CLAIM,
    FIELDS,
    LEAVES,
    LEFT,
    NEXT_BANK,
    PLACES,
    RIPOSTE,
    TO_HT,
    Array,
    BrawlRules,
)
from solver.kernels.brawl.turn import (
    blow,
    copy_orders,
    key_of,
    land,
    option_of,
    places_of,
    scramble,
    standing,
    target_of,
    uniform,
)
from solver.kernels.brawl.value import FEW, UNITS, Values, worth
from solver.kernels.compiler import compiled, inlined

_MEMO_BITS = 12
_DAMAGE, _FORCED, _STRIKER, _VICTIM, _BANKED = range(5)
_LOOK = PLACES  # a row of codes past the fighters'
_WORK_OF_A_PLACE = 24  # in valuing a new outcome


class CellRoom(NamedTuple):
    """Scratch for one thread."""

    grain: float  # where many stand, an outcome that is rarer is not split by the next roll
    chances: Array  # [outcome]
    harms: Array  # a hash of what the outcome does, which many cells share
    hits: Array
    codes: Array  # [place, kind of harm]: random numbers that those hashes add up
    memo_harms: Array
    memo_worths: Array
    plan: Array
    after: Array  # a position
    sums: Array
    work: Array  # [0]: done so far


def cell_room(width: int, grain: float = 1.0) -> CellRoom:
    outcomes = max(1 << FEW, 2 + int(width / grain))
    return CellRoom(
        grain=grain,
        chances=np.empty(outcomes),
        harms=np.empty(outcomes, np.uint64),
        hits=np.empty(outcomes, np.int64),
        codes=np.empty((PLACES + 1, 5), np.uint64),
        memo_harms=np.zeros(1 << _MEMO_BITS, np.uint64),
        memo_worths=np.empty(1 << _MEMO_BITS),
        plan=np.zeros(width, np.int32),
        after=np.empty((width + 1, FIELDS), np.int16),
        sums=np.empty(UNITS, np.float32),
        work=np.zeros(1, np.int64),
    )


@inlined
def enter(key: np.uint64, room: CellRoom) -> None:
    """Start on a position. New codes leave nothing of the last one to be found in the memo."""
    for place in range(PLACES + 1):
        for harm in range(5):
            room.codes[place, harm] = scramble(key, -2 - 5 * place - harm) | np.uint64(1)


@compiled
def fill_matrix(
    rules: BrawlRules,
    values: Values,
    position: Array,
    side: int,
    plans: Array,
    replies: Array,
    matrix: Array,
    room: CellRoom,
) -> None:
    """Write the first side's score for each of one side's plans against each of the other's.

    `matrix` must come filled with ones.
    """
    enter(key_of(position), room)
    for row in range(len(plans)):
        line = matrix[row]
        true_score(rules, values, position, side, plans[row], replies, line, line, room)


@compiled
def true_score(
    rules: BrawlRules,
    values: Values,
    position: Array,
    side: int,
    plan: Array,
    replies: Array,
    weights: Array,
    cells: Array,
    room: CellRoom,
) -> float:
    """The first side's score when one side plays a plan and the other mixes its `replies`.

    The score against each reply that has weight goes in `cells`. They are exact where FEW stand.
    """
    total = 0.0
    copy_orders(plan, room.plan, places_of(rules, position, side))
    for column in range(len(weights)):
        if weights[column] <= 0:
            continue
        copy_orders(replies[column], room.plan, places_of(rules, position, 1 - side))
        count, score = _list_outcomes(rules, position, room.plan, room), 0.0
        for outcome in range(count):
            harm = room.harms[outcome]
            slot = harm >> np.uint64(64 - _MEMO_BITS)
            if room.memo_harms[slot] != harm:
                land(rules, position, room.plan, room.hits[outcome], room.after)
                room.memo_harms[slot] = harm
                room.memo_worths[slot] = worth(rules, values, room.after, room.sums)
                room.work[0] += _WORK_OF_A_PLACE * len(position)
            score += room.chances[outcome] * room.memo_worths[slot]
        room.work[0] += (count + 12) * len(position)
        total += weights[column] * score
        cells[column] = score
    return total


@inlined
def _list_outcomes(rules: BrawlRules, position: Array, plan: Array, room: CellRoom) -> int:
    """Fill the room's chances, hits and harms, and return how many there are."""
    chances, hits, harms, codes = room.chances, room.hits, room.harms, room.codes
    chances[0], hits[0], harms[0], count = 1.0, 0, _duel_hash(rules, position, plan, codes), 1
    grain = room.grain if standing(position, 0, len(position) - 1) > FEW else 0.0

    for place in range(len(position) - 1):
        if not position[place, LEFT]:
            continue
        option, victim = option_of(plan[place]), target_of(plan[place])
        victims_option = option_of(plan[victim])
        chance, points = blow(rules, option, victims_option)
        is_forced = np.uint64(rules.options[option, TO_HT])
        code = codes[victim, _DAMAGE] + codes[victim, _FORCED] * is_forced
        if_hit = code * np.uint64(min(points, position[victim, LEFT]))
        leaves = np.uint64(rules.options[option, LEAVES])
        if_hit += leaves * codes[place, _STRIKER] * codes[victim, _VICTIM]
        if_missed = codes[place, _DAMAGE] * np.uint64(rules.options[victims_option, RIPOSTE])
        for outcome in range(count):
            if chances[outcome] >= grain:  # it splits in two
                chances[count], hits[count] = chances[outcome] * chance, hits[outcome] | 1 << place
                harms[count], count = harms[outcome] + if_hit, count + 1
                chances[outcome] *= 1 - chance
                harms[outcome] += if_missed
            # A die settles it, and the same die in every cell, so that cells can be compared.
            elif uniform(codes[place, _STRIKER], hits[outcome]) < chance:
                hits[outcome] |= 1 << place
                harms[outcome] += if_hit
            else:
                harms[outcome] += if_missed
    return count


@inlined
def _duel_hash(rules: BrawlRules, position: Array, plan: Array, codes: Array) -> np.uint64:
    """A hash of the banks and the look that a plan leaves, whoever hits."""
    harm = np.uint64(codes[_LOOK, 0])
    if standing(position, 0, len(position) - 1) == 2:
        for place in range(rules.split):
            if position[place, LEFT]:
                foe = target_of(plan[place])
                own, his = option_of(plan[place]), option_of(plan[foe])
                look = rules.looks[rules.options[own, CLAIM], rules.options[his, CLAIM]]
                harm += codes[_LOOK, 1] * np.uint64(look)
                harm += codes[place, _BANKED] * np.uint64(rules.options[own, NEXT_BANK])
                harm += codes[foe, _BANKED] * np.uint64(rules.options[his, NEXT_BANK])
    return harm
