"""The tables that a solver reads. Every contest, whatever its rules, takes this one form.

A position is a board and a phase. The board is the scoreboard: wounds, a tally, the turn. The
phase is what shapes the choice: who sees, banks, posture. Rows and scores are YOU's; columns are
the FOE's, who wants the score low.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing, look_up

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Bools: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]
Move: TypeAlias = Hashable
"""Anything that a fighter can pick. `str(move)` is how it is written."""

_OWNERS = ("your ", "foe's ")


class Side(IntEnum):
    """YOU, whose score is counted, or the FOE."""

    YOU = 0
    FOE = 1

    @property
    def other(self) -> Side:
        return Side.YOU if self else Side.FOE


class Position(NamedTuple):
    """A board and a phase, by their numbers."""

    board: int
    phase: int


class Ending(NamedTuple):
    """One way for the contest to end: its worth and result for YOU, and a word for how."""

    worth: float
    result: Literal["win", "draw", "loss"]
    how: str = ""


ENDLESS = Ending(0.5, "draw", "endless")


class Size(NamedTuple):
    """How much there is to solve, known before anything is built."""

    boards: int
    phases: int
    events: int
    cells: int  # of all the phases' tables, added
    outcomes: int  # in the shared pool
    slowness: float = 1  # how many times longer a board may take, where the rules reward stalling
    parts: tuple[Size, ...] = ()  # where each board occurs with only some of the phases

    @staticmethod
    def of_parts(parts: Sequence[Size]) -> Size:
        """Parts that are solved one after another, so that their costs add up."""
        boards, phases, events, cells, outcomes, slowness, _ = zip(*parts, strict=True)
        added = sum(boards), sum(phases), max(events), sum(cells), sum(outcomes)
        return Size(*added, max(slowness), tuple(parts))

    def of_one_turn(self) -> Size:
        """The size of one of its phases, on one board."""
        return Size(1, 1, self.events, self.cells // self.phases, self.outcomes)

    @property
    def positions(self) -> int:
        return sum(part.positions for part in self.parts) or self.boards * self.phases


class Part(NamedTuple):
    """Boards that occur with just these phases. Neighbouring phases take the least room."""

    boards: Ints | Sequence[int]
    phases: Ints | Sequence[int]
    # By a phase that play names as it comes from another part: the phase here that it takes up.
    entry: Mapping[int, int] = {}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What can come of each pair of moves. Cell `c` owns entries `starts[c]:starts[c + 1]`.

    Its chances are above 0 and add up to 1. Turns share one pool, so that banked phases, which
    differ only in what is affordable, store a cell once.
    """

    starts: Ints
    chance: Floats
    event: Ints
    phase: Ints

    def entries(self, cell: int) -> range:
        """The places of a cell's outcomes."""
        return range(self.starts[cell], self.starts[cell + 1])


@dataclass(frozen=True, eq=False)
class Turn:
    """One phase's table. It is built once and serves every board."""

    rows: Ints  # indices into Contest.moves[YOU], best liked first; a referee's are rising
    columns: Ints  # the same for the FOE
    cells: Ints  # [row, column]: which cell of Contest.outcomes
    sees: Side | None = None  # who chooses second, knowing the other's move
    length: float = 1.0  # how much of a turn passes; 0 for a coin toss
    asks: tuple[str, str] = ("maneuver", "maneuver")  # what each side picks; "" if he only waits

    def options(self, side: Side) -> Ints:
        return self.columns if side else self.rows


@dataclass(frozen=True, eq=False)
class Gauge:
    """Something that a player can read off the table, such as his wounds or his bank."""

    label: str  # as said to YOU: "your damage"
    readings: Ints  # one for each board, or one for each phase
    words: tuple[str, ...] = ()  # names of the readings 0, 1, ..., where they are not amounts

    @property
    def owner(self) -> Side | None:
        """Whose it is, if its label starts with `your` or `foe's`."""
        return next((side for side in Side if self.label.startswith(_OWNERS[side])), None)

    @property
    def noun(self) -> str:
        """Its label, less `your` or `foe's`."""
        return self.label if self.owner is None else self.label.removeprefix(_OWNERS[self.owner])

    def shown(self, reading: int) -> int | str:
        """A reading as people are shown it: its word, or its amount."""
        return self.words[reading] if self.words else reading

    def phrase(self, reading: int) -> str:
        """`your damage 12`, or `who sees: foe`."""
        return f"{self.label}: {self.words[reading]}" if self.words else f"{self.label} {reading}"


class Layout(Protocol):
    """What a rule system remembers of how it numbered a contest's boards and phases."""

    def locate(self, readings: Mapping[str, int]) -> Position | None:
        """The position with these readings, found with no search; None if there is none."""


@dataclass(frozen=True, eq=False)
class Contest:
    """A whole contest between two sides, as tables."""

    moves: tuple[tuple[Move, ...], tuple[Move, ...]]  # each side's, best liked first
    turns: tuple[Turn, ...]  # one for each phase
    outcomes: Outcomes
    after: Ints  # [board, event]: this board, a later one, or `boards + k` for ending k
    endings: tuple[Ending, ...]
    start: Position
    board_gauges: Mapping[str, Gauge]
    phase_gauges: Mapping[str, Gauge]
    # The rules' own way to fill in the gauges that a question leaves out.
    finder: Callable[[Contest, Mapping[str, object]], Position] | None = None
    # The positions that occur, with all that can follow them; by default, every pair. No board is
    # in two parts.
    parts: tuple[Part, ...] = ()
    endless: Ending = ENDLESS  # what comes of play that never ends
    layout: Layout | None = None

    @staticmethod
    def of_one_turn(
        moves: tuple[tuple[Move, ...], tuple[Move, ...]],
        turns: tuple[Turn, ...],
        outcomes: Outcomes,
        margins: Sequence[float],
    ) -> Contest:
        """A game that is scored in points: each event ends it, and is worth its margin."""
        after = np.arange(1, len(margins) + 1, dtype=np.int32)[None]
        results: tuple[Literal["win", "draw", "loss"], ...] = ("loss", "draw", "win")
        endings = tuple(Ending(float(n), results[int(np.sign(n)) + 1]) for n in margins)
        return Contest(moves, turns, outcomes, after, endings, Position(0, 0), {}, {})

    def __repr__(self) -> str:
        return f"<Contest of {self.boards:,} boards and {self.phases:,} phases>"

    @property
    def boards(self) -> int:
        return len(self.after)

    @property
    def phases(self) -> int:
        return len(self.turns)

    @property
    def size(self) -> Size:
        """How large it is."""
        cells = sum(turn.cells.size for turn in self.turns)
        whole = Size(
            self.boards, self.phases, self.after.shape[1], cells, len(self.outcomes.chance)
        )
        sizes, parts = np.array([turn.cells.size for turn in self.turns]), []
        for part in self.parts:
            own = int(sizes.take(part.phases).sum())
            outcomes = whole.outcomes * own // cells
            parts.append(Size(len(part.boards), len(part.phases), whole.events, own, outcomes))
        return whole._replace(parts=tuple(parts))

    @cached_property
    def _part_of(self) -> Mapping[int, Part]:
        return {board: part for part in self.parts for board in np.asarray(part.boards).tolist()}

    def holds(self, position: Position) -> bool:
        """Whether the position is among those that the parts list."""
        part = self._part_of.get(position.board)
        return position.phase in part.phases if part else not self.parts

    def entered(self, board: int, phase: int) -> Position:
        """The position that play takes up when an outcome names this phase on this board."""
        part = self._part_of.get(board)
        return Position(board, part.entry.get(phase, phase) if part else phase)

    def boards_with(self, phase: int) -> Ints:
        """The boards that a phase occurs on."""
        own = [part.boards for part in self.parts if phase in part.phases]
        boards = np.concatenate([[], *own]) if self.parts else np.arange(self.boards)
        return np.sort(boards).astype(np.int32)

    @cached_property
    def gauges(self) -> Mapping[str, Gauge]:
        """The gauges of the board and of the phase, by their keys."""
        return {**self.board_gauges, **self.phase_gauges}

    def options(self, side: Side, phase: int) -> list[Move]:
        """What a side may play in a phase, in the order of its table."""
        return [self.moves[side][index] for index in self.turns[phase].options(side)]

    def readings(self, position: Position) -> dict[str, int]:
        """What every gauge shows at a position."""
        return {
            key: int(gauge.readings[position.board if key in self.board_gauges else position.phase])
            for key, gauge in self.gauges.items()
        }

    def shown(self, position: Position) -> dict[str, int | str]:
        """The readings as `position` takes them, with words where a gauge has words."""
        return {key: self.gauges[key].shown(n) for key, n in self.readings(position).items()}

    def describe(self, position: Position) -> str:
        """A position by how it differs from the start: `your damage 18, foe's damage 12`."""
        start, readings = self.readings(self.start), self.readings(position).items()
        changes = [self.gauges[key].phrase(n) for key, n in readings if n != start[key]]
        return ", ".join(changes) or "the start"

    def distances(self, but: Collection[str]) -> Floats:
        """How far each board is from the start, by all the gauges but some."""
        away = np.zeros(self.boards)
        for key, gauge in self.board_gauges.items():
            if key not in but:
                away += np.abs(gauge.readings - gauge.readings[self.start.board])
        return away

    def position(self, **asked: int | str) -> Position:
        """The position with these readings. Gauges left out are as at the start, or as the rules
        then have them."""
        said = {
            look_up(key, {key: key for key in self.gauges}, "gauge"): (
                reading.name.lower() if isinstance(reading, Side) else reading
            )
            for key, reading in asked.items()
        }
        if self.finder and 0 < len(said) < len(self.gauges):
            return self.finder(self, said)
        readings = self.readings(self.start)
        for key, reading in said.items():
            words = {word: n for n, word in enumerate(self.gauges[key].words)}
            if not (words or isinstance(reading, Real | np.bool_)):
                raise SizeupError(f"{key} must be a whole number, not {reading!r}.")
            readings[key] = look_up(reading, words, key) if isinstance(reading, str) else reading
        boards, phases = self._fits(readings)
        if self.finder or len(boards) == len(phases) == 1:
            return Position(boards[0], phases[0])
        what, count, gauges = "board", len(boards), self.board_gauges
        if count == 1:
            what, count, gauges = "phase", len(phases), self.phase_gauges
        shown = [f"{key} {self.gauges[key].shown(readings[key])}" for key in gauges or said]
        raise SizeupError(
            f"{listing(shown, 'and')} fits {count:,} {what}s."
            f" Add a gauge to {what}_gauges that tells them apart."
        )

    def locate(self, readings: Mapping[str, int]) -> Position:
        """The position with just these readings, one for each gauge. Of several, the first."""
        if self.layout and (position := self.layout.locate(readings)):
            return position
        boards, phases = self._fits(readings)
        return Position(boards[0], phases[0])

    def _fits(self, readings: Mapping[str, int]) -> tuple[list[int], list[int]]:
        """The boards that fit, and the first one's phases. What occurs goes before what does not,
        and then the start's board or phase before any other."""
        boards = _find(self.board_gauges, readings, self.boards)
        phases = _find(self.phase_gauges, readings, self.phases)
        held = {
            board: own
            for board in (boards if self.parts else ())
            if board in self._part_of
            and (own := sorted({*phases}.intersection(self._part_of[board].phases)))
        }
        boards = [*held] or boards
        boards = [self.start.board] if self.start.board in boards else boards
        phases = held.get(boards[0], phases)
        return boards, [self.start.phase] if self.start.phase in phases else phases

    def without(self, side: Side, moves: Collection[Move]) -> Contest:
        """The same contest with some moves forbidden, except where nothing else can be played."""
        _check_side(side)
        moves = moves if isinstance(moves, Collection) and not isinstance(moves, str) else [moves]
        own = {str(move): move for move in self.moves[side]}
        banned = {
            own[text] if text in own else look_up(text, own, "move") for text in map(str, moves)
        }
        return self.narrowed(Side(side), lambda move, _: move not in banned)

    def narrowed(self, side: Side, allows: Callable[[Move, int], bool]) -> Contest:
        """The same contest with only the moves allowed in each phase, or all if none is."""

        def narrow(phase: int, turn: Turn) -> Turn:
            kept = np.array([allows(move, phase) for move in self.options(side, phase)])
            if kept.all() or not kept.any():
                return turn
            if side is Side.YOU:
                return replace(turn, rows=turn.rows[kept], cells=turn.cells[kept])
            cells = np.ascontiguousarray(turn.cells[:, kept])
            return replace(turn, columns=turn.columns[kept], cells=cells)

        return replace(self, turns=tuple(narrow(*numbered) for numbered in enumerate(self.turns)))


def _check_side(side: object) -> None:
    if not (isinstance(side, int | np.integer) and side in (Side.YOU, Side.FOE)):
        raise SizeupError(f"a side is Side.YOU or Side.FOE, not {side!r}.")


def _find(gauges: Mapping[str, Gauge], wanted: Mapping[str, int], count: int) -> list[int]:
    """Which of `count` boards, or phases, have the readings wanted. Refuses if none has."""
    fits, met = np.ones(count, dtype=bool), []
    for key, gauge in gauges.items():
        reading = wanted[key]
        fits &= gauge.readings == reading
        met.append(f"{key} {gauge.shown(reading) if reading in gauge.readings else reading}")
        if not fits.any():
            alone = met[-1:] if reading not in gauge.readings else met
            raise SizeupError(f"no play from the start leads to {listing(alone, 'and')}.")
    return np.flatnonzero(fits).tolist()
