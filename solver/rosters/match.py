"""Find the foes who give a fighter the odds that a GM wants."""

from dataclasses import replace
from typing import Any, cast

from payoffs.files.folders import is_many
from payoffs.system.lineup import Lineup
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import asked_odds, whole
from solver.questions.setup import FOLDERS, SOLVING, Setup, Several, question, several
from solver.rosters.encounter import Encounter
from solver.rosters.foes import Match
from solver.rosters.rivals import rivals
from solver.rosters.scores import Scorer


@question(*SOLVING, *FOLDERS)
def match(
    setup: Setup,
    pc: Several,
    odds: float | str,
    *,
    style: str | None = None,
    count: int = 3,
    from_: Several = (),
    all_notes: bool = False,
) -> Match:
    """Which foes give `pc`, or a party, these `odds`? They are made up, or else drawn `from_`.

    >>> import sizeup
    >>> found = sizeup.match("easy 8 st 3 ht 3", odds=0.5, count=1)
    >>> round(found.foes[0].score, 1)
    0.5
    """
    target, count = asked_odds(odds), whole(count, "--count", 1, 20)
    scorer, party = Scorer.of(setup), _party(setup, pc)
    if several(from_):
        if style is not None:
            raise SizeupError("--style makes foes up, and --from takes yours. Give one.")
        found = setup.gather(from_, all_notes=all_notes)
        monsters = {  # a side repeats its names, so each gets the shorter: louie, but not his file
            replace(cast(Any, each), name=min(each.title, text or each.title, key=len)): text
            for each, text in zip(found.fighters, found.sources, strict=True)
        }
        return Encounter(scorer, party, target, count).of_monsters(monsters, setup.note)
    if isinstance(party, Lineup):
        return Encounter(scorer, party, target, count).of_rivals(style)
    return rivals(scorer, party, target, style, count)


def _party(setup: Setup, pc: Several) -> Combatant:
    """The fighters of a folder or a list stand together."""
    if len(given := several(pc)) == 1 and not is_many(setup.game, given[0]):
        return setup.side(given[0])
    found = setup.gather(given)
    if found.skipped:
        raise SizeupError(f"the party is not whole. {': '.join(found.skipped[0])}")
    return setup.game.side(Lineup((found.fighters,)))
