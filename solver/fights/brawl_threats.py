"""What each fighter in a brawl is worth to his side: the harm that he will do before he drops.

Arrays are [member, position] unless they say otherwise. `left` is the damage that would drop him.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Side
from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.gauntlet import Gauntlet
from payoffs.gurps.sides.members import Bout
from solver.fights.brawl_tolls import Tolls

_HARMLESS = 1e-3  # the threat of one who can hurt nobody: he must still be dropped
_LAST_TURN = 0.75  # of a turn's blows: however little he has left, he strikes as he falls
_WHOLE_HITS = 0.25  # the weight of whole hits against points, since not every blow is the hardest


class Worths(NamedTuple):
    """As shares of his side's strength."""

    point: Numbers  # each point of his stamina
    standing: Numbers  # the blows that he strikes while his friends are the targets, and his last


class Threats:
    def __init__(self, gauntlet: Gauntlet, bout: Bout) -> None:
        self.melee = melee = gauntlet.melee(bout)
        members = bout.members
        self.limits = np.array([member.fighter.collapses_at for member in members])
        self.legal: list[Numbers] = []  # for each member, [condition, maneuver]
        self.guard: list[Numbers] = []  # for each member, [condition]: his best defense
        self._rate = np.full((len(members), 1), _HARMLESS)  # damage a turn
        hardest = np.zeros([len(members)] * 2, int)  # [striker, victim]: a maneuver
        faced: list[list[tuple[float, int]]] = [[] for _ in members]
        for place, (member, foes) in enumerate(zip(members, melee.foes, strict=True)):
            legal = np.zeros((len(gauntlet.conditions), len(member.brawl_maneuvers)), bool)
            for condition, row in enumerate(legal):
                row[member.brawl_options(condition)] = True
            self.legal.append(legal)
            self.guard.append(np.where(legal, melee.slips[place].defense, -1).argmax(axis=1))
            for foe in foes:
                _, chance, points, *_ = (part[:, 0] for part in melee.between(place, foe))
                harm = np.where(legal[0], chance * np.minimum(points, self.limits[foe]), -1)
                hardest[place, foe] = best = harm.argmax()
                self._rate[place] += harm[best] / len(foes)
                faced[foe] += [(chance[best], points[best])] * bool(harm[best])
        self.stamina = np.array([_stamina(blows, self.limits.max()) for blows in faced])
        self.tolls = cache(lambda n: Tolls(melee, n, hardest[melee.foes[n], n], self.legal[n][0]))
        self._sides = []
        for side in Side:
            own = np.array([member.side is side for member in members])
            # Later waves are taken to hit as hard as this one.
            waves = gauntlet.waves[side][bout.waves[side] + 1 :]
            health = sum((len(w) + 1) / 2 * m.fighter.collapses_at for w in waves for m in w)
            self._sides.append((own, self._rate[own].mean() * health))

    def worths(self, left: Numbers) -> Worths:
        """A side's strength is the harm that it does if it is dropped in its worst order."""
        stamina, rate = np.take_along_axis(self.stamina, left, axis=1), self._rate * (left > 0)
        point, standing = np.zeros((2, *left.shape))
        for own, reserves in self._sides:
            harm = rate[own, None] * stamina[own]  # [who strikes, while who is the target]
            lead = (harm.swapaxes(0, 1) - harm).round(9)
            outlasts = (lead > 0) + (lead == 0) * np.tri(len(harm))[..., None]
            done = (outlasts * harm).sum(axis=1) + _LAST_TURN * rate[own] * rate[~own].sum(axis=0)
            strength = done.sum(axis=0) + reserves
            point[own] = (outlasts * rate[own, None]).sum(axis=0) / strength
            standing[own] = (done - rate[own] * stamina[own]) / strength
        return Worths(point, standing)


def _stamina(blows: list[tuple[float, int]], most: int) -> Numbers:
    """[left]: the damage that his foes must spend to drop him, with what their last hit wastes."""
    chances, points = map(np.array, zip(*blows or [(1.0, 1)], strict=True))
    shares, spent = chances / chances.sum(), np.zeros(most + 1)
    for left in range(1, most + 1):
        spent[left] = shares @ (points + spent[np.maximum(left - points, 0)])
    return _WHOLE_HITS * spent + (1 - _WHOLE_HITS) * np.arange(most + 1)
