"""The command as a real process: terminals, pipes and an empty cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cli import VERSION
from cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
SIZEUP = [sys.executable, "-m", "cli"]
RESOLVE = ["resolve", "masque", "louie", "4/2", "0/4", "--seed", "1"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")


def environment(**more):
    kept = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "SIZEUP_CAMPAIGN")}
    return {**kept, "PYTHONPATH": str(ROOT), **more}


def run(args, cwd, **more):
    return subprocess.run(args, capture_output=True, text=True, cwd=cwd, env=environment(**more))


def loaded(args, cwd, **more):
    timings = run([sys.executable, "-X", "importtime", "-m", "cli", *args], cwd, **more).stderr
    return {line.rpartition("|")[2].strip() for line in timings.splitlines()}


def test_heavy_packages_load_only_when_needed(tmp_path):
    helping = loaded(["--help"], tmp_path)
    assert "click" in helping
    assert "numpy" not in helping
    assert "numba" not in loaded(["advise", "masqe", "louie"], tmp_path)


def test_a_first_answer_needs_no_compiler_and_no_heavy_package(tmp_path):
    advising = loaded(["advise", "masque", "louie"], tmp_path, NUMBA_CACHE_DIR=str(tmp_path))
    assert "solver.kernels.backward_induction" in advising
    assert not advising & {"numba", "scipy", "nashpy", "joblib", "jinja2", "matplotlib"}
    assert not list(tmp_path.iterdir())


def test_the_version(sizeup):
    assert sizeup.text("--version") == f"sizeup {VERSION}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(sizeup, command):
    text = sizeup.text(f"{command} --help")
    assert f"sizeup {command}" in text.partition("\n")[2]
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("sizeup adv", "advise"),
        ("sizeup advise mas", "masque"),
        ("sizeup advise masque louie --contest bo", "boxing"),
        ("sizeup advise masque louie --rule sizing", "sizing-up="),
    ],
)
def test_shell_completion(tmp_path, words, offered):
    asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    result = run(SIZEUP, tmp_path, _SIZEUP_COMPLETE="bash_complete", **asked)
    assert result.stdout.split() == [f"plain,{offered}"]


def test_a_terminal_that_cannot_show_unicode(tmp_path):
    (tmp_path / "sizeup.toml").write_text(
        'fighters.masque = {like="masque", name="Zo\\u00eb \\u9f8d"}'
    )
    result = run([*SIZEUP, *RESOLVE], tmp_path, PYTHONIOENCODING="ascii")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("Damage by Zo? ?: 4")


@posix
def test_a_closed_pipe_ends_quietly(tmp_path):
    read, write = os.pipe()
    os.close(read)
    result = subprocess.run(
        [*SIZEUP, "list"], stdout=write, stderr=subprocess.PIPE, cwd=tmp_path, env=environment()
    )
    os.close(write)
    assert (result.returncode, result.stderr) == (141, b"")


@posix
@pytest.mark.parametrize(("more", "bold"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_bold_only_on_a_terminal_that_wants_it(tmp_path, more, bold):
    screen, terminal = os.openpty()
    subprocess.run([*SIZEUP, *RESOLVE], stdout=terminal, cwd=tmp_path, env=environment(**more))
    shown = os.read(screen, 4096)
    os.close(screen), os.close(terminal)
    assert (b"\x1b[1m" in shown) is bold
    assert "\x1b" not in run([*SIZEUP, *RESOLVE], tmp_path).stdout
