"""The keywords that every question shares, and the Setup that they make."""

import functools
import inspect
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Concatenate, Self, TypeAlias, TypeVar, cast, get_args

from payoffs.contest.contest import Side
from payoffs.files.campaign import POSITION_OPTIONS, Campaign
from payoffs.files.folders import Gathered, gather
from payoffs.game import Game, SideFields, Who
from payoffs.notation.candidates import one_fighter
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields
from payoffs.system.settings import Settings
from payoffs.text.disk import AnyPath
from payoffs.text.errors import Message, SizeupError
from payoffs.text.spelling import fold, listing, look_up
from solver.engine.backward_induction import Engine
from solver.fights.matchup import Matchup, is_solvable
from solver.questions.old_answer import Answer

A = TypeVar("A", bound=Answer)
Several: TypeAlias = Who | Iterable[Who]

NOTES = logging.getLogger("sizeup")
"""Hears each note as it is made, so that a front can show it before the work is done."""

RULES = ("rules", "campaign", "contest", "role", "scene")
SOLVING = ("engine", "no_limit")
POSITION = tuple(POSITION_OPTIONS)
OBJECTIVE = ("objective",)
FOLDERS = ("recursive",)


class Setup:
    """The game, the position and the way of solving."""

    def __init__(
        self,
        *,
        rules: Mapping[str, object] | Settings | None = None,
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
        self.no_limit, self.recursive = no_limit, recursive
        self.one_turn = look_up(str(objective), {"win": False, "damage": True}, "objective")
        self.engine: Engine = look_up(str(engine), {e: e for e in get_args(Engine)}, "engine")
        self.position = {
            key: value.name.lower() if isinstance(value, Side) else value
            for key, value in position.items()
            if value is not None
        }
        if not isinstance(campaign, Campaign):
            campaign = Campaign.find(campaign)
        self.game = game = Game.of(campaign, contest=contest, rules=rules, role=role)
        if scene is not None:
            self.game = game = game.changed({"scene": scene})
        self.note(*game.rules.notes(game.contest))
        if idle := game.campaign.idle_rules(game.contest):
            self.note(
                f"{game.campaign.file}: the {game.contest} contest has no {listing(idle)} rule."
            )

    @classmethod
    def of(cls, options: Mapping[str, Any], takes: type) -> Self:
        """The Setup for a question's keywords. Refuses any that the TypedDict `takes` lacks."""
        known = {name: name for name in takes.__annotations__}
        for name in options.keys() - known:
            raise SizeupError(f"write {look_up(name, known, 'keyword')}, not {name}.")
        return cls(**options)

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes so far, for an answer."""
        return tuple(self._notes)

    def note(self, *lines: str | Message) -> None:
        """Tell the user how the question was read, once for each line."""
        for message in map(Message, lines):
            if str(message) not in self._notes:
                self._notes.append(str(message))
                NOTES.info(message)

    def written(self, text: AnyPath) -> Fields:
        """Read a fighter, and note how a sheet was read."""
        with one_fighter(self.game, text):
            written = self.game.written(os.fspath(text))
        self.note(*written.notes)
        return written.fields

    def fighter(self, who: Who) -> Combatant:
        if isinstance(who, str | os.PathLike):
            return self.game.rulebook.fighter(self.written(who))
        return self.game.fighter(who)

    def written_side(self, text: AnyPath) -> SideFields:
        """A side as plain data, which `game.side` reads back."""
        side = self.game.written_side(os.fspath(text))
        self.note(*side.notes)
        return side.waves[0][0] if side.alone else [list(wave) for wave in side.waves]

    def side(self, who: Who) -> Combatant:
        """A Lineup or one fighter, where `fighter` refuses a side of several."""
        if not isinstance(who, str | os.PathLike):
            return self.game.side(who)
        with one_fighter(self.game, who):
            side = self.game.written_side(os.fspath(who))
        self.note(*side.notes)
        return self.game.side(side)

    def gather(self, *groups: Several, all_notes: bool = False, sides: bool = False) -> Gathered:
        """Read fighters and folders, and note what was skipped."""
        whos = [who for group in groups for who in several(group)]
        with one_fighter(self.game, *whos):
            gathered = gather(self.game, whos, self.recursive, sides)
        self.note(*gathered.told(all_notes))
        return gathered

    def matchup(
        self, you: Who, foe: Who, solves: int = 1, sweeps: int = 0, estimate: bool = False
    ) -> Matchup:
        """Refuses one too large to solve, and to go through cell by cell, that many times.

        With `estimate`, such a brawl is given instead as one that is not `exact`.
        """
        referee = self.game.referee(self.side(you), self.side(foe))
        state = referee.state(self.position)
        referee = referee.at(state)
        self.note(*referee.commentary.notes())
        if self.one_turn:
            state = referee.leading(state)
            if idle := [f"--{fold(key)}" for key in self.position if key in referee.kept_score]:
                self.note(
                    f"--objective damage is this turn alone: {listing(idle, 'and')} cannot matter."
                )
        exact = not solves or is_solvable(
            referee,
            self.engine,
            self.no_limit,
            or_estimate=estimate,
            one_turn=self.one_turn,
            solves=solves,
            sweeps=sweeps,
        )
        return Matchup(self.game, referee, state, self.one_turn, self.engine, exact)


def several(things: Any) -> list[Any]:
    """One thing stands for a list of one."""
    many = isinstance(things, Iterable) and not isinstance(things, str | Mapping)
    return list(things) if many else [things]


def question(*keywords: str) -> Callable[[Callable[Concatenate[Setup, ...], A]], Callable[..., A]]:
    """Give a function the rules' keywords and these others, in place of its first argument."""

    def public(body: Callable[Concatenate[Setup, ...], A]) -> Callable[..., A]:
        usual, shared = inspect.signature(Setup).parameters, (*RULES, *keywords)
        _, *own = inspect.signature(body).parameters.values()
        blank = inspect.Parameter("position", inspect.Parameter.KEYWORD_ONLY, default=None)
        every = [*own, *(usual.get(name, blank.replace(name=name)) for name in shared)]
        names = {each.name: each.name for each in every if each.kind is not each.VAR_POSITIONAL}

        @functools.wraps(body)
        def ask(*args: Any, **given: Any) -> A:
            for key in given.keys() - names:
                spelled = look_up(key, names, f"keyword of {body.__name__}")
                raise SizeupError(f"write {spelled}, not {key}.")
            setup = Setup(**{key: given.pop(key) for key in shared if key in given})
            answer = body(setup, *args, **given)
            return replace(answer, notes=setup.notes)

        cast(Any, ask).__signature__ = inspect.signature(body).replace(parameters=every)
        return ask

    return public
