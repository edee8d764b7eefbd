import tomllib

import pytest

from payoffs import Campaign, Game
from payoffs.system.design import Edit

LAYOUTS = [
    '[styles.Ox]\ndifficulty = "easy"\n[styles.Ox.maneuvers]\nA = "1/0"\nB = { pair = "2/0" }',
    '[Styles.OX]\ndifficulty = "easy"\nmaneuvers = { A = { pair = "1/0" }, B = "2/0" }\n',
    'styles = { Ox = { difficulty = "easy", maneuvers = { A = "1/0", B = "2/0" } } }\n',
    '[styles]\nOx.difficulty = "easy"\nOx.maneuvers.A = "1/0"\nOx.maneuvers.B.pair = "2/0"\n',
    '[styles.Ox]\ndifficulty = "easy"\n[rules]\n[styles.Ox.maneuvers.A]\npair = "1/0"\n'
    '[belts]\n[styles.Ox.maneuvers.B]\npair = "2/0"\n',
    "[styles.Ox]\ndifficulty = \u201ceasy\u201d\n[styles.Ox.maneuvers]\nA = '1/0'\nB = '2/0'\n",
]
MOVES = ("styles", "Ox", "maneuvers")


@pytest.mark.parametrize("text", LAYOUTS)
def test_any_layout_takes_the_same_edits(text):
    yak = {"difficulty": "hard", "maneuvers": {"D": {"pair": "1/1", "skill": 9}, "E": "0/1"}}
    edits = [
        Edit(("styles", "Ox"), yak, if_absent=True),
        Edit((*MOVES, "A", "pair"), "3/0"),
        Edit((*MOVES, "B"), None),
        Edit((*MOVES, 'C "new"'), "0/2"),
        Edit(("styles", "Yak"), yak, if_absent=True),
        Edit(("rules", "bank"), "next-turn"),
    ]
    game = Game.of(Campaign(f"# Mine.\n{text}").edited(edits))
    ox, yak = (game.fighter(f"{name} 12").style for name in ("ox", "yak"))
    assert {each.name: str(each.maneuver) for each in ox.maneuvers} == {
        "A": "3/0",
        'C "new"': "0/2",
    }
    assert (ox.difficulty, yak.maneuvers[0].skill, game.rules.bank) == ("easy", 9, "next-turn")
    assert game.campaign.text.startswith("# Mine.\n")


@pytest.mark.parametrize(
    ("text", "contest", "rules"),
    [
        ("", "traveller", {"rounds": 3, "block-share": 0.25}),
        (
            "[rules]\nht-only = 3\n[rules.fight]\ndraw = 0.25\n",
            "fight",
            {"draw": 0, "ht-only": "off"},
        ),
        ("[rules.boxing]\nrounds = 2\n", "boxing", {"turns": 4}),
        ("[rules]\nturns = 9\n", "race", {"turns": 4, "skill-costs": "1 2 4"}),
    ],
)
def test_the_campaign_alone_gives_the_rules(text, contest, rules):
    game = Game.of(Campaign(text), contest=contest, rules=rules)
    campaign = game.edited(game.rule_edits()).campaign
    assert Game.of(campaign, contest=contest).rules.written(contest) == game.rules.written(contest)
    assert tomllib.loads(campaign.text).get("contest") == (None if text else contest)
    if contest == "race":
        assert Game.of(campaign).rules.turns == 9
