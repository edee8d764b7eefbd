"""A one-line sign of life for work that takes over a second."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0  # between lines, where a line cannot be redrawn
_WIDTH = 24

_wanted = ContextVar("progress wanted", default=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Let long work inside show its progress on stderr. Otherwise the library is silent."""
    with _wanting(True):
        yield


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Give a function to call with each amount done. Only the outermost work shows."""
    if not _wanted.get():
        yield lambda amount: None
        return
    bar = _Bar(label, total)
    try:
        with _wanting(False):
            yield bar.advance
    finally:
        bar.erase()


@contextmanager
def _wanting(wanted: bool) -> Iterator[None]:
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


class _Bar:
    def __init__(self, label: str, total: float) -> None:
        self._label, self._total = label, total
        self._done = 0.0
        self._due = time.monotonic() + _QUIET_SECONDS
        self._drawn = 0

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if now < self._due or self._done >= self._total:
            return
        share = self._done / self._total
        percent = f"{int(share * 100)}%"
        if sys.stderr.isatty():
            line = f"{self._label} [{'#' * int(share * _WIDTH):.<{_WIDTH}}] {percent}"
            self._drawn, self._due = len(line), now + _REDRAW_SECONDS
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        else:
            self._due = now + _LOG_SECONDS
            print(f"{self._label}: {percent}", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._drawn:
            # Two more columns take away the ^C that a terminal echoes.
            print(f"\r{' ' * (self._drawn + 2)}\r", end="", file=sys.stderr, flush=True)
