"""From Python, an argument of the wrong type works or raises SizeupError."""

import inspect
import typing

import pytest

import payoffs
import sizeup
import solver
from payoffs import Campaign, Ending, Fighter, Game, Maneuver, Side, SizeupError
from solver.questions import options

YOU, FOE = "easy 4 st 1 ht 1", "easy 5 st 1 ht 1"
WRONG = (object(), None, -2.5, b"bytes", [[object()]], {1: 2})
# A sound value for each argument that a public call needs, by its name.
SOUND = {
    **dict.fromkeys(["you", "npc", "pc", "who", "text"], YOU),
    **dict.fromkeys(["foe", "vs", "against"], FOE),
    "fighters": [YOU, FOE],
    "foes": [FOE],
    "waves": [[Fighter.parse(YOU)]],
    "payoffs": [[1, 0], [0, 1]],
    "matrices": [[[1, 0], [0, 1]]],
    "moves": [Maneuver(1, 0)],
    **dict.fromkeys(["skill", "attack", "defense", "cost", "points", "worth", "extra_damage"], 1),
    **dict.fromkeys(["maneuver", "foe_maneuver", "move", "foe_move", "habit", "habits"], "1/0"),
    "odds": 0.5,
    "difficulty": "easy",
    "name": "stun",
    "what": "rank",
    "result": "win",
    "side": Side.YOU,
    "path": "missing.toml",
    "board": 0,
    "phase": 0,
    "choice": lambda phase: payoffs.Choice(you=["a"], foe=["b"]),
    "outcomes": lambda phase, yours, his: [(1.0, "end", phase)],
    "after": lambda board, event: Ending(1, "win"),
}
CONTEST = payoffs.fight(YOU, FOE)
SHARED = {
    name
    for group in vars(options).values()
    if typing.is_typeddict(group)
    for name in group.__annotations__
}
CALLS = {
    **{
        name: getattr(package, name)
        for package in (sizeup, payoffs, solver)
        for name in package.__all__
        if name
        not in ("SizeupError", "Side", "Contest", "Game", "Solution")  # these are not made by hand
    },
    "Fighter.parse": Fighter.parse,
    "Maneuver.parse": Maneuver.parse,
    "Campaign.load": Campaign.load,
    "Game.of": Game.of,
    "Game.fighter": Game.of().fighter,
    "Game.tables": Game.of().tables,
    "Contest.without": CONTEST.without,
}


def crashes(call, keywords):
    """Each wrong argument that gives any error but ours."""
    parameters = inspect.signature(call).parameters.values()
    spread = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), None)
    needed = [
        each.name
        for each in parameters
        if each.kind is not each.VAR_KEYWORD
        and (each.default is each.empty or each.name in ("difficulty", "extra_damage"))
    ]
    in_order = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    needed += in_order if spread else []
    sound = {name: CONTEST if name == "contest" else SOUND[name] for name in needed}
    found = []
    for keyword in keywords:
        for wrong in WRONG:
            if wrong is None and keyword not in needed:
                continue
            given = sound | {keyword: wrong}
            first = []
            if spread:
                first = [given.pop(name) for name in in_order] + [given.pop(spread)]
            try:
                call(*first, **given)
            except SizeupError:
                continue
            except Exception as error:
                found.append(f"{keyword}={wrong!r}: {error!r}"[:160])
    return found


def keywords_of(call):
    """Its own keywords, with those of its `**options` that no other question shares.

    A switch is left out, since any value is true or false.
    """
    names = []
    for each in inspect.signature(call).parameters.values():
        if isinstance(each.default, bool):
            continue
        if each.kind is not each.VAR_KEYWORD:
            names.append(each.name)
            continue
        for unpacked in typing.get_args(typing.get_type_hints(call).get(each.name)):
            kinds = typing.get_type_hints(unpacked)
            names += [name for name in kinds if name not in SHARED and kinds[name] is not bool]
    return names


@pytest.mark.parametrize("name", CALLS)
def test_every_argument_of_every_public_call(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert crashes(CALLS[name], keywords_of(CALLS[name])) == []


def test_the_keywords_that_questions_share():
    assert crashes(sizeup.advise, sorted(SHARED)) == []


@pytest.mark.parametrize("question", ["advice", "odds", "counters", "matrix"])
def test_the_position_asked_of_a_solution(question):
    assert crashes(getattr(solver.solve(CONTEST), question), ["damage", "sees"]) == []


def test_what_is_nearly_right_works():
    banked = payoffs.fight(YOU, FOE, payoffs.Rules(bank="next-turn"))
    assert payoffs.fight(YOU, FOE, {"bank": "next-turn"}).gauges.keys() == banked.gauges.keys()
    assert Game.of().side([YOU, FOE]) == Game.of().side(f"{YOU} and {FOE}")
    assert Game.of().fighter({"skill": 4, "difficulty": "easy"}) == Fighter.parse("easy 4")
