"""The offline page: one HTML file that holds some cards, and runs their fights from tables."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from cli.output.pages import page
from cli.table.packed_fight import packed_best_play, packed_rules
from payoffs.files.log import Log, log_document
from payoffs.text.spelling import fold
from solver.cards.play_tables import best_play
from solver.engine.backward_induction import Solved
from solver.engine.strategy import FixedStrategy
from solver.fights.matchup import Matchup

ROOM = 1_900_000
"""Characters of tables and cards that the fights of a page share, so that it stays under 2 MB."""

_MOST_SHARES = 24  # with more fights than this, the page grows
_SHEET = 15_000  # about the characters of one printed card
_FEWEST_BOARDS = 64  # best play is kept for so many, however little room the rules leave


class PackedFight(NamedTuple):
    """One fight, before the page's room is shared out."""

    data: dict[str, object]  # as fight-offline.js finds it, but for its tables
    rules: str
    best: str  # best play, for as many boards as its share has room for
    fullest: str  # and for all, in case the others leave room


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
    """All that fight-offline.js needs of one fight, `among` so many that share the page's `room`.

    `ideal` is best play, within any `temperament`. `line_numbers` has the line of the card that
    each of its plans is, or 0. With `by_card` the NPC starts on the card. The rules and the card
    are always whole, and best play is kept for as many boards as there is room for.
    """
    rules = packed_rules(fight, card, line_numbers)
    room = room // min(among, _MOST_SHARES) - len(rules) - _SHEET
    play = best_play(ideal)
    best = fullest = packed_best_play(play, ideal.contest.boards)
    while len(best) > room and len(play.boards) > _FEWEST_BOARDS:
        fitting = int(0.7 * len(play.boards) * room / len(best))  # a part packs less well
        play = best_play(ideal, max(_FEWEST_BOARDS, fitting))
        best = packed_best_play(play, ideal.contest.boards)
    names = " ".join(side.title[:30] for side in fight.referee.fighters)
    data = {
        "byCard": by_card,
        "bestName": f"Best {temperament} play" if temperament else "Best play",
        "log": _opening_log(fight),
        "file": re.sub(r"[\W_]+", "-", f"track {fold(names)}").rstrip("-") + ".json",
    }
    return PackedFight(data, rules, best, fullest)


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
    """
    room -= len(sheets) + sum(len(fight.rules) + len(fight.best) for fight in fights if fight)
    data: list[dict[str, object] | None] = []
    for fight in fights:
        if fight is None:
            data.append(None)
            continue
        best = fight.fullest if len(fight.fullest) - len(fight.best) <= room else fight.best
        room -= len(best) - len(fight.best)
        stamp = zlib.crc32((fight.rules + best).encode())  # stored entries suit only these tables
        data.append(fight.data | {"packed": [fight.rules, best], "stamp": stamp})
    offline = {"fights": data, "sheets": sheets, "npcs": npcs, "foes": foes}
    return page("fight.html", title=title, nonce="", offline=offline)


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
