"""Where a fight stands, and what each entry of a log makes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from payoffs.contest.contest import Ending, Move, Side
from payoffs.contest.dice import Dice, Given, Roll
from payoffs.files.log import Candidates, Correction, Entry, Injury, RolledTurn, SideFields, Typed
from payoffs.notation.split import read_split
from payoffs.system.lineup import lineup_of
from payoffs.system.referee import Combatant, Referee
from payoffs.system.state import Chooser, Choosing, Played, State, Status
from payoffs.text.errors import Message, SizeupError

Moves = tuple[Move, Move]


@dataclass(frozen=True)
class Question:
    """One thing that must be told before a turn can be played."""

    kind: Literal["slip", "roll", "result", "over"]
    prompt: str  # "Hong Kong Louie's maneuver"
    choices: Mapping[str, str] = field(default_factory=dict)  # answers, each with its label
    default: str = ""  # the answer that Enter stands for, if there is one
    side: Side | None = None  # whose slip or roll it is
    member: int = 0  # for a slip: his number on that side
    targets: Mapping[int, str] = field(default_factory=dict)  # for a slip, where several foes stand
    seen: Move | None = None  # for a slip: the other's, if he has the look
    roll: Roll | None = None


class LastTurn(NamedTuple):
    """The turn that led to a position."""

    moves: Moves
    played: Played


@dataclass(frozen=True, kw_only=True)
class FightPosition:
    """Where a fight between known fighters stands."""

    referee: Referee  # its `moves` speak for those who are up
    state: State
    ending: Ending | None = None
    last: LastTurn | None = None  # None at the start, and after a wound or a correction

    @staticmethod
    def of(referee: Referee, options: Mapping[str, object]) -> FightPosition:
        """The start of a fight, but for the position options given."""
        state = referee.state(options)
        return FightPosition(referee=referee.at(state), state=state)

    @property
    def names(self) -> tuple[str, str]:
        """What each side is called."""
        you, foe = self.referee.fighters
        return you.title, foe.title

    @property
    def title(self) -> str:
        """`The Plaid Masque against Hong Kong Louie`."""
        return " against ".join(self.names)

    @property
    def learned(self) -> list[str]:
        """What the turns have shown of the foe, in sentences. Of a known one, nothing."""
        return []

    @property
    def assumptions(self) -> list[Message]:
        """What was left unsaid, and is taken for granted."""
        return []

    def statuses(self) -> list[Status]:
        """Everybody's wounds and conditions, the fallen and those still to come too."""
        return self.referee.statuses(self.state)

    def describe(self) -> str:
        """Where things stand, on a line or two."""
        return self.referee.commentary.describe(self.state)

    def describe_ending(self) -> str:
        """Who has won, and how."""
        assert self.ending
        if self.ending.result == "draw":
            return f"It is a draw: {self.ending.how}."
        you, foe = self.names
        if you == foe:
            you, foe = f"{you} (you)", f"{foe} (foe)"
        winner = Side.YOU if self.ending.result == "win" else Side.FOE
        verb = "win" if len(lineup_of(self.referee.fighters[winner]).members) > 1 else "wins"
        return f"{(you, foe)[winner]} {verb}: {self.ending.how}."

    @property
    def choosing(self) -> Choosing:
        """Who has the look, and what each side picks."""
        return self.referee.choosing(self.state)

    def asked_of(self, side: Side, seen: Move | None) -> str:
        """What a side picks, having been shown `seen`; empty if he has no choice that matters."""
        if seen is not None and not self.referee.moves[side.other].needs_answer(seen):
            return ""
        return self.choosing.asks[side]

    def choosers(self, side: Side) -> list[Chooser]:
        """Each who stands on a side, with what he may play."""
        return self.referee.choosers(self.state, side)

    def read(self, side: Side, text: str) -> Move:
        """A side's move, if it may be played now."""
        moves = self.referee.moves[side]
        move = moves.read(text)
        moves.check(move, self.state)
        return move

    def label(self, side: Side, move: Move) -> str:
        """A move as people are shown it: `0/4 Combat Cringe`."""
        return self.referee.moves[side].label(move)

    def facing(self) -> Self:
        """The same, with the look in YOU's hands."""
        return replace(self, state=self.referee.facing(self.state))

    def showing(self, foe_slip: str) -> Self:
        """The same once the foe has shown a slip, which tells nothing of one who is known."""
        return self

    def logged_sides(
        self, as_data: Callable[[Combatant], SideFields]
    ) -> tuple[SideFields | Typed, SideFields | Candidates]:
        """Both sides as a log holds them."""
        you, foe = self.referee.fighters
        return as_data(you), as_data(foe)

    def hidden(self, seed: int) -> FightPosition:
        """Where a sparring partner knows the fight to stand. A known one hides nothing."""
        return self

    def after(self, entry: Entry) -> FightPosition:
        """The position that an entry leads to. Refuses one that the rules do not allow."""
        if isinstance(entry, Correction):
            return FightPosition.of(self.referee, entry.position)
        heals = isinstance(entry, Injury) and entry.kind == "heal"
        if self.ending and not heals:  # first aid may come after the end
            raise SizeupError("the fight was over before this.")
        if isinstance(entry, Injury):
            return self._injured(entry)
        if not isinstance(entry, RolledTurn):
            raise SizeupError("a turn against a known foe needs its slips and rolls.")
        moves = self.read(Side.YOU, entry.slips[0]), self.read(Side.FOE, entry.slips[1])
        dice = Given(entry.rolls, ranges=True)
        later = self.played(moves, dice, entry.takes)
        dice.finish()
        return later

    def played(self, moves: Moves, dice: Dice, takes: tuple[str, str] = ("", "")) -> FightPosition:
        """The position after one turn of legal moves."""
        played = self.referee.play(self.state, moves, dice, takes)
        return self._moved(played.state, played.ending, LastTurn(moves, played))

    def _injured(self, injury: Injury) -> FightPosition:
        kind, side, member, amount = injury
        if member and member not in self.referee.members(self.state, side):
            raise SizeupError(f"there is no {side.name.lower()} {member} standing.")
        if kind == "heal":
            return self._moved(self.referee.heal(self.state, side, amount, member), self.ending)
        return self._moved(*self.referee.hurt(self.state, side, amount, member))

    def _moved(
        self, state: State, ending: Ending | None, last: LastTurn | None = None
    ) -> FightPosition:
        return FightPosition(referee=self.referee.at(state), state=state, ending=ending, last=last)

    # Playing a turn at the table.

    def whole_turn(self, text: str) -> Entry | None:
        """The turn that one line tells from start to finish, where a fight has such a line."""
        return None

    def calls(self, moves: Moves) -> list[str]:
        """What each must roll, to be said between the slips and the dice."""
        return self.referee.commentary.calls(self.state, moves)

    def follow_up(self, moves: Moves, answers: Sequence[str]) -> Question | Entry:
        """After the slips and these answers: the next question, or else the finished turn."""
        given = Given(answers, ranges=True)

        def dice(roll: Roll) -> int:
            if len(given.read) == len(answers):
                raise _Wanted(roll)
            return given(roll)

        try:
            self.referee.play(self.state, moves, dice)
        except _Wanted as wanted:
            return self._ask_for(wanted.roll)
        if len(given.read) < len(answers):
            raise SizeupError("that is more rolls than this turn takes.")
        return RolledTurn((str(moves[0]), str(moves[1])), tuple(given.read))

    def sparred(self, moves: Moves, dice: Dice, seed: int) -> Entry:
        """A turn against a sparring partner, in which Sizeup rolls."""
        totals: list[int] = []

        def noted(roll: Roll) -> int:
            totals.append(dice(roll))
            return totals[-1]

        self.referee.play(self.state, moves, noted)
        return RolledTurn((str(moves[0]), str(moves[1])), tuple(totals))

    def tell(self, later: FightPosition, heard_calls: bool) -> list[str]:
        """The arithmetic of the turn that led from here to `later`."""
        assert later.last
        words = self.referee.commentary
        return words.tell(self.state, *later.last, heard_calls)

    def tell_injury(self, injury: Injury, later: FightPosition) -> str:
        """`Hong Kong Louie takes 3 damage`, of the injury that led from here to `later`."""
        split = read_split(injury.amount)
        parts = [f"{n} on {stat}" for n, stat in ((split.st, "ST"), (split.ht, "HT")) if n]
        how_much = " and ".join(parts) or f"{split.free} damage"
        name = self.called(injury.side, injury.member)
        if injury.kind == "damage":
            return f"{name} takes {how_much}"
        pairs = zip(self.statuses(), later.statuses(), strict=True)
        healed = sum(then["damage"] - now["damage"] for then, now in pairs)
        if healed < split.st + split.ht + split.free:
            how_much = f"{healed} damage"
        return f"{name} heals {how_much}"

    def called(self, side: Side, member: int = 0) -> str:
        """A member's name, by his number; with 0, that of all who stand on the side."""
        titles = self.referee.titles(self.state)
        if member:
            return self.referee.members(self.state, side)[member]
        if titles[0] == titles[1]:
            return "The foe" if side is Side.FOE else "The NPC"
        return titles[side]

    def _ask_for(self, roll: Roll) -> Question:
        prompt = f"{roll.who or self.called(roll.side)}'s {roll.dice}d6 {roll.purpose}"
        # The first roll has been called, but in MegaTraveller the later ones depend on it.
        if roll.needs and roll.purpose != "to hit":
            prompt += f", needs {roll.needs}"
        totals = {str(total): str(total) for total in range(roll.dice, 6 * roll.dice + 1)}
        return Question("roll", prompt, totals, side=roll.side, roll=roll)


class _Wanted(Exception):
    """The referee calls for a roll that has not been made yet."""

    def __init__(self, roll: Roll) -> None:
        self.roll = roll
