"""The two usual ways to encode a thread. Neither is charged for a classifier, JSON or a socket."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil
from tokenizers import Tokenizer

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BERT = "google-bert/bert-base-multilingual-cased"
BATCH = 32
MAX_TOKENS = 128


def cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()


def _build_minilm(folder: Path) -> None:
    """Export the published weights to ONNX, and quantise them as ONNX Runtime's manual does."""
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    class Pooled(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.bert = AutoModel.from_pretrained(MINILM, attn_implementation="eager")

        def forward(self, ids: Any, mask: Any) -> Any:
            weights = mask.float()
            states = self.bert(ids, attention_mask=(weights[:, None, None] - 1) * 1e4).last_hidden_state
            return (states * weights[..., None]).sum(1) / weights.sum(1, keepdim=True)

    folder.mkdir(parents=True, exist_ok=True)
    AutoTokenizer.from_pretrained(MINILM).backend_tokenizer.save(str(folder / "tokenizer.json"))
    example = torch.ones(2, 5, dtype=torch.long)
    axes = {name: {0: "batch", 1: "tokens"} for name in ("ids", "mask")}
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        full, small = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            Pooled().eval(),
            (example, example + 0),
            full,
            input_names=list(axes),
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(full, small, op_types_to_quantize=["MatMul"], weight_type=QuantType.QInt8)
        small.replace(folder / "int8.onnx")


class MiniLM:
    """The best off-the-shelf way: int8 on ONNX Runtime and every core, deduplicated and sorted by length."""

    def __init__(self, cache: Path) -> None:
        folder = cache / "minilm"
        if not (folder / "int8.onnx").exists():
            _build_minilm(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores()
        self._session = onnxruntime.InferenceSession(folder / "int8.onnx", options)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        distinct = list(dict.fromkeys(texts))
        pieces = (encoding.ids for encoding in self._tokenizer.encode_batch_fast(distinct))
        ordered = sorted(zip(distinct, pieces, strict=True), key=lambda pair: len(pair[1]))
        vectors: dict[str, np.ndarray] = {}
        for start in range(0, len(ordered), BATCH):
            batch, rows = zip(*ordered[start : start + BATCH], strict=True)
            mask = np.arange(len(rows[-1])) < np.array(list(map(len, rows)))[:, None]
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate(rows)
            (pooled,) = self._session.run(None, {"ids": ids, "mask": mask.astype(np.int64)})
            vectors.update(zip(batch, pooled, strict=True))
        return np.stack([vectors[text] for text in texts])


class Bert:
    """The papers' way: BERT-base in fp32, on batches of 32 in the thread's order."""

    def __init__(self) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer

        torch.set_num_threads(cores())
        self._tokenizer = AutoTokenizer.from_pretrained(BERT)
        self._model = AutoModel.from_pretrained(BERT, dtype=torch.float32).eval().requires_grad_(False)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = []
        for start in range(0, len(texts), BATCH):
            batch = list(texts[start : start + BATCH])
            inputs = self._tokenizer(
                batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
            )
            vectors.append(self._model(**inputs).pooler_output.numpy())
        return np.concatenate(vectors)
