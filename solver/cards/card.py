"""The question `card`: for one fight, or for each NPC of an evening against each foe."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TypeAlias, TypeVar, Unpack

from payoffs.game import Foe, Who
from payoffs.system.lineup import lineup_of
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import asked_odds, whole
from solver.cards.brawl_card import brawl_card
from solver.cards.duel_card import duel_card
from solver.cards.npc_card import NpcCard
from solver.cards.writing import Playable, Wishes
from solver.fights.fight import Fight
from solver.fights.open_fight import read_fights
from solver.pool import run_all
from solver.questions.options import FolderOptions, PositionOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup, Several, several
from solver.questions.temperaments import temperament_named

T = TypeVar("T")
Pack: TypeAlias = Callable[[NpcCard, Playable, int], T]

_MOST_CARDS = 200
_DUEL_SOLVES, _BRAWL_SOLVES = 30, 4  # about what a card costs, on a large contest


class CardOptions(RuleOptions, PositionOptions, SolvingOptions, FolderOptions):
    """The keywords of `card` that other questions have too."""


def card(
    npc: Several,
    foe: Foe | None = None,
    *,
    vs: Several = (),
    lines: int | None = None,
    temperament: str | None = None,
    odds: float | str | None = None,
    all: bool = False,
    why: bool = False,
    fights: int | None = None,
    **options: Unpack[CardOptions],
) -> NpcCard:
    """How do I run `npc` against `foe`? His tactics, in at most so many `lines`.

    With `odds`, his play is weakened to that score. With `all`, each temperament is priced.
    `foe` may be unknown, as in `advise`; `why` then says what each candidate gains by that.
    A brawl that is too large to solve is estimated; a number of `fights` asks for that anyway.
    With `vs` in place of `foe`, both may be lists or folders, and each pair gets one of `.cards`.

    >>> import sizeup
    >>> [line["text"] for line in sizeup.card("masque", "louie", lines=1).lines]
    ['Always: 6/0 Full Resurfacing']
    >>> evening = sizeup.card(["masque", "anvil"], vs="louie", lines=1)
    >>> [each.you["name"] for each in evening.cards]
    ['The Plaid Masque', 'Anvil Jones']
    """
    setup = Setup.of(options, CardOptions)
    wishes = read_wishes(setup, lines, temperament, odds, all, why, fights)
    answer, _ = write_cards(setup, npc, foe, vs, wishes)
    return answer


def read_wishes(
    setup: Setup,
    lines: int | str | None,
    temperament: str | None,
    odds: float | str | None,
    all: bool,
    why: bool,
    fights: int | str | None = None,
) -> Wishes:
    """The keywords of `card`, checked."""
    return Wishes(
        lines=None if lines is None else whole(lines, OptionName("lines"), 1, 30),
        temperament=None if temperament is None else temperament_named(setup.game, temperament),
        target=None if odds is None else asked_odds(odds),
        every_temperament=all,
        why=why,
        fights=read_fights(fights),
    )


def write_cards(
    setup: Setup,
    npc: Several,
    foe: Foe | None,
    vs: Several,
    wishes: Wishes,
    pack: Pack[T] | None = None,
) -> tuple[NpcCard, list[T | None]]:
    """The answer of `card`, and what `pack` makes of each card that a page can run.

    `pack` is told how many cards there are. It runs where the card was written, while the solved
    fight is at hand, so it and its result must pickle.
    """
    npcs, foes = several(npc), several(vs)
    if not npcs or bool(foes) == (foe is not None) or (len(npcs) > 1 and not foes):
        raise SizeupError(
            "a card is for one NPC and one FOE. For more, give NPCs, then ",
            OptionName("vs"),
            " FOEs.",
        )
    if foe is None:
        answer, packed = _evening(setup, npcs, foes, wishes, pack)
    else:
        fight = _open(setup, npcs[0], foe, wishes, 1)
        fighters = sum(len(lineup_of(side).members) for side in fight.start.referee.fighters)
        if setup.recursive and fighters == 2 and not setup.guess(npcs[0], foe):
            raise SizeupError(
                OptionName("recursive"),
                " is for folders, such as those after ",
                OptionName("vs"),
                ".",
            )
        answer, alone = _write(wishes, pack, 1, fight)
        packed = [alone]
    for each in answer.cards or [answer]:
        setup.note(*filter(None, (price["problem"] for price in each.temperaments)))
    return replace(answer, notes=setup.notes), packed


def _evening(
    setup: Setup,
    npcs: list[Who],
    foes: list[Who],
    wishes: Wishes,
    pack: Pack[T] | None,
) -> tuple[NpcCard, list[T | None]]:
    """A card for each NPC against each foe, written on all cores."""
    ours, theirs = setup.gather_both(npcs, foes)
    pairs = [(npc, foe) for npc in ours.fighters for foe in theirs.fighters]
    if len(pairs) > _MOST_CARDS and not setup.no_limit:
        raise SizeupError(
            f"that is {len(pairs):,} cards, and {_MOST_CARDS} is the most.",
            " Give fewer fighters, or go on with ",
            OptionName("no_limit", True),
            ".",
        )
    fights = []
    for npc, foe in pairs:  # any refusal comes before the work
        with within(f"{npc.title} against {foe.title}"):
            fights.append(_open(setup, npc, foe, wishes, len(pairs)))
    write = partial(_write, wishes, pack, len(fights))
    cards, packed = zip(*run_all("Writing the cards", write, fights), strict=True)
    answer = replace(
        cards[0],
        npcs=[fighter.title for fighter in ours.fighters],
        foes=[fighter.title for fighter in theirs.fighters],
        cards=list(cards),
        skipped=[skipped._asdict() for skipped in (*ours.skipped, *theirs.skipped)],
    )
    return answer, list(packed)


def _open(setup: Setup, npc: Who, foe: Foe, wishes: Wishes, among: int) -> Fight:
    """The fight for one of so many cards. Refuses a duel whose cards would take too long."""
    fight = setup.fight(npc, foe, solves=_BRAWL_SOLVES * among, sweeps=among, fights=wishes.fights)
    if fight.start.referee.has_brawl:
        return fight
    return setup.fight(npc, foe, solves=_DUEL_SOLVES * among, sweeps=2 * among)


def _write(
    wishes: Wishes, pack: Pack[T] | None, among: int, fight: Fight
) -> tuple[NpcCard, T | None]:
    """One card, in the form that suits the number who fight at once."""
    form = brawl_card if fight.start.referee.has_brawl else duel_card
    with within(fight.start.title) if among > 1 else nullcontext():
        answer, playable = form(replace(fight), wishes)  # a copy, whose tables are let go after
    return answer, pack(answer, playable, among) if pack and playable else None
