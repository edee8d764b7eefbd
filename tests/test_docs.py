"""Every command and script that the docs show is run, and its output compared."""

import doctest
import importlib
import io
import re
import runpy
import shlex
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import click
import pytest

from cli.main import sizeup as root
from docs import write_commands

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("sizeup", "payoffs", "solver")
    for path in sorted(ROOT.glob(f"{package}/**/*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
# These depend on the machine and its cache, not on the command.
WAITING = re.compile(r"(?m)^(Compiling .*|.*: \d+%)\n")


def blocks(page, tag):
    return re.findall(rf"(?ms)^```{tag}\n(.*?)^```", page.read_text(encoding="utf-8"))


def pages_with(tag):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, tag)]


def check(shown, printed):
    """A line of three dots stands for any lines."""
    assert shown.replace("...", "").strip(), "show some of the output"
    lines = [
        r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines()
    ]
    assert re.fullmatch("".join(lines), printed), f"the docs show\n{shown}\nbut got\n{printed}"


def run(line, sizeup, monkeypatch):
    """The exit status, and stderr followed by stdout."""
    match shlex.split(line):
        case ["cat", path]:
            return 0, Path(path).read_text(encoding="utf-8")
        case ["grep", text, path]:
            lines = Path(path).read_text(encoding="utf-8").splitlines(keepends=True)
            return 0, "".join(found for found in lines if text in found)
        case ["python", path]:
            with redirect_stdout(io.StringIO()) as out:
                runpy.run_path(path, run_name="__main__")
            return 0, out.getvalue()
        case ["printf", typed, "|", "sizeup", *args]:
            monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(r"\n", "\n")))
        case ["sizeup", *args]:
            pass
        case _:
            pytest.fail(f"cannot run {line}")
    result = sizeup.run(args)
    for name in re.findall(r"(?m)^Wrote (\S+)\.(?: |$)", result.err + result.out):
        assert Path(name).stat().st_size, line
    return result.status, WAITING.sub("", result.err) + result.out


@pytest.mark.parametrize("page", pages_with("console"))
def test_shown_commands(page, sizeup, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    for block in blocks(page, "console"):
        assert block.startswith("$ "), block
        for entry in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]:
            line, shown = entry.split("\n", 1)
            status, printed = run(line, sizeup, monkeypatch)
            assert status == (2 if shown.startswith("sizeup: ") else 0), f"{line}\n{printed}"
            check(shown.strip("\n"), printed)


@pytest.mark.parametrize("shown", ["", "...", "...\n\n...", "Play 6/0.", "...\nPlay 4/0.\n..."])
def test_output_that_is_missing_or_wrong_fails(shown):
    with pytest.raises(AssertionError):
        check(shown, "Play 6/0.\n\nYou win.\n")


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_shown_python(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert results.attempted
    assert not results.failed


@pytest.mark.usefixtures("sizeup")
@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_examples_in_docstrings(name):
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    results = doctest.testmod(importlib.import_module(name), verbose=False, optionflags=flags)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", pages_with("toml"))
def test_shown_campaigns_open(page, sizeup):
    """The bundled fighters are listed in any case, so look for the page's own."""
    text = "\n".join(blocks(page, "toml"))
    Path("sizeup.toml").write_text(text, encoding="utf-8")
    listed = {fighter["key"] for fighter in sizeup.json("list")["fighters"]}
    assert listed >= set(re.findall(r"(?m)^\[fighters\.(\w+)\]", text))


@pytest.mark.parametrize("page", pages_with("python"))
def test_shown_code_is_an_example_that_runs(page):
    examples = [path.read_text(encoding="utf-8") for path in ROOT.glob("examples/*.py")]
    for block in blocks(page, "python"):
        assert any(block in example for example in examples), block


def test_the_list_of_commands_is_the_commands_own_help():
    assert write_commands.PAGE.read_text(encoding="utf-8") == write_commands.page(), (
        "run: python -m docs.write_commands"
    )


def test_each_example_in_the_help_is_a_command_line_that_parses():
    lines = re.findall(r"(?m)^sizeup (?!completion)(.*)", write_commands.page())
    assert len(lines) > 50
    for name, *args in map(shlex.split, lines):
        root.get_command(click.Context(root), name).make_context(name, args)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in anchors(target), path


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == ["index.md"]


def test_each_path_that_is_named_exists():
    folders = "benchmarks|cli|docs|examples|payoffs|sizeup|solver|tests"
    text = "\n".join(map(prose, PAGES))
    paths = set(re.findall(rf"`((?:{folders})/[a-z_/.-]+)`", text))
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_scripts_run_on_public_names(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
    assert not re.search(r"(?m)^(from|import) (payoffs\.|solver\.|cli)", script.read_text())
