"""`serve`: what its server refuses, and that no entry is lost or played twice.

Every request goes to loopback, to a server that the test has started.
"""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from cli.table.server import Table, lan_addresses, make_app
from solver.questions.track import open_playthrough

PAIR = "hard 8 st 4 ht 4", "easy 12 st 4 ht 4"


def pending(log="fight.json"):
    return json.loads(Path(log).read_text("utf-8")).get("pending", [])


@pytest.fixture
def client(sizeup):
    with closing(open_playthrough("track", *PAIR, log="fight.json", log_answers=True)) as play:
        yield make_app(Table(play), "key", ["localhost"]).test_client()


def answer(client, text, **request):
    version = client.get("/key/screen").json["version"]
    body = {"version": version, "entry": {"kind": "answer", "text": text}}
    return client.post("/key/entry", json=body, **request)


@pytest.fixture
def command(sizeup):
    """Starts `sizeup serve` in a process of its own, and gives it with its address."""
    started = []

    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "cli", "serve", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            # A shell that runs the tests in the background has them ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        started.append(process)
        address = process.stdout.readline().strip()
        assert address.startswith("http://"), process.stderr.read()
        return process, address

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(
    "path",
    ["/", "/screen", "/keys/", "/ke/screen", "/k\u00e9y/", "/key/fight.json", "/static/fight.css"],
)
def test_nothing_is_served_but_the_page_and_its_screen_under_the_key(client, path):
    reply = client.get(path, follow_redirects=True)
    assert reply.status_code == 404
    assert PAIR[0] not in reply.text


def test_the_page_may_run_only_its_own_script_and_is_not_cached(client):
    reply = client.get("/key/")
    policy = reply.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert reply.headers["Cache-Control"] == "no-store"


def test_a_change_needs_a_post_from_the_page_itself(client):
    assert client.get("/key/entry?kind=answer&text=3/0").status_code == 405
    assert client.post("/key/entry", data={"kind": "undo"}).status_code == 415
    assert client.post("/other/entry", json={"kind": "undo"}).status_code == 404
    for origin in ("http://elsewhere.invalid", "http://localhost:1", "null"):
        assert answer(client, "3/0", headers={"Origin": origin}).status_code == 403
    assert answer(client, "3/0", headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert answer(client, "3/0" + " " * 5000).status_code == 413
    nested = client.post("/key/entry", data="[" * 4000, content_type="application/json")
    assert nested.status_code == 400
    assert pending() == []
    assert answer(client, "3/0", headers={"Origin": "http://localhost"}).status_code == 200
    assert pending() == ["4/0", "3/0"]


@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"kind": ["undo"]},
        {"kind": "restart"},
        {"kind": "answer"},
        {"kind": "answer", "text": 7},
        {"kind": "wound", "fighter": 2, "pool": 0, "left": 1},
        {"kind": "wound", "fighter": 0, "pool": -1, "left": 1},
        {"kind": "split", "fighter": 0, "shares": [1, 1]},
    ],
)
def test_what_is_no_entry_is_refused_and_changes_nothing(client, entry):
    screen = client.get("/key/screen").json
    assert client.post("/key/entry", json=entry).status_code == 400
    assert client.post("/key/entry", json={"version": screen["version"], "entry": entry}).json[
        "note"
    ]
    assert client.get("/key/screen").json == screen


def test_an_entry_sent_again_or_from_a_stale_tab_is_not_played(client):
    version = answer(client, "3/0").json["version"]

    def roll(total):
        body = {"version": version, "entry": {"kind": "answer", "text": total}}
        return client.post("/key/entry", json=body).json

    first, again, stale = roll("9"), roll("9"), roll("10")
    assert first == again
    assert "moved on" in stale["note"]
    assert stale["version"] == first["version"]
    assert pending() == ["4/0", "3/0", "9"]


def test_a_log_that_cannot_be_kept_is_told_on_the_page(client):
    Path("fight.json").write_text(Path("fight.json").read_text() + "// mine\n")
    assert "goes on in" in answer(client, "3/0").json["note"]


def test_a_kill_loses_nothing_and_the_page_shows_what_it_knows(command, visit):
    process, address = command(*PAIR, "--log", "fight.json")
    assert urlsplit(address).hostname == "127.0.0.1"
    phone, second = visit(address), visit(address, number=1)
    phone.slip("3/0")
    second.page.wait_for_selector("#question >> text=3d6 to hit")
    second.page.close()

    # The server plays this roll, but its reply is lost. The page sends it again.
    phone.page.route("**/entry", lambda route: (route.fetch(), route.abort()), times=1)
    phone.tap("9")
    assert pending() == ["4/0", "3/0", "9"]
    process.kill()
    phone.page.wait_for_selector("#lost")

    process, later = command("--resume", "fight.json", "--json")
    assert urlsplit(later).path != urlsplit(address).path
    phone = visit(later)
    assert phone["question"] == f"{PAIR[1]}'s 3d6 to hit"
    # This one hangs on its way while the phone sleeps. It is sent again on waking.
    with phone.page.expect_request("**/entry"):
        phone.page.route("**/entry", lambda route: None, times=1)
        phone.page.get_by_role("button", name="Miss").tap()
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert phone.wait()["clock"] == "Turn 2"
    process.send_signal(signal.SIGINT)
    summary = json.loads(process.communicate()[0])
    assert [(turn["dealt"], turn["foe_dealt"]) for turn in summary["played"]] == [(4, 0)]


def test_lan_says_so_prints_a_code_and_answers_to_this_machine_s_addresses_alone(command):
    if not lan_addresses():
        pytest.skip("this machine is on no network")
    process, address = command(*PAIR, "--lan")
    url = urlsplit(address)
    assert url.hostname == lan_addresses()[0]

    def status(host, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", url.port)) as connection:
            method, path = ("POST", "entry") if body else ("GET", "")
            connection.request(method, url.path + path, body, {"Host": f"{host}:{url.port}"})
            return connection.getresponse().status

    assert [status(url.hostname), status("elsewhere.invalid")] == [200, 400]
    assert status(url.hostname, "x" * 5000) == 413
    process.send_signal(signal.SIGINT)
    _, said = process.communicate()
    assert "local network" in said
    assert said.count("\u2588") > 100
    assert "Traceback" not in said


def test_a_home_network_s_address_comes_first(monkeypatch):
    found = ["127.0.0.1", "172.17.0.1", "169.254.1.1", "10.8.0.2", "192.168.1.20"]
    ips = [SimpleNamespace(ip=ip, is_IPv4=True) for ip in found]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert lan_addresses() == ["192.168.1.20", "10.8.0.2", "172.17.0.1"]


def test_lan_is_refused_on_no_network(sizeup, monkeypatch):
    monkeypatch.setattr("ifaddr.get_adapters", list)
    assert "no network" in sizeup.error(["serve", *PAIR, "--lan"])


def test_a_port_in_use_is_named_and_leaves_no_log(sizeup):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in sizeup.error(["serve", *PAIR, "--port", port])
    assert not list(Path().glob("*.json"))
