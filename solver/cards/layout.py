"""How a card lies on a contest: where each line fits, and which moves it may name there."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from payoffs.contest.contest import Bools, Contest, Ints, Side
from solver.cards.boxes import Longs, best_box
from solver.cards.lines import FACES, MOST_CONDITIONS, Box, Card, Line, When, always
from solver.cards.parts import Parts
from solver.engine.strategy import BLIND, FixedStrategy

_WAYS = 4  # to follow a line: with or without the strip, and with or without the lapse


class Layout:
    """`kept` is the contest with only the moves that the card may use."""

    def __init__(self, contest: Contest, kept: Contest) -> None:
        self.contest = contest
        self.allowed = np.zeros((contest.phases, len(contest.moves[Side.YOU])), dtype=bool)
        for phase, turn in enumerate(kept.turns):
            self.allowed[phase, turn.rows] = True
        asked = [turn.asks[Side.YOU] for turn in contest.turns]
        self.looks = np.array([turn.sees is Side.YOU for turn in contest.turns])
        self.kinds: dict[str, Bools] = {
            kind: np.array([own == kind for own in asked]) for kind in sorted(set(asked) - {""})
        }
        self.chooses = np.array([bool(own) for own in asked])
        self.keys = list(contest.gauges)
        self.lows = np.array([g.readings.min() for g in contest.gauges.values()], dtype=np.int64)
        self.sizes = np.array([g.readings.max() for g in contest.gauges.values()]) - self.lows + 1
        self._whole = np.column_stack([0 * self.sizes, self.sizes - 1])
        self._spans = self._extremes()
        self._states = {
            When(key, reading, reading): gauge.readings == reading
            for key, gauge in contest.phase_gauges.items()
            if gauge.words and gauge.owner is Side.YOU
            for reading in np.unique(gauge.readings).tolist()
        }
        """The phases of each of his conditions. These have no order, so no one range suits all."""
        parts = (np.isin(np.arange(contest.phases), part.phases) for part in contest.parts)
        self._regions = [*parts, *self._states.values()]
        hampered = [state for (_, reading, _), state in self._states.items() if reading]
        self._unhampered = ~np.any([np.zeros_like(self.looks), *hampered], axis=0)
        self.phases = cache(self._phases)
        self.covered = cache(self._covered)
        self.fence = cache(self._fence)
        self.fences = cache(self._fences)

    def readings(self, boards: Longs, phases: Longs) -> Longs:
        """[position, gauge], counted from each gauge's lowest."""
        columns = [gauge.readings[boards] for gauge in self.contest.board_gauges.values()]
        columns += [gauge.readings[phases] for gauge in self.contest.phase_gauges.values()]
        return np.column_stack(columns) - self.lows

    def _extremes(self) -> Longs:
        """[least or most, phase, gauge]. In waves, a phase comes with only some of the boards."""
        parts, phases = Parts(self.contest), np.arange(self.contest.phases)
        spans = np.array([self.readings(0 * phases, phases)] * 2)
        for place, gauge in enumerate(self.contest.board_gauges.values()):
            own = [gauge.readings[boards] - self.lows[place] for boards in parts.boards]
            ends = np.array([(each.min(), each.max()) for each in own])
            for phase, numbers in enumerate(parts.of_phase):
                spans[:, phase, place] = ends[numbers].min(), ends[numbers].max()
        return spans

    def ranges(self, box: Box) -> Longs:
        """[gauge, least or most], counted as `readings` are."""
        ranges = self._whole.copy()
        for key, *bounds in box:
            gauge = self.keys.index(key)
            for end, bound in enumerate(bounds):
                if bound is not None:
                    ranges[gauge, end] = bound - self.lows[gauge]
        return ranges

    def box(self, ranges: Longs) -> Box:
        gauges = zip(self.keys, self.lows.tolist(), self.sizes.tolist(), strict=True)
        return tuple(
            When(key, low + a if a > 0 else None, low + b if b < size - 1 else None)
            for (key, low, size), (a, b) in zip(gauges, ranges.tolist(), strict=True)
            if a > 0 or b < size - 1
        )

    def open_moves(self, card: Card, line: Line) -> Bools:
        """The moves that are allowed wherever a line can be the one to follow."""
        phases = self.phases(line.asks, line.box)
        if line.replies:
            phases = phases & self.looks
        if line in card.usual:
            for earlier in card.usual[: card.usual.index(line)]:
                phases = phases & ~self.covered(earlier.asks, earlier.box)
        return np.asarray(self.allowed[phases].all(axis=0) & phases.any())

    def legal(self, card: Card) -> bool:
        return all(self.open_moves(card, line)[_moves(line)].all() for line in card.lines)

    def blank_card(self, apart: bool = False) -> Card:
        """Just enough lines to give every choice a move: nearly always, one for each kind.

        With `apart`, a condition that takes moves from him has a line of its own, which leaves
        the last line free to name any.
        """
        usual = []
        for kind, left in self.kinds.items():
            for condition, state in self._states.items() if apart else ():
                own = self.allowed[left & state].all(axis=0)
                if 0 < own.sum() < self.allowed[left & self._unhampered].all(axis=0).sum():
                    usual.append(Line(kind, (condition,), always(int(own.argmax()))))
                    left = left & ~state
            while not (moves := self.allowed[left].all(axis=0)).any():
                usual.append(self._opener(kind, left))
                left = left & ~self.covered(kind, usual[-1].box)
            usual.append(Line(kind, (), always(int(moves.argmax()))))
        return Card(tuple(usual))

    def strategy(self, card: Card) -> FixedStrategy:
        """Exactly what the card tells him to do."""
        contest, lines = self.contest, (*card.exceptions, *card.usual)
        yours, his = map(len, contest.moves)
        waits = np.flatnonzero(~self.chooses)
        mixes = np.zeros((len(lines) * _WAYS + len(waits), yours))
        replies = np.full((len(mixes), his), BLIND, dtype=np.int32)
        plan = np.zeros((contest.boards, contest.phases), dtype=np.int32)
        for number, line in reversed(list(enumerate(lines))):
            plan[self._fits(line)] = number * _WAYS
            for move, faces in line.play:
                mixes[number * _WAYS : (number + 1) * _WAYS, move] = faces / FACES
        way = np.arange(len(mixes)) % _WAYS
        if card.strip:
            plan += self._fits(card.strip)
            for seen, reply in card.strip.replies:
                replies[way % 2 == 1, seen] = reply
        if card.lapse:
            plan += 2 * self._fits(card.lapse)
            [(move, faces)] = card.lapse.play
            mixes[way >= 2] *= 1 - faces / FACES
            mixes[way >= 2, move] += faces / FACES
        for number, phase in enumerate(waits, len(lines) * _WAYS):
            plan[:, phase], replies[number], mixes[number] = number, BLIND, 0
            mixes[number, contest.turns[phase].rows[0]] = 1
        return FixedStrategy(Side.YOU, plan, mixes, replies, contest)

    def _fits(self, line: Line) -> Bools:
        return boards_in(self.contest, line.box)[:, None] & self.phases(line.asks, line.box)

    def _phases(self, asks: str, box: Box) -> Bools:
        """Those in which a line can fit."""
        least, most = self.ranges(box).T
        fits: Bools = ((self._spans[1] >= least) & (self._spans[0] <= most)).all(axis=1)
        return self.kinds[asks] & fits

    def _covered(self, asks: str, box: Box) -> Bools:
        """Those in which a line fits, whatever the board."""
        least, most = self.ranges(box).T
        fits: Bools = ((self._spans[0] >= least) & (self._spans[1] <= most)).all(axis=1)
        return self.kinds[asks] & fits

    def _fences(self, asks: str, moves: Sequence[int]) -> list[Longs]:
        """Ranges in which these moves are all allowed: the widest, and one for each region."""
        found = {}
        for region in (None, *range(len(self._regions))):
            own = [fence for move in moves if (fence := self.fence(asks, move, region)) is not None]
            if len(own) == len(moves):
                ranges = np.column_stack([np.max(own, axis=0)[:, 0], np.min(own, axis=0)[:, 1]])
                found[ranges.tobytes()] = ranges
        return list(found.values())

    def _fence(self, asks: str, move: int, region: int | None = None) -> Longs | None:
        """The widest ranges in which a move is always allowed, such as a bank of 3 or more."""
        wanted = among = self.kinds[asks]
        if self.allowed[among, move].all():
            return self._whole
        if region is not None:
            wanted = among & self._regions[region]
        return self._cover(among, [move], wanted)[1] if self.allowed[wanted, move].any() else None

    def _opener(self, asks: str, left: Bools) -> Line:
        """A line for some of these phases: one that leaves the rest a move in common, if any."""
        moves = np.flatnonzero(self.allowed[left].any(axis=0))
        kinds = np.unique(self.allowed[left][:, moves], axis=1, return_index=True)[1]
        tries = [moves, *moves[np.sort(kinds), None]] if self.contest.parts else [moves]
        covers = (self._cover(left, some, left) for some in tries)
        lines = [Line(asks, self.box(ranges), always(move)) for move, ranges in covers]
        rests = (self.allowed[left & ~self.covered(asks, line.box)] for line in lines)
        return lines[int(np.argmax([rest.all(axis=0).any() for rest in rests]))]

    def _cover(self, among: Bools, moves: Iterable[int], wanted: Bools) -> tuple[int, Longs]:
        """The move that is allowed all over a box with the most `wanted` phases, and that box."""
        phases, choices = np.flatnonzero(among), list(map(int, moves))
        ends = self._spans[:, phases]
        readings = ends.reshape(-1, len(self.keys))
        gains = np.where(self.allowed[phases][:, choices].T, wanted[phases], -1.0 * len(phases))
        fences, tolls = np.array([self._whole] * len(choices)), np.zeros(len(choices))
        halves = np.ascontiguousarray(np.tile(gains, 2) / 2)
        row, ranges = best_box(readings, self.sizes, halves, fences, tolls, 0.01, MOST_CONDITIONS)
        least, most = ranges.T
        covered = ((ends[0] >= least) & (ends[1] <= most)).all(axis=1)
        touched = ((ends[1] >= least) & (ends[0] <= most)).all(axis=1)
        if row < 0 or not gains[row, covered].any() or (gains[row, touched] < 0).any():
            row, ranges = 0, ends[:, gains[0].argmax()].T.copy()  # name one phase outright
            for gauge in reversed(range(len(ranges))):  # less what it need not say
                wider = ranges.copy()
                wider[gauge] = self._whole[gauge]
                touched = ((ends[1] >= wider[:, 0]) & (ends[0] <= wider[:, 1])).all(axis=1)
                ranges = ranges if (gains[0, touched] < 0).any() else wider
        return choices[row], ranges


def boards_in(contest: Contest, box: Box) -> Bools:
    boards = np.ones(contest.boards, dtype=bool)
    for condition in box:
        if gauge := contest.board_gauges.get(condition.gauge):
            boards &= _holds(condition, gauge.readings)
    return boards


def _holds(condition: When, readings: Ints) -> Bools:
    least = -np.inf if condition.least is None else condition.least
    most = np.inf if condition.most is None else condition.most
    return (least <= readings) & (readings <= most)


def _moves(line: Line) -> list[int]:
    return [share.move for share in line.play] + [answer.reply for answer in line.replies]
