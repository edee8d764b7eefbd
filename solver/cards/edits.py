"""Ways to better a card. Each gives candidates, for a sketch or the exact score to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from solver.cards.boxes import best_box
from solver.cards.layout import Layout
from solver.cards.lines import (
    BOUND_TOLL,
    MOST_CONDITIONS,
    MOST_MIXED,
    Card,
    Line,
    Play,
    always,
    shifted,
)
from solver.cards.sketch import Sketch

_NEWCOMERS = 5  # moves tried as additions to a line's mix


class Editor:
    """`mixes` are worth trying beside the single moves. A card may have `room` lines."""

    def __init__(self, sketch: Sketch, mixes: Sequence[Play], room: int) -> None:
        self.sketch, self.layout, self.room = sketch, sketch.layout, room
        self._plays = [*map(always, range(self.layout.allowed.shape[1])), *mixes]

    def added(self, card: Card) -> Iterator[Card]:
        """The best new exception, first or last, in place of the weakest if the card is full."""
        for asks in self.layout.kinds:
            for place in dict.fromkeys([0, len(card.exceptions)]):
                if line := self._best_line(card, asks, place, card.lines):
                    yield self.trimmed(card.inserted(place, line), line)

    def redrawn(self, card: Card, line: Line) -> Iterator[Card]:
        """An exception struck out, moved, or made the best that could stand in its place."""
        place, rest = card.exceptions.index(line), card.rewritten(line, None)
        yield rest
        if new := self._best_line(rest, line.asks, place, card.lines):
            yield rest.inserted(place, new)
        for other in {0, max(0, place - 1), place + 1, len(rest.exceptions)} - {place}:
            yield card.inserted(other, line)

    def remixed(self, card: Card, line: Line) -> Iterator[Card]:
        """A line with the best single move for its positions, or the best d6 roll in reach."""
        sketch, lines = self.sketch, (*card.exceptions, *card.usual)
        own = sketch.reaching(line.asks, lines[: lines.index(line)]) & sketch.fits(line)
        moves = np.flatnonzero(self.layout.open_moves(card, line)).tolist()
        if not own.any():
            return

        def merit(play: Play) -> float:
            return float(sketch.gains(play, card.strip) @ own) - line._replace(play=play).toll

        single = max(map(always, moves), key=merit)
        yield card.rewritten(line, line._replace(play=single))
        play = max(single, line.play, key=merit)
        places = np.flatnonzero(own)
        while True:
            threats = sketch.against(play)[:, places].argmin(axis=0)
            answers = sketch.payoffs[:, threats, places].sum(axis=1)
            tried = sorted(moves, key=lambda move: -answers[move])[:_NEWCOMERS]
            near = (
                shifted(play, away, to, 6)
                for away, _ in play
                for to in dict.fromkeys([*tried, *dict(play)])
            )
            better = max(play, *(p for p in near if len(p) <= MOST_MIXED), key=merit)
            if better == play:
                yield card.rewritten(line, line._replace(play=play))
                return
            play = better

    def trimmed(self, card: Card, kept: Line) -> Card:
        """A card that is one line too long loses its weakest."""
        if len(card.lines) <= self.room:
            return card
        others = [line for line in card.optional if line != kept] or [kept]
        return max((card.rewritten(line, None) for line in others), key=self.sketch.merit)

    def _best_line(self, card: Card, asks: str, place: int, known: Sequence[Line]) -> Line | None:
        sketch, layout = self.sketch, self.layout
        left = np.flatnonzero(sketch.reaching(asks, card.exceptions[:place]))
        plays, fences = [], []
        for play in dict.fromkeys([*self._plays, *(line.play for line in known if line.play)]):
            for fence in layout.fences(asks, tuple(move for move, _ in play)):
                plays.append(play)
                fences.append(fence)
        below = sketch.followed((*card.exceptions[place:], *card.usual), card.strip)
        gains = (np.array([sketch.gains(play, card.strip) for play in plays]) - below).take(left, 1)
        tolls = np.array([Line(asks, (), play).toll for play in plays])
        row, ranges = best_box(
            sketch.readings[left],
            layout.sizes,
            gains,
            np.array(fences),
            tolls,
            BOUND_TOLL,
            MOST_CONDITIONS,
        )
        return None if row < 0 else Line(asks, layout.box(ranges), plays[row])


def plainer(card: Card, line: Line) -> Iterator[Card]:
    """A line with one bound or one reply less."""
    for place, condition in enumerate(line.box if line not in card.usual else ()):
        for looser in (condition._replace(least=None), condition._replace(most=None)):
            kept = [looser] if looser.least is not None or looser.most is not None else []
            box = (*line.box[:place], *kept, *line.box[place + 1 :])
            yield card.rewritten(line, line._replace(box=box))
    for answer in line.replies if len(line.replies) > 1 else ():
        fewer = tuple(other for other in line.replies if other != answer)
        yield card.rewritten(line, line._replace(replies=fewer))


def nudged(layout: Layout, card: Card, line: Line) -> Iterator[Card]:
    """A line with one bound moved by a step, or with a few faces given to another of its moves."""
    ranges = layout.ranges(line.box)
    for gauge in [layout.keys.index(c.gauge) for c in line.box if line not in card.usual]:
        for end, step in ((0, 1), (0, -1), (1, 1), (1, -1)):
            moved = ranges.copy()
            moved[gauge, end] += step
            if moved[gauge, 0] <= moved[gauge, 1]:
                yield card.rewritten(line, line._replace(box=layout.box(moved)))
    for away, _ in line.play:
        for to, _ in line.play:
            for faces in (6, 3, 1):
                yield card.rewritten(line, line._replace(play=shifted(line.play, away, to, faces)))


def promoted(card: Card) -> Card:
    """An exception with no condition is the usual move, and the lines below it are never read."""
    for place, line in enumerate(card.exceptions):
        if not line.box:
            later = [other for other in card.exceptions[place:] if other.asks != line.asks]
            usual = [other for other in card.usual if other.asks != line.asks]
            exceptions = (*card.exceptions[:place], *later)
            return promoted(replace(card, exceptions=exceptions, usual=(*usual, line)))
    return card
