"""`sizeup solve`: best play in a matrix from a file."""

from fractions import Fraction
from typing import Any

import click

from cli import options, parsing
from cli.output.report import Block, Headline, Table, note
from cli.request import Request
from payoffs.files.matrices.readings import BLOCKS, COMMAS, LABELS
from payoffs.text.spelling import counted, listing, percent
from solver.questions.options import SolvingOptions
from solver.questions.solve import Figure, SolvedMatrix, StruckOut, fraction_text, mix_text, solve

_MOVES = 5  # of each side, that fit one screen
_NAMED = 3  # moves in a sentence
_LONGEST_FRACTION = 21


@options.command("solve", SolvingOptions)
@click.argument("file", type=click.Path(readable=False))
@click.option("--exact", is_flag=True, help="Give exact fractions.")
@click.option(
    "--labels",
    type=parsing.Word(LABELS),
    default="auto",
    help="Which edges of a CSV have names. Default: tell from the file.",
)
@click.option(
    "--blocks",
    type=parsing.Word(BLOCKS),
    default="auto",
    help="Of two matrices: solve the first, take one for each player, or join them.",
)
@click.option(
    "--comma",
    type=parsing.Word(COMMAS),
    default="auto",
    help="What the comma in a cell such as 60,40 is.",
)
@click.option("--skip", metavar="LABEL", multiple=True, help="Leave out this row or column.")
@click.option("--keep", metavar="LABEL", multiple=True, help="This row or column is a move.")
@options.all_option("Show every move of a large matrix, and long fractions.")
def command(request: Request, file: str, everything: bool, **own: Any) -> None:
    """Solve a two-player zero-sum or constant-sum matrix, from CSV or Gambit's .nfg.

    Payoffs are the row player's, who wants them high. A table pasted from Markdown,
    NumPy, pandas, R or MATLAB will do too.

    \b
      sizeup solve game.csv
      sizeup solve game.nfg --exact
      sizeup solve prices.csv --labels both --json
    """
    answer = request.ask(solve, file, **own)
    for line in answer.notes:
        note(line)
    request.answer(answer, _report(answer, everything))


def _report(answer: SolvedMatrix, everything: bool) -> list[Block]:
    value = f"{answer.value:.{answer.digits}g}"
    if answer.exact and _fits(answer.exact["value"], everything):
        whole = fraction_text(answer.exact["value"])
        value = f"{whole} ({value})" if "/" in whole else whole
    blocks: list[Block] = [Headline(f"Value {value}, to the row player.")]
    if answer.sees:
        blocks.append(f"The {answer.sees} player sees the other's move, and then replies.")
    blocks += [_table(answer, side, everything) for side in ("row", "column")]
    if answer.iterated is not None:
        blocks += _striking_out(answer, answer.iterated, everything)
    elif not answer.sees:
        blocks.append("Dominance is slow to judge in a matrix this large: --no-limit does it.")
    if exact := answer.exact:
        figures = [exact["value"], *exact["row_mix"], *exact["column_mix"]]
        figures += [*exact["row_costs"], *exact["column_costs"]]
        if not all(_fits(figure, everything) for figure in figures):
            blocks.append("Long fractions are rounded here: --all and --json give them whole.")
    return blocks


def _fits(figure: Fraction, everything: bool) -> bool:
    return everything or len(fraction_text(figure)) <= _LONGEST_FRACTION


def _table(answer: SolvedMatrix, side: str, everything: bool) -> Table:
    """One player's moves, those that he plays most first."""
    figures: Any = answer.exact or vars(answer)
    mix, costs = figures[f"{side}_mix"], figures[f"{side}_costs"]
    names, risky = getattr(answer, f"{side}s"), getattr(answer, f"{side}_risky")
    verdicts = getattr(answer, f"{side}_dominance")

    def shown(figure: Figure, rounded: str) -> str:
        if isinstance(figure, Fraction) and _fits(figure, everything):
            return fraction_text(figure)
        return rounded

    def line(move: int) -> list[str]:
        chance = shown(mix[move], percent(float(mix[move]), exact=True)) if mix[move] else ""
        remark = "loses if expected" if risky[move] else ""
        if verdicts and (by := verdicts[move]["by"]):
            better = mix_text(by) if everything or len(by) <= _NAMED else f"a mix of {len(by)}"
            remark = f"{verdicts[move]['kind']}ly dominated by {better}"
        return [names[move], chance, shown(costs[move], f"{float(costs[move]):.4g}"), remark]

    order = sorted(range(len(mix)), key=lambda move: (-round(float(mix[move]), 9), costs[move]))
    if everything or len(order) <= _MOVES + 1:
        lines = [line(move) for move in order]
    else:
        rest = float(sum(mix[move] for move in order[_MOVES:]))
        more = [f"{len(order) - _MOVES:,} more with --all", percent(rest) if rest else "", "", ""]
        lines = [*map(line, order[:_MOVES]), more]
    width = 4 if any(line[3] for line in lines) else 3
    heads = [side.title(), "Play", "Costs", "Note"]
    return Table(heads[:width], [line[:width] for line in lines], "lrrl"[:width])


def _striking_out(
    answer: SolvedMatrix, iterated: dict[str, list[StruckOut]], everything: bool
) -> list[Block]:
    """What is left when dominated moves are struck out, round after round."""

    def kept(kind: str, names: list[str], struck: set[str]) -> str:
        moves = [name for name in names if name not in struck]
        few = everything or len(moves) <= _NAMED
        return listing(moves, "and") if few else counted(len(moves), kind)

    def left(rounds: list[StruckOut]) -> str:
        rows = kept("row", answer.rows, {name for each in rounds for name in each["rows"]})
        struck = {name for each in rounds for name in each["columns"]}
        return f"{rows} against {kept('column', answer.columns, struck)}"

    strict, weak = iterated["strict"], iterated["weak"]
    if not weak:
        return ["No move is dominated."]
    blocks: list[Block] = []
    if strict:
        rounds = counted(len(strict), "round")
        blocks.append(f"Striking out strictly dominated moves ({rounds}) leaves {left(strict)}.")
    if not strict or left(weak) != left(strict):
        which = "weakly dominated ones too" if strict else "weakly dominated moves"
        blocks.append(f"Striking out {which} ({counted(len(weak), 'round')}) leaves {left(weak)}.")
    return blocks
