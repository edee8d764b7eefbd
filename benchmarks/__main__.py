"""Measure Sizeup against its peers. From the checkout's root: python -m benchmarks [--help]"""

import argparse
import time
from importlib import import_module

from tabulate import tabulate

from benchmarks.processes import compile_everything

# Those that start processes come first, and each is imported only when its turn comes, since a
# child's peak memory starts from its parent's.
_SECTIONS = {
    "Whole commands": "processes",
    "A million positions": "large",
    "Size estimates": "limits",
    "Whole contests": "contests",
    "Whole games against OpenSpiel": "open_spiel_games",
    "One mixed matrix": "matrices",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--large", action="store_true", help="also run the million positions")
    parser.add_argument(
        "--only", default="", metavar="WORD", help=f"a word of one of: {'; '.join(_SECTIONS)}"
    )
    asked = parser.parse_args()
    titles = [title for title in _SECTIONS if asked.only.casefold() in title.casefold()]
    if not titles:
        parser.error(f"no section has {asked.only!r} in its title.")
    if not asked.large and not asked.only:
        titles.remove("A million positions")
    began = time.perf_counter()
    compile_everything()
    print(f"Compiling or loading the kernels took {time.perf_counter() - began:.0f} s.\n")
    for title in titles:
        began = time.perf_counter()
        found = import_module(f"benchmarks.{_SECTIONS[title]}").measure()
        rows = [(what, _figure(ratio), detail) for what, ratio, detail in found]
        table = tabulate(rows, ["Measure", "Ratio", "Detail"], "github", disable_numparse=True)
        print(f"## {title} ({time.perf_counter() - began:.0f} s)\n\n{table}\n", flush=True)


def _figure(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}"


if __name__ == "__main__":
    main()
