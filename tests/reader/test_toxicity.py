"""The toxicity judge: what clicks and authors may move, and what they may not."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.commenters import Commenters
from nicofilter.commenters.graphs import follow_vectors
from nicofilter.commenters.history import Remarks, Visit, author_keys
from nicofilter.core import Comment, Page
from nicofilter.filter.batch import Batch
from nicofilter.filter.toxicity import Toxicity, shifted
from nicofilter.model.bundle import Model
from nicofilter.model.manifest import write_manifest
from nicofilter.model.reader import MOST_TIP, fingerprint
from nicofilter.profile import Click, Profile, Settings
from nicofilter.text import fold

PAGE = Page("x", "post", title="今日のニュース")


def clicks(texts, action="hide_similar", **fields):
    return tuple(Click(action=action, text=text, **fields) for text in texts)


def thread(texts, author=None):
    return [Comment(str(number), text, author) for number, text in enumerate(texts)]


def judge(model, comments, taught=(), commenters=None, strength=3, detail=True, page=PAGE, **fields):
    profile = Profile(Settings(toxicity=strength), taught, **fields)
    toxicity = Toxicity(model, profile, commenters or Commenters(model.manifest.kinds))
    return toxicity.judge(Batch(model, profile, page, comments), detail)


def remembering(model, **texts_by_author):
    """Each author wrote their texts on as many earlier pages."""
    commenters = Commenters(model.manifest.kinds)
    for visit, texts in enumerate(zip(*texts_by_author.values(), strict=True), 1):
        folded = fold(texts)
        remarks = Remarks.of(author_keys("x", texts_by_author), visit, folded, model.read(folded))
        commenters.history = commenters.history.added(visit, Visit(visit, 0), remarks)
    return commenters


@pytest.fixture(scope="module")
def mixed(written, doubtful):
    return thread([*written["text"][-600:], *doubtful])


@pytest.mark.parametrize("strength", range(1, 6))
def test_a_new_reader_gets_exactly_the_calibrated_verdicts(model, mixed, strength):
    batch = Batch(model, Profile(), PAGE, mixed)
    calibrated = (batch.readings.toxic > model.manifest.thresholds.toxic[strength - 1]) & batch.known
    found = judge(model, mixed, strength=strength)
    assert found.hide.any()
    assert (found.hide == calibrated[batch.rows]).all()
    assert (found.scores == batch.readings.ratings()[batch.rows]).all()


def test_two_readers_rate_the_same_comments_each_their_own_way(model, tagged):
    sexual, politics = tagged("sexual"), tagged("politics")
    comments = thread(sexual[-30:] + politics[-30:])
    nobody, prude, apolitical = (
        judge(model, comments, clicks(texts[:6])).scores for texts in ([], sexual, politics)
    )
    assert prude[:30].mean() > apolitical[:30].mean()
    assert apolitical[30:].mean() > prude[30:].mean()
    assert (np.minimum(prude, apolitical) >= nobody - 1e-5).all()


def test_keeping_lowers_the_rating_of_that_kind_most(model, tagged):
    comments = thread(tagged("trash")[-30:] + tagged("sexual")[-30:])
    drop = judge(model, comments).scores - judge(model, comments, clicks(tagged("trash")[:6], "keep")).scores
    assert (drop >= -1e-5).all()
    assert drop[:30].mean() > drop[30:].mean()


def test_one_click_moves_ratings_but_hides_nothing_more(model, doubtful):
    comments = thread(doubtful, "troll")
    one = judge(model, comments, clicks(doubtful[:1] * 3, author="troll", site="x"))
    assert (one.scores > judge(model, comments).scores).any()
    assert not one.hide.any()
    assert judge(model, comments, clicks(doubtful[-2:], author="troll", site="x")).hide.any()


@pytest.mark.parametrize("fields", [{"width": "narrow"}, {"scope": "site", "site": "youtube"}])
def test_narrow_clicks_and_those_of_other_sites_move_nothing(model, mixed, tagged, fields):
    found = judge(model, mixed, clicks(tagged("insult")[:10], **fields))
    assert (found.scores == judge(model, mixed).scores).all()


def test_strengths_nest_and_neither_detail_nor_order_changes_a_verdict(model, mixed, tagged):
    taught = clicks(tagged("insult")[:10], author="a", site="x") + clicks(tagged("trash")[:5], "keep")
    commenters = remembering(model, a=tagged("slur")[:12], b=tagged("cooking")[:12])
    comments = [Comment(each.id, each.text, "ab"[number % 2]) for number, each in enumerate(mixed)]
    hides = [judge(model, comments, taught, commenters, strength).hide for strength in range(6)]
    assert not hides[0].any()
    for strength in range(1, 6):
        assert (hides[strength] >= hides[strength - 1]).all()
        order = random.Random(strength).sample(range(len(comments)), len(comments))
        shuffled = judge(model, [comments[row] for row in order], taught, commenters, strength, False)
        assert (shuffled.hide == hides[strength][order]).all()


def test_a_record_of_abuse_tips_doubtful_comments_only(model, written, doubtful, tagged):
    abuse = written.nlargest(20, "toxic")["text"].tolist()
    commenters = remembering(model, troll=abuse, friend=written.nsmallest(20, "toxic")["text"].tolist())
    assert judge(model, thread(doubtful, "troll"), (), commenters).hide.any()
    for author in "friend", "stranger", None:
        assert not judge(model, thread(doubtful, author), (), commenters).hide.any()

    taught = clicks(abuse, author="troll", site="x")
    safe = written["text"][shifted(written["toxic"], MOST_TIP) < model.manifest.thresholds.toxic[2] - 1e-3][
        :1500
    ]
    by_troll, by_nobody = (
        judge(model, thread(safe, author), taught, commenters) for author in ("troll", None)
    )
    assert (by_troll.hide == by_nobody.hide).all()


def test_the_follow_graph_tips_a_disliked_community_and_spares_its_harmless_comments(model, doubtful, tagged):
    rng = random.Random(0)
    commenters = Commenters(model.manifest.kinds)
    commenters.follows["x"] = follow_vectors(
        (f"{side}{number}", [f"{side}-star{star}" for star in rng.sample(range(60), 30)])
        for side in ("red", "blue", "green")
        for number in range(20)
    )
    taught = tuple(
        Click(action="hide_similar", text=text, author=f"red{number}", site="x")
        for number, text in enumerate(tagged("ad")[:8])
    )
    texts = [*doubtful, "今日もいい天気ですね", "ごはんがおいしそう"]
    red, blue = (judge(model, thread(texts, author), taught, commenters) for author in ("red19", "blue19"))
    # The tip shows only where the clicks themselves have not raised the rating further.
    assert (red.scores >= blue.scores).all()
    assert (red.scores > blue.scores).mean() > 0.5
    assert red.hide.sum() > blue.hide.sum()
    assert (red.scores[-2:] == blue.scores[-2:]).all()
    assert not red.hide[-2:].any()


def test_text_in_another_language_is_never_hidden_as_toxic(model, written):
    abuse = written.nlargest(300, "toxic")["text"].tolist()
    page = Page("bilibili", "1")
    batch = Batch(model, Profile(), page, thread([*abuse, "死刑", "馬鹿野郎", "you stupid idiot"]))
    found = judge(model, batch.comments, clicks(abuse[:10]), strength=5, page=page)
    assert not batch.known.all()
    assert not found.hide[~batch.known[batch.rows]].any()


def test_undoing_a_click_restores_every_rating(model, mixed, tagged):
    before = Profile(clicks=clicks(tagged("insult")[:5]))
    after = Profile(clicks=before.clicks + clicks(tagged("sexual")[:1]))
    first = Toxicity(model, before, Commenters(model.manifest.kinds))
    batch = Batch(model, before, PAGE, mixed)
    scores = [
        each.judge(batch, True).scores
        for each in (first, first.updated(after), first.updated(after).updated(before))
    ]
    assert (scores[0] != scores[1]).any()
    assert (scores[0] == scores[2]).all()


def test_a_bundle_without_a_reader_network_gives_the_average_readers_ratings(model, mixed, tagged, tmp_path):
    for path in model.folder.iterdir():
        if not path.name.startswith("reader."):
            (tmp_path / path.name).write_bytes(path.read_bytes())
    write_manifest(tmp_path, model.manifest)
    found = judge(Model(tmp_path), mixed, clicks(tagged("insult")[:10]))
    assert (found.scores == judge(model, mixed).scores).all()


def test_a_damaged_personal_network_gives_way_to_the_bundles(model, mixed, tagged, caplog):
    taught = clicks(tagged("insult")[:10])
    found = judge(model, mixed, taught, personal={fingerprint(model.manifest): b"not onnx"})
    assert (found.scores == judge(model, mixed, taught).scores).all()
    assert "train personal" in caplog.text


@given(st.floats(0, 1, width=32), st.floats(-3, 3, width=32))
def test_a_shift_keeps_a_probability_and_moves_it_its_own_way(chance, shift):
    chances = np.array([chance], np.float32)
    moved = shifted(chances, np.array([shift], np.float32))
    assert 0 <= moved[0] <= 1
    assert (moved[0] - chance) * np.sign(shift) >= -1e-6
    assert shifted(chances, np.zeros(1, np.float32)) == chances
