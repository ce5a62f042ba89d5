"""How much nicofilter takes. `docs/protocol.md` states each of these."""

from nicofilter.errors import TooLargeError

MESSAGE_BYTES = 32 * 2**20
GREETING_BYTES = 4096
COMMENTS = 100_000
TEXT_CHARACTERS = 10_000
NAME_CHARACTERS = 1000
PAGE_TAGS = 200
PATTERN_CHARACTERS = 2000
CLICKS = 20_000
RULES = 200_000
REGEX_RULES = 2000
FOLLOWS = 5_000_000
FILE_BYTES = 256 * 2**20


def at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"Too many {what}: {count:,}, and the limit is {limit:,}.")
