"""The most that any strategy can be sure of: see `kernels/unknown/ceiling`.

This only chooses where to prove points. Whatever it chooses, the ceiling holds.
"""

import numpy as np

from payoffs.contest.contest import Floats
from solver.fights.unknown.crew import Band, Crew
from solver.fights.unknown.joint import JointLayout
from solver.kernels.packed import Longs
from solver.kernels.unknown.ceiling import Leads, Points, Visits, prove
from solver.kernels.unknown.tables import CANDIDATE, FIRST_SLOT, FITS, WIDTH

_SLIGHT = 1e-4  # of the gap at the start; a position that matters less is passed over
_ROOM = 0.002  # between floor and known-foe value; a survey passes over less
_WIDE, _DEEP = 60, 25  # beliefs followed in one turn, and turns
_ALIKE = 50  # beliefs are told apart to one part in this
_CROWDED = 4  # passes, after which a position has so many points that a visit costs no more
_MOST_LEADS = 20_000


class Ceiling:
    """`score` is the lowest ceiling proven so far. Each `floor` is a plan's values."""

    def __init__(self, layout: JointLayout, known: Floats, chances: Floats, crew: Crew) -> None:
        self._joint, self._crew, self._chances, count = layout.joint, crew, chances, len(chances)
        self._start = Visits(np.array([[0, layout.start]]), chances[None].copy(), *np.ones((2, 1)))
        self._slots = layout.joint.slot_of[layout.start]
        room = _visits(np.zeros((_MOST_LEADS, 2), np.int64), np.zeros((_MOST_LEADS, count)))
        self._no_leads = Leads(np.inf, room, np.zeros(1, np.int64))
        self._points = Points(
            known=known,
            floor=known,
            newest=np.full((len(known), len(layout.joint.phases)), -1, dtype=np.int32),
            older=np.zeros(0, dtype=np.int32),
            beliefs=np.zeros((0, count)),
            secrets=np.zeros(0),
            scratch=np.zeros((4, count)),
        )
        self._taken = self._passes = 0  # points, and calls of `lower`
        self.score = float(known[0, self._slots] @ chances)

    def survey(self, floor: Floats, tilt: Floats) -> None:
        """Prove a point wherever the floor leaves room, for the start's chances times a `tilt`.

        Without these, a move that leads off the beaten track seems as good as knowing him.
        """
        joint, candidates = self._joint, self._joint.slots[:, CANDIDATE]
        occurs = joint.occurs.repeat(np.diff(joint.stages).ravel(), axis=1)
        present = joint.standing[:, None] >> candidates & 1
        masses = present * (self._chances * tilt)[candidates]
        self._prove_where(floor, masses, np.where(occurs, _ROOM * self._by_phase(masses), np.inf))

    def tilts(self, sharp: bool) -> list[Floats]:
        """Beliefs that lean to the easier candidates or to the harder, as a fight's signs do."""
        ranks = self._points.known[0, self._slots].argsort().argsort() / (len(self._slots) - 1)
        if sharp:
            cuts = ranks < 0.5, ranks >= 0.5, ranks < 0.75, ranks > 0.25
            return [cut.astype(float) for cut in cuts]
        return [4.0**ranks, 0.25**ranks]

    def lower(self, floor: Floats, reach: Floats) -> None:
        """Prove points along the play against YOU's strategy, then along the ceiling's own."""
        least = _SLIGHT * (self.score - float(floor[0, self._slots] @ self._chances))
        self._prove_where(floor, reach, least)
        self._passes += 1
        turns = [self._start]
        while len(turns) < _DEEP:
            ahead = _likeliest(self._prove(turns[-1], 3 * least))
            if not len(ahead.weights):
                break
            turns.append(ahead)
        for visits in reversed(turns[1:]):
            self._prove(visits)
        self._prove_start()

    def _prove_where(self, floor: Floats, masses: Floats, least: Floats | float) -> None:
        """Prove a point for `masses` [board, slot] at each position with over `least` at stake."""
        joint, self._points = self._joint, self._points._replace(floor=floor)
        boards, phases = np.nonzero(self._by_phase(masses * (self._points.known - floor)) > least)
        fits = joint.phases[phases, FITS, None] >> np.arange(len(self._slots)) & 1
        beliefs = masses[boards[:, None], joint.slot_of[phases]] * fits
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        places = np.column_stack([boards, phases])
        spare = self._take_points(phases)

        def prove_band(band: Band, batch: Longs) -> None:
            own = np.arange(*boards.searchsorted([batch[-1], batch[0] + 1]))
            own = own[(phases[own] >= band.phases.start) & (phases[own] < band.phases.stop)]
            own = own[np.argsort(-boards[own], kind="stable")]
            points = self._points._replace(scratch=np.zeros_like(self._points.scratch))
            visits = _visits(places[own], beliefs[own])
            prove(visits, spare[own], self._no_leads, joint, points, band.lp)

        self._crew.sweep("Finding how he could hide", prove_band)
        self._prove_start()

    def _prove_start(self) -> None:
        """Bring `score` up to date."""
        self._prove(self._start)
        sure = self._points.floor[0, self._slots] @ self._chances
        self.score = min(self.score, float(sure + self._start.gaps[0]))

    def _prove(self, visits: Visits, least: float = np.inf) -> Visits:
        """Prove a point for each visit. Gives the visits that follow and matter over `least`."""
        spare = self._take_points(visits.places[:, 1])
        leads = Leads(float(least), self._no_leads.visits, np.zeros(1, np.int64))
        prove(visits, spare, leads, self._joint, self._points, self._crew.bands[0].lp)
        return Visits._make(figures[: leads.listed[0]] for figures in leads.visits)

    def _take_points(self, phases: Longs) -> Longs:
        """A spare point for a visit to each of these phases. The visits' work is charged now."""
        points, first = self._points, self._taken
        self._taken += len(phases)
        if self._taken > len(points.secrets):
            more = (0, self._taken + first // 2 - len(points.secrets))
            self._points = points._replace(
                older=np.pad(points.older, more),
                beliefs=np.pad(points.beliefs, (more, (0, 0))),
                secrets=np.pad(points.secrets, more),
            )
        columns = int(self._joint.phases[phases, WIDTH].sum())
        effort = 2000 * len(phases) + 30 * len(self._slots) * columns
        self._crew.charge(effort * min(_CROWDED, 1 + self._passes))
        return np.arange(first, self._taken, dtype=np.int64)

    def _by_phase(self, figures: Floats) -> Floats:
        """[board, phase]: the sums of figures that are by slot."""
        return np.add.reduceat(figures, self._joint.phases[:, FIRST_SLOT], axis=1)


def _visits(places: Longs, beliefs: Floats) -> Visits:
    """Visits of no weight, which lead to no others."""
    weights, gaps = np.zeros((2, len(places)))
    return Visits(np.ascontiguousarray(places), np.ascontiguousarray(beliefs), weights, gaps)


def _likeliest(leads: Visits) -> Visits:
    """The leads that matter most, once those that are nearly alike have been merged."""
    # Irrational factors give each position and rounded belief a key of its own.
    factors = np.sqrt(np.arange(2, leads.beliefs.shape[1] + 4) + np.pi)
    keys = np.column_stack([leads.places, (leads.beliefs * _ALIKE).round()]) @ factors
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    weights = np.bincount(same, leads.weights).astype(float)
    best = np.argsort(-weights * leads.gaps[first], kind="stable")[:_WIDE]
    kept = first[best]
    return Visits(
        leads.places[kept], leads.beliefs[kept], weights[best].clip(max=1), leads.gaps[kept]
    )
