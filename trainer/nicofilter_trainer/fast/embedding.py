"""Piece vectors: composed from three parts in training, and one int8 table in a bundle."""

import torch
from torch import Tensor, nn

from nicofilter.model.tokenizer import SentencePieceTokenizer

_LONGEST_GRAM = 3


def _parts(tokenizer: SentencePieceTokenizer) -> tuple[Tensor, int]:
    """A row of numbers for each piece: its own and its character n-grams', padded with 0."""
    numbers = {"": 0}
    rows = []
    for piece in map(tokenizer.processor.id_to_piece, range(tokenizer.size)):
        grams = {piece[at : at + size] for size in range(1, _LONGEST_GRAM + 1) for at in range(len(piece))}
        names = [f" {piece}", *([] if piece in ("<pad>", "<unk>") else sorted(grams))]
        rows.append([numbers.setdefault(name, len(numbers)) for name in names])
    widest = max(map(len, rows))
    return torch.tensor([row + [0] * (widest - len(row)) for row in rows]), len(numbers)


class ComposedEmbedding(nn.Module):
    """A piece is its frozen skip-gram vector, projected, plus learnt vectors for itself and its n-grams.

    So a piece that no labelled comment holds still borrows from its neighbours in meaning and in spelling.
    """

    pretrained: Tensor
    parts: Tensor

    def __init__(self, tokenizer: SentencePieceTokenizer, pretrained_width: int, width: int) -> None:
        super().__init__()
        parts, count = _parts(tokenizer)
        self.register_buffer("parts", parts, persistent=False)
        self.register_buffer("pretrained", torch.zeros(tokenizer.size, pretrained_width))
        self.project = nn.Linear(pretrained_width, width)
        self.learnt = nn.Embedding.from_pretrained(torch.zeros(count, width), freeze=False, sparse=True)

    def forward(self, ids: Tensor) -> Tensor:
        pieces, places = ids.unique(return_inverse=True)
        parts = self.parts[pieces]
        sizes = (parts != 0).sum(1)
        used, bags = parts[parts != 0].unique(return_inverse=True)
        learnt = nn.functional.embedding_bag(bags, self.learnt(used), sizes.cumsum(0) - sizes, mode="sum")
        return nn.functional.embedding(places, self.project(self.pretrained[pieces]) + learnt)


class QuantisedEmbedding(nn.Module):
    table: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
        self.register_buffer("table", (table / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, ids: Tensor) -> Tensor:
        look_up = nn.functional.embedding
        return look_up(ids, self.table).float() * look_up(ids, self.scales)
