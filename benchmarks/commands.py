"""Whole commands, as a GM waits for them, each against `sizeup advise masque louie`."""

import json
import shlex
import statistics
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measuring import ADVISE, ROOT, Ratio, python, sizeup


def _path(name: str) -> str:
    return shlex.quote(str(ROOT / name))


_REPAIRED = f"--campaign {_path('examples/repaired.toml')}"
_PARTY = " ".join(f"'hard {skill} st {skill - 1}'" for skill in range(8, 18))
_GANG = " ".join(f"'average {skill} ht {skill - 2}'" for skill in range(11, 21))
# Each compiles the kernels that those before it have not.
_FIRST_USES = {
    "The first large fight, which compiles": f"{ADVISE} --rule bank=any-time",
    "Then the first unknown foe": "advise 'hard 13' 'easy 16 or average 15 or hard 12'",
    "Then the first brawl": "advise '3x hard 12' '3x average 15' --fights 40",
}
_COMMANDS = {
    "`advise`, banked": f"{ADVISE} --rule bank=next-turn",
    "An 8-line card": "card 'hard 13' 'easy 16' --rule attack-accuracy=0",
    "A page for six NPCs against four heroes, banked": (
        "card 'hard 13' 'average 14' 'easy 16' 'hard 12 st 12' anvil goldstein"
        " --vs masque louie 'average 13' 'hard 14' --rule bank=next-turn -o page.html"
    ),
    "A 10 by 10 roster": f"roster {_PARTY} --vs {_GANG}",
    "The default MegaTraveller duel": "advise 'skill 3' 'skill 2' --contest traveller",
    "`match` in MegaTraveller": "match 'skill 3' --odds 70% --contest traveller",
    "A default audit": "audit",
    "`audit --suggest`": "audit --suggest",
    "`tune`, Zamboni": f"tune masque louie {_REPAIRED}",
    "A stun and a two-turn gouge": f"{ADVISE} --campaign {_path('benchmarks/conditions.toml')}",
    "Five waves": f"advise 'hard 14' '{' then '.join(['easy 12'] * 5)}'",
    "One against two": "advise 'hard 14' '2x easy 12'",
    "Three candidates": "advise 'hard 13' 'easy 16 or average 15 or hard 12'",
    "Twenty candidates": "advise masque 'hard 12-16 st 10-13'",
    "`advise masque unknown`, repaired": f"advise masque unknown {_REPAIRED}",
}
# Long enough that starting up, which no core shares, is a small part of it.
_LONG_AUDIT = "audit " + " ".join(
    f"--compare bank=next-turn{more}"
    for more in ("", ",defense-absorbs=1", ",defense-weight=2", ",attack-accuracy=0")
)
COMPILE_DUELS = """
import sizeup
from solver.matrix.warm_up import compile_kernels

compile_kernels()
you, foe, rules = "hard 12 st 3 ht 3", "easy 14 st 3 ht 3", {"defense-absorbs": 1}
sizeup.dominated(you, foe, rules=rules)
sizeup.card(you, foe, rules=rules)
"""


def measure() -> Iterator[Ratio]:
    """It starts from an empty cache, so that compiling is measured and no brawl is remembered."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as bestiary:
        yield from _starting_up(cache)
        _write_monsters(Path(bestiary))
        match = f"match {_path('examples/party')} --from {shlex.quote(bestiary)} --odds 80%"
        matches = {
            "`match`, four heroes and 100 sheets": match,
            "The same with `--shape boss`": f"{match} --shape boss",
        }
        yield from over_advise(_FIRST_USES, NUMBA_CACHE_DIR=cache)
        python(COMPILE_DUELS, NUMBA_CACHE_DIR=cache)
        yield from over_advise(_COMMANDS | matches, NUMBA_CACHE_DIR=cache)
        one, two = (
            sizeup(_LONG_AUDIT, NUMBA_CACHE_DIR=cache, SIZEUP_CORES=n).seconds for n in "12"
        )
        detail = f"{two:.1f} s against {one:.1f} s"
        yield Ratio("A long audit: speed on two cores, over one", one / two, detail)


def over_advise(commands: dict[str, str], **variables: str) -> Iterator[Ratio]:
    """Run each command once. The unit is the median of five runs of `advise`."""
    unit = statistics.median(sizeup(ADVISE, **variables).seconds for _ in range(5))
    for what, line in commands.items():
        run = sizeup(line, **variables)
        yield Ratio(what, run.seconds / unit, str(run))


def _starting_up(empty_cache: str) -> Iterator[Ratio]:
    """The quickest commands against `import nashpy`: the medians of five runs, taken in turn."""
    rounds = [
        [
            python("import nashpy").seconds,
            sizeup(ADVISE, NUMBA_CACHE_DIR=empty_cache).seconds,
            sizeup("--help").seconds,
        ]
        for _ in range(5)
    ]
    peer, *ours = map(statistics.median, zip(*rounds, strict=True))
    for name, own in zip(("`advise` with an empty cache", "`--help`"), ours, strict=True):
        yield Ratio(
            f"{name}, over `import nashpy`", own / peer, f"{own:.2f} s against {peer:.2f} s"
        )


def _write_monsters(folder: Path) -> None:
    """100 sheets that all differ: each example monster, with 5 changes of HP and 4 of skill."""
    examples = sorted((ROOT / "examples/monsters").glob("*.gcs"))
    for example, hp, skill in product(examples, range(-2, 8, 2), range(-1, 3)):
        sheet = json.loads(example.read_text(encoding="utf-8"))
        sheet["profile"]["name"] += f" {hp:+} {skill:+}"
        points = next(each for each in sheet["attributes"] if each["attr_id"] == "hp")
        points["adj"] += hp
        points["calc"]["value"] += hp
        owners = [*sheet.get("traits", ()), *sheet.get("equipment", ())]
        for each in [*sheet["skills"], *(w for owner in owners for w in owner["weapons"])]:
            each["calc"]["level"] += skill
        (folder / f"{example.stem}_{hp + 2}_{skill + 1}.gcs").write_text(json.dumps(sheet))
