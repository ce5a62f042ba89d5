"""The losses, the batches and the selective scores."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForMaskedLM

from nicofilter_trainer.network import gamblers_loss
from nicofilter_trainer.pieces import Pieces
from nicofilter_trainer.pretrain.objectives import Electra, Guesses, MaskedLM, guess
from nicofilter_trainer.pretrain.start import from_scratch
from nicofilter_trainer.pretrain.texts import Epoch
from nicofilter_trainer.topic.selective import Answers


def test_the_gamblers_loss_is_the_papers_equation_less_a_constant():
    logits = torch.tensor([[0.5, 0.2, 0.3]]).log()
    assert gamblers_loss(logits, torch.tensor([1]), 1.5).item() == pytest.approx(
        math.log(1.5) - math.log(0.2 * 1.5 + 0.3)
    )
    assert gamblers_loss(logits, torch.tensor([[0.0, 1.0]]), 1.5) == gamblers_loss(
        logits, torch.tensor([1]), 1.5
    )


def test_a_larger_payoff_abstains_less():
    def reservation(payoff):
        logits = torch.zeros(1, 7, requires_grad=True)
        optimiser = torch.optim.Adam([logits], 0.1)
        for _ in range(200):
            optimiser.zero_grad()
            gamblers_loss(logits, torch.tensor([[0.5, 0.1, 0.1, 0.1, 0.1, 0.1]]), payoff).backward()
            optimiser.step()
        return logits.softmax(-1)[0, -1].item()

    assert reservation(1.5) > 0.9 > reservation(3.5) > reservation(5.5)


def masked_lm(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    return AutoModelForMaskedLM.from_config(
        AutoConfig.for_model(kind, vocab_size=500, pad_token_id=0, **sizes)
    ).eval()


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra", "modernbert", "albert"])
def test_scoring_only_the_chosen_places_equals_the_models_own_head(kind):
    model = masked_lm(kind)
    ids = torch.tensor([[5, 6, 7, 8], [9, 10, 0, 0]])
    chosen = (ids == 6) | (ids == 9)
    whole = model(input_ids=ids, attention_mask=ids > 0).logits[chosen]
    torch.testing.assert_close(guess(model, ids, ids > 0, chosen, ids[chosen], None).logits, whole)


def test_sampled_negatives_estimate_the_whole_softmax():
    model, ids = masked_lm("bert"), torch.arange(1, 13).view(3, 4)
    arguments = (model, ids, ids > 0, ids % 2 == 0, ids[ids % 2 == 0])
    assert guess(*arguments, 50).loss().item() == pytest.approx(
        guess(*arguments, None).loss().item(), rel=0.01
    )


def test_replacements_are_drawn_by_their_probability():
    torch.manual_seed(0)
    logits = torch.tensor([0.2, 0.0, 0.8]).log().expand(5000, 3)
    drawn = Guesses(logits, torch.tensor([10, 11, 12]), torch.zeros(5000)).draw()
    assert set(drawn.tolist()) == {10, 12}
    assert (drawn == 12).float().mean().item() == pytest.approx(0.8, abs=0.03)


@given(st.lists(st.lists(st.integers(1, 99), max_size=9), min_size=1, max_size=30), st.integers(1, 5))
def test_batches_hold_every_text_once_with_its_own_pieces(texts, size):
    pieces = Pieces.of(texts, pad_id=0, max_tokens=6)
    batches = pieces.batches(size, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(texts)))
    for rows in batches:
        assert [[id_ for id_ in ids if id_] for ids in pieces.ids(rows).tolist()] == [
            texts[row][:6] for row in rows
        ]


@given(st.integers(0, 700), st.integers(1, 4))
def test_a_pretraining_epoch_misses_no_text(texts, size):
    epoch = Epoch(Pieces.of([[1]] * texts, 0, 4), size, np.random.default_rng(0))
    batches = [epoch[place] for place in range(len(epoch))]
    assert {row for rows in batches for row in rows} == set(range(texts))
    assert all(len(rows) <= size for rows in batches)


def test_lower_coverage_drops_the_least_confident_answers():
    answers = Answers(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), np.array([0.9, 0.1, 0.8, 0.7]))
    assert answers.scores(1.0) == pytest.approx(
        {"accuracy": 0.75, "precision": 5 / 6, "recall": 0.75, "F": 11 / 15}
    )
    assert answers.scores(0.75)["accuracy"] == 1
    assert answers.risk_curve()[1].tolist() == [0, 0, 0, 0.25]


@pytest.mark.parametrize("objective", [MaskedLM, Electra])
def test_pretraining_learns_which_pieces_belong_together(objective):
    torch.manual_seed(0)
    trained = objective(from_scratch(SimpleNamespace(size=9), "tiny", max_tokens=6, dropout=0), 0.15, None)
    optimiser = torch.optim.Adam(trained.parameters(), 1e-3)
    ids = torch.arange(1, 9).repeat(2)[:, None].repeat(1, 6)
    losses = []
    for _ in range(100):
        optimiser.zero_grad()
        losses.append(trained(ids))
        losses[-1].backward()
        optimiser.step()
    assert sum(losses[-20:]) < sum(losses[:20]) / 2
