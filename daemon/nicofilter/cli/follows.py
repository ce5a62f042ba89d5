"""Commands for the follow graph."""

from pathlib import Path

import click

from nicofilter.cli.shared import INPUT_FILE, SITE, changing, encoding_option
from nicofilter.cli.streams import read_text

_site_option = click.option(
    "--site", type=SITE, default="x", show_default=True, help="Whose accounts they are."
)


@click.group()
def follows() -> None:
    """Import or clear a follow graph."""


@follows.command("import")
@click.argument("file", type=INPUT_FILE)
@_site_option
@encoding_option
def import_follows(file: Path, site: str, encoding: str) -> None:
    """Import an edge list, or following.js from an X archive."""
    from nicofilter.importers.follows import read_follows

    edges = read_follows(read_text(file, encoding))
    with changing() as store:
        store.follows.add(site, edges)
    click.echo(f"Imported {len(edges):,} follows on {site}.")


@follows.command()
@_site_option
def clear(site: str) -> None:
    """Forget one site's follow graph."""
    with changing() as store:
        store.follows.clear(site)
    click.echo(f"Cleared the follows on {site}.")
