"""The readers and their writers, without a model."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nicofilter.core import Comment
from nicofilter.errors import NicofilterError, TooLargeError
from nicofilter.formats import READERS, document, read_comments


def nvcomment(texts):
    comments = [{"body": text, "new": [1.5, None]} for text in texts]
    threads = [{"fork": "main", "comments": comments[:2], "x": 1}, {"fork": "easy", "comments": comments[2:]}]
    return json.dumps({"meta": {"status": 200}, "data": {"threads": threads}}, separators=(",", ":"))


def xml(root, element):
    def write(texts):
        children = [ElementTree.Element(element, x="a>b/") for _ in texts]
        for child, text in zip(children, texts, strict=True):
            child.text = text
        body = "".join("\n  " + ElementTree.tostring(child, "unicode") for child in children)
        return f'<?xml version="1.0"?>\n<{root}><!-- 注 --><thread/>{body}\n</{root}>'

    return write


def table(texts):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([("note", "text"), *(("x", text) for text in texts)])
    return out.getvalue()


WRITERS = {
    "a.json": nvcomment,
    "a.comments.json": lambda texts: json.dumps([{"body": text} for text in texts], separators=(",", ":")),
    "a.jsonl": lambda texts: "".join(json.dumps({"text": text}) + "\r\n" for text in texts),
    "a.xml": xml("packet", "chat"),
    "b.xml": xml("i", "d"),
    "a.csv": table,
}
ENTRIES = st.lists(st.tuples(st.text('草w😀 \n\u2028"\\,;<>/&]{', max_size=8), st.booleans()), max_size=6)


@pytest.mark.parametrize("name", WRITERS)
@given(ENTRIES)
def test_a_filtered_file_is_the_file_that_never_had_those_comments(name, entries):
    write = WRITERS[name]
    read = read_comments(write([text for text, _ in entries]), name)
    assert [comment.text for comment in read.comments] == [text for text, _ in entries]
    hidden = {position for position, (_, hide) in enumerate(entries) if hide}
    written, expected = read.without(hidden).decode(), write([text for text, hide in entries if not hide])
    if write is nvcomment:
        threads = json.loads(written)["data"]["threads"]
        assert [c for t in threads for c in t["comments"]] == [
            c for t in json.loads(expected)["data"]["threads"] for c in t["comments"]
        ]
        assert (threads[0]["x"], json.loads(written)["meta"]) == (1, {"status": 200})
    else:
        assert written == expected


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("texts", [["一"], ["一", "二", "三"]])
def test_a_pipe_or_a_txt_suffix_hides_no_format(name, texts):
    content = WRITERS[name](texts)
    for alias in "Standard input", f"{name}.txt":
        assert read_comments(content, alias).kind == read_comments(content, name).kind


def test_an_array_that_was_named_jsonl_is_read():
    assert read_comments('[\n {"id": "a", "text": "草"}\n]', "a.jsonl").comments == [Comment("a", "草")]


@pytest.mark.parametrize("first", ["[速報]きた", "<うぽつ", "{ﾟДﾟ}", "text", "[1]", "<i>斜体</i>"])
def test_plain_text_may_start_like_anything(first):
    read = read_comments(f"{first}\r\n\r\n　次\u2028の\x0b行", "a.txt")
    assert [comment.text for comment in read.comments] == [first, "　次\u2028の\x0b行"]
    assert read.without({0}).decode() == "\r\n　次\u2028の\x0b行"


FULL = Comment("7", "草", "u", 1500, ("184", "red"), "easy", -1000, 3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            '{"data":{"threads":[{"fork":"easy","comments":[{"id":"7","body":"草","userId":"u","vposMs":1500,'
            '"commands":["184","red"],"score":-1000,"nicoruCount":3,"isMyPost":false}]}]}}',
        ),
        (
            "a.xml",
            '\n<?xml version="1.0" encoding="Shift_JIS"?><packet><chat no="7" user_id="u" vpos="150" '
            'mail="184 red" fork="2" score="-1000" nicoru="3">草</chat></packet>',
        ),
        (
            "a.jsonl",
            '{"id":"7","Text":"草","author":"u","at_ms":1500.0,"commands":["184","red"],"fork":"easy",'
            '"score":-1000,"likes":3,"mine":null}',
        ),
        (
            "a.CSV",
            "一覧\r\n\r\nID; Text ;Author;At ms;commands;fork;score;likes;mine;\r\n;;;\r\n"
            "7;草;u;1,500;184 red;Easy;-1,000;3;FALSE;\r\n",
        ),
    ],
)
def test_every_field_arrives(name, content):
    read = read_comments(content, name)
    assert (read.comments, read.problems) == ([FULL], [])


def test_bilibili_gives_time_and_sender_and_spares_scripts_and_subtitles():
    rows = [(1, 0), (7, 0), (1, 1)]
    body = "".join(f'<d p="1.25,{mode},25,0,0,{pool},ab12,99">好\x08&#27;&#x41;</d>' for mode, pool in rows)
    read = read_comments(f"<i><chatid>1</chatid>{body}</i>", "a.xml")
    assert read.page.site == "bilibili"
    assert read.comments[0] == Comment("99", "好      A", "ab12", 1250)
    assert [comment.by_uploader for comment in read.comments] == [False, True, True]
    assert read.without({1, 2}).decode().endswith("好\x08&#27;&#x41;</d></i>")


def test_half_an_emoji_anywhere_in_json_harms_nothing():
    thread = {"\ud83d": 1, "comments": [{"body": "草\ud83d"}, {"body": "w"}]}
    read = read_comments(json.dumps({"data": {"threads": [thread]}}), "a.json")
    assert [comment.text for comment in read.comments] == ["草\ufffd", "w"]


def test_an_info_json_names_its_video_and_its_uploaders_comments():
    comments = [{"id": "c", "text": "草", "author": "@名", "author_id": "UC2", "author_is_uploader": True}]
    video = {"id": "v", "title": "題", "extractor_key": "Youtube", "categories": ["Gaming"]}
    read = read_comments(json.dumps(video | {"comments": comments}), "a.info.json")
    assert (read.page.site, read.page.title, read.page.genre) == ("youtube", "題", "Gaming")
    assert read.comments == [Comment("c", "草", "UC2", by_uploader=True)]
    assert json.loads(read.without({0}).decode()) == video | {"comments": []}


@pytest.mark.parametrize(
    ("name", "content", "left"),
    [
        ("a.jsonl", '{"text":\n{"text":"\\ud83d","at_ms":"soon"}\n[1]', '{"text":\n[1]'),
        ("a.csv", 'text,at_ms\n"a"b,1\n"二\n行",1.500\na,b,c\n', 'text,at_ms\n"a"b,1\na,b,c\n'),
        ("a.json", '[7, {"body":"草","vposMs":[]}, {"body":null}]', '[7,{"body":null}]'),
    ],
)
def test_what_cannot_be_read_is_reported_and_left_in_place(name, content, left):
    read = read_comments(content, name)
    assert (len(read.comments), len(read.problems), read.without({0}).decode()) == (1, 3, left)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", '<!DOCTYPE p [<!ENTITY a "b">]><packet><chat>&a;</chat></packet>', "DOCTYPE"),
        ("a.xml", "<packet>\n<chat>切れ", "line 2"),
        ("a.xml", "<html/>", "<html>"),
        ("a.xml", "<i>" * 1000, "nested"),
        ("a.json", '{"meta":{"status":400}}', 'no "data"'),
        ("a.json", "[" * 100_000, "Not nvcomment JSON"),
        ("a.json", '[{"content":"草"}]', "comment 1: it has no text"),
        ("a.csv", "body\n草\n", '"text"'),
        ("a.csv", "text,TEXT\n草,w\n", "two columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_file_and_the_cause(name, content, message):
    with pytest.raises(NicofilterError, match=f"^{name}: .*{message}"):
        read_comments(content, name)


@pytest.mark.parametrize("name", WRITERS)
def test_too_many_comments_are_refused(name, monkeypatch):
    monkeypatch.setattr(document, "MOST_ENTRIES", 2)
    with pytest.raises(TooLargeError):
        read_comments(WRITERS[name](["一", "二", "三"]), name)


SCRAPS = [
    *'{}[]",:;<>/&\\\0\r\n猫1',
    "null",
    "\\ud800",
    "1e999",
    '"comments":',
    "<chat>",
    "</d>",
    "<![CDATA[",
]


@settings(max_examples=400)
@given(
    st.sampled_from(list(WRITERS)),
    st.lists(st.tuples(st.integers(0, 250), st.integers(0, 12), st.sampled_from(SCRAPS)), max_size=3),
    st.sampled_from([None, None, None, *READERS]),
)
def test_a_mangled_file_is_read_or_refused_and_what_is_written_reads_again(name, edits, format_):
    content = WRITERS[name](["一", "a,b", "三"])
    for at, length, scrap in edits:
        at %= len(content)
        content = content[:at] + scrap + content[at + length :]
    try:
        read = read_comments(content, name, format_)
    except NicofilterError:
        return
    assert read.without(set()).decode() == content
    if len(read.comments) > 1 and not read.problems:
        again = read_comments(read.without({0}).decode(), name, format_)
        assert [c.text for c in again.comments] == [c.text for c in read.comments[1:]]
