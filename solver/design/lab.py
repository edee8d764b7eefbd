"""What every study works with: a Lab to solve matches in, and the choice of those matches."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from statistics import fmean
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from payoffs.contest.contest import Contest, Move, Side
from payoffs.game import Game
from payoffs.system.design import Changes, Design, Edit
from payoffs.system.referee import Combatant, Referee
from payoffs.system.settings import Settings
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import counted
from solver.engine.backward_induction import Engine, Solved, solve_contest
from solver.engine.limits import check_size, check_work, estimate
from solver.engine.odds import Odds
from solver.engine.order import inherit
from solver.pool import run_all
from solver.questions.answer import Answer
from solver.questions.options import FolderOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup

POINT = 0.01
"""One point of score in a hundred: the least that the lab calls a difference."""
REPAIRED, BALANCED = "repaired", "balanced"  # the presets under which choices matter

_MOST_MATCHES = 10
_SAMPLE = 60  # matches that are sized up, to judge a whole study

R = TypeVar("R")
Facts: TypeAlias = Mapping[str, object]


class Match(NamedTuple):
    you: Combatant
    foe: Combatant


class LabOptions(RuleOptions, SolvingOptions, FolderOptions, total=False):
    """The keywords of a study that starts each contest from its beginning."""


class LabAnswer(Answer):
    """An answer, with the rules that it holds under."""

    contest: str
    role: str | None
    rules: dict[str, str]  # those that differ from the defaults


@dataclass(frozen=True)
class Lab:
    """One game and a way to solve it. A change of rules or campaign gives a new Lab."""

    game: Game
    engine: Engine = "fast"
    no_limit: bool = False

    @staticmethod
    def of(setup: Setup) -> Lab:
        """The lab that a question's keywords ask for."""
        return Lab(setup.game, setup.engine, setup.no_limit)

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

    def referee(self, match: Match) -> Referee:
        """The match's referee. Refuses a match that is too large to solve."""
        referee = self.game.referee(*match)
        if not self.no_limit:
            check_size(referee.size(), self.engine, 1, referee.shrink())
        return referee

    def solve(self, contest: Contest) -> Solved:
        return solve_contest(contest, self.engine)

    def solved(self, match: Match) -> Solved:
        """A whole match, solved from its start."""
        return self.solve(self.referee(match).contest())

    def score(self, match: Match) -> float:
        """YOU's score from the start."""
        return self.solved(match).score

    def even_score(self, match: Match) -> float:
        """YOU's score, averaged over both places where the place matters."""
        score = self.score(match)
        if self.design.fair:
            return score
        return (score + 1 - self.score(Match(match.foe, match.you))) / 2

    def seconds(self, matches: Iterable[Match], solves: float) -> float:
        """The time for so many solves of each match. It is estimated, and so the same anywhere."""
        sizes = (self.game.referee(*match).size() for match in matches)
        return solves * sum(estimate(size, self.engine).seconds for size in sizes)

    def afford(self, matches: Sequence[Match], solves: float) -> float:
        """Refuse so many solves of each match if they take too long, or give the bytes for one."""
        sample = random.Random(0).sample(matches, min(len(matches), _SAMPLE))
        referees = list(map(self.referee, sample))
        needs = [estimate(referee.size(), self.engine) for referee in referees]
        if needs and not self.no_limit:
            count = round(solves * len(matches))
            seconds = count * fmean(each.seconds for each in needs)
            check_work(f"solving {counted(count, 'contest')}", seconds, referees[0].shrink())
        return max((each.bytes for each in needs), default=0)

    def study(
        self, label: str, work: Callable[[Lab, Match], R], matches: Sequence[Match], solves: float
    ) -> list[R]:
        """Do some work on each match, on all cores. It takes about so many `solves` of each."""
        return run_all(label, partial(work, self), matches, memory=self.afford(matches, solves))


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

    source: Literal["named", "campaign", "standard"]
    fighters: list[Facts]
    pairs: list[list[str]]  # the two names in each match
    pairings: int  # how many the matches were chosen from


def choose_matches(
    lab: Lab, named: Sequence[Combatant], standard: bool
) -> tuple[list[Match], dict[str, Any]]:
    """The matches of an audit or a price, and the fields of its MatchesAnswer.

    It matches the fighters named, or else the campaign's own, or else the standard ones. It takes
    every pairing, or the closest of many. A lone fighter meets his twin.
    """
    if standard and named:
        raise SizeupError("give either fighters or ", OptionName("standard", True), ", not both.")
    game, source = lab.game, "named" if named else "campaign"
    own = game.campaign.own_fighters(game.contest).values()
    fighters = named or [game.rulebook.fighter(each) for each in own]
    if standard or not fighters:
        source, every = "standard", [Match(*map(game.fighter, m)) for m in lab.design.standard]
    elif len(fighters) == 1:
        every = [Match(fighters[0], fighters[0])]
    else:
        every = [Match(*pair) for pair in combinations(fighters, 2)]
    matches = every
    if len(every) > _MOST_MATCHES:
        scores = lab.study("Finding close matches", Lab.score, every, solves=1)
        closest = sorted(range(len(every)), key=lambda n: round(abs(scores[n] - 0.5), 9))
        matches = [every[n] for n in sorted(closest[:_MOST_MATCHES])]
    return matches, {
        "source": source,
        "fighters": [fighter.facts for fighter in fighters_in(matches)],
        "pairs": [[match.you.title, match.foe.title] for match in matches],
        "pairings": len(every),
        **lab.facts,
    }


def fighters_in(matches: Sequence[Match]) -> list[Combatant]:
    """Each fighter, once."""
    return list(dict.fromkeys(fighter for match in matches for fighter in match))
