"""What is known of commenters: how they have written, and whose company they keep."""

from nicofilter.commenters.directory import Commenters

__all__ = ["Commenters"]
