"""Why not knowing the foe costs what it does."""

from typing import cast

import numpy as np

from payoffs.contest.contest import Move
from payoffs.text.spelling import listing, percent
from solver.fights.advice import advice_at
from solver.fights.unknown.opening import leads
from solver.fights.unknown.outlook import BlindOutlook
from solver.fights.why import why_advice
from solver.kernels.unknown.tables import CANDIDATE, FIRST_SLOT, FITS, WIDTH, places_of

_WORTH_SAYING = 5e-4
_OFTEN = 0.1  # of his fights
_MOST = 3  # candidates who get a sentence


def reasons(outlook: BlindOutlook) -> list[str]:
    field = outlook.field
    if outlook.alone:
        return why_advice(field.matchups[0])
    gains = (
        field.told
        - np.array(outlook.scores)[[field.numbers.index(k) for k in range(len(field.told))]]
    )
    if gains.max() < _WORTH_SAYING:
        return ["One way of playing does as well against every candidate as knowing him would."]
    lines = []
    for k in np.argsort(-gains, kind="stable")[:_MOST].tolist():
        if gains[k] < _WORTH_SAYING:
            break
        name, gain = field.suspects[k].title, _gain(gains[k])
        if (move := _disguise(outlook, k)) is not None:
            lines.append(
                f"If he is {name}, he gains {gain} by hiding his tactical level of"
                f" {_level(outlook, k)}: his {move} could come from a weaker fighter."
            )
            continue
        best = advice_at(field.matchups[k].solved, field.starts[k]).mix
        now = outlook.sees is None and not best.keys() & outlook.advice.mix.keys()
        why = (
            f"knowing him, you would play {listing(best)}"
            if now
            else "you must allow for the others"
        )
        lines.append(f"If he is {name}, not knowing it costs you {gain}: {why}.")
    return lines


def reasons_for_slip(outlook: BlindOutlook, seen: Move) -> list[str]:
    """Only those who could have shown it matter now."""
    clues, scores, told = outlook.shown(seen)
    levels = [cast(int, each.candidate.fighter.facts["tactical"]) for each in clues.suspects]
    gains, lines = np.subtract(told, scores), []
    for k in np.argsort(-gains, kind="stable")[:_MOST].tolist():
        name, gain = clues.suspects[k].title, _gain(gains[k])
        if gains[k] >= _WORTH_SAYING:
            hides = f" {seen} hides his tactical level of {levels[k]}." * (levels[k] > min(levels))
            lines.append(f"If he is {name}, not knowing it costs you {gain}.{hides}")
    return lines or [f"Knowing more of him would gain you nothing against {seen}."]


def _gain(gain: float) -> str:
    return percent(gain, 1 if gain >= 0.01 else 2)


def _level(outlook: BlindOutlook, k: int) -> int:
    return cast(int, outlook.field.suspects[k].candidate.fighter.facts["tactical"])


def _disguise(outlook: BlindOutlook, k: int) -> Move | None:
    """A move in his best play that leaves a candidate of a lower tactical level still fitting."""
    layout, plan, first = outlook.field.layout, outlook.bounds.plan, outlook.opening
    joint, count = layout.joint, len(outlook.field.told)
    lower = sum(1 << n for n in range(count) if _level(outlook, n) < _level(outlook, k))
    firsts = joint.phases[:, FIRST_SLOT]
    column = int(first.against[k].round(12).argmin())
    turns = [(0, layout.start, int(first.answers[column].argmax()), column)]
    often = outlook.arrivals[1] > _OFTEN * outlook.field.chances[k]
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
