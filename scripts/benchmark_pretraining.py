"""Times masked-LM pretraining against a plain padded transformers loop, on the same model and texts.

python scripts/benchmark_pretraining.py RUN, where RUN has finished its corpus and vocabulary steps.
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import click
import numpy as np
import torch
from tokenizers import Tokenizer, models
from transformers import DataCollatorForLanguageModeling, PreTrainedTokenizerFast

from nicofilter.model.tokenizer import read_tokenizer
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Training
from nicofilter_trainer.pieces import Pieces
from nicofilter_trainer.pretrain.stage import Settings, pretrain
from nicofilter_trainer.pretrain.start import Size, Start, from_scratch
from nicofilter_trainer.report import Report
from nicofilter_trainer.step import WORK, Record, Step


def plain_loop(start: Start, texts: list[list[int]], settings: Settings) -> None:
    """Shuffled batches, padded to their longest text by transformers' own collator."""
    names = {"[PAD]": 0, "[MASK]": start.mask_id} | {str(piece): piece for piece in range(1, start.mask_id)}
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.WordLevel(names, "1")), pad_token="[PAD]", mask_token="[MASK]"
    )
    collate = DataCollatorForLanguageModeling(tokenizer, mlm_probability=settings.mask_rate)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model = start.model.to(device).train()
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    size = settings.training.batch_size
    for first in range(0, len(texts), size):
        batch = collate([{"input_ids": ids} for ids in texts[first : first + size]])
        model(**{name: values.to(device) for name, values in batch.items()}).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), settings.training.clip)
        optimiser.step()
        optimiser.zero_grad()


def our_loop(start: Start, texts: list[list[int]], settings: Settings) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        step = Step("pretrain", "benchmark", 0, folder, folder, Record(""), Report(folder), None)
        pretrain(step, start, Pieces.of(texts, 0, settings.max_tokens), settings)


@click.command(help=__doc__)
@click.argument("run", type=click.Path(exists=True, path_type=Path))
@click.option("--size", type=click.Choice(get_args(Size)), default="tiny", show_default=True)
@click.option("--batch-size", default=128, show_default=True)
@click.option("--steps", default=30, show_default=True)
def main(run: Path, size: Size, batch_size: int, steps: int) -> None:
    settings = Settings(size=size, training=Training(batch_size=batch_size))
    tokenizer = read_tokenizer(run / WORK / "vocabulary")
    distinct = next(scan_corpus(run / WORK / "corpus", ["folded"], "train"))[0].unique()
    sample = distinct.take(np.random.default_rng(0).permutation(len(distinct))[: batch_size * steps])
    texts = [ids[: settings.max_tokens] for ids in tokenizer.encode(sample.to_pylist())]
    tokens = sum(map(len, texts))

    def speed(name: str, loop: Callable[[Start, list[list[int]], Settings], None]) -> float:
        start = from_scratch(tokenizer, size, settings.max_tokens, settings.dropout)
        loop(start, texts[:2], settings)
        started, started_cpu = time.perf_counter(), time.process_time()
        loop(start, texts, settings)
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - started_cpu
        click.echo(
            f"{name}: {tokens / seconds:,.0f} tokens a second, {tokens / cpu_seconds:,.0f} a CPU second"
        )
        return tokens / seconds

    click.echo(f"{size} BERT, {tokenizer.size} pieces, {len(texts)} texts, {tokens} tokens without padding")
    click.echo(f"{speed('nicofilter', our_loop) / speed('plain loop', plain_loop):.1f} times as fast")


if __name__ == "__main__":
    main()
