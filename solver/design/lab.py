"""What every study works with: a scorer that knows its rule system's design, and its matches."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

from payoffs.system.design import Changes, Design, Edit
from payoffs.system.referee import Combatant
from payoffs.system.settings import Settings
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.backward_induction import Solved
from solver.questions.answer import Answer
from solver.questions.options import FolderOptions, RuleOptions, SolvingOptions
from solver.rosters.scores import Pair, Scorer

POINT = 0.01
"""One point of score in a hundred: the least that the lab calls a difference."""
REPAIRED, BALANCED = "repaired", "balanced"  # the presets under which choices matter

_MOST_MATCHES = 10

Match: TypeAlias = Pair[Combatant]
Source: TypeAlias = Literal["named", "campaign", "standard"]
Facts: TypeAlias = Mapping[str, object]


class LabOptions(RuleOptions, SolvingOptions, FolderOptions, total=False):
    """The keywords of a study that starts each contest from its beginning."""


class LabAnswer(Answer):
    """An answer, with the rules that it holds under."""

    contest: str
    role: str | None
    rules: dict[str, str]  # those that differ from the defaults


@dataclass(frozen=True)
class Lab(Scorer):
    """One game and a way to solve it. A change of rules or campaign gives a new Lab."""

    @cached_property
    def design(self) -> Design:
        game = self.game
        return game.rulebook.design(game.rules, game.contest, game.role)

    @property
    def facts(self) -> dict[str, Any]:
        """The fields of a LabAnswer."""
        return dict(self.game.facts)

    @cached_property
    def presets(self) -> dict[str, dict[str, str]]:
        """The presets that a user could still switch to, with the rules that each would change."""
        changes = {name: self.game.preset_changes(name) for name in (REPAIRED, BALANCED)}
        return {name: own for name, own in changes.items() if own}

    def preset_for(self, changes: Changes) -> str | None:
        """The preset that makes just these changes, if there is one."""
        return next((name for name, own in self.presets.items() if own == changes), None)

    def changed(self, changes: Mapping[str, object]) -> Lab:
        """The lab with some rules changed."""
        return replace(self, game=self.game.changed(changes))

    def under(self, rules: Settings) -> Lab:
        """The lab with all its rules replaced."""
        return replace(self, game=replace(self.game, rules=rules))

    def edited(self, edits: Iterable[Edit]) -> Lab:
        """The lab with its campaign edited."""
        return replace(self, game=self.game.edited(edits))

    def solved(self, match: Match) -> Solved:
        """A whole match, solved from its start."""
        return self.solve(self.referee(match).contest())

    def even_score(self, match: Match) -> float:
        """YOU's score, averaged over both places where the place matters."""
        score = self.score(match)
        if self.design.fair:
            return score
        return (score + 1 - self.score(Pair(match.foe, match.you))) / 2

    @property
    def even_solves(self) -> int:
        """How many solves an `even_score` takes."""
        return 1 if self.design.fair else 2


class Matches(NamedTuple):
    """The matches of an audit or a price."""

    source: Source
    pairs: Sequence[Match]
    pairings: int  # how many they were chosen from

    @property
    def fighters(self) -> list[Combatant]:
        return list(dict.fromkeys(fighter for pair in self.pairs for fighter in pair))

    @property
    def facts(self) -> dict[str, Any]:
        """The fields that a MatchesAnswer adds."""
        return {
            "source": self.source,
            "fighters": [fighter.facts for fighter in self.fighters],
            "pairs": [[pair.you.title, pair.foe.title] for pair in self.pairs],
            "pairings": self.pairings,
        }


class MatchesAnswer(LabAnswer):
    """An answer, with the matches that it rests on."""

    source: Source
    fighters: list[Facts]
    pairs: list[list[str]]  # the two names in each match
    pairings: int  # how many the matches were chosen from


def choose_matches(lab: Lab, named: Sequence[Combatant] = (), standard: bool = False) -> Matches:
    """Match the fighters named, or else the campaign's own, or else the standard ones.

    It takes every pairing, or the closest of many. A lone fighter meets his twin.
    """
    if standard and named:
        raise SizeupError("give either fighters or ", OptionName("standard", True), ", not both.")
    game = lab.game
    own = game.campaign.own_fighters(game.contest).values()
    fighters = named or [game.rulebook.fighter(each) for each in own]
    if standard or not fighters:
        pairs = [Pair(game.fighter(you), game.fighter(foe)) for you, foe in lab.design.standard]
        return Matches("standard", pairs, len(pairs))
    every = [Pair(*pair) for pair in combinations(fighters, 2)] or [Pair(fighters[0], fighters[0])]
    pairs = every
    if len(every) > _MOST_MATCHES:
        scores = lab.scores("Finding close matches", every)
        closest = sorted(range(len(every)), key=lambda n: round(abs(scores[n] - 0.5), 9))
        pairs = [every[n] for n in sorted(closest[:_MOST_MATCHES])]
    return Matches("named" if named else "campaign", pairs, len(every))
