"""Put every command to seeded random contests. Each must give an answer, or a clear refusal.

From the checkout's root: python -m benchmarks.random_contests [COUNT [FIRST]]
Contest N is the same in every run, so `1 N` repeats it alone.
"""

import io
import json
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterable
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tabulate import tabulate

import sizeup
from benchmarks.random_cases import KINDS, Case, random_case, random_entry
from cli.main import run
from solver.questions.track import open_playthrough, summary

TOLERANCE = 1e-6
MOST_REFUSED = 0.1  # of any kind: past that, a clean run would say little
_ENTRIES = 25  # of a Playthrough
# Each contest gets `advise`, `verify`, a Playthrough, and one of these command lines.
COMMANDS = (
    "advise YOU FOE --why --all",
    "advise YOU FOE --objective damage",
    "counter YOU FOE --why",
    "matrix YOU FOE",
    "resolve YOU FOE MOVE FOE_MOVE --seed 1",
    "exploit YOU FOE --habit cautious",
    "card YOU FOE --lines 4",
    "card YOU FOE --lines 3 -o card.html",
    "dominated YOU FOE",
    "roster YOU FOE",
    "bracket YOU FOE",
    "match YOU --odds 60% --count 1",
    "tune YOU FOE",
    "audit YOU FOE",
    "price rank YOU FOE",
    "build FOE --points 1 --dx 8 --st 2 --ht 2",
    "list --all",
)
_NO_POSITION = ("roster", "bracket", "tune", "audit", "price", "build", "list")
_ESTIMATING = ("advise", "card", "match")


class Trial(NamedTuple):
    number: int
    case: Case
    gaps: dict[str, float]  # by check: how far the answer is from what it should be
    refusal: str = ""
    crash: str = ""

    @property
    def faults(self) -> list[str]:
        wide = [f"{key} is {gap:.3g}" for key, gap in self.gaps.items() if not gap <= TOLERANCE]
        return [*wide, self.crash] if self.crash else wide


def trial(number: int) -> Trial:
    """Everything that is asked of one contest, in a folder of its own."""
    case, gaps = random_case(number), dict[str, float]()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        try:
            advice = sizeup.advise(case.you, case.foe, **case.keywords)
            gaps |= _check_advice(case, advice)
            gaps |= _check_playthrough(case, Random(f"entries {number}"))
            gaps |= _check_command(case, advice, COMMANDS[number % len(COMMANDS)])
        except sizeup.SizeupError as error:
            return Trial(number, case, gaps, refusal=str(error))
        except Exception:
            return Trial(number, case, gaps, crash=traceback.format_exc())
    return Trial(number, case, gaps)


def _check_advice(case: Case, advice: Any) -> dict[str, float]:
    json.dumps(advice.to_dict(), allow_nan=False)
    worth = advice.win + advice.draw * (advice.draw_worth or 0)
    checked = sizeup.verify(case.you, case.foe, **{**case.keywords, "fights": 50})
    gaps = {
        "odds against 1": abs(advice.win + advice.draw + advice.loss - 1),
        "verify's failed checks": sum(not check["passed"] for check in checked.checks),
    }
    if not advice.estimated:
        gaps["score against its odds"] = abs(worth - advice.score)
        gaps["exploitability"] = checked.exploitability or 0.0
    if advice.foes:
        gaps["score, ceiling and if told out of order"] = _disorder(
            advice.score, advice.ceiling, advice.if_told
        )
    return gaps


def _check_playthrough(case: Case, dice: Random) -> dict[str, float]:
    """Random entries, and then the log must resume to the same position."""
    command = dice.choice(["track", "track", "spar"])
    play = open_playthrough(
        command, case.you, case.foe, log="a.json", seed=1, log_answers=True, **case.keywords
    )
    play.begin()
    for _ in range(_ENTRIES):
        with suppress(sizeup.SizeupError):
            random_entry(play, dice)
    play.close()
    try:
        fights = case.options.get("fights")
        again = open_playthrough(command, None, None, resume="a.json", fights=fights)
    except sizeup.SizeupError as refusal:
        raise AssertionError(f"its own log is refused: {refusal}") from None
    again.close()
    ours, theirs = summary(play), summary(again)
    same = (ours.fighters, ours.ending, play.question.prompt) == (
        theirs.fighters,
        theirs.ending,
        again.question.prompt,
    )
    return {"resumed elsewhere": float(not same), "resumed score": abs(ours.score - theirs.score)}


def _check_command(case: Case, advice: Any, line: str) -> dict[str, float]:
    """Run a command line as a table and as JSON. A refusal is an outcome; a traceback is not."""
    move, foe_move = (str(next(iter(mix))) for mix in (advice.mix, advice.foe_mix))
    given = {"YOU": case.you, "FOE": case.foe, "MOVE": move, "FOE_MOVE": foe_move}
    args = [given.get(word, word) for word in line.split()]
    args += _flags(case, args[0])
    status, _ = _run(args)
    if status or "-o" in args:
        return {f"{args[0]}'s exit status": float(status not in (0, 2))}
    found = json.loads(_run([*args, "--json"])[1])
    if args[0] == "exploit":
        scores = found["if_he_adapts"], advice.score, found["safe_score"], found["score"]
        return {"exploit's scores out of order": _disorder(*scores)}
    if args[0] == "card" and not advice.estimated:
        return {
            "card over best play": _disorder(found["guaranteed"], advice.ceiling or advice.score)
        }
    return {f"{args[0]}'s exit status": 0.0}


def _flags(case: Case, command: str) -> list[str]:
    """A case's options as the command line takes them."""
    Path("case.toml").write_text(case.campaign, encoding="utf-8")
    flags = ["--campaign", "case.toml"]
    for name, value in case.options.items():
        if name == "rules":
            flags += [word for pair in value.items() for word in ("--rule", "{}={}".format(*pair))]
        elif name == "fights" and command not in _ESTIMATING:
            continue
        elif command not in _NO_POSITION or name in ("contest", "role"):
            flags += [f"--{name.replace('_', '-')}", str(value)]
    return flags


def _run(args: list[str]) -> tuple[int, str]:
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        return run(args), out.getvalue()


def _disorder(*scores: float) -> float:
    """The most by which any score is above the next."""
    return max(0.0, *(low - high for low, high in pairwise(scores)))


def failures(trials: Iterable[Trial]) -> list[str]:
    """Each fault, and each kind of contest that was refused too often."""
    found, asked, refused = [], Counter[str](), Counter[str]()
    for each in trials:
        found += [f"contest {each.number}, {each.case}: {fault}" for fault in each.faults]
        asked[each.case.kind] += 1
        refused[each.case.kind] += not each.gaps
    return found + [
        f"{refused[kind]} of {asked[kind]} contests of the kind '{kind}' got no answer"
        for kind in KINDS
        if refused[kind] > MOST_REFUSED * asked[kind]
    ]


def main(count: int = 2000, first: int = 0) -> int:
    began, trials = time.process_time(), []
    for number in range(first, first + count):
        trials.append(each := trial(number))
        if each.refusal:
            print(f"contest {number} is refused{' in part' if each.gaps else ''}: {each.refusal}")
        if each.faults:
            print(f"contest {number} fails.")
    kinds = Counter(each.case.kind for each in trials)
    answered = Counter(each.case.kind for each in trials if each.gaps)
    rows = [[kind, total, answered[kind]] for kind, total in sorted(kinds.items())]
    print(f"\n{tabulate(rows, ['Kind', 'Contests', 'Answered'], 'github')}\n")
    checks = sorted({check for each in trials for check in each.gaps})
    gaps = {check: [t.gaps[check] for t in trials if check in t.gaps] for check in checks}
    rows = [[check, len(own), max(own)] for check, own in gaps.items()]
    print(f"{tabulate(rows, ['Check', 'Contests', 'Worst'], 'github', floatfmt='.1e')}\n")
    found = failures(trials)
    print(*found, f"{len(found)} failures in {time.process_time() - began:.0f} s.", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
