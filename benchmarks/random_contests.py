"""Ask the public functions about seeded random contests, and check what defines each answer.

From the checkout's root: python -m benchmarks.random_contests [COUNT [FIRST]]
Contest N is the same in every run, so `1 N` repeats it alone.
"""

import json
import sys
import time
import traceback
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from tabulate import tabulate

import sizeup
from benchmarks.random_cases import KINDS, Case, random_case
from solver.cards.layout import Layout
from solver.engine.backward_induction import solve_contest
from solver.engine.odds import play_out
from solver.engine.order import can_stall
from solver.engine.response import best_response, exploitability
from solver.fights.unknown.checks import held_to

TOLERANCE = 1e-6
MOST_REFUSED = 0.1  # of any kind: past that, a clean run would say little
_FURTHER = 0.1  # the share of contests that are asked a second, slower question
_FEW = 60  # positions, which the reference engine solves at once


class Trial(NamedTuple):
    number: int
    case: Case
    gaps: dict[str, float]  # by check: how far the answer is from what it should be
    refusal: str = ""
    crash: str = ""

    @property
    def faults(self) -> list[str]:
        wide = [f"{key} is {gap:.3g}" for key, gap in self.gaps.items() if not gap <= TOLERANCE]
        return wide + [self.crash] * bool(self.crash)


def trial(number: int) -> Trial:
    case, gaps = random_case(number), dict[str, float]()
    try:
        advice = _ask(sizeup.advise, case)
        gaps |= _unknown(advice) if hasattr(advice, "outlook") else _known(advice)
        if (dice := Random(f"further {number}")).random() < _FURTHER:
            gaps |= _further(dice, case, advice)
    except sizeup.SizeupError as error:
        return Trial(number, case, gaps, refusal=str(error))
    except Exception:
        return Trial(number, case, gaps, crash=traceback.format_exc())
    return Trial(number, case, gaps)


def _ask(question: Any, case: Case, **more: object) -> Any:
    answer = question(case.you, case.foe, **case.keywords | more)
    json.dumps(answer.to_dict(), allow_nan=False)
    return answer


def _known(advice: Any) -> dict[str, float]:
    odds, solved = advice.odds, advice.matchup.solved
    return {
        "exploitability" + ", endless" * can_stall(solved.contest): exploitability(solved),
        "score against its odds": abs(odds.score - solved.score),
        "odds against 1": abs(odds.win + odds.draw + odds.loss - 1),
    }


def _unknown(advice: Any) -> dict[str, float]:
    outlook = advice.outlook
    held = held_to(outlook)[outlook.field.numbers]
    return {
        "unknown foe's guarantee": max(abs(held - outlook.scores)),
        "guarantee over ceiling": max(0, advice.score - outlook.ceiling),
        "ceiling over if told": max(0, outlook.ceiling - outlook.if_told),
    }


def _further(dice: Random, case: Case, advice: Any) -> dict[str, float]:
    unknown, solved = hasattr(advice, "outlook"), advice.matchup.solved
    asked = dice.choice(["verify", "card", *["highs", "exploit"] * (not unknown)])
    if asked == "verify":
        checks = _ask(sizeup.verify, case, fights=100).checks
        return {"verify's failed checks": sum(not passed for passed in checks.values())}
    if asked == "card":
        card = _ask(sizeup.card, case, lines=dice.randint(4, 6))
        if unknown:
            return {"card over ceiling": max(0, card.guaranteed - advice.outlook.ceiling)}
        contest = card.matchup.contest
        play = Layout(contest, contest).strategy(card.card)
        reply = best_response(contest, play, engine="highs").strategy
        return {
            "card's guarantee": abs(play_out(contest, play, reply).score - card.guaranteed),
            "card over best play": max(0, card.guaranteed - advice.score),
        }
    if asked == "exploit" and case.kind not in ("waves", "brawl"):
        found = _ask(sizeup.exploit, case, habit=dice.choice(("berserker", "cautious")))
        scores = found.if_he_adapts, advice.score, found.safe_score, found.score
        return {
            "exploit against its odds": abs(found.odds.score - found.score),
            "exploit's scores out of order": max(
                0, *(low - high for low, high in pairwise(scores))
            ),
        }
    if solved.contest.size.positions > _FEW:
        return {}
    return {"fast against highs": abs(solve_contest(solved.contest, "highs").score - solved.score)}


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
            print(f"contest {number} is refused{' in part' * bool(each.gaps)}: {each.refusal}")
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
