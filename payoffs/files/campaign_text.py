"""Change some keys of a campaign file, and keep the rest as its owner wrote it."""

from collections.abc import Iterable, Mapping
from typing import Any

from payoffs.files.campaign import FORMAT, Campaign
from payoffs.game import Game
from payoffs.system.design import Edit
from payoffs.text.documents import mended_toml, parse_toml
from payoffs.text.spelling import fold

_HEADINGS = 3  # [styles.Zamboni.maneuvers] is the longest


def edited(game: Game, edits: Iterable[Edit]) -> Game:
    """The same rules in the edited campaign."""
    if not (edits := list(edits)):
        return game
    campaign = Campaign(edited_text(game.campaign.text, edits), game.campaign.file)
    return Game.of(campaign, contest=game.contest, rules=game.rules, role=game.role)


def rule_edits(game: Game) -> list[Edit]:
    """What it takes for the campaign alone to give the game's rules."""
    campaign, contest, edits = game.campaign, game.contest, []
    if blank := not campaign.text.strip():
        edits = [Edit(("format",), FORMAT)] + [Edit(("contest",), contest)] * (contest != "fight")
    rules: Any = _found(parse_toml(campaign.text), "rules") or {}
    apart = _found(rules, contest) is not None or (contest != campaign.contest and not blank)
    own = campaign.rules(contest).written(contest)
    return edits + [
        Edit(("rules", *[contest] * apart, key), int(value) if value.isdigit() else value)
        for key, value in game.rules.written(contest).items()
        if value != own[key]
    ]


def edited_text(text: str, edits: Iterable[Edit]) -> str:
    import tomlkit

    document = tomlkit.parse(mended_toml(text).rstrip("\n") + "\n" * bool(text))
    for edit in edits:
        _apply(document, edit, 1)
    return tomlkit.dumps(document)


def _apply(table: Any, edit: Edit, depth: int, inline: bool = False) -> None:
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
    """A table is written on one line inside another such, or when it lies deep."""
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


def _found(table: Mapping[str, object], key: str) -> object:
    return table.get(_spelled(table, key))
