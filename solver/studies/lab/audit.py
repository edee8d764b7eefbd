"""Audit rule sets: measure each on the same matches, and name its faults."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from payoffs.errors import SizeupError
from solver.studies.lab.arts import Duel, duel, pairings, standings
from solver.studies.lab.bench import Bench, Match, Work, afford
from solver.studies.lab.closeup import CloseUp, close_up, closing_in
from solver.studies.lab.measures import Measured, Measures, measure, measuring
from solver.studies.pool import run_all

# Where the lab draws its lines.
LEAST_LOSS = 0.05
LEAST_CHOICE = 0.25
MOST_DRAWS = 0.25
MOST_TURNS = 15
MOST_FOR_AN_ART = 0.65
LOPSIDED = 0.9


@dataclass(frozen=True)
class Audit:
    """One rule set. If it can stall for ever it has no matches, and nothing to measure."""

    changes: Mapping[str, str]  # from the rules in force
    matches: tuple[Measured, ...] = ()
    duels: tuple[Duel, ...] = ()
    close_up: CloseUp | None = None

    @property
    def stalls(self) -> bool:
        return not self.matches

    @cached_property
    def measures(self) -> Measures:
        return Measures.mean([each.measures for each in self.matches])

    @cached_property
    def arts(self) -> dict[str, float]:
        return standings(self.duels)

    @property
    def lopsided(self) -> bool:
        """Whether every match is so uneven that little could matter in it."""
        return all(max(each.score, 1 - each.score) >= LOPSIDED for each in self.matches)

    @property
    def punishes_habit(self) -> bool:
        return self.measures.one_maneuver_loss >= LEAST_LOSS

    @property
    def faults(self) -> tuple[str, ...]:
        if self.stalls:
            return ("stalls",)
        found = self.measures
        faults = {
            "choices": not self.punishes_habit or found.real_choice < LEAST_CHOICE,
            "drags": round(found.turns, 6) > MOST_TURNS,
            "draws": found.draws > MOST_DRAWS,
            "arts": max(self.arts.values(), default=0) > MOST_FOR_AN_ART,
        }
        return tuple(fault for fault, has in faults.items() if has)


Finding: TypeAlias = Measured | Duel | CloseUp


class _Job(NamedTuple):
    study: Callable[[Bench, Match], Finding]
    work: Work


def audits(
    bench: Bench, columns: Sequence[Mapping[str, str]], matches: Sequence[Match], dx: int
) -> list[Audit]:
    """One audit for each set of changes to the bench's rules. A lone match gets a close-up."""

    def jobs(bench: Bench) -> list[_Job]:
        duels = [
            _Job(partial(duel, each.points), Work(bench, each.match, 1 if bench.fair else 2))
            for each in pairings(bench.rules, dx)
        ]
        close = [_Job(close_up, closing_in(bench, matches[0]))] if len(matches) == 1 else []
        return [*_measuring(bench, matches), *close, *duels]

    return _audited("Auditing", columns, [jobs(bench.changed(changes)) for changes in columns])


def trials(
    label: str, bench: Bench, columns: Sequence[Mapping[str, str]], matches: Sequence[Match]
) -> list[Audit]:
    """Audits that only measure the matches."""
    return _audited(label, columns, [_measuring(bench.changed(c), matches) for c in columns])


def _measuring(bench: Bench, matches: Sequence[Match]) -> list[_Job]:
    return [_Job(measure, measuring(bench, match)) for match in matches]


def _audited(
    label: str, columns: Sequence[Mapping[str, str]], jobs: Sequence[Sequence[_Job]]
) -> list[Audit]:
    every = [job for own in jobs for job in own]
    results = iter(run_all(label, _run, every, memory=afford(job.work for job in every)))

    def audit(changes: Mapping[str, str], found: Sequence[Finding | None]) -> Audit:
        if any(each is None for each in found):
            return Audit(changes)
        return Audit(
            changes,
            tuple(each for each in found if isinstance(each, Measured)),
            tuple(each for each in found if isinstance(each, Duel)),
            next((each for each in found if isinstance(each, CloseUp)), None),
        )

    counts = zip(columns, map(len, jobs), strict=True)
    return [audit(changes, list(islice(results, count))) for changes, count in counts]


def _run(job: _Job) -> Finding | None:
    """None for a match that can stall: once its size is known, nothing else is refused."""
    try:
        return job.study(job.work.bench, job.work.match)
    except SizeupError:
        return None
