"""One card for an NPC whose foe is one of several, with its exact guarantee against each.

Cards are written against a few of the candidates, and then trade lines while that helps on average.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from payoffs.contest.contest import Contest, Floats, Gauge, Side
from payoffs.text.errors import SizeupError
from solver.cards.guarantee import Judge
from solver.cards.layout import Layout, boards_in
from solver.cards.lines import LINE_TOLL, Card, CardReply, Line
from solver.cards.one_card import Entry, NpcCard, temper
from solver.cards.search import best_card
from solver.engine.response import best_response
from solver.fights.matchup import Matchup
from solver.fights.unknown.answers import UnknownBriefing, foes_data, outlook_for
from solver.fights.unknown.asked import standing
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.reasons import reasons
from solver.progress import progress
from solver.questions.old_answer import Record
from solver.questions.setup import Setup

_SEARCHES = 8  # about what a card's search costs, in solves against all the candidates
_TRIES = 600  # best responses, for trading lines
_HIDDEN = "foe_ht_damage"  # it depends on his ST, which nobody is told


@dataclass(frozen=True)
class _AnyFoe(Matchup):
    """For the card's wording. Its gauges run as far as any candidate's do."""

    everyone: Sequence[Contest] = field(default=(), kw_only=True)
    foes: str = field(default="", kw_only=True)

    @cached_property
    def contest(self) -> Contest:
        def widened(key: str, gauge: Gauge) -> Gauge:
            readings = gauge.readings.copy()
            most = max(c.gauges[key].readings.max() for c in self.everyone if key in c.gauges)
            readings[readings.argmax()] = most
            return gauge if gauge.words else replace(gauge, readings=readings)

        own = self.everyone[0]
        return replace(
            own,
            board_gauges={key: widened(key, gauge) for key, gauge in own.board_gauges.items()},
            phase_gauges={key: widened(key, gauge) for key, gauge in own.phase_gauges.items()},
            moves=(own.moves[Side.YOU], _slips(self.everyone)),
        )

    @property
    def names(self) -> tuple[str, str]:
        return super().names[Side.YOU], self.foes


@dataclass(frozen=True, eq=False, repr=False)
class UnknownCard(NpcCard):
    """`guaranteed` is the average of `each`."""

    best: UnknownBriefing = field(kw_only=True)  # play that is not held to a card
    each: Sequence[float] = field(kw_only=True)  # the card's guarantee against each suspect

    @property
    def score(self) -> float:
        return max(self.best.score, self.guaranteed)

    def _figures(self) -> Record:
        outlook = self.best.outlook
        return {
            **super()._figures(),
            "ceiling": max(outlook.ceiling, self.score),
            "if_told": outlook.if_told,
            **({"why": self.best.why} if self.best.why else {}),
            "foes": foes_data(
                outlook.clues, score=self.each, guaranteed=self.each, if_told=outlook.told
            ),
        }


def unknown_card(setup: Setup, clues: Clues, room: int, name: str | None, why: bool) -> UnknownCard:
    if any(suspect.wounds is not None for suspect in clues.suspects):
        raise SizeupError("a card goes by the foe's damage, so give --foe-damage as one number.")
    outlook = outlook_for(setup, standing(setup, clues), _SEARCHES)
    matchups = [
        m if m.contest.start == start else replace(m, referee=s.referee, state=s.state)
        for m, start, s in zip(
            outlook.field.matchups, outlook.field.starts, outlook.field.suspects, strict=True
        )
    ]
    tempers = [temper(matchup, name) for matchup in matchups] if name else []
    ideals = [each.solved for each in tempers or matchups]
    chances, contests = outlook.field.chances, [matchup.contest for matchup in matchups]
    panel = _Panel([Layout(c, i.contest) for c, i in zip(contests, ideals, strict=True)], chances)
    ranked = np.argsort(outlook.field.told, kind="stable")
    middle = ranked[np.cumsum(chances[ranked]).searchsorted(0.5 - 1e-9)]
    drafts = [panel.layouts[0].blank_card()]
    models = dict.fromkeys(map(int, (middle, outlook.likeliest, ranked[0], ranked[-1])))
    with progress("Writing the card", len(models) + 1) as advance:
        for k in models:
            drafts.append(panel.shared(best_card(Judge(panel.layouts[k]), ideals[k], room), k))
            advance(1)
        card = panel.best(drafts, room)
    entries = [
        Entry(line, max(0.0, panel.score(card) - panel.score(card.rewritten(line, None))))
        for line in card.optional
    ] + [Entry(line, None) for line in card.usual]
    shown, likeliest = outlook.matchup, outlook.likeliest
    matchup = _AnyFoe(**vars(replace(shown)), everyone=contests, foes=clues.guess.title)
    cost = float(chances @ [each.cost for each in tempers]) if tempers else 0.0
    return UnknownCard(
        matchup,
        card,
        tuple(entries),
        panel.score(card),
        ideals[likeliest],
        None,
        tempers[likeliest]._replace(cost=cost) if tempers else None,
        {},
        best=UnknownBriefing(outlook, why=reasons(outlook) if why else []),
        each=[float(panel.scores(card)[k]) for k in outlook.field.numbers],
    )


def _slips(contests: Sequence[Contest]) -> tuple[object, ...]:
    return tuple(dict.fromkeys(move for contest in contests for move in contest.moves[Side.FOE]))


class _Panel:
    """Judges cards against every candidate. Their slips are numbered as in `_slips`."""

    def __init__(self, layouts: list[Layout], chances: Floats) -> None:
        self.layouts, self._chances = layouts, chances
        self._slips = _slips([layout.contest for layout in layouts])
        self._gauges = set.intersection(*(set(layout.keys) for layout in layouts)) - {_HIDDEN}
        self.scores = cache(self._scores)

    def score(self, card: Card) -> float:
        return float(self._chances @ self.scores(card))

    def shared(self, card: Card, k: int) -> Card:
        """One candidate's card, less the lines that could not be followed against another."""
        for line in card.optional:
            if any(condition.gauge not in self._gauges for condition in line.box):
                card = card.rewritten(line, None)
        return _renumbered(card, self.layouts[k].contest.moves[Side.FOE], self._slips)

    def best(self, drafts: list[Card], room: int) -> Card:
        def merit(card: Card) -> float:
            return self.score(card) - card.toll if len(card.lines) <= room else -np.inf

        card, most = max(drafts, key=merit), _TRIES // len(self.layouts)
        if merit(card) == -np.inf:
            raise SizeupError("no card this short gives him a move against all. Raise --lines.")
        while True:
            old = card
            for other in _trades(old, drafts):
                if self.scores.cache_info().currsize < most and merit(other) > merit(card):
                    card = other
            if merit(card) < merit(old) + LINE_TOLL / 10:
                return card

    def _scores(self, card: Card) -> Floats:
        """-inf against one for whom a line names a move that the NPC could not play."""
        scores = []
        for layout in self.layouts:
            contest = layout.contest
            own = _renumbered(card, self._slips, contest.moves[Side.FOE])
            for line in own.optional:  # such as one for a bank that he cannot have
                fits = layout.phases(line.asks, line.box) & (layout.looks | (not line.replies))
                if not (fits.any() and boards_in(contest, line.box).any()):
                    own = own.rewritten(line, None)
            legal = layout.legal(own)
            scores.append(best_response(contest, layout.strategy(own)).score if legal else -np.inf)
        return np.array(scores)


def _renumbered(card: Card, old: Sequence[object], new: Sequence[object]) -> Card:
    if card.strip is None:
        return card
    replies = tuple(
        CardReply(new.index(old[seen]), reply)
        for seen, reply in card.strip.replies
        if old[seen] in new
    )
    return replace(card, strip=card.strip._replace(replies=replies) if replies else None)


def _trades(card: Card, drafts: Sequence[Card]) -> Iterator[Card]:
    """The card with one line less, or with one from another draft."""
    yield from (card.rewritten(line, None) for line in card.optional)
    lines: dict[Line, None] = {}
    for draft in drafts:
        yield replace(card, usual=draft.usual)
        yield replace(card, strip=draft.strip or card.strip)
        lines |= dict.fromkeys(line for line in draft.exceptions if line not in card.exceptions)
    for line in lines:
        yield from (card.inserted(place, line) for place in {0, len(card.exceptions)})
