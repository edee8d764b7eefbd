"""One action in words, for the referee: what must be rolled, and what came of it."""

from collections.abc import Mapping
from typing import cast

from payoffs.contest.contest import Move, Side
from payoffs.system.state import Played, State
from payoffs.text.spelling import counted, listing, percent
from payoffs.traveller import scene_commentary
from payoffs.traveller.phases import Phase
from payoffs.traveller.resolution import Duel
from payoffs.traveller.scenes import TRY, Scene
from payoffs.traveller.scoreboard import DAMAGE
from payoffs.traveller.techniques import STAND_UP, WAIT, Technique


def calls(duel: Duel, state: State, moves: tuple[Move, Move]) -> list[str]:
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
    return [f"{duel.fighters[side].title} {_tries(move)}: {_dm(dm)}, {needs}."]


def tell(duel: Duel, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
    phase, names = Phase.of(state), [fighter.title for fighter in duel.fighters]
    if (side := phase.actor) is None:
        leader = Phase.of(played.state).actor or Side.YOU
        roll = played.facts[0]["roll"]
        return [f"The coin (1d6) shows {roll}: {names[leader]} leads round {state['round']}."]
    own, other, move = (
        played.facts[side],
        played.facts[side.other],
        duel.technique(str(moves[side])),
    )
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
            footing = {"modifier": duel.footing_dm(victim), "roll": facts["footing_roll"]}
            result = "falls" if facts["felled"] else "stays up"
            lines.append(f"{names[victim]} fights for footing: {_task(footing)} and {result}.")
        if facts["seized"]:
            lines.append(f"{names[victim]} is held.")
        if facts["disarmed"]:
            lines.append(f"{names[victim]} is disarmed.")
    if isinstance(duel, Scene) and side is duel.caught and not played.ending:
        if duel.stuns(move, cast(int, own["dealt"])):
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


def _blow(
    duel: Duel, phase: Phase, side: Side, moves: tuple[Move, Move], played: Played
) -> list[str]:
    own, other = played.facts[side], played.facts[side.other]
    blow, defence = (duel.technique(str(moves[own])) for own in (side, side.other))
    attacker, defender = duel.fighters[side].title, duel.fighters[side.other].title
    location = blow.location(phase.is_prone(side.other))
    aimed = blow.name if location == "*" else f"{blow.name} ({location})"
    result = f"hits, margin {own['margin']}" if own["hit"] else "misses"
    lines = [f"{attacker} tries {aimed}: {_task(own)} and {result}."]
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
    own, (name, other) = played.facts[side], (duel.fighters[s].title for s in (side, side.other))
    result = scene_commentary.RESULTS[move.name][bool(own["hit"])]
    task = (
        f"{other} is stunned, so it takes no roll; he"
        if own["roll"] is None
        else f"{_task(own)} and"
    )
    lines = [f"{name} {_tries(move)}: {task} {result}."]
    if own["hit"] and move.dv:
        working = _working(move, own["damage_roll"], {"armor": duel.armor_share(side, move)})
        total = played.state[DAMAGE[side.other]]
        lines.append(f"{working}: {other} takes {own['dealt']} ({total} in all).")
    return lines


def _tries(move: Technique) -> str:
    if move.kind == TRY:
        return move.name.lower().replace("try", "tries")
    return "tries to stand" if move.name == STAND_UP else f"tries {move.name}"


def _working(blow: Technique, rolled: object, shares: Mapping[str, float]) -> str:
    if stops := [what for what, share in shares.items() if not share]:
        return f"The {stops[0]} stops it all"
    parts = [f"{blow.dv}d6 rolls {rolled}"] * bool(blow.dv)
    parts += [counted(blow.points, "point")] * bool(blow.points)
    cuts = "".join(f", x {share:.3g} for the {what}" for what, share in shares.items() if share < 1)
    return f"Damage {' plus '.join(parts)}{cuts}"


def _task(facts: Mapping[str, object]) -> str:
    return f"{_dm(facts['modifier'])}, rolls {facts['roll']}"


def _dm(dm: object) -> str:
    return f"DM {dm:+}" if dm else "DM 0"
