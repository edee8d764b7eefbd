"""Array helpers that the engine's modules share, and a cache that lasts as long as a contest."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from payoffs.contest.contest import Contest, Floats

Indices: TypeAlias = NDArray[np.integer[Any]]
T = TypeVar("T")

_BATCH = 1 << 20  # numbers in one working array


class _Kept(Generic[T]):
    """A function of a contest, with the results so far in `kept`."""

    def __init__(self, work: Callable[[Contest], T]) -> None:
        self._work, self.kept = work, WeakKeyDictionary[Contest, T]()

    def __call__(self, contest: Contest) -> T:
        if contest not in self.kept:
            self.kept[contest] = self._work(contest)
        return self.kept[contest]


def per_contest(work: Callable[[Contest], T]) -> _Kept[T]:
    """Keep a result for as long as its contest lives. The result must not hold the contest."""
    return _Kept(work)


def spans(starts: Indices, counts: Indices) -> Indices:
    """The ranges `start:start + count`, laid end to end.

    >>> spans(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    ends = np.cumsum(counts)
    places: Indices = np.repeat(starts - (ends - counts), counts)
    return places + np.arange(len(places))


def batches(items: Indices, cost: int) -> Iterator[Indices]:
    """Split items that need `cost` numbers each, so that working arrays stay small.

    There is always at least one batch, though it may be empty.
    """
    step = max(1, _BATCH // cost)
    return (items[first : first + step] for first in range(0, len(items) or 1, step))


def groups(keys: Indices) -> Iterator[Indices]:
    """The places of equal keys, lowest key first."""
    order = np.argsort(keys, kind="stable")
    cuts = (np.flatnonzero(np.diff(keys[order])) + 1).tolist()
    return (order[a:b] for a, b in zip([0, *cuts], [*cuts, len(keys)], strict=True))


def distinct(keys: Indices) -> Indices:
    """The keys that occur, rising. Counting beats sorting unless they are far apart."""
    if keys.max(initial=0) > 8 * len(keys):
        return np.unique(keys)
    return np.flatnonzero(np.bincount(keys))


def sums(places: Indices, amounts: Floats, size: int) -> Floats:
    """Amounts added up by place."""
    return np.bincount(places, amounts, size).astype(float, copy=False)
