"""The strip of replies, for when he has the look."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from payoffs.contest.contest import Floats
from solver.cards.boxes import best_box
from solver.cards.edits import Editor
from solver.cards.lines import (
    BOUND_TOLL,
    MOST_CONDITIONS,
    MOST_REPLIES,
    Box,
    Card,
    CardReply,
    Line,
)

_FENCES = 3  # such as a full bank, tried as the strip's condition


def restripped(editor: Editor, card: Card) -> Iterator[Card]:
    """The card with no strip, and with the best that can be found."""
    bare, sketch, layout = replace(card, strip=None), editor.sketch, editor.layout
    yield bare
    blind = np.zeros(sketch.payoffs.shape[1:], dtype=sketch.payoffs.dtype)
    for line in reversed(bare.lines):
        np.copyto(blind, sketch.against(line.play), where=sketch.fits(line))
    for asks in layout.kinds:
        looking = sketch.reaching(asks, ()) & sketch.looks
        if not looking.any():
            continue
        boxes = [(), *_fences(editor, asks, blind), *([card.strip.box] if card.strip else [])]
        strips = [
            s for box in dict.fromkeys(boxes) if (s := _strip(editor, bare, asks, box, blind))
        ]
        for strip in strips:
            yield editor.trimmed(replace(bare, strip=strip), strip)


def _fences(editor: Editor, asks: str, blind: Floats) -> list[Box]:
    """Where the moves that would make the best replies can be played."""
    sketch, layout = editor.sketch, editor.layout
    places = np.flatnonzero(sketch.reaching(asks, ()) & sketch.looks)
    threats = blind[:, places].argmin(axis=0)
    gains = (sketch.payoffs[:, threats, places] - blind[threats, places]).clip(0)
    gains *= layout.allowed[sketch.phases[places]].T
    moves = np.argsort(-gains.sum(axis=1), kind="stable")[:_FENCES].tolist()
    return [layout.box(fence) for move in moves if (fence := layout.fence(asks, move)) is not None]


def _strip(editor: Editor, bare: Card, asks: str, box: Box, blind: Floats) -> Line | None:
    """CardReply first the moves that hurt most, since the foe will show whichever is left."""
    sketch, layout = editor.sketch, editor.layout
    strip = Line(asks, box, replies=(CardReply(0, 0),))
    places = np.flatnonzero(sketch.fits(strip))
    moves = np.flatnonzero(layout.open_moves(bare, strip))
    if not (len(places) and len(moves)):
        return None
    payoffs, now = sketch.payoffs[moves].take(places, axis=2), blind.take(places, axis=1)
    ideal = payoffs.max(axis=0).min(axis=0)
    short = (ideal - payoffs).clip(0).sum(axis=2)  # [reply, seen]
    saved = (ideal - now).clip(0).sum(axis=1) - short.min(axis=0)
    before, answers, top, best = now.min(axis=0), [], 0.0, None
    for seen in np.argsort(-saved, kind="stable")[:MOST_REPLIES].tolist():
        reply = int(short[:, seen].argmin())
        now[seen] = payoffs[reply, seen]
        answers.append(CardReply(seen, int(moves[reply])))
        strip = strip._replace(replies=tuple(sorted(answers)))
        gains = (now.min(axis=0) - before).astype(float)[None]
        row, ranges = best_box(
            sketch.readings[places],
            layout.sizes,
            gains,
            layout.ranges(box)[None],
            np.zeros(1),
            BOUND_TOLL,
            MOST_CONDITIONS - 1,
        )
        if row < 0:
            continue
        found = strip._replace(box=layout.box(ranges))
        if (gain := float(gains[0] @ sketch.fits(found)[places]) - found.toll) > top:
            top, best = gain, found
    return best
