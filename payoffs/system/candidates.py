"""A foe who is one of several, and what a rule system must say of what YOU sees of him."""

import re
from typing import NamedTuple

from payoffs.contest.contest import Ints

RANGE = re.compile(r"(?<![\d.])(\d{1,6})(?:-| - )(\d{1,6})(?![\d.])")
OR = re.compile(r"((?<![^\s,;])or(?![^\s,;]))", re.IGNORECASE)


class Sights(NamedTuple):
    """What YOU sees of each outcome of one candidate's Contest, beside the moves and the phase."""

    way: Ints  # [outcome]: who hit, from 0 to 3
    event: Ints  # [outcome]: the damage, by a numbering that all the candidates share
    after: Ints  # as Contest.after, for those events
