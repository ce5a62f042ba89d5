"""Commands that start the daemon and connect browsers to it."""

from pathlib import Path

import click

from nicofilter.cli.shared import ID, TEXT, changing, json_option, model_option, print_json, print_table, when
from nicofilter.errors import NicofilterError

DEFAULT_PORT = 25252
_HOW_TO_LOAD = {
    "chromium": 'In Chrome or Edge, open chrome://extensions, switch on "Developer mode", '
    'press "Load unpacked" and choose\n     {folder}',
    "firefox": 'In Firefox, open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" '
    "and choose manifest.json in\n     {folder}",
}


def _pairing_step() -> str:
    from nicofilter.store import Store
    from nicofilter.store.clients import CODE_MINUTES

    with Store() as store:
        code = click.style(store.clients.new_code(), bold=True)
    return f"Open the extension's popup and type this code within {CODE_MINUTES} minutes: {code}"


def _welcome(port: int) -> None:
    """Walk a new viewer through setting up, and keep the extension of an old one up to date."""
    from nicofilter.extension import default_folder, is_ours, write_extension
    from nicofilter.store import Store

    with Store() as store:
        first_run = not store.clients.all()
    for browser in _HOW_TO_LOAD:
        folder = default_folder(browser)
        try:
            if is_ours(folder) or (first_run and browser == "chromium"):
                write_extension(folder, browser)
        except (NicofilterError, OSError) as error:
            click.echo(f"The extension was not written. {error}", err=True)
    click.echo(f"nicofilter is listening on ws://127.0.0.1:{port}/ws. Press Ctrl+C to stop it.")
    if first_run:
        click.echo(
            "\nNo browser is paired yet.\n"
            f"  1. {_HOW_TO_LOAD['chromium'].format(folder=default_folder('chromium'))}\n"
            "     For Firefox, run `nicofilter extension --browser firefox`.\n"
            f"  2. {_pairing_step()}\n"
            "     `nicofilter pair` prints a new one."
        )


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes any free port.",
)
@model_option
@click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    show_default=True,
    help="Where a transformer bundle runs.",
)
def serve(port: int, model: Path | None, device: str) -> None:
    """Run the daemon that the extension talks to."""
    from nicofilter.home import home
    from nicofilter.server import app

    app.serve(home(), port, model, device, _welcome)


@click.command()
@click.option("--token", "name", type=TEXT, metavar="NAME", help="Print only a token, for the script NAME.")
def pair(name: str | None) -> None:
    """Print a short-lived code to type into the extension."""
    from nicofilter.home import home
    from nicofilter.running import running_port
    from nicofilter.store import Store

    if name is not None:
        with Store() as store:
            click.echo(store.clients.add(name))
        return
    click.echo(_pairing_step())
    if running_port(home()) is None:
        click.echo("The daemon is not running: start `nicofilter serve` first.", err=True)


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--browser", type=click.Choice(list(_HOW_TO_LOAD)), default="chromium", show_default=True)
def extension(folder: Path | None, browser: str) -> None:
    """Write out the browser extension, and say how to load it."""
    from nicofilter.extension import default_folder, write_extension

    folder = (folder or default_folder(browser)).absolute()
    write_extension(folder, browser)
    click.echo(
        "The extension is written.\n"
        f"  1. {_HOW_TO_LOAD[browser].format(folder=folder)}\n"
        "  2. With `nicofilter serve` running, type the code from `nicofilter pair` into its popup."
    )


@click.group()
def clients() -> None:
    """List or revoke paired browsers and scripts."""


@clients.command("list")
@json_option
def list_clients(as_json: bool) -> None:
    """List what is paired."""
    from nicofilter.store import Store

    with Store() as store:
        paired = store.clients.all()
    if as_json:
        print_json(paired)
    else:
        rows = ((client.id, when(client.created), client.name) for client in paired)
        print_table(("ID", "PAIRED", "NAME"), rows, "Nothing is paired.")


@clients.command()
@click.argument("client", metavar="ID", type=ID)
def revoke(client: int) -> None:
    """Withdraw a client's token, at once."""
    with changing() as store:
        store.clients.revoke(client)
    click.echo(f"Revoked client {client}.")
