"""Audit rule sets: measure each on the same matches, and name its faults."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from payoffs.text.errors import SizeupError
from solver.design.arts import MOST_FOR_AN_ART, ArtsMatch, duel, standings
from solver.design.closeup import CloseUp, close_up, closing_in, has_opening
from solver.design.lab import POINT, Lab, Match
from solver.design.measures import Measured, Measures, measure, measuring
from solver.engine.order import can_stall
from solver.pool import run_all
from solver.rosters.scores import Pair, Work, afford

# Where the lab draws its lines.
LEAST_LOSS = 0.05
LEAST_CHOICE = 0.25
MOST_DRAWS = 0.25
MOST_TURNS = 15
LOPSIDED = 0.9


@dataclass(frozen=True)
class Audit:
    """One rule set. If its stand-offs leave a score unproved, it has no matches to measure."""

    changes: Mapping[str, str]  # from the rules in force
    matches: tuple[Measured, ...] = ()
    duels: tuple[ArtsMatch, ...] = ()
    close_up: CloseUp | None = None
    arts_stall: bool = False  # the matches end, but the arts' unarmed duels might not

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
            "stalls": max(each.endless for each in self.matches) >= POINT,
            "draws": found.draws > MOST_DRAWS,
            "arts": max(self.arts.values(), default=0) > MOST_FOR_AN_ART,
        }
        return tuple(fault for fault, has in faults.items() if has)


Finding: TypeAlias = Measured | ArtsMatch | CloseUp


class _Job(NamedTuple):
    study: Callable[[Lab, Match], Finding]
    lab: Lab
    match: Match
    work: Work


def audits(
    lab: Lab, columns: Sequence[Mapping[str, str]], matches: Sequence[Match], dx: int
) -> list[Audit]:
    """One audit for each set of changes to the lab's rules. A lone match gets a close-up."""

    lone = matches if len(matches) == 1 and has_opening(lab, matches[0]) else ()

    def jobs(lab: Lab) -> list[_Job]:
        duels = [
            _Job(partial(duel, each), lab, match, lab.even_work(match))
            for each in lab.design.duels(dx)
            for match in [Pair(*each.fighters)]
        ]
        close = [_Job(close_up, lab, match, closing_in(lab, match)) for match in lone]
        return [*_measuring(lab, matches), *close, *duels]

    return _audited("Auditing", columns, [jobs(lab.changed(changes)) for changes in columns])


class Trial(NamedTuple):
    changes: Mapping[str, str]
    matches: Sequence[Match]


def trials(label: str, lab: Lab, asked: Sequence[Trial]) -> list[Audit]:
    """Audits that only measure the matches."""
    jobs = [_measuring(lab.changed(changes), matches) for changes, matches in asked]
    return _audited(label, [trial.changes for trial in asked], jobs)


def _measuring(lab: Lab, matches: Sequence[Match]) -> list[_Job]:
    return [_Job(measure, lab, match, measuring(lab, match)) for match in matches]


def _audited(
    label: str, columns: Sequence[Mapping[str, str]], jobs: Sequence[Sequence[_Job]]
) -> list[Audit]:
    every = [job for own in jobs for job in own]
    results = iter(run_all(label, _run, every, memory=afford(job.work for job in every)))

    def audit(changes: Mapping[str, str], own: Sequence[_Job]) -> Audit:
        found = list(islice(results, len(own)))
        stalled = [job.study for job, each in zip(own, found, strict=True) if each is None]
        if measure in stalled:
            return Audit(changes)
        return Audit(
            changes,
            tuple(each for each in found if isinstance(each, Measured)),
            () if stalled else tuple(each for each in found if isinstance(each, ArtsMatch)),
            next((each for each in found if isinstance(each, CloseUp)), None),
            arts_stall=bool(stalled),
        )

    return list(map(audit, columns, jobs))


def _run(job: _Job) -> Finding | None:
    """None for a match that can stall, and whose score cannot be proved."""
    try:
        return job.study(job.lab, job.match)
    except SizeupError:
        if can_stall(job.lab.referee(job.match).tables()):
            return None
        raise


def changes_text(changes: Mapping[str, str]) -> str:
    """As --compare takes it."""
    return ",".join(f"{key}={value}" for key, value in changes.items())
