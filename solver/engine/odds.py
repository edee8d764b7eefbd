"""The exact odds of each ending, and the length of a contest, under given play."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Position, Side
from solver.engine.arrays import Indices, batches, groups, spans, sums
from solver.engine.layout import slots, worths
from solver.engine.order import Stays, can_stall, levels, visits_from
from solver.engine.strategy import Strategy

_DUST = 1e-18
_LEAST_CHANCE = float(np.finfo(float).tiny)


class Pairs(NamedTuple):
    """The pairs of moves that are played."""

    source: Indices  # at which position
    you: Indices  # into Contest.moves
    foe: Indices
    cell: Indices
    chance: Floats


class Chain(NamedTuple):
    """Positions are numbered as they are met, from 0. Endings take the numbers after them."""

    boards: Indices
    phases: Indices
    pairs: Pairs
    starts: Indices  # position `p` owns the steps `starts[p]:starts[p + 1]`
    target: Indices
    chance: Floats

    def steps(self, positions: Indices) -> tuple[Indices, Indices]:
        """The steps from some positions, and for each the place of its own among them."""
        counts = self.starts[positions + 1] - self.starts[positions]
        return spans(self.starts[positions], counts), np.repeat(np.arange(len(positions)), counts)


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
    chain = _follow(contest, you, foe, starts)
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
    chain = _follow(contest, you, foe, [contest.start])
    stuck = _stuck(contest, chain)
    return frozenset(map(Position, chain.boards[stuck].tolist(), chain.phases[stuck].tolist()))


def _follow(contest: Contest, you: Strategy, foe: Strategy, starts: Iterable[Position]) -> Chain:
    """Walk out from the starts, asking the strategies only about positions that come up."""
    if (you.side, foe.side) != (Side.YOU, Side.FOE):
        raise ValueError("give YOU's strategy first, and then the FOE's.")
    you, foe = you.within(contest), foe.within(contest)
    outcomes, where = contest.outcomes, slots(contest)
    number = np.full(where.length, -1, dtype=np.int32)  # by slot; -1 until it is met
    number[where.count :] = 0  # an ending is never walked from, and gets its number last
    fresh, count = np.unique([where.of(*start) for start in starts]), 0
    keys, pairs, counts, targets, chances = [], [], [], [], []
    while len(fresh):
        fresh = fresh[np.argsort(where.positions(fresh)[1], kind="stable")]
        number[fresh] = np.arange(count, count + len(fresh))
        boards, phases = where.positions(fresh)
        played = _pairs(contest, you, foe, boards, phases)
        each = outcomes.starts[played.cell + 1] - outcomes.starts[played.cell]
        own = spans(outcomes.starts[played.cell], each)
        after = contest.after[np.repeat(boards[played.source], each), outcomes.event[own]]
        target = where.of(after, outcomes.phase[own])
        keys.append(fresh)
        pairs.append(played._replace(source=played.source + count))
        counts.append(np.bincount(played.source, each).astype(np.int64))
        targets.append(target.astype(np.min_scalar_type(len(number))))
        chances.append(np.repeat(played.chance, each) * outcomes.chance[own])
        count += len(fresh)
        fresh = np.unique(target[number[target] < 0])
    number[where.count :] = count + np.arange(where.length - where.count)
    return Chain(
        *where.positions(np.concatenate(keys)),
        _joined(pairs),
        np.cumsum(np.concatenate([[0], *counts])),
        number[np.concatenate(targets)],
        np.concatenate(chances),
    )


def _pairs(
    contest: Contest, you: Strategy, foe: Strategy, boards: Indices, phases: Indices
) -> Pairs:
    """The pairs of moves that are played at some positions, which are numbered from 0."""
    found = []
    for group in groups(phases):
        phase = int(phases[group[0]])
        turn = contest.turns[phase]
        for part in batches(group, turn.cells.size):
            choices = you.choices(phase, boards[part]), foe.choices(phase, boards[part])
            # With nobody seeing, it does no harm to take YOU as the one who leads.
            leads, follows = choices[::-1] if turn.sees is Side.YOU else choices
            at, move = np.nonzero(leads.mixes)
            answers = follows.mixes[at] if turn.sees is None else follows.answers_to(at, move)
            led, answer = np.nonzero(answers)
            at, move = at[led], move[led]
            row, column = (answer, move) if turn.sees is Side.YOU else (move, answer)
            chance = leads.mixes[at, move] * answers[led, answer]
            moves = turn.rows[row], turn.columns[column]
            found.append(Pairs(part[at], *moves, turn.cells[row, column], chance))
    return _joined(found)


def _joined(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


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
