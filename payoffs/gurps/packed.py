"""The tactical rules for two sides as plain arrays. `payoffs.system.brawl` gives the layout."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from payoffs.contest.contest import ENDLESS, Floats, Move, Side
from payoffs.gurps import turn
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.orders import MemberOrder, Orders, orders_in
from payoffs.gurps.progress import Ledger
from payoffs.gurps.scoreboard import AT_THE_LIMIT, DRAW, LOSS, WIN, Scoreboard
from payoffs.gurps.turn import Play
from payoffs.system.brawl import (
    BANK,
    CONDITION,
    FIELDS,
    KIND,
    LEFT,
    MANEUVER,
    PLACES,
    SEES,
    TURN,
    WAVE,
    Array,
    Brawler,
    BrawlRules,
)
from payoffs.system.state import LOOKS, Progress, State, key_of


class PackedBrawl:
    """The `Brawl` of a gauntlet, from a state on."""

    def __init__(self, gauntlet: Scoreboard, state: State) -> None:
        self._gauntlet = gauntlet
        self._figures = {m: _figures(m) for waves in gauntlet.waves for w in waves for m in w}
        ordered = [self._in_order(side, state) for side in Side]
        yours, his = (self._side_key(side, ordered[side], state) for side in Side)
        draw = gauntlet.rules.draw
        self.first = Side.FOE if (his, 1 - draw) < (yours, draw) else Side.YOU
        self.is_mirrored = yours == his and draw == 0.5
        self._sides = self.first, self.first.other
        self._split, second_width = (gauntlet.lineups[side].width for side in self._sides)
        self._width = self._split + second_width

        self._place: dict[Member, int] = {}
        self._kind: dict[Member, int] = {}
        kinds: dict[object, int] = {}
        for side, offset in zip(self._sides, (0, self._split), strict=True):
            for wave in ordered[side]:
                for place, member in enumerate(wave, offset):
                    self._place[member] = place
                    self._kind[member] = kinds.setdefault((side, self._figures[member]), len(kinds))
        self._samples = list({kind: member for member, kind in self._kind.items()}.values())

        won, lost = (WIN, LOSS) if self.first is Side.YOU else (LOSS, WIN)
        ends = (gauntlet.endings[end] for end in (won, DRAW, lost, AT_THE_LIMIT + DRAW))
        self.endings = (*ends, ENDLESS._replace(worth=draw))
        self.conditions = gauntlet.conditions.words
        self.rules = self._rules()
        self.start = self.position(state)

    def _in_order(self, side: Side, state: State) -> list[Sequence[Member]]:
        """A side's waves, each sorted unless the order settles which of two conditions holds."""
        waves, fresh = self._gauntlet.waves[side], self._gauntlet.conditions.fresh
        ordered: list[Sequence[Member]] = []
        for wave in waves:
            effects = {move.effect for member in wave for move in member.moves.maneuvers}
            if len({fresh(effect) for effect in effects if effect} - {0}) > 1:
                ordered.append(wave)
            else:
                ordered.append(sorted(wave, key=lambda member: self._member_key(member, state)))
        return ordered

    def _member_key(self, member: Member, state: State) -> tuple[Any, ...]:
        is_present = member in self._gauntlet.present(state).members
        return self._figures[member], _readings(member, state if is_present else None)

    def _side_key(
        self, side: Side, waves: list[Sequence[Member]], state: State
    ) -> tuple[object, ...]:
        members = [[self._member_key(member, state) for member in wave] for wave in waves]
        return members, self._gauntlet.present(state).waves[side], state.get("sees", 0) == 1 + side

    def _rules(self) -> BrawlRules:
        gauntlet, rules = self._gauntlet, self._gauntlet.rules
        waves = [gauntlet.waves[side] for side in self._sides]
        entrances = np.zeros((max(map(len, waves)), self._width + 1, FIELDS), np.int16)
        for own in waves:
            for number, wave in enumerate(own):
                for member in wave:
                    row = self._kind[member], *_readings(member, None)
                    entrances[number, self._place[member]] = row
        unhurt = [(0, each.fighter.collapses_at, each.fighter.ht) for each in self._samples]
        fading = [gauntlet.conditions.later(n) for n in range(len(gauntlet.conditions))]
        tables = _Options(gauntlet, self._samples)
        chance, points = tables.blows()
        return BrawlRules(
            entrances=entrances,
            unhurt=np.array(unhurt, np.int32),
            options=tables.options,
            menus=tables.menus,
            chance=chance,
            points=points,
            looks=tables.looks(),
            fading=np.array(fading, np.int32),
            split=self._split,
            waves=len(waves[0]),
            second_waves=len(waves[1]),
            last_turn=rules.last_turn or 0,
            rest=rules.rest,
            draw=float(rules.draw if self.first is Side.YOU else 1 - rules.draw),
        )

    def position(self, state: State) -> Array:
        bout = self._gauntlet.bout(state)
        position = np.zeros((self._width + 1, FIELDS), np.int16)
        for member in bout.members:
            position[self._place[member]] = self._kind[member], *_readings(member, state)
        clock = position[-1]
        clock[KIND], clock[TURN] = len(self._samples), state.get("turn", 1)
        for number, side in enumerate(self._sides):
            clock[WAVE + number] = bout.waves[side] + 1
            if state.get("sees", 0) == 1 + side:
                clock[SEES] = 1 + number
        return position

    def shown(self, state: State) -> dict[str, int | str]:
        words = {key: self.conditions for key in state if "condition" in key} | {"sees": LOOKS}
        return {key: words[key][n] if key in words else n for key, n in state.items()}

    def _standing(self, position: Array, side: Side) -> tuple[Member, ...]:
        wave = self._gauntlet.waves[side][position[-1, WAVE + self._sides.index(side)] - 1]
        return tuple(member for member in wave if position[self._place[member], LEFT])

    def move(self, position: Array, side: Side, plan: Array) -> Move:
        own, foes = self._standing(position, side), self._standing(position, side.other)
        numbers = {self._place[foe]: foe.number for foe in foes}
        orders = []
        for member in own:
            option, target = divmod(int(plan[self._place[member]]), PLACES)
            maneuver = member.moves.maneuvers[self.rules.options[option, MANEUVER]]
            orders.append(MemberOrder(maneuver, numbers[target] if len(foes) > 1 else 0))
        return orders[0].maneuver if len(own + foes) == 2 else Orders(tuple(orders))

    def plan(self, position: Array, side: Side, move: Move) -> Array:
        own, foes = self._standing(position, side), self._standing(position, side.other)
        plan = np.zeros(self._width, np.int32)
        for member, order in zip(own, orders_in(move), strict=True):
            row = position[self._place[member]]
            menu = 1 + row[BANK] if len(own + foes) == 2 else 0
            start, stop = self.rules.menus[row[KIND], row[CONDITION], menu]
            offered = self.rules.options[start:stop, MANEUVER].tolist()
            option = start + offered.index(member.moves.maneuvers.index(order.maneuver))
            target = next(foe for foe in foes if order.target in (0, foe.number))
            plan[self._place[member]] = option * PLACES + self._place[target]
        return plan

    def brawlers(self, side: Side) -> list[Brawler]:
        brawlers = []
        for number, wave in enumerate(self._gauntlet.waves[side], 1):
            for member in wave:
                known = member.moves
                legal = [known.in_brawl(condition) for condition in range(len(self.conditions))]
                usable = sorted(set().union(*legal))
                options = [[usable.index(place) for place in own] for own in legal]
                maneuvers: list[Move] = [known.maneuvers[place] for place in usable]
                where = number, self._place[member], self._kind[member]
                brawlers.append(Brawler(known, maneuvers, options, usable, *where))
        return brawlers

    def progress(self, start: Array, before: Array, struck: Array, weights: Floats) -> Progress:
        yours, his = (int(start[-1, WAVE + self._sides.index(side)]) - 1 for side in Side)
        standing = self._standing(start, Side.YOU) + self._standing(start, Side.FOE)
        ledger = Ledger(self._gauntlet, Bout((yours, his), standing))
        waves = before[:, -1, [WAVE + self._sides.index(side) for side in Side]] - 1
        for yours, his in np.unique(waves, axis=0).tolist():
            bout, turns = self._gauntlet.whole((yours, his)), (waves == (yours, his)).all(axis=1)
            places = [self._place[member] for member in bout.members]
            was, left = (each[turns][:, places, LEFT].T for each in (before, struck))
            full = np.array([[member.fighter.collapses_at] for member in bout.members])
            ledger.add(bout, weights[turns], was > 0, left > 0, full - left)
        return ledger.progress()


def _figures(member: Member) -> tuple[object, ...]:
    """All that the rules read of a fighter, but for his wounds."""
    fighter = member.fighter
    maneuvers = tuple((m.attack, m.defense, m.effect) for m in member.moves.maneuvers)
    stats = fighter.skill, fighter.tactical, fighter.weapon, fighter.armor, fighter.st, fighter.ht
    return *stats, member.moves.only_named, maneuvers


def _readings(member: Member, state: State | None) -> tuple[int, int, int, int]:
    """LEFT, HT_LEFT, CONDITION and BANK in a state, or else as he steps in."""
    body = member.body
    state = body.stepped_in({}) if state is None else state
    if not body.stands(state):
        return 0, 0, 0, 0
    st_lost, ht_lost = body.lost(state)
    left = member.fighter.collapses_at - st_lost - ht_lost
    # Where no blow can be forced onto HT, the total alone matters.
    ht_left = member.fighter.ht - ht_lost if member.body.apart else min(member.fighter.ht, left)
    bank = state.get(key_of(member.side, 1, "bank"), 0)
    return left, ht_left, state.get(member.moves.condition_key, 0), bank


class _Options:
    """What each kind of fighter may play, and the tables that his options point into.

    A blow depends only on the striker's attack and effect and the victim's defense and effect, and
    the look only on each one's level and points spent. So those parts of a maneuver are numbered
    apart, and the tables stay small.
    """

    def __init__(self, gauntlet: Scoreboard, samples: Sequence[Member]) -> None:
        self._rules, self._samples = gauntlet.rules, samples
        # By kind and condition: a maneuver for each of its strikes, guards and claims.
        self._strikes, self._guards, self._claims = _Parts(), _Parts(), _Parts()
        conditions = gauntlet.conditions
        banks = 1 + max(member.moves.bank_limit for member in samples)
        self.menus = np.zeros((len(samples), len(conditions), 1 + banks, 2), np.int32)
        blocks, count = [], 0
        for kind, member in enumerate(samples):
            for number, condition in enumerate(conditions):
                if number != (fresh := conditions.fresh(condition.effect.name)):
                    self.menus[kind, number] = self.menus[kind, fresh]  # only its turns left differ
                    continue
                for menu, block in enumerate(self._menus(kind, member, number)):
                    self.menus[kind, number, menu] = count, count + len(block)
                    blocks.append(block)
                    count += len(block)
        self.options = np.concatenate(blocks).astype(np.int32)

    def _menus(self, kind: int, member: Member, condition: int) -> list[Array]:
        """His options in a brawl, and then in a duel with each bank."""
        known = member.moves
        places, level = np.arange(len(known.maneuvers)), known.level_under(condition)
        slips = known.slips(places)
        attacks = [(kind, condition, move.attack, move.effect) for move in known.maneuvers]
        defenses = [(kind, condition, move.defense, move.effect) for move in known.maneuvers]
        strikes = self._strikes.add(kind, condition, attacks)
        guards = self._guards.add(kind, condition, defenses)
        claims = self._claims.add(kind, condition, [(kind, level, n) for n in slips.spent.tolist()])

        def rows(chosen: list[int], banks: turn.Amount) -> Array:
            effects = slips.effect.ht_only, slips.effect.riposte, slips.leaves
            columns = np.broadcast_arrays(strikes, guards, *effects, banks, claims, places)
            return np.transpose(columns)[chosen]

        menus = [rows(known.in_brawl(condition), 0)]
        for bank in range(known.bank_limit + 1):
            banks = turn.banked(self._rules, member.play(slips, condition, bank))
            menus.append(rows(known.affordable(level + bank), banks))
        return menus

    def _meetings(self, down: "_Parts", across: "_Parts") -> Iterator[tuple[Any, Play, Play]]:
        """The blocks of a table in which foes meet: their cells, and both plays as arrays."""
        theirs = list(across.plays(self._samples, (-1,)))
        for side, rows, play in down.plays(self._samples, (-1, 1)):
            for other_side, columns, other in theirs:
                if other_side is not side:
                    yield np.ix_(rows, columns), play, other

    def blows(self) -> tuple[Array, Array]:
        """[strike, guard]: the chance to hit, and what a hit does."""
        shape = len(self._strikes.numbers), len(self._guards.numbers)
        chance, points = np.zeros(shape), np.zeros(shape, np.int32)
        for cells, striker, victim in self._meetings(self._strikes, self._guards):
            blow = turn.blow(self._rules, striker, victim)
            chance[cells], points[cells] = blow.chance, blow.points
        return chance, points

    def looks(self) -> Array:
        """[claim, claim]: 1 if the first sees next turn, 2 if the second, and else 0."""
        looks = np.zeros((len(self._claims.numbers),) * 2, np.int32)
        for cells, first, second in self._meetings(self._claims, self._claims):
            looks[cells] = turn.look(self._rules, first, second)
        return looks


class _Parts:
    """Numbers one part of the maneuvers, and remembers a maneuver that has each."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self._examples: dict[tuple[int, int], dict[int, int]] = {}  # by kind and condition

    def add(self, kind: int, condition: int, parts: Sequence[Hashable]) -> list[int]:
        """The numbers of the parts of one fighter's maneuvers."""
        for place, part in enumerate(parts):
            if part not in self.numbers:
                self._examples.setdefault((kind, condition), {})[len(self.numbers)] = place
                self.numbers[part] = len(self.numbers)
        return [self.numbers[part] for part in parts]

    def plays(
        self, samples: Sequence[Member], shape: tuple[int, ...]
    ) -> Iterator[tuple[Side, list[int], Play]]:
        """Runs of numbers, each with its side and with a play of their maneuvers."""
        for (kind, condition), examples in self._examples.items():
            member = samples[kind]
            slips = member.moves.slips(np.reshape(list(examples.values()), shape))
            yield member.side, list(examples), member.play(slips, condition)
