"""What every reader gives."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

from nicofilter import limits
from nicofilter.core import Comment, Page

MOST_ENTRIES = 2_000_000


@dataclass
class Document:
    kind: str
    without: Callable[[Set[int]], bytes]
    """The file as UTF-8, less the comments at these positions of `comments`.

    Readers keep bytes and not the text, in which one emoji makes every character take four.
    """
    page: Page = Page("niconico", "")  # noqa: RUF009 (it is frozen)
    """As much as the file says of its video."""
    comments: list[Comment] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """The place and the cause of all that could not be read. `without` leaves that as it is."""

    def add(self, comment: Comment) -> None:
        if comment.id == "":
            comment.id = str(len(self.comments) + 1)
        self.comments.append(comment)
        check_count(len(self.comments))

    def complain(self, place: str, cause: object) -> None:
        self.problems.append(f"{place}: {cause}")
        check_count(len(self.problems))


def check_count(entries: int) -> None:
    limits.at_most(MOST_ENTRIES, entries, "comments in one file")
