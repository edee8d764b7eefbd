"""All that `solve` tells of a matrix file: best play, each move's cost, and dominated moves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, TypedDict, Unpack, get_args

import numpy as np

from payoffs.contest.contest import Floats
from payoffs.files.matrices.game import MatrixGame
from payoffs.files.matrices.readings import BLOCKS, COMMAS, LABELS, Doubt, Reading, read_matrix
from payoffs.text.disk import AnyPath, named, read_text
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import listing, look_up, percent
from solver.matrix.dominance import Dominance, dominance, iterated
from solver.matrix.reference import Engine, MatrixSolution, tie_slack
from solver.matrix.tie_rule import TIE, best_replies, safest_move
from solver.matrix.zero_sum import solve_exactly, solve_matrix
from solver.progress import progress
from solver.questions.answer import Answer, Record, key
from solver.questions.options import SolvingOptions

Figure: TypeAlias = float | Fraction

_MOST_JUDGED = {"fast": 40_000, "highs": 2_500}  # cells whose dominance is judged without a wait
_MOST_EXACT_SECONDS = 60
_DIGITS = 6
_DUST = 1e-13  # of the payoffs in play: a value this small is a rounded 0


class Share(TypedDict):
    maneuver: str
    chance: float


class Dominated(TypedDict):
    kind: str  # strict, weak or none
    by: list[Share]  # likeliest first


class StruckOut(TypedDict):
    rows: list[str]
    columns: list[str]


class Exact(TypedDict):
    value: Fraction
    row_mix: list[Fraction]
    column_mix: list[Fraction]
    row_costs: list[Fraction]
    column_costs: list[Fraction]


def fraction_text(figure: Fraction) -> str:
    """A fraction in full, by way of Decimal: `str` refuses a number of over 4,300 digits."""
    top, bottom = (f"{Decimal(part):f}" for part in figure.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def mix_text(mix: Sequence[Share]) -> str:
    """What dominates a move, in words."""
    if len(mix) < 2:
        return mix[0]["maneuver"] if mix else ""
    shares = (f"{share['maneuver']} ({percent(share['chance'], 0)})" for share in mix)
    return f"a mix of {listing(shares, 'and')}"


def _exact_json(exact: dict[str, Any]) -> dict[str, Any]:
    return {
        name: fraction_text(held) if name == "value" else list(map(fraction_text, held))
        for name, held in exact.items()
    }


class SolvedMatrix(Answer):
    """Best play in one matrix. The value and the payoffs are the row player's."""

    value: float
    digits: int  # significant ones that tell the value from the payoffs round it
    gap: float
    sees: str | None  # "row" or "column", if the file says that one sees the other's move
    rows: list[str]
    columns: list[str]
    row_mix: list[float]
    column_mix: list[float]
    row_costs: list[float]  # against the other's best play
    column_costs: list[float]
    row_risky: list[bool]  # it costs nothing, but loses if it is expected
    column_risky: list[bool]
    row_dominance: list[Dominated] | None  # None if not judged
    column_dominance: list[Dominated] | None
    iterated: dict[str, list[StruckOut]] | None  # the rounds of strict and of weak dominance
    exact: Exact | None = key(json=_exact_json, default=None)

    def records(self) -> Sequence[Record]:
        """A row for each move. Exact figures stay fractions, so that CSV writes them as numbers."""
        records = []
        exact: Any = self.exact
        for side in ("row", "column"):
            verdicts = getattr(self, f"{side}_dominance")
            for move, name in enumerate(getattr(self, f"{side}s")):
                record: dict[str, object] = {
                    "side": side,
                    "maneuver": name,
                    "chance": getattr(self, f"{side}_mix")[move],
                    "cost": getattr(self, f"{side}_costs")[move],
                    "value": self.value,
                }
                if verdicts:
                    record["dominated"] = verdicts[move]["kind"]
                    record["by"] = mix_text(verdicts[move]["by"])
                if exact:
                    record["exact_chance"] = exact[f"{side}_mix"][move]
                    record["exact_cost"] = exact[f"{side}_costs"][move]
                    record["exact_value"] = exact["value"]
                records.append(record)
        return records


def solve(
    file: AnyPath,
    *,
    exact: bool = False,
    labels: str = "auto",
    blocks: str = "auto",
    comma: str = "auto",
    skip: Sequence[str] = (),
    keep: Sequence[str] = (),
    **options: Unpack[SolvingOptions],
) -> SolvedMatrix:
    """Solve the zero-sum or constant-sum game in a file. `exact` adds fractions."""
    engine: Engine = _word("engine", options.get("engine", "fast"), get_args(Engine))
    no_limit = options.get("no_limit", False)
    said = (("labels", labels, LABELS), ("blocks", blocks, BLOCKS), ("comma", comma, COMMAS))
    words = {option: _word(option, word, known) for option, word, known in said}
    text = read_text(file)
    with within(named(file)):
        game = settled(text, Reading(**words, skip=tuple(skip), keep=tuple(keep)), engine)

    # The same sums serve for floats and for fractions.
    payoffs = np.array(game.fractions(), dtype=object) if exact else game.payoffs
    value: Any
    gap, slack = 0.0, 0.0
    if game.sees:
        value, row_mix, column_mix = _with_the_look(payoffs, game.sees)
    elif exact:
        if not no_limit:
            _check_exact(payoffs.tolist(), solve_matrix(game.payoffs, engine=engine))
        value, *mixes = solve_exactly(payoffs.tolist(), engine=engine)
        row_mix, column_mix = map(np.array, mixes)
    else:
        found = solve_matrix(payoffs, engine=engine)
        value, row_mix, column_mix, gap = found.value, found.row_mix, found.column_mix, found.gap
        slack = max(3 * tie_slack(payoffs, found), gap)
        if abs(value) <= _DUST * np.abs(payoffs[np.ix_(row_mix > 0, column_mix > 0)]).max():
            value = 0.0
    edges = payoffs - value
    row_costs, row_risky = _costs(edges, row_mix, column_mix, slack, game.sees == "foe")
    column_costs, column_risky = _costs(-edges.T, column_mix, row_mix, slack, game.sees == "you")

    figures = {"row_mix": row_mix, "column_mix": column_mix}
    figures |= {"row_costs": row_costs, "column_costs": column_costs}
    fields: dict[str, Any] = {name: each.astype(float).tolist() for name, each in figures.items()}
    if exact:
        fractions = {name: list(map(Fraction, each)) for name, each in figures.items()}
        fields["exact"] = {"value": value, **fractions}
    # A mix cannot be hidden from one who sees, so dominance by one says nothing there.
    if game.sees or (game.payoffs.size > _MOST_JUDGED[engine] and not no_limit):
        fields |= dict.fromkeys(("row_dominance", "column_dominance", "iterated"))
    else:
        fields |= _dominance(game, engine)
    return SolvedMatrix(
        value=float(value) + 0.0,
        digits=_digits(float(value), float(np.ptp(game.payoffs))),
        gap=gap,
        sees={"you": "row", "foe": "column", None: None}[game.sees],
        rows=list(game.rows),
        columns=list(game.columns),
        row_risky=[risky and not game.sees for risky in row_risky],
        column_risky=[risky and not game.sees for risky in column_risky],
        notes=game.notes,
        **fields,
    )


def settled(text: str, reading: Reading, engine: Engine = "fast") -> MatrixGame:
    """The game in a text. One with several readings is refused, unless all give one value."""
    try:
        return read_matrix(text, reading)
    except Doubt as doubt:
        try:
            first, *others = (settled(text, each, engine) for each in doubt.readings)
        except SizeupError:
            raise doubt from None  # The reading that fails may be the one that was meant.
        value, rounding = _value(first, engine), 1e-9 * np.ptp(first.payoffs)
        if any(abs(_value(other, engine) - value) > rounding for other in others):
            raise
        note = f"{doubt.question[0].upper()}{doubt.question[1:]}. The value is the same either way."
        return replace(first, notes=(*first.notes, note))


def _word(option: str, word: str, known: Sequence[str]) -> Any:
    return look_up(word, {each: each for each in known}, OptionName(option))


def _value(game: MatrixGame, engine: Engine) -> float:
    if game.sees:
        return float(_with_the_look(game.payoffs, game.sees)[0])
    return solve_matrix(game.payoffs, engine=engine).value


def _with_the_look(payoffs: Floats, sees: str) -> tuple[Any, Floats, Floats]:
    """The value and both plays when one sees: the other's safest move, and the reply to it."""
    if sees == "you":
        value, column_mix, row_mix = _with_the_look(-payoffs.T, "foe")
        return -value, row_mix, column_mix
    height, width = payoffs.shape
    tie = 0 if payoffs.dtype == object else TIE * np.ptp(payoffs)  # fractions are exact
    row = int(safest_move(payoffs, tie))
    column = int(best_replies(-payoffs.T, tie)[row])
    row_mix, column_mix = np.zeros(height, payoffs.dtype), np.zeros(width, payoffs.dtype)
    row_mix[row] = column_mix[column] = 1
    return payoffs[row, column], row_mix, column_mix


def _costs(
    edges: Floats, mix: Floats, foe_mix: Floats, slack: float, is_seen: bool
) -> tuple[Floats, list[bool]]:
    """What each row loses to best play, and which are risky. `edges` is payoffs less the value."""
    met = foe_mix > 0
    costs = -edges.min(axis=1) if is_seen else -(edges[:, met] @ foe_mix[met])
    costs[(costs <= slack) | (mix > 0)] = 0
    risky = (costs == 0) & (mix == 0) & (edges.min(axis=1) < -slack)
    return costs, risky.tolist()


def _digits(value: float, spread: float) -> int:
    if not spread:
        return 16
    return min(16, _DIGITS + int(math.log10(max(1, abs(value) / spread))))


def _dominance(game: MatrixGame, engine: Engine) -> dict[str, Any]:
    """The answer's fields on dominance."""
    sides = {"row": (game.payoffs, game.rows), "column": (-game.payoffs.T, game.columns)}
    moves = sum(game.payoffs.shape)
    verdicts: dict[str, list[Dominated]] = {"row_dominance": [], "column_dominance": []}
    rounds: dict[str, list[StruckOut]] = {"strict": [], "weak": []}
    with progress("Judging dominance", 3 * moves) as advance:
        for side, (matrix, names) in sides.items():
            for move in range(len(matrix)):
                verdict = dominance(matrix, move, engine=engine)
                verdicts[f"{side}_dominance"].append(_named(verdict, names))
                advance(1)
        kinds = {each["kind"] for side in verdicts.values() for each in side}
        for kind in ("strict", "weak"):
            if kinds & {"strict", kind}:
                rounds[kind] = [
                    StruckOut(
                        rows=[game.rows[n] for n in rows],
                        columns=[game.columns[n] for n in columns],
                    )
                    for rows, columns in iterated(game.payoffs, kind, engine=engine)
                ]
            advance(moves)
    return {**verdicts, "iterated": rounds}


def _named(verdict: Dominance, names: Sequence[str]) -> Dominated:
    chances = [] if verdict.by is None else verdict.by.tolist()
    by = [Share(maneuver=names[n], chance=chance) for n, chance in enumerate(chances) if chance]
    return Dominated(kind=verdict.kind, by=sorted(by, key=lambda share: -share["chance"]))


def _check_exact(payoffs: Sequence[Sequence[Fraction]], guess: MatrixSolution) -> None:
    """Refuse a slow job. Fractions lengthen with each move in the mix, and the payoffs' digits."""
    rows, columns = (np.flatnonzero(mix).tolist() for mix in (guess.row_mix, guess.column_mix))
    used = max(len(rows), len(columns))
    bits = max(
        sum(map(int.bit_length, payoffs[r][c].as_integer_ratio())) for r in rows for c in columns
    )
    seconds = 1e-5 * used**3 * (1 + (used * bits / 1500) ** 1.5)  # fitted to random matrices
    if seconds > _MOST_EXACT_SECONDS:
        raise SizeupError(
            f"best play mixes {used} moves, which would take minutes in exact fractions. ",
            "Drop ",
            OptionName("exact"),
            ", or go on with ",
            OptionName("no_limit", True),
            ".",
        )
