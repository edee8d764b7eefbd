"""Bad input gets exit status 2 and a line or two that name the cause."""

from pathlib import Path

import pytest

FIGHT = "advise masque louie"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("advize masque louie", "Did you mean 'advise'"),
        ("advise masque", "Missing argument 'FOE'"),
        ("advise hard 13 easy 16", "in quotes"),
        ("advise masqe louie", "Did you mean 'masque'"),
        ("advise masque nobody.gcs", "nobody.gcs"),
        ("advise masque 'skill 3 str 9'", "for --contest traveller"),
        (f"{FIGHT} --contest traveller", "for --contest fight"),
        (f"{FIGHT} --dammage 3", "--damage"),
        (f"{FIGHT} --damage 19", "--damage must be a whole number from 0 to 18"),
        (f"{FIGHT} --damage 1 --damage 2", "--damage is given twice"),
        (f"{FIGHT} --sees me", "Choose from"),
        (f"{FIGHT} --sees you --rule sizing-up=off", "--sees needs sizing up"),
        (f"{FIGHT} --bank 2", "--bank needs --rule bank="),
        (f"{FIGHT} --turn 2", "--turn needs a turn limit"),
        (f"{FIGHT} --tally 2", "--tally does not apply to the fight"),
        (f"{FIGHT} --prone you", "--prone does not apply to the fight"),
        (f"{FIGHT} --role pursuer", "only to a pursuit"),
        (f"{FIGHT} --contest boxng", "Did you mean 'boxing'"),
        (f"{FIGHT} --rule bank", "takes KEY=VALUE"),
        (f"{FIGHT} --rule bnak=off", "Did you mean 'bank'"),
        (f"{FIGHT} --rule turns=3 --rule turns=4", "twice"),
        (f"{FIGHT} --rule round-length=5", "only to boxing"),
        (f"{FIGHT} --rule blows=secret", "only to traveller"),
        (f"{FIGHT} --rule min-damage=none", "min-damage must be a whole number"),
        (f"{FIGHT} --contest tug --rule turns=none", "needs turns; by default, 10"),
        ("advise masque 'skill 9 belt red tactical 8'", "a red belt is tactical level 3"),
        (f"{FIGHT} --rule draw=nan", "draw must be from 0 to 1"),
        (f"{FIGHT} --json --format csv", "different formats"),
        (f"{FIGHT} --format nfg", "unknown format"),
        (f"{FIGHT} --campaign missing.toml", "missing.toml"),
        (f"{FIGHT} -o no/such/folder.txt", "folder"),
        ("advise 'hard 40 st 200 ht 200' 'hard 40 st 200' --rule bank=any-time", "--no-limit"),
        ("advise 'zamboni 4' louie --rule repertoire=named", "can play nothing"),
        ("counter louie masque 7/0", "cannot play 7/0"),
        ("counter louie masque --sees foe", "when YOU has the look"),
        ("counter louie masque --rule sizing-up=off", "nobody ever sees"),
        ("counter louie masque 1/1 --objective damage", "leaves out 1/1"),
        ("resolve louie masque 6/0 6/0", "Hong Kong Louie cannot play 6/0"),
        ("resolve louie masque 'combat crinj' 6/0", "Combat Cringe"),
        ("resolve louie masque 1/0+ht-only 6/0", "--rule ht-only=3"),
        ("resolve louie masque 4/0 6/0 --rolls 7", "too few rolls"),
        ("resolve louie masque 4/0 6/0 --rolls 7 19", "from 3 to 18"),
        ("resolve louie masque 4/0 6/0 --rolls 7 8 9", "too many rolls"),
        ("dominated louie masque --threshold 0", "above 0"),
        ("advise . louie", "holds no .gcs sheets"),
        ("verify masque louie --fights 100000000", "--no-limit"),
        ("match masque --odds 1", "1% or 100%"),
        ("roster masque --damage 3", "roster does not take --damage.\n"),
        ("list rulez", "Did you mean 'rules'"),
    ],
)
def test_the_message_names_the_cause(sizeup, line, message):
    error = sizeup.error(line)
    assert message in error
    assert len(error.splitlines()) <= 2


def test_what_cannot_matter_is_noted(sizeup):
    Path("sizeup.toml").write_text("rules.ht-only = 3")
    assert "no ht-only rule" in sizeup.run(f"{FIGHT} --contest tug").err
    assert "--damage cannot matter" in sizeup.run(f"{FIGHT} --objective damage --damage 3").err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("advise 'karate 14' vs 'brawling 12 dr 1'", "advise 'hard 14' 'easy 12 armor 1'"),
        (
            "advise 'Plaid Masque' 'very hard 9' --contest chess",
            "advise masque 'hard 9' --contest tug",
        ),
        (f"{FIGHT} --contest boxing --round 3", f"{FIGHT} --contest boxing --turn 11"),
        ("resolve masque louie feint cringe --seed 1", "resolve masque louie 4/2 0/4 --seed 1"),
        ("roster masque vs louie anvil", "roster masque --vs louie anvil"),
        ("help advise", "advise --help"),
    ],
)
def test_what_a_gm_would_type_is_understood(sizeup, typed, meant):
    assert sizeup.text(typed) == sizeup.text(meant)


def test_a_report_never_replaces_its_source_and_takes_its_format_from_its_name(sizeup):
    Path("mine.toml").write_text("# mine")
    sizeup.text("matrix masque louie -o game.csv")
    assert "game.csv" in sizeup.error("solve game.csv -o game.csv")
    assert "mine.toml" in sizeup.error(f"{FIGHT} --campaign mine.toml -o mine.toml")
    assert Path("game.csv").read_text() == sizeup.text("matrix masque louie --format csv")


def test_a_long_turtling_fight_is_refused_though_its_tables_would_fit(sizeup):
    line = "advise 'hard 16 st 100 ht 100' 'hard 17 st 100 ht 100' --rule bank=any-time"
    assert "minutes" in sizeup.error(f"{line} --rule defense-weight=3")
