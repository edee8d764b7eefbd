"""What every study works with: a Lab to solve matches in, and the choice of those matches."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from payoffs.contest.contest import Move, Side
from payoffs.system.design import Changes, Design, Edit
from payoffs.system.referee import Combatant
from payoffs.system.settings import Settings
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.odds import Odds
from solver.engine.order import inherit
from solver.pool import run_all
from solver.questions.answer import Answer
from solver.questions.options import FolderOptions, RuleOptions, SolvingOptions
from solver.rosters.scores import Pair, Scorer, Work, afford

POINT = 0.01
"""One point of score in a hundred: the least that the lab calls a difference."""
REPAIRED, BALANCED = "repaired", "balanced"  # the presets under which choices matter

_MOST_MATCHES = 10

R = TypeVar("R")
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
    def presets(self) -> dict[str, Changes]:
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

    def seconds(self, matches: Iterable[Match], solves: float) -> float:
        """The time for so many solves of each match. It is estimated, and so the same anywhere."""
        return solves * sum(self.estimate(match).seconds for match in matches)

    def study(
        self, label: str, work: Callable[[Lab, Match], R], matches: Sequence[Match], solves: float
    ) -> list[R]:
        """Do some work on each match, on all cores. Refuses if so many `solves` take too long."""
        memory = afford(Work(self, match, solves) for match in matches)
        return run_all(label, partial(work, self), matches, memory=memory)

    def even_score(self, match: Match) -> float:
        """YOU's score, averaged over both places where the place matters."""
        score = self.score(match)
        if self.design.fair:
            return score
        return (score + 1 - self.score(Pair(match.foe, match.you))) / 2


def own_score(side: Side, score: float) -> float:
    """A side's own score, given YOU's."""
    return 1 - score if side is Side.FOE else score


def score_with(solved: Solved, side: Side, moves: Collection[Move]) -> float:
    """A side's own score if he keeps to these moves, wherever he can."""
    narrow = solved.contest.narrowed(side, lambda move, _: move in moves)
    return own_score(side, solve_contest(inherit(narrow, solved.contest), solved.engine).score)


def shares_by_kind(odds: Odds, side: Side) -> list[dict[Move, float]]:
    """For each kind of choice that a side makes, such as a blow, each move's share of them."""
    kinds: dict[str, set[int]] = {}
    for turn in odds.contest.turns:
        if turn.asks[side]:
            kinds.setdefault(turn.asks[side], set()).update(turn.options(side).tolist())
    plays, moves = odds.plays(side), odds.contest.moves[side]
    totals = [(sorted(own), plays[list(own)].sum()) for _, own in sorted(kinds.items())]
    return [{moves[n]: float(plays[n] / total) for n in own} for own, total in totals if total]


def shares(odds: Odds, side: Side) -> dict[Move, float]:
    """Each of a side's moves, with its share of the choices of its kind."""
    found = dict.fromkeys(odds.contest.moves[side], 0.0)
    for kind in shares_by_kind(odds, side):
        found |= kind
    return found


class MatchesAnswer(LabAnswer):
    """An answer, with the matches that it rests on."""

    source: Source
    fighters: list[Facts]
    pairs: list[list[str]]  # the two names in each match
    pairings: int  # how many the matches were chosen from


class Matches(NamedTuple):
    """The matches of an audit or a price."""

    source: Source
    pairs: Sequence[Match]
    pairings: int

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


def choose_matches(lab: Lab, named: Sequence[Combatant], standard: bool) -> Matches:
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
        scores = lab.study("Finding close matches", Lab.score, every, solves=1)
        closest = sorted(range(len(every)), key=lambda n: round(abs(scores[n] - 0.5), 9))
        pairs = [every[n] for n in sorted(closest[:_MOST_MATCHES])]
    return Matches("named" if named else "campaign", pairs, len(every))
