"""No acknowledged click or rule is ever lost."""

import ctypes
import itertools
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from nicofilter import backup
from nicofilter.errors import NicofilterError, StorageError
from nicofilter.profile import Click, Rule
from nicofilter.running import running_port
from nicofilter.server import app
from nicofilter.store import Store
from nicofilter.store.clients import digest
from nicofilter.store.migrations import FORMAT
from nicofilter.store.rescue import rescue_if_damaged

FIXTURES = Path(__file__).parent / "fixtures"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process controls")


def taught(store):
    return {click.text for click in store.clicks.all()} | {rule.pattern for rule in store.rules.all()}


def teach(client, text, as_rule):
    return (
        client.ask("save_rule", rule={"kind": "author", "pattern": text}) if as_rule else client.click(text)
    )


@linux_only
def test_a_hundred_kills_during_writes_lose_nothing_acknowledged(stopped_daemon, home):
    # Forking from a process that has done the imports makes a hundred starts affordable.
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["nicofilter.server.app"])
    token, chance, numbers = stopped_daemon.token(), random.Random(0), itertools.count()
    for _ in range(100):
        acknowledged = set()
        ready, port = forks.Pipe(duplex=False)
        process = forks.Process(target=app.serve, args=(home, 0, None, "cpu", port.send))
        process.start()
        try:
            assert ready.poll(60)
            stopped_daemon.port = ready.recv()
            client = stopped_daemon.connect(token)
            first = f"最初{next(numbers)}"
            assert client.click(first)["type"] == "ack"
            acknowledged.add(first)
            threading.Timer(chance.uniform(0, 0.02), process.kill).start()
            with suppress(ConnectionClosed):
                for n in numbers:
                    assert teach(client, f"その{n}", as_rule=n % 2)["type"] == "ack"
                    acknowledged.add(f"その{n}")
        finally:
            process.kill()
            process.join()
        with Store(home) as store:
            store.db.check()
            assert acknowledged <= taught(store)
            store.db.run("DELETE FROM clicks")
    assert running_port(home) is None


def test_what_was_taught_holds_after_a_kill_and_a_resent_click_is_saved_once(daemon):
    token = daemon.token()
    first = daemon.connect(token).click("イラネ", key="k")
    client = daemon.restart().connect(token)
    assert client.hidden("いらね") == {"いらね": "similar"}
    assert client.click("イラネ", key="k")["click"] == first["click"]


@linux_only
def test_on_a_full_disk_a_click_is_refused_and_filtering_goes_on(daemon, client, home):
    import resource

    client.click("イラネ")
    roomy = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (1000, roomy[1]))
    assert teach(client, "入らない", as_rule=False)["code"] == "storage"
    assert teach(client, "入らない", as_rule=True)["code"] == "storage"
    assert client.hidden("いらね") == {"いらね": "similar"}
    assert client.ask("log")["hides"] == []
    assert "not being logged" in daemon.stderr.read_text("utf-8")

    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, roomy)
    assert teach(client, "入る", as_rule=False)["type"] == "ack"
    with Store(home) as store:
        assert taught(store) == {"イラネ", "入る"}


def obey_permissions():
    """Root ignores file modes unless it gives up CAP_DAC_OVERRIDE."""
    drop_capability, dac_override = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_capability, dac_override, 0, 0, 0)


@linux_only
@pytest.mark.parametrize("arguments", [["serve", "--port", "0"], ["keep", "草"]])
def test_a_read_only_folder_gets_one_line_and_loses_nothing(cli, home, arguments):
    cli("hide-similar", "イラネ")
    for path in [*home.iterdir(), home]:
        path.chmod(0o500)
    command = [sys.executable, "-m", "nicofilter", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=obey_permissions, timeout=60)
    for path in [home, *home.iterdir()]:
        path.chmod(0o700)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "writable" in line
    with Store(home) as store:
        assert taught(store) == {"イラネ"}


def spoil_a_page(content):
    middle = content.index("その150".encode()) // 4096 * 4096
    return content[:middle] + b"\xff" * 4096 + content[middle + 4096 :]


@pytest.mark.parametrize(
    ("spoil", "least_rescued"),
    [
        (spoil_a_page, 250),
        (lambda content: content.replace("その150".encode(), b"\xff" * 9), 299),
        (lambda content: content[:-8192], 200),
        (lambda content: b"", 0),
        (lambda content: b"?" * 5000, 0),
        (lambda c: c[:9000], 0),
    ],
)
def test_a_damaged_database_is_set_aside_and_what_can_be_read_is_rescued(home, spoil, least_rescued):
    with Store(home) as store:
        store.clicks.merge([Click(action="keep", text=f"その{n}") for n in range(300)])
    assert rescue_if_damaged(home) is None
    damaged = spoil(store.db.path.read_bytes())
    store.db.path.write_bytes(damaged)
    with pytest.raises(StorageError, match="damaged"), Store(home) as store:
        store.profile()

    report = rescue_if_damaged(home)
    (aside,) = home.glob("damaged/*/nicofilter.db")
    assert str(aside) in report
    assert aside.read_bytes() == damaged
    with Store(home) as store:
        assert least_rescued <= store.clicks.count() < 300


def test_rules_settings_follows_and_pairings_are_rescued_too(home):
    with Store(home) as store:
        backup.restore(store, (FIXTURES / "export-1.json").read_text("utf-8"))
        token = store.clients.add("Chrome")
        store.db.run("DROP TABLE personal")
    assert "set aside" in rescue_if_damaged(home)
    with Store(home) as store:
        assert_holds_the_fixtures_profile(store)
        assert digest(token) in store.clients.by_digest()


def test_serve_reports_damage_and_carries_on(stopped_daemon, home):
    home.mkdir()
    (home / "nicofilter.db").write_bytes(b"?" * 5000)
    assert stopped_daemon.start().connect().click("イラネ")["type"] == "ack"
    assert "set aside" in stopped_daemon.stderr.read_text("utf-8")


def test_a_newer_database_is_refused_untouched(cli, home):
    cli("keep", "草")
    with closing(sqlite3.connect(home / "nicofilter.db")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = (home / "nicofilter.db").read_bytes()
    for arguments in ["serve", "--port", 0], ["erase", "--yes"]:
        assert "Upgrade nicofilter" in cli(*arguments, ok=False).stderr
    assert (home / "nicofilter.db").read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('export": 1', 'export": 2', "Upgrade"), ("^w{9,}$", "(", "not valid"), ('"イラネ"', '""', "empty")],
)
def test_a_newer_or_broken_export_changes_nothing(store, old, new, cause):
    before = store.profile()
    with pytest.raises(NicofilterError, match=cause):
        backup.restore(store, (FIXTURES / "export-1.json").read_text("utf-8").replace(old, new))
    assert store.profile() == before


def assert_holds_the_fixtures_profile(store):
    profile = store.profile()
    assert [(c.action, c.text, c.scope) for c in profile.clicks] == [
        ("hide_similar", "イラネ", "page"),
        ("keep", "草", "everywhere"),
    ]
    word = Rule(id=1, kind="word", pattern="宣伝", hide_author=True, tags=("歌",), created=1_790_000_000)
    assert (profile.rules[0], profile.rules[1].pattern) == (word, "^w{9,}$")
    assert (profile.settings.toxicity, profile.settings.on("x").off_topic) == (4, 0)
    assert profile.followed == {"x": {"12"}}


def test_a_database_of_format_one_opens(home):
    home.mkdir()
    shutil.copyfile(FIXTURES / "database-1.db", home / "nicofilter.db")
    assert rescue_if_damaged(home) is None
    with Store(home) as store:
        assert_holds_the_fixtures_profile(store)
        assert [(hide.comment.text, hide.click.text) for hide in store.log()] == [("いらね", "イラネ")]
        assert [client.name for client in store.clients.all()] == ["Chrome"]


def test_an_export_of_format_one_restores(store):
    backup.restore(store, (FIXTURES / "export-1.json").read_text("utf-8"))
    assert_holds_the_fixtures_profile(store)
