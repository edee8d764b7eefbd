"""How a card lies on a contest: where each line fits, and which moves it may name there."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from payoffs.contest.contest import Bools, Contest, Floats, Part, Side
from payoffs.text.errors import SizeupError
from solver.cards.lines import FACES, Card, Line, Play, When, always, of_kind
from solver.engine.arrays import Indices
from solver.engine.strategy import BLIND, FixedStrategy


class Layout:
    """The gauges that a card may read, and the moves that it may name in each phase.

    There is a contest for each fighter that the foe may be, and their phases are numbered one
    contest after another. `kept` are the same contests with only the moves that the card may use.
    A line's moves are places in `moves`, and those that it replies to are places in `shown`.

    Ranges are arrays of [gauge, least or most], counted from each gauge's lowest reading.
    """

    def __init__(self, contests: Sequence[Contest], kept: Sequence[Contest]) -> None:
        self.contests = contests
        self.moves = contests[0].moves[Side.YOU]
        self.shown = list(dict.fromkeys(move for c in contests for move in c.moves[Side.FOE]))
        self.first_phase = np.cumsum([0, *(contest.phases for contest in contests)])
        turns = [turn for contest in kept for turn in contest.turns]
        self.asks = np.array([turn.asks[Side.YOU] for turn in turns])
        self.choices: list[str] = sorted(set(self.asks.tolist()) - {""})
        self.looks = np.array([turn.sees is Side.YOU for turn in turns])
        self.allowed = np.zeros((len(turns), len(self.moves)), dtype=bool)
        for phase, turn in enumerate(turns):
            self.allowed[phase, turn.rows] = True

        self.keys = [key for key in contests[0].gauges if all(key in c.gauges for c in contests)]
        if len(contests) > 1 and "foe_ht_damage" in self.keys:
            self.keys.remove("foe_ht_damage")  # it depends on his ST, which nobody is told
        spans = np.concatenate([self._spans_of(contest) for contest in contests])
        self.lowest, self.highest = spans[..., 0].min(axis=0), spans[..., 1].max(axis=0)
        self.sizes = self.highest - self.lowest + 1
        self._spans = spans - self.lowest[:, None]
        self._whole = np.column_stack([0 * self.sizes, self.sizes - 1])
        self.phases = cache(self._phases)
        self.legal_ranges = cache(self._legal_ranges)

    def _spans_of(self, contest: Contest) -> Indices:
        """[phase, gauge, least or most]. In waves, a phase comes with only some of the boards."""
        spans = np.zeros((contest.phases, len(self.keys), 2), dtype=np.int64)
        for part in contest.parts or [Part(range(contest.boards), range(contest.phases))]:
            boards, phases = np.asarray(part.boards), np.asarray(part.phases)
            for place, key in enumerate(self.keys):
                readings = contest.gauges[key].readings
                if key in contest.phase_gauges:
                    spans[phases, place] = readings[phases, None]
                else:
                    spans[phases, place] = readings[boards].min(), readings[boards].max()
        return spans

    def readings(self, foe: int, boards: Indices, phases: Indices) -> Indices:
        """[position, gauge] in one contest, counted as ranges are."""
        contest = self.contests[foe]
        columns = [
            contest.gauges[key].readings[boards if key in contest.board_gauges else phases]
            for key in self.keys
        ]
        readings: Indices = np.column_stack(columns) - self.lowest
        return readings

    def ranges(self, when: Iterable[When]) -> Indices:
        """Conditions as ranges."""
        ranges = self._whole.copy()
        for key, *bounds in when:
            gauge = self.keys.index(key)
            for end, bound in enumerate(bounds):
                if bound is not None:
                    ranges[gauge, end] = bound - self.lowest[gauge]
        return ranges

    def conditions(self, ranges: Indices) -> tuple[When, ...]:
        """Ranges as conditions, less the bounds that say nothing."""
        found = []
        for gauge, (least, most) in enumerate((ranges + self.lowest[:, None]).tolist()):
            condition = When(
                self.keys[gauge],
                least if least > self.lowest[gauge] else None,
                most if most < self.highest[gauge] else None,
            )
            if condition[1:] != (None, None):
                found.append(condition)
        return tuple(found)

    def _phases(self, asks: str, when: tuple[When, ...]) -> Bools:
        """The phases in which a line fits on some board."""
        fits: Bools = (self.asks == asks) & ~_misses(self._spans, self.ranges(when)).any(axis=1)
        return fits

    def _covered(self, line: Line) -> Bools:
        """The phases in which a line fits on every board."""
        least, most = self.ranges(line.when).T
        within = (self._spans[..., 0] >= least) & (self._spans[..., 1] <= most)
        covered: Bools = (self.asks == line.asks) & within.all(axis=1)
        return covered

    def open_moves(self, card: Card, line: Line) -> Bools:
        """The moves that are allowed wherever a line can be the one to follow."""
        phases = self.phases(line.asks, line.when)
        if line.kind == "replies":
            phases = phases & self.looks
        if line.kind == "usual":
            for earlier in of_kind(card[: card.index(line)], "usual"):
                phases = phases & ~self._covered(earlier)
        return np.asarray(self.allowed[phases].all(axis=0) & phases.any())

    def is_legal(self, card: Card) -> bool:
        """Whether the first line that fits always gives a move that he may play."""
        return all(self.open_moves(card, line)[list(line.moves)].all() for line in card)

    def _legal_ranges(self, moves: tuple[int, ...], phase: int) -> Indices | None:
        """The widest ranges round a phase in which some moves are always allowed: a bank of 3+."""
        barred = (self.asks == self.asks[phase]) & ~self.allowed[:, list(moves)].all(axis=1)
        return self._widened(phase, barred)

    def _widened(self, phase: int, barred: Bools) -> Indices | None:
        """Ranges that hold a phase and none of the barred ones. None if no gauge parts them."""
        others = self._spans[barred]
        ranges: Indices = self._spans[phase].copy()
        misses = _misses(others, ranges)
        if not misses.any(axis=1).all():
            return None
        for gauge in range(len(ranges)):  # first drop each gauge that is not needed
            if np.delete(misses, gauge, axis=1).any(axis=1).all():
                ranges[gauge], misses[:, gauge] = self._whole[gauge], False
        for gauge in np.flatnonzero(misses.any(axis=0)).tolist():  # then stretch the others
            near = others[~np.delete(misses, gauge, axis=1).any(axis=1), gauge]
            least, most = ranges[gauge]
            ranges[gauge, 0] = near[near[:, 1] < least, 1].max(initial=-1) + 1
            ranges[gauge, 1] = near[near[:, 0] > most, 0].min(initial=self.sizes[gauge]) - 1
            misses = _misses(others, ranges)
        return ranges

    def blank_card(self) -> Card:
        """Just enough lines to give every choice a move: nearly always, one for each kind."""
        card = []
        for asks in self.choices:
            left = self.asks == asks
            while not (common := self.allowed[left].all(axis=0)).any():
                card.append(self._line_for_some(asks, left))
                left = left & ~self._covered(card[-1])
            card.append(Line("usual", asks, (), always(int(common.argmax()))))
        return tuple(card)

    def _line_for_some(self, asks: str, left: Bools) -> Line:
        """A line for some of the phases left: one that leaves the rest the most moves in common."""
        lines = []
        _, unlike = np.unique(self.allowed[left], axis=0, return_index=True)
        _, moves = np.unique(self.allowed[left], axis=1, return_index=True)
        for phase in np.flatnonzero(left)[np.sort(unlike)].tolist():
            for move in sorted(moves[self.allowed[phase, moves]].tolist()):
                ranges = self._widened(phase, left & ~self.allowed[:, move])
                if ranges is not None:
                    lines.append(Line("usual", asks, self.conditions(ranges), always(move)))
        if not lines:
            raise SizeupError("no card can be followed here: no gauge tells which moves he has.")

        def merit(line: Line) -> tuple[int, int]:
            rest = left & ~self._covered(line)
            return int(self.allowed[rest].all(axis=0).sum()), -int(rest.sum())

        return max(lines, key=merit)

    def fits(self, line: Line, foe: int) -> Bools:
        """[board, phase]: where a line fits, in one contest."""
        contest = self.contests[foe]
        boards = np.ones(contest.boards, dtype=bool)
        for condition in line.when:
            if gauge := contest.board_gauges.get(condition.gauge):
                boards &= condition.holds(gauge.readings)
        start, end = self.first_phase[foe : foe + 2]
        return boards[:, None] & self.phases(line.asks, line.when)[start:end]

    def strategy(self, card: Card, foe: int = 0) -> tuple[FixedStrategy, list[Line | None]]:
        """Exactly what a card tells him to do in one contest, and the line behind each plan."""
        contest, his = self.contests[foe], self.contests[foe].moves[Side.FOE]
        # Where he has no choice to make, he plays the first move that is listed.
        waits, plans = np.unique([turn.rows[0] for turn in contest.turns], return_inverse=True)
        plan = np.tile(plans.astype(np.int32), (contest.boards, 1))
        own = of_kind(card, "exception", "usual")
        for number, line in reversed(list(enumerate(own, len(waits)))):
            plan[self.fits(line, foe)] = number
        lines: list[Line | None] = [*[None] * len(waits), *own]
        plays = [*map(always, waits.tolist()), *(line.play for line in own)]
        mixes = np.array([self._chances(play) for play in plays])
        replies = np.full((len(mixes), len(his)), BLIND, dtype=np.int32)

        # Replies and a lapse go on top of another line, so each doubles the number of plans.
        for line in of_kind(card, "replies", "lapse"):
            plan[self.fits(line, foe)] += len(mixes)
            lapses, answers = self._chances(line.play), replies.copy()
            for seen, reply in line.replies:
                if self.shown[seen] in his:
                    answers[:, his.index(self.shown[seen])] = reply
            mixes = np.vstack([mixes, mixes * (1 - lapses.sum()) + lapses])
            replies, lines = np.vstack([replies, answers]), lines + lines
        return FixedStrategy(Side.YOU, plan, mixes, replies, contest), lines

    def _chances(self, play: Play) -> Floats:
        chances = np.zeros(len(self.moves))
        for move, faces in play:
            chances[move] = faces / FACES
        return chances


def _misses(spans: Indices, ranges: Indices) -> Bools:
    """[phase, gauge]: whether all of a phase's readings lie outside the range."""
    return (spans[..., 1] < ranges[:, 0]) | (spans[..., 0] > ranges[:, 1])
