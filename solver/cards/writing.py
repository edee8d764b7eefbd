"""What every card is written from, and the parts that all cards share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from payoffs.contest.contest import Side
from payoffs.positions.position import FightPosition
from payoffs.system.lineup import lineup_of
from payoffs.text.errors import OptionName, SizeupError
from solver.cards.lines import FACES, Line
from solver.cards.npc_card import CardLine, Condition, NpcCard, Share, StatBlock, Temperament, Track
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.strategy import FixedStrategy
from solver.fights.advice import beyond_tie
from solver.fights.dice_ranges import Rolling
from solver.fights.fight import Fight, Score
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
    fights: int | None  # estimate a brawl from so many, even one that can be solved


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


def has_reached(score: Score, target: float) -> bool:
    """Whether a card's score is the target, as far as it is known."""
    low, high = score.interval or (score.value, score.value)
    return low - NEAR <= target <= high + NEAR


def common_fields(
    fight: Fight,
    wishes: Wishes,
    score: Score,
    score_in: Callable[[str | None], float],
    preface: list[str],
    lines: list[CardLine],
    remarks: list[str],
) -> dict[str, Any]:
    """The fields that every form of card fills alike, for some lines and their `score`.

    `score_in` gives the most that the NPC can score in a temperament, or with None, in none.
    """
    start, game = fight.start, fight.game
    blocks = _stat_blocks(start)
    if any(line["die"] == "d66" for line in lines):
        remarks = [*remarks, "A d66 is two d6s, as tens and ones."]
    if len(blocks[0]["tracks"][0]["pools"]) > 1:
        remarks = [*remarks, "Tick ST down to 1, then HT: he drops when either is gone."]
    fields = {
        **fight_keys(game, start),
        "guaranteed": score.value,
        "exact": score.interval is None,
        "interval": score.interval,
        "standing": standing_of(fight, start),
        "preface": preface,
        "lines": lines,
        "remarks": [*remarks, *start.referee.commentary.remarks(start.state)],
        "stat_blocks": blocks,
    }
    if wishes.target is not None:
        fields |= {"target": wishes.target, "reached": has_reached(score, wishes.target)}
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


def kinds_of(start: FightPosition) -> list[list[int]]:
    """Those left on the NPC's side, by their places. A kind differs in nothing but its wounds."""
    statuses, kinds = start.referee.statuses(start.state), dict[object, list[int]]()
    for place, fighter in enumerate(lineup_of(start.referee.fighters[Side.YOU]).members):
        if statuses[place]["status"] != "down":
            facts = tuple(value for name, value in fighter.facts.items() if name != "damage")
            kinds.setdefault(facts, []).append(place)
    return list(kinds.values())


def _stat_blocks(start: FightPosition) -> list[StatBlock]:
    lineup = lineup_of(start.referee.fighters[Side.YOU])
    statuses, blocks = start.referee.statuses(start.state), []
    for places in kinds_of(start):
        fighter = lineup.members[places[0]]
        facts: dict[str, Any] = fighter.facts
        stats = {label: facts[key] for key, label in _STATS.items() if facts.get(key) is not None}
        if facts.get("pistol"):
            stats["carries"] = "a pistol"
        tracks = []
        for status in (statuses[place] for place in places):
            wave = f"wave {status['wave']}" if len(lineup.waves) > 1 else ""
            number = status["name"].removeprefix(fighter.title)  # the block has said his name
            tracks.append(Track(name=f"{wave}{number}".strip(), pools=status["pools"]))
        blocks.append(StatBlock(name=fighter.title, stats=stats, tracks=tracks))
    return blocks


def played(line: Line, labels: Sequence[str]) -> list[str]:
    """A line's play in words, given a label for each of its moves: `d6: 6/0 on 1-3,` and so on."""
    if not line.die:
        return [labels[0]]
    rolls = [f"{label} on {on}" for label, on in zip(labels, _faces(line), strict=True)]
    rolls[0] = f"{line.die}: {rolls[0]}"
    return phrased([*rolls, "else read on"] if line.kind == "lapse" else rolls, ",")


def card_line(
    line: Line, heading: str, when: list[str], moves: list[str], names: Sequence[object]
) -> CardLine:
    """A line as data, with its words: `when` it fits, and its `moves`. `names` spell every move."""
    first, *rest = phrased(when, ",", ":")
    conditions = [first[0].upper() + first[1:], *rest]
    return CardLine(
        text=" ".join([*conditions, *moves]),
        heading=heading,
        conditions=conditions,
        moves=moves,
        kind=line.kind,
        choose=line.asks,
        when=[Condition(gauge=gauge, least=least, most=most) for gauge, least, most in line.when],
        mix=[
            Share(maneuver=str(names[move]), chance=count / FACES, on=on)
            for (move, count), on in zip(line.play, _faces(line), strict=True)
        ],
        die=line.die,
        replies=[],
        worth=None,
    )


def _faces(line: Line) -> Sequence[str | None]:
    """For each move of a line's play, the faces that give it: `1-3`, or None with no die."""
    if not line.die:
        return [None] * len(line.play)
    counts = [faces // 6 if line.die == "d6" else faces for _, faces in line.play]
    return list(Rolling(line.die, dict(enumerate(counts))).ranges.values())


def phrased(parts: Iterable[str], between: str, end: str = "") -> list[str]:
    """The parts of a sentence, each with the mark that follows it."""
    *first, last = parts
    return [*(part + between for part in first), last + end]
