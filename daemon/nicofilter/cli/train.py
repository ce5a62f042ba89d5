"""Hands `nicofilter train` to the trainer, which no other command loads."""

import click

from nicofilter.errors import NicofilterError


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def train(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Train a model bundle, or run one stage of training."""
    try:
        from nicofilter_trainer.cli import train as trainer

        with trainer.make_context("train", list(arguments), context.parent) as inner:
            trainer.invoke(inner)
    except ModuleNotFoundError as error:
        raise NicofilterError(
            f"Training needs {error.name}, which comes with the extra `nicofilter[train]`. "
            'In a clone of nicofilter, run: pip install ".[train]"'
        ) from error
