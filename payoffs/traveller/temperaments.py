"""Which moves each temperament likes. These are ours; the page has none."""

from collections.abc import Sequence

from payoffs.traveller.techniques import Technique

MEANINGS = {
    "berserker": "throws only his heaviest blows, and defends the simplest way",
    "cautious": "never risks more than 1 imbalance, and turns blows fully aside",
    "tactician": "feints or fells a steady foe, and defends to unbalance him",
    "show-off": "scorns any move with a DF under 2",
}


def suits(temperament: str, move: Technique, options: Sequence[Technique], steady: bool) -> bool:
    """`options` are all that he could play now. A `steady` foe is upright, free and balanced."""
    if temperament == "berserker":
        if move.attacks:
            return move.dv == max(option.dv for option in options)
        return move.df == min(option.df for option in options)
    if temperament == "cautious":
        return move.bal <= 1 and not move.share
    if temperament == "tactician":
        upsets = bool(move.knockdown or move.imbalance or move.hold or move.abal)
        return upsets or (move.attacks and not steady)
    return move.df >= 2
