"""Commands that show what was hidden, and turn the dials."""

from typing import TYPE_CHECKING, Any, get_args

import click

from nicofilter.cli.shared import (
    SITE,
    TEXT,
    changing,
    json_option,
    listing_options,
    print_json,
    print_table,
    when,
)

if TYPE_CHECKING:
    from nicofilter.store.hides import Hide

_WORDS = {"on": True, "true": True, "off": False, "false": False, "default": None, "none": None, "null": None}


def _why(hide: "Hide") -> str:
    if hide.click:
        return (
            f"similar to 「{hide.click.text[:20]}」 (click {hide.click.id}, {when(hide.click.created)[:10]})"
        )
    if hide.rule:
        return f"{hide.reason}: 「{hide.rule.pattern[:20]}」 (rule {hide.rule.id})"
    return f"{hide.reason} (since undone)" if hide.cause else str(hide.reason)


@click.command()
@listing_options
def log(query: str, limit: int, as_json: bool) -> None:
    """List what was hidden and why, newest first."""
    with changing() as store:
        store.expire()
        hides = store.log(query, limit)
    if as_json:
        print_json(hides)
        return
    rows = ((when(hide.at), hide.page[:24], _why(hide), hide.comment.text) for hide in hides)
    print_table(("WHEN", "PAGE", "WHY", "TEXT"), rows, "No hides.")
    if hides:
        click.echo(
            "\nTo show one again: `nicofilter keep TEXT`, `undo CLICK` or `rules remove RULE`.", err=True
        )


@click.command()
@json_option
def stats(as_json: bool) -> None:
    """Count the hides of each day, by reason."""
    from nicofilter.core import Reason
    from nicofilter.store import Store

    with Store() as store:
        days = store.hides.days()
    if as_json:
        print_json(days)
        return
    reasons = get_args(Reason)
    most = max((sum(day.counts.values()) for day in days), default=1)
    rows = (
        (
            day.day,
            *(day.counts.get(reason, 0) for reason in reasons),
            "#" * round(20 * sum(day.counts.values()) / most),
        )
        for day in days
    )
    print_table(("DAY", *map(str.upper, reasons), ""), rows, "No hides.")


def _parse(assignment: str, names: tuple[str, ...]) -> tuple[str, Any]:
    name, equals, word = assignment.lower().partition("=")
    name = name.replace("-", "_")
    if not equals or name not in names:
        raise click.UsageError(f"Write NAME=VALUE, where NAME is one of: {', '.join(names)}.")
    if word == "off" and name not in ("enabled", "hide_easy", "thin_floods", "save_threads"):
        return name, 0 if name in ("toxicity", "off_topic") else None
    if word in _WORDS:
        return name, _WORDS[word]
    try:
        return name, int(word) if word.isdecimal() else float(word)
    except ValueError:
        raise click.UsageError(f"The value of {name} is a number, on, off or default.") from None


def _shown(value: object) -> object:
    return "on" if value is True else "off" if value is False or value is None else value


@click.command()
@click.argument("assignments", metavar="[NAME=VALUE]...", type=TEXT, nargs=-1)
@click.option("--site", type=SITE, help="Change them for this site only.")
@json_option
def settings(assignments: tuple[str, ...], site: str | None, as_json: bool) -> None:
    """Show or change the settings.

    For example: nicofilter settings toxicity=4 thin_floods=on
    """
    import msgspec

    from nicofilter.profile import Settings, SiteSettings

    names = tuple(name for name in (SiteSettings if site else Settings).__struct_fields__ if name != "sites")
    patch = dict(_parse(assignment, names) for assignment in assignments)
    with changing() as store:
        current = (
            store.change_settings({"sites": {site: patch}} if site else patch) if patch else store.settings()
        )
    if as_json:
        print_json([current])
        return
    general = msgspec.to_builtins(current)
    scopes = general.pop("sites")
    rows = [(name, _shown(value), "") for name, value in general.items()]
    rows += [(name, _shown(value), where) for where, own in scopes.items() for name, value in own.items()]
    print_table(("NAME", "VALUE", "ONLY ON"), rows, "")
