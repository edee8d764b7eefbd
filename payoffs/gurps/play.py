"""One turn with real dice: the rolls that it calls for, and what comes of them.

`run_turn` does the ruling. Simulated fights and the page's dice play the same turns again and
again, so each step here is remembered.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import Dice, Roll
from payoffs.gurps.effects import NO_EFFECT
from payoffs.gurps.gauntlet import Gauntlet
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.members import Bout, Member, Phase
from payoffs.gurps.orders import orders_in
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import Blow, Play, Result, blow, hitting_rolls, run_turn
from payoffs.system.state import SEERS, Facts, MemberFacts, Played, State
from payoffs.text.spelling import counted, listing

_REMEMBERED = 1 << 14


class Attack(NamedTuple):
    """One member's part in a turn, before the dice."""

    striker: Member
    maneuver: Maneuver
    victim: Member
    play: Play
    blow: Blow
    roll: Roll
    damage_why: str  # how effects and conditions change what a hit does: "+3 for crush"


def attacks_of(scoreboard: Scoreboard, state: State, moves: tuple[Move, Move]) -> list[Attack]:
    """The attack of each who stands, in the order in which they roll."""
    bout = scoreboard.bout(state)
    return _attacks(scoreboard, bout, bout.phase(state), moves)


def play_turn(
    scoreboard: Scoreboard,
    state: State,
    moves: tuple[Move, Move],
    dice: Dice,
    takes: tuple[str, str],
) -> Played:
    """Roll for every attack, and resolve the turn."""
    attacks = attacks_of(scoreboard, state, moves)
    rolls = [dice(attack.roll) for attack in attacks]
    hits = [roll in (a.roll.succeeds or ()) for a, roll in zip(attacks, rolls, strict=True)]
    played = _played(scoreboard, tuple(state.items()), moves, tuple(hits), takes)
    totals = iter(rolls)
    yours, his = played.facts
    return played._replace(facts=(_with_rolls(yours, totals), _with_rolls(his, totals)))


@lru_cache(_REMEMBERED)
def _attacks(
    scoreboard: Scoreboard, bout: Bout, phase: Phase, moves: tuple[Move, Move]
) -> list[Attack]:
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
        skill_why, damage_why = _reasons(scoreboard, strike, play, plays[target])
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
        attack = Attack(member, order.maneuver, members[target], play, strike, roll, damage_why)
        attacks.append(attack)
    return attacks


def _reasons(scoreboard: Scoreboard, strike: Blow, striker: Play, victim: Play) -> tuple[str, str]:
    """What each effect and condition does to a blow's skill, and to its damage.

    Each is found by working the blow out without it, so a new key needs no wording here.
    """

    def plain(play: Play) -> Play:
        return play._replace(slip=play.slip._replace(effect=NO_EFFECT))

    without = {}
    if name := striker.slip.effect.name:
        without[f"for {name}"] = plain(striker), victim
    if name := striker.suffers.name:
        without[f"under {name}"] = striker._replace(condition=0), victim
    if name := victim.slip.effect.name:
        without[f"against {name}"] = striker, plain(victim)
    if name := victim.suffers.name:
        without[f"at a foe under {name}"] = striker, victim._replace(condition=0)

    skill, damage = [], []
    for cause, plays in without.items():
        other = blow(scoreboard.rules, *plays)
        if strike.skill != other.skill:
            skill.append(f"{strike.skill - other.skill:+} {cause}")
        if strike.points != other.points:
            damage.append(f"{strike.points - other.points:+} {cause}")
        if strike.to_ht and not other.to_ht:
            damage.append(f"on HT {cause}")
    return ", ".join(skill), ", ".join(damage)


@lru_cache(_REMEMBERED)
def _result(
    scoreboard: Scoreboard,
    bout: Bout,
    phase: Phase,
    moves: tuple[Move, Move],
    hits: tuple[bool, ...],
) -> tuple[list[tuple[int, int]], dict[str, int], tuple[str, ...]]:
    """What a turn does on any board: each member's harm, the next phase's readings, and why."""
    attacks = _attacks(scoreboard, bout, phase, moves)
    result = run_turn(scoreboard.rules, [attack.play for attack in attacks], hits, scoreboard.nets)
    harms = list(zip(map(int, result.points), map(int, result.to_ht), strict=True))
    banks = int(result.banks[0]), int(result.banks[-1])
    following = Phase(tuple(map(int, result.conditions)), int(result.sees), banks)
    return harms, bout.readings(following), tuple(_why(scoreboard, attacks, hits, result))


def _why(
    scoreboard: Scoreboard, attacks: list[Attack], hits: tuple[bool, ...], result: Result
) -> Iterator[str]:
    """A sentence for each effect, riposte, netting or bank that changed a number."""
    for attack, hit in zip(attacks, hits, strict=True):
        name, strike = attack.striker.name, attack.blow
        if hit and attack.damage_why:
            yield f"{name} does {strike.points}: {attack.damage_why}."
        if not hit and strike.riposte:
            yield f"{name} misses, into a riposte by {attack.victim.name} for {strike.riposte}."
    points = [int(attack.blow.points) for attack in attacks]
    if scoreboard.nets and all(hits) and all(points):
        yield f"Both succeed, so only the difference of {listing(points, 'and')} counts."
    for attack, bank in zip(attacks, result.banks, strict=True):
        if line := banking(attack, int(bank)):
            yield line


def banking(attack: Attack, bank: int) -> str:
    """Why a fighter's bank has come to hold so much; empty if the turn left it alone."""
    known, play = attack.striker.moves, attack.play
    held = known.level_under(play.condition) - play.slip.spent
    if held < 0:
        lapses = ", and the rest lapses" if bank < play.bank + held else ""
        return f"{known.owner} spends {counted(-held, 'banked point')}{lapses}."
    if held and bank:
        kept = play.bank if known.rules.bank == "any-time" else 0
        if bank < kept + held:
            return f"{known.owner} holds back {held}, but his bank is full at {bank}."
        return f"{known.owner} banks the {held} that he held back."
    return f"{known.owner}'s unspent bank of {play.bank} lapses." if bank < play.bank else ""


@lru_cache(_REMEMBERED)
def _played(
    scoreboard: Scoreboard,
    readings: tuple[tuple[str, int], ...],
    moves: tuple[Move, Move],
    hits: tuple[bool, ...],
    takes: tuple[str, str],
) -> Played:
    """A turn from a state, with all its facts but the totals that were rolled."""
    state = dict(readings)
    bout = scoreboard.bout(state)
    phase = bout.phase(state)
    harms, following, why = _result(scoreboard, bout, phase, moves, hits)
    state |= {key: reading for key, reading in following.items() if key in state}
    if "turn" in state:
        state["turn"] += 1
    struck = scoreboard.scored(bout, state, harms, takes)
    after, ending = scoreboard.settled(bout, struck)

    taken = {(m.side, m.number): harm for m, harm in zip(bout.members, harms, strict=True)}
    turns = list(zip(_attacks(scoreboard, bout, phase, moves), hits, strict=True))

    def facts_of(side: Side) -> Facts:
        own = [(attack, hit) for attack, hit in turns if attack.striker.side is side]
        first, hit = own[0]
        facts = Facts(
            modifier=first.roll.modifier or 0,
            effective_skill=first.blow.skill,
            roll=None,
            hit=hit,
            dealt=sum(points for (owner, _), (points, _) in taken.items() if owner is not side),
        )
        if isinstance(scoreboard, Gauntlet):
            facts["left"] = first.striker.body.left(struck)
        if not bout.is_duel:
            facts["members"] = [
                _member_facts(attack, hit, taken[side, attack.striker.number][0], struck)
                for attack, hit in own
            ]
        elif "condition" in state:
            facts["condition"] = first.striker.moves.condition(after).word
        return facts

    facts = facts_of(Side.YOU), facts_of(Side.FOE)
    return Played(after, ending, facts, SEERS[after.get("sees", 0)], struck, taken, why)


def _member_facts(attack: Attack, hit: bool, taken: int, struck: State) -> MemberFacts:
    member = attack.striker
    facts = MemberFacts(
        number=member.number,
        name=member.name,
        maneuver=str(attack.maneuver),
        target=attack.victim.number,
        modifier=attack.roll.modifier or 0,
        effective_skill=attack.blow.skill,
        roll=0,
        hit=hit,
        dealt=int(attack.blow.points) if hit else 0,
        taken=taken,
        left=member.body.left(struck),
    )
    if "condition" in struck:
        facts["condition"] = member.moves.condition(struck).word
    return facts


def _with_rolls(facts: Facts, totals: Iterator[int]) -> Facts:
    """A side's facts, with the next totals as its rolls."""
    if "members" not in facts:
        return {**facts, "roll": next(totals)}
    members: list[MemberFacts] = [{**each, "roll": next(totals)} for each in facts["members"]]
    return {**facts, "roll": members[0]["roll"], "members": members}
