"""The question `card`: for one pair of fighters, or for a whole evening."""

from functools import partial

from payoffs.game import Who
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import asked_odds, whole
from solver.cards.evening import Evening, evening
from solver.cards.one_card import NpcCard, write_card
from solver.cards.unknown_card import unknown_card
from solver.fights.unknown.asked import clues_for
from solver.questions.setup import FOLDERS, POSITION, SOLVING, Setup, Several, question, several
from solver.questions.temperaments import temperament_named

_SOLVES = 30  # about what the search costs on a large contest


@question(*SOLVING, *POSITION, *FOLDERS)
def card(
    setup: Setup,
    npc: Several,
    foe: Who | None = None,
    *,
    vs: Several = (),
    lines: int = 8,
    temperament: str | None = None,
    odds: float | str | None = None,
    all: bool = False,
    why: bool = False,
) -> NpcCard | Evening:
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
    room, target = whole(lines, "--lines", 1, 30), None if odds is None else asked_odds(odds)
    name = None if temperament is None else temperament_named(setup.game, temperament)
    write = partial(write_card, setup, room=room, target=target, name=name, every=all)
    npcs, foes = several(npc), several(vs)
    if not npcs or bool(foes) == (foe is not None) or (len(npcs) > 1 and not foes):
        raise SizeupError("a card is for one NPC and one FOE. For more, give NPCs, then --vs FOEs.")
    if why and (foe is None or not clues_for(setup, npcs[0], foe)):
        raise SizeupError("a card takes --why against an unknown foe. For a known one, use advise.")
    if foe is None:
        return evening(setup, npcs, foes, write, _SOLVES)
    if clues := clues_for(setup, npcs[0], foe):
        if target is not None or all:
            raise SizeupError("--odds and --all are for a card against a known foe.")
        return unknown_card(setup, clues, room, name, why)
    if setup.recursive:
        raise SizeupError("--recursive is for folders, which need --vs.")
    return write(setup.matchup(npcs[0], foe, solves=_SOLVES, sweeps=2))
