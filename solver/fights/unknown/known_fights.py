"""The candidates' own fights, each solved as if he were known, and the tables that join them."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from payoffs.contest.contest import Contest, Floats, Position
from payoffs.game import Game
from payoffs.positions.clues import Clues, Suspect, sights
from payoffs.text.errors import OptionName, SizeupError
from solver.engine.arrays import sums
from solver.engine.backward_induction import Engine
from solver.engine.layout import worths
from solver.engine.limits import estimate
from solver.fights.exact import ExactFight
from solver.fights.matchup import Matchup
from solver.fights.unknown.joint import JointLayout, Seat, join
from solver.kernels.unknown.tables import CANDIDATE
from solver.progress import progress

MOST_DISTINCT = 60  # a set of them must fit in one integer
_MOST_SECONDS, _MOST_BYTES = 300, 2 * 2**30
_SOLVES, _CELL_SECONDS, _POSITION_BYTES = 4, 2e-8, 250  # for each candidate; measured


class Solutions:
    """The fight against each kind of candidate, kept from one turn to the next."""

    def __init__(self, game: Game, engine: Engine) -> None:
        self._game, self._engine = game, engine
        self._fights: dict[Hashable, ExactFight] = {}

    def of(self, suspect: Suspect) -> ExactFight:
        """The fight against one suspect, if he were known."""
        if suspect.likeness not in self._fights:
            self._fights[suspect.likeness] = ExactFight(self._game, suspect.position, self._engine)
        return self._fights[suspect.likeness]

    def only(self, clues: Clues) -> ExactFight | None:
        """The one fight that is left; None while the suspects differ."""
        if len({_key(suspect) for suspect in clues.suspects}) > 1:
            return None
        return self.of(clues.likeliest)

    def check_size(self, clues: Clues, solves: int, no_limit: bool) -> None:
        """Refuse, before anything is built, what would take over five minutes or 2 GiB."""
        distinct = {_key(suspect): suspect for suspect in clues.suspects}
        if len(distinct) > MOST_DISTINCT:
            raise SizeupError(
                f"this is too large: {len(distinct)} of the candidates differ in ways that matter,"
                f" and {MOST_DISTINCT} is the most, so {clues.guess.narrow}."
            )
        seconds = memory = 0.0
        for suspect in () if no_limit else distinct.values():
            size = suspect.position.referee.size()
            alone, empty = (estimate(s, self._engine) for s in (size, size._replace(boards=0)))
            memory += alone.bytes - empty.bytes + 100 * size.outcomes + 30 * size.cells
            seconds += alone.seconds
            if len(distinct) > 1:
                memory += _POSITION_BYTES * size.positions
                seconds += _SOLVES * alone.seconds + _CELL_SECONDS * size.boards * size.cells
        needs = []
        if seconds * solves > _MOST_SECONDS:
            needs.append(f"about {seconds * solves / 60:,.0f} minutes")
        if memory > _MOST_BYTES:
            needs.append(f"about {memory / 2**30:,.1f} GiB of memory")
        if needs:
            raise SizeupError(
                f"this is too large: {len(clues.suspects)} candidates would take"
                f" {' and '.join(needs)}, so {clues.guess.narrow}. Or"
                f" {clues.referee.shrink()}; or go on with ",
                OptionName("no_limit", True),
                ".",
            )


class KnownFights:
    """The suspects' fights from one position, solved.

    Those who are the same in the fight, as ST 12, HT 10 and ST 10, HT 12, share a number.
    """

    def __init__(self, clues: Clues, solutions: Solutions) -> None:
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
                matchup, start = solutions.of(suspect).find(suspect.position)
                _refuse_stall(matchup.contest, start)
                self.matchups.append(matchup)
                self.starts.append(start)
                told.append(matchup.solved.value(start))
                advance(1)
        self.told = np.array(told)  # YOU's score against each, if he is known

    @cached_property
    def layout(self) -> JointLayout:
        """The one contest that YOU sees."""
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
    """Equal for two suspects against whom the rest of the fight is the same."""
    return suspect.likeness, tuple(suspect.position.state.items())


def _refuse_stall(contest: Contest, start: Position) -> None:
    stays = contest.after[start.board, contest.outcomes.event] == start.board
    if np.logical_and.reduceat(stays, contest.outcomes.starts[:-1]).any():
        raise SizeupError(
            "under these rules both fighters can go unhurt for certain, so an unknown foe needs a"
            " limit, such as ",
            OptionName("rules", {"turns": 20}),
            ".",
        )
