"""The page of a fight in a real browser, on a small phone, from either of its fronts."""

import shutil
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from werkzeug.serving import make_server

from cli.table.server import Table, make_app
from solver.questions.track import open_playthrough

_PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}

# Whatever is drawn where the key is gets the tap. Then it waits for the screen that follows.
_TAP = """async ([among, name]) => {
    const keys = [...document.querySelectorAll(among)].filter((key) => key.checkVisibility());
    const key = typeof name === "number"
        ? keys[name % keys.length]
        : keys.find((key) => `${key.textContent} `.startsWith(`${name} `));
    if (!key) throw new Error(`no ${name} among: ${document.body.innerText}`);
    key.scrollIntoView({block: "nearest"});
    const box = key.getBoundingClientRect();
    document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).click();
    while (document.body.ariaBusy === "true") await new Promise((go) => setTimeout(go, 2));
}"""
_SEEDED = "{ let last = 1; Math.random = () => (last = (last * 48271) % 2147483647) / 2147483647; }"
_IDLE = """async () => {
    while (document.body.ariaBusy === "true" || !document.body.classList.contains("running"))
        await new Promise((go) => setTimeout(go, 2));
}"""
_KEYS = """() => [...document.querySelectorAll("#keys b")].map((key) => key.textContent)"""
_SCORE = """() => [...document.querySelectorAll(".fighter")].map((row) => ({
    name: row.querySelector("b").textContent,
    down: row.classList.contains("down"),
    pools: [...row.querySelectorAll(".pool")].map((pool) => pool.textContent).join(" "),
    tags: [...row.querySelectorAll(".tag")].map((tag) => tag.textContent),
}))"""


class Phone:
    """A page, used as a GM would. `served_log` is None for the offline file."""

    def __init__(self, page, address, served_log=None):
        self.page, self.address, self.served_log = page, address, served_log
        self.taps = 0

    def __getitem__(self, name):
        return self.page.evaluate("id => document.getElementById(id).textContent", name)

    def load(self):
        self.page.goto(self.address)
        return self.wait()

    def wait(self):
        self.page.evaluate(_IDLE)
        return self

    def tap(self, *names, among="button"):
        """Each key, by the words that it starts with or by its place."""
        for name in names:
            self.page.evaluate(_TAP, [among, name])
            self.taps += 1

    @property
    def keys(self):
        return self.page.evaluate(_KEYS)

    def slip(self, maneuver):
        """A maneuver has a key, or is behind one."""
        family = maneuver.split("/")[0] + "/\u2026"
        while maneuver not in (keys := self.keys):
            self.tap(family if family in keys else "Others\u2026")
        self.tap(maneuver, among="#keys button:not(.whole)")

    def type(self, text):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.type(f"{text}\n")
        self.wait()

    def set(self, label, value):
        """Set a gauge or a pool under Correct, and go back to the fight unless it offers others."""
        self.tap("Correct")
        self.page.get_by_label(label, exact=True).select_option(label=str(value))
        if not self.wait()["offers"]:
            self.tap("Fight")

    @property
    def score(self):
        """Each fighter on the scoreboard."""
        return self.page.evaluate(_SCORE)

    @property
    def pools(self):
        return [fighter["pools"] for fighter in self.score]

    def log(self):
        """The name of a copy of the log as it is now."""
        if self.served_log:
            return str(shutil.copy(self.served_log, "copy.json"))
        self.tap("More")
        with self.page.expect_download() as saved:
            self.tap("Save log")
        saved.value.save_as("copy.json")
        self.tap("Fight")
        return "copy.json"

    def resumed(self):
        """The Playthrough that `track --resume` makes of the log as it is now."""
        return closing(open_playthrough("track", None, None, resume=self.log(), log_answers=True))


@pytest.fixture(scope="module")
def tabs(browser):
    """Gives a tab by its number, and the troubles that any has met. A new tab is slow to open."""
    context, troubles = browser.new_context(**_PHONE), []
    context.set_default_timeout(60_000)
    context.add_init_script(_SEEDED)

    def heard(message):
        if "Content Security Policy" in message.text:
            troubles.append(message.text)

    def requested(request):
        if not request.url.startswith(("file:", "blob:", "http://127.0.0.1:")):
            troubles.append(request.url)

    def tab(number):
        if number == len(context.pages):
            page = context.new_page()
            page.on("pageerror", troubles.append)
            page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
            page.on("console", heard)
            page.on("request", requested)
        return context.pages[number]

    yield tab, troubles
    context.close()


@pytest.fixture
def visit(tabs):
    """Opens an address in a tab, and fails the test on any script error, dialog or fetch."""
    tab, troubles = tabs
    troubles.clear()

    def visit(address, number=0, served_log=None):
        tab(number).emulate_media(media="null", color_scheme="light")
        return Phone(tab(number), address, served_log).load()

    yield visit
    tab(0).goto("about:blank")
    assert troubles == []


@pytest.fixture
def offline(visit, sizeup):
    """Writes a card's page, and opens it. Keywords are the library's."""

    def open_file(npc, foe, *more, **options):
        for rule, value in options.pop("rules", {}).items():
            more += ("--rule", f"{rule}={value}")
        for key, value in {"lines": 8 if "contest" in options else 3, **options}.items():
            more += (f"--{key.replace('_', '-')}", value)
        sizeup.text(["card", npc, foe, *more, "-o", "card.html"])
        return visit(Path("card.html").resolve().as_uri())

    return open_file


@pytest.fixture
def served(visit, sizeup):
    """Serves a fight from this process, and opens it. test_serve.py runs the command itself."""
    with ExitStack() as stack:

        def serve(npc, foe, **options):
            play = open_playthrough(
                "track", npc, foe, log="served.json", seed=1, log_answers=True, **options
            )
            stack.callback(play.close)
            play.begin()
            server = make_server("127.0.0.1", 0, make_app(Table(play), "key", ["127.0.0.1"]), True)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return visit(f"http://127.0.0.1:{server.port}/key/", served_log="served.json")

        yield serve


@pytest.fixture(params=["offline", "served"])
def front(request):
    """Each way to open a fight."""
    return request.getfixturevalue(request.param)
