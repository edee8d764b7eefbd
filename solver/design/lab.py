"""What every study of the lab works with: a scorer that knows its rule system's design."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from payoffs.files.campaign_text import edited
from payoffs.system.design import Design, Edit
from payoffs.system.referee import Combatant
from payoffs.system.settings import Settings
from solver.rosters.scores import Pair, Scorer, Work

POINT = 0.01
"""One point of score in a hundred: the least that the lab calls a difference."""

Match = Pair[Combatant]


@dataclass(frozen=True)
class Lab(Scorer):
    @property
    def design(self) -> Design:
        game = self.game
        return game.rulebook.design(game.rules, game.contest, game.role)

    def changed(self, changes: Mapping[str, object]) -> Lab:
        return replace(self, game=self.game.changed(changes))

    def under(self, rules: Settings) -> Lab:
        return replace(self, game=replace(self.game, rules=rules))

    def edited(self, edits: Iterable[Edit]) -> Lab:
        return replace(self, game=edited(self.game, edits))

    def even_score(self, pair: Match) -> float:
        """YOU's score, averaged over both places where the place matters."""
        score = self.score(pair)
        return score if self.design.fair else (score + 1 - self.score(Pair(pair.foe, pair.you))) / 2

    def even_work(self, pair: Match) -> Work:
        """How much work `even_score` is."""
        return Work(self, pair, 1 if self.design.fair else 2)
