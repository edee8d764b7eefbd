"""Score pairs of fighters in one game, and size up a lot of such work before it starts."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import NamedTuple, Self, TypeAlias, TypedDict

from payoffs.files.folders import Gathered
from payoffs.game import Game
from payoffs.system.referee import Combatant
from payoffs.text.errors import Message, SizeupError
from payoffs.text.spelling import counted
from solver.engine.backward_induction import Engine
from solver.engine.limits import Estimate, check_work
from solver.fights.fight import Fight, Forecast
from solver.fights.open_fight import Effort, open_fight
from solver.pool import run_all
from solver.questions.setup import Setup

Sides: TypeAlias = tuple[Combatant, Combatant]

_QUICK = Effort(exact_within=Estimate(1.5, 2**29), fights=1500)  # estimates any slow brawl
_SAMPLE = 60  # jobs that are sized up front, to judge the whole
_UNHURRIED_SECONDS = 60  # past this, the brawls of a table get a quick look
_QUICKEST_SECONDS = 0.01  # of a fight


class Refused(NamedTuple):
    """A pair that cannot be solved."""

    reason: Message


class SkippedFile(TypedDict):
    """A file, or a line of one, that could not be read."""

    file: str
    reason: str


@dataclass(frozen=True)
class Scorer:
    """One game, and a way to solve it."""

    game: Game
    engine: Engine = "fast"
    no_limit: bool = False

    @classmethod
    def of(cls, setup: Setup) -> Self:
        """The scorer that a question's keywords ask for."""
        return cls(setup.game, setup.engine, setup.no_limit)

    def fight(
        self,
        you: Combatant,
        foe: Combatant,
        look: Effort,
        position: Mapping[str, object] | None = None,
    ) -> Fight:
        """The pair's fight. The `look` says how hard to work on a brawl."""
        effort = look._replace(engine=self.engine, no_limit=self.no_limit)
        return open_fight(self.game, you, foe, position, effort=effort)

    def result(self, pair: Sides, look: Effort) -> Forecast | Refused:
        """The score and the odds, where a pair that cannot be solved must spoil no other."""
        try:
            fight = self.fight(*pair, look)
            return fight.forecast(fight.start)
        except SizeupError as mistake:
            return Refused(mistake.message)

    def results(self, label: str, pairs: Sequence[Sides]) -> list[Forecast | Refused]:
        """The result of each pair, on all cores. Those that differ only in names are solved once.

        Refuses at once if they would take too long together.
        """
        keys = [(you.text, foe.text) for you, foe in pairs]
        distinct = dict(zip(keys, pairs, strict=True))
        jobs, look = list(distinct.values()), Effort()
        needs = self.needs(jobs, look)
        if needs.seconds > _UNHURRIED_SECONDS and len(jobs) > 1 and not self.no_limit:
            look, needs = _QUICK, self.needs(jobs, _QUICK)
        self.check_time(len(jobs), needs.seconds)
        found = run_all(label, partial(self.result, look=look), jobs, memory=needs.bytes)
        by_key = dict(zip(distinct, found, strict=True))
        return [by_key[key] for key in keys]

    def needs(self, pairs: Sequence[Sides], look: Effort) -> Estimate:
        """The seconds that all the results would take, and the bytes for the largest."""
        each = []
        # Always the same sample. An even stride could keep to one column of a grid.
        for pair in random.Random(0).sample(pairs, min(len(pairs), _SAMPLE)):
            try:
                each.append(self.fight(*pair, look).needs)
            except SizeupError:  # it will be refused, which takes no time
                each.append(Estimate(0, 0))
        seconds, memory = zip(*each, strict=True)
        return Estimate(len(pairs) * fmean(seconds), max(memory))

    def check_time(self, fights: int, seconds: float) -> None:
        """Refuse so many fights, if their seconds in all are past the limit."""
        if not self.no_limit:
            check_work(counted(fights, "fight"), seconds, "give fewer or smaller fighters")

    def check_count(self, fights: int) -> None:
        """Refuse a hopeless number of fights, before anybody's sheet is read."""
        self.check_time(fights, fights * _QUICKEST_SECONDS)


def skipped_files(*gathered: Gathered) -> list[SkippedFile]:
    """All that could not be read, each once."""
    skips = dict.fromkeys(skip for each in gathered for skip in each.skipped)
    return [SkippedFile(file=skip.file, reason=skip.reason) for skip in skips]
