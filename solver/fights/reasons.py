"""Why the advice is what it is.

The figures are the solution's, and the rule's words come from the rule system's commentary.
"""

from collections.abc import Collection, Sequence
from typing import TypedDict

import numpy as np

from payoffs.contest.contest import Floats, Move, Position, Side
from payoffs.positions.position import FightPosition, Moves
from payoffs.positions.words import position_text
from payoffs.system.state import State
from payoffs.text.spelling import amount, listing, percent, score_text
from solver.fights.advice import TIE, Counters, Option, advice_at, counters, ways
from solver.fights.matchup import Matchup
from solver.matrix.tie_rule import best as best_of

SLIGHT = 0.00005
"""A cost under this reads "<0.01%"."""
_FELT = 0.001  # the least cost that is worth pointing to
_LIKELIEST = 200  # positions in which a stake is looked for
_NOTICED = 0.005  # the least difference between two chances that is worth a sentence
_PARTS = 4  # of a mix, that get a sentence each


class Stake(TypedDict):
    """Where a choice that hardly matters now will come to matter."""

    when: str  # "when you have taken 18 damage"
    maneuver: str
    cost: float


def why_advice(matchup: Matchup, start: Position) -> list[str]:
    """The reasons for the advice in a position, or for each way that a coin can fall there."""
    solved, lines = matchup.solved, []
    places = [way.position for way in ways(solved.contest, start)]
    choices = [place for place in places if any(solved.contest.turns[place.phase].asks)]
    for position in choices if len(places) > 1 else places:
        yours, his = (solved.strategy(side).mix(position) for side in Side)
        lines += _Choice(matchup, position, yours, his).sentences()
    coin = [(matchup.state_at(position), solved.value(position)) for position in places]
    return lines + _rule_reasons(matchup, start, coin if len(coin) > 1 else [])


def why_reply(matchup: Matchup, position: Position, seen: Move | None) -> list[str]:
    """The reasons for the reply to the move that was seen, or else to the foe's best."""
    contest, found = matchup.contest, counters(matchup.solved, position)
    answer = next((reply for reply in found.replies if reply.seen == seen), None)
    reply = answer or next(r for r in found.replies if r.score <= found.score + TIE)
    yours, his = (
        np.array([option == move for option in contest.options(side, position.phase)], dtype=float)
        for side, move in zip(Side, (reply.reply, reply.seen), strict=True)
    )
    shown = matchup.referee.moves[Side.FOE].brief(reply.seen)
    lines = [] if answer else [f"Your foe does best to show {shown}."]
    lines += _Choice(matchup, position, yours, his).sentences()
    if not answer:
        lines.append(_why_look(matchup, position, found))
    return lines + _rule_reasons(matchup, position, [])


def why_options(position: FightPosition, options: Sequence[Option]) -> list[str]:
    """What the first option gains over the obvious move, where only their costs are known."""
    costs, best = {option.maneuver: option.cost for option in options}, options[0].maneuver
    obvious, called = position.referee.commentary.obvious(position.state, list(costs))
    brief = position.referee.moves[Side.YOU].brief
    if not obvious or best in obvious:
        dearer = next((option for option in options if option.cost), None)
        if dearer is None:
            return []
        name = f"{brief(best)}, {called}," if obvious else brief(best)
        return [f"{name} gains {amount(dearer.cost)} over {brief(dearer.maneuver)}."]
    plain = min(obvious, key=costs.__getitem__)
    gains = f"gains {amount(costs[plain])} over" if costs[plain] else "scores the same as"
    return [f"{brief(best)} {gains} {called}, {brief(plain)}."]


def _rule_reasons(
    matchup: Matchup, position: Position, coin: Sequence[tuple[State, float]]
) -> list[str]:
    words = matchup.referee.commentary
    return words.reasons(matchup.state_at(position), coin, whole=not matchup.one_turn)


def _why_look(matchup: Matchup, position: Position, found: Counters) -> str:
    if found.look_worth:
        worth = amount(found.look_worth, matchup.one_turn)
        return f"The look is worth {worth} because no one move of yours is safe from all of his."
    moves = matchup.contest.options(Side.YOU, position.phase)
    safe = np.flatnonzero(matchup.solved.matrix(position).min(axis=1) >= found.score - TIE)
    blind = matchup.referee.moves[Side.YOU].brief(moves[safe[0]]) if len(safe) else "a mix"
    return (
        f"The look adds nothing against a foe who plays well: even blind, {blind} is sure of"
        f" {score_text(found.score, matchup.one_turn)}."
    )


def slight(runners_up: Sequence[Option]) -> list[Move]:
    """The first runners-up, as far as they cost too little to show, even if they are expected."""
    moves = []
    for option in runners_up:
        if (option.score - option.if_expected if option.risky else option.cost) >= SLIGHT:
            break
        moves.append(option.maneuver)
    return moves


def next_stake(matchup: Matchup, moves: Collection[Move]) -> Stake | None:
    """The likely position in which one of these moves loses most, weighed by how often it comes."""
    solved, odds = matchup.solved, matchup.odds
    likeliest = np.argsort(-odds.visits, kind="stable")[:_LIKELIEST]
    boards, phases = (np.asarray(part)[likeliest] for part in odds.positions)
    contest, found, most = solved.contest, None, 0.0
    for phase in np.unique(phases).tolist():
        options = contest.options(Side.YOU, phase)
        if not (rows := [n for n, move in enumerate(options) if move in moves]):
            continue
        here = boards[phases == phase]
        matrices = solved.matrices(phase, here)
        if contest.turns[phase].sees is Side.FOE:
            scores = matrices.min(axis=2)
        else:
            his = solved.strategy(Side.FOE).choices(phase, here).mixes
            scores = np.einsum("brc,bc->br", matrices, his)
        costs = scores.max(axis=1, keepdims=True) - scores[:, rows]
        losses = np.where(costs >= _FELT, costs, 0) * odds.visits[likeliest][phases == phase, None]
        board, row = np.unravel_index(losses.argmax(), losses.shape)
        if losses[board, row] > most:
            most = losses[board, row]
            when = position_text(contest, Position(int(here[board]), phase))
            found = Stake(
                when=when, maneuver=str(options[rows[row]]), cost=float(costs[board, row])
            )
    return found


class _Choice:
    """YOU's choice in one position, against the foe's mix or, if he sees, his best answer."""

    def __init__(self, matchup: Matchup, position: Position, yours: Floats, his: Floats) -> None:
        self.matchup, self.position, self.yours, self.his = matchup, position, yours, his
        self.contest, self.words = matchup.contest, matchup.referee.commentary
        self.turn, self.state = self.contest.turns[position.phase], matchup.state_at(position)
        self.moves, self.answers = (self.contest.options(side, position.phase) for side in Side)
        # The same as a sentence calls them.
        self.mine = [matchup.referee.moves[Side.YOU].brief(move) for move in self.moves]
        self.theirs = [matchup.referee.moves[Side.FOE].brief(move) for move in self.answers]
        self.matrix, self.whole = matchup.solved.matrix(position), not matchup.one_turn
        self.seen = self.turn.sees is Side.FOE
        self.scores = self.matrix.min(axis=1) if self.seen else self.matrix @ his
        self.played = [int(n) for n in np.argsort(-yours, kind="stable") if yours[n]]
        self.mixed = len(self.played) > 1
        self.score = float(self.scores[self.played[0]])

    def sentences(self) -> list[str]:
        """What the choice gains, what its mix guards against, and what holding back buys."""
        if len(self.moves) == 1:
            return [f"You have no choice here: {self.mine[0]} is all that you can do."]
        obvious, called = self.words.obvious(self.state, self.moves)
        rows = [self.moves.index(move) for move in obvious]
        plain = max(rows, key=lambda n: (self.yours[n], self.scores.round(9)[n]), default=None)
        best = next((row for row in self.played if row != plain), self.played[0])
        rival: int | None
        if plain is not None and plain not in self.played:
            rival, lines = plain, [self._gain(best, plain, called)]
        elif self.mixed:
            rival, lines = next(n for n in (plain, *self.played) if n not in (None, best)), []
        else:
            rival = self._runner_up()
            lines = [self._lead(best, rival, called if best == plain else "")]
        if self.mixed:
            lines += self._guards(plain, called)
        other = None if rival is None else self._pair(rival)
        lines += self.words.contrast(self.state, self._pair(best), other, whole=self.whole)
        if self.whole and rival is not None:
            lines += self._ends(best, rival)
        if self.whole:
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
        chances: Floats = np.eye(1, len(self.answers), self._reply(row))[0]
        return chances

    def _reply(self, row: int) -> int:
        """The foe's answer to a move that he sees, or expects."""
        return int(self.matchup.solved.replies(self.position, Side.FOE)[row])

    def _pair(self, row: int) -> Moves:
        return self.moves[row], self.answers[self._against(row).argmax()]

    def _runner_up(self) -> int | None:
        """The best of the moves that cost enough to show, or else of those that cost anything."""
        for least in (SLIGHT, TIE):
            if len(worse := np.flatnonzero(self.scores < self.score - least)):
                return int(worse[best_of([self.scores[worse]])])
        return None

    def _gain(self, best: int, plain: int, called: str) -> str:
        """The advice beside the obvious move, where that is not part of it."""
        mine, other = "The mix" if self.mixed else self.mine[best], self.mine[plain]
        if (gain := self.score - self.scores[plain]) > TIE:
            figures = self._score(self.score), self._score(self.scores[plain])
            both = f": {figures[0]} against {figures[1]}" if figures[0] != figures[1] else ""
            return f"{mine} gains {self._amount(gain)} over {called}, {other}{both}."
        level = f"{mine} scores the same as {called}, {other}"
        if self.turn.sees is None and (risk := self.score - self.matrix[plain].min()) > TIE:
            answer = self.theirs[self._reply(plain)]
            return (
                f"{level}, but is safer: a foe who expects {other} answers {answer}, which costs"
                f" you {self._amount(risk)}."
            )
        return f"{level}: either will do."

    def _lead(self, best: int, rival: int | None, called: str) -> str:
        """The advice beside the next best move."""
        mine = f"{self.mine[best]}, {called}," if called else self.mine[best]
        if rival is None:
            return f"{mine} is as good as any: every move scores the same against best play."
        near = [n for n in np.argsort(-self.scores.round(12), kind="stable") if n != best]
        near = [n for n in near if self.scores[n] > self.scores[rival] + TIE]
        gain = f"gains {self._amount(self.score - self.scores[rival])} over"
        if not near:
            return f"{mine} {gain} the next best, {self.mine[rival]}."
        names = listing((self.mine[n] for n in near), "and", most=2)
        well = "as well" if self.scores[near[-1]] >= self.score - TIE else "about as well"
        do = "do" if len(near) > 1 else "does"
        return f"{mine} {gain} {self.mine[rival]}; {names} {do} {well} as {self.mine[best]}."

    def _guards(self, plain: int | None, called: str) -> list[str]:
        """What the foe would do if each part were left out, and the rest kept their ratios."""
        sole = next((row for row in self.played if row == plain), self.played[0])
        name = f"{called}, {self.mine[sole]}," if sole == plain else self.mine[sole]
        lines = [
            f"Let the dice pick: if you always play {name} he answers"
            f" {self.theirs[self._reply(sole)]}, which costs you"
            f" {self._amount(self.score - self.matrix[sole].min())}."
        ]
        if len(self.played) == 2:  # leaving one out is always playing the other
            lines = [f"Let the dice pick, so that he cannot count on {name.rstrip(',')}."]
        for row in self.played[:_PARTS]:
            rest = self.yours.copy()
            rest[row] = 0
            scores = rest @ self.matrix / rest.sum()
            if (loss := self.score - scores.min()) > TIE:
                answer = self.theirs[best_of([-scores])]
                lines.append(
                    f"Your {self.mine[row]} guards against his {answer}: leave it out of the mix,"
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
                    f" {self.mine[best]}, and {percent(other, exact=True)} with"
                    f" {self.mine[rival]}."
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
            his, otherwise = (
                sum(self._looks(self._later(n), Side.FOE).values()) for n in (row, rival)
            )
            if otherwise - his >= _NOTICED:
                lines.append(
                    f"He gets the look {percent(his, 0, exact=True)} of the time after {move}, and"
                    f" {percent(round(otherwise, 12), 0, exact=True)} after {self.mine[rival]}."
                )
        lines = lines or [f"{move} holds points back, but gets no look against his best play."]
        return lines + self._sequel(later)

    def _later(self, row: int) -> dict[Position, float]:
        """The positions that a move can lead to, with their chances."""
        later: dict[Position, float] = {}
        for chance, board, phase in self._onward(row):
            if board < self.contest.boards:
                position = self.contest.entered(board, int(phase))
                later[position] = later.get(position, 0.0) + chance
        return later

    def _looks(self, later: dict[Position, float], side: Side) -> dict[Position, float]:
        """Those of them in which a side has the look."""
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
