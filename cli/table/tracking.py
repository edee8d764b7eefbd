"""The questions that `track` asks the GM in one turn: the slips, then the rolls."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn, TypeVar

from cli.output.report import Block
from cli.reports.fights import advice_blocks, help_blocks, hint_blocks, injury_text, status_blocks
from cli.reports.turn import standing_blocks
from cli.table.logbook import Logbook
from cli.table.prompts import Leave, Words
from cli.table.slips import ask_slip
from cli.table.tracking_wounds import instruction_in, obeyed, split_offer, wounds_help
from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import Roll, thrown, totals_in
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold
from solver.fights.coach import Call
from solver.fights.history import Correction, History, Injury, Step

T = TypeVar("T")

_WORDS = "'undo' takes back the last thing. 'status' gives the odds, and 'quit' stops."
_ROLLS = (
    "Type the total rolled, or several in order: 7 14. Enter lets Sizeup roll this one,"
    " and 'roll' the rest of the turn."
)


class _Undo(Exception):
    """The GM takes something back."""


class _Wounds(Exception):
    """The GM changes someone's wounds."""

    def __init__(self, history: History) -> None:
        self.history = history


class TrackedTurn:
    """The questions of one turn. Its answers outlast a change of wounds on the way."""

    def __init__(self, book: Logbook) -> None:
        self.book, self.coach, self.history = book, book.coach, book.history
        self.referee = self.history.referee.at(self.history.state)
        you, foe = self.referee.titles(self.history.state)
        self.names = ("The NPC", "The foe") if you == foe else (you, foe)
        self.standing = _standing(self.history)
        self.begun = False  # whether anything has been answered
        self.slips: dict[Side, Move] = {}
        self._fresh_dice()

    def _fresh_dice(self) -> None:
        self.totals: list[int] = []
        self.throw = thrown(self.history.chance("dice"))

    def follow(self) -> None:
        self.book.prompt.say("")
        while True:
            try:
                return self._play()
            except _Undo:
                return self._take_back()
            except _Wounds as change:
                self._change(change.history)
                if not self._same_turn():
                    return None
                self.history, self.begun = self.book.history, False

    def _play(self) -> None:
        history = self.history
        if history.ending:  # a mistyped roll may have ended it
            self.ask("Enter to finish, or undo", _finish, {"help": self.words})
        moves = self.coach.choose(history, *[self._slip] * 2)
        if calls := history.referee.commentary.calls(history.state, moves):
            self.book.prompt.say(*calls)
        while not self._roll(moves):
            self._fresh_dice()

    def ask(self, question: str, read: Callable[[str], T], words: Words) -> T:
        def answer_or_wounds(text: str) -> T:
            try:
                return read(text)  # first, since a maneuver may be called Damage Control
            except SizeupError:
                if told := instruction_in(text):
                    raise _Wounds(obeyed(self.history, told)) from None
                raise

        status = partial(status_blocks, self.coach, self.history)
        words = {**words, "undo": self._undo, "status": status}
        answer = self.book.prompt.ask(question, answer_or_wounds, words)
        self.begun = True
        return answer

    def words(self) -> list[str]:
        return [*wounds_help(self.history), _WORDS]

    def _undo(self) -> NoReturn:
        if not (self.begun or self.history.entries):
            raise SizeupError("there is nothing to undo.")
        raise _Undo

    def _take_back(self) -> None:
        book, said = self.book, ["This turn starts again."]
        if not self.begun:
            last = _what(self.history.entries[-1])
            said = [f"Took back the last {last}."] * book.keep(self.history.undone())
        book.prompt.say(*said, *self._state_blocks())

    def _change(self, history: History) -> None:
        book, said = self.book, []
        if book.keep(history):
            *earlier, last = book.history.entries
            if isinstance(last, Injury):
                before = earlier[-1].after if earlier else history.start
                said = [f"{injury_text(history.referee, before, last)}."]
            else:
                said = ["The last turn's damage is split anew."]
        book.prompt.say(*said, *self._state_blocks())

    def _same_turn(self) -> bool:
        """Whether the slips that were written before a change of wounds still stand."""
        then, now = self.history, self.book.history
        if self.slips and not now.ending and len(now.steps) == len(then.steps):
            with suppress(SizeupError):
                moves = {side: now.read(side, str(move)) for side, move in self.slips.items()}
                return moves == self.slips and _standing(now) == self.standing
        return False

    def _state_blocks(self) -> Sequence[Block]:
        history = self.book.history
        return standing_blocks(history.referee, history.state, history.ending)

    def _slip(self, call: Call) -> Move:
        if call.side not in self.slips:
            self.slips[call.side] = self._player(call) if call.side else self._npc(call)
        return self.slips[call.side]

    def _npc(self, call: Call) -> Move:
        best = self.coach.hint(self.history.state, call.seen)
        self.book.prompt.say(*advice_blocks(self.referee, best))
        words: Words = {
            "hint": lambda: hint_blocks(self.referee, best),
            "help": lambda: [
                *help_blocks(self.coach, call),
                "Enter takes the advice.",
                *self.words(),
            ],
        }

        def ask(name: str, part: str, read: Callable[[str], list[str]]) -> list[str]:
            usual = part if len(best.mix) == 1 else "roll for it"
            if name != self.standing[Side.YOU][-1]:
                usual += ", and so on"
            return self.ask(f"{self._name(Side.YOU, name)}'s {call.asked} [{usual}]", read, words)

        move = ask_slip(call, self.coach.pick(call), ask)
        if len(best.mix) > 1 or call.shown:
            label = self.referee.moves[Side.YOU].label(move)
            self.book.prompt.say(f"{self.names[Side.YOU]} picks {label}.")
        return move

    def _player(self, call: Call) -> Move:
        words: Words = {
            "hint": lambda: [f"Sizeup advises only {self.names[Side.YOU]}."],
            "help": lambda: [*help_blocks(self.coach, call), *self.words()],
        }

        def ask(name: str, _: str, read: Callable[[str], list[str]]) -> list[str]:
            return self.ask(f"{self._name(Side.FOE, name)}'s {call.asked}", read, words)

        blank = f"type the {call.asked} that {self.names[Side.FOE]} has picked."
        return ask_slip(call, self.coach.options(self.history.state, Side.FOE)[0], ask, blank)

    def _name(self, side: Side, member: str) -> str:
        return member if self.standing[side][1:] else self.names[side]

    def _roll(self, moves: tuple[Move, Move]) -> bool:
        """Ask for the dice, and play the turn unless a total typed ahead proves wrong."""
        dice, book = _AskedDice(self), self.book
        try:
            history = self.history.after(moves, dice)
            if dice.ahead:
                raise SizeupError("that is more rolls than this turn takes.")
        except SizeupError as mistake:
            book.prompt.complain(f"{mistake.flagged} Give this turn's rolls again.")
            return False
        book.keep(history)
        step = book.history.steps[-1]
        told = history.referee.commentary.outcome(step.state, step.moves, step.played)
        book.prompt.say(*told, *self._state_blocks(), *split_offer(book.history))
        return True


class _AskedDice:
    """Dice that the GM throws, or leaves to Sizeup."""

    def __init__(self, turn: TrackedTurn) -> None:
        self._turn, self._throw = turn, turn.throw
        self._left_to_us = False
        self.ahead = list(map(str, turn.totals))  # typed before they were asked for
        turn.totals.clear()

    def __call__(self, roll: Roll) -> int:
        self._turn.totals.append(total := self._total(roll))
        return total

    def _total(self, roll: Roll) -> int:
        if self.ahead:
            return roll.read(self.ahead.pop(0))
        if self._left_to_us:
            return self._throw(roll)
        name = roll.who or self._turn.names[roll.side]
        # The first roll has been called, but in MegaTraveller the later ones depend on it.
        needs = f", needs {roll.needs}" if roll.needs and roll.purpose != "to hit" else ""
        question = f"{name}'s {roll.dice}d6 {roll.purpose}{needs} [roll]"
        words = dict.fromkeys(["help", "hint"], lambda: [_ROLLS, *self._turn.words()])
        return self._turn.ask(question, partial(self._read, roll), words)

    def _read(self, roll: Roll, text: str) -> int:
        self._left_to_us = fold(text) in ("roll", "r")
        if self._left_to_us or not (totals := totals_in(text)):
            return self._throw(roll)
        if instruction_in(text):
            raise SizeupError("that is no roll.")
        total, self.ahead = roll.read(totals[0]), totals[1:]
        return total


def _standing(history: History) -> list[list[str]]:
    return [list(history.referee.members(history.state, side).values()) for side in Side]


def _what(entry: Step | Injury | Correction) -> str:
    if isinstance(entry, Step):
        return "split" if any(entry.takes) else "turn"
    return entry.kind.replace("heal", "healing") if isinstance(entry, Injury) else "correction"


def _finish(text: str) -> NoReturn:
    if text:
        raise SizeupError("the fight is over.")
    raise Leave
