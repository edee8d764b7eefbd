"""What every card is written from, and the parts that all cards share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from payoffs.contest.contest import Side
from payoffs.positions.position import FightPosition
from payoffs.system.lineup import lineup_of
from payoffs.system.referee import Combatant
from payoffs.text.errors import OptionName, SizeupError
from solver.cards.npc_card import NpcCard, StatBlock, Temperament, Track
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.strategy import FixedStrategy
from solver.fights.advice import beyond_tie
from solver.fights.fight import Fight
from solver.fights.matchup import Matchup
from solver.progress import progress
from solver.questions.fight_answer import fight_keys, standing_of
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


def refuse_why(wishes: Wishes) -> None:
    """A known foe hides nothing, so there is no why to tell."""
    if wishes.why:
        why = OptionName("why")
        raise SizeupError(
            "a card takes ", why, " against an unknown foe. For a known one, use advise."
        )


def common_fields(
    fight: Fight, wishes: Wishes, guaranteed: float, score_in: Callable[[str | None], float]
) -> dict[str, Any]:
    """The fields that every form of card fills alike.

    `score_in` gives the most that the NPC can score in a temperament, or with None, in none.
    """
    start, game = fight.start, fight.game
    fields = {
        **fight_keys(game, start),
        "standing": standing_of(fight, start),
        "stat_blocks": _stat_blocks(start),
        "wound_rule": _wound_rule(start),
    }
    if wishes.target is not None:
        fields |= {"target": wishes.target, "reached": abs(guaranteed - wishes.target) <= NEAR}
    score_in = cache(score_in)

    def priced(name: str) -> Temperament:
        score = score_in(name)
        cost = max(0.0, beyond_tie(score_in(None) - score))
        meaning = game.temperaments[name]
        return Temperament(name=name, meaning=meaning, score=score, cost=cost, problem=None)

    if wishes.temperament:
        fields["temperament"] = priced(wishes.temperament)
    if wishes.every_temperament:
        fields["temperaments"] = prices = []
        with progress("Trying temperaments", len(game.temperaments)) as advance:
            for name in game.temperaments:
                try:
                    prices.append(priced(name))
                except SizeupError as error:
                    prices.append(
                        Temperament(
                            name=name, meaning=None, score=None, cost=None, problem=str(error)
                        )
                    )
                advance(1)
    return fields


def _wound_rule(start: FightPosition) -> str | None:
    """How to use a fighter's tracks, where he has two."""
    if remarks := start.referee.commentary.remarks(start.state):
        return " ".join(remarks)
    if len(start.referee.statuses(start.state)[0]["pools"]) < 2:
        return None
    return "Tick ST down to 1, then HT: he drops when either is gone."


def kind_of(fighter: Combatant) -> tuple[object, ...]:
    """Fighters of one kind differ in nothing but their wounds."""
    return tuple(value for name, value in fighter.facts.items() if name != "damage")


def _stat_blocks(start: FightPosition) -> list[StatBlock]:
    """A block for each kind of fighter that the NPC's side has left."""
    lineup = lineup_of(start.referee.fighters[Side.YOU])
    statuses = [each for each in start.referee.statuses(start.state) if each["side"] == "you"]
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
