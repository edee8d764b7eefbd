"""`sizeup advise`: the answer, the odds, the cause and the runners-up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import click

from cli import options
from cli.output.advice import (
    RUNNERS_UP,
    closing_blocks,
    foes_table,
    guarantee_words,
    learned_blocks,
    play_blocks,
    runners_up,
    scouting_line,
)
from cli.output.map_plot import map_plot
from cli.output.phrases import chances_in, estimate_words, mix_words, odds_text, score_text
from cli.output.report import Block, Headline, Table
from cli.request import Request
from payoffs.text.spelling import counted, listing, percent
from solver.questions.advise import Briefing, Situation, advise
from solver.questions.options import FightOptions

_MILESTONES = 6  # turns or rounds, in one line
_WAVES = 8  # that fit the screen

why_option = click.option(
    "--why", is_flag=True, help="Say what the play gains, and what in the rules makes it so."
)
played_option = click.option(
    "--played",
    "--log",
    "played",
    multiple=True,
    metavar="TURN",
    help='A turn so far, as "4/2 v 3/1: hit 4, took 3", or a log of them; repeat for more.',
)


@options.command("advise", FightOptions)
@options.you_and_foe
@options.all_option("Show every maneuver, not just the runners-up.")
@why_option
@options.plot_option("the best maneuver and the odds, over both fighters' wounds,")
@options.fights_option
@options.seed_option
@played_option
def command(
    request: Request, you: str, foe: str, everything: bool, plot: str | None, **own: Any
) -> None:
    """What should YOU play against FOE, and what are the odds?

    A fighter is a name from 'sizeup list', text such as "hard 13 st 12", or a .gcs sheet.
    A side is several: together with "and" or "2x", and in waves with "then".
    An unknown FOE is "this or that", ranges such as "hard 12-16", a folder, or "unknown".

    \b
      sizeup advise masque louie
      sizeup advise "hard 13" "easy 16 st 12" --damage 12 --foe-damage 5
      sizeup advise masque louie --rule bank=next-turn --why
      sizeup advise "hard 14" "2x easy 12 then louie" --rule rest=2
      sizeup advise masque "hard 12-14" --played "6/0 v 5/1: hit 6, took 5"
      sizeup advise anvil goldstein --contest boxing
      sizeup advise "skill 3" "skill 2" --contest traveller
    """
    found = request.ask(advise, you, foe, map=bool(plot), **own)
    if plot:
        map_plot(found).save(plot)
    request.answer(replace(found, map=None), report(found, everything))


def report(found: Briefing, everything: bool) -> list[Block]:
    blocks: list[Block] = []
    if found.estimated and found.interval:
        blocks.append(
            Headline(f"Estimate: you score {estimate_words(found.score, found.interval)}.")
        )
    for situation in found.situations:
        blocks += _answer(found, situation)
    blocks += ["", *_odds(found), *learned_blocks(found)]
    if found.standing:
        blocks.append(found.standing)
    if found.cause and found.exact:
        blocks.append(found.cause)
    blocks += [*_over_by(found, everything), *found.remarks, *_progress(found, everything)]
    for attack in found.better_attacks:
        who = "You do" if attack["side"] == "you" else "Your foe does"
        blocks.append(
            f"{who} better with '{attack['words']}' after the sheet's name: you would score"
            f" {score_text(attack['score'])}."
        )
    if found.bounded:
        blocks.append(foes_table(found.foes, everything))

    first, by_coin = found.situations[0], len(found.situations) > 1
    extras = [found.over_by, first["replies"], found.standing, found.waves, found.bounded]
    shown = RUNNERS_UP - 2 if by_coin or any(extras) else RUNNERS_UP  # to fit one screen
    title = f"Another {first['choose']}" if by_coin else "Instead"
    blocks += runners_up(found, chances_in(first["mix"]), everything, shown, title)
    return blocks + closing_blocks(found)


def _answer(found: Briefing, situation: Situation) -> list[Block]:
    """What to play in one position."""
    mix, by_coin = chances_in(situation["mix"]), len(found.situations) > 1
    labels, his = (
        found.labels["you"],
        mix_words(chances_in(situation["foe_mix"]), found.labels["foe"]),
    )
    if not situation["choose"]:
        return [Headline(f"You have no choice to make now: {mix_words(mix, labels)}.")]
    tail, notes = "", []
    if held := situation["holds_back"]:
        notes.append(f"With {listing(held)} you hold points back, to size up your foe.")
    if replies := situation["replies"]:
        tail = f" against {his}, your foe's {'best' if found.exact else 'likeliest'}"
        others = sum(reply["reply"] not in mix for reply in replies)
        rest = f"For {others} of his {len(replies)} moves another answer is better"
        notes.append(f"{rest}: see 'sizeup counter'." if others else "It answers the rest too.")
    elif situation["foe_chooses"] and found.exact and len(his) < 160:
        expect = (
            "Your foe sees it, and should answer" if situation["sees"] else "Your foe's best is"
        )
        notes.append(f"{expect} {his}.")
    lead = f"For a {situation['choose']}, " if by_coin else ""
    headline, *dice = play_blocks(mix, labels, found.members, lead, tail)
    if by_coin:  # two answers must share the screen
        notes.append(f"From there you score {score_text(situation['score'])}.")
        return [headline, " ".join([*map(str, dice), *notes])]
    return [headline, *dice, *notes]


def _odds(found: Briefing) -> list[Block]:
    score = score_text(found.score, found.one_turn)
    if found.one_turn:
        return [f"{found.title}: {score} {found.points} this turn, dealt less taken."]
    length = f"It takes {found.turns:.1f} {found.unit}s on average."
    if found.fights:
        odds = (
            f"won {percent(found.win)}, drew {percent(found.draw)} and lost {percent(found.loss)}"
        )
        return [
            f"{found.title}: in {counted(found.fights, 'fight')} with dice you {odds}. {length}"
        ]
    if found.bounded:
        return [
            f"{found.title}: you are {guarantee_words(found.score, found.foes)}.",
            f"At his best you {odds_text(found).replace(' (knock-out)', '')}.",
            scouting_line(found),
        ]
    if 1 in (found.win, found.loss):
        score = percent(found.win, exact=True)
    if found.draw and found.draw_worth is not None:
        score += f" (a draw counts {found.draw_worth * 100:g}%)"
    blocks: list[Block] = [f"{found.title}: score {score}.", f"You {odds_text(found)}. {length}"]
    if found.endless:
        share = percent(found.endless, exact=True)
        blocks.append(f"In {share} of fights nobody is ever hurt again: a draw.")
    return blocks


def _over_by(found: Briefing, everything: bool) -> list[Block]:
    """How soon a contest with a time limit is over."""
    chances = [
        (each["end_of"], percent(each["chance"], 0))
        for each in found.over_by
        if each["chance"] > 1e-12
    ]
    if len(chances) < 2:
        return []
    chances[-1] = chances[-1][0], "100%"
    if everything:
        return [Table(["By the end of", "It is over"], chances, "lr")]
    step = -(-len(chances) // _MILESTONES)
    shown = chances[::-step][::-1]
    return [f"Over by {', '.join(f'{label}: {chance}' for label, chance in shown)}."]


def _progress(found: Briefing, everything: bool) -> list[Block]:
    """For sides: who falls, and how far YOU gets through the waves."""
    if not (found.waves and found.your_waves and found.falls):
        return []
    yours = [fall for fall in found.falls if fall["side"] == "you"]
    party, most = len(yours) > 1, None if everything else _WAVES
    blocks: list[Block] = []
    if party and found.drops is not None and found.drops < 1:
        likeliest = max(yours, key=lambda fall: fall["chance"])
        blocks.append(
            f"At least one of your side drops {percent(found.drops)} of the time; the likeliest is"
            f" {likeliest['name']} ({percent(likeliest['chance'])})."
        )
    elif not party and len(found.waves) == 1 and (shape := found.waves[0]["shape"]):
        blocks.append(f"If you win, you are likely to have taken {_damage(shape)} damage.")
    if len(found.waves) > 1:
        heads, rows = ["Wave", "Reach it", "Clear it", "Damage after", "Yours down"], []
        for row, wave in zip(_wave_rows(found.waves), found.waves, strict=True):
            shape = wave["shape"]
            rows.append([*row, _damage(shape), f"{shape['down']:.1f}"] if shape else [*row, "", ""])
        width = 5 if party else 4
        blocks.append(
            Table(heads[:width], [row[:width] for row in rows], "lrrrr"[:width]).cut(most)
        )
    if len(found.your_waves) > 1:
        rows = [row[:2] for row in _wave_rows(found.your_waves)]
        blocks.append(Table(["Your wave", "Is needed"], rows, "lr").cut(most))
    return blocks


def _wave_rows(waves: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """Each wave's name, and the chances that it is reached and cleared."""
    # Only the waves up to the present one are certain.
    present = next((n for n, wave in enumerate(waves) if wave["shape"] or wave["cleared"] < 1), 0)
    return [
        [
            f"{number + 1} {wave['title']}",
            percent(wave["reached"], exact=number <= present),
            percent(wave["cleared"], exact=number < present),
        ]
        for number, wave in enumerate(waves)
    ]


def _damage(shape: Mapping[str, Any]) -> str:
    """`9 (6 to 12)`: the middle, and the range of eight fights in ten."""
    if shape["least"] == shape["most"]:
        return str(shape["median"])
    return f"{shape['median']} ({shape['least']} to {shape['most']})"
