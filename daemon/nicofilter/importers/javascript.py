"""Rewrites a JavaScript regex for RE2, where the two spell one meaning differently."""

import re

from nicofilter.errors import NicofilterError

# JavaScript's \s takes the ideographic space, and RE2's doesn't.
_SPACES = r"\s\v\p{Z}\x{feff}"
_NOT_SPACES = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}"
    r"\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}"
)
_HEX = "[0-9a-fA-F]"
_ESCAPE = rf"\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|\\u{_HEX}{{4}}|\\[upP]\{{[\w=]+\}}|\\."
_TOKEN = re.compile(rf"{_ESCAPE}|\[(?P<negated>\^?)(?P<members>(?:\\.|[^\]\\])*)\]|\(\?<\w+>", re.DOTALL)
_MEMBER = re.compile(rf"{_ESCAPE}|\[", re.DOTALL)
_SAME_IN_BOTH = "bBdDwWfnrtvx0123456789"


def _escape(token: str, unicode: bool, in_class: bool) -> str:
    letter, rest = token[1], token[2:]
    if letter in "sS":
        members = _SPACES if letter == "s" else _NOT_SPACES
        return members if in_class else f"[{members}]"
    if letter == "u" and rest and not rest.startswith("{"):
        units = bytes.fromhex(token.replace("\\u", ""))
        return rf"\x{{{ord(units.decode('utf-16-be', 'surrogatepass')):x}}}"
    if unicode and letter == "u" and rest:
        return rf"\x{rest}"
    if unicode and letter in "pP" and rest:
        return re.sub(r"\{(Script|sc|General_Category|gc)=", "{", token)
    if letter in "ck123456789" or rest:
        raise NicofilterError(f"The regex uses {token}, which RE2 has no equal of.")
    if letter in _SAME_IN_BOTH or (letter.isascii() and not letter.isalpha()):
        return token
    # JavaScript reads an unknown escape as the character itself.
    return letter


def to_re2(source: str, flags: str) -> str:
    if unknown := set(flags) - set("gimsuv"):
        raise NicofilterError(f"The regex flag {min(unknown)} is not supported.")
    unicode = "u" in flags or "v" in flags

    def member(match: re.Match[str]) -> str:
        return r"\[" if match[0] == "[" else _escape(match[0], unicode, in_class=True)

    def token(match: re.Match[str]) -> str:
        if match[0].startswith("\\"):
            return _escape(match[0], unicode, in_class=False)
        if match[0].startswith("("):
            return "(?:"
        if "v" in flags and re.search(r"\[|--|&&", match["members"]):
            raise NicofilterError("The regex uses set operations, which RE2 has no equal of.")
        if not match["members"]:
            return r"[\x00-\x{10ffff}]" if match["negated"] else r"[^\x00-\x{10ffff}]"
        return f"[{match['negated']}{_MEMBER.sub(member, match['members'])}]"

    inline = "".join(flag for flag in "ims" if flag in flags)
    return (f"(?{inline})" if inline and source else "") + _TOKEN.sub(token, source)
