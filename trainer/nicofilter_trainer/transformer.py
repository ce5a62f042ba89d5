"""The transformer encoder: any Hugging Face model that maps ids to hidden states."""

from typing import Any

from nicofilter.model.modules import PooledTransformer
from nicofilter.model.tokenizer import Tokenizer
from nicofilter_trainer.network import Encoder


class TransformerEncoder(PooledTransformer, Encoder):
    architecture = "transformer"

    def __init__(self, tokenizer: Tokenizer, model: dict[str, Any], max_tokens: int, column: str) -> None:
        super().__init__(model)
        self.tokenizer = tokenizer
        self.config = {"model": model, "max_tokens": max_tokens, "column": column}
        self.width = self.model.config.hidden_size
        self.pad_id = self.model.config.pad_token_id
        self.max_tokens = max_tokens
        self.column = column
