"""The card for a brawl: whom to gang up on, and what each kind does when fresh, hurt and alone."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, partial
from statistics import mode
from typing import Any

from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import listing
from solver.cards.brawl_plan import TARGET, Plan, Sides
from solver.cards.brawl_search import Climber
from solver.cards.lines import FACES, Line, When, around, of_kind
from solver.cards.npc_card import CardLine, NpcCard
from solver.cards.party import ExactParty, Sample, SearchingParty
from solver.cards.writing import (
    NEAR,
    Playable,
    Wishes,
    Written,
    card_line,
    common_fields,
    has_reached,
    in_character,
    phrased,
    played,
    refuse_why,
)
from solver.fights.dice_ranges import Rolling
from solver.fights.fight import Fight, Score
from solver.progress import progress

_SPARE_LINES = 11  # beyond those that a card must have, unless the user gives the most
_MENDINGS = 2
_LINE_COST = 0.004  # what a line must add to the score of an even fight
_LOPSIDED = 0.05  # of what is at stake in an even fight
_LAPSES = (1.0, 0.6, 0.3)  # places among a monster's maneuvers, from the boldest on


def brawl_card(fight: Fight, wishes: Wishes) -> Written:
    """The card for a fight in which three or more will stand at once."""
    refuse_why(wishes)
    writer = BrawlWriter(fight, wishes.lines, wishes.fights)
    sides, plan = writer.sides(wishes.temperament), writer.best_plan(wishes.temperament)
    if wishes.target is not None:
        plan = writer.weakened(sides, plan, wishes.target)
    score = writer.measure(sides, plan)
    answer = NpcCard(
        score=writer.best,
        readings=dict(fight.start.state),
        **common_fields(fight, wishes, score, writer.score_in, **_words(sides, plan)),
    )
    if not (matchup := writer.matchup):
        return Written(answer)
    strategy = writer.exact_party.strategy(partial(sides.follow, plan))
    ideal = in_character(matchup, wishes.temperament)
    return Written(answer, Playable(matchup, ideal, strategy, [0] * len(strategy.mixes)))


class BrawlWriter:
    """Finds plans of at most so many lines, and scores them against a party that has read them."""

    def __init__(self, fight: Fight, lines: int | None = None, fights: int | None = None) -> None:
        self.fight, self.lines, self.fights = fight, lines, fights
        self.best = fight.score(fight.start).value
        self.matchup = next(iter(fight.against_each(fight.start)), None)  # if it is solved exactly
        self.sides = cache(partial(Sides, fight.game, fight.start))  # by temperament
        self.best_plan, self.measure = cache(self._best_plan), cache(self._measure)
        self._study = cache(lambda sides, plan: self._party.study(partial(sides.follow, plan)))

    @cached_property
    def exact_party(self) -> ExactParty:
        assert self.matchup
        return ExactParty(self.matchup, self.sides(None))

    @cached_property
    def _party(self) -> SearchingParty:
        return SearchingParty(self.fight.search(self.fight.start), self.fights)

    def _measure(self, sides: Sides, plan: Plan) -> Score:
        if self.matchup:
            return Score(self.exact_party.score(partial(sides.follow, plan)))
        return self._study(sides, plan)[0]

    def _will_do(self, sides: Sides, plan: Plan) -> bool:
        return self.measure(sides, plan).value > self.best - NEAR

    def _best_plan(self, temperament: str | None) -> Plan:
        sides = self.sides(temperament)
        needed = sides.length(sides.plain_plan())
        room = self.lines or needed + _SPARE_LINES
        if needed > room:
            raise SizeupError(
                f"it takes {needed} lines to give every monster a target and a maneuver. Ask for ",
                OptionName("lines", needed),
                " or more.",
            )
        at_stake = 4 * self.best * (1 - self.best)
        if at_stake < _LOPSIDED and self._will_do(sides, sides.plain_plan()):
            return sides.plain_plan()
        # In a lopsided fight each slip looks small, though a few of them can lose it.
        line_cost = _LINE_COST * max(at_stake, _LOPSIDED)

        with progress("Writing the card", 2 + _MENDINGS) as advance:
            party, values = self._party, self._party.search.learner.values
            opening, watched = party.opening(sides), [party.watch(values, None)]
            climber = partial(Climber, sides, opening=opening, line_cost=line_cost, room=room)
            advance(1)
            # Draft it where good play goes, and mend it where a party that has read it steers.
            plan, mended = climber(Sample(party, values, watched)).drafted(), list[Plan]()
            for _ in range(_MENDINGS):
                advance(1)
                if mended:  # last, by the values of a party that has studied it
                    values = self._study(sides, plan)[1]
                watched.append(party.watch(values, partial(sides.follow, plan)))
                mended.append(plan := climber(Sample(party, values, watched)).improved(plan))
                if self._will_do(sides, plan):
                    break
            return max(mended, key=lambda plan: self.measure(sides, plan).value)

    def weakened(self, sides: Sides, plan: Plan, target: float) -> Plan:
        """The plan with the lapse that brings its score nearest to a target."""
        found = [plan]
        lapsing = [asks for asks in sides.choices if asks != TARGET]
        for place in _LAPSES if self.measure(sides, plan).value > target else ():
            if any(has_reached(self.measure(sides, each), target) for each in found):
                break
            plan = self._with_room(sides, plan, len(lapsing))
            plans = [_with_lapse(sides, plan, lapsing, place, faces) for faces in range(1, FACES)]
            found += around(plans, lambda plan: self.measure(sides, plan).value, target)
        return min(found, key=lambda plan: abs(self.measure(sides, plan).value - target))

    def _with_room(self, sides: Sides, plan: Plan, more: int) -> Plan:
        """A plan that leaves room for more lines: this one, or else the plainest."""
        for each in (plan, sides.plain_plan()):
            if sides.length(each) + more <= (self.lines or math.inf):
                return each
        enough = OptionName("lines", sides.length(each) + more)
        raise SizeupError("lowering their odds takes more lines. Ask for ", enough, ".")

    def score_in(self, temperament: str | None) -> float:
        """The most that they score in character: by perfect play, or else by their best card."""
        if self.matchup:
            return in_character(self.matchup, temperament).score
        return self.measure(self.sides(temperament), self.best_plan(temperament)).value


def _with_lapse(sides: Sides, plan: Plan, choices: list[str], place: float, faces: int) -> Plan:
    """A plan in which every monster plays a poor maneuver on so many faces of a d66."""
    lines = list(plan.lines)
    for asks in choices:
        legal = sides.choices[asks].legal
        lapse = Line("lapse", asks, (), ((legal[round(place * (len(legal) - 1))], faces),))
        lines.insert([line.asks for line in lines].index(asks), lapse)
    return plan._replace(lines=tuple(lines))


def _words(sides: Sides, plan: Plan) -> dict[str, Any]:
    """The fields of the answer that say what the card is."""
    lines = [*_opening_lines(sides, plan), *_order_lines(sides, plan)]
    lines += [_worded(sides, plan, line) for line in sides.printed(plan) if line.asks == TARGET]
    if plan.shares:
        lines.append(_share_line(sides, plan))
    lines += [_worded(sides, plan, line) for line in plan.lines if line.asks != TARGET]

    preface, remarks = [], []
    everybody = " and every monster" if sides.most_monsters > 1 else ""
    if dice := sorted({line["die"] for line in lines if line["die"]}):
        preface.append(
            f"Each turn, roll one {' and one '.join(dice)} in secret, for every line{everybody}."
        )
    if plan.opening:
        but = ", unless they lapse" if of_kind(plan.lines, "lapse") else ""
        preface.append(f"Until anybody takes damage, read only the opening{but}.")
    if any(line.kind != "usual" and line.asks != TARGET for line in plan.lines):
        preface.append("A monster uses the first of his lines that fits.")
    if plan.shares or any(line.asks == TARGET for line in sides.printed(plan)):
        remarks.append("Count only foes who stand, and past the last start again.")
    gauges = {when.gauge for line in plan.lines for when in line.when}
    if plan.shares or plan.weak_at or gauges & {"first_left", "target_left"}:
        foes = [foe for foe in sides.foes if foe["status"] != "down"]
        unhurt = listing((f"{foe['name']} ({foe['drops_at']})" for foe in foes), "and")
        remarks.append(f"What a foe has left is the damage that would drop him. Unhurt: {unhurt}.")
    return {"preface": preface, "lines": lines, "remarks": remarks}


def _opening_lines(sides: Sides, plan: Plan) -> Iterator[CardLine]:
    counts = Counter(plan.opening)
    die = "d6" if len(counts) > 1 else None
    ranges = Rolling("d6", dict(enumerate(counts.values()))).ranges
    for move, faces in zip(counts, ranges.values(), strict=True):
        gangs: dict[tuple[str, str], list[str]] = {}  # the names of those of a kind with one order
        for monster, maneuver, target in move:
            choice = sides.choice_of(monster)
            order = f"{choice.labels[maneuver]} at {sides.foes[target]['name']}"
            gangs.setdefault((choice.heading, order), []).append(sides.monsters[monster]["name"])
        orders = [
            f"{listing([first, *(name.removeprefix(f'{kind} ') for name in rest)], 'and')}: {order}"
            for (kind, order), (first, *rest) in gangs.items()
        ]
        if len(alike := {order for _, order in gangs}) == 1:
            orders = [f"all {alike.pop()}" if len(move) > 1 else alike.pop()]
        when = f"on {faces}" if die else "always"
        line = card_line(Line("usual", "maneuver"), "Opening", [when], phrased(orders, ";"), [])
        yield {**line, "kind": "opening", "die": die}


def _order_lines(sides: Sides, plan: Plan) -> Iterator[CardLine]:
    lead = "gang up on" if sides.most_monsters > 1 else "attack"
    in_waves = len({foe["wave"] for foe in sides.foes}) > 1
    for wave in sides.foe_waves:
        names = [sides.foes[foe]["name"] for foe in plan.order if foe in wave]
        when = f"foe's wave {sides.foes[wave[0]]['wave']}, {lead}" if in_waves else lead
        order = phrased([names[0], *(f"then {name}" for name in names[1:])], ",")
        yield {**_target_line("order", when, order), "targets": names}
    if plan.weak_at:
        ahead = ["ahead of that order,", "the weakest first"]
        yield _target_line("weak", f"a foe with {plan.weak_at} or less left", ahead)


def _share_line(sides: Sides, plan: Plan) -> CardLine:
    odd = [f"for {sides.foes[foe]['name']}, every {n};" for foe, n in plan.odd_shares.items()]
    share = [f"one attacker for every {mode(plan.shares)}", "that he has left, rounded up;", *odd]
    return _target_line("share", "on each target", [*share, "the rest go on to the next"])


def _target_line(kind: str, when: str, moves: list[str]) -> CardLine:
    """A line on targets that has no play."""
    return {**card_line(Line("usual", TARGET), "Targets", [when], moves, []), "kind": kind}


def _worded(sides: Sides, plan: Plan, line: Line) -> CardLine:
    choice = sides.choices[line.asks]
    own = [each for each in plan.lines if each.asks == line.asks]
    gauges = {each.when[0].gauge for each in own if len(each.when) == 1}
    if line.asks == TARGET:
        when = [*(_condition(sides, each) for each in line.when), "start with"]
        if line != own[0]:
            when[0] = f"else {when[0]}"
    elif line.kind == "exception":
        when = [_condition(sides, each) for each in line.when]
    elif line.kind == "lapse":
        when = ["lapse"]
    elif not choice.exceptions:
        when = ["always"]
    else:  # the usual line names the states that have no line of their own
        states = ["fresh"] if "damage" in gauges else ["fresh", "hurt"]
        if "friends" not in gauges and (When("friends", None, 0),) in choice.exceptions:
            states.append("alone")
        when = [listing(states)]
    moves = played(line, [choice.labels[move] for move in line.moves])
    worded = card_line(line, choice.heading, when, moves, choice.moves)
    return {**worded, "choose": TARGET if line.asks == TARGET else "maneuver"}


def _condition(sides: Sides, when: When) -> str:
    if when.gauge == "target":
        return f"attacking {sides.foes[(when.least or 0) - 1]['name']}"
    left = f"{when.least} or more" if when.least else f"{when.most} or less"
    return {
        "first_left": f"if the first has {left} left",
        "standing": "one against one",
        "friends": "alone",
        "foes": f"with {when.most} foes standing",
        "most_hurt": "the worst hurt of his side",
        "damage": f"hurt ({when.least}+ damage)",
        "target_left": f"his target has {left} left",
    }[when.gauge]
