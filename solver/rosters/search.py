"""The one search for foes: climb ladders of them cheaply, and then look closely at the best."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from payoffs.text.errors import Message, SizeupError
from solver.pool import run_all
from solver.progress import progress
from solver.rosters.foes import CLOSER, FULL, NEAR, SCREEN, Foe, Judge, Trial, Wishes
from solver.rosters.scores import Refused

CLOSE = 0.02
"""A miss so small that a nearer foe is not worth looking for."""

# The budget is in estimated seconds, counted and never timed, so any machine gives one answer.
_ENOUGH_SECONDS = 3.0  # after which any foes who fit will do
_MOST_SECONDS = 12.0
_NO_LIMIT = 10  # times both
_SPARE = {CLOSER: 5, FULL: 1}  # foes who may get a look, in the place of those who did not fit

# Among foes who fit, each of these counts as a miss of so much.
_ODDNESS = 0.015  # coming from a late ladder, since the plainest are first
_SAMENESS = 0.015  # being like one already picked, for each way in which he is
_BODY = 0.002  # one more fighter to run, or one more point moved
_SOFTNESS = 0.05  # falling short of the cap on drops by the whole, where none gives the odds
_SAME_FIGHT = 0.002  # scores this near are as good as the same fight


class Ladder(NamedTuple):
    """Foes from weak to strong, and where to start among them."""

    rungs: Sequence[Foe]
    start: int = 0
    close: float = 0  # a miss so small that the next rung is seldom nearer
    lean: int = 0  # 1 to find the weakest who gives the odds, -1 the strongest, 0 the nearest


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
    judge: Judge, wishes: Wishes, look: int, job: tuple[Ladder, Mapping[Foe, Trial | Refused]]
) -> dict[Foe, Trial | Refused]:
    """The trials made on the way up a ladder, with those of its rungs that were known."""
    ladder, found = job[0], dict(job[1])

    def compare(rung: int, capped: bool) -> int | None:
        if (foe := ladder.rungs[rung]) not in found:
            found[foe] = judge.trial(foe, look)
        if isinstance(trial := found[foe], Refused):
            return None
        if capped and not wishes.is_safe(trial):
            return 1
        if wishes.miss(trial) < ladder.close:
            return 0
        aim = wishes.odds + ladder.lean * (NEAR - trial.doubt)
        return -1 if trial.score.value > aim else 1

    # A screen first leaves any cap aside, so that the answer can say what the odds would cost.
    for capped in (False, True) if look == SCREEN else (True,):
        climb(len(ladder.rungs), ladder.start, partial(compare, capped=capped))
    return found


@dataclass
class Search:
    """The foes who have been tried for one party, and the budget spent on them."""

    judge: Judge
    wishes: Wishes
    tried: dict[Foe, Trial] = field(default_factory=dict)  # the closest look at each
    refusals: dict[Foe, Message] = field(default_factory=dict)
    seconds: float = 0.0  # spent on ladders
    cut_short: bool = False  # ladders were left, for want of budget
    _ladders: list[Ladder] = field(default_factory=list)
    _found_on: dict[Foe, int] = field(default_factory=dict)  # the first of them that had him

    # Screening

    def explore(self, batches: Iterable[Sequence[Ladder]]) -> None:
        """Screen ladders until they or the budget run out. A batch may depend on those before."""
        budget = self._budget(_MOST_SECONDS)
        with progress("Trying foes", budget) as advance:
            for batch in batches:
                if self.seconds > budget:
                    self.cut_short = True
                    break
                spent = self._climb("", batch, SCREEN)
                self.seconds += spent
                advance(spent)
                if not self.tried:
                    break

    def look_at(self, label: str, foes: Iterable[Foe], look: int) -> None:
        """Try each foe who has not had so close a look."""
        self._climb(label, [Ladder([foe]) for foe in foes], look)

    @property
    def is_tiring(self) -> bool:
        """Whether so much has been spent that any foes who fit will do."""
        return self.seconds > self._budget(_ENOUGH_SECONDS)

    def has_enough(self) -> bool:
        """Whether as many foes as were asked for fit, and it is not worth looking for nearer."""
        trials = [self.tried[foe] for foe in self.pick(self.tried)]
        good = [each for each in trials if self.is_tiring or self.wishes.miss(each) <= CLOSE]
        return sum(map(self.wishes.fits, good)) == self.wishes.count

    def _budget(self, seconds: float) -> float:
        return seconds * _NO_LIMIT if self.judge.scorer.no_limit else seconds

    def _climb(self, label: str, ladders: Sequence[Ladder], look: int) -> float:
        """Climb ladders on all cores, and keep their trials. Returns the seconds spent."""
        known: dict[Foe, Trial | Refused] = {f: t for f, t in self.tried.items() if t.look >= look}
        known |= {foe: Refused(reason) for foe, reason in self.refusals.items()}
        jobs = [(each, {f: known[f] for f in each.rungs if f in known}) for each in ladders]
        climbs = run_all(label, partial(_climbed, self.judge, self.wishes, look), jobs)
        spent = 0.0
        for ladder, found in zip(ladders, climbs, strict=True):
            for foe, trial in found.items():
                if foe in known:
                    continue
                known[foe] = trial
                if isinstance(trial, Refused):
                    self.refusals[foe] = trial.reason
                    self.tried.pop(foe, None)
                else:
                    self.tried[foe] = trial
                    self._found_on.setdefault(foe, len(self._ladders))
                    spent += trial.seconds
            self._ladders.append(ladder)
        return spent

    # Choosing

    def finalists(self) -> list[Foe]:
        """The foes to offer, the best first. Each has had a full look."""
        for look in (CLOSER, FULL):
            due = self._due(look)
            for _ in range(1 + _SPARE[look]):
                if look == FULL:
                    self.look_at("Weighing the finalists", due, look)
                else:
                    self._climb("Looking closer", list(map(self._ladder_from, due)), look)
                grades = [self._grade(foe) for foe in self.pick(self._looked_at(look))]
                worst = max(grades) if len(grades) == self.wishes.count else math.inf
                due = [foe for foe in self._due(look) if self._grade(foe) < worst][:1]
        if not (picked := self.pick(self._looked_at(FULL))):
            raise SizeupError(next(iter(self.refusals.values())))
        return sorted(picked, key=self._merit)

    def past_the_cap(self) -> Foe | None:
        """Of those who give the odds but drop a hero too often, the one who does so least."""
        wishes = self.wishes
        past = [
            foe
            for foe, trial in self.tried.items()
            if wishes.allows(foe) and wishes.miss(trial) <= NEAR and not wishes.is_safe(trial)
        ]
        if not past:
            return None
        least = min(past, key=lambda foe: (round(self.tried[foe].drops, 2), foe.points))
        self.look_at("", [least], CLOSER)
        return least if least in self.tried and not wishes.is_safe(self.tried[least]) else None

    def pick(self, foes: Iterable[Foe]) -> list[Foe]:
        """The best of some foes, with a little favour for the plain and the different.

        One past the cap is picked only if all are.
        """
        left = [foe for foe in foes if self.wishes.allows(foe)]
        left = [foe for foe in left if self.wishes.is_safe(self.tried[foe])] or left
        fitting = [foe for foe in left if self.wishes.fits(self.tried[foe])]
        left = [foe for foe in left if not any(_goes_beyond(foe, other) for other in fitting)]
        picked: list[Foe] = []
        while left and len(picked) < self.wishes.count:
            picked.append(min(left, key=lambda foe: self._demerit(foe, picked)))
            left.remove(picked[-1])
        return picked

    def _looked_at(self, look: int) -> list[Foe]:
        return [foe for foe, trial in self.tried.items() if trial.look >= look]

    def _due(self, look: int) -> list[Foe]:
        """The best of those who have had the look before this one, if they still lack this."""
        return [foe for foe in self.pick(self._looked_at(look - 1)) if self.tried[foe].look < look]

    def _ladder_from(self, foe: Foe) -> Ladder:
        """A closer look may move an estimate, and then a neighbour on his ladder may fit."""
        if self.tried[foe].score.interval is None:
            return Ladder([foe])
        ladder = self._ladders[self._found_on[foe]]
        close = 0 if ladder.lean else NEAR - self.tried[foe].doubt
        return ladder._replace(start=ladder.rungs.index(foe), close=close)

    def _grade(self, foe: Foe) -> int:
        """0 if he fits, 1 if he only keeps within the cap, and else 2."""
        if not self.wishes.is_safe(self.tried[foe]):
            return 2
        return 0 if self.wishes.is_near(self.tried[foe]) else 1

    def _merit(self, foe: Foe) -> tuple[int, float, float]:
        """The order of an answer: those who fit by the least change, and then the nearest."""
        trial, grade = self.tried[foe], self._grade(foe)
        first = (foe.points, 0, round(trial.drops, 2))[grade]
        return grade, first, self.wishes.miss(trial)

    def _demerit(self, foe: Foe, picked: Sequence[Foe]) -> tuple[float, ...]:
        """The order of picking, given who is picked already."""
        trial, ladder = self.tried[foe], self._found_on[foe]
        grade, first, miss = self._merit(foe)
        twins = [
            other
            for other in picked
            if abs(self.tried[other].score.value - trial.score.value) < _SAME_FIGHT
        ]
        same_cast = any(self._cast(other) == self._cast(foe) for other in picked)
        same_form = any((len(other.waves) > 1) == (len(foe.waves) > 1) for other in picked)
        miss += _SAMENESS * (bool(twins) + same_cast + 2 * same_form)
        miss += _ODDNESS * ladder / (ladder + 6) + _BODY * (len(foe.members) + foe.points)
        if grade == 1 and self.wishes.max_drops:
            miss += _SOFTNESS * (1 - trial.drops / self.wishes.max_drops)
        if same_cast and foe.points:  # another monster is worth twice the change
            first *= 2
        repeats = any(grade or self._found_on[twin] == ladder for twin in twins)
        return grade, repeats and same_cast, first, round(miss, 9)

    def _cast(self, foe: Foe) -> set[str]:
        """A foe's monsters; or if they are made up, their arts, with which their text starts."""
        sources = {member.source for member in foe.members}
        return {each if each in self.judge.sheets else each.split()[0] for each in sources}


def _goes_beyond(foe: Foe, other: Foe) -> bool:
    """Whether a boss has all of another's changes to the same sheet, and more."""
    if foe.points <= other.points or foe.members[0].source != other.members[0].source:
        return False
    moves = dict(foe.members[0].moves)
    return all(moves.get(stat, 0) / points >= 1 for stat, points in other.members[0].moves)
