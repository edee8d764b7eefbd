"""JSON and TOML as plain values, forgiving what an editor does to them."""

import json
import re
import tomllib
from collections import Counter

from payoffs.text.disk import AnyPath, named, read_text
from payoffs.text.errors import SizeupError, within
from payoffs.text.spelling import quote

MOST_LEVELS = 50
_LARGEST = 1e100
_TOO_DEEP = f"it is nested more than {MOST_LEVELS} levels deep."
_TOO_LARGE = "a number is too large, or is not a number."

# What must stay as written. An unclosed string runs to its end, so that no search starts again.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_TOML_TEXT = rf'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{{0,5}}|{_STRING}''' + (
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*"
)
_SLIPS = (
    r'|[“„”](?P<double>[^“„”"\n]*+)[“”"]'
    r"|[\u2018\u2019](?P<single>[^\u2018\n]{0,200}?)[\u2019'](?!\w)"
    r"|(?P<truth>\b(?:True|TRUE|False|FALSE)\b(?![\w-]|[ \t]*[=.]))"
    r"|(?P<space>[^\S \t\n]|[\u200b\ufeff])"
    r"|(?P<dash>[\u2010-\u2015\u2212])"
)
_JSON_SLIPS = re.compile(rf"{_STRING}{_SLIPS}|(?P<spare>,(?=\s*+[\]}}])|//.*)")
_TOML_SLIPS = re.compile(_TOML_TEXT + _SLIPS)

# The first pattern that fits the parser's complaint, then a line break, then the line at fault.
_TOML_HINTS = {
    r"^Cannot (overwrite|declare|redefine|mutate)|^Duplicate": "it is given twice. Keep one.",
    r"\n.*\".*\\": "put a path in single quotes, or write / for each backslash.",
    r"\n\s*(;|//)": "start a comment with #.",
    r"\n\s*\[[^\]]*$": "close the heading with ].",
    r"^Expected '\]|^Invalid initial.*\n\s*\[": (
        'put quotes round a name with spaces or accents: [fighters."Big Al"].'
    ),
    r"^Expected '='.*\n.*=": "put quotes round a key with spaces or accents.",
    r"^Expected '='|^Invalid statement": "write each line as key = value.",
    r"^Unclosed array": "close the list with ], and put commas between its items.",
    r"^Unclosed inline|^Invalid initial": "keep {...} on one line, with commas between its items.",
    r"^Unterminated|^Illegal character '\\n'|^Expected \"'|^Found invalid": "close the quotes.",
    r"\n[^=]*=\s*(#.*)?$": "give a value after the =.",
    r"\n.*=\s*-?\d+,\d+\s*(#.*)?$": "write a decimal with a point: 0.5.",
    r"^Invalid value|^Expected newline": 'put quotes round anything but a number: "4/2", "hard".',
}


def read_json(path: AnyPath) -> object:
    """A JSON file as plain values. Errors start with its name."""
    text = read_text(path)
    with within(named(path)):
        return parse_json(text)


def parse_json(text: str) -> object:
    """JSON as plain values. A repeated key is refused."""
    if not text.strip():
        raise SizeupError("the file is empty.")
    try:
        try:
            document = json.loads(text, object_pairs_hook=_table)
        except json.JSONDecodeError:
            text = _JSON_SLIPS.sub(_mend, text)
            document = json.loads(text, object_pairs_hook=_table)
    except json.JSONDecodeError as error:
        cut = error.msg.startswith("Unterminated") or not text[error.pos :].strip()
        fault = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise SizeupError(
            f"line {error.lineno}, column {error.colno}: this is not valid JSON ({fault}). "
            + ("The file seems cut short." if cut else f"See {quote(text[error.pos :][:80])}.")
        ) from None
    except SizeupError:
        raise
    except RecursionError:
        raise SizeupError(_TOO_DEEP) from None
    except ValueError:  # Python's own limit on digits
        raise SizeupError(_TOO_LARGE) from None
    _check(document, ())
    return document


def _table(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. Of a repeated key, the standard parser would quietly keep the last."""
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise SizeupError(f"the key {quote(key)} is given twice. Keep one.")
    return table


def parse_toml(text: str) -> dict[str, object]:
    """TOML as plain values. A mistake is told with its line and its cure."""
    # The parser's time and memory grow as the square of a dotted key's length.
    if re.search(rf"(?:\.[^.,=\n]*+){{{MOST_LEVELS + 1}}}", re.sub(_TOML_TEXT, "", text)):
        raise SizeupError(_TOO_DEEP)
    try:
        document = tomllib.loads(mended_toml(text))
    except tomllib.TOMLDecodeError as error:
        raise SizeupError(_explain(str(error), text)) from None
    except RecursionError:
        raise SizeupError(_TOO_DEEP) from None
    except ValueError:  # Python's own limit on digits
        raise SizeupError(_TOO_LARGE) from None
    _check(document, ())
    return document


def mended_toml(text: str) -> str:
    """The text without an editor's slips, as any TOML reader takes it."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return _TOML_SLIPS.sub(_mend, text)
    return text


def _explain(complaint: str, text: str) -> str:
    """The parser's complaint, as the line at fault and what to do about it."""
    lines = text.rstrip().split("\n")
    place = re.search(r"\(at line (\d+), column \d+\)$", complaint)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1][:200]
    hints = (hint for sign, hint in _TOML_HINTS.items() if re.search(sign, f"{complaint}\n{line}"))
    return f"line {number}: cannot read {quote(line)}: {next(hints, 'this is not valid TOML.')}"


def _mend(found: re.Match[str]) -> str:
    """What was meant by something that cannot stand outside quotes."""
    match found.lastgroup:
        case "double":
            return f'"{found["double"]}"'
        case "single":
            return json.dumps(found["single"], ensure_ascii=False)
        case "truth":
            return found[0].lower()
        case "space" | "spare":
            return " "
        case "dash":
            return "-"
    return found[0]


def _check(value: object, keys: tuple[str, ...]) -> None:
    """Refuse nesting that is too deep, and numbers that are too large. `keys` lead to the value."""
    if isinstance(value, dict | list):
        if len(keys) >= MOST_LEVELS:
            raise SizeupError(_TOO_DEEP)
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            if not isinstance(inner, str):
                _check(inner, (*keys, str(key)))
    elif isinstance(value, int | float) and not -_LARGEST < value < _LARGEST:
        raise SizeupError(f"{quote('.'.join(keys))}: {_TOO_LARGE}" if keys else _TOO_LARGE)
