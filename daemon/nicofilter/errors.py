"""The one exception that reaches users."""


class NicofilterError(Exception):
    """A problem that the user can mend. Its message is one line: the cause, then what to do."""
