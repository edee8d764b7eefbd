"""Advice in a live fight against an unknown foe, and a hidden foe to spar with."""

import random

from payoffs.contest.contest import Move, Side
from payoffs.contest.dice import thrown
from payoffs.files.blind_log import BlindLog
from payoffs.notation.seen_turn import SeenTurn
from solver.fights.advice import Mix
from solver.fights.coach import Grade
from solver.fights.unknown.clues import Clues, as_seen
from solver.fights.unknown.field import Known
from solver.fights.unknown.outlook import BlindOutlook


class BlindCoach:
    """Each turn is solved afresh, for those who still fit and their chances by then."""

    def __init__(self, known: Known) -> None:
        self._known = known
        self._latest: tuple[Clues, BlindOutlook] | None = None
        self._grades: dict[tuple[SeenTurn, ...], Grade] = {}

    def outlook(self, clues: Clues) -> BlindOutlook:
        if self._latest is None or self._latest[0] is not clues:
            self._latest = clues, BlindOutlook(clues.settled()[0], self._known)
        return self._latest[1]

    def pick(self, log: BlindLog, seen: Move | None) -> Move:
        """The hidden foe's move. `seen` is YOU's slip, if he has the look."""
        his = self.outlook(log.clues).foe_play(log.clues.suspects.index(log.hidden), seen)
        return drawn(his, log.luck("foe"))

    def play(self, log: BlindLog, yours: Move) -> SeenTurn:
        """Fight one turn against the hidden foe."""
        seen = yours if self.outlook(log.clues).sees is Side.FOE else None
        (_, referee, state, *_), moves = log.hidden, (yours, self.pick(log, seen))
        turn = as_seen(referee, moves, referee.play(state, moves, thrown(log.luck("dice"))))
        self._grade(log.clues, turn)
        return turn

    def grades(self, log: BlindLog) -> list[Grade]:
        """One for each turn, by what could be known at the time."""
        return [self._grade(*pair) for pair in zip(log.steps, log.clues.turns, strict=False)]

    def _grade(self, clues: Clues, turn: SeenTurn) -> Grade:
        if (key := (*clues.turns, turn)) not in self._grades:
            outlook = self.outlook(clues)
            best, options = outlook.advice.mix, outlook.advice.options
            if outlook.sees is Side.YOU:
                reply = next(r for r in outlook.counters.replies if str(r.seen) == turn.foe_slip)
                best, options = outlook.answer(reply.seen), reply.options
            self._grades[key] = Grade(
                next(o for o in options if str(o.maneuver) == turn.slip), best
            )
        return self._grades[key]


def drawn(mix: Mix, luck: random.Random) -> Move:
    return luck.choices(list(mix), list(mix.values()))[0]
