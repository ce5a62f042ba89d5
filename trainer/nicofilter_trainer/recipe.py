"""A recipe is a TOML file. Each table is a step, and steps run in the order written.

A table's name is the step's name, and also its stage unless it has a `stage` key.
"""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from nicofilter.errors import NicofilterError
from nicofilter_trainer.stages import STAGES

RECIPES = Path(__file__).parent / "recipes"


class StageSettings(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The base of every settings struct: a misspelt key is an error, and a new setting outdates no run."""


class _Header(StageSettings):
    name: str
    seed: int = 0


class Planned(NamedTuple):
    name: str
    stage: str
    settings: StageSettings


class Recipe(NamedTuple):
    name: str
    seed: int
    steps: list[Planned]


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def _override(tables: dict[str, Any], assignment: str) -> None:
    """Apply `STEP.KEY=VALUE`. A value that is not TOML is a string."""
    dotted, equals, text = assignment.partition("=")
    *parents, key = dotted.strip().split(".")
    if not equals or (parents and parents[0] not in tables):
        raise NicofilterError(f"--set {assignment}: write STEP.KEY=VALUE, with a step of this recipe.")
    for parent in parents:
        tables = tables.setdefault(parent, {})
        if not isinstance(tables, dict):
            raise NicofilterError(f"--set {assignment}: {parent} is not a table. Set it whole.")
    try:
        tables[key] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        tables[key] = text


def _plan(name: str, table: dict[str, Any]) -> Planned:
    stage = str(table.pop("stage", name))
    if not name.replace("-", "_").isidentifier():
        raise ValueError(f"[{name}] is not a step name; use letters, digits, - and _")
    if stage not in STAGES:
        raise ValueError(f"[{name}] has no stage called {stage}; choose from {', '.join(STAGES)}")
    try:
        return Planned(name, stage, msgspec.convert(table, STAGES[stage].load().Settings))
    except msgspec.ValidationError as error:
        raise ValueError(f"[{name}] {error}") from error


def read_recipe(name_or_file: str, overrides: Sequence[str] = ()) -> Recipe:
    """Read a recipe and check every step's settings, so that no mistake waits behind a long step."""
    path = RECIPES / f"{name_or_file}.toml" if name_or_file in recipe_names() else Path(name_or_file)
    if not path.is_file():
        raise NicofilterError(
            f"There is no recipe {name_or_file}. Pass a TOML file or one of: {', '.join(recipe_names())}."
        )
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for assignment in overrides:
            _override(tables, assignment)
        plain = {key: value for key, value in tables.items() if not isinstance(value, dict)}
        header = msgspec.convert({"name": path.stem} | plain, _Header)
        steps = [_plan(name, table) for name, table in tables.items() if name not in plain]
    except ValueError as error:
        raise NicofilterError(f"The recipe {path} has a mistake: {error}.") from error
    return Recipe(header.name, header.seed, steps)
