"""Loads a bundle and runs its network."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from nicofilter.aside import aside
from nicofilter.model.batching import Ids, batches
from nicofilter.model.devices import choose_device
from nicofilter.model.manifest import WEIGHTS, damaged, read_manifest
from nicofilter.model.ngrams import NGRAMS, Ngrams
from nicofilter.model.readings import Floats, Readings
from nicofilter.model.tokenizer import HUGGING_FACE, SENTENCEPIECE, read_tokenizer

DEFAULT_BUNDLE = Path(__file__).parent / "default"
NETWORK = "network.onnx"

Network = Callable[[Ids], Sequence[Floats]]
Read = tuple[list[list[int]], Readings]


def _onnx_network(path: Path, heavy: bool) -> Network:
    options = onnxruntime.SessionOptions()
    # A transformer needs every core. A fast network is done before a second thread would wake.
    options.intra_op_num_threads = 0 if heavy else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda ids: session.run(Readings._fields, {"ids": ids})


class Model:
    """A loaded bundle. It holds no state between calls, and threads may share it."""

    def __init__(self, folder: Path | None = None, device: str = "auto") -> None:
        self.folder = folder or DEFAULT_BUNDLE
        self.manifest = read_manifest(self.folder)
        files = self.manifest.files
        tokenizer = HUGGING_FACE if HUGGING_FACE in files else SENTENCEPIECE
        if missing := {tokenizer, NETWORK} - files.keys():
            raise damaged(self.folder, f"its manifest lists no {missing.pop()}")
        self.device = choose_device(device, heavy=WEIGHTS in files)
        self._tokenizer = read_tokenizer(self.folder, tokenizer)
        self._ngrams = Ngrams.load(self.folder) if NGRAMS in files else None
        self._network: Network
        if self.device == "cpu":
            self._network = _onnx_network(self.folder / NETWORK, heavy=WEIGHTS in files)
        else:
            from nicofilter.model.modules import TorchNetwork

            self._network = TorchNetwork(self.folder, self.manifest, self.device)

    def read(self, folded: Sequence[str]) -> Readings:
        """Score texts that `nicofilter.text.fold` has folded."""
        return self.start_reading(folded)()[1]

    def start_reading(self, folded: Sequence[str]) -> Callable[[], Read]:
        """`read` on other threads, with each text's pieces too. Call the result to wait for them."""
        network = aside(self._run_network, folded)
        if not (folded and (ngrams := self._ngrams)):
            return network
        logits = aside(ngrams.logits, folded)
        return cache(lambda: (network()[0], ngrams.blend(folded, network()[1], logits())))

    def _run_network(self, folded: Sequence[str]) -> Read:
        pieces = self._tokenizer.encode(folded) if folded else []
        columns: list[Floats] = []
        for rows, ids in batches(pieces or [[]], self.manifest.pad_id, self.manifest.max_tokens):
            outputs = self._network(ids)
            columns = columns or [np.empty((len(pieces) or 1, *x.shape[1:]), x.dtype) for x in outputs]
            for column, output in zip(columns, outputs, strict=True):
                column[rows] = output
        return pieces, Readings(*(column[: len(pieces)] for column in columns))
