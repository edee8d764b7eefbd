"""The report of `verify`."""

from collections.abc import Mapping

from cli.output.phrases import rules_line
from cli.output.report import Block, Headline, Table
from payoffs.text.spelling import counted, listing
from solver.fights.checks import TOLERANCE
from solver.fights.unknown.checks import UnknownVerification
from solver.questions.verify import Verification

_ROUNDING = 1e-9


def verification_report(found: Verification) -> list[Block]:
    findings = {
        "strategy": f"The best replies to it gain {small(found.exploitability)};"
        f" {TOLERANCE:f} is allowed.",
        "matrix": f"Nashpy gives {found.nashpy_score:.7f} here, and differs by"
        f" {small(found.nashpy_difference)} in {counted(found.nashpy_positions, 'position')}.",
    }
    return checks_report(found, f"The score of {found.score:.7f}", findings)


def checks_report(
    found: Verification | UnknownVerification, claim: str, findings: Mapping[str, str], *more: str
) -> list[Block]:
    """The check by dice is the same for any claim."""
    failed = [check for check, passed in found.checks.items() if not passed]
    odds = (
        f"{counted(found.fights, 'fight')} with dice scored {found.simulated:.4f};"
        f" luck allows {found.luck:.4f} either way."
    )
    verdict = f"fails on {listing(failed, 'and')}" if failed else "passes all three checks"
    rows = [
        [check, "pass" if found.checks[check] else "FAIL", text]
        for check, text in {**findings, "odds": odds}.items()
    ]
    table = Table(["Check", "Result", "Found"], rows)
    return [Headline(f"{claim} {verdict}."), *more, table, *rules_line(found.matchup.game)]


def small(difference: float) -> str:
    return f"under {_ROUNDING:.9f}" if difference < _ROUNDING else f"{difference:.9f}"
