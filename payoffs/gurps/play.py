"""One turn with real dice: the rolls that it calls for, what comes of them, and why.

`run_turn` does the ruling.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Side
from payoffs.contest.dice import Dice, Roll
from payoffs.gurps.effects import NO_EFFECT
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.members import Bout, Member, Phase
from payoffs.gurps.orders import orders_in
from payoffs.gurps.rules import Rules
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import Blow, Play, banked, blow, hitting_rolls, run_turn
from payoffs.system.state import SEERS, Facts, MemberFacts, Pair, Played, State
from payoffs.text.spelling import counted, listing

# Simulated fights and the page's dice repeat their turns, so the latest are remembered. With many
# more, the garbage collector spends what they save.
_REMEMBERED = 512


class Attack(NamedTuple):
    """One member's part in a turn, before the dice."""

    striker: Member
    maneuver: Maneuver
    victim: Member
    play: Play
    blow: Blow
    roll: Roll
    damage_why: str  # how effects and conditions change what a hit does: "+3 for crush"
    banking: str  # a sentence on what the turn does to his bank; empty if nothing


class _Ruling(NamedTuple):
    """What a turn does on any board, once it is known who hit."""

    harms: tuple[tuple[int, int], ...]  # each member's points, and how many of them go to HT
    following: Phase
    why: tuple[str, ...]


class _Clash:
    """Two sides' moves in a phase."""

    def __init__(self, scoreboard: Scoreboard, bout: Bout, phase: Phase, moves: Pair) -> None:
        self._scoreboard = scoreboard
        self.attacks = _attacks(scoreboard, bout, phase, moves)
        self._rulings: dict[tuple[bool, ...], _Ruling] = {}

    def ruling(self, hits: tuple[bool, ...]) -> _Ruling:
        if hits not in self._rulings:
            # A duel's four ways take no longer together than one. A brawl has too many.
            ways = list(product((True, False), repeat=2)) if len(hits) == 2 else [hits]
            self._rulings.update(zip(ways, self._ruled(ways), strict=True))
        return self._rulings[hits]

    def _ruled(self, ways: list[tuple[bool, ...]]) -> Iterator[_Ruling]:
        board, plays = self._scoreboard, [attack.play for attack in self.attacks]
        result = run_turn(board.rules, plays, list(np.array(ways, int).T), board.nets)
        sees, banks = int(result.sees), (int(result.banks[0]), int(result.banks[-1]))
        by_way = np.array([result.points, result.to_ht, result.conditions]).transpose(2, 0, 1)
        for hits, (points, to_ht, conditions) in zip(ways, by_way.tolist(), strict=True):
            following = Phase(tuple(conditions), sees, banks)
            why = tuple(_why(self.attacks, hits, board.nets))
            yield _Ruling(tuple(zip(points, to_ht, strict=True)), following, why)


_clash = lru_cache(_REMEMBERED)(_Clash)


def attacks_of(scoreboard: Scoreboard, state: State, moves: Pair) -> list[Attack]:
    """The attack of each who stands, in the order in which they roll."""
    bout = scoreboard.bout(state)
    return _clash(scoreboard, bout, bout.phase(state), moves).attacks


def play_turn(
    scoreboard: Scoreboard, state: State, moves: Pair, dice: Dice, takes: tuple[str, str]
) -> Played:
    """Roll for every attack, and resolve the turn."""
    bout = scoreboard.bout(state)
    clash = _clash(scoreboard, bout, bout.phase(state), moves)
    attacks = clash.attacks
    rolls = [dice(attack.roll) for attack in attacks]
    hits = [roll in (a.roll.succeeds or ()) for a, roll in zip(attacks, rolls, strict=True)]
    harms, following, why = clash.ruling(tuple(hits))

    onward = {**bout.readings(following), "turn": state.get("turn", 0) + 1}
    moved = {key: onward.get(key, reading) for key, reading in state.items()}
    struck = scoreboard.scored(bout, moved, harms, takes)
    after, ending = scoreboard.settled(bout, struck)

    taken = {(m.side, m.number): harm for m, harm in zip(bout.members, harms, strict=True)}
    facts: dict[Side, Facts] = {}
    for attack, roll, hit in zip(attacks, rolls, hits, strict=True):
        member = attack.striker
        if member.side not in facts:
            facts[member.side] = _facts(scoreboard, attack, roll, hit, taken, struck)
        if not bout.is_duel:
            own = _member_facts(attack, roll, hit, taken[member.side, member.number][0], struck)
            facts[member.side].setdefault("members", []).append(own)
        elif "condition" in state:
            facts[member.side]["condition"] = member.moves.condition(after).word
    both = facts[Side.YOU], facts[Side.FOE]
    return Played(after, ending, both, SEERS[after.get("sees", 0)], struck, taken, why)


def _attacks(scoreboard: Scoreboard, bout: Bout, phase: Phase, moves: Pair) -> list[Attack]:
    rules, members = scoreboard.rules, bout.members
    orders = orders_in(moves[Side.YOU]) + orders_in(moves[Side.FOE])
    plays, targets = [], []
    for member, order, condition in zip(members, orders, phase.conditions, strict=True):
        victim = next(foe for foe in bout.of(member.side.other) if order.target in (0, foe.number))
        targets.append(members.index(victim))
        slip = member.moves.slip(order.maneuver)
        plays.append(member.play(slip, condition, phase.banks[member.side], {targets[-1]: 1}))

    attacks = []
    for member, order, play, target in zip(members, orders, plays, targets, strict=True):
        strike = blow(rules, play, plays[target])
        skill_why, damage_why = _reasons(rules, strike, play, plays[target])
        roll = Roll(
            member.side,
            3,
            "to hit",
            who="" if scoreboard.is_one_on_one else member.name,
            modifier=strike.skill - member.fighter.skill,
            succeeds=hitting_rolls(rules.under_three, strike.skill),
            why=skill_why,
            verdicts=("Hit", "Miss") if scoreboard.hit == "hit" else ("Success", "Failure"),
        )
        victim, banking = members[target], _banking(rules, member, play) if bout.is_duel else ""
        attack = Attack(member, order.maneuver, victim, play, strike, roll, damage_why, banking)
        attacks.append(attack)
    return attacks


# The facts of a turn


def _facts(
    scoreboard: Scoreboard,
    attack: Attack,
    roll: int,
    hit: bool,
    taken: dict[tuple[Side, int], tuple[int, int]],
    struck: State,
) -> Facts:
    """A side's facts, given the attack of its first member."""
    side = attack.striker.side
    facts: Facts = {
        "modifier": attack.roll.modifier or 0,
        "effective_skill": attack.blow.skill,
        "roll": roll,
        "hit": hit,
        "dealt": sum([points for (owner, _), (points, _) in taken.items() if owner is not side]),
    }
    if isinstance(scoreboard, Gauntlet):
        facts["left"] = attack.striker.body.left(struck)
    return facts


def _member_facts(attack: Attack, roll: int, hit: bool, taken: int, struck: State) -> MemberFacts:
    member = attack.striker
    facts = MemberFacts(
        number=member.number,
        name=member.name,
        maneuver=str(attack.maneuver),
        target=attack.victim.number,
        modifier=attack.roll.modifier or 0,
        effective_skill=attack.blow.skill,
        roll=roll,
        hit=hit,
        dealt=int(attack.blow.points) if hit else 0,
        taken=taken,
        left=member.body.left(struck),
    )
    if "condition" in struck:
        facts["condition"] = member.moves.condition(struck).word
    return facts


# Why its numbers are what they are


def _reasons(rules: Rules, strike: Blow, striker: Play, victim: Play) -> tuple[str, str]:
    """What each effect and condition does to a blow's skill, and to its damage.

    Each is found by working the blow out without it, so a new key needs no wording here.
    """

    def plain(play: Play) -> Play:
        return play._replace(slip=play.slip._replace(effect=NO_EFFECT))

    without = {}
    if name := striker.slip.effect.name:
        without[f"for {name}"] = plain(striker), victim
    if name := striker.suffers.name:
        without[f"under {name}"] = striker._replace(suffers=NO_EFFECT), victim
    if name := victim.slip.effect.name:
        without[f"against {name}"] = striker, plain(victim)
    if name := victim.suffers.name:
        without[f"at a foe under {name}"] = striker, victim._replace(suffers=NO_EFFECT)

    skill, damage = [], []
    for cause, plays in without.items():
        other = blow(rules, *plays)
        if strike.skill != other.skill:
            skill.append(f"{strike.skill - other.skill:+} {cause}")
        if strike.points != other.points:
            damage.append(f"{strike.points - other.points:+} {cause}")
        if strike.to_ht and not other.to_ht:
            damage.append(f"on HT {cause}")
    return ", ".join(skill), ", ".join(damage)


def _banking(rules: Rules, member: Member, play: Play) -> str:
    """What a turn does to a fighter's bank, and why; empty if it is left alone."""
    name, bank, held = member.moves.owner, int(banked(rules, play)), play.level - play.slip.spent
    if held < 0:
        lapses = ", and the rest lapses" if bank < play.bank + held else ""
        return f"{name} spends {counted(-held, 'banked point')}{lapses}."
    if held and bank:
        kept = play.bank if rules.bank == "any-time" else 0
        if bank < kept + held:
            return f"{name} holds back {held}, but his bank is full at {bank}."
        return f"{name} banks the {held} that he held back."
    return f"{name}'s unspent bank of {play.bank} lapses." if bank < play.bank else ""


def _why(attacks: list[Attack], hits: tuple[bool, ...], nets: bool) -> Iterator[str]:
    """A sentence for each effect, riposte, netting or bank that changed a number."""
    for attack, hit in zip(attacks, hits, strict=True):
        striker, strike = attack.striker, attack.blow
        if hit and attack.damage_why:
            yield f"{striker.name} does {strike.points}: {attack.damage_why}."
        if not hit and strike.riposte:
            riposte = f"a riposte by {attack.victim.name} for {strike.riposte}"
            yield f"{striker.name} misses, into {riposte}."
    if nets and all(hits) and all(points := [attack.blow.points for attack in attacks]):
        yield f"Both succeed, so only the difference of {listing(points, 'and')} counts."
    for attack in attacks:
        if attack.banking:
            yield attack.banking
