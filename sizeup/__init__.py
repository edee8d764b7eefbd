"""Sizeup from Python: one function for each command that answers a question.

Each takes fighters as text or values, and the command's options as keywords. Its answer is frozen,
and `to_dict()` gives what `--json` prints.

>>> import sizeup
>>> sizeup.advise("masque", "louie").mix
{Maneuver(6, 0): 1.0}
"""

from sizeup import _shadow  # noqa: F401

# isort: split
from payoffs import Campaign, Effect, Fighter, Maneuver, Rules, Side, SizeupError
from payoffs.system.lineup import Lineup
from solver.cards.card import card
from solver.design.audit import audit
from solver.design.build import build
from solver.design.dominated import dominated
from solver.design.price import price
from solver.design.tune import tune
from solver.questions.advise import advise
from solver.questions.counter import counter
from solver.questions.exploit import exploit
from solver.questions.matrix import matrix
from solver.questions.options import show_keywords
from solver.questions.resolve import resolve
from solver.questions.verify import verify
from solver.rosters.bracket import bracket
from solver.rosters.match import match
from solver.rosters.roster import roster

__all__ = [
    "Campaign",
    "Effect",
    "Fighter",
    "Lineup",
    "Maneuver",
    "Rules",
    "Side",
    "SizeupError",
    "advise",
    "audit",
    "bracket",
    "build",
    "card",
    "counter",
    "dominated",
    "exploit",
    "match",
    "matrix",
    "price",
    "resolve",
    "roster",
    "tune",
    "verify",
]

for _name in __all__:
    if _name.islower():
        show_keywords(globals()[_name])
