"""Options and words that the lab's commands share."""

from collections.abc import Sequence

import click

from payoffs.system.design import Changes
from payoffs.text.errors import OptionName, as_flag
from payoffs.text.spelling import counted, percent
from solver.design.lab import MatchesAnswer
from solver.design.rule_search import Room

dx_option = click.option(
    "--dx", metavar="N", help="The DX at which skills are bought. Default: 12."
)
standard_option = click.option(
    "--standard", is_flag=True, help="Use the standard fighters, not the campaign's."
)

_SOURCES = {
    "named": "Fighters",
    "campaign": "The campaign's fighters",
    "standard": "Standard fighters",
}


def match_text(names: Sequence[str]) -> str:
    """`easy 12 v easy 13`."""
    return " v ".join(names)


def matches_line(answer: MatchesAnswer) -> str:
    """Who was matched."""
    if answer.source != "standard" and len(answer.fighters) == 1:
        whose = "The campaign has one fighter" if answer.source == "campaign" else "One fighter"
        return (
            f"{whose}, {answer.fighters[0]['name']}, who only met a twin. For a wider test, name"
            " more fighters or give --standard."
        )
    lead = _SOURCES[answer.source]
    if len(answer.pairs) < answer.pairings:
        lead += f", in the {len(answer.pairs)} closest of {answer.pairings:,} pairings"
    return f"{lead}: {', '.join(map(match_text, answer.pairs))}."


def rule_flags(changes: Changes, preset: str | None = None) -> str:
    """The options that make some changes: the preset, if one makes just those."""
    return f"--preset {preset}" if preset else as_flag(OptionName("rules", dict(changes)))


def too_little_room(room: Room, whose: str) -> str:
    """A sentence on how far the rules fall short."""
    maneuvers = counted(room["maneuvers"], "maneuver")
    return f"These rules leave room for only {room['places']} of {whose} {maneuvers}."


def more_room(room: Room) -> str:
    """A sentence on what would make more room for a style."""
    if room["changes"]:
        fits = f"{room['places_then']} of {room['maneuvers_then']}"
        if room["places_then"] == room["maneuvers_then"]:
            fits = "all"
        return f"With {rule_flags(room['changes'], room['preset'])} there is room for {fits}."
    if room["untried"]:
        return f"{rule_flags(room['untried'][0])} may make more, but was too slow to try."
    return "No rule change that was tried makes more: try more foes, or closer ones."


def sample_line(sampled: int) -> list[str]:
    """The label on dominance that was judged from a sample."""
    line = (
        "This contest is so large that telling dominated from never needed is an estimate, from"
        f" {sampled:,} of its positions."
    )
    return [line] if sampled else []


def share_text(part: float) -> str:
    """A share of turns or fights, in whole percents."""
    return percent(part, 0) if part else "none"


def points_text(points: float, unit: str = "point") -> str:
    """`1 point`, `2.5 points`."""
    rounded = round(points, 1)
    return f"{rounded:g} {unit}{'' if rounded == 1 else 's'}"
