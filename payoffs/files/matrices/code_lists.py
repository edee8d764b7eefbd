"""A matrix in code or LaTeX. Every language is rewritten to one spelling: `[1 2; 3 4]`."""

import re
from collections.abc import Callable
from typing import TypeAlias

from payoffs.files.matrices.csv_cells import CsvLine, is_payoff
from payoffs.text.errors import SizeupError

Rewrites: TypeAlias = dict[str, str | Callable[[re.Match[str]], str]]

_FLAT = r"\[([^\[\]]*+)\]"
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_TABLE = r"(?:.?matrix|smallmatrix|array|tabular|game)\*?"
FRACTIONS: Rewrites = {
    r"(?<=\d)(?=\\.?frac)": " ",  # a mixed number
    r"\\.?frac(?:\{(-?\d+)\}|(\d))(?:\{(\d+)\}|(\d))": r"\1\2/\3\4",
}
_LATEX: Rewrites = {
    r"(?<![\\\d])%.*|(?<!\\)\$|(?<!\\)\\[\[\](),;!]|\\(?:left|right)\b\\?.": "",
    r"\^\{?(?:\*|\\ast|\\star)\}?|\\(?:cell|text|row)color\{.*?\}": "",
    r"\\(?:hline|\w+rule|q?quad|centering)\b(?:\(\w+\))?(?:\{[-\d]+\})?|\\cline\{.*?\}": "",
    **FRACTIONS,
    rf"\\(?:text\w*|math\w+|bm|emph|underline|boxed|multirow{_GROUP}\S*?)(?=\{{)": "",
    rf"\\multicolumn\{{(\d\d?)\}}{_GROUP}({_GROUP})": lambda m: m[2] + "&" * (int(m[1]) - 1),
    rf"\\begin\{{{_TABLE}\}}(?:(?<!matrix\}})(?:{_GROUP}|{_FLAT})*)?(?P<gap>\s*)": r'[\g<gap>"',
    rf"\\end\{{{_TABLE}\}}": '"]',
    r"\\\\(?:\[\w+\])?(\s*)": r'";\1"',
    r"(?<!\\)&": '" "',
    r"\\(?:document|use|set|renew|begin|end|caption|label)\w*(?:[{\[].*[}\]])?": "",
    r"\\(?=[%$&#_])|[{}]": "",
}
_CODE: Rewrites = {
    r"(?m)(?:#|(?<![0-9])%|// |^(?:import|from) ).*|//\w+Form|(?<= )\.\.\.\n|^\.\.\. ": "",
    r"(?:In ?|Out)\[\d+\]|(?<=\d) (?=/)|(?<=/) (?=\d)": "",
    r"(?<=[\[,;]) *+- +(?=\d)": " -",
    r"\b(?:Fraction|Rational)\((-?\d+), *(\d+)\)": r"\1/\2",
    r"\b(?:np\.)?(?:float\d*|int\d*|(?<!\.)array)\(([-+.\de]+|\[[^\[\]]*\])\)": r"\1",
    r"\{|\}": lambda m: "[]"[m[0] == "}"],
    r"""(?:\bc\(|(?<=matrix\()['"])([^()'"]*)['")]""": r"[\1]",  # R, and NumPy's matrix from text
    r"\brbind\(([^()]*)\)": r"[\1]",
    rf"{_FLAT}\)\.reshape\(\(?(\d+), *\d+\)?\)": lambda m: _folded(m[1], m[2]),
    rf"{_FLAT}(?=[^()\[]*byrow ?= ?T)[^()]*?(?:nrow ?= ?(\d+)|ncol ?= ?(\d+)|, *(\d+))[^()]*\)": (
        lambda m: _folded(m[1], m[2] or m[4], m[3])
    ),
    # Tuples are rows, unless semicolons part the rows.
    r"(?s)\A(?!.*\)\s*;\s*\()[^\[]*?(?:\[\s*\(|\(\s*\([^()]*\)\s*,).*": (
        lambda m: rewritten(m[0], _TUPLES)
    ),
    r"(?s)\[\s*\[\s*\[.*": lambda m: re.sub(_FLAT, r"(\1)", m[0]),  # the innermost are pairs
}
_TUPLES: Rewrites = {r"\(([^()\[\]]*)\)": r"[\1]", r"\((\s*\[[^()\[\]]*\]\s*,[^()]*)\)": r"[\1]"}
_LIST = re.compile(r"\[(?![a-z\[]{0,99}\])((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]")
_NAMES = re.compile(rf",\s*(index|columns) ?= ?{_FLAT}")
_ITEM = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(\([^()]*\)|[^\s,]+))|(?<=,)\s*(?=,)""")
# A list, marked §, that nothing is done to but naming it or making an array of it.
_UNCHANGED = re.compile(
    r"(?im)(?:^|^[^§\n]{0,200}(?:[=>:]|<-)|[;,] *\w+ ?=) *+"
    r"(?:[\w.]*(?:array|mat|matrix|tensor|frame|game)\(\s*+|float\d*|int\d*)*§"
    r"(?:,\s*(?:dtype=)?[a-z'\"][\w.'\"]*|\s*+\))*(?=[;,.$ ]*$|[;,] *\w+ ?=)"
)
# What is left of code that may change a list: a figure, or a name made from itself.
_CHANGE = re.compile(r"(?m)§|=[^=\n]*\b\d|^[^\w\n]*+\d|\b\d+[ ,;]+-?\d|^(\w+) ?(?:=|<-).*\b\1\b")


def rewritten(text: str, rules: Rewrites) -> str:
    for pattern, replacement in rules.items():
        text = re.sub(pattern, replacement, text)
    return text


def listed(text: str) -> list[CsvLine]:
    """The rows of the lists in the text, if it is code."""
    if re.search(r"\\begin\{|&.*\\\\ *(?:\n|\\hline)", text):
        text = rewritten(
            text if "\\begin" in text else rf"\begin{{game}}{text}\end{{game}}", _LATEX
        )
    elif ";" in text and _are_bare_rows(text):
        text = f"[{text}]"
    elif re.search(r"[\[{]|\(\s*[('\"]|\bc\(", text):
        text = rewritten(text.replace("\t", " "), _CODE)
    else:
        return []
    names = {edge: _items(items) for edge, items in _NAMES.findall(text)}  # a DataFrame's
    code = _NAMES.sub("", text)
    lists = [_rows(found) for found in _LIST.finditer(code)]
    rest = _LIST.sub(lambda found: "§" + "\n" * found[0].count("\n"), code)
    rest = _UNCHANGED.sub(lambda found: "\n" * found[0].count("\n"), rest)
    if change := _CHANGE.search(rest):
        if all(sum(row.figures for row in rows) < 4 for rows in lists):
            return []  # brackets in a table's cells
        raise _no_code(rest.count("\n", 0, change.start()) + 1)
    tables = [rows for rows in lists if len(rows) > 1]  # beside these, a flat list is no row
    lines = [row for rows in tables or lists for row in rows]
    if lines[1:] and not tables and re.search(r"(?:=|<-)[\w.( ]*\[", code):
        raise _no_code(lines[1].number)  # named lists may be rows or columns
    return _labelled(lines, names) if lines and names else lines


def _no_code(line: int) -> SizeupError:
    return SizeupError(f"line {line}: Sizeup runs no code. Paste the matrix as it prints.")


def _labelled(lines: list[CsvLine], names: dict[str, list[str]]) -> list[CsvLine]:
    """A backslash in the corner marks both edges as labels, even if they are numbers."""
    rows = names.get("index") or list(map(str, range(len(lines))))
    columns = names.get("columns") or list(map(str, range(len(lines[0].cells))))
    if len(rows) != len(lines):
        raise _no_code(lines[0].number)
    body = (line.holding([name, *line.cells]) for name, line in zip(rows, lines, strict=True))
    return [CsvLine(1, ["index \\ columns", *columns]), *(x._replace(apart=False) for x in body)]


def _are_bare_rows(text: str) -> bool:
    """Whether this is `4 -2; -1 3`, and not a line of cells such as `2, 0;0,5`."""
    rows = [row.strip() for row in text.strip("; \n").split(";", 1000)]
    spaced = "; " in text and "\n" not in text.strip() and ", " in text
    return all(
        re.fullmatch(r"[-+./\d]+(?:[ ,]+[-+./\d]+)+", row) and (spaced or not is_payoff(row))
        for row in rows
    )


def _rows(found: re.Match[str]) -> list[CsvLine]:
    nested = "[" in found[1] and not re.sub(rf"{_FLAT}|[\s,;]", "", found[1])
    row = re.compile(r"(?<=\[)[^\[\]]*+(?=\])" if nested else r'(?=[^;\s])(?:"[^"]*"|[^;\n])++')
    lines: list[CsvLine] = []
    number, done = 1, 0
    for each in row.finditer(found.string, *found.span(1)):
        number, done = number + found.string.count("\n", done, each.start()), each.start()
        lines.append(CsvLine(number, [], not lines).holding(_items(each[0])))
    return [line._replace(apart=line.apart and len(lines) > 1) for line in lines if line.cells]


def _items(row: str) -> list[str]:
    if re.fullmatch(r"\s*[-.\d]+,[-.\d]+(?:,? +[-.\d]+,[-.\d]+)+\s*", row):  # pairs, or decimals
        return re.split(r",? +", row.strip())
    return ["".join(item).strip() for item in _ITEM.findall(row)]


def _folded(flat: str, height: str | None, width: str | None = None) -> str:
    """A flat list cut into rows, with the bracket that closes the call round it."""
    cells = _items(flat)
    step = max(1, int(width or 0) or len(cells) // max(1, int(height or 0)))
    return f"[{'; '.join(' '.join(cells[n : n + step]) for n in range(0, len(cells), step))}])"
