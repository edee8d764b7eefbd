"""The cache, as a process meets it: each test runs small kernels of its own in new processes."""

import os
import subprocess
import sys

import pytest

HEADER = "from solver.kernels.compiler import compiled, inlined\n"
FILES = {
    "__init__.py": "",
    "constants.py": "STEP = 1\n",
    "part.py": HEADER + "from trial.constants import STEP\n@inlined\ndef part(x): return x + STEP",
    "inner.py": HEADER + "from trial.part import part\n@compiled\ndef inner(x): return part(x)",
    "outer.py": HEADER
    + "from trial.inner import inner\n@compiled\ndef outer(x): return 2*inner(x)",
}
SCRIPT = """
import sys
from solver.kernels.compiler import prepare
from trial.outer import outer
prepare(float(sys.argv[1]))
found = [outer(eval(number)) for number in sys.argv[2:]]
if outer.dispatcher is None:
    print(*found, "as Python" if "numba" not in sys.modules else "?")
else:
    print(*found, "compiled" if outer.dispatcher.stats.cache_misses else "loaded")
"""


class Trial:
    def __init__(self, folder):
        self.package, self.cache = folder / "trial", folder / "cache"
        self.package.mkdir()
        for name, text in FILES.items():
            (self.package / name).write_text(text)

    def start(self, *numbers, seconds=60):
        return subprocess.Popen(
            [sys.executable, "-c", SCRIPT, str(seconds), *map(str, numbers or [1])],
            cwd=self.package.parent,
            env={
                **os.environ,
                "NUMBA_CACHE_DIR": str(self.cache),
                "PYTHONPATH": os.pathsep.join(sys.path),
            },
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, *numbers, seconds=60):
        return self.start(*numbers, seconds=seconds).communicate()[0].strip()

    def edit(self, name, old, new):
        (self.package / name).write_text(FILES[name].replace(old, new))


@pytest.fixture
def trial(tmp_path):
    return Trial(tmp_path)


def test_a_job_compiles_if_it_is_large_and_loads_unless_it_is_small(trial):
    assert trial.run(seconds=2) == "4 as Python"
    rivals = [trial.start(), trial.start()]
    assert sorted(rival.communicate()[0] for rival in rivals) == ["4 compiled\n", "4 loaded\n"]
    assert trial.run(seconds=2) == "4 loaded"
    assert trial.run(seconds=0.1) == "4 as Python"
    trial.edit("part.py", "x + STEP", "x - STEP")  # the cache now holds only other code
    assert trial.run(seconds=2) == "0 as Python"


def test_a_damaged_cache_costs_one_compile(trial):
    trial.run()
    for pattern, damage in [
        ("*.nbc", lambda code: code[:500] + bytes(500) + code[1000:]),
        ("*", lambda code: code[: len(code) // 2]),
    ]:
        for file in filter(os.path.isfile, trial.cache.rglob(pattern)):
            file.write_bytes(damage(file.read_bytes()))
        assert trial.run() == "4 compiled"
    assert trial.run() == "4 loaded"


def test_an_edit_reaches_the_callers_and_only_month_old_versions_are_cleared(trial):
    trial.run()
    old, foreign = set(trial.cache.iterdir()), trial.cache / "someone-else's"
    foreign.mkdir()
    for folder in (*old, foreign):
        os.utime(folder, (0, 0))
    trial.edit("constants.py", "1", "10")
    assert trial.run() == "22 compiled"
    recent = set(trial.cache.iterdir())
    assert foreign in recent
    assert not old & recent
    trial.edit("part.py", "x + STEP", "100 * x")
    assert trial.run() == "200 compiled"
    assert recent < set(trial.cache.iterdir())


def test_code_for_a_second_type_is_kept_too(trial):
    assert trial.run(1, 0.25) == "4 2.5 compiled"
    assert trial.run(0.25, 1) == "2.5 4 loaded"


def test_kernels_run_with_nowhere_to_keep_them(trial):
    trial.cache.write_text("a file, where the folder should be")
    assert trial.run() == "4 compiled"
