"""The best ways to spend character points, and what is worth saving for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, groupby, pairwise, permutations, product
from typing import NamedTuple

import numpy as np

from payoffs.contest.contest import Floats, Move, Side
from payoffs.system.design import Budget, Build
from payoffs.system.referee import Combatant
from solver.design.lab import Lab, Match
from solver.design.measures import shares_by_kind
from solver.fights.advice import TIE
from solver.fights.solution import perfect_odds
from solver.matrix.zero_sum import solve_matrix
from solver.pool import run_all
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question
from solver.rosters.scores import Pair, Work, afford

WORTH_SAVING = 0.05
"""The gain in score that makes a threshold."""


class Rated(NamedTuple):
    build: Build
    scores: tuple[float, ...]  # against each foe, or else against each build

    @property
    def score(self) -> float:
        return float(np.mean(self.scores))

    @property
    def worst(self) -> float:
        return min(self.scores)


class NextBuild(NamedTuple):
    build: Build
    score: float
    gain: float


class Edge(NamedTuple):
    """One build of a circle, with its score against the next."""

    build: Build
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class BuildPlan(Answer):
    lab: Lab
    budget: Budget
    foes: tuple[Combatant, ...]  # empty when the builds meet each other
    rated: tuple[Rated, ...]  # the best first
    mix: Mapping[Build, float]  # the safest way to choose against an unknown build of this cost
    circle: tuple[Edge, ...]  # each beats the next, and the last beats the first; or empty
    threshold: NextBuild | None  # None if nothing within reach gains enough

    _columns = "fighter tactical points score worst"

    def records(self) -> Sequence[Record]:
        return [
            {**self.lab.design.point_buy.facts(e.build), "score": e.score, "worst": e.worst}
            for e in self.rated
        ]

    def _gist(self) -> str:
        return f"The builds for {self.budget.points:g} points, the best first."

    def _figures(self) -> Record:
        step, rated = self.threshold, zip(self.records(), self.rated, strict=True)
        return {
            "builds": [{**record, "scores": each.scores} for record, each in rated],
            "foes": [foe.facts for foe in self.foes],
            "mix": [
                {"fighter": b.fighter.text, "chance": chance} for b, chance in self.mix.items()
            ],
            "circle": [{"fighter": b.fighter.text, "score": score} for b, score in self.circle],
            "next": step
            and {
                **self.lab.design.point_buy.facts(step.build),
                "score": step.score,
                "gain": step.gain,
            },
            **{key: getattr(self.budget, key) for key in ("points", "dx", "ranks")},
            **self.lab.game.facts,
        }


@question(*SOLVING, *FOLDERS)
def build(
    setup: Setup,
    *against: Several,
    points: float,
    dx: int | None = None,
    st: int | None = None,
    ht: int | None = None,
    ranks: str | None = None,
    vs: Several = (),
) -> BuildPlan:
    """Where do my character `points` go? With no foe, the builds meet each other.

    In MegaTraveller the points are skill levels, and `st`, `dx` and `ht` are Str, Dex and End.

    >>> import sizeup
    >>> sizeup.build("louie", points=8, ranks="off").builds[0]["fighter"]
    'hard 13'
    """
    lab, foes = Lab.of(setup), setup.gather(*against, vs, sides=True).fighters
    budget = lab.design.point_buy.budget(points, dx, st, ht, ranks)
    field = lab.design.point_buy.builds(budget, partial(_shares, lab, foes))
    fighters = [build.fighter for build in field]
    pairs = [*product(fighters, foes), *combinations(fighters, 2)]
    memory = afford(Work(lab, Pair(*pair), 2) for pair in pairs)
    among = _among(lab, fighters, memory)
    chances = solve_matrix(among, engine=lab.engine).row_mix
    if foes:
        scores = _against(lab, "Trying builds", fighters, foes)
        merits = [scores.mean(axis=1)]
    else:
        scores, merits = among, [chances, among.min(axis=1), among.mean(axis=1)]
    # Of builds that do equally well, the cheapest comes first.
    keys = [[build.points for build in field], *(-merit.round(9) for merit in reversed(merits))]
    order = np.lexsort(keys).tolist()
    rated = tuple(Rated(field[n], tuple(scores[n, slice(None) if foes else order])) for n in order)
    mix = {field[n]: float(chances[n]) for n in order if chances[n]}
    rivals = {foe: 1 / len(foes) for foe in foes} or {b.fighter: c for b, c in mix.items()}
    ring = _circle(among, [n for n in order if chances[n]])
    return BuildPlan(
        lab,
        budget,
        tuple(foes),
        rated,
        mix,
        tuple(Edge(field[a], float(among[a, b])) for a, b in pairwise(ring + ring[:1])),
        _threshold(lab, budget, rated[0].build, rivals),
    )


def _shares(lab: Lab, foes: Sequence[Combatant], fighter: Combatant) -> dict[Move, float]:
    """Each move's share of his best play, on average over the foes, or against his twin."""
    matches = [Pair(fighter, foe) for foe in foes or [fighter]]
    memory = afford(Work(lab, match, 3) for match in matches)
    found: defaultdict[Move, float] = defaultdict(float)
    for kinds in run_all("Watching a master", partial(_played, lab), matches, memory=memory):
        for move, share in (each for kind in kinds for each in kind.items()):
            found[move] += share / len(matches)
    return found


def _played(lab: Lab, match: Match) -> list[dict[Move, float]]:
    return shares_by_kind(perfect_odds(lab.solve(lab.referee(match).contest())), Side.YOU)


def _against(
    lab: Lab, label: str, fighters: Sequence[Combatant], foes: Sequence[Combatant]
) -> Floats:
    matches = [Pair(*pair) for pair in product(fighters, foes)]
    return np.reshape(lab.scores(label, matches), (-1, len(foes)))


def _among(lab: Lab, fighters: Sequence[Combatant], memory: float) -> Floats:
    """[build, build]: the first one's score. Both take each place, so that twins are even."""
    matches = [Pair(*pair) for pair in combinations(fighters, 2)]
    scores = np.array(run_all("Matching builds", lab.even_score, matches, memory=memory))
    among, (rows, columns) = np.full((len(fighters),) * 2, 0.5), np.triu_indices(len(fighters), 1)
    among[rows, columns], among[columns, rows] = scores, 1 - scores
    return among


def _circle(among: Floats, mixed: Sequence[int]) -> tuple[int, ...]:
    """Builds that must be mixed beat each other in a circle; this is its clearest triangle."""

    def margin(ring: tuple[int, ...]) -> float:
        return float(among[ring, np.roll(ring, -1)].min()) - 0.5

    ring = max(permutations(mixed, 3), key=margin, default=())
    return ring if ring and margin(ring) > TIE else ()


def _threshold(
    lab: Lab, budget: Budget, best: Build, rivals: Mapping[Combatant, float]
) -> NextBuild | None:
    """The cheapest way to grow, keeping his art and all that he has bought, that gains enough."""
    weights, foes, own = np.array(list(rivals.values())), list(rivals), best.fighter
    now = float(_against(lab, "Looking ahead", [own], foes)[0] @ weights)
    if now > 1 - WORTH_SAVING:
        return None
    by_cost = sorted(lab.design.point_buy.grown(budget, best), key=lambda build: build.points)
    for _, group in groupby(by_cost, key=lambda build: build.points):
        wave = list(group)
        scores = _against(lab, "Looking ahead", [build.fighter for build in wave], foes) @ weights
        if (score := float(scores.max())) >= now + WORTH_SAVING:
            return NextBuild(wave[int(scores.argmax())], score, score - now)
    return None
