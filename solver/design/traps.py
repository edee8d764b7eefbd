"""The named moves that have no use in an audit's matches."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from payoffs.contest.contest import Move, Side
from payoffs.text.errors import SizeupError
from solver.design.lab import Lab, Match
from solver.design.usefulness import Use, kindest, usefulness
from solver.pool import run_all
from solver.rosters.scores import Pair

_SHOWCASE_SECONDS = 0.3  # for one solve of a match that nobody asked for


class StyleTraps(NamedTuple):
    """Of one style. A move is a trap if it has a use in none of these matches."""

    style: str
    matches: tuple[Match, ...]
    playable: int
    labels: tuple[str, ...]


def find_traps(lab: Lab, matches: Sequence[Match]) -> list[StyleTraps]:
    """If none of the fighters has a style, the bundled styles meet each other."""
    styled = _styled(lab, matches)
    if not styled:
        with suppress(SizeupError):  # a campaign may have made those fighters unfit
            shown = [Pair(*map(lab.game.fighter, pair)) for pair in lab.design.showcase]
            styled = _styled(lab, [m for m in shown if lab.estimate(m).seconds < _SHOWCASE_SECONDS])
    every = [match for own in styled.values() for match in own]
    uses = dict(zip(every, run_all("Finding traps", partial(_uses, lab), every), strict=True))

    def traps(style: str, own: Sequence[Match]) -> StyleTraps:
        kind = kindest(uses[match] for match in own)
        labels = {
            move: referee.moves[Side.YOU].label(move)
            for referee in map(lab.referee, own)
            for move in lab.design.editor.names(referee).values()
            if move in kind
        }
        idle = (label for move, label in labels.items() if not kind[move].useful)
        return StyleTraps(style, tuple(own), len(labels), tuple(idle))

    return [traps(style, own) for style, own in styled.items()]


def _styled(lab: Lab, matches: Sequence[Match]) -> dict[str, list[Match]]:
    """By style, the matches with one of its fighters as YOU."""
    found: dict[str, list[Match]] = {}
    for match in dict.fromkeys(m for you, foe in matches for m in (Pair(you, foe), Pair(foe, you))):
        if style := lab.design.editor.style(match.you):
            found.setdefault(style, []).append(match)
    return found


def _uses(lab: Lab, match: Match) -> dict[Move, Use]:
    return usefulness(lab.solve(lab.referee(match).contest()))
