"""Commands that start the daemon at login."""

import time
from pathlib import Path

import click

from nicofilter.cli.daemon import serve
from nicofilter.cli.shared import printable
from nicofilter.errors import NicofilterError

_PATIENCE_S = 60


def _wait_for_daemon(folder: Path, earlier: int | None) -> int:
    """Returns its port, or raises with its last words."""
    from nicofilter.background import LOG, background_process
    from nicofilter.running import running_port

    started, deadline = False, time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:
        alive = background_process(folder) not in (None, earlier)
        if alive and (port := running_port(folder)):
            return port
        if started and not alive:
            break
        started = alive
        time.sleep(0.1)
    log = folder / LOG
    said = log.read_text("utf-8", "replace").splitlines()[-1:] if log.exists() else []
    raise NicofilterError(
        f"It is installed, but has not started. {''.join(said)} Then run `nicofilter service install` again."
    )


@click.group()
def service() -> None:
    """Start the daemon at login, or stop doing so."""


@service.command(params=list(serve.params))
def install(port: int, model: Path | None, device: str) -> None:
    """Start the daemon now and at each login, with these options."""
    from nicofilter.autostart import Launch, login_item
    from nicofilter.background import LOG, background_process
    from nicofilter.home import home
    from nicofilter.model.bundle import Model
    from nicofilter.running import running_port

    folder = home()
    Model(model, device)
    earlier = background_process(folder)
    if running_port(folder) and not earlier:
        raise NicofilterError("`nicofilter serve` is running. Stop it with Ctrl+C, then run this again.")
    arguments = ["--port", str(port)]
    arguments += ["--model", str(model.absolute())] if model else []
    arguments += ["--device", device] if device != "auto" else []
    login_item(folder).install(Launch(folder, arguments))
    port = _wait_for_daemon(folder, earlier)
    click.echo(f"nicofilter is running on port {port}, and will start at each login.")
    click.echo(printable(f"Its messages go to {folder / LOG}. `nicofilter service uninstall` undoes this."))


@service.command()
def uninstall() -> None:
    """Stop the daemon, and no longer start it at login."""
    from nicofilter.autostart import login_item
    from nicofilter.home import home

    item = login_item(home())
    if not item.installed():
        click.echo("nicofilter is not set to start at login.")
        return
    item.uninstall()
    click.echo("nicofilter will no longer start at login. What you taught it is kept.")
