"""A quick estimate of any card's score, from a sample of the positions that a fight meets."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from payoffs.contest.contest import Bools, Floats, Side
from solver.cards.layout import Layout
from solver.cards.lines import FACES, Card, Line, Play, of_kind
from solver.engine.arrays import Indices, groups
from solver.engine.backward_induction import matrices
from solver.engine.layout import Valued

_CELLS = 2_000_000  # of all the sample's matrices
_FEWEST, _MOST = 300, 3000  # positions
_RARE = 1e-4  # visits: rarer positions stand in for one another
_NEVER = 1e3  # the payoff where either side lacks the move


class Sample:
    """Scores a card by one turn: the foe takes whatever hurts most, and then fixed values hold.

    `values` and `visits` [board, phase] are keyed by the foe's place in the layout. A gain is on
    the position's own value, and is weighted by how often the fight is there.
    """

    def __init__(
        self, layout: Layout, values: Mapping[int, Valued], visits: Mapping[int, Floats]
    ) -> None:
        self.layout = layout
        most = min(max(_CELLS // (len(layout.moves) * len(layout.shown)), _FEWEST), _MOST)
        self.positions: dict[int, tuple[Indices, Indices]] = {}  # each foe's boards and phases
        payoffs = []
        for foe, valued in values.items():
            contest = layout.contests[foe]
            chooses = [bool(turn.asks[Side.YOU]) for turn in contest.turns]
            places, weights = drawn((visits[foe] * chooses).ravel(), most // len(values))
            self.positions[foe] = np.divmod(places, contest.phases)
            payoffs.append(self._payoffs(foe, valued, weights))
        self.payoffs = np.concatenate(payoffs, axis=2)  # [move, foe's move, position]: the gain
        each = self.positions.items()
        self.readings = np.concatenate([layout.readings(foe, *own) for foe, own in each])
        self.phases = np.concatenate([layout.first_phase[foe] + own[1] for foe, own in each])
        self.fits = cache(self._fits)
        self.gains = cache(self._gains)

    def _payoffs(self, foe: int, valued: Valued, weights: Floats) -> Floats:
        layout, contest = self.layout, self.layout.contests[foe]
        boards, phases = self.positions[foe]
        shown = np.array([layout.shown.index(move) for move in contest.moves[Side.FOE]])
        payoffs = np.full((len(layout.moves), len(layout.shown), len(boards)), _NEVER, np.float32)
        for group in groups(phases) if len(phases) else ():
            phase = int(phases[group[0]])
            turn = contest.turns[phase]
            found = matrices(contest, valued.flat, phase, boards[group], "fast")
            if turn.sees is Side.FOE:  # he answers each move as it comes, so a mix hides nothing
                found[:] = found.min(axis=2, keepdims=True)
            found -= valued.values_at(boards[group], phase)[:, None, None]
            found *= weights[group, None, None]
            payoffs[np.ix_(turn.rows, shown[turn.columns], group)] = found.transpose(1, 2, 0)
        return payoffs  # type: ignore[return-value]

    def merit(self, card: Card) -> float:
        """What a card gains in all, less the cost of its lines."""
        return float(self.followed(card).sum()) - sum(line.cost for line in card)

    def followed(self, card: Card) -> Floats:
        """[position]: the gain from following a card."""
        replies = of_kind(card, "replies")
        gains = np.zeros(len(self.phases))
        for line in reversed(of_kind(card, "exception", "usual")):
            np.copyto(gains, self.gains(line.play, replies), where=self.fits(line))
        return gains

    def left_by(self, lines: Iterable[Line], asks: str) -> Bools:
        """The choices of one kind that none of these lines takes."""
        left: Bools = self.layout.asks[self.phases] == asks
        for line in lines:
            left &= ~self.fits(line)
        return left

    def against(self, play: Play) -> Floats:
        """[foe's move, position]: the gain from a play."""
        gains: Floats = np.zeros_like(self.payoffs[0])
        for move, faces in play:
            gains += self.payoffs[move] * (faces / FACES)
        return gains

    def _gains(self, play: Play, replies: Card) -> Floats:
        """[position]: the gain from a play below a card's replies, against the foe's best."""
        gains = self.against(play)
        for line in replies:
            for seen, reply in line.replies:
                np.copyto(gains[seen], self.payoffs[reply, seen], where=self.fits(line))
        worst = gains.min(axis=0).astype(float)
        return np.where(worst > _NEVER / FACES / 2, -_NEVER, worst)

    def _fits(self, line: Line) -> Bools:
        least, most = self.layout.ranges(line.when).T
        fits: Bools = self.layout.phases(line.asks, line.when)[self.phases]
        fits &= ((self.readings >= least) & (self.readings <= most)).all(axis=1)
        if line.kind == "replies":
            fits &= self.layout.looks[self.phases]
        return fits


def drawn(visits: Floats, most: int) -> tuple[Indices, Floats]:
    """Every likely position, and rare ones at even steps of their total, weighted to match."""
    places = np.flatnonzero(visits)
    weights, step = visits[places], _RARE
    while np.minimum(weights, step).sum() > most * step:
        step *= 1.5
    passed = np.floor(np.cumsum(np.minimum(weights / step, 1)) + 0.5)
    taken = np.diff(passed, prepend=0) > 0
    return places[taken], np.maximum(weights[taken], step)
