"""Cards as one HTML file, which also runs their fights."""

import json
import re
import zlib
from collections.abc import Sequence

from cli.output.pages import page
from cli.output.phrases import rules_line
from cli.reports.card import cards_of, costs, footnotes, preface
from cli.table.card_numbers import Numbers, deflated
from cli.table.card_tables import fight_data
from payoffs.files.log import Log, log_document
from payoffs.game import Game, SideFields
from payoffs.system.lineup import lineup_of
from payoffs.system.referee import Combatant
from payoffs.system.rulebook import Fields
from payoffs.text.spelling import fold
from solver.cards.atlas import atlas_of
from solver.cards.evening import Evening
from solver.cards.one_card import NpcCard
from solver.cards.rolls import Rolls, rolls_of
from solver.fights.history import History
from solver.fights.matchup import Matchup
from solver.pool import run_all
from solver.progress import progress

_ROOM = 1_800_000  # characters of tables, shared among the fights, so that a page is under 2 MB
_MOST_SHARES = 24  # with more fights than this, the page grows
_FEWEST_BOARDS = 64
_KEY = {
    r"\d/\d": "4/2 is 4 points on attack and 2 on defense.",
    r"\d/\d.*; ": "A side's moves go member by member.",
    r"\d/\d.* at \d": '"At 2" aims at #2.',
}


def card_page(found: NpcCard | Evening) -> str:
    cards = cards_of(found)
    npcs, foes = (found.npcs, found.foes) if isinstance(found, Evening) else ((), ("",))
    fights = _fights(cards)
    paired = [fight.data | {"pair": divmod(n, len(foes))} for n, fight in enumerate(fights)]
    return page(
        "card.html",
        title=cards[0].matchup.title if len(cards) == 1 else "The evening's fights",
        npcs=npcs,
        foes=foes,
        key=_key(cards),
        sheets=[_sheet(npc) for npc in cards],
        data={"fights": _packed(paired), "numbers": [fight.numbers for fight in fights]},
    )


class _Fight:
    """One fight's tables, with best play for at most so many boards."""

    def __init__(self, npc: NpcCard, rolls: Rolls, most_boards: int | None = None) -> None:
        atlas, stored = atlas_of(npc.ideal, most_boards), Numbers()
        stem = re.sub(r"[\W_]+", "-", fold(" ".join(name[:30] for name in npc.matchup.names)))
        self.boards = len(atlas.boards)
        self.data, self.numbers = fight_data(npc, rolls, atlas, stored), stored.text()
        self.data |= {"log": _log(npc.matchup), "file": f"track-{stem}".rstrip("-") + ".json"}
        text = _packed(self.data) + self.numbers
        self.data["stamp"], self.size = zlib.crc32(text.encode()), len(text)


def _fights(cards: Sequence[NpcCard]) -> list[_Fight]:
    """The rules are always whole. The largest fights give up best play until all have room."""
    fights, room = [], _ROOM * max(1, len(cards) / _MOST_SHARES)
    dice = run_all("Following the dice", rolls_of, [npc.matchup for npc in cards])
    with progress("Making the page", len(cards)) as advance:
        for npc, rolls in zip(cards, dice, strict=True):
            fights.append(_Fight(npc, rolls))
            advance(1)
    tried = [fight.boards for fight in fights]
    while sum(fight.size for fight in fights) > room and max(tried) > _FEWEST_BOARDS:
        roomy = (n for n, boards in enumerate(tried) if boards > _FEWEST_BOARDS)
        n = max(roomy, key=lambda n: fights[n].size)
        tried[n] = max(_FEWEST_BOARDS, tried[n] // 3)
        fewer = _Fight(cards[n], dice[n], tried[n])
        fights[n] = min(fights[n], fewer, key=lambda fight: fight.size)  # whole may pack better
    return fights


def _packed(data: object) -> str:
    return deflated(json.dumps(data, separators=(",", ":")).encode())


def _log(matchup: Matchup) -> dict[str, object]:
    """The log of the fight before its first turn."""
    game, contest = matchup.game, matchup.contest
    you, foe = (_side(game, side) for side in matchup.referee.fighters)
    start = contest.shown(contest.start) if matchup.standing else {}
    return log_document(Log("track", History.begin(game, (you, foe), start, seed=0)))


def _side(game: Game, side: Combatant) -> SideFields:
    def fields(fighter: Combatant) -> Fields:
        name = {"name": fighter.title} if fighter.title != fighter.text else {}
        return {**game.written(fighter.text).fields, **name}

    waves = [list(map(fields, wave)) for wave in lineup_of(side).waves]
    return waves if sum(map(len, waves)) > 1 else waves[0][0]


def _key(cards: Sequence[NpcCard]) -> list[str]:
    """How to read the kinds of move that these fights have."""
    moves = "\n".join(str(m) for npc in cards for own in npc.matchup.contest.moves for m in own)
    return [meaning for pattern, meaning in _KEY.items() if re.search(pattern, moves)]


def _sheet(npc: NpcCard) -> dict[str, object]:
    prices = [
        f"{name}: {score if score != '-' else cost}{f', costs {cost}' * (score != '-')}."
        for table in costs(npc)
        for name, score, cost in table.rows
    ]
    return {
        "title": npc.matchup.title,
        "preface": preface(npc),
        "sections": npc.sections,
        "notes": [*_key([npc]), *footnotes(npc), *prices, *rules_line(npc.matchup.game)],
    }
