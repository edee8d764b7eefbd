"""All that `resolve` tells: one turn, played with dice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import Given, read_seed, thrown, totals_in
from payoffs.game import Who
from payoffs.system.state import Played
from payoffs.text.errors import SizeupError
from solver.fights.matchup import Matchup
from solver.questions.old_answer import Answer, Record, side_data
from solver.questions.setup import POSITION, Setup, question, several


@dataclass(frozen=True, eq=False, repr=False)
class Resolution(Answer):
    matchup: Matchup  # as it stood before the turn
    moves: tuple[Move, Move]
    played: Played
    _columns = "name maneuver modifier roll hit dealt"

    @property
    def headline(self) -> str:
        yours, his = self.played.facts
        you, foe = (
            together if names[1:] else names[0]
            for names, together in zip(self._names, ("your side", "the foe's side"), strict=True)
        )
        points = self.matchup.referee.commentary.points.title()
        return f"{points} by {you}: {yours['dealt']}. By {foe}: {his['dealt']}."

    def records(self) -> Sequence[Record]:
        """A row for each fighter, the members of a brawl too."""
        rows = []
        for side in Side:
            facts = self._side(side)
            for member in cast(list[Record], facts.get("members") or [facts]):
                row = {**member, "sees": self.played.sees is side}
                if "side" in facts:
                    row["side"] = side_data(side)
                left = cast(Record, row.pop("left", None) or {})
                rows.append(row | {f"{stat}_left": amount for stat, amount in left.items()})
        return rows

    @property
    def _names(self) -> list[list[str]]:
        """Of those who stood on each side."""
        referee, state = self.matchup.referee, self.matchup.state
        return [list(referee.members(state, side).values()) for side in Side]

    def _gist(self) -> str:
        return self.headline

    def _figures(self) -> Record:
        ending = self.played.ending
        return {
            "you": self._side(Side.YOU),
            "foe": self._side(Side.FOE),
            "sees": side_data(self.played.sees),
            "ending": ending and {"result": ending.result, "how": ending.how},
            **self.matchup.game.facts,
        }

    def _side(self, side: Side) -> Record:
        facts = self.matchup.referee.fighters[side].facts
        lineup = {"side": facts["side"]} if "side" in facts else {}
        name, move = self._names[side][0], str(self.moves[side])
        return {"name": name, "maneuver": move, **self.played.facts[side], **lineup}


@question(*POSITION)
def resolve(
    setup: Setup,
    you: Who,
    foe: Who,
    move: Move,
    foe_move: Move,
    *,
    rolls: Iterable[int | str] = (),
    seed: int | None = None,
    takes: str | Mapping[str, int] | None = None,
    foe_takes: str | Mapping[str, int] | None = None,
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
    totals = totals_in(" ".join(map(str, several(rolls))))
    if totals and seed is not None:
        raise SizeupError("--rolls leaves no dice for --seed to fix. Give one.")
    matchup = setup.matchup(you, foe, solves=0)
    referee, given = matchup.referee, Given(totals)
    moves = referee.moves[Side.YOU].read(str(move)), referee.moves[Side.FOE].read(str(foe_move))
    state = referee.staged(matchup.state, moves)
    for side in Side:
        referee.moves[side].check(moves[side], state)
    dice = given if totals else thrown(Random(read_seed(seed)))
    played = referee.play(state, moves, dice, (_split(takes), _split(foe_takes)))
    given.finish()
    return Resolution(replace(matchup, state=state), moves, played)


def _split(takes: object) -> str:
    """From Python it may also be a dict, as `left` is."""
    if isinstance(takes, Mapping):
        return " ".join(f"{amount} {stat}" for stat, amount in takes.items())
    return "" if takes is None else str(takes).strip()
