"""A one-line sign of life on a terminal, for work that takes over a second. It wipes itself."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

_QUIET_SECONDS = 1.0
_FORM = "{desc} [{bar:24}] {percentage:.0f}% {elapsed_s:.0f} s"


@dataclass
class _Screen:
    """Where progress is shown."""

    bar: Any = None  # the one that has the line now


_screen: ContextVar[_Screen | None] = ContextVar("screen", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Let long work inside show its progress, if stderr is a terminal. Otherwise it is silent."""
    token = _screen.set(_Screen())
    try:
        yield
    finally:
        _screen.reset(token)


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], object]]:
    """Give a function to call with each amount done, out of `total`.

    Only the outermost work shows, and the work inside it keeps its clock running. A single job has
    no progress to show, so it leaves the line to its parts.
    """
    screen = _terminal()
    if screen and screen.bar is not None:
        outer = screen.bar
        yield lambda amount: outer.update(0)
    elif screen and total > 1:
        bar = screen.bar = _line(desc=label, total=total, bar_format=_FORM, delay=_QUIET_SECONDS)
        try:
            yield lambda amount: bar.update(min(amount, total - bar.n))
        finally:
            screen.bar = None
            bar.close()
    else:
        yield lambda amount: None


@contextmanager
def waiting(label: str, shown: bool = True) -> Iterator[None]:
    """Say at once, on a line of its own, why there is a long wait that has no steps to count."""
    if shown and _terminal():
        with _line(desc=label, bar_format="{desc}..."):
            yield
    else:
        yield


def _terminal() -> _Screen | None:
    """The screen, if progress is wanted and someone can see it."""
    return _screen.get() if sys.stderr and sys.stderr.isatty() else None


def _line(**look: Any) -> Any:
    """A tqdm bar that leaves nothing behind when it is closed."""
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own lock is between processes, and starts one on macOS
    # The size is given because some terminals report none, and would get no bar.
    return tqdm(leave=False, miniters=0, ascii=".#", ncols=79, nrows=24, **look)
