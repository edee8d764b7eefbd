"""Make a Contest from plain functions over boards and phases of your own choosing.

Boards, phases, events and moves may be any hashable values. Only what can be reached is built.
A rule system that lays out its own boards uses just `explore`, for the phases.
"""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import chain, compress, product
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from payoffs.contest.contest import (
    ENDLESS,
    Contest,
    Ending,
    Floats,
    Gauge,
    Ints,
    Move,
    Numbers,
    Outcomes,
    Part,
    Position,
    Side,
    Turn,
)
from payoffs.text.errors import SizeupError

B = TypeVar("B", bound=Hashable)  # a board
P = TypeVar("P", bound=Hashable)  # a phase
E = TypeVar("E", bound=Hashable)  # an event
T = TypeVar("T", bound=Hashable)
Gauges: TypeAlias = Mapping[str, Callable[[T], int | str]]

Phases: TypeAlias = frozenset[int]

_ROUNDING = 1e-9
_NUMBERS = (float, int, Real, Decimal, np.bool_)
_ROWS = (tuple, list)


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


class Numbering(dict[T, int]):
    """Numbers things in the order in which they are first looked up."""

    def __init__(self, first: Iterable[T] = ()) -> None:
        self.order: list[T] = []
        self.add(first)

    def __missing__(self, thing: T) -> int:
        number = self[thing] = len(self.order)
        self.order.append(thing)
        return number

    def add(self, things: Iterable[T]) -> list[int]:
        """The number of each thing, whether it is new or not."""
        return list(map(self.__getitem__, things))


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
    try:
        found = explore([phase], choice, outcomes, limit=limit)
        boards, endings, table = _explore_boards(board, found.events, after, limit)
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise SizeupError(
            f"a board, phase, event or move is not hashable ({error}). Use tuples for lists, and"
            " frozensets for sets."
        ) from error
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


# The phases


def explore(
    starts: Iterable[P],
    choice: Callable[[P], Choice],
    outcomes: Callable[[P, Any, Any], Iterable[tuple[float, E, P]]],
    moves: tuple[Iterable[Move], Iterable[Move]] | None = None,
    limit: int = 100_000,
) -> Explored[P, E]:
    """Every phase that can follow the starts, with its table.

    `moves` fixes the moves' order for all phases; without it, each phase keeps its own.
    """
    phases, events = Numbering(starts), Numbering[E]()
    known = [Numbering(own) for own in moves or ((), ())]
    offers: list[tuple[Choice, list[int], list[int]]] = []
    counts: list[int] = []  # of each cell's outcomes
    chances: list[float] = []
    happenings: list[int] = []  # these two leave out what has no chance
    following: list[int] = []
    # A whole phase is read at once, since a large contest has too many outcomes to take singly.
    for phase in phases.order:  # grows as phases are found
        _check_count(phases.order, "phases", limit)
        offer = _checked_choice(choice(phase), phase)
        rows = _options(known[Side.YOU], offer.you, Side.YOU, phase)
        columns = _options(known[Side.FOE], offer.foe, Side.FOE, phase)
        if moves:
            rows, columns = sorted(rows), sorted(columns)
        offers.append((offer, rows, columns))
        you, foe = [known[0].order[n] for n in rows], [known[1].order[n] for n in columns]
        cells: list[Any] = [outcomes(phase, yours, his) for yours in you for his in foe]
        if set(map(type, cells)) != {list}:
            cells = [list(cell) if isinstance(cell, Iterable) else [cell] for cell in cells]
        own_chances, own_events, own_phases = _columns(cells, phase, you, foe)
        counts += map(len, cells)
        chances += own_chances
        happenings += events.add(compress(own_events, own_chances))
        following += phases.add(compress(own_phases, own_chances))

    listed = tuple(known[0].order), tuple(known[1].order)
    turns, chance = _turns(offers), np.array(chances, float)
    cell_of = np.repeat(np.arange(len(counts)), counts)
    _check_chances(chance, cell_of, turns, phases.order, listed)
    ends = np.bincount(cell_of[chance > 0]).cumsum()
    firsts = np.concatenate([[0], ends]).astype(np.int32)
    pool = Outcomes(firsts, chance[chance > 0], _ints(happenings), _ints(following))
    return Explored(phases.order, events.order, listed, turns, pool)


def _options(known: Numbering[Move], moves: Sequence[Move], side: Side, phase: P) -> list[int]:
    """The numbers of the moves that a side is offered, each once."""
    if isinstance(moves, str) or not isinstance(moves, Collection) or not len(moves):
        raise SizeupError(
            f"in phase {phase!r}, {side.name} needs a list of at least one move, not {moves!r}."
            " Give a side that only waits a single move, such as ['wait']."
        )
    return list(dict.fromkeys(known.add(moves)))


def _columns(
    cells: list[list[Any]], phase: P, you: list[Move], foe: list[Move]
) -> tuple[tuple[Any, ...], ...]:
    """The chances, the events and the next phases in the cells of one table."""
    with suppress(TypeError, ValueError):
        chances, events, phases = zip(*chain.from_iterable(cells), strict=True)
        if all(issubclass(kind, _NUMBERS) for kind in set(map(type, chances))):
            return chances, events, phases
    for cell, moves in zip(cells, product(you, foe), strict=True):
        for each in cell:
            if not (isinstance(each, _ROWS) and len(each) == 3 and _is_number(each[0])):
                raise SizeupError(
                    f"outcomes{(phase, *moves)!r} must give a list of (chance, event, next phase),"
                    f" but it gave {each!r}{'' if each is None else ' in its list'}."
                )
    return (), (), ()  # every cell is empty, which the check of the chances will tell


def _turns(offers: list[tuple[Choice, list[int], list[int]]]) -> tuple[Turn, ...]:
    """Each phase's table, whose cells follow those of the phase before."""
    turns, first = [], 0
    for offer, rows, columns in offers:
        stop = first + len(rows) * len(columns)
        cells = np.arange(first, stop, dtype=np.int32).reshape(len(rows), -1)
        sees = None if offer.sees is None else Side(offer.sees)
        turns.append(
            Turn(_ints(rows), _ints(columns), cells, sees, float(offer.length), offer.asks)
        )
        first = stop
    return tuple(turns)


# The boards


def _explore_boards(
    start: B, events: Sequence[E], after: Callable[[B, E], B | Ending], limit: int
) -> tuple[list[B], tuple[Ending, ...], Ints]:
    """Every board that can follow the start, the endings, and `Contest.after`."""
    # Endings are numbered apart, from -1 down: an Ending is a tuple, and could equal a board.
    boards, endings = Numbering([start]), Numbering[Ending]()
    rows = []
    for board in boards.order:  # grows as boards are found
        _check_count(boards.order, "boards", limit)
        try:
            ahead = [after(board, event) for event in events]
        except (TypeError, AttributeError) as error:
            if board is not None:
                raise
            raise SizeupError("after(board, event) gave None, not a board or an Ending.") from error
        rows.append([~endings[to] if isinstance(to, Ending) else boards[to] for to in ahead])
    if not endings:
        raise SizeupError("the contest never ends: after(board, event) gives no Ending.")
    order = _forwards(rows, boards.order)
    table, places = _ints(rows)[order], np.argsort(order)
    table = np.where(table < 0, len(order) + ~table, places[np.maximum(table, 0)]).astype(np.int32)
    return [boards.order[n] for n in order], tuple(map(_checked_ending, endings)), table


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


def _endless(given: float | Ending | None, endings: Sequence[Ending]) -> Ending:
    """What comes of play that never ends."""
    if isinstance(given, Ending):
        return _checked_ending(given)
    if given is None:
        worths = [e.worth for e in endings if e.result == "draw"] or [e.worth for e in endings]
        if len({ending.result for ending in endings}) == 1 and endings[0].result != "draw":
            # Only one side can win. Take the usual scale that fits: 0 to 1, or else about 0.
            worths = [0.5 if min(worths) >= 0 and max(worths) <= 1 else 0.0]
        given = (min(worths) + max(worths)) / 2
    _check(_is_number(given) and math.isfinite(given), "endless", given, "a finite worth")
    return ENDLESS._replace(worth=float(given))


def _gauges(readers: Gauges[T], things: Sequence[T]) -> dict[str, Gauge]:
    """What each gauge reads on each of some boards, or phases."""
    gauges = {}
    for key, read in readers.items():
        _check(callable(read) and isinstance(key, str), f"the gauge {key!r}", read, "a function")
        readings, label = [read(thing) for thing in things], key.replace("_", " ")
        if all(isinstance(reading, int | np.integer | np.bool_) for reading in readings):
            widest = max(readings, key=lambda reading: abs(int(reading)))
            _check(abs(int(widest)) < 2**31, f"the gauge {key!r}", widest, "within 2 billion")
            gauges[key] = Gauge(label, _ints(readings))
        elif all(isinstance(reading, str) for reading in readings):
            words = Numbering(map(str, readings))
            gauges[key] = Gauge(label, _ints([words[str(r)] for r in readings]), tuple(words))
        else:
            raise SizeupError(f"the gauge {key!r} must always give a whole number, or always text.")
    return gauges


def _ints(numbers: Sequence[object]) -> Ints:
    return np.array(numbers, dtype=np.int32)


# The positions that occur


def pruned(contest: Contest) -> Contest:
    """The same contest, with only the positions that some play can reach from its start.

    Boards on which the same phases occur become one part.
    """
    steps = cache(lambda phase: _steps(contest, phase))

    @cache  # many boards are reached alike
    def spread(arrived: Phases, staying: frozenset[int]) -> tuple[Phases, dict[int, Phases]]:
        """The phases that occur on a board, and by each event that leaves it, those that follow."""
        met, waiting, leaving = set(arrived), list(arrived), defaultdict[int, set[int]](set)
        while waiting:
            for event, later in steps(waiting.pop()):
                if event not in staying:
                    leaving[event].add(later)
                elif later not in met:
                    met.add(later)
                    waiting.append(later)
        return frozenset(met), {event: frozenset(phases) for event, phases in leaving.items()}

    old_parts = {int(board): n for n, part in enumerate(contest.parts) for board in part.boards}
    entries = [*(part.entry for part in contest.parts), {}]  # the last is for a board in none
    arrivals = defaultdict(set, {contest.start.board: {frozenset([contest.start.phase])}})
    alike: dict[tuple[int, Phases], list[int]] = {}
    for board in range(contest.start.board, contest.boards):
        if not (arrived := frozenset().union(*arrivals.pop(board, ()))):
            continue
        old_part, after = old_parts.get(board, -1), contest.after[board].tolist()
        if entry := entries[old_part]:
            arrived = frozenset(entry.get(phase, phase) for phase in arrived)
        staying = frozenset(event for event, later in enumerate(after) if later == board)
        met, leaving = spread(arrived, staying)
        alike.setdefault((old_part, met), []).append(board)
        for event, phases in leaving.items():
            arrivals[after[event]].add(phases)
    parts = tuple(
        Part(boards, sorted(met), {a: b for a, b in entries[old_part].items() if b in met})
        for (old_part, met), boards in alike.items()
    )
    return replace(contest, parts=parts)


def _steps(contest: Contest, phase: int) -> set[tuple[int, int]]:
    """Each event that can happen in a phase, with the phase that then follows."""
    outcomes, cells = contest.outcomes, contest.turns[phase].cells.ravel()
    first = int(cells[0])
    if cells.tolist() == list(range(first, first + len(cells))):  # as the builder lays them out
        own = slice(outcomes.starts[first], outcomes.starts[first + len(cells)])
        return set(zip(outcomes.event[own].tolist(), outcomes.phase[own].tolist(), strict=True))
    counts = outcomes.starts[cells + 1] - outcomes.starts[cells]
    entries = np.repeat(outcomes.starts[cells + 1] - counts.cumsum(), counts)
    entries += np.arange(len(entries))
    return set(zip(outcomes.event[entries].tolist(), outcomes.phase[entries].tolist(), strict=True))


# Mistakes in what the caller's functions give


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
    _, _, sees, length, asks = offer
    is_seer = sees is None or (isinstance(sees, int | np.integer) and sees in (0, 1))
    _check(is_seer, "a Choice's sees", sees, "Side.YOU, Side.FOE or None")
    _check(_is_number(length) and 0 <= length < math.inf, "a Choice's length", length, "0 or more")
    is_pair = isinstance(asks, _ROWS) and len(asks) == 2
    are_words = is_pair and isinstance(asks[0], str) and isinstance(asks[1], str)
    _check(are_words, "a Choice's asks", asks, "two words")
    return offer


def _checked_ending(ending: Ending) -> Ending:
    worth, result, how = ending
    if not (_is_number(worth) and math.isfinite(worth) and result in ("win", "draw", "loss")):
        raise SizeupError(f"{ending!r} needs a finite worth, then 'win', 'draw' or 'loss'.")
    return Ending(float(worth), result, how)


def _check_chances(
    chance: Floats,
    cell_of: Numbers,
    turns: Sequence[Turn],
    phases: Sequence[object],
    moves: tuple[Sequence[Move], Sequence[Move]],
) -> None:
    """Refuse the first cell whose chances do not add up to 1, or include one below 0."""
    sums = np.bincount(cell_of, chance, minlength=turns[-1].cells[-1, -1] + 1)
    is_sound = np.abs(sums - 1) <= _ROUNDING
    if not is_sound.all():
        cell = is_sound.argmin()
        fault = f"add up to {sums[cell]:.10g}, not 1"
    elif chance.min() < 0:
        cell = cell_of[chance.argmin()]
        fault = f"include {chance.min():.10g}, which is below 0"
    else:
        return
    phase, turn = next(each for each in zip(phases, turns, strict=True) if cell in each[1].cells)
    row, column = np.argwhere(turn.cells == cell)[0]
    yours, his = moves[0][turn.rows[row]], moves[1][turn.columns[column]]
    raise SizeupError(f"in phase {phase!r}, the chances of {yours} against {his} {fault}.")


def _check_count(found: Sequence[object], what: str, limit: int) -> None:
    if len(found) > limit:
        raise SizeupError(
            f"more than {limit:,} {what} can be reached, such as {found[-1]!r}."
            " Cap whatever keeps growing, or raise the limit."
        )
