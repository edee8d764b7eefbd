"""A payoff matrix from text, as people save it or paste it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from payoffs.files.matrices.csv_cells import CsvLine, is_date, is_serial
from payoffs.files.matrices.csv_labels import Labels, find_edges, with_corner
from payoffs.files.matrices.csv_lines import cut
from payoffs.files.matrices.csv_payoffs import holds_pairs, numerals, pairs
from payoffs.files.matrices.csv_table import find_table, matrices, sized
from payoffs.files.matrices.payoff_table import MatrixFile, payoff_table
from payoffs.files.matrices.worked_out import find_moves
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import counted, fold, quote

CORNER = "you \\ foe"


@dataclass(frozen=True)
class Reading:
    """What the user says of a file that could be read in two ways: the options of `solve`."""

    labels: Labels = "auto"
    blocks: str = "auto"
    comma: str = "auto"
    skip: Sequence[str] = ()
    keep: Sequence[str] = ()


def parse_csv(text: str, reading: Reading) -> MatrixFile:
    if both := set(map(fold, reading.skip)) & set(map(fold, reading.keep)):
        raise SizeupError(f"--skip and --keep both name {quote(min(both))}.")
    lines, separator = cut(text)
    counted_out = sized(lines) if separator == " " else []
    parts = [lines] if reading.blocks == "one" else counted_out or matrices(lines)
    if reading.blocks == "first" or (len(parts) == 1 and reading.blocks != "players"):
        return _matrix(parts[0], separator, reading)
    ends = (_matrix(part, separator, reading) for part in (parts[0], parts[-1]))
    if reading.blocks == "auto" and not (counted_out and (lines[1].apart or lines[0].at(1) != "2")):
        with suppress(SizeupError):  # unless the second only says that the game is zero-sum
            mine, theirs = ends
            if len(parts) == 2 and np.array_equal(mine.payoffs, -theirs.payoffs):
                return _both_players(mine, theirs)
        raise SizeupError(
            f"there seem to be two matrices, the second from line {parts[1][0].number}. Give "
            "--blocks first to solve the first, --blocks players if the second has the column "
            "player's payoffs, or --blocks one if it is all one matrix."
        )
    mine, theirs = ends
    if len(parts) != 2 or mine.payoffs.shape != theirs.payoffs.shape:
        raise SizeupError("--blocks players needs two matrices of one size, a blank line apart.")
    return _both_players(mine, theirs)


def _both_players(mine: MatrixFile, theirs: MatrixFile) -> MatrixFile:
    def place(index: int) -> str:
        return "row {}, column {}".format(*(n + 1 for n in divmod(index, len(mine.columns))))

    notes = [*mine.notes, "Read the second matrix as the column player's payoffs."]
    with within("two matrices"):
        return payoff_table(mine.rows, mine.columns, mine.numerals, theirs.numerals, place, notes)


def _matrix(lines: list[CsvLine], separator: str, reading: Reading) -> MatrixFile:
    notes: list[str] = []
    lines = with_corner(find_table(lines, notes), reading.labels, separator, notes)
    beside, above = find_edges(lines, reading.labels, notes)
    head, body = lines[0], lines[above:]
    grid = [line.cells[beside:] for line in body]
    if not any(grid):
        raise SizeupError("found labels, but no payoffs. Write one line of numbers for each move.")
    rows = [_label(line.cells[0]) if beside else "" for line in body]
    columns = [_label(cell) if above else "" for cell in head.cells[beside:]]
    width = len(columns)
    unheaded = [""] * (above and len(grid[0]) == width + 1)  # allowed if they are worked out
    said = {fold(name): name in reading.keep for name in (*reading.keep, *reading.skip)}
    literal = head.cells[0] == CORNER or reading.labels != "auto"
    labels = {"row": rows, "column": (columns := columns + unheaded)}
    down, across = find_moves(labels, grid, said, literal, notes)
    most = len(columns) if across[-1] < width or said else width
    for line, found in ((body[row], len(grid[row])) for row in down):
        if not across[-1] < found <= most:
            hint = "Fill every cell, with 0 for nothing."
            if found > most:
                hint = "Label every column, and put quotes round any cell with a comma in it."
            raise SizeupError(
                f"line {line.number} has {counted(found, 'payoff')}, but line {head.number} "
                f"sets out {counted(width, 'column')}. {hint}"
            )
    if dates := [label for label in rows + columns if is_date(label) or is_serial(label)]:
        notes.append(
            f"The label {quote(dates[0])} looks like a date that a spreadsheet made of a maneuver. "
            "The payoffs are not affected."
        )

    def place(index: int) -> str:
        row, column = divmod(index, len(across))
        return f"line {body[down[row]].number}, column {across[column] + 1 + beside}"

    cells = [grid[row][column] for row in down for column in across]
    rows, columns = [rows[n] for n in down], [columns[n] for n in across]
    doubt = reading.comma == "auto"
    if reading.comma == "pair" or (doubt and holds_pairs(cells, separator, above, place, notes)):
        return payoff_table(rows, columns, *pairs(cells, place), place, notes)
    mine = numerals(cells, separator, reading.comma, place, notes)
    return payoff_table(rows, columns, mine, None, place, notes)


def _label(cell: str) -> str:
    """Take off the apostrophe that stops a spreadsheet from seeing a formula or a date."""
    return re.sub(r"^'(?=[-=+@]|[0-9]+/[0-9])", "", cell)
