"""Turns answered sheets from `nicofilter train candidates` into a file of labels."""

import re
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd

from nicofilter_trainer.network import GENRES, KINDS
from nicofilter_trainer.nuisance.labels import COLUMNS

_ANSWER = re.compile(r"(\d+)\s+([012])([01])((?:\s+\w+)*)")
_TAGS = {*GENRES, *KINDS, "edge"}


def read_sheet(answers: Path) -> Iterator[tuple[str, str, int, int, str]]:
    keys = answers.with_suffix(".keys").read_text(encoding="utf-8").splitlines()
    labels = {line: (0, 0, "") for line, key in enumerate(keys, 1) if key}
    for number, line in enumerate(answers.read_text(encoding="utf-8-sig").lower().splitlines(), 1):
        if not line.strip():
            continue
        match = _ANSWER.fullmatch(line.strip())
        if not match or int(match[1]) not in labels or not _TAGS.issuperset(match[4].split()):
            raise click.ClickException(
                f"{answers}:{number} is not `LINE TO TAG...` for a comment of its sheet."
            )
        labels[int(match[1])] = (int(match[2]), int(match[3]), " ".join(match[4].split()))
    for place, label in labels.items():
        key, stratum = keys[place - 1].split()
        yield key, stratum, *label


@click.command(help=__doc__)
@click.argument("sheets", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def main(sheets: Path, out: Path) -> None:
    if out.exists():
        raise click.ClickException(f"{out} exists. Give each round a file of its own.")
    if not (rows := [row for answers in sheets.glob("*.ans") for row in read_sheet(answers)]):
        raise click.ClickException(f"{sheets} has no .ans file.")
    pd.DataFrame(sorted(rows), columns=COLUMNS).to_csv(out, sep="\t", index=False)
    click.echo(f"{len(rows)} labels")


if __name__ == "__main__":
    main()
