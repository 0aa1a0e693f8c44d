"""Check an answer, and say which mistake it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.errors import LayoutError
from ..draw import Code, Picture, Report, page


class Form(NamedTuple):
    """A kind of answer."""

    example: str  # how to write one
    read: Callable[[Any], Any]  # raises LayoutError for anything else
    key: Callable[[Any], Any] = lambda answer: answer  # equal for equivalent answers
    remark: Callable[[Any, Any], str] = lambda answer, right: ""  # on a mistake nobody foresaw
    draw: Callable[[Any, Any], Picture | None] = lambda answer, right: None


@dataclass(frozen=True, repr=False, eq=False)
class Feedback(Report):
    """What an exercise says."""

    correct: bool
    _text: Sequence[str | Code]
    _drawn: Picture | None = None
    _help: Exercise | None = None

    def _parts(self) -> list[str | Code]:
        return list(self._text)

    def _picture(self) -> Picture | None:
        return self._drawn

    def _blocks(self) -> list[page.Displayed]:
        if self._help is None:
            return super()._blocks()
        hint = page.folded("Hint", f"<div>{page.prose(self._help._hint)}</div>")
        solution = page.folded("Solution", self._help.solution()._html())
        return [*super()._blocks(), page.Text(hint + solution)]


class Exercise:
    """A question that a lesson asks."""

    def __init__(
        self,
        name: str,
        form: Form,
        answer: Any,
        *,
        hint: str,
        why: str,
        mistakes: Sequence[tuple[Any, str]],
        spelt: str = "",
        given: Callable[[], Any] = tuple,
    ) -> None:
        self.name, self._form, self._answer, self._mistakes = name, form, answer, mistakes
        self._hint, self._why, self._spelt, self._given = hint, why, spelt or repr(answer), given

    def data(self) -> Any:
        """A fresh copy of the arrays that the question speaks of."""
        return self._given()

    def check(self, answer: Any = ...) -> Feedback:
        """Say whether `answer` is right, or which mistake it is. It never raises."""
        form = self._form
        if answer is ... or answer is None:
            prompt = f"Replace `...` with {form.example}, and run the cell."
            return Feedback(False, ["Not answered yet.", prompt], _help=self)
        try:
            answer, right = form.read(answer), form.read(self._answer)
            key = form.key(answer)
            if key == form.key(right):
                return Feedback(True, ["Correct.", self._why])
            known = (text for wrong, text in self._mistakes if form.key(form.read(wrong)) == key)
            text = next(known, "") or f"{form.remark(answer, right)} {self._hint}".strip()
            return Feedback(False, ["Not yet.", text], form.draw(answer, right), self)
        except LayoutError as error:
            text = f"This question takes {form.example}."
            return Feedback(False, ["That answer does not fit.", str(error), text], _help=self)

    def hint(self) -> Feedback:
        """A nudge."""
        return Feedback(False, ["Hint.", self._hint])

    def solution(self) -> Feedback:
        """A right answer, and the reason for it."""
        return Feedback(False, ["A right answer:", Code(self._spelt), self._why])

    def __repr__(self) -> str:
        return f"<Exercise {self.name!r}: call check(answer), hint() or solution()>"
