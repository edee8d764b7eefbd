"""The referee of the tactical contests."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from itertools import compress

import numpy as np

from payoffs.contest.contest import Contest, Ending, Move, Side, Size
from payoffs.contest.dice import Dice, Roll
from payoffs.gurps import resolution, splits
from payoffs.gurps.commentary import TacticalCommentary
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.positions import read_state
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.resolution import LOOKS, SEERS, Blow, Phase
from payoffs.gurps.rules import SCORING, WOUNDING, Rules
from payoffs.gurps.scoreboards import GOING, Numbers, Scoreboard, Strikes
from payoffs.gurps.tables import Tables
from payoffs.gurps.tallies import Pursuit, Race, Tug
from payoffs.gurps.wounds import Body, Boxing, Fight
from payoffs.system.referee import Referee
from payoffs.system.state import (
    SIDE_WORDS,
    Chooser,
    Choosing,
    Clock,
    Facts,
    Played,
    Pool,
    State,
    Status,
    clock_of,
)
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, listing, look_up

CONTESTS = (*WOUNDING, *SCORING)
ROLES = {"evader": Side.YOU, "pursuer": Side.FOE}  # YOU's part, and who evades then


def fight(
    you: Fighter | str,
    foe: Fighter | str,
    rules: Rules | None = None,
    *,
    contest: str = "fight",
    role: str | None = None,
) -> Contest:
    """The tables of a fight, or of `boxing`, `pursuit`, `tug` or `race`, ready to solve."""
    you, foe = (Fighter.parse(who) if isinstance(who, str) else who for who in (you, foe))
    return TacticalReferee(you, foe, rules or Rules(), contest, read_role(role, contest)).tables()


def read_role(role: str | None, contest: str) -> str | None:
    """None stands for the default, so that naming it makes no other game."""
    if role is None:
        return None
    if fold(contest) != "pursuit":
        raise SizeupError(f"a role applies only to a pursuit, and the contest is {contest}.")
    return "pursuer" if look_up(role, ROLES, "role") else None


class TacticalReferee(Referee):
    fighters: tuple[Fighter, Fighter]
    moves: tuple[Maneuvers, Maneuvers]
    kept_score = ("damage", "foe_damage", "turn", "tally", "foe_tally")

    def __init__(
        self,
        you: Fighter,
        foe: Fighter,
        rules: Rules,
        contest: str,
        role: str | None = None,
        apart: tuple[bool, bool] = (False, False),
    ) -> None:
        """`apart` keeps a side's ST and HT apart even if this foe cannot aim at HT."""
        contest = look_up(contest, {name: name for name in CONTESTS}, "contest")
        given, rules = rules.effects, rules.in_play(contest)
        self._idle = {effect.name for effect in given} - rules.all_effects.keys()
        self.fighters, self.rules, self.kind = (you.under(rules), foe.under(rules)), rules, contest
        self._apart = apart
        self._evader = look_up(role or "evader", ROLES, "role")
        yours, his = (Maneuvers(self.fighters[s], rules, s, self._idle) for s in Side)
        self._arrange((yours, his))

    def _arrange(self, sides: tuple[Maneuvers, Maneuvers]) -> None:
        self.moves = sides
        self.scoreboard = self._scoreboard()
        self.commentary = TacticalCommentary(sides, self.scoreboard)
        self.turn_tables = Tables(sides, self.scoreboard)
        self._calls: dict[object, tuple[list[Blow], list[Roll]]] = {}
        self._steps: dict[object, tuple[State, int, Strikes]] = {}
        self._boards: dict[object, tuple[dict[str, Numbers], int]] = {}
        self._phases: dict[object, dict[str, Numbers]] = {}

    def _scoreboard(self) -> Scoreboard:
        names = (self.fighters[0].title, self.fighters[1].title)
        if self.kind == "pursuit":
            return Pursuit(self.rules, names, self._evader)
        if self.kind in SCORING:
            return (Tug if self.kind == "tug" else Race)(self.rules, names)
        aims = [
            any(m.effect and s.effects[m.effect].ht_only for m in s.maneuvers) for s in self.moves
        ]
        board = Fight if self.kind == "fight" else Boxing
        return board(
            self.rules, self.fighters, (aims[1] or self._apart[0], aims[0] or self._apart[1])
        )

    def state(self, asked: Mapping[str, object] | None = None) -> State:
        return read_state(asked or {}, self.kind, self.scoreboard, self.moves)

    def statuses(self, state: State) -> list[Status]:
        found = []
        for side in Side:
            status = Status(
                side=SIDE_WORDS[side],
                wave=1,
                number=1,
                name=self.fighters[side].title,
                status="up",
                pools=[],
                damage=0,
                tags=self.moves[side].tags(state),
            )
            if self.kind in WOUNDING:
                body = self._body(side)
                status["pools"], status["damage"] = body.pools(state), sum(body.lost(state))
                status["status"] = "up" if all(body.left(state).values()) else "down"
            elif self.kind == "pursuit" and side is not self._evader:
                status["tags"].insert(0, "pursuing")
            else:
                tally = state["foe_tally" if side and self.kind == "race" else "tally"]
                if self.kind == "tug":
                    tally = max(0, -tally if side else tally)
                if self.kind == "pursuit":
                    status["tags"].insert(0, "fleeing")
                status["pools"] = [Pool(name="tally", left=tally, full=self.rules.goal or 0)]
            found.append(status)
        return found

    def choosing(self, state: State) -> Choosing:
        return Choosing(SEERS[state.get("sees", 0)])

    def choosers(self, state: State, side: Side) -> list[Chooser]:
        known = self.moves[side]
        points = known.level_at(state) + Phase.of(state).banks[side]
        legal: list[Move] = [known.maneuvers[place] for place in known.affordable(points)]
        return [Chooser(1, known.owner, legal, [known.label(move) for move in legal], {})]

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        last, length = self.rules.last_turn, self.rules.round_length
        if not last:
            return clock_of(turns_played + 1, None)
        turn = min(state["turn"], last)
        if self.kind != "boxing":
            return clock_of(turn, last)
        return clock_of(turn, last, (turn - 1) // length + 1, (last - 1) // length + 1)

    def size(self) -> Size:
        return self.turn_tables.size()

    def shrink(self) -> str:
        tips = {
            "drop the bank rule": self.rules.bank != "off",
            "drop the effects": bool(self.rules.all_effects),
            "allow fewer turns": bool(self.rules.last_turn),
            "lower the goal": self.kind in SCORING,
            "lower ST and HT": self.kind in WOUNDING,
            "lower the tactical levels": True,
        }
        return listing(tip for tip, helps in tips.items() if helps)

    def contest(self, at: State | None = None) -> Contest:
        return self.turn_tables.contest(at or self.state())

    def exchange(self, at: State) -> Contest:
        return self.turn_tables.exchange(at)

    def facing(self, state: State) -> State:
        if self.rules.sizing_up == "off":
            raise SizeupError("with sizing-up=off nobody ever sees a slip to counter.")
        return {**state, "sees": LOOKS.index("you")}

    def unrestricted(self, side: Side) -> Referee:
        if not self.moves[side].only_named:
            return self
        free, sides = copy(self), list(self.moves)
        rules = replace(self.rules, repertoire="any")
        sides[side] = Maneuvers(self.fighters[side], rules, side, self._idle)
        free._arrange((sides[0], sides[1]))
        return free

    def play(
        self, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        blows, calls = self._call(state, moves)
        rolls = [dice(call) for call in calls]
        landed = [roll in (call.succeeds or ()) for call, roll in zip(calls, rolls, strict=True)]
        key = (*state.items(), moves, *landed)  # simulated fights repeat their turns
        if key not in self._steps:
            self._steps[key] = self._step(state, moves, blows, landed)
        after, ending, strikes = self._steps[key]
        for side in compress(Side, takes):
            body, to_ht = self._body(side), int(strikes[2 + side.other])
            with within(self.fighters[side].title):
                after = splits.split(body, state, after, takes[side], to_ht)
            after, ending = self._checked(after, ending)
        facts: list[Facts] = [
            {
                "modifier": calls[side].modifier,
                "effective_skill": int(blows[side].skill),
                "roll": rolls[side],
                "hit": landed[side],
                "dealt": int(strikes[side]),
            }
            for side in Side
        ]
        for side in Side if self.kind in WOUNDING else ():
            facts[side]["left"] = self._body(side).left(after)
        for side in Side if "condition" in state else ():
            facts[side]["condition"] = self.moves[side].condition(after).word
        return Played(
            after, self._ending(ending), (facts[0], facts[1]), SEERS[after.get("sees", 0)]
        )

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        after, ending = self._checked(splits.hurt(self._body(side), state, amount), GOING)
        return after, self._ending(ending)

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        body = self._body(side)
        with within(self.fighters[side].title):
            return splits.heal(body, state, amount)

    def _body(self, side: Side) -> Body:
        if not isinstance(self.scoreboard, Fight):
            raise SizeupError(f"nobody is wounded in a {self.kind}.")
        return self.scoreboard.bodies[side]

    def _checked(self, state: State, ending: int) -> tuple[State, int]:
        """Wounds placed by the players may drop a fighter."""
        result = splits.knock_out((self._body(Side.YOU), self._body(Side.FOE)), state)
        return (state, ending) if result == GOING else (_cleared(state), result)

    def _ending(self, number: int) -> Ending | None:
        return None if number == GOING else self.scoreboard.endings[number]

    def _call(self, state: State, moves: tuple[Move, Move]) -> tuple[list[Blow], list[Roll]]:
        key = moves, state.get("condition", 0), state.get("foe_condition", 0)
        if key not in self._calls:
            blows = resolution.pair_at(self.rules, self.fighters, moves, state)
            calls = [
                Roll(
                    side,
                    3,
                    "to hit",
                    modifier=int(blow.skill) - self.fighters[side].skill,
                    succeeds=resolution.hitting_rolls(self.rules, blow.skill),
                )
                for side, blow in zip(Side, blows, strict=True)
            ]
            self._calls[key] = blows, calls
        return self._calls[key]

    def _step(
        self, state: State, moves: tuple[Move, Move], blows: list[Blow], landed: list[bool]
    ) -> tuple[State, int, Strikes]:
        """Many turns do the same to the board, or to the phase, so each half is kept apart."""
        board, phase = self.scoreboard, Phase.of(state)
        slips = [resolution.slip(self.rules, move) for move in moves]
        strikes, axes = resolution.strikes(blows, landed, board.nets), board.axes(state)
        if (blow := (*axes, *map(int, strikes))) not in self._boards:
            later, ending = board.advance(list(np.array(axes)), strikes)
            self._boards[blow] = board.readings(later), int(ending)
        spent = ((int(own.spent), int(own.leaves) * landed[n]) for n, own in enumerate(slips))
        if (turn := (phase, *spent)) not in self._phases:
            levels = [side.level for side in self.moves]
            fields = resolution.following(self.rules, levels, phase, slips, landed)
            self._phases[turn] = dict(zip(Phase._fields, fields, strict=True))
        readings, end = self._boards[blow]
        readings = readings | self._phases[turn]
        # A victim's own split may have added keys that are no gauges. They carry over.
        after = {key: int(readings.get(key, state[key])) for key in state}
        return after if end == GOING else _cleared(after), end, strikes


def _cleared(state: State) -> State:
    """Looks, banks and conditions end with the contest."""
    return {key: 0 if key in Phase._fields else reading for key, reading in state.items()}
