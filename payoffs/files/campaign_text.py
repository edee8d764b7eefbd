"""Change some keys of a campaign file, and keep the rest as its owner wrote it."""

from collections.abc import Iterable, Mapping
from typing import Any

from payoffs.system.design import Edit
from payoffs.text.documents import mended_toml
from payoffs.text.spelling import fold

_HEADINGS = 3  # [styles.Zamboni.maneuvers] is the longest


def edited_text(text: str, edits: Iterable[Edit]) -> str:
    """A campaign's text with the edits made, and its comments and layout kept."""
    import tomlkit

    document = tomlkit.parse(mended_toml(text).rstrip("\n") + "\n" if text else "")
    for edit in edits:
        _apply(document, edit, 1)
    return tomlkit.dumps(document)


def _apply(table: Any, edit: Edit, depth: int, inline: bool = False) -> None:
    """Make one edit in a table that lies `depth` keys down."""
    from tomlkit.items import InlineTable

    inline = inline or isinstance(table, InlineTable)
    first, *rest = edit.path
    key = _spelled(table, first)
    if rest and isinstance(table.get(key), Mapping):
        _apply(table[key], edit._replace(path=tuple(rest)), depth + 1, inline)
    elif edit.value is None:
        table.pop(key, None)
    elif key not in table:
        value = edit.value
        for inner in reversed(rest):
            value = {inner: value}
        table[key] = _item(value, depth, inline)
    elif not edit.if_absent:
        table[key] = edit.value  # with keys left, this is a bare value that stands for its table


def _item(value: object, depth: int, inline: bool) -> object:
    """A value as TOML. A table takes one line inside another such, or when it lies deep."""
    import tomlkit

    if not isinstance(value, dict):
        return value
    inline = inline or depth > _HEADINGS
    bare = any(not isinstance(inner, dict) for inner in value.values())
    table: Any = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=not bare)
    for key, inner in value.items():
        table[key] = _item(inner, depth + 1, inline)
    return table


def _spelled(table: Mapping[str, object], key: str) -> str:
    return next((each for each in table if fold(each) == fold(key)), key)
