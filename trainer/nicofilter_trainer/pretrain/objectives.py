"""Masked LM (Devlin et al.) and ELECTRA (Clark et al.). Each maps a batch of ids to a summed loss."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import ElectraConfig, ElectraForMaskedLM, PreTrainedModel

from nicofilter_trainer.pretrain.start import Start

_DISCRIMINATOR_WEIGHT = 50


def masked_logits(model: PreTrainedModel, ids: Tensor, real: Tensor, chosen: Tensor) -> Tensor:
    """The logits of the chosen places alone.

    A model's own head scores the whole vocabulary at every place, which is most of a small model's work.
    """

    def keep_chosen(module: nn.Module, inputs: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[chosen][None]

    with model.base_model.register_forward_hook(keep_chosen):
        return model(input_ids=ids, attention_mask=real).logits[0].float()


class _Masking(nn.Module):
    special_ids: Tensor

    def __init__(self, start: Start, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.mask_id = start.mask_id
        self.vocabulary = start.tokenizer.size
        self.pad_id = start.model.config.pad_token_id
        self.register_buffer("special_ids", torch.tensor(start.special_ids), persistent=False)

    def choose(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Which places are not padding, and which of them to predict: at least one a batch."""
        draws = torch.rand(ids.shape, device=ids.device) + torch.isin(ids, self.special_ids)
        return ids != self.pad_id, draws <= draws.min().clamp(min=self.rate)


class MaskedLM(_Masking):
    def __init__(self, start: Start, rate: float) -> None:
        super().__init__(start, rate)
        self.model = start.model

    def forward(self, ids: Tensor) -> Tensor:
        real, chosen = self.choose(ids)
        draws = torch.rand(ids.shape, device=ids.device)
        shown = torch.where(chosen & (draws < 0.9), torch.randint_like(ids, self.vocabulary), ids)
        shown = shown.masked_fill(chosen & (draws < 0.8), self.mask_id)
        logits = masked_logits(self.model, shown, real, chosen)
        return functional.cross_entropy(logits, ids[chosen], reduction="sum") / self.rate


def _generator(encoder: PreTrainedModel) -> ElectraForMaskedLM:
    """A masked LM a third as wide as the encoder, which shares its piece embeddings."""
    embeddings = encoder.get_input_embeddings()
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


def _draw(logits: Tensor) -> Tensor:
    """One sample a row. This is many times faster than `multinomial` over a whole vocabulary."""
    shares = logits.softmax(-1).cumsum(-1)
    points = torch.rand_like(shares[:, :1]) * shares[:, -1:]
    return torch.searchsorted(shares, points)[:, 0]


class Electra(_Masking):
    def __init__(self, start: Start, rate: float) -> None:
        super().__init__(start, rate)
        self.encoder = start.model.base_model
        self.generator = _generator(self.encoder)
        width = self.encoder.config.hidden_size
        self.detector = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1))

    def forward(self, ids: Tensor) -> Tensor:
        real, chosen = self.choose(ids)
        logits = masked_logits(self.generator, ids.masked_fill(chosen, self.mask_id), real, chosen)
        generated = functional.cross_entropy(logits, ids[chosen], reduction="sum") / self.rate
        shown = ids.masked_scatter(chosen, _draw(logits.detach()))
        states = self.encoder(input_ids=shown, attention_mask=real).last_hidden_state
        guesses = self.detector(states[real])[:, 0].float()
        replaced = (shown != ids)[real].float()
        detected = functional.binary_cross_entropy_with_logits(guesses, replaced, reduction="sum")
        return generated + _DISCRIMINATOR_WEIGHT * detected
