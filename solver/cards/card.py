"""The question `card`: for one fight, or for each NPC of an evening against each foe."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar, Unpack

from payoffs.game import Who
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import asked_odds, whole
from solver.cards.duel_card import duel_card, unknown_foe_card
from solver.cards.npc_card import NpcCard
from solver.cards.writing import Playable, Wishes
from solver.fights.matchup import Matchup
from solver.pool import run_all
from solver.questions.options import FolderOptions, PositionOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup, Several, several
from solver.questions.temperaments import temperament_named

T = TypeVar("T")

_MOST_CARDS = 200
_SOLVES = 30  # about what the search for a card's lines costs, on a large contest


class CardOptions(RuleOptions, PositionOptions, SolvingOptions, FolderOptions):
    """The keywords of `card` that other questions have too."""


def card(
    npc: Several,
    foe: Who | None = None,
    *,
    vs: Several = (),
    lines: int | None = None,
    temperament: str | None = None,
    odds: float | str | None = None,
    all: bool = False,
    why: bool = False,
    **options: Unpack[CardOptions],
) -> NpcCard:
    """How do I run `npc` against `foe`? His tactics, in at most so many `lines`.

    With `odds`, his play is weakened to that score. With `all`, each temperament is priced.
    `foe` may be unknown, as in `advise`; `why` then says what each candidate gains by that.
    With `vs` in place of `foe`, both may be lists or folders, and each pair gets one of `.cards`.

    >>> import sizeup
    >>> [line["text"] for line in sizeup.card("masque", "louie", lines=1).lines]
    ['Always: 6/0 Full Resurfacing']
    >>> evening = sizeup.card(["masque", "anvil"], vs="louie", lines=1)
    >>> [each.you["name"] for each in evening.cards]
    ['The Plaid Masque', 'Anvil Jones']
    """
    setup = Setup.of(options, CardOptions)
    wishes = read_wishes(setup, lines, temperament, odds, all, why)
    answer, _ = write_cards(setup, npc, foe, vs, wishes)
    return answer


def read_wishes(
    setup: Setup,
    lines: int | str | None,
    temperament: str | None,
    odds: float | str | None,
    all: bool,
    why: bool,
) -> Wishes:
    """The keywords of `card`, checked."""
    return Wishes(
        lines=None if lines is None else whole(lines, OptionName("lines"), 1, 30),
        temperament=None if temperament is None else temperament_named(setup.game, temperament),
        target=None if odds is None else asked_odds(odds),
        every_temperament=all,
        why=why,
    )


def write_cards(
    setup: Setup,
    npc: Several,
    foe: Who | None,
    vs: Several,
    wishes: Wishes,
    pack: Callable[[NpcCard, Playable, int], T] | None = None,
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
    elif setup.guess(npcs[0], foe):
        answer, packed = (
            unknown_foe_card(setup.fight(npcs[0], foe, solves=2), wishes)[0],
            [None],
        )
    else:
        if setup.recursive:
            raise SizeupError("--recursive is for folders, which need --vs.")
        answer, alone = _write(wishes, pack, 1, setup.matchup(npcs[0], foe, _SOLVES, 2))
        packed = [alone]
    for each in answer.cards or [answer]:
        setup.note(*filter(None, (price["problem"] for price in each.temperaments)))
    return replace(answer, notes=setup.notes), packed


def _evening(
    setup: Setup,
    npcs: list[Who],
    foes: list[Who],
    wishes: Wishes,
    pack: Callable[[NpcCard, Playable, int], T] | None,
) -> tuple[NpcCard, list[T | None]]:
    """A card for each NPC against each foe, written on all cores."""
    ours, theirs = (setup.gather(side, sides=True) for side in (npcs, foes))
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
            fights.append(setup.matchup(npc, foe, _SOLVES * len(pairs), 2 * len(pairs)))
    write = partial(_write_among, wishes, pack, len(fights))
    cards, packed = zip(*run_all("Writing the cards", write, fights), strict=True)
    answer = replace(
        cards[0],
        npcs=[fighter.title for fighter in ours.fighters],
        foes=[fighter.title for fighter in theirs.fighters],
        cards=list(cards),
        skipped=[skipped._asdict() for skipped in (*ours.skipped, *theirs.skipped)],
    )
    return answer, list(packed)


def _write_among(
    wishes: Wishes, pack: Callable[[NpcCard, Playable, int], T] | None, among: int, fight: Matchup
) -> tuple[NpcCard, T | None]:
    with within(fight.title):
        return _write(wishes, pack, among, replace(fight))


def _write(
    wishes: Wishes, pack: Callable[[NpcCard, Playable, int], T] | None, among: int, fight: Matchup
) -> tuple[NpcCard, T | None]:
    if wishes.why:
        why = OptionName("why")
        raise SizeupError(
            "a card takes ", why, " against an unknown foe. For a known one, use advise."
        )
    answer, playable = duel_card(fight, wishes)
    return answer, pack(answer, playable, among) if pack and playable else None
