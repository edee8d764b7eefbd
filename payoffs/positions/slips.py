"""The slips of a turn under way: who has given his, and who is asked next."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from payoffs.contest.contest import Move, Side
from payoffs.positions.history import History
from payoffs.positions.position import Moves, Question
from payoffs.system.state import Chooser
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold

_SAME = ("same", "again")  # for all who have yet to give their slips


class Slips:
    """The answers of a turn so far, read as slips: one for each fighter who has a choice.

    The side without the look goes first. `partner` plays the foe in place of the user, given
    YOU's move if he sees it.
    """

    def __init__(
        self,
        history: History,
        answers: Sequence[str],
        partner: Callable[[Move | None], Move] | None,
    ) -> None:
        self._history, self._position, self._answers = history, history.position, tuple(answers)
        self._spars = partner is not None
        self.moves: dict[Side, Move] = {}  # of the sides that are settled
        self.rest = list(answers)  # those that are not yet part of a settled move
        self.question: Question | None = None  # None once both sides are settled
        first = Side.FOE if self._position.choosing.sees is Side.YOU else Side.YOU
        for side in (first, first.other):
            choosers = self._position.choosers(side)
            if not self._position.asked_of(side, self.seen_by(side)):
                self.moves[side] = choosers[0].maneuvers[0]
            elif partner and side is Side.FOE:
                self.moves[side] = partner(self.seen_by(side))
            elif len(self.rest) >= len(choosers):
                self.moves[side] = self._read(side, self.rest[: len(choosers)])
                del self.rest[: len(choosers)]
            else:
                self._read(side, self.rest)
                self.question = self._ask(side, choosers)
                break

    @property
    def both(self) -> Moves:
        """YOU's move and the foe's. Ask only once there is no `question`."""
        return self.moves[Side.YOU], self.moves[Side.FOE]

    def seen_by(self, side: Side) -> Move | None:
        """The other's move, if this side has the look and has been shown it."""
        return self.moves.get(side.other) if self._position.choosing.sees is side else None

    def still_to_give(self, move: Move) -> list[str]:
        """The parts of a side's move that belong to the members who have yet to answer."""
        return parts_of(move)[len(self.rest) :]

    def answered(self, text: str, advised: Move | None) -> tuple[str, ...]:
        """The turn's answers with more: one member's slip, or those of the whole side.

        An empty text takes all that is left of the `advised` move, or else repeats one slip.
        """
        assert self.question
        assert self.question.side is not None
        side, given = self.question.side, self.rest
        choosers = self._position.choosers(side)
        waiting = len(choosers) - len(given)
        parts = [text]
        if fold(text) in _SAME or (advised is not None and not text):
            parts = [""] * waiting
        elif len(choosers) > 1 and (";" in text or "," in text):
            parts = [part.strip() for part in text.split(";" if ";" in text else ",")]
            if len(parts) not in (waiting, len(choosers)):  # the rules say what is wrong with it
                parts = parts_of(self._position.read(side, text))
            if len(parts) == len(choosers):
                given = []
        for place, part in enumerate(parts, len(given)):
            usual = (
                parts_of(advised)[place] if advised is not None else self._last_slip(side, place)
            )
            if not (part or usual):
                raise SizeupError(self._blank(side, choosers[place]))
            given = [*given, part or usual]
        settled = self._answers[: len(self._answers) - len(self.rest)]
        return (*settled, *parts_of(self._read(side, given))[: len(given)])

    def _read(self, side: Side, given: Sequence[str]) -> Move:
        """A side's move from its first members' slips. Any legal slips stand in for the rest."""
        others = self._position.choosers(side)[len(given) :]
        fill = [
            f"{c.maneuvers[0]} at {min(c.targets)}" if c.targets else str(c.maneuvers[0])
            for c in others
        ]
        return self._position.read(side, "; ".join([*given, *fill]))

    def _ask(self, side: Side, choosers: Sequence[Chooser]) -> Question:
        place, seen = len(self.rest), self.seen_by(side)
        chooser, whose = choosers[place], f"{self._position.called(side)}'s"
        if len(choosers) > 1:
            whose = f"{chooser.name}'s"
        elif self._spars:
            whose = "Your"
        return Question(
            "slip",
            f"{whose} {self._position.asked_of(side, seen)}",
            choices=dict(zip(map(str, chooser.maneuvers), chooser.labels, strict=True)),
            default=self._last_slip(side, place),
            side=side,
            member=chooser.number,
            targets=chooser.targets,
            seen=seen,
        )

    def _last_slip(self, side: Side, place: int) -> str:
        """What a member last played when asked the same, if that is still legal; else empty."""
        if self._spars:  # a stray Enter must not play a turn that cannot be taken back
            return ""
        choosers = self._position.choosers(side)
        chooser, asked = choosers[place], self._position.choosing.asks[side]
        for before, _, after in reversed(self._history.turns):
            if before.choosing.asks[side] != asked or not after.last:
                continue
            members = [(each.number, each.name) for each in before.choosers(side)]
            if (chooser.number, chooser.name) not in members:
                break
            slip = parts_of(after.last.moves[side])[members.index((chooser.number, chooser.name))]
            maneuver, _, target = slip.partition(" at ")
            if maneuver not in map(str, chooser.maneuvers):
                break
            if not chooser.targets:
                return maneuver
            with suppress(ValueError, KeyError):
                same_foe = chooser.targets[int(target)] == before.called(side.other, int(target))
                return slip if same_foe else ""
            break
        return ""

    def _blank(self, side: Side, chooser: Chooser) -> str:
        """The complaint about an empty answer that has nothing to repeat."""
        asked = self._position.choosing.asks[side]
        if self._spars:
            return f"type a {asked}, or hint, help or quit."
        return f"type the {asked} that {chooser.name} has picked."


def parts_of(move: Move) -> list[str]:
    """A side's move as it is written, member by member."""
    return str(move).split("; ")
