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
from solver.design.audit import Audit, Opening, Played, audit, changes_text
from solver.design.lab import LabOptions
from solver.design.measures import LEAST_LOSS, RuleSet

_REPAIRS = 3
_TIES = 4
_TRAPS = 2
_LOPSIDED = 0.4  # from an even score
_KEY = "Loses: what one maneuver every turn loses. Choice: turns with a real choice."
_FAULTS = {
    "drags": "it drags",
    "stalls": "it can stall for ever",
    "draws": "draws are common",
    "arts": "the arts do not balance",
}


class _Measure(NamedTuple):
    label: str
    write: Callable[[float], str] = share_text


_MEASURES = {
    "one_maneuver_loss": _Measure("One maneuver every turn loses", amount),
    "real_choice": _Measure("Turns with a real choice"),
    "mixed": _Measure("Turns that need a roll to choose"),
    "sizing_up_worth": _Measure("Sizing up is worth", amount),
    "maneuvers_used": _Measure("Maneuvers in use", "{:.1f}".format),
    "double_knock_outs": _Measure("Double knock-outs"),
    "draws": _Measure("Draws of any kind"),
    "turns": _Measure("Length in turns", "{:.1f}".format),
}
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
        request.write(page("audit.html", verdict=verdict, sections=_sections(found, True)))
    else:
        blocks: list[Block] = [*verdict]
        for section in _sections(found, everything).values():
            blocks += [part for block in section for part in _fitted(block)]
            if everything:
                blocks.append("")
        request.answer(found, blocks)


def _fitted(block: Block) -> list[Block]:
    """The table of measures is cut to the screen's width, if it has many columns."""
    return grid(block) if isinstance(block, Table) and not block.headers[0] else [block]


def _sections(found: Audit, everything: bool) -> dict[str, list[Block]]:
    """All that follows the verdict, by heading. Without `everything`, only what was asked for."""
    plain = not (found.compare or found.suggest)
    sections = {"Repairs": _repairs(found, everything)}
    if everything or found.compare or not found.suggest:
        # A close-up needs the room, and the verdict has told of the arts.
        sections["Measures"] = _measures(found, plain and bool(found.close_up) and not everything)
    if everything or plain:
        sections["The match, close up"] = _close_up(found, everything)
    if sweep := found.sweep:
        sections["One turn alone"] = [
            f"Played for one turn's points alone, {sweep['single']:,} of {sweep['pairings']:,}"
            " pairings need no roll for the maneuver, and all-out attack is best in"
            f" {sweep['all_out']:,}."
        ]
    if everything or (plain and not found.close_up):
        sections["Traps"] = [
            f"Traps in {each['style']}, {len(each['maneuvers'])} of {each['playable']}:"
            f" {listing(each['maneuvers'], 'and', None if everything else _TRAPS)}."
            for each in found.traps
            if each["maneuvers"]
        ]
    for title, column in zip(_titles(found), found.columns, strict=True):
        if everything and column["matches"]:
            sections[f"Match by match: {title}"] = _match_by_match(column, title)
    named = plain and found.close_up and len(found.fighters) == 2  # by the close-up
    sections["Who was matched"] = [*([] if named else [matches_line(found)]), *rules_line(found)]
    return {heading: blocks for heading, blocks in sections.items() if blocks}


def _verdict(found: Audit, suggest: bool) -> list[str]:
    """The answer, and the lines that go with it."""
    repairs = found.suggest["repairs"] if found.suggest else []
    if found.suggest or found.compare:
        lines = [Headline(_best(found)), f"As it stands: {_summary(found.columns[0])}."]
    else:
        lines = [Headline(_choices(found)), *_other_faults(found)]
    for n, each in enumerate(found.compare):
        lines.append(f"{letters(n)} is {changes_text(each['changes'])}: {_summary(each)}.")
    if found.try_preset and not any(each["preset"] for each in (*found.compare, *found.tried)):
        lines.append(f"For a better game, try --preset {found.try_preset}.")
    uneven = all(abs(match["score"] - 0.5) >= _LOPSIDED for match in found.matches)
    if uneven and "choices" in found.faults and found.source != "standard":
        lines.append("Choices count for less between such unequal fighters: try --standard.")
    if suggest and found.sound:
        lines.append("Choices need no repair.")
    lines += [f"A ready-made repair is {_named(each)}." for each in repairs[1:] if each["preset"]]
    return lines + _balance(found)


def _choices(found: Audit) -> str:
    if found.one_maneuver_loss is None or found.real_choice is None:
        return "These rules can stall for ever. Give a limit, such as --rule turns=30."
    habit = f"one maneuver played every turn gives away {amount(found.one_maneuver_loss)}"
    if "choices" not in found.faults:
        return f"Choices matter: {habit}."
    if found.one_maneuver_loss >= LEAST_LOSS:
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


def _summary(rules: RuleSet) -> str:
    if not rules["matches"]:
        return "it can stall for ever, unless there is a turn limit"
    idle = "choices" in rules["faults"]
    words = "choices matter little" if idle else "choices matter"
    if others := [_FAULTS[fault] for fault in rules["faults"] if fault in _FAULTS]:
        words += f"{';' if idle else ', but'} {listing(others, 'and')}"
    return words


def _best(found: Audit) -> str:
    """The best repair, or else the columns that are sound."""
    if found.suggest and found.suggest["repairs"]:
        return f"The smallest repair is {_named(found.suggest['repairs'][0])}."
    good = ["the rules as they stand"] if found.sound else []
    good += [letters(n) for n, each in enumerate(found.compare) if each["sound"]]
    if not good:
        return "Nothing that was tried makes choices matter without dragging."
    return f"Choices matter, without dragging, under {listing(good, 'and')}."


def _named(rules: RuleSet) -> str:
    """The changes, as the preset if they are one."""
    changes = changes_text(rules["changes"])
    return f"--preset {rules['preset']} ({changes})" if rules["preset"] else changes


def _balance(found: Audit) -> list[str]:
    if not (best := found.balance):
        return []
    scores = listing((f"{art} {percent(score, 0)}" for art, score in best["arts"].items()), "and")
    changes = _named(best) + _star(found, best)
    if not best["found"]:
        return [
            f"None of {counted(best['screened'], 'change')} also balances the arts. The nearest is"
            f" {changes}, where they score {scores}: {_summary(best)}."
        ]
    if "draws" in best["faults"]:
        scores += f", but {share_text(best['draws'] or 0)} of contests are draws"
    return [f"To balance the arts too: {changes}. They then score {scores}."]


def _star(found: Audit, rules: RuleSet) -> str:
    """The mark on rules that met only the quickest matches."""
    return " *" if 0 < rules["matches_tried"] < len(found.pairs) else ""


def _titles(found: Audit) -> list[str]:
    return ["As written" if found.as_written else "Yours", *map(letters, range(len(found.compare)))]


def _measures(found: Audit, brief: bool) -> list[Block]:
    """A column for each rule set. The `brief` table keeps to the measures of the matches."""
    columns: Sequence[Mapping[str, Any]] = found.columns
    rows = []

    def add(measure: _Measure, values: Sequence[float | None]) -> None:
        if any(value is not None for value in values):
            rows.append([measure.label, *("-" if v is None else measure.write(v) for v in values)])

    # Where all draws are double knock-outs, or none is, one row tells both.
    left_out = set() if found.sizes_up else {"sizing_up_worth"}
    if not any(each["double_knock_outs"] for each in columns):
        left_out.add("double_knock_outs")
    elif all(abs((c["draws"] or 0) - (c["double_knock_outs"] or 0)) < 0.005 for c in columns):
        left_out.add("draws")
    for key, measure in _MEASURES.items():
        if key not in left_out:
            add(measure, [each[key] for each in columns])
    if not brief:
        mixed = [each["close_up"] and each["close_up"]["mixed_positions"] for each in columns]
        add(_Measure("Positions that need a roll"), mixed)
        for art in dict.fromkeys(art for each in columns for art in each["arts"]):
            label = f"{art.title()} art's score (DX {found.dx})"
            add(_Measure(label), [each["arts"].get(art) for each in columns])
    return [Table(["", *_titles(found)], rows, "l" + "r" * len(columns))] if rows else []


def _brief(figures: Mapping[str, Any]) -> list[str]:
    return [_MEASURES[key].write(figures[key]) for key in _BRIEF]


def _match_by_match(rules: RuleSet, title: str) -> list[Block]:
    matches = [
        [match_text([m["you"]["name"], m["foe"]["name"]]), percent(m["score"]), *_brief(m)]
        for m in rules["matches"]
    ]
    blocks: list[Block] = [Table([title, "Score", *_BRIEF.values()], matches, "lrrrrr"), _KEY]
    duels = [
        [str(each["points"]), match_text([each["you"], each["foe"]]), percent(each["score"])]
        for each in rules["duels"]
    ]
    return [*blocks, Table(["Points", "Best skills", "Score"], duels, "rlr")] if duels else blocks


def _repairs(found: Audit, everything: bool) -> list[Block]:
    """The repairs, what else the search tried, and what it had no time for."""
    blocks: list[Block] = []
    if found.suggest:
        repairs, failures = found.suggest["repairs"], found.suggest["failures"]
        if rows := [[changes_text(r["changes"]) + _star(found, r), *_brief(r)] for r in repairs]:
            table = Table(["Change", *_BRIEF.values()], rows, "lrrrr")
            blocks += [table.cut(None if everything else _REPAIRS), _KEY]
        tried = counted(len(repairs) + len(failures), "rule set")
        blocks.append(f"Of {tried} tried, {len(failures)} drag, stall or leave too little choice.")
        if untried := [changes_text(each) for each in found.suggest["untried"]]:
            slow = "; ".join(untried) if everything else listing(untried, "and", 1)
            blocks.append(f"Too slow to try without --no-limit: {slow}.")
    if any(_star(found, each) for each in found.tried):
        blocks.append("* These met only the quickest matches; --no-limit tries all.")
    return blocks


def _close_up(found: Audit, everything: bool) -> list[Block]:
    if not (close := found.close_up):
        return []
    match = found.matches[0]
    you, foe = match["you"], match["foe"]
    lines: list[Block] = [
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
    if everything and close["toughness"]:
        rows = [[str(step["drops_at"]), percent(step["score"])] for step in close["toughness"]]
        lines.append(Table(["Foe drops at", "Score"], rows, "rr"))
    return lines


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
