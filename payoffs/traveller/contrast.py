"""Why one blow or defence beats another, why leading can hurt, and what armor stops."""

from collections.abc import Sequence

from payoffs.contest.contest import Move, Side
from payoffs.system.state import Pair, State
from payoffs.text.spelling import listing, percent
from payoffs.traveller.phases import Phase, who
from payoffs.traveller.resolution import Duel
from payoffs.traveller.scenes import TRY, Scene

_WHOSE = ("your", "your foe's")


def obvious(duel: Duel, moves: Sequence[Move]) -> tuple[list[Move], str]:
    """Those of some moves that a beginner would pick, and what to call one."""
    options = [duel.technique(str(move)) for move in moves]
    if tries := [option.name for option in options if option.kind == TRY]:
        return list(tries), "the straight try"
    if any(option.attacks for option in options):
        most = max(option.dv for option in options)
        return [option.name for option in options if option.dv == most], "the heaviest blow"
    least = min(option.df for option in options)
    return [o.name for o in options if o.df == least], f"the easiest {options[0].kind}"


def action(duel: Duel, phase: Phase, moves: Pair, whole: bool) -> list[str]:
    """What comes of one action, said to YOU."""
    if (side := phase.actor) is None:
        return []
    own, other = str(moves[side]), str(moves[side.other])
    move, odds = duel.technique(own), duel.odds(phase, side, own, other)
    average = f"{duel.average(phase, side, own, other):.2f} damage on average"
    if isinstance(duel, Scene) and move.kind == TRY:
        works = f"works {percent(duel.try_chance(phase, move), 0, exact=True)} of the time"
        whose = "His " if side is Side.FOE else ""
        return [f"{whose}{own} {works}, for {average}." if move.dv else f"{whose}{own} {works}."]
    if not move.attacks:
        return []
    if side is Side.YOU:
        hits = percent(duel.chance(duel.limited(duel.aim(side, move, phase))), 0, exact=True)
        lead, parts = own, [f"hits {hits} of the time", f"does {average} against {other}"]
    else:
        lead, parts = f"Against {own}, {other}", [f"lets through {average}"]
    for victim, him in zip(Side, ("you", "him"), strict=True):
        befalls = {
            "floors": sum(c for r, c in odds.items() if r.change.felled == who(victim)),
            "seizes": sum(c for r, c in odds.items() if r.change.seized == who(victim)),
            "disarms": sum(c for r, c in odds.items() if r.change.disarmed == who(victim)),
        }
        if isinstance(duel, Scene) and side is duel.caught is victim.other:
            befalls["stuns"] = sum(c for r, c in odds.items() if duel.stuns(move, r.damage))
        by = ""
        if victim is Side.YOU:
            by = "the blow " if side is Side.FOE else "his defence "
        for verb, chance in befalls.items():
            if chance and whole:
                parts.append(f"{by}{verb} {him} {percent(chance, 0)} of the time")
    if whole and side is Side.YOU and phase.is_leading:
        parts.append(f"costs you {move.bal or 'no'} imbalance")
    if whole and side is Side.FOE:
        defence = duel.technique(other)
        his = f" and him {defence.abal}" if defence.abal else ""
        parts.append(f"on a hit costs you {defence.bal or 'no'} imbalance{his}")
    return [f"{lead} {listing(parts, 'and')}."]


def lead(state: State, coin: Sequence[tuple[State, float]]) -> list[str]:
    """What leading is worth. Before the coin, `coin` has each way that it falls, with its score."""
    phase = Phase.of(state)
    stays = "the leader's imbalance is still on him when the other strikes back"
    cleared = "whoever goes second has his cleared by the round's end"
    if not coin:
        if phase.actor is not Side.YOU:
            return []
        if phase.is_leading:
            return [
                "Leading can hurt: any imbalance that you take now makes you that much easier to"
                " hit when he strikes back."
            ]
        return ["You go second, so your imbalance is free: it clears before he strikes again."]
    scores = {Phase.of(fallen).actor: score for fallen, score in coin}
    gain = scores[Side.YOU] - scores[Side.FOE]
    first, second = (percent(scores[side], 2) for side in Side)
    both = f" ({first}, against {second} going second)" if first != second else ""
    if gain < -1e-9:
        return [f"Leading hurts you here{both}: {stays}, but {cleared}."]
    worth = f"helps you here{both}" if gain > 1e-9 else "makes no difference here"
    return [f"Leading {worth}, though {stays}."]


def harmless(duel: Duel, side: Side) -> str:
    """Why he can do no damage, said to YOU; empty if he can."""
    blows = [m for m in duel.open[side] if (m.attacks or m.kind == TRY) and (m.dv or m.points)]
    if any(duel.damage(blow, 6 * blow.dv, duel.armor_share(side, blow)) for blow in blows):
        return ""
    armor, pen = duel.fighters[side.other].armor, max((blow.pen for blow in blows), default=0)
    return f"{_WHOSE[side.other]} armor {armor} stops all {_WHOSE[side]} blows (Pen {pen} at best)"


def armor(duel: Duel, side: Side) -> list[str]:
    """Which of his blows the other's armor makes useless."""
    if reason := harmless(duel, side):
        return [f"No blow of {('yours', 'his')[side]} gets through: {reason}."]
    blows = (move for move in duel.open[side] if move.attacks and (move.dv or move.points))
    if not (names := [blow.name for blow in blows if not duel.armor_share(side, blow)]):
        return []
    worn = f"{_WHOSE[side.other].capitalize()} armor {duel.fighters[side.other].armor}"
    return [f"{worn} stops all damage from {_WHOSE[side]} {listing(names, 'and')}."]
