"""Raise the floor and lower the ceiling, in turn, until they are close or the work runs out.

The floor is what YOU's strategy is sure of, and the ceiling the most that any strategy can be.
Work is counted and not timed, so a question always gets the same answer.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats
from solver.cores import cores, in_threads
from solver.engine.order import too_near_a_stall
from solver.fights.unknown.joint import JointLayout
from solver.kernels.compiler import prepare
from solver.kernels.packed import Longs
from solver.kernels.unknown.ceiling import Leads, Points, Visits, prove
from solver.kernels.unknown.floor import Plan, Sweep, flow, improve_play
from solver.kernels.unknown.program import WORK, Program, program
from solver.kernels.unknown.tables import (
    CANDIDATE,
    FIRST_SLOT,
    FITS,
    HEIGHT,
    LAST_SLOT,
    WIDTH,
    FoePlay,
    Joint,
    Play,
)
from solver.progress import progress

# The floor
_STEPS = 4  # between two exact valuations
_BLUFF = 0.02  # of a position's weight, kept for candidates who do not come there
_RARE = 1e-4  # of the fights; a position that fewer reach keeps its play
_DUST = 1e-7  # a chance too small to follow

# The ceiling
_SLIGHT = 1e-4  # of the gap at the start; a position that matters less is passed over
_ROOM = 0.002  # between floor and known-foe value; a survey passes over less
_WIDE, _DEEP = 60, 25  # beliefs followed in one turn, and turns
_ALIKE = 50  # beliefs are told apart to one part in this
_CROWDED = 4  # passes, after which a position has so many points that a visit costs no more
_MOST_LEADS = 20_000

_BATCH = 8  # boards
_MOST_BANDS = 8


class _Effort(NamedTuple):
    """While the gap is over `gap`, up to so much work and so many rounds go into closing it."""

    gap: float
    work: float
    rounds: int


_UTMOST = _Effort(gap=0.029, work=4e9, rounds=16)
_EFFORTS = (_Effort(0.0003, 1e7, 3), _Effort(0.004, 4e7, 4), _Effort(0.012, 1.5e8, 6), _UTMOST)
_PATIENCE = 10  # rounds at the last one's pace, in which a wide gap must be able to close
_ROUNDING = 1e-7  # what the known-foe values may be off by, over a whole fight
_PYTHON_SECONDS = 2e-3  # for a move of a slot, over all the rounds


class Bounds(NamedTuple):
    """YOU's best strategy found, and a score that no strategy can be sure of passing."""

    plan: Plan
    ceiling: float


def bounds(layout: JointLayout, known: Floats, chances: Floats) -> Bounds:
    """Bound the fight, given the known-foe values [board, slot] and each candidate's chance."""
    moves = int(layout.joint.phases[:, [HEIGHT, WIDTH]].max(axis=0).sum())
    prepare(_PYTHON_SECONDS * known.size * moves)
    search = _Search(layout, known, chances)
    with progress("Closing the gap", _UTMOST.rounds) as advance:
        for done in range(_UTMOST.rounds):
            before = search.gap
            search.raise_floor(done)
            search.lower_ceiling(done)
            hopeless = done > 3 and _PATIENCE * (before - search.gap) < search.gap - _UTMOST.gap
            if hopeless or not search.is_worth_more(done):
                break
            advance(1)
    return Bounds(search.floor.best, search.ceiling.score + _ROUNDING)


class _Search:
    """A floor and a ceiling. `done` is always the number of rounds that are over."""

    def __init__(self, layout: JointLayout, known: Floats, chances: Floats) -> None:
        self._crew, self._even = Crew(layout.joint), np.ones(len(chances))
        self.floor = Floor(layout, known, chances, self._crew)
        self.ceiling = Ceiling(layout, known, chances, self._crew)
        self._first_work = self._crew.work  # a first strategy is needed whatever it costs

    @property
    def gap(self) -> float:
        return self.ceiling.score - self.floor.score

    def is_worth_more(self, done: int) -> bool:
        """Whether the gap still calls for more effort than it has had."""
        return any(self._calls_for(effort) and done < effort.rounds for effort in _EFFORTS)

    def raise_floor(self, done: int) -> None:
        """Improve the play where the fight goes, and while the gap is wide, everywhere else too."""
        if self.is_worth_more(done):
            self.floor.improve()
        if done > 0 and self._calls_for(_UTMOST):
            for _ in range(2):
                self.floor.improve(everywhere=True)

    def lower_ceiling(self, done: int) -> None:
        """Prove points where the fight goes, after surveys of the rest if that has not served."""
        floor = self.floor.best.values
        if done == 1 and self.is_worth_more(done):
            self.ceiling.survey(floor, self._even)
        if done > 1:
            tilts = self.ceiling.tilts(sharp=done == 2) if done <= 3 else []
            for tilt in [*tilts, self._even]:
                if self._calls_for(_UTMOST):
                    self.ceiling.survey(floor, tilt)
        if self.is_worth_more(done):
            self.ceiling.lower(floor, self.floor.reach)

    def _calls_for(self, effort: _Effort) -> bool:
        return self.gap > effort.gap and self._crew.work - self._first_work < effort.work


class Floor:
    """YOU's strategy, which depends on the position and on who still fits.

    At first each candidate who fits weighs what he did at the start. Then he is weighed by how
    often he brings the fight there, and the play moves a step towards the best for those weights.
    `best` is the best plan so far, and `reach` [board, slot] how often play comes to each slot.
    """

    def __init__(self, layout: JointLayout, known: Floats, chances: Floats, crew: Crew) -> None:
        self._joint, self._chances, self._crew = layout.joint, chances, crew
        self._start = layout.joint.slot_of[layout.start]
        self._candidates = layout.joint.slots[:, CANDIDATE]
        self._usual = chances[self._candidates]
        self._plan = self.best = _blank_plan(known, layout.places)
        self.reach, self._sweeps = np.zeros(known.shape), 0
        self._sweep(Sweep(np.tile(self._usual, (len(known), 1)), pace=1.0, exact=True))

    @property
    def score(self) -> float:
        """What the best plan is sure of, from the start."""
        return self._score_of(self.best)

    def improve(self, everywhere: bool = False) -> None:
        """Take a few more steps. `best` changes only for the better.

        With `everywhere`, the play at positions that are rarely reached is mended too.
        """
        firsts, lasts = self._joint.phases[:, [FIRST_SLOT, LAST_SLOT]].T
        if self._plan is self.best:
            self._plan = deepcopy(self.best)
        for step in range(1, _STEPS + 1):
            totals = np.add.reduceat(self.reach, firsts, axis=1).repeat(lasts - firsts, axis=1)
            weights = np.where(totals > _RARE, self.reach + _BLUFF * totals * self._usual, 0.0)
            if everywhere and step == 1:
                rare = np.where(totals > _RARE, 0.0, self._weights_by_board())
                self._sweep(Sweep(np.ascontiguousarray(rare), pace=0.5, exact=False))
            self._sweep(Sweep(weights, pace=2 / (self._sweeps + 3), exact=step == _STEPS))
        if self._score_of(self._plan) > self.score:
            self.best = self._plan

    def _score_of(self, plan: Plan) -> float:
        return float(plan.values[0, self._start] @ self._chances)

    def _weights_by_board(self) -> Floats:
        """[board, slot]: how often its candidate comes to the board in any phase, but never 0."""
        come = self.reach @ np.eye(len(self._chances))[self._candidates]
        come += 1e-3 * come.sum(axis=1, keepdims=True) + 1e-9 * self._chances
        weights: Floats = come[:, self._candidates]
        return weights

    def _sweep(self, sweep: Sweep) -> None:
        """Change the play, and then average into `reach` where it now leads."""
        joint, plan = self._joint, self._plan
        size = int(np.diff(joint.stages).max()) + 1

        def improve_band(band: Band, boards: Longs) -> None:
            system = np.zeros((size, size))
            if not improve_play(boards, band.stages, sweep, joint, plan, band.lp, system):
                raise too_near_a_stall()

        self._crew.sweep("Playing against them all", improve_band)
        if sweep.exact:
            self._crew.charge(3 * self._crew.columns)
        arrivals = np.zeros((2, *self.reach.shape))
        arrivals[0, 0, self._start] = self._chances
        flow(joint, plan.play, plan.expected, _DUST, arrivals)
        self._sweeps += 1
        self.reach += (arrivals[1] - self.reach) * 2 / (self._sweeps + 1)


def _blank_plan(known: Floats, places: int) -> Plan:
    """A plan with no play yet, and the known-foe values."""
    own, mixed, single = (len(known), places), (*known.shape, 3), (*known.shape, 1)
    return Plan(
        values=known.copy(),
        play=Play(np.zeros(own, np.int16), np.zeros(own)),
        expected=FoePlay(np.zeros(mixed, np.int16), np.zeros(mixed, np.float32)),
        worst=FoePlay(np.zeros(single, np.int16), np.ones(single, np.float32)),
    )


class Ceiling:
    """Chooses where to prove points: see `kernels/unknown/ceiling`. Any choice gives a true bound.

    `score` is the lowest ceiling proven so far. Each `floor` is a plan's values.
    """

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


class Band(NamedTuple):
    """Some neighbouring stages, and the room to solve their turns in."""

    stages: Longs
    phases: range
    lp: Program


class Crew:
    """Goes through the boards on several threads, with the very same digits as on one.

    A stage needs only its own later boards, and the stages before it. So the stages are cut into
    bands, and each band follows the one before it through the boards, a batch behind.
    """

    def __init__(self, joint: Joint) -> None:
        self._boards, self._charged = len(joint.after), 0
        phases = joint.phases
        columns = (phases[:, LAST_SLOT] - phases[:, FIRST_SLOT]) * phases[:, WIDTH]
        by_stage = joint.occurs.sum(axis=0) * np.add.reduceat(columns, joint.stages[:, 0])
        self.columns = int(by_stage.sum())  # of every candidate, at every position that occurs

        count = 1 if cores() == 1 else min(2 * cores(), _MOST_BANDS)
        cuts = np.cumsum(by_stage).searchsorted(self.columns * np.arange(1, count) / count, "right")
        size = joint.slot_of.shape[1], *phases[:, [HEIGHT, WIDTH]].max(axis=0)
        self.bands = [
            Band(
                np.arange(first, end, dtype=np.int64),
                range(joint.stages[first, 0], joint.stages[end - 1, 1]),
                program(*size),
            )
            for first, end in pairwise(sorted({0, *cuts.tolist(), len(by_stage)}))
        ]

    @property
    def work(self) -> int:
        """About how many payoffs have been worked out. Unlike time, it is the same everywhere."""
        return self._charged + sum(int(band.lp.counts[WORK]) for band in self.bands)

    def charge(self, work: int) -> None:
        """Count work that the programs do not count themselves."""
        self._charged += work

    def sweep(self, label: str, do: Callable[[Band, Longs], None]) -> None:
        """Call `do` for each band and each batch of boards, from the last board to the first."""
        backwards = np.arange(self._boards - 1, -1, -1, dtype=np.int64)
        batches = np.split(backwards, range(_BATCH, self._boards, _BATCH))
        steps = len(batches) + len(self.bands) - 1
        with progress(label, steps) as advance:
            for step in range(steps):
                due = [
                    (band, batches[step - behind])
                    for behind, band in enumerate(self.bands)
                    if 0 <= step - behind < len(batches)
                ]
                in_threads(lambda job: do(*job), due[::-1])  # the largest sets take longest
                advance(1)
