"""Masked LM (Devlin et al.) and ELECTRA (Clark et al.). Each maps a batch of ids to a summed loss."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import ElectraConfig, ElectraForMaskedLM, PreTrainedModel

from nicofilter_trainer.pretrain.start import Start

_DISCRIMINATOR_WEIGHT = 50


def _decoder_input(model: PreTrainedModel, ids: Tensor, real: Tensor, chosen: Tensor) -> Tensor:
    """What the last layer of any masked LM would read at the chosen places.

    Left alone, it scores the whole vocabulary at every place, which is most of a small model's work.
    """
    caught = []

    def keep_chosen(module: nn.Module, inputs: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[chosen][None]

    def catch(module: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        caught.append(inputs[0][0])
        return inputs[0][:, :0]

    with (
        model.base_model.register_forward_hook(keep_chosen),
        model.get_output_embeddings().register_forward_pre_hook(catch),
    ):
        model(input_ids=ids, attention_mask=real)
    return caught[0]


class Guesses(NamedTuple):
    logits: Tensor
    """(chosen places, candidates)"""
    candidates: Tensor
    """The piece of each column."""
    answers: Tensor
    """The column that is right at each place."""

    def loss(self) -> Tensor:
        return functional.cross_entropy(self.logits.float(), self.answers, reduction="sum")

    def draw(self) -> Tensor:
        """One piece a place. This is many times faster than `multinomial` over a whole vocabulary."""
        shares = self.logits.detach().float().softmax(-1).cumsum(-1)
        points = torch.rand_like(shares[:, :1]) * shares[:, -1:]
        return self.candidates[torch.searchsorted(shares, points)[:, 0]]


def guess(
    model: PreTrainedModel, shown: Tensor, real: Tensor, chosen: Tensor, hidden: Tensor, negatives: int | None
) -> Guesses:
    """Score the whole vocabulary, or the `hidden` pieces and a sample that stands for all the others."""
    states = _decoder_input(model, shown, real, chosen)
    decoder = model.get_output_embeddings()
    pieces = torch.arange(decoder.out_features, device=shown.device)
    if not negatives:
        return Guesses(decoder(states), pieces, hidden)
    present, answers = hidden.unique(return_inverse=True)
    others = pieces[~torch.isin(pieces, present)]
    sample = others[torch.randperm(len(others), device=shown.device)[:negatives]]
    candidates = torch.cat([present, sample])
    bias = states.new_zeros(len(candidates)) if decoder.bias is None else decoder.bias[candidates]
    bias[len(present) :] += math.log(max(len(others) / negatives, 1))
    return Guesses(functional.linear(states, decoder.weight[candidates], bias), candidates, answers)


class _Masking(nn.Module):
    special_ids: Tensor

    def __init__(self, start: Start, rate: float, negatives: int | None) -> None:
        super().__init__()
        self.rate = rate
        self.negatives = negatives
        self.mask_id = start.mask_id
        self.vocabulary = start.tokenizer.size
        self.pad_id = start.model.config.pad_token_id
        self.register_buffer("special_ids", torch.tensor(start.special_ids), persistent=False)

    def choose(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Which places are not padding, and which of them to predict: at least one a batch."""
        draws = torch.rand(ids.shape, device=ids.device) + torch.isin(ids, self.special_ids)
        return ids != self.pad_id, draws <= draws.min().clamp(min=self.rate)


class MaskedLM(_Masking):
    def __init__(self, start: Start, rate: float, negatives: int | None) -> None:
        super().__init__(start, rate, negatives)
        self.model = start.model

    def forward(self, ids: Tensor) -> Tensor:
        real, chosen = self.choose(ids)
        draws = torch.rand(ids.shape, device=ids.device)
        shown = torch.where(chosen & (draws < 0.9), torch.randint_like(ids, self.vocabulary), ids)
        shown = shown.masked_fill(chosen & (draws < 0.8), self.mask_id)
        return guess(self.model, shown, real, chosen, ids[chosen], self.negatives).loss() / self.rate


def _generator(encoder: PreTrainedModel) -> ElectraForMaskedLM:
    """A masked LM a third as wide as the encoder, which shares its piece embeddings."""
    embeddings: Any = encoder.get_input_embeddings()
    heads = max(encoder.config.hidden_size // 192, 1)
    dropout = getattr(encoder.config, "hidden_dropout_prob", 0.1)
    generator = ElectraForMaskedLM(
        ElectraConfig(
            vocab_size=embeddings.num_embeddings,
            embedding_size=embeddings.embedding_dim,
            hidden_size=64 * heads,
            num_attention_heads=heads,
            intermediate_size=256 * heads,
            num_hidden_layers=encoder.config.num_hidden_layers,
            max_position_embeddings=encoder.config.max_position_embeddings,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
        )
    )
    generator.set_input_embeddings(embeddings)
    generator.generator_lm_head.weight = embeddings.weight
    return generator


class Electra(_Masking):
    def __init__(self, start: Start, rate: float, negatives: int | None) -> None:
        super().__init__(start, rate, negatives)
        self.encoder = start.model.base_model
        self.generator = _generator(self.encoder)
        width = self.encoder.config.hidden_size
        self.detector = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1))

    def forward(self, ids: Tensor) -> Tensor:
        real, chosen = self.choose(ids)
        masked = ids.masked_fill(chosen, self.mask_id)
        guesses = guess(self.generator, masked, real, chosen, ids[chosen], self.negatives)
        shown = ids.masked_scatter(chosen, guesses.draw())
        states = self.encoder(input_ids=shown, attention_mask=real).last_hidden_state
        suspicion = self.detector(states[real])[:, 0].float()
        replaced = (shown != ids)[real].float()
        detected = functional.binary_cross_entropy_with_logits(suspicion, replaced, reduction="sum")
        return guesses.loss() / self.rate + _DISCRIMINATOR_WEIGHT * detected
