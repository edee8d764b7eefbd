"""Why not knowing the foe costs what it does."""

import numpy as np

from payoffs.contest.contest import Move
from payoffs.text.spelling import amount, listing
from solver.fights.advice import advice_at
from solver.fights.unknown.opening import leads
from solver.fights.unknown.strategy import BlindStrategy
from solver.kernels.unknown.tables import CANDIDATE, FIRST_SLOT, FITS, WIDTH, places_of

_WORTH_SAYING = 5e-4
_OFTEN = 0.1  # of his fights
_MOST = 3  # candidates who get a sentence


def reasons(play: BlindStrategy) -> list[str]:
    """Which candidates gain most from not being known, and how."""
    known = play.known
    gains = (
        known.told - np.array(play.scores)[[known.numbers.index(k) for k in range(len(known.told))]]
    )
    if gains.max() < _WORTH_SAYING:
        return ["One way of playing does as well against every candidate as knowing him would."]
    lines = []
    for k in np.argsort(-gains, kind="stable")[:_MOST].tolist():
        if gains[k] < _WORTH_SAYING:
            break
        name, gain = known.suspects[k].title, amount(gains[k])
        if (move := _disguise(play, k)) is not None:
            level = known.suspects[k].fighter.tactical
            lines.append(
                f"If he is {name}, he gains {gain} by hiding his tactical level of"
                f" {level}: his {move} could come from a weaker fighter."
            )
            continue
        best = advice_at(known.matchups[k].solved, known.starts[k]).mix
        now = play.sees is None and not best.keys() & play.advice.mix.keys()
        why = (
            f"knowing him, you would play {listing(best)}"
            if now
            else "you must allow for the others"
        )
        lines.append(f"If he is {name}, not knowing it costs you {gain}: {why}.")
    return lines


def reasons_for_slip(play: BlindStrategy, seen: Move) -> list[str]:
    """The same, among those who could have shown a slip."""
    suspects, scores, told = play.shown(seen)
    levels = [each.fighter.tactical for each in suspects]
    gains, lines = np.subtract(told, scores), []
    for k in np.argsort(-gains, kind="stable")[:_MOST].tolist():
        name, gain = suspects[k].title, amount(gains[k])
        if gains[k] >= _WORTH_SAYING:
            hides = (
                f" {seen} hides his tactical level of {levels[k]}."
                if levels[k] > min(levels)
                else ""
            )
            lines.append(f"If he is {name}, not knowing it costs you {gain}.{hides}")
    return lines or [f"Knowing more of him would gain you nothing against {seen}."]


def _disguise(play: BlindStrategy, k: int) -> Move | None:
    """A move in his best play that leaves a candidate of a lower tactical level still fitting."""
    layout, plan, first = play.known.layout, play.bounds.plan, play.opening
    joint, levels = layout.joint, [each.fighter.tactical for each in play.known.suspects]
    lower = sum(1 << n for n, level in enumerate(levels) if level < levels[k])
    firsts = joint.phases[:, FIRST_SLOT]
    column = play.his_openings[k]
    turns = [(0, layout.start, int(first.answers[column].argmax()), column)]
    often = play.arrivals[1] > _OFTEN * play.known.chances[k]
    for board, slot in np.argwhere(often & (joint.slots[:, CANDIDATE] == k)).tolist():
        phase, column = (
            int(firsts.searchsorted(slot, "right")) - 1,
            int(plan.worst.columns[board, slot, 0]),
        )
        turns.append(
            (board, phase, int(plan.play.rows[board, places_of(joint, phase, column)[0]]), column)
        )
    for board, phase, row, column in turns:
        place = np.array(row * joint.phases[phase, WIDTH] + column)
        chances, boards, slots = leads(joint, board, phase, k, place)
        way = chances.argmax()
        later = firsts.searchsorted(slots[way], "right") - 1
        if joint.phases[later, FITS] & joint.standing[boards[way]] & lower:
            return layout.columns[phase][column]
    return None
