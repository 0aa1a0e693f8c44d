"""The exercise checker, and each lesson's exercises.

Learners keep their copies of the lessons, so an exercise's name and question never change.
"""

from difflib import get_close_matches

from ..core.errors import LayoutError, quoted
from . import cost, ftorch, hunts, libraries, strides, views
from .checker import Exercise

EXERCISES = {
    entry.name: entry
    for module in (strides, views, ftorch, libraries, cost, hunts)
    for entry in module.EXERCISES
}


def exercise(name: str) -> Exercise:
    """One of the course's exercises, with ``check(answer)``, ``hint()`` and ``solution()``."""
    if name not in EXERCISES:
        [nearest] = get_close_matches(str(name), EXERCISES, 1, 0)
        raise LayoutError(f"There is no exercise {quoted(name)}. Did you mean {nearest!r}?")
    return EXERCISES[name]
