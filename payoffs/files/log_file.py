"""The file of a log that is being kept. It has one writer, who never writes over another's work."""

import itertools
import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout

from payoffs.files.log import Log, log_text, read_log
from payoffs.text.disk import MOST_BYTES, awaits_report, named, read_text, write_whole
from payoffs.text.errors import SizeupError

_STRINGS = re.compile(r'"(?:[^"\\\n]|\\.)*"')


class LogFile:
    """A log's file, locked against any other Sizeup until it is closed."""

    def __init__(self, path: str) -> None:
        """Refuses a log that another Sizeup is keeping."""
        self.path = path
        self._place = Path(os.path.expanduser(path))
        self._ours = b""  # what it held when we last read or wrote it, unless a person added to it
        # Each write replaces the log itself, so the lock is a file beside it.
        self._lock: BaseFileLock | None = None
        try:
            real = self._place.resolve()
            if real.parent.is_dir():  # else the lock would make the folder
                self._lock = FileLock(real.parent / f".{real.name}.lock", thread_local=False)
                self._lock.acquire(blocking=False)
        except Timeout:
            raise SizeupError(
                f"{named(path)} is open in another track, spar or serve. Stop that one first."
            ) from None
        except (OSError, ValueError):
            pass  # a finished log can still be read, and a write will say what is wrong

    @classmethod
    def new(cls, stem: str, log: Log) -> Self:
        """Write a log under the first name that is free: `stem.json`, `stem-2.json` and so on."""
        names = (f"{stem}.json" if n == 1 else f"{stem}-{n}.json" for n in itertools.count(1))
        file = cls(next(filter(_is_free, names)))
        try:
            file.start(log)
        except SizeupError:
            file.close()
            raise
        return file

    @property
    def exists(self) -> bool:
        """Whether there is a file at its path, and no pipe or device."""
        return os.path.isfile(self._place)

    @property
    def empty(self) -> bool:
        """Whether there is no fight in it to go on with."""
        return not self._content()

    @property
    def edited(self) -> bool:
        """Whether it holds a person's work, which the next write would lose."""
        return self._content() not in (self._ours, b"")

    def read(self) -> Log:
        """The log in it. A file with a comment counts as `edited` from the start."""
        content, log = self._content(), read_log(self.path)
        has_comment = "//" in _STRINGS.sub("", read_text(self.path))
        self._ours = b"" if has_comment else content
        return log

    def start(self, log: Log) -> None:
        """Write it for the first time. Refuses a place where no log can be kept."""
        try:
            self.write(log)
        except SizeupError:  # a virus scanner lets go in a moment, and a read-only folder does not
            time.sleep(0.2)
            self.write(log)

    def write(self, log: Log) -> None:
        """Replace all that it holds. Ask first whether it is `edited`."""
        content = log_text(log).encode(errors="replace")
        write_whole(self.path, content)
        self._ours = content

    def remove(self) -> None:
        """Delete it, unless a person has added to it or another program holds it."""
        with suppress(OSError, SizeupError):
            if not self.edited:
                self._place.unlink()

    def close(self) -> None:
        """Let another Sizeup keep the log."""
        if self._lock and self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):  # on Windows, the next to lock it may have it open already
                os.unlink(self._lock.lock_file)

    def _content(self) -> bytes:
        """Refuses a file that cannot be read just now, since it may hold anything."""
        if not self.exists:
            return b""
        try:
            with self._place.open("rb") as file:
                return file.read(MOST_BYTES + 1)
        except OSError as error:
            reason = str(error.strerror).lower()
            raise SizeupError(f"{named(self.path)}: cannot read it: {reason}.") from None


def _is_free(name: str) -> bool:
    return not (os.path.lexists(os.path.expanduser(name)) or awaits_report(name))
