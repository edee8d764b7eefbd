"""`sizeup card`: its options, and the card as text, as Markdown and as a page."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

import click

from cli import options
from cli.output.phrases import amount, estimate_words, rules_line, score_text
from cli.output.printed_card import Sheet, boxes, print_page, printed_cards
from cli.output.report import Block, Headline, Table, as_text
from cli.request import Request
from cli.table.offline import PackedFight, offline_page, pack_fight
from payoffs.text.spelling import plain
from solver.cards.card import CardOptions, read_wishes, write_cards
from solver.cards.npc_card import CardLine, NpcCard, StatBlock
from solver.cards.writing import Playable
from solver.questions.setup import Setup

WIDTH = 40  # of the card as text, which suits a phone and an index card


@options.command("card", CardOptions, formats=["html"])
@options.fighter_argument("fighters", nargs=-1, required=True, metavar="NPC FOE")
@options.many_option(
    "--vs",
    "foes",
    metavar="FOE...",
    shell_complete=options.complete_fighter,
    help="A card for each NPC before it against each foe after it. Takes folders.",
)
@click.option("--lines", metavar="N", help="The most lines to use. Default: 8, or more in a brawl.")
@click.option(
    "--temperament",
    metavar="NAME",
    help="Keep him in character: berserker, cautious, tactician, show-off or the campaign's own.",
)
@click.option("--odds", metavar="N%", help="Weaken his play until his own score is this.")
@click.option("--why", is_flag=True, help="Against an unknown FOE, say who gains by hiding.")
@options.fights_option
@options.all_option("Also show what each temperament would cost him.")
def command(
    request: Request,
    fighters: tuple[str, ...],
    foes: tuple[str, ...],
    lines: str | None,
    temperament: str | None,
    odds: str | None,
    why: bool,
    fights: str | None,
    everything: bool,
) -> None:
    """How do I run NPC against FOE? His tactics, on an index card.

    A few lines and a d6 say what he plays, and in a brawl whom he attacks. The card's score holds
    against a foe who has read it. In the options, YOU is the NPC. The HTML page prints as a card,
    and runs a fight that is solved exactly, offline.

    \b
      sizeup card louie masque
      sizeup card "hard 13" "easy 16" --rule attack-accuracy=0
      sizeup card "3x easy 12" "masque and louie"
      sizeup card "hard 14 st 12" masque --temperament show-off --all
      sizeup card masque louie --odds 60%
      sizeup card louie "masque or anvil"
      sizeup card anvil goldstein -o anvil.html
      sizeup card anvil npcs/ --vs party/ -o evening.html
    """
    setup = Setup.of(request.keywords, CardOptions)
    wishes = read_wishes(setup, lines, temperament, odds, everything, why, fights)
    npcs, foe = (fighters[:1], fighters[1]) if len(fighters) == 2 and not foes else (fighters, None)
    pack = _packed if request.format == "html" else None
    answer, packed = write_cards(setup, npcs, foe, foes, wishes, pack)
    cards = answer.cards or [answer]
    if request.format == "html":
        request.write(_page(answer, packed))
    elif request.format in (None, "table"):
        request.write(f"{'-' * WIDTH}\n".join(map(_as_text, cards)))
    else:
        request.answer(answer, [block for card in cards for block in _as_blocks(card)])


def _packed(card: NpcCard, playable: Playable, among: int) -> PackedFight:
    temperament = card.temperament["name"] if card.temperament else None
    by_card = card.target is not None
    return pack_fight(*playable, by_card=by_card, temperament=temperament, among=among)


def _page(answer: NpcCard, packed: Sequence[PackedFight | None]) -> str:
    """The page that runs the fights and prints their cards, or else the cards alone."""
    cards = answer.cards or [answer]
    title = answer.title if len(cards) == 1 else "The evening's fights"
    sheets = printed_cards([_sheet(card) for card in cards])
    if not any(packed):
        return print_page(title, sheets)
    return offline_page(title, packed, sheets, answer.npcs or (), answer.foes or ())


def _sheet(card: NpcCard) -> Sheet:
    prices = [
        f"{name}: {cost}." if score == "-" else f"{name}: {score}, costs {cost}."
        for name, score, cost in _temperament_rows(card)
    ]
    notes = [*_footnotes(card), *prices, *map(str, rules_line(card))]
    if card.you["tactical"] is not None:  # a printed card may reach one who has never seen a slip
        notes.insert(0, "4/2 is 4 points on attack and 2 on defense.")
    return Sheet(card, _preface(card), [_stats(block) for block in card.stat_blocks], notes)


def _as_text(card: NpcCard) -> str:
    rows = []
    for heading, lines in groupby(enumerate(card.lines, 1), lambda pair: pair[1]["heading"]):
        if heading:
            rows += _wrapped(f"{heading}:")
        for number, line in lines:
            rows += _line_rows(number, line)
    for block in card.stat_blocks:
        rows += ["", *_wrapped(f"{block['name']}:"), *_packed_rows(_stats(block), "  ")]
        rows += _track_rows(block)
    head = as_text([Headline(card.title), *_preface(card)], WIDTH)
    return "\n".join([head, *rows, "", as_text(_foot(card), WIDTH)])


def _as_blocks(card: NpcCard) -> list[Block]:
    blocks: list[Block] = [Headline(card.title), *_preface(card)]
    for heading, lines in groupby(enumerate(card.lines, 1), lambda pair: pair[1]["heading"]):
        rows = [
            [str(number), " ".join(line["conditions"]).removesuffix(":"), " ".join(line["moves"])]
            for number, line in lines
        ]
        blocks += [heading, Table(["Line", "When", "Play"], rows, "r")]
    for block in card.stat_blocks:
        blocks.append(f"{block['name']}: {' '.join(_stats(block))}")
        tracks = [
            [f"{track['name']} {label}".strip(), " ".join(groups)]
            for track in block["tracks"]
            for label, groups in map(boxes, track["pools"])
        ]
        blocks += [Table(["Track", "Tick off"], tracks)] if tracks else []
    return blocks + _foot(card)


def _stats(block: StatBlock) -> list[str]:
    """A stat block, in parts that read best unbroken."""
    *first, last = (f"{label} {value}" for label, value in block["stats"].items())
    return [*(f"{part}," for part in first), last]


def _preface(card: NpcCard) -> list[str]:
    return [f"From: {card.standing}", *card.preface] if card.standing else card.preface


def _foot(card: NpcCard) -> list[Block]:
    rows = _temperament_rows(card)
    prices = [Table(["Temperament", "Score", "Costs"], rows, "lrr")] if rows else []
    return [*_footnotes(card), *prices, *rules_line(card)]


def _footnotes(card: NpcCard) -> list[str]:
    notes = _scores(card)
    if kept := card.temperament:
        name, cost = kept["name"], amount(kept["cost"] or 0)
        notes.append(f"{name[0].upper()}{name[1:]}: {kept['meaning']}. It costs him {cost}.")
    if card.target is not None:
        wanted = f"{card.target * 100:.4g}% for the NPC"
        way = "higher" if card.guaranteed < card.target else "nearer"
        if card.reached:
            notes.append(f"It aims at {wanted}. A foe who errs will let him do better.")
        else:
            notes.append(f"{wanted} is out of reach: no card was found that comes {way}.")
    return [*notes, *card.remarks]


def _scores(card: NpcCard) -> list[str]:
    """The card's score, beside what could be had without it."""
    if card.interval:
        likely = estimate_words(card.guaranteed, card.interval)
        return [
            f"NPC's score by this card, against a foe who has read it, is an estimate: {likely}.",
            f"By the solver's own play: {estimate_words(card.score, (card.score, card.score))}.",
        ]
    own = score_text(card.guaranteed)
    if card.ceiling is None:
        return [
            f"NPC's score by this card: {own}, even against a foe who has read it.",
            f"By perfect play: {score_text(card.score)}.",
        ]
    return [
        f"NPC's score by this card: {own} on average, even against a foe who has read it.",
        *(f"Against {foe['name']}: {score_text(foe['guaranteed'])}." for foe in card.foes or ()),
        f"With no card he can be sure of {score_text(card.score)} on average, and of no more than"
        f" {score_text(card.ceiling)}.",
        *(card.why or ()),
    ]


def _temperament_rows(card: NpcCard) -> list[list[str]]:
    rows = []
    for each in card.temperaments:
        if each["score"] is None or each["cost"] is None:
            rows.append([each["name"], "-", "not for him"])
        else:
            rows.append([each["name"], score_text(each["score"]), amount(each["cost"])])
    return rows


def _line_rows(number: int, line: CardLine) -> list[str]:
    """Rows break between conditions and between moves, and what to play starts a row."""
    lead = f"{number}. "
    indent = " " * len(lead)
    if len(short := lead + plain(line["text"])) <= WIDTH:
        return [short]
    first, *rest = _packed_rows(line["conditions"], indent)
    return [lead + first.lstrip(), *rest, *_packed_rows(line["moves"], indent + "  ")]


def _track_rows(block: StatBlock) -> list[str]:
    rows = []
    for track in block["tracks"]:
        lead = f"  {plain(track['name'])} " if track["name"] else "  "
        if len(lead) > WIDTH // 3:
            rows += _packed_rows([track["name"]], "  ")
            lead = "    "
        for label, groups in map(boxes, track["pools"]):
            indent = " " * len(f"{lead}{label} ")
            first, *rest = _packed_rows(groups, indent)
            rows += [f"{lead}{label} {first.lstrip()}", *rest]
            lead = " " * len(lead)
    return rows


def _packed_rows(parts: Sequence[str], indent: str) -> list[str]:
    """As many parts to a row as fit. Only a part too long for a row is broken."""
    rows: list[str] = []
    for part in map(plain, parts):
        if rows and len(rows[-1]) + len(part) < WIDTH:
            rows[-1] += f" {part}"
        else:
            rows += _wrapped(part, indent)
    return rows


def _wrapped(text: str, indent: str = "") -> list[str]:
    rows = textwrap.wrap(plain(text), WIDTH - len(indent), break_on_hyphens=False)
    return [indent + row for row in rows]
