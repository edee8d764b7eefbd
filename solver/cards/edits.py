"""Ways to better a card of lines. Each gives changed cards, and the search picks among them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from payoffs.contest.contest import Floats
from solver.cards.lines import (
    BOUND_COST,
    MOST_MIXED,
    Card,
    Line,
    Play,
    always,
    card_of,
    of_kind,
    optional,
    rewritten,
    shifted,
    without,
)
from solver.cards.sample import Sample
from solver.engine.arrays import Indices
from solver.kernels.boxes import search_box
from solver.kernels.compiler import prepare
from solver.matrix.tie_rule import TIE, best

_MOST_CONDITIONS = 3
_MOST_REPLIES = 6
_NEWCOMERS = 5  # moves that are tried as additions to a roll
_NEEDY_REPLIES = 3  # replies that need something, such as a full bank, for which room is made


class Editor:
    """Edits that a sample says are good. `mixes` are rolls worth trying beside the single moves."""

    def __init__(self, sample: Sample, mixes: Sequence[Play], room: int) -> None:
        self.sample, self.layout, self.room = sample, sample.layout, room
        self._plays = [*map(always, range(len(self.layout.moves))), *mixes]

    def sweep(self, card: Card, pick: Callable[[Card, Iterable[Card]], Card]) -> Card:
        """Try every kind of edit once. `pick` gives the card to go on with, of it and its edits."""
        for line in of_kind(card, "usual"):
            card = pick(card, self._with_another_play(card, line))
        for _ in range(self.room):
            old, card = card, pick(card, self._with_an_exception(card))
            if card == old:
                break
        card = pick(card, self._with_other_replies(card))
        for edit in (self._with_it_redrawn, self._with_another_play):
            for line in of_kind(card, "exception"):
                if line in card:
                    card = pick(card, edit(card, line))
        return card

    def _with_an_exception(self, card: Card) -> Iterator[Card]:
        """The best new exception, as the first and as the last."""
        for asks in self.layout.choices:
            for place in dict.fromkeys([0, len(of_kind(card, "exception"))]):
                if line := self._best_exception(card, asks, place, card):
                    yield self._fitted(_inserted(card, place, line), line)

    def _with_it_redrawn(self, card: Card, line: Line) -> Iterator[Card]:
        """An exception struck out, made the best that could stand in its place, or moved."""
        exceptions, rest = of_kind(card, "exception"), without(card, line)
        place = exceptions.index(line)
        yield rest
        if new := self._best_exception(rest, line.asks, place, card):
            yield _inserted(rest, place, new)
        for other in sorted({0, max(0, place - 1), place + 1, len(exceptions) - 1}):
            yield _inserted(rest, other, line)

    def _with_another_play(self, card: Card, line: Line) -> Iterator[Card]:
        """A line with the best single move for its positions, and with the best roll in reach."""
        sample, above = self.sample, of_kind(card[: card.index(line)], "exception", "usual")
        own = np.flatnonzero(sample.left_by(above, line.asks) & sample.fits(line))
        moves = np.flatnonzero(self.layout.open_moves(card, line))
        if not len(own):
            return

        def merit(play: Play) -> float:
            gains = sample.gains(play, of_kind(card, "replies"))
            return float(gains[own].sum()) - line._replace(play=play).cost

        def better(plays: list[Play]) -> Play:
            return plays[best([np.array([merit(play) for play in plays])])]

        single = better([always(move) for move in moves.tolist()])
        yield rewritten(card, line, line._replace(play=single))
        play, old = better([single, line.play]), None
        while play != old:  # hand one face at a time to a move that answers the foe's best
            threats = sample.against(play)[:, own].argmin(axis=0)
            answers = sample.payoffs[:, threats, own].sum(axis=1)[moves]
            newcomers = moves[np.argsort(-answers, kind="stable")[:_NEWCOMERS]].tolist()
            takers = dict.fromkeys([*newcomers, *dict(play)])
            near = [shifted(play, giver, taker, 6) for giver, _ in play for taker in takers]
            play, old = better([play, *(each for each in near if len(each) <= MOST_MIXED)]), play
        yield rewritten(card, line, line._replace(play=play))

    def _best_exception(self, card: Card, asks: str, place: int, known: Card) -> Line | None:
        """The line that gains most above the exception at `place`. It may borrow a `known` play."""
        sample, above = self.sample, of_kind(card, "exception")[:place]
        left = np.flatnonzero(sample.left_by(above, asks))
        now, replies = sample.followed(card)[left], of_kind(card, "replies")
        plays = dict.fromkeys([*self._plays, *(line.play for line in known if line.play)])
        gains = {play: sample.gains(play, replies)[left] - now for play in plays}
        hopes = {play: own.clip(0).sum() for play, own in gains.items()}
        found, top = None, 0.0
        for play in sorted(hopes, key=lambda play: -hopes[play]):
            line = Line("exception", asks, (), play)
            if hopes[play] - line.cost <= top:
                continue
            likeliest = np.bincount(sample.phases[left], gains[play].clip(0)).argmax()
            legal = self.layout.legal_ranges(line.moves, int(likeliest))
            if legal is not None:
                gain, ranges = best_ranges(
                    sample.readings[left], self.layout.sizes, gains[play], legal
                )
                if gain - line.cost > top + TIE:
                    found, top = (
                        line._replace(when=self.layout.conditions(ranges)),
                        gain - line.cost,
                    )
        return found

    def _with_other_replies(self, card: Card) -> Iterator[Card]:
        """The card with no replies, and with the best that can be found."""
        sample, layout = self.sample, self.layout
        bare = of_kind(card, "exception", "usual")
        yield bare
        blind = sample.against(())  # [foe's move, position]: the gain without replies
        for line in reversed(bare):
            np.copyto(blind, sample.against(line.play), where=sample.fits(line))
        for asks in layout.choices:
            anywhere = Line("replies", asks)
            own = np.flatnonzero(sample.fits(anywhere))
            if not len(own):
                continue
            threats = blind[:, own].argmin(axis=0)
            gains = (sample.payoffs[:, threats, own] - blind[threats, own]).clip(0)
            gains *= layout.allowed[sample.phases[own]].T
            places = [anywhere, *(old._replace(replies=()) for old in of_kind(card, "replies"))]
            for move in np.argsort(-gains.sum(axis=1), kind="stable")[:_NEEDY_REPLIES].tolist():
                legal = layout.legal_ranges((move,), int(sample.phases[own[gains[move].argmax()]]))
                if legal is not None:
                    places.append(anywhere._replace(when=layout.conditions(legal)))
            for place in dict.fromkeys(places):
                for line in self._replies(bare, place, blind):
                    yield self._fitted((line, *bare), line)

    def _replies(self, bare: Card, empty: Line, blind: Floats) -> Iterator[Line]:
        """A line of replies filled with one, then two, and so on, each where it gains most.

        The moves that hurt most are answered first, since the foe will show whichever is left.
        """
        sample, layout = self.sample, self.layout
        own = np.flatnonzero(sample.fits(empty))
        moves = np.flatnonzero(layout.open_moves(bare, empty))
        if not (len(own) and len(moves)):
            return
        payoffs, now = sample.payoffs[moves].take(own, axis=2), blind.take(own, axis=1)
        ideal, before = payoffs.max(axis=0).min(axis=0), now.min(axis=0)
        shortfalls = (ideal - payoffs).clip(0).sum(axis=2).T  # [foe's move, reply]
        saved = (ideal - now).clip(0).sum(axis=1) - shortfalls.min(axis=1)
        replies = []
        for seen in np.argsort(-saved, kind="stable")[:_MOST_REPLIES].tolist():
            reply = best([-shortfalls[seen]])
            now[seen] = payoffs[reply, seen]
            replies.append((seen, int(moves[reply])))
            gains, legal = (now.min(axis=0) - before).astype(float), layout.ranges(empty.when)
            # Having the look is one of its conditions.
            _, ranges = best_ranges(
                sample.readings[own], layout.sizes, gains, legal, _MOST_CONDITIONS - 1
            )
            yield empty._replace(when=layout.conditions(ranges), replies=tuple(sorted(replies)))

    def _fitted(self, card: Card, new: Line) -> Card:
        """A card that a new line has made too long loses its weakest."""
        if len(card) <= self.room:
            return card
        others = [line for line in optional(card) if line != new] or [new]
        return max((without(card, line) for line in others), key=self.sample.merit)


def best_ranges(
    readings: Indices, sizes: Indices, gains: Floats, within: Indices, most: int = _MOST_CONDITIONS
) -> tuple[float, Indices]:
    """The ranges on `most` gauges whose positions gain the most, and that gain less their cost.

    `readings` are [position, gauge], from 0 to under `sizes`. The ranges lie `within` others.
    """
    prepare()  # once these searches have added up to enough time, it turns to machine code
    ranges, grid = within.copy(), np.empty((sizes.max() + 1, sizes.max()))
    inside = np.empty(len(readings), dtype=np.int64)
    gain = search_box(readings, sizes, gains, within, BOUND_COST, most, ranges, grid, inside)
    return gain, ranges


def _inserted(card: Card, place: int, line: Line) -> Card:
    """The card with one more exception, at a place among the others."""
    place += len(of_kind(card, "replies"))
    return card_of([*card[:place], line, *card[place:]])
