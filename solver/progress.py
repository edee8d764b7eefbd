"""A one-line sign of life for work that takes over a second."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0  # between lines, where a line cannot be redrawn
_WIDTH = 24

_wanted = ContextVar("progress wanted", default=False)
_showing: ContextVar["_Bar | None"] = ContextVar("progress showing", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Let long work inside show its progress on stderr. Otherwise the library is silent."""
    with _set(_wanted, True):
        yield


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Give a function to call with each amount done.

    Only the outermost work shows, and the work inside it keeps its clock running. A single job has
    no progress to show, so it leaves the line to its parts.
    """
    if outer := _showing.get():
        yield lambda amount: outer.advance(0)
    elif not _wanted.get() or total <= 1:
        yield lambda amount: None
    else:
        bar = _Bar(label, total)
        try:
            with _set(_showing, bar):
                yield bar.advance
        finally:
            bar.erase()


@contextmanager
def _set(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


class _Bar:
    def __init__(self, label: str, total: float) -> None:
        self._label, self._total = label, total
        self._done = 0.0
        self._began, self._owner = time.monotonic(), os.getpid()
        self._due = self._began + _QUIET_SECONDS
        self._drawn = 0

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if now < self._due or self._done >= self._total or os.getpid() != self._owner:
            return  # a forked worker inherits the bar, which is not his to draw
        share = self._done / self._total
        percent = f"{int(share * 100)}%"
        if sys.stderr.isatty():
            line = f"{self._label} [{'#' * int(share * _WIDTH):.<{_WIDTH}}] {percent}"
            line += f" {now - self._began:.0f} s"
            self._drawn, self._due = len(line), now + _REDRAW_SECONDS
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        else:
            self._due = now + _LOG_SECONDS
            print(f"{self._label}: {percent}", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._drawn:
            # Two more columns take away the ^C that a terminal echoes.
            print(f"\r{' ' * (self._drawn + 2)}\r", end="", file=sys.stderr, flush=True)
