"""Commands that export, restore and erase what the viewer taught."""

from pathlib import Path

import click

from nicofilter.cli.shared import INPUT_FILE, changing, encoding_option
from nicofilter.cli.streams import PIPE, check_output, read_text, write_output


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(file: Path, force: bool) -> None:
    """Write what you taught to FILE, or print it."""
    from nicofilter import backup
    from nicofilter.store import Store

    with Store() as store:
        check_output(file, force, store.db.path)
        write_output(file, backup.export(store).encode())
    if file != PIPE:
        click.echo(f"Exported to {file}.")


@click.command()
@click.argument("file", type=INPUT_FILE)
@encoding_option
def restore(file: Path, encoding: str) -> None:
    """Take an export's settings, and add its clicks and rules."""
    from nicofilter import backup

    with changing() as store:
        added = backup.restore(store, read_text(file, encoding))
    click.echo(f"Restored the settings. Clicks added: {added.clicks}. Rules added: {added.rules}.")


@click.command()
@click.confirmation_option(
    prompt="Erase your clicks, rules, settings, log and history? This can't be undone."
)
def erase() -> None:
    """Forget everything that you taught and watched."""
    with changing() as store:
        store.erase()
    click.echo("Erased. Browsers stay paired; `nicofilter clients list` shows them.")
