"""Search for the lines that guarantee the most. A sample proposes, and the exact score decides.

Work is counted and never timed, so the same fight always gives the same card.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from payoffs.contest.contest import Floats, Side
from payoffs.text.errors import OptionName, SizeupError
from solver.cards.edits import Editor
from solver.cards.layout import Layout
from solver.cards.lines import (
    FACES,
    LINE_COST,
    MOST_MIXED,
    Card,
    Line,
    Play,
    always,
    around,
    better,
    card_of,
    of_kind,
    optional,
    play_of,
    rewritten,
    without,
)
from solver.cards.sample import Sample
from solver.cards.writing import NEAR
from solver.engine.arrays import groups
from solver.engine.backward_induction import Solved
from solver.engine.odds import Odds, play_out
from solver.engine.response import Response, best_response
from solver.fights.dice_ranges import apportion
from solver.fights.matchup import perfect_odds
from solver.progress import progress

_DRAFTS = 8
_STARTS = 2  # drafts that are improved
_MIXES = 16  # of perfect play's, that are tried as rolls
_TRIED = 2  # of one edit's cards, by the exact score
_HISTORY = 0.1  # the weight of earlier cards' fights, beside the present one's
_WORK, _FEWEST_SCORES = 6e8, 24  # the budget: in cells of all positions, and in exact scores
_FOLLOWING = 4  # exact scores that take as long as following a fight through
_LAPSES = (0.3, 0.6, 0.85, 1.0)  # places among the moves, from the best to the worst


class Judge:
    """Gives a card's exact score against a foe who has read it.

    `chances` are those of the foes that count, by their places in the layout.
    """

    def __init__(self, layout: Layout, chances: Mapping[int, float]) -> None:
        self.layout, self.chances = layout, chances
        self.score = cache(self._score)
        self.work = 0  # so far, in best responses
        self._responses = lru_cache(maxsize=2)(self._respond)

    def _score(self, card: Card) -> float:
        return sum(self.chances[foe] * each.score for foe, each in self._responses(card).items())

    def merit(self, card: Card) -> float:
        """The score, less the cost of the lines."""
        return self.score(card) - sum(line.cost for line in card)

    def visits(self, card: Card) -> dict[int, Floats]:
        """How often each foe's best response takes the fight to each [board, phase]."""
        found = {}
        self.work += _FOLLOWING
        for foe, response in self._responses(card).items():
            strategy, _ = self.layout.strategy(card, foe)
            odds = play_out(self.layout.contests[foe], strategy, response.strategy)
            found[foe] = self.chances[foe] * _visits(odds)
        return found

    def sample(self, card: Card, visits: Mapping[int, Floats]) -> Sample:
        """A sample with the card's own values, which know the mistakes that it goes on to make."""
        return Sample(self.layout, self._responses(card), visits)

    def shortened(self, card: Card) -> Card:
        """The card without the line that it misses least."""
        return max((without(card, line) for line in optional(card)), key=self.score)

    def pruned(self, card: Card) -> Card:
        """The card with rolls and lines struck out until each that is left adds to the score."""
        for line in card:
            if line.die:
                sure = (rewritten(card, line, line._replace(play=always(m))) for m in line.moves)
                card = max(card, *sure, key=self.merit)
        while optional(card) and self.score(card) - self.score(self.shortened(card)) < LINE_COST:
            card = self.shortened(card)
        return card

    def _respond(self, card: Card) -> dict[int, Response]:
        self.work += 1
        return {
            foe: best_response(self.layout.contests[foe], self.layout.strategy(card, foe)[0])
            for foe in self.chances
        }


def best_card(judge: Judge, ideals: Sequence[Solved], room: int) -> Card:
    """The best card found, of at most `room` lines.

    `ideals` are perfect play against each foe, with the moves that the card may use.
    """
    search = _Search(judge, {foe: ideals[foe] for foe in judge.chances})
    with progress("Writing the card", search.budget) as search.advance:
        return search.run(room)


class _Search:
    advance: Callable[[float], object]

    def __init__(self, judge: Judge, ideals: Mapping[int, Solved]) -> None:
        self.judge, self.layout, self.ideals = judge, judge.layout, ideals
        sizes = [ideal.contest.size for ideal in ideals.values()]
        cells = sum(part.boards * part.cells for size in sizes for part in size.parts or [size])
        calls = sum(1e5 + 5e3 * size.phases for size in sizes)  # as long as so many cells take
        self.budget, self.spent = max(_FEWEST_SCORES, _WORK / (cells + calls)), 0
        self.visits = {
            foe: judge.chances[foe] * _visits(perfect_odds(ideal)) for foe, ideal in ideals.items()
        }
        self.sample = Sample(self.layout, ideals, self.visits)
        self.mixes = self._perfect_mixes()

    def run(self, room: int) -> Card:
        judge, blank = self.judge, self.layout.blank_card()
        plain = self._drafted(self.sample, blank, len(blank))
        perfect = sum(judge.chances[foe] * ideal.score for foe, ideal in self.ideals.items())
        if judge.score(plain) > perfect - LINE_COST:
            return plain
        drafts = sorted(dict.fromkeys(self._drafts(plain, room)), key=judge.merit, reverse=True)
        starts = dict.fromkeys([drafts[0], plain, *drafts[1:]])
        found = [self._improved(card, room) for card in list(starts)[:_STARTS]]
        return judge.pruned(max(found, key=judge.merit))

    def _drafts(self, card: Card, room: int) -> Iterator[Card]:
        """Copy perfect play where it goes, and then where the foe steers the earlier drafts."""
        sample = self.sample
        for count in range(1, _DRAFTS + 1):
            card = self._drafted(sample, card, room)
            yield card
            if not self._affords(0.3):
                return
            self.visits = _blended(self.visits, self.judge.visits(card), 1 / (count + 1))
            sample = Sample(self.layout, self.ideals, self.visits)

    def _drafted(self, sample: Sample, card: Card, room: int) -> Card:
        """A card bettered by the sample alone."""

        def pick(card: Card, others: Iterable[Card]) -> Card:
            return better(sample.merit, card, self._legal(others))

        editor = Editor(sample, self.mixes, room)
        return editor.sweep(editor.sweep(card, pick), pick)

    def _improved(self, card: Card, room: int) -> Card:
        """A card bettered by the exact score: by many edits at once, or failing that one by one."""
        judge, old = self.judge, None
        while card != old and self._affords(1):
            old = card
            sample = judge.sample(card, _blended(judge.visits(card), self.visits, _HISTORY))
            card = better(judge.merit, card, [self._drafted(sample, card, room)])
            if card == old:
                card = Editor(sample, self.mixes, room).sweep(card, partial(self._tried, sample))
        return card

    def _tried(self, sample: Sample, card: Card, others: Iterable[Card]) -> Card:
        """The best, by the exact score, of a card and the few others that the sample likes most."""
        if not self._affords(1):
            return card
        hopeful = [other for other in self._legal(others) if other != card]
        hopeful.sort(key=sample.merit, reverse=True)
        return better(self.judge.merit, card, hopeful[:_TRIED])

    def _legal(self, cards: Iterable[Card]) -> list[Card]:
        return [card for card in dict.fromkeys(cards) if self.layout.is_legal(card)]

    def _affords(self, share: float) -> bool:
        """Whether less than this share of the budget is spent."""
        self.advance(self.judge.work - self.spent)
        self.spent = self.judge.work
        return self.spent < share * self.budget

    def _perfect_mixes(self) -> list[Play]:
        """The d6 rolls nearest to perfect play's mixes, those that matter most first."""
        gains: dict[Play, float] = {}
        singles = [self.sample.gains(always(move), ()) for move in range(len(self.layout.moves))]
        losses = iter(-np.max(singles, axis=0))  # by position, from not mixing
        for foe, (boards, phases) in self.sample.positions.items():
            ideal, own = self.ideals[foe], np.fromiter(losses, float, len(boards))
            for group in groups(phases) if len(phases) else ():
                phase = int(phases[group[0]])
                turn = ideal.contest.turns[phase]
                if turn.sees is None:
                    mixes = ideal.strategy(Side.YOU).choices(phase, boards[group]).mixes
                    for mix, loss in zip(mixes, own[group], strict=True):
                        play = _in_sixths(turn.rows.tolist(), mix)
                        gains[play] = gains.get(play, 0.0) + loss
        rolls = [play for play in gains if len(play) > 1]
        return sorted(rolls, key=lambda play: -gains[play])[:_MIXES]


def weakened(judge: Judge, card: Card, target: float, room: int) -> Card:
    """The simplest card that scores the target against the best play, or else the nearest.

    It sheds the lines that it can spare, and then gains a lapse.
    """

    def miss(card: Card) -> float:
        return max(abs(judge.score(card) - target), NEAR / 2)

    shorter = card
    while optional(card):
        shorter = judge.shortened(card)
        if judge.score(shorter) < target - NEAR / 2:
            break
        card = shorter
    if judge.score(card) <= target + NEAR / 2:
        return card
    if len(card) >= room:
        if miss(nearest := min(shorter, card, key=miss)) <= NEAR:
            return nearest
        more = OptionName("lines", room + 1)
        raise SizeupError("lowering his odds takes one more line. Ask for ", more, ".")
    found = [card]
    for lapsing in _lapses(judge, card, target):
        found.append(lapsing)
        if miss(lapsing) == NEAR / 2 and of_kind(lapsing, "lapse")[0].die == "d6":
            break
    return min(found, key=lambda card: miss(card) + sum(line.cost for line in card))


def _lapses(judge: Judge, card: Card, target: float) -> Iterator[Card]:
    """For a few poor moves, the mildest first, the two rolls on either side of the target."""
    contests = judge.layout.contests
    layout = Layout(contests, contests)  # a lapse is out of character, so any legal move will do
    sample = judge.sample(card, judge.visits(card))
    gains: dict[Line, float] = {}
    for asks in layout.choices:
        for move in range(len(layout.moves)):
            phases = np.flatnonzero((layout.asks == asks) & layout.allowed[:, move])
            legal = layout.legal_ranges((move,), int(phases[0])) if len(phases) else None
            if legal is not None:
                line = Line("lapse", asks, layout.conditions(legal), always(move))
                each = sample.gains(line.play, of_kind(card, "replies"))
                gains[line] = float(each @ sample.fits(line))
    ranked = sorted(gains, key=lambda line: -gains[line])
    ranked = [line for line in ranked if not line.when] or ranked
    for line in dict.fromkeys(ranked[round(place * (len(ranked) - 1))] for place in _LAPSES):
        rolls = [line._replace(play=((line.moves[0], faces),)) for faces in range(1, FACES)]
        yield from around([card_of([lapse, *card]) for lapse in rolls], judge.score, target)


def _in_sixths(moves: list[int], mix: Floats) -> Play:
    """The likeliest moves of a mix, on a d6."""
    main = np.argsort(-mix, kind="stable")[:MOST_MIXED]
    sixths = apportion((mix[main] / mix[main].sum()).tolist(), 6)
    return play_of({moves[place]: 6 * count for place, count in zip(main, sixths, strict=True)})


def _visits(odds: Odds) -> Floats:
    """[board, phase]: how often a fight can expect to be there."""
    visits = np.zeros((odds.contest.boards, odds.contest.phases))
    visits[odds.positions] = odds.visits
    return visits


def _blended(
    old: Mapping[int, Floats], new: Mapping[int, Floats], share: float
) -> dict[int, Floats]:
    return {foe: (1 - share) * old[foe] + share * new[foe] for foe in old}
