"""Numba's own cache of machine code, kept from going stale and from being read when damaged.

Numba notices a change to a kernel's own file, but not to the files that it calls into. So it is
shown the kernel as coming from a folder that is named after all of those. Numba also trusts
whatever it finds in its cache, so a checksum of its files is kept in that folder.
"""

import hashlib
import inspect
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from platformdirs import user_cache_path

_KEPT_SECONDS = 30 * 86400  # for other versions of a kernel, which another install may be using


def cache_folder() -> Path:
    """Where Sizeup keeps what it can make again."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("sizeup", False))


class Entry:
    """The cache's files for one version of one kernel."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._home = cache_folder()
        self._kernel = f"sizeup-{function.__name__}"
        self._folder = self._home / f"{self._kernel}-{_version(function)}"
        self._checksum = self._folder / "checksum"
        self.is_sealed = os.path.exists(self._checksum)  # a compile had been finished here

    @contextmanager
    def opened(self) -> Iterator[Callable[..., Any]]:
        """The kernel as numba must see it, to load or compile it. Other processes wait meanwhile.

        OSError means that the cache cannot be used.
        """
        from filelock import FileLock

        source = self._folder / "kernel.py"
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"):
            if not (source.exists() and self._is_sound()):
                self._clear()
                shutil.copyfile(inspect.getfile(self._function), source)
            code = self._function.__code__.replace(co_filename=str(source))
            yield FunctionType(code, self._function.__globals__, None, self._function.__defaults__)
            self.seal()

    def seal(self) -> None:
        """Record the checksum of the machine code, if that has changed."""
        with suppress(OSError):  # the next run then compiles again
            if not self._is_sound():
                self._checksum.write_bytes(self._digest())

    def _is_sound(self) -> bool:
        """Whether the machine code is just as it was when it was sealed."""
        return self._checksum.exists() and self._checksum.read_bytes() == self._digest()

    def _clear(self) -> None:
        """Delete the machine code, and any month-old versions of the same kernel."""
        for file in (self._checksum, *self._code_files()):
            file.unlink(missing_ok=True)
        for other in self._home.glob(f"{self._kernel}-*"):
            ours = other.name.startswith(self._folder.name)
            if not ours and other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(other, ignore_errors=True)

    def _code_files(self) -> list[Path]:
        """Numba's files: inside the folder, or with NUMBA_CACHE_DIR in one named after it."""
        return sorted(self._home.glob(f"{self._folder.name}*/**/*.nb[ic]"))

    def _digest(self) -> bytes:
        return hashlib.sha256(b"".join(file.read_bytes() for file in self._code_files())).digest()


def _version(function: Callable[..., Any]) -> str:
    """A digest of a kernel's module and of those in its package that it draws on, however remotely.

    Constants are compiled in, and do not say where they come from, so their values count too.
    """
    package = function.__module__.partition(".")[0] + "."
    digest = hashlib.sha256()
    modules: list[Any] = [inspect.getmodule(function)]
    for module in modules:  # it grows as more are found
        digest.update(Path(module.__file__).read_bytes())
        for name, value in vars(module).items():
            if isinstance(value, int | float | tuple):
                digest.update(f"{name} = {value!r}".encode())
                continue
            owner = inspect.getmodule(getattr(value, "function", value))  # a Kernel wraps one
            if owner and owner not in modules and owner.__name__.startswith(package):
                modules.append(owner)
    return digest.hexdigest()[:16]
