"""The fast encoder, and the recurrent teacher that shares its embedding and pooling."""

import copy
from typing import Any

import msgspec
import torch
from torch import Tensor, nn

from nicofilter.model.tokenizer import SentencePieceTokenizer
from nicofilter_trainer.fast.embedding import ComposedEmbedding, QuantisedEmbedding
from nicofilter_trainer.network import Encoder
from nicofilter_trainer.recipe import StageSettings


class Shape(StageSettings):
    piece_width: int = 64
    hidden: int = 128
    width: int = 128
    recurrent: bool = False
    """A better and slower context layer, for teachers."""
    dropout: float = 0.2


class Convolution(nn.Module):
    """Reads each piece with its two neighbours."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * width, hidden)

    def forward(self, pieces: Tensor, real: Tensor) -> Tensor:
        edge = torch.zeros_like(pieces[:, :1])
        padded = torch.cat([edge, pieces, edge], 1)
        return self.mix(torch.cat([padded[:, :-2], pieces, padded[:, 2:]], -1))


class Recurrence(nn.Module):
    """Reads each piece with the whole text, in both directions."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(width, hidden // 2, batch_first=True)
        self.backward = nn.LSTM(width, hidden // 2, batch_first=True)

    def forward(self, pieces: Tensor, real: Tensor) -> Tensor:
        places = torch.arange(pieces.shape[1], device=pieces.device)[:, None]
        # Reversing each text within its own length keeps the padding last, where it changes nothing.
        reverse = ((real.sum(1, keepdim=True).long() - 1 - places) % len(places)).expand_as(pieces)
        return torch.cat([self.onward(pieces)[0], self.backward(pieces.gather(1, reverse))[0]], -1)


class FastEncoder(Encoder):
    """Piece vectors, one layer of context, pooling, and one dense layer."""

    architecture = "fast"
    max_tokens = 256

    def __init__(self, tokenizer: SentencePieceTokenizer, pretrained_width: int, shape: Any) -> None:
        super().__init__()
        self.shape = shape = msgspec.convert(shape, Shape)
        self.tokenizer = tokenizer
        self.width = shape.width
        self.config = {"pretrained_width": pretrained_width, "shape": shape}
        self.embedding: nn.Module = ComposedEmbedding(tokenizer, pretrained_width, shape.piece_width)
        self.context = (Recurrence if shape.recurrent else Convolution)(shape.piece_width, shape.hidden)
        self.dense = nn.Linear(shape.hidden + shape.piece_width, shape.width)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, ids: Tensor) -> Tensor:
        real = (ids != self.pad_id).unsqueeze(-1).float()
        # One mask a text, which costs far less than one a piece.
        kept = self.dropout(real.new_ones(ids.shape[0], 1, self.shape.piece_width)) if self.training else 1
        pieces = self.embedding(ids) * real * kept
        strongest = (self.context(pieces, real) * real).amax(1).relu()
        typical = pieces.sum(1) / real.sum(1).clamp(min=1)
        return nn.functional.gelu(self.dense(self.dropout(torch.cat([strongest, typical], -1))))

    @torch.no_grad()
    def for_export(self) -> nn.Module:
        exported = copy.copy(self)
        exported._modules = dict(self._modules)
        exported.embedding = QuantisedEmbedding(self.embedding(torch.arange(self.tokenizer.size)))
        return exported
