"""A fight so far: its log, and the position that each entry led to."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Protocol

from payoffs.contest.contest import Side
from payoffs.files.log import Candidates, Correction, Entry, Injury, Log, SideFields, Typed
from payoffs.gurps.fighter import Fighter
from payoffs.positions.clues import Clues
from payoffs.positions.position import FightPosition
from payoffs.system.lineup import MOST_CANDIDATES, Candidate, Guess
from payoffs.system.referee import Combatant, Referee
from payoffs.text.errors import SizeupError, within


class Step(NamedTuple):
    """One entry of a log, with the positions on either side of it."""

    before: FightPosition
    entry: Entry
    after: FightPosition


@dataclass(frozen=True)
class History:
    """A log, played. It never changes: one more entry makes another History."""

    log: Log
    positions: tuple[FightPosition, ...]  # at the start, and after each entry

    @property
    def position(self) -> FightPosition:
        """Where the fight stands now."""
        return self.positions[-1]

    @property
    def steps(self) -> list[Step]:
        """Every entry so far."""
        return list(map(Step, self.positions, self.log.entries, self.positions[1:]))

    @property
    def turns(self) -> list[Step]:
        """The steps that were played, without the wounds and corrections from outside."""
        return [step for step in self.steps if not isinstance(step.entry, Injury | Correction)]

    @property
    def length(self) -> float:
        """How long it has lasted, in the contest's own unit. A coin takes no time."""
        return sum(step.before.choosing.length for step in self.turns)

    def luck(self, purpose: str) -> random.Random:
        """Chance for the coming turn. It depends on no earlier draw, so a pause changes nothing."""
        return random.Random(f"{self.log.seed} {len(self.turns)} {purpose}")

    def after(self, entry: Entry) -> History:
        """The fight with one more entry. Refuses one that the rules do not allow."""
        log = replace(self.log, entries=(*self.log.entries, entry))
        return History(log, (*self.positions, self.position.after(entry)))

    def split(self, side: Side, takes: str) -> History:
        """The fight with the last turn's damage to one side placed as he chooses."""
        turn = self.log.entries[-1]
        assert not isinstance(turn, Injury | Correction)
        both = (takes, turn.takes[1]) if side is Side.YOU else (turn.takes[0], takes)
        return self._without_last().after(replace(turn, takes=both))

    def undone(self) -> History:
        """The fight without the last thing that was said: a split goes before its turn does."""
        last = self.log.entries[-1]
        if isinstance(last, Injury | Correction) or not any(last.takes):
            return self._without_last()
        return self._without_last().after(replace(last, takes=("", "")))

    def _without_last(self) -> History:
        return History(replace(self.log, entries=self.log.entries[:-1]), self.positions[:-1])


class LoggedGame(Protocol):
    """What a replay needs of the log's Game."""

    def side(self, who: SideFields) -> Combatant: ...

    def check_guessable(self, you: str) -> Fighter: ...

    def referee(self, you: Combatant, foe: Combatant) -> Referee: ...


def replay(log: Log, game: LoggedGame) -> History:
    """Play a log again from its start, so that an entry that the rules do not allow is named."""
    with within(log.file):
        start = _opening(log, game)
    history = History(replace(log, entries=()), (start,))
    for count, entry in enumerate(log.entries, 1):
        with within(f"{log.file}, turn {count}"):
            history = history.after(entry)
    if log.command == "spar":
        with within(log.file):
            history.position.hidden(log.seed)  # refuses turns that he cannot have played
    return history


def _opening(log: Log, game: LoggedGame) -> FightPosition:
    """The position in which a log's fight starts."""
    you = _fighter(log.you, game) if isinstance(log.you, Typed) else game.side(log.you)
    if not isinstance(log.foe, Candidates):
        return FightPosition.of(game.referee(you, game.side(log.foe)), log.start)
    title, each = log.foe
    if not 0 < len(each) <= MOST_CANDIDATES or not all(foe.chance for foe in each):
        raise SizeupError(f"it needs 1 to {MOST_CANDIDATES} candidates, each with a chance.")
    candidates = tuple(Candidate(_fighter(foe, game), foe.chance, foe.text) for foe in each)
    return Clues.begin(partial(game.referee, you), Guess(candidates, title), log.start)


def _fighter(typed: Typed, game: LoggedGame) -> Fighter:
    return replace(game.check_guessable(typed.text), name=typed.name)
