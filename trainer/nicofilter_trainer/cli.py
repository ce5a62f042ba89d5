"""`nicofilter train`, and a subcommand for each stage."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from nicofilter.errors import NicofilterError
from nicofilter_trainer.reader.command import personal
from nicofilter_trainer.stages import STAGES

_EXTRA = ("accelerate", "matplotlib", "onnx", "pyarrow", "sklearn", "torch", "transformers")
_OPTIONS = [
    click.option(
        "--recipe",
        default="default",
        show_default=True,
        metavar="NAME|FILE",
        help="tiny, default, paper, another built-in recipe, or your own TOML file.",
    ),
    click.option(
        "--data",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The folder that the recipe's corpora are in.",
    ),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where the bundle and the report go. A run resumes there.  [default: runs/RECIPE]",
    ),
    click.option("--set", "overrides", multiple=True, metavar="STEP.KEY=VALUE", help="Change a setting."),
    click.option("--step", "steps", multiple=True, metavar="NAME", help="Run only this step."),
    click.option("--again", is_flag=True, help="Redo steps that are already done."),
]


def _with_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _run(
    stage: str | None,
    recipe: str,
    data: Path | None,
    out: Path | None,
    overrides: tuple[str, ...],
    steps: tuple[str, ...],
    again: bool,
) -> None:
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise NicofilterError(
            f"Training needs the extra nicofilter[train] ({missing[0]} is missing). "
            'In a clone of the project, run: pip install ".[train]"'
        )
    from nicofilter_trainer.recipe import read_recipe
    from nicofilter_trainer.runner import run_recipe

    plan = read_recipe(recipe, overrides)
    offered = [planned.name for planned in plan.steps if stage in (None, planned.stage)]
    if not offered or not set(steps) <= set(offered):
        wanted = ", ".join(name for name in steps if name not in offered) or stage or "to run"
        names = ", ".join(planned.name for planned in plan.steps)
        raise NicofilterError(f"The recipe {plan.name} has no step {wanted}. Its steps are: {names}.")
    run_recipe(plan, data, out or Path("runs", Path(recipe).stem), steps or offered, again)


def _run_or_explain(stage: str | None, options: dict[str, Any]) -> None:
    try:
        _run(stage, **options)
    except NicofilterError as error:
        raise click.ClickException(str(error)) from error


@click.group(invoke_without_command=True)
@_with_options
@click.pass_context
def train(context: click.Context, /, **options: Any) -> None:
    """Train a model bundle. Runs the recipe's steps in order, or with a subcommand those of one stage."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: options}
    else:
        _run_or_explain(None, options)


def _add_subcommand(stage: str) -> None:
    @train.command(stage, help=STAGES[stage].summary)
    @_with_options
    def command(**options: Any) -> None:
        _run_or_explain(stage, options)


for _stage in STAGES:
    _add_subcommand(_stage)
train.add_command(personal)
