"""One turn of the tactical rules, for any number of fighters. Start reading here.

The plain rule, which examples/plain_rule.py solves in a few lines:

1. Each fighter splits his tactical level between attack and defense.
2. Each rolls 3d6 against his skill, plus his attack, less his target's defense.
3. A hit does his attack in damage, and at least 1. All blows land together.
4. In a duel, whoever held more points back sees the other's slip next turn.

The rest is variants: gear, effects, banks, and the settings that repair the rule.

`run_turn` works on plain numbers and on arrays alike. With one slip each and the dice known, it
plays a turn. With every slip along one axis and every way of the dice along another, it fills a
table.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from payoffs.contest.contest import Floats
from payoffs.contest.dice import ways
from payoffs.gurps.effects import Effect
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.rules import Rules

Amount: TypeAlias = Any
"""A number, or an array of them that broadcasts with the rest."""

_ALWAYS_HITS, _MOST_THAT_HITS = 4, 16  # totals of 3d6
_DUST = 1e-9  # three thirds of a point must not round down to 0


class Slip(NamedTuple):
    """A maneuver in figures, or many maneuvers in arrays."""

    attack: Amount
    defense: Amount
    spent: Amount  # with the cost of its effect
    leaves: Amount  # the number of the condition that a hit leaves; 0 for none
    effect: Effect  # for many maneuvers it has only the keys that act, each as an array


class Play(NamedTuple):
    """One fighter's part in a turn."""

    fighter: Fighter
    level: int  # his tactical level this turn, after any stagger
    bank: Amount
    bank_limit: int
    suffers: Effect  # the one behind his condition
    fades_to: int  # the number of his condition next turn, unless a hit replaces it
    slip: Slip
    targets: Mapping[int, Amount]  # by a foe's place among the plays: 1 if he attacks him, else 0


class Blow(NamedTuple):
    """One striker against one victim, before the dice."""

    skill: Amount  # effective
    chance: Amount
    points: Amount  # what a hit does
    to_ht: Amount  # how many of those must go to HT
    riposte: Amount  # what the striker takes if he misses


class Result(NamedTuple):
    """What comes of a turn. Each list has an entry for each play."""

    chance: Amount  # that the dice go this way
    points: list[Amount]  # the damage that he takes, or the points that are scored against him
    to_ht: list[Amount]  # how many of those must go to HT
    conditions: list[Amount]  # next turn's
    banks: list[Amount]
    sees: Amount  # who has the look next turn, as an index into LOOKS


def run_turn(
    rules: Rules, plays: Sequence[Play], hits: Sequence[Amount], nets: bool = False
) -> Result:
    """What comes of these plays, if each fighter's roll `hits` (1) or misses (0).

    `nets` is for a contest such as boxing, in which only the harder of two blows counts.
    """
    chance: Amount = 1.0
    nothing = 0 * hits[0]  # in the shape of the dice, which every result then has at least
    points: list[Amount] = [nothing] * len(plays)
    to_ht, ripostes = points.copy(), points.copy()
    conditions: list[Amount] = [nothing + play.fades_to for play in plays]
    for place, (striker, hit) in enumerate(zip(plays, hits, strict=True)):
        for target, aimed in striker.targets.items():
            strike = blow(rules, striker, plays[target])
            landed, missed = aimed * hit, aimed * (1 - hit)
            # This factor is the blow's chance if it landed, the rest if it missed, and else 1.
            chance = chance * (1 - landed + (landed - missed) * strike.chance)
            points[target] = points[target] + landed * strike.points
            to_ht[target] = to_ht[target] + landed * strike.to_ht
            ripostes[place] = ripostes[place] + missed * strike.riposte
            # A new condition replaces the old, so of two strikers the later one's stays.
            left = landed * striker.slip.leaves
            conditions[target] = np.where(left > 0, left, conditions[target])

    if nets:
        points = [np.maximum(0, points[0] - points[1]), np.maximum(0, points[1] - points[0])]
        to_ht = [np.minimum(forced, net) for forced, net in zip(to_ht, points, strict=True)]
    # Nothing lessens a riposte, so it comes after the netting.
    points = [struck + riposte for struck, riposte in zip(points, ripostes, strict=True)]

    if len(plays) > 2:  # nobody sizes up or banks in a brawl
        return Result(chance, points, to_ht, conditions, [0] * len(plays), 0)
    banks = [banked(rules, play) for play in plays]
    return Result(chance, points, to_ht, conditions, banks, look(rules, plays[0], plays[1]))


def blow(rules: Rules, striker: Play, victim: Play) -> Blow:
    """What a striker needs to roll, and what comes of a hit or a miss."""
    attack, defense = striker.slip.attack, victim.slip.defense
    effect, their_effect = striker.slip.effect, victim.slip.effect

    skill = striker.fighter.skill + rules.attack_accuracy * attack
    skill = skill + effect.accuracy - striker.suffers.daze
    skill = skill - rules.defense_weight * defense

    weapon = 0 if striker.suffers.disarm else striker.fighter.weapon
    force = np.int32(rules.attack_damage * attack + _DUST) + rules.base_damage + weapon
    force = force + effect.extra_damage
    # int32 throughout halves the memory of a large table.
    armor = np.maximum(0, victim.fighter.armor + their_effect.soak - effect.pierce, dtype=np.int32)
    stopped = armor + rules.defense_absorbs * defense
    points = np.maximum(rules.min_damage or 0, force - stopped)

    chance = _hit_chances(rules.under_three).take(skill, mode="clip")
    return Blow(skill, chance, points, points * effect.ht_only, their_effect.riposte)


def hitting_rolls(under_three: str, skill: int) -> range:
    """The totals of 3d6 that hit at an effective skill, given the rule `under-three`."""
    if skill < 3 and under_three == "miss":
        return range(3, 3)
    return range(3, min(max(skill, _ALWAYS_HITS), _MOST_THAT_HITS) + 1)


@cache
def _hit_chances(under_three: str) -> Floats:
    """The chance to hit at each effective skill from 0 to 16. No other skill differs."""
    rolls = (hitting_rolls(under_three, skill) for skill in range(_MOST_THAT_HITS + 1))
    return np.array([sum(ways(3)[total] for total in totals) / 216 for totals in rolls])


def look(rules: Rules, you: Play, foe: Play) -> Amount:
    """Who sees next turn, as an index into LOOKS: 0 for nobody, 1 for YOU and 2 for the foe."""
    spent, foe_spent = you.slip.spent, foe.slip.spent
    held, foe_held = you.level - spent, foe.level - foe_spent
    if rules.sizing_up == "off":
        return 0
    if rules.sizing_up == "most-held":
        lead = held - foe_held
    elif rules.sizing_up == "least-used":
        lead = foe_spent - spent
    else:  # the smallest share
        lead = foe_spent * you.level - spent * foe.level
    yours = (held > 0) & ((foe_held <= 0) | (lead > 0))
    his = (foe_held > 0) & ((held <= 0) | (lead < 0))
    return yours + 2 * his


def banked(rules: Rules, play: Play) -> Amount:
    """His bank after the turn."""
    if rules.bank == "off":
        return 0
    unspent = play.level - play.slip.spent
    if rules.bank == "any-time":
        unspent = unspent + play.bank
    return np.minimum(np.maximum(0, unspent), play.bank_limit)
