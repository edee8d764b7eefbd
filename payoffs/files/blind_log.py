"""The log of a fight against an unknown foe. It holds what YOU saw, and so never who he is."""

import random
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

from payoffs.contest.dice import MOST_SEED
from payoffs.files.log import read_log
from payoffs.files.log_head import (
    KEYS,
    a_list,
    a_table,
    document_of,
    game_in,
    open_log,
    position_in,
    table_in,
)
from payoffs.game import Game
from payoffs.notation.candidates import MOST_CANDIDATES, Candidate, Guess, check_guessable
from payoffs.notation.seen_turn import SeenTurn
from payoffs.system.referee import Combatant
from payoffs.system.settings import number, one_of
from payoffs.text.disk import AnyPath, named
from payoffs.text.errors import SizeupError, within
from payoffs.text.sections import Section, words
from payoffs.text.spelling import share
from solver.fights.unknown.clues import Clues, Suspect, as_seen


class BlindLog(NamedTuple):
    command: str  # which keeps it: spar or track
    seed: int
    steps: tuple[Clues, ...]  # at the start, and after each turn

    @property
    def clues(self) -> Clues:
        return self.steps[-1]

    def after(self, seen: SeenTurn) -> "BlindLog":
        return self._replace(steps=(*self.steps, self.clues.after(seen)))

    def begins_as(self, clues: Clues) -> bool:
        """Whether it has the same fighters, chances, rules and start."""
        ours, theirs = (self._replace(steps=(each,)).document for each in (self.steps[0], clues))
        starts = ([each.state for each in c.at_first] for c in (self.clues, clues))
        same = all(ours[key] == theirs[key] for key in ("you", "candidates", "contest", "rules"))
        return same and next(starts) == next(starts)

    def luck(self, purpose: str) -> random.Random:
        """The same for a turn however often the fight is resumed."""
        return random.Random(f"{self.seed} {len(self.steps)} {purpose}")

    @property
    def hidden(self) -> Suspect:
        """The sparring partner. The seed draws him, so the file need not name him."""
        first = self.clues.at_first
        [drawn] = random.Random(f"{self.seed} foe").choices(first, [s.chance for s in first])
        for suspect in self.clues.suspects:
            if (suspect.candidate, suspect.wounds) == (drawn.candidate, drawn.wounds):
                return suspect
        raise SizeupError("these turns were not played by the foe whom this seed draws.")

    @property
    def document(self) -> dict[str, object]:
        clues = self.clues
        sides = {
            "you": _fighter_data(clues.you),
            "foe": clues.guess.title,
            "candidates": [
                {**_fighter_data(each.fighter), "chance": each.chance}
                for each in clues.guess.candidates
            ],
        }
        turns: list[dict[str, object]] = [{"seen": str(turn)} for turn in clues.turns]
        return document_of(self.command, clues.game, sides, clues.position, self.seed, turns)


def is_blind(path: AnyPath) -> bool:
    return "candidates" in open_log(path)


def read_blind_log(path: AnyPath) -> BlindLog:
    top = open_log(path).allow([*KEYS, "you", "foe", "candidates"])
    game = game_in(top)
    you = _fighter(table_in(top, "you").allow(["fighter", "name"]), game)
    found = []
    for entry in _entries(top, "candidates", "candidate"):
        fighter = _fighter(entry.allow(["fighter", "name", "chance"]), game)
        found.append(Candidate(fighter, entry.get("chance", share), fighter.text))
    position = position_in(table_in(top, "start"))
    command, seed = top.get("command", one_of("spar", "track")), top.get("seed", _seed)
    guess = Guess(tuple(found), top.get("foe", words))
    with top.at():
        if not 0 < len(found) <= MOST_CANDIDATES or not all(each.chance for each in found):
            raise SizeupError(f"it needs 1 to {MOST_CANDIDATES} candidates, each with a chance.")
        check_guessable(game, you)
        log = BlindLog(command, seed, (Clues.begin(game, you, guess, position),))
    for turn in _entries(top, "turns", "turn"):
        seen = turn.allow(["seen"]).get("seen", words)
        with turn.at():
            log = log.after(SeenTurn.read(seen))
    with top.at():
        if command == "spar":
            _ = log.hidden  # refuses turns that he cannot have played
    return log


def turns_in(
    path: AnyPath, game: Game, you: Combatant
) -> tuple[Mapping[str, object], list[SeenTurn]]:
    """Where any log of one against one starts, and what YOU saw of each of its turns."""
    if is_blind(path):
        clues = read_blind_log(path).clues
        logged, position, turns = clues.game, clues.position, list(clues.turns)
        own = clues.you
    else:
        history = read_log(path).history
        logged, position = history.game, history.position
        own = history.referee.fighters[0]
        with within(named(path)):
            for fighter in history.referee.fighters:
                check_guessable(logged, fighter)
            if len(history.steps) < len(history.entries):
                raise SizeupError("it has wounds or corrections from outside the rules.")
        turns = [as_seen(history.referee, step.moves, step.played) for step in history.steps]
    if logged.facts != game.facts:
        rules = "".join(f" --rule {key}={value}" for key, value in logged.differences.items())
        raise SizeupError(
            f"{named(path)} was played under other rules: --contest {logged.contest}{rules}."
        )
    if own.text != you.text:
        raise SizeupError(f"{named(path)} is another fighter's log: YOU was {own.text} in it.")
    return position, turns


_seed = number(-MOST_SEED, MOST_SEED)


def _entries(top: Section, key: str, noun: str) -> list[Section]:
    entries = []
    for count, entry in enumerate(top.get(key, a_list), 1):
        with within(place := f"{top.file}, {noun} {count}"):
            entries.append(Section(a_table(entry, f"a {noun}"), place))
    return entries


def _fighter_data(fighter: Combatant) -> dict[str, object]:
    name = {"name": fighter.title} if fighter.title != fighter.text else {}
    return {**name, "fighter": fighter.text}


def _fighter(section: Section, game: Game) -> Combatant:
    text, name = section.get("fighter", words), section.get("name", words, "")
    with section.at():
        return cast(Combatant, replace(cast(Any, game.fighter(text)), name=name))
