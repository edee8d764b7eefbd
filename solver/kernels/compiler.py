"""The decorators for kernels, and the choice between plain Python and machine code.

A small job runs its kernels as Python, which is quicker than loading numba. Once `prepare` finds
that a job is worth it, each kernel is compiled, or loaded from the cache, when it is first called.
The digits are the same either way, so a kernel must do nothing that the two read differently.

Compiled, a kernel releases the GIL and keeps IEEE arithmetic: dividing by zero gives inf or nan. It
runs without numba's runtime, since counting references to arrays costs more than the sums on them.
So it may index and slice arrays, and take NamedTuples of them, but it cannot allocate or return
one: Python passes in the room to work in. Write `a[:] = b` and `a += b` as loops, which need no
copy. Each new mix of argument types costs another compile, and numba optimises a callee again in
each caller above it, so a long chain of calls down to large code is slow to compile.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from solver.kernels import cache
from solver.progress import waiting

Function = TypeVar("Function", bound=Callable[..., Any])

# The seconds of plain Python that are put up with, before turning to machine code.
_BEFORE_LOADING = 0.6
_BEFORE_COMPILING = 6.0  # to compile takes longer than this, but it serves every later run too

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@dataclass
class Mode:
    """How this process runs its kernels."""

    machine_code: bool = False
    python_seconds: float = 0.0  # of work that machine code would all but have saved
    loading_seconds: float = 0.0  # by the clock, compiling included


mode = Mode()
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], bool]] = []
_loading = Lock()


def prepare(seconds: float = 0.0) -> bool:
    """Whether to use machine code, given work ahead that would take so long as plain Python."""
    if not mode.machine_code:
        loss = mode.python_seconds + seconds
        mode.machine_code = loss > _BEFORE_COMPILING or (loss > _BEFORE_LOADING and cache.in_use())
    return mode.machine_code


@contextmanager
def as_python() -> Iterator[None]:
    """Mark work that is done without machine code. Its time counts once, however it nests."""
    start = time.process_time() - mode.python_seconds
    with np.errstate(all="ignore"):
        yield
    mode.python_seconds = time.process_time() - start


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
        self._entry: cache.Entry | None = None

    def __call__(self, *arguments: object) -> Any:
        if not mode.machine_code:
            with as_python():
                return self.function(*arguments)
        if self.dispatcher is None:
            self.load(*arguments)
        versions = len(self.dispatcher.signatures)
        result = self.dispatcher(*arguments)
        if len(self.dispatcher.signatures) > versions and self._entry:
            self._entry.seal()  # numba has added the code for these new types
        return result

    def load(self, *example: object) -> None:
        """Get the machine code for arguments like these: from the cache, or else by compiling."""
        with _loading:
            if self.dispatcher is not None:
                return
            began = time.perf_counter()
            try:
                entry = cache.Entry(self.function)
                self.dispatcher, self._entry = _load_from(entry, example), entry
            except OSError:  # a cache that cannot be written, or a full disk
                with waiting("Compiling the solver"):
                    self.dispatcher = _compile(self.function, example, keep=False)
            mode.loading_seconds += time.perf_counter() - began


def _load_from(entry: cache.Entry, example: tuple[object, ...]) -> Any:
    """Numba's form of the entry's kernel. If another process is compiling it, this one waits."""
    with waiting("Compiling the solver (once)", shown=not entry.is_sealed()), entry.locked():
        if not entry.is_sound():
            entry.clear()
        dispatcher = _compile(entry.function(), example, keep=True)
        if dispatcher.stats.cache_misses:
            entry.seal()
    return dispatcher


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
