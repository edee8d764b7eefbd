"""The cards for an evening: each NPC against each foe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from payoffs.files.folders import Skipped
from payoffs.game import Who
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import counted
from solver.cards.one_card import NpcCard
from solver.fights.matchup import Matchup
from solver.progress import progress
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import Setup

_MOST_CARDS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Evening(Answer):
    npcs: tuple[str, ...]
    foes: tuple[str, ...]
    cards: tuple[NpcCard, ...]  # the first NPC's against each foe, then the second's
    left_out: tuple[Skipped, ...]
    _columns = "npc foe line when play"

    def records(self) -> Sequence[Record]:
        return [
            {"npc": card.matchup.names[0], "foe": card.matchup.names[1], **record}
            for card in self.cards
            for record in card.records()
        ]

    def _gist(self) -> str:
        npcs, foes = counted(len(self.npcs), "NPC"), counted(len(self.foes), "foe")
        return f"{counted(len(self.cards), 'card')}: {npcs} against {foes}."

    def _figures(self) -> Record:
        return {
            "npcs": self.npcs,
            "foes": self.foes,
            "cards": [card.to_dict() for card in self.cards],
            "skipped": [skipped._asdict() for skipped in self.left_out],
            **self.cards[0].matchup.game.facts,
        }


def evening(
    setup: Setup, npcs: list[Who], foes: list[Who], write: Callable[[Matchup], NpcCard], solves: int
) -> Evening:
    """`write` makes one card, at the cost of about so many `solves`."""
    ours, theirs = (setup.gather(side, sides=True) for side in (npcs, foes))
    pairs = [(npc, foe) for npc in ours.fighters for foe in theirs.fighters]
    if len(pairs) > _MOST_CARDS and not setup.no_limit:
        raise SizeupError(
            f"that is {len(pairs):,} cards, and {_MOST_CARDS} is the most."
            " Give fewer fighters, or go on with --no-limit."
        )
    matchups, cards = [], []
    for npc, foe in pairs:  # any refusal comes before the work
        with within(f"{npc.title} against {foe.title}"):
            matchups.append(setup.matchup(npc, foe, solves * len(pairs), 2 * len(pairs)))
    with progress("Writing the cards", len(pairs)) as advance:
        for matchup in matchups:
            with within(matchup.title):
                cards.append(write(matchup))
            advance(1)
    names = [tuple(fighter.title for fighter in side.fighters) for side in (ours, theirs)]
    return Evening(names[0], names[1], tuple(cards), (*ours.skipped, *theirs.skipped))
