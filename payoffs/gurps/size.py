"""An upper bound on the size of a tactical contest. It counts slips and builds no table."""

import math
from collections.abc import Sequence

import numpy as np

from payoffs.contest.contest import Side, Size
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.resolution import Slips
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Scoreboard


def size_of(sides: Sequence[Maneuvers], slips: Sequence[Slips], scoreboard: Scoreboard) -> Size:
    rules = scoreboard.rules
    options, blows = [], []  # each side's: [condition, bank], and how many ways a blow can go
    for side in Side:
        known, own, theirs = sides[side], slips[side], slips[side.other]
        effects = {"", *(known.conditions[number].effect for number in theirs.leaves.flat)}
        met = [condition for condition in known.conditions if condition.effect in effects]
        levels = np.array([condition.level(known.level) for condition in met])
        points = levels[:, None] + np.arange(known.bank_limit + 1)
        options.append(np.searchsorted(np.sort(own.spent, axis=None), points, "right"))
        forces = np.unique(2 * (own.attack + own.extra_damage + own.pierce) + own.ht_only)
        shifts = len(np.unique(theirs.soak)) + len(np.unique(own.riposte))
        blows.append(len(forces) * (1 + any(each.disarm for each in met)) + shifts - 1)
    staggers = any(condition.stagger for condition in sides[0].conditions)
    by_banks = rules.bank == "next-turn" and (rules.sizing_up == "most-held" or not staggers)
    looks = 1 if by_banks or rules.sizing_up == "off" else 3
    cells = math.prod(int(counts.sum()) for counts in options)
    shared = math.prod(int(counts[:, -1].sum()) for counts in options)
    return Size(
        boards=math.prod(scoreboard.shape),
        phases=looks * options[0].size * options[1].size,
        events=sum(blows) if scoreboard.nets else math.prod(blows),
        cells=looks * cells,
        outcomes=4 * (cells if rules.bank == "any-time" else shared),
        slowness=_slowness(rules),
    )


def _slowness(rules: Rules) -> float:
    """Measured: fighters who can hide behind their defense circle through every bank."""
    if rules.bank == "off" or rules.last_turn:
        return 1
    weight = min(3, max(1, rules.defense_weight))
    return (2, 4, 60)[weight - 1] if rules.bank == "any-time" else weight
