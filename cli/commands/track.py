"""`sizeup track`: its options and its closing summary, which `spar` and `serve` share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import click

from cli import options
from cli.output.advice import learned_blocks
from cli.output.phrases import amount, chances_in, mix_words, rules_line, score_words
from cli.output.report import Block, Headline, Table, Verbatim, by_sentence
from cli.request import Request
from cli.table.terminal import Terminal, wounds_table
from payoffs.text.shell import command_line
from payoffs.text.spelling import counted, listing
from solver.fights.playthrough import Playthrough
from solver.questions.track import PlayOptions, Summary, open_playthrough, summary

_ROWS = 12


def fight_options(command: options.F) -> options.F:
    """YOU and FOE, which a resumed fight does without, and the options of a logged fight."""
    log = "Keep the log here, or go on with it. Default: a new file in this folder."
    resume = "Go on with the fight in this log. It needs no fighters or rules."
    for option in (
        options.fights_option,
        options.seed_option,
        click.option("--resume", type=click.Path(), metavar="FILE", help=resume),
        click.option("--log", type=click.Path(), metavar="FILE", help=log),
        options.fighter_argument("foe", required=False),
        options.fighter_argument("you", required=False),
    ):
        command = option(command)
    return command


@options.command("track", PlayOptions)
@fight_options
@options.all_option("List every turn in the closing summary, not just the last.")
def command(
    request: Request, you: str | None, foe: str | None, everything: bool, **own: Any
) -> None:
    """Follow a fight at the table, and advise the NPC, who is YOU.

    Enter both slips, hear what each must roll, then enter the rolls. Enter alone takes the advice,
    repeats a hero's last slip, or lets Sizeup roll. A side's whole turn fits on one line:
    "6/0 at sora; 3/1 at mei". At any prompt, type undo, hint, status, help or quit, or:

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
    play_at_prompt(request, request.ask(open_playthrough, "track", you, foe, **own), everything)


def play_at_prompt(request: Request, play: Playthrough, everything: bool) -> None:
    """Play until the fight or the input ends, or Ctrl-C, and then show the closing summary."""
    terminal = Terminal(play, aside=request.format is not None)
    try:
        terminal.run()
    except KeyboardInterrupt:
        terminal.close()
        show_summary(request, play, everything)
        raise
    finally:
        terminal.close()
    show_summary(request, play, everything)


def show_summary(request: Request, play: Playthrough, everything: bool) -> None:
    """Print how the fight went. Close the Playthrough first, so that its log is settled."""
    found = summary(play)
    request.answer(found, _report(found, everything))


def _report(found: Summary, everything: bool) -> list[Block]:
    length = counted(math.ceil(found.length), found.unit)
    if found.ending:
        first, last = f"{found.outcome} It took {length}.", f"The log is {found.log}."
    else:
        when = (
            f"in {found.unit} {math.ceil(found.length)}" if found.length % 1 else f"after {length}"
        )
        score = score_words(found.score, found.interval, bool(found.foes))
        first = f"Stopped {when}, with {found.names[0]} to score {score}."
        resume = command_line("sizeup", found.command, "--resume", str(found.log))
        last = Verbatim(f"Go on with: {resume}")
    blocks: list[Block] = [Headline(first)]
    blocks += (
        [wounds_table(found.fighters)] if len(found.fighters) > 2 else by_sentence([found.standing])
    )
    blocks += (
        [f"He was {found.revealed_as}."] if found.revealed else by_sentence(learned_blocks(found))
    )
    if found.given_away is None:
        blocks += _turns(found, everything)
    else:
        blocks += _grades(found.played, found.given_away, everything)
    if found.outside:
        told = [
            f"{each['told']} (after #{each['after_turn']})"
            if each["after_turn"]
            else f"{each['told']} (at the start)"
            for each in found.outside
        ]
        blocks.append(f"Outside the rules: {listing(told, 'and', None if everything else 3)}.")
    blocks.append(last if found.log else "Nothing was played, so no log is kept.")
    return blocks + rules_line(found)


def _turns(found: Summary, everything: bool) -> list[Block]:
    """The last turns, without any coins."""
    keys = ("turn", "slip", "dealt", "foe_slip", "foe_dealt")
    rows = [[str(turn[key]) for key in keys] for turn in found.played if turn["length"]]
    if not everything and len(rows) > _ROWS:
        rows = [["", f"{len(rows) - _ROWS} more with --all", "", "", ""], *rows[-_ROWS:]]
    you, foe = found.names if len(found.fighters) == 2 and not found.foes else ("You", "Foe")
    return [Table(["#", you, "Did", foe, "Did"], rows, "rlrlr")] if rows else []


def _grades(
    played: Sequence[Mapping[str, Any]], given_away: float, everything: bool
) -> list[Block]:
    """What the choices of a sparring match gave away, and the costliest of them."""
    graded = [turn for turn in played if turn["best"]]
    if not graded:
        return []
    total = "nothing"
    if faults := sum(turn["cost"] > 0 for turn in graded):
        total = f"{amount(given_away)} on {faults} of them"
    blocks: list[Block] = [f"You made {counted(len(graded), 'choice')}, and gave away {total}."]
    if any(turn["estimated"] for turn in graded):
        blocks.append("Costs marked 'about' are estimates: that brawl was too large to solve.")
    costliest = sorted(graded, key=lambda turn: -turn["cost"])[: None if everything else _ROWS]
    rows = []
    for turn in sorted(costliest, key=lambda turn: turn["turn"]):
        cost = "nothing, unless expected" if turn["risky"] else amount(turn["cost"])
        if turn["estimated"]:
            cost = f"about {cost}"
        best = chances_in(turn["best"])
        if turn["estimated"]:  # a side's whole mix is too long for a cell
            best = {next(iter(best)): 1.0}
        better = mix_words(best, turn["labels"]) if turn["cost"] or turn["risky"] else ""
        rows.append([str(turn["turn"]), turn["slip"], turn["foe_slip"], cost, better])
    table = Table(["#", "You", "Foe", "Gave away", "Better"], rows, "r")
    return [*blocks, table.and_more(len(graded) - len(rows))]
