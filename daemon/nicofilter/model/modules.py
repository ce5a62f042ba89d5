"""The torch modules that training and GPU serving share. The base install never imports this."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_model
from torch import Tensor, nn

from nicofilter.model.batching import Ids
from nicofilter.model.manifest import DESCRIPTION, WEIGHTS, Manifest
from nicofilter.model.readings import Floats


class Logits(NamedTuple):
    """`Readings` before the sigmoids and the softmax."""

    toxic: Tensor
    """(n,)"""
    severe: Tensor
    """(n,) Level 2, given that the text is toxic."""
    off_topic: Tensor
    """(n,)"""
    kinds: Tensor
    """(n, kinds)"""
    genres: Tensor
    """(n, genres + 1) The last column is the abstain output."""
    vectors: Tensor
    """(n, width)"""

    def readings(self) -> tuple[Tensor, ...]:
        """The fields of `Readings`, in its order."""
        toxic = self.toxic.sigmoid()
        return (
            toxic,
            toxic * self.severe.sigmoid(),
            self.off_topic.sigmoid(),
            self.genres.softmax(-1)[:, -1],
            self.genres[:, :-1].softmax(-1),
            self.kinds.sigmoid(),
            self.vectors,
        )


class Heads(nn.Module):
    def __init__(self, width: int, genres: int, kinds: int) -> None:
        super().__init__()
        self.nuisance = nn.Linear(width, 3 + kinds)
        self.genres = nn.Linear(width, genres + 1)

    def forward(self, vectors: Tensor) -> Logits:
        scores = self.nuisance(vectors).float()
        genres = self.genres(vectors).float()
        return Logits(scores[:, 0], scores[:, 1], scores[:, 2], scores[:, 3:], genres, vectors.float())


class PooledTransformer(nn.Module):
    """A Hugging Face encoder, averaged over the pieces of each text."""

    def __init__(self, config: dict[str, Any]) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        self.model = AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32)
        if hasattr(self.model, "pooler"):
            self.model.pooler = None

    def forward(self, ids: Tensor) -> Tensor:
        # The first place always counts, so that an empty text has something to attend to.
        places = torch.arange(ids.shape[1], device=ids.device)
        real = (ids != self.model.config.pad_token_id) | (places == 0)
        states = self.model(input_ids=ids, attention_mask=real.long()).last_hidden_state
        weights = real.unsqueeze(-1).to(states.dtype)
        return (states * weights).sum(1) / weights.sum(1)


class TorchNetwork(nn.Module):
    """A transformer bundle's network on any torch device, from arrays to arrays."""

    def __init__(self, folder: Path, manifest: Manifest, device: str) -> None:
        super().__init__()
        self.encoder = PooledTransformer(json.loads((folder / DESCRIPTION).read_bytes())["config"]["model"])
        self.heads = Heads(self.encoder.model.config.hidden_size, len(manifest.genres), len(manifest.kinds))
        load_model(self, folder / WEIGHTS)
        self.device = device
        self.to(device).eval()

    @torch.inference_mode()
    def forward(self, ids: Ids) -> list[Floats]:
        logits = self.heads(self.encoder(torch.from_numpy(ids).to(self.device)))
        return [column.cpu().numpy() for column in logits.readings()]
