"""What every card is written from, and the parts that all cards share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from payoffs.contest.contest import Side
from payoffs.system.lineup import lineup_of
from payoffs.system.referee import Combatant
from payoffs.text.errors import SizeupError
from solver.cards.npc_card import NpcCard, StatBlock, Temperament, Track
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.strategy import FixedStrategy
from solver.fights.advice import beyond_tie
from solver.fights.matchup import Matchup
from solver.progress import progress
from solver.questions.temperaments import tempered

NEAR = 0.01
"""A score this close to the target odds has reached them."""

_STATS = {  # a fighter's facts that a GM needs to run him, in any rule system, with their labels
    "skill": "skill",
    "tactical": "tactical level",
    "st": "ST",
    "ht": "HT",
    "str": "Str",
    "dex": "Dex",
    "end": "End",
    "weapon": "weapon",
    "armor": "armor",
    "art": "art",
}


class Wishes(NamedTuple):
    """What was asked of a card."""

    lines: int | None  # the most to use; None leaves it to the kind of card
    temperament: str | None
    target: float | None  # the score to weaken him to
    every_temperament: bool
    why: bool


class Playable(NamedTuple):
    """A card on its solved fight, which is what a page needs to run it."""

    fight: Matchup
    ideal: Solved  # perfect play with the moves that the card may use
    strategy: FixedStrategy  # the card
    line_numbers: list[int]  # of the line behind each of the strategy's plans; 0 for no one line


class Written(NamedTuple):
    card: NpcCard
    playable: Playable | None = None  # None unless the fight is solved exactly, against one foe


def in_character(fight: Matchup, temperament: str | None) -> Solved:
    """Perfect play with the NPC kept to a temperament, if one is given."""
    if temperament is None:
        return fight.solved
    kept = tempered(fight.game, fight.referee, fight.contest, Side.YOU, temperament)
    return solve_contest(kept, fight.engine)


def priced(fight: Matchup, name: str, score: float, best: float) -> Temperament:
    """A temperament in which he scores `score`, where he could have had `best`."""
    cost = max(0.0, beyond_tie(best - score))
    return Temperament(
        name=name, meaning=fight.game.temperaments[name], score=score, cost=cost, problem=None
    )


def price_all(fight: Matchup, score_in: Callable[[str], float], best: float) -> list[Temperament]:
    """Each temperament with its cost, or with why this NPC cannot have it."""
    found = []
    with progress("Trying temperaments", len(fight.game.temperaments)) as advance:
        for name in fight.game.temperaments:
            try:
                found.append(priced(fight, name, score_in(name), best))
            except SizeupError as error:
                found.append(
                    Temperament(name=name, meaning=None, score=None, cost=None, problem=str(error))
                )
            advance(1)
    return found


def common_fields(fight: Matchup) -> dict[str, Any]:
    """The fields of a card that tell who fights, and under which rules."""
    return {"names": fight.names, "stat_blocks": _stat_blocks(fight), **fight.facts}


def kind_of(fighter: Combatant) -> tuple[object, ...]:
    """Fighters of one kind differ in nothing but their wounds."""
    return tuple(value for name, value in fighter.facts.items() if name != "damage")


def _stat_blocks(fight: Matchup) -> list[StatBlock]:
    """A block for each kind of fighter that the NPC's side has left."""
    lineup = lineup_of(fight.referee.fighters[Side.YOU])
    statuses = [each for each in fight.referee.statuses(fight.state) if each["side"] == "you"]
    blocks: dict[object, StatBlock] = {}
    for fighter, status in zip(lineup.members, statuses, strict=True):
        if status["status"] == "down":
            continue
        facts: dict[str, Any] = fighter.facts
        stats = {label: facts[key] for key, label in _STATS.items() if facts.get(key) is not None}
        if facts.get("pistol"):
            stats["carries"] = "a pistol"
        new = StatBlock(name=fighter.title, stats=stats, tracks=[])
        # The block's name need not be said again for each of its tracks.
        name = status["name"].removeprefix(fighter.title).strip()
        if len(lineup.waves) > 1:
            name = f"wave {status['wave']} {name}".strip()
        blocks.setdefault(kind_of(fighter), new)["tracks"].append(
            Track(name=name, pools=status["pools"])
        )
    return list(blocks.values())


def phrased(parts: Iterable[str], between: str, end: str = "") -> list[str]:
    """The parts of a sentence, each with the mark that follows it."""
    *first, last = parts
    return [*(part + between for part in first), last + end]


def capitalised(parts: Sequence[str]) -> list[str]:
    return [parts[0][0].upper() + parts[0][1:], *parts[1:]]
