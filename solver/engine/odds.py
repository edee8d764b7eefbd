"""The exact odds of each ending, and the length of a contest, under given play."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Position, Side
from solver.engine.arrays import Indices, groups, spans, sums
from solver.engine.chain import Chain, follow
from solver.engine.links import worths
from solver.engine.order import can_stall, levels
from solver.engine.strategy import Strategy
from solver.engine.visits import Stays, visits_from

_DUST = 1e-18
_LEAST_CHANCE = float(np.finfo(float).tiny)


class Positions(NamedTuple):
    """Many positions. It indexes any [board, phase] array."""

    boards: Indices
    phases: Indices


@dataclass(frozen=True, eq=False)
class Odds:
    """What comes of two strategies. Results are YOU's."""

    contest: Contest = field(repr=False)
    endings: Floats  # the chance of each of Contest.endings
    visits: Floats = field(repr=False)  # expected visits to each of `positions`
    _chain: Chain = field(repr=False)
    endless: float = 0.0  # the chance of a stand-off, which never ends: see Contest.endless

    @property
    def positions(self) -> Positions:
        """Those that this play can reach, with the start first."""
        return Positions(self._chain.boards, self._chain.phases)

    @property
    def score(self) -> float:
        """YOU's expected score."""
        return float(
            self.endings @ worths(self.contest) + self.endless * self.contest.endless.worth
        )

    @property
    def win(self) -> float:
        return self._chance("win")

    @property
    def draw(self) -> float:
        return self._chance("draw")

    @property
    def loss(self) -> float:
        return self._chance("loss")

    @property
    def turns(self) -> float:
        """The expected length, up to the end or the first turn of a stand-off."""
        lengths = np.array([turn.length for turn in self.contest.turns])
        return float(self.visits @ lengths[self._chain.phases])

    def plays(self, side: Side) -> Floats:
        """How many times a side can expect to play each of his moves."""
        pairs = self._chain.pairs
        played = self.visits[pairs.source] * pairs.chance
        return sums(pairs.foe if side else pairs.you, played, len(self.contest.moves[side]))

    def steps(self) -> tuple[Indices, Indices, Floats]:
        """For each outcome that play reaches: its board, its event, and the times to expect it."""
        pairs, outcomes = self._chain.pairs, self.contest.outcomes
        counts = outcomes.starts[pairs.cell + 1] - outcomes.starts[pairs.cell]
        own, source = spans(outcomes.starts[pairs.cell], counts), np.repeat(pairs.source, counts)
        times = self.visits[source] * self._chain.chance
        return self._chain.boards[source], outcomes.event[own], times

    def over_by(self, turns: int) -> Floats:
        """The chance that it is over by the end of each turn, from 1 to `turns`."""
        chain, count = self._chain, len(self.visits)
        lengths = [Fraction(turn.length).limit_denominator(1000) for turn in self.contest.turns]
        ticks = math.lcm(*(length.denominator for length in lengths))  # in one turn
        takes = np.array([int(length * ticks) for length in lengths])[chain.phases]
        ended = np.zeros(turns * ticks + 1)
        due = {0: np.eye(1, count)[0]}  # by tick, the chance of arriving at each position
        while due and (now := min(due)) < len(ended):
            arrivals = due.pop(now)
            here = np.flatnonzero(arrivals > _DUST)
            if not len(here):
                continue
            for group in groups(takes[here]):
                then = now + int(takes[here[group[0]]])
                if then < len(ended):
                    onward = _onward(chain, here[group], arrivals, count + len(self.endings))
                    ended[then] += onward[count:].sum()
                    due[then] = due.get(then, 0) + onward[:count]
        return np.minimum(np.cumsum(ended)[ticks::ticks], 1)

    def _chance(self, result: str) -> float:
        """The chance of a result. It is exactly 0 or 1 only when that is certain."""
        endings = (*self.contest.endings, self.contest.endless)
        meant = np.array([ending.result == result for ending in endings])
        chances = np.append(self.endings, self.endless)
        if not chances[~meant].any():
            return 1.0
        return min(float(chances[meant].sum()), math.nextafter(1, 0))


def play_out(
    contest: Contest,
    you: Strategy,
    foe: Strategy,
    start: Position | Mapping[Position, float] | None = None,
) -> Odds:
    """Follow two strategies from the contest's start, or a position, or several with chances."""
    starts = start if isinstance(start, Mapping) else {start or contest.start: 1.0}
    chain = follow(contest, you, foe, starts)
    count, stuck = len(chain.boards), _stuck(contest, chain)
    flow = np.zeros(count + len(contest.endings))  # arrivals, which become visits level by level
    first = np.column_stack([chain.boards, chain.phases])[: len(starts)].tolist()
    flow[: len(starts)] = [starts[Position(*place)] for place in first]
    for here in groups(-levels(contest)[chain.boards]):
        steps, source = chain.steps(here)
        target, chance = (
            chain.target[steps],
            np.where(stuck[here[source]], 0.0, chain.chance[steps]),
        )
        place = here.searchsorted(target)
        stays = here.take(place, mode="clip") == target
        inner = Stays(source[stays], place[stays], chance[stays])
        visits = visits_from(contest, flow[here], inner, chain.boards[here])
        np.add.at(flow, target, visits[source] * chance)
        flow[here] = visits
    # Hundreds of upsets in a row underflow to 0, which would read as impossible.
    possible = np.bincount(chain.target, minlength=len(flow))[count:] > 0
    endings = np.maximum(flow[count:], np.where(possible, _LEAST_CHANCE, 0.0))
    endless = max(flow[:count][stuck].sum(), _LEAST_CHANCE) if stuck.any() else 0.0
    return Odds(contest, endings, flow[:count], chain, float(endless))


def standoffs(contest: Contest, you: Strategy, foe: Strategy) -> frozenset[Position]:
    """The positions that this play can reach, and never ends from."""
    if not can_stall(contest):
        return frozenset()
    chain = follow(contest, you, foe, [contest.start])
    stuck = _stuck(contest, chain)
    return frozenset(map(Position, chain.boards[stuck].tolist(), chain.phases[stuck].tolist()))


def _stuck(contest: Contest, chain: Chain) -> Bools:
    """Which positions have no way off their board."""
    count = len(chain.boards)
    if not can_stall(contest):
        return np.zeros(count, dtype=bool)
    source = np.repeat(np.arange(count), np.diff(chain.starts))
    target = np.minimum(chain.target, count - 1)
    stays = (chain.target < count) & (chain.boards[target] == chain.boards[source])
    stuck = np.ones(count, dtype=bool)
    while (freed := stuck[source] & ~(stays & stuck[target])).any():
        stuck[source[freed]] = False
    return stuck


def _onward(chain: Chain, here: Indices, arrivals: Floats, size: int) -> Floats:
    """Where one step takes the arrivals at some positions: the chance of each, and each ending."""
    steps, source = chain.steps(here)
    return sums(chain.target[steps], arrivals[here][source] * chain.chance[steps], size)
