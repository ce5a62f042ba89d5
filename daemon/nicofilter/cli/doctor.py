"""The command that finds out why nothing is being filtered."""

import sys
from pathlib import Path

import click

from nicofilter.cli.daemon import serve
from nicofilter.cli.shared import json_option, print_json, print_table


@click.command(params=list(serve.params))
@json_option
def doctor(port: int, model: Path | None, device: str, as_json: bool) -> None:
    """Check the set-up, and say how to mend it.

    Pass the options that you pass to `serve`. The exit status is 1 if there is a problem.
    """
    from nicofilter.checkup import Checkup
    from nicofilter.home import home

    findings = list(Checkup(home(), port, model, device).findings())
    if as_json:
        print_json(finding._asdict() for finding in findings)
    else:
        print_table(("CHECK", "STATUS", ""), findings, "")
    sys.exit(1 if any(finding.status == "problem" for finding in findings) else 0)
