import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.core import Comment, Page
from nicofilter.filter import PageMemory, batch
from nicofilter.profile import Click, Rule, SiteSettings

PAGE = Page("niconico", "sm1", title="第1話", genre="anime")
TEXTS = [
    "草", "かわいい", "うぽつ", "888888", "死ねよクズ", "お前はバカだ", "信者きもい", "つまらん",
    "自民党は解散しろ", "阪神優勝おめでとう", "イラネ", "宣伝です", "███\n█ █\n███", "", "\0", "\ud83d",
]  # fmt: skip
BUSY_PROFILE = {
    "rules": [Rule(kind="word", pattern="宣伝", hide_author=True), Rule(kind="regex", pattern="^8+$")],
    "clicks": [Click(action="hide_similar", text="いらね")],
    "toxicity": 3,
    "off_topic": 3,
    "thin_floods": True,
}
threads = st.lists(
    st.tuples(
        st.sampled_from(TEXTS),
        st.sampled_from([None, "a", "b", "c"]),
        st.none() | st.integers(-1000, 12_000),
        st.sampled_from([(), ("ender",)]),
    ),
    max_size=40,
).map(lambda rows: [Comment(str(n), *row) for n, row in enumerate(rows)])


@pytest.fixture(scope="module")
def busy(build):
    return build(**BUSY_PROFILE)


@given(threads, st.randoms())
def test_a_thread_shuffled_or_watched_again_gets_the_same_verdicts(busy, thread, random):
    memory = PageMemory()
    first = busy.judge(PAGE, thread, False, memory).verdicts
    random.shuffle(thread)
    for again in busy.classify(PAGE, thread), busy.judge(PAGE, thread, False, memory).verdicts:
        assert {v.id: v for v in again} == {v.id: v for v in first}


@given(threads)
def test_verdicts_keep_the_inputs_order_and_detail_changes_none(busy, thread):
    detailed = busy.classify(PAGE, thread, detail=True)
    assert [verdict.id for verdict in detailed] == [comment.id for comment in thread]
    assert [(v.id, v.reason) for v in busy.classify(PAGE, thread)] == [
        (v.id, v.reason) for v in detailed if v.hide
    ]
    for verdict in detailed:
        assert 1 <= verdict.toxicity <= 5
        assert 0 <= verdict.off_topic <= 1
        assert 0 <= verdict.abstain <= 1
        assert sum(verdict.genres.values()) == pytest.approx(1, abs=0.01)


def test_slicing_a_long_thread_changes_no_verdict(busy, monkeypatch):
    thread = [Comment(str(n), text) for n, text in enumerate(TEXTS * 2)]
    whole = busy.classify(PAGE, thread)
    monkeypatch.setattr(batch, "_SLICE", 3)
    assert busy.classify(PAGE, thread) == whole != []


@pytest.mark.parametrize("dial", ["toxicity", "off_topic"])
def test_each_strength_hides_what_the_one_below_does_and_off_hides_nothing(reasons, dial):
    levels = [reasons(*TEXTS, page=PAGE, **{dial: strength}) for strength in range(6)]
    hidden = [{n for n, reason in enumerate(level) if reason} for level in levels]
    assert hidden[0] == set() != hidden[5]
    assert all(hidden[n] <= hidden[n + 1] for n in range(5))


def test_switched_off_nothing_is_hidden_at_all(reasons):
    on_here = {"niconico": SiteSettings(enabled=True)}
    assert not any(reasons(*TEXTS, **BUSY_PROFILE, enabled=False, sites=on_here))
    assert not any(reasons(*TEXTS, **BUSY_PROFILE, sites={"niconico": SiteSettings(enabled=False)}))
    assert any(reasons(*TEXTS, **BUSY_PROFILE, sites={"x": SiteSettings(enabled=False)}))


def test_a_site_has_its_own_strength(reasons):
    sites = {"x": SiteSettings(toxicity=0)}
    assert reasons("死ねよクズ", toxicity=3, sites=sites) == ["toxic"]
    assert reasons("死ねよクズ", toxicity=3, sites=sites, page=Page("x", "1")) == [None]


def test_a_flood_keeps_its_first_three(reasons):
    texts = "きた", "ｷﾀｰ!!", "きたきたきた", "キターーーwww", "きたっ", "きた", "きたない"
    comments = [{"text": text, "at_ms": 100 * n} for n, text in enumerate(texts)]
    comments.append({"text": "きた", "at_ms": 60_000})
    assert reasons(*comments, thin_floods=True) == [None] * 3 + ["flood"] * 3 + [None] * 2
    assert not any(reasons(*comments))


def test_one_author_repeating_is_a_flood_sooner(reasons):
    comments = [{"text": "見て", "author": "a", "at_ms": 6000 * n} for n in range(3)]
    assert reasons(*comments, thin_floods=True) == [None, "flood", "flood"]


def test_a_live_flood_is_thinned_across_requests(build):
    judge, memory = build(thin_floods=True).judge, PageMemory()
    hidden = [bool(judge(PAGE, [Comment(str(n), "草", at_ms=n)], False, memory).verdicts) for n in range(5)]
    assert hidden == [False, False, False, True, True]
    assert not any(judge(PAGE, [Comment(f"u{n}", "草")], False, memory).verdicts for n in range(5))
