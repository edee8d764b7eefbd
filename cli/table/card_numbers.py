"""Many arrays of whole numbers as one short text, which fight-tables.js reads."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Span: TypeAlias = tuple[int, int, int]
"""Where an array starts, its size, and whether it is stored as the steps between its numbers."""

_SAMPLE = 20_000  # numbers, by which an array's shorter form is judged


class Numbers:
    def __init__(self) -> None:
        self._spans: dict[bytes, Span] = {}
        self._arrays: list[NDArray[np.int32]] = []
        self._size = 0

    def __call__(self, numbers: NDArray[Any] | Sequence[int]) -> Span:
        """Store an array, flat. One that comes again is stored once."""
        array = np.asarray(numbers, dtype=np.int32).ravel()
        if (key := array.tobytes()) not in self._spans:
            steps = np.diff(array, prepend=np.int32(0))
            stepped = len(_text(steps[:_SAMPLE])) <= len(_text(array[:_SAMPLE]))
            self._spans[key] = self._size, array.size, int(stepped)
            self._arrays.append(steps if stepped else array)
            self._size += array.size
        return self._spans[key]

    def text(self) -> str:
        return _text(np.concatenate(self._arrays))


def deflated(data: bytes) -> str:
    """Twice, because one pass cannot shorten a long run by more than a thousand to one."""
    return base64.b64encode(zlib.compress(zlib.compress(data))).decode()


def _text(numbers: NDArray[np.int32]) -> str:
    """With the sign in the lowest bit and all the low bytes first, most bytes are runs of 0."""
    folded = ((numbers << 1) ^ (numbers >> 31)).astype("<i4")
    return deflated(folded.view(np.uint8).reshape(-1, 4).T.tobytes())
