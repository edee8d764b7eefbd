"""`resolve`: one turn, played with dice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Unpack

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import Given, read_seed, thrown, totals_in
from payoffs.game import Who
from payoffs.positions.position import FightPosition
from payoffs.text.errors import OptionName, SizeupError
from solver.questions.answer import Record
from solver.questions.fight_answer import FightAnswer, ending_data, fight_keys, side_word
from solver.questions.options import PositionOptions, RuleOptions
from solver.questions.setup import Setup, several


class ResolveOptions(RuleOptions, PositionOptions):
    """The keywords of `resolve`."""


class Resolution(FightAnswer):
    """One turn's arithmetic.

    `you` and `foe` hold each side's part in it: the maneuver, the roll, and what came of it.
    """

    sees: str | None  # who has the look next
    ending: Mapping[str, str] | None
    points: str  # what `dealt` counts
    told: list[str]  # the arithmetic, in sentences
    standing: str  # where things stand after it, or who has won

    def records(self) -> Sequence[Record]:
        """A row for each fighter, the members of a brawl too."""
        rows = []
        for word, side in (("you", self.you), ("foe", self.foe)):
            for member in side.get("members") or [side]:
                row = {
                    name: cell for name, cell in member.items() if not isinstance(cell, list | dict)
                }
                row["sees"] = self.sees == word
                if "side" in side:
                    row["side"] = word
                rows.append(row | {f"{stat}_left": n for stat, n in member.get("left", {}).items()})
        return rows


def resolve(
    you: Who,
    foe: Who,
    move: Move,
    foe_move: Move,
    *,
    rolls: Iterable[int | str] = (),
    seed: int | None = None,
    takes: str | Mapping[str, int] | None = None,
    foe_takes: str | Mapping[str, int] | None = None,
    **options: Unpack[ResolveOptions],
) -> Resolution:
    """The GM's arithmetic for one turn. Without `rolls`, Sizeup rolls.

    `takes` and `foe_takes` are how each splits the damage done to him. By default, ST goes first.

    >>> import sizeup
    >>> turn = sizeup.resolve("masque", "louie", "4/2", "combat cringe", rolls=[7, 14])
    >>> turn.you["dealt"], turn.foe["hit"]
    (4, True)
    >>> turn = sizeup.resolve("masque", "louie", "4/2", "0/4", rolls=[7, 14], foe_takes="1 st 3 ht")
    >>> turn.foe["left"]
    {'st': 9, 'ht': 7}
    """
    setup = Setup.of(options, ResolveOptions)
    totals = totals_in(" ".join(map(str, several(rolls))))
    if totals and seed is not None:
        raise SizeupError(
            OptionName("rolls"), " leaves no dice for ", OptionName("seed"), " to fix. Give one."
        )
    before = FightPosition.of(setup.game.referee(setup.side(you), setup.side(foe)), setup.position)
    referee, given = before.referee, Given(totals)
    setup.note(*referee.commentary.notes())
    moves = referee.moves[Side.YOU].read(str(move)), referee.moves[Side.FOE].read(str(foe_move))
    before = replace(before, state=referee.staged(before.state, moves))
    for side in Side:
        referee.moves[side].check(moves[side], before.state)
    dice = given if totals else thrown(Random(read_seed(seed)))
    after = before.played(moves, dice, (_split(takes), _split(foe_takes)))
    given.finish()
    assert after.last
    played, ending = after.last.played, after.ending

    def part(side: Side) -> dict[str, Any]:
        facts = referee.fighters[side].facts
        lineup = {"side": facts["side"]} if "side" in facts else {}
        name = before.choosers(side)[0].name
        return {"name": name, "maneuver": str(moves[side]), **played.facts[side], **lineup}

    keys = fight_keys(setup.game, before)
    keys.update(you=part(Side.YOU), foe=part(Side.FOE))
    return Resolution(
        **keys,
        sees=side_word(played.sees),
        ending=ending_data(ending) if ending else None,
        points=referee.commentary.points,
        told=before.tell(after, heard_calls=False),
        standing=after.describe_ending() if ending else after.describe(),
        notes=setup.notes,
    )


def _split(takes: object) -> str:
    """A split as text. From Python it may also be a dict, as `left` is."""
    if isinstance(takes, Mapping):
        return " ".join(f"{amount} {stat}" for stat, amount in takes.items())
    return "" if takes is None else str(takes).strip()
