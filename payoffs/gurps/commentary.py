"""A tactical contest in words: where it stands, and how moves differ. `play.py` tells a turn."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.gurps.members import Member
from payoffs.gurps.orders import SideMoves, orders_in
from payoffs.gurps.play import Attack, attacks_of, calls, tell
from payoffs.gurps.scoreboard import Force, Scoreboard, hits_needed
from payoffs.gurps.turn import banked, blow
from payoffs.system.referee import Commentary
from payoffs.system.state import Pair, Played, State
from payoffs.text.spelling import counted, listing, percent

Attacks = Sequence[Attack]
"""One of YOU's moves against the foe's likeliest. In a duel, YOU's attack and then the foe's."""


class TacticalCommentary(Commentary):
    """The words for a duel, a brawl or a gauntlet of them."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard, self.points = scoreboard, scoreboard.points

    # A turn

    def calls(self, state: State, moves: Pair) -> list[str]:
        return calls(attacks_of(self._scoreboard, state, moves))

    def tell(
        self, state: State, moves: Pair, played: Played, heard_calls: bool = False
    ) -> list[str]:
        return tell(self._scoreboard, state, moves, played, heard_calls)

    # A position

    def describe(self, state: State) -> str:
        board, parts = self._scoreboard, []
        bout = board.bout(state)
        for side, whose in zip(Side, ("Your", "Foe's"), strict=True):
            if len(board.waves[side]) > 1:
                parts.append(f"{whose} wave {bout.waves[side] + 1} of {len(board.waves[side])}.")
        if "turn" in state and not board.is_late(state):
            parts.append(f"{board.clock(state)['text']}.")
        parts.append(board.standing(state))
        for member in bout.members:
            if bank := member.moves.bank(state):
                parts.append(f"{member.called} has {bank} banked.")
            if (condition := member.moves.condition(state)).name:
                parts.append(f"{member.called} is under {condition.meaning}.")
        parts += [f"{m.called} has the look." for m in bout.members if m.moves.has_look(state)]
        return " ".join(parts)

    def remarks(self, state: State) -> list[str]:
        bout, lines = self._scoreboard.bout(state), []
        foes = bout.of(Side.FOE)
        names = {foe.name.removesuffix(f" #{foe.number}") for foe in foes}
        if len({foe.fighter.text for foe in foes}) > len(names):  # namesakes who differ
            lines.append(f"{listing((f'{f.name} is {f.fighter.text}' for f in foes), 'and')}.")
        if self._scoreboard.first.members[0].body.apart:
            who = foes[0].name if self._scoreboard.is_one_on_one else "the foe"
            lines.append(f"Take damage on ST, down to 1, before HT: {who} can aim blows at HT.")
        return lines

    def milestones(self, state: State) -> Mapping[str, int]:
        """Each fight counts its turns afresh, so there are none while a wave is to come."""
        return {} if self._has_waves_to_come(state) else self._scoreboard.milestones(state)

    def _has_waves_to_come(self, state: State) -> bool:
        bout = self._scoreboard.bout(state)
        return not all(self._scoreboard.is_last_wave(bout, side) for side in Side)

    # Why

    def cause(self, state: State, moves: Pair) -> str:
        attacks = attacks_of(self._scoreboard, state, moves)
        if len(attacks) > 2:
            yours, his = (_pace(state, attacks, side) for side in Side)
            return f"If every blow lands, your side {yours}; the foe's {his}."
        forces = (_force_of(self._scoreboard, attacks, side) for side in Side)
        reason = self._scoreboard.cause(state, *forces)
        if self._has_waves_to_come(state):
            reason = f"In this fight, {reason[0].lower()}{reason[1:]}"
        yours, his = _chances_of(attacks)
        return f"{reason}; this turn your roll succeeds {yours} of the time and your foe's {his}."

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        return _all_out(moves), "the all-out attack"

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        board = self._scoreboard
        bout, attacks = board.bout(state), attacks_of(board, state, mine)
        if bout.is_duel:
            rival = attacks_of(board, state, other) if other else None
            return _duel_contrast(board, state, attacks, rival, whole)
        lines = []
        for moves in [mine, other] if other else [mine]:
            label = SideMoves(board, bout, Side.YOU).brief(moves[Side.YOU])
            lines.append(_brawl_contrast(state, label, attacks_of(board, state, moves), whole))
        for attack in attacks[: len(bout.of(Side.YOU))]:
            lines += _effect_bought(attack, whole)
        return list(dict.fromkeys(lines))

    def savings(self, state: State, move: Move) -> list[str]:
        bout = self._scoreboard.bout(state)
        you, phase = bout.members[0], bout.phase(state)
        play = you.play(
            you.moves.slip(orders_in(move)[0].maneuver), phase.conditions[0], phase.banks[0]
        )
        if bout.is_duel and (kept := int(banked(self._scoreboard.rules, play))):
            return [f"{move} leaves {counted(kept, 'point')} in your bank for next turn."]
        return []

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        board = self._scoreboard
        to_come = len(board.waves[Side.FOE]) - board.present(state).waves[Side.FOE] - 1
        if not (whole and to_come):
            return []
        healed = f", less {board.rules.rest} of rest" if board.rules.rest else ""
        return [
            f"With {counted(to_come, 'wave')} still to come, your wounds carry over{healed}: the"
            " scores count what each one costs you later."
        ]


def _all_out(moves: Sequence[Move]) -> list[Move]:
    """Those of some moves that have the most attack and the fewest effects."""

    def rank(move: Move) -> tuple[int, int, int]:
        own = [order.maneuver for order in orders_in(move)]
        effects = sum(bool(maneuver.effect) for maneuver in own)
        return sum(m.attack for m in own), -effects, sum(m.defense for m in own)

    best = max(map(rank, moves))
    return [move for move in moves if rank(move) == best]


def _effect_bought(attack: Attack, whole: bool) -> list[str]:
    """What a maneuver's effect buys. A condition is nothing unless the `whole` fight is scored."""
    effect = attack.play.slip.effect
    does = effect.phrases(of_condition=False)
    if whole and effect.leaves_condition:
        left = attack.striker.moves.conditions[attack.play.slip.leaves]
        does.append(f"leaves him, if it hits, with {left.penalty} for {left.duration}")
    if not does:
        return []
    return [f"For {counted(effect.cost, 'point')}, {effect.name} {listing(does, 'and')}."]


# In a duel


def _duel_contrast(
    scoreboard: Scoreboard, state: State, mine: Attacks, rival: Attacks | None, whole: bool
) -> list[str]:
    """What YOU's maneuver does, beside a rival."""
    both = [mine, rival] if rival else [mine]
    lines = [_dice(scoreboard, attacks) for attacks in both]
    if scoreboard.nets:
        lines.append(_netted(both))
    lines += _effect_bought(mine[Side.YOU], whole)
    # Where points cancel, or a bank makes the next hit larger, a plain count of hits would mislead.
    for side in Side if whole and not scoreboard.nets else ():
        if not any(banked(scoreboard.rules, attacks[side].play) for attacks in both):
            count = _Count(scoreboard, state, side, _force_of(scoreboard, mine, side))
            lines += count.kept(mine, rival) if side is Side.YOU else count.denied(mine, rival)
    return lines


def _force_of(scoreboard: Scoreboard, attacks: Attacks, side: Side) -> Force:
    """The hardest that a side could hit, against the other's maneuver."""
    member, play = attacks[side].striker, attacks[side].play
    known = member.moves

    def hardest(condition: int, bank: int) -> tuple[int, int]:
        slips = known.slips(np.array(known.affordable(known.level_under(condition) + bank)))
        strike = blow(scoreboard.rules, member.play(slips, condition), attacks[side.other].play)
        return int(strike.points.max()), int(strike.to_ht.max())

    condition = known.conditions.fresh(play.suffers.name)
    wears_off = known.conditions[condition].turns_left is not None
    now, now_to_ht = hardest(condition, play.bank)
    later, later_to_ht = hardest(0 if wears_off else condition, 0)
    return Force(now, later, now_to_ht, later_to_ht)


def _chances_of(attacks: Attacks) -> list[str]:
    """Each one's chance to hit, in words."""
    return [percent(float(attack.blow.chance), 0, exact=True) for attack in attacks]


def _dice(scoreboard: Scoreboard, attacks: Attacks) -> str:
    """`With 3/2 against 6/0 you hit 74% of the time for 3, and he 98% for 6.`"""
    (you, foe), (yours, his) = attacks, _chances_of(attacks)
    hit = "hit" if scoreboard.hit == "hit" else "succeed"
    risk = f" A miss costs you {you.blow.riposte}." if you.blow.riposte else ""
    return (
        f"With {you.maneuver} against {foe.maneuver} you {hit} {yours} of the time for"
        f" {you.blow.points}, and he {his} for {foe.blow.points}.{risk}"
    )


def _netted(both: Sequence[Attacks]) -> str:
    """For a contest in which the two fighters' points cancel."""
    parts = []
    for you, foe in both:
        lead = int(you.blow.points - foe.blow.points)
        net = f"{abs(lead)} to {'you' if lead > 0 else 'him'}" if lead else "nothing"
        parts.append(f"{net} with {you.maneuver}")
    return f"When both succeed only the difference counts: {listing(parts, 'and')}."


class _Count(NamedTuple):
    """How many more hits one side needs once this turn's has landed."""

    scoreboard: Scoreboard
    state: State
    side: Side
    force: Force

    def left(self, points: int, to_ht: int = 0) -> float:
        force = self.force._replace(now=points, now_to_ht=to_ht)
        return self.scoreboard.needs(self.state, self.side, force) - 1

    def after(self, attacks: Attacks) -> float:
        strike = attacks[self.side].blow
        return self.left(int(strike.points), int(strike.to_ht))

    def leaves(self, count: float) -> str:
        """`leaves you needing 2 more hits of 6`, or `drops him`."""
        if not count:
            return self.scoreboard.finishes[self.side]
        size = "at full force" if self.force.later_to_ht else f"of {self.force.later}"
        more = counted(int(count), f"more {self.scoreboard.hit}")
        return f"leaves {'you' if self.side is Side.YOU else 'him'} needing {more} {size}"

    def instead(self, count: float, other: float) -> str:
        """The same for another count, briefly if the first has said the rest."""
        return f"leaves {other:.0f}" if count and other else self.leaves(other)

    def kept(self, mine: Attacks, rival: Attacks | None) -> list[str]:
        """YOU's own count: what his move keeps, and the least that would."""
        you, count = mine[Side.YOU], self.after(mine)
        if not (points := int(you.blow.points)) or math.isinf(count):
            return []
        line = f"A {self.scoreboard.hit} for {points} with {you.maneuver} {self.leaves(count)}"
        if rival and (other := rival[Side.YOU]).blow.points:
            theirs, would = self.after(rival), f"{other.blow.points} with {other.maneuver}"
            if theirs == count and other.blow.points > points:
                return [f"{line}, and {would} does no better."]
            if theirs != count and math.isfinite(theirs):
                return [f"{line}; {would} {self.instead(count, theirs)}."]
        least = next((n for n in range(points + 1) if self.left(n) == count), 0)
        if least > 1:
            return [f"{line}; anything under {least} falls short of that."]
        return [f"{line}, but so would one for 1." if 0 < least < points else f"{line}."]

    def denied(self, mine: Attacks, rival: Attacks | None) -> list[str]:
        """The foe's count, where YOU's choice changes it."""
        count, theirs = self.after(mine), self.after(rival or mine)
        if rival is None or count == theirs or math.isinf(count + theirs):
            return []
        return [
            f"Against {mine[Side.YOU].maneuver} his {self.scoreboard.hit}"
            f" {self.leaves(count)}; against {rival[Side.YOU].maneuver} it"
            f" {self.instead(count, theirs)}."
        ]


# In a brawl


def _brawl_contrast(state: State, label: str, attacks: Attacks, whole: bool) -> str:
    """What one of YOU's moves deals and takes, and whom it drops first."""
    dealt, taken = (_average(attacks, side) for side in Side)
    ahead = f"; if every blow lands, it {_pace(state, attacks, Side.YOU)}" if whole else ""
    return (
        f"With {label} your side deals {dealt:.1f} and takes {taken:.1f} this turn, on"
        f" average{ahead}."
    )


def _average(attacks: Attacks, side: Side) -> float:
    """The damage that a side deals in a turn, with its ripostes."""
    total = 0.0
    for attack in attacks:
        strike = attack.blow
        if attack.striker.side is side:
            total += strike.chance * strike.points
        else:
            total += (1 - strike.chance) * strike.riposte
    return total


def _pace(state: State, attacks: Attacks, side: Side) -> str:
    """What a side does if every blow lands: `does 6 a turn, and drops thug #1 in 4 turns`."""
    dealt: dict[Member, int] = {}
    for attack in attacks:
        if attack.striker.side is side and attack.blow.points:
            dealt[attack.victim] = dealt.get(attack.victim, 0) + int(attack.blow.points)
    if not dealt:
        return "does no damage"

    def turns(victim: Member) -> float:
        left = victim.fighter.collapses_at - victim.body.damage(state)
        return hits_needed(left, dealt[victim], dealt[victim])

    first = min(dealt, key=turns)
    when = counted(int(turns(first)), "turn")
    return f"does {sum(dealt.values())} a turn, and drops {first.called} in {when}"
