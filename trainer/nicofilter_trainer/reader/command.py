"""The `nicofilter train personal` command. It loads torch only to train."""

from pathlib import Path

import click

from nicofilter.cli.shared import changing, model_option


@click.command()
@model_option
@click.option("--forget", is_flag=True, help="Go back to the bundle's own reader network.")
def personal(model: Path | None, forget: bool) -> None:
    """Tune the reader network on your clicks, and keep it only if it is better."""
    with changing() as store:
        if forget:
            store.forget_personal()
            click.echo("The bundle's own reader network is in use.")
            return
        from nicofilter.model.bundle import Model
        from nicofilter.model.reader import fingerprint
        from nicofilter_trainer.reader.personal import fine_tune

        loaded = Model(model, "cpu")
        outcome = fine_tune(loaded, store.profile().clicks)
        click.echo(
            f"Learnt from {outcome.learnt_from} clicks. The latest {outcome.held_back} were held back, and "
            f"their ranking went from {outcome.before:.3f} to {outcome.after:.3f} (1 is best)."
        )
        if outcome.network:
            store.save_personal(fingerprint(loaded.manifest), outcome.network)
        click.echo("Adopted." if outcome.network else "That is not clearly better, so nothing has changed.")
