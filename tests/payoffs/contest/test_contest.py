import pytest

from payoffs import Fighter, Maneuver, Rules, Side, SizeupError, fight

MASQUE, LOUIE = Fighter.parse("masque"), Fighter.parse("louie")


def test_a_position_is_found_by_its_gauges():
    contest = fight(MASQUE, LOUIE, Rules(turns=6))
    position = contest.position(damage=12, turn=3, sees="foe")
    assert contest.readings(position) == {"turn": 3, "damage": 12, "foe_damage": 0, "sees": 2}
    assert contest.position() == contest.start


@pytest.mark.parametrize(
    ("readings", "message"),
    [({"damage": 19}, "from 0 to 18"), ({"damge": 1}, "Did you mean 'damage'")],
)
def test_a_position_that_is_not_there(readings, message):
    with pytest.raises(SizeupError, match=message):
        fight(MASQUE, LOUIE).position(**readings)


def test_a_ban_never_leaves_a_fighter_without_a_move():
    contest = fight(MASQUE, LOUIE)
    banned = contest.without(Side.FOE, [Maneuver(4, 0)])
    assert banned.options(Side.FOE, 0) == contest.options(Side.FOE, 0)[1:]
    assert banned.turns[0].cells.tolist() == contest.turns[0].cells[:, 1:].tolist()
    everything = contest.without(Side.YOU, contest.moves[Side.YOU])
    assert everything.options(Side.YOU, 0) == contest.options(Side.YOU, 0)


def test_a_ban_takes_a_move_as_it_is_written_and_knows_a_typo():
    contest = fight(MASQUE, LOUIE)
    assert Maneuver(6, 0) not in contest.without(0, ["6/0"]).options(Side.YOU, 0)
    with pytest.raises(SizeupError, match="unknown move '7/0'"):
        contest.without(Side.YOU, ["7/0"])


def test_a_position_is_never_swapped_for_a_near_one():
    contest = fight(MASQUE, LOUIE, Rules(bank="next-turn"))
    assert contest.shown(contest.position(bank=3))["sees"] == "you"
    assert contest.shown(contest.position(sees=Side.YOU))["sees"] == "you"
    with pytest.raises(SizeupError, match="no play from the start leads to sees nobody, bank 3"):
        contest.position(bank=3, sees="nobody")
