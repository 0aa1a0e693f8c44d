"""The exercise checker, each lesson's exercises, and the learner's progress.

Learners keep their copies of the lessons, so an exercise's name and question never change.
"""

from dataclasses import replace
from difflib import get_close_matches

from ..core.errors import LayoutError, quoted
from ..core.typed import read_int
from .checker import Exercise
from .dice import Dice
from .exercises import EXERCISES


def exercise(name: str, variant: int | None = None) -> Exercise:
    """One of the course's exercises, with ``check(answer)``, ``hint()`` and ``solution()``.

    Display it or print it to read its question. An answer may be a value, or typed text.

    :param variant: Any whole number gives a question of the same kind, for practice. The same
        number always gives the same question.

    >>> import layoutviz as lv
    >>> lv.exercise("start-strides").check((2, 1)).correct
    True
    >>> lv.exercise("puzzle-transpose", variant=7).check("x.T").correct
    True
    """
    known = str(name).strip().lower().replace("_", "-")
    if known not in EXERCISES:
        [nearest] = get_close_matches(known[:100], EXERCISES, 1, 0)
        raise LayoutError(f"There is no exercise {quoted(name)}. Did you mean {nearest!r}?")
    number = None if variant is None else read_int(variant, "variant")
    dice = Dice(None if number is None else f"{known} {number}")
    made = EXERCISES[known](dice)
    while number is not None and not made._tells_mistakes_apart():
        made = EXERCISES[known](dice)
    return replace(made, name=known, _variant=number, _has_variants=dice.is_used)
