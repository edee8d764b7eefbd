"""Make a Contest from plain functions over boards and phases of your own choosing.

Boards, phases, events and moves may be any hashable values. Only what can be reached is built.
"""

import inspect
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from payoffs.contest.contest import (
    ENDLESS,
    Contest,
    Ending,
    Gauge,
    Ints,
    Move,
    Outcomes,
    Position,
    Side,
    Turn,
)
from payoffs.contest.parts import pruned
from payoffs.text.errors import SizeupError

B = TypeVar("B", bound=Hashable)  # a board
P = TypeVar("P", bound=Hashable)  # a phase
E = TypeVar("E", bound=Hashable)  # an event
T = TypeVar("T", bound=Hashable)
Gauges: TypeAlias = Mapping[str, Callable[[T], int | str]]

_ROUNDING = 1e-9
_NUMBERS, _ROWS = (float, int, Real, Decimal, np.bool_), (tuple, list)


class Choice(NamedTuple):
    """What the two sides may play in a phase, best liked first."""

    you: Sequence[Move]
    foe: Sequence[Move]
    sees: Side | None = None  # who chooses second, knowing the other's move
    length: float = 1.0  # how much of a turn passes
    asks: tuple[str, str] = ("maneuver", "maneuver")  # what each side picks; "" if he only waits


class Explored(NamedTuple, Generic[P, E]):
    """The half of a Contest that knows nothing of boards."""

    phases: list[P]  # the starts come first
    events: list[E]
    moves: tuple[tuple[Move, ...], tuple[Move, ...]]
    turns: tuple[Turn, ...]
    outcomes: Outcomes


def build_contest(
    *,
    board: B,
    phase: P,
    choice: Callable[[P], Choice],
    outcomes: Callable[[P, Any, Any], Iterable[tuple[float, E, P]]],
    after: Callable[[B, E], B | Ending],
    board_gauges: Gauges[B] | None = None,
    phase_gauges: Gauges[P] | None = None,
    limit: int = 100_000,
    endless: float | Ending | None = None,
) -> Contest:
    """The contest that starts from a board and a phase.

    `choice(phase)` says what each side may play. `outcomes(phase, your_move, foe_move)` gives each
    (chance, event, next phase). `after(board, event)` gives the same board, a later one or an
    Ending. A gauge reads a whole number or a word off a board or a phase. More than `limit`
    boards or phases is taken for a contest without an end.

    Play that never ends is a draw, worth `endless`: by default what the contest's draws are worth,
    or else halfway between its best and worst endings.
    """
    _check_function("choice", choice, "phase")
    _check_function("outcomes", outcomes, "phase", "your move", "foe's move")
    _check_function("after", after, "board", "event")
    for name, given in {"board_gauges": board_gauges, "phase_gauges": phase_gauges}.items():
        _check(isinstance(given or {}, Mapping), name, given, "a dict of functions, by name")
    _check(_is_number(limit), "limit", limit, "a number")
    if shared := sorted((board_gauges or {}).keys() & (phase_gauges or {}).keys()):
        raise SizeupError(f"{shared[0]!r} is both a board gauge and a phase gauge. Rename one.")
    found = explore([phase], choice, outcomes, limit=limit)
    boards, endings, table = _explore_boards(board, found.events, after, limit)
    contest = Contest(
        moves=found.moves,
        turns=found.turns,
        outcomes=found.outcomes,
        after=table,
        endings=endings,
        start=Position(0, 0),
        board_gauges=_gauges(board_gauges or {}, boards),
        phase_gauges=_gauges(phase_gauges or {}, found.phases),
        endless=_endless(endless, endings),
    )
    return pruned(contest)


def explore(
    starts: Iterable[P],
    choice: Callable[[P], Choice],
    outcomes: Callable[[P, Any, Any], Iterable[tuple[float, E, P]]],
    moves: tuple[Iterable[Move], Iterable[Move]] = ((), ()),
    limit: int = 100_000,
) -> Explored[P, E]:
    """Every phase that can follow the starts, with its table.

    `moves` fixes the moves' order for all phases; without it, each phase keeps its own.
    """
    phases, events = _Numbering("phase", starts), _Numbering[E]("event")
    known = _Numbering("move", moves[0]), _Numbering("move", moves[1])
    ordered = [sorted if own else list for own in known]
    turns, ends, chances, happenings, following = [], [0], [], [], []
    for phase in phases.order:  # grows as phases are found
        _check_count(phases.order, "phases", limit)
        offer = _checked_choice(choice(phase), phase)
        rows = ordered[0](_options(known[0], offer.you, Side.YOU, phase))
        columns = ordered[1](_options(known[1], offer.foe, Side.FOE, phase))
        first = len(ends) - 1
        for yours in (known[0].order[row] for row in rows):
            for his in (known[1].order[column] for column in columns):
                for chance, event, later in _checked(
                    outcomes(phase, yours, his), phase, yours, his
                ):
                    if chance:
                        chances.append(float(chance))
                        happenings.append(events.number(event))
                        following.append(phases.number(later))
                _check_chances(chances[ends[-1] :], phase, yours, his)
                ends.append(len(chances))
        cells = np.arange(first, len(ends) - 1, dtype=np.int32).reshape(len(rows), -1)
        sees = None if offer.sees is None else Side(offer.sees)
        turns.append(Turn(_ints(rows), _ints(columns), cells, sees, offer.length, offer.asks))
    pool = Outcomes(_ints(ends), np.array(chances, float), _ints(happenings), _ints(following))
    listed = tuple(known[0].order), tuple(known[1].order)
    return Explored(phases.order, events.order, listed, tuple(turns), pool)


class Numbering(dict[T, int]):
    """Numbers things in the order in which they are first looked up."""

    def __init__(self, first: Iterable[T] = ()) -> None:
        self.order = list(dict.fromkeys(first))
        super().__init__((thing, number) for number, thing in enumerate(self.order))

    def __missing__(self, thing: T) -> int:
        number = self[thing] = len(self.order)
        self.order.append(thing)
        return number


class _Numbering(dict[T, int]):
    """Numbers things in the order in which they are first looked up."""

    def __init__(self, what: str, first: Iterable[T] = ()) -> None:
        self.what, self.order = what, list[T]()
        for thing in first:
            self.number(thing)

    def number(self, thing: T) -> int:
        try:
            number = self.setdefault(thing, len(self.order))
        except TypeError:
            raise SizeupError(
                f"the {self.what} {thing!r} is not hashable. Use tuples for lists, and frozensets"
                " for sets."
            ) from None
        if number == len(self.order):
            self.order.append(thing)
        return number


def _check(holds: bool, what: str, given: object, wanted: str) -> None:
    if not holds:
        raise SizeupError(f"{what} must be {wanted}, not {given!r}.")


def _check_function(name: str, given: Any, *takes: str) -> None:
    try:
        with suppress(ValueError):  # some built-in functions do not tell what they take
            inspect.signature(given, follow_wrapped=False).bind(*takes)
    except TypeError:
        raise SizeupError(
            f"{name} must be a function of ({', '.join(takes)}), not {given!r}."
        ) from None


def _is_number(thing: object) -> bool:
    return isinstance(thing, _NUMBERS)


def _checked_choice(offer: Choice, phase: P) -> Choice:
    if not isinstance(offer, Choice):
        raise SizeupError(
            f"choice({phase!r}) must be a Choice(you=[...], foe=[...]), not {offer!r}."
        )
    sees, length, asks = offer[2:]
    seer = sees is None or (isinstance(sees, int | np.integer) and sees in (0, 1))
    _check(seer, "a Choice's sees", sees, "Side.YOU, Side.FOE or None")
    _check(_is_number(length) and 0 <= length < math.inf, "a Choice's length", length, "0 or more")
    two = isinstance(asks, _ROWS) and len(asks) == 2
    _check(two and all(isinstance(ask, str) for ask in asks), "a Choice's asks", asks, "two words")
    return offer._replace(length=float(length))


def _checked(found: Iterable[tuple[float, E, P]], *asked: object) -> list[tuple[float, E, P]]:
    listed: list[Any] = list(found) if hasattr(found, "__iter__") else [found]
    for each in listed:
        if not (isinstance(each, _ROWS) and len(each) == 3 and isinstance(each[0], _NUMBERS)):
            raise SizeupError(
                f"outcomes{asked!r} must give a list of (chance, event, next phase),"
                f" but it gave {each!r}{' in its list' * (each is not found)}."
            )
    return listed


def _check_ending(ending: Ending) -> Ending:
    worth, result, how = ending
    if not (_is_number(worth) and math.isfinite(worth) and result in ("win", "draw", "loss")):
        raise SizeupError(f"{ending!r} needs a finite worth, then 'win', 'draw' or 'loss'.")
    return Ending(float(worth), result, how)


def _endless(given: float | Ending | None, endings: Sequence[Ending]) -> Ending:
    if isinstance(given, Ending):
        return _check_ending(given)
    if given is None:
        worths = [e.worth for e in endings if e.result == "draw"] or [e.worth for e in endings]
        if len({ending.result for ending in endings}) == 1 and endings[0].result != "draw":
            # Only one side can win. Take the usual scale that fits: 0 to 1, or else about 0.
            worths = [0.5 if min(worths) >= 0 and max(worths) <= 1 else 0.0]
        given = (min(worths) + max(worths)) / 2
    _check(_is_number(given) and math.isfinite(given), "endless", given, "a finite worth")
    return ENDLESS._replace(worth=float(given))


def _ints(numbers: Sequence[object]) -> Ints:
    return np.array(numbers, dtype=np.int32)


def _options(known: _Numbering[Move], moves: Sequence[Move], side: Side, phase: P) -> list[int]:
    if isinstance(moves, str) or not isinstance(moves, Collection) or not len(moves):
        raise SizeupError(
            f"in phase {phase!r}, {side.name} needs a list of at least one move, not {moves!r}."
            " Give a side that only waits a single move, such as ['wait']."
        )
    return list(dict.fromkeys(map(known.number, moves)))


def _check_chances(chances: list[float], phase: P, yours: Move, his: Move) -> None:
    if not abs(sum(chances) - 1) <= _ROUNDING:
        fault = f"add up to {float(sum(chances)):.10g}, not 1"
    elif min(chances) < 0:
        fault = f"include {float(min(chances)):.10g}, which is below 0"
    else:
        return
    raise SizeupError(f"in phase {phase!r}, the chances of {yours} against {his} {fault}.")


def _check_count(found: Sequence[object], what: str, limit: int) -> None:
    if len(found) > limit:
        raise SizeupError(
            f"more than {limit:,} {what} can be reached, such as {found[-1]!r}."
            " Cap whatever keeps growing, or raise the limit."
        )


class _Boards(NamedTuple, Generic[B]):
    boards: list[B]
    endings: tuple[Ending, ...]
    after: Ints


def _explore_boards(
    start: B, events: Sequence[E], after: Callable[[B, E], B | Ending], limit: int
) -> _Boards[B]:
    # Endings are numbered apart: an Ending is a tuple, and could equal somebody's board.
    boards, endings = _Numbering("board", [start]), _Numbering[Ending]("ending")
    rows = []
    for board in boards.order:  # grows as boards are found
        _check_count(boards.order, "boards", limit)
        try:
            ahead = [after(board, event) for event in events]
        except (TypeError, AttributeError) as error:
            if board is not None:
                raise
            raise SizeupError("after(board, event) gave None, not a board or an Ending.") from error
        rows.append(
            [~endings.number(to) if isinstance(to, Ending) else boards.number(to) for to in ahead]
        )
    if not endings:
        raise SizeupError("the contest never ends: after(board, event) gives no Ending.")
    order = _forwards(rows, boards.order)
    table, places = _ints(rows)[order], np.argsort(order)
    table = np.where(table < 0, len(order) + ~table, places[np.maximum(table, 0)])
    return _Boards(
        [boards.order[n] for n in order], tuple(map(_check_ending, endings)), table.astype(np.int32)
    )


def _forwards(rows: list[list[int]], boards: Sequence[B]) -> list[int]:
    """The boards' numbers, each before all that it leads to."""
    later = {n: {to for to in row if to >= 0 and to != n} for n, row in enumerate(rows)}
    try:
        return list(TopologicalSorter(later).static_order())[::-1]
    except CycleError as error:
        circle = [repr(boards[n]) for n in reversed(error.args[1])]
        path = circle if len(circle) <= 6 else [*circle[:3], "...", *circle[-2:]]
        raise SizeupError(
            f"boards must never go back, but these do: {' -> '.join(path)}."
            " Keep what can return in the phase, or count the turns on the board."
        ) from None


def _gauges(readers: Gauges[T], things: Sequence[T]) -> dict[str, Gauge]:
    gauges = {}
    for key, read in readers.items():
        _check(callable(read) and isinstance(key, str), f"the gauge {key!r}", read, "a function")
        readings, label = [read(thing) for thing in things], key.replace("_", " ")
        if all(isinstance(reading, int | np.integer | np.bool_) for reading in readings):
            widest = max(readings, key=lambda reading: abs(int(reading)))
            _check(abs(int(widest)) < 2**31, f"the gauge {key!r}", widest, "within 2 billion")
            gauges[key] = Gauge(label, _ints(readings))
        elif all(isinstance(reading, str) for reading in readings):
            words = _Numbering("reading", map(str, readings))
            gauges[key] = Gauge(label, _ints([words[str(r)] for r in readings]), tuple(words))
        else:
            raise SizeupError(f"the gauge {key!r} must always give a whole number, or always text.")
    return gauges
