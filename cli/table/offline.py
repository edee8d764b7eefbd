"""The offline page: one HTML file that holds some cards, and runs their fights from tables."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from cli.output.pages import page
from cli.table.packed_fight import Packed, packed_best_play, packed_card, packed_rules
from payoffs.files.log import Log, log_document
from payoffs.text.spelling import fold
from solver.cards.play_tables import best_play
from solver.engine.backward_induction import Solved
from solver.engine.strategy import FixedStrategy
from solver.fights.matchup import Matchup

ROOM = 1_800_000
"""Characters of tables that the fights of a page share, so that it stays under 2 MB."""

_MOST_SHARES = 24  # with more fights than this, the page grows
_FEWEST_BOARDS = 64  # best play is kept for so many, however little room the rules leave


class PackedFight(NamedTuple):
    """One fight, before the page's room is shared out."""

    data: dict[str, object]  # as fight-offline.js finds it, but for its tables
    rules: Packed
    card: Packed
    best_plays: list[Packed]  # the fullest first, and then smaller ones down to its share


def pack_fight(
    fight: Matchup,
    ideal: Solved,
    card: FixedStrategy,
    line_numbers: Sequence[int],
    *,
    by_card: bool,
    temperament: str | None,
    among: int,
    room: int = ROOM,
) -> PackedFight:
    """All that the page needs of one fight, `among` so many that share its `room`.

    `ideal` is best play, within any `temperament`. `line_numbers` has the line of the card that
    each of its plans is, or 0. With `by_card` the NPC starts on the card.
    """
    rules, lines = packed_rules(fight), packed_card(card, line_numbers)
    share = room // min(among, _MOST_SHARES)
    stem = re.sub(r"[\W_]+", "-", fold(" ".join(f.title[:30] for f in fight.referee.fighters)))
    data = {
        "byCard": by_card,
        "bestName": f"Best {temperament} play" if temperament else "Best play",
        "log": _opening_log(fight),
        "file": f"track-{stem}".rstrip("-") + ".json",
    }
    return PackedFight(data, rules, lines, _best_plays(ideal, share - _size(rules, lines)))


def offline_page(
    title: str,
    fights: Sequence[PackedFight | None],
    sheets: str,
    npcs: Sequence[str] = (),
    foes: Sequence[str] = (),
    room: int = ROOM,
) -> str:
    """The file's text. `sheets` is `printed_cards`, one for each fight; None has no tables.

    Where there are several, they are the first of the `npcs` against each of the `foes`, and so on.
    The rules and the cards are always whole. The largest fights give up best play until all fit.
    """
    packed = [fight for fight in fights if fight]
    room = room * max(len(packed), _MOST_SHARES) // _MOST_SHARES
    room -= sum(_size(fight.rules, fight.card) for fight in packed)
    choices = [list(fight.best_plays) if fight else [] for fight in fights]
    while _size(*(own[0] for own in choices if own)) > room:
        if not (shrinkable := [own for own in choices if len(own) > 1]):
            break
        max(shrinkable, key=lambda own: _size(own[0])).pop(0)
    data = [
        _with_tables(fight, own[0]) if fight else None
        for fight, own in zip(fights, choices, strict=True)
    ]
    offline = {"data": {"fights": data}, "sheets": sheets, "npcs": npcs, "foes": foes}
    return page("fight.html", title=title, nonce="", offline=offline)


def _with_tables(fight: PackedFight, best: Packed) -> dict[str, object]:
    """The stamp keeps the browser from playing stored entries again on other tables."""
    stamp = zlib.crc32("".join([*fight.rules, *best, *fight.card]).encode())
    return fight.data | {"packed": [fight.rules, best, fight.card], "stamp": stamp}


def _size(*packed: Packed) -> int:
    return sum(len(text) for texts in packed for text in texts)


def _best_plays(ideal: Solved, room: int) -> list[Packed]:
    """Best play at all boards, and then at fewer and fewer of the likeliest until it has room."""
    tried: list[Packed] = []
    most = ideal.contest.boards
    while True:
        best = best_play(ideal, most)
        packed = packed_best_play(best, ideal.contest.boards)
        if not tried or _size(packed) < _size(tried[-1]):  # the whole may pack better than a part
            tried.append(packed)
        if _size(packed) <= room or len(best.boards) <= _FEWEST_BOARDS:
            return tried
        most = max(_FEWEST_BOARDS, len(best.boards) // 3)


def _opening_log(fight: Matchup) -> dict[str, object]:
    """The log of the fight before its first turn. The page gives it a seed."""
    game, contest = fight.game, fight.contest
    you, foe = map(game.as_data, fight.referee.fighters)
    start = {}
    if fight.state != fight.referee.state():
        start = {key: gauge.shown(fight.state[key]) for key, gauge in contest.gauges.items()}
    rules = game.rules.written(game.contest)
    return log_document(
        Log("track", game.campaign, game.contest, game.role, rules, you, foe, start, 0)
    )
