"""mico's backup: rules in its own small language, and the ones that its buttons added.

Version 3 had a text field for each target, and `@v`. Version 5 renamed include, exclude and disable to
enable-if, disable-if and remove.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from nicofilter import limits
from nicofilter.decoding import shaped
from nicofilter.importers.found import Found
from nicofilter.profile import RuleKind

_KINDS: dict[str, RuleKind] = {
    "comment-body": "word",
    "comment-user-id": "author",
    "comment-commands": "command",
}
_VIDEO_TARGETS = ("video-id", "video-owner-id", "video-owner-name", "video-title")
_SCOPES = {"tags": "tags", "video-ids": "videos", "user-ids": "uploaders", "series-ids": None}
_SCOPE_DIRECTIVE = re.compile(f"(include|enable-if|exclude|disable-if)-({'|'.join(_SCOPES)})")
_STRIPPING = ("disable", "remove")
_PLAIN_DIRECTIVES = {*_KINDS, *_VIDEO_TARGETS, *_STRIPPING, "strict"}
_FOR_ONE_RULE = {"s": "strict", "v": "include-video-ids"}
_SETTINGS_OF_OURS = {"enableEasyCommentFilter": "hide_easy", "ignoreByNicoru": "spare_likes"}
_RENAMED_IN_4 = {
    "isEasyCommentHidden": "enableEasyCommentFilter",
    "isIgnoreByNicoru": "ignoreByNicoru",
    "isScoreFilterEnabled": "enableScoreFilter",
    "scoreFilterCount": "scoreFilterThreshold",
}
_REGEX = re.compile(r"/(.*)/([a-z]*)")
_DEEPEST_NESTING = 100


_Scopes = dict[str, list[list[str]]]


class _AutoRule(msgspec.Struct):
    pattern: str
    target: dict[str, bool] = {}
    include: _Scopes = {}
    enable: _Scopes = {}
    exclude: _Scopes = {}
    disable: _Scopes | bool = False
    remove: bool = False
    strict: bool = False


class _Settings(msgspec.Struct, rename="camel"):
    manual_filter: str = ""
    auto_filter: list[_AutoRule] = []
    enable_score_filter: bool = False
    score_filter_threshold: int = -4800
    ng_word: str = ""
    ng_user_id: str = ""
    ng_command: str = ""


@dataclass
class _Context:
    """What the directives above a rule say about it."""

    targets: set[str] = field(default_factory=set)
    include: _Scopes = field(default_factory=dict)
    """Any one kind must hold, by all of its lines, by any one name on each."""
    strict: bool = False
    obstacle: str | None = None
    """Why a rule here can't be carried over."""

    def take(self, name: str, arguments: list[str]) -> None:
        scope = _SCOPE_DIRECTIVE.fullmatch(name)
        if name in _KINDS or name in _VIDEO_TARGETS:
            self.targets.add(name)
        elif name == "strict":
            self.strict = True
        elif name in _STRIPPING:
            self.obstacle = "It strips a command, and nicofilter only hides or shows whole comments."
        elif scope and scope[1] in ("include", "enable-if"):
            self.include.setdefault(scope[2], []).append([argument.lower() for argument in arguments])
        elif scope:
            self.obstacle = "It excludes some pages, and would hide more here without that."
        else:
            self.obstacle = f"It is under @{name}, which is unknown and may narrow it."


def _scopes(entry: str, context: _Context, found: Found) -> list[dict[str, list[str]]]:
    """mico's kinds of scope are alternatives, and ours all have to hold: each becomes a rule of its own."""
    if not context.include:
        return [{}]
    scopes = []
    for kind, lines in context.include.items():
        names = sorted(set(lines[0]).intersection(*lines[1:]))
        if (ours := _SCOPES[kind]) is None:
            found.skip(entry, "Rules can't be limited to a series.")
        elif kind == "tags" and len(lines) > 1:
            found.skip(entry, "Rules can't require several tags at once.")
        elif not names:
            found.skip(entry, "Its scope holds no page.")
        else:
            scopes.append({ours: names})
    return scopes


def _add(entry: str, pattern: str, flags: str | None, context: _Context, found: Found) -> None:
    """`flags` is `None` for a literal pattern."""
    if context.obstacle or not context.targets:
        found.skip(entry, context.obstacle or "It has no target, so it did nothing in mico.")
        return
    for target in sorted(context.targets):
        if target in _VIDEO_TARGETS:
            found.skip(entry, "It hides videos, and nicofilter hides comments.")
        elif flags is not None and target != "comment-body":
            found.skip(entry, "A regex can only match a comment's text.")
        else:
            kind: RuleKind = _KINDS[target] if flags is None else "regex"
            for scope in _scopes(entry, context, found):
                found.add(entry, kind, pattern, flags or "", hide_author=context.strict, **scope)


def _read_manual(name: str, text: str, outermost: list[str], found: Found) -> None:
    stack: list[list[str]] = []
    once: list[list[str]] = []
    for number, line in enumerate(text.replace("\r\n", "\n").split("\n"), 1):
        entry = f"{name}, line {number}: {line}"
        if not line or line.startswith("#"):
            continue
        if not line.startswith("@"):
            context = _Context(set(outermost))
            for directive, *arguments in stack + once:
                context.take(directive, arguments)
            once = []
            regex = _REGEX.fullmatch(line)
            _add(entry, regex[1] if regex else line, regex[2] if regex else None, context, found)
            continue
        directive, *arguments = line[1:].split() or [""]
        if directive == "end":
            stack = stack[:-1]
        elif directive in _FOR_ONE_RULE:
            once.append([_FOR_ONE_RULE[directive], *arguments])
        elif arguments or directive in _PLAIN_DIRECTIVES or _SCOPE_DIRECTIVE.fullmatch(directive):
            stack.append([directive, *arguments])
        else:
            found.skip(entry, "This directive is unknown.")
        limits.at_most(_DEEPEST_NESTING, len(stack + once), f"directives without an @end in {name}")


def _kebab(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", name)


def _read_auto(rule: _AutoRule, found: Found) -> None:
    context = _Context()
    switches = {"strict": rule.strict, "remove": rule.remove or rule.disable is True}
    for name, on in (rule.target | switches).items():
        if on:
            context.take(_kebab(name), [])
    excluded = rule.disable if isinstance(rule.disable, dict) else rule.exclude
    for prefix, scopes in ("include", rule.enable or rule.include), ("exclude", excluded):
        for kind, lines in scopes.items():
            for line in lines:
                context.take(f"{prefix}-{_kebab(kind)}", line)
    _add(f"autoFilter: {rule.pattern}", rule.pattern, None, context, found)


def read(document: Any, found: Found) -> None:
    document = shaped(document, dict[str, Any], "a mico backup")
    document = {new: document[old] for old, new in _RENAMED_IN_4.items() if old in document} | document
    settings = shaped(document, _Settings, "a mico backup")
    # mico keeps the fields of version 3 after it has moved their rules.
    if "manualFilter" in document:
        _read_manual("manualFilter", settings.manual_filter, [], found)
    else:
        _read_manual("ngWord", settings.ng_word, ["comment-body"], found)
        _read_manual("ngUserId", settings.ng_user_id, ["comment-user-id"], found)
        _read_manual("ngCommand", settings.ng_command, ["comment-commands"], found)
    for rule in settings.auto_filter:
        _read_auto(rule, found)
    if settings.enable_score_filter:
        found.add("scoreFilterThreshold", "score", str(settings.score_filter_threshold))
    for theirs, ours in _SETTINGS_OF_OURS.items():
        if document.get(theirs):
            found.skip(theirs, f"It is a setting here: `{ours}`.")
