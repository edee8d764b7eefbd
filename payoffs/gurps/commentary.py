"""A tactical contest in words: each turn as it is played, and where things stand."""

from collections.abc import Mapping, Sequence

from payoffs.contest.contest import Move, Side
from payoffs.gurps import contrast
from payoffs.gurps.members import Bout, Member
from payoffs.gurps.orders import SideMoves, orders_in
from payoffs.gurps.play import Attack, attacks_of
from payoffs.gurps.scoreboard import Scoreboard
from payoffs.gurps.turn import banked
from payoffs.system.referee import Commentary
from payoffs.system.state import Pair, Played, State
from payoffs.text.spelling import counted, listing, percent


class TacticalCommentary(Commentary):
    """The words for a duel, a brawl or a gauntlet of them."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard, self.points = scoreboard, scoreboard.points

    # A turn

    def calls(self, state: State, moves: Pair) -> list[str]:
        lines, is_duel = [], self._scoreboard.bout(state).is_duel
        for attack in attacks_of(self._scoreboard, state, moves):
            strike, needs = attack.blow, "cannot hit"
            if attack.roll.needs:
                chance = percent(float(strike.chance), 0)
                needs = f"needs {attack.roll.needs} ({chance}) to do {_points(attack)}"
            risk = f"; a miss costs {strike.riposte} by a riposte" if strike.riposte else ""
            lines.append(f"{_slip(attack, is_duel)}, {needs}{risk}.")
        return lines

    def tell(
        self, state: State, moves: Pair, played: Played, heard_calls: bool = False
    ) -> list[str]:
        attacks, lines = attacks_of(self._scoreboard, state, moves), []
        for attack, rolled in zip(attacks, self._rolled(attacks, played), strict=True):
            if heard_calls:
                lines.append(f"{attack.striker.name} {rolled}.")
            else:
                slip = _slip(attack, is_duel=len(attacks) == 2)
                lines.append(f"{slip}, effective skill {attack.blow.skill}, {rolled}.")
        return lines + self._aftermath(state, attacks, played)

    def _rolled(self, attacks: list[Attack], played: Played) -> list[str]:
        """For each attack, `rolls 7 and hits for 4`."""
        lines, dice = [], _dice_of(played)
        for attack, (roll, hit) in zip(attacks, dice, strict=True):
            strike = attack.blow
            result = f"hits for {_points(attack)}" if hit else "misses"
            if not hit and strike.riposte:
                result += f", into a riposte for {strike.riposte}"
            if self._scoreboard.nets and all(hit for _, hit in dice):
                net = played.facts[attack.striker.side]["dealt"]
                result += f", net {net}" if net != strike.points else ""
            lines.append(f"rolls {roll} and {result}")
        return lines

    def _aftermath(self, state: State, attacks: list[Attack], played: Played) -> list[str]:
        """What the players should write down: wounds, conditions, banks, and who is up now."""
        bout, struck = self._scoreboard.bout(state), played.struck
        lines = [line for member in bout.members for line in _wounds(member, state, struck)]
        if played.ending:
            return lines
        later = self._scoreboard.bout(played.state)
        if later.waves == bout.waves:
            landed = [a for a, (_, hit) in zip(attacks, _dice_of(played), strict=True) if hit]
            afflicted = {attack.victim for attack in landed if attack.play.slip.leaves}
            for member in later.members:
                was, now = member.moves.condition(state), member.moves.condition(struck)
                if member in afflicted:
                    lines.append(f"{member.name} suffers {now.meaning}.")
                elif was.name and not now.name:
                    lines.append(f"{member.name} recovers from {was.name}.")
        if later == bout:
            return lines + [attack.banking for attack in attacks if attack.banking]
        fallen = [member.name for member in bout.members if member not in later.members]
        lines.append(f"{listing(fallen, 'and')} {'are' if len(fallen) > 1 else 'is'} down.")
        return lines + self._sequel(bout, later, played)

    def _sequel(self, bout: Bout, later: Bout, played: Played) -> list[str]:
        """What changes between two bouts."""
        if later.waves == bout.waves:
            return ["It is one against one: the ordinary rules resume."] if later.is_duel else []
        lines = []
        for member in (member for member in later.members if member in bout.members):
            if healed := member.body.damage(played.struck) - member.body.damage(played.state):
                lines.append(f"{member.name} rests, and heals {healed}.")
        for side in Side:
            if (wave := later.waves[side]) != bout.waves[side]:
                title = self._scoreboard.lineups[side].wave_title(wave)
                lines.append(f"Wave {wave + 1} steps in: {title}.")
        return lines

    # A position

    def describe(self, state: State) -> str:
        board, parts = self._scoreboard, []
        bout = board.bout(state)
        for side, whose in zip(Side, ("Your", "Foe's"), strict=True):
            if len(board.waves[side]) > 1:
                parts.append(f"{whose} wave {bout.waves[side] + 1} of {len(board.waves[side])}.")
        if "turn" in state and not board.is_late(state):
            parts.append(f"{board.clock(state)['text']}.")
        parts.append(board.standing(state))
        for member in bout.members:
            if bank := member.moves.bank(state):
                parts.append(f"{member.name} has {bank} banked.")
            if (condition := member.moves.condition(state)).name:
                parts.append(f"{member.name} is under {condition.meaning}.")
        parts += [f"{m.name} has the look." for m in bout.members if m.moves.has_look(state)]
        return " ".join(parts)

    def remarks(self, state: State) -> list[str]:
        bout, lines = self._scoreboard.bout(state), []
        foes = bout.of(Side.FOE)
        names = {foe.name.removesuffix(f" #{foe.number}") for foe in foes}
        if len({foe.fighter.text for foe in foes}) > len(names):  # namesakes who differ
            lines.append(f"{listing((f'{f.name} is {f.fighter.text}' for f in foes), 'and')}.")
        if self._scoreboard.first.members[0].body.apart:
            who = foes[0].name if self._scoreboard.is_one_on_one else "the foe"
            lines.append(f"Take damage on ST, down to 1, before HT: {who} can aim blows at HT.")
        return lines

    def milestones(self, state: State) -> Mapping[str, int]:
        """Each fight counts its turns afresh, so there are none while a wave is to come."""
        return {} if self._has_waves_to_come(state) else self._scoreboard.milestones(state)

    def _has_waves_to_come(self, state: State) -> bool:
        bout = self._scoreboard.bout(state)
        return not all(self._scoreboard.is_last_wave(bout, side) for side in Side)

    # Why

    def cause(self, state: State, moves: Pair) -> str:
        attacks = attacks_of(self._scoreboard, state, moves)
        if len(attacks) > 2:
            yours, his = (contrast.pace(state, attacks, side) for side in Side)
            return f"If every blow lands, your side {yours}; the foe's {his}."
        forces = (contrast.force_of(self._scoreboard, attacks, side) for side in Side)
        reason = self._scoreboard.cause(state, *forces)
        if self._has_waves_to_come(state):
            reason = f"In this fight, {reason[0].lower()}{reason[1:]}"
        yours, his = contrast.chances_of(attacks)
        return f"{reason}; this turn your roll succeeds {yours} of the time and your foe's {his}."

    def obvious(self, state: State, moves: Sequence[Move]) -> tuple[list[Move], str]:
        return contrast.all_out(moves), "the all-out attack"

    def contrast(self, state: State, mine: Pair, other: Pair | None, whole: bool) -> list[str]:
        board = self._scoreboard
        bout, attacks = board.bout(state), attacks_of(board, state, mine)
        if bout.is_duel:
            rival = attacks_of(board, state, other) if other else None
            return contrast.duel_contrast(board, state, attacks, rival, whole)
        lines = []
        for moves in [mine, other] if other else [mine]:
            label = SideMoves(board, bout, Side.YOU).brief(moves[Side.YOU])
            lines.append(
                contrast.brawl_contrast(state, label, attacks_of(board, state, moves), whole)
            )
        for attack in attacks[: len(bout.of(Side.YOU))]:
            lines += contrast.effect_bought(attack, whole)
        return list(dict.fromkeys(lines))

    def savings(self, state: State, move: Move) -> list[str]:
        bout = self._scoreboard.bout(state)
        you, phase = bout.members[0], bout.phase(state)
        play = you.play(
            you.moves.slip(orders_in(move)[0].maneuver), phase.conditions[0], phase.banks[0]
        )
        if bout.is_duel and (kept := int(banked(self._scoreboard.rules, play))):
            return [f"{move} leaves {counted(kept, 'point')} in your bank for next turn."]
        return []

    def reasons(self, state: State, coin: Sequence[tuple[State, float]], whole: bool) -> list[str]:
        board = self._scoreboard
        to_come = len(board.waves[Side.FOE]) - board.present(state).waves[Side.FOE] - 1
        if not (whole and to_come):
            return []
        healed = f", less {board.rules.rest} of rest" if board.rules.rest else ""
        return [
            f"With {counted(to_come, 'wave')} still to come, your wounds carry over{healed}: the"
            " scores count what each one costs you later."
        ]


def _slip(attack: Attack, is_duel: bool) -> str:
    """`Louie plays 3/1 at Sora: modifier -2 (-4 under gouge)`."""
    striker, roll = attack.striker, attack.roll
    aim = "" if is_duel else f" at {attack.victim.name}"
    modifier = f"{roll.modifier:+}" if roll.modifier else "0"
    why = f" ({roll.why})" if roll.why else ""
    label = striker.moves.label(attack.maneuver)
    return f"{striker.name} plays {label}{aim}: modifier {modifier}{why}"


def _points(attack: Attack) -> str:
    """What a hit does, and why: `6 (+3 for crush)`."""
    why = f" ({attack.damage_why})" if attack.damage_why else ""
    return f"{attack.blow.points}{why}"


def _dice_of(played: Played) -> list[tuple[int | None, bool]]:
    """Each member's roll, and whether it hit."""
    dice: list[tuple[int | None, bool]] = []
    for facts in played.facts:
        if "members" in facts:
            dice += [(member["roll"], member["hit"]) for member in facts["members"]]
        else:
            dice.append((facts["roll"], facts["hit"]))
    return dice


def _wounds(member: Member, before: State, after: State) -> list[str]:
    """`Louie takes 1 on ST and 3 on HT.`; nothing if he is unhurt."""
    lost = zip(("ST", "HT"), member.body.lost(before), member.body.lost(after), strict=True)
    marks = [f"{now - was} on {stat}" for stat, was, now in lost if now > was]
    return [f"{member.name} takes {' and '.join(marks)}."] if marks else []
