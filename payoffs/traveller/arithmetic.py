"""One action in words, for the referee: what must be rolled, and what came of it."""

from collections.abc import Mapping

from payoffs.contest.contest import Side
from payoffs.system.state import Facts, Pair, Played, State
from payoffs.text.spelling import counted, listing, percent
from payoffs.traveller.phases import DAMAGE, Phase
from payoffs.traveller.resolution import Duel, Rolled
from payoffs.traveller.scenes import DRAW, FLEE, SHOOT, TRY, Scene
from payoffs.traveller.techniques import STAND_UP, WAIT, Technique

_RESULTS = {  # of a try that fails, and of one that works
    FLEE: ("is still caught", "gets away"),
    DRAW: ("fumbles it", "has the pistol out"),
    SHOOT: ("fires into the air", "hits"),
}


def calls(duel: Duel, state: State, moves: Pair) -> list[str]:
    """What the actor must roll."""
    phase = Phase.of(state)
    if (side := phase.actor) is None or moves[side] == WAIT:
        return []
    move = duel.technique(str(moves[side]))
    if move.kind == TRY and phase.stunned:
        return []
    aim = duel.limited(duel.aim(side, move, phase))
    dm = aim if move.attacks else duel.footing_dm(side, move)
    rolls, chance = duel.task(side, "", dm).succeeds, percent(duel.chance(dm), 0, exact=True)
    needs = f"needs {rolls[0]} or more on 2d6 ({chance})" if rolls else "cannot succeed"
    why = duel.aim_why(side, phase) if move.attacks else ""
    return [f"{duel.fighters[side].title} {_tries(move)}: {_dm(dm, why)}, {needs}."]


def tell(duel: Duel, state: State, moves: Pair, played: Played) -> list[str]:
    """The arithmetic of an action, or of the coin."""
    phase, names = Phase.of(state), [fighter.title for fighter in duel.fighters]
    if (side := phase.actor) is None:
        leader = Phase.of(played.state).actor or Side.YOU
        roll = played.facts[0]["roll"]
        return [f"The coin (1d6) shows {roll}: {names[leader]} leads round {state['round']}."]
    own, other = played.facts[side], played.facts[side.other]
    move = duel.technique(str(moves[side]))
    if move.attacks:
        lines = _blow(duel, phase, side, moves, played)
    elif move.name == WAIT:
        lines = [f"{names[side]} is stunned, and loses the action."]
    elif move.kind == TRY:
        lines = _try(duel, side, move, played)
    else:
        tries = _tries(move)
        success = "gets up" if move.name == STAND_UP else "is free"
        lines = [f"{names[side]} {tries}: {_task(own)} and {success if own['hit'] else 'fails'}."]
    for victim, facts in ((side, own), (side.other, other)):
        if facts["footing_roll"] is not None:
            footing = f"{_dm(duel.footing_dm(victim))}, rolls {facts['footing_roll']}"
            result = "falls" if facts["felled"] else "stays up"
            lines.append(f"{names[victim]} fights for footing: {footing} and {result}.")
        if facts["seized"]:
            lines.append(f"{names[victim]} is held.")
        if facts["disarmed"]:
            lines.append(f"{names[victim]} is disarmed.")
    if isinstance(duel, Scene) and side is duel.caught and not played.ending:
        if duel.stuns(move, own["dealt"]):
            lines.append(f"{names[side.other]} is stunned.")
        elif phase.stunned and not played.state["stunned"]:
            lines.append(f"{names[side.other]} recovers from the stun.")
    gains = [
        f"{names[s]} +{played.facts[s]['imbalance']}" for s in Side if played.facts[s]["imbalance"]
    ]
    if not played.state["attacker"]:
        lines += [] if played.ending else [f"Round {state['round']} ends, and imbalance clears."]
    elif gains and "fled" not in played.state:
        lines.append(f"Imbalance: {listing(gains, 'and')}.")
    return lines


def _blow(duel: Duel, phase: Phase, side: Side, moves: Pair, played: Played) -> list[str]:
    """The roll to hit, the defence and the damage."""
    own, other = played.facts[side], played.facts[side.other]
    blow, defence = (duel.technique(str(moves[own])) for own in (side, side.other))
    attacker, defender = duel.fighters[side].title, duel.fighters[side.other].title
    location = blow.location(phase.is_prone(side.other))
    aimed = blow.name if location == "*" else f"{blow.name} ({location})"
    result = f"hits, margin {own['margin']}" if own["hit"] else "misses"
    task = _task(own, duel.aim_why(side, phase))
    lines = [f"{attacker} tries {aimed}: {task} and {result}."]
    if own["hit"]:
        result = "succeeds" if other["defended"] else "fails"
        lines.append(f"{defender} tries {defence.name}: {_task(other)} and {result}.")
        if blow.dv or blow.points:
            armor, passed = duel.armor_share(side, blow), defence.share if other["defended"] else 1
            working = _working(blow, own["damage_roll"], {"armor": armor, defence.name: passed})
            total = played.state[DAMAGE[side.other]]
            lines.append(f"{working}: {defender} takes {own['dealt']} ({total} in all).")
    return lines


def _try(duel: Duel, side: Side, move: Technique, played: Played) -> list[str]:
    """A try to flee, draw or shoot, and any damage."""
    own, (name, other) = played.facts[side], (duel.fighters[s].title for s in (side, side.other))
    result = _RESULTS[move.name][bool(own["hit"])]
    task = f"{_task(own)} and"
    if own["roll"] is None:
        task = f"{other} is stunned, so it takes no roll; he"
    lines = [f"{name} {_tries(move)}: {task} {result}."]
    if own["hit"] and move.dv:
        working = _working(move, own["damage_roll"], {"armor": duel.armor_share(side, move)})
        total = played.state[DAMAGE[side.other]]
        lines.append(f"{working}: {other} takes {own['dealt']} ({total} in all).")
    return lines


def damage_why(duel: Duel, side: Side, moves: Pair, rolled: Rolled) -> tuple[str, ...]:
    """A sentence on armor or a defence, if either cut the damage of an action that worked."""
    move = duel.technique(str(moves[side]))
    if rolled.margin is None or not (move.dv or move.points):
        return ()
    shares = {"armor": duel.armor_share(side, move)}
    if rolled.stopped:
        defence = duel.technique(str(moves[side.other]))
        shares[defence.name] = defence.share
    if stops := [what for what, share in shares.items() if not share]:
        return (f"The {stops[0]} stops it all.",)
    cuts = [f"x {share:.3g} for the {what}" for what, share in shares.items() if share < 1]
    return (f"Damage {', '.join(cuts)}.",) if cuts else ()


def _tries(move: Technique) -> str:
    if move.kind == TRY:
        return move.name.lower().replace("try", "tries")
    return "tries to stand" if move.name == STAND_UP else f"tries {move.name}"


def _working(blow: Technique, rolled: object, shares: Mapping[str, float]) -> str:
    """`Damage 2d6 rolls 7, x 0.5 for the armor`."""
    if stops := [what for what, share in shares.items() if not share]:
        return f"The {stops[0]} stops it all"
    parts = [f"{blow.dv}d6 rolls {rolled}"] if blow.dv else []
    if blow.points:
        parts.append(counted(blow.points, "point"))
    cuts = "".join(f", x {share:.3g} for the {what}" for what, share in shares.items() if share < 1)
    return f"Damage {' plus '.join(parts)}{cuts}"


def _task(facts: Facts, why: str = "") -> str:
    return f"{_dm(facts['modifier'], why)}, rolls {facts['roll']}"


def _dm(dm: int, why: str = "") -> str:
    """`DM +3 (+2 at a prone foe)`."""
    signed = f"DM {dm:+}" if dm else "DM 0"
    return f"{signed} ({why})" if why else signed
