"""A Playthrough: a Fight being played, one question and answer at a time.

It prints nothing and reads no keyboard. `track`, `spar` and `serve` are fronts on it:

    while play.question.kind != "over":
        told = play.answer(text_from_the_user)
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import thrown, totals_in
from payoffs.files.log import Correction, Entry, Injury, Log
from payoffs.files.log_file import LogFile
from payoffs.positions.history import History, Step
from payoffs.positions.position import FightPosition, Question
from payoffs.positions.slips import Slips
from payoffs.positions.wounds import Victim, instruction_in, obeyed, victims
from payoffs.system.state import Clock
from payoffs.text.disk import named
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import fold
from solver.fights.advice import Mix, Option
from solver.fights.dice_ranges import draw
from solver.fights.fight import Fight, Score

_OVER = Question("over", "Enter to finish, or undo")
_ROLL_ALL, _ROLL_SIDE = ("roll", "r"), ("roll-side", "roll-npcs")


class Hint(NamedTuple):
    """YOU's best play in the turn at hand."""

    score: Score
    mix: Mix
    runners_up: Sequence[Option]
    pick: Move  # the move that the advice comes to, with any mix rolled from the log's seed


class Grade(NamedTuple):
    """One choice of YOU's, judged by what he knew then."""

    chosen: Option  # its cost is the score that it gave away
    best: Mix
    estimated: bool


class _Moment(NamedTuple):
    """All that one answer can change, and so all that undo puts back."""

    history: History
    answers: tuple[str, ...] = ()  # so far in this turn, one for each question


class Playthrough:
    """A fight under way. Its log holds each entry before the user is told of it.

    In `track` the user gives both sides' slips and the rolls. In `spar` he gives only YOU's slips:
    the solver plays the foe, Sizeup rolls, and nothing can be taken back.
    """

    def __init__(
        self, fight: Fight, history: History, file: LogFile | str, log_answers: bool
    ) -> None:
        """`file` is the log's file, or the stem of a name for a new one.

        With `log_answers` the log holds a turn that is under way too, and not only finished ones.
        """
        self.fight, self.spars = fight, history.log.command == "spar"
        self._log_answers, self._unwritten = log_answers, False
        self.log_trouble = ""  # what there was to say of the last write, if anything
        self._now = _Moment(
            replace(history, log=replace(history.log, pending=())), history.log.pending
        )
        self._past, self._future = _moments_before(self._now), list[_Moment]()
        self._grades: dict[int, Grade | None] = {}
        self._next(self._now)  # refuses answers that cannot have been given
        self.opening_score = fight.score(history.positions[0])  # it may refuse, so before any file
        self._unasked = isinstance(file, str)
        self._file = _new_file(file, self.log) if isinstance(file, str) else file
        if self._file.empty:
            self._file.start(self.log)  # a log that cannot be kept is refused before any play

    # How things stand.

    @property
    def history(self) -> History:
        """The finished entries, and the position after each."""
        return self._now.history

    @property
    def position(self) -> FightPosition:
        """Where the fight stands, before the turn under way."""
        return self.history.position

    @property
    def log(self) -> Log:
        """What the log's file holds."""
        return replace(self.history.log, pending=self._now.answers if self._log_answers else ())

    @property
    def path(self) -> str | None:
        """Of the log's file; None once an empty one has been removed."""
        return self._file.path if self._file.exists else None

    @property
    def score(self) -> Score:
        """YOU's score from here."""
        return self.fight.score(self.position)

    @property
    def clock(self) -> Clock:
        """Which turn and round it is."""
        return self.position.referee.clock(self.position.state, len(self.history.turns))

    @property
    def slips(self) -> dict[Side, Move]:
        """The moves of this turn that are settled so far."""
        return {} if self.position.ending else self._slips(self._now).moves

    @property
    def victims(self) -> list[Victim]:
        """Those who can still say how the last turn's damage falls on ST and HT."""
        steps = self.history.steps
        return victims(steps[-1]) if steps else []

    @property
    def story(self) -> list[list[str]]:
        """What happened at each entry so far, in sentences."""
        return [_tell(step, heard_calls=False) for step in self.history.steps]

    @property
    def question(self) -> Question:
        """What is asked now."""
        return self._question(self._now)

    @property
    def hint(self) -> Hint:
        """YOU's best play in this turn. Ask only while it is under way."""
        return self._hint(self._now)

    @property
    def can_undo(self) -> bool:
        """Whether `undo` has an answer to take back."""
        return bool(self._past) and not self.spars

    @property
    def can_redo(self) -> bool:
        """Whether `redo` has one to give again."""
        return bool(self._future)

    def grades(self) -> list[Grade | None]:
        """One for each turn so far; None where YOU had no choice."""
        return [self._grade(number, turn) for number, turn in enumerate(self.history.turns)]

    # What the user can do. Each gives what to tell him, or raises SizeupError and changes nothing.

    def begin(self) -> list[str]:
        """Play what needs no answer, as a sparring partner's coin. Call it once, at the start."""
        return self._play_on()

    def answer(self, *texts: str) -> list[str]:
        """Answer the question, or change someone's wounds: `damage foe 3`, `foe takes 2 ht`.

        An empty answer takes the question's default, or lets Sizeup roll. Several answers are
        taken all or none, and one undo takes them all back.
        """
        after, told = self._now, []
        for text in texts:
            before, after = after, self._answered(after, text)
            told += self._news(before, after)
        self._past.append(self._now)
        self._future.clear()
        return told + self._move_to(after) + self._play_on()

    def peek(self, text: str) -> Question | None:
        """The question that an answer would lead to; None if it ends the turn. Nothing changes."""
        after = self._answered(self._now, text)
        return self._question(after) if after.history is self.history else None

    def undo(self, whole_turn: bool = False) -> list[str]:
        """Take back the last answer, and with `whole_turn` all the others of its turn."""
        if self.spars:
            raise SizeupError("a sparring blow cannot be taken back.")
        if not self._past:
            raise SizeupError("there is nothing to undo.")
        undone, earlier = self._now, self._past.pop()
        self._future.append(undone)
        if whole_turn:
            earlier = _Moment(earlier.history)
            while self._past and self._past[-1].history is earlier.history:
                self._past.pop()
            self._future.clear()
        if earlier.history is undone.history:
            told = "This turn starts again." if whole_turn else "Took back the last answer."
        else:
            told = f"Took back the last {_kind_of(undone.history.log.entries[-1])}."
        return [told, *self._move_to(earlier)]

    def redo(self) -> list[str]:
        """Give again the answer that was last taken back."""
        if not self._future:
            raise SizeupError("there is nothing to redo.")
        before, after = self._now, self._future.pop()
        self._past.append(before)
        return self._news(before, after) + self._move_to(after)

    def close(self) -> list[str]:
        """Let go of the log. One that nobody asked for, with nothing in it, is removed."""
        told = self._keep() if self._unwritten else []
        if self._unwritten:  # and there is no next entry to write it with
            try:
                told = [self._move_log("cannot be written")]
            except SizeupError as trouble:
                told = [f"The last entries are missing from the log: {trouble}"]
        if self._unasked and not (self.log.entries or self.log.pending):
            self._file.remove()
        self._file.close()
        return told

    # The questions of a turn follow from the position and the answers so far.

    def _slips(self, moment: _Moment) -> Slips:
        history = moment.history

        def partner(seen: Move | None) -> Move:
            mix = self.fight.foe_mix(history.position, seen, history.log.seed)
            return draw(mix, history.luck("FOE"))

        return Slips(history, moment.answers, partner if self.spars else None)

    def _next(self, moment: _Moment) -> Question | Entry:
        """The next question, or the finished turn. Refuses answers that the rules do not allow."""
        history, position = moment.history, moment.history.position
        if position.ending:
            return _OVER
        slips = self._slips(moment)
        if slips.question:
            return slips.question
        if self.spars:
            return position.sparred(slips.both, thrown(history.luck("dice")), history.log.seed)
        return position.follow_up(slips.both, slips.rest)

    def _question(self, moment: _Moment) -> Question:
        """The next question, with the advice as the NPC's default."""
        question = self._next(moment)
        assert isinstance(question, Question)
        if question.kind == "slip" and question.side is Side.YOU and not self.spars:
            advised = self._slips(moment).still_to_give(self._hint(moment).pick)
            return replace(question, default=advised[0])
        return question

    def _hint(self, moment: _Moment) -> Hint:
        position, seen = moment.history.position, self._slips(moment).seen_by(Side.YOU)
        best = self.fight.best(position, seen)
        others = [option for option in best.options if option.maneuver not in best.mix]
        pick = draw(best.mix, moment.history.luck("YOU"))
        return Hint(self.fight.score(position, seen), best.mix, others, pick)

    def _answered(self, moment: _Moment, text: str) -> _Moment:
        """Where an answer leads."""
        history, answers = moment
        try:
            return self._finished(self._with_answer(moment, text.strip()))
        except SizeupError:
            # Tried second, since a maneuver may be called Damage Control.
            if not (instruction := instruction_in(text)):
                raise
        changed = obeyed(history, instruction)
        # The slips and rolls already given stand, as far as they still can.
        if _standing(changed.position) == _standing(history.position):
            for count in range(len(answers), 0, -1):
                with suppress(SizeupError):
                    if isinstance(self._next(kept := _Moment(changed, answers[:count])), Question):
                        return kept
        return _Moment(changed)

    def _with_answer(self, moment: _Moment, text: str) -> _Moment:
        """The turn so far with the answers that some text gives, which may be several."""
        (history, answers), question = moment, self._next(moment)
        assert isinstance(question, Question)
        if question.kind == "over":
            raise SizeupError("the fight is over.")
        if not self.spars and (turn := history.position.whole_turn(text)):
            return _Moment(history.after(turn))
        if question.kind == "roll":
            return self._with_rolls(moment, text, question)
        if question.kind == "result":
            if not (text or question.default):
                raise SizeupError(f"type what you saw, such as '{next(iter(question.choices))}'.")
            return _Moment(history, (*answers, text or question.default))
        slips = self._slips(moment)
        advised = self._hint(moment).pick if question.side is Side.YOU and not self.spars else None
        return _Moment(history, slips.answered(text, advised))

    def _with_rolls(self, moment: _Moment, text: str, first: Question) -> _Moment:
        """The same for totals. Sizeup rolls one for Enter, and more for `roll` or `roll side`."""
        (history, answers), word = moment, fold(text)
        if text and word not in _ROLL_ALL + _ROLL_SIDE:
            if not totals_in(text):
                raise SizeupError("type the total rolled, or nothing to let Sizeup roll.")
            return _Moment(history, (*answers, *totals_in(text)))
        throw = thrown(history.luck("dice"))
        # Each roll has its own place in the turn's dice, whoever made the earlier ones.
        count = len(answers) - len(self._slips(moment).rest)
        while isinstance(question := self._next(_Moment(history, answers[:count])), Question):
            assert question.roll
            total = throw(question.roll)
            if count == len(answers):
                if word in _ROLL_SIDE and question.side is not first.side:
                    break
                answers = (*answers, str(total))
                if not text:
                    break
            count += 1
        return _Moment(history, answers)

    def _finished(self, moment: _Moment) -> _Moment:
        """The same, unless its answers finish a turn: then the start of the next."""
        if not moment.answers:
            return moment
        turn = self._next(moment)
        return moment if isinstance(turn, Question) else self._played(moment, turn)

    def _played(self, moment: _Moment, turn: Entry) -> _Moment:
        history = moment.history.after(turn)
        if self.spars:  # now, while the fight still has this position solved
            self._grade(len(history.turns) - 1, history.turns[-1])
        return _Moment(history)

    def _play_on(self) -> list[str]:
        """Play any turns in which the user has nothing to say."""
        told = []
        while not isinstance(turn := self._next(self._now), Question):
            after = self._played(self._now, turn)
            told += _tell(after.history.steps[-1], heard_calls=False) + self._move_to(after)
        return told

    def _grade(self, number: int, turn: Step) -> Grade | None:
        if number not in self._grades:
            assert turn.after.last
            position, (yours, his) = turn.before, turn.after.last.moves
            seen = his if position.choosing.sees is Side.YOU else None
            self._grades[number] = None
            if position.asked_of(Side.YOU, seen):
                self._grades[number] = Grade(
                    self.fight.option(position, yours, seen),
                    self.fight.best(position, seen).mix,
                    self.fight.score(position).estimated,
                )
        return self._grades[number]

    def _news(self, before: _Moment, after: _Moment) -> list[str]:
        """What an answer has brought about, in sentences."""
        if after.history is not before.history:
            if len(after.history.positions) == len(before.history.positions):
                return ["The last turn's damage is split anew."]
            heard = not self.spars and not self._slips(before).question
            return _tell(after.history.steps[-1], heard)
        position, then, now = after.history.position, self._slips(before), self._slips(after)
        told = []
        picked = then.question and then.question.side is Side.YOU and Side.YOU in now.moves
        if picked and (position.choosing.sees is Side.FOE or len(self._hint(before).mix) > 1):
            label = position.label(Side.YOU, now.moves[Side.YOU])
            several = len(position.choosers(Side.YOU)) > 1
            who = "They pick" if several else f"{position.called(Side.YOU)} picks"
            told.append(f"{who} {label}.")
        if then.question and not now.question:
            told += position.calls(now.both)
        return told

    # The log's file.

    def _move_to(self, moment: _Moment) -> list[str]:
        """Make a moment the present one, and log it. Gives what to say of any trouble."""
        logged, self._now = self.log, moment
        return self._keep() if self._unwritten or self.log != logged else []

    def _keep(self) -> list[str]:
        self.log_trouble = self._write()
        return [self.log_trouble] if self.log_trouble else []

    def _write(self) -> str:
        """Write the log, and give what to say of it. A write that fails is tried again later."""
        self._unwritten = True
        try:
            if self._file.edited:
                return self._move_log("has been edited by hand")
            self._file.write(self.log)
        except SizeupError as trouble:  # as while a virus scanner has the file
            return f"The log was not written: {trouble} Play on: the next entry writes it all."
        self._unwritten = False
        return ""

    def _move_log(self, why: str) -> str:
        """Write the log in a new file beside the old, and give what to say of that."""
        old = self._file
        self._file = LogFile.new(os.path.splitext(old.path)[0], self.log)
        self._unwritten = False
        old.close()
        return (
            f"{named(old.path)} {why}. It is left as it is, and this fight goes on in"
            f" {named(self._file.path)}."
        )


def _new_file(stem: str, log: Log) -> LogFile:
    try:
        return LogFile.new(stem, log)
    except SizeupError as trouble:
        raise SizeupError(
            trouble.message, " Keep the log elsewhere with ", OptionName("log"), "."
        ) from None


def _moments_before(now: _Moment) -> list[_Moment]:
    """What undo can go back to in a resumed fight, the earliest first."""
    history, answers = now
    moments = [_Moment(history, answers[:count]) for count in reversed(range(len(answers)))]
    while history.log.entries:
        history = history.undone()
        moments.append(_Moment(history))
    return moments[::-1]


def _standing(position: FightPosition) -> list[str]:
    return [status["name"] for status in position.statuses() if status["status"] == "up"]


def _tell(step: Step, heard_calls: bool) -> list[str]:
    before, entry, after = step
    if isinstance(entry, Correction):
        return ["The position is corrected."]
    if isinstance(entry, Injury):
        return [f"{before.tell_injury(entry, after)}."]
    return before.tell(after, heard_calls)


def _kind_of(entry: Entry) -> str:
    if isinstance(entry, Correction):
        return "correction"
    if isinstance(entry, Injury):
        return "healing" if entry.kind == "heal" else "damage"
    return "split" if any(entry.takes) else "turn"
