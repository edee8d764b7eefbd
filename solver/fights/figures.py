"""Scores and costs, as sentences and tables show them."""

from payoffs.text.spelling import percent


def score_text(score: float, one_turn: bool = False) -> str:
    """A score as a percentage, or for one turn as damage."""
    return f"{round(score, 2) + 0.0:+.2f}" if one_turn else percent(score)


def amount(difference: float, one_turn: bool = False) -> str:
    """A cost or a gain, which is often far smaller than a score."""
    if difference <= 0:
        return "nothing"
    if one_turn:
        return f"{difference:.2f}" if difference >= 0.005 else "<0.01"
    return percent(difference, 1 if difference >= 0.01 else 2)
