"""Begin or resume the fight that `spar` and `track` follow, and keep its log."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import click

from cli import options
from cli.output.report import Report
from cli.reports.fights import opening_blocks
from cli.request import Request
from cli.table.prompts import Leave, Prompt
from payoffs.contest.dice import read_seed
from payoffs.files.log import Log, log_document, read_log
from payoffs.files.log_file import LogFile
from payoffs.text.disk import named
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import fold
from solver.fights.coach import Coach
from solver.fights.coach_estimate import coach_for
from solver.fights.history import Entry, History
from solver.questions.setup import POSITION, RULES, SOLVING, Setup

FIGHT = (*RULES, *POSITION, *SOLVING)


def fight_options(command: options.F) -> options.F:
    """YOU and FOE, which a resumed fight does without, and the options of a logged fight."""
    log = "Keep the log here, or go on with it. Default: a new file in this folder."
    resume = "Go on with the fight in this log. It needs no fighters or rules."
    for option in (
        options.seed_option,
        click.option("--resume", type=click.Path(), metavar="FILE", help=resume),
        click.option("--log", type=click.Path(), metavar="FILE", help=log),
        options.fighter_argument("foe", required=False),
        options.fighter_argument("you", required=False),
    ):
        command = option(command)
    return command


@dataclass
class Logbook:
    """A fight under way. Its file holds every turn before the user is told of it."""

    command: str
    history: History
    coach: Coach
    file: LogFile | None
    stem: str  # of the log's name, if no path was given
    prompt: Prompt

    @staticmethod
    def open(
        command: str,
        request: Request,
        you: str | None,
        foe: str | None,
        log: str | None,
        resume: str | None,
        seed: int | None,
    ) -> Logbook:
        seed, given = read_seed(seed), request.keywords.keys()
        file, old = log_file(request, log, resume)
        if you is not None and foe is not None:
            history = _begin(request, you, foe, seed)
            if old:
                history = _resume(command, old, seed, history)
        elif you is None and old:
            if given & RULES:
                raise SizeupError("a resumed fight keeps the rules in its log, so give none.")
            if given & POSITION:
                raise SizeupError(
                    "a resumed fight goes on from its last turn, so give no position."
                )
            history = _resume(command, old, seed, None)
        else:
            raise SizeupError(f"{command} needs YOU and FOE, or --resume FILE.")
        logged = Setup(**{**request.keywords, "campaign": history.game.campaign})
        logged.game, logged.position = history.game, dict(history.position)
        coach = coach_for(logged.matchup(*history.referee.fighters, estimate=True))
        stem = log_stem(command, you, foe)
        return Logbook(command, history, coach, file, stem, Prompt(request.format is not None))

    @property
    def path(self) -> str | None:
        return self.file.path if self.file else None

    def run(self, request: Request, play: Callable[[], None], report: Callable[[], Report]) -> None:
        """Play until the fight or the input ends, then show the closing summary."""
        opening = opening_blocks(self.coach, self.history)  # solves, before there is a file
        unasked = self.file is None
        if self.file is None:
            self._new_file(self.stem, self.history)
        elif self.file.empty or not (self.history.ending or os.access(self.file.place, os.W_OK)):
            self.keep(self.history)  # a log that cannot be kept is refused before any play
        self.prompt.say(*opening, f"The log is {self.path}. Type help for help, or quit.")
        try:
            play()
        except Leave:
            pass
        except KeyboardInterrupt:
            self.prompt.say("")
            self._close(request, report, unasked)
            raise
        self._close(request, report, unasked)

    def keep(self, history: History) -> bool:
        """Log one thing more, or one less. False if the fight had moved on, and it is not done."""
        assert self.file
        file, added, news = self.file, history.entries[len(self.history.entries) :], ""
        try:
            with file.held():
                if file.changed and (theirs := self._theirs(file, added)):
                    history, news = theirs, "added" if added else "ignored"
                file.write(log_document(Log(self.command, history)))
        except _Clash as clash:
            self._new_file(os.path.splitext(file.place)[0], history)
            self.prompt.say(
                f"{named(file.path)} has changed meanwhile, and {clash} It is left as it is, and"
                f" this fight goes on in {named(self.file.path)}."
            )
        self.history = history
        if news:
            mine = "What you typed comes after" if added else "Nothing was done to"
            self.prompt.say(
                f"Another {self.command}, or an editor, has changed {named(file.path)}."
                f" {mine} what it holds now."
            )
        return news != "ignored"

    def _theirs(self, file: LogFile, added: Sequence[Entry]) -> History | None:
        """The fight as the file now tells it, with ours added; None if it tells the same."""
        try:
            keeper, theirs = file.read(read_log)
        except SizeupError:
            raise _Clash("cannot be read.") from None
        if keeper != self.command or theirs.difference(self.history):
            raise _Clash("is now another fight's log.")
        if theirs.entries == self.history.entries:
            return None
        try:
            return reduce(History.again, added, theirs)
        except SizeupError as mistake:
            raise _Clash(f"what you typed cannot follow it: {mistake.flagged}") from None

    def _new_file(self, stem: str, history: History) -> None:
        try:
            self.file = LogFile.new(stem, log_document(Log(self.command, history)))
        except SizeupError as trouble:
            raise SizeupError(
                f"{trouble.flagged} Keep the log elsewhere with --log FILE."
            ) from None

    def _close(self, request: Request, report: Callable[[], Report], unasked: bool) -> None:
        if self.file and unasked and not self.history.entries:
            with self.file.held():
                if not self.file.changed:  # nobody wants a file with nothing in it
                    self.file.place.unlink(missing_ok=True)
                    self.file = None
        self.prompt.say("")
        request.show(report())


class _Clash(Exception):
    """The log's file can no longer take this fight."""


def log_file(
    request: Request, log: str | None, resume: str | None
) -> tuple[LogFile | None, LogFile | None]:
    """The file that was named, and the same again if there is a fight in it to go on with."""
    if log is not None and resume is not None:
        raise SizeupError("--resume goes on writing to its own log, so drop --log.")
    path = log if resume is None else resume
    if path and request.output and _place(path) == _place(request.output):
        raise SizeupError("--output would write a report over the log. Give it another name.")
    file = None if path is None else LogFile(path)
    return file, file if file and (resume is not None or not file.empty) else None


def log_stem(command: str, you: str | None, foe: str | None) -> str:
    return "-".join(filter(None, [command, _slug(you or ""), _slug(foe or "")]))


def _begin(request: Request, you: str, foe: str, seed: int | None) -> History:
    setup = request.ask(Setup)
    sides = setup.written_side(you), setup.written_side(foe)
    return History.begin(setup.game, sides, setup.position, seed)


def _resume(command: str, file: LogFile, seed: int | None, asked: History | None) -> History:
    (keeper, history), name = file.read(read_log), named(file.path)
    way_out = f"Go on with 'sizeup {keeper} --resume {name}', or give --log another name."
    if keeper != command:
        raise SizeupError(f"{name} is a log of {keeper}. {way_out}")
    if asked and (difference := asked.difference(history)):
        raise SizeupError(f"{name} is another fight's log: {difference} differs. {way_out}")
    if seed not in (None, history.seed):
        raise SizeupError(f"{name} has its own seed, {history.seed}, so drop --seed.")
    return history


def _slug(fighter: str) -> str:
    """A fighter as typed, fit for a file's name."""
    short = re.sub(r"^.*[/\\](?=.*\.gcs)|\.gcs", "", fold(fighter))
    return re.sub(r"[\W_]+", "-", short)[:20].strip("-")


def _place(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))
