"""An audit's figures, unrounded, for JSON and CSV."""

from solver.design.closeup import CloseUp
from solver.design.measures import Measured, Measures
from solver.design.rule_sets import Audit
from solver.questions.old_answer import mix_data

_SIDES = ("you", "foe")


def brief_data(audit: Audit) -> dict[str, object]:
    measures = dict.fromkeys(Measures._fields) if audit.stalls else audit.measures._asdict()
    return {"faults": audit.faults, **measures}


def trial_data(audit: Audit) -> dict[str, object]:
    return {"changes": audit.changes, "matches_tried": len(audit.matches), **brief_data(audit)}


def whole_data(audit: Audit) -> dict[str, object]:
    return {
        **brief_data(audit),
        "arts": audit.arts,
        "matches": [_match(each) for each in audit.matches],
        "duels": [
            {"points": d.points, "you": d.match.you.text, "foe": d.match.foe.text, "score": d.score}
            for d in audit.duels
        ],
        "close_up": audit.close_up and _close_up(audit.close_up),
    }


def _match(measured: Measured) -> dict[str, object]:
    sides = zip(_SIDES, measured.match, measured.single, measured.sides, strict=True)
    return {
        **{
            key: {
                "name": fighter.title,
                "maneuver": str(one.maneuver),
                "score": one.score,
                "sizing_up_worth": own.sizing_up_worth,
            }
            for key, fighter, one, own in sides
        },
        "score": measured.score,
        **measured.measures._asdict(),
    }


def _close_up(close: CloseUp) -> dict[str, object]:
    return {
        **{
            key: {
                "opening": mix_data(opening.mix),
                "ties": [str(move) for move in opening.ties],
                "holds_back": opening.holds_back,
                "last_blow": mix_data(close.last_blow[side]) if close.last_blow else None,
            }
            for side, (key, opening) in enumerate(zip(_SIDES, close.openings, strict=True))
        },
        "mixed_positions": close.mixed_positions,
        "toughness": [step._asdict() for step in close.toughness],
    }
