"""Commands for rules."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nicofilter.cli.shared import (
    ID,
    INPUT_FILE,
    SITE,
    TEXT,
    changing,
    encoding_option,
    listing_options,
    print_json,
    print_table,
    printable,
)
from nicofilter.cli.streams import read_text

if TYPE_CHECKING:
    from nicofilter.profile import Rule, RuleKind


def _rule_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--tag", "tags", type=TEXT, multiple=True, help="Only on pages with this tag."),
        click.option(
            "--uploader", "uploaders", type=TEXT, multiple=True, help="Only on this uploader id's pages."
        ),
        click.option("--video", "videos", type=TEXT, multiple=True, help="Only on this video or post id."),
        click.option("--site", "sites", type=SITE, multiple=True, help="Only on this site."),
        click.option("--enable/--disable", "enabled", default=None, help="Switch the rule on or off."),
        click.option(
            "--hide-author/--no-hide-author", default=None, help="Hide a match's author on that page."
        ),
        click.option("--allow/--hide", default=None, help="Always show matches, or hide them."),
    ):
        command = option(command)
    return command


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def _save(rule: "Rule") -> None:
    from nicofilter.filter.patterns import check

    check(rule)
    with changing() as store:
        saved = store.rules.save(rule)
    click.echo(f"Saved rule {saved}.")


def _effect(rule: "Rule") -> str:
    if not rule.enabled:
        return "off"
    return "allow" if rule.allow else "hide author" if rule.hide_author else "hide"


def _where(rule: "Rule") -> str:
    scopes = {"site": rule.sites, "video": rule.videos, "uploader": rule.uploaders, "tag": rule.tags}
    return " ".join(f"{name}:{','.join(scope)}" for name, scope in scopes.items() if scope) or "everywhere"


@click.group()
def rules() -> None:
    """Add, list, edit or import rules."""


@rules.command(context_settings={"ignore_unknown_options": True})
@click.argument("kind", type=click.Choice(["word", "regex", "author", "command", "score"]))
@click.argument("pattern", type=TEXT)
@_rule_options
def add(kind: "RuleKind", pattern: str, **options: Any) -> None:
    """Add a rule. Each scope option can be repeated."""
    from nicofilter.profile import Rule

    _save(Rule(kind=kind, pattern=pattern, **_given(options)))


@rules.command()
@click.argument("id_", metavar="ID", type=ID)
@click.option("--pattern", type=TEXT)
@click.option("--everywhere", is_flag=True, help="Clear its scopes first.")
@_rule_options
def edit(id_: int, everywhere: bool, **options: Any) -> None:
    """Change a rule. What is not named stays."""
    from msgspec.structs import replace

    from nicofilter.store import Store

    with Store() as store:
        rule = store.rules.get(id_)
    if everywhere:
        rule = replace(rule, sites=(), videos=(), uploaders=(), tags=())
    _save(replace(rule, **_given(options)))


@rules.command()
@click.argument("ids", metavar="ID...", type=ID, nargs=-1, required=True)
def remove(ids: tuple[int, ...]) -> None:
    """Delete rules."""
    with changing() as store, store.db.transaction():
        removed = [store.rules.get(id_) for id_ in ids]
        for rule in removed:
            store.rules.delete(rule.id)
    for rule in removed:
        click.echo(f"Removed the {rule.kind} rule 「{printable(rule.pattern)}」.")


@rules.command("list")
@listing_options
def list_rules(query: str, limit: int, as_json: bool) -> None:
    """List the rules that hold QUERY, newest first."""
    from nicofilter.store import Store

    with Store() as store:
        found = store.rules.find(query, limit)
    if as_json:
        print_json(found)
    else:
        rows = ((rule.id, rule.kind, _effect(rule), _where(rule), rule.pattern) for rule in found)
        print_table(("ID", "KIND", "EFFECT", "WHERE", "PATTERN"), rows, "No rules.")


@rules.command("import")
@click.argument("file", type=INPUT_FILE)
@encoding_option
def import_rules(file: Path, encoding: str) -> None:
    """Import a mico or ZenzaWatch export, or Niconico's NG list."""
    from nicofilter.importers import read_rules

    found = read_rules(read_text(file, encoding))
    with changing() as store:
        added = store.rules.merge(found.rules)
    click.echo(
        f"Rules added: {added}. Already here: {len(found.rules) - added}. "
        f"Not carried over: {len(found.skipped)}."
    )
    for skipped in found.skipped:
        click.echo(printable(f"  {skipped.entry}: {skipped.why}"))
