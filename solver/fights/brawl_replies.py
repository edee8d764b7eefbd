"""Look one turn ahead in a brawl: each side's best reply to what the other had in mind.

Arrays are [member, position] unless they say otherwise.
"""

from itertools import pairwise
from typing import TypeAlias

import numpy as np

from payoffs.gurps.scoreboards import Numbers
from solver.fights.brawl_threats import Threats

_ROUNDS = 3  # the hardest blows, the reply to them, and the reply to that
_NOBODY = -1
_Volley: TypeAlias = list[tuple[Numbers, Numbers]]  # its cases, each with a chance and damage


class Replies:
    def __init__(self, threats: Threats, left: Numbers, conditions: Numbers) -> None:
        self._threats, self._melee, self._left = threats, threats.melee, left
        self._conditions, self._kinds = conditions, threats.melee.kind[conditions]
        self._worths, self._first = threats.worths(left), np.array(threats.melee.first[:-1])

    def rounds(self) -> Numbers:
        """[round, maneuver or target, member, position]. At first nobody expects to be attacked."""
        rounds = np.zeros((_ROUNDS + 1, 2, *self._left.shape), int)
        rounds[0, 1] = _NOBODY
        for last, this in pairwise(rounds):
            this[...] = last
            for place, foes in enumerate(self._melee.foes):
                if len(at := np.flatnonzero(self._left[place])):
                    known = this.copy()  # what his friends now mean to do, and what his foes did
                    known[:, foes] = last[:, foes]
                    this[:, place, at] = self._best(place, at, *known[..., at])
        return rounds[1:]

    def _best(self, place: int, at: Numbers, picks: Numbers, targets: Numbers) -> Numbers:
        """The maneuver and target that cost the foes the most for what they cost his side."""
        melee, left, kinds = self._melee, self._left[:, at], self._kinds[:, at]
        table, span, foes = melee.table, melee.span(place), np.array(melee.foes[place])
        friends = np.array([other for other in melee.foes[foes[0]] if other != place], int)
        slips = picks + self._first[:, None]

        def volley(strikers: Numbers, victims: Numbers) -> _Volley:
            aimed = (targets[strikers, None] == victims[:, None])[..., None]
            where = kinds[strikers, None], slips[strikers, None], slips[victims], None
            return _volley(table.chance[where] * aimed, table.points[where] * aimed)

        # [foe, position, his own maneuver]: the blows at him, and his own
        aimed, where = (targets[foes] == place)[..., None], (kinds[foes], slips[foes], span)
        chances, points = table.chance[where] * aimed, table.points[where] * aimed
        hits, dealt = (part[kinds[place], span, slips[foes]] for part in table[1:3])
        won, lost = np.zeros(hits.shape), (chances * points).sum(axis=0)
        if not (alone := ~left[friends].any(axis=0)).all():
            theirs = volley(friends, foes)
            without = self._loss(foes, at, theirs)
            added = self._loss(foes, at, [(chance, n + dealt) for chance, n in theirs]) - without
            won += without.sum(axis=0) + hits * added
            own = self._loss(np.array([place]), at, _volley(chances, points))[0]
            others = self._loss(friends, at, volley(foes, friends)).sum(axis=0)
            lost = np.where(alone[:, None], lost, own + others)
        if alone.any():
            saved = self._threats.tolls(place).saved(left[foes][:, alone], dealt[:, alone])
            won[:, alone] = hits[:, alone] * saved
        legal = self._threats.legal[place][self._conditions[place, at]] & (left[foes, :, None] > 0)
        trade = np.where(legal, won / (lost + 1e-3), -np.inf).round(9).swapaxes(0, 1)
        foe, pick = np.divmod(trade.reshape(len(at), -1).argmax(axis=1), trade.shape[2])
        return np.array([pick, foes[foe]])

    def _loss(self, victims: Numbers, at: Numbers, volley: _Volley) -> Numbers:
        """[victim, position, maneuver]: how much less he is worth after it, on average."""
        rows, stamina = victims[:, None, None], self._threats.stamina
        left, point, standing = (part[rows, at[:, None]] for part in (self._left, *self._worths))
        loss, had = 0 * point, stamina[rows, left]
        for chance, points in volley:
            rest = np.maximum(left - points, 0)
            loss = loss + chance * (point * (had - stamina[rows, rest]) + standing * (rest == 0))
        return loss


def _volley(chances: Numbers, points: Numbers) -> _Volley:
    """Blows, along the first axis, as three cases: none hits, all do, or some do."""
    none, total = (1 - chances).prod(axis=0), points.sum(axis=0)
    every = np.where(chances > 0, chances, 1).prod(axis=0) * (none < 1)
    some = 1 - none - every
    mean = ((chances * points).sum(axis=0) - every * total) / np.maximum(some, 1e-9)
    cases = (none, 0 * total), (every, total), (some, np.rint(mean).astype(int))
    return [(chance, damage) for chance, damage in cases if (chance > 1e-9).any()]
