"""The errors that bad input raises."""

import reprlib


class LayoutError(ValueError):
    """Bad input. The message gives the input, the cause and the fix."""


class CopyNeeded(LayoutError):
    """No strides can describe the result, so a real library would have to copy."""


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 90
_SHORT.maxtuple = _SHORT.maxlist = 12


def quoted(value: object) -> str:
    """The user's input as it goes in a message, cut short if it is long."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # Python will not print an int of thousands of digits.
        return "<a huge number>"
