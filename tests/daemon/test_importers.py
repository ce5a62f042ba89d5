import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.errors import NicofilterError
from nicofilter.importers import read_rules
from nicofilter.importers.follows import read_follows


def mico(*lines, **settings):
    return read_rules(json.dumps({"settings": {"manualFilter": "\n".join(lines), **settings}}))


def summary(found):
    assert all(rule.sites == ("niconico",) for rule in found.rules)
    return [(rule.kind, rule.pattern) for rule in found.rules]


def test_mico_targets_and_the_directive_stack():
    found = mico(
        "# メモ", "@comment-body", "@strict", "宣伝", "@end", "@s", "広告", "/^w{9,}$/i", "", "@end",
        "@comment-user-id", "abc", "@end", "@comment-commands", "BIG", enableScoreFilter=True,
    )  # fmt: skip
    assert summary(found) == [
        ("word", "宣伝"), ("word", "広告"), ("regex", "(?i)^w{9,}$"), ("author", "abc"), ("command", "BIG"),
        ("score", "-4800"),
    ]  # fmt: skip
    assert [rule.hide_author for rule in found.rules] == [True, True, False, False, False, False]
    assert found.skipped == []


def test_mico_scopes_of_different_kinds_are_alternatives_and_of_one_kind_all_hold():
    found = mico(
        "@comment-body", "@include-video-ids sm1 SM2", "@include-video-ids sm2 sm3", "@include-tags A", "x"
    )
    assert [(rule.videos, rule.tags) for rule in found.rules] == [(("sm2",), ()), ((), ("a",))]


@pytest.mark.parametrize(
    "directives",
    [
        ["@exclude-tags a"],
        ["@include-series-ids 1"],
        ["@include-tags a", "@include-tags b"],
        ["@include-video-ids sm1", "@include-video-ids sm2"],
        ["@include-tags"],
        ["@include-something-new a"],
        ["@disable"],
        ["@remove"],
        ["@disable-if-tags a"],
    ],
)
def test_a_mico_rule_is_listed_rather_than_widened(directives):
    found = mico("@comment-body", *directives, "宣伝")
    assert found.rules == []
    assert [each.entry for each in found.skipped] == [f"manualFilter, line {len(directives) + 2}: 宣伝"]


def test_mico_rules_that_have_no_equal_here_are_listed():
    found = mico(
        "無効", "@video-title", "題", "@end", "@comment-body", r"/(.)\1/", "/a(?!b)/", "/a/y", "残る"
    )
    assert (summary(found), len(found.skipped)) == ([("word", "残る")], 5)


@pytest.mark.parametrize(("only", "but"), [("include", "exclude"), ("enable", "disable")])
def test_mico_automatic_rules_keep_their_scope_under_either_name(only, but):
    auto = {"pattern": "/u/", "target": {"commentUserId": True}, only: {"videoIds": [["sm9"]], "tags": []}}
    found = mico(autoFilter=[auto, auto | {but: {"tags": [["a"]]}}], ngWord="移行済み")
    assert [(rule.kind, rule.pattern, rule.videos) for rule in found.rules] == [("author", "/u/", ("sm9",))]
    assert len(found.skipped) == 1


def test_mico_version_three():
    settings = {"ngWord": "宣伝\r\n", "ngUserId": "@v sm9\nabc\ndef", "ngCommand": "big"}
    settings |= {"isScoreFilterEnabled": True, "scoreFilterCount": -1000, "isEasyCommentHidden": True}
    found = read_rules(json.dumps({"settings": settings}))
    assert [rule.pattern for rule in found.rules] == ["宣伝", "abc", "def", "big", "-1000"]
    assert [rule.videos for rule in found.rules[1:3]] == [("sm9",), ()]
    assert "hide_easy" in found.skipped[0].why


def test_mico_version_five_and_a_mistyped_directive():
    found = mico("@comment-body", "@strcit", "@enable-if-tags a", "宣伝")
    assert ([rule.tags for rule in found.rules], len(found.skipped)) == ([("a",)], 1)


@pytest.mark.parametrize(
    ("line", "hit", "miss"),
    [
        (r"/a\sb/", "a\u3000b", "ab"),
        (r"/^[^\S]$/", "\u3000", "あ"),
        (r"/[\u3041-\u3093]/", "の", "ノ"),
        (r"/\ud83d\ude00/", "😀", "😁"),
        (r"/\u{1F600}/u", "😀", "u"),
        (r"/^\p{Script=Katakana}+$/u", "カナ", "かな"),
        (r"/(?<名前>a)\/\あ/", "a/あ", "a"),
        (r"/a[^]b/", "a\nb", "ab"),
        (r"/[[:a]/", "[", "b"),
        (r"/^b$/m", "a\nb", "ab"),
        (r"/\\s/", "\\s", " "),
    ],
)
def test_a_javascript_regex_keeps_its_meaning(reasons, line, hit, miss):
    assert reasons(hit, miss, rules=mico("@comment-body", line).rules) == ["rule", None]


def test_zenza_lists_defaults_and_switches():
    config = {
        "wordFilter": [" 宣伝 ", ""],
        "wordRegFilter": "^w+$",
        "commandFilter": "big\nshita",
        "userIdFilter": [7],
    }
    assert summary(read_rules(json.dumps(config))) == [
        ("word", "宣伝"), ("regex", "(?i)^w+$"), ("command", "big"), ("command", "shita"), ("author", "7"),
        ("score", "-5000"),
    ]  # fmt: skip
    config = {"wordFilter": "a", "sharedNgLevel": "NONE", "enableFilter": False, "removeNgMatchedUser": True}
    (rule,) = read_rules("\ufeff" + json.dumps(config)).rules
    assert (rule.enabled, rule.hide_author) == (False, True)


def test_niconicos_list_is_found_in_each_wrapping():
    pairs = ("word", "宣伝"), ("id", "abc"), ("command", "big+red"), ("command", "all"), ("new", "x")
    viewer = {"revision": 1, "items": [{"type": type_, "source": source} for type_, source in pairs]}
    watch = {"comment": {"ng": {"viewer": viewer}}}
    for document in (
        viewer,
        viewer["items"],
        {"data": viewer},
        {"data": {"response": {"$watchV4": {"data": watch}}}},
    ):
        found = read_rules(json.dumps(document))
        assert summary(found) == [("word", "宣伝"), ("author", "abc"), ("command", "big red")]
        assert len(found.skipped) == 2
    assert read_rules('{"comment": {"ng": {"viewer": null}}}').rules == []


@pytest.mark.parametrize("text", ["", "宣伝", "{}", "[1]", '{"settings": 3}', '{"nicofilter_export": 1}'])
def test_another_file_is_refused(text):
    with pytest.raises(NicofilterError):
        read_rules(text)


@pytest.mark.parametrize(
    "text",
    [
        "a b\nc  d",
        "# graph\n\na\tb\r\nc\td\r\na\tb\r\n",
        'Follower;Followee\n"a";"b"\n;\nc; d\n',
        "My follows,,\n,,\ntarget_id,weight,source_id\nb,1,a\nd,1,c\n",
        "a,b\nc,d\n# the end\n",
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_saved(text):
    assert read_follows(text) == [("a", "b"), ("c", "d")]


def test_an_x_archive_lists_the_viewers_follows():
    text = 'window.YTD.following.part0 = [\n{"following": {"accountId": "12", "userLink": "…"}}\n]'
    assert read_follows(text) == [("me", "12")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b\nc\nd e", "Line 2"),
        ("a,b,c", "Line 1"),
        ("1.23457E+18,5", "rounded"),
        ("window.YTD.follower.part0 = []", "following.js"),
        ("\n", "no follows"),
    ],
)
def test_a_doubtful_follow_file_is_refused(text, cause):
    with pytest.raises(NicofilterError, match=cause):
        read_follows(text)


sources = st.lists(
    st.sampled_from([*r"\[]^(){}?<>=-su/a1é", r"\u", "d83d", "0041", r"\p{L}"]), max_size=8
).map("".join)
lines = st.sampled_from(
    ["@end", "@s", "@", "@strict", "@comment-body", "@comment-commands", "a", " "]
) | st.builds("/{}/{}".format, sources, st.sampled_from(["", "u", "v", "ims"]))


@given(st.lists(lines, max_size=12))
def test_any_mico_text_gives_rules_that_run_and_keep_their_scope(reasons, body):
    found = mico("@include-video-ids sm9", *["@comment-body"] * len(body), *body)
    assert all(rule.videos == ("sm9",) for rule in found.rules)
    assert reasons("a", rules=found.rules) == [None]


@given(st.text('ab,; \t"\n\r#\0', max_size=30))
def test_any_edge_list_gives_whole_edges_or_a_message(text):
    with suppress(NicofilterError):
        assert all(source and target for source, target in read_follows(text))
