import pytest

from payoffs.contest.contest import Side
from payoffs.files.campaign import Campaign
from payoffs.game import Game
from payoffs.text.errors import SizeupError
from solver.questions.temperaments import tempered


@pytest.fixture
def own(tmp_path):
    """The Masque's opening moves, under a campaign's own temperament."""

    def options(*maneuvers):
        path = tmp_path / "sizeup.toml"
        path.write_text(f"[temperaments]\nOdd_One = {list(maneuvers)}\n")
        game = Game.of(Campaign.load(str(path)))
        referee = game.referee("masque", "louie")
        kept = tempered(game, referee, referee.contest(), Side.YOU, "odd one")
        return {str(move) for move in kept.options(Side.YOU, kept.start.phase)}

    return options


@pytest.mark.parametrize("contest", ["fight", "traveller"])
def test_every_standard_temperament_has_a_meaning(contest):
    found = Game.of(contest=contest).temperaments
    assert tuple(found) == ("berserker", "cautious", "tactician", "show-off")
    assert all(found.values())


def test_only_the_one_side_is_bound():
    game = Game.of()
    referee = game.referee("masque", "louie")
    contest = referee.contest()
    kept = tempered(game, referee, contest, Side.FOE, "berserker")
    for phase in range(contest.phases):
        assert [str(move) for move in kept.options(Side.FOE, phase)] == ["4/0"]
        assert kept.options(Side.YOU, phase) == contest.options(Side.YOU, phase)


def test_a_star_is_any_number(own):
    assert own("4 / *", "*/5") == {"4/0", "4/1", "4/2", "0/5", "1/5"}


def test_moves_out_of_his_reach_are_passed_over(own):
    assert own("9/0", "Spinning Squirrel Kick", "feint and groin kick") == {"4/2"}


@pytest.mark.parametrize(
    ("maneuvers", "message"),
    [
        (["6/0", "Groin Packr"], "Did you mean 'Groin-Packer'"),
        (["6/0", "*-0"], "any number"),
        (["9/*"], "has no move that suits it"),
    ],
)
def test_mistakes(own, maneuvers, message):
    with pytest.raises(SizeupError, match=f"temperament 'Odd_One': .*{message}"):
        own(*maneuvers)
