"""One choice explained: what it gains, what its mix guards against, what holding back buys."""

import numpy as np

from payoffs.contest.contest import Floats, Move, Position, Side
from payoffs.system.commentary import Pair
from payoffs.text.spelling import listing, percent
from solver.engine.tie_rule import surely
from solver.fights.advice import TIE, advice_at
from solver.fights.counters import counters
from solver.fights.figures import amount, score_text
from solver.fights.matchup import Matchup
from solver.fights.stakes import SLIGHT

_NOTICED = 0.005  # the least difference between two chances that is worth a sentence
_PARTS = 4  # of a mix, that get a sentence each


class Grounds:
    """YOU's choice in one position, against the foe's mix or, if he sees, his best answer."""

    def __init__(self, matchup: Matchup, position: Position, yours: Floats, his: Floats) -> None:
        self.matchup, self.position, self.yours, self.his = matchup, position, yours, his
        self.contest, self.words = matchup.contest, matchup.referee.commentary
        self.turn, self.state = self.contest.turns[position.phase], matchup.state_at(position)
        self.moves, self.answers = (self.contest.options(side, position.phase) for side in Side)
        self.matrix, self.whole = matchup.solved.matrix(position), not matchup.one_turn
        self.seen = self.turn.sees is Side.FOE
        self.scores = self.matrix.min(axis=1) if self.seen else self.matrix @ his
        self.played = [int(n) for n in np.argsort(-yours, kind="stable") if yours[n]]
        self.score = float(self.scores[self.played[0]])

    def sentences(self) -> list[str]:
        if len(self.moves) == 1:
            return [f"You have no choice here: {self.moves[0]} is all that you can do."]
        obvious, called = self.words.obvious(self.state, self.moves)
        rows = [self.moves.index(move) for move in obvious]
        plain = max(rows, key=lambda n: (self.yours[n], self.scores.round(9)[n]), default=None)
        best = next((row for row in self.played if row != plain), self.played[0])
        rival: int | None
        if plain is not None and plain not in self.played:
            rival, lines = plain, [self._gain(best, plain, called)]
        elif self.played[1:]:
            rival, lines = next(n for n in (plain, *self.played) if n not in (None, best)), []
        else:
            rival = self._runner_up()
            lines = [self._lead(best, rival, called if best == plain else "")]
        if self.played[1:]:
            lines += self._guards(plain, called)
        other = None if rival is None else self._pair(rival)
        lines += self.words.contrast(self.state, self._pair(best), other, whole=self.whole)
        if self.whole:
            lines += [] if rival is None else self._ends(best, rival)
            lines += self._held(rival)
        return lines

    def _amount(self, difference: float) -> str:
        return amount(difference, self.matchup.one_turn)

    def _score(self, score: float) -> str:
        return score_text(score, self.matchup.one_turn)

    def _against(self, row: int) -> Floats:
        """The foe's chances, when this is played."""
        if not self.seen or row in self.played:
            return self.his
        return surely(self.matrix[[row]].argmin(axis=1), len(self.answers)).ravel()

    def _pair(self, row: int) -> Pair:
        return self.moves[row], self.answers[self._against(row).argmax()]

    def _runner_up(self) -> int | None:
        """The best of the moves that cost enough to show, or else of those that cost anything."""
        for least in (SLIGHT, TIE):
            if len(worse := np.flatnonzero(self.scores < self.score - least)):
                return int(worse[self.scores[worse].round(12).argmax()])
        return None

    def _gain(self, best: int, plain: int, called: str) -> str:
        mine, other = "The mix" if self.played[1:] else self.moves[best], self.moves[plain]
        if (gain := self.score - self.scores[plain]) > TIE:
            figures = self._score(self.score), self._score(self.scores[plain])
            both = ": {} against {}".format(*figures) * (figures[0] != figures[1])
            return f"{mine} gains {self._amount(gain)} over {called}, {other}{both}."
        level = f"{mine} scores the same as {called}, {other}"
        if self.turn.sees is None and (risk := self.score - self.matrix[plain].min()) > TIE:
            answer = self.answers[self.matrix[plain].argmin()]
            return (
                f"{level}, but is safer: a foe who expects {other} answers {answer}, which costs"
                f" you {self._amount(risk)}."
            )
        return f"{level}: either will do."

    def _lead(self, best: int, rival: int | None, called: str) -> str:
        mine = f"{self.moves[best]}, {called}," if called else str(self.moves[best])
        if rival is None:
            return f"{mine} is as good as any: every move scores the same against best play."
        near = [n for n in np.argsort(-self.scores.round(12), kind="stable") if n != best]
        near = [n for n in near if self.scores[n] > self.scores[rival] + TIE]
        gain = f"gains {self._amount(self.score - self.scores[rival])} over"
        if not near:
            return f"{mine} {gain} the next best, {self.moves[rival]}."
        names = listing((self.moves[n] for n in near), "and", most=2)
        well = "as well" if self.scores[near[-1]] >= self.score - TIE else "about as well"
        do = "do" if near[1:] else "does"
        return f"{mine} {gain} {self.moves[rival]}; {names} {do} {well} as {self.moves[best]}."

    def _guards(self, plain: int | None, called: str) -> list[str]:
        """What the foe would do if each part were left out, and the rest kept their ratios."""
        sole = next((row for row in self.played if row == plain), self.played[0])
        name = f"{called}, {self.moves[sole]}," if sole == plain else self.moves[sole]
        lines = [
            f"Let the dice pick: if you always play {name} he answers"
            f" {self.answers[self.matrix[sole].argmin()]}, which costs you"
            f" {self._amount(self.score - self.matrix[sole].min())}."
        ]
        if len(self.played) == 2:  # leaving one out is always playing the other
            lines = [f"Let the dice pick, so that he cannot count on {str(name).rstrip(',')}."]
        for row in self.played[:_PARTS]:
            rest = self.yours.copy()
            rest[row] = 0
            scores = rest @ self.matrix / rest.sum()
            if (loss := self.score - scores.min()) > TIE:
                answer = self.answers[scores.argmin()]
                lines.append(
                    f"Your {self.moves[row]} guards against his {answer}: leave it out of the mix,"
                    f" and that answer costs you {self._amount(loss)}."
                )
        return lines

    def _onward(self, row: int) -> list[tuple[float, int, int]]:
        """Each way that the turn can go: its chance, the board or ending, and the phase."""
        outcomes, after = self.contest.outcomes, self.contest.after[self.position.board]
        his = self._against(row)
        return [
            (his[column] * outcomes.chance[n], int(after[outcomes.event[n]]), outcomes.phase[n])
            for column in np.flatnonzero(his)
            for n in outcomes.entries(self.turn.cells[row, column])
        ]

    def _ends(self, best: int, rival: int) -> list[str]:
        """Where the advised move wins on the spot more often, or loses less often."""
        boards, endings, lines = self.contest.boards, self.contest.endings, []
        for result, verb, sign in (("win", "win", 1), ("loss", "lose", -1)):
            mine, other = (
                sum(
                    chance
                    for chance, board, _ in self._onward(row)
                    if board >= boards and endings[board - boards].result == result
                )
                for row in (best, rival)
            )
            if sign * (mine - other) >= _NOTICED:
                lines.append(
                    f"You {verb} on the spot {percent(mine, exact=True)} of the time with"
                    f" {self.moves[best]}, and {percent(other, exact=True)} with"
                    f" {self.moves[rival]}."
                )
        return lines

    def _held(self, rival: int | None) -> list[str]:
        """What the likeliest move that holds back buys."""
        known, solved = self.matchup.referee.moves[Side.YOU], self.matchup.solved
        row = next((n for n in self.played if known.holds_back(self.moves[n], self.state)), None)
        if row is None:
            return []
        move, later = self.moves[row], self._later(row)
        lines, looks = self.words.savings(self.state, move), self._looks(later, Side.YOU)
        if chance := sum(looks.values()):
            worth = sum(c * counters(solved, place).look_worth for place, c in looks.items())
            often = "" if chance > 1 - TIE else f" {percent(chance, 0)} of the time"
            value = f"is worth {self._amount(worth)}" if worth > TIE else "pays only if he errs"
            lines.append(
                f"Holding back with {move} shows you his slip next turn{often}, which {value}."
            )
        if rival is not None and rival != row:
            his, else_ = (sum(self._looks(self._later(n), Side.FOE).values()) for n in (row, rival))
            if else_ - his >= _NOTICED:
                lines.append(
                    f"He gets the look {percent(his, 0, exact=True)} of the time after {move}, and"
                    f" {percent(round(else_, 12), 0, exact=True)} after {self.moves[rival]}."
                )
        lines = lines or [f"{move} holds points back, but gets no look against his best play."]
        return lines + self._sequel(later)

    def _later(self, row: int) -> dict[Position, float]:
        later: dict[Position, float] = {}
        for chance, board, phase in self._onward(row):
            if board < self.contest.boards:
                position = self.contest.entered(board, int(phase))
                later[position] = later.get(position, 0.0) + chance
        return later

    def _looks(self, later: dict[Position, float], side: Side) -> dict[Position, float]:
        return {
            p: chance for p, chance in later.items() if self.contest.turns[p.phase].sees is side
        }

    def _sequel(self, later: dict[Position, float]) -> list[str]:
        """The move that it makes possible, where the likeliest next one cannot be played now."""
        if not later:
            return []
        position = max(later, key=later.__getitem__)
        before, after = map(
            self.matchup.referee.titles, (self.state, self.matchup.state_at(position))
        )
        move: Move = next(iter(advice_at(self.matchup.solved, position).mix))
        if move in self.moves or before != after:
            return []
        return [f"The likeliest follow-up is {move}, which you cannot afford now."]
