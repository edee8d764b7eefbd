"""The most that any strategy can be sure of: see `kernels/unknown/ceiling`.

This only chooses where to prove points. Whatever it chooses, the ceiling holds.
"""

import numpy as np

from payoffs.contest.contest import Floats
from solver.fights.unknown.joint import JointLayout
from solver.kernels.unknown.ceiling import LEADS, POINTS, Points, Visits, bound
from solver.kernels.unknown.program import WORK, Program
from solver.kernels.unknown.tables import CANDIDATE, FIRST_SLOT, FITS, WIDTH

_SLIGHT = 1e-4  # of the gap at the start; a position that matters less is passed over
_ROOM = 0.002  # between floor and known-foe value; a survey passes over less
_BATCH = 500  # visits, so that Ctrl-C is heard
_WIDE, _DEEP = 60, 25  # beliefs followed in one turn, and turns
_ALIKE = 50  # beliefs are told apart to one part in this
_CROWDED = 4  # passes, after which a position has so many points that a visit costs no more
_MOST_LEADS = 20_000
_NEVER = np.inf


class Ceiling:
    def __init__(self, layout: JointLayout, known: Floats, chances: Floats, lp: Program) -> None:
        self._joint, self._lp, count = layout.joint, lp, len(chances)
        self._start = Visits(np.array([[0, layout.start]]), chances[None].copy(), *np.ones((2, 1)))
        self._leads = _visits(np.zeros((_MOST_LEADS, 2), np.int64), np.zeros((_MOST_LEADS, count)))
        self._points = Points(
            known,
            known,
            newest=np.full((len(known), len(layout.joint.phases)), -1, dtype=np.int32),
            older=np.zeros(0, dtype=np.int32),
            beliefs=np.zeros((0, count)),
            secrets=np.zeros(0),
            counts=np.zeros(2, dtype=np.int64),
            scratch=np.zeros((4, count)),
        )
        self._slots, self._passes = layout.joint.slot_of[layout.start], 0
        self.score = float(known[0, self._slots] @ chances)

    def survey(self, floor: Floats, tilt: Floats | float = 1.0) -> None:
        """Prove a point wherever the floor leaves room, for the start's chances times a `tilt`.

        Without these, a move that leads off the beaten track seems as good as knowing him.
        """
        joint, candidates = self._joint, self._joint.slots[:, CANDIDATE]
        occurs = joint.occurs.repeat(np.diff(joint.stages).ravel(), axis=1)
        present = joint.standing[:, None] >> candidates & 1
        masses = present * (self._start.beliefs[0] * tilt)[candidates]
        self._prove_where(floor, masses, np.where(occurs, _ROOM * self._by_phase(masses), np.inf))

    def tilts(self, sharp: bool) -> list[Floats]:
        """Beliefs that lean to the easier candidates or to the harder, as a fight's signs do."""
        ranks = self._points.known[0, self._slots].argsort().argsort() / (len(self._slots) - 1)
        if sharp:
            cuts = ranks < 0.5, ranks >= 0.5, ranks < 0.75, ranks > 0.25
            return [cut.astype(float) for cut in cuts]
        return [4.0**ranks, 0.25**ranks]

    def lower(self, floor: Floats, reach: Floats) -> None:
        """First where play against YOU's strategy goes, and then where the ceiling's own does."""
        least = _SLIGHT * (self.score - float(floor[0, self._slots] @ self._start.beliefs[0]))
        self._prove_where(floor, reach, least)
        self._passes += 1
        turns = [self._start]
        while len(turns) < _DEEP and len((ahead := self._prove(turns[-1], 3 * least)).weights):
            turns.append(ahead)
        for visits in reversed(turns[1:]):
            self._prove(visits)
        self._prove_start()

    def _prove_where(self, floor: Floats, masses: Floats, least: Floats | float) -> None:
        """`masses` are [board, slot]. A position is passed over unless `least` is at stake."""
        joint, self._points = self._joint, self._points._replace(floor=floor)
        boards, phases = np.nonzero(self._by_phase(masses * (self._points.known - floor)) > least)
        fits = joint.phases[phases, FITS, None] >> np.arange(len(self._slots)) & 1
        beliefs = masses[boards[:, None], joint.slot_of[phases]] * fits
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        places = np.column_stack([boards, phases])
        order = np.lexsort((phases, -boards))
        for part in np.array_split(order, 1 + len(order) // _BATCH):
            self._prove(_visits(places[part], beliefs[part]))
        self._prove_start()

    def _prove_start(self) -> None:
        self._prove(self._start)
        sure = self._points.floor[0, self._slots] @ self._start.beliefs[0]
        self.score = min(self.score, float(sure + self._start.gaps[0]))

    def _by_phase(self, figures: Floats) -> Floats:
        return np.add.reduceat(figures, self._joint.phases[:, FIRST_SLOT], axis=1)

    def _prove(self, visits: Visits, least: float = _NEVER) -> Visits:
        """Gives the visits that follow and matter most."""
        points, leads = self._points, self._leads
        if (short := points.counts[POINTS] + len(visits.weights) - len(points.secrets)) > 0:
            more = (0, 2 * short + len(points.secrets))
            self._points = points = points._replace(
                older=np.pad(points.older, more),
                beliefs=np.pad(points.beliefs, (more, (0, 0))),
                secrets=np.pad(points.secrets, more),
            )
        points.counts[LEADS] = 0
        bound(visits, least, leads, self._joint, points, self._lp)
        columns = int(self._joint.phases[visits.places[:, 1], WIDTH].sum())
        effort = 2000 * len(visits.weights) + 30 * len(self._slots) * columns
        self._lp.counts[WORK] += effort * min(_CROWDED, 1 + self._passes)
        places, beliefs, weights, gaps = Visits._make(n[: points.counts[LEADS]] for n in leads)
        keys = np.column_stack([places, (beliefs * _ALIKE).round()]) @ np.sqrt(
            np.arange(2, beliefs.shape[1] + 4) + np.pi
        )
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        weights = np.bincount(same, weights).astype(float)
        best = np.argsort(-weights * gaps[first], kind="stable")[:_WIDE]
        kept = first[best]
        return Visits(places[kept], beliefs[kept], weights[best].clip(max=1), gaps[kept])


def _visits(places: np.ndarray, beliefs: Floats) -> Visits:
    blank = np.zeros((2, len(places)))
    return Visits(np.ascontiguousarray(places), np.ascontiguousarray(beliefs), *blank)
