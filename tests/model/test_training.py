"""The parts of the default recipe that a smoke run would not check."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.model.bundle import DEFAULT_BUNDLE
from nicofilter.model.ngrams import Ngrams, features
from nicofilter.model.tokenizer import read_tokenizer
from nicofilter.text import fold
from nicofilter_trainer.fast.encoder import FastEncoder, Shape
from nicofilter_trainer.nuisance import labels
from nicofilter_trainer.nuisance.examples import read_examples

TEXTS = st.lists(st.text("あい死ねw。", max_size=9), min_size=1, max_size=6)


@given(TEXTS, st.sampled_from([0, 1021]))
def test_a_text_has_one_feature_for_each_distinct_ngram_wherever_it_stands(texts, before):
    starts, buckets, _ = features(["x"] * before + texts)
    for row, text in enumerate(texts, before):
        marked = f"^{text}$"
        grams = {marked[at : at + size] for size in range(1, 5) for at in range(len(marked))}
        own = buckets[starts[row] : starts[row + 1]]
        assert len(own) == len(grams)
        assert own.tolist() == features([text])[1].tolist()


@given(st.lists(st.text(max_size=30), max_size=5))
def test_readings_are_probabilities_that_ignore_the_rest_of_the_batch(model, texts):
    together = model.read(fold(texts))
    assert ((together.severe >= 0) & (together.severe <= together.toxic) & (together.toxic <= 1)).all()
    alone = [model.read([text]).toxic[0] for text in fold(texts)]
    assert together.toxic.tolist() == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("recurrent", [False, True])
def test_padding_changes_no_vector(recurrent):
    torch.manual_seed(0)
    encoder = FastEncoder(read_tokenizer(DEFAULT_BUNDLE), 8, Shape(recurrent=recurrent)).eval()
    encoder.get_buffer("embedding.pretrained").normal_()
    padded = encoder(torch.tensor([[5, 6, 7, 0, 0], [7, 6, 5, 0, 0]]))
    assert torch.allclose(padded[0], encoder(torch.tensor([[5, 6, 7]]))[0], atol=1e-5)
    assert not torch.allclose(padded[0], padded[1], atol=1e-3)


def test_labels_join_by_hash_and_one_authors_phrase_gets_no_weight(cli, tmp_path, monkeypatch):
    common, private = "ゐゑヰ嫌", "ゎゕゖ嫌"
    rows = [{"text": f"{common}{n}", "author": n, "series": "a"} for n in range(12)]
    rows += [{"text": f"{private}{n}", "author": "one", "series": "a"} for n in range(12)]
    rows.append({"text": "試験用の作品のコメント", "author": 1, "series": "held"})
    (tmp_path / "comments.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = ["\t".join(labels.COLUMNS), *(f"{labels.key_of(row['text'])}\tx\t2\t0\tinsult" for row in rows)]
    (tmp_path / "round.tsv").write_text("\n".join(lines))
    monkeypatch.setattr(labels, "LABELS", tmp_path)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('[corpus]\ntest = ["held"]\nsources.a.path = "comments.jsonl"\n[examples]\n[ngrams]')
    cli("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "out")

    examples = read_examples(tmp_path / "out/work/examples", "train")
    assert set(examples["text"][examples["source"] == "a"]) == {row["text"] for row in rows[:-1]}
    ngrams = Ngrams.load(tmp_path / "out/work/ngrams")
    shared, own, unseen = ngrams.logits(fold([common, private, "ゞゝ〆嫌"]))[:, 0]
    assert shared > own == unseen


def test_answered_sheets_become_labels_and_a_slip_is_named(tmp_path):
    def add():
        script = Path(__file__).parents[2] / "scripts/add_labels.py"
        return subprocess.run(
            [sys.executable, script, tmp_path, tmp_path / "r.tsv"], capture_output=True, text=True
        )

    (tmp_path / "s.keys").write_text("\naa toxic\nbb uniform\n")
    (tmp_path / "s.ans").write_text("2 21 insult meta\n1 10 quarrel\n")
    assert "s.ans:2" in add().stderr
    (tmp_path / "s.ans").write_text("\ufeff2 21 Insult  meta\r\n\r\n", encoding="utf-8")
    assert add().returncode == 0
    assert (tmp_path / "r.tsv").read_text().splitlines()[1:] == [
        "aa\ttoxic\t2\t1\tinsult meta",
        "bb\tuniform\t0\t0\t",
    ]


def test_the_committed_labels_hold_no_text():
    assert all(path.read_bytes().isascii() for path in labels.LABELS.glob("*.tsv"))
    assert np.all(labels.read_labels()["key"].str.fullmatch("[0-9a-f]{16}"))
