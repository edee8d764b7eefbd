"""A brawl's card, in words and as data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from payoffs.text.spelling import listing
from solver.cards.brawl_plan import AIM, FACES, ORDER, SHARE, WEAK_AT, Entry, Plan, Sides
from solver.cards.npc_card import CardLine, Condition, Share
from solver.cards.writing import capitalised, phrased
from solver.fights.dice_ranges import Rolling

_PLACES = ("first", "second", "third")


def plan_words(sides: Sides, plan: Plan, exceptions: list[CardLine]) -> dict[str, Any]:
    """The fields of the answer that say what the card is."""
    lines = [*exceptions, *_target_lines(sides, plan)]
    for number in range(len(sides.kinds)):
        lines += _kind_lines(sides, plan, number)
    preface, remarks, several = [], [], sides.most_monsters > 1
    if any(line["die"] for line in lines):
        everybody = " and everybody" if several else ""
        preface.append(f"Each turn, roll one d6 in secret. It serves every line{everybody}.")
    if any(line["kind"] == "exception" for line in lines):
        preface.append("Use the first line that fits.")
    if exceptions and several:
        remarks.append("An exception gives the move of each who stands, in order.")
    if any(plan[AIM]) or plan[SHARE]:
        remarks.append("Count only those who stand, and past the last target start again.")
    if (
        any(each["gauge"] == "target_left" for line in lines for each in line["when"])
        or plan[SHARE]
    ):
        remarks.append("What a foe has left is the damage that would drop him.")
    return {"preface": preface, "lines": lines, "remarks": remarks}


def _target_lines(sides: Sides, plan: Plan) -> Iterator[CardLine]:
    lead = "gang up on" if sides.most_monsters > 1 else "attack"
    in_waves = len({foe["wave"] for foe in sides.foes}) > 1
    for wave in sides.foe_waves:
        names = [sides.foes[foe]["name"] for foe in plan[ORDER] if foe in wave]
        when = f"foe's wave {sides.foes[wave[0]]['wave']}, {lead}" if in_waves else lead
        order = phrased([names[0], *(f"then {name}" for name in names[1:])], ",")
        yield {**_line("Targets", "order", when, order), "choose": "target", "targets": names}
    if left := plan[WEAK_AT]:
        ahead = ["ahead of that order,", "the weakest first"]
        line = _line("Targets", "weak", f"a foe with {left} or less left", ahead)
        yield {**line, "choose": "target", "when": [_at_most("target_left", left)]}
    if any(plan[AIM]):
        places = [f"the {_PLACES[place]}" for place in plan[AIM]]
        yield {**_table_line("Targets", "aim", "start with", places, places), "choose": "target"}
    if points := plan[SHARE]:
        share = [
            f"one attacker for every {points}",
            "that he has left, or part;",
            "the rest take the next",
        ]
        yield {**_line("Targets", "share", "on each target", share), "choose": "target"}


def _kind_lines(sides: Sides, plan: Plan, number: int) -> Iterator[CardLine]:
    kind = sides.kinds[number]
    for entry in sides.lines[number]:
        if (table := plan[entry]) is not None:
            words, conditions = _when(sides, plan, entry)
            role = "usual" if entry.what == "fresh" else "exception"
            moves = [str(kind.maneuvers[place]) for place in table]
            labels = [kind.labels[place] for place in table]
            yield {**_table_line(kind.name, role, words, moves, labels), "when": conditions}


def _when(sides: Sides, plan: Plan, line: Entry) -> tuple[str, list[Condition]]:
    """When a monster's line fits. If he has none for being hurt or alone, another says so."""
    kind = sides.kinds[line.kind]
    # Against one foe, to be alone is to be one against one.
    alone = Entry("alone" if sides.foe_waves else "duel", line.kind)
    serves_alone = kind.has_friends and plan[alone] is None
    even_alone = ", even alone" if serves_alone else ""
    if line.what == "hampered":
        own = [n for n in range(len(sides.conditions)) if kind.hampering(n) == line.which]
        condition = Condition(gauge="condition", least=own[0], most=own[-1])
        return f"under {listing(sides.conditions[n] for n in own)}", [condition]
    if line == alone and kind.has_friends:
        return "alone", [_at_most("friends", 0)]
    if line.what == "duel":
        return "one against one", [_at_most("friends", 0), _at_most("foes", 1)]
    if line.what == "finish":
        left = plan[Entry("finish_at", line.kind)]
        return f"his target has {left} or less left", [_at_most("target_left", left)]
    if line.what == "hurt":
        damage = plan[Entry("hurt_at", line.kind)]
        condition = Condition(gauge="damage", least=damage, most=None)
        return f"hurt ({damage}+ damage){even_alone}", [condition]
    if line.what == "against":
        condition = Condition(gauge="target", least=line.which + 1, most=line.which + 1)
        return f"attacking {sides.foes[line.which]['name']}", [condition]
    if plan[Entry("hurt", line.kind)] is not None:
        return f"fresh{even_alone}", []
    return ("fresh, hurt or alone" if serves_alone else "fresh or hurt"), []


def _at_most(gauge: str, most: int) -> Condition:
    return Condition(gauge=gauge, least=None, most=most)


def _table_line(
    heading: str, role: str, when: str, results: Sequence[str], labels: Sequence[str]
) -> CardLine:
    """A line from its result on each face, and the same as people are shown it."""
    counts, label = Counter(results), dict(zip(results, labels, strict=True))
    if len(counts) == 1:
        sure = Share(maneuver=results[0], chance=1.0, on=None)
        return {**_line(heading, role, when, [labels[0]]), "mix": [sure]}
    ranges = dict(zip(counts, Rolling("d6", dict(counts.items())).ranges.values(), strict=True))
    rolls = [f"{label[result]} on {on}" for result, on in ranges.items()]
    mix = [Share(maneuver=each, chance=counts[each] / FACES, on=on) for each, on in ranges.items()]
    return {**_line(heading, role, when, phrased(rolls, ",")), "mix": mix, "die": "d6"}


def _line(heading: str, role: str, when: str, moves: list[str]) -> CardLine:
    conditions = capitalised([f"{when}:"])
    return CardLine(
        text=" ".join([*conditions, *moves]),
        heading=heading,
        conditions=conditions,
        moves=moves,
        kind=role,
        choose="maneuver",
        when=[],
        mix=[],
        die=None,
        replies=[],
        worth=None,
    )
