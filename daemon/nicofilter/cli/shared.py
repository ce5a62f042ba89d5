"""Options and output that several commands share."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from nicofilter.store import Store

SITES = ("niconico", "nicolive", "x", "yahoo", "youtube", "bluesky", "bilibili")
SITE = click.Choice(SITES, case_sensitive=False)
ID = click.IntRange(1, 2**53)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A bundle to use instead of the default one.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
encoding_option = click.option("--encoding", default="utf-8-sig", help="The file's encoding, if not UTF-8.")


class _Text(click.ParamType):
    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            value.encode()
        except UnicodeEncodeError:
            self.fail("it is not valid text in this terminal's encoding.", param, ctx)
        return value


TEXT = _Text()


def listing_options(command: Callable[..., None]) -> Callable[..., None]:
    limit = click.option("--limit", type=ID, default=50, show_default=True, help="List at most this many.")
    return click.argument("query", type=TEXT, default="")(limit(json_option(command)))


@contextmanager
def changing() -> Iterator["Store"]:
    """Open the store, and afterwards tell a running daemon, so that open pages follow at once."""
    from nicofilter.running import wake_daemon
    from nicofilter.store import Store

    with Store() as store:
        yield store
    wake_daemon(store.folder)


def printable(text: str) -> str:
    """Comments are untrusted: keep them from moving the cursor or reordering the line."""
    return _CONTROLS.sub(" ", text)


def when(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def json_line(entry: Any) -> bytes:
    """UTF-8 whatever the console's encoding. Controls are escaped: some readers end a line at U+2028."""
    import msgspec

    line = _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", msgspec.json.encode(entry).decode())
    return f"{line}\n".encode()


def print_json(entries: Iterable[Any]) -> None:
    click.echo(b"".join(map(json_line, entries)), nl=False)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    """Align the columns. The last one is never padded or cut, so the longest text goes there."""
    from rich.cells import cell_len, set_cell_size

    lines = [header, *([printable(str(cell)) for cell in row] for row in rows)]
    if len(lines) == 1:
        click.echo(if_empty)
        return
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(header) - 1)]
    click.echo("\n".join("  ".join([*map(set_cell_size, line, widths), line[-1]]).rstrip() for line in lines))
