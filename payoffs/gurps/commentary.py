"""A tactical contest in words."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np

from payoffs.contest.contest import Move, Side
from payoffs.gurps import contrast, resolution
from payoffs.gurps.conditions import UNHAMPERED, Condition
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.repertoire import Maneuvers
from payoffs.gurps.resolution import SEERS, Blow, Phase, Slips
from payoffs.gurps.scoreboards import Force, Scoreboard
from payoffs.system.commentary import Commentary, Pair
from payoffs.system.state import Played, State
from payoffs.text.spelling import counted, percent


class TacticalCommentary(Commentary):
    def __init__(self, sides: tuple[Maneuvers, Maneuvers], scoreboard: Scoreboard) -> None:
        self.sides, self.scoreboard, self.rules = sides, scoreboard, scoreboard.rules
        self.fighters, self.points = [side.fighter for side in sides], scoreboard.points

    def calls(self, state: State, moves: tuple[Move, Move]) -> list[str]:
        lines = []
        for side, blow in zip(Side, self._blows(state, moves), strict=True):
            needs = "cannot hit"
            if rolls := resolution.hitting_rolls(self.rules, blow.skill):
                chance = percent(float(blow.chance), 0)
                needs = f"needs {rolls[-1]} or less ({chance}) to do {blow.points}"
            risk = f"; a miss costs {blow.riposte}" if blow.riposte else ""
            lines.append(f"{self._slip(side, moves[side], blow)}, {needs}{risk}.")
        return lines

    def outcome(self, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
        blows = self._blows(state, moves)
        lines = [f"{self.fighters[s].title} {_result(s, blows, played)}." for s in Side]
        return lines + self._aftermath(state, moves, played)

    def tell(self, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
        blows = self._blows(state, moves)
        lines = [
            f"{self._slip(side, moves[side], blow)}, effective skill {blow.skill},"
            f" {_result(side, blows, played)}."
            for side, blow in zip(Side, blows, strict=True)
        ]
        return lines + self._aftermath(state, moves, played)

    def _blows(self, state: State, moves: tuple[Move, Move]) -> list[Blow]:
        return resolution.pair_at(self.rules, self.fighters, moves, state)

    def _slip(self, side: Side, move: Move, blow: Blow) -> str:
        fighter = self.fighters[side]
        modifier = int(blow.skill) - fighter.skill
        signed = f"{modifier:+}" if modifier else "0"
        return f"{fighter.title} plays {self.sides[side].label(move)}: modifier {signed}"

    def _aftermath(self, state: State, moves: tuple[Move, Move], played: Played) -> list[str]:
        lines = self.scoreboard.aftermath(state, played.state)
        for side, known in zip(Side if played.ending is None else (), self.sides, strict=False):
            was, now = known.condition(state), known.condition(played.state)
            struck = cast(Maneuver, moves[side.other]).effect == now.effect
            if now.effect and struck and played.facts[side.other]["hit"]:
                lines.append(f"{known.owner} suffers {now.effect}.")
            elif was.effect and not now.effect:
                lines.append(f"{known.owner} recovers from {was.effect}.")
        return lines

    def describe(self, state: State) -> str:
        running = state.get("turn", 0) <= (self.rules.last_turn or 0)
        parts = [
            (self.scoreboard.clock(state) if running else "") + self.scoreboard.standing(state)
        ]
        phase = Phase.of(state)
        for known, bank in zip(self.sides, phase.banks, strict=True):
            if bank:
                parts.append(f"{known.owner} has {bank} banked.")
            if (condition := known.condition(state)).effect:
                parts.append(f"{known.owner} is under {condition.meaning}.")
        if (seer := SEERS[phase.sees]) is not None:
            parts.append(f"{self.fighters[seer].title} has the look.")
        return " ".join(parts)

    def _force(self, state: State, moves: Pair, side: Side) -> Force:
        known, victim = self.sides[side], self.fighters[side.other]
        slips = Slips.of(known.maneuvers, self.rules)
        other = Slips.of([cast(Maneuver, moves[side.other])], self.rules)

        def hardest(condition: Condition, bank: int) -> list[int]:
            blow = resolution.blow(self.rules, known.fighter, slips, victim, other, condition)
            afforded = slips.spent <= condition.level(known.level) + bank
            return [int(part[afforded].max(initial=0)) for part in (blow.points, blow.to_ht)]

        condition = known.condition(state)
        now = hardest(condition, Phase.of(state).banks[side])
        later = hardest(UNHAMPERED if condition.left else condition, 0)
        return Force(now[0], later[0], now[1], later[1])

    def cause(self, state: State, moves: tuple[Move, Move]) -> str:
        yours, his = (percent(float(b.chance), 0, exact=True) for b in self._blows(state, moves))
        reason = self.scoreboard.cause(state, *(self._force(state, moves, side) for side in Side))
        return f"{reason}; this turn your roll succeeds {yours} of the time and your foe's {his}."

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        return contrast.all_out({move: [cast(Maneuver, move)] for move in moves})

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        own = contrast.Clash(mine, self._blows(state, mine))
        rival = contrast.Clash(other, self._blows(state, other)) if other else None
        clashes = [clash for clash in (own, rival) if clash]
        lines = [contrast.dice(clash, self.scoreboard) for clash in clashes]
        lines += [contrast.netted(clashes)] * self.scoreboard.nets
        lines += contrast.effect(self.rules, mine[Side.YOU], whole)
        for side in Side if whole else ():
            # A bank makes the next hit larger than the rest, so a plain count would be wrong.
            if not any(self._banked(state, pair[side], side) for pair in (mine, other or mine)):
                force = self._force(state, mine, side)
                count = contrast.Threshold(self.scoreboard, state, side, force)
                lines += (count.denied if side else count.kept)(own, rival)
        return lines

    def _banked(self, state: State, move: Move, side: Side) -> int:
        known, bank = self.sides[side], Phase.of(state).banks[side]
        level, spent = known.level_at(state), np.array(known.spent(cast(Maneuver, move)))
        return int(resolution.banked(self.rules, level, bank, spent, known.bank_limit))

    def savings(self, state: State, move: Move) -> list[str]:
        kept = self._banked(state, move, Side.YOU)
        return [f"{move} leaves {counted(kept, 'point')} in your bank for next turn."] * (kept > 0)

    def remarks(self, state: State) -> list[str]:
        return self.scoreboard.remarks()

    def milestones(self, state: State) -> Mapping[str, int]:
        return self.scoreboard.milestones(state)


def _result(side: Side, blows: list[Blow], played: Played) -> str:
    """`rolls 7 and hits for 4`."""
    facts, blow = played.facts[side], blows[side]
    if not facts["hit"]:
        return f"rolls {facts['roll']} and misses" + (
            f", into a riposte for {blow.riposte}" if blow.riposte else ""
        )
    netted = played.facts[side.other]["hit"] and facts["dealt"] != blow.points
    return f"rolls {facts['roll']} and hits for {blow.points}" + (
        f", net {facts['dealt']}" if netted else ""
    )
