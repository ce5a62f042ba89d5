import json
import typing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from nicofilter import limits
from nicofilter.profile import Rule
from nicofilter.server import messages
from nicofilter.store import Store

PAGE = {"site": "niconico", "id": "sm1", "title": "題名"}
COMMENT = {
    "id": "1",
    "text": "イラネ",
    "author": "a",
    "at_ms": 5,
    "commands": ["ender"],
    "score": -1,
    "likes": 1,
}


def test_only_hidden_comments_are_listed_unless_detail_is_asked(tab):
    click = tab.click("イラネ")["click"]
    comments = [{"id": "a", "text": "かわいい", "new_field": [1]}, {"id": "b", "text": "いらね"}]
    verdicts = tab.ask("classify", page=PAGE, comments=comments)["verdicts"]
    assert verdicts == [{"id": "b", "hide": True, "reason": "similar", "cause": click}]
    shown, hidden = tab.ask("classify", page=PAGE, comments=comments, detail=True)["verdicts"]
    assert (shown["hide"], shown["reason"], hidden["hide"]) == (False, None, True)
    assert {"toxicity", "off_topic", "abstain", "genres"} <= shown.keys()


def test_odd_comments_do_not_fail_their_batch(tab):
    tab.click("イラネ")
    odd = "", "\0", "a\ud83d", "\udc00\\ud800", "あ" * 5000, "長い" * 50_000, "😀"
    assert tab.hidden(*odd, "イラネ") == {"イラネ": "similar"}
    assert tab.hidden() == {}


def test_an_optional_field_that_is_null_or_odd_does_not_fail_its_batch(tab):
    tab.ask("save_rule", rule={"kind": "author", "pattern": "12", "videos": ["9"], "tags": ["歌"]})
    page = {"site": "niconico", "id": 9, "title": None, "genre": {"key": "anime"}, "tags": [None, "歌"]}
    nulls = dict.fromkeys(["at_ms", "commands", "fork", "score", "likes", "mine", "by_uploader"])
    comments = [
        {"id": "a", "text": "草", "author": "12"} | nulls,
        {"id": "b", "text": "草", "author": 12, "at_ms": 1.5, "commands": [184], "likes": "many"},
        {"id": "c", "text": "草", "author": 12, "mine": True, "score": []},
    ]
    verdicts = tab.ask("classify", page=page, comments=comments, detail=None)["verdicts"]
    assert [verdict["id"] for verdict in verdicts] == ["a", "b"]
    click = {"action": "hide_similar", "comment": comments[1], "width": None}
    previewed = tab.ask("preview", page=page, comments=comments, click=click)["verdicts"]
    assert [verdict["reason"] for verdict in previewed] == ["similar", "similar"]
    assert tab.ask("feedback", page=page, **click)["type"] == "ack"
    assert tab.ask("classify", page=page, comments=[], private="maybe")["code"] == "bad_request"


def test_a_numeric_id_comes_back_as_a_number(tab):
    tab.ask("settings", set={"thin_floods": True, "save_threads": True})
    comments = [{"id": id_, "text": "草", "at_ms": 0} for id_ in (0, "1", 2, 3, "4", 5 * 10**18)]
    verdicts = tab.ask("classify", page=PAGE, comments=comments)["verdicts"]
    assert [verdict["id"] for verdict in verdicts] == [3, "4", 5 * 10**18]
    assert [hide["comment"]["id"] for hide in tab.ask("log")["hides"]] == [5 * 10**18, "4", 3]


@pytest.mark.parametrize(
    "frame", ["", "{", "[]", "null", '{"type":"dance"}', "[" * 100_000, b"\xff"], ids=range(7)
)
def test_a_malformed_frame_gets_an_error_and_the_socket_lives_on(tab, frame):
    tab.socket.send(frame)
    error = tab.receive(type="error")
    assert (error["id"], error["code"]) == (None, "bad_request")
    assert tab.ask("ping")["type"] == "pong"


def test_an_error_repeats_the_id_and_names_the_field(tab):
    error = tab.ask("classify", page=PAGE, comments=[{"id": "1", "text": 5}])
    assert error["code"] == "bad_request"
    assert "comments[0].text" in error["message"]


def test_input_past_a_limit_is_refused(tab):
    many = [{"id": "", "text": ""}] * (limits.COMMENTS + 1)
    assert tab.ask("classify", page=PAGE, comments=many)["code"] == "too_large"
    assert tab.ask("classify", page=PAGE, comments=many, detail=None)["code"] == "too_large"
    assert tab.ask("classify", page=PAGE | {"tags": ["a"] * 201}, comments=[])["code"] == "too_large"
    assert tab.click("あ" * (limits.TEXT_CHARACTERS + 1))["code"] == "too_large"
    assert tab.ask("clicks")["clicks"] == []


def test_an_oversized_frame_closes_only_its_own_socket(live, tab):
    greedy = live.connect()
    with pytest.raises(ConnectionClosed):
        greedy.socket.send(" " * (limits.MESSAGE_BYTES + 1))
        greedy.receive()
    assert tab.ask("ping")["type"] == "pong"


def test_a_click_sent_twice_with_one_key_is_saved_once(live, tab):
    assert tab.click("イラネ", key="k")["click"] == live.connect().click("イラネ", key="k")["click"]
    assert len(tab.ask("clicks")["clicks"]) == 1


def test_a_preview_stores_nothing(tab):
    comments = [{"id": "a", "text": "いらね"}, {"id": "b", "text": "うぽつ", "fork": "easy"}]

    def previewed(**fields):
        return [v["id"] for v in tab.ask("preview", page=PAGE, comments=comments, **fields)["verdicts"]]

    assert previewed(click={"action": "hide_similar", "comment": COMMENT, "scope": "page"}) == ["a"]
    assert previewed(settings={"hide_easy": True}) == ["b"]
    assert previewed(settings={}) == []
    assert tab.ask("clicks")["clicks"] == tab.ask("log")["hides"] == []


def test_watchers_hear_of_every_change(live, tab, cli):
    watcher = live.connect(watch=True)
    for change in (
        lambda: watcher.click("イラネ"),
        lambda: tab.ask("settings", set={"hide_easy": True}),
        lambda: cli("rules", "add", "word", "宣伝"),
    ):
        change()
        watcher.receive(type="changed")
    assert watcher.hidden("宣伝") == {"宣伝": "rule"}
    assert tab.ask("ping") and tab.unclaimed == watcher.unclaimed == []


def test_the_daemon_sees_a_change_that_nobody_announced(live, tab):

    with Store(live.home) as store:
        store.rules.save(Rule(kind="word", pattern="宣伝"))
    assert tab.hidden("宣伝") == {"宣伝": "rule"}


def test_fifty_tabs_at_once_each_get_their_own_verdicts(live, tab):
    tab.ask("save_rule", rule={"kind": "word", "pattern": "宣伝"})
    token = live.token()
    tabs = [live.connect(token) for _ in range(50)]
    for n, each in enumerate(tabs):
        comments = [{"id": str(i), "text": "宣伝" if i == n else f"その{i}"} for i in range(50 + 10 * n)]
        each.send("classify", page=PAGE | {"id": f"sm{n}"}, comments=comments)
    assert [[v["id"] for v in each.receive(type="verdicts")["verdicts"]] for each in tabs] == [
        [str(n)] for n in range(50)
    ]


def test_a_client_that_stops_reading_holds_nobody_up(live, tab):
    deaf = live.open(max_queue=1, close_timeout=0)
    deaf.ask("hello", protocol=1, token=live.token())
    for _ in range(12):
        deaf.send("classify", page=PAGE, comments=[{"id": "", "text": "草"}] * 5000, detail=True)
    tab.click("イラネ")
    assert tab.hidden("イラネ", *map(str, range(3000))) == {"イラネ": "similar"}


def test_a_live_comment_does_not_queue_behind_huge_threads(tab):
    comments = [{"id": str(n), "text": f"{n}番目のコメントです"} for n in range(25_000)]
    huge = [tab.send("classify", page=PAGE, comments=comments) for _ in range(3)]
    assert tab.hidden("草") == {}
    assert len(tab.unclaimed) < len(huge)
    assert all(tab.receive(id=id_)["type"] == "verdicts" for id_ in huge)


VALID = {
    "page": PAGE | {"tags": ["a"], "genre": "anime", "uploader": "u"},
    "comment": COMMENT,
    "action": "hide_similar",
    "rule": {"kind": "regex", "pattern": "a", "id": 0, "tags": ["a"], "created": 1},
    "set": {"toxicity": 1, "sites": {"x": {"off_topic": 2}}, "coverage": 0.5, "thin_floods": True},
    "site": "x",
    "account": "a",
    "follows": ["b"],
    "text": "{}",
    "query": "a",
    "limit": 1,
    "before": 1,
    "click": 1,
    "key": "k",
    "scope": "page",
}
anything = st.recursive(
    st.sampled_from([None, True, -1, 0, 2**63, 10**400, 1e308, 0.5, "", "\0", "\ud800", "word", "-1"])
    | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "x"]), inner),
    max_leaves=3,
)
TYPES = [kind.__struct_config__.tag for kind in typing.get_args(messages.AnyRequest)]


def spoiled(data, value):
    """`value`, with one part of it replaced by anything."""
    if not isinstance(value, dict) or not data.draw(st.integers(0, 7)):
        return data.draw(anything)
    name = data.draw(st.sampled_from(sorted(value)))
    return value | {name: spoiled(data, value[name])}


@settings(max_examples=400)
@given(st.data())
def test_no_spoiled_request_is_an_internal_error(tab, data):
    type_ = data.draw(st.sampled_from([t for t in TYPES if t not in ("hello", "erase")] + ["classify"] * 8))
    kind = next(k for k in typing.get_args(messages.AnyRequest) if k.__struct_config__.tag == type_)
    fields = {name: VALID[name] for name in kind.__struct_fields__ if name in VALID}
    if fields:
        name = data.draw(st.sampled_from(sorted(fields)))
        fields[name] = spoiled(data, fields[name])
    if "comments" in kind.__struct_fields__:
        fields = VALID | {"click": None, "comments": [COMMENT, spoiled(data, COMMENT)]}
        fields |= data.draw(st.sampled_from([{}, {"page": spoiled(data, VALID["page"])}]))
    assert tab.ask(type_, **fields).get("code") != "internal", json.dumps(fields)
