"""A fight that is solved exactly: every position, by backward induction."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from payoffs.contest.contest import Move, Position, Side
from payoffs.positions.position import FightPosition
from payoffs.system.state import Progress
from payoffs.text.errors import OptionName, SizeupError
from solver.fights.advice import Advice, Counters, Mix, Reply, advice_at, as_mix, counters, ways
from solver.fights.checks import Checks, check_solution
from solver.fights.fight import Fight, Forecast, Score
from solver.fights.matchup import Matchup, chances_of, odds_by_ending
from solver.fights.reasons import Stake, next_stake, why_advice, why_reply


@dataclass(eq=False)
class ExactFight(Fight):
    """Nothing is built or solved until it is asked for."""

    _matchups: list[Matchup] = field(default_factory=list, init=False, repr=False)

    def against_each(self, position: FightPosition) -> list[Matchup]:
        return [self.solved(position)]

    def solved(self, position: FightPosition) -> Matchup:
        for matchup in self._matchups:
            if matchup.state == position.state:
                return matchup
        matchup = Matchup(self.game, position.referee, position.state, self.one_turn, self.engine)
        self._matchups.append(matchup)
        return matchup

    def find(self, position: FightPosition) -> tuple[Matchup, Position]:
        """Tables that hold a position, and its place in them."""
        for matchup in () if self.one_turn else self._matchups:
            with suppress(SizeupError):
                place = matchup.contest.locate(position.state)
                if matchup.contest.holds(place):
                    return matchup, place
        # No play from an earlier position leads here, as when the GM has stepped in.
        matchup = self.solved(position)
        return matchup, matchup.contest.start

    def score(self, position: FightPosition, seen: Move | None = None) -> Score:
        if position.ending:
            return Score(position.ending.worth)
        if seen is not None:
            return Score(self.reply(position, seen).score)
        matchup, place = self.find(position)
        return Score(matchup.solved.value(place))

    def forecast(self, position: FightPosition) -> Forecast:
        matchup = self.solved(position)
        odds, over_by, progress = matchup.odds, {}, Progress([], [], 0.0, [])
        if not self.one_turn:
            progress = matchup.referee.progress(matchup.contest, odds)
            if ends := position.referee.commentary.milestones(position.state):
                over = odds.over_by(max(ends.values())).tolist()
                over_by = {end: over[turns - 1] for end, turns in ends.items()}
        return Forecast(
            Score(matchup.solved.score),
            chances_of(odds),
            odds_by_ending(odds),
            progress,
            matchup.solved.gap,
            matchup.contest.shown(matchup.contest.start),
            odds.endless,
            over_by,
        )

    def ways(self, position: FightPosition) -> list[tuple[float, FightPosition]]:
        matchup, place = self.find(position)
        found = ways(matchup.contest, place)
        if found[0].position == place:
            return [(1.0, position)]
        return [(chance, replace(position, state=matchup.state_at(at))) for chance, at in found]

    def advice(self, position: FightPosition) -> Advice:
        matchup, place = self.find(position)
        return advice_at(matchup.solved, place)

    def counters(self, position: FightPosition) -> Counters:
        matchup, place = self.find(position)
        return counters(matchup.solved, place)

    def reply(self, position: FightPosition, seen: Move) -> Reply:
        matchup, place = self.find(position)
        if seen not in matchup.contest.options(Side.FOE, place.phase):
            raise SizeupError(
                OptionName("objective", "damage"),
                f" leaves out {seen}: it counts only the maneuvers that spend every point, and"
                " named ones.",
            )
        return super().reply(position, seen)

    def foe_mix(self, position: FightPosition, seen: Move | None, seed: int) -> Mix:
        matchup, place = self.find(position)
        yours, his = (matchup.contest.options(side, place.phase) for side in Side)
        play = matchup.solved.strategy(Side.FOE)
        return as_mix(
            his, play.mix(place) if seen is None else play.reply(place, yours.index(seen))
        )

    def reasons(self, position: FightPosition) -> list[str]:
        return why_advice(*self.find(position))

    def reply_reasons(self, position: FightPosition, seen: Move | None) -> list[str]:
        return why_reply(*self.find(position), seen)

    def stake(self, position: FightPosition, moves: Collection[Move]) -> Stake | None:
        return None if self.one_turn else next_stake(self.solved(position), moves)

    def check(
        self, position: FightPosition, fights: int | None, seed: int, no_limit: bool
    ) -> Checks:
        return check_solution(self.solved(position), fights, seed, no_limit)
