"""Commands that teach by example."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from nicofilter.cli.shared import (
    ID,
    SITE,
    TEXT,
    changing,
    listing_options,
    print_json,
    print_table,
    printable,
    when,
)

if TYPE_CHECKING:
    from nicofilter.profile import Action, Scope, Width

_WIDTH = click.Choice(["narrow", "normal", "wide"])


def _teaching_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--page", type=TEXT, metavar="ID", help="Only on this video or post of the site."),
        click.option("--site", type=SITE, help="Only on this site."),
        click.option("--width", type=_WIDTH, default="normal", show_default=True, help="How far it reaches."),
        click.argument("texts", metavar="TEXT...", type=TEXT, nargs=-1, required=True),
    ):
        command = option(command)
    return command


def _teach(
    action: "Action", texts: tuple[str, ...], width: "Width", site: str | None, page: str | None
) -> None:
    from nicofilter.profile import Click

    if page and not site:
        raise click.UsageError("--page needs --site.")
    scope: Scope = "page" if page else "site" if site else "everywhere"
    with changing() as store, store.db.transaction():
        taught = [
            Click(action=action, text=text, width=width, scope=scope, site=site, page=page) for text in texts
        ]
        ids = [store.clicks.add(each) for each in taught]
    verb = "Keeping" if action == "keep" else "Hiding"
    for id_, text in zip(ids, texts, strict=True):
        click.echo(f"{verb} comments like 「{printable(text)}」. `nicofilter undo {id_}` takes that back.")


@click.command()
@_teaching_options
def hide_similar(**options: Any) -> None:
    """Hide comments like these."""
    _teach("hide_similar", **options)


@click.command()
@_teaching_options
def keep(**options: Any) -> None:
    """Never hide these comments."""
    _teach("keep", **options)


@click.command()
@click.argument("ids", metavar="ID...", type=ID, nargs=-1, required=True)
def undo(ids: tuple[int, ...]) -> None:
    """Take back "hide similar" or "keep" clicks."""
    with changing() as store, store.db.transaction():
        undone = [store.clicks.get(id_) for id_ in ids]
        for each in undone:
            store.clicks.delete(each.id)
    for each in undone:
        click.echo(f"Undid the click on 「{printable(each.text)}」.")


@click.group()
def clicks() -> None:
    """List or edit "hide similar" and "keep" clicks."""


@clicks.command("list")
@listing_options
def list_clicks(query: str, limit: int, as_json: bool) -> None:
    """List the clicks that hold QUERY, newest first."""
    from nicofilter.store import Store

    with Store() as store:
        found = store.clicks.find(query, limit)
    if as_json:
        print_json(found)
        return
    rows = (
        (
            c.id,
            when(c.created),
            c.action,
            c.width,
            {"page": c.page, "site": c.site}.get(c.scope, c.scope),
            c.text,
        )
        for c in found
    )
    print_table(("ID", "WHEN", "ACTION", "WIDTH", "WHERE", "TEXT"), rows, "No clicks.")


@clicks.command()
@click.argument("id_", metavar="ID", type=ID)
@click.option("--text", type=TEXT)
@click.option("--width", type=_WIDTH)
@click.option("--scope", type=click.Choice(["page", "site", "everywhere"]))
def edit(id_: int, text: str | None, width: "Width | None", scope: "Scope | None") -> None:
    """Change a click's text, width or scope."""
    with changing() as store:
        store.clicks.edit(id_, text, width, scope)
    click.echo(f"Saved click {id_}.")
