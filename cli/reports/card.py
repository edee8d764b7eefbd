"""The report of `card`: its lines, and what they are worth."""

import textwrap
from collections.abc import Sequence

from cli.output.phrases import amount, rules_line, score_text
from cli.output.report import Block, Headline, Table, as_text
from payoffs.text.spelling import plain
from solver.cards.evening import Evening
from solver.cards.one_card import NpcCard
from solver.cards.unknown_card import UnknownCard
from solver.cards.wording import Wording

WIDTH = 40


def preface(npc: NpcCard) -> list[str]:
    matchup, card = npc.matchup, npc.card
    lines = [f"From: {standing}" for standing in matchup.standing]
    if len(card.lines) > len(npc.sections):
        lines.append("Use the first line that fits.")
    return lines


def footnotes(npc: NpcCard) -> list[str]:
    matchup, kept_to = npc.matchup, npc.kept_to
    notes = [
        f"NPC's score by this card: {score_text(npc.guaranteed)}, even against a foe who"
        " has read it.",
        *_best_play(npc),
    ]
    if kept_to:
        notes.append(
            f"{kept_to.name[0].upper()}{kept_to.name[1:]}: {kept_to.meaning}. It costs him"
            f" {amount(kept_to.cost)}."
        )
    if npc.target is not None:
        notes.append(_target_note(npc, npc.target))
    used = [c.gauge for line in npc.card.lines for c in line.box]
    if any(matchup.contest.gauges[gauge].noun == "damage" for gauge in used):
        notes.append("Damage is what each has taken.")
    if any(line.die == "d66" for line in npc.card.lines):
        notes.append("A d66 is two d6s, as tens and ones.")
    return notes + matchup.referee.commentary.remarks(matchup.state)


def _best_play(npc: NpcCard) -> list[str]:
    if not isinstance(npc, UnknownCard):
        return [f"By perfect play: {score_text(npc.score)}."]
    outlook = npc.best.outlook
    each = zip(outlook.clues.suspects, npc.each, strict=True)
    return [
        *(f"Against {suspect.title}: {score_text(score)}." for suspect, score in each),
        f"With no card he can be sure of {score_text(npc.score)}, and of no more than"
        f" {score_text(max(npc.score, outlook.ceiling))}.",
        *npc.best.why,
    ]


def costs(npc: NpcCard) -> list[Table]:
    rows = [
        [name, "-", "not for him"]
        if isinstance(found, str)
        else [name, score_text(found.solved.score), amount(found.cost)]
        for name, found in npc.others.items()
    ]
    return [Table(["Temperament", "Score", "Costs"], rows, "lrr")] if rows else []


def cards_of(found: NpcCard | Evening) -> Sequence[NpcCard]:
    return found.cards if isinstance(found, Evening) else [found]


def card_text(found: NpcCard | Evening) -> str:
    return f"{'-' * WIDTH}\n".join(_text(npc) for npc in cards_of(found))


def card_report(found: NpcCard | Evening) -> list[Block]:
    return [block for npc in cards_of(found) for block in _blocks(npc)]


def _text(npc: NpcCard) -> str:
    rows = []
    for heading, lines in npc.sections.items():
        rows += [f"{heading}:"] * bool(heading)
        for number, said in lines.items():
            rows += _laid_out(number, said)
    head = as_text([Headline(npc.matchup.title), *preface(npc)], WIDTH)
    foot = as_text([*footnotes(npc), *costs(npc), *rules_line(npc.matchup.game)], WIDTH)
    return "\n".join([head, *rows, "", foot])


def _blocks(npc: NpcCard) -> list[Block]:
    blocks: list[Block] = [Headline(npc.matchup.title), *preface(npc)]
    for heading, said in npc.sections.items():
        rows = [[str(number), own.when, own.play] for number, own in said.items()]
        blocks += [heading, Table(["Line", "When", "Play"], rows, "r")]
    blocks += [*footnotes(npc), *costs(npc), *rules_line(npc.matchup.game)]
    return blocks


def _laid_out(number: int, said: Wording) -> list[str]:
    """Rows break between conditions and between moves, and what to play starts a row."""
    lead = f"{number}. "
    indent = " " * len(lead)
    if len(short := lead + plain(said.text)) <= WIDTH:
        return [short]
    first, *rest = _packed(said.conditions, indent)
    return [lead + first.lstrip(), *rest, *_packed(said.moves, indent + "  ")]


def _packed(parts: list[str], indent: str) -> list[str]:
    rows: list[str] = []
    for part in map(plain, parts):
        if rows and len(rows[-1]) + len(part) < WIDTH:
            rows[-1] += f" {part}"
        else:
            wrapped = textwrap.wrap(part, WIDTH - len(indent), break_on_hyphens=False)
            rows += [indent + row for row in wrapped]
    return rows


def _target_note(written: NpcCard, target: float) -> str:
    wanted = f"{target * 100:.4g}%"
    if written.reached:
        return f"It aims at {wanted} for the NPC. A foe who errs will let him do better."
    way = "higher" if written.guaranteed < target else "nearer"
    return f"{wanted} for the NPC is out of reach: no card was found that comes {way}."
