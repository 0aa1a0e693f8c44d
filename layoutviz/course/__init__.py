"""The exercise checker, each lesson's exercises, and the learner's progress.

Learners keep their copies of the lessons, so an exercise's name and question never change.
"""

from contextlib import suppress
from difflib import get_close_matches

from ..core.errors import LayoutError, quoted
from ..core.typed import plain_text, read_int
from .checker import Exercise, Variant, named, tells_mistakes_apart
from .defining import DEFINED, define_exercise
from .dice import Dice
from .exercises import EXERCISES
from .practice import keep_progress
from .saved import standard_name

__all__ = ["EXERCISES", "define_exercise", "exercise"]


def exercise(name: str, variant: int | str | None = None) -> Exercise:
    """One of the course's exercises, with ``check(answer)``, ``hint()`` and ``solution()``.

    Display it or print it to read its question. An answer may be a value, or typed text.

    :param variant: Any whole number, or a student's name, gives a question of the same kind, for
        practice. The same number or name always gives the same question, in any case and spacing.

    >>> import layoutviz as lv
    >>> lv.exercise("start-strides").check((2, 1)).correct
    True
    >>> lv.exercise("puzzle-transpose", variant="Ada").check("x.T").correct
    True
    """
    known, variant = standard_name(name), _read_variant(variant)
    if variant is not None:
        keep_progress(known)
    if known in DEFINED:
        return DEFINED[known]
    if known not in EXERCISES:
        [nearest] = get_close_matches(known[:100], [*EXERCISES, *DEFINED], 1, 0)
        raise LayoutError(f"There is no exercise {quoted(name)}. Did you mean {nearest!r}?")
    dice = Dice(None if variant is None else f"{known} {str(variant).casefold()}")
    made = EXERCISES[known](dice)
    while variant is not None and not tells_mistakes_apart(made):
        made = EXERCISES[known](dice)
    return named(made, known, variant, has_variants=dice.is_used)


def _read_variant(variant: object) -> Variant:
    """A whole number, also as text, or else a name with single spaces."""
    if not isinstance(variant, str):
        return None if variant is None else read_int(variant, "variant")
    with suppress(LayoutError):
        return read_int(variant, "variant")
    if student := " ".join(plain_text(variant, "variant").split()):
        return student
    raise LayoutError('variant is empty. Give a whole number, or your name, as in variant="Ada".')
