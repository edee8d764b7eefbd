"""What an effect, or a move, is worth at each cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from payoffs.contest.contest import Contest, Move, Side
from payoffs.system.design import Ware
from payoffs.text.errors import SizeupError
from solver.design.lab import POINT, Lab, Match
from solver.design.measures import shares_by_kind
from solver.fights.advice import beyond_tie
from solver.fights.solution import perfect_odds
from solver.pool import run_all
from solver.progress import progress
from solver.rosters.scores import Work, afford

AUTOMATIC = 2 / 3
"""The share of turns from which an effect is an automatic pick."""


class Worth(NamedTuple):
    """An effect at one cost, over the fighters who know it."""

    cost: int
    gain: float  # in score, on average, when he alone has it
    best_gain: float  # for the fighter who gains most
    use: float  # its share of turns when both have it
    verdict: str


@dataclass(frozen=True)
class EffectPrice:
    ware: Ware
    worths: tuple[Worth, ...]  # from cost 0 to the first that nobody can pay, or would

    @property
    def not_automatic_from(self) -> int:
        return self._after(lambda worth: worth.verdict == "automatic")

    @property
    def useless_from(self) -> int:
        return self._after(lambda worth: worth.verdict != "useless")

    @property
    def fair_costs(self) -> range:
        return range(self.not_automatic_from, self.useless_from)

    def _after(self, holds: Callable[[Worth], bool]) -> int:
        return max((worth.cost + 1 for worth in self.worths if holds(worth)), default=0)


class _Trial(NamedTuple):
    lab: Lab  # with the effect at its cost
    match: Match
    ware: Ware


class _Tried(NamedTuple):
    gain: float
    use: float


def price_effects(
    lab: Lab, wares: Sequence[Ware], matches: Sequence[Match], skip: Callable[[str], None] | None
) -> list[EffectPrice]:
    """One that none of the fighters can use is refused, unless `skip` is there to be told."""
    found = []
    with progress("Pricing", len(wares)) as advance:
        for asked in wares:
            tries = (asked, asked._replace(opened=True))
            if ware := next((w for w in tries if any(map(any, _knowing(lab, w, matches)))), None):
                found.append(_price(lab, ware, matches))
            elif skip:
                skip(f"Left out: {lab.design.prices.out_of_reach(asked)}")
            else:
                raise SizeupError(lab.design.prices.out_of_reach(asked))
            advance(1)
    return found


def _price(lab: Lab, ware: Ware, matches: Sequence[Match]) -> EffectPrice:
    prices, knows = lab.design.prices, _knowing(lab, ware, matches)
    costs = prices.costs(list(map(lab.referee, matches)))

    def worth(cost: int, results: Sequence[list[_Tried]]) -> Worth:
        sides = (
            pair for own in zip(results, knows, strict=True) for pair in zip(*own, strict=True)
        )
        gains, uses = zip(*(tried for tried, known in sides if known), strict=True)
        # A free effect goes unused only on turns where it changes nothing.
        automatic = fmean(uses) >= AUTOMATIC or (prices.free_is_automatic and not cost)
        verdict = "useless" if max(gains) < POINT else "automatic" if automatic else "choice"
        return Worth(cost, fmean(gains), max(gains), fmean(uses), verdict)

    worths: list[Worth] = []
    for wave in [costs] if prices.free_is_automatic else ([cost] for cost in costs):
        labs = [_selling(lab, ware, cost) for cost in wave]
        jobs = [_Trial(each, match, ware) for each in labs for match in matches]
        memory = afford(Work(job.lab, job.match, 4) for job in jobs)
        results, each = run_all(f"Pricing {ware.name}", _try, jobs, memory=memory), len(matches)
        worths += [worth(cost, results[n * each : (n + 1) * each]) for n, cost in enumerate(wave)]
        if worths[-1].verdict == "useless":
            break
    return EffectPrice(ware, tuple(worths))


def _selling(lab: Lab, ware: Ware, cost: int) -> Lab:
    rules, edits = lab.design.prices.selling(ware, cost)
    return lab.edited(edits).under(rules)


def _carrying(lab: Lab, contest: Contest, ware: Ware) -> list[set[Move]]:
    """For each side."""
    prices = lab.design.prices
    return [{move for move in moves if prices.carries(move, ware)} for moves in contest.moves]


def _knowing(lab: Lab, ware: Ware, matches: Sequence[Match]) -> list[list[bool]]:
    """[match, side]: whether he could use the effect if it were free."""
    referees = map(_selling(lab, ware, 0).referee, matches)
    turns = (referee.exchange(referee.state()) for referee in referees)
    return [list(map(bool, _carrying(lab, turn, ware))) for turn in turns]


def _try(job: _Trial) -> list[_Tried]:
    """For each side."""
    lab, both = job.lab, job.lab.referee(job.match).contest()
    moves = _carrying(lab, both, job.ware)
    if not any(moves):
        return [_Tried(0.0, 0.0) for _ in Side]
    alone = [both.without(side.other, moves[side.other]) for side in Side]
    mirrored = job.match.you == job.match.foe and lab.design.fair
    neither = 0.5 if mirrored else lab.solve(alone[0].without(Side.YOU, moves[0])).score
    odds = perfect_odds(lab.solve(both))

    def tried(side: Side) -> _Tried:
        gain = (lab.solve(alone[side]).score - neither) * (-1 if side else 1)
        kinds = shares_by_kind(odds, side)
        used = sum((kind.get(move, 0.0) for kind in kinds for move in moves[side]), 0.0)
        return _Tried(beyond_tie(gain), min(1.0, used))

    return [tried(Side.YOU)] * 2 if mirrored else list(map(tried, Side))
