"""`track` and `spar` against an unknown foe: the player is told only what he would see."""

from __future__ import annotations

import os
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from cli.output.report import Block
from cli.reports.blind import TRACK_HELP, blind_report, hint_blocks, news, standing_blocks
from cli.reports.unknown import answer_to, what_to_play
from cli.request import Request
from cli.table.logbook import log_file, log_stem
from cli.table.prompts import Leave, Prompt, Words
from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import MOST_SEED, read_seed
from payoffs.files.blind_log import BlindLog, is_blind, read_blind_log
from payoffs.files.log_file import LogFile
from payoffs.notation.seen_turn import VERSUS, SeenTurn
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import look_up, whole, yes
from solver.fights.unknown.asked import clues_for
from solver.fights.unknown.clues import Clues
from solver.fights.unknown.coach import BlindCoach, drawn
from solver.fights.unknown.field import Known
from solver.questions.setup import POSITION, RULES, Setup


class _Again(Exception):
    """The turn starts over."""


@dataclass
class BlindFight:
    """A fight under way. Its file holds every turn before the user is told of it."""

    log: BlindLog
    coach: BlindCoach
    file: LogFile | None
    stem: str  # of the log's name, if no path was given
    prompt: Prompt
    _unasked: bool = field(default=False, init=False)

    @staticmethod
    def open(
        command: str,
        request: Request,
        you: str | None,
        foe: str | None,
        log: str | None,
        resume: str | None,
        seed: int | None,
    ) -> BlindFight | None:
        """None for a fight against a known foe."""
        seed, (file, old) = read_seed(seed), log_file(request, log, resume)
        asked = None
        if you is not None and foe is not None:
            asked = clues_for(request.ask(Setup), you, foe)
        if old and asked is None and not is_blind(old.path):
            return None
        if old:
            kept = _resume(command, request, old, seed, asked, you)
        elif asked:
            kept = BlindLog(
                command, random.randrange(MOST_SEED) if seed is None else seed, (asked,)
            )
        else:
            return None
        keywords = request.keywords
        known = Known(keywords.get("engine", "fast"), keywords.get("no_limit", False))
        known.check(kept.steps[0])
        prompt = Prompt(request.format is not None)
        return BlindFight(kept, BlindCoach(known), file, log_stem(command, you, foe), prompt)

    def run(self, request: Request, everything: bool) -> None:
        """Play until the fight or the input ends, then show the closing summary."""
        clues, spars = self.log.clues, self.log.command == "spar"
        opening = [] if clues.ending else standing_blocks(self.coach.outlook(clues))
        if self.file is None:
            self.file, self._unasked = LogFile.new(self.stem, self.log.document), True
        elif self.file.empty or not (clues.ending or os.access(self.file.place, os.W_OK)):
            self._keep(self.log)  # a log that cannot be kept is refused before any play
        self.prompt.say(*opening, f"The log is {self.file.path}. Type help for help, or quit.")
        try:
            while not self.log.clues.ending or not spars:
                with_undo = self._after_the_end if self.log.clues.ending else self._track
                try:
                    self._spar() if spars else with_undo()
                except _Again:
                    continue
        except Leave:
            pass
        finally:
            if self._unasked and len(self.log.steps) == 1 and not self.file.changed:
                self.file.place.unlink(missing_ok=True)  # nobody wants a file with nothing in it
                self.file = None
        self.prompt.say("")
        path = self.file.path if self.file else None
        request.show(blind_report(self.coach, self.log, path, everything))

    def _keep(self, log: BlindLog) -> None:
        assert self.file
        with self.file.held():
            if not (changed := self.file.changed):
                self.file.write(log.document)
        if changed:
            old, self.file = (
                self.file,
                LogFile.new(os.path.splitext(self.file.place)[0], log.document),
            )
            self.prompt.say(
                f"{named(old.path)} has changed meanwhile. It is left as it is, and this fight goes"
                f" on in {named(self.file.path)}."
            )
        self.log = log

    def _add(self, seen: SeenTurn) -> None:
        before = self.log.clues
        self._keep(self.log.after(seen))
        self.prompt.say(*news(before, self.log.clues))

    def _words(self, shown: Move | None) -> Words:
        def undo() -> list[Block]:
            if self.log.command == "spar":
                return ["A sparring blow cannot be taken back."]
            if len(self.log.steps) == 1:
                return ["There is no turn to take back."]
            self.prompt.say(f"Took back {self.log.clues.turns[-1]}.")
            self._keep(self.log._replace(steps=self.log.steps[:-1]))
            raise _Again

        if self.log.clues.ending:
            return {"undo": undo}
        outlook = self.coach.outlook(self.log.clues)
        spars = "Type your maneuver, such as 4/2. 'hint' shows the best play by what you know."
        return {
            "hint": lambda: hint_blocks(outlook, shown),
            "status": lambda: standing_blocks(outlook, everything=True),
            "help": lambda: [spars if self.log.command == "spar" else TRACK_HELP],
            "undo": undo,
        }

    def _spar(self) -> None:
        outlook, read = self.coach.outlook(self.log.clues), partial(_read_own, self.log.clues)
        shown = self.coach.pick(self.log, None) if outlook.sees is Side.YOU else None
        looks = {Side.YOU: [f"He shows {shown}."], Side.FOE: ["He will see your slip."], None: []}
        self.prompt.say("", *looks[outlook.sees])
        yours = self.prompt.ask("Your maneuver", read, self._words(shown))
        self._add(self.coach.play(self.log, yours))

    def _track(self) -> None:
        """A whole turn may be typed at the first question, and then nothing more is asked."""
        clues, ask = self.log.clues, self.prompt.ask
        outlook, shown = self.coach.outlook(clues), None

        def first(read: Callable[[str], Move]) -> Callable[[str], Move]:
            def whole_turn(text: str) -> Move:
                if not VERSUS.search(text):
                    return read(text)
                self._add(SeenTurn.read(text))
                raise _Again

            return whole_turn

        if outlook.sees is Side.YOU:
            self.prompt.say("", "You have the look.")
            shown = ask("His slip", first(partial(_read_his, clues)), self._words(None))
        self.prompt.say(*(answer_to(outlook, shown) if shown else ["", *what_to_play(outlook)]))
        mix, words = outlook.answer(shown) if shown else outlook.advice.mix, self._words(shown)
        advised = drawn(mix, self.log.luck("you"))
        yours = ask(
            f"Your slip [{advised}]", first(lambda t: _read_own(clues, t) if t else advised), words
        )
        his = shown or ask("His slip", partial(_read_his, clues), words)

        def checked(seen: SeenTurn) -> SeenTurn:
            clues.after(seen)
            return seen

        def result(text: str) -> SeenTurn:
            if not text:
                raise SizeupError("type what happened, as in 'hit 4, took 3' or 'both missed'.")
            return checked(SeenTurn.of(str(yours), str(his), text))

        seen = ask("What happened", result, words)
        for key, (question, read) in _QUESTIONS.items():  # only what would tell candidates apart
            if len({getattr(way.seen, key) for way in clues.fitting(seen)}) > 1:
                seen = ask(question, partial(_filled, checked, seen, key, read), words)
        self._add(seen)

    def _after_the_end(self) -> None:
        def leave(_: str) -> None:
            raise Leave

        self.prompt.ask("It is over. Enter to finish, or undo", leave, self._words(None))


_LOOKS = {"you": "you", "me": "you", "i": "you", "foe": "foe", "he": "foe", "him": "foe"}
_QUESTIONS: dict[str, tuple[str, Callable[[str], object]]] = {
    "fell": (
        "Did he fall? [no]",
        lambda text: yes({"y": "yes", "n": "no", "": "no"}.get(text.lower(), text), "that"),
    ),
    "foe_bank": ("His bank", lambda text: whole(text, "his bank", 0, 400)),
    "sees": (
        "Who has the look: you, foe or nobody? [nobody]",
        lambda text: look_up(text or "nobody", {**_LOOKS, "nobody": "nobody"}, "answer"),
    ),
}


def _filled(
    checked: Callable[[SeenTurn], SeenTurn],
    seen: SeenTurn,
    key: str,
    read: Callable[[str], object],
    text: str,
) -> SeenTurn:
    return checked(replace(seen, **{key: read(text)}))  # type: ignore[arg-type]


def _read_own(clues: Clues, text: str) -> Move:
    if not text:
        raise SizeupError("type a maneuver, or hint, help or quit.")
    _, referee, state, *_ = clues.likeliest
    referee.moves[Side.YOU].check(move := referee.moves[Side.YOU].read(text), state)
    return move


def _read_his(clues: Clues, text: str) -> Move:
    if not text:
        raise SizeupError("type the slip that he wrote, such as 3/1.")
    return clues.settled()[0].showing(text).likeliest.referee.moves[Side.FOE].read(text)


def _resume(
    command: str,
    request: Request,
    file: LogFile,
    seed: int | None,
    asked: Clues | None,
    you: str | None,
) -> BlindLog:
    name = named(file.path)
    way_out = "Go on with it by --resume alone, or give --log another name."
    if not is_blind(file.path) or (you is not None and asked is None):
        raise SizeupError(f"{name} is another fight's log: the foe differs. {way_out}")
    kept = file.read(read_blind_log)
    if kept.command != command:
        raise SizeupError(f"{name} is a log of {kept.command}. Use 'sizeup {kept.command}'.")
    if asked is None and request.keywords.keys() & {*RULES, *POSITION}:
        raise SizeupError("a resumed fight keeps its rules and its position, so give none.")
    if asked and not kept.begins_as(asked):
        raise SizeupError(f"{name} is another fight's log. {way_out}")
    if seed not in (None, kept.seed):
        raise SizeupError(f"{name} has its own seed, so drop --seed.")
    return kept
