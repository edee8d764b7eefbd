"""`sizeup tune`: what to change, and each maneuver before and after."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from cli import options
from cli.output.lab_phrases import more_room, rule_flags, sample_line, too_little_room
from cli.output.phrases import rules_line
from cli.output.report import Block, Bullet, Headline, Table, note
from cli.request import Request
from payoffs.text.spelling import counted, listing, percent
from solver.design.lab import LabOptions
from solver.design.style_search import REGULAR, REGULARS
from solver.design.tune import SHIFT, Change, StyleScore, Tuning, tune

_ROWS = 10
_NAMED = 4


@options.command("tune", LabOptions, formats=["toml"])
@options.fighter_argument("you", metavar="FIGHTER")
@options.fighter_argument("foes", metavar="FOE...", nargs=-1, required=True)
@click.option("--keep", multiple=True, metavar="NAME", help="Leave a maneuver alone; repeat.")
@click.option(
    "--shift", metavar="POINTS", help=f"How far his score may move, of 100. Default: {SHIFT}."
)
@click.option(
    "--regulars",
    metavar="N",
    help=f"Add maneuvers until this many are played on {REGULAR:.0%} of turns."
    f" Default: {REGULARS}, for a style of {2 * REGULARS} or more.",
)
@click.option(
    "--write", type=click.Path(), metavar="FILE", help="Save the tuned campaign as a new file."
)
@options.all_option("Show the unchanged maneuvers too.")
def command(
    request: Request,
    you: str,
    foes: tuple[str, ...],
    everything: bool,
    write: str | None,
    **own: Any,
) -> None:
    """Change a fighter's style, as little as it can, until every maneuver is worth having.

    It tries another split, then one of the campaign's effects, then a new maneuver, and drops one
    only last. Where the rules leave no room for the style it drops nothing, and shows the cure
    under rules that do. In MegaTraveller it changes the table's columns.

    \b
      sizeup tune louie masque --preset repaired --write new.toml
      sizeup tune masque louie anvil --keep "Penalty Box" --rule attack-accuracy=0
      sizeup tune "skill 3 pistol" "skill 2" --contest traveller
    """
    if request.format == "toml" and request.output not in (None, "-") and not write:
        # That output is the campaign, and so must be a new file.
        write, request.output, request.format = request.output, None, None
    tuning = request.ask(tune, you, foes, write=write, **own)
    if write:
        note(f"Wrote {write}.")
    if request.format == "toml":
        request.write(tuning.campaign)
    else:
        request.answer(tuning, report(tuning, everything, write))


def report(tuning: Tuning, everything: bool, written: str | None) -> list[Block]:
    """The changes; or, where the rules are at fault, that first, with the cure under others."""
    blocks: list[Block] = []
    if room := tuning.room:
        blocks.append(Headline(too_little_room(room, f"{tuning.you['name']}'s")))
        blocks += [f"No maneuver is dropped for that. {more_room(room)}", ""]
        if cure := tuning.cure:
            flags = rule_flags(room["changes"], room["preset"])
            blocks += [
                Headline(f"The cure, with {flags}:"),
                _answer(tuning, cure["changes"], cure["traps_left"]),
                *(Bullet(f"{each['name']}: {_change(each)}") for each in cure["changes"]),
                f"Add {flags} to see it in full, and --write FILE to save it.",
                "",
            ]
            if not (everything or written):  # what was written is under the rules in force
                return [*blocks, *rules_line(tuning)]
        blocks.append(Headline("Under the rules in force:"))
    answer, table = _answer(tuning, tuning.changes, tuning.traps_left), _table(tuning, everything)
    blocks += [answer if room else Headline(answer), _score(tuning), table if table.rows else ""]
    blocks += [*sample_line(tuning.before["sampled"]), *_traps_left(tuning)]
    if written:
        blocks.append(f"Play it with --campaign {written}.")
    elif tuning.changes:
        blocks.append("Save it with --write FILE.")
    return [*blocks, *rules_line(tuning)]


def _answer(tuning: Tuning, changes: Sequence[Change], traps: Sequence[str]) -> str:
    subject = f"{tuning.you['name']}'s style" if tuning.subject == "style" else "the table"
    if not changes:
        if traps:
            return f"No change to {subject} was found that helps."
        return f"Change nothing: every move of {subject} has a use."
    verbs = Counter(c["kind"] if c["kind"] in ("add", "drop") else "change" for c in changes)
    steps = listing((f"{verb} {counted(n, 'move')}" for verb, n in verbs.items()), "and")
    left = f"{counted(len(traps), 'trap')} left" if traps else "no trap"
    return f"{steps.capitalize()}: then {subject} has {left}."


def _score(tuning: Tuning) -> str:
    before, after = percent(tuning.before["score"]), percent(tuning.after["score"])
    foes = tuning.foes[0]["name"]
    if len(tuning.foes) > 1:
        foes = f"{len(tuning.foes)} foes, on average,"
    score = f"stays at {before}" if before == after else f"goes from {before} to {after}"
    was, now = tuning.before["regulars"], tuning.after["regulars"]
    plays = f"{counted(now, 'move')} on {REGULAR:.0%} of turns or more"
    if was != now:
        plays += f", where he played {was}"
    return f"His score against {foes} {score}. He plays {plays}."


def _table(tuning: Tuning, everything: bool) -> Table:
    before, after = _verdicts(tuning.before), _verdicts(tuning.after)
    changes = {change["name"]: _change(change) for change in tuning.changes}
    rows = [
        [name, changes.get(name, ""), before.get(name, ""), after.get(name, "")]
        for name in (before | after if everything else changes)
    ]
    return Table(["Move", "Change", "Before", "After"], rows).cut(None if everything else _ROWS)


def _change(change: Change) -> str:
    if change["columns"]:
        return ", ".join("{column} {before} to {after}".format(**c) for c in change["columns"])
    if change["before"] and change["after"]:
        return f"{change['before']} to {change['after']}"
    return f"{change['kind']} {change['after'] or change['before']}"


def _verdicts(style: StyleScore) -> dict[str, str]:
    """By name, each move's verdict, and its share if it is in regular play."""
    found = {}
    for each in style["maneuvers"]:
        use = f", {percent(each['use'], 0)}" if each["use"] >= REGULAR else ""
        found[each["name"] or each["maneuver"]] = each["verdict"] + use
    return found


def _traps_left(tuning: Tuning) -> list[str]:
    kept = [name for name in tuning.traps_left if name in tuning.kept]
    stuck = [name for name in tuning.traps_left if name not in kept]
    groups = {
        "Kept as you asked, and still of no use": kept,
        "No change that was tried gives a use to": stuck,
        "Left alone, being outside his art": tuning.outside_art,
    }
    lines = [f"{lead}: {listing(names, 'and', _NAMED)}." for lead, names in groups.items() if names]
    if tuning.held_back and (stuck or any(each["kind"] == "drop" for each in tuning.changes)):
        limit = f"{tuning.shift:g} points"
        lines.append(f"Some changes moved his score by over {limit}: --shift allows more.")
    return lines
