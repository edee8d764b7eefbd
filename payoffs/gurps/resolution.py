"""How one turn is resolved. The tables and the dice both go through these functions.

Each works on whole arrays of slips, so that one call fills a table.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from payoffs.contest.contest import Bools, Floats, Ints, Move, Side
from payoffs.contest.dice import ways
from payoffs.gurps.conditions import UNHAMPERED, Condition, Conditions
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Numbers, Strikes
from payoffs.system.state import State

LOOKS = ("nobody", "you", "foe")
SEERS = (None, Side.YOU, Side.FOE)  # in the order of LOOKS


class Phase(NamedTuple):
    sees: int
    bank: int
    foe_bank: int
    condition: int = 0  # its number among the Conditions
    foe_condition: int = 0

    @property
    def banks(self) -> tuple[int, int]:
        return self.bank, self.foe_bank

    @property
    def conditions(self) -> tuple[int, int]:
        return self.condition, self.foe_condition

    @staticmethod
    def of(state: State) -> Phase:
        return Phase(*(state.get(key, 0) for key in Phase._fields))


class Slips(NamedTuple):
    """Maneuvers as columns of numbers."""

    attack: Ints
    defense: Ints
    spent: Ints
    extra_damage: Ints
    ht_only: Ints
    accuracy: Ints
    pierce: Ints
    soak: Ints
    riposte: Ints
    leaves: Ints  # the number of the condition that a hit leaves; 0 for none

    @staticmethod
    def of(maneuvers: Sequence[Maneuver], rules: Rules, shape: tuple[int, ...] = (-1,)) -> Slips:
        fresh = Conditions.of(rules).fresh
        effects = {
            n: (
                e.cost,
                e.extra_damage,
                e.ht_only,
                e.accuracy,
                e.pierce,
                e.soak,
                e.riposte,
                fresh(n),
            )
            for n, e in rules.all_effects.items()
        }
        rows = [(m.attack, m.defense, *effects.get(m.effect, (0,) * 8)) for m in maneuvers]
        attack, defense, cost, *rest = (
            column.reshape(shape) for column in np.array(rows, dtype=np.int32).T
        )
        return Slips(attack, defense, attack + defense + cost, *rest)


class Blow(NamedTuple):
    """One striker against one victim, before the dice."""

    skill: Ints  # effective
    chance: Floats
    points: Ints  # what a hit does
    to_ht: Ints  # how many of those must go to HT
    riposte: Ints  # what the striker takes if he misses


def blow(
    rules: Rules,
    striker: Fighter,
    own: Slips,
    victim: Fighter,
    theirs: Slips,
    condition: Condition = UNHAMPERED,
) -> Blow:
    """`condition` is the striker's. The parts broadcast as `own` and `theirs` do."""
    aim = rules.attack_accuracy * own.attack + own.accuracy - condition.daze
    skill = striker.skill + aim - rules.defense_weight * theirs.defense
    weapon = 0 if condition.disarm else striker.weapon
    attack = np.floor(rules.attack_damage * own.attack + 1e-9).astype(np.int32)
    force = attack + rules.base_damage + weapon + own.extra_damage
    armor = np.maximum(0, victim.armor + theirs.soak - own.pierce)
    stopped = armor + rules.defense_absorbs * theirs.defense
    points = np.maximum(rules.min_damage or 0, force - stopped)
    chance = hit_chance(rules, skill)
    return Blow(skill, chance, points, points * own.ht_only, theirs.riposte)


def strikes(blows: Sequence[Blow], landed: Sequence[Numbers | int], nets: bool) -> Strikes:
    """What two blows come to. `nets` is for a contest in which only the harder one counts."""
    (yours, his), (hit, foe_hit) = blows, landed
    dealt, taken = yours.points * hit, his.points * foe_hit
    if nets:
        dealt, taken = np.maximum(dealt - taken, 0), np.maximum(taken - dealt, 0)
    return Strikes(  # nothing lessens a riposte, so it comes after the netting
        dealt + his.riposte * (1 - foe_hit),
        taken + yours.riposte * (1 - hit),
        np.minimum(dealt, yours.to_ht),
        np.minimum(taken, his.to_ht),
    )


def hits(rules: Rules, effective_skill: Ints, roll: Ints) -> Bools:
    may_roll = (effective_skill >= 3) | (rules.under_three == "hit")
    return may_roll & (roll <= np.clip(effective_skill, 4, 16))


@lru_cache(64)
def _by_skill(rules: Rules) -> tuple[Floats, Ints]:
    """The chance to hit, and how many totals do, for skills 0 to 16. No other skill differs."""
    rolls = np.array(list(ways(3)), dtype=np.int32)
    landed = hits(rules, np.arange(17, dtype=np.int32)[:, None], rolls)
    return landed @ np.array(list(ways(3).values())) / 216, landed.sum(axis=1)


def hit_chance(rules: Rules, effective_skill: Ints) -> Floats:
    return _by_skill(rules)[0].take(effective_skill, mode="clip")


def hitting_rolls(rules: Rules, effective_skill: Ints) -> range:
    """The totals of 3d6 that hit."""
    return range(3, 3 + int(_by_skill(rules)[1].take(effective_skill, mode="clip")))


def look(rules: Rules, level: int, spent: Ints, foe_level: int, foe_spent: Ints) -> Ints:
    """Who sees next turn, as an index into LOOKS."""
    held, foe_held = level - spent, foe_level - foe_spent
    lead = {
        "most-held": held - foe_held,
        "least-used": foe_spent - spent,
        "smallest-share": foe_spent * level - spent * foe_level,
    }.get(rules.sizing_up)
    if lead is None:
        return np.zeros_like(held + foe_held)
    yours = (held > 0) & ((foe_held <= 0) | (lead > 0))
    theirs = (foe_held > 0) & ((held <= 0) | (lead < 0))
    return (yours + 2 * theirs).astype(np.int32)


def bank_limit(rules: Rules, level: int) -> int:
    return 0 if rules.bank == "off" or level == 0 else rules.bank_cap or level


def banked(rules: Rules, level: int, bank: int, spent: Ints, limit: int) -> Ints:
    """The bank after a turn. A stagger lowers `level`, but not the `limit`."""
    kept = bank if rules.bank == "any-time" else 0
    return np.clip(level + kept - spent, 0, limit)


def hampered(theirs: Slips, landed: Numbers | int, otherwise: Numbers | int) -> Ints:
    """A victim's next condition: the one that a hit leaves replaces what is left of the old."""
    return np.where(theirs.leaves * landed > 0, theirs.leaves, otherwise)


def following(
    rules: Rules,
    usual_levels: Sequence[int],
    phase: Phase,
    slips: Sequence[Slips],
    landed: Sequence[Numbers | int],
) -> tuple[Ints, ...]:
    """The fields of the next Phase. Of a slip, only what it spends and leaves counts."""
    conditions = Conditions.of(rules)
    levels = [conditions[phase.conditions[s]].level(usual_levels[s]) for s in Side]
    limits = [bank_limit(rules, level) for level in usual_levels]
    fading = [conditions.later(number) for number in phase.conditions]
    return (
        look(rules, levels[0], slips[0].spent, levels[1], slips[1].spent),
        *(banked(rules, levels[s], phase.banks[s], slips[s].spent, limits[s]) for s in Side),
        *(hampered(slips[s.other], landed[s.other], fading[s]) for s in Side),
    )


def pair(
    rules: Rules,
    fighters: Sequence[Fighter],
    slips: Sequence[Slips],
    conditions: Sequence[Condition],
) -> list[Blow]:
    """Each side's blow at the other."""
    return [
        blow(rules, fighters[s], slips[s], fighters[s.other], slips[s.other], conditions[s])
        for s in Side
    ]


@lru_cache(4096)
def slip(rules: Rules, move: Move) -> Slips:
    return Slips.of([cast(Maneuver, move)], rules, ())


def pair_at(
    rules: Rules, fighters: Sequence[Fighter], moves: Sequence[Move], state: State
) -> list[Blow]:
    """The same for the two moves of one turn."""
    known = Conditions.of(rules)
    slips = [slip(rules, move) for move in moves]
    return pair(rules, fighters, slips, [known[n] for n in Phase.of(state).conditions])
