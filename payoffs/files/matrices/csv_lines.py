"""Cut text into lines of cells: CSV, Markdown, a printed table, or a list in brackets."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from payoffs.files.matrices.code_lists import FRACTIONS, Rewrites, listed, rewritten
from payoffs.files.matrices.csv_cells import CsvLine, is_corner, is_name, is_payoff, is_word
from payoffs.files.matrices.payoff_table import MOST_MOVES, TOO_MANY_MOVES
from payoffs.text.errors import SizeupError
from payoffs.text.spelling import quote

_SEPARATORS = "\t;,| "  # rarest inside a cell first
_MOST_CELLS = 2 * MOST_MOVES + 100  # room for both players, titles and footnotes
# A comment, a rule across a table, or what MATLAB, Julia, R and pandas print round a matrix.
_DECORATION = re.compile(
    r"#+ .*|#|[,;]+|[-:|+= ]*[-:=][-=][-:=][-:|+= ]*|[\u2500-\u257f ]+|\w+ =( \d+\D\d+)?|.*\}:"
    r"|```\w*|>+( \w+)?|\[\d+ rows x \d+ columns\]|(In |Out)\[\d+\]:.*|(<[a-z]+> ?)+"
)
_DRESSING: Rewrites = {
    "[│┃║┆]": "|",
    r"[\u239b-\u23a6]": " ",  # the pieces of tall brackets
    r"(?m)^\(( *[-\d./]+(?: +[-\d./]+)+ *)\)$": r" \1",
    r"(?m) # (?<=[\d ] # )[^,;|\t\n]*$": "",
    r"(?m)^##(?=.*\[(?:,1|\d+,)\])": "",  # knitr
    r"(?m)^\S*> (\w+) ?= ?\[[^\]]*\](?=\s+(?:\1 =|\d+\D\d+ Matrix))": "",  # typed, then echoed
    r"//(?<=\d//)(?=\d)": "/",
    r"(?m)^-?\d+,-?\d+(?:, -?\d+,-?\d+)+$": lambda line: line[0].replace(", ", "\t"),
}
_MARKDOWN: Rewrites = {  # short rules, emphasis and escapes
    r"(?m)^> ?(?=\|)|</?(?:[biu]|strong|em)>|&nbsp;": "",
    "&minus;": "-",
    **FRACTIONS,
    r"(?m)^(?=.*\|)[-:| ]*-[-:| ]*$": "---",
    r"(?m)^\|(?=[^|\n]+\|?\n+---\n+\|[^|\n]+\|[^|\n]+\|?$)": "||",  # a lone name is no title
    r"\\\|": "¦",
    r"(?<![\w\\])([*_`~]{1,3}|\$)([^|\n]{1,200}?)\1(?!\w)": r"\2",
    r"\\([-+#=*_`~.\[\]\\])": r"\1",
}
# What marks a best reply or a saddle point: 4*, [4], 4 (maximin).
_MARK = re.compile(
    r"(?i)(?<=[\d%)])\^?[*†]+(?![\w(])|^\*+|^\[(?=[-\d./]+\]$)|(?<=\d)\]$(?<![,;].\])"
    r"| ?(?:\(|<-+ ?|← ?)(?:maxi?min|mini?max|saddle).*"
)
_UNCUT = r'(?:[,;]|\d\S* +[-($]*\d+|[^\W\d].*,-?\d+)$|"'  # a cell that holds the true separator
_GAP = re.compile(r"\s{2,}")
_FIGURE = r" ?[-+\u2212]?[./0-9]++[%*]? ?"


def cut(text: str) -> tuple[list[CsvLine], str]:
    """The lines that hold anything, and what separates their cells."""
    if declared := re.match(r'(\s*+)"?sep=([^"\n])"?[,;\t ]*$', text, re.I | re.MULTILINE):
        text = declared[1] + text[declared.end() :]
    text = rewritten(text, _DRESSING)
    lines = [] if declared else listed(text)
    separator = declared[2] if declared else "[" if lines else _separator(text)
    lines = lines or list(islice(_lines(text, separator), _MOST_CELLS + 1))
    if not lines:
        raise SizeupError("the file is empty.")
    if max(len(lines), *(len(line.filled) for line in lines)) > _MOST_CELLS:
        raise SizeupError(TOO_MANY_MOVES)
    for line in lines:
        for cell in (cell for cell in line.cells if "\n" in cell):
            rows = (part.rpartition(separator) for part in cell.split("\n"))
            if any(found and is_payoff(last.strip()) for _, found, last in rows):
                raise SizeupError(f"line {line.number}: a quote is left open: {quote(cell)}.")
    written = text.split("\n")
    texts = [written[line.number - 1].rstrip() for line in lines]
    rejoin = {",": _sentences, " ": _spaced_names}.get(separator)
    return rejoin(lines, texts) if rejoin else lines, separator


def _lines(text: str, separator: str) -> Iterator[CsvLine]:
    if separator == " ":
        text = re.sub(r"\t|\|(?<!\S\|)(?!\S)", " ", text)
        text = re.sub(r'(?<!\S)[-\d./]+\*?, [-\d./]+\*?(?!\S)(?![^"\n]*"(?!\S))', r'"\g<0>"', text)
    if separator in ",; ":  # (1,-1) is one cell, even with no quotes round it
        start = rf'[(\[{{<](?<![^{separator}\n ].)(?<!" .)'
        text = re.sub(rf'{start}{_FIGURE}[,;]{_FIGURE}[)\]}}>]\*?(?!")', r'"\g<0>"', text)
    if separator == "|":
        text = rewritten(text, _MARKDOWN)
    clean = _unmarked if re.search(r"[*†\[(<←]", text) else str.strip
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number, apart = 1, False
    try:
        for row in reader:
            line = CsvLine(number, [], apart).holding(list(map(clean, row)))
            first, last = "".join(line.filled[:1]), "".join(line.cells[1:][-1:])
            # A row that starts with # is the table's own if # is the corner, or numbers follow.
            own = first.startswith("#") and last and (first == "#" or is_payoff(last))
            whole = " ".join(line.cells[:9]).strip()[:200]
            apart = not whole or bool(
                _DECORATION.fullmatch(whole) and not (own and separator != " ")
            )
            if not apart:
                yield line
            number = reader.line_num + 1
    except csv.Error:
        raise SizeupError(f"line {number}: a cell is too long. Is a quote left open?") from None


def _unmarked(cell: str) -> str:
    bare = _MARK.sub("", cell := cell.strip())
    return bare if bare != cell and is_payoff(bare) else cell


def _separator(text: str) -> str:
    """The first separator that does nearly as well as any at cutting lines into payoffs."""
    worded = re.finditer(r"^[^\w\n]*+\w.*", text, re.MULTILINE)
    sample = "\n".join(line[0][:2000] for line in islice(worded, 60))
    if re.search(r"(?m)^\|.*\| *$", sample):
        return "|"
    scores = dict.fromkeys(_SEPARATORS, 0.0)
    for separator in filter(sample.__contains__, _SEPARATORS):
        for line in _lines(sample, separator):
            first, rest = line.cells[0], line.filled[1:20] or line.filled
            found = sum(is_payoff(x) / (4 if "|" in x or ";" in x else 1) for x in rest)
            if len(line.cells) == 1:
                scores[separator] -= is_payoff(first)
            elif is_payoff(first) or not re.search(_UNCUT, first):
                scores[separator] += found / len(rest)
    if (best := max(scores.values())) <= 0:  # one column, or no numbers at all
        return next((separator for separator in "\t;" if separator in sample), ",")
    return next(separator for separator in _SEPARATORS if scores[separator] >= 0.55 * best)


def _sentences(lines: list[CsvLine], texts: list[str]) -> list[CsvLine]:
    """A title's own commas have spaces after them, where the table's have none."""
    last = next((n for n in range(len(lines))[::-1] if is_payoff(lines[n].cells[-1])), -1)

    def mended(line: CsvLine, text: str) -> CsvLine:
        if re.fullmatch(r"[^,]+: +[-+.0-9]+(?:, [^,]+)+", text):  # Jab: 4, -2
            return line.holding([*line.cells[0].rsplit(None, 1), *line.cells[1:]])
        prose = len(line.cells[0].split()) > 2 and not is_corner(line.cells[0])
        spaced = ", " not in texts[last] and not re.search(r'"|,\S', text)
        return line.holding([text]) if prose and spaced else line

    return [mended(line, text.rstrip(", ")) for line, text in zip(lines, texts, strict=True)]


def _spaced_names(lines: list[CsvLine], texts: list[str]) -> list[CsvLine]:
    """Join again the names that were cut at their own spaces."""
    if printed := _printed(lines, texts):
        return printed
    # Plan 1 and Plan 2, side by side or one above the other
    stems = re.findall(r"\b([^\W\d]+) \d+ (?=(?:.{0,99} |.*\n *)\1 \d)", "\n".join(texts[:9]))
    joined = []
    for line, text in zip(lines, texts, strict=True):
        cells = line.cells[:1]
        for cell in line.cells[1:]:
            if cells[-1][:1] not in "-0123456789" and f"{cells[-1]} {cell}" in text:
                words = is_word(cells[-1]) and not is_payoff(cell) and cell[:1].isalpha()
                if (words and line.figures) or cells[-1] in stems:
                    cell = f"{cells.pop()} {cell}"
            cells.append(cell)
        joined.append(line.holding(cells))
    rows = [n for n, line in enumerate(joined) if line.figures] or [0]
    width = mode(len(joined[n].cells) for n in reversed(rows))
    row = texts[max(n for n in rows if len(joined[n].cells) == width)]
    label, gapped = re.split(r"(?<=\S) ", row)[0], len(_GAP.split(row.strip())) == width
    for n, (line, text) in enumerate(zip(joined, texts, strict=True)):
        names = _GAP.split(text.strip())  # cells may stand further apart than a name's words
        crowded = len(line.cells) > width
        header = (crowded or text.startswith(" " * len(label))) and all(map(is_name, names))
        aligned = header or gapped
        fits = (crowded and aligned and len(names) == width) or (header and len(names) == width - 1)
        numbered = width > 2 and re.fullmatch(r" *\w+ \d", text) and is_payoff(label)  # Player 1
        if fits and names[1:] and is_name(names[0]) and '"' not in text:
            joined[n] = line.holding([""] * (len(names) < width and text[0] == " ") + names)
        elif is_word(line.cells[0]) and (numbered or (": " in text and not line.figures)):
            joined[n] = line.holding([text.strip()])
    return joined


def _printed(lines: list[CsvLine], texts: list[str]) -> list[CsvLine]:
    """pandas and R set a header flush right with the payoffs. All to the left of it is labels."""
    for at, head in enumerate(texts[:9]):
        indent = len(head) - len(head.lstrip())
        rows = [n for n in range(at + 1, len(lines)) if len(texts[n]) > indent]
        if not (indent and rows) or '"' in head or any(len(texts[n]) != len(head) for n in rows):
            continue
        for names in (_GAP.split(head.strip()), head.split()):
            cells = {n: texts[n].rsplit(None, len(names)) for n in rows}
            if len(names) > 1 and all(
                len(label) < indent and len(rest) == len(names) and all(map(is_payoff, rest))
                for label, *rest in cells.values()
            ):
                cells |= {n: [texts[n]] for n in range(at)} | {at: ["", *names]}
                return [
                    line.holding([" ".join(cell.split()) for cell in cells.get(n, line.cells)])
                    for n, line in enumerate(lines)
                    if not at < n < rows[0]  # the names of the labels' levels
                ]
    return []
