"""Which fighters a study uses: those named, else the campaign's own, else a standard spread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple, cast

from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.referee import Combatant
from solver.studies.lab.bench import Bench, Match, Work, afford
from solver.studies.pool import run_all

MOST_MATCHES = 10

# Equals in tactical level, a point or two apart in skill, stay close whatever the rules.
_STANDARD = (
    ("easy 12", "easy 13"),
    ("average 14", "easy 16"),
    ("hard 10", "hard 11"),
    ("average 15", "average 16"),
    ("hard 12", "hard 13"),
    ("hard 14", "hard 15"),
)


class Spread(NamedTuple):
    source: Literal["named", "campaign", "standard"]
    matches: tuple[Match, ...]
    pairings: int  # how many the matches were chosen from

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        return tuple(dict.fromkeys(fighter for match in self.matches for fighter in match))


def standard_spread() -> Spread:
    matches = tuple(Match(*map(Fighter.parse, pair)) for pair in _STANDARD)
    return Spread("standard", matches, len(matches))


def spread_of(game: Game, bench: Bench, named: Sequence[Combatant] = ()) -> Spread:
    """Every pairing, or the closest of them. A lone fighter meets his twin."""
    own = game.campaign.own_fighters(game.contest).values()
    fighters = cast(Sequence[Fighter], named or [game.rulebook.fighter(each) for each in own])
    if not fighters:
        return standard_spread()
    pairs = [Match(*pair) for pair in combinations(fighters, 2)] or [Match(*[fighters[0]] * 2)]
    matches = pairs
    if len(pairs) > MOST_MATCHES:
        memory = afford(Work(bench, pair) for pair in pairs)
        scores = run_all("Finding close matches", bench.score, pairs, memory=memory)
        closest = sorted(range(len(pairs)), key=lambda n: round(abs(scores[n] - 0.5), 9))
        matches = [pairs[n] for n in sorted(closest[:MOST_MATCHES])]
    return Spread("named" if named else "campaign", tuple(matches), len(pairs))
