"""Whole commands on a fight of 1,036,000 positions, against `sizeup advise masque louie`."""

import statistics

from benchmarks.processes import ADVISE, sizeup
from benchmarks.ratio import Ratio

_FIGHT = "'hard 16' 'hard 15 st 14' --rule ht-only=3 --rule bank=next-turn"


def measure() -> list[Ratio]:
    """Each is run once."""
    unit = statistics.median(sizeup(ADVISE).seconds for _ in range(5))
    ratios = []
    for command in ("advise", "verify", "dominated"):
        run = sizeup(f"{command} {_FIGHT}")
        detail = f"{run}, {run.busy / run.seconds:.1f} cores busy"
        ratios.append(Ratio(f"`{command}`", run.seconds / unit, detail))
    return ratios
