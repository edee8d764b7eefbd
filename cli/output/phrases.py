"""The words and figures that many reports share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from cli.output.report import Block
from payoffs.text.spelling import amount as amount
from payoffs.text.spelling import listing, percent
from payoffs.text.spelling import score_text as score_text
from solver.fights.dice_ranges import rolling

if TYPE_CHECKING:
    from solver.questions.advise import Briefing
    from solver.questions.exploit import Exploit

_VERBS = {"win": "win", "draw": "draw", "loss": "lose"}
_WIDE = 0.2  # a range of scores that says little


class Ruled(Protocol):
    """An answer that says what was played."""

    @property
    def contest(self) -> str: ...
    @property
    def role(self) -> str | None: ...
    @property
    def rules(self) -> Mapping[str, str]: ...


def rules_line(answer: Ruled) -> list[Block]:
    """The last line of a report: what differs from the defaults, if anything does."""
    return rules_words(answer.contest, answer.role, answer.rules)


def rules_words(contest: str, role: str | None, rules: Mapping[str, str]) -> list[Block]:
    """The same line from its parts, for a front that has no answer yet."""
    changes = [] if contest == "fight" else [f"contest={contest}"]
    changes += [f"{key}={value}" for key, value in rules.items()]
    if role:
        changes.append(f"role={role}")
    return [f"Rules: {', '.join(changes)}"] if changes else []


def chances_in(mix: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """A mix as JSON lists it, by move."""
    return {each["maneuver"]: each["chance"] for each in mix}


def mix_words(mix: Mapping[str, float], labels: Mapping[str, str]) -> str:
    """`6/0 Full Resurfacing`, or `0/0 (62%) or 6/0 (38%)`."""
    if len(mix) == 1:
        return labels[next(iter(mix))]
    return listing(f"{labels[move]} ({percent(chance, 0)})" for move, chance in mix.items())


def die_words(die: str) -> str:
    """A die as a sentence calls it: `a d6`."""
    return "a d6" if die == "d6" else "a d66 (two d6s, as tens and ones)"


def roll_text(mix: Mapping[Any, float]) -> str:
    """How to roll a mix on d6s."""
    rolled = rolling(mix)
    if len(rolled.counts) == 1:
        return f"The others are too rare to roll for: {next(iter(mix))} will do."
    faces = ", ".join(f"{move} on {on}" for move, on in rolled.ranges.items())
    return f"Roll {die_words(rolled.die)}: {faces}."


def odds_text(answer: Briefing | Exploit) -> str:
    """`win 93.1% (knock-out), draw 6.9% (double knock-out), lose <0.1% (knock-out)`."""
    parts = []
    for result, chance in (("win", answer.win), ("draw", answer.draw), ("loss", answer.loss)):
        hows = {e["how"]: e["chance"] for e in answer.endings if e["result"] == result and e["how"]}
        detail = ", ".join(
            f"{how} {percent(c)}" if len(hows) > 1 else how for how, c in hows.items()
        )
        part = f"{_VERBS[result]} {percent(chance, exact=True)}"
        parts.append(f"{part} ({detail})" if detail else part)
    return ", ".join(parts)


def estimate_words(score: float, interval: tuple[float, float]) -> str:
    """`about 60%, likely 55% to 66%`."""
    about, low, high = (
        percent(figure, 0).replace(">", "over ").replace("<", "under ")
        for figure in (score, *interval)
    )
    words = f"about {about}" if about[0].isdigit() else about
    if low != high and low != "99%" and high != "1%":  # else the range adds nothing
        words += f", likely {low} to {high}"
    return f"{words}, which is a wide range" if interval[1] - interval[0] > _WIDE else words


def score_words(score: float, interval: tuple[float, float] | None, guaranteed: bool) -> str:
    """A score with how sure it is: exact, an estimate, or what is guaranteed on average."""
    if interval is None:
        return score_text(score)
    if guaranteed:
        return f"at least {score_text(score)} on average"
    return f"{estimate_words(score, interval)} (an estimate)"
