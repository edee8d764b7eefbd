"""Bring a card's score down to a target: fewer lines, and then a lapse rolled on dice."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from payoffs.contest.contest import Side
from payoffs.text.errors import SizeupError
from solver.cards.guarantee import Judge
from solver.cards.layout import Layout
from solver.cards.lines import FACES, Card, Line, Share, always
from solver.cards.sketch import Sketch

NEAR = 0.01
"""A score this close to the target has reached it."""

_TRIED = (0.3, 0.6, 0.85, 1.0)  # places among the moves, from the best to the worst
_CLOSE = NEAR / 2


def weakened(judge: Judge, card: Card, target: float, room: int) -> Card:
    """The simplest card that scores the target against the best play, or else the nearest."""

    def miss(card: Card) -> float:
        return max(abs(judge.score(card) - target), _CLOSE)

    shorter = card
    while card.optional:
        shorter = judge.shortened(card)
        if judge.score(shorter) < target - _CLOSE:
            break
        card = shorter
    if judge.score(card) <= target + _CLOSE:
        return card
    if len(card.lines) >= room:
        if miss(nearest := min(shorter, card, key=miss)) <= NEAR:
            return nearest
        raise SizeupError(f"lowering his odds takes one more line. Ask for --lines {room + 1}.")
    found = [card]
    for lapsed in _lapses(judge, card, target):
        found.append(lapsed)
        if miss(lapsed) == _CLOSE and lapsed.lapse and lapsed.lapse.die == "d6":
            break
    return min(found, key=lambda card: miss(card) + card.toll)


def _lapses(judge: Judge, card: Card, target: float) -> Iterator[Card]:
    """For a few poor moves, the mildest first, the two rolls on either side of the target."""
    contest = judge.layout.contest
    layout = Layout(contest, contest)  # a lapse is out of character, so any legal move will do
    sketch = Sketch(layout, judge.response(card).values, judge.visits(card))
    poor: dict[Line, float] = {}
    for asks in layout.kinds:
        for move in range(len(contest.moves[Side.YOU])):
            if (fence := layout.fence(asks, move)) is not None:
                line = Line(asks, layout.box(fence), always(move))
                poor[line] = float(np.dot(sketch.gains(line.play, card.strip), sketch.fits(line)))
    ranked = sorted(poor, key=lambda line: -poor[line])
    ranked = [line for line in ranked if not line.box] or ranked
    for line in dict.fromkeys(ranked[round(place * (len(ranked) - 1))] for place in _TRIED):
        cards = [
            replace(card, lapse=line._replace(play=(Share(line.play[0].move, faces),)))
            for faces in range(1, FACES)
        ]
        below = bisect_left(cards, -target, key=lambda card: -judge.score(card))
        yield from cards[max(below - 1, 0) : below + 1]
