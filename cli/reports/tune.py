"""The report of `tune`: what to change, and each maneuver before and after."""

from cli.output.phrases import rules_line
from cli.output.report import Block, Headline, Table
from cli.reports.lab import room_text
from cli.reports.verdicts import sample_line
from payoffs.system.design import Revision
from payoffs.text.spelling import counted, listing, percent
from solver.design.dominated import TRAPS
from solver.design.tune import StyleReport, Tuning
from solver.design.tuner import REGULAR

_ROWS = 12
_NAMED = 4


def tune_report(tuning: Tuning, everything: bool, written: str | None) -> list[Block]:
    table = _table(tuning, everything)
    saving = [f"Play it with --campaign {written}." if written else "Save it with --write FILE."]
    return [
        Headline(_answer(tuning)),
        _score(tuning),
        *([table] if table.rows else []),
        *sample_line(tuning.standings[0].review),
        *_left(tuning),
        *([room_text(tuning.lack_of_room)] if tuning.lack_of_room else []),
        *(saving if tuning.made or written else []),
        *rules_line(tuning.lab.game),
    ]


def _answer(tuning: Tuning) -> str:
    subject, made = tuning.lab.design.editor.subject, tuning.made
    whose = f"{tuning.pairs[0].you.title}'s" if subject == "style" else "the"
    if not made:
        if tuning.left:
            return f"No change to {whose} {subject} was found that helps."
        return f"Change nothing: every move of {whose} {subject} has a use."
    added, dropped = (sum(change.kind == kind for change in made) for kind in ("add", "drop"))
    counts = {"change": len(made) - added - dropped, "add": added, "drop": dropped}
    (verb, first), *rest = ((verb, n) for verb, n in counts.items() if n)
    steps = [f"{verb.title()} {counted(first, 'move')}", *(f"{verb} {n}" for verb, n in rest)]
    result = f"has {counted(len(tuning.left), 'trap')} left" if tuning.left else "has no trap"
    return f"{listing(steps, 'and')}: then {whose} {subject} {result}."


def _score(tuning: Tuning) -> str:
    before, after = (percent(each.score) for each in tuning.standings)
    pairs = tuning.pairs
    foes = pairs[0].foe.title if len(pairs) == 1 else f"{len(pairs)} foes, on average,"
    score = f"stays at {before}" if before == after else f"goes from {before} to {after}"
    was, now = (
        sum(j.verdict.use >= REGULAR and j.verdict.kind not in TRAPS for j in each.review.judged)
        for each in tuning.standings
    )
    plays = f"{counted(now, 'move')} on {REGULAR:.0%} of turns or more"
    earlier = f", where he played {was}" * (was != now)
    return f"His score against {foes} {score}. He plays {plays}{earlier}."


def _table(tuning: Tuning, everything: bool) -> Table:
    before, after = map(_verdicts, tuning.standings)
    changes = {change.name: _change(change) for change in tuning.made}
    names = list({**before, **after} if everything else changes)
    rows = [
        [name, changes.get(name, ""), before.get(name, ""), after.get(name, "")] for name in names
    ]
    return Table(["Move", "Change", "Before", "After"], rows).cut(None if everything else _ROWS)


def _change(change: Revision) -> str:
    if change.kind == "columns":
        columns = zip(change.before.split(", "), change.after.split(", "), strict=True)
        return ", ".join(f"{old} to {new.split()[-1]}" for old, new in columns)
    if change.before and change.after:
        return f"{change.before} to {change.after}"
    return f"{change.kind} {change.after or change.before}"


def _verdicts(standing: StyleReport) -> dict[str, str]:
    return {
        each.name: each.verdict.kind
        + f", {percent(each.verdict.use, 0)}" * (each.verdict.use >= REGULAR)
        for each in standing.review.judged
    }


def _left(tuning: Tuning) -> list[str]:
    kept = [name for name in tuning.left if name in tuning.kept]
    stuck = [name for name in tuning.left if name not in kept]
    judged = tuning.standings[1].review.judged
    foreign = [j.name for j in judged if j.verdict.kind in TRAPS and j.name not in tuning.left]
    lines = [
        f"{lead}: {listing(names, 'and', _NAMED)}."
        for lead, names in (
            ("Kept as you asked, and still of no use", kept),
            ("No change that was tried gives a use to", stuck),
            ("Left alone, being outside his art", foreign),
        )
        if names
    ]
    if tuning.held_back and (stuck or any(change.kind == "drop" for change in tuning.made)):
        limit = f"{100 * tuning.shift:g}"
        lines.append(f"Some changes moved his score by over {limit} points: --shift allows more.")
    return lines
