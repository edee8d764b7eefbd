"""What a contest would take to solve, judged from its size before anything is built."""

from typing import NamedTuple

from payoffs.contest.contest import Size
from payoffs.text.errors import SizeupError
from solver.matrix.certificate import Engine

_MOST_SECONDS = 300
_MOST_BYTES = 2 * 2**30
_LIBRARIES = 135e6  # bytes


class Estimate(NamedTuple):
    seconds: float
    bytes: float


def estimate(size: Size, engine: Engine = "fast") -> Estimate:
    """Roughly what one solve takes on one core of a laptop, with its tables."""
    seconds = sum(_seconds(part, engine) for part in size.parts or [size])
    per_cell = 40 if engine == "fast" else 60
    tables = (60 + 5 * size.events) * size.boards + per_cell * size.cells + 100 * size.outcomes
    return Estimate(seconds, _LIBRARIES + 50 * size.positions + 3_000 * size.phases + tables)


def _seconds(size: Size, engine: Engine) -> float:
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
    """Following best play takes a call for each phase in each turn, and meets few positions."""
    calls = sum(p.phases * p.boards**0.25 * min(p.slowness, 12) for p in size.parts or [size])
    return float(0.04 + 1e-3 * calls + 9e-7 * min(size.positions, 200_000))


def check_size(
    size: Size, engine: Engine = "fast", solves: int = 1, shrink: str = "", sweeps: int = 0
) -> None:
    """Refuse work past about 2 GiB or five minutes. `shrink` says what to make smaller.

    A sweep works out every cell of every position, as a best response does and a solve does not.
    """
    each = estimate(size, engine)
    seconds = (
        each.seconds * solves
        + odds_seconds(size) * bool(solves)
        + _sweep_seconds(size, engine) * sweeps
    )
    if seconds <= _MOST_SECONDS and each.bytes <= _MOST_BYTES:
        return
    needs = [f"about {_duration(seconds)}"] if seconds > _MOST_SECONDS else []
    if each.bytes > _MOST_BYTES:
        needs.append(f"about {each.bytes / 2**30:,.1f} GiB of memory")
    remedy = shrink.rstrip(".") or "Make it smaller"
    raise SizeupError(
        f"this is too large: {size.positions:,} positions"
        f"{f', solved {solves:,} times,' if solves > 1 else ''} would take {' and '.join(needs)}. "
        f"{remedy[0].upper()}{remedy[1:]}, or go on with --no-limit."
    )


def _sweep_seconds(size: Size, engine: Engine) -> float:
    per_cell = 6e-9 if engine == "fast" else 5e-8
    return sum(p.boards * (per_cell * p.cells + 3e-7 * p.phases) for p in size.parts or [size])


def _duration(seconds: float) -> str:
    for unit, length in (("years", 365 * 86400), ("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds / 60:.0f} minutes"
