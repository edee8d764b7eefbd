"""Measure Sizeup against its peers, and print the tables of docs/performance.md.

Brawls, cards and an unknown foe's bounds are measured apart: run benchmarks.sides, benchmarks.cards
or benchmarks.unknown.
"""

import argparse
from importlib import import_module

from tabulate import tabulate

# Those that start processes come first, and each is imported only when its turn comes, since a
# child's peak memory starts from its parent's.
_PARTS = {
    "commands": "Whole commands",
    "large": "A million positions",
    "limits": "Size estimates",
    "contests": "Whole contests",
    "games": "Whole games against OpenSpiel",
    "matrices": "One mixed matrix",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of: {' '.join(_PARTS)} (all but limits)")
    asked = set(parser.parse_args().parts) or _PARTS.keys() - {"limits"}
    if unknown := asked - _PARTS.keys():
        parser.error(f"no part is called {unknown.pop()!r}.")
    for part, title in _PARTS.items():
        if part in asked:
            found = import_module(f"benchmarks.{part}").measure()
            rows = [(what, _figure(ratio), detail) for what, ratio, detail in found]
            table = tabulate(rows, ["Measure", "Ratio", "Detail"], "github", disable_numparse=True)
            print(f"## {title}\n\n{table}\n", flush=True)


def _figure(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}"


if __name__ == "__main__":
    main()
