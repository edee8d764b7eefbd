"""Every command and script that the docs show is run, and its output compared."""

import doctest
import io
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, tag):
    return re.findall(rf"(?ms)^```{tag}\n(.*?)^```", page.read_text(encoding="utf-8"))


def pages_with(tag):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, tag)]


def fits(shown, printed):
    """A line of three dots stands for any lines."""
    lines = [
        r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), printed)


@pytest.mark.parametrize("page", pages_with("console"))
def test_shown_commands(page, sizeup, monkeypatch):
    """`printf '...' | sizeup ...` answers a prompt. A command shown without output must succeed."""
    shutil.copytree(ROOT / "examples", "examples")
    script = "".join(blocks(page, "console")).replace("\\\n", "")
    for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", script):
        words = shlex.split(line)
        if words[0] == "printf":
            monkeypatch.setattr("sys.stdin", io.StringIO(words[1].replace(r"\n", "\n")))
            words = words[3:]
        assert words[0] == "sizeup", line
        result, shown = sizeup.run(words[1:]), shown.strip("\n")
        if shown.startswith("sizeup: "):
            assert (result.status, result.err.split()) == (2, shown.split()), line
        else:
            assert result.status == 0, f"{line}\n{result.err}"
            assert not shown or fits(shown, result.out), f"{line}\n{result.out}"


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_shown_python(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", pages_with("toml"))
def test_shown_campaigns_open(page, sizeup):
    Path("sizeup.toml").write_text("\n".join(blocks(page, "toml")), encoding="utf-8")
    assert sizeup.json("list")["fighters"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_scripts_run_on_public_names(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
    assert not re.search(r"(?m)^(from|import) (payoffs\.|solver\.|cli)", script.read_text())
