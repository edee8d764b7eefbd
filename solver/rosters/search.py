"""The one search for foes: climb ladders of them cheaply, and then weigh the best in full."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from payoffs.text.errors import Message, SizeupError
from solver.pool import run_all
from solver.progress import progress
from solver.rosters.foes import Foe, Judge, Trial, Wishes
from solver.rosters.scores import Refused

_CLOSE = 0.02  # a miss so small that a nearer foe is not worth looking for

# The budget is in estimated seconds, counted and never timed, so any machine gives one answer.
_ENOUGH_SECONDS = 3.0  # for one list of ladders, after which any foes who fit will do
_MOST_SECONDS = 8.0  # for all lists
_NO_LIMIT = 10  # times both
_SETTING_UP = 0.02  # seconds, for any trial
_ROUNDS = 3  # of finalists, each in the place of those who proved worse than they had looked

# In picking foes, each of these counts as a miss of so much.
_ODDNESS = 0.015  # coming from a late ladder, since the plainest are first
_SAMENESS = 0.015  # being like one already picked, for each way in which he is
_BODY = 0.004  # one more fighter to run, or one more point moved
_GROUP = 0.04  # one more kind in a wave, or one more wave unlike the others


class Grade(IntEnum):
    """How well a foe meets the wishes, from the best."""

    FITS = 0
    MAY_FIT = 1  # by an estimate that leaves no room to spare
    MISSES = 2
    PAST_THE_CAP = 3


class Ladder(NamedTuple):
    """Foes from weak to strong, and where to start among them."""

    rungs: Sequence[Foe]
    start: int = 0
    lean: int = 0  # 1 to find the weakest who fits, -1 the strongest, 0 the nearest


def climb(rungs: int, start: int, compare: Callable[[int], int | None]) -> None:
    """Try rungs until two neighbours are too weak and too strong, or one will do.

    `compare` tries a rung. It gives -1 if too weak, 1 if too strong, 0 if it will do, and None if
    it cannot be used. The climb strides out before it halves, since far rungs can be far slower.
    """
    usable = list(range(rungs))
    low, high = -1, rungs  # the nearest rungs known to be too weak and too strong
    aim, stride = float(start), 1
    while between := [rung for rung in usable if low < rung < high]:
        rung = min(between, key=lambda rung: abs(rung - aim))
        if (verdict := compare(rung)) is None:
            usable.remove(rung)
            continue
        if verdict == 0:
            return
        low, high = (rung, high) if verdict < 0 else (low, rung)
        if high == rungs:
            aim = low + stride
        elif low < 0:
            aim = high - stride
        else:
            aim = (low + high) / 2
        stride *= 2


def _climbed(
    judge: Judge, wishes: Wishes, job: tuple[Ladder, Mapping[Foe, Trial | Refused]]
) -> dict[Foe, Trial | Refused]:
    """The trials made on the way up a ladder, with those of its rungs that were known."""
    ladder, found = job[0], dict(job[1])

    def compare(rung: int) -> int | None:
        if (foe := ladder.rungs[rung]) not in found:
            found[foe] = judge.screen(foe, wishes.odds)
        if isinstance(trial := found[foe], Refused):
            return None
        if wishes.fits(trial) and (ladder.lean or wishes.miss(trial) <= _CLOSE):
            return ladder.lean
        return -1 if wishes.is_weak(trial) else 1

    climb(len(ladder.rungs), ladder.start, compare)
    return found


@dataclass
class Search:
    """The foes who have been tried for one party, and the budget spent on them."""

    judge: Judge
    wishes: Wishes
    tried: dict[Foe, Trial] = field(default_factory=dict)  # the closest look at each
    refusals: dict[Foe, Message] = field(default_factory=dict)
    found_on: dict[Foe, int] = field(default_factory=dict)  # the first ladder that had each
    seconds: float = 0.0  # spent in exploring
    cut_short: bool = False  # too few fit, and ladders were left for want of budget

    def explore(self, batches: Iterable[Sequence[Ladder]], count: int) -> None:
        """Climb batches of ladders until so many foes fit, or the budget is spent."""
        scale = _NO_LIMIT if self.judge.scorer.no_limit else 1
        enough, most = self.seconds + scale * _ENOUGH_SECONDS, scale * _MOST_SECONDS
        with progress("Trying foes", max(enough, most) - self.seconds) as advance:
            for batch in batches:
                spent = self.climb("", batch)
                self.seconds += spent
                advance(spent)
                best = self.pick(self.tried, count)
                good = [foe for foe in best if self.fits(foe)]
                if self.seconds < enough:
                    good = [foe for foe in good if self._is_ideal(foe)]
                if len(good) == count or not best:
                    return
                is_hopeless = all(self.tried[foe].is_sure for foe in best)
                if self.seconds > (enough if is_hopeless else max(enough, most)):
                    self.cut_short = True
                    return

    def screen(self, label: str, foes: Iterable[Foe]) -> None:
        """Give each foe a cheap trial, unless he has had one."""
        self.climb(label, [Ladder([foe]) for foe in foes])

    def climb(self, label: str, ladders: Sequence[Ladder]) -> float:
        """Climb ladders on all cores, and keep their trials. Returns the seconds spent."""
        known = self.tried | {foe: Refused(reason) for foe, reason in self.refusals.items()}
        jobs = [(each, {f: known[f] for f in each.rungs if f in known}) for each in ladders]
        spent = 0.0
        for found in run_all(label, partial(_climbed, self.judge, self.wishes), jobs):
            number = max(self.found_on.values(), default=-1) + 1
            for foe, trial in found.items():
                if foe not in self.found_on:
                    self.found_on[foe] = number
                    self._keep(foe, trial)
                    spent += _SETTING_UP + (trial.seconds if isinstance(trial, Trial) else 0)
        return spent

    def finalists(self) -> list[Foe]:
        """The foes to offer, the best first. Each has had the last look."""
        kept: list[Foe] = []
        weigh = partial(self.judge.weigh, is_capped=self.wishes.max_drops is not None)
        for _ in range(_ROUNDS):
            grades = {foe: self._grade(foe) for foe in self._worth_offering(self.tried, kept)}
            due = [foe for foe in grades if not self.tried[foe].is_final]
            for foe, trial in zip(due, run_all("Weighing the finalists", weigh, due), strict=True):
                self._keep(foe, trial)
            kept = [foe for foe in grades if foe in self.tried and self._grade(foe) <= grades[foe]]
        weighed = [foe for foe, trial in self.tried.items() if trial.is_final]
        if not (picked := self._worth_offering(weighed, kept)):
            raise SizeupError(next(iter(self.refusals.values())))
        return sorted(picked, key=self._merit)

    def pick(self, foes: Iterable[Foe], count: int, first: Sequence[Foe] = ()) -> list[Foe]:
        """The best of some foes, after any who are picked `first`.

        One past the cap is picked only if all are, and a boss only with one set of changes.
        """
        picked, left = list(first), [foe for foe in foes if foe not in first]
        if within := {foe for foe in picked + left if self._grade(foe) < Grade.PAST_THE_CAP}:
            picked, left = ([foe for foe in some if foe in within] for some in (picked, left))
        while len(picked) < count:
            if self.wishes.shape == "boss":
                sheets = {foe.members[0].source for foe in picked}
                left = [foe for foe in left if foe.members[0].source not in sheets]
            if not left:
                break
            picked.append(min(left, key=lambda foe: self._demerit(foe, picked)))
            left.remove(picked[-1])
        return picked

    def fits(self, foe: Foe) -> bool:
        """Whether a foe who has been tried meets every wish."""
        return self.wishes.fits(self.tried[foe])

    def is_weak(self, foe: Foe) -> bool:
        """Whether one stronger than a foe who has been tried is wanted."""
        return self.wishes.is_weak(self.tried[foe])

    def distance(self, foe: Foe) -> float:
        """How far a foe who has been tried is from the wishes, and from being simple to run."""
        groups = sum(len(set(wave)) for wave in set(foe.waves))
        bulk = _BODY * (len(foe.members) + foe.points) + _GROUP * groups
        return self.wishes.distance(self.tried[foe]) + bulk

    def _worth_offering(self, foes: Iterable[Foe], first: Sequence[Foe]) -> list[Foe]:
        """The best foes. Beside one who fits, a boss who was tuned and misses is of no use."""
        picked = self.pick(foes, self.wishes.count, first)
        if any(map(self.fits, picked)):
            return [foe for foe in picked if self._grade(foe) <= Grade.MAY_FIT or not foe.points]
        return picked

    def _keep(self, foe: Foe, trial: Trial | Refused) -> None:
        if isinstance(trial, Refused):
            self.refusals[foe] = trial.reason
            self.tried.pop(foe, None)
        else:
            self.tried[foe] = trial

    def _is_ideal(self, foe: Foe) -> bool:
        """Whether no better foe is worth looking for. A boss might do with a smaller change."""
        return not foe.points and self.wishes.miss(self.tried[foe]) <= _CLOSE

    def _grade(self, foe: Foe) -> Grade:
        trial = self.tried[foe]
        if self.wishes.fits(trial):
            return Grade.FITS
        if self.wishes.fits(trial._replace(is_final=True)):
            return Grade.MAY_FIT
        return Grade.PAST_THE_CAP if self.wishes.excess(trial) else Grade.MISSES

    def _merit(self, foe: Foe) -> tuple[Grade, float, float]:
        """The order of an answer: by the least change if he fits, and else by what he misses."""
        trial, grade = self.tried[foe], self._grade(foe)
        fault = round(self.wishes.excess(trial) or self.wishes.miss(trial), 2)
        return grade, foe.points if grade <= Grade.MAY_FIT else fault, self.distance(foe)

    def _demerit(self, foe: Foe, picked: Sequence[Foe]) -> tuple[Grade, float, float]:
        """The order of picking, with a little favour for the plain and for the different."""
        grade, first, distance = self._merit(foe)
        shared = {*self._traits(foe)} & {trait for each in picked for trait in self._traits(each)}
        oddness = self.found_on[foe] / (self.found_on[foe] + 6)
        return grade, first, round(distance + _SAMENESS * len(shared) + _ODDNESS * oddness, 9)

    def _traits(self, foe: Foe) -> list[object]:
        """The ways in which foes can be alike: who they are, their form, and their score."""
        sources = {member.source for member in foe.members}
        # A made-up fighter's text starts with his art.
        cast = frozenset(each if each in self.judge.sheets else each.split()[0] for each in sources)
        form = "waves" if len(foe.waves) > 1 else "together"
        return [cast, form, round(self.tried[foe].score.value, 3)]
