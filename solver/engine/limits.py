"""What a contest would take to solve, judged from its size before anything is built."""

from typing import NamedTuple

from payoffs.contest.contest import Size
from payoffs.text.errors import Message, OptionName, SizeupError
from solver.matrix.reference import Engine

_MOST_SECONDS = 300
_MOST_BYTES = 2 * 2**30
_LIBRARIES = 185e6  # bytes, with numba loaded


class Estimate(NamedTuple):
    """What one solve would take."""

    seconds: float
    bytes: float


def estimate(size: Size, engine: Engine = "fast") -> Estimate:
    """Roughly what one solve takes on one core of a laptop, with its tables."""
    seconds = sum(_seconds(part, engine) for part in size.parts or [size])
    per_cell = 40 if engine == "fast" else 60
    tables = (60 + 5 * size.events) * size.boards + per_cell * size.cells + 100 * size.outcomes
    return Estimate(seconds, _LIBRARIES + 50 * size.positions + 3_000 * size.phases + tables)


def _seconds(size: Size, engine: Engine) -> float:
    """The time to build and solve one part. The factors are fitted: see benchmarks/limits.py."""
    tables = 2e-7 * (size.outcomes + size.cells) + 1.5e-8 * size.boards * size.events
    if engine == "fast":
        # About the rows or columns of all matrices, and more where they are large and so mix.
        lines = size.boards * (size.cells * size.phases) ** 0.6
        solve = 1e-8 * lines * max(1, size.outcomes / size.cells / 4) ** 0.3
        solve += 6e-8 * size.positions
    else:
        # The larger a table, up to a point, the likelier it is to need the LP.
        mixed = min(1.0, size.cells / size.phases / 500) ** 2
        solve = 1e-3 * mixed * size.positions + 5e-8 * size.boards * size.cells
    return float(tables + 1e-4 * size.phases + solve * size.slowness)


def odds_seconds(size: Size) -> float:
    """The time to follow best play: a call for each phase in each turn, at few positions."""
    calls = sum(p.phases * p.boards**0.25 * min(p.slowness, 12) for p in size.parts or [size])
    return float(0.04 + 1e-3 * calls + 9e-7 * min(size.positions, 200_000))


def check_size(
    size: Size,
    engine: Engine = "fast",
    solves: int = 1,
    shrink: str | Message = "",
    sweeps: int = 0,
) -> None:
    """Refuse work past about 2 GiB or five minutes. `shrink` says what to make smaller.

    A sweep works out every cell of every position, as a best response does and a solve does not.
    """
    each = estimate(size, engine)
    seconds = each.seconds * solves + _sweep_seconds(size, engine) * sweeps
    if solves:
        seconds += odds_seconds(size)
    times = f", solved {solves:,} times," if solves > 1 else ""
    check_work(f"{size.positions:,} positions{times}", seconds, shrink, each.bytes)


def check_work(what: str, seconds: float, shrink: str | Message = "", memory: float = 0) -> None:
    """Refuse any work, called `what`, that would take over five minutes or 2 GiB of `memory`."""
    needs = []
    if seconds > _MOST_SECONDS:
        needs.append(f"about {_duration(seconds)}")
    if memory > _MOST_BYTES:
        needs.append(f"about {memory / 2**30:,.1f} GiB of memory")
    if needs:
        raise SizeupError(
            f"this is too large: {what} would take {' and '.join(needs)}. ",
            _capitalised(shrink or "make it smaller"),
            ", or go on with ",
            OptionName("no_limit", True),
            ".",
        )


def _capitalised(words: object) -> object:
    """Words or a Message, fit to start a sentence."""
    if isinstance(words, Message) and words.parts:
        return Message(_capitalised(words.parts[0]), *words.parts[1:])
    return words[:1].upper() + words[1:] if isinstance(words, str) else words


def _sweep_seconds(size: Size, engine: Engine) -> float:
    """The time to work out every cell of every position."""
    per_cell = 6e-9 if engine == "fast" else 5e-8
    return sum(p.boards * (per_cell * p.cells + 3e-7 * p.phases) for p in size.parts or [size])


def _duration(seconds: float) -> str:
    """A long time, in the largest unit that it holds twice."""
    for unit, length in (("years", 365 * 86400), ("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds / 60:.0f} minutes"
