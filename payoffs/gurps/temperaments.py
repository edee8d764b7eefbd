"""Which maneuvers each temperament likes. These are ours; the text has none."""

from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.repertoire import Repertoire

MEANINGS = {
    "berserker": "never defends and never holds back",
    "cautious": "keeps at least half of his points on defense",
    "tactician": "holds back whenever he lacks the look",
    "show-off": "scorns the plain attack for named moves and effects",
}


def suits(temperament: str, known: Repertoire, maneuver: Maneuver, sees: bool) -> bool:
    holds_back = known.spent(maneuver) < known.level
    if temperament == "berserker":
        return maneuver.defense == 0 and not holds_back
    if temperament == "cautious":
        return 2 * maneuver.defense >= known.level
    if temperament == "tactician":
        return sees or holds_back
    flourish = maneuver.attack > 0 and maneuver.defense > 0
    return bool(maneuver.effect) or (flourish and (maneuver in known.names or not known.names))
