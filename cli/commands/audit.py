"""`sizeup audit`: the verdict, the measures side by side, and any repairs, as text or a page."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import click

from cli import options
from cli.output.lab_phrases import dx_option, match_text, matches_line, share_text, standard_option
from cli.output.pages import page
from cli.output.phrases import amount, chances_in, mix_words, rules_line
from cli.output.report import Block, Headline, Table, grid
from cli.request import Request, read_rules
from payoffs.text.spelling import counted, letters, listing, percent
from solver.design.audit import Audit, RuleSet, Suggestions, Summary, Tried, audit, changes_text
from solver.design.lab import LabOptions
from solver.design.measures import Opening, Played

_REPAIRS = 3
_TIES = 4
_TRAPS = 2
_KEY = "Loses: what one maneuver every turn loses. Choice: turns with a real choice."
_FAULTS = {
    "drags": "it drags",
    "stalls": "it can stall for ever",
    "draws": "draws are common",
    "arts": "the arts do not balance",
}


def _count(number: float) -> str:
    return f"{number:.1f}"


class _Measure(NamedTuple):
    label: str
    write: Callable[[float], str]
    meaning: str


_MEASURES = {
    "one_maneuver_loss": _Measure(
        "One maneuver every turn loses",
        amount,
        "The score given away by the best single maneuver, against a foe who knows.",
    ),
    "real_choice": _Measure(
        "Turns with a real choice",
        share_text,
        "Turns on which that maneuver, if expected, would cost 1% or more.",
    ),
    "mixed": _Measure(
        "Turns that need a roll to choose", share_text, "Turns on which no one maneuver is safe."
    ),
    "sizing_up_worth": _Measure(
        "Sizing up is worth", amount, "The score lost by a fighter who alone may not hold back."
    ),
    "maneuvers_used": _Measure(
        "Maneuvers in use", _count, "Those that a fighter plays on at least one turn in twenty."
    ),
    "double_knock_outs": _Measure(
        "Double knock-outs", share_text, "Both collapse on the same turn."
    ),
    "draws": _Measure(
        "Draws of any kind", share_text, "Double knock-outs, and level results at time."
    ),
    "turns": _Measure("Length in turns", _count, "On average, when both play perfectly."),
}
_POSITIONS = _Measure("Positions that need a roll", share_text, "Of all that any play can reach.")
_BRIEF = {"one_maneuver_loss": "Loses", "real_choice": "Choice", "draws": "Draws", "turns": "Turns"}


@options.command("audit", LabOptions, formats=["html"])
@options.fighter_argument("fighters", nargs=-1, metavar="[FIGHTER]...")
@click.option(
    "--compare",
    multiple=True,
    metavar="KEY=VALUE",
    shell_complete=options.complete_rule,
    help="Set other rules, or preset=NAME, beside these. Join changes with commas; repeat for more"
    " columns.",
)
@click.option("--suggest", is_flag=True, help="Search for the smallest repairs.")
@click.option(
    "--sweep", is_flag=True, help="Also play for one turn's damage, at all skills from 6 to 24."
)
@standard_option
@dx_option
@options.all_option("Show every match and every repair.")
def command(
    request: Request,
    fighters: tuple[str, ...],
    compare: tuple[str, ...],
    suggest: bool,
    everything: bool,
    **own: Any,
) -> None:
    """Are the rules sound? Do choices matter, do fights end, and do the arts balance?

    It matches the fighters given, or else the campaign's own, or else six standard pairs.

    \b
      sizeup audit
      sizeup audit masque louie
      sizeup audit --compare preset=repaired --compare bank=next-turn,min-damage=2
      sizeup audit --suggest --format html -o audit.html
    """
    # A comma parts two changes only before a key, since `draw=0,5` is one.
    columns = [read_rules(re.split(r"\s*,\s*(?=[^\W\d])", text), "--compare") for text in compare]
    found = request.ask(audit, fighters, compare=columns, suggest=suggest, **own)
    verdict = _verdict(found, suggest)
    if request.format == "html":
        request.write(_page(found, verdict))
    else:
        request.answer(found, [*verdict, *_report(found, everything)])


def _report(found: Audit, everything: bool) -> list[Block]:
    """All that follows the verdict. Without `everything`, it keeps to what was asked for."""
    blocks: list[Block] = []
    if found.suggest and found.suggest["repairs"]:
        blocks += [_repairs_table(found).cut(None if everything else _REPAIRS), _KEY]
    blocks += _search_lines(found, everything)
    # A close-up needs the room, and the verdict has told of the arts.
    brief = bool(found.close_up) and not (everything or found.compare)
    rows = _measure_rows(found, brief)
    if rows and (everything or found.compare or not found.suggest):
        blocks += grid(Table(["", *_titles(found)], [[row.label, *row.cells] for row in rows]))
        if everything or not found.compare:
            blocks += _close_up_lines(found)
    blocks += _sweep_lines(found)
    if everything or not (found.compare or found.suggest or found.close_up):
        blocks += [
            f"Traps in {each['style']}, {len(each['maneuvers'])} of {each['playable']}:"
            f" {listing(each['maneuvers'], 'and', None if everything else _TRAPS)}."
            for each in found.traps
            if each["maneuvers"]
        ]
    if everything and found.matches:
        own = found.rule_sets[0]
        tables = _matches_table(own), _duels_table(own), _toughness_table(own)
        blocks += [table for table in tables if table.rows]
        if _KEY not in blocks:
            blocks.append(_KEY)
    if brief and len(found.fighters) == 2 and not found.suggest:  # the close-up has named them
        return [*filter(None, blocks), *_last_lines(found)]
    return [*blocks, matches_line(found), *_last_lines(found)]


def _page(found: Audit, verdict: Sequence[str]) -> str:
    """One HTML page, with every table."""
    columns = [
        {
            "title": title,
            "changes": [f"{key}={value}" for key, value in each["changes"].items()],
            "tables": [
                ("Match by match", _matches_table(each)),
                ("The arts, for equal points", _duels_table(each)),
            ],
        }
        for title, each in zip(_titles(found), found.rule_sets, strict=True)
    ]
    return page(
        "audit.html",
        headline=str(verdict[0]),
        findings=verdict[1:],
        columns=columns,
        rows=_measure_rows(found),
        repairs=_repairs_table(found),
        search_notes=_search_lines(found, everything=True),
        close_up=_close_up_lines(found),
        traps=[(each, listing(map(match_text, each["pairs"]), "and")) for each in found.traps],
        toughness=found.close_up["toughness"] if found.close_up else (),
        sweep=_sweep_lines(found),
        footer=[_KEY, matches_line(found), *_last_lines(found)],
        percent=percent,
    )


# The verdict.


def _verdict(found: Audit, suggest: bool) -> list[str]:
    own = found.rule_sets[0]
    if found.suggest:
        lines = [Headline(_best_repair(found.suggest)), f"As it stands: {_summary(own)}."]
    elif found.compare:
        lines = [Headline(_best_column(found)), f"As it stands: {_summary(own)}."]
    else:
        lines = [Headline(_choices(found)), *_other_faults(found)]
        if found.try_preset and not suggest:
            lines.append(f"For a better game, try --preset {found.try_preset}.")
    for n, each in enumerate(found.compare):
        lines.append(f"{letters(n)} is {changes_text(each['changes'])}: {_summary(each)}.")
    uneven = any(each["lopsided"] and "choices" in each["faults"] for each in found.rule_sets)
    if uneven and found.source != "standard":
        lines.append("Choices count for less between such unequal fighters: try --standard.")
    if suggest and found.sound:
        lines.append("Choices need no repair.")
    for repair in found.suggest["repairs"][1:] if found.suggest else ():
        if repair["preset"]:
            lines.append(f"A ready-made repair is {_named(repair)}.")
    return lines + _balance(found)


def _choices(found: Audit) -> str:
    if found.one_maneuver_loss is None or found.real_choice is None:
        return "These rules can stall for ever. Give a limit, such as --rule turns=30."
    habit = f"one maneuver played every turn gives away {amount(found.one_maneuver_loss)}"
    if "choices" not in found.faults:
        return f"Choices matter: {habit}."
    if found.punishes_habit:
        share = share_text(found.real_choice)
        return f"Choices seldom matter: only {share} of turns offer a real one."
    return f"Choices hardly matter: {habit}."


def _other_faults(found: Audit) -> list[str]:
    lines = []
    if "drags" in found.faults:
        lines.append(f"It drags: expect {found.turns:.0f} turns.")
    if "stalls" in found.faults and found.matches:
        lines.append("It can stall: best play may never end.")
    if "draws" in found.faults:
        lines.append(f"It is often a draw: {share_text(found.draws or 0)} of the time.")
    if "arts" in found.faults:
        best = max(found.arts, key=found.arts.__getitem__)
        score = percent(found.arts[best], 0)
        lines.append(f"The arts do not balance: for equal points, {best} scores {score}.")
    elif found.arts:
        lines.append("For equal points, the arts roughly balance.")
    return lines


def _summary(rules: Summary) -> str:
    if rules["turns"] is None:
        return "it can stall for ever, unless there is a turn limit"
    others = [_FAULTS[fault] for fault in rules["faults"] if fault in _FAULTS]
    if "choices" in rules["faults"]:
        return (
            f"choices matter little; {listing(others, 'and')}"
            if others
            else "choices matter little"
        )
    return f"choices matter, but {listing(others, 'and')}" if others else "choices matter"


def _best_column(found: Audit) -> str:
    good = [letters(n) for n, each in enumerate(found.compare) if each["sound"]]
    if found.sound:
        good.insert(0, "the rules as they stand")
    if not good:
        return "None of these makes choices matter without dragging."
    return f"Choices matter, without dragging, under {listing(good, 'and')}."


def _best_repair(suggestions: Suggestions) -> str:
    if not suggestions["repairs"]:
        return "No change that was tried makes choices matter without dragging."
    return f"The smallest repair is {_named(suggestions['repairs'][0])}."


def _named(rules: Tried) -> str:
    """The changes, as the preset if they are one."""
    changes = changes_text(rules["changes"])
    return f"--preset {rules['preset']} ({changes})" if rules["preset"] else changes


def _balance(found: Audit) -> list[str]:
    if not (best := found.balance):
        return []
    scores = listing((f"{art} {percent(score, 0)}" for art, score in best["arts"].items()), "and")
    changes = _starred(_named(best), best)
    if not best["found"]:
        return [
            f"None of {counted(best['screened'], 'change')} also balances the arts. The nearest is"
            f" {changes}, where they score {scores}: {_summary(best)}."
        ]
    if "draws" in best["faults"]:
        scores += f", but {share_text(best['draws'] or 0)} of contests are draws"
    return [f"To balance the arts too: {changes}. They then score {scores}."]


def _starred(text: str, rules: Tried) -> str:
    return f"{text} *" if rules["cut_short"] else text


# The tables.


class _Row(NamedTuple):
    """One measure, in each rule set."""

    label: str
    meaning: str
    cells: Sequence[str]
    bars: Sequence[float]  # each one's share of its cell on the page
    is_count: bool  # rather than a share of 1


def _titles(found: Audit) -> list[str]:
    return ["As written" if found.as_written else "Yours", *map(letters, range(len(found.compare)))]


def _measure_rows(found: Audit, brief: bool = False) -> list[_Row]:
    """The `brief` table keeps to the measures of perfect play in the matches."""
    columns: Sequence[Mapping[str, Any]] = found.rule_sets
    values = {key: [each[key] for each in columns] for key in _MEASURES}
    if not found.sizes_up:
        del values["sizing_up_worth"]
    # Where all draws are double knock-outs, or none is, one row tells both.
    draws, both_down = (
        [share_text(v or 0) for v in values[key]] for key in ("draws", "double_knock_outs")
    )
    if not any(values["double_knock_outs"]):
        del values["double_knock_outs"]
    elif draws == both_down:
        del values["draws"]
    rows = [(_MEASURES[key], own) for key, own in values.items()]
    if not brief:
        close_ups = [each["close_up"] or {} for each in columns]
        rows.append((_POSITIONS, [each.get("mixed_positions") for each in close_ups]))
        for art in dict.fromkeys(art for each in columns for art in each["arts"]):
            label = f"{art.title()} art's score (DX {found.dx})"
            meaning = "Against the other arts, for equal points."
            measure = _Measure(label, lambda score: percent(score, 0), meaning)
            rows.append((measure, [each["arts"].get(art) for each in columns]))
    return [_row(measure, own) for measure, own in rows if any(v is not None for v in own)]


def _row(measure: _Measure, values: Sequence[float | None]) -> _Row:
    cells = ["-" if value is None else measure.write(value) for value in values]
    is_count, lengths = measure.write is _count, [value or 0.0 for value in values]
    longest = (max(lengths) or 1) if is_count else 1
    return _Row(measure.label, measure.meaning, cells, [n / longest for n in lengths], is_count)


def _brief(figures: Mapping[str, Any]) -> list[str]:
    return [_MEASURES[key].write(figures[key]) for key in _BRIEF]


def _repairs_table(found: Audit) -> Table:
    repairs = found.suggest["repairs"] if found.suggest else []
    rows = [[_starred(changes_text(each["changes"]), each), *_brief(each)] for each in repairs]
    return Table(["Change", *_BRIEF.values()], rows, "lrrrr")


def _matches_table(rules: RuleSet) -> Table:
    rows = [
        [match_text([m["you"]["name"], m["foe"]["name"]]), percent(m["score"]), *_brief(m)]
        for m in rules["matches"]
    ]
    return Table(["Match", "Score", *_BRIEF.values()], rows, "lrrrrr")


def _duels_table(rules: RuleSet) -> Table:
    rows = [
        [str(each["points"]), match_text([each["you"], each["foe"]]), percent(each["score"])]
        for each in rules["duels"]
    ]
    return Table(["Points", "Best skills", "Score"], rows, "rlr")


def _toughness_table(rules: RuleSet) -> Table:
    steps = rules["close_up"]["toughness"] if rules["close_up"] else []
    rows = [[str(step["drops_at"]), percent(step["score"])] for step in steps]
    return Table(["Foe drops at", "Score"], rows, "rr")


# The other lines.


def _search_lines(found: Audit, everything: bool) -> list[str]:
    """What the searches tried, and had no time for."""
    lines = []
    if any(each["cut_short"] for each in found.tried):
        lines.append("* These met only the quickest matches; --no-limit tries all.")
    if not found.suggest:
        return lines
    repairs, failures = found.suggest["repairs"], found.suggest["failures"]
    stalled = [each["changes"] for each in failures if "stalls" in each["faults"]]
    others = [each["faults"] for each in failures if "stalls" not in each["faults"]]
    dragged = sum("drags" in faults for faults in others)
    lines.insert(
        0,
        f"Of {counted(len(repairs) + len(failures), 'rule set')} tried, repairs: {len(repairs)};"
        f" too little choice: {len(others) - dragged}; dragging: {dragged};"
        f" stalling: {len(stalled)}.",
    )
    groups = {
        "Can stall for ever": stalled,
        "Too slow to try without --no-limit": found.suggest["untried"],
    }
    for lead, sets in groups.items():
        if len(sets) > 1 and not everything:
            lines.append(f"{lead}: {changes_text(sets[0])} and {len(sets) - 1} more (--all).")
        elif sets:
            lines.append(f"{lead}: {'; '.join(map(changes_text, sets))}.")
    return [*lines, ""]


def _close_up_lines(found: Audit) -> list[str]:
    if not (close := found.close_up):
        return []
    match = found.matches[0]
    you, foe = match["you"], match["foe"]
    lines = [
        f"{you['name']} scores {percent(match['score'], 2)},"
        f" and {percent(you['score'], 2)} by always playing {you['maneuver']}.",
        _opening(you["name"], close["you"]),
        _opening(foe["name"], close["foe"]),
    ]
    if (yours := close["you"]["last_blow"]) and (his := close["foe"]["last_blow"]):
        lines.append(f"With both a point from collapse, it is {_mix(yours)} against {_mix(his)}.")
    if close["cliff"]:
        before, after = close["cliff"]
        lines.append(
            f"A cliff: the score is {percent(before['score'])} if {foe['name']} drops at"
            f" {before['drops_at']} damage, and {percent(after['score'])} at {after['drops_at']}."
        )
    return [*lines, ""]


def _opening(name: str, own: Opening) -> str:
    text = f"{name} opens with {_mix(own['opening'])}"
    if round(own["holds_back"], 9) == 1:
        text += ", holding back"
    elif own["holds_back"]:
        text += f", holding back {share_text(own['holds_back'])} of the time"
    played = [each["maneuver"] for each in own["opening"]]
    if ties := [move for move in own["ties"] if move not in played]:
        others = listing(ties, "and") if len(ties) <= _TIES else f"{len(ties)} others"
        text += f"; it ties with {others}"
    return f"{text}."


def _mix(mix: Sequence[Played]) -> str:
    return mix_words(chances_in(mix), {each["maneuver"]: each["label"] for each in mix})


def _sweep_lines(found: Audit) -> list[str]:
    if not (sweep := found.sweep):
        return []
    return [
        f"Played for one turn's points alone, {sweep['single']:,} of {sweep['pairings']:,} pairings"
        f" need no roll for the maneuver, and all-out attack is best in {sweep['all_out']:,}.",
        "",
    ]


def _last_lines(found: Audit) -> list[Block]:
    lines: list[Block] = []
    if any(each["arts_stall"] for each in found.rule_sets):
        lines.append("The arts are left out where their unarmed duels could stall for ever.")
    return [*lines, *rules_line(found)]
