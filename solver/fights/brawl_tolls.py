"""One against a crowd: the least damage that he can expect to take while he drops them all."""

import numpy as np

from payoffs.gurps.scoreboards import Numbers
from payoffs.gurps.sides.melee import Melee

_TINY = 1e-4  # added to chances and costs that may be 0, so that the quicker way stays the cheaper


class Tolls:
    """Against foes who hit as hard as they can. A crowd is a number, with a bit for each foe."""

    def __init__(self, melee: Melee, place: int, hardest: Numbers, legal: Numbers) -> None:
        """`hardest` are the foes' maneuvers, and `legal` marks his own."""
        foes, table, own = melee.foes[place], melee.table, melee.span(place)
        theirs = np.array(melee.first)[foes] + hardest
        self._foes, self._bits = np.arange(len(foes))[:, None], 1 << np.arange(len(foes))
        self._crowds = (np.arange(1 << len(foes))[:, None] & self._bits) > 0  # [crowd, foe]
        taken = self._crowds @ (table.chance[0, theirs, own] * table.points[0, theirs, own])
        chance, points = table.chance[0][own, theirs].T, table.points[0][own, theirs].T
        # [crowd, foe, maneuver]: what he takes for each hit that he lands
        cost = np.where(legal, (taken[:, None] + _TINY) / (chance * (points > 0) + _TINY), np.inf)
        most = max(melee.members[foe].fighter.collapses_at for foe in foes)
        self._drop = np.zeros((len(taken), len(foes), most + 1))  # [crowd, foe, left]
        for left in range(1, most + 1):
            later = self._drop[:, self._foes, left - points.clip(1, left)]
            self._drop[..., left] = (cost + later).min(axis=2)

    def saved(self, left: Numbers, points: Numbers) -> Numbers:
        """[foe, position, maneuver]: how much a hit lowers the toll, if he drops that foe next."""
        crowd = self._bits @ (left > 0)
        tolls = np.zeros((len(self._crowds), left.shape[1]))  # [crowd, position], in the best order
        for size in range(1, (left > 0).sum(axis=0).max() + 1):
            some = np.flatnonzero(self._crowds.sum(axis=1) == size)[:, None]
            foes = self._crowds[some[:, 0]].nonzero()[1].reshape(-1, size)
            first = self._drop[some[..., None], foes[..., None], left[foes]]
            tolls[some[:, 0]] = (first + tolls[some - self._bits[foes]]).min(axis=1)
        now = np.take_along_axis(tolls, crowd[None], axis=0)
        others = np.take_along_axis(tolls, crowd & ~self._bits[:, None], axis=0)
        rest = np.maximum(left[..., None] - points, 0)
        still = self._drop[crowd[:, None], self._foes[..., None], rest]
        return np.asarray((now - others)[..., None] - still)
