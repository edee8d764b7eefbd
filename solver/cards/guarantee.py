"""The exact score of a card against a foe who has read it, and the work spent finding out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from payoffs.contest.contest import Floats
from solver.cards.layout import Layout
from solver.cards.lines import LINE_TOLL, Card, always
from solver.engine.odds import Odds, play_out
from solver.engine.order import stages
from solver.engine.response import Response, best_response
from solver.progress import progress

# Work is in outcomes looked up, or as much as takes about as long.
_LEAST_WORK, _MOST_WORK = 7e8, 2e9
_CALL, _PHASE, _SKETCH = 1e5, 1e4, 3e5
_SWEEPS = 2.5  # over a board whose phases lead back to one another
_FIGHT = 3  # responses: what it takes to follow a fight through
_FEWEST, _RESPONSES, _PLENTY = 24, 40, 400  # responses in a budget


class Judge:
    def __init__(self, layout: Layout) -> None:
        contest = layout.contest
        self.layout = layout
        outcomes = np.diff(contest.outcomes.starts)
        lookups = sum(outcomes[t.cells[0]].sum() + sum(t.cells.shape) for t in contest.turns)
        sweeps = _SWEEPS if any(stage.loops for stage in stages(contest)) else 1
        self._cost = _CALL + _PHASE * contest.phases + sweeps * float(lookups) * contest.boards
        self.budget = max(
            _LEAST_WORK, min(_RESPONSES * self._cost, _MOST_WORK), _FEWEST * self._cost
        )
        self.thrifty = self.budget < _PLENTY * self._cost  # too few responses to try on a whim
        self._advance: Callable[[float], None] | None = None
        self._work = 0.0
        self._scores: dict[Card, float] = {}
        self.response = lru_cache(maxsize=2)(self._response)
        self.visits = lru_cache(maxsize=2)(self._visits)

    def score(self, card: Card) -> float:
        if card not in self._scores:
            self._scores[card] = self.response(card).score
        return self._scores[card]

    def merit(self, card: Card) -> float:
        return self.score(card) - card.toll

    def shortened(self, card: Card) -> Card:
        """The card without the line that it misses least."""
        return max((card.rewritten(line, None) for line in card.optional), key=self.score)

    def pruned(self, card: Card) -> Card:
        """Strike out rolls and lines until each that is left adds to the score."""
        for line in card.lines:
            if line.die:
                sure = (line._replace(play=always(move)) for move, _ in line.play)
                card = max(card, *(card.rewritten(line, new) for new in sure), key=self.merit)
        while card.optional:
            shorter = self.shortened(card)
            if self.score(card) - self.score(shorter) >= LINE_TOLL:
                break
            card = shorter
        return card

    @contextmanager
    def working(self, label: str) -> Iterator[None]:
        """Start a fresh budget, and show it being spent."""
        with progress(label, self.budget) as self._advance:
            self._work = 0.0
            yield
        self._advance = None

    def spent(self, share: float = 1.0) -> bool:
        return self._work >= share * self.budget

    def count_sketching(self) -> None:
        self._count(_SKETCH)

    def _response(self, card: Card) -> Response:
        self._count(self._cost)
        return best_response(self.layout.contest, self.layout.strategy(card))

    def _visits(self, card: Card) -> Floats:
        self._count(_FIGHT * self._cost)
        strategy = self.layout.strategy(card)
        return visits_of(play_out(self.layout.contest, strategy, self.response(card).strategy))

    def _count(self, work: float) -> None:
        self._work += work
        if self._advance:
            self._advance(work)


def visits_of(odds: Odds) -> Floats:
    """[board, phase]: how often a fight can expect to be there."""
    visits = np.zeros((odds.contest.boards, odds.contest.phases))
    visits[odds.positions] = odds.visits
    return visits
