"""Commenter vectors and the rating network, from tables to the report."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from nicofilter_trainer.commenter.graph import Commenters, Factors
from nicofilter_trainer.commenter.lightgcn import LightGCN, triples
from nicofilter_trainer.commenter.measures import ranking
from nicofilter_trainer.reader.attention import Attention
from nicofilter_trainer.reader.encoders import Bert, BertPairs, FrozenPairs
from nicofilter_trainer.reader.paper import NOTHING, Facts, RatingNet
from nicofilter_trainer.reader.past import past_vectors
from nicofilter_trainer.reader.ratings import clean_news, clean_reply, read_ratings
from nicofilter_trainer.reader.rounds import groups, memories, rounds
from nicofilter_trainer.reader.scores import precision_at
from nicofilter_trainer.reader.survey import simulated_survey
from nicofilter_trainer.report import read_tables

STARTS = "starts = [2022-04-15, 2022-06-01, 2022-06-10]"


def test_lightgcn_and_its_gradient_equal_the_dense_formula():
    matrix = sparse.random(7, 5, 0.5, "csr", np.float32, rng=0).sign()
    model = LightGCN(matrix, 4, 3)
    nodes = np.array([0, 3, 3, 11])
    adjacency = torch.from_numpy(sparse.bmat([[None, matrix], [matrix.T, None]]).toarray())
    scales = adjacency.sum(1).clamp(min=1) ** -0.5
    powers = [(scales[:, None] * adjacency * scales).matrix_power(layer) for layer in range(4)]
    found, expected = model(nodes)[0], (sum(powers) @ model.own / 4)[nodes]
    assert torch.allclose(found, expected, atol=1e-6)
    gradients = [torch.autograd.grad(each.sin().sum(), model.own)[0] for each in (found, expected)]
    assert torch.allclose(*gradients, atol=1e-6)


def test_each_triple_has_an_edge_and_a_non_edge():
    matrix = sparse.csr_matrix(np.eye(6, dtype=np.float32) + np.eye(6, k=1, dtype=np.float32))
    accounts, liked, other = triples(matrix, np.random.default_rng(0)).T
    assert matrix[accounts, liked - 6].all()
    assert not matrix[accounts, other - 6].any()


def test_recall_skips_the_training_edges():
    targets = np.arange(30, 0, -1, dtype=np.float32)[:, None]
    train, test = (sparse.csr_matrix(np.isin(np.arange(30), each)[None] * 1.0) for each in ([0], [20, 21]))
    found = ranking(Factors(np.ones((1, 1), np.float32), targets, targets, 1), train, test)
    assert found["Recall@20"] == 0.5


@pytest.mark.parametrize("method", ["bpr", "lightgcn"])
def test_vectors_separate_communities_and_newcomers_are_folded_in(train, data, out, method):
    survey = simulated_survey()
    survey.follows.to_csv(
        data / "edges.csv", sep=";", header=["From", "To"], index=False, encoding="utf-8-sig"
    )
    survey.newcomers.to_json(data / "new.jsonl", orient="records", lines=True)
    pd.DataFrame({"account": range(90), "community": np.arange(90) % 3}).to_parquet(data / "sides.parquet")
    train(f"""
        [commenter]
        method = "{method}"
        edges = {{ path = "edges.csv", columns = {{ account = "from", target = "to" }} }}
        communities = {{ path = "sides.parquet" }}
        held_out = 0.25
        width = 8
        training = {{ epochs = 40, batch_size = 1024, learning_rate = 0.05 }}
        [fold-in]
        edges = {{ path = "new.jsonl" }}
    """)
    assert [row["accuracy"] >= 0.9 for row in read_tables(out / "work/commenter")["Communities"]] == [
        True,
        True,
    ]
    learnt, grown = (Commenters.load(out / "work" / name) for name in ("commenter", "fold-in"))
    old, new = (pd.Series(ids).astype(str) for ids in (range(15, 90), range(15)))
    assert not learnt.of(new).any()
    assert (grown.of(old) == learnt.of(old)).all()
    centres = grown.of(old).reshape(25, 3, -1).mean(0)
    assert ((grown.of(new) @ centres.T).argmax(1) == np.arange(15) % 3).mean() >= 0.9


def test_adjacency_lists_are_trained_on_and_ranked(train, data, out):
    edges = simulated_survey().follows
    held = edges.groupby("account").cumcount() < 2
    for name, part in ("train", edges[~held]), ("test", edges[held]):
        lines = (" ".join([account, *targets]) for account, targets in part.groupby("account")["target"])
        (data / name).write_text("\r\n".join(lines), encoding="utf-8-sig")
    train("""
        [commenter]
        method = "lightgcn"
        edges = { path = "train", adjacency = true }
        test = { path = "test", adjacency = true }
        training = { steps = 20, batch_size = 512, learning_rate = 0.05 }
    """)
    assert read_tables(out / "work/commenter")["Ranking"][0]["Recall@20"] > 0.6


def test_knowing_the_commenter_beats_simple_where_readers_mind_a_community(train, out):
    train(f"""
        [ratings]
        {STARTS}
        clean = true
        [pairs]
        [commenter]
        method = "bpr"
        width = 8
        training = {{ epochs = 60, learning_rate = 0.05 }}
        [fold-in]
        [reader]
        width = 16
        least_disliked = 10
        variants = {{ Simple = {{}}, Follow = {{ commenters = "fold-in" }} }}
        training = {{ steps = 150, batch_size = 192, learning_rate = 0.02 }}
    """)
    errors = {row["variant"]: row["MAE"] for row in read_tables(out / "work/reader")["Results on test"]}
    assert errors["Follow"] < 0.8 * min(errors["Simple"], errors["A constant"])
    report = (out / "report.html").read_text(encoding="utf-8")
    assert "Commenters of Follow" in report
    assert "Precision@k" in report


@pytest.fixture
def bert(tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "news", "rude", "kind"]
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path / "bert")
    return (tmp_path / "bert").as_posix()


def test_the_pair_encoder_reads_the_news_and_then_the_comment(bert):
    encoder, seen = BertPairs(Bert(bert), ["news", ""], ["rude", "kind"]), []
    encoder.model.register_forward_pre_hook(lambda _, __, given: seen.append(given), with_kwargs=True)
    assert encoder(np.arange(2)).shape == (2, 8)
    assert list(map(encoder.tokenizer.decode, seen[0]["input_ids"])) == [
        "[CLS] news [SEP] rude [SEP]",
        "[CLS] kind [SEP] [PAD] [PAD]",
    ]


def test_fine_tuning_two_berts_learns_ratings_on_unseen_comments(train, data, out, bert):
    rows = [
        f"{reader},news,{word} {n},{rating}"
        for reader in "ab"
        for n in range(15)
        for word, rating in (("rude", 5), ("kind", 1))
    ]
    (data / "r.csv").write_text(
        "\n".join(["reader,news,text,rating", *rows, "a,news,kind,7"]), encoding="utf-8"
    )
    output = train(f"""
        [ratings]
        table = {{ path = "r.csv" }}
        folds = 3
        [pairs]
        bert = {{ model = "{bert}" }}
        [reader]
        fine_tune = {{ model = "{bert}", pooling = "mean" }}
        variants = {{ Simple = {{ remembers = 2 }} }}
        predicts = "mean"
        training = {{ steps = 35, batch_size = 32, learning_rate = 0.01 }}
    """)
    assert "r.csv:62" in output
    assert read_tables(out / "work/reader")["Results on test"][1]["MAE"] < 0.7
    assert read_ratings(out / "work/ratings").groupby("text")["part"].nunique().max() == 1


def test_blocks_become_ratings_with_titles_and_periods(train, data, out):
    days = ["2021-12-31", "2022-04-14", "2022/4/15 9:05", "2022-06-10T08:59:00+09:00", "2022-06-10"]
    lines = (f"t{row},7,{day},{-500 * row}" for row, day in enumerate(days))
    (data / "c.csv").write_text("\n".join(["text,page,time,score", *lines]), encoding="utf-8")
    (data / "p.jsonl").write_text('{"page": 7, "news": "題"}', encoding="utf-8")
    table = 'table = { path = "c.csv", since = 2022-01-01 }\npages = { path = "p.jsonl" }'
    train(f"[ratings]\n{table}\nblocked_at = -1000\n{STARTS}")
    ratings = read_ratings(out / "work/ratings")
    assert ratings["part"].tolist() == ["feedback", "train", "dev", "test"]
    assert ratings["rating"].tolist() == [1, 5, 5, 5]
    assert set(ratings["news"]) == {"題"}
    (only,) = rounds(ratings["part"])
    assert (only.known, only.train, only.tested["dev"], only.tested["test"]) == ([0], [1], [2], [3])


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ('[ratings]\ntable = { path = "r.csv", columns = { stars = "x" } }', "choose from"),
        ('[ratings]\ntable = { path = "r.csv", columns = { rating = "x" } }', "gave no rows"),
        (f'[ratings]\ntable = {{ path = "r.csv" }}\n{STARTS}', "have no time"),
        ("[ratings]\nstarts = [2022-04-15, 2022-06-01, 2030-01-01]", "test period"),
        ('[ratings]\n[fold-in]\ncommenters = "ratings"', "makes no commenter vectors"),
        ('[commenter]\nmethod = "bpr"\nedges = { path = "r.csv", adjacency = true }', "with a space between"),
    ],
)
def test_a_mistake_is_named(train, data, recipe, message):
    (data / "r.csv").write_text("text,rating\nよい,1", encoding="utf-8")
    assert message in train(recipe, ok=False)


def test_the_papers_cleaning():
    assert clean_news("【速報】首相が会見 https://example.com/a #nhk_news") == "速報首相が会見"
    assert clean_reply("@nhk_news ひどい！😡 #反対") == "ひどい 反対"


def test_past_comments_are_the_authors_own_and_strictly_earlier():
    ratings = pd.DataFrame(
        {"author": ["a", "b", "a", "a", "a", None], "time": [1, 1, 2, 3, 3, 4], "pair": range(6)}
    )
    found = past_vectors(ratings, np.arange(6), np.arange(1, 7, dtype=np.float16)[:, None], most=30)
    assert found[:, 0].tolist() == [0, 0, 1, 2, 2, 0]


def test_a_comment_never_sees_the_readers_rating_of_itself():
    vectors = FrozenPairs(np.eye(2, dtype=np.float16))
    ratings = torch.tensor([5.0, 5.0])
    net = RatingNet((vectors, vectors), Facts(np.arange(2), ratings, None), 4, 0)
    before = net(np.array([[0, 1]]), np.array([[0, NOTHING]]))
    ratings[0] = 1
    assert (net(np.array([[0, 1]]), np.array([[0, NOTHING]])) == before).tolist() == [[True, False]]


def test_attention_gives_no_weight_to_padding_or_to_an_empty_memory():
    usable = torch.tensor([[True, False, True], [False] * 3])
    weights = Attention(4)(torch.randn(2, 4), torch.randn(3, 4), usable)
    assert ((weights > 0) == usable).all()
    assert weights.sum() < 1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 5)), min_size=1), st.integers(1, 4))
def test_lines_hold_each_row_once_and_memories_the_latest_dislikes(rated, size):
    readers, ratings = map(np.array, zip(*rated, strict=True))
    rows = np.arange(len(rated))
    lines = groups(readers, rows, size)
    assert sorted(lines[lines != NOTHING]) == rows.tolist()
    assert all(len(set(readers[line[line != NOTHING]])) == 1 and line[0] != NOTHING for line in lines)
    for reader, line in enumerate(memories(readers, ratings, rows, size, disliked_only=True)):
        assert sorted(line[line != NOTHING]) == rows[(readers == reader) & (ratings >= 4)][-size:].tolist()


def test_precision_is_averaged_over_readers():
    tested = pd.DataFrame({"reader": list("aaab"), "rating": [1, 5, 4, 1], "predicted": [2, 4, 1, 5]})
    assert precision_at(tested, [1, 2]) == [0.5, 0.25]
