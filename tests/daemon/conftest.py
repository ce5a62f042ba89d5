"""Helpers for the daemon's tests."""

import pytest
from msgspec.structs import replace

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.profile import Profile, Settings
from nicofilter.store import Store


@pytest.fixture
def live(shared_daemon, monkeypatch):
    """The shared daemon, emptied, with the model's judges off so that a test sees only what it taught."""
    monkeypatch.setenv("NICOFILTER_HOME", str(shared_daemon.home))
    client = shared_daemon.connect()
    client.ask("erase")
    client.ask("settings", set={"toxicity": 0, "off_topic": 0})
    with Store(shared_daemon.home) as store, store.db.transaction():
        store.db.run("DELETE FROM clients")
        store.db.run("DELETE FROM codes")
    yield shared_daemon
    shared_daemon.disconnect()
    assert shared_daemon.process.poll() is None
    assert "Traceback" not in shared_daemon.stderr.read_text("utf-8")


@pytest.fixture
def tab(live):
    return live.connect()


@pytest.fixture(scope="session")
def build(model):
    """A filter whose rules and clicks are numbered from 1, with the model's judges off unless asked for."""

    def run(rules=(), clicks=(), followed=None, **settings):
        rules, clicks = (tuple(replace(x, id=n) for n, x in enumerate(xs, 1)) for xs in (rules, clicks))
        chosen = Settings(**{"toxicity": 0, "off_topic": 0} | settings)
        return Filter(model, Profile(chosen, clicks, rules, followed or {}))

    return run


@pytest.fixture(scope="session")
def reasons(build):
    """Each comment's reason, or None. A comment is its text, or a dict of its fields."""

    def run(*comments, page=None, **profile):
        fields = [{"text": each} if isinstance(each, str) else each for each in comments]
        thread = [Comment(f"{n:04}", **each) for n, each in enumerate(fields)]
        verdicts = build(**profile).classify(page or Page("niconico", "sm1"), thread, detail=True)
        assert all(verdict.hide == (verdict.reason is not None) for verdict in verdicts)
        return [verdict.reason for verdict in verdicts]

    return run
