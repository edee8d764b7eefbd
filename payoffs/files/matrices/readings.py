"""What a matrix file can mean.

A table is read in four steps, each settled by an option: which lines are the matrix (`blocks`),
which edges are labels (`labels`), which rows and columns are moves (`skip`, `keep`), and what a
comma is (`comma`). A step that could go two ways never guesses. It raises a Doubt that lists the
readings, and `solve` goes on only if all of them give one value.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any, Literal, TypeAlias

from payoffs.files.matrices.cells import DATE, Line, cut, halves, is_pair, is_word
from payoffs.files.matrices.game import CORNER, MatrixGame, checked_game, distinct, who_sees
from payoffs.files.matrices.layout import (
    MANEUVER,
    counts,
    find_blocks,
    find_table,
    is_corner,
    is_name,
    sized_blocks,
    with_corner,
)
from payoffs.files.matrices.nfg import is_nfg, parse_nfg
from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.numerals import Mark, as_float, decimal_marks, numeral, reads_two_ways
from payoffs.text.spelling import counted, fold, listing, nearest, quote

Verdict: TypeAlias = Literal["move", "skip", "doubt"]

LABELS = ("auto", "both", "rows", "columns", "none")
BLOCKS = ("auto", "first", "players", "one")
COMMAS = ("auto", "decimal", "thousands", "pair")
_MEANINGS = {
    "both": "if the first line and column are labels",
    "rows": "if only the first column is labels",
    "columns": "if only the first line is labels",
    "none": "if every cell is a payoff",
}

_SUMMARIES: dict[str, Callable[[Sequence[float]], float]] = {
    r"min|worst|lowest|floor|security|guarantee": min,
    r"max|best|highest|ceiling": max,
    r"mean|av[eg]|mittel|schnitt|moyenne|m[eé]dia|promedio": lambda row: sum(row) / len(row),
    r"total|s[uo]m|gesamt|all|\u03c3|∑": sum,
    r"range|spread": lambda row: max(row) - min(row),
}
# Corners that say that the labels beside them are numbers.
_SCALES = re.compile(r"(?:price|cost|year|bid|bet|stake|skill|level|point|round|turn|finger)s?")
_ADDED = ("total", "sum", "average", "mean", "overall", "rating")  # even to a file of ours
_ALSO_MOVES = ("min", "max", "best", "range", "spread", "all", "floor", "ceiling")
# Folded labels that name a figure about the moves, wherever the word stands...
_STATISTIC = re.compile(
    r"\b(?:ev|emv|expect\w+|prob|probabili\w+|maxi?min|mini?max|regret|avg|median|freq(?:uency)?"
    r"|equilibrium|std|stdev|variance|hurwicz|laplace|diff|oddments?|differences?|how-often"
    r"|(?:worst|best)-case|security-level|erwartung\w*|wahrscheinlichkeit)\b|^(?:e|p|pr)[\[(]|^\W*%"
    r"|^(?:total|average|mean|net)-(?:damage|dmg|hp|pts|wins)\b"
)
# ...and words that do so only with nothing else beside them: `Grand total`, not `Total Defense`.
_FIGURE_WORDS = re.compile(
    r"(?:(?:min|max|\w*m[ií]nim(?:um|a|o)|\w*m[aá]xim(?:um|a|o)|worst|best|lowest|highest|mean"
    r"|average|(?:sub)?total[et]?|sum|value|score|rating|rank(?:ing)?|tier|grade|star|point|cost"
    r"|price|count|payoff|mix|odds|chance|weight(?:ed)?|result|overall|optimal|guaranteed?|net"
    r"|gain|loss|win|rate|utility|nash|strategy|outcome|row|col|column|grand|of|the|game|\u03c3|∑"
    r"|my|your|id|nr|pts"
    r"|summ[ae]|somm[ae]|s[ou]ma|totaal|(?:ins)?gesamt\w*|mittel(?:wert)?|(?:durch)?schnitt|wert"
    r"|bewertung|rang|punkte|moyenne|valeur|note|m[eé]dia|promedio|valor|gemiddelde?|razem|celkem"
    r"|średnia|průměr|итого?|всего|сумма|среднее|рейтинг|оценка|合計|合计|总计|平均|합계|평균"
    r")s?(?:\W+|$)){1,5}"
)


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
        for option, value in asdict(reading).items():
            if value and value != "auto":
                raise SizeupError(OptionName(option), " is for CSV; an .nfg file has one reading.")
        return parse_nfg(text)
    if both := set(map(fold, reading.skip)) & set(map(fold, reading.keep)):
        skip, keep = OptionName("skip"), OptionName("keep")
        raise SizeupError(skip, " and ", keep, f" both name {quote(min(both))}.")

    lines, separator = cut(text)
    sized = sized_blocks(lines) if separator == " " else []
    blocks = [lines] if reading.blocks == "one" else sized or find_blocks(lines)
    if reading.blocks == "first" or (len(blocks) == 1 and reading.blocks != "players"):
        return _game(blocks[0], separator, reading)
    if reading.blocks == "players" or (sized and (lines[1].apart or lines[0].at(1) != "2")):
        return _both_players([_game(block, separator, reading) for block in blocks])
    try:  # The second may only say that the game is zero-sum.
        mine, theirs = (_game(block, separator, reading) for block in blocks)
        if mine.payoffs.tolist() == (-theirs.payoffs).tolist():
            return _both_players([mine, theirs])
    except ValueError:
        pass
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

    def place(index: int) -> str:
        row, column = divmod(index, len(mine.columns))
        return f"row {row + 1}, column {column + 1}"

    notes = [*mine.notes, "Read the second matrix as the column player's payoffs."]
    with within("two matrices"):
        return checked_game(
            mine.rows, mine.columns, mine.numerals, theirs.numerals, place, notes, mine.sees
        )


# Which edges are labels


def _labels(lines: list[Line], reading: Reading) -> str:
    """Which edges hold labels, as a word of LABELS."""
    (corner, *top), side = lines[0].cells, [line.cells[0] for line in lines[1:]]
    if not side and top and all(map(is_name, top)) and (is_corner(corner) or is_word(top[-1])):
        return "columns"  # a header alone
    if not side or not top:
        if not is_word(corner):
            return "none"
        return "columns" if side else "rows"
    if is_corner(corner):
        numbered = _rises(top) and _rises(side) and _figure(top[0]) >= 0 <= _figure(side[0])
        if not (corner or numbered or any(map(is_name, top + side))):
            raise SizeupError(
                f"line {lines[0].number}: the first cell is empty, with numbers all round it. "
                "Fill it, or give ",
                OptionName("labels", "both"),
                ".",
            )
        if all(map(is_corner, side)) and "\\" not in corner and not any(map(is_word, top)):
            return "rows"  # it is one of them, as `Jab vs Hook` may be
        return "both"
    if is_word(corner) and counts(top) and counts(side) and len(top) > 1:
        return "both"

    inner = [cell for line in lines[1:40] for cell in line.cells[1:40]]
    across = _are_labels(corner, top, side, inner, ruled=lines[1].apart)
    down = _are_labels(corner, side, top, inner, ruled=False)
    words = {(True, True): "both", (True, False): "rows", (False, True): "columns"}
    ways = [words.get((rows, columns), "none") for rows in down for columns in across]
    if is_word(corner) and ways != ["none"]:
        ways = [way for way in ways if way != "none"]
    if corner == "0" and _heads_both_edges(top, side, inner):
        ways, across = ["none", "both"], [False, True]
    if len(ways) == 1:
        return ways[0]
    line, edge = (lines[0], top) if len(across) > 1 else (lines[1], side)
    question = f"line {line.number}: {', '.join(map(quote, edge[:3]))} could be labels or payoffs"
    raise Doubt(question, reading, {_MEANINGS[way]: {"labels": way} for way in ways})


def _are_labels(
    corner: str, edge: list[str], other: list[str], inner: list[str], ruled: bool
) -> list[bool]:
    """Whether the first line or column is labels: one answer, or both with the likelier first.

    `edge` and `other` are the two edges without the corner. `ruled` says that a rule or a gap
    parts this one from the payoffs.
    """
    doubt = [False, True]
    if not is_name(corner):  # Then a word is a slip of the pen, and only a series is in doubt.
        return doubt if _is_series([corner, *edge], [corner, *other], inner, ruled) else [False]
    words, numbers_only = sum(map(is_word, edge)), sum(not is_name(x) for x in edge if x)
    if words:
        return [True] if words > numbers_only else doubt
    if not numbers_only and any(edge):  # Maneuvers, unless they are fractions like the payoffs.
        splits = [found for cell in (corner, *edge) if (found := MANEUVER.fullmatch(cell))]
        parts = [(int(found[1]), int(found[2])) for found in splits if found[1]]
        unreduced = any(b < 2 or (a >= b and math.gcd(a, b) > 1) for a, b in parts)
        alike = any(MANEUVER.fullmatch(cell) for cell in inner)
        if unreduced and not alike and (len({b for _, b in parts}) > 1 or len(parts) == 1):
            return [True]
        if alike and len({b for _, b in parts}) == 1:  # over one denominator, as in 2/6, 4/6
            return [False]
        return [False] if alike and not unreduced else doubt
    # Numbers beside a word may be prices or years, unless the word is one of the other edge's kind.
    if MANEUVER.fullmatch(corner) or DATE.fullmatch(corner) or _stem(corner) in map(_stem, other):
        return [False]
    figures, inside = list(map(_figure, edge)), list(map(_figure, inner))
    if _SCALES.fullmatch(fold(corner)) or (ruled and _rises(edge)):
        return [True, False]
    if len(edge) > 1 and min(figures) > 2 * max(map(abs, inside)):
        return [True, False] if min(figures) > 1900 else doubt
    if len(edge) <= 2 and (min(figures) < 0 or (set(figures) <= set(inside) and not _rises(edge))):
        return [False]  # Any two numbers are in order, so that shows nothing.
    return doubt if _rises(edge) or (_rises(edge[::-1]) and min(figures) >= 0) else [False]


def _heads_both_edges(top: list[str], side: list[str], inner: list[str]) -> bool:
    """Whether the same rising numbers run along both edges, as bids do, and not inside."""
    return top == side and len(top) > 1 and _rises(top) and not set(top) & set(inner)


def _is_series(edge: list[str], other: list[str], inner: list[str], ruled: bool) -> bool:
    """Whether an edge of numbers could be years, prices or numbered moves."""
    if not all(cell.isdecimal() and len(cell) < 9 for cell in edge) or len(set(edge)) < len(edge):
        return False
    numbers = list(map(int, edge))
    inside = [abs(_figure(cell)) for cell in inner + other[1:40]]
    if counts(edge):
        unlike = ruled or any(figure % 1 > 0 for figure in inside)
        return len(edge) > 2 if unlike else len(edge) > 3 and not counts(other)
    years = all(1900 < number < 2100 for number in numbers)
    stepped = len(edge) > 2 and len({b - a for a, b in pairwise(numbers)}) == 1
    return (years or stepped) and (ruled or min(numbers) > max(inside))


def _rises(cells: list[str]) -> bool:
    return all(a < b for a, b in pairwise(map(_figure, cells)))


def _stem(label: str) -> str:
    """What a family of labels shares: `r1` and `r2`, `A` and `B`, or `4/2` and `6/0`."""
    if len(label) == 1 and label.isalpha():
        return "A"
    return re.sub(r"[0-9]+| \w$|\b[IV]+$", "#", label)


def _figure(cell: str) -> float:
    """The row player's payoff in a cell, or NaN."""
    both = halves(cell) if is_pair(cell) else None
    return as_float(both[0] if both else numeral(cell) or "nan")


# Which rows and columns are moves


def _moves(
    labels: dict[str, list[str]], grid: list[Line], reading: Reading, ours: bool, notes: list[str]
) -> tuple[list[int], list[int]]:
    """The places of the rows, and of the columns, that are moves. `ours` is a file of Sizeup's.

    One that is labelled as a total or the like, and adds up, is skipped. One that only has the
    label, or only adds up, is in doubt.
    """
    names = {kind: distinct(edge, kind) for kind, edge in labels.items()}
    known = [*names["row"], *names["column"]]
    skip, keep = set(map(fold, reading.skip)), set(map(fold, reading.keep))
    for name in (skip | keep) - set(map(fold, known)):
        raise SizeupError(f"no row or column is called {quote(name)}. {nearest(name, known)}")
    moves = {k: [n for n, name in enumerate(names[k]) if fold(name) not in skip] for k in labels}
    if not all(moves.values()):
        raise SizeupError("no payoffs are left to solve.")
    literal = ours or reading.labels != "auto"
    suspects = {
        kind: [n for n in _suspects(edge, literal, ours) if fold(names[kind][n]) not in skip | keep]
        for kind, edge in labels.items()
    }
    sure = {k: [n for n in moves[k] if n not in suspects[k]] or moves[k] for k in labels}
    paired = any(is_pair(cell) for line in grid[:40] for cell in line.cells[:40])

    def figure(kind: str, move: int, reply: int) -> float:
        cell = grid[move].at(reply) if kind == "row" else grid[reply].at(move)
        both = halves(cell) if paired else None
        return _figure(both[0] if both else cell)

    doubts = []
    for kind, across in (("row", "column"), ("column", "row")):
        for n in suspects[kind] or sure[kind][-1:]:
            name, label = names[kind][n], labels[kind][n]
            others = [m for m in sure[kind] if m != n]
            if fold(name) in keep or len(others) < 2 or (literal and n not in suspects[kind]):
                continue
            replies = [[figure(kind, m, k) for m in (n, *others)] for k in sure[across][:40]]
            if n in suspects[kind]:
                alone = len(suspects[kind] + suspects[across]) == 1
                verdict = _by_label(fold(label), replies, alone)
            else:
                verdict = _by_figures(replies, _stem(label) == _stem(labels[kind][others[-1]]))
            if verdict == "skip":
                moves[kind].remove(n)
                notes.append(f"Skipped the {kind} {quote(name)}, which follows from the others.")
            elif verdict == "doubt":
                doubts.append((kind, name))
    if doubts:
        raise _move_doubt(doubts, reading)
    return moves["row"], moves["column"]


def _by_label(label: str, replies: list[list[float]], alone: bool) -> Verdict:
    """Judge a row or column whose label sounds like a figure's. `alone` if no other does.

    Each reply lists this one's payoff, and then the other moves'.
    """
    summaries = _summaries(replies)
    if not label:
        return "skip" if summaries and not alone else "doubt"
    adds_up = any(re.search(words, label) for words in summaries)
    if label in _ALSO_MOVES and not (adds_up and _are_varied(replies)):
        return "move"
    if label in ("max", "min", "best") and alone:
        return "doubt"  # It may be a fighter's name, or how hard he hits.
    return "skip" if adds_up else "doubt"


def _by_figures(replies: list[list[float]], in_family: bool) -> Verdict:
    """Judge the last row or column, which may be a total or the like in any language."""
    own = [reply[0] for reply in replies]
    if len(own) < (4 if in_family else 2) or not _are_varied(replies):
        return "move"
    whole = not any(figure % 1 for reply in replies for figure in reply[1:])
    chances = whole and 0 <= min(own) <= max(own) < 1 and abs(sum(own) - 1) < 0.02
    return "doubt" if chances or _summaries(replies) else "move"


def _are_varied(replies: list[list[float]]) -> bool:
    """Whether a match means anything: among wins, draws and losses alone, it comes by luck."""
    return len({figure for reply in replies for figure in reply[1:]}) > 3


def _move_doubt(doubts: list[tuple[str, str]], reading: Reading) -> Doubt:
    def way(*kinds: str) -> dict[str, Any]:
        return {
            "skip": (*reading.skip, *(name for kind, name in doubts if kind in kinds)),
            "keep": (*reading.keep, *(name for kind, name in doubts if kind not in kinds)),
        }

    what = listing((f"the {kind} {quote(name)}" for kind, name in doubts), "and")
    question = f"{what} could be a move, or a figure about the moves"
    doubt = Doubt(question, reading, {"to play it": way(), "to leave it out": way("row", "column")})
    if len({kind for kind, _ in doubts}) > 1:  # Every other choice has a value between these two.
        doubt.readings += [replace(reading, **way(kind)) for kind in ("row", "column")]
    return doubt


def _suspects(labels: list[str], literal: bool, ours: bool) -> list[int]:
    """The places of labels that sound like figures, or are missing, beside two moves or more."""
    words = [fold(re.sub(r"(?<=\w\w) ?\(.*\)$", "", label)) for label in labels]  # less a unit
    if ours and not MANEUVER.match(labels[0]):  # Fighters and techniques may have any name.
        return [n for n, word in enumerate(words) if _STATISTIC.search(word) or word in _ADDED]
    lettered = sum(len(word) == 1 for word in words) > 1
    degrees = literal or {"low", "high"} <= set(words)
    found = [
        n
        for n, word in enumerate(words)
        if _STATISTIC.search(word)
        or (not degrees if word in _ALSO_MOVES else _FIGURE_WORDS.fullmatch(word))
        or (re.fullmatch(r"[pqπ]\W*", word) and not lettered)
        or (not word and any(words) and not any(words[n:]))
    ]
    return found[-8:] if len(words) - len(found) > 1 else []


def _summaries(replies: list[list[float]]) -> list[str]:
    """The keys of _SUMMARIES that give every reply's first figure from its others."""

    def is_rounded(worked_out: float, figure: float) -> bool:
        places = len(f"{figure:.12g}".partition(".")[2])
        return abs(worked_out - figure) <= (0.51 * 10**-places if places else 1e-9 * abs(figure))

    return [
        words
        for words, work_out in _SUMMARIES.items()
        if all(is_rounded(work_out(others), figure) for figure, *others in replies)
    ]


# What the cells hold


def _game(lines: list[Line], separator: str, reading: Reading) -> MatrixGame:
    """The game in the lines of one matrix."""
    notes: list[str] = []
    lines = with_corner(find_table(lines, notes), reading.labels, notes)
    edges = _labels(lines, reading) if reading.labels == "auto" else reading.labels
    beside, above = int(edges in ("both", "rows")), int(edges in ("both", "columns"))
    head, body = lines[0], lines[above:]
    grid = [line.holding(line.cells[beside:]) for line in body]
    if not any(line.cells for line in grid):
        raise SizeupError("found labels, but no payoffs. Write one line of numbers for each move.")
    rows = [_unguarded(line.cells[0]) if beside else "" for line in body]
    columns = [_unguarded(cell) if above else "" for cell in head.cells[beside:]]
    if above and len(columns) > 1 and len(grid[0].cells) == len(columns) + 1:
        columns.append("")  # a last column with no heading
    ours = head.cells[0].lower().startswith(CORNER)
    down, across = _moves({"row": rows, "column": columns}, grid, reading, ours, notes)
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
    payoffs = _pairs(cells, separator, reading, place)
    mine, theirs = payoffs or (_numerals(cells, separator, reading, place, notes), None)
    rows, columns = [rows[n] for n in down], [columns[n] for n in across]
    return checked_game(rows, columns, mine, theirs, place, notes, who_sees(head.cells[0]))


def _unguarded(label: str) -> str:
    """Take off the apostrophe that stops a spreadsheet from seeing a formula or a date."""
    return re.sub(r"^'(?=[-=+@]|[0-9]+/[0-9])", "", label)


def _pairs(
    cells: list[str], separator: str, reading: Reading, place: Callable[[int], str]
) -> tuple[list[str], list[str]] | None:
    """Each player's payoffs, if the cells hold both."""
    if reading.comma not in ("auto", "pair"):
        return None
    if reading.comma == "auto":
        if not all(re.search(r"[,;|\\:/]", cell) for cell in cells):
            return None
        if not any(map(is_pair, set(cells))):
            if _could_be_pairs(cells, separator):
                question = f"{place(0)}: {quote(cells[0])} could be one number or both payoffs"
                ways = {"for one": {"comma": "decimal"}, "for both": {"comma": "pair"}}
                raise Doubt(question, reading, ways)
            return None
    mine, theirs = [], []
    for index, cell in enumerate(cells):
        if not (both := halves(cell)):
            raise SizeupError(f"{place(index)}: {quote(cell)} is not a pair of payoffs.")
        mine.append(both[0])
        theirs.append(both[1])
    return mine, theirs


def _could_be_pairs(cells: list[str], separator: str) -> bool:
    """Whether cells such as `60,40` make a game as pairs, or are spelled as no decimals are."""
    if len(cells) < 2 or not all(re.fullmatch(r"-?\d{1,9}[,/]\d{1,3}", cell) for cell in cells):
        return False
    mine, theirs = zip(*(re.split("[,/]", cell) for cell in cells), strict=True)
    totals = {int(a) + int(b) for a, b in zip(mine, theirs, strict=True)}
    if len(set(cells)) > 1 and (len(totals) == 1 or totals <= {99, 100, 101}):
        return True
    if "/" in cells[0] or any(re.fullmatch("0.+", half) for half in theirs):
        return False
    # Pairs that are not constant-sum must be refused too. A spreadsheet shows every decimal to
    # the same places, or else drops the idle zeros.
    if len(set(map(len, theirs))) > 1:
        idle_zero = any(re.fullmatch(".+0", half) for half in theirs)
    else:
        idle_zero = separator == "," and "0" in theirs
    return idle_zero or (len(set(cells)) > 2 and sorted(mine) == sorted(theirs))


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
    found = [read[cell] for cell in cells]
    if "" in found:
        index = found.index("")
        raise SizeupError(f"{place(index)}: ", *_fault(cells[index]))
    # With nothing to go by, a point is a decimal point, unless semicolons hint at another custom.
    trusted = "." if not marks and separator != ";" else "neither"
    for cell in different if len(marks) != 1 else ():
        if trusted not in cell and reads_two_ways(cell):
            large, small = sorted((numeral(cell, ".") or "", numeral(cell, ",") or ""), key=len)
            question = f"{place(cells.index(cell))}: {quote(cell)} could be {small} or {large}"
            ways = {"if a half is 0,5": {"comma": "decimal"}, "if 0.5": {"comma": "thousands"}}
            raise Doubt(question, reading, ways)
    if 0 < sum("%" in cell for cell in different) < len(different) - ("0" in read):
        notes.append("Only some cells have a percent sign: 50% was read as 0.5, and 50 as 50.")
    return found


def _fault(cell: str) -> list[object]:
    """Why a cell is no payoff, as the parts of a message."""
    if not cell:
        return ["the cell is empty. Fill every cell, with 0 for nothing."]
    if is_pair(cell):
        return [f"{quote(cell)} holds two payoffs, but other cells hold one. Keep to one way."]
    what = "a date, perhaps made of a fraction" if DATE.fullmatch(cell) else "not a number"
    return [f"{quote(cell)} is {what}. Mend it, or give ", OptionName("labels"), " for a label."]
