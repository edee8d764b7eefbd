"""Words that the lab's reports share."""

from payoffs.system.design import Changes
from payoffs.text.spelling import counted, percent
from solver.design.lab import Match
from solver.design.room import Leeway
from solver.design.spread import Spread

_SOURCES = {
    "named": "Fighters",
    "campaign": "The campaign's fighters",
    "standard": "Standard fighters",
}


def match_text(match: Match) -> str:
    return f"{match.you.title} v {match.foe.title}"


def spread_text(spread: Spread) -> str:
    if spread.source != "standard" and len(spread.fighters) == 1:
        whose = "The campaign has one fighter" if spread.source == "campaign" else "One fighter"
        return (
            f"{whose}, {spread.fighters[0].title}, who only met a twin. For a wider test, name"
            " more fighters or give --standard."
        )
    lead = _SOURCES[spread.source]
    if len(spread.matches) < spread.pairings:
        lead += f", in the {len(spread.matches)} closest of {spread.pairings:,} pairings"
    return f"{lead}: {', '.join(map(match_text, spread.matches))}."


def room_text(room: Leeway) -> str:
    now, then = room.now, room.then
    lack = f"These rules leave room for only {now.found} of his {counted(now.wanted, 'maneuver')}."
    if room.changes:
        fits = f"{then.found} of {then.wanted}" if then.lacking else "all"
        return f"{lack} With {_flags(room.changes)} there is room for {fits}."
    if room.untried:
        return f"{lack} {_flags(room.untried[-1])} may make more, but was too slow to try."
    return f"{lack} No rule change that was tried makes more: try more foes, or closer ones."


def _flags(changes: Changes) -> str:
    return " ".join(f"--rule {key}={value}" for key, value in changes.items())


def share_text(part: float) -> str:
    return percent(part, 0) if part else "none"


def points_text(points: float, unit: str = "point") -> str:
    return f"{round(points, 1):g} {unit}{'' if round(points, 1) == 1 else 's'}"
