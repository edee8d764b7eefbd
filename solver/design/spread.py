"""Which fighters a study uses: those named, else the campaign's own, else a standard spread."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.design.lab import Lab, Match
from solver.rosters.scores import Pair

MOST_MATCHES = 10


class Spread(NamedTuple):
    source: Literal["named", "campaign", "standard"]
    matches: tuple[Match, ...]
    pairings: int  # how many the matches were chosen from

    @property
    def fighters(self) -> tuple[Combatant, ...]:
        return tuple(dict.fromkeys(fighter for match in self.matches for fighter in match))

    @property
    def facts(self) -> dict[str, object]:
        return {"source": self.source, "fighters": [fighter.facts for fighter in self.fighters]}


def standard_spread(lab: Lab) -> Spread:
    matches = tuple(Pair(*map(lab.game.fighter, pair)) for pair in lab.design.standard)
    return Spread("standard", matches, len(matches))


def spread_of(lab: Lab, named: Sequence[Combatant] = (), standard: bool = False) -> Spread:
    """Every pairing, or the closest of them. A lone fighter meets his twin."""
    if standard and named:
        raise SizeupError("give either fighters or --standard, not both.")
    game = lab.game
    own = game.campaign.own_fighters(game.contest).values()
    fighters = named or [game.rulebook.fighter(each) for each in own]
    if standard or not fighters:
        return standard_spread(lab)
    pairs = [Pair(*pair) for pair in combinations(fighters, 2)] or [Pair(*[fighters[0]] * 2)]
    matches = pairs
    if len(pairs) > MOST_MATCHES:
        scores = lab.scores("Finding close matches", pairs)
        closest = sorted(range(len(pairs)), key=lambda n: round(abs(scores[n] - 0.5), 9))
        matches = [pairs[n] for n in sorted(closest[:MOST_MATCHES])]
    return Spread("named" if named else "campaign", tuple(matches), len(pairs))
