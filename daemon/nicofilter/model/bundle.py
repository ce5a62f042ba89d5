"""Loads a bundle and runs its network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import sentencepiece

from nicofilter.model.batching import batches
from nicofilter.model.manifest import read_manifest
from nicofilter.model.readings import Readings

DEFAULT_BUNDLE = Path(__file__).parent / "default"
NETWORK = "network.onnx"
TOKENIZER = "tokenizer.model"


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Model:
    """A loaded bundle. It holds no state between calls, and threads may share it."""

    def __init__(self, folder: Path | None = None, device: str = "auto") -> None:
        self.folder = folder or DEFAULT_BUNDLE
        self.manifest = read_manifest(self.folder)
        self._tokenizer = sentencepiece.SentencePieceProcessor(
            model_proto=(self.folder / TOKENIZER).read_bytes()
        )
        self._session = open_session(self.folder / NETWORK)

    def read(self, folded: Sequence[str]) -> Readings:
        """Score texts that `nicofilter.text.fold` has folded."""
        pieces = self._tokenizer.encode(list(folded) or [""], num_threads=1)
        rows, outputs = [], []
        for batch_rows, ids in batches(pieces, self.manifest.pad_id, self.manifest.max_tokens):
            rows.append(batch_rows)
            outputs.append(self._session.run(Readings._fields, {"ids": ids}))
        readings = Readings(*map(np.concatenate, zip(*outputs, strict=True)))
        return readings.take(np.concatenate(rows).argsort()[: len(folded)])
