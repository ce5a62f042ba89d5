import os
import re
import shutil
import socket

import pytest

from nicofilter.model.bundle import DEFAULT_BUNDLE
from nicofilter.store import Store


def refusal(cli, *arguments):
    (line,) = cli("serve", *arguments, ok=False).stderr.splitlines()
    return line


def test_the_first_run_writes_the_extension_and_shows_a_code_that_pairs(daemon, home):
    shown = ""
    while not (code := re.search(r"minutes: (\d{6})", shown)):
        shown += daemon.process.stdout.readline() or pytest.fail(shown)
    assert str(home / "extension" / "chromium") in shown
    assert (home / "extension" / "chromium" / "manifest.json").is_file()
    assert daemon.open().ask("pair", protocol=1, code=code[1])["type"] == "paired"


def test_a_busy_port_says_what_to_do(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(cli, "--port", taken.getsockname()[1])


def test_a_second_daemon_names_the_first(cli, live):
    assert f"already running on port {live.port}" in refusal(cli, "--port", 0)


def test_a_damaged_bundle_says_what_to_do(cli, tmp_path):
    bundle = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    (bundle / "tokenizer.model").write_bytes(b"cut short")
    assert "damaged" in refusal(cli, "--port", 0, "--model", bundle)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM")
def test_stopping_is_quiet_and_writes_the_log_out(daemon, client, home):
    client.click("イラネ")
    client.hidden("いらね")
    daemon.process.terminate()
    assert daemon.process.wait(60) == 0
    assert daemon.stderr.read_text("utf-8") == ""
    with Store(home) as store:
        assert [hide.comment.text for hide in store.log()] == ["いらね"]
