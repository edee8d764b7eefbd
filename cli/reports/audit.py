"""The report of `audit`: the verdict, the measures side by side, and any repairs."""

from collections.abc import Sequence

from cli.output.phrases import amount, mix_text, rules_line
from cli.output.report import Block, Headline, Table, grid
from cli.reports.audit_tables import (
    KEY,
    duels_table,
    matches_table,
    measure_rows,
    repairs_table,
    titles,
    toughness_table,
)
from cli.reports.lab import share_text, spread_text
from payoffs.contest.contest import Side
from payoffs.text.spelling import counted, letters, listing, percent
from solver.design.audit import Inquiry
from solver.design.repairs import sound
from solver.design.rule_sets import Audit, changes_text

_REPAIRS = 3
_TIES = 4
_TRAPS = 2
_CLIFF = 0.1


def audit_report(inquiry: Inquiry, everything: bool) -> list[Block]:
    base, *others = inquiry.audits
    blocks: list[Block] = [*verdict(inquiry)]
    if inquiry.search and inquiry.search.repairs:
        blocks.append(repairs_table(inquiry).cut(None if everything else _REPAIRS))
        blocks.append(KEY)
    blocks += search_notes(inquiry, everything)
    # A close-up needs the room, and the verdict has told of the arts.
    rows = measure_rows(inquiry, brief=bool(base.close_up) and not (everything or others))
    if rows and (everything or others or not inquiry.search):
        cells = [[row.label, *row.cells] for row in rows]
        blocks += grid(Table(["", *titles(inquiry)], cells))
        blocks += close_up_lines(inquiry) if everything or not others else []
    blocks += sweep_lines(inquiry)
    if everything or not (others or inquiry.search or base.close_up):
        blocks += trap_lines(inquiry, None if everything else _TRAPS)
    if everything and not base.stalls:
        tables = matches_table(base), duels_table(base), toughness_table(base)
        blocks += [table for table in tables if table.rows]
        blocks += [] if KEY in blocks else [KEY]
    blocks += [*fighter_lines(inquiry), *rules_line(inquiry.lab.game)]
    return blocks


def verdict(inquiry: Inquiry) -> list[str]:
    base, *others = inquiry.audits
    if inquiry.search:
        lines = [Headline(_repair(inquiry)), f"As it stands: {_summary(base)}."]
    elif others:
        good = [letters(n) for n, audit in enumerate(others) if sound(audit)]
        good = ["the rules as they stand"] * sound(base) + good
        found = f"Choices matter, without dragging, under {listing(good, 'and')}."
        lines = [
            Headline(found if good else "None of these makes choices matter without dragging.")
        ]
        lines.append(f"As it stands: {_summary(base)}.")
    else:
        lines = [Headline(_choices(base)), *_other_faults(base)]
    for n, audit in enumerate(others):
        lines.append(f"{letters(n)} is {changes_text(audit.changes)}: {_summary(audit)}.")
    lines += ["The rules need no repair for that."] * inquiry.needless
    return lines + _balance(inquiry)


def _balance(inquiry: Inquiry) -> list[str]:
    if not inquiry.balanced:
        return []
    best = inquiry.balanced.best
    scores = listing((f"{art} {percent(score, 0)}" for art, score in best.arts.items()), "and")
    changes = changes_text(best.changes) + " *" * inquiry.cut_short(best)
    if inquiry.balanced.found:
        draws = f", but {share_text(best.measures.draws)} of contests are draws"
        scores += draws * ("draws" in best.faults)
        return [f"To balance the arts too: {changes}. They then score {scores}."]
    return [
        f"None of {counted(inquiry.balanced.screened, 'change')} also balances the arts. The"
        f" nearest is {changes}, where they score {scores}: {_summary(best)}."
    ]


def trap_lines(inquiry: Inquiry, most: int | None) -> list[str]:
    return [
        f"Traps in {each.style}, {len(each.labels)} of {each.playable}:"
        f" {listing(each.labels, 'and', most)}."
        for each in inquiry.traps_found
        if each.labels
    ]


def _choices(audit: Audit) -> str:
    if audit.stalls:
        return "These rules can stall for ever. Give a limit, such as --rule turns=30."
    loss, choice = amount(audit.measures.one_maneuver_loss), share_text(audit.measures.real_choice)
    if "choices" not in audit.faults:
        return f"Choices matter: one maneuver played every turn gives away {loss}."
    if audit.punishes_habit:
        return f"Choices seldom matter: only {choice} of turns offer a real one."
    return f"Choices hardly matter: one maneuver played every turn gives away {loss}."


def _other_faults(audit: Audit) -> list[str]:
    if audit.stalls:
        return []
    found, faults = audit.measures, audit.faults
    lines = [f"It drags: expect {found.turns:.0f} turns."] * ("drags" in faults)
    lines += ["It can stall: best play may never end."] * ("stalls" in faults)
    lines += [f"It is often a draw: {share_text(found.draws)} of the time."] * ("draws" in faults)
    if "arts" in faults:
        best = max(audit.arts, key=audit.arts.__getitem__)
        score = percent(audit.arts[best], 0)
        lines.append(f"The arts do not balance: for equal points, {best} scores {score}.")
    elif audit.arts:
        lines.append("For equal points, the arts roughly balance.")
    return lines


def _summary(audit: Audit) -> str:
    if audit.stalls:
        return "it can stall for ever, unless there is a turn limit"
    words = {
        "drags": "it drags",
        "draws": "draws are common",
        "arts": "the arts do not balance",
        "stalls": "it can stall for ever",
    }
    faults = listing((words[fault] for fault in audit.faults if fault in words), "and")
    if "choices" in audit.faults:
        return "choices matter little" + (f"; {faults}" if len(audit.faults) > 1 else "")
    return "choices matter" + (f", but {faults}" if audit.faults else "")


def _repair(inquiry: Inquiry) -> str:
    if inquiry.search and inquiry.search.repairs:
        changes = changes_text(inquiry.search.repairs[0].changes)
        return f"The smallest repair is {changes}."
    return "No change that was tried makes choices matter without dragging."


def search_notes(inquiry: Inquiry, everything: bool) -> list[str]:
    hasty = ["* These met only the quickest matches; --no-limit tries all."]
    hasty *= any(map(inquiry.cut_short, inquiry.tried))
    if not (search := inquiry.search):
        return hasty
    stalled = [changes_text(audit.changes) for audit in search.failures if "stalls" in audit.faults]
    dragged = sum({"drags", "stalls"} & {*audit.faults} == {"drags"} for audit in search.failures)
    idle = len(search.failures) - len(stalled) - dragged
    lines = [
        f"Of {counted(len(search.repairs) + len(search.failures), 'rule set')} tried, repairs:"
        f" {len(search.repairs)}; too little choice: {idle}; dragging: {dragged};"
        f" stalling: {len(stalled)}.",
        *hasty,
    ]

    def some(sets: Sequence[str]) -> str:
        rest = len(sets) - 1
        return "; ".join(sets) if everything or not rest else f"{sets[0]} and {rest} more (--all)"

    if stalled:
        lines.append(f"Can stall for ever: {some(stalled)}.")
    if untried := [changes_text(changes) for changes in search.untried]:
        lines.append(f"Too slow to try without --no-limit: {some(untried)}.")
    return [*lines, ""]


def close_up_lines(inquiry: Inquiry) -> list[str]:
    if not (close := inquiry.audits[0].close_up):
        return []
    match, measured = inquiry.spread.matches[0], inquiry.audits[0].matches[0]
    referee, single = inquiry.lab.referee(match), measured.single[Side.YOU]
    lines = [
        f"{match.you.title} scores {percent(measured.score, 2)},"
        f" and {percent(single.score, 2)} by always playing {single.maneuver}."
    ]
    for side, opening in zip(Side, close.openings, strict=True):
        ties = [str(move) for move in opening.ties if move not in opening.mix]
        ties = ties if len(ties) <= _TIES else [f"{len(ties)} others"]
        lines.append(
            f"{match[side].title} opens with {mix_text(referee, side, opening.mix)}"
            + _holding_back(opening.holds_back)
            + (f"; it ties with {listing(ties, 'and')}." if ties else ".")
        )
    if close.last_blow:
        yours, his = (mix_text(referee, side, close.last_blow[side]) for side in Side)
        lines.append(f"With both a point from collapse, it is {yours} against {his}.")
    if close.cliff and abs(close.cliff[0].score - close.cliff[1].score) >= _CLIFF:
        before, after = close.cliff
        lines.append(
            f"A cliff: the score is {percent(before.score)} if {match.foe.title} drops at"
            f" {before.drops_at} damage, and {percent(after.score)} at {after.drops_at}."
        )
    return [*lines, ""]


def _holding_back(chance: float) -> str:
    if round(chance, 9) == 1:
        return ", holding back"
    return f", holding back {share_text(chance)} of the time" if chance else ""


def sweep_lines(inquiry: Inquiry) -> list[str]:
    if not (sweep := inquiry.swept):
        return []
    return [
        f"Played for one turn's points alone, {sweep.single:,} of {sweep.pairings:,} pairings need"
        f" no roll for the maneuver, and all-out attack is best in {sweep.all_out:,}.",
        "",
    ]


def fighter_lines(inquiry: Inquiry) -> list[str]:
    lines, base = [spread_text(inquiry.spread)], inquiry.audits[0]
    if any(audit.arts_stall for audit in inquiry.audits):
        lines.append("The arts are left out where their unarmed duels could stall for ever.")
    if inquiry.spread.source != "standard" and not base.stalls and base.lopsided:
        lines.append("Choices count for less between such unequal fighters: try --standard.")
    return lines
