"""`track`, `spar` and `serve`: open a Playthrough, and sum it up at the end."""

import random
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Unpack

from payoffs.contest.contest import Side
from payoffs.contest.dice import read_seed
from payoffs.files.log import Correction, Injury, Log, entry_data
from payoffs.files.log_file import LogFile
from payoffs.game import Game, replayed
from payoffs.positions.history import History, Step
from payoffs.positions.position import FightPosition
from payoffs.system.state import Status
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.spelling import fold
from solver.fights.fight import Fight
from solver.fights.open_fight import fight_from, read_fights
from solver.fights.playthrough import Grade, Playthrough
from solver.questions.answer import Record, key, mix_data
from solver.questions.fight_answer import ScoredAnswer, ending_data, score_keys
from solver.questions.options import FolderOptions, PositionOptions, RuleOptions, SolvingOptions
from solver.questions.setup import Setup


class PlayOptions(RuleOptions, PositionOptions, SolvingOptions, FolderOptions):
    """The keywords of `track`, `spar` and `serve`."""


class Summary(ScoredAnswer):
    """How a fight went, or where it stopped."""

    command: str  # that can resume it
    log: str | None
    ending: Mapping[str, str] | None
    outcome: str | None  # who has won, in words
    length: float  # in `unit`s
    unit: str
    standing: str
    fighters: list[Status]  # everybody's wounds and conditions
    played: list[dict[str, Any]]
    outside: list[dict[str, Any]]  # the log's wounds and corrections
    # From `spar`
    given_away: float | None = key(default=None)
    revealed: bool | None = key(default=None)  # whether `foe` is the hidden foe himself
    revealed_as: str | None = key(default=None)  # his name and figures

    def records(self) -> Sequence[Record]:
        rows = [{name: turn[name] for name in _COLUMNS if name in turn} for turn in self.played]
        for row in rows:
            if row.get("best"):
                row["best"] = row["best"][0]["maneuver"]
        return rows


_COLUMNS = ("turn", "maneuver", "foe_maneuver", "dealt", "foe_dealt", "cost", "risky", "best")


def open_playthrough(
    command: str,
    you: str | None,
    foe: str | None,
    *,
    log: str | None = None,
    resume: str | None = None,
    seed: int | None = None,
    fights: int | None = None,
    blind: bool = False,
    log_answers: bool = False,
    **options: Unpack[PlayOptions],
) -> Playthrough:
    """Begin a fight, or go on with the one in a log. `command` is "track" or "spar".

    `fights` is as for `advise`, and `blind` asks for a hidden foe. With `log_answers` the log holds
    each answer of a turn as it is given. Close the Playthrough when done.
    """
    if log is not None and resume is not None:
        raise SizeupError(
            OptionName("resume"),
            " goes on writing to its own log, so drop ",
            OptionName("log"),
            ".",
        )
    path = log if resume is None else resume
    dice, budget = read_seed(seed), read_fights(fights)
    if blind and you is not None and foe is None:
        foe = "unknown"
    with ExitStack() as undo:
        file = None if path is None else LogFile(path)
        if file:
            undo.callback(file.close)
        old = file.read() if file and (resume is not None or not file.empty) else None
        if you is not None and foe is not None:
            setup = Setup.of(options, PlayOptions)
            fight = setup.fight(you, foe, fights=budget)
            history = _begin(command, setup, fight, dice)
            if old:
                _check_same(history, fight.game, old, command)
        elif you is not None or old is None:
            raise SizeupError(
                f"{command} needs YOU and FOE, or ", OptionName("resume"), " and a log."
            )
        elif options.keys() & RuleOptions.__annotations__:
            raise SizeupError("a resumed fight keeps the rules in its log, so give none.")
        elif options.keys() & PositionOptions.__annotations__:
            raise SizeupError("a resumed fight goes on from its last turn, so give no position.")
        if old:
            fight, history = _resume(command, old, dice, budget, options)
        if blind and not fight.score(fight.start).foes:
            hint = " needs an unknown foe, such as 'easy 16 or hard 12' or unknown."
            raise SizeupError(OptionName("blind"), hint)
        stem = "-".join(filter(None, [command, _slug(you or ""), _slug(foe or "")]))
        play = Playthrough(fight, history, file or stem, log_answers)
        undo.pop_all()  # the log is now the Playthrough's to close
    return play


def _begin(command: str, setup: Setup, fight: Fight, seed: int | None) -> History:
    """The history of a fight in which nothing has happened yet."""
    game = setup.game
    yours, his = fight.start.logged_sides(game.as_data)
    log = Log(
        command,
        game.campaign,
        game.contest,
        game.role,
        game.rules.written(game.contest),
        yours,
        his,
        setup.position,
        random.SystemRandom().randrange(10**9) if seed is None else seed,
    )
    return History(log, (fight.start,))


def _resume(
    command: str, log: Log, seed: int | None, fights: int | None, options: PlayOptions
) -> tuple[Fight, History]:
    """The fight in a log, and all that has happened in it."""
    if log.command != command:
        raise SizeupError(f"{log.file} is a log of {log.command}. ", *_way_out(log))
    if seed not in (None, log.seed):
        raise SizeupError(f"{log.file} has its own seed, so drop ", OptionName("seed"), ".")
    game, history = replayed(log)
    solving: dict[str, Any] = {
        k: v for k, v in options.items() if k in SolvingOptions.__annotations__
    }
    effort = Setup(campaign=game.campaign, **solving).effort._replace(fights=fights)
    return fight_from(game, history.positions[0], effort=effort), history


def _check_same(asked: History, game: Game, log: Log, command: str) -> None:
    """Refuse a log that is not of the fight asked for, whatever has been played in it."""
    logged_game, logged = replayed(log)
    ours, theirs = _terms(game, asked.positions[0]), _terms(logged_game, logged.positions[0])
    for term in ours:
        if log.command == command and ours[term] != theirs.get(term):
            raise SizeupError(
                f"{log.file} is another fight's log: {term} differs. ", *_way_out(log)
            )


def _terms(game: Game, start: FightPosition) -> dict[str, object]:
    """All that makes a fight the one it is, as an error calls each part."""
    rules = game.rules.written(game.contest)
    you, foe = start.logged_sides(game.as_data)
    return {
        "the contest": game.contest,
        "the role": game.role,
        # Gear only says how a sheet is read, and the fighters are compared as they were read.
        **{f"the rule {name}": value for name, value in rules.items() if name != "gear"},
        "the campaign": game.rulebook.listings(),
        "YOU": you,
        "FOE": foe,
        "the starting position": start.state,
    }


def _way_out(log: Log) -> list[object]:
    return [
        f"Go on with 'sizeup {log.command} --resume {log.file}', or give ",
        OptionName("log"),
        " another name.",
    ]


def _slug(fighter: str) -> str:
    """A fighter as typed, fit for a file's name."""
    short = re.sub(r"^.*[/\\](?=.*\.gcs)|\.gcs", "", fold(fighter))
    return re.sub(r"[\W_]+", "-", short)[:20].strip("-")


def summary(play: Playthrough) -> Summary:
    """How the fight has gone so far. A sparring partner who was hidden is shown at its end."""
    history, position = play.history, play.position
    keys = score_keys(play.fight, position, play.score)
    played = [_turn_data(number, turn) for number, turn in enumerate(history.turns, 1)]
    if play.spars:
        grades = play.grades()
        for data, turn, grade in zip(played, history.turns, grades, strict=True):
            data |= _grade_data(turn.before, grade)
        keys["given_away"] = sum((grade.chosen.cost for grade in grades if grade), 0.0)
        if keys["foes"]:
            keys["revealed"] = bool(position.ending)
        if position.ending:
            position = position.hidden(history.log.seed)
            foe = position.referee.fighters[Side.FOE]
            keys["foe"] = foe.facts
            if keys["foes"]:
                keys["revealed_as"] = f"{foe.title}: {foe.summary}"
    ending = position.ending
    return Summary(
        **keys,
        command=history.log.command,
        log=play.path,
        ending=ending_data(ending) if ending else None,
        outcome=position.describe_ending() if ending else None,
        length=round(history.length, 9),
        unit=position.referee.commentary.unit,
        standing=position.describe(),
        fighters=position.statuses(),
        played=played,
        outside=_outside(history),
    )


def _turn_data(number: int, turn: Step) -> dict[str, Any]:
    before, entry, after = turn
    assert after.last
    assert not isinstance(entry, Injury | Correction)
    (move, foe_move), (yours, his) = after.last.moves, after.last.played.facts
    return {
        "turn": number,
        "maneuver": str(move),
        "foe_maneuver": str(foe_move),
        "slip": before.referee.moves[Side.YOU].brief(move),  # with each target by his name
        "foe_slip": before.referee.moves[Side.FOE].brief(foe_move),
        "dealt": yours["dealt"],
        "foe_dealt": his["dealt"],
        "takes": entry.takes[Side.YOU] or None,
        "foe_takes": entry.takes[Side.FOE] or None,
        "left": yours.get("left"),
        "foe_left": his.get("left") if after.statuses()[-1]["pools"] else None,
        "length": before.choosing.length,
    }


def _grade_data(position: FightPosition, grade: Grade | None) -> dict[str, Any]:
    if grade is None:
        return {"cost": None, "risky": None, "best": None}
    return {
        "cost": grade.chosen.cost,
        "risky": grade.chosen.risky,
        "estimated": grade.estimated,
        "best": mix_data(grade.best),
        "labels": {str(move): position.label(Side.YOU, move) for move in grade.best},
    }


def _outside(history: History) -> list[dict[str, Any]]:
    found, turns = [], 0
    for before, entry, after in history.steps:
        if isinstance(entry, Injury):
            told = before.tell_injury(entry, after)
        elif isinstance(entry, Correction):
            told = "a correction"
        else:
            turns += 1
            continue
        found.append({"after_turn": turns, **entry_data(entry), "told": told})
    return found
