"""Rules in, a Contest out. This package builds payoffs and solves nothing."""

from payoffs.contest.builder import Choice, build_contest
from payoffs.contest.contest import Contest, Ending, Side
from payoffs.files.campaign import Campaign
from payoffs.game import Game
from payoffs.gurps.fighter import Fighter
from payoffs.gurps.maneuvers import Effect, Maneuver
from payoffs.gurps.referee import fight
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
