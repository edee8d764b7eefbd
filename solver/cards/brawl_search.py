"""Search for a brawl's card by hill climbing: change one thing at a time, and keep what pays.

Nothing is timed, so the same fight always gives the same card.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import TypeAlias

import numpy as np

from solver.cards.brawl_plan import TARGET, Opening, Plan, Sides, by_face, marks, on_faces
from solver.cards.lines import Line, When, better, of_kind, without
from solver.cards.party import Sample

Changes: TypeAlias = Callable[[Plan], Iterable[Plan]]

_STARTS, _ROUNDS = 3, 2
_AMOUNTS = ("damage", "target_left", "first_left")  # the gauges that read points of damage
_NUDGES = (-3, -2, -1, 1, 2, 3)  # to a share, or to a bound on an amount
_SCREENING = 1200  # maneuvers times positions, in trying a new line
_PART = 0.25  # of a line's cost, for each further part of its roll, and each odd share
_RUNS = np.array([[a <= face < b for face in range(6)] for a, b in combinations(range(7), 2)])


class Climber:
    """Finds plans of at most `room` lines that do best in a `sample` of positions.

    To earn its place, a line must add `line_cost` to the score. So must each row of the `opening`.
    """

    def __init__(
        self, sides: Sides, sample: Sample, opening: Opening, line_cost: float, room: int
    ) -> None:
        self.sides, self.sample, self.opening = sides, sample, opening
        self.line_cost, self.room = line_cost, room
        self._merits: dict[Plan, float] = {}

    def merit(self, plan: Plan) -> float:
        """A plan's gain, less the cost of its lines."""
        if plan not in self._merits:
            [cells] = self.sample.cells([partial(self.sides.follow, plan)])
            parts = sum(len(line.play) - 1 for line in plan.lines) + len(plan.odd_shares)
            gain = cells.sum(axis=0).min(axis=0) @ self.sample.weights / 6
            self._merits[plan] = gain - self.line_cost * (self.sides.length(plan) + _PART * parts)
        return self._merits[plan]

    def drafted(self) -> Plan:
        """The best plan found from scratch."""
        plain = self.sides.plain_plan()
        starts = []
        # A roll for the target pays only once it is wide, so there is a start for each width.
        for last in self.sides.choices[TARGET].options:
            evenly = _with_faces(plain, 0, [face * (last + 1) // 6 for face in range(6)])
            if self._short_enough([evenly]):
                starts.append(self._climbed(evenly, self._with_other_shares))
        tuned = plain
        for start in sorted(starts, key=self.merit)[-_STARTS:]:
            tuned = self._heeded(tuned, self._tuned(start))
        # The best move for all cases may be a poor one to make exceptions to, so try the boldest.
        bold = tuned._replace(lines=(tuned.lines[0], *plain.lines[1:]))
        drafts = [self.improved(start) for start in dict.fromkeys([tuned, bold])]
        return max(drafts, key=self.merit)

    def improved(self, plan: Plan) -> Plan:
        """The plan after a few rounds of every kind of change."""
        self._heeded(plan, plan)
        for _ in range(_ROUNDS):
            if (new := self._tuned(self._extended(plan))) == plan:
                break
            plan = self._heeded(plan, new)
        return plan

    def _heeded(self, old: Plan, new: Plan) -> Plan:
        """The better of two plans, once the party has looked for its best replies to the new."""
        self.sample.heed(partial(self.sides.follow, new))
        self._merits.clear()
        return better(self.merit, old, [new])

    def _tuned(self, plan: Plan) -> Plan:
        """The plan with better targets and plays, and less any exception that no longer pays."""
        if self.sides.foe_waves:
            plan = self._climbed(plan, self._with_other_order)
            plan = self._climbed(plan, self._with_other_shares)
        for place in range(len(plan.lines)):
            plan = self._refined(plan, place)
        return self._climbed(self._climbed(plan, _with_faces_moved), _shorter)

    def _extended(self, plan: Plan) -> Plan:
        """The plan with the most promising new line for each choice, where that pays."""
        plan = better(self.merit, plan, self._short_enough([plan._replace(opening=self.opening)]))
        for asks, choice in self.sides.choices.items():
            moves = choice.options
            if asks != TARGET:  # a few will do, spread from the boldest to the safest
                has_few_kinds = len(self.sides.choices) <= 3
                count = max(3, _SCREENING // len(self.sample.weights)) if has_few_kinds else 3
                places = np.linspace(0, len(moves) - 1, count).round().astype(int)
                moves = [moves[place] for place in places]
            drafts = {self._replayed(new, at, moves): at for new, at in self._drafts(plan, asks)}
            likeliest = sorted(self._short_enough(drafts), key=self.merit)[-2:]
            plan = better(self.merit, plan, [self._refined(new, drafts[new]) for new in likeliest])
        return plan

    def _climbed(self, plan: Plan, changes: Changes) -> Plan:
        """Take the best change, for as long as one pays."""
        old = None
        while plan != old:
            old, plan = plan, better(self.merit, plan, self._short_enough(changes(plan)))
        return plan

    def _short_enough(self, plans: Iterable[Plan]) -> list[Plan]:
        return [plan for plan in plans if self.sides.length(plan) <= self.room]

    def _refined(self, plan: Plan, place: int) -> Plan:
        """The plan with a better play and bound for one line."""
        replayed = self._replayed(plan, place, self.sides.choices[plan.lines[place].asks].options)
        plan = better(self.merit, plan, self._short_enough([replayed]))
        return self._climbed(plan, partial(_with_bound_moved, place))

    def _replayed(self, plan: Plan, place: int, moves: Sequence[int]) -> Plan:
        """The plan with the best play for one line, out of some moves and its own.

        What one face of the d6 gives does not depend on the others. So once each move has been
        scored on every face, any play is scored by adding up.
        """
        moves = sorted({*moves, *plan.lines[place].moves})
        drafts = [_with_faces(plan, place, [move] * 6) for move in moves]
        cells = self.sample.cells([partial(self.sides.follow, draft) for draft in drafts])
        matters = (cells != cells[0]).any(axis=(0, 1, 2))
        cells, weights = cells[..., matters], self.sample.weights[matters]

        faces, old = np.searchsorted(moves, by_face(plan.lines[place])).tolist(), None
        while faces != old:
            # The play as it is, and then with each move on each run of faces.
            trials = np.vstack([faces, *(np.where(_RUNS, n, faces) for n in range(len(moves)))])
            is_played = trials[:, None] == np.arange(len(moves))[:, None]
            gains = np.tensordot(is_played, cells, 2).min(axis=1) @ weights / 6
            merits = gains - _PART * self.line_cost * np.count_nonzero(np.diff(trials), axis=1)
            old, faces = faces, trials[merits.round(9).argmax()].tolist()
        return _with_faces(plan, place, [moves[n] for n in faces])

    def _with_other_order(self, plan: Plan) -> Iterator[Plan]:
        """Two foes in each other's places, or another `weak_at`."""
        for wave in self.sides.foe_waves:
            for one, other in combinations(wave, 2):
                swap = {one: other, other: one}
                yield plan._replace(order=tuple(swap.get(foe, foe) for foe in plan.order))
        for left in (0, *marks(self.sides.foe_size), self.sides.foe_size - 1):
            yield plan._replace(weak_at=left)

    def _with_other_shares(self, plan: Plan) -> Iterator[Plan]:
        """No shares, or the same for all foes, or one foe's or everybody's a little changed."""
        size, monsters = self.sides.foe_size, self.sides.most_monsters
        if monsters == 1 or not self.sides.foe_waves:
            return
        yield plan._replace(shares=())
        for share in sorted({-(-size // gang) for gang in range(1, monsters + 3)}):
            yield plan._replace(shares=(share,) * len(plan.order))
        for some in [plan.order, *([foe] for foe in plan.order)] if plan.shares else ():
            for step in _NUDGES:
                shares = (n + step if foe in some else n for foe, n in enumerate(plan.shares))
                yield plan._replace(shares=tuple(max(1, share) for share in shares))

    def _drafts(self, plan: Plan, asks: str) -> Iterator[tuple[Plan, int]]:
        """Plans with one more exception for a choice, each with the new line's place."""
        own = [line for line in plan.lines if line.asks == asks]
        exceptions = self.sides.choices[asks].exceptions
        rank = [when[0].gauge for when in exceptions].index
        taken = {_topic(line.when) for line in own}
        for when in exceptions:
            if _topic(when) not in taken:
                # A gauge's lines stay together, and the one with more conditions is read first.
                above = sum(
                    (rank(line.when[0].gauge), len(when)) < (rank(when[0].gauge), len(line.when))
                    for line in own[:-1]
                )
                place, faces = plan.lines.index(own[0]) + above, by_face(own[-1])
                if when[0].gauge == "foes":  # or it might name the third of two
                    faces = [face % (when[0].most or 1) for face in faces]
                new = on_faces(Line("exception", asks, when), faces)
                yield plan._replace(lines=(*plan.lines[:place], new, *plan.lines[place:])), place


def _topic(conditions: tuple[When, ...]) -> tuple[object, ...]:
    """What no two lines of a choice may share. A card reads badly with two degrees of hurt."""
    return tuple(when.gauge if when.gauge in _AMOUNTS else when for when in conditions)


def _with_line(plan: Plan, place: int, line: Line) -> Plan:
    return plan._replace(lines=(*plan.lines[:place], line, *plan.lines[place + 1 :]))


def _with_faces(plan: Plan, place: int, moves: Sequence[int]) -> Plan:
    return _with_line(plan, place, on_faces(plan.lines[place], moves))


def _with_faces_moved(plan: Plan) -> Iterator[Plan]:
    """In every line at once, one face made like another, or the two swapped."""
    for one, other in permutations(range(6), 2):
        for moved in ({one: other}, {one: other, other: one}):
            faces = [moved.get(face, face) for face in range(6)]
            lines = (on_faces(line, [by_face(line)[face] for face in faces]) for line in plan.lines)
            yield plan._replace(lines=tuple(lines))


def _with_bound_moved(place: int, plan: Plan) -> Iterator[Plan]:
    line = plan.lines[place]
    for gauge, least, most in line.when[-1:]:
        for step in _NUDGES if gauge in _AMOUNTS else ():
            if (bound := (least or most or 0) + step) > 0:
                moved = When(gauge, bound, None) if least else When(gauge, None, bound)
                yield _with_line(plan, place, line._replace(when=(*line.when[:-1], moved)))


def _shorter(plan: Plan) -> Iterator[Plan]:
    yield plan._replace(opening=())
    for line in of_kind(plan.lines, "exception"):
        yield plan._replace(lines=without(plan.lines, line))
