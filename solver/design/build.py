"""`build`: the best ways to spend character points, and what is worth saving for."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations, groupby, pairwise, permutations, product
from statistics import fmean
from typing import NotRequired, TypedDict, Unpack, cast

import numpy as np

from payoffs.contest.contest import Floats, Move, Side
from payoffs.game import Who
from payoffs.system.design import Budget, Build
from payoffs.system.referee import Combatant
from payoffs.text.errors import OptionName, SizeupError
from solver.design.lab import POINT, Facts, Lab, LabAnswer, LabOptions, Match, shares
from solver.fights.matchup import perfect_odds
from solver.matrix.tie_rule import TIE
from solver.matrix.zero_sum import solve_matrix
from solver.questions.answer import Record
from solver.questions.setup import Setup, Several

WORTH_SAVING = 0.05
"""The gain in score that is worth waiting for."""


class Bought(TypedDict):
    """A fighter, what he cost, and his mean score. Some keys are one rule system's alone."""

    fighter: str  # as fighter text
    difficulty: NotRequired[str]
    skill: int
    tactical: NotRequired[int]
    moves: NotRequired[list[str]]
    points: float
    skill_points: float
    rank_points: NotRequired[int]
    move_points: NotRequired[int]
    score: float


class Rated(Bought):
    worst: float
    scores: list[float]  # against each foe, or else against each build


class NextBuild(Bought):
    gain: float  # over the best build
    more_points: float  # beyond the budget


class Pick(TypedDict):
    fighter: str
    chance: float


class Edge(TypedDict):
    """One build of a circle, with its score against the next."""

    fighter: str
    score: float


class Now(Bought):
    """The fighter whose points are spent, as he is."""

    name: str


class BuildPlan(LabAnswer):
    """The ways to spend some points, the best first."""

    builds: list[Rated]
    foes: list[Facts]  # empty when the builds meet each other
    mix: list[Pick]  # for a new character, the safest choice against an unknown build
    circle: list[Edge]  # each beats the next, and the last beats the first; or empty
    next: NextBuild | None  # None if nothing within `most_saved` gains enough
    now: Now | None  # None for a new character
    points: float
    dx: int
    ranks: str
    unit: str  # what the points are
    most_saved: int
    terms: str  # what they buy, in words

    def records(self) -> Sequence[Record]:
        """One for each build."""
        left_out = ("scores", "skill_points")
        return [{key: v for key, v in each.items() if key not in left_out} for each in self.builds]


def build(
    *against: Several,
    points: float | str,
    for_: Who | None = None,
    dx: int | str | None = None,
    st: int | str | None = None,
    ht: int | str | None = None,
    ranks: str | None = None,
    vs: Several = (),
    **options: Unpack[LabOptions],
) -> BuildPlan:
    """Where do my character `points` go, against these foes? With none, the builds meet each other.

    With `for_`, they are that fighter's next points, and with no foe he meets himself as he is.
    In MegaTraveller the points are skill levels, and `st`, `dx` and `ht` are Str, Dex and End.

    >>> import sizeup
    >>> sizeup.build("louie", points=8, ranks="off").builds[0]["fighter"]
    'hard 13'
    >>> sizeup.build("masque", points=8, for_="hard 13", ranks="off").builds[0]["fighter"]
    'hard 14'
    """
    setup = Setup.of(options, LabOptions)
    lab = Lab.of(setup)
    own = None if for_ is None else setup.fighter(for_)
    if own and (st is not None or ht is not None):
        raise SizeupError(
            OptionName("ht" if st is None else "st"),
            " is for a new character. With ",
            OptionName("for_"),
            ", write it in his fighter text.",
        )
    foes = list(setup.gather(*against, vs, sides=True).fighters)
    if own and not foes:
        foes = [own]
    budget = lab.design.budget(points, own, dx=dx, st=st, ht=ht, ranks=ranks)
    builds = lab.design.builds(budget, partial(_shares, lab, foes))
    if own and all(each.fighter != own for each in builds):
        builds.append(Build(own, 0.0, 0))
    fighters = [each.fighter for each in builds]
    # New characters may meet each other, and then the choice of a build is a game of its own.
    pairs = [*product(fighters, foes), *(() if own else combinations(fighters, 2))]
    lab.afford([Match(*pair) for pair in pairs], solves=2)
    among, chances = np.zeros((0, 0)), np.zeros(len(builds))
    if not own:
        among = _among(lab, fighters)
        chances = solve_matrix(among, engine=lab.engine).row_mix
    if foes:
        scores = _against(lab, fighters, foes)
        merits = [scores.mean(axis=1)]
    else:
        scores, merits = among, [chances, among.min(axis=1), among.mean(axis=1)]
    # Of builds that do equally well, the cheapest comes first.
    order = sorted(
        range(len(builds)),
        key=lambda n: (*(-round(merit[n], 9) for merit in merits), builds[n].points),
    )
    if not foes:
        scores = scores[:, order]
    now: Now | None = None
    if own:
        unspent = fighters.index(own)
        now = {**_bought(lab, builds[unspent], fmean(scores[unspent])), "name": own.title}
        if scores[order[0]].mean() - now["score"] < POINT:  # such points are better saved
            order.sort(key=lambda n: n != unspent)
    rated: list[Rated] = [
        {**_bought(lab, builds[n], fmean(row)), "worst": min(row), "scores": row}
        for n, row in zip(order, scores[order].tolist(), strict=True)
    ]
    mixed = [n for n in order if chances[n]]
    rivals = [(foe, 1 / len(foes)) for foe in foes] or [(fighters[n], chances[n]) for n in mixed]
    ring = _circle(among, mixed)
    return BuildPlan(
        builds=rated,
        foes=[foe.facts for foe in foes],
        mix=[Pick(fighter=fighters[n].text, chance=float(chances[n])) for n in mixed],
        circle=[
            Edge(fighter=fighters[a].text, score=float(among[a, b]))
            for a, b in pairwise(ring + ring[:1])
        ],
        next=_worth_saving_for(lab, budget, builds[order[0]], rivals),
        now=now,
        points=budget.points,
        dx=budget.dx,
        ranks=budget.ranks,
        unit=budget.unit,
        most_saved=budget.most_saved,
        terms=budget.terms,
        notes=setup.notes,
        **lab.facts,
    )


def _bought(lab: Lab, build: Build, score: float) -> Bought:
    found = {"fighter": build.fighter.text, **lab.design.traits(build), "points": build.points}
    return cast(Bought, found | {"skill_points": build.skill_points, "score": score})


def _shares(lab: Lab, foes: Sequence[Combatant], fighter: Combatant) -> Mapping[Move, float]:
    """Each move's share of his best play, on average over the foes, or against his twin."""
    matches = [Match(fighter, foe) for foe in foes or [fighter]]
    found = lab.study("Watching a master", _played, matches, solves=3)
    return {move: fmean(own.get(move, 0) for own in found) for move in found[0]}


def _played(lab: Lab, match: Match) -> dict[Move, float]:
    return shares(perfect_odds(lab.solved(match)), Side.YOU)


def _against(lab: Lab, fighters: Sequence[Combatant], foes: Sequence[Combatant]) -> Floats:
    """[fighter, foe]: the fighter's score."""
    matches = [Match(*pair) for pair in product(fighters, foes)]
    return np.reshape(lab.study("Trying builds", Lab.score, matches, solves=1), (-1, len(foes)))


def _among(lab: Lab, fighters: Sequence[Combatant]) -> Floats:
    """[build, build]: the first one's score. Both take each place, so that twins are even."""
    matches = [Match(*pair) for pair in combinations(fighters, 2)]
    scores = np.array(lab.study("Matching builds", Lab.even_score, matches, solves=1))
    among, (rows, columns) = np.full((len(fighters),) * 2, 0.5), np.triu_indices(len(fighters), 1)
    among[rows, columns], among[columns, rows] = scores, 1 - scores
    return among


def _circle(among: Floats, mixed: Sequence[int]) -> tuple[int, ...]:
    """The clearest three of the mixed builds that beat each other in a circle, if any do."""

    def margin(ring: tuple[int, ...]) -> float:
        return float(among[ring, np.roll(ring, -1)].min()) - 0.5

    ring = max(permutations(mixed, 3), key=margin, default=())
    return ring if ring and margin(ring) > TIE else ()


def _worth_saving_for(
    lab: Lab, budget: Budget, best: Build, rivals: Sequence[tuple[Combatant, float]]
) -> NextBuild | None:
    """The cheapest growth of the best build that gains enough against some weighted rivals."""
    foes, weights = [foe for foe, _ in rivals], np.array([weight for _, weight in rivals])
    now = float(_against(lab, [best.fighter], foes)[0] @ weights)
    if now > 1 - WORTH_SAVING:
        return None
    unspent = budget.points - best.points
    upgrades = lab.design.upgrades(budget, best.fighter, unspent + budget.most_saved)
    later = sorted((each for each in upgrades if each.points > unspent), key=lambda b: b.points)
    for cost, group in groupby(later, key=lambda each: each.points):
        same = list(group)
        scores = _against(lab, [each.fighter for each in same], foes) @ weights
        if (score := float(scores.max())) >= now + WORTH_SAVING:
            fighter, skill, other = same[int(scores.argmax())]
            whole = Build(fighter, best.skill_points + skill, best.other_points + other)
            bought = _bought(lab, whole, score)
            return {**bought, "gain": score - now, "more_points": cost - unspent}
    return None
