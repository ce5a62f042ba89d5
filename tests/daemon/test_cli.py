import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from nicofilter import extension
from nicofilter.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def commands(group, prefix):
    for name, command in group.commands.items():
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def test_every_command_and_option_is_documented():
    from nicofilter_trainer.cli import train

    manual = "\n".join(page.read_text("utf-8") for page in DOCS.rglob("*.md"))
    ours = dict(commands(main, "nicofilter"))
    names = [*ours, *dict(commands(train, "nicofilter train"))]
    names += [p.opts[0] for command in ours.values() for p in command.params if isinstance(p, click.Option)]
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from nicofilter.cli import main; main(['--help'], standalone_mode=False); "
        "assert not {'numpy', 'aiohttp', 'msgspec', 'rich', 'nicofilter_trainer'} & set(sys.modules)"
    )
    assert "serve" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_making_a_database_loads_no_pandas():
    script = "import sys; from nicofilter.store import Store; Store(); assert 'pandas' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_on_windows_a_pattern_is_not_expanded_to_file_names(store, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.txt").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["nicofilter", "rules", "add", "regex", "w.*"])
    main(standalone_mode=False)
    assert [rule.pattern for rule in store.rules.all()] == ["w.*"]


def test_train_without_its_extra_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "nicofilter_trainer.cli", None)
    assert "nicofilter[train]" in cli("train", "--recipe", "tiny", ok=False).stderr


def test_pair_prints_a_code_or_only_a_token(cli, live):
    code = re.search(r"\b\d{6}\b", cli("pair").stdout)[0]
    assert live.open().ask("pair", protocol=1, code=code, name="Chrome")["type"] == "paired"
    script = live.connect(cli("pair", "--token", "script").stdout.strip())
    listed = rows(cli("clients", "list", "--json"))
    assert [client["name"] for client in listed] == ["Chrome", "script"]
    cli("clients", "revoke", listed[1]["id"])
    assert script.ask("stats")["code"] == "unauthorized"


def test_what_the_cli_teaches_the_running_daemon_follows(cli, tab):
    cli("hide-similar", "イラネ", "ツマンネ")
    cli("keep", "ツマンネ", "--site", "niconico", "--page", "sm1")
    assert tab.hidden("いらね", "つまんね") == {"いらね": "similar"}
    tab.ask("log")
    assert "similar to 「イラネ」" in cli("log").stdout
    assert rows(cli("stats", "--json"))[0]["counts"] == {"similar": 1}
    assert "####" in cli("stats").stdout
    (first,) = rows(cli("clicks", "list", "いらね", "--json"))
    cli("clicks", "edit", first["id"], "--width", "narrow")
    assert "narrow" in cli("clicks", "list").stdout
    cli("undo", first["id"])
    assert tab.hidden("いらね") == {}


def test_a_command_with_one_bad_argument_changes_nothing(cli):
    cli("hide-similar", "イラネ", "", ok=False)
    assert "No clicks" in cli("clicks", "list").stdout
    cli("hide-similar", "イラネ")
    assert "no click 2" in cli("undo", 1, 2, ok=False).stderr
    assert "without its site" in cli("clicks", "edit", 1, "--scope", "site", ok=False).stderr
    assert "encoding" in cli("keep", "\udc83", ok=False).stderr
    assert len(rows(cli("clicks", "list", "--json"))) == 1


def test_rules_are_added_edited_and_removed(cli):
    cli("rules", "add", "score", "-4800")
    cli("rules", "add", "word", "宣伝", "--tag", "a", "--tag", "b", "--hide-author")
    cli("rules", "edit", 2, "--disable", "--pattern", "広告")
    word, score = rows(cli("rules", "list", "--json"))
    assert (word["pattern"], word["tags"], word["hide_author"], word["enabled"]) == (
        "広告",
        ["a", "b"],
        True,
        False,
    )
    assert score["pattern"] == "-4800"
    cli("rules", "edit", 2, "--everywhere")
    cli("rules", "remove", 1)
    assert cli("rules", "list").stdout.splitlines()[1:] == ["2   word  off     everywhere  広告"]
    assert "not valid" in cli("rules", "add", "regex", "(", ok=False).stderr


def test_importing_lists_what_was_left_and_adds_nothing_twice(cli, tmp_path):
    file = tmp_path / "zenza.json"
    file.write_text(
        json.dumps({"wordFilter": ["宣伝"], "wordRegFilter": "a(?=b)"}, ensure_ascii=False), "cp932"
    )
    assert "--encoding" in cli("rules", "import", file, ok=False).stderr
    first = cli("rules", "import", file, "--encoding", "cp932").stdout
    assert "added: 2." in first and "a(?=b)" in first
    assert "added: 0." in cli("rules", "import", file, "--encoding", "cp932").stdout


def test_follows_are_imported_and_cleared(cli, store, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\na,b\n", "utf-8-sig")
    cli("follows", "import", tmp_path / "edges.csv", "--site", "bluesky")
    assert store.follows.imported() == {"bluesky": [("a", "b")]}
    cli("follows", "clear", "--site", "bluesky")
    assert store.follows.sites() == []


def test_settings_take_plain_words(cli, store):
    cli("settings", "toxicity=off", "thin-floods=on", "coverage=0.7", "spare_likes=5")
    cli("settings", "--site", "x", "off_topic=5")
    assert re.search(r"off_topic +5 +x", cli("settings", "coverage=off").stdout)
    now = store.settings()
    assert (now.toxicity, now.thin_floods, now.coverage, now.spare_likes) == (0, True, None, 5)
    for bad in "toxicity=9", "toxicty=1", "toxicity", "toxicity=high", "coverage=nan":
        cli("settings", bad, ok=False)
    assert store.settings() == now


def test_export_never_overwrites_and_erase_asks_first(cli, store, tmp_path):
    cli("hide-similar", "イラネ")
    cli("export", tmp_path / "mine.json")
    assert "--force" in cli("export", tmp_path / "mine.json", ok=False).stderr
    cli("export", store.db.path, "--force", ok=False)
    assert json.loads(cli("export").stdout) == json.loads((tmp_path / "mine.json").read_bytes())
    cli("erase", input="n\n", ok=False)
    assert store.clicks.count() == 1
    cli("erase", "--yes")
    assert store.clicks.count() == 0
    cli("restore", tmp_path / "mine.json")
    assert [each.text for each in store.clicks.all()] == ["イラネ"]


def test_comment_text_cannot_drive_the_terminal(cli):
    output = cli("keep", "a\x1b]0;b\x07\nc\u202ed").stdout + cli("clicks", "list").stdout
    assert not set(output) & set("\x1b\x07\u202e")


def test_a_console_that_is_not_utf8_gets_output(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert b"undo 1" in subprocess.check_output([sys.executable, "-m", "nicofilter", "keep", "イラネ"])


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_the_extension_is_written_to_a_stable_folder(cli, home, browser):
    folder = home / "extension" / browser
    assert str(folder) in cli("extension", "--browser", browser).stdout
    assert (folder / "manifest.json").read_bytes() == (
        extension.BUILT / browser / "manifest.json"
    ).read_bytes()


def test_the_extension_replaces_only_its_own_files(cli, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "manifest.json").write_text("mine")
    assert "other files" in cli("extension", folder, ok=False).stderr
    assert (folder / "manifest.json").read_text() == "mine"

    (folder / "manifest.json").unlink()
    cli("extension", folder)
    for name in "old.js", "notes.txt":
        (folder / name).touch()
    with (folder / "nicofilter-files.txt").open("a") as receipt:
        receipt.write("\nold.js")
    cli("extension", folder)
    assert (folder / "notes.txt").exists() and not (folder / "old.js").exists()
