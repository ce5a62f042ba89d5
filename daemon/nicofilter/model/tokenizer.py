"""A bundle's tokenizer: our own SentencePiece model, or that of a Hugging Face encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import sentencepiece

from nicofilter.errors import NicofilterError

SENTENCEPIECE = "tokenizer.model"
HUGGING_FACE = "tokenizer.json"
_TEXTS_WORTH_A_BATCH = 16


def encode_all(processor: sentencepiece.SentencePieceProcessor, texts: Sequence[str]) -> list[list[int]]:
    """SentencePiece starts a thread for each batch, which on a busy machine costs milliseconds."""
    if len(texts) < _TEXTS_WORTH_A_BATCH:
        return [processor.encode(text) for text in texts]
    return processor.encode(list(texts), num_threads=1)


class Tokenizer(Protocol):
    file_name: str
    serialised: bytes
    size: int

    def encode(self, folded: Sequence[str]) -> list[list[int]]: ...


class SentencePieceTokenizer:
    file_name = SENTENCEPIECE

    def __init__(self, serialised: bytes) -> None:
        self.serialised = serialised
        self.processor = sentencepiece.SentencePieceProcessor(model_proto=serialised)
        self.size: int = self.processor.get_piece_size()

    def encode(self, folded: Sequence[str]) -> list[list[int]]:
        return encode_all(self.processor, folded)


class HuggingFaceTokenizer:
    file_name = HUGGING_FACE

    def __init__(self, serialised: bytes) -> None:
        try:
            import tokenizers
        except ImportError as error:
            raise NicofilterError(
                "This model bundle has a Hugging Face tokenizer. Run: pip install tokenizers"
            ) from error
        self.serialised = serialised
        self._tokenizer = tokenizers.Tokenizer.from_buffer(serialised)
        self._tokenizer.no_padding()
        # A comment that says "[PAD]" or "<pad>" is text like any other.
        self._tokenizer.encode_special_tokens = True
        self.size: int = self._tokenizer.get_vocab_size()

    def encode(self, folded: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(folded))]


def read_tokenizer(folder: Path, file_name: str = SENTENCEPIECE) -> Tokenizer:
    serialised = (folder / file_name).read_bytes()
    return (HuggingFaceTokenizer if file_name == HUGGING_FACE else SentencePieceTokenizer)(serialised)
