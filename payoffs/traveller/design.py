"""The MegaTraveller rules, as the lab sees them."""

from collections.abc import Mapping
from itertools import combinations
from typing import cast

from payoffs.contest.contest import Move
from payoffs.system.design import ArtsPair, Changes, Design
from payoffs.system.referee import Combatant
from payoffs.system.settings import Settings
from payoffs.traveller.design_builds import TravellerPointBuy, read_stat
from payoffs.traveller.design_table import MovePrices, TableEditor
from payoffs.traveller.fighter import UNTRAINED, Art, Traveller
from payoffs.traveller.rules import CONTEST, TravellerRules
from payoffs.traveller.techniques import NEVER, Technique

_DUEL_SKILL = 2
_SKILLS = range(7)
_FAIR_COIN = 4
_DIALS = {
    "blows": ("declared", "secret"),
    "block-share": ("0.25",),
    "feint-imbalance": ("8",),
    "prone-bonus": ("4",),
}


class TravellerDesign(Design):
    # Gutshot needs a pistol, and Pen needs armor to matter.
    standard = (("skill 2 pistol", "skill 2 pistol"), ("skill 3 pistol", "skill 2 armor 1"))

    def __init__(
        self, rules: Settings, techniques: Mapping[str, Technique], arts: Mapping[str, Art]
    ) -> None:
        self.rules = cast(TravellerRules, rules)
        self.fair = self.rules.draw == 0.5 and self.rules.lead_on == _FAIR_COIN
        self._moves = {name: move.under(self.rules) for name, move in techniques.items()}
        self._arts = [art for art in arts.values() if art != UNTRAINED]
        self.arts = tuple(art.name for art in self._arts)
        self.prices = MovePrices(self.rules, self._moves)
        self.point_buy = TravellerPointBuy(self.rules, self._moves, self._arts)
        self.editor = TableEditor(self.rules, self._moves)

    def dx(self, given: object) -> int:
        return read_stat(given, "--dx", "dex")

    def duels(self, dx: int) -> list[ArtsPair]:
        """The campaign's arts, at equal skill."""
        students = {art.name: Traveller(skill=_DUEL_SKILL, dex=dx, art=art) for art in self._arts}
        return [
            ArtsPair(_DUEL_SKILL, (a, b), (students[a], students[b]), (self.rules, a, b))
            for a, b in combinations(students, 2)
        ]

    def dials(self) -> list[Changes]:
        now = self.rules.written(CONTEST)
        return [
            *({"to-hit-penalty": str(self.rules.to_hit_penalty + step)} for step in (-1, 1)),
            *({key: word} for key in _DIALS for word in _DIALS[key] if word != now[key]),
        ]

    def ladder(self) -> tuple[Settings, list[Combatant]]:
        return self.rules, [Traveller(skill=skill) for skill in _SKILLS]

    def all_out(self, fighter: Combatant) -> Move:
        usable = (m for m in self._moves.values() if not cast(Traveller, fighter).lacks(m))
        return max((m for m in usable if m.attacks and m.stand != NEVER), key=lambda m: m.dv).name
