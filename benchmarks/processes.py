"""Whole commands, as a GM waits for them, each against `sizeup advise masque louie`."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.ratio import Ratio

_ROOT = Path(__file__).parents[1]
_PYTHON = shlex.quote(sys.executable)


def _path(name: str) -> str:
    return shlex.quote(str(_ROOT / name))


ADVISE = "advise masque louie"
_REPAIRED = f"--campaign {_path('examples/repaired.toml')}"
_PARTY = " ".join(f"'hard {skill} st {skill - 1}'" for skill in range(8, 18))
_GANG = " ".join(f"'average {skill} ht {skill - 2}'" for skill in range(11, 21))
_FOUR = "4x hard 12", "4x average 15"
_COMMANDS = {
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
    "Four against four": f"advise {shlex.join(_FOUR)}",
    "Eight against eight": "advise '8x hard 12' '8x average 15'",
    "Three candidates": "advise 'hard 13' 'easy 16 or average 15 or hard 12'",
    "Twenty candidates": "advise masque 'hard 12-16 st 10-13'",
    "`advise masque unknown`, repaired": f"advise masque unknown {_REPAIRED}",
}
# Long enough that starting up, which no core shares, is a small part of it.
_LONG_AUDIT = "audit " + " ".join(
    f"--compare bank=next-turn{more}"
    for more in ("", ",defense-absorbs=1", ",defense-weight=2", ",attack-accuracy=0")
)
# Small jobs that between them call every kernel.
_WARM_UP = """
import sizeup
from solver.matrix.warm_up import compile_kernels

compile_kernels()
you, foe, rules = "hard 12 st 3 ht 3", "easy 14 st 3 ht 3", {"defense-absorbs": 1}
sizeup.dominated(you, foe, rules=rules)
sizeup.card(you, foe, rules=rules)
sizeup.advise(you, f"{foe} or average 13 st 2 ht 3", rules=rules)
sizeup.advise(f"2x {you}", f"2x {foe}", fights=100)
"""
# The seconds for the advice in one turn, in a fight that is open and has its kernels loaded.
_TURN = f"""
import time
from payoffs import Game
from solver.fights.open_fight import open_fight

for sides in (("4x hard 11", "4x average 14"), {_FOUR}):
    fight = open_fight(Game.of(), *sides)
    began = time.perf_counter()
    fight.advice(fight.start)
print(time.perf_counter() - began)
"""


class Run(NamedTuple):
    """What one process took."""

    seconds: float
    busy: float  # seconds of processor time
    mebibytes: float  # the peak of its largest process
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure() -> list[Ratio]:
    """Each command is run once, with an `advise` before it. The unit is the median of those."""
    with tempfile.TemporaryDirectory() as bestiary:
        _write_monsters(Path(bestiary))
        match = f"match {_path('examples/party')} --from {shlex.quote(bestiary)} --odds 80%"
        matches = {
            "`match`, four heroes and 100 sheets": match,
            "The same with `--shape boss`": f"{match} --shape boss",
        }
        units, runs = [], {}
        for what, line in (_COMMANDS | matches).items():
            units.append(sizeup(ADVISE).seconds)
            runs[what] = sizeup(line)
    unit, turn = statistics.median(units), float(python(_TURN).printed)
    return [
        *_starting_up(),
        *(Ratio(what, run.seconds / unit, str(run)) for what, run in runs.items()),
        Ratio("A turn's advice, four against four", turn / unit, f"{turn:.2f} s"),
        _two_cores(),
    ]


def compile_everything() -> None:
    """Fill the cache, in a process of its own, which keeps this one small."""
    python(_WARM_UP)


def sizeup(line: str, **variables: str) -> Run:
    """Run one of our commands, with these environment variables."""
    return _run(f"{_PYTHON} -m cli {line}", variables)


def python(script: str, **variables: str) -> Run:
    """Run a script, with these environment variables."""
    return _run(f"{_PYTHON} -c {shlex.quote(script)}", variables)


def _starting_up() -> list[Ratio]:
    """The quickest commands against `import nashpy`: the medians of five runs, taken in turn."""
    with tempfile.TemporaryDirectory() as empty:
        rounds = [
            [
                python("import nashpy").seconds,
                sizeup(ADVISE).seconds,
                sizeup(ADVISE, NUMBA_CACHE_DIR=empty).seconds,
                sizeup("--help").seconds,
            ]
            for _ in range(5)
        ]
    peer, *ours = map(statistics.median, zip(*rounds, strict=True))
    names = "`advise`", "`advise` with an empty cache", "`--help`"
    return [
        Ratio(f"{name}, over `import nashpy`", own / peer, f"{own:.2f} s against {peer:.2f} s")
        for name, own in zip(names, ours, strict=True)
    ]


def _two_cores() -> Ratio:
    one, two = (sizeup(_LONG_AUDIT, SIZEUP_CORES=cores).seconds for cores in "12")
    detail = f"{two:.1f} s against {one:.1f} s"
    return Ratio("A long audit: speed on two cores, over one", one / two, detail)


def _write_monsters(folder: Path) -> None:
    """100 sheets that all differ: each example monster, with 5 changes of HP and 4 of skill."""
    examples = sorted((_ROOT / "examples/monsters").glob("*.gcs"))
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


def _run(command: str, variables: dict[str, str]) -> Run:
    """Run a command line in an empty folder. It must succeed."""
    environment = {**os.environ, "PYTHONPATH": str(_ROOT), "SIZEUP_CAMPAIGN": "", **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        out, errors = Path(folder, "stdout"), Path(folder, "stderr")
        with out.open("w") as stdout, errors.open("w") as stderr:
            began = time.perf_counter()
            process = subprocess.Popen(
                shlex.split(command), stdout=stdout, stderr=stderr, cwd=folder, env=environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {errors.read_text()}")
        mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, usage.ru_utime + usage.ru_stime, mebibytes, out.read_text())
