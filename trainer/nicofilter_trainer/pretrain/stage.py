"""The `pretrain` stage: makes a network with a transformer encoder, and heads that are still untrained."""

import shutil
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
import numpy as np
from torch import Tensor
from tqdm import tqdm

from nicofilter.model.tokenizer import read_tokenizer
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Count, Training, fit
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.pieces import Pieces, Rows
from nicofilter_trainer.pretrain.objectives import Electra, MaskedLM
from nicofilter_trainer.pretrain.start import Size, Start, from_hub, from_scratch
from nicofilter_trainer.pretrain.texts import Epoch, tokenise_to_disk
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step
from nicofilter_trainer.transformer import TransformerEncoder

_OBJECTIVES = {"mlm": MaskedLM, "electra": Electra}


class Settings(StageSettings):
    method: Literal["mlm", "electra", "none"] = "mlm"
    """`none` takes the starting encoder as it is."""
    model: str | None = None
    """A Hugging Face encoder to continue, by name or folder. It brings its own tokenizer and size."""
    vocabulary: str = "vocabulary"
    size: Size = "tiny"
    dropout: float = 0.1
    vectors: str | None = None
    """A `vectors` step, whose skip-gram vectors become the first piece embeddings."""
    max_tokens: Count = 64
    fold: bool = True
    """False reads text as it was written. That is fair to a general encoder, but can't be exported."""
    corpus: str = "corpus"
    sources: list[str] = []
    """Read only these sources of the corpus."""
    min_characters: int = 1
    mask_rate: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.15
    negatives: Count | None = None
    """Estimate the softmax from this many random pieces. A small model then trains several times faster."""
    training: Training = msgspec.field(default_factory=Training)

    @property
    def column(self) -> str:
        return "folded" if self.fold else "text"


def _start(step: Step, settings: Settings) -> Start:
    if settings.model:
        return from_hub(settings.model, settings.max_tokens)
    tokenizer = read_tokenizer(step.input(settings.vocabulary))
    vectors = np.load(step.input(settings.vectors) / "vectors.npy") if settings.vectors else None
    return from_scratch(tokenizer, settings.size, settings.max_tokens, settings.dropout, vectors)


def _texts(step: Step, settings: Settings) -> Iterator[list[str]]:
    """The training texts, less the copies within each scanned batch: danmaku repeats itself."""
    batches = scan_corpus(step.input(settings.corpus), [settings.column], "train", settings.sources)
    for batch in tqdm(batches, "tokenising", unit=" batches", mininterval=1):
        yield [text for text in batch[0].unique().to_pylist() if len(text) >= settings.min_characters]


def pretrain(step: Step, start: Start, pieces: Pieces, settings: Settings) -> int:
    """Train the start's model in place. Returns the number of tokens that this process read."""
    objective = _OBJECTIVES[settings.method](start, settings.mask_rate, settings.negatives)
    size = settings.training.local_batch_size
    tokens = 0

    def loss(rows: Rows, progress: float) -> Tensor:
        nonlocal tokens
        tokens += int(pieces.lengths(rows).sum())
        # Dividing by the average batch's tokens gives a batch of short texts no more than its share.
        return (
            objective(pieces.ids(rows, objective.special_ids.device))
            * len(pieces)
            / (size * len(pieces.flat))
        )

    fit(step, objective, lambda rng: Epoch(pieces, size, rng), loss, settings.training)
    return tokens


def run(step: Step, settings: Settings) -> None:
    start = _start(step, settings)
    if settings.method != "none":
        folder, pad_id = step.folder / "tokens", start.model.config.pad_token_id
        pieces = tokenise_to_disk(
            _texts(step, settings), start.tokenizer, pad_id, settings.max_tokens, folder
        )
        tokens = pretrain(step, start, pieces, settings)
        step.report.text(f"Read {tokens:,} tokens, of {len(pieces.flat):,} in {len(pieces):,} texts.")
        shutil.rmtree(folder, ignore_errors=True)
    config = {key: value for key, value in start.model.config.to_dict().items() if key != "_name_or_path"}
    encoder = TransformerEncoder(start.tokenizer, config, settings.max_tokens, settings.column)
    learnt = start.model.base_model.state_dict()
    encoder.model.load_state_dict({name: learnt[name] for name in encoder.model.state_dict()})
    CommentNet(encoder).save(step.folder)
    step.report.text(f"The encoder has {encoder.model.num_parameters():,} parameters.")
