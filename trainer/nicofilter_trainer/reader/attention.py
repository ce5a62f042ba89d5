"""Attention from a comment, or from its author, to what a reader has rated."""

import torch
from torch import Tensor, nn

_NEVER = -1e4


class Attention(nn.Module):
    """Scaled dot-product weights, beside one slot for "none of these".

    The paper's readers all have ten dislikes. Ours may have none, or none that bears on this comment,
    and a plain softmax would then give an unrelated one the full weight.
    """

    def __init__(self, width: int, none: float = 0) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.none = nn.Parameter(torch.tensor(float(none)))
        self.scale = width**-0.5

    def forward(self, asked: Tensor, memory: Tensor, usable: Tensor, bias: Tensor | float = 0) -> Tensor:
        """From (..., asked, width) and (..., memory, width) to weights (..., asked, memory)."""
        scores = (self.query(asked) * self.scale) @ self.key(memory).transpose(-1, -2) + bias
        scores = scores.masked_fill(~usable, _NEVER)
        none = self.none.to(scores.dtype).expand(*scores.shape[:-1], 1)
        return torch.cat([scores, none], -1).softmax(-1)[..., :-1]
