"""The file of a log that is being kept, which another Sizeup or an editor may change meanwhile."""

import itertools
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from payoffs.files.log_head import log_text
from payoffs.text.disk import MOST_BYTES, write_whole
from payoffs.text.errors import SizeupError

T = TypeVar("T")


class LogFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.place = Path(os.path.expanduser(path))
        self._seen = b""  # what it held when we last read or wrote it

    @staticmethod
    def new(stem: str, document: Mapping[str, object]) -> "LogFile":
        """Write a log under the first name that is free."""
        for count in itertools.count(1):
            file = LogFile(f"{stem}.json" if count == 1 else f"{stem}-{count}.json")
            try:
                with file.held():
                    file.write(document, replace=False)
                break
            except SizeupError:
                if not os.path.lexists(file.path):
                    raise
        return file

    @property
    def empty(self) -> bool:
        return not (os.path.isfile(self.place) and os.path.getsize(self.place))

    @property
    def changed(self) -> bool:
        """Whether it holds anything that we have not seen."""
        return self._content() not in (self._seen, b"")

    def read(self, reader: Callable[[str], T]) -> T:
        content, log = self._content(), reader(self.path)
        self._seen = content
        return log

    def write(self, document: Mapping[str, object], replace: bool = True) -> None:
        write_whole(self.path, log_text(document), replace=replace)
        self._seen = self._content()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make other Sizeups wait. The folder is locked, as each write replaces the file."""
        with ExitStack() as stack:
            if sys.platform != "win32":
                import fcntl

                with suppress(OSError):  # the write will say what is wrong with the folder
                    folder = os.open(os.path.dirname(os.path.realpath(self.place)), os.O_RDONLY)
                    stack.callback(os.close, folder)
                    fcntl.flock(folder, fcntl.LOCK_EX)
            yield

    def _content(self) -> bytes:
        with suppress(OSError):
            if self.place.is_file():  # and no pipe or device
                with self.place.open("rb") as file:
                    return file.read(MOST_BYTES + 1)
        return b""
