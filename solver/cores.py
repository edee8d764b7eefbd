"""How many cores the work may use."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from payoffs.text.errors import SizeupError

T = TypeVar("T")

CORES_VARIABLE = "SIZEUP_CORES"
_MOST = 1024


def cores() -> int:
    """In a study's worker it is 1, since the other cores have workers of their own."""
    if chosen := os.environ.get(CORES_VARIABLE, "").strip():
        if chosen not in map(str, range(1, _MOST + 1)):
            raise SizeupError(f"{CORES_VARIABLE} must be a whole number from 1 to {_MOST:,}.")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[T], object], jobs: Sequence[T], share: bool = True) -> None:
    """For work that lets go of the GIL."""
    if len(jobs) < 2 or not share:
        list(map(work, jobs))
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(cores(), len(jobs))) as pool:
        list(pool.map(work, jobs))
