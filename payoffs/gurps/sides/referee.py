"""The referee of a fight with sides."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Self

from payoffs.contest.contest import Contest, Ending, Move, Position, Side, Size
from payoffs.contest.dice import Dice, Given, Roll
from payoffs.gurps import splits
from payoffs.gurps.resolution import LOOKS, SEERS
from payoffs.gurps.rules import Rules
from payoffs.gurps.sides.brawl_tables import BrawlTables
from payoffs.gurps.sides.brawl_turn import BrawlTurn
from payoffs.gurps.sides.commentary import SideCommentary
from payoffs.gurps.sides.gauntlet import DUEL_KEYS, Gauntlet, duel_state, from_duel
from payoffs.gurps.sides.members import Bout, Member
from payoffs.gurps.sides.orders import SideMoves, orders_in
from payoffs.gurps.sides.positions import read_state
from payoffs.gurps.sides.side_tables import SideTables, size_of, stance_of
from payoffs.system.lineup import Lineup
from payoffs.system.lineup_odds import Progress
from payoffs.system.referee import PlayOdds, Referee
from payoffs.system.repertoire import Repertoire
from payoffs.system.state import (
    SIDE_WORDS,
    Chooser,
    Choosing,
    Clock,
    Played,
    State,
    Status,
    clock_of,
)
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import listing

_Facts = Any


class SideReferee(Referee):
    fighters: tuple[Lineup, Lineup]
    kept_score = ("turn",)

    def __init__(self, you: Lineup, foe: Lineup, rules: Rules) -> None:
        self.fighters, self.rules = (you, foe), rules.in_play("fight")
        self.gauntlet = gauntlet = Gauntlet(self.fighters, self.rules)
        self._turn = lru_cache(1 << 14)(
            lambda bout, *key: BrawlTurn(gauntlet.melee(bout), bout, *key)
        )
        self._tables = lru_cache(4)(lambda items: SideTables(gauntlet, dict(items)))
        self._standing = lru_cache(1 << 16)(lambda items: gauntlet.bout(dict(items)))
        self._ways: Callable[..., tuple[list[Roll], dict[object, Played]]] = lru_cache(1 << 14)(
            lambda items, moves, _: (self._calls(dict(items), moves), {})
        )
        self.commentary = SideCommentary(gauntlet, self._brawl_turn)
        self._speak_for(gauntlet.whole((0, 0)))

    def __reduce__(self) -> tuple[Any, ...]:
        """The caches cannot be pickled, so it is made anew."""
        return _remade, (*self.fighters, self.rules, self.gauntlet.opening(self.bout))

    def _speak_for(self, bout: Bout) -> None:
        self.bout = bout
        self.moves = tuple(SideMoves(self.gauntlet, bout, side) for side in Side)  # type: ignore[assignment]

    def _bout(self, state: State) -> Bout:
        return self._standing(tuple(state.items()))

    def at(self, state: State) -> Self:
        bout = self._bout(state)
        if bout == self.bout or not all(map(bout.of, Side)):
            return self
        other = object.__new__(type(self))  # it shares the caches, as a copy would not
        vars(other).update(vars(self))
        other._speak_for(bout)
        return other

    def members(self, state: State, side: Side) -> dict[int, str]:
        own = self._bout(state).of(side) or self.gauntlet.present(state).of(side)
        return {member.number: member.name for member in own}

    def parts(self, state: State, side: Side, move: Move) -> list[tuple[Repertoire, Move]]:
        each = zip(self._bout(state).of(side), orders_in(move), strict=True)
        return [(member.moves, order.maneuver) for member, order in each]

    def state(self, asked: Mapping[str, object] | None = None) -> State:
        return read_state(asked or {}, self.gauntlet)

    def shown(self, state: State) -> dict[str, int | str]:
        """As `Contest.shown`, for a fight that is too large to have a Contest."""
        words = {key: self.gauntlet.conditions.words for key in state if "condition" in key}
        words["sees"] = LOOKS
        return {key: words[key][n] if key in words else n for key, n in state.items()}

    @property
    def has_brawl(self) -> bool:
        later = (self.gauntlet.waves[side][self.bout.waves[side] + 1 :] for side in Side)
        return not self.bout.is_duel or any(len(wave) > 1 for own in later for wave in own)

    def size(self) -> Size:
        return size_of(self.gauntlet, self.bout)

    def exchange_size(self) -> Size:
        if self.bout.is_duel:
            return self.gauntlet.duel(self.bout).exchange_size()
        size = BrawlTables(self.rules, self.bout).size()
        return size._replace(
            phases=1, cells=size.cells // size.phases, outcomes=size.outcomes // size.phases
        )

    def shrink(self) -> str:
        if max(lineup.width for lineup in self.fighters) > 1:
            return "have fewer fight at once, or lower ST and HT"
        return f"send fewer waves, {self.gauntlet.duel(self.bout).shrink()}"

    def contest(self, at: State | None = None) -> Contest:
        return self._tables(tuple(sorted((at or self.state()).items()))).contest()

    def exchange(self, at: State) -> Contest:
        if (bout := self._bout(at)).is_duel:
            return self.gauntlet.duel(bout).exchange(duel_state(bout, at))
        return BrawlTables(self.rules, bout).exchange(stance_of(bout, at).conditions)

    def locate(self, contest: Contest, state: State) -> Position:
        """By arithmetic, since a brawl has too many boards to search."""
        tables = self._behind(contest)
        laid_out = (tables.boards.count, tables.phases) == (contest.boards, contest.phases)
        return (laid_out and tables.locate(self._bout(state), state)) or contest.locate(state)

    def _behind(self, contest: Contest) -> SideTables:
        return self._tables(tuple(sorted(contest.readings(contest.start).items())))

    def progress(self, contest: Contest, odds: PlayOdds) -> Progress:
        return self._behind(contest).progress(*(odds() if callable(odds) else odds.steps()))

    def statuses(self, state: State) -> list[Status]:
        present, found = self.gauntlet.present(state), []
        for side in Side:
            for wave, members in enumerate(self.gauntlet.waves[side]):
                for member in members:
                    own, tags = state, []
                    if wave < present.waves[side]:
                        own = member.marked({}, *member.when_down)
                    elif wave > present.waves[side]:
                        own = member.marked({}, *member.at_first)
                    elif member.stands(state):
                        shared = {key: state[key] for key in DUEL_KEYS if key in state}
                        tags = member.moves.tags(shared | member.alone(state))
                    status = Status(
                        side=SIDE_WORDS[side],
                        wave=wave + 1,
                        number=member.number,
                        name=member.name,
                        status="up" if member.stands(own) else "down",
                        pools=member.body.pools(member.alone(own)),
                        damage=sum(member.lost(own)),
                        tags=tags,
                    )
                    if wave > present.waves[side]:
                        status["status"] = "waiting"
                    found.append(status)
        return found

    def choosing(self, state: State) -> Choosing:
        return Choosing(SEERS[state.get("sees", 0)])

    def choosers(self, state: State, side: Side) -> list[Chooser]:
        if (bout := self._bout(state)).is_duel:
            (only,) = self.gauntlet.duel(bout).choosers(duel_state(bout, state), side)
            return [only._replace(number=bout.members[side].number)]
        foes, found = self.members(state, side.other), []
        for member in bout.of(side):
            legal: list[Move] = [*member.legal_in_brawl(state.get(member.key("condition"), 0))]
            labels = [member.moves.label(move) for move in legal]
            targets = foes if len(foes) > 1 else {}
            found.append(Chooser(member.number, member.name, legal, labels, targets))
        return found

    def clock(self, state: State, turns_played: int = 0) -> Clock:
        last = self.rules.last_turn
        return clock_of(min(state["turn"], last) if last else turns_played + 1, last)

    def facing(self, state: State) -> State:
        if (bout := self._bout(state)).is_duel:
            return from_duel(bout, state, self.gauntlet.duel(bout).facing(duel_state(bout, state)))
        return state

    def play(
        self, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str] = ("", "")
    ) -> Played:
        """Simulated fights repeat their turns, so each way that one can go is worked out once."""
        calls, ways = self._ways(tuple(state.items()), moves, takes)
        rolls = [dice(call) for call in calls]
        landed = tuple(n in (call.succeeds or ()) for call, n in zip(calls, rolls, strict=True))
        if landed not in ways:
            ways[landed] = self._played(state, moves, Given(rolls), takes)
        played, totals = ways[landed], iter(rolls)
        yours, his = (_rolled(facts, totals) for facts in played.facts)
        return played._replace(facts=(yours, his))

    def _calls(self, state: State, moves: tuple[Move, Move]) -> list[Roll]:
        """The rolls that a turn calls for, which no roll changes."""
        calls: list[Roll] = []

        def note(call: Roll) -> int:
            calls.append(call)
            return call.dice

        if not self._bout(state).is_duel:
            return [attack.roll for attack in self._brawl_turn(state, moves).attacks]
        self._duel(self._bout(state), state, moves, note, ("", ""))
        return calls

    def _played(
        self, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str]
    ) -> Played:
        bout = self._bout(state)
        turn = self._duel if bout.is_duel else self._brawl
        struck, facts = turn(bout, state, moves, dice, takes)
        after, ending = self.gauntlet.settled(bout, struck)
        return Played(after, ending, (facts[0], facts[1]), SEERS[after.get("sees", 0)])

    def _duel(
        self, bout: Bout, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str]
    ) -> tuple[State, list[_Facts]]:
        played = self.gauntlet.duel(bout).play(
            duel_state(bout, state),
            moves,
            lambda roll: dice(roll._replace(who=bout.members[roll.side].name)),
            (takes[0].strip("; "), takes[1].strip("; ")),
        )
        return from_duel(bout, state, played.state), [dict(facts) for facts in played.facts]

    def _brawl(
        self, bout: Bout, state: State, moves: tuple[Move, Move], dice: Dice, takes: tuple[str, str]
    ) -> tuple[State, list[_Facts]]:
        turn = self._brawl_turn(state, moves)
        rolls = [dice(attack.roll) for attack in turn.attacks]
        landed = [n in (a.roll.succeeds or ()) for a, n in zip(turn.attacks, rolls, strict=True)]
        struck, taken = turn.struck(state, landed, takes)
        each: tuple[list[_Facts], list[_Facts]] = [], []
        for attack, roll, hit, took in zip(turn.attacks, rolls, landed, taken, strict=True):
            member = attack.striker
            condition = member.moves.condition(member.alone(struck)).word
            each[member.side].append(
                {
                    "number": member.number,
                    "name": member.name,
                    "maneuver": str(attack.maneuver),
                    "target": attack.victim.number,
                    "modifier": attack.roll.modifier,
                    "effective_skill": int(attack.blow.skill),
                    "roll": roll,
                    "hit": hit,
                    "dealt": int(attack.blow.points) * hit,
                    "taken": took,
                    "left": member.left(struck),
                    **({"condition": condition} if "condition" in state else {}),
                }
            )
        shared = ("modifier", "effective_skill", "roll", "hit", "left")  # the first member's
        totals = [sum(taken[len(each[0]) :]), sum(taken[: len(each[0])])]
        return struck, [
            {**{key: own[0][key] for key in shared}, "dealt": total, "members": own}
            for own, total in zip(each, totals, strict=True)
        ]

    def _brawl_turn(self, state: State, moves: tuple[Move, Move]) -> BrawlTurn:
        bout = self._bout(state)
        return self._turn(bout, stance_of(bout, state).conditions, moves)

    def hurt(
        self, state: State, side: Side, amount: str, member: int = 0
    ) -> tuple[State, Ending | None]:
        victim = self._member(state, side, member)
        struck = victim.put(state, splits.hurt(victim.body, victim.alone(state), amount))
        return self.gauntlet.settled(self._bout(state), struck)

    def heal(self, state: State, side: Side, amount: str, member: int = 0) -> State:
        patient = self._member(state, side, member)
        with within(patient.name):
            return patient.put(state, splits.heal(patient.body, patient.alone(state), amount))

    def _member(self, state: State, side: Side, number: int) -> Member:
        own = self._bout(state).of(side)
        meant = [member for member in own if number in (0, member.number)]
        if len(meant) != 1:
            fault = f"no fighter {number} is standing" if number else "several are standing"
            raise SizeupError(f"{fault}. Say which: {listing(member.number for member in own)}.")
        return meant[0]


def _remade(you: Lineup, foe: Lineup, rules: Rules, state: State) -> SideReferee:
    return SideReferee(you, foe, rules).at(state)


def _rolled(facts: Mapping[str, Any], rolls: Iterator[int]) -> _Facts:
    """A side's facts of a turn that went the same way, with these rolls."""
    if "members" not in facts:
        return {**facts, "roll": next(rolls)}
    members = [{**each, "roll": next(rolls)} for each in facts["members"]]
    return {**facts, "roll": members[0]["roll"], "members": members}
