"""The bundle format, on a tiny bundle that was exported once and must open in every later release."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.errors import NicofilterError
from nicofilter.model.bundle import Model
from nicofilter.model.modules import TorchNetwork
from nicofilter.text import fold

FIXTURE = Path(__file__).parent / "fixtures" / "bundle-1"
EXPECTED = json.loads(FIXTURE.with_suffix(".json").read_bytes())


@pytest.fixture(scope="module")
def tiny():
    return Model(FIXTURE, "cpu")


def test_a_bundle_of_format_1_reads_as_it_did_when_it_was_made(tiny):
    readings = tiny.read(fold(EXPECTED["texts"]))
    for name, values in EXPECTED["readings"].items():
        np.testing.assert_allclose(getattr(readings, name), values, atol=1e-4)


def test_a_bundle_of_format_1_still_loads_in_torch(tiny):
    toxic, *_ = TorchNetwork(FIXTURE, tiny.manifest, "cpu")(np.array([[tiny.manifest.pad_id]]))
    np.testing.assert_allclose(toxic, tiny.read([""]).toxic, atol=1e-4)


@given(st.lists(st.text("のにはでい草w!\0😀", max_size=60), max_size=8))
def test_a_text_reads_the_same_in_any_company(tiny, texts):
    folded = fold(texts)
    together = tiny.read(folded)
    assert len(together.toxic) == len(texts)
    for text, vector in zip(folded, together.vectors, strict=True):
        np.testing.assert_allclose(tiny.read([text]).vectors[0], vector, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", b'"format": 1', b'"format": 2', "Upgrade"),
        ("manifest.json", b"{", b"", "damaged"),
        ("manifest.json", b'"files"', b'"others"', "damaged"),
        ("network.onnx", b"ids", b"IDS", "network.onnx fails its checksum"),
    ],
)
def test_a_newer_or_damaged_bundle_is_refused(tmp_path, name, old, new, message):
    folder = shutil.copytree(FIXTURE, tmp_path / "bundle")
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    with pytest.raises(NicofilterError, match=message):
        Model(folder)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_device_that_is_not_there_is_a_clear_error(cli, device):
    if torch.get_device_module(device).is_available():
        pytest.skip(f"this machine has {device}")
    refusal = cli("serve", "--port", 0, "--model", FIXTURE, "--device", device, ok=False).output
    assert f"no {device.upper()} device" in refusal
