"""How many cores the work may use, and threads for work that lets go of the GIL."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from itertools import pairwise
from typing import TypeVar

from payoffs.text.errors import SizeupError

Job = TypeVar("Job")
Result = TypeVar("Result")

CORES_VARIABLE = "SIZEUP_CORES"
_MOST = 1024


def cores() -> int:
    """The cores that this process may use. In a worker process it is 1."""
    if chosen := os.environ.get(CORES_VARIABLE, "").strip():
        if chosen not in map(str, range(1, _MOST + 1)):
            raise SizeupError(f"{CORES_VARIABLE} must be a whole number from 1 to {_MOST:,}.")
        return int(chosen)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(
    work: Callable[[Job], Result], jobs: Sequence[Job], share: bool = True
) -> list[Result]:
    """The result of `work` on each job, in order. Without `share`, they are done one by one."""
    if not share or len(jobs) < 2 or cores() < 2:
        return [work(job) for job in jobs]
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()  # so that a thread can say that it is compiling
    with ThreadPoolExecutor(min(cores(), len(jobs))) as pool:
        return list(pool.map(lambda job: context.copy().run(work, job), jobs))


def in_shares(work: Callable[[slice], None], count: int, share: bool = True) -> None:
    """Do `work` on so many items, a slice in each thread. Without `share`, there is one slice."""
    threads = cores() if share else 1
    cuts = [count * n // threads for n in range(threads + 1)]
    in_threads(work, [slice(*ends) for ends in pairwise(cuts)])
