"""Rules in, a Contest out. This package builds payoffs and solves nothing.

Start at `game`, which joins the rest. Below it, each floor imports only those after it:
`positions`, `files`, the rule systems `gurps` and `traveller`, `notation`, `system`, `contest` and
`text`.
"""

from payoffs.contest.builder import Choice, build_contest
from payoffs.contest.contest import Contest, Ending, Side
from payoffs.files.campaign import Campaign
from payoffs.game import Game, fight
from payoffs.gurps.effects import Effect
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Maneuver
from payoffs.gurps.rules import Rules
from payoffs.text.errors import SizeupError

__all__ = [
    "Campaign",
    "Choice",
    "Contest",
    "Effect",
    "Ending",
    "Fighter",
    "Game",
    "Maneuver",
    "Rules",
    "Side",
    "SizeupError",
    "build_contest",
    "fight",
]
