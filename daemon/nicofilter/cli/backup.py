"""Commands that export, restore and erase what the viewer taught."""

from pathlib import Path

import click

from nicofilter.cli.shared import INPUT_FILE, changing, encoding_option, read_text
from nicofilter.errors import NicofilterError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export(file: Path | None, force: bool) -> None:
    """Write what you taught to FILE, or print it."""
    from nicofilter import backup
    from nicofilter.home import write_private
    from nicofilter.store import Store

    if file and file.exists() and not (force and file.is_file()):
        raise NicofilterError(f"{file} exists. Choose another name, or pass --force to replace a file.")
    with Store() as store:
        content = backup.export(store).encode()
    if file:
        write_private(file.resolve(), content)
        click.echo(f"Exported to {file}.")
    else:
        click.echo(content, nl=False)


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
