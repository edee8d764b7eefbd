from typing import Any

from cli import options
from cli.reports.fight_summary import track_report
from cli.request import Request
from cli.table.blind import BlindFight
from cli.table.logbook import FIGHT, Logbook, fight_options
from cli.table.tracking import TrackedTurn


@options.command("track", FIGHT)
@fight_options
@options.all_option("List every turn in the closing summary, not just the last.")
def command(request: Request, everything: bool, **own: Any) -> None:
    """Follow a fight at the table, and advise the NPC, who is YOU.

    Enter both slips, hear what each must roll, then enter the rolls. Enter alone takes the advice,
    or lets Sizeup roll. At any prompt, type undo, hint, status, help or quit, or:

    \b
      foe takes 1 st 3 ht   split the last turn's damage another way
      damage foe 3          a wound from outside the rules
      heal you 2 ht

    With an unknown FOE, YOU is a player, who types only what he saw.

    \b
      sizeup track louie masque
      sizeup track "hard 14 st 12" sora.gcs --log duel.json
      sizeup track masque "easy 16 or hard 12-14"
      sizeup track --resume duel.json
    """
    if fight := BlindFight.open("track", request, **own):
        return fight.run(request, everything)
    book = Logbook.open("track", request, **own)

    def play() -> None:
        while True:
            TrackedTurn(book).follow()

    book.run(request, play, lambda: track_report(book.coach, book.history, book.path, everything))
