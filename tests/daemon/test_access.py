import json
import os
import socket
import stat

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nicofilter.store import Store


@pytest.mark.parametrize(
    "origin",
    ["https://www.nicovideo.jp", "http://127.0.0.1:8000", "null", "file://", "", "https://chrome-extension"],
)
def test_a_web_page_is_refused(live, origin):
    with pytest.raises(InvalidStatus, match="403"):
        live.open(additional_headers={"Origin": origin})


@pytest.mark.parametrize("host", ["rebound.example", "127.0.0.1.example", "localhost.example"])
def test_a_rebound_host_name_is_refused(live, host):
    with (
        socket.create_connection(("127.0.0.1", live.port)) as link,
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws://{host}:{live.port}/ws", sock=link),
    ):
        pass


def test_two_browsers_pair_and_each_is_revoked_alone(live):
    tabs = []
    for name, origin in ("Chrome", "chrome-extension://abcdef"), ("Firefox", "moz-extension://12-ab"):
        tab = live.open(origin=origin)
        token = tab.ask("pair", protocol=1, code=live.code(), name=name)["token"]
        assert tab.ask("hello", protocol=1, token=token)["type"] == "ready"
        tabs.append(tab)
    chrome, firefox = tabs
    clients = chrome.ask("clients")["clients"]
    assert [(c["name"], c["current"]) for c in clients] == [("Chrome", True), ("Firefox", False)]
    assert chrome.ask("revoke", client=clients[1]["id"])["type"] == "ack"
    assert firefox.ask("clicks")["code"] == "unauthorized"
    assert live.open().ask("hello", protocol=1, token=token)["code"] == "unauthorized"
    assert chrome.ask("clicks")["type"] == "clicks"


@pytest.mark.parametrize("type_", ["clicks", "log", "settings", "export", "erase", "clients"])
def test_nothing_is_answered_without_a_token(live, type_):
    stranger = live.open()
    assert stranger.ask(type_)["code"] == "unauthorized"
    assert stranger.ask("classify", page={"site": "x", "id": "1"}, comments=[])["code"] == "unauthorized"


@pytest.mark.parametrize("token", ["", "wrong", None, 7])
def test_a_bad_token_is_unauthorized(live, token):
    assert live.open().ask("hello", protocol=1, token=token)["code"] == "unauthorized"


def test_another_protocol_version_has_its_own_error(live):
    assert live.open().ask("hello", protocol=2, token="")["code"] == "protocol"
    assert live.open().ask("pair", protocol=2, code=live.code())["code"] == "protocol"


def test_a_request_may_follow_hello_without_waiting(live):
    tab = live.open()
    tab.socket.send(json.dumps({"type": "hello", "protocol": 1, "token": live.token()}))
    assert tab.ask("stats")["type"] == "stats"


def test_a_code_works_once_and_may_be_typed_in_full_width(live):
    code, tab = live.code(), live.open()
    typed = " ".join(chr(ord(digit) + 0xFEE0) for digit in code)
    assert tab.ask("pair", protocol=1, code=typed)["type"] == "paired"
    assert tab.ask("pair", protocol=1, code=code)["code"] == "bad_code"


@pytest.mark.parametrize(("mistakes", "reply"), [(4, "paired"), (5, "error")])
def test_a_code_allows_five_attempts(live, mistakes, reply):
    code = live.code()
    for _ in range(mistakes):
        assert live.open().ask("pair", protocol=1, code="1")["code"] == "bad_code"
    assert live.open().ask("pair", protocol=1, code=code)["type"] == reply


def test_a_code_expires(live):
    code = live.code()
    with Store(live.home) as store:
        store.db.run("UPDATE codes SET expires = expires - 601")
    assert live.open().ask("pair", protocol=1, code=code)["code"] == "bad_code"


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's folder private by its ACL")
def test_state_files_are_private_and_hold_no_token(live):
    token = live.token()
    live.connect(token).click("イラネ")
    files = [path for path in live.home.iterdir() if path.is_file()]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [live.home, *files])
    assert not any(token.encode() in path.read_bytes() for path in [live.stderr, *files])
