"""What every log holds beside its turns: the game, the sides and the start."""

import json
from collections.abc import Mapping
from functools import partial

from payoffs.files.campaign import CONTESTS, Campaign
from payoffs.game import Game, SideFields
from payoffs.notation.fighter_text import stats_in
from payoffs.system.rulebook import Fields, Rulebook
from payoffs.system.settings import NOTHING, number, one_of, optional
from payoffs.text.disk import AnyPath, named
from payoffs.text.documents import read_json
from payoffs.text.errors import SizeupError
from payoffs.text.sections import Section, words
from payoffs.text.spelling import fold, quote

FORMAT = 2
KEYS = ("format", "command", "contest", "role", "rules", "start", "seed", "turns", "campaign")


def document_of(
    command: str,
    game: Game,
    sides: Mapping[str, object],
    position: Mapping[str, object],
    seed: int,
    turns: list[dict[str, object]],
) -> dict[str, object]:
    return {
        "format": FORMAT,
        "command": command,
        "contest": game.contest,
        **({"role": game.role} if game.role else {}),
        **sides,
        "start": position_data(position),
        "seed": str(seed),  # many JSON tools would round so long a number
        "turns": turns,
        "rules": game.rules.written(game.contest),
        "campaign": game.campaign.text.removesuffix("\n").split("\n") if game.campaign.text else [],
    }


def log_text(document: Mapping[str, object]) -> str:
    """A line for each turn and each wave, so that a person can read the file and mend it."""
    line = partial(json.dumps, ensure_ascii=False)

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {line(item)}" for item in value) + "\n  ]"
        return line(value)

    return "{\n" + ",\n".join(f'  "{k}": {laid_out(v)}' for k, v in document.items()) + "\n}\n"


def open_log(path: AnyPath) -> Section:
    document = read_json(path)
    top = Section(document if isinstance(document, dict) else {}, named(path))
    if "format" not in top or ("turns" not in top and "command" not in top):
        with top.at():
            raise SizeupError("this is not a fight log. 'sizeup spar' and 'track' write them.")
    if (version := top.get("format", number(1, 10**6))) > FORMAT:
        with top.at():
            raise SizeupError(f"log format {version} needs a newer Sizeup; this reads {FORMAT}.")
    return top


def game_in(top: Section) -> Game:
    text = "\n".join(map(str, top.get("campaign", a_list)))
    campaign = Campaign(text, f"{top.file}, campaign", _fighters=False)
    contest = top.get("contest", one_of(*CONTESTS))
    role, rules = top.get("role", optional(words, *NOTHING), None), table_in(top, "rules")
    with rules.at():
        return Game.of(campaign, contest=contest, rules=rules.values, role=role)


def side_in(top: Section, key: str, rulebook: Rulebook) -> SideFields:
    """One fighter, or a list of waves. A wave of one need not be a list."""
    waves = top.get(key, lambda value, _: value)
    if not isinstance(waves, list):
        return _fighter(table_in(top, key), rulebook)

    def member(value: object, place: str) -> Fields:
        with top.at(key):
            values = a_table(value, "each fighter")
        return _fighter(Section(values, f"{top.file}, {key}, {place}"), rulebook)

    return [
        [
            member(value, f"wave {number}, fighter {count}")
            for count, value in enumerate(wave if isinstance(wave, list) else [wave], 1)
        ]
        for number, wave in enumerate(waves, 1)
    ]


def _fighter(section: Section, rulebook: Rulebook) -> Fields:
    written = stats_in(section, rulebook, beside=["name"])
    if "name" in section:
        written = {"name": section.get("name", words), **written}
    with section.at():
        fields = rulebook.override({}, written)
        rulebook.fighter(fields)
    return fields


def position_in(options: Section) -> dict[str, object]:
    return {fold(key).replace("-", "_"): options.get(key, words) for key in options}


def position_data(position: Mapping[str, object]) -> dict[str, object]:
    return {fold(key): value for key, value in position.items()}


def table_in(top: Section, key: str) -> Section:
    return Section(top.get(key, a_table), top.file, path=(key,))


def a_table(value: object, key: str) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise SizeupError(f"{key} must be a table in braces, not {quote(value)}.")
    return value


def a_list(value: object, key: str) -> list[object]:
    if not isinstance(value, list):
        raise SizeupError(f"{key} must be a list in square brackets, not {quote(value)}.")
    return value
