"""Cut text into lines of cells: CSV, Markdown, a printed table, code or LaTeX.

Nothing here decides which cells are labels. Each language is a table of rewrites that takes off
its dressing, and code and LaTeX both end as `[1 2; 3 4]`.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from payoffs.files.matrices.game import MOST_MOVES, TOO_MANY_MOVES
from payoffs.text.errors import SizeupError
from payoffs.text.numerals import numeral
from payoffs.text.spelling import quote, tidy

Rewrites: TypeAlias = dict[str, str | Callable[[re.Match[str]], str]]

_SEPARATORS = "\t;,| "  # rarest inside a cell first
_MOST_CELLS = 2 * MOST_MOVES + 100  # room for both players, titles and footnotes
_FLAT = r"\[([^\[\]]*+)\]"  # a list with no list inside
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_TABLE = r"\{(?:.?matrix|smallmatrix|array|tabular|game)\*?\}"
_FIGURE = r" ?[-+\u2212]?[./0-9]++[%*]? ?"

_PRINTED: Rewrites = {
    "[│┃║┆]": "|",
    r"[\u239b-\u23a6]": " ",  # the pieces of tall brackets
    r"(?m)^\(( *[-\d./]+(?: +[-\d./]+)+ *)\)$": r" \1",  # a row in round brackets
    r"(?m) # (?<=[\d ] # )[^,;|\t\n]*$": "",  # a comment after a row
    r"(?m)^##(?=.*\[(?:,1|\d+,)\])": "",  # R, through knitr
    r"(?m)^\S*> (\w+) ?= ?\[[^\]]*\](?=\s+(?:\1 =|\d+\D\d+ Matrix))": "",  # typed, then echoed
    r"//(?<=\d//)(?=\d)": "/",  # Julia's fractions
    r"(?m)^-?\d+,-?\d+(?:, -?\d+,-?\d+)+$": lambda line: line[0].replace(", ", "\t"),  # pairs
    r"(?=\\.?frac)(?<=\d)": " ",  # LaTeX's mixed numbers, and then its fractions
    r"\\.?frac(?:\{(-?\d+)\}|(\d))(?:\{(\d+)\}|(\d))": r"\1\2/\3\4",
}
_MARKDOWN: Rewrites = {
    r"(?m)^> ?(?=\|)|</?(?:[biu]|strong|em)>|&nbsp;": "",
    "&minus;": "-",
    r"(?m)^(?=.*\|)[-:| ]*-[-:| ]*$": "---",  # a rule, however short
    r"(?m)^\|(?=[^|\n]+\|?\n+---\n+\|[^|\n]+\|[^|\n]+\|?$)": "||",  # a lone name is no title
    r"\\\|": "¦",
    r"(?<![\w\\])([*_`~]{1,3}|\$)([^|\n]{1,200}?)\1(?!\w)": r"\2",  # emphasis
    r"\\([-+#=*_`~.\[\]\\])": r"\1",  # escapes
}
_LATEX: Rewrites = {
    r"(?<![\\\d])%.*|(?<!\\)\$|(?<!\\)\\[\[\](),;!]|\\(?:left|right)\b\\?.": "",  # comments, math
    r"\^\{?(?:\*|\\ast|\\star)\}?|\\(?:cell|text|row)color\{.*?\}": "",  # stars and colors
    r"\\(?:hline|\w+rule|q?quad|centering)\b(?:\(\w+\))?(?:\{[-\d]+\})?|\\cline\{.*?\}": "",
    rf"\\(?:text\w*|math\w+|bm|emph|underline|boxed|multirow{_GROUP}\S*?)(?=\{{)": "",
    rf"\\multicolumn\{{(\d\d?)\}}{_GROUP}({_GROUP})": lambda m: m[2] + "&" * (int(m[1]) - 1),
    # The table becomes a list of quoted cells.
    rf"\\begin{_TABLE}(?:(?<!matrix\}})(?:{_GROUP}|{_FLAT})*)?(?P<gap>\s*)": r'[\g<gap>"',
    rf"\\end{_TABLE}": '"]',
    r"\\\\(?:\[\w+\])?(\s*)": r'";\1"',
    r"(?<!\\)&": '" "',
    r"\\(?:document|use|set|renew|begin|end|caption|label)\w*(?:[{\[].*[}\]])?": "",
    r"\\(?=[%$&#_])|[{}]": "",
}
_CODE: Rewrites = {
    r"(?m)(?:#|(?<![0-9])%|// |^(?:import|from) ).*|//\w+Form": "",  # comments and imports
    r"(?m)(?<= )\.\.\.\n|^\.\.\. |(?:In ?|Out)\[\d+\]": "",  # continued lines, and prompts
    r"(?<=\d) (?=/)|(?<=/) (?=\d)": "",  # 1 / 2
    r"(?<=[\[,;]) *+- +(?=\d)": " -",
    r"\b(?:Fraction|Rational)\((-?\d+), *(\d+)\)": r"\1/\2",
    r"\b(?:np\.)?(?:float\d*|int\d*|(?<!\.)array)\(([-+.\de]+|\[[^\[\]]*\])\)": r"\1",
    r"\{": "[",
    r"\}": "]",
    r"""(?:\bc\(|(?<=matrix\()['"])([^()'"]*)['")]""": r"[\1]",  # R, and NumPy's matrix from text
    r"\brbind\(([^()]*)\)": r"[\1]",
    rf"{_FLAT}(?=[^()\[]*byrow ?= ?T)[^()]*?(?:nrow ?= ?(\d+)|ncol ?= ?(\d+)|, *(\d+))[^()]*\)": (
        lambda m: _in_rows(m[1], m[2] or m[4], m[3])
    ),
    # Tuples are rows, unless semicolons part the rows.
    r"(?s)\A(?!.*\)\s*;\s*\()[^\[]*?(?:\[\s*\(|\(\s*\([^()]*\)\s*,).*": (
        lambda m: _rewritten(m[0], _TUPLES)
    ),
    r"(?s)\[\s*\[\s*\[.*": lambda m: re.sub(_FLAT, r"(\1)", m[0]),  # the innermost are pairs
}
_TUPLES: Rewrites = {r"\(([^()\[\]]*)\)": r"[\1]", r"\((\s*\[[^()\[\]]*\]\s*,[^()]*)\)": r"[\1]"}

_LIST = re.compile(r"\[(?![a-z\[]{0,99}\])((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]")
_ITEM = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(\([^()]*\)|[^\s,]+))|(?<=,)\s*(?=,)""")
# A list, marked §, that nothing is done to but naming it or making an array of it.
_UNCHANGED = re.compile(
    r"(?im)(?:^|^[^§\n]{0,200}(?:[=>:]|<-)|[;,] *\w+ ?=) *+"
    r"(?:[\w.]*(?:array|mat|matrix|tensor|frame|game)\(\s*+|float\d*|int\d*)*§"
    r"(?:,\s*(?:dtype=)?[a-z'\"][\w.'\"]*|\s*+\))*(?=[;,.$ ]*$|[;,] *\w+ ?=)"
)
# What is left of code that may change a list: a figure, or a name made from itself.
_CHANGE = re.compile(r"(?m)§|=[^=\n]*\b\d|^[^\w\n]*+\d|\b\d+[ ,;]+-?\d|^(\w+) ?(?:=|<-).*\b\1\b")
# A comment, a rule across a table, or what MATLAB, Julia, R and pandas print round a matrix.
_DECORATION = re.compile(
    r"#+ .*|#|[,;]+|[-:|+= ]*[-:=][-=][-:=][-:|+= ]*|[\u2500-\u257f ]+|\w+ =( \d+\D\d+)?|.*\}:"
    r"|```\w*|>+( \w+)?|\[\d+ rows x \d+ columns\]|(In |Out)\[\d+\]:.*|(<[a-z]+> ?)+"
)
# What marks a best reply or a saddle point: 4*, [4], 4 (maximin).
_MARK = re.compile(
    r"(?i)(?<=[\d%)])\^?[*†]+(?![\w(])|^\*+|^\[(?=[-\d./]+\]$)|(?<=\d)\]$(?<![,;].\])"
    r"| ?(?:\(|<-+ ?|← ?)(?:maxi?min|mini?max|saddle).*"
)
# A payoff gone wrong: an error value, stray digits, or half of a list.
_SPOILED = re.compile(
    r"(?i)[-+]?(?:nan|inf|infinity|n/?a|null|#[a-z/0]+[!?]|#n/a|[-+.,%?#0-9 ]*|[0-9.]+e[-+]?[0-9]*)"
    r"|.*[(\[{] ?-?[0-9.]+|-?[0-9.]+[\]}].*"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
DATE = re.compile(
    r"(?i)[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T][0-9:]+)?"
    rf"|[0-9]{{1,2}}[-./ ] ?{_MONTH}(?:[-/ ][0-9]{{2,4}})?|{_MONTH}[-/ ][0-9]{{1,4}}"
)


class Line(NamedTuple):
    """One line of the file that holds anything."""

    number: int
    cells: list[str]  # trimmed, with no blank ones at the end
    apart: bool = False  # a gap or a rule parts it from the line above

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def figures(self) -> int:
        """How many payoffs it holds, up to a dozen."""
        return sum(map(is_payoff, self.filled[:12]))

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def holding(self, cells: list[str]) -> "Line":
        """The same line with other cells."""
        while cells and not cells[-1]:
            cells.pop()
        return self._replace(cells=cells)


def halves(cell: str) -> tuple[str, str] | None:
    """The two numbers of a cell, in any brackets or none, though it may also be one: `2,5`."""
    inside = cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]", "{}", "<>") else cell
    for separator in (";", "|", "\\", ":", ", ", ",", "/"):
        if inside.count(separator) == 1:
            mine, theirs = (numeral(part.strip()) for part in inside.split(separator))
            if mine and theirs:
                return mine, theirs
    return None


def is_pair(cell: str) -> bool:
    """Whether a cell can only be both players' payoffs, as `1, -1` and `(2,0)` are."""
    return not (numeral(cell) or cell.endswith("/0")) and bool(halves(cell))


@lru_cache(maxsize=4096)
def is_payoff(cell: str) -> bool:
    return bool(numeral(cell)) or is_pair(cell)


def is_word(cell: str) -> bool:
    """Whether a cell can only be a label: it is neither a payoff nor a spoiled one."""
    return bool(DATE.fullmatch(cell)) or not (is_payoff(cell) or _SPOILED.fullmatch(tidy(cell)))


def cut(text: str) -> tuple[list[Line], str]:
    """The lines that hold anything, and what separates their cells ("[" in code)."""
    if declared := re.match(r'(\s*+)"?sep=([^"\n])"?[,;\t ]*$', text, re.I | re.MULTILINE):
        text = declared[1] + text[declared.end() :]
    text = _rewritten(text, _PRINTED)
    if not declared and (lines := _listed(text)):
        separator = "["
    else:
        separator = declared[2] if declared else _separator(text)
        lines = list(islice(_separated(text, separator), _MOST_CELLS + 1))
    if not lines:
        raise SizeupError("the file is empty.")
    if max(len(lines), *(len(line.filled) for line in lines)) > _MOST_CELLS:
        raise SizeupError(TOO_MANY_MOVES)
    for line in lines:
        for cell in (cell for cell in line.cells if "\n" in cell):
            ends = (part.rpartition(separator) for part in cell.split("\n"))
            if any(found and is_payoff(last.strip()) for _, found, last in ends):
                raise SizeupError(f"line {line.number}: a quote is left open: {quote(cell)}.")
    return (_spaced_names(lines, text) if separator == " " else lines), separator


def _rewritten(text: str, rules: Rewrites) -> str:
    for pattern, replacement in rules.items():
        text = re.sub(pattern, replacement, text)
    return text


def _separator(text: str) -> str:
    """The first separator that does nearly as well as any at cutting lines into payoffs."""
    worded = re.finditer(r"^[^\w\n]*+\w.*", text, re.MULTILINE)
    sample = "\n".join(line[0][:2000] for line in islice(worded, 60))
    if re.search(r"(?m)^\|.*\| *$", sample):
        return "|"
    uncut = r'(?:[,;]|\d\S* +[-($]*\d+|[^\W\d].*,-?\d+)$|"'  # still holds the true separator
    scores = dict.fromkeys(_SEPARATORS, 0.0)
    for separator in (each for each in _SEPARATORS if each in sample):
        for line in _separated(sample, separator):
            first, rest = line.cells[0], line.filled[1:20] or line.filled
            found = sum(is_payoff(x) / (4 if "|" in x or ";" in x else 1) for x in rest)
            if len(line.cells) == 1:
                scores[separator] -= is_payoff(first)
            elif is_payoff(first) or not re.search(uncut, first):
                scores[separator] += found / len(rest)
    if (best := max(scores.values())) <= 0:  # one column, or no numbers at all
        return next((separator for separator in "\t;" if separator in sample), ",")
    return next(separator for separator in _SEPARATORS if scores[separator] >= 0.55 * best)


def _separated(text: str, separator: str) -> Iterator[Line]:
    """The lines of a table, without comments, rules or marks on payoffs."""
    if separator == " ":
        text = re.sub(r"\t|\|(?<!\S\|)(?!\S)", " ", text)
        text = re.sub(r'(?<!\S)[-\d./]+\*?, [-\d./]+\*?(?!\S)(?![^"\n]*"(?!\S))', r'"\g<0>"', text)
    if separator == "," and re.search(r'[\d"],[-\d"]', text):
        # A title's own commas have spaces after them, where the table's have none.
        text = re.sub(r'(?m)^(?:[^,"\s\\]+ ){2,}[^,"\s]+(?:, [^,"\n]+)+(?=,*$)', r'"\g<0>"', text)
    if separator == ",":  # Jab: 4, -2
        text = re.sub(r"(?m)^([^,\n]+): +(?=[-+.0-9]+, [-+.0-9, ]+$)", r"\1,", text)
    if separator in ",; ":  # (1,-1) is one cell, even with no quotes round it
        start = rf'[(\[{{<](?<![^{separator}\n ].)(?<!" .)'
        text = re.sub(rf'{start}{_FIGURE}[,;]{_FIGURE}[)\]}}>]\*?(?!")', r'"\g<0>"', text)
    if separator == "|":
        text = _rewritten(text, _MARKDOWN)
    clean = _unmarked if re.search(r"[*†\[(<←]", text) else str.strip
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number, apart = 1, False
    try:
        for row in reader:
            line = Line(number, [], apart).holding(list(map(clean, row)))
            whole = " ".join(line.cells[:9]).strip()[:200]
            apart = not whole or bool(_DECORATION.fullmatch(whole))
            if separator != " " and whole.startswith("#") and line.filled[1:]:
                # It is the table's own row if # is the corner, or if numbers follow.
                apart &= not (line.filled[0] == "#" or is_payoff(line.cells[-1]))
            if not apart:
                yield line
            number = reader.line_num + 1
    except csv.Error:
        raise SizeupError(f"line {number}: a cell is too long. Is a quote left open?") from None


def _unmarked(cell: str) -> str:
    bare = _MARK.sub("", cell.strip())
    return bare if is_payoff(bare) else cell.strip()


def _spaced_names(lines: list[Line], text: str) -> list[Line]:
    """Join again the names that were cut at their own spaces, in a table set out with spaces."""
    written = text.split("\n")
    if printed := _flush_right(lines, [written[line.number - 1].rstrip() for line in lines]):
        return printed
    # Plan 1 and Plan 2, side by side or one above the other
    stems = re.findall(r"\b([^\W\d]+) \d+ (?=(?:.{0,99} |.*\n *)\1 \d)", text[:2000])
    joined = []
    for line in lines:
        own, cells = written[line.number - 1], line.cells[:1]
        for cell in line.cells[1:]:
            words = line.figures and cell[:1].isalpha() and is_word(cells[-1])
            if (words or cells[-1] in stems) and f"{cells[-1]} {cell}" in own:
                cell = f"{cells.pop()} {cell}"
            cells.append(cell)
        joined.append(line.holding(cells))
    widths = sorted(len(line.cells) for line in joined if line.figures)
    width = widths[len(widths) // 2] if widths else 0
    for n, line in enumerate(joined):
        own = written[line.number - 1]
        names = re.split(r"\s{2,}", own.strip())  # cells stand further apart than a name's words
        indented = own.startswith("  ") and not written[lines[-1].number - 1].startswith(" ")
        if len(line.cells) > len(names) >= width - 1 and all(map(is_word, names)):
            if '"' not in own and (len(line.cells) > width or indented):
                joined[n] = line.holding(names)
        elif re.fullmatch(r" *[^\W\d]+ \d", own) and width > 2:  # Player 1
            joined[n] = line.holding([own.strip()])
    return joined


def _flush_right(lines: list[Line], texts: list[str]) -> list[Line]:
    """The cells of a table as pandas and R print it, or nothing if it is not one.

    Its header ends flush with the payoffs, and all to the left of the header is labels.
    """
    for top, head in enumerate(texts[:9]):
        indent = len(head) - len(head.lstrip())
        rows = [n for n in range(top + 1, len(lines)) if len(texts[n]) > indent]
        if not (indent and rows) or '"' in head or any(len(texts[n]) != len(head) for n in rows):
            continue
        for names in (re.split(r"\s{2,}", head.strip()), head.split()):
            cells = {n: texts[n].rsplit(None, len(names)) for n in rows}
            if len(names) > 1 and all(
                len(label) < indent and len(rest) == len(names) and all(map(is_payoff, rest))
                for label, *rest in cells.values()
            ):
                cells |= {n: [texts[n]] for n in range(top)} | {top: ["", *names]}
                return [
                    line.holding([" ".join(cell.split()) for cell in cells.get(n, line.cells)])
                    for n, line in enumerate(lines)
                    if not top < n < rows[0]  # the names of the labels' levels
                ]
    return []


def _listed(text: str) -> list[Line]:
    """The rows of the lists in the text, if it is code. Refuses code that changes a list."""
    if re.search(r"\\begin\{|&.*\\\\ *(?:\n|\\hline)", text):
        whole = text if "\\begin" in text else rf"\begin{{game}}{text}\end{{game}}"
        text = _rewritten(whole, _LATEX)
    elif ";" in text and _are_bare_rows(text):
        text = f"[{text}]"
    elif re.search(r"[\[{]|\(\s*[('\"]|\bc\(", text):
        text = _rewritten(text.replace("\t", " "), _CODE)
    else:
        return []
    text = re.sub(rf",\s*(?:index|columns) ?= ?{_FLAT}", "", text)  # a DataFrame's labels
    lists = [_rows(found) for found in _LIST.finditer(text)]
    rest = _LIST.sub(lambda found: "§" + "\n" * found[0].count("\n"), text)
    rest = _UNCHANGED.sub(lambda found: "\n" * found[0].count("\n"), rest)
    if change := _CHANGE.search(rest):
        if all(sum(row.figures for row in rows) < 4 for rows in lists):
            return []  # only brackets in a table's cells
        raise _no_code(rest.count("\n", 0, change.start()) + 1)
    tables = [rows for rows in lists if len(rows) > 1]  # beside these, a flat list is no row
    lines = [row for rows in tables or lists for row in rows]
    if lines[1:] and not tables and re.search(r"(?:=|<-)[\w.( ]*\[", text):
        raise _no_code(lines[1].number)  # named lists may be rows or columns
    return lines


def _no_code(line: int) -> SizeupError:
    return SizeupError(f"line {line}: Sizeup runs no code. Paste the matrix as it prints.")


def _are_bare_rows(text: str) -> bool:
    """Whether this is `4 -2; -1 3`, and not a line of cells such as `2, 0;0,5`."""
    rows = [row.strip() for row in text.strip("; \n").split(";", 1000)]
    spaced = "; " in text and "\n" not in text.strip() and ", " in text
    return all(
        re.fullmatch(r"[-+./\d]+(?:[ ,]+[-+./\d]+)+", row) and (spaced or not is_payoff(row))
        for row in rows
    )


def _rows(found: re.Match[str]) -> list[Line]:
    """The rows of one list: the lists inside it, or else what semicolons and line ends part."""
    nested = "[" in found[1] and not re.sub(rf"{_FLAT}|[\s,;]", "", found[1])
    row = re.compile(r"(?<=\[)[^\[\]]*+(?=\])" if nested else r'(?=[^;\s])(?:"[^"]*"|[^;\n])++')
    lines: list[Line] = []
    number, done = 1, 0
    for each in row.finditer(found.string, *found.span(1)):
        number, done = number + found.string.count("\n", done, each.start()), each.start()
        lines.append(Line(number, [], not lines).holding(_items(each[0])))
    return [line._replace(apart=line.apart and len(lines) > 1) for line in lines if line.cells]


def _items(row: str) -> list[str]:
    if re.fullmatch(r"\s*[-.\d]+,[-.\d]+(?:,? +[-.\d]+,[-.\d]+)+\s*", row):  # pairs, or decimals
        return re.split(r",? +", row.strip())
    return ["".join(item).strip() for item in _ITEM.findall(row)]


def _in_rows(flat: str, height: str | None, width: str | None) -> str:
    """A flat list cut into rows, with the bracket that closes the call round it."""
    cells = _items(flat)
    step = max(1, int(width or 0) or len(cells) // max(1, int(height or 0)))
    return f"[{'; '.join(' '.join(cells[n : n + step]) for n in range(0, len(cells), step))}])"
