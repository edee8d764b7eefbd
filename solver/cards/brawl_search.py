"""Search for a brawl's card by hill climbing: change one thing at a time, and keep what pays.

Work is counted and never timed, so the same fight always gives the same card.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TypeAlias

from solver.cards.brawl_plan import TARGET, Plan, Sides, marks
from solver.cards.lines import (
    FACES,
    MOST_MIXED,
    Line,
    Play,
    When,
    always,
    better,
    of_kind,
    shifted,
    without,
)
from solver.cards.party import Ranking

Changes: TypeAlias = Callable[[Plan], Iterable[Plan]]

_ROUNDS = 3
_SPREAD = 4  # maneuvers that are tried from end to end of a list, beside those next to a line's own
_AMOUNTS = ("damage", "target_left", "first_left")  # the gauges that read points of damage
_NUDGES = (-3, -2, -1, 1, 2, 3)  # to a bound on one of those
_ENDGAMES = ("standing", "friends")  # a line on one of these gauges may have exceptions of its own
_FACE = FACES // 6


class Climber:
    """Finds plans of at most `room` lines that do best by some `rankings`, within some `work`.

    To earn its place, a line must add `line_cost` to the score, and a move in a roll a third of it.
    """

    def __init__(
        self, sides: Sides, rankings: Sequence[Ranking], line_cost: float, room: int, work: float
    ) -> None:
        self.sides, self.rankings, self.line_cost, self.room = sides, rankings, line_cost, room
        self.work, self.spent, self._merits = work, 0.0, dict[Plan, float]()

    def merit(self, plan: Plan) -> float:
        """A plan's gain, less the cost of its lines.

        Once the work is spent, a new plan has the least merit.
        """
        if plan not in self._merits and self.spent < self.work:
            gains, works = zip(
                *(rank(partial(self.sides.follow, plan)) for rank in self.rankings), strict=True
            )
            lines = self.sides.length(plan) + sum(len(line.play) - 1 for line in plan.lines) / 3
            self._merits[plan] = sum(gains) / len(gains) - self.line_cost * lines
            self.spent += sum(works)
        return self._merits.get(plan, -math.inf)

    def best(self) -> Plan:
        """The best plan found from scratch. A climb from only one start often stops short."""
        plain, starts = self.sides.plain_plan(), []
        aim, *others = plain.lines
        for count in range(1, min(len(self.sides.choices[TARGET].options), MOST_MIXED) + 1):
            evenly = aim._replace(play=tuple((place, FACES // count) for place in range(count)))
            for weak_at in (0, self.sides.foe_size - 1) if self.sides.foe_waves else (0,):
                starts.append(Plan(plain.order, (evenly, *others), weak_at))
        starts = sorted(self._short_enough(starts), key=self.merit, reverse=True)
        tuned = max(
            (self._tuned(each) for each in starts if self.spent < self.work / 2),
            key=self.merit,
            default=starts[0],
        )
        # The best move for all cases may be a poor one to make exceptions to, so try the boldest.
        bold = tuned._replace(lines=(tuned.lines[0], *others))
        return max(map(self.improved, [tuned, bold]), key=self.merit)

    def improved(self, plan: Plan) -> Plan:
        """The plan after a few rounds of every kind of change."""
        for _ in range(_ROUNDS):
            old, plan = plan, self._tuned(self._climbed(plan, self._with_an_exception))
            if plan == old:
                break
        return plan

    def _tuned(self, plan: Plan) -> Plan:
        """The plan with better targets and plays, and less any exception that no longer pays."""
        if self.sides.foe_waves:
            plan = self._climbed(plan, self._with_other_targets)
        for place in range(len(plan.lines)):
            plan = self._climbed(plan, partial(self._with_line_changed, place))
        return self._climbed(plan, _shorter)

    def _climbed(self, plan: Plan, changes: Changes) -> Plan:
        """Take the best change, for as long as one pays."""
        old = None
        while plan != old and self.merit(plan) > -math.inf:
            old, plan = plan, better(self.merit, plan, self._short_enough(changes(plan)))
        return plan

    def _short_enough(self, plans: Iterable[Plan]) -> list[Plan]:
        return [plan for plan in plans if self.sides.length(plan) <= self.room]

    def _with_other_targets(self, plan: Plan) -> Iterator[Plan]:
        """One foe put first or one place later, or another `weak_at`, or another `share`."""
        for wave in self.sides.foe_waves:
            own = [foe for foe in plan.order if foe in wave]
            rest = [foe for foe in plan.order if foe not in wave]
            for now, foe in enumerate(own):
                others = own[:now] + own[now + 1 :]
                for place in (0, now + 1):
                    yield plan._replace(order=(*others[:place], foe, *others[place:], *rest))
        size, monsters = self.sides.foe_size, self.sides.most_monsters
        near = (plan.weak_at + step for step in _NUDGES if plan.weak_at + step > 0)
        for left in sorted({0, *marks(size), size - 1, *near}):
            yield plan._replace(weak_at=left)
        if monsters > 1:
            shares = {-(-size // gang) for gang in range(1, monsters + 3)}  # for a fresh foe's gang
            for share in sorted({0, *shares, max(0, plan.share - 1), plan.share + 1}):
                yield plan._replace(share=share)

    def _with_line_changed(self, place: int, plan: Plan) -> Iterator[Plan]:
        """One line with another play, or with its bound moved."""
        line = plan.lines[place]
        changed = [line._replace(play=play) for play in self._plays_near(line, _FACE)]
        for gauge, least, most in line.when[-1:]:
            for step in _NUDGES if gauge in _AMOUNTS else ():
                if (bound := (least or most or 0) + step) > 0:
                    moved = When(gauge, bound, None) if least else When(gauge, None, bound)
                    changed.append(line._replace(when=(*line.when[:-1], moved)))
        for new in changed:
            yield plan._replace(lines=(*plan.lines[:place], new, *plan.lines[place + 1 :]))

    def _plays_near(self, line: Line, faces: int) -> list[Play]:
        """Single moves, and a line's play with so many faces handed from one move to another."""
        options = self.sides.choices[line.asks].options
        places = {round((len(options) - 1) * step / (_SPREAD - 1)) for step in range(_SPREAD)}
        places |= {options.index(move) + step for move in line.moves for step in (-1, 0, 1)}
        moves = [move for place, move in enumerate(options) if place in places]
        rolls = [shifted(line.play, giver, taker, faces) for giver in line.moves for taker in moves]
        plays = [*map(always, moves), *rolls]
        if line.asks == TARGET and not line.when:  # the order says who is the likeliest target
            return [play for play in plays if list(dict(play)) == list(range(len(play)))]
        return [play for play in plays if len(play) <= MOST_MIXED]

    def _with_an_exception(self, plan: Plan) -> Iterator[Plan]:
        """For each choice, the plan with the most promising new line, if there is room for any."""
        for asks in self.sides.choices:
            drafts = dict(self._drafts(plan, asks))
            if fitting := self._short_enough(drafts):
                draft = max(fitting, key=self.merit)
                yield self._climbed(draft, partial(self._with_line_changed, drafts[draft]))

    def _drafts(self, plan: Plan, asks: str) -> Iterator[tuple[Plan, int]]:
        """Plans with one more exception for a choice, each with the new line's place."""
        own = [line for line in plan.lines if line.asks == asks]
        rank = [when.gauge for when in self.sides.choices[asks].exceptions].index
        for line, when in self._splits(own):
            # A gauge's lines stay together, and the newest is read first.
            conditions = (*line.when, when)
            above = sum(rank(each.when[0].gauge) < rank(conditions[0].gauge) for each in own[:-1])
            place = plan.lines.index(own[0]) + above
            for play in self._plays_near(line, 2 * _FACE):
                new = Line("exception", asks, conditions, play)
                yield plan._replace(lines=(*plan.lines[:place], new, *plan.lines[place:])), place

    def _splits(self, own: list[Line]) -> Iterator[tuple[Line, When]]:
        """The lines of a choice that may have an exception, each with a condition for it."""
        # A card reads badly with two degrees of hurt, so a gauge splits a line only once.
        taken = {(line.when[:-1], line.when[-1].gauge) for line in own[:-1]}
        for line, when in product(own, self.sides.choices[own[0].asks].exceptions):
            is_free = when.gauge == "target" or (line.when, when.gauge) not in taken
            is_endgame = len(line.when) == 1 and line.when[0].gauge in _ENDGAMES
            if is_free and (not line.when or (is_endgame and when.gauge in _AMOUNTS)):
                yield line, when


def _shorter(plan: Plan) -> Iterator[Plan]:
    for line in of_kind(plan.lines, "exception"):
        yield plan._replace(lines=without(plan.lines, line))
