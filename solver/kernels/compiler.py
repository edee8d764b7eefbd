"""The decorators for kernels, and the choice between plain Python and machine code.

A small job runs its kernels as Python, which is quicker than loading numba. A larger one uses the
machine code that is in the cache, and a long one compiles the rest, each kernel when it is first
called. A kernel must give the same digits either way, so it does its sums in plain loops.

Compiled, a kernel releases the GIL and keeps IEEE arithmetic: dividing by zero gives inf or nan.
It may index and slice arrays, and take NamedTuples of them, but it cannot allocate or return one:
Python passes in the room to work in. Write `a[:] = b` and `a += b` as loops, which need no copy.
Each new mix of argument types costs another compile, and numba optimises a callee again in each
caller above it, so a long chain of calls down to large code is slow to compile.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from solver.kernels.cache import Entry
from solver.progress import waiting

Function = TypeVar("Function", bound=Callable[..., Any])

# The seconds of plain Python that are put up with, before turning to machine code.
_BEFORE_LOADING = 1.0  # about what it takes to load numba
_BEFORE_COMPILING = 4.0  # to compile takes longer than this, but it serves every later run too

# `_nrt=False` is numba's own way to do without allocation: see `numba.extending.register_jitable`.
# Without it numba counts references to arrays, and some kernels take eight times as long.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@dataclass
class Mode:
    """How this process runs its kernels."""

    cached_code: bool = False  # those in the cache run as machine code
    machine_code: bool = False  # all do
    python_seconds: float = 0.0  # of work that machine code would all but have saved
    loading_seconds: float = 0.0  # by the clock, compiling included


mode = Mode()
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], bool]] = []
_loading = Lock()


def prepare(seconds: float = 0.0, kernel: object = None) -> bool:
    """Get ready for work that would take so long as plain Python.

    Gives whether that `kernel` will now run as machine code, or by default whether all will.
    """
    loss = float(mode.python_seconds + seconds)
    mode.cached_code |= loss > _BEFORE_LOADING
    mode.machine_code |= loss > _BEFORE_COMPILING
    if mode.machine_code:
        return True
    return mode.cached_code and isinstance(kernel, Kernel) and kernel.entry.is_sealed


@contextmanager
def as_python() -> Iterator[None]:
    """Mark work that is done without machine code. Its time counts once, however it nests."""
    start = time.thread_time() - mode.python_seconds
    with np.errstate(all="ignore"):
        yield
    mode.python_seconds = time.thread_time() - start


def compiled(function: Function) -> Function:
    """Make a kernel that Python may call, as may other kernels."""
    kernel = Kernel(function)
    _unregistered.append((kernel, function, False))
    return cast(Function, kernel)


def inlined(function: Function) -> Function:
    """Compile a function into each kernel that calls it. Called from Python, it stays Python."""
    _unregistered.append((function, function, True))
    return function


class Kernel:
    """A function that runs as Python or as machine code, as `mode` says."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.dispatcher: Any = None  # numba's form of it, once that is loaded
        self._versions = 0  # how many mixes of argument types it has code for

    @cached_property
    def entry(self) -> Entry:
        """Its place in the cache."""
        return Entry(self.function)

    def __call__(self, *arguments: object) -> Any:
        if not (mode.machine_code or prepare(kernel=self)):
            with as_python():
                return self.function(*arguments)
        if self.dispatcher is None:
            self.load(*arguments)
        result = self.dispatcher(*arguments)
        if len(self.dispatcher.overloads) > self._versions:  # numba has met new types
            self._versions = len(self.dispatcher.overloads)
            self.entry.seal()
        return result

    def load(self, *example: object) -> None:
        """Get the machine code for arguments like these: from the cache, or else by compiling."""
        with _loading, waiting("Compiling the solver (once)", shown=not self.entry.is_sealed):
            if self.dispatcher is not None:
                return
            began, self._versions = time.perf_counter(), 1
            try:
                with self.entry.opened() as function:
                    self.dispatcher = _compile(function, example, keep=True)
            except OSError:  # a cache that cannot be written, or a full disk
                self.dispatcher = _compile(self.function, example, keep=False)
            mode.loading_seconds += time.perf_counter() - began


def _compile(function: Callable[..., Any], example: tuple[object, ...], keep: bool) -> Any:
    """Numba's form of a function, ready for arguments like these. `keep` uses numba's cache."""
    import numba

    while _unregistered:
        _register(*_unregistered.pop())
    dispatcher = numba.njit(cache=keep, nogil=True, **_OPTIONS)(function)
    dispatcher.compile(tuple(map(numba.typeof, example)))
    return dispatcher


def _register(called: Callable[..., Any], function: Callable[..., Any], inline: bool) -> None:
    """Tell numba which function to compile where a kernel calls `called`."""
    from numba.extending import overload

    options = {**_OPTIONS, "forceinline": inline}
    overload(called, jit_options=options, strict=False)(lambda *_: function)
