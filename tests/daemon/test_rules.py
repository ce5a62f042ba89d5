import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nicofilter.core import Comment, Page
from nicofilter.errors import NicofilterError
from nicofilter.filter import PageMemory
from nicofilter.filter.patterns import check
from nicofilter.profile import Rule
from nicofilter.text import fold_letters

PAGE = Page("niconico", "sm1", tags=("VOCALOID", "ミク"), uploader="42")


def word(pattern, **fields):
    return Rule(kind="word", pattern=pattern, **fields)


def regex(pattern):
    return Rule(kind="regex", pattern=pattern)


def test_a_japanese_word_matches_mid_sentence_in_any_width_and_kana(reasons):
    texts = "それネタバレだよ", "ﾈﾀﾊﾞﾚ注意", "ねた\u200bばれやめて", "ネタが良い"
    assert reasons(*texts, rules=[word("ネタバレ")]) == ["rule", "rule", "rule", None]


def test_a_short_word_keeps_its_kana_but_not_its_width_or_spacing(reasons):
    rules = [word("バカ"), word("カス"), word("あほ")]
    hits = "バカだ", "ﾊﾞｶ", "バ\u200bカ", "お前は バ　カ だ", "カ  ス", "あほか"
    misses = "見てばかり", "ほかす", "サバ カレー", "ドアホン"
    assert reasons(*hits, *misses, rules=rules) == ["rule"] * len(hits) + [None] * len(misses)


def test_a_long_word_matches_its_respellings(reasons):
    texts = "ネ タ バ レやめて", "ね・た・ば・れ", "s p o i l e r", "ネタ、バレた"
    assert reasons(*texts, rules=[word("ネタバレ"), word("Spoiler")]) == ["rule", "rule", "rule", None]


def test_a_word_about_a_run_or_a_gap_needs_that_run_or_gap(reasons):
    rules = [word("草生えるwwwwww"), word("神 曲 だ よ")]
    texts = "草生えるｗｗｗｗｗｗｗ", "草生えるwww", "神　曲　だ　よ", "神曲だよ"
    assert reasons(*texts, rules=rules) == ["rule", None, "rule", None]


def test_a_word_is_literal(reasons):
    assert reasons("a.c", "abc", rules=[word("A.C")]) == ["rule", None]


def test_a_word_inside_another_rules_word_still_counts(reasons):
    assert reasons("原作厨", rules=[word("原作厨", videos=("sm2",)), word("作")]) == ["rule"]


def test_regexes_loaded_together_mean_what_each_meant_alone(reasons):
    rules = [regex("(?i)^abc"), regex("^XYZ$"), regex("(?P<n>犬)|猫"), regex("(?P<n>鳥)$"), regex(r"\Q(")]
    texts = "ABC", "xyz", "XYZ", "猫だ", "鳥だ", "小鳥", "("
    alone = [reasons(*texts, rules=[rule]) for rule in rules]
    together = reasons(*texts, rules=rules)
    assert together == ["rule", None, "rule", "rule", None, "rule", "rule"]
    assert together == ["rule" if any(column) else None for column in zip(*alone, strict=True)]


def test_each_of_many_regexes_is_named_as_its_own_cause(build):
    verdicts = build([regex(f"^第{n}話$") for n in range(1, 601)]).classify(
        PAGE, [Comment(str(n), f"第{n}話") for n in (1, 250, 251, 600, 601)]
    )
    assert [verdict.cause for verdict in verdicts] == [1, 250, 251, 600]


def test_a_regex_that_backtracks_forever_elsewhere_is_answered(reasons):
    assert reasons("a" * 9000 + "!", "aaaa", rules=[regex("^(a+)+$")]) == [None, "rule"]


def test_out_of_time_regexes_show_long_texts_and_still_judge_short_ones(reasons, monkeypatch):
    texts = "宣伝" + "あ" * 200, "宣伝"
    assert reasons(*texts, rules=[regex("^宣伝")]) == ["rule", "rule"]
    monkeypatch.setattr("nicofilter.filter.patterns._BUDGET_S", 0)
    assert reasons(*texts, rules=[regex("^宣伝")]) == [None, "rule"]


@pytest.mark.parametrize(
    ("kind", "pattern", "cause"),
    [
        ("word", " \u200b", "empty"),
        ("author", "", "empty"),
        ("word", "あ" * 2001, "limit"),
        ("regex", "(", "not valid"),
        ("regex", r"(.)\1", "backreferences"),
        ("regex", r"\pL{200}", "complex"),
        ("score", "4800", "negative"),
        ("score", "-0", "negative"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(kind, pattern, cause):
    with pytest.raises(NicofilterError, match=cause):
        check(Rule(kind=kind, pattern=pattern))


def test_author_command_and_score_rules(reasons):
    rules = [
        Rule(kind="author", pattern="troll"),
        Rule(kind="command", pattern="Big shita"),
        Rule(kind="score", pattern="-4800"),
    ]
    fields = [
        {"author": "troll"},
        {"author": "Troll"},
        {"commands": ("SHITA", "184", "big")},
        {"commands": ("big",)},
        {"score": -4800},
        {"score": -4799},
    ]
    found = reasons(*({"text": "やあ"} | each for each in fields), rules=rules)
    assert found == ["author", None, "rule", None, "rule", None]


@pytest.mark.parametrize(
    ("scope", "applies"),
    [
        ({"sites": ("x", "niconico")}, True),
        ({"sites": ("x",)}, False),
        ({"videos": ("sm1",)}, True),
        ({"videos": ("sm10",)}, False),
        ({"uploaders": ("42",)}, True),
        ({"uploaders": ("4",)}, False),
        ({"tags": ("vocaloid",)}, True),
        ({"tags": ("ミ",)}, False),
        ({"tags": ("ミク",), "videos": ("sm2",)}, False),
        ({"enabled": False}, False),
    ],
)
def test_a_rule_applies_only_within_all_its_scopes(reasons, scope, applies):
    assert reasons("初見", page=PAGE, rules=[word("初見", **scope)]) == ["rule" if applies else None]


def test_an_allow_rule_beats_hiding_rules(reasons):
    assert reasons("バカンス", "バカ", rules=[word("バカンス", allow=True), word("バカ")]) == [None, "rule"]


def test_hide_author_takes_their_other_comments_but_not_other_anonymous_ones(reasons):
    comments = [
        {"text": "こんにちは", "author": "a"},
        {"text": "宣伝です", "author": "a"},
        {"text": "こんにちは", "author": "b"},
        {"text": "宣伝です"},
        {"text": "こんにちは"},
    ]
    assert reasons(*comments, rules=[word("宣伝", hide_author=True)]) == [
        "author",
        "rule",
        None,
        "rule",
        None,
    ]


def test_an_allowed_match_does_not_catch_its_author(reasons):
    rules = [word("宣伝", hide_author=True), word("宣伝部長", allow=True)]
    comments = {"text": "宣伝部長だ", "author": "a"}, {"text": "やあ", "author": "a"}
    assert reasons(*comments, rules=rules) == [None, None]


def test_hide_author_spans_the_requests_of_a_live_page(build):
    judge, memory = build([word("宣伝", hide_author=True)]).judge, PageMemory()
    judge(PAGE, [Comment("1", "宣伝です", author="a")], False, memory)
    (verdict,) = judge(PAGE, [Comment("2", "やあ", author="a"), Comment("3", "やあ")], False, memory).verdicts
    assert (verdict.id, verdict.reason, verdict.cause) == ("2", "author", 1)


def test_easy_comments_go_only_when_asked(reasons):
    comments = {"text": "うぽつ", "fork": "easy"}, {"text": "うぽつ", "fork": "main"}
    assert reasons(*comments) == [None, None]
    assert reasons(*comments, hide_easy=True) == ["rule", None]


def test_a_large_profile_blames_the_right_rule(build):
    rules = [Rule(kind="author", pattern=f"u{n}") for n in range(20_000)]
    rules += [word(f"禁句{n}号") for n in range(2000)]
    thread = [Comment("a", "やあ", author="u19999"), Comment("b", "これは禁句7号だ"), Comment("c", "禁句")]
    assert [(v.id, v.cause) for v in build(rules).classify(PAGE, thread)] == [("a", 20_000), ("b", 20_008)]


letters = st.text("あアｱaAＡ死 \0\u200b", max_size=6)


@given(st.lists(letters, min_size=1, max_size=4), st.lists(letters, max_size=8))
def test_a_word_hides_where_it_is_written_and_only_where_its_letters_are(reasons, words, texts):
    assume(all(each.strip() for each in fold_letters(words)))
    needles = ["".join(each.split()) for each in fold_letters(words)]
    found = reasons(*texts, rules=list(map(word, words)))
    for text, folded, reason in zip(texts, fold_letters(texts), found, strict=True):
        assert reason or not any(each in text for each in words)
        assert not reason or any(each in "".join(folded.split()) for each in needles)


@given(st.text(r"ab.*+?|()[]{}^$\,19-PpQE<>:=!死", max_size=10))
def test_any_regex_that_is_accepted_runs(reasons, pattern):
    try:
        check(regex(pattern))
    except NicofilterError:
        return
    assert set(reasons("ab", "死", "", rules=[regex(pattern), regex("^$")])) <= {"rule", None}
