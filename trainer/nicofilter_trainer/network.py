"""The network behind every bundle: an encoder of any kind, and one head for each reading."""

import math
import pkgutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from nicofilter.errors import NicofilterError
from nicofilter.model.batching import batches
from nicofilter.model.manifest import DESCRIPTION, WEIGHTS
from nicofilter.model.modules import Heads, Logits
from nicofilter.model.ngrams import Ngrams
from nicofilter.model.readings import Readings
from nicofilter.model.tokenizer import Tokenizer, read_tokenizer
from nicofilter_trainer.pieces import Pieces

GENRES = (
    *("politics", "cooking", "animal", "train", "sports", "game", "anime", "music", "dance", "vehicle"),
    *("travel", "nature", "technology", "education", "entertainment", "radio"),
)
KINDS = (
    *("insult", "slur", "threat", "sexual", "quarrel", "trash", "character", "politics", "meta"),
    *("rollcall", "life", "ad", "flood", "spoiler"),
)
ENCODERS = {
    "fast": "nicofilter_trainer.fast.encoder:FastEncoder",
    "transformer": "nicofilter_trainer.transformer:TransformerEncoder",
}


class Encoder(nn.Module):
    """Maps padded ids (n, length) to vectors (n, width), whatever the amount of padding.

    A subclass is listed in `ENCODERS`, and is rebuilt as `Subclass(tokenizer, **config)`.
    """

    architecture: str
    tokenizer: Tokenizer
    config: dict[str, Any]
    width: int
    max_tokens: int
    pad_id: int = 0
    column: str = "folded"
    """The corpus column that it reads. The daemon folds, so an encoder of `text` is for comparisons only."""

    def for_export(self) -> nn.Module:
        """What goes into the bundle: a subclass may return a smaller or faster equal of itself."""
        return self


class _Description(msgspec.Struct):
    architecture: str
    config: dict[str, Any]
    tokenizer: str
    genres: tuple[str, ...]
    kinds: tuple[str, ...]


class CommentNet(nn.Module):
    def __init__(
        self, encoder: Encoder, genres: Sequence[str] = GENRES, kinds: Sequence[str] = KINDS
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.genres = tuple(genres)
        self.kinds = tuple(kinds)
        self.heads = Heads(encoder.width, len(genres), len(kinds))
        self.ngrams: Ngrams | None = None

    @property
    def device(self) -> torch.device:
        return self.heads.genres.weight.device

    def forward(self, ids: Tensor) -> Logits:
        return self.heads(self.encoder(ids))

    def tokenise(self, folded: Sequence[str]) -> Pieces:
        return Pieces.of(self.encoder.tokenizer.encode(folded), self.encoder.pad_id, self.encoder.max_tokens)

    @torch.no_grad()
    def logits(self, folded: Sequence[str]) -> Logits:
        """Score any number of texts, batched as the daemon batches them. The result is on the CPU."""
        was_training = self.training
        self.eval()
        pieces = self.encoder.tokenizer.encode(list(folded) or [""])
        rows, outputs = [], []
        for batch_rows, ids in batches(pieces, self.encoder.pad_id, self.encoder.max_tokens):
            rows.append(torch.from_numpy(batch_rows))
            outputs.append([column.cpu() for column in self(torch.from_numpy(ids).to(self.device))])
        self.train(was_training)
        order = torch.cat(rows).argsort()[: len(folded)]
        return Logits(*(torch.cat(column)[order] for column in zip(*outputs, strict=True)))

    def read(self, folded: Sequence[str]) -> Readings:
        """What the daemon's `Model.read` would say."""
        readings = Readings(*(column.numpy() for column in self.logits(folded).readings()))
        return self.ngrams.blend(folded, readings) if self.ngrams else readings

    def save(self, folder: Path) -> None:
        encoder, tokenizer = self.encoder, self.encoder.tokenizer
        described = _Description(
            encoder.architecture, encoder.config, tokenizer.file_name, self.genres, self.kinds
        )
        (folder / DESCRIPTION).write_bytes(msgspec.json.encode(described))
        (folder / tokenizer.file_name).write_bytes(tokenizer.serialised)
        save_model(self, str(folder / WEIGHTS))
        if self.ngrams:
            self.ngrams.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "CommentNet":
        """Read what `save` wrote, onto the CPU and in evaluation mode."""
        if not (folder / DESCRIPTION).is_file():
            raise NicofilterError(f"The step {folder.name} makes no network. Name a step that trains one.")
        described = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=_Description)
        build = pkgutil.resolve_name(ENCODERS[described.architecture])
        encoder = build(read_tokenizer(folder, described.tokenizer), **described.config)
        net = cls(encoder, described.genres, described.kinds)
        load_model(net, folder / WEIGHTS)
        net.ngrams = Ngrams.load(folder)
        return net.eval()


def gamblers_loss(logits: Tensor, targets: Tensor, payoff: float) -> Tensor:
    """The Deep Gamblers loss of each row: -log(p[target] + p[abstain] / payoff).

    A correct bet pays `payoff` and abstaining pays 1, so a larger payoff abstains less.
    `logits` is (n, genres + 1). `targets` is (n,) class numbers, or (n, genres) probabilities.
    """
    shares = logits.log_softmax(-1)
    losses = -torch.logaddexp(shares[:, :-1], shares[:, -1:] - math.log(payoff))
    return (losses * targets).sum(-1) if targets.ndim == 2 else losses.gather(1, targets[:, None])[:, 0]
