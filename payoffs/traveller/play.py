"""One action with real dice, or the coin: the rolls that it calls for, and its words."""

from payoffs.contest.contest import Side
from payoffs.contest.dice import Dice, Roll
from payoffs.system.state import Facts, Pair, Played, State
from payoffs.text.spelling import counted, listing, percent
from payoffs.traveller.action import Action, footing_dm, successes
from payoffs.traveller.duel import Duel
from payoffs.traveller.phases import BOARD, DAMAGE, Change, Phase, advance, led_by, who
from payoffs.traveller.techniques import DRAW, FLEE, SHOOT, STAND_UP, TRY, WAIT, Technique

_NOTHING: Facts = {
    "modifier": 0,
    "roll": None,
    "hit": False,
    "margin": None,
    "defended": False,
    "damage_roll": None,
    "dealt": 0,
    "footing_roll": None,
    "felled": False,
    "seized": False,
    "disarmed": False,
    "imbalance": 0,
}
_RESULTS = {  # of a move that is no blow, when it fails and when it works
    FLEE: ("is still caught", "gets away"),
    DRAW: ("fumbles it", "has the pistol out"),
    SHOOT: ("fires into the air", "hits"),
    STAND_UP: ("fails", "gets up"),
}
_ESCAPE_RESULTS = ("fails", "is free")


def play_action(duel: Duel, state: State, moves: Pair, dice: Dice) -> Played:
    """Roll for one action, or for the coin, and resolve it."""
    facts = _NOTHING.copy(), _NOTHING.copy()
    if (action := Action.of(duel, Phase.of(state), moves)) is None:
        you, foe = (f"{name} leads" for name in duel.names)
        leads = range(duel.rules.lead_on, 7)
        roll = dice(Roll(Side.YOU, 1, "for the lead", succeeds=leads, verdicts=(you, foe)))
        facts[Side.YOU]["roll"] = roll
        led = led_by(state, Side.YOU if roll in leads else Side.FOE)
        return Played(led, None, facts, duel.choice(Phase.of(led)).sees, led, {})

    side = action.side
    change, damage = _rolled(action, dice, facts)
    facts[side]["dealt"] = damage
    for each, own in zip(Side, facts, strict=True):
        own["felled"], own["seized"] = change.felled == who(each), change.seized == who(each)
        own["disarmed"] = change.disarmed == who(each)
        own["imbalance"] = change.foe_imbalance if each else change.imbalance

    later = advance(action.phase, change, duel.rules.actions)
    after = {key: state[key] for key in BOARD} | {key: getattr(later, key) for key in duel.gauges}
    after[DAMAGE[side.other]] += damage
    if change.fled:
        after["fled"] = 1
    # A knock-out or an escape is over in the round of its action.
    if later.actor is None and not duel.ending(after):
        after["round"] += 1
    ending = duel.ending(after)
    sees = None if ending else duel.choice(later).sees
    taken = {(side, 1): (0, 0), (side.other, 1): (damage, 0)}
    why = _damage_why(action, facts[side.other]["defended"]) if facts[side]["hit"] else ()
    return Played(after, ending, facts, sees, after, taken, why)


def _rolled(action: Action, dice: Dice, facts: tuple[Facts, Facts]) -> tuple[Change, int]:
    """The outcome of an action, by the dice. Each roll is noted in its owner's facts."""
    duel, side, move = action.duel, action.side, action.move
    own, other = facts[side], facts[side.other]
    if move.name == WAIT:
        return action.outcome(works=False)

    own["modifier"], margin = action.dm, 0
    call = _task(duel, side, _purpose(move), action.dm)
    if move.attacks:
        call = call._replace(why=_openings(action), margin_counts=True, verdicts=("Hit", "Miss"))
        other["modifier"] = action.defence_dm(0)
    if not action.is_certain:
        own["roll"] = roll = dice(call)
        if roll not in successes(duel.rules, action.dm):
            return action.outcome(works=False)
        margin = roll + action.dm - duel.rules.target
    own["hit"], own["margin"] = True, margin

    stopped = falls = False
    if move.attacks:
        other["modifier"] = dm = action.defence_dm(margin)
        other["roll"] = dice(_task(duel, side.other, "to defend", dm))
        other["defended"] = stopped = other["roll"] in successes(duel.rules, dm)
    if move.dv and action.share(stopped):
        own["damage_roll"] = dice(Roll(side, move.dv, "for damage"))
    if action.topples(stopped):
        _, victim = action.winner(stopped)
        dm = footing_dm(duel, victim)
        facts[victim]["footing_roll"] = roll = dice(_task(duel, victim, "for footing", dm))
        falls = roll not in successes(duel.rules, dm)
    return action.outcome(True, stopped, own["damage_roll"] or 0, falls)


def _task(duel: Duel, side: Side, purpose: str, dm: int) -> Roll:
    """The call for a roll of 2D at a DM."""
    return Roll(side, 2, purpose, modifier=dm, succeeds=successes(duel.rules, dm))


def _purpose(move: Technique) -> str:
    """What the actor rolls for: `to hit`, `to flee`, `to stand`."""
    if move.kind == TRY:
        return move.name.removeprefix("Try ").lower()
    if move.attacks:
        return "to hit"
    return "to stand" if move.name == STAND_UP else "to escape"


# In words


def calls(action: Action) -> list[str]:
    """What the actor must roll."""
    if action.move.name == WAIT or action.is_certain:
        return []
    rolls, chance = successes(action.duel.rules, action.dm), percent(action.chance, 0, exact=True)
    needs = f"needs {rolls[0]} or more on 2d6 ({chance})" if rolls else "cannot succeed"
    return [f"{_tries(action)}: {_dm(action.dm, _openings(action))}, {needs}."]


def tell(action: Action, round: int, played: Played) -> list[str]:
    """The arithmetic of an action in some round, and what the players should write down."""
    duel, phase, side, move = action.duel, action.phase, action.side, action.move
    names, lines = duel.names, _attempt(action, played)
    own, stopped = played.facts[side], played.facts[side.other]["defended"]
    if own["hit"] and (move.dv or move.points):
        working = _working(action, own["damage_roll"], stopped)
        total = played.state[DAMAGE[side.other]]
        lines.append(f"{working}: {names[side.other]} takes {own['dealt']} ({total} in all).")

    for victim in (side, side.other):
        facts = played.facts[victim]
        if facts["footing_roll"] is not None:
            footing = f"{_dm(footing_dm(duel, victim))}, rolls {facts['footing_roll']}"
            result = "falls" if facts["felled"] else "stays up"
            lines.append(f"{names[victim]} fights for footing: {footing} and {result}.")
        if facts["seized"]:
            lines.append(f"{names[victim]} is held.")
        if facts["disarmed"]:
            lines.append(f"{names[victim]} is disarmed.")
    if played.ending:
        return lines

    if action.stuns(own["dealt"]):
        lines.append(f"{names[side.other]} is stunned.")
    elif phase.stunned and not played.state["stunned"]:
        lines.append(f"{names[side.other]} recovers from the stun.")
    gains = [f"{names[s]} +{gain}" for s in Side if (gain := played.facts[s]["imbalance"])]
    if not played.state["attacker"]:
        lines.append(f"Round {round} ends, and imbalance clears.")
    elif gains:
        lines.append(f"Imbalance: {listing(gains, 'and')}.")
    return lines


def _attempt(action: Action, played: Played) -> list[str]:
    """The actor's roll, and any defence."""
    duel, side, move = action.duel, action.side, action.move
    own, other = played.facts[side], played.facts[side.other]
    actor, defender = duel.names[side], duel.names[side.other]
    if move.name == WAIT:
        return [f"{actor} is stunned, and loses the action."]
    task = f"{_dm(action.dm, _openings(action))}, rolls {own['roll']} and"
    if action.is_certain:
        task = f"{defender} is stunned, so it takes no roll; he"
    if not move.attacks:
        return [f"{_tries(action)}: {task} {_RESULTS.get(move.name, _ESCAPE_RESULTS)[own['hit']]}."]

    location = move.location(action.phase.is_prone(side.other))
    tries = _tries(action) if location == "*" else f"{_tries(action)} ({location})"
    if not own["hit"]:
        return [f"{tries}: {task} misses."]
    defence = f"{_dm(other['modifier'])}, rolls {other['roll']}"
    result = "succeeds" if other["defended"] else "fails"
    return [
        f"{tries}: {task} hits, margin {own['margin']}.",
        f"{defender} tries {action.answer.name}: {defence} and {result}.",
    ]


def _tries(action: Action) -> str:
    """`Colga tries Haymaker`, or `Colga tries to stand`."""
    move = action.move
    what = _purpose(move) if move.kind == TRY or move.name == STAND_UP else move.name
    return f"{action.duel.names[action.side]} tries {what}"


def _working(action: Action, thrown: int | None, stopped: bool) -> str:
    """`Damage 2d6 rolls 7, x 0.5 for the armor`, or `The Parry stops it all`."""
    move, cuts = action.move, _cuts(action, stopped)
    if not action.share(stopped):
        return cuts[0]
    parts = [f"{move.dv}d6 rolls {thrown}"] if move.dv else []
    if move.points:
        parts.append(counted(move.points, "point"))
    return ", ".join([f"Damage {' plus '.join(parts)}", *cuts])


def _damage_why(action: Action, stopped: bool) -> tuple[str, ...]:
    """A sentence on armor or a defence, if either cut the damage of a move that worked."""
    if not (action.move.dv or action.move.points) or not (cuts := _cuts(action, stopped)):
        return ()
    return (f"Damage {', '.join(cuts)}." if action.share(stopped) else f"{cuts[0]}.",)


def _cuts(action: Action, stopped: bool) -> list[str]:
    """`x 0.5 for the armor`, for each thing that cuts the damage; or the one that stops it all."""
    shares = {"armor": action.share(), action.answer.name: action.answer.share if stopped else 1}
    stops = [f"The {what} stops it all" for what, share in shares.items() if not share]
    return stops or [f"x {share:.3g} for the {what}" for what, share in shares.items() if share < 1]


def _openings(action: Action) -> str:
    """`+2 at a prone foe`; empty against a steady foe, and for a move that is no blow."""
    openings = action.openings if action.move.attacks else {}
    return ", ".join(f"{dm:+} {why}" for why, dm in openings.items() if dm)


def _dm(dm: int, why: str = "") -> str:
    """`DM +3 (+2 at a prone foe)`."""
    signed = f"DM {dm:+}" if dm else "DM 0"
    return f"{signed} ({why})" if why else signed
