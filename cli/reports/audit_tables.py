"""The tables of an audit, for the terminal and the page alike."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cli.output.phrases import amount
from cli.output.report import Table
from cli.reports.lab import match_text, share_text
from payoffs.game import Game
from payoffs.text.spelling import letters, percent
from solver.design.audit import Inquiry
from solver.design.measures import Measures
from solver.design.rule_sets import Audit, changes_text


def count(number: float) -> str:
    return f"{number:.1f}"


class Measure(NamedTuple):
    label: str
    write: Callable[[float], str]
    meaning: str


MEASURES = {
    "one_maneuver_loss": Measure(
        "One maneuver every turn loses",
        amount,
        "The score given away by the best single maneuver, against a foe who knows.",
    ),
    "real_choice": Measure(
        "Turns with a real choice",
        share_text,
        "Turns on which that maneuver, if expected, would cost 1% or more.",
    ),
    "mixed": Measure(
        "Turns that need a roll to choose", share_text, "Turns on which no one maneuver is safe."
    ),
    "sizing_up_worth": Measure(
        "Sizing up is worth", amount, "The score lost by a fighter who alone may not hold back."
    ),
    "maneuvers_used": Measure(
        "Maneuvers in use", count, "Those that a fighter plays on at least one turn in twenty."
    ),
    "double_knock_outs": Measure(
        "Double knock-outs", share_text, "Both collapse on the same turn."
    ),
    "draws": Measure(
        "Draws of any kind", share_text, "Double knock-outs, and level results at time."
    ),
    "turns": Measure("Length in turns", count, "On average, when both play perfectly."),
}
_BRIEF = {
    "one_maneuver_loss": "Loses",
    "real_choice": "Choice",
    "draws": "Draws",
    "turns": "Turns",
}
KEY = "Loses: what one maneuver every turn loses. Choice: turns with a real choice."


class Row(NamedTuple):
    label: str
    meaning: str
    cells: Sequence[str]
    values: Sequence[float | None]
    counts: bool  # rather than shares of 1


def titles(inquiry: Inquiry) -> list[str]:
    game = inquiry.lab.game
    usual = Game.of(contest=game.contest, role=game.role)
    own = game.differences or game.rulebook.listings() != usual.rulebook.listings()
    first = "Yours" if own else "As written"
    return [first, *map(letters, range(len(inquiry.audits) - 1))]


def measure_rows(inquiry: Inquiry, brief: bool = False) -> list[Row]:
    """The `brief` table keeps to the measures of perfect play in the matches."""

    def row(measure: Measure, read: Callable[[Audit], float | None]) -> Row:
        values = [None if audit.stalls else read(audit) for audit in inquiry.audits]
        cells = ["-" if value is None else measure.write(value) for value in values]
        return Row(measure.label, measure.meaning, cells, values, measure.write is count)

    def of_match(key: str) -> Row:
        return row(MEASURES[key], lambda audit: getattr(audit.measures, key))

    def of_art(art: str) -> Row:
        label = f"{art.title()} art's score (DX {inquiry.dx})"
        meaning = "Against the other arts, for equal points."
        return row(Measure(label, lambda s: percent(s, 0), meaning), lambda a: a.arts.get(art))

    positions = row(
        Measure("Positions that need a roll", share_text, "Of all that any play can reach."),
        lambda audit: audit.close_up.mixed_positions if audit.close_up else None,
    )
    rows = {key: of_match(key) for key in MEASURES}
    if not inquiry.lab.design.sizes_up:
        del rows["sizing_up_worth"]
    if rows["draws"].cells == rows["double_knock_outs"].cells:
        del rows["draws" if any(rows["draws"].values) else "double_knock_outs"]
    elif not any(rows["double_knock_outs"].values):
        del rows["double_knock_outs"]
    every = [*rows.values(), *([] if brief else [positions, *map(of_art, inquiry.lab.design.arts)])]
    return [each for each in every if any(value is not None for value in each.values)]


def _brief(measures: Measures) -> list[str]:
    return [MEASURES[key].write(getattr(measures, key)) for key in _BRIEF]


def repairs_table(inquiry: Inquiry) -> Table:
    rows = [
        [changes_text(audit.changes) + " *" * inquiry.cut_short(audit), *_brief(audit.measures)]
        for audit in (inquiry.search.repairs if inquiry.search else ())
    ]
    return Table(["Change", *_BRIEF.values()], rows, "lrrrr")


def matches_table(audit: Audit) -> Table:
    rows = [
        [match_text(each.match), percent(each.score), *_brief(each.measures)]
        for each in audit.matches
    ]
    return Table(["Match", "Score", *_BRIEF.values()], rows, "lrrrrr")


def duels_table(audit: Audit) -> Table:
    rows = [[str(d.points), match_text(d.match), percent(d.score)] for d in audit.duels]
    return Table(["Points", "Best skills", "Score"], rows, "rlr")


def toughness_table(audit: Audit) -> Table:
    steps = audit.close_up.toughness if audit.close_up else ()
    rows = [[str(step.drops_at), percent(step.score)] for step in steps]
    return Table(["Foe drops at", "Score"], rows, "rr")
