"""What a matrix file can mean.

A table is read in four steps, each settled by an option: which lines are the matrix (`blocks`),
which edges are labels (`labels`), which rows and columns are moves (`skip`, `keep`), and what a
comma is (`comma`). A step that could go two ways never guesses. It raises a Doubt that lists the
readings, and `solve` goes on only if all of them give one value.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from payoffs.files.matrices.cells import DATE, Line, cut, halves, is_pair, is_word
from payoffs.files.matrices.game import CORNER, MatrixGame, checked_game, distinct, who_sees
from payoffs.files.matrices.layout import (
    MANEUVER,
    counts,
    find_blocks,
    find_table,
    is_corner,
    is_name,
)
from payoffs.files.matrices.nfg import is_nfg, parse_nfg
from payoffs.text.errors import OptionName, SizeupError
from payoffs.text.numerals import Mark, as_float, decimal_marks, numeral, reads_two_ways
from payoffs.text.spelling import counted, fold, listing, nearest, quote

LABELS = ("auto", "both", "rows", "columns", "none")
BLOCKS = ("auto", "first", "players", "one")
COMMAS = ("auto", "decimal", "thousands", "pair")
_EDGES = {  # by whether the first column, and the first line, are labels
    (True, True): ("both", "if the first line and column are labels"),
    (True, False): ("rows", "if only the first column is labels"),
    (False, True): ("columns", "if only the first line is labels"),
    (False, False): ("none", "if every cell is a payoff"),
}
# Folded labels that name a figure about the moves, wherever the word stands...
_STATISTIC = re.compile(
    r"\b(?:ev|emv|expect\w+|prob|probabili\w+|maxi?min|mini?max|regret|avg|median|freq(?:uency)?"
    r"|equilibrium|std|stdev|variance|diff|oddments?|differences?|how-often|(?:worst|best)-case"
    r"|security-level)\b|^(?:e|p|pr)[\[(]|^\W*%|^(?:total|average|mean|net)-(?:damage|dmg|hp|wins)"
    r"|^(?:total|sum|average|mean|overall|rating)$"
)
# ...and words that do so only with nothing else beside them: `Grand total`, not `Total Defense`.
_FIGURE_WORDS = re.compile(
    r"(?:(?:min|max|\w*m[ií]nim(?:um|a|o)|\w*m[aá]xim(?:um|a|o)|worst|best|lowest|highest|mean"
    r"|average|(?:sub)?total[et]?|sum|value|score|rating|rank(?:ing)?|tier|grade|star|point|cost"
    r"|price|count|payoff|mix|odds|chance|weight(?:ed)?|result|overall|optimal|guaranteed?|net"
    r"|gain|loss|win|rate|utility|nash|strategy|outcome|row|col|column|grand|of|the|game|\u03c3|∑"
    r"|range|spread|all|floor|ceiling|my|your|id|nr|pts|summ[ae]|somm[ae]|s[ou]ma|totaal|gesamt"
    r"|mittel(?:wert)?|durchschnitt|bewertung|moyenne|m[eé]dia|promedio|итого|сумма|оценка|合計"
    r")s?(?:\W+|$)){1,5}|[pqπ]\W*"
)
_ALSO_MOVES = ("min", "max", "best", "range", "spread", "all", "floor", "ceiling")
_SUMMARIES: dict[str, Callable[[Sequence[float]], float]] = {  # by a part of the label
    r"min|worst|lowest|floor|security": min,
    r"max|best|highest|ceiling": max,
    r"mean|av[eg]|mittel|schnitt|moyenne|m[eé]dia|promedio": fmean,
    r"total|s[uo]m|gesamt|all|\u03c3|∑": sum,
    r"range|spread": lambda payoffs: max(payoffs) - min(payoffs),
}


@dataclass(frozen=True)
class Reading:
    """What the user has said of a file: the options of `solve`."""

    labels: str = "auto"
    blocks: str = "auto"
    comma: str = "auto"
    skip: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()


class Doubt(SizeupError):
    """A file has several readings. The message names the options that settle it."""

    def __init__(self, question: str, reading: Reading, ways: dict[str, dict[str, Any]]) -> None:
        """`ways` gives the options of each reading, under its meaning. The likeliest is first."""
        self.question = question
        self.readings = [replace(reading, **way) for way in ways.values()]
        parts: list[object] = []
        for meaning, way in ways.items():
            parts.append(", or" if parts else "Give")
            for option, said in way.items():
                for value in said if isinstance(said, tuple) else [said]:
                    parts += [" ", OptionName(option, value)]
            parts.append(f" {meaning}")
        super().__init__(f"{question}. ", *parts, ".")


def read_matrix(text: str, reading: Reading) -> MatrixGame:
    """The game in a table or an .nfg file, told apart by content. May raise a Doubt."""
    if re.match(r'\s*\{\s*["}]', text):
        raise SizeupError("this is JSON. Give the matrix as CSV or .nfg.")
    if is_nfg(text):
        for option, value in vars(reading).items():
            if value and value != "auto":
                raise SizeupError(OptionName(option), " is for CSV; an .nfg file has one reading.")
        return parse_nfg(text)
    lines, separator = cut(text)
    blocks = [lines] if reading.blocks == "one" else find_blocks(lines, separator)
    if reading.blocks == "players":
        return _both_players([_game(block, separator, reading) for block in blocks])
    if reading.blocks == "first" or len(blocks) == 1:
        return _game(blocks[0], separator, reading)
    with suppress(SizeupError):  # The second may only say that the game is constant-sum.
        return _both_players([_game(block, separator, reading) for block in blocks])
    question = f"there seem to be two matrices, the second from line {blocks[1][0].number}"
    ways = {
        "to solve the first": {"blocks": "first"},
        "if the second is the column player's": {"blocks": "players"},
        "if it is all one": {"blocks": "one"},
    }
    raise Doubt(question, reading, ways)


def _both_players(games: list[MatrixGame]) -> MatrixGame:
    mine, theirs = games[0], games[-1]
    if len(games) != 2 or mine.payoffs.shape != theirs.payoffs.shape:
        option = OptionName("blocks", "players")
        raise SizeupError(option, " needs two matrices of one size, a blank line apart.")
    notes = [*mine.notes, "Read the second matrix as the column player's payoffs."]
    return checked_game(mine.rows, mine.columns, mine.numerals, theirs.numerals, notes, mine.sees)


def _game(lines: list[Line], separator: str, reading: Reading) -> MatrixGame:
    """The game in the lines of one matrix."""
    notes: list[str] = []
    lines = find_table(lines, reading.labels, notes)
    edges = _labelled_edges(lines, reading) if reading.labels == "auto" else reading.labels
    beside, above = int(edges in ("both", "rows")), int(edges in ("both", "columns"))
    head, body = lines[0], lines[above:]
    grid = [line.holding(line.cells[beside:]) for line in body]
    if not any(line.cells for line in grid):
        raise SizeupError("found labels, but no payoffs. Write one line of numbers for each move.")
    rows = [_unguarded(line.cells[0]) if beside else "" for line in body]
    columns = [_unguarded(cell) if above else "" for cell in head.cells[beside:]]
    if above and len(columns) > 1 and len(grid[0].cells) == len(columns) + 1:
        columns.append("")  # a last column with no heading
    is_ours = head.cells[0].lower().startswith(CORNER)
    down, across = _moves({"row": rows, "column": columns}, grid, reading, is_ours, notes)
    for line in (grid[row] for row in down):
        if not across[-1] < len(line.cells) <= len(columns):
            raise SizeupError(
                f"line {line.number} has {counted(len(line.cells), 'payoff')}, but line "
                f"{head.number} sets out {counted(len(columns), 'column')}. Fill every cell, "
                "with 0 for nothing, and put quotes round any that has a comma in it."
            )
    if dates := [label for label in rows + columns if DATE.fullmatch(label)]:
        notes.append(f"The label {quote(dates[0])} may be a maneuver that became a date.")

    def place(index: int) -> str:
        row, column = divmod(index, len(across))
        return f"line {body[down[row]].number}, column {across[column] + 1 + beside}"

    cells = [grid[row].cells[column] for row in down for column in across]
    payoffs = _pairs(cells, reading, place)
    mine, theirs = payoffs or (_numerals(cells, separator, reading, place, notes), None)
    rows, columns = [rows[n] for n in down], [columns[n] for n in across]
    return checked_game(rows, columns, mine, theirs, notes, who_sees(head.cells[0]), place)


def _unguarded(label: str) -> str:
    """Take off the apostrophe that stops a spreadsheet from seeing a formula or a date."""
    return re.sub(r"^'(?=[-=+@]|[0-9]+/[0-9])", "", label)


def _labelled_edges(lines: list[Line], reading: Reading) -> str:
    """Which edges hold labels, as a word of LABELS."""
    (corner, *top), side = lines[0].cells, [line.cells[0] for line in lines[1:]]
    if not side and top and all(map(is_name, top)) and (is_corner(corner) or is_word(top[-1])):
        return "columns"  # a header alone
    if not side or not top:
        return ("columns" if side else "rows") if is_word(corner) else "none"
    # `Jab vs Hook` is no corner above `Jab vs Kick`.
    if is_corner(corner) and (not corner or "\\" in corner or not all(map(is_corner, side))):
        if corner or any(map(is_name, top + side)) or all(map(_could_be_labels, (top, side))):
            return "both"
        question = f"line {lines[0].number}: the first cell is empty, with numbers all round it"
        raise SizeupError(f"{question}. Fill it, or give ", OptionName("labels", "both"), ".")
    if is_word(corner) and len(top) > 1 and counts(top) and counts(side):
        return "both"
    inner = [cell for line in lines[1:] for cell in line.cells[1:]]
    down, across = _are_labels(corner, side, top, inner), _are_labels(corner, top, side, inner)
    ways = [_EDGES[rows, columns] for rows in down for columns in across]
    if len(ways) == 1:
        return ways[0][0]
    line, edge = (lines[0], top) if len(across) > 1 else (lines[1], side)
    question = f"line {line.number}: {', '.join(map(quote, edge[:3]))} could be labels or payoffs"
    raise Doubt(question, reading, {meaning: {"labels": word} for word, meaning in ways})


def _are_labels(corner: str, edge: list[str], other: list[str], inner: list[str]) -> list[bool]:
    """Whether the first line or column is labels: every answer that its cells allow.

    `edge` and the `other` edge are without the corner.
    """
    either = [False, True]
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in (corner, *edge)):  # years
        return either
    if not is_name(corner):  # then a word is a slip of the pen
        return [False]
    if any(map(is_word, edge)):
        return [True] if all(map(is_name, filter(None, edge))) else either
    if all(MANEUVER.fullmatch(cell) for cell in edge):
        # Nobody writes a payoff of 2 as 4/2, unless he keeps to one denominator, as in 6/6.
        pairs = [found for cell in (corner, *edge) if (found := re.search(r"(\d+)/(\d+)", cell))]
        comes_out_whole = any(int(pair[1]) % max(1, int(pair[2])) == 0 for pair in pairs)
        if not any("/" in cell for cell in inner):
            return [True] if comes_out_whole else either
        return either if comes_out_whole and len({pair[2] for pair in pairs}) > 1 else [False]
    # A maneuver in the corner belongs to the other edge, and so does Plan 1 above Plan 2.
    is_move = MANEUVER.fullmatch(corner) or DATE.fullmatch(corner)
    if is_move or _unnumbered(corner) in map(_unnumbered, other) or _are_lettered(corner, other):
        return [False]
    return either if len(edge) > 1 and _could_be_labels(edge) else [False]


def _could_be_labels(cells: list[str]) -> bool:
    """Whether numbers could name moves, as a scale or as counts do."""
    if any(map(is_pair, cells)) or not all(map(numeral, cells)):
        return False
    numbers = list(map(_payoff, cells))
    rising = sorted(set(numbers))
    if len(rising) < len(numbers) or (rising[0] < 0 and numbers != rising):
        return False
    return numbers in (rising, rising[::-1]) or all(number.is_integer() for number in numbers)


def _unnumbered(label: str) -> str:
    return re.sub(r"\d+", "#", label)


def _are_lettered(first: str, rest: list[str]) -> bool:
    """Whether labels run on through the alphabet, as A, B, C or Plan A, Plan B do."""
    return all(label == first[:-1] + chr(ord(first[-1]) + n) for n, label in enumerate(rest, 1))


def _payoff(cell: str) -> float:
    """The row player's payoff in a cell, or NaN."""
    both = halves(cell) if is_pair(cell) else None
    return as_float(both[0] if both else numeral(cell) or "nan")


def _moves(
    labels: dict[str, list[str]], grid: list[Line], reading: Reading, ours: bool, notes: list[str]
) -> tuple[list[int], list[int]]:
    """The places of the rows, and of the columns, that are moves. `ours` is a file of Sizeup's.

    One that is labelled as a figure, such as Total, is in doubt, or is skipped if it adds up. A
    word such as Max or Range is a move unless it adds up.
    """
    names = {kind: distinct(edge, kind) for kind, edge in labels.items()}
    known = [*names["row"], *names["column"]]
    skip, keep = set(map(fold, reading.skip)), set(map(fold, reading.keep))
    for name in (skip | keep) - set(map(fold, known)):
        raise SizeupError(f"no row or column is called {quote(name)}. {nearest(name, known)}")
    for name in skip & keep:
        raise SizeupError(OptionName("skip"), " and ", OptionName("keep"), f" both name '{name}'.")
    moves = {k: [n for n, name in enumerate(names[k]) if fold(name) not in skip] for k in labels}
    if not all(moves.values()):
        raise SizeupError("no payoffs are left to solve.")
    figures = {
        k: [n for n in _figure_labels(labels[k], ours) if fold(names[k][n]) not in skip | keep]
        for k in labels
    }
    rows, columns = ([n for n in moves[k] if n not in figures[k]] for k in labels)
    suspects = [(kind, n) for kind in labels for n in figures[kind]]
    is_summed = any(fold(labels[kind][n]) not in _ALSO_MOVES for kind, n in suspects)
    doubts = []
    for kind, n in suspects:
        if kind == "row":
            replies = [[grid[row].at(column) for row in (n, *rows)] for column in columns]
        else:
            replies = [[grid[row].at(column) for column in (n, *columns)] for row in rows]
        name, label = names[kind][n], fold(labels[kind][n])
        adds_up = _adds_up(label, [list(map(_payoff, cells)) for cells in replies])
        if adds_up and is_summed:
            moves[kind].remove(n)
            notes.append(f"Skipped the {kind} {quote(name)}, which follows from the others.")
        elif adds_up or label not in _ALSO_MOVES:
            doubts.append((kind, name))
    if doubts:
        raise _move_doubt(doubts, reading)
    return moves["row"], moves["column"]


def _figure_labels(labels: list[str], ours: bool) -> list[int]:
    """The places of labels that name a figure, or are missing at the end, beside two moves."""
    words = [fold(re.sub(r"(?<=\w\w) ?\(.*\)$", "", label)) for label in labels]  # less a unit
    lettered = sum(len(word) == 1 for word in words) > 1  # then p and q are moves like r
    found = [
        n
        for n, word in enumerate(words)
        if _STATISTIC.search(word)
        or (_FIGURE_WORDS.fullmatch(word) and not (ours or (lettered and len(word) == 1)))
        or (any(words) and not any(words[n:]))
    ]
    return found if len(words) - len(found) > 1 else []


def _adds_up(label: str, replies: list[list[float]]) -> bool:
    """Whether each reply's first figure is what the label makes of the rest, as rounded there."""

    def is_rounded(worked_out: float, figure: float) -> bool:
        places = len(f"{figure:.12g}".partition(".")[2])
        return abs(worked_out - figure) <= (0.51 * 10**-places if places else 1e-9 * abs(figure))

    return any(
        all(others and is_rounded(work_out(others), figure) for figure, *others in replies)
        for words, work_out in _SUMMARIES.items()
        if replies and re.search(words, label)
    )


def _move_doubt(doubts: list[tuple[str, str]], reading: Reading) -> Doubt:
    def skipping(*kinds: str) -> dict[str, Any]:
        return {
            "skip": (*reading.skip, *(name for kind, name in doubts if kind in kinds)),
            "keep": (*reading.keep, *(name for kind, name in doubts if kind not in kinds)),
        }

    what = listing((f"the {kind} {quote(name)}" for kind, name in doubts), "and")
    ways = {"to leave it out": skipping("row", "column"), "to play it": skipping()}
    doubt = Doubt(f"{what} could be a move, or a figure about the moves", reading, ways)
    if len({kind for kind, _ in doubts}) > 1:  # Every other choice has a value between these two.
        doubt.readings += [replace(reading, **skipping(kind)) for kind in ("row", "column")]
    return doubt


def _pairs(
    cells: list[str], reading: Reading, place: Callable[[int], str]
) -> tuple[list[str], list[str]] | None:
    """Each player's payoffs, if the cells hold both."""
    if reading.comma != "pair":
        if reading.comma != "auto" or not all(re.search(r"[,;|\\:/]", cell) for cell in cells):
            return None
        if not any(map(is_pair, set(cells))):
            if not _could_be_pairs(cells):
                return None
            question = f"{place(0)}: {quote(cells[0])} could be one number or both payoffs"
            ways = {"for one": {"comma": "decimal"}, "for both": {"comma": "pair"}}
            raise Doubt(question, reading, ways)
    mine, theirs = [], []
    for index, cell in enumerate(cells):
        if not (both := halves(cell)):
            raise SizeupError(f"{place(index)}: {quote(cell)} is not a pair of payoffs.")
        mine.append(both[0])
        theirs.append(both[1])
    return mine, theirs


def _could_be_pairs(cells: list[str]) -> bool:
    """Whether cells such as `60,40` make a game as pairs, or are spelled as no decimals are."""
    if len(set(cells)) < 2 or not all(re.fullmatch(r"-?\d{1,9}[,/]\d{1,3}", x) for x in cells):
        return False
    mine, theirs = zip(*(re.split("[,/]", cell) for cell in cells), strict=True)
    totals = {int(a) + int(b) for a, b in zip(mine, theirs, strict=True)}
    if len(totals) == 1 or totals <= {99, 100, 101}:
        return True
    # A game that is not constant-sum must be refused too: a symmetric one, or one with idle
    # zeros, where a spreadsheet shows every decimal to the same places or drops them.
    symmetric = len(set(cells)) > 2 and sorted(mine) == sorted(theirs)
    uneven = len(set(map(len, theirs))) > 1
    idle_zero = any(re.fullmatch("[1-9].?0", half) for half in theirs)
    return "," in cells[0] and (symmetric or (uneven and idle_zero))


def _numerals(
    cells: list[str],
    separator: str,
    reading: Reading,
    place: Callable[[int], str],
    notes: list[str],
) -> list[str]:
    """The number in each cell, by the decimal mark that the user or the cells give."""
    different = list(dict.fromkeys(cells))
    marks = {"decimal": {","}, "thousands": {"."}}.get(reading.comma) or decimal_marks(different)
    mark: Mark = "," if marks == {","} else "."
    read = {cell: numeral(cell, mark) or "" for cell in different}
    for cell in different:
        if not read[cell]:
            raise SizeupError(f"{place(cells.index(cell))}: ", *_fault(cell))
    # With nothing to go by, a point is a decimal point, unless semicolons hint at another custom.
    points_are_sure = not marks and separator != ";"
    for cell in different if len(marks) != 1 else ():
        if reads_two_ways(cell) and not (points_are_sure and "." in cell):
            large, small = sorted((numeral(cell, ".") or "", numeral(cell, ",") or ""), key=len)
            question = f"{place(cells.index(cell))}: {quote(cell)} could be {small} or {large}"
            ways = {"if a half is 0,5": {"comma": "decimal"}, "if 0.5": {"comma": "thousands"}}
            raise Doubt(question, reading, ways)
    if 0 < sum("%" in cell for cell in different) < len(different) - ("0" in read):
        notes.append("Only some cells have a percent sign: 50% was read as 0.5, and 50 as 50.")
    return [read[cell] for cell in cells]


def _fault(cell: str) -> list[object]:
    """Why a cell is no payoff, as the parts of a message."""
    if not cell:
        return ["the cell is empty. Fill every cell, with 0 for nothing."]
    if is_pair(cell):
        return [f"{quote(cell)} holds two payoffs, but other cells hold one. Keep to one way."]
    what = "a date, perhaps made of a fraction" if DATE.fullmatch(cell) else "not a number"
    return [f"{quote(cell)} is {what}. Mend it, or give ", OptionName("labels"), " for a label."]
