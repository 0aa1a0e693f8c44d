"""`explain`: what an error message says about a layout.

text.py finds wordings in pasted text, and messages/ pairs each wording with its answer.
Where the answer depends on the numbers, sizes.py, strides.py, axes.py or blas.py works it out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ...draw import Code, Picture, Report
from .answer import Answer
from .messages import MESSAGES
from .text import Text, text_of

_UNKNOWN = "This is not a layout error that I know, so I make no guess."


@dataclass(frozen=True, repr=False)
class Explanation(Report):
    """What `explain` gives. If no message was recognised, every text is empty."""

    found: bool
    cause: str = ""
    fix: str = ""
    code: str = ""  #: The fix for an array called ``x``, where one line can do it.
    lesson: str = ""  #: A notebook's name, such as ``"03_views_and_copies"``.
    _evidence: tuple[str | Code, ...] = ()
    _draw: Callable[[], Picture] | None = None

    def _parts(self) -> list[str | Code]:
        if not self.found:
            return [_UNKNOWN, "If your values look scrambled, try `lv.diagnose` or `lv.recover`."]
        code = [Code(self.code)] if self.code else []
        return [self.cause, self.fix, *code, *self._evidence, f"Read lesson `{self.lesson}`."]

    def _picture(self) -> Picture | None:
        return self._draw() if self._draw else None


def explain(error: Any) -> Explanation:
    """The cause of a layout error, its fix, and the lesson to read.

    :param error: An exception, a warning, or up to 500,000 characters of pasted text, with or
        without a traceback. Of several known messages, the last is explained.

    >>> why = lv.explain("ValueError: cannot reshape array of size 65 into shape (7,9)")
    >>> why.found, why.code, why.lesson
    (True, 'x[1:-1].reshape(7, 9)', '11_binary_files')
    >>> lv.explain(KeyError("stride")).found
    False
    """
    text = Text(text_of(error))
    known = sorted(_known(text), key=lambda found: found[0])
    if not known:
        return Explanation(False)
    span, answer = known.pop()
    evidence: list[str | Code] = [
        *answer.notes,
        "The message that I explained:",
        Code(text.quote(span)),
    ]
    if known:
        others = "\n".join(text.quote(other) for other, _ in known)
        evidence += ["I also know these. Pass one alone to have it explained:", Code(others)]
    if later := text.error_after(span):
        evidence.append(f"A later {later} follows. It is not a layout error that I know.")
    return Explanation(
        True, answer.cause, answer.fix, answer.code, answer.lesson, tuple(evidence), answer.draw
    )


def _known(text: Text) -> Iterator[tuple[tuple[int, int], Answer]]:
    """For each wording, the last place where it has an answer."""
    for wording, reply in MESSAGES.items():
        for match in reversed(text.find(wording)):
            if answer := reply(match) if callable(reply) else reply:
                yield match.span(), answer
                break
