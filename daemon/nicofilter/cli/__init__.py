"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import io
import os
import sys
from typing import Any

import click

from nicofilter import __version__
from nicofilter.cli import backup, clicks, daemon, doctor, files, follows, review, rules, service, train
from nicofilter.cli.shared import printable
from nicofilter.errors import NicofilterError


class _Main(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """On Windows click would expand `*`, `?` and `%NAME%`, in regexes and comments too."""
        return super().main(*arguments, **options, windows_expand_args=False)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (NicofilterError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """A personal, local filter for Japanese danmaku and replies. Start with `nicofilter serve`."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if context.invoked_subcommand != "train":
        # Our matrices are small: more threads would only spin.
        for variable in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
            os.environ.setdefault(variable, "1")


for command in (
    daemon.serve,
    daemon.pair,
    daemon.extension,
    daemon.clients,
    files.filter_file,
    doctor.doctor,
    service.service,
    clicks.hide_similar,
    clicks.keep,
    clicks.clicks,
    clicks.undo,
    rules.rules,
    follows.follows,
    review.log,
    review.stats,
    review.settings,
    backup.export,
    backup.restore,
    backup.erase,
    train.train,
):
    main.add_command(command)
