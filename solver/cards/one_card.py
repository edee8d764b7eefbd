"""Write an NPC's card, and find what it and each of its lines is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from payoffs.contest.contest import Side
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import listing
from solver.cards.guarantee import Judge
from solver.cards.handicap import NEAR, weakened
from solver.cards.layout import Layout
from solver.cards.lines import Card, Line
from solver.cards.search import best_card
from solver.cards.wording import Wording, line_data, wording
from solver.engine.backward_induction import Solved, solve_contest
from solver.engine.response import best_response
from solver.fights.advice import beyond_tie
from solver.fights.matchup import Matchup
from solver.progress import progress
from solver.questions.old_answer import Answer, Record
from solver.questions.setup import Setup
from solver.questions.temperaments import tempered


class Temper(NamedTuple):
    """A temperament, and the best that he can do while he keeps to it."""

    name: str
    meaning: str
    solved: Solved
    cost: float


class Entry(NamedTuple):
    line: Line
    worth: float | None  # what the card loses without it; None for a usual move


@dataclass(frozen=True, eq=False, repr=False)
class NpcCard(Answer):
    matchup: Matchup
    card: Card
    entries: tuple[Entry, ...]  # in the order to read them, one kind of choice after another
    guaranteed: float  # the card's score against the best play of a foe who has read it
    ideal: Solved  # perfect play with the moves that the card may use
    target: float | None
    kept_to: Temper | None
    others: Mapping[str, Temper | str]  # every temperament, or why he cannot have it
    _columns = "line when play worth"

    @property
    def score(self) -> float:
        """By the best play, with no card."""
        return self.matchup.solved.score

    @property
    def reached(self) -> bool:
        return self.target is None or abs(self.guaranteed - self.target) <= NEAR

    @property
    def sections(self) -> dict[str, dict[int, Wording]]:
        """The numbered lines, under a heading for each kind of choice if there are several."""
        card, sections = self.card, dict[str, dict[int, Wording]]()
        several = len({line.asks for line in card.lines}) > 1
        for number, (line, _) in enumerate(self.entries, 1):
            heading = f"His {line.asks}" if several else ""
            sections.setdefault(heading, {})[number] = wording(self.matchup, card, line)
        return sections

    def records(self) -> Sequence[Record]:
        npc, foe = self.matchup.names
        shared = {"score": self.score, "guaranteed": self.guaranteed}
        numbered = (pair for said in self.sections.values() for pair in said.items())
        records: list[Record] = [
            {"line": number, "choose": line.asks, "when": own.when, "play": own.play}
            | {"worth": worth, **shared, "npc": npc, "foe": foe}
            for (number, own), (line, worth) in zip(numbered, self.entries, strict=True)
        ]
        return records + [
            {"temperament": name, "cost": _temper_data(name, found)["cost"]}
            for name, found in self.others.items()
        ]

    def _gist(self) -> str:
        return f"{self.matchup.title}: this card guarantees {self.guaranteed:.4f}."

    def _figures(self) -> Record:
        matchup, card = self.matchup, self.card
        return {
            "score": self.score,
            "guaranteed": self.guaranteed,
            "lines": [line_data(matchup, card, n) | {"worth": worth} for n, worth in self.entries],
            "temperament": self.kept_to and _temper_data(self.kept_to.name, self.kept_to),
            "target": self.target,
            "reached": None if self.target is None else self.reached,
            "temperaments": [_temper_data(*pair) for pair in self.others.items()],
            **matchup.facts,
        }


def temper(matchup: Matchup, name: str) -> Temper:
    game, referee, solved = matchup.game, matchup.referee, matchup.solved
    kept = solve_contest(tempered(game, referee, solved.contest, Side.YOU, name), solved.engine)
    cost = solved.score - kept.score
    return Temper(name, game.temperaments[name], kept, beyond_tie(cost))


def every_temper(matchup: Matchup) -> dict[str, Temper | str]:
    """Each temperament, or why this fighter cannot have it."""
    found: dict[str, Temper | str] = {}
    with progress("Trying temperaments", len(matchup.game.temperaments)) as advance:
        for name in matchup.game.temperaments:
            try:
                found[name] = temper(matchup, name)
            except SizeupError as error:
                found[name] = error.flagged
            advance(1)
    return found


def write_card(
    setup: Setup, matchup: Matchup, room: int, target: float | None, name: str | None, every: bool
) -> NpcCard:
    solved, kept_to = matchup.solved, temper(matchup, name) if name else None
    contest, ideal = solved.contest, kept_to.solved if kept_to else solved
    layout = Layout(contest, ideal.contest)
    if (needed := len(layout.blank_card().lines)) > room:
        raise SizeupError(
            f"it takes {needed} lines to give every {listing(layout.kinds, 'and')} a move."
            f" Ask for --lines {needed} or more."
        )
    judge = Judge(layout)
    card = best_card(judge, ideal, room)
    if target is not None:
        card = weakened(judge, card, target, room)
    entries = [
        Entry(line, judge.score(card) - judge.score(card.rewritten(line, None)))
        for line in card.optional
    ] + [Entry(line, None) for line in card.usual]
    entries.sort(key=lambda entry: entry.line.asks)
    guaranteed = best_response(contest, layout.strategy(card), engine=solved.engine).score
    others = every_temper(matchup) if every else {}
    setup.note(*(problem for problem in others.values() if isinstance(problem, str)))
    return NpcCard(matchup, card, tuple(entries), guaranteed, ideal, target, kept_to, others)


def _temper_data(name: str, found: Temper | str) -> dict[str, object]:
    if isinstance(found, str):
        return {"name": name, "meaning": None, "score": None, "cost": None, "problem": found}
    figures = {"score": found.solved.score, "cost": found.cost}
    return {"name": name, "meaning": found.meaning, **figures, "problem": None}
