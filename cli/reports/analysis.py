"""The report of `solve`."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cli.output.report import Block, Headline, Report, Sheet, Table
from payoffs.files.matrices.matrix_file import MatrixFile
from payoffs.text.spelling import counted, listing, percent
from solver.matrix.dominance import Dominance, Round
from solver.questions.solve import Analysis, BestPlay, Figure

_MOVES = 5  # of each side, that fit one screen
_NAMED = 3  # moves in a sentence
_LONGEST_FRACTION = 21
_DIGITS = 6
_DUST = 1e-13  # of the payoffs in play: a value this small is a rounded 0


class _Player(NamedTuple):
    title: str
    names: Sequence[str]
    play: BestPlay
    traps: Sequence[Dominance]  # empty if they were not judged


def analysis_report(matrix: MatrixFile, analysis: Analysis, everything: bool) -> Report:
    traps, exact = analysis.traps, isinstance(analysis.value, Fraction)
    players = [
        _Player("row", matrix.rows, analysis.rows, traps.rows if traps else []),
        _Player("column", matrix.columns, analysis.columns, traps.columns if traps else []),
    ]
    blocks: list[Block] = [
        Headline(f"Value {_value(matrix, analysis, everything)}, to the row player.")
    ]
    blocks += [_table(player, everything) for player in players]
    if traps is None:
        blocks.append("Dominance is slow to judge in a matrix this large: --no-limit does it.")
    else:
        blocks += _iterated(matrix, traps.rounds["strict"], traps.rounds["weak"], everything)
    figures = [analysis.value, *(f for p in players for f in (*p.play.mix, *p.play.costs))]
    if exact and not everything and not all(map(_is_short, figures)):
        blocks.append("Long fractions are rounded here: --all and --json give them whole.")

    data: dict[str, object] = {
        "value": float(analysis.value),
        **{f"{p.title}_mix": [float(chance) for chance in p.play.mix] for p in players},
        "gap": analysis.gap,
        **{f"{p.title}s": list(p.names) for p in players},
        **{f"{p.title}_costs": [float(cost) for cost in p.play.costs] for p in players},
        **{f"{p.title}_dominance": _traps_data(p) for p in players},
        "iterated": traps and {k: _rounds_data(matrix, r) for k, r in traps.rounds.items()},
    }
    if exact:
        data["exact"] = {
            "value": _fraction(analysis.value),
            **{f"{p.title}_mix": list(map(_fraction, p.play.mix)) for p in players},
            **{f"{p.title}_costs": list(map(_fraction, p.play.costs)) for p in players},
        }
    records = [record for player in players for record in _records(player, analysis.value)]
    return Report(blocks, Sheet.of(records), data)


def _value(matrix: MatrixFile, analysis: Analysis, everything: bool) -> str:
    """With enough digits to tell it from the payoffs round it."""
    value, spread = analysis.value, float(np.ptp(matrix.payoffs))
    if not isinstance(value, Fraction):
        played = np.ix_(*(np.array(side.mix) > 0 for side in (analysis.rows, analysis.columns)))
        if abs(value) <= _DUST * np.abs(matrix.payoffs[played]).max():
            return "0"
    shared = math.log10(max(1, abs(float(value)) / spread)) if spread else 0
    rounded = f"{float(value):.{min(16, _DIGITS + int(shared)) if spread else 16}g}"
    if not isinstance(value, Fraction) or not (everything or _is_short(value)):
        return rounded
    return _fraction(value) + f" ({rounded})" * (value.denominator > 1)


def _table(player: _Player, everything: bool) -> Table:
    mix, costs, risky = player.play

    def figure(number: Figure, rounded: str) -> str:
        whole = isinstance(number, Fraction) and (everything or _is_short(number))
        return _fraction(number) if whole else rounded

    def line(move: int) -> list[str]:
        chance = figure(mix[move], percent(float(mix[move]), exact=True)) if mix[move] else ""
        cost = figure(costs[move], f"{float(costs[move]):.4g}")
        remark = "loses if expected" if risky[move] else ""
        if player.traps and (trap := player.traps[move]).by is not None:
            remark = f"{trap.kind}ly dominated by {_by(player, trap, everything)}"
        return [player.names[move], chance, cost, remark]

    order = sorted(range(len(mix)), key=lambda move: (-round(float(mix[move]), 9), costs[move]))
    lines = [line(move) for move in (order if everything else order[: _MOVES + 1])]
    if len(lines) < len(order):
        rest = float(sum(mix[move] for move in order[_MOVES:]))
        lines[_MOVES:] = [
            [f"{len(order) - _MOVES:,} more with --all", percent(rest) * (rest > 0), "", ""]
        ]
    columns = 4 if any(line[3] for line in lines) else 3
    heads = [player.title.title(), "Play", "Costs", "Note"]
    return Table(heads[:columns], [line[:columns] for line in lines], "lrrl"[:columns])


def _better(player: _Player, trap: Dominance) -> dict[str, float]:
    by = [] if trap.by is None else trap.by.tolist()
    used = sorted((move for move, chance in enumerate(by) if chance), key=lambda move: -by[move])
    return {player.names[move]: by[move] for move in used}


def _by(player: _Player, trap: Dominance, everything: bool) -> str:
    better = _better(player, trap)
    if len(better) == 1:
        return next(iter(better))
    if len(better) > _NAMED and not everything:
        return f"a mix of {len(better)}"
    return f"a mix of {listing((f'{n} ({percent(c, 0)})' for n, c in better.items()), 'and')}"


def _iterated(
    matrix: MatrixFile, strict: Sequence[Round], weak: Sequence[Round], everything: bool
) -> list[Block]:
    def left(rounds: Sequence[Round]) -> str:
        sides = []
        for side, (kind, names) in enumerate((("row", matrix.rows), ("column", matrix.columns))):
            kept = [name for n, name in enumerate(names) if all(n not in r[side] for r in rounds)]
            few = everything or len(kept) <= _NAMED
            sides.append(listing(kept, "and") if few else counted(len(kept), kind))
        return " against ".join(sides)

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


def _traps_data(player: _Player) -> list[dict[str, object]] | None:
    def by(trap: Dominance) -> list[dict[str, object]]:
        return [{"maneuver": n, "chance": c} for n, c in _better(player, trap).items()]

    return [{"kind": trap.kind, "by": by(trap)} for trap in player.traps] or None


def _rounds_data(matrix: MatrixFile, rounds: Sequence[Round]) -> list[dict[str, list[str]]]:
    return [
        {"rows": [matrix.rows[n] for n in rows], "columns": [matrix.columns[n] for n in columns]}
        for rows, columns in rounds
    ]


def _records(player: _Player, value: Figure) -> list[dict[str, object]]:
    records = []
    for move, name in enumerate(player.names):
        figures = {"chance": player.play.mix[move], "cost": player.play.costs[move], "value": value}
        record: dict[str, object] = {"side": player.title, "maneuver": name}
        record |= {key: float(figure) for key, figure in figures.items()}
        if player.traps:
            trap = player.traps[move]
            record |= {
                "dominated": trap.kind,
                "by": _by(player, trap, True) if trap.by is not None else "",
            }
        if isinstance(value, Fraction):
            record |= {f"exact_{key}": _fraction(figure) for key, figure in figures.items()}
        records.append(record)
    return records


def _fraction(figure: Figure) -> str:
    """By way of Decimal, since `str` refuses a whole number of over 4,300 digits."""
    top, bottom = (f"{Decimal(part):f}" for part in figure.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def _is_short(figure: Figure) -> bool:
    return len(_fraction(figure)) <= _LONGEST_FRACTION
