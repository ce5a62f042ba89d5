"""The `export` stage: writes a network as a bundle, once the daemon's reading of it agrees with torch's."""

import logging
import shutil
import warnings
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from nicofilter.errors import NicofilterError
from nicofilter.model.bundle import NETWORK, Model
from nicofilter.model.manifest import MANIFEST, MODEL_CARD, STRENGTHS, Manifest, Thresholds, write_manifest
from nicofilter.model.readings import Readings
from nicofilter.text import fold
from nicofilter_trainer.corpus.written import read_written
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

THRESHOLDS = "thresholds.json"
_NEVER_HIDE = Thresholds(toxic=(1.0,) * STRENGTHS, off_topic=(1.0,) * STRENGTHS)
_ODD_TEXTS = ["", "草", "𠮷🙂", "とても長いコメント、" * 500]
_CHECK_EVERY = 50


class Settings(StageSettings):
    network: str
    """The step whose network is exported."""
    thresholds: str | None = None
    """The step that calibrated it. Without one, the bundle hides nothing as toxic or off-topic."""
    extras: list[str] = []
    """Steps whose `bundle` subfolder holds more files for the bundle."""
    tolerance: float = 1e-3
    """The largest difference allowed between the bundle and torch. For vectors it is relative."""


class _Exported(nn.Module):
    def __init__(self, net: CommentNet) -> None:
        super().__init__()
        self.encoder = net.encoder.for_export()
        self.heads = net.heads

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        return self.heads(self.encoder(ids)).readings()


def write_onnx(
    module: nn.Module,
    examples: dict[str, Tensor],
    output_names: Sequence[str],
    dynamic_shapes: Sequence[dict[int, str]],
    path: Path,
) -> None:
    """`examples` names the inputs in order, and `dynamic_shapes` names the free axes of each."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(examples.values()),
            input_names=list(examples),
            output_names=output_names,
            dynamic_shapes=tuple(dynamic_shapes),
            verbose=False,
        )
    assert program
    # The exporter's notes hold stack traces, with the paths of the machine that trained.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.save(path, external_data=False)


def write_bundle(net: CommentNet, folder: Path, name: str, thresholds: Thresholds) -> None:
    encoder = net.encoder
    folder.mkdir(exist_ok=True)
    ids = torch.full((3, min(7, encoder.max_tokens)), encoder.tokenizer.size - 1)
    ids[0, -1] = encoder.pad_id
    write_onnx(_Exported(net), {"ids": ids}, Readings._fields, [{0: "texts", 1: "pieces"}], folder / NETWORK)
    (folder / encoder.tokenizer.file_name).write_bytes(encoder.tokenizer.serialised)
    if encoder.architecture == "transformer":
        net.save(folder)
    elif net.ngrams:
        net.ngrams.save(folder)
    (folder / MODEL_CARD).write_text(
        f"# {name}\n\nA nicofilter bundle with a {encoder.architecture} encoder. "
        "The report of the run that made it gives its data, settings and figures.\n",
        encoding="utf-8",
    )
    manifest = Manifest(
        name=name,
        architecture=encoder.architecture,
        max_tokens=encoder.max_tokens,
        pad_id=encoder.pad_id,
        genres=net.genres,
        kinds=net.kinds,
        thresholds=thresholds,
    )
    write_manifest(folder, manifest)


def differences(expected: Readings, served: Readings) -> dict[str, float]:
    return {
        name: float(np.abs(ours - theirs).max() / max(np.abs(ours).max(), 1))
        for name, ours, theirs in zip(Readings._fields, expected, served, strict=True)
    }


def run(step: Step, settings: Settings) -> None:
    source = step.input(settings.network)
    net = CommentNet.load(source)
    if net.encoder.column != "folded":
        raise NicofilterError(
            f"{settings.network} reads unfolded text, so it can't be served. Set fold = true."
        )
    thresholds = _NEVER_HIDE
    if settings.thresholds:
        calibrated = step.input(settings.thresholds) / THRESHOLDS
        if not calibrated.is_file():
            raise NicofilterError(
                f"The step {settings.thresholds} makes no thresholds. Name a calibrate step."
            )
        thresholds = msgspec.json.decode(calibrated.read_bytes(), type=Thresholds)
    else:
        step.report.text("No thresholds were given, so this bundle hides nothing as toxic or off-topic.")
    texts = fold([*_ODD_TEXTS, *(written.text for written in islice(read_written(), 0, None, _CHECK_EVERY))])
    expected = net.read(texts)
    draft = step.folder / "bundle"
    for name in settings.extras:
        if not (extra := step.input(name) / "bundle").is_dir():
            raise NicofilterError(f"The step {name} makes no files for a bundle. Take it out of extras.")
        shutil.copytree(extra, draft, dirs_exist_ok=True)
    write_bundle(net, draft, step.recipe, thresholds)
    found = differences(expected, Model(draft, "cpu").read(texts))
    step.report.table(
        f"Largest difference from torch, over {len(texts)} texts",
        [{name: f"{value:.1e}" for name, value in found.items()}],
    )
    if not all(value <= settings.tolerance for value in found.values()):
        raise NicofilterError(
            f"The exported network differs from the torch one by more than {settings.tolerance}, "
            "so no bundle was written."
        )
    files = sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST)
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    for path in files:
        path.replace(step.out / path.name)
    shutil.rmtree(draft)
    step.report.text(f"The bundle is {megabytes:.1f} MB. Serve it with: nicofilter serve --model {step.out}")
