"""How two maneuvers differ by the rules: the dice, the hits still needed, and the effects."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps.conditions import Conditions
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.resolution import Blow
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboards import Force, Scoreboard
from payoffs.system.state import State
from payoffs.text.spelling import counted, listing, percent


class Clash(NamedTuple):
    """One of YOU's maneuvers against the foe's likeliest, before the dice."""

    moves: tuple[Move, Move]
    blows: Sequence[Blow]


def all_out(moves: Mapping[Move, Sequence[Maneuver]]) -> tuple[list[Move], str]:
    """Of some moves, each with its maneuvers, those with the most attack and the fewest effects."""
    ranks = {
        move: (
            sum(m.attack for m in own),
            -sum(bool(m.effect) for m in own),
            sum(m.defense for m in own),
        )
        for move, own in moves.items()
    }
    best = max(ranks.values())
    return [move for move in moves if ranks[move] == best], "the all-out attack"


def dice(clash: Clash, board: Scoreboard) -> str:
    """`With 3/2 against 6/0 you hit 74% of the time for 3, and he 98% for 6.`"""
    yours, his = (percent(float(blow.chance), 0, exact=True) for blow in clash.blows)
    hit = "hit" if board.hit == "hit" else "succeed"
    return (
        f"With {clash.moves[0]} against {clash.moves[1]} you {hit} {yours} of the time for"
        f" {clash.blows[0].points}, and he {his} for {clash.blows[1].points}."
    )


def netted(clashes: Sequence[Clash]) -> str:
    """For a contest in which the two fighters' points cancel."""
    margins = (int(c.blows[0].points - c.blows[1].points) for c in clashes)
    each = (f"{abs(n)} to {'you' if n > 0 else 'him'}" if n else "nothing" for n in margins)
    parts = (f"{net} with {clash.moves[0]}" for net, clash in zip(each, clashes, strict=True))
    return f"When both succeed only the difference counts: {listing(parts, 'and')}."


class Threshold(NamedTuple):
    """How many more hits one side needs once this turn's has landed."""

    board: Scoreboard
    state: State
    side: Side
    force: Force

    def left(self, points: int, to_ht: int = 0) -> float:
        force = self.force._replace(now=points, now_to_ht=to_ht)
        return self.board.needs(self.state, self.side, force) - 1

    def after(self, clash: Clash) -> float:
        blow = clash.blows[self.side]
        return self.left(int(blow.points), int(blow.to_ht))

    def leaves(self, count: float) -> str:
        if not count:
            return self.board.finishes[self.side]
        size = "at full force" if self.force.later_to_ht else f"of {self.force.later}"
        more = counted(int(count), f"more {self.board.hit}")
        return f"leaves {('you', 'him')[self.side]} needing {more} {size}"

    def kept(self, mine: Clash, other: Clash | None) -> list[str]:
        """YOU's own count: what his move keeps, and the least that would."""
        blow, count = mine.blows[Side.YOU], self.after(mine)
        if not (points := int(blow.points)) or math.isinf(count):
            return []
        alone = ", if he fails," * self.board.nets
        line = f"A {self.board.hit} for {points} with {mine.moves[0]}{alone} {self.leaves(count)}"
        if other and (rival := int(other.blows[Side.YOU].points)):
            move, theirs = other.moves[0], self.after(other)
            if theirs == count and rival > points:
                return [f"{line}, and {rival} with {move} does no better."]
            if theirs != count and math.isfinite(theirs):
                short = f"leaves {theirs:.0f}" if count and theirs else self.leaves(theirs)
                return [f"{line}; {rival} with {move} {short}."]
        least = next((n for n in range(points + 1) if self.left(n) == count), 0)
        if least > 1:
            return [f"{line}; anything under {least} falls short of that."]
        return [line + ", but so would one for 1" * (0 < least < points) + "."]

    def denied(self, mine: Clash, other: Clash | None) -> list[str]:
        """The foe's count, where YOU's choice changes it."""
        count, theirs = self.after(mine), self.after(other or mine)
        if other is None or count == theirs or math.isinf(count + theirs):
            return []
        short = f"leaves {theirs:.0f}" if count and theirs else self.leaves(theirs)
        return [
            f"Against {mine.moves[0]} his {self.board.hit}{', if you fail,' * self.board.nets}"
            f" {self.leaves(count)}; against {other.moves[0]} it {short}."
        ]


def effect(rules: Rules, move: Move, whole: bool) -> list[str]:
    """What a maneuver's effect buys. A condition is nothing to one turn alone."""
    if not (name := cast(Maneuver, move).effect):
        return []
    bought, known = rules.all_effects[name], Conditions.of(rules)
    left = known[known.fresh(name)]
    parts = {
        f"adds {bought.extra_damage} to a hit": bought.extra_damage,
        "sends a hit to his HT alone": bought.ht_only,
        f"gives {bought.accuracy:+} to your roll": bought.accuracy,
        f"gets past up to {bought.pierce} of his armor": bought.pierce,
        f"gives you {bought.soak} more armor this turn": bought.soak,
        f"does {bought.riposte} to a foe who misses you": bought.riposte,
        f"leaves him, if it hits, with {left.toll} for {left.span}": left.effect and whole,
    }
    does = [part for part in parts if parts[part]]
    return [f"For {counted(bought.cost, 'point')}, {name} {listing(does, 'and')}."] * bool(does)
