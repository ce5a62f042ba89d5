"""What a stage is handed: its folder, its inputs and its part of the report."""

import shutil
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from nicofilter.errors import NicofilterError
from nicofilter_trainer.report import Report

FORMAT = 1
WORK = "work"
_RECORD = "step.json"


class Record(msgspec.Struct):
    """What a step's folder was made from. The step is current for as long as all of it holds."""

    settings: str
    format: int = FORMAT
    stamp: str = msgspec.field(default_factory=lambda: uuid.uuid4().hex)
    inputs: dict[str, str] = {}
    data: str | None = None
    reads_data: bool = False
    sizes: dict[str, int] = {}
    done: bool = False


def read_record(folder: Path) -> Record | None:
    if not (folder / _RECORD).is_file():
        return None
    record = msgspec.json.decode((folder / _RECORD).read_bytes(), type=Record)
    if record.format > FORMAT:
        raise NicofilterError(f"{folder} was written by a newer nicofilter. Upgrade, or pass another --out.")
    return record


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def current_record(folder: Path, settings: str, data: Path | None) -> Record | None:
    """The folder's record, if it was made from these settings and nothing that it read has changed."""
    record = read_record(folder)
    if not record or record.settings != settings or (data and record.reads_data and record.data != str(data)):
        return None
    same_files = all(
        not Path(path).exists() or _size(Path(path)) == size for path, size in record.sizes.items()
    )
    same_inputs = all(
        (found := read_record(folder.parent / name)) and found.stamp == stamp
        for name, stamp in record.inputs.items()
    )
    return record if same_files and same_inputs else None


def prepare_folder(folder: Path, settings: str, data: Path | None, again: bool) -> None:
    """Leave the folder current, or empty.

    A slip in a recipe must not cost days of training. So outdated work is kept as NAME.old, and comes back
    when the slip is undone.
    """
    if not again and current_record(folder, settings, data):
        return
    old, swap = folder.with_suffix(".old"), folder.with_suffix(".swap")
    if not again and current_record(old, settings, data):
        old.rename(swap)
    record = read_record(folder)
    if (record and record.done) or any(folder.glob("checkpoints/*")):
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
    shutil.rmtree(folder, ignore_errors=True)
    if swap.exists():
        swap.rename(folder)
    folder.mkdir(parents=True, exist_ok=True)


@dataclass
class Step:
    name: str
    recipe: str
    seed: int
    out: Path
    """The run's folder, which is also the bundle."""
    folder: Path
    """Where the stage writes. Under torchrun, every process but the first gets a throwaway one."""
    record: Record
    report: Report
    given_data: Path | None
    fits: int = field(default=0, init=False)

    @property
    def checkpoints(self) -> Path:
        """Shared by all processes, kept through a kill, and removed when the step is done."""
        return self.out / WORK / self.name / "checkpoints"

    @property
    def data(self) -> Path | None:
        """The `--data` folder, if any."""
        self.record.reads_data = True
        self.record.data = str(self.given_data) if self.given_data else None
        self.save_record()
        return self.given_data

    def data_path(self, relative: str) -> Path:
        """A file or folder that must exist: under `--data`, unless the path is absolute."""
        if not Path(relative).is_absolute() and self.data is None:
            raise NicofilterError(f"The step {self.name} reads {relative}. Pass its folder with --data.")
        path = (self.data or Path()) / relative
        if not path.exists():
            raise NicofilterError(f"The step {self.name} reads {path}, which is missing. Check --data.")
        self.record.sizes[str(path)] = _size(path)
        self.save_record()
        return path

    def input(self, name: str) -> Path:
        """The folder of an earlier step. When that step is redone, so is this one."""
        folder = self.out / WORK / name
        record = read_record(folder)
        if not record or not record.done:
            raise NicofilterError(
                f"The step {self.name} needs the step {name}, which has not finished in {self.out}. "
                "Put it earlier in the recipe, and run it first."
            )
        self.record.inputs[name] = record.stamp
        self.save_record()
        return folder

    def save_record(self) -> None:
        draft = self.folder / f"{_RECORD}.part"
        draft.write_bytes(msgspec.json.encode(self.record))
        draft.replace(self.folder / _RECORD)
