"""Commenters' history: counted once, bounded, stored without text, and erased."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.commenters import history as remarks
from nicofilter.commenters.graphs import follow_vectors
from nicofilter.commenters.history import LATEST, History, Remarks, Visit, author_keys
from nicofilter.core import Comment, Page
from nicofilter.filter.batch import Batch
from nicofilter.profile import Profile
from nicofilter.server.historian import Historian
from nicofilter.store import history

TEXTS = ["かわいい", "お前ら黙れよ", "今日もいい天気だね", "この曲すき", "つまらんアニメだな"]


@pytest.fixture
def historian(store, model):
    return Historian(store, model.manifest.kinds)


@pytest.fixture
def watch(historian, model):
    def run(video, comments):
        thread = [Comment(str(number), text, author) for number, (author, text) in enumerate(comments)]
        historian.record([Batch(model, Profile(), Page("niconico", video), thread)])

    return run


def vector(historian, author):
    return historian.commenters.vectors("niconico", [author], horizon=10**6)


def test_a_video_watched_twice_counts_once(historian, watch, store):
    comments = [("a", f"{text}{number}") for text in TEXTS for number in "あいうえお"] + [
        (None, "名無しだよ")
    ]
    watch("sm1", comments)
    once = vector(historian, "a")
    watch("sm1", comments[::-1])
    assert once.any()
    assert (vector(historian, "a") == once).all()
    assert historian.commenters.history.size <= 8
    assert store.db.run("SELECT count(*) FROM remarks") == [(1,)]


def test_history_survives_a_restart_and_holds_no_text_or_id(historian, watch, store, model):
    for video in range(3):
        watch(f"sm-video-{video}", [("the-author", text) for text in TEXTS])
    assert (
        vector(Historian(store, model.manifest.kinds), "the-author") == vector(historian, "the-author")
    ).all()
    stored = b"".join(path.read_bytes() for path in store.folder.iterdir())
    assert not any(secret.encode() in stored for secret in ("the-author", "sm-video", *TEXTS))
    assert not vector(Historian(store, ("another", "model")), "the-author").any()


def test_the_oldest_pages_go_when_history_is_full(historian, watch, store, monkeypatch):
    monkeypatch.setattr(history, "MOST_REMARKS", 50)
    for video in range(12):
        watch(f"sm{video}", [(f"{video}-{number}", TEXTS[0]) for number in range(10)])
        historian.reload()
        assert historian.commenters.history.size <= 50
    assert vector(historian, "11-0").any()
    assert not vector(historian, "0-0").any()
    assert store.db.run("SELECT sum(count) FROM remarks") == [(historian.commenters.history.size,)]


def test_history_expires(historian, watch, store):
    watch("old", [("a", TEXTS[0])])
    store.db.run("UPDATE visits SET at = at - ?", (history.KEPT_DAYS + 1) * 86_400)
    watch("new", [("b", TEXTS[0])])
    store.expire()
    historian.reload()
    assert [vector(historian, author).any() for author in "ab"] == [False, True]


@given(
    st.lists(
        st.tuples(
            st.integers(1, 12),
            st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 30)), min_size=1, max_size=30),
        )
    ),
    st.integers(0, 13),
    st.integers(0, 40),
)
def test_an_authors_past_is_the_mean_of_their_latest_remarks_before_the_horizon(
    model, lots, horizon, most_recent
):
    readings = model.read([TEXTS[number % 5] + "あ" * number for number in range(31)])
    known, plain = History.empty(model.manifest.kinds), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(remarks, "_MOST_RECENT", most_recent)
        for visit, lot in lots:
            authors, rows = zip(*lot, strict=True)
            new = Remarks.of(
                author_keys("x", authors), visit, list(map(str, rows)), readings.take(np.array(rows))
            )
            known = known.added(visit, Visit(visit, 0), known.unseen(new))
            plain = dict(zip(new.keys.tolist(), new.traits, strict=True)) | plain
    keys = author_keys("x", "abcd")
    past = known.past(keys, horizon)
    for row, key in enumerate(keys.tolist()):
        latest = sorted(each for each in plain if key <= each < key + horizon * 8)[-LATEST:]
        assert past.counts[row] == len(latest)
        assert np.allclose(past.traits[row], sum(plain[each] / 255 for each in latest) / max(len(latest), 1))
        assert sorted(past.visits[past.owners == row]) == sorted({(each - key) // 8 for each in latest})


def test_commenters_on_the_same_videos_lie_close(historian, watch):
    for video in range(20):
        watch(f"sm{video}", [(author, TEXTS[0]) for author in ("ab" if video % 2 else "c")])
    a, b, c = (vector(historian, author)[0, :32] for author in "abc")
    assert a @ b > 0.4 > abs(a @ c)


def test_follow_vectors_part_communities_that_also_follow_the_same_stars():
    rng = random.Random(0)
    stars = [f"star{number}" for number in range(10)]
    found = follow_vectors(
        (str(n), stars + [f"{n % 2}-{rng.randrange(200)}" for _ in range(15)]) for n in range(100)
    )
    closeness = found.vectors @ found.vectors[0]
    assert closeness[::2].min() > closeness[1::2].max()
    assert not follow_vectors([]).rows
