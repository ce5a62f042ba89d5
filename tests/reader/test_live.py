"""The reader in a real daemon, and `nicofilter train personal`."""

import time

import numpy as np
import pytest

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.profile import Click
from nicofilter.store import Store
from nicofilter_trainer.reader.reach import Exposed


def classify(client, video, texts, author, **fields):
    """Each text's verdict. The answer to `stats` shows that the thread has been recorded."""
    comments = [{"id": text, "text": text, "author": author} for text in texts]
    reply = client.ask("classify", page={"site": "x", "id": video}, comments=comments, detail=True, **fields)
    client.ask("stats")
    return {verdict["id"]: (verdict["reason"], verdict["toxicity"]) for verdict in reply["verdicts"]}


def eventually(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_history_tips_later_pages_and_a_page_seen_again_keeps_its_verdicts(daemon, written, doubtful):
    client = daemon.connect()
    abuse = written.nlargest(30, "toxic")["text"].tolist()
    first = classify(client, "first", doubtful + abuse, "troll")
    stranger = classify(client, "probe", doubtful, "stranger", private=True)
    for video in range(3):
        classify(client, f"secret{video}", abuse, "lurker", private=True)
        classify(client, f"rant{video}", abuse, "troll")
    later = classify(client, "later", doubtful, "troll")
    assert later[doubtful[0]][0] == "toxic" != stranger[doubtful[0]][0]
    assert classify(client, "unseen", doubtful, "lurker") == stranger

    client = daemon.restart().connect()
    assert classify(client, "first", (doubtful + abuse)[::-1], "troll") == first
    assert classify(client, "later", doubtful, "troll") == later

    client.ask("erase")
    eventually(lambda: classify(client, "later", doubtful, "troll", private=True) == stranger)
    with Store(daemon.home) as store:
        assert store.db.run("SELECT count(*) FROM remarks") == [(0,)]


def test_an_imported_follow_graph_reaches_a_running_daemon(daemon, doubtful, tagged, cli, tmp_path):
    client = daemon.connect()
    for number, text in enumerate(tagged("ad")[:8]):
        comment = {"id": "0", "text": text, "author": f"red{number}"}
        client.ask("feedback", action="hide_similar", page={"site": "x", "id": "1"}, comment=comment)

    def gap():
        red, blue = (classify(client, "2", doubtful, who, private=True) for who in ("red9", "blue9"))
        return sum(red[text][1] - blue[text][1] for text in doubtful)

    assert gap() == 0
    edges = (
        f"{side}{n},{side}-star{(n + star) % 50}\n"
        for side in ("red", "blue", "green")
        for n in range(10)
        for star in range(40)
    )
    (tmp_path / "edges.csv").write_text("".join(edges), encoding="utf-8")
    cli("follows", "import", tmp_path / "edges.csv")
    eventually(lambda: gap() > 0)


@pytest.fixture
def personal(cli, store):
    def run(hidden, kept=(), **options):
        mixed = [(text, "hide_similar") for text in hidden] + [(text, "keep") for text in kept]
        store.clicks.merge(
            [
                Click(action=action, text=text)
                for text, action in sorted(mixed, key=lambda pair: pair[0][::-1])
            ]
        )
        return cli("train", "personal", **options).output

    return run


def test_tuning_is_adopted_for_a_taste_that_the_simulated_readers_lack(personal, written, store, cli, model):
    def ratings():
        verdicts = Filter(model, store.profile()).classify(Page("x", "1"), [Comment("0", fools[-1])], True)
        return verdicts[0].toxicity

    fools = written["text"][written["text"].str.contains("バカ|馬鹿")].tolist()
    assert "Adopted" in personal(fools[:-1])
    tuned = ratings()
    cli("train", "personal", "--forget")
    assert not store.profile().personal
    assert ratings() != tuned


def test_tuning_is_not_adopted_when_the_clicks_follow_no_pattern(personal, written, store):
    texts = written["text"].tolist()
    assert "nothing has changed" in personal(texts[:40], texts[40:80])
    assert not store.profile().personal


def test_tuning_needs_enough_clicks(personal):
    assert "you have 2" in personal(["ひとつめ", "ふたつめ"], ok=False)


def test_the_reach_is_the_largest_that_keeps_every_reader_within_the_budget(model):
    toxic = np.array([0.9, 0.48, 0.45, 0.4, 0.01], np.float32)
    exposed = Exposed(model.read(["あ"] * 5)._replace(toxic=toxic), model.read([""]), threshold=0.5)
    shares = np.array([[1, 0, 0], [1, 1, 1]], np.float32)
    reach = exposed.furthest(shares, budget=0.4)
    assert reach == pytest.approx(0.4)
    assert exposed.newly_hidden(shares, reach).tolist() == [0.2, 0.4]
