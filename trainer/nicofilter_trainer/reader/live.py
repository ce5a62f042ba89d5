"""The reader network that bundles ship. It works on a model's readings, so it adds almost no time."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from nicofilter.commenters import graphs
from nicofilter.errors import NicofilterError
from nicofilter.model.reader import (
    MOST_LOWER,
    MOST_RAISE,
    MOST_TIP,
    READER,
    READER_WEIGHTS,
    Leanings,
    Reader,
    ReaderInputs,
)
from nicofilter.model.readings import Floats
from nicofilter_trainer.export import write_onnx
from nicofilter_trainer.reader.attention import Attention

MINDED, TOLERATED, NEITHER = range(3)
_WIDTH, _AUTHOR_WIDTH = 48, 16
_DROPOUT = 0.2
_NONE = 3.0
_GRAPH_SCALE = 8
_TOLERANCE = 1e-3
_AXES = [
    {0: "comments"},
    {0: "clicks"},
    {0: "clicks"},
    {0: "authors"},
    {0: "disliked"},
    {0: "authors", 1: "disliked"},
]


class Beliefs(NamedTuple):
    """Probabilities, with any batch axes first."""

    comments: Tensor
    """(comments, 3) `MINDED`, `TOLERATED` or `NEITHER`, by this reader."""
    habit: Tensor
    """(authors,) They often write nuisances."""
    company: Tensor
    """(authors,) This reader minds them or their circle."""


class ReaderNet(nn.Module):
    """The paper's two attentions. A click's value is its sign: a hide only raises, a keep only lowers."""

    mean: Tensor
    spread: Tensor
    reach: Tensor
    """The shift in log-odds of a comment that is surely minded. It is set after training."""

    def __init__(self, features: int, traits: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.register_buffer("reach", torch.tensor(MOST_RAISE))
        self.pair = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(features, _WIDTH), nn.Tanh())
        self.comment_attention = Attention(_WIDTH, _NONE)
        self.past = nn.Sequential(nn.Linear(1 + 2 * traits, _AUTHOR_WIDTH), nn.Tanh())
        self.habit = nn.Linear(_AUTHOR_WIDTH, 1)
        self.author_attention = Attention(_AUTHOR_WIDTH, _NONE)
        self.closeness = nn.Parameter(torch.tensor([0.5, 0.5]))

    def standardise(self, features: Floats) -> None:
        self.mean.copy_(torch.from_numpy(features.mean(0)))
        self.spread.copy_(torch.from_numpy(features.std(0) + 0.2 * features.std(0).mean() + 1e-6))

    def judge_comments(self, comments: Tensor, clicks: Tensor, signs: Tensor) -> Tensor:
        asked, memory = (self.pair((pairs - self.mean) / self.spread) for pairs in (comments, clicks))
        weights = self.comment_attention(asked, memory, (signs != 0).unsqueeze(-2))
        shares = weights @ torch.stack([signs > 0, signs < 0], -1).to(weights.dtype)
        return torch.cat([shares, 1 - shares.sum(-1, keepdim=True)], -1)

    def _commenter(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Of `commenter_vectors`: the graph's vector, whether there is a past, and its vector."""
        graph, count, traits = vectors.split([graphs.WIDTH, 1, vectors.shape[-1] - graphs.WIDTH - 1], -1)
        past = self.past(torch.cat([count.log1p(), 4 * traits, (count * traits).log1p()], -1))
        return graph, count[..., 0] > 0, past

    def beliefs(self, inputs: ReaderInputs | list[Tensor]) -> Beliefs:
        comments, clicks, signs, authors, disliked, same = map(torch.as_tensor, inputs)
        (graph, has_past, past), (their_graph, _, their_past) = map(self._commenter, (authors, disliked))
        # Each viewer's graph has a space of its own, so only the angle between two vectors means anything.
        close = self.closeness[0] * graph @ their_graph.transpose(-1, -2) + self.closeness[1] * same
        company = self.author_attention(past, their_past, same >= 0, _GRAPH_SCALE * close).sum(-1)
        habit = self.habit(past)[..., 0].sigmoid() * has_past
        return Beliefs(self.judge_comments(comments, clicks, signs), habit, company)

    def shift(self, comments: Tensor) -> Tensor:
        return self.reach * comments[..., MINDED] - MOST_LOWER * comments[..., TOLERATED]

    def forward(
        self, comments: Tensor, clicks: Tensor, signs: Tensor, authors: Tensor, disliked: Tensor, same: Tensor
    ) -> tuple[Tensor, ...]:
        """`ReaderInputs` to `Leanings`. An author tips only where that is likelier right than wrong."""
        found = self.beliefs([comments, clicks, signs, authors, disliked, same])
        return self.shift(found.comments), *(MOST_TIP * (2 * share - 1).relu() for share in found[1:])

    def _example(self, size: int) -> ReaderInputs:
        rng = np.random.default_rng(size)
        features, commenter = len(self.mean), graphs.WIDTH + 1 + self.past[0].weight.shape[1] // 2  # type: ignore[index]
        pairs = self.mean.numpy() + self.spread.numpy() * rng.normal(size=(2 * size + 1, features))
        people = rng.random((2 * size + 5, commenter)) / 4
        signs, same = rng.integers(-1, 2, size + 1), rng.integers(-1, 2, (size + 2, size + 3))
        arrays = pairs[:size], pairs[size:], signs, people[: size + 2], people[size + 2 :], same
        return ReaderInputs(*(array.astype(np.float32) for array in arrays))

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """Write it for ONNX Runtime and for torch, once the two agree."""
        folder.mkdir(exist_ok=True)
        examples = {name: torch.from_numpy(array) for name, array in self._example(2)._asdict().items()}
        write_onnx(self, examples, Leanings._fields, _AXES, folder / READER)
        other = self._example(9)
        served = Reader((folder / READER).read_bytes())(other)
        expected = self(*map(torch.from_numpy, other))
        if not np.allclose(np.concatenate(served), torch.cat(expected), atol=_TOLERANCE):
            raise NicofilterError("The exported reader network differs from the torch one.")
        (folder / READER_WEIGHTS).write_bytes(save(self.state_dict()))

    @classmethod
    def load(cls, folder: Path) -> "ReaderNet":
        weights = load_file(folder / READER_WEIGHTS)
        net = cls(len(weights["mean"]), weights["past.0.weight"].shape[1] // 2)
        net.load_state_dict(weights)
        return net.eval()


def surprise(beliefs: Tensor, wanted: Tensor) -> Tensor:
    """The cross-entropy of probabilities that may be exactly 0."""
    return -(wanted * beliefs.float().clamp(min=1e-4).log()).sum(-1)
