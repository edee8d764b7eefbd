"""One turn with real dice: the rolls that it calls for, what comes of them, and its words.

`run_turn` does the ruling.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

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
from payoffs.text.spelling import counted, listing, percent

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


def attacks_of(scoreboard: Scoreboard, state: State, moves: Pair) -> list[Attack]:
    """The attack of each who stands, in the order in which they roll."""
    bout = scoreboard.bout(state)
    return _attacks(scoreboard, bout, bout.phase(state), moves)


def play_turn(
    scoreboard: Scoreboard, state: State, moves: Pair, dice: Dice, takes: tuple[str, str]
) -> Played:
    """Roll for every attack, and resolve the turn."""
    bout = scoreboard.bout(state)
    phase = bout.phase(state)
    attacks = _attacks(scoreboard, bout, phase, moves)
    rolls = [dice(attack.roll) for attack in attacks]
    hits = [roll in (a.roll.succeeds or ()) for a, roll in zip(attacks, rolls, strict=True)]
    harms, following, why = _ruling(scoreboard, bout, phase, moves, tuple(hits))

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


@lru_cache(_REMEMBERED)
def _ruling(
    scoreboard: Scoreboard, bout: Bout, phase: Phase, moves: Pair, hits: tuple[bool, ...]
) -> tuple[list[tuple[int, int]], Phase, tuple[str, ...]]:
    """What a turn does on any board: each member's points and those to HT, the phase, and why."""
    attacks = _attacks(scoreboard, bout, phase, moves)
    result = run_turn(scoreboard.rules, [each.play for each in attacks], hits, scoreboard.nets)
    harms = list(zip(map(int, result.points), map(int, result.to_ht), strict=True))
    banks = int(result.banks[0]), int(result.banks[-1])
    following = Phase(tuple(map(int, result.conditions)), int(result.sees), banks)
    return harms, following, tuple(_why(scoreboard.rules, attacks, hits, scoreboard.nets))


@lru_cache(_REMEMBERED)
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
    name, bank, held = member.called, int(banked(rules, play)), play.level - play.slip.spent
    if held < 0:
        lapses = ", and the rest lapses" if bank < play.bank + held else ""
        return f"{name} spends {counted(-held, 'banked point')}{lapses}."
    if held and bank:
        kept = play.bank if rules.bank == "any-time" else 0
        if bank < kept + held:
            return f"{name} holds back {held}, but his bank is full at {bank}."
        return f"{name} banks the {held} that he held back."
    return f"{name} lets his bank of {play.bank} lapse." if bank < play.bank else ""


def _why(rules: Rules, attacks: list[Attack], hits: tuple[bool, ...], nets: bool) -> Iterator[str]:
    """A sentence for each effect, riposte, netting or bank that changed a number."""
    for attack, hit in zip(attacks, hits, strict=True):
        striker, strike = attack.striker, attack.blow
        if hit and attack.damage_why:
            yield f"{striker.called} does {strike.points}: {attack.damage_why}."
        if not hit and strike.riposte:
            riposte = f"a riposte by {attack.victim.called} for {strike.riposte}"
            yield f"{striker.called} misses, into {riposte}."
    if nets and all(hits) and all(points := [attack.blow.points for attack in attacks]):
        yield f"Both succeed, so only the difference of {listing(points, 'and')} counts."
    # Turns from different banks share their dice, so this says nothing of the bank that he had.
    for attack in attacks:
        name, held = attack.striker.called, attack.play.level - attack.play.slip.spent
        if attack.banking and held < 0:
            yield f"{name} spends {counted(-held, 'banked point')}."
        elif attack.banking and held > 0:
            lasts = ", for next turn only" if rules.bank == "next-turn" else ""
            yield f"{name} holds back {held} for his bank{lasts}."


# In words


def calls(attacks: list[Attack]) -> list[str]:
    """What each must roll."""
    lines = []
    for attack in attacks:
        strike, needs = attack.blow, "cannot hit"
        if attack.roll.needs:
            chance = percent(float(strike.chance), 0)
            needs = f"needs {attack.roll.needs} ({chance}) to do {_points(attack)}"
        risk = f"; a miss costs {strike.riposte} by a riposte" if strike.riposte else ""
        lines.append(f"{_slip(attack, is_duel=len(attacks) == 2)}, {needs}{risk}.")
    return lines


def tell(
    scoreboard: Scoreboard, state: State, moves: Pair, played: Played, heard_calls: bool
) -> list[str]:
    """What each rolled, as in `Louie rolls 7 and hits for 4.`, and what follows."""
    attacks, dice, lines = attacks_of(scoreboard, state, moves), _dice_of(played), []
    for attack, (roll, hit) in zip(attacks, dice, strict=True):
        strike, who = attack.blow, attack.striker.called
        if not heard_calls:
            who = f"{_slip(attack, is_duel=len(attacks) == 2)}, effective skill {strike.skill},"
        hits, misses = ("hits", "misses") if scoreboard.hit == "hit" else ("succeeds", "fails")
        result = f"{hits} for {_points(attack)}" if hit else misses
        if not hit and strike.riposte:
            result += f", into a riposte for {strike.riposte}"
        net = played.facts[attack.striker.side]["dealt"]
        if scoreboard.nets and all(hit for _, hit in dice) and net != strike.points:
            result += f", net {net}"
        lines.append(f"{who} rolls {roll} and {result}.")
    return lines + _aftermath(scoreboard, state, attacks, played)


def _aftermath(
    scoreboard: Scoreboard, state: State, attacks: list[Attack], played: Played
) -> list[str]:
    """What the players should write down: wounds, conditions, banks, and who is up now."""
    bout, struck = scoreboard.bout(state), played.struck
    lines = [line for member in bout.members for line in _wounds(member, state, struck)]
    if played.ending:
        return lines
    later = scoreboard.bout(played.state)
    if later.waves == bout.waves:
        landed = [a for a, (_, hit) in zip(attacks, _dice_of(played), strict=True) if hit]
        afflicted = {attack.victim for attack in landed if attack.play.slip.leaves}
        for member in later.members:
            was, now = member.moves.condition(state), member.moves.condition(struck)
            if member in afflicted:
                lines.append(f"{member.called} suffers {now.meaning}.")
            elif was.name and not now.name:
                lines.append(f"{member.called} recovers from {was.name}.")
    if later == bout:
        return lines + [attack.banking for attack in attacks if attack.banking]
    fallen = [member.called for member in bout.members if member not in later.members]
    lines.append(f"{listing(fallen, 'and')} {'are' if len(fallen) > 1 else 'is'} down.")
    return lines + _sequel(scoreboard, bout, later, played)


def _sequel(scoreboard: Scoreboard, bout: Bout, later: Bout, played: Played) -> list[str]:
    """What changes between two bouts."""
    if later.waves == bout.waves:
        return ["It is one against one: the ordinary rules resume."] if later.is_duel else []
    lines = []
    for member in (member for member in later.members if member in bout.members):
        if healed := member.body.damage(played.struck) - member.body.damage(played.state):
            lines.append(f"{member.called} rests, and heals {healed}.")
    for side in Side:
        if (wave := later.waves[side]) != bout.waves[side]:
            title = scoreboard.lineups[side].wave_title(wave)
            lines.append(f"Wave {wave + 1} steps in: {title}.")
    return lines


def _slip(attack: Attack, is_duel: bool) -> str:
    """`Louie plays 3/1 at Sora: modifier -2 (-4 under gouge)`."""
    striker, roll = attack.striker, attack.roll
    aim = "" if is_duel else f" at {attack.victim.called}"
    modifier = f"{roll.modifier:+}" if roll.modifier else "0"
    why = f" ({roll.why})" if roll.why else ""
    label = striker.moves.label(attack.maneuver)
    return f"{striker.called} plays {label}{aim}: modifier {modifier}{why}"


def _points(attack: Attack) -> str:
    """What a hit does, and why: `6 (+3 for crush)`."""
    why = f" ({attack.damage_why})" if attack.damage_why else ""
    return f"{attack.blow.points}{why}"


def _dice_of(played: Played) -> list[tuple[int | None, bool]]:
    """Each member's roll, and whether it hit."""
    dice: list[tuple[int | None, bool]] = []
    for facts in played.facts:
        if "members" in facts:
            dice += [(member["roll"], member["hit"]) for member in facts["members"]]
        else:
            dice.append((facts["roll"], facts["hit"]))
    return dice


def _wounds(member: Member, before: State, after: State) -> list[str]:
    """`Louie takes 1 on ST and 3 on HT.`; nothing if he is unhurt."""
    lost = zip(("ST", "HT"), member.body.lost(before), member.body.lost(after), strict=True)
    marks = [f"{now - was} on {stat}" for stat, was, now in lost if now > was]
    return [f"{member.called} takes {' and '.join(marks)}."] if marks else []
