"""The exceptions that reach users."""


class NicofilterError(Exception):
    """A problem that the user can mend. Its message is one line: the cause, then what to do."""


class TooLargeError(NicofilterError):
    """Input past one of the stated limits."""


class StorageError(NicofilterError):
    """The state folder could not be read or written. A change that raises this was not made."""
