"""One line of the benchmark's report."""

from typing import NamedTuple


class Ratio(NamedTuple):
    """A speed or a size, against a peer's in the same run."""

    what: str
    ratio: float
    detail: str
