"""The keywords that every question shares, and the Setup that they make."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, TypeAlias, get_args

from payoffs.contest.contest import Side
from payoffs.files.campaign import Campaign
from payoffs.files.folders import Gathered
from payoffs.game import Foe, Game, Who
from payoffs.system.lineup import Guess, lineup_of, namesakes_by_file
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Detail
from payoffs.system.settings import Settings
from payoffs.text.disk import AnyPath
from payoffs.text.errors import Message, OptionName, SizeupError
from payoffs.text.spelling import listing, look_up, quote, yes
from solver.engine.backward_induction import Engine
from solver.fights.fight import Fight
from solver.fights.matchup import Matchup
from solver.fights.open_fight import Effort, open_fight

Several: TypeAlias = Who | Iterable[Who]
Turns: TypeAlias = AnyPath | Iterable[AnyPath]
"""The turns so far, each as text or a log of them."""

NOTES = logging.getLogger("sizeup")
"""Hears each note as it is made, so that a front can show it before the work is done.

A Detail is logged at DEBUG, and any other note at INFO.
"""


class Setup:
    """The game, the position and the way of solving."""

    def __init__(
        self,
        *,
        rules: Mapping[str, object] | Settings | None = None,
        preset: str | None = None,
        campaign: Campaign | AnyPath | None = None,
        contest: str | None = None,
        role: str | None = None,
        scene: str | None = None,
        objective: str = "win",
        engine: str = "fast",
        no_limit: bool = False,
        recursive: bool = False,
        **position: object,
    ) -> None:
        self._notes: list[str] = []
        self.no_limit = yes(no_limit or False, OptionName("no_limit"))
        self.recursive = yes(recursive or False, OptionName("recursive"))
        self.one_turn = look_up(str(objective), {"win": False, "damage": True}, "objective")
        self.engine: Engine = look_up(str(engine), {e: e for e in get_args(Engine)}, "engine")
        self.position = {
            key: value.name.lower() if isinstance(value, Side) else value
            for key, value in position.items()
            if value is not None
        }
        if not isinstance(campaign, Campaign):
            campaign = Campaign.find(campaign)
        game = Game.of(campaign, contest=contest, rules=rules, role=role, preset=preset)
        if scene is not None:
            game = game.changed({"scene": scene})
        self.game = game = replace(game, recursive=self.recursive)
        for name, mistake in game.campaign.unreadable(game.contest).items():
            self.note(Message(f"Left out {name}. ", mistake.message))
        self.note(*game.rules.notes(game.contest))
        if idle := game.campaign.idle_rules(game.contest):
            self.note(
                f"{game.campaign.file}: the {game.contest} contest has no {listing(idle)} rule."
            )

    @classmethod
    def of(cls, options: Mapping[str, Any], takes: type) -> Self:
        """The Setup for a question's keywords. Refuses any that the TypedDict `takes` lacks.

        A keyword that is None keeps its default.
        """
        known = {name: name for name in takes.__annotations__}
        if unknown := [name for name in options if name not in known]:
            meant = look_up(unknown[0], known, "keyword")  # refuses all but another spelling
            raise SizeupError(f"write {meant}, not {unknown[0]}.")
        return cls(**{name: value for name, value in options.items() if value is not None})

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes so far, details too, for an answer."""
        return tuple(self._notes)

    def note(self, *lines: str | Message) -> None:
        """Tell the user how the question was read, once for each line."""
        for line in lines:
            if str(line) not in self._notes:
                self._notes.append(str(line))
                level = logging.DEBUG if isinstance(line, Detail) else logging.INFO
                NOTES.log(level, Message(line))

    def fighter(self, who: Who) -> Combatant:
        """Read one fighter, and note how."""
        if not isinstance(who, str | os.PathLike):
            return self.game.fighter(who)
        written = self.game.written(who)
        self.note(*written.notes)
        return self.game.rulebook.fighter(written.fields)

    def side(self, who: Who | Sequence[Who]) -> Combatant:
        """Read a Lineup or one fighter, and note how. A roster's fighters stand together."""
        if isinstance(who, list | tuple) and not any(isinstance(w, list | tuple) for w in who):
            members = [member for each in who for member in lineup_of(self._wave(each)).members]
            return self.game.side(members)
        if not isinstance(who, str | os.PathLike):
            return self.game.side(who)
        side = self.game.written_side(who)
        self.note(*side.notes)
        return self.game.side(side)

    def _wave(self, who: Who) -> Combatant:
        side = self.side(who)
        if len(lineup_of(side).waves) > 1:
            raise SizeupError(f"{quote(side.title)} comes in waves, and a list stands together.")
        return side

    def guess(self, you: Who, foe: Foe) -> Guess | None:
        """Read an unknown foe, and note how. None if he is known."""
        if guess := self.game.guess(you, foe):
            self.note(*guess.notes)
        return guess

    def gather(self, *groups: Several, sides: bool = False) -> Gathered:
        """Read fighters and rosters, each fighter on his own, and note what was skipped."""
        gathered = self.game.gather([who for group in groups for who in several(group)], sides)
        self.note(*gathered.notes)
        return gathered

    def gather_both(self, yours: Several, theirs: Several) -> tuple[Gathered, Gathered]:
        """The rows and the columns of a table, with sheets of one name told apart across both."""
        rows, columns = self.gather(yours, sides=True), self.gather(theirs, sides=True)
        both = tuple(namesakes_by_file([*rows.fighters, *columns.fighters]))
        count = len(rows.fighters)
        return rows._replace(fighters=both[:count]), columns._replace(fighters=both[count:])

    @property
    def effort(self) -> Effort:
        """How a plain question is solved."""
        return Effort(self.engine, self.no_limit)

    def fight(
        self,
        you: Who,
        foe: Foe,
        *,
        played: Turns = (),
        facing: bool = False,
        solves: int = 1,
        sweeps: int = 0,
        fights: int | None = None,
        seed: int | None = None,
    ) -> Fight:
        """Read both sides, and open their fight. See `open_fight` and `Effort` for the keywords."""
        yours = self.side(you)
        fight = open_fight(
            self.game,
            yours,
            self.guess(yours, foe) or self.side(foe),
            self.position,
            played=several(played),
            facing=facing,
            one_turn=self.one_turn,
            effort=Effort(self.engine, self.no_limit, solves, sweeps, fights, seed),
        )
        self.note(*fight.notes)
        for name in self.position if self.one_turn else ():
            if name in fight.start.referee.kept_score:
                one_turn = OptionName("objective", "damage")
                self.note(
                    Message(one_turn, " is this turn alone: ", OptionName(name), " cannot matter.")
                )
        return fight

    def matchup(self, you: Who, foe: Who, solves: int = 1, sweeps: int = 0) -> Matchup:
        """The whole contest between two known sides. Refuses one too large for that much work."""
        fight = self.fight(you, self.side(foe), solves=solves, sweeps=sweeps)
        return fight.solved(fight.start)


def several(things: Any) -> list[Any]:
    """One thing stands for a list of one."""
    many = isinstance(things, Iterable) and not isinstance(things, str | bytes | Mapping)
    return list(things) if many else [things]
