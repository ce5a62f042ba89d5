"""Nakahara and Ushiama's network: one reader's 1-5 rating of a comment."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.reader.attention import Attention

NOTHING = -1
"""The row number that pads a batch."""


class Facts(NamedTuple):
    """What is known of each row of the ratings."""

    pairs: Rows
    ratings: Tensor
    authors: Tensor | None
    """The commenter's vector, in every variant but Simple."""


def _projection(given: int, width: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Dropout(dropout), nn.Linear(given, width), nn.GELU())


class RatingNet(nn.Module):
    """`comment ⊕ author ⊕ attention over remembered comments ⊕ attention over their authors`, then a head."""

    def __init__(
        self, encoders: tuple[nn.Module, nn.Module], facts: Facts, width: int, dropout: float
    ) -> None:
        super().__init__()
        self.facts = facts
        self.encoders = nn.ModuleList(encoders)
        self.texts = nn.ModuleList(_projection(getattr(each, "width"), width, dropout) for each in encoders)  # noqa: B009
        self.authors = None if facts.authors is None else _projection(facts.authors.shape[1], width, dropout)
        sides = 1 if self.authors is None else 2
        self.attentions = nn.ModuleList(Attention(width) for _ in range(sides))
        self.values = nn.ModuleList(nn.Linear(width + 1, width) for _ in range(sides))
        self.head = nn.Sequential(nn.Linear(2 * sides * width, width), nn.GELU(), nn.Linear(width, 1))

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def _encode(self, rows: Rows, encoder: int) -> list[Tensor]:
        """The rows' comments and, if the variant has them, their authors."""
        pairs, places = np.unique(self.facts.pairs[rows], return_inverse=True)
        texts = self.texts[encoder](self.encoders[encoder](pairs).to(self.device))
        sides = [nn.functional.embedding(torch.from_numpy(places).to(self.device), texts)]
        if self.authors is not None and self.facts.authors is not None:
            sides.append(self.authors(self.facts.authors[rows].to(self.device).float()))
        return sides

    def forward(self, asked: Rows, remembered: Rows, forget: float = 0) -> Tensor:
        """Logits of (rating - 1) / 4, for (readers, asked) rows and each reader's (readers, remembered) ones.

        A comment never sees the reader's own rating of it. `forget` drops a share of the others too.
        """
        pairs = self.facts.pairs
        allowed = (remembered != NOTHING)[:, None] & (pairs[asked][..., None] != pairs[remembered][:, None])
        usable = torch.from_numpy(allowed).to(self.device)
        usable &= torch.rand(usable.shape, device=self.device) >= forget
        given = self.facts.ratings[remembered].to(self.device)[..., None] - 2
        parts = []
        sides = self._encode(asked, 0), self._encode(remembered, 1), self.attentions, self.values
        for own, memory, attention, value in zip(*sides, strict=True):
            values = value(torch.cat([memory, given * memory.shape[-1] ** 0.5], -1))
            parts += [own, attention(own, memory, usable) @ values]
        return self.head(torch.cat(parts, -1))[..., 0].float()
