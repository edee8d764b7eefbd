"""The referee of the tactical contests: a duel, a brawl, or a gauntlet of them."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Self, cast

from payoffs.contest.contest import Contest, Ending, Move, Side, Size
from payoffs.contest.dice import Dice
from payoffs.gurps.commentary import TacticalCommentary
from payoffs.gurps.contest import TacticalLayout, whole_contest
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.gauntlet import Boxing, Gauntlet
from payoffs.gurps.members import Bout, Member, line_up
from payoffs.gurps.orders import SideMoves, orders_in
from payoffs.gurps.packed import PackedBrawl
from payoffs.gurps.play import play_turn
from payoffs.gurps.positions import read_state
from payoffs.gurps.progress import exact_progress
from payoffs.gurps.rules import SCORING, WOUNDING, Rules
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.size import bout_size, size_of
from payoffs.gurps.tables import exchange
from payoffs.gurps.tallies import Pursuit, Race, Tug
from payoffs.system.lineup import Lineup, lineup_of
from payoffs.system.referee import Combatant, PlayOdds, Referee, Repertoire
from payoffs.system.state import (
    LOOKS,
    SEERS,
    Chooser,
    Choosing,
    Clock,
    Pair,
    Played,
    Progress,
    State,
    Status,
)
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import fold, listing, look_up

CONTESTS = (*WOUNDING, *SCORING)
ROLES = {"evader": Side.YOU, "pursuer": Side.FOE}  # YOU's part, and who evades then
_TALLIES: dict[str, type[Pursuit | Tug | Race]] = {"pursuit": Pursuit, "tug": Tug, "race": Race}


def read_role(role: str | None, contest: str) -> str | None:
    """YOU's role, checked. None stands for the default, so that naming it makes no other game."""
    if role is None:
        return None
    if fold(contest) != "pursuit":
        raise SizeupError(f"a role applies only to a pursuit, and the contest is {contest}.")
    return "pursuer" if look_up(role, ROLES, "role") else None


class TacticalReferee(Referee):
    """Two sides under the tactical rules. Each is a Fighter, or in a fight a Lineup of them."""

    fighters: tuple[Combatant, Combatant]
    moves: tuple[Repertoire, Repertoire]
    kept_score: tuple[str, ...]
    scoreboard: Scoreboard

    def __init__(
        self,
        you: Combatant,
        foe: Combatant,
        rules: Rules,
        contest: str,
        role: str | None = None,
    ) -> None:
        self.kind = look_up(contest, {name: name for name in CONTESTS}, "contest")
        self.rules = rules.in_play(self.kind)
        self._idle = {effect.name for effect in rules.effects} - self.rules.all_effects.keys()
        self._evader = look_up(role or "evader", ROLES, "role")
        if isinstance(you, Lineup) or isinstance(foe, Lineup):
            self.fighters = lineup_of(you), lineup_of(foe)
            self.kept_score = ("turn",)  # the wounds tell who stands
        else:
            self.fighters = cast(Fighter, you).under(rules), cast(Fighter, foe).under(rules)
            self.kept_score = ("damage", "foe_damage", "turn", "tally", "foe_tally")
        self._line_up([self.rules, self.rules])

    def _line_up(self, rules_by_side: list[Rules]) -> None:
        """Put the fighters on the scoreboard of this contest."""
        lineups = [lineup_of(side) for side in self.fighters]
        waves = line_up(lineups, rules_by_side, self._idle)
        if self.kind in _TALLIES:
            self.scoreboard = _TALLIES[self.kind](self.rules, lineups, waves, self._evader)
        elif self.kind == "boxing":
            self.scoreboard = Boxing(self.rules, lineups, waves)
        else:
            self.scoreboard = Gauntlet(self.rules, lineups, waves)
        self.commentary = TacticalCommentary(self.scoreboard)
        self._speak_for(self.scoreboard.first)

    def _speak_for(self, bout: Bout) -> None:
        """Make `moves` those of a bout."""
        self.bout = bout
        if self.scoreboard.is_one_on_one:
            self.moves = bout.members[Side.YOU].moves, bout.members[Side.FOE].moves
        else:
            yours, his = (SideMoves(self.scoreboard, bout, side) for side in Side)
            self.moves = yours, his

    def at(self, state: State) -> Self:
        bout = self.scoreboard.bout(state)
        if bout == self.bout or not (bout.of(Side.YOU) and bout.of(Side.FOE)):
            return self
        other = copy(self)
        other._speak_for(bout)
        return other

    def packed(self, state: State) -> PackedBrawl:
        """The fight from a state on, as the plain arrays that a search needs."""
        return PackedBrawl(self.scoreboard, state)

    def unrestricted(self, side: Side) -> Referee:
        if not any(member.moves.only_named for member in self.bout.of(side)):
            return self
        free, rules = copy(self), [self.rules, self.rules]
        rules[side] = replace(self.rules, repertoire="any")
        free._line_up(rules)
        return free.at(self.scoreboard.opening(self.bout))

    # Positions

    def state(self, asked: Mapping[str, object] | None = None) -> State:
        return read_state(asked or {}, self.kind, self.scoreboard)

    def facing(self, state: State) -> State:
        if not self.scoreboard.bout(state).is_duel:
            return state
        if self.rules.sizing_up == "off":
            raise SizeupError("with sizing-up=off nobody ever sees a slip to counter.")
        return {**state, "sees": LOOKS.index("you")}

    def statuses(self, state: State) -> list[Status]:
        return self.scoreboard.statuses(state)

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        return self.scoreboard.clock(state, turns_played)

    def members(self, state: State, side: Side) -> dict[int, str]:
        own = self.scoreboard.bout(state).of(side) or self.scoreboard.present(state).of(side)
        return {member.number: member.name for member in own}

    # Tables

    @property
    def has_brawl(self) -> bool:
        later = (self.scoreboard.waves[side][self.bout.waves[side] + 1 :] for side in Side)
        return not self.bout.is_duel or any(len(wave) > 1 for own in later for wave in own)

    def size(self, one_turn: bool = False) -> Size:
        if not one_turn:
            return size_of(self.scoreboard, self.bout)
        size = bout_size(self.scoreboard, self.bout)
        # A duel's phases share their outcomes, and a brawl's have each their own.
        outcomes = size.outcomes if self.bout.is_duel else size.outcomes // size.phases
        return size.of_one_turn()._replace(outcomes=outcomes)

    def shrink(self) -> str:
        if any(lineup.width > 1 for lineup in self.scoreboard.lineups):
            return "have fewer fight at once, or lower ST and HT"
        tips = {
            "send fewer waves": not self.scoreboard.is_one_on_one,
            "drop the bank rule": self.rules.bank != "off",
            "drop the effects": bool(self.rules.all_effects),
            "allow fewer turns": bool(self.rules.last_turn),
            "lower the goal": self.kind in SCORING,
            "lower ST and HT": self.kind in WOUNDING,
            "lower the tactical levels": True,
        }
        return listing(tip for tip, helps in tips.items() if helps)

    def contest(self, at: State | None = None) -> Contest:
        return whole_contest(self.scoreboard, at or self.state())

    def exchange(self, at: State) -> Contest:
        bout = self.scoreboard.bout(at)
        return exchange(self.scoreboard, bout, bout.phase(at))

    def progress(self, contest: Contest, odds: PlayOdds) -> Progress:
        if self.scoreboard.is_one_on_one or not isinstance(contest.layout, TacticalLayout):
            return super().progress(contest, odds)
        return exact_progress(contest.layout, odds)

    # Play

    def choosing(self, state: State) -> Choosing:
        return Choosing(SEERS[state.get("sees", 0)])

    def choosers(self, state: State, side: Side) -> list[Chooser]:
        bout, foes, found = self.scoreboard.bout(state), self.members(state, side.other), []
        for member in bout.of(side):
            places = bout.options(member, bout.phase(state))
            legal: list[Move] = [member.moves.maneuvers[place] for place in places]
            labels = [member.moves.label(move) for move in legal]
            names = [member.moves.name(move) for move in legal]
            targets = foes if len(foes) > 1 else {}
            found.append(Chooser(member.number, member.name, legal, labels, names, targets))
        return found

    def parts(self, state: State, side: Side, move: Move) -> list[tuple[Repertoire, Move]]:
        each = zip(self.scoreboard.bout(state).of(side), orders_in(move), strict=True)
        return [(member.moves, order.maneuver) for member, order in each]

    def play(
        self, state: State, moves: Pair, dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        if any(takes):
            self._check_wounding()
        return play_turn(self.scoreboard, state, moves, dice, (takes[0], takes[1]))

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        wounded = self._member(state, side, member).body.wounded(state, amount)
        return self.scoreboard.settled(self.scoreboard.bout(state), wounded)

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        patient = self._member(state, side, member)
        with within(patient.name):
            return patient.body.tended(state, amount)

    def _check_wounding(self) -> None:
        if self.kind not in WOUNDING:
            raise SizeupError(f"nobody is wounded in a {self.kind}.")

    def _member(self, state: State, side: Side, number: int) -> Member:
        """The member of a side who has a number, or for 0 the only one who stands."""
        self._check_wounding()
        own = self.scoreboard.bout(state).of(side)
        meant = [member for member in own if number in (0, member.number)]
        if len(meant) != 1:
            fault = f"no fighter {number} is standing" if number else "several are standing"
            raise SizeupError(f"{fault}. Say which: {listing(member.name for member in own)}.")
        return meant[0]
