"""The command that filters a saved file."""

import re
import sys
from collections import Counter
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nicofilter.cli.shared import (
    SITE,
    TEXT,
    encoding_option,
    json_line,
    json_option,
    model_option,
    print_table,
    printable,
)
from nicofilter.cli.streams import PIPE, Source, check_output, read_source, write_output

if TYPE_CHECKING:
    from nicofilter.core import Page, Verdict
    from nicofilter.filter import Filter
    from nicofilter.formats.document import Document

_VIDEO_ID = re.compile(r"(?<![A-Za-z\d])((?:sm|so|nm)\d+|BV[A-Za-z\d]{10})(?![A-Za-z\d])")
_MOST_PROBLEMS = 10
_MOST_ROWS = 200


def _warn(message: str) -> None:
    click.echo(printable(message), err=True)


def _read(file: Path, encoding: str, format_: str | None) -> tuple["Document", Source]:
    from nicofilter.formats import read_comments

    text, source = read_source(file, encoding)
    document = read_comments(text, source.name, format_)
    for problem in document.problems[:_MOST_PROBLEMS]:
        _warn(f"{source.name}: {problem}.")
    if document.problems:
        _warn(f"Entries or values that were not read, and stay as they are: {len(document.problems):,}.")
    return document, source


def _page(document: "Document", file: Path, given: dict[str, Any]) -> "Page":
    """The options' word stands, then the file's, then its name's."""
    from msgspec.structs import replace

    from nicofilter.genres import genres_named

    if given["genre"] and not genres_named([given["genre"]]):
        _warn(f"Ignoring --genre {given['genre']}: it is not a genre such as anime, game, music or cooking.")
    named = _VIDEO_ID.search(file.name)
    page = replace(document.page, id=document.page.id or (named[1] if named else "file"))
    return replace(page, **{field: value for field, value in given.items() if value})


def _viewers_filter(bundle: Path | None, site: str) -> "Filter":
    """What the daemon would judge with. Nothing of the file is stored."""
    from nicofilter.commenters import Commenters
    from nicofilter.filter import Filter
    from nicofilter.model.bundle import Model
    from nicofilter.store import Store

    model = Model(bundle)
    with Store() as store:
        commenters = Commenters(model.manifest.kinds, store.history.read(model.manifest.kinds))
        if site in store.follows.sites():
            commenters.follows = store.follows.vectors()
        profile = store.profile()
    if not profile.settings.on(site).enabled:
        _warn(f"Filtering is switched off on {site}, so nothing is hidden. See `nicofilter settings`.")
    return Filter(model, profile, commenters)


def _with_text(verdict: "Verdict", text: str) -> bytes:
    import msgspec

    return json_line({"id": verdict.id, "text": text, **msgspec.to_builtins(verdict)})


def _time(at_ms: int | None) -> str:
    return "" if at_ms is None else "{}:{:02}".format(*divmod(max(at_ms, 0) // 1000, 60))


def _summarise(document: "Document", hidden: dict[int, "Verdict"]) -> None:
    comments = document.comments
    listed = [(comments[position], hidden[position]) for position in sorted(hidden)[:_MOST_ROWS]]
    rows = (
        (_time(c.at_ms), f"{verdict.reason} {verdict.cause or ''}", c.text[:200]) for c, verdict in listed
    )
    if listed:
        print_table(("TIME", "WHY", "TEXT"), rows, "")
        more = len(hidden) - len(listed)
        click.echo(f"... and {more:,} more, which --json lists.\n" if more else "")
    counts = Counter(verdict.reason for verdict in hidden.values())
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    share = f" ({len(hidden) / len(comments):.1%}): {reasons}" if hidden else ""
    click.echo(f"Read {len(comments):,} comments as {document.kind}. Hid {len(hidden):,}{share}.")


@click.command("filter")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--title", type=TEXT, help="The video's title, which helps to tell what is on topic.")
@click.option("--genre", type=TEXT, help="Its genre: anime, game, cooking... or the site's own key.")
@click.option("--tag", "tags", type=TEXT, multiple=True, help="One of its tags. Can be repeated.")
@click.option("--site", type=SITE, help="Whose settings and rules apply, if not the format's site.")
@click.option("--page", "id", type=TEXT, metavar="ID", help="The video's id, if the file's name lacks it.")
@click.option("--uploader", type=TEXT, metavar="ID", help="The uploader's id.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["json", "jsonl", "xml", "csv", "text"], case_sensitive=False),
    help="The file's format, if its name and its start mislead.",
)
@encoding_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write the file again, in the same format, without the hidden comments.",
)
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
@model_option
@json_option
def filter_file(
    file: Path,
    format_: str | None,
    encoding: str,
    output: Path | None,
    force: bool,
    model: Path | None,
    as_json: bool,
    **about: Any,
) -> None:
    """Filter a file of comments (- is standard input).

    It reads nvcomment JSON, yt-dlp's JSON, Niconico and Bilibili XML, JSON Lines, CSV with a `text` column,
    and plain text with a comment a line.
    """
    from nicofilter.cli.parts import judge_in_parts

    if output == PIPE and as_json:
        raise click.UsageError("--json and `-o -` can't share standard output.")
    if output:
        check_output(output, force, file)
    document, source = _read(file, encoding, format_)
    page, comments = _page(document, file, about), document.comments
    hidden, encoded = {}, [b""] * len(comments)
    for position, verdict in judge_in_parts(_viewers_filter(model, page.site), page, comments, as_json):
        if verdict.hide:
            hidden[position] = verdict
        if as_json:
            encoded[position] = _with_text(verdict, comments[position].text)

    if output:
        write_output(output, source.saved_alike(document.without(hidden.keys())))
    if as_json:
        sys.stdout.buffer.writelines(encoded)
        return
    with redirect_stdout(sys.stderr) if output == PIPE else nullcontext():
        _summarise(document, hidden)
        if output and output != PIPE:
            click.echo(printable(f"Wrote the other {len(comments) - len(hidden):,} to {output}."))
