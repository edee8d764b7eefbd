"""A fight with sides in words. A duel within it is told as any other."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from payoffs.contest.contest import Move, Side
from payoffs.gurps import contrast
from payoffs.gurps.resolution import SEERS
from payoffs.gurps.scoreboards import hits_needed
from payoffs.gurps.sides.brawl_turn import BrawlTurn, MemberAttack
from payoffs.gurps.sides.gauntlet import Gauntlet, duel_state
from payoffs.gurps.sides.members import Bout, Member
from payoffs.gurps.sides.orders import orders_in
from payoffs.system.commentary import Commentary
from payoffs.system.state import Played, State
from payoffs.text.spelling import counted, listing, percent

_Moves = tuple[Move, Move]


class SideCommentary(Commentary):
    def __init__(self, gauntlet: Gauntlet, turn: Callable[[State, _Moves], BrawlTurn]) -> None:
        self.gauntlet, self._turn = gauntlet, turn

    def calls(self, state: State, moves: _Moves) -> list[str]:
        if (bout := self.gauntlet.bout(state)).is_duel:
            return self.gauntlet.duel(bout).commentary.calls(duel_state(bout, state), moves)
        lines = []
        for attack in self._turn(state, moves).attacks:
            blow, needs = attack.blow, "cannot hit"
            if attack.roll.needs:
                chance = percent(float(blow.chance), 0)
                needs = f"needs {attack.roll.needs} ({chance}) to do {blow.points}"
            risk = f"; a miss costs {blow.riposte}" if blow.riposte else ""
            lines.append(f"{_slip(attack)}, {needs}{risk}.")
        return lines

    def outcome(self, state: State, moves: _Moves, played: Played) -> list[str]:
        return self._told(state, moves, played, called=True)

    def tell(self, state: State, moves: _Moves, played: Played) -> list[str]:
        return self._told(state, moves, played, called=False)

    def _told(self, state: State, moves: _Moves, played: Played, called: bool) -> list[str]:
        bout = self.gauntlet.bout(state)
        facts = [each for own in played.facts for each in cast(Any, own).get("members", [own])]
        struck = self._struck(bout, state, facts)
        if bout.is_duel:
            words = self.gauntlet.duel(bout).commentary
            alone = played._replace(state=duel_state(bout, struck))
            if not all(member.stands(struck) for member in bout.members):
                alone = alone._replace(ending=self.gauntlet.endings[0])  # no condition outlasts it
            lines = (words.outcome if called else words.tell)(duel_state(bout, state), moves, alone)
        else:
            attacks = self._turn(state, moves).attacks
            lines = [_result(*each, called) for each in zip(attacks, facts, strict=True)]
            for member in bout.members:
                lines += _suffered(member, state, struck, played.state)
        fallen = [member.name for member in bout.members if not member.stands(struck)]
        if fallen and not played.ending:
            lines.append(f"{listing(fallen, 'and')} {'are' if fallen[1:] else 'is'} down.")
            lines += self._sequel(bout, struck, played.state)
        return lines

    def _struck(self, bout: Bout, state: State, facts: Sequence[Mapping[str, Any]]) -> State:
        """The state after the blows, before anybody rested or stepped in."""
        words = self.gauntlet.conditions.words
        for member, own in zip(bout.members, facts, strict=True):
            left, fighter = own["left"], member.fighter
            state = member.marked(state, fighter.st - left["st"], fighter.ht - left["ht"])
            if "condition" in own:
                state = {**state, member.key("condition"): words.index(own["condition"])}
        return state

    def _sequel(self, bout: Bout, struck: State, after: State) -> list[str]:
        later = self.gauntlet.bout(after)
        if later.waves == bout.waves:
            return ["It is one against one: the ordinary rules resume."] * later.is_duel
        healed = {
            m: sum(m.lost(struck)) - sum(m.lost(after)) for m in later.members if m in bout.members
        }
        lines = [f"{m.name} rests, and heals {n}." for m, n in healed.items() if n]
        for side in Side:
            if (wave := later.waves[side]) != bout.waves[side]:
                lineup = self.gauntlet.lineups[side]
                lines.append(f"Wave {wave + 1} steps in: {lineup.wave_title(wave)}.")
        return lines

    def describe(self, state: State) -> str:
        gauntlet, (waves, members) = self.gauntlet, self.gauntlet.present(state)
        parts = [
            f"{whose} wave {waves[side] + 1} of {len(gauntlet.waves[side])}."
            for side, whose in zip(Side, ("Your", "Foe's"), strict=True)
            if len(gauntlet.waves[side]) > 1
        ]
        if state.get("turn", 0) <= (gauntlet.rules.last_turn or 0):
            parts.append(gauntlet.scoreboard.clock(state).strip())
        for member in members:
            left = "ST {st}, HT {ht}".format(**member.left(state))
            health = (
                f"{sum(member.lost(state))} damage ({left})" if member.stands(state) else "down"
            )
            parts.append(f"{member.name}: {health}.")
        for member in gauntlet.bout(state).members:
            if bank := state.get(f"{'foe_' * member.side}bank"):
                parts.append(f"{member.name} has {bank} banked.")
            if (condition := member.moves.condition(member.alone(state))).effect:
                parts.append(f"{member.name} is under {condition.meaning}.")
            if SEERS[state.get("sees", 0)] is member.side:
                parts.append(f"{member.name} has the look.")
        return " ".join(filter(None, parts))

    def cause(self, state: State, moves: _Moves) -> str:
        if (bout := self.gauntlet.bout(state)).is_duel:
            cause = self.gauntlet.duel(bout).commentary.cause(duel_state(bout, state), moves)
            last = all(bout.waves[side] + 1 == len(self.gauntlet.waves[side]) for side in Side)
            return cause if last else f"In this fight, {cause[0].lower()}{cause[1:]}"
        attacks = self._turn(state, moves).attacks
        yours, his = (_pace(state, [a for a in attacks if a.striker.side is s]) for s in Side)
        return f"If every blow lands, your side {yours}; the foe's {his}."

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        return contrast.all_out({m: [order.maneuver for order in orders_in(m)] for m in moves})

    def contrast(self, state: State, mine: _Moves, other: _Moves | None, whole: bool) -> list[str]:
        if (bout := self.gauntlet.bout(state)).is_duel:
            words = self.gauntlet.duel(bout).commentary
            return words.contrast(duel_state(bout, state), mine, other, whole)
        lines = []
        for moves in filter(None, (mine, other)):
            attacks = self._turn(state, moves).attacks
            pace = _pace(state, [a for a in attacks if a.striker.side is Side.YOU])
            dealt, taken = (_average(attacks, side) for side in Side)
            lines.append(
                f"With {moves[Side.YOU]} your side deals {dealt:.1f} and takes {taken:.1f} this"
                f" turn, on average{f'; if every blow lands, it {pace}' * whole}."
            )
        for maneuver in dict.fromkeys(order.maneuver for order in orders_in(mine[Side.YOU])):
            lines += contrast.effect(self.gauntlet.rules, maneuver, whole)
        return list(dict.fromkeys(lines))

    def savings(self, state: State, move: Move) -> list[str]:
        bout = self.gauntlet.bout(state)
        return self.gauntlet.duel(bout).commentary.savings(duel_state(bout, state), move)

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        waves, rest = self.gauntlet.present(state).waves, self.gauntlet.rules.rest
        to_come = len(self.gauntlet.waves[Side.FOE]) - waves[Side.FOE] - 1
        healed = f", less {rest} of rest" * bool(rest)
        carried = (
            f"With {counted(to_come, 'wave')} still to come, your wounds carry over{healed}: the"
            " scores count what each one costs you later."
        )
        return [carried] * (whole and to_come > 0)

    def remarks(self, state: State) -> list[str]:
        aimed = "Take damage on ST, down to 1, before HT: the foe can aim blows at HT."
        foes = self.gauntlet.bout(state).of(Side.FOE)
        names = {foe.name.removesuffix(f" #{foe.number}") for foe in foes}
        lines = []
        if len({foe.fighter.text for foe in foes}) > len(names):  # namesakes who differ
            lines.append(
                f"{listing((f'{foe.name} is {foe.fighter.text}' for foe in foes), 'and')}."
            )
        return [*lines, aimed] if self.gauntlet.apart[0] else lines

    def milestones(self, state: State) -> Mapping[str, int]:
        """Each fight counts its turns afresh, so there are none while a wave is to come."""
        waves = self.gauntlet.present(state).waves
        last = all(waves[side] + 1 == len(self.gauntlet.waves[side]) for side in Side)
        return self.gauntlet.scoreboard.milestones(state) if last else {}


def _slip(attack: MemberAttack) -> str:
    striker, modifier = attack.striker, attack.roll.modifier
    return (
        f"{striker.name} plays {striker.moves.label(attack.maneuver)} at {attack.victim.name}:"
        f" modifier {f'{modifier:+}' if modifier else 0}"
    )


def _result(attack: MemberAttack, facts: Mapping[str, Any], called: bool) -> str:
    blow = attack.blow
    lead = attack.striker.name if called else f"{_slip(attack)}, effective skill {blow.skill},"
    missed = f"misses, into a riposte for {blow.riposte}" if blow.riposte else "misses"
    return (
        f"{lead} rolls {facts['roll']} and {f'hits for {blow.points}' if facts['hit'] else missed}."
    )


def _suffered(member: Member, before: State, struck: State, after: State) -> list[str]:
    pairs = zip(("ST", "HT"), member.lost(before), member.lost(struck), strict=True)
    marks = [f"{now - was} on {stat}" for stat, was, now in pairs if now > was]
    lines = [f"{member.name} takes {' and '.join(marks)}."] * bool(marks)
    key, conditions = member.key("condition"), member.moves.conditions
    if member.stands(struck) and key in before and after[key] == struck[key]:
        if struck[key] and struck[key] != conditions.later(before[key]):
            lines.append(f"{member.name} suffers {conditions[struck[key]].meaning}.")
        elif before[key] and not struck[key]:
            lines.append(f"{member.name} recovers from {conditions[before[key]].effect}.")
    return lines


def _average(attacks: Sequence[MemberAttack], side: Side) -> float:
    """The damage that a side deals in a turn, with its ripostes."""
    return sum(
        float(a.blow.chance * a.blow.points)
        if a.striker.side is side
        else float((1 - a.blow.chance) * a.blow.riposte)
        for a in attacks
    )


def _pace(state: State, attacks: Sequence[MemberAttack]) -> str:
    """`does 6 a turn, and drops thug #1 in 4 turns`."""
    dealt: dict[Member, int] = {}
    for attack in attacks:
        dealt[attack.victim] = dealt.get(attack.victim, 0) + int(attack.blow.points)
    turns = {
        victim: hits_needed(victim.fighter.collapses_at - sum(victim.lost(state)), points, points)
        for victim, points in dealt.items()
        if points
    }
    if not turns:
        return "does no damage"
    first = min(turns, key=turns.__getitem__)
    when = counted(int(turns[first]), "turn")
    return f"does {sum(dealt.values())} a turn, and drops {first.name} in {when}"
