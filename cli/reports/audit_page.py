"""An audit as one HTML page, with every table."""

from cli.output.pages import page
from cli.output.phrases import rules_line
from cli.output.report import Table
from cli.reports.audit import close_up_lines, fighter_lines, search_notes, sweep_lines, verdict
from cli.reports.audit_tables import (
    KEY,
    Row,
    duels_table,
    matches_table,
    measure_rows,
    repairs_table,
    titles,
)
from cli.reports.lab import match_text
from payoffs.text.spelling import listing, percent
from solver.design.audit import Inquiry
from solver.design.rule_sets import Audit, changes_text


def audit_page(inquiry: Inquiry) -> str:
    headline, *findings = verdict(inquiry)
    base = inquiry.audits[0]
    columns = [
        {
            "title": title,
            "changes": changes_text(audit.changes).split(","),
            "tables": [] if audit.stalls else _tables(audit),
        }
        for title, audit in zip(titles(inquiry), inquiry.audits, strict=True)
    ]
    return page(
        "audit.html",
        headline=str(headline),
        findings=findings,
        columns=columns,
        rows=[(row, _lengths(row)) for row in measure_rows(inquiry)],
        repairs=repairs_table(inquiry),
        search_notes=search_notes(inquiry, everything=True),
        close_up=close_up_lines(inquiry),
        traps=[
            (each, listing(dict.fromkeys(map(match_text, each.matches)), "and"))
            for each in inquiry.traps_found
        ],
        toughness=base.close_up.toughness if base.close_up else (),
        sweep=sweep_lines(inquiry),
        footer=[KEY, *fighter_lines(inquiry), *rules_line(inquiry.lab.game)],
        percent=percent,
    )


def _tables(audit: Audit) -> list[tuple[str, Table]]:
    return [
        ("Match by match", matches_table(audit)),
        ("The arts, for equal points", duels_table(audit)),
    ]


def _lengths(row: Row) -> list[float]:
    """Each bar's share of its cell. Counts are drawn against the largest in their row."""
    values = [value or 0.0 for value in row.values]
    return [value / (max(values) if row.counts else 1) for value in values]
