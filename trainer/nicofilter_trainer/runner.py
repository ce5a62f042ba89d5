"""Runs a recipe's steps in order, and skips those that are already done."""

import shutil
import time
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from accelerate import Accelerator
from accelerate.utils import set_seed

from nicofilter_trainer.processes import new_accelerator
from nicofilter_trainer.recipe import Planned, Recipe
from nicofilter_trainer.report import REPORT, Report, write_report
from nicofilter_trainer.stages import STAGES
from nicofilter_trainer.step import WORK, Record, Step, current_record, prepare_folder


def _run_step(
    planned: Planned, recipe: Recipe, data: Path | None, out: Path, again: bool, processes: Accelerator
) -> None:
    folder = out / WORK / planned.name
    settings = msgspec.json.encode([planned.stage, recipe.seed, planned.settings]).decode()
    first = processes.is_main_process
    if first:
        prepare_folder(folder, settings, data, again)
    processes.wait_for_everyone()
    record = current_record(folder, settings, data) or Record(settings)
    processes.wait_for_everyone()
    if record.done:
        processes.print(f"{planned.name}: already done")
        return
    processes.print(f"{planned.name}: running")
    stage = STAGES[planned.stage]
    with TemporaryDirectory() as spare:
        own = folder if first else Path(spare)
        step = Step(planned.name, recipe.name, recipe.seed, out, own, record, Report(own, first), data)
        step.save_record()
        started, started_cpu = time.monotonic(), time.process_time()
        if first or stage.parallel:
            set_seed(recipe.seed)
            stage.load().run(step, planned.settings)
        step.report.text(
            f"Took {time.monotonic() - started:.0f} s, and {time.process_time() - started_cpu:.0f} s of CPU."
        )
        step.report.save(planned.name, planned.settings)
        record.done = True
        step.save_record()
    processes.wait_for_everyone()
    if first:
        shutil.rmtree(step.checkpoints, ignore_errors=True)
        write_report(out, recipe.name, [out / WORK / each.name for each in recipe.steps])


def run_recipe(
    recipe: Recipe, data: Path | None, out: Path, only: Collection[str] = (), again: bool = False
) -> None:
    """Run the steps named in `only`, or all. `again` redoes them even if nothing has changed."""
    processes = new_accelerator()
    for planned in recipe.steps:
        if not only or planned.name in only:
            _run_step(planned, recipe, data and data.resolve(), out, again, processes)
    processes.print(f"The report is {out / REPORT}")
    processes.end_training()
