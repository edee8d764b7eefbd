"""A slice of benchmarks/random_contests.py, and proof that its checks can fail."""

import pytest

import sizeup
from benchmarks.random_cases import KINDS, random_case
from benchmarks.random_contests import COMMANDS, failures, trial
from payoffs.gurps.effects import ACTING_KEYS
from solver.engine.backward_induction import Solved
from solver.engine.strategy import Choices, Strategy

NUMBERS = range(len(COMMANDS) + len(KINDS))  # the whole run has 2,000


@pytest.mark.parametrize("number", NUMBERS)
def test_a_random_contest_passes_its_checks(number):
    assert failures([trial(number)]) == []


def test_every_key_of_an_effect_is_drawn():
    campaigns = "".join(random_case(number).campaign for number in range(300))
    assert [key for key in ACTING_KEYS if f"\n{key} = " not in campaigns] == []


def test_they_are_of_every_kind():
    assert {random_case(number).kind for number in NUMBERS} == set(KINDS)


@pytest.mark.parametrize(
    ("error", "words"), [(KeyError, "Traceback"), (sizeup.SizeupError, "got no answer")]
)
def test_a_traceback_fails_the_run_and_so_do_too_many_refusals(monkeypatch, error, words):
    def advise(*_, **__):
        raise error("no")

    monkeypatch.setattr(sizeup, "advise", advise)
    assert words in failures([trial(0)])[0]


def test_play_that_a_best_response_beats_fails_the_run(monkeypatch):
    perfect = Solved.strategy

    class Stubborn(Strategy):
        def __init__(self, solved, side):
            self.contest, self.side, self.usual = solved.contest, side, perfect(solved, side)

        def choices(self, phase, boards):
            mixes, replies = self.usual.choices(phase, boards)
            mixes = 0 * mixes
            mixes[:, -1] = 1
            return Choices(mixes, 0 * replies)

    monkeypatch.setattr(Solved, "strategy", lambda solved, side: Stubborn(solved, side))
    assert any("exploitability is" in line for line in failures(map(trial, (0, 8, 15))))


def test_a_foe_who_sees_is_never_met_with_a_mix():
    """A mix would be scored as if he had not seen, above what even knowing him is sure of."""
    you = "skill 10 tactical 1 st 3 ht 3"
    foe = "average 6 st 3 ht 3 or average 10 st 3 ht 3 weapon 1 armor 2"
    rules = {"bank": "any-time", "bank-cap": 2, "draw": 1}
    found = sizeup.verify(you, foe, rules=rules, foe_damage=1, sees="you", bank=1, fights=10)
    assert [each["held"] <= each["if_told"] + 1e-9 for each in found.foes] == [True] * 2
    assert found.checks[0]["passed"]
