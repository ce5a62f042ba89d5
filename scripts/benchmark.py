"""Measure nicofilter's speed through its real socket, beside two peers, and print a Markdown table.

\b
    python scripts/benchmark.py DATA [--only thread --only live ...]

DATA holds danmaku/comments.parquet and danmaku/videos.csv. No daemon is timed on a thread that it has seen,
but after a click. Every judge is on. Times are medians, with the range in brackets. It needs Linux and the
`train` and `dev` extras, and downloads the peers on its first run.
"""

import platform
import time
from pathlib import Path

import click
import platformdirs
from speed.archive import Archive
from speed.peers import cores
from speed.rows import GROUPS, Bench

THREAD = 2500
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("data", type=FOLDER)
@click.option("--only", type=click.Choice(list(GROUPS)), multiple=True, help="Run just these groups of rows.")
@click.option("--rounds", type=click.IntRange(1, 25), default=7, help="How many times each figure is taken.")
@click.option("--scale", type=click.FloatRange(0.01, 1), default=1.0, help="Shrink every size, for a trial.")
@click.option("--bert-batches", type=click.IntRange(1), default=3, help="How much of each thread BERT reads.")
@click.option("--model", type=FOLDER, help="A bundle to use instead of the default one.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=platformdirs.user_cache_path("nicofilter-benchmark"),
    help="Where the int8 peer is kept once it is built.",
)
def main(
    data: Path,
    only: tuple[str, ...],
    rounds: int,
    scale: float,
    bert_batches: int,
    model: Path | None,
    cache: Path,
) -> None:
    began = time.monotonic()
    archive = Archive(data, round(THREAD * scale))
    bench = Bench(archive, scale, rounds, bert_batches, cache, ["--model", str(model)] if model else [])
    click.echo("| | Measured | Target | Met |\n|---|---|---|---|")
    for name in only or GROUPS:
        for what, measured, target, met in GROUPS[name](bench):
            verdict = "" if met is None or scale < 1 else "yes" if met else "**no**"
            click.echo(f"| {what} | {measured} | {target} | {verdict} |")
    click.echo(
        f"\n{rounds} rounds on {cores()} cores ({platform.machine()}), Python {platform.python_version()}, "
        f"in {time.monotonic() - began:.0f} s."
    )


if __name__ == "__main__":
    main()
