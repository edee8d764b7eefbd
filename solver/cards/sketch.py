"""A quick estimate of any card's score, from a sample of positions and fixed values after them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from payoffs.contest.contest import Bools, Floats, Side
from solver.cards.boxes import Longs
from solver.cards.layout import Layout
from solver.cards.lines import FACES, Card, Line, Play
from solver.engine.arrays import groups
from solver.engine.backward_induction import matrices

_CELLS = 2_000_000  # of all the sample's matrices
_FEWEST, _MOST = 300, 3000  # positions
_FINEST = 1e-4  # visits: rarer positions stand in for one another
_NEVER = 1e3  # in place of a move that the foe does not have


class Sketch:
    """At each position the foe takes whatever hurts most, and then `values` hold."""

    def __init__(self, layout: Layout, values: Floats, visits: Floats) -> None:
        contest = layout.contest
        self.layout = layout
        yours, his = map(len, contest.moves)
        most = min(max(_CELLS // (yours * his), _FEWEST), _MOST)
        places, weights = _sample((visits * layout.chooses).ravel(), most)
        self.boards, self.phases = np.divmod(places, contest.phases)
        self.readings = layout.readings(self.boards, self.phases)
        self.looks = layout.looks[self.phases]
        self.payoffs = np.full((yours, his, len(places)), _NEVER, dtype=np.float32)
        """[move, foe's move, position]: the gain on the position's value, times its weight."""
        for group in groups(self.phases) if len(places) else ():
            phase, boards = int(self.phases[group[0]]), self.boards[group]
            turn, found = contest.turns[phase], matrices(contest, values, phase, boards, "fast")
            if turn.sees is Side.FOE:
                found[:] = found.min(axis=2, keepdims=True)
            found = (found - values[boards, phase, None, None]) * weights[group, None, None]
            self.payoffs[np.ix_(turn.rows, turn.columns, group)] = found.transpose(1, 2, 0)
        self.fits = cache(self._fits)
        self.gains = cache(self._gains)

    def merit(self, card: Card) -> float:
        return float(self.followed((*card.exceptions, *card.usual), card.strip).sum()) - card.toll

    def followed(self, lines: Sequence[Line], strip: Line | None) -> Floats:
        """[position]: the gain from following these lines."""
        gains = np.zeros(len(self.phases))
        for line in reversed(lines):
            np.copyto(gains, self.gains(line.play, strip), where=self.fits(line))
        return gains

    def reaching(self, asks: str, lines: Sequence[Line]) -> Bools:
        """The choices of one kind that none of these lines takes."""
        left: Bools = self.layout.kinds[asks][self.phases]
        for line in lines:
            left &= ~self.fits(line)
        return left

    def against(self, play: Play) -> Floats:
        """[foe's move, position]: the gain from a play."""
        gains: Floats = self.payoffs[play[0].move] * (play[0].faces / FACES)
        for move, faces in play[1:]:
            gains += self.payoffs[move] * (faces / FACES)
        return gains

    def _gains(self, play: Play, strip: Line | None) -> Floats:
        gains = self.against(play)
        for seen, reply in strip.replies if strip else ():
            np.copyto(gains[seen], self.payoffs[reply, seen], where=self.fits(strip))
        worst: Floats = gains.min(axis=0).astype(float)
        return np.where(worst > _NEVER / FACES / 2, -_NEVER, worst)

    def _fits(self, line: Line) -> Bools:
        fits: Bools = self.layout.kinds[line.asks][self.phases]
        for key, least, most in line.box:
            gauge = self.layout.keys.index(key)
            if least is not None:
                fits &= self.readings[:, gauge] >= least - self.layout.lows[gauge]
            if most is not None:
                fits &= self.readings[:, gauge] <= most - self.layout.lows[gauge]
        return fits & self.looks if line.replies else fits


def _sample(visits: Floats, most: int) -> tuple[Longs, Floats]:
    """Every likely position, and rare ones at even steps of their total, weighted to match."""
    places = np.flatnonzero(visits)
    weights, step = visits[places], _FINEST
    while np.minimum(weights, step).sum() > most * step:
        step *= 1.5
    passed = np.floor(np.cumsum(np.minimum(weights / step, 1)) + 0.5)
    taken = np.diff(passed, prepend=0) > 0
    return places[taken], np.maximum(weights[taken], step)
