"""Search for the card that guarantees the most. Sketches propose, and the exact score decides.

Work is counted and never timed, so the same contest always gives the same card.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from payoffs.contest.contest import Floats, Side
from solver.cards.edits import Editor, nudged, plainer, promoted
from solver.cards.guarantee import Judge, visits_of
from solver.cards.lines import LINE_TOLL, MOST_MIXED, Card, Line, Play, ordered
from solver.cards.sketch import Sketch
from solver.cards.strips import restripped
from solver.engine.arrays import groups
from solver.engine.backward_induction import Solved
from solver.fights.dice_ranges import apportion
from solver.fights.solution import perfect_odds

_DRAFTS = 5
_STARTS = 2
_SPARE = 2  # lines
_ROUNDS = 8
_MIXES = 16
_HISTORY = 0.4  # the weight of earlier cards' fights, beside the present one's
_TRIED = 2  # of one edit's candidates, by the exact score
_BETTER = 1e-9

Step = Callable[[Card, Iterable[Card]], Card]
"""Takes a card and candidates, and gives the one to go on with."""


def best_card(judge: Judge, ideal: Solved, room: int) -> Card:
    """`ideal` is perfect play with the moves that the card may use."""
    with judge.working("Writing the card"):
        return _Search(judge, ideal, room).run()


class _Search:
    def __init__(self, judge: Judge, ideal: Solved, room: int) -> None:
        self.judge, self.layout, self.ideal, self.room = judge, judge.layout, ideal, room
        self.visits = visits_of(perfect_odds(ideal))
        self.first = Sketch(self.layout, ideal.values, self.visits)
        self.mixes = _mixes(ideal, self.first)

    def run(self) -> Card:
        judge, blank = self.judge, self.layout.blank_card()
        plain = self._drafted(Editor(self.first, self.mixes, len(blank.lines)), blank)
        if len(blank.lines) < len((apart := self.layout.blank_card(apart=True)).lines) <= self.room:
            apart = self._drafted(Editor(self.first, self.mixes, len(apart.lines)), apart)
            plain = max(plain, apart, key=judge.merit)
        if self._perfect(plain):
            return plain
        drafts = sorted(dict.fromkeys([plain, *self._drafts(plain)]), key=judge.merit)[::-1]
        best = drafts[0]
        for card in dict.fromkeys([best, plain, *drafts[:_STARTS]]):
            if not judge.spent(0.6):
                best = max(best, self._improved(card, self.room), key=judge.merit)
        roomy = self.room + _SPARE  # with lines to spare, a card can leave a rut
        for card in (best, self._drafted(Editor(self.first, self.mixes, roomy), plain)):
            if not judge.spent(0.7):
                best = max(best, self._shortened(self._improved(card, roomy)), key=judge.merit)
        best = judge.pruned(best)
        while not judge.spent():
            best, old = judge.pruned(self._polished(self._own_sketch(best), best)), best
            if best == old:
                break
        return best

    def _drafts(self, card: Card) -> Iterator[Card]:
        """Copy perfect play where it matters, and then where the foe steers the last draft."""
        sketch = self.first
        for count in range(1, _DRAFTS + 1):
            card = self._drafted(Editor(sketch, self.mixes, self.room), card)
            yield card
            if self._perfect(card) or self.judge.spent(0.3):
                return
            self.visits += (self.judge.visits(card) - self.visits) / (count + 1)
            sketch = Sketch(self.layout, self.ideal.values, self.visits)

    def _improved(self, card: Card, room: int) -> Card:
        """Mend a card by its own values, which know the mistakes that it goes on to make."""
        judge = self.judge
        for _ in range(_ROUNDS):
            if judge.spent(0.85):
                break
            sketch = self._own_sketch(card)
            editor, old = Editor(sketch, self.mixes, room), card
            card = max(card, self._drafted(editor, card), key=judge.merit)
            if card == old:
                card = _sweep(editor, card, partial(self._tried, sketch))
            if card == old:
                card = self._polished(sketch, card)
            if card == old:
                break
        return card

    def _shortened(self, card: Card) -> Card:
        while len(card.lines) > self.room:
            card = self.judge.shortened(card)
        return self._improved(card, self.room)

    def _own_sketch(self, card: Card) -> Sketch:
        visits = (1 - _HISTORY) * self.judge.visits(card) + _HISTORY * self.visits
        return Sketch(self.layout, self.judge.response(card).values, visits)

    def _drafted(self, editor: Editor, card: Card) -> Card:
        def step(card: Card, others: Iterable[Card]) -> Card:
            self.judge.count_sketching()
            return self._best(editor.sketch.merit, card, self._sound(card, others))

        return _sweep(editor, _sweep(editor, card, step), step)

    def _tried(self, sketch: Sketch, card: Card, others: Iterable[Card]) -> Card:
        if self.judge.spent():
            return card
        self.judge.count_sketching()
        now = sketch.merit(card)
        hopeful = [other for other in self._sound(card, others) if sketch.merit(other) > now]
        hopeful.sort(key=sketch.merit, reverse=True)
        return self._best(self.judge.merit, card, hopeful[:_TRIED])

    def _polished(self, sketch: Sketch, card: Card) -> Card:
        for line in card.lines:
            if line in card.lines and not self.judge.spent():
                others = [*plainer(card, line), *nudged(self.layout, card, line)]
                if self.judge.thrifty:
                    card = self._tried(sketch, card, others)
                else:
                    card = self._best(self.judge.merit, card, self._sound(card, others))
        return card

    def _sound(self, card: Card, others: Iterable[Card]) -> list[Card]:
        fresh = dict.fromkeys(map(promoted, others))
        return [other for other in fresh if other != card and self.layout.legal(other)]

    def _perfect(self, card: Card) -> bool:
        """Whether no further line could pay its way."""
        return not card.optional and self.judge.score(card) > self.ideal.score - LINE_TOLL

    @staticmethod
    def _best(merit: Callable[[Card], float], card: Card, others: list[Card]) -> Card:
        rival = max(others, key=merit, default=card)
        return rival if rival != card and merit(rival) > merit(card) + _BETTER else card


def _sweep(editor: Editor, card: Card, step: Step) -> Card:
    """Try every kind of edit once."""

    def each(lines: tuple[Line, ...], edit: Callable[[Card, Line], Iterator[Card]]) -> None:
        nonlocal card
        for line in lines:
            if line in card.lines:
                card = step(card, edit(card, line))

    each(card.usual, editor.remixed)
    for _ in range(editor.room):
        old, card = card, step(card, editor.added(card))
        if card == old:
            break
    card = step(card, restripped(editor, card))
    each(card.exceptions, editor.redrawn)
    each(card.exceptions, editor.remixed)
    return card


def _mixes(ideal: Solved, sketch: Sketch) -> list[Play]:
    """The d6 rolls nearest to perfect play's mixes, those that matter most first."""
    gains: dict[Play, float] = {}
    for group in groups(sketch.phases) if len(sketch.phases) else ():
        phase = int(sketch.phases[group[0]])
        turn = ideal.contest.turns[phase]
        if turn.sees is not None:
            continue
        mixes: Floats = ideal.strategy(Side.YOU).choices(phase, sketch.boards[group]).mixes
        losses = -sketch.payoffs.take(group, axis=2)[turn.rows].min(axis=1).max(axis=0)
        for mix, loss in zip(mixes, losses.tolist(), strict=True):
            main = np.argsort(-mix, kind="stable")[:MOST_MIXED]
            sixths = apportion((mix[main] / mix[main].sum()).tolist(), 6)
            play = ordered({int(turn.rows[n]): 6 * c for n, c in zip(main, sixths, strict=True)})
            if len(play) > 1:
                gains[play] = gains.get(play, 0.0) + loss
    return sorted(gains, key=lambda play: -gains[play])[:_MIXES]
