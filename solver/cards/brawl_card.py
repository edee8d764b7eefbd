"""The card for a brawl: whom to gang up on, and what each kind does when fresh, hurt and alone."""

from collections.abc import Callable
from functools import cache, cached_property, partial

import numpy as np

from payoffs.text.errors import OptionName, SizeupError
from solver.cards.brawl_plan import Plan, Sides
from solver.cards.brawl_search import imitations, improved, line_count, spare_lines
from solver.cards.brawl_words import plan_words
from solver.cards.layout import Layout
from solver.cards.line_search import Judge, best_card
from solver.cards.line_words import worded
from solver.cards.lines import LINE_COST
from solver.cards.npc_card import CardLine, NpcCard
from solver.cards.party import ExactParty, SearchingParty
from solver.cards.writing import (
    Playable,
    Wishes,
    Written,
    common_fields,
    in_character,
    refuse_why,
)
from solver.engine.backward_induction import Solved
from solver.engine.response import best_response
from solver.fights.fight import Fight
from solver.fights.matchup import Matchup
from solver.progress import progress

_ANY_LINES = 999
_ROUNDS = 4  # of changes to a plan
_ROUND_SECONDS, _FEWEST_TRIES, _MOST_TRIES = 8, 30, 250  # for the drafts of one round
_FEW_CELLS = 3e6  # of all positions: in a brawl this small, every draft is scored exactly
_MANY_CELLS = 5e7  # past this, the search for exceptions would take minutes
_MOST_EXCEPTIONS = 7
_FOR_BREVITY = 0.004  # the most score that is given up, in all, to have fewer exceptions
_EXACT_LINE_COST, _ROUGH_LINE_COST = 0.001, 0.004  # what a line must add to the score


def brawl_card(fight: Fight, wishes: Wishes) -> Written:
    """The card for a fight in which three or more will stand at once."""
    refuse_why(wishes)
    writer = _Writer(fight, wishes.lines or _ANY_LINES)
    sides, plan = writer.best_plan(wishes.temperament)
    if wishes.target is not None:
        plan = writer.weakened(sides, plan, wishes.target)
    exceptions: list[CardLine] = []
    playable = None
    if matchup := writer.matchup:
        room = min(writer.room - line_count(sides, plan), _MOST_EXCEPTIONS)
        if wishes.target is not None or writer.cells > _MANY_CELLS:
            room = 0
        ideal = in_character(matchup, wishes.temperament)
        plan, playable, exceptions = _with_exceptions(matchup, sides, plan, ideal, room)
        response = best_response(matchup.contest, playable.strategy, engine=fight.engine)
        guaranteed, interval = response.score, None
    else:
        guaranteed, interval = writer.measure(sides, plan)
    answer = NpcCard(
        score=fight.score(fight.start).value,
        guaranteed=guaranteed,
        exact=interval is None,
        interval=interval,
        readings=dict(fight.start.state),
        **plan_words(sides, plan, exceptions),
        **common_fields(fight, wishes, guaranteed, writer.score_in),
    )
    return Written(answer, playable)


class _Writer:
    """Finds plans of at most `room` lines, and scores them against a party that has read them."""

    def __init__(self, fight: Fight, room: int) -> None:
        self.fight, self.room = fight, room
        self.matchup = next(iter(fight.against_each(fight.start)), None)  # if it is solved exactly
        self.cells = sum(part.boards * part.cells for part in fight.start.referee.size().parts)
        self.best_plan = cache(self._best_plan)

    @cached_property
    def _party(self) -> SearchingParty:
        return SearchingParty(self.fight.start)

    def _best_plan(self, temperament: str | None) -> tuple[Sides, Plan]:
        sides = Sides(self.fight.game, self.fight.start, temperament)
        drafts = [sides.plain_plan()]
        if (needed := line_count(sides, drafts[0])) > self.room:
            raise SizeupError(
                f"it takes {needed} lines to give every monster a target and a maneuver. Ask for ",
                OptionName("lines", needed),
                " or more.",
            )
        if not self._is_small:
            copies = imitations(sides, *self._party.watch())
            drafts += [plan for plan in copies if line_count(sides, plan) <= self.room]
        return sides, self._searched(sides, drafts, float)

    @property
    def _is_small(self) -> bool:
        return self.matchup is not None and self.cells <= _FEW_CELLS

    def _searched(self, sides: Sides, drafts: list[Plan], merit: Callable[[float], float]) -> Plan:
        """The plan whose score has most merit. The party studies it between changes."""
        if self.matchup and self._is_small:
            study = quick = ExactParty(self.matchup, sides).score
            line_cost, tries = _EXACT_LINE_COST, _MOST_TRIES
        else:
            study, quick, line_cost = self._party.study, self._party.score, _ROUGH_LINE_COST
            tries = int(np.clip(_ROUND_SECONDS / self._party.seconds, _FEWEST_TRIES, _MOST_TRIES))

        def studied(plan: Plan) -> float:
            return merit(study(partial(sides.follow, plan))) - line_cost * line_count(sides, plan)

        with progress("Writing the card", _ROUNDS + 1) as advance:
            plan = max(drafts, key=studied)
            found = [(studied(plan), plan)]
            for _ in range(_ROUNDS):
                advance(1)
                old = plan
                plan = improved(
                    sides,
                    plan,
                    lambda p: merit(quick(partial(sides.follow, p))),
                    line_cost,
                    self.room,
                    tries,
                )
                if plan == old:
                    break
                found.append((studied(plan), plan))
        return max(found, key=lambda pair: pair[0])[1]

    def weakened(self, sides: Sides, plan: Plan, target: float) -> Plan:
        """The plan that comes nearest to a target score."""
        if self.measure(sides, plan)[0] <= target:
            return plan
        return self._searched(sides, [plan], lambda score: 0.5 - abs(score - target))

    def measure(self, sides: Sides, plan: Plan) -> tuple[float, tuple[float, float] | None]:
        """A plan's score, and its likely range if it is an estimate."""
        if self.matchup is None:
            return self._party.measure(partial(sides.follow, plan))
        return ExactParty(self.matchup, sides).score(partial(sides.follow, plan)), None

    def score_in(self, temperament: str | None) -> float:
        """The most that they score in character: by perfect play, or else by their best card."""
        if self.matchup:
            return in_character(self.matchup, temperament).score
        return self.measure(*self.best_plan(temperament))[0]


def _with_exceptions(
    fight: Matchup, sides: Sides, plan: Plan, ideal: Solved, room: int
) -> tuple[Plan, Playable, list[CardLine]]:
    """A plan in an exact brawl, under lines that give the whole side's move where that pays.

    The plan loses the lines that those make needless.
    """
    party = ExactParty(fight, sides)
    if not room:
        strategy = party.strategy(partial(sides.follow, plan))
        return plan, Playable(fight, ideal, strategy, [0] * len(strategy.mixes)), []

    def judge_over(plan: Plan) -> Judge:
        base = party.strategy(partial(sides.follow, plan))
        return Judge(Layout([fight.contest], [ideal.contest], base), {0: 1.0})

    judge = judge_over(plan)
    card = best_card(judge, [ideal], room)
    enough = judge.score(card) - _FOR_BREVITY
    for entry in spare_lines(plan):
        shorter = judge_over({**plan, entry: None})
        if shorter.score(card) >= judge.score(card) - LINE_COST:
            plan, judge = {**plan, entry: None}, shorter
    while card and judge.score(judge.shortened(card)) >= enough:
        card = judge.shortened(card)
    strategy, lines = judge.layout.strategy(card)
    numbers = [card.index(line) + 1 if line else 0 for line in lines]
    exceptions: list[CardLine] = [
        {**worded(fight, judge, card, line), "heading": "Exceptions"} for line in card
    ]
    return plan, Playable(fight, ideal, strategy, numbers), exceptions
