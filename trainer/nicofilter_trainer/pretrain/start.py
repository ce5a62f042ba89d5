"""The model that pretraining starts from: a new BERT, or any Hugging Face encoder."""

from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM, AutoTokenizer, BertConfig, BertForMaskedLM

from nicofilter.errors import NicofilterError
from nicofilter.model.tokenizer import HuggingFaceTokenizer, Tokenizer

Size = Literal["tiny", "mini", "small", "medium", "base"]

_LAYERS_AND_WIDTH = {
    "tiny": (2, 128),
    "mini": (4, 256),
    "small": (4, 512),
    "medium": (8, 512),
    "base": (12, 768),
}
_HEAD_WIDTH = 64
# Five times BERT's own spread, so that Adam's first steps don't wash the vectors out.
_VECTOR_SPREAD = 0.1


class Start(NamedTuple):
    model: Any
    """A transformers encoder under its masked-LM head."""
    tokenizer: Tokenizer
    mask_id: int
    special_ids: list[int]


def from_scratch(
    tokenizer: Tokenizer,
    size: Size,
    max_tokens: int,
    dropout: float,
    vectors: NDArray[np.float32] | None = None,
) -> Start:
    """The mask gets the id after the last piece, so one vocabulary serves every kind of encoder."""
    layers, width = _LAYERS_AND_WIDTH[size]
    config = BertConfig(
        vocab_size=tokenizer.size + 1,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=width // _HEAD_WIDTH,
        intermediate_size=4 * width,
        max_position_embeddings=max_tokens,
        type_vocab_size=1,
        pad_token_id=0,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    model = BertForMaskedLM(config)
    if vectors is not None:
        if len(vectors) != tokenizer.size or vectors.shape[1] > width:
            raise NicofilterError(f"The vectors must be of the same vocabulary, and at most {width} wide.")
        centred = torch.from_numpy(vectors - vectors.mean(0))
        table = model.bert.embeddings.word_embeddings.weight.data
        table[: len(vectors), : vectors.shape[1]] = centred * _VECTOR_SPREAD / centred.std()
    return Start(model, tokenizer, tokenizer.size, [0])


def from_hub(name: str, max_tokens: int) -> Start:
    """`name` is a model on the Hugging Face Hub, or a folder."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        raise NicofilterError(f"The encoder {name} did not load. Check its name. ({cause})") from error
    if not tokenizer.is_fast or None in (tokenizer.mask_token_id, tokenizer.pad_token_id):
        raise NicofilterError(
            f"A bundle can't hold the tokenizer of {name}. "
            "Choose an encoder that has a tokenizer.json, with mask and padding tokens."
        )
    if max_tokens > tokenizer.model_max_length:
        raise NicofilterError(f"{name} reads at most {tokenizer.model_max_length} tokens. Lower max_tokens.")
    model.config.pad_token_id = tokenizer.pad_token_id
    tokenizer.backend_tokenizer.enable_truncation(max_tokens)
    ours = HuggingFaceTokenizer(tokenizer.backend_tokenizer.to_str().encode())
    return Start(model, ours, tokenizer.mask_token_id, tokenizer.all_special_ids)
