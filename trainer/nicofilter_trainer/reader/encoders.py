"""The news-and-comment pair encoder. Both kinds map numbers of pairs to vectors."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from nicofilter.errors import NicofilterError
from nicofilter_trainer.loop import Count
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.recipe import StageSettings


class Bert(StageSettings):
    model: str
    """An encoder on the Hugging Face Hub, or a folder."""
    pooling: Literal["cls", "mean"] = "cls"
    """The paper fine-tunes, and reads [CLS]. A frozen encoder does better with the mean."""
    max_tokens: Count = 256


class BertPairs(nn.Module):
    """Reads `[CLS] news [SEP] comment [SEP]`, or the comment alone where there is no news."""

    def __init__(self, bert: Bert, news: Sequence[str], texts: Sequence[str]) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(bert.model)
            self.model = AutoModel.from_pretrained(bert.model, dtype=torch.float32)
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().splitlines()[0]
            raise NicofilterError(
                f"The encoder {bert.model} did not load. Check its name. ({cause})"
            ) from error
        self.bert = bert
        self.width: int = self.model.config.hidden_size
        self.pairs = [(above, text) if above else text for above, text in zip(news, texts, strict=True)]

    def forward(self, pairs: Rows) -> Tensor:
        inputs = self.tokenizer(
            [self.pairs[pair] for pair in pairs],
            padding=True,
            truncation=True,
            max_length=min(self.bert.max_tokens, self.tokenizer.model_max_length),
            return_tensors="pt",
        ).to(self.model.device)
        states = self.model(**inputs).last_hidden_state
        if self.bert.pooling == "cls":
            return states[:, 0]
        real = inputs["attention_mask"].unsqueeze(-1)
        return (states * real).sum(1) / real.sum(1)


class FrozenPairs(nn.Module):
    """Looks up the vectors that a `pairs` step worked out. They stay on the CPU, however many there are."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors)
        self.width: int = vectors.shape[1]

    def forward(self, pairs: Rows) -> Tensor:
        return self.vectors[pairs].float()
