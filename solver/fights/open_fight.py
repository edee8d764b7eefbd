"""Open a Fight. This is the one place that knows which kind of fight it is."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from payoffs.files.log import Correction, Entry, Injury, read_log
from payoffs.game import Foe, Game, Who, replayed
from payoffs.notation.seen_turn import SeenTurn
from payoffs.positions.clues import Clues, as_seen, read_look, wounds_in
from payoffs.positions.position import FightPosition
from payoffs.system.lineup import Guess, Lineup
from payoffs.system.referee import Combatant, Referee
from payoffs.text.disk import AnyPath, named
from payoffs.text.errors import Message, OptionName, SizeupError, within
from payoffs.text.spelling import fold, whole
from solver.engine.backward_induction import Engine
from solver.engine.limits import Estimate, check_size, estimate
from solver.fights.estimated import EstimatedFight
from solver.fights.exact import ExactFight
from solver.fights.fight import Fight

_MOST_FIGHTS = 500_000  # that an estimate may be asked for
_HOPELESS = 64 * 2**30  # bytes: a brawl that needs more is not tried even with no limit


class Effort(NamedTuple):
    """How a fight is solved, and how much of that a question will need."""

    engine: Engine = "fast"
    no_limit: bool = False
    solves: int = 1  # how many solves its work is worth
    sweeps: int = 0  # how many times it goes through every cell, as a best response does
    fights: int | None = None  # estimate a brawl with this much work, even one that can be solved
    seed: int | None = None  # of an estimate's dice
    # For one of many fights: a brawl is solved only within this, and `fights` is for one beyond it.
    exact_within: Estimate | None = None
    rough: bool = False  # an estimate is only a quick look, with a wide range


def read_fights(fights: object) -> int | None:
    """The budget of an estimate, if one was asked for."""
    return None if fights is None else whole(fights, OptionName("fights"), 1, _MOST_FIGHTS)


def open_fight(
    game: Game,
    you: Who,
    foe: Foe | Guess,
    position: Mapping[str, object] | None = None,
    *,
    played: Sequence[AnyPath] = (),
    facing: bool = False,
    one_turn: bool = False,
    effort: Effort | None = None,
) -> Fight:
    """The fight between two sides, from the start or from the `position` options given.

    `played` is the turns since then as YOU saw them, each as text or a log of them. `facing` puts
    the look in his hands. A fight that is too large is refused, unless it is a brawl.

    >>> fight = open_fight(Game.of(), "masque", "louie")
    >>> round(fight.forecast(fight.start).score.value, 4)
    0.9656
    """
    position = position or {}
    his = foe if isinstance(foe, Guess) else game.guess(you, foe) or game.side(foe)
    if not isinstance(his, Guess) and (played or wounds_in(position)):
        his = _as_stranger(game, you, his)
    start: FightPosition
    if isinstance(his, Guess):
        start = _clues(game, game.side(you), his, position, played)
    else:
        start = FightPosition.of(game.referee(you, his), position)
    if facing:
        if "sees" in position and start.facing().state != start.state:
            raise SizeupError(
                "counter is for when YOU has the look. Drop ",
                OptionName("sees"),
                ", or use advise.",
            )
        start = start.facing()
    return fight_from(game, start, one_turn, effort)


def fight_from(
    game: Game, start: FightPosition, one_turn: bool = False, effort: Effort | None = None
) -> Fight:
    """The fight that begins in a position, such as the one in which a log starts."""
    effort = effort or Effort()
    if effort.exact_within:
        if start.referee.has_brawl and not _is_within(start.referee, effort, effort.exact_within):
            return _estimated(game, start, effort, None)
        effort = effort._replace(fights=None)
    if effort.fights and (one_turn or not start.referee.has_brawl):
        raise SizeupError(
            OptionName("fights"), " is for an estimate of a whole brawl, and this is none."
        )
    if isinstance(start, Clues):
        from solver.fights.unknown.fight import UnknownFight  # a plain duel starts sooner

        if one_turn:
            raise SizeupError(
                OptionName("objective", "damage"), " is for a known foe, with no turns played."
            )
        fight = UnknownFight(game, start, effort.engine)
        fight.check_size(min(effort.solves, 2), effort.no_limit)
        return fight
    if one_turn:
        start = replace(start, state=start.referee.leading(start.state))
    too_large = None if effort.fights else _too_large(start.referee, one_turn, effort)
    if not (effort.fights or too_large):
        return ExactFight(game, start, effort.engine, one_turn)
    if one_turn or not start.referee.has_brawl:
        raise SizeupError(too_large)
    return _estimated(game, start, effort, too_large)


def _estimated(
    game: Game, start: FightPosition, effort: Effort, too_large: Message | None
) -> Fight:
    return EstimatedFight(
        game,
        start,
        effort.engine,
        fights=effort.fights,
        seed=effort.seed or 0,
        too_large=too_large,
        no_limit=effort.no_limit,
        rough=effort.rough,
    )


def _is_within(referee: Referee, effort: Effort, most: Estimate) -> bool:
    needs = estimate(referee.size(), effort.engine)
    return needs.seconds <= most.seconds and needs.bytes <= most.bytes


def _too_large(referee: Referee, one_turn: bool, effort: Effort) -> Message | None:
    """Why a contest cannot be solved exactly; None if it can."""
    size = referee.size(one_turn)
    if referee.has_brawl and estimate(size, effort.engine).bytes > _HOPELESS:
        return Message(f"this brawl is too large to solve exactly: {referee.shrink()}.")
    try:
        if not effort.no_limit:
            check_size(size, effort.engine, effort.solves, referee.shrink(), effort.sweeps)
    except SizeupError as refusal:
        return refusal.message
    return None


def _as_stranger(game: Game, you: Who, foe: Combatant) -> Guess:
    """A known foe as the only candidate, so that what YOU saw of him can be followed."""
    if isinstance(foe, Lineup):
        raise SizeupError(
            OptionName("played"), " and a range of wounds are for one foe, not for a side."
        )
    game.check_guessable(you)
    return Guess.of(foe)


def _clues(
    game: Game,
    you: Combatant,
    guess: Guess,
    position: Mapping[str, object],
    played: Sequence[AnyPath],
) -> Clues:
    """What YOU knows of the foe after the turns played."""
    options = dict(position)
    # Who had the look before a turn does not matter, so it is taken as said of now.
    sees = options.pop("sees", None) if played else None
    entries: list[Entry] = []
    for text in played:
        if (
            isinstance(text, os.PathLike)
            or fold(str(text)).endswith(".json")
            or os.path.isfile(str(text))
        ):
            start, logged = _seen_in(text, game, you)
            if entries or (options and options != start):
                raise SizeupError(
                    "a log says where the fight starts: give it first, and no position."
                )
            options, entries = dict(start), logged
        else:
            entries.append(SeenTurn.read(str(text)))
    if sees is not None:
        look, last = read_look(str(sees)), entries[-1] if entries else None
        if not isinstance(last, SeenTurn) or last.sees not in (None, look):
            raise SizeupError(OptionName("sees"), " and the last turn differ on who has the look.")
        entries[-1] = replace(last, sees=look)
    clues = Clues.begin(partial(game.referee, you), guess, options)
    for number, entry in enumerate(entries, 1):
        slips = f", '{entry.slip} v {entry.foe_slip}'" if isinstance(entry, SeenTurn) else ""
        with within(f"turn {number}{slips}"):
            clues = clues.after(entry)
    if ending := clues.ending:
        over = f"the fight is over after those turns: a {ending.result} for you ({ending.how})."
        wider = "" if ending.result == "loss" else " If he is still up, widen the guess to more ST."
        raise SizeupError(over + wider)
    return clues


def _seen_in(path: AnyPath, game: Game, you: Combatant) -> tuple[Mapping[str, object], list[Entry]]:
    """Where any log of one against one starts, and what YOU saw of each of its entries."""
    logged, history = replayed(read_log(path))
    fighters = history.position.referee.fighters
    with within(named(path)):
        for fighter in fighters:
            logged.check_guessable(fighter)
    if logged.facts != game.facts:
        rules = Message(" ", OptionName("rules", logged.differences)) if logged.differences else ""
        raise SizeupError(
            f"{named(path)} was played under other rules: ",
            OptionName("contest", logged.contest),
            rules,
            ".",
        )
    if fighters[0].text != you.text:
        raise SizeupError(
            f"{named(path)} is another fighter's log: YOU was {fighters[0].text} in it."
        )
    return history.log.start, [
        entry
        if isinstance(entry, SeenTurn | Injury | Correction)
        else replace(as_seen(after), takes=(entry.takes[0], ""))
        for _, entry, after in history.steps
    ]
