import pytest

from payoffs.contest.contest import Size
from payoffs.text.errors import SizeupError
from solver.engine.limits import check_size, estimate

DEFAULT = Size(boards=361, phases=3, events=48, cells=1_260, outcomes=1_680)
LARGE = Size(boards=14_000, phases=74, events=780, cells=1_298_292, outcomes=204_336)


def test_the_large_case_passes_only_on_the_compiled_engine():
    check_size(LARGE, "fast")
    assert estimate(LARGE, "fast").bytes < 2**30
    with pytest.raises(SizeupError, match=r"1,036,000 positions would take about \d+ (min|hours)"):
        check_size(LARGE, "highs")


def test_sweeps_are_counted_by_the_cell():
    check_size(LARGE, "fast", sweeps=2)
    with pytest.raises(SizeupError, match=r"positions would take about \d+ minutes"):
        check_size(LARGE, "fast", sweeps=20)


def test_many_small_tables_are_no_trouble_for_highs():
    duel = Size(boards=2_420, phases=159, events=46, cells=4_770, outcomes=62_010)
    check_size(duel, "highs", solves=50)
    with pytest.raises(SizeupError, match="would take about"):
        check_size(duel, "highs", solves=50_000)


def test_a_refusal_gives_the_estimate_and_the_ways_out():
    with pytest.raises(SizeupError) as refusal:
        check_size(LARGE._replace(boards=14_000_000), "fast", shrink="lower ST and HT")
    assert "GiB of memory" in str(refusal.value)
    assert str(refusal.value).endswith("Lower ST and HT, or go on with no_limit=True.")


def test_many_solves_add_up_in_time_but_not_in_memory():
    check_size(DEFAULT, "fast", solves=1_000)
    with pytest.raises(SizeupError, match="solved 10,000,000 times") as refusal:
        check_size(DEFAULT, "fast", solves=10_000_000)
    assert "GiB" not in str(refusal.value)


def test_two_million_boards_fit():
    """This is 200 ST and HT a side for twelve turns, which peaks at 600 MiB."""
    long = DEFAULT._replace(boards=1_910_412)
    check_size(long, "fast")
    assert 300 < estimate(long).bytes / 2**20 < 1200


def test_parts_cost_their_sum_and_not_boards_times_phases():
    many = Size.of_parts([DEFAULT] * 500)
    assert estimate(many).seconds == pytest.approx(500 * estimate(DEFAULT).seconds)
    assert estimate(many).bytes < 2**29
