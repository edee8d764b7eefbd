"""The candidates' own fights, each solved as if he were known, and the tables that join them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from payoffs.contest.contest import Contest, Floats, Position
from payoffs.text.errors import SizeupError
from solver.engine.arrays import sums
from solver.engine.backward_induction import Engine
from solver.engine.limits import estimate
from solver.engine.links import worths
from solver.fights.matchup import Matchup
from solver.fights.unknown.clues import Clues, Suspect, sights
from solver.fights.unknown.joint import JointLayout, Seat, join
from solver.kernels.unknown.tables import CANDIDATE
from solver.progress import progress

MOST_DISTINCT = 60  # a set of them must fit in one integer
_MOST_SECONDS, _MOST_BYTES = 300, 2 * 2**30
_SOLVES, _CELL_SECONDS, _POSITION_BYTES = 4, 2e-8, 250  # for each candidate; measured


@dataclass(frozen=True)
class Known:
    """Known-foe solutions, which are kept from one turn of a fight to the next."""

    engine: Engine = "fast"
    no_limit: bool = False
    _matchups: dict[Hashable, Matchup] = field(default_factory=dict, repr=False)

    def of(self, clues: Clues, suspect: Suspect) -> tuple[Matchup, Position]:
        if (kept := self._matchups.get(suspect.likeness)) and _has(kept.contest, suspect):
            return kept, suspect.referee.locate(kept.contest, suspect.state)
        matchup = Matchup(clues.game, suspect.referee, suspect.state, False, self.engine)
        self._matchups[suspect.likeness] = matchup
        return matchup, matchup.contest.start

    def check(self, clues: Clues, times: int = 1) -> None:
        """Refuse, before anything is built, what would take over five minutes or 2 GiB."""
        distinct = {_key(suspect): suspect for suspect in clues.suspects}
        if len(distinct) > MOST_DISTINCT:
            raise SizeupError(
                f"this is too large: {len(distinct)} of the candidates differ in ways that matter,"
                f" and {MOST_DISTINCT} is the most, so {clues.guess.narrow}."
            )
        seconds = memory = 0.0
        for suspect in () if self.no_limit else distinct.values():
            size = suspect.referee.size()
            alone, empty = (estimate(s, self.engine) for s in (size, size._replace(boards=0)))
            memory += alone.bytes - empty.bytes + 100 * size.outcomes + 30 * size.cells
            seconds += alone.seconds
            if len(distinct) > 1:
                memory += _POSITION_BYTES * size.positions
                seconds += _SOLVES * alone.seconds + _CELL_SECONDS * size.boards * size.cells
        needs = [f"about {seconds * times / 60:,.0f} minutes"] * (seconds * times > _MOST_SECONDS)
        needs += [f"about {memory / 2**30:,.1f} GiB of memory"] * (memory > _MOST_BYTES)
        if needs:
            raise SizeupError(
                f"this is too large: {len(clues.suspects)} candidates would take"
                f" {' and '.join(needs)}, so {clues.guess.narrow}. Or"
                f" {clues.likeliest.referee.shrink()}; or go on with --no-limit."
            )


class Field:
    """Suspects who are the same in this fight, as ST 12, HT 10 and ST 10, HT 12, share a number."""

    def __init__(self, clues: Clues, known: Known) -> None:
        numbers: dict[Hashable, int] = {}
        self.numbers = [numbers.setdefault(_key(each), len(numbers)) for each in clues.suspects]
        self.suspects = [clues.suspects[self.numbers.index(k)] for k in range(len(numbers))]
        chances = np.array([each.chance for each in clues.suspects])
        self.chances = sums(np.array(self.numbers), chances, len(numbers))
        self.matchups: list[Matchup] = []
        self.starts: list[Position] = []
        told = []
        with progress("Solving each candidate", len(numbers)) as advance:
            for suspect in self.suspects:
                matchup, start = known.of(clues, suspect)
                if len(numbers) > 1:
                    _refuse_stall(matchup.contest, start)
                self.matchups.append(matchup)
                self.starts.append(start)
                told.append(matchup.solved.value(start))
                advance(1)
        self.told = np.array(told)  # YOU's score against each, if he is known

    @cached_property
    def layout(self) -> JointLayout:
        contests = [matchup.contest for matchup in self.matchups]
        seats = zip(contests, sights(self.suspects, contests), self.starts, strict=True)
        return join([Seat(*seat) for seat in seats])

    def values(self, scores: list[Floats] | None = None) -> Floats:
        """[board, slot]: each one's known-foe values, or his own [board, phase] `scores`."""
        layout = self.layout
        values = np.empty((len(layout.boards), len(layout.phases)))
        for k, matchup in enumerate(self.matchups):
            slots = np.flatnonzero(layout.joint.slots[:, CANDIDATE] == k)
            boards, last = layout.boards[:, k, None], matchup.contest.boards - 1
            places = boards.clip(max=last), layout.phases[slots]
            going = scores[k][places] if scores else matchup.solved.values_at(*places)
            ended = worths(matchup.contest)[(boards - last - 1).clip(0)]
            values[:, slots] = np.where(boards <= last, going, ended)
        return values


def _key(suspect: Suspect) -> Hashable:
    return suspect.likeness, tuple(suspect.state.items())


def _has(contest: Contest, suspect: Suspect) -> bool:
    try:
        suspect.referee.locate(contest, suspect.state)
    except SizeupError:
        return False
    return True


def _refuse_stall(contest: Contest, start: Position) -> None:
    stays = contest.after[start.board, contest.outcomes.event] == start.board
    if np.logical_and.reduceat(stays, contest.outcomes.starts[:-1]).any():
        raise SizeupError(
            "under these rules both fighters can go unhurt for certain, so an unknown foe needs a"
            " limit, such as --rule turns=20."
        )
