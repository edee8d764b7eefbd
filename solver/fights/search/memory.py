"""Keep the last few whole searches on disk, so that a fight that is resumed need not wait again.

A search gives the same digits every time, so a file that is lost or damaged costs only time.
"""

import hashlib
import math
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import cast

from solver.fights.search.estimate import Estimate, Search
from solver.kernels.cache import cache_folder
from solver.kernels.compiler import prepare

_KEPT = 20  # files, of a few megabytes at most
_DIGEST = 32  # bytes


def remembered(search: Search, label: str) -> Estimate:
    """A search's usual estimate, with its values learned. `label` has its seed and any names."""
    folder = cache_folder() / "brawls"
    file = folder / _name(search, label)
    with suppress(OSError):
        stored = file.read_bytes()
        if hashlib.sha256(stored[_DIGEST:]).digest() == stored[:_DIGEST]:
            prepare(math.inf)
            found, search.learner, search.rules = pickle.loads(stored[_DIGEST:])
            return cast(Estimate, found)

    found = search.estimate()
    body = pickle.dumps((found, search.learner.copy(), search.rules))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(hashlib.sha256(body).digest() + body)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()
    return found


def _name(search: Search, label: str) -> str:
    """A digest of all that the search depends on: the brawl, and the code."""
    brawl, solver = search.brawl, Path(__file__).parents[2]
    digest = hashlib.sha256(repr((label, brawl.first, brawl.endings)).encode())
    digest.update(pickle.dumps((brawl.rules, search.start)))
    for source in sorted([*solver.glob("fights/search/*.py"), *solver.glob("kernels/**/*.py")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]
