"""`nicofilter filter`, with the default bundle."""

import json
import subprocess
import sys

import pytest

from nicofilter import limits
from nicofilter.cli import parts

ABUSE = "お前みたいなゴミは死ね"


def hides(verdicts):
    return [verdict["hide"] for verdict in verdicts]


def response(**forks):
    return json.dumps({"data": {"threads": [{"fork": f, "comments": c} for f, c in forks.items()]}})


def test_json_has_a_detailed_verdict_for_each_comment_in_order(verdicts):
    texts = ["かわいい", ABUSE, "", "\0\u2028" + "あ" * 20_000]
    found = verdicts("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts), "--genre", "anime")
    assert [(v["id"], v["text"]) for v in found] == list(zip("1234", texts, strict=True))
    assert [v["reason"] for v in found[:3]] == [None, "toxic", None]
    assert all({"toxicity", "off_topic", "abstain", "genres"} <= v.keys() for v in found)


def test_json_gives_each_id_back_as_it_came_on_one_line_for_any_reader(cli):
    rows = [{"id": 0, "text": "一\u2028二\x85三\x9b"}, {"id": "007", "text": "草", "likes": None}]
    printed = cli("filter", "-", "--json", input="\n".join(map(json.dumps, rows))).stdout
    found = map(json.loads, printed.splitlines())
    assert [(v["id"], v["text"]) for v in found] == [(row["id"], row["text"]) for row in rows]
    assert "\x9b" not in printed


def test_the_uploader_the_viewer_and_unknown_forks_are_spared(verdicts):
    bad = {"body": "禁句"}
    content = response(owner=[bad], main=[bad, bad | {"isMyPost": True}], future=[bad])
    assert hides(verdicts("a.json", content)) == [False, True, False, False]


def test_rules_see_authors_commands_scores_and_the_video_in_the_files_name(cli, verdicts):
    cli("rules", "add", "author", "u1", "--video", "sm77")
    cli("rules", "add", "command", "big")
    cli("rules", "add", "score", "-4000")
    marks = [{"userId": "u1"}, {"commands": ["big"]}, {"score": -5000}, {}]
    content = response(main=[{"body": "草"} | mark for mark in marks])
    assert hides(verdicts("旅 [sm77].json", content)) == [True, True, True, False]
    assert hides(verdicts("旅 [sm77].json", content, "--page", "sm78")) == [False, True, True, False]


def test_the_summary_is_safe_for_a_terminal_and_nothing_is_logged(cli, verdicts):
    printed = cli("filter", "-", input="草\n禁句\x1b[2J\n".encode(), color=True).stdout
    assert "Read 2 comments as plain text. Hid 1 (50.0%): 1 rule." in printed
    assert "禁句" in printed
    assert "\x1b" not in printed
    assert not cli("log", "--json").stdout
    assert "Read 0 comments" in cli("filter", "-", input=b"").stdout


@pytest.mark.parametrize(
    ("encoding", "options"),
    [
        ("utf-8", []),
        ("utf-8-sig", []),
        ("cp932", ["--encoding", "cp932"]),
        ("utf-16", ["--encoding", "utf-16"]),
    ],
)
def test_the_output_is_saved_as_the_input_was(verdicts, tmp_path, encoding, options):
    content = 'Text,備考\r\n禁句,a\r\n"①草",b\r\n'.encode(encoding)
    assert hides(verdicts("a.csv", content, "-o", tmp_path / "b.csv", *options)) == [True, False]
    assert (tmp_path / "b.csv").read_bytes() == 'Text,備考\r\n"①草",b\r\n'.encode(encoding)
    assert (tmp_path / "a.csv").read_bytes() == content


def test_shift_jis_and_workbooks_are_refused_with_the_way_out(cli, tmp_path):
    assert "--encoding cp932" in cli("filter", "-", input="新幹線".encode("cp932"), ok=False).stderr
    (tmp_path / "a.xlsx").write_bytes(b"PK")
    assert "CSV UTF-8" in cli("filter", tmp_path / "a.xlsx", ok=False).stderr


def test_a_pipe_carries_only_the_filtered_file(cli, verdicts):
    result = cli("filter", "-", "-o", "-", input="草\n禁句\n".encode())
    assert result.stdout == "草\n"
    assert "Hid 1" in result.stderr


def test_the_input_is_never_replaced_and_another_file_only_by_force(cli, verdicts, tmp_path):
    source, link, other = tmp_path / "a.txt", tmp_path / "link.txt", tmp_path / "b.txt"
    source.write_text("禁句\n草\n", "utf-8")
    other.write_text("precious")
    link.hardlink_to(source)
    assert "is the input" in cli("filter", source, "-o", link, "--force", ok=False).stderr
    with source.open("rb") as stdin:
        command = [sys.executable, "-m", "nicofilter", "filter", "-", "-o", source, "--force"]
        assert b"is the input" in subprocess.run(command, stdin=stdin, capture_output=True).stderr
    assert "--force" in cli("filter", source, "-o", other, ok=False).stderr
    assert other.read_text() == "precious"
    cli("filter", source, "-o", other, "--force")
    assert (source.read_text("utf-8"), other.read_text("utf-8")) == ("禁句\n草\n", "草\n")


def test_a_large_file_shows_progress_and_an_author_is_judged_whole(cli, monkeypatch):
    monkeypatch.setattr(parts, "PART", 4)
    cli("rules", "add", "word", "禁句", "--hide-author")
    rows = [{"text": "草", "author": f"u{number}"} for number in range(9)] + [
        {"text": "禁句", "author": "u0"}
    ]
    result = cli("filter", "-", "--json", input="\n".join(map(json.dumps, rows)))
    assert hides(map(json.loads, result.stdout.splitlines())) == [True, *[False] * 8, True]
    assert result.stderr.splitlines() == [f"Judged {done} of 10 comments." for done in (4, 8, 10)]


def test_input_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    assert "the limit is 10" in cli("filter", "-", input=b"w" * 99, ok=False).stderr
