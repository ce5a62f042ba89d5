"""A bundle's `manifest.json`: what the bundle holds, and the thresholds calibrated for it."""

import hashlib
from pathlib import Path

import msgspec

from nicofilter.errors import NicofilterError

FORMAT = 1
MANIFEST = "manifest.json"
MODEL_CARD = "MODEL_CARD.md"
# A transformer bundle also holds its network for torch, which serves it on a GPU.
DESCRIPTION = "network.json"
WEIGHTS = "network.safetensors"
STRENGTHS = 5
DEFAULT_STRENGTH = 3


class Thresholds(msgspec.Struct, frozen=True):
    """The probabilities above which strengths 1 to 5 hide. Each list falls, so strengths nest."""

    toxic: tuple[float, ...]
    off_topic: tuple[float, ...]


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    architecture: str
    max_tokens: int
    pad_id: int
    genres: tuple[str, ...]
    kinds: tuple[str, ...]
    thresholds: Thresholds
    files: dict[str, str] = {}


class _Version(msgspec.Struct):
    format: int


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Seal the bundle in `folder`: record the checksum of every file but its model card."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = {
        path.relative_to(folder).as_posix(): _digest(path)
        for path in paths
        if path.name not in (MANIFEST, MODEL_CARD)
    }
    encoded = msgspec.json.encode(msgspec.structs.replace(manifest, files=files))
    (folder / MANIFEST).write_bytes(msgspec.json.format(encoded) + b"\n")


def damaged(folder: Path, cause: object) -> NicofilterError:
    return NicofilterError(
        f"The model bundle in {folder} is damaged ({cause}). "
        "Reinstall nicofilter, or pass a good bundle with --model."
    )


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest, and check that the bundle's files are the ones that it was sealed with."""
    if not (folder / MANIFEST).is_file():
        raise NicofilterError(
            f"{folder} is not a model bundle: it has no {MANIFEST}. "
            "Pass the folder that `nicofilter train` wrote with --model, or reinstall nicofilter."
        )
    try:
        encoded = (folder / MANIFEST).read_bytes()
        if (version := msgspec.json.decode(encoded, type=_Version).format) > FORMAT:
            raise NicofilterError(
                f"The model bundle in {folder} has format {version}, newer than this nicofilter reads "
                f"({FORMAT}). Upgrade nicofilter."
            )
        manifest = msgspec.json.decode(encoded, type=Manifest)
        for name, digest in manifest.files.items():
            if _digest(folder / name) != digest:
                raise damaged(folder, f"{name} fails its checksum")
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(folder, error) from error
    return manifest
