"""The common form of every answer: the verdict, then the fix, then the evidence."""

from typing import Any, NamedTuple

from . import page


class Code(NamedTuple):
    """A part of a report that keeps its spacing: code, or a table."""

    text: str


class Report:
    """Prints as short text in a terminal. In a notebook it adds a picture."""

    def _parts(self) -> list[str | Code]:
        """The verdict, and then the other paragraphs."""
        raise NotImplementedError

    def _picture(self) -> Any:
        return None

    def __repr__(self) -> str:
        return "\n".join(
            "\n".join(f"    {line}".rstrip() for line in part.text.splitlines())
            if isinstance(part, Code)
            else part
            for part in self._parts()
        )

    def _html(self) -> str:
        html = ""
        for part in self._parts():
            if isinstance(part, Code):
                html += page.preformatted(part.text)
            else:
                text = page.prose(part) if html else f"<strong>{page.prose(part)}</strong>"
                html += f'<p style="margin:0.4em 0">{text}</p>'
        picture = self._picture()
        # The classes keep MathJax from reading a user's dollar signs as mathematics.
        return (
            '<div class="lv-report tex2jax_ignore mathjax_ignore">'
            f"{html}{picture._html() if picture else ''}</div>"
        )

    def _repr_html_(self) -> str:
        return page.for_notebook(self._html())


def table(rows: list[list[str]]) -> Code:
    """Columns padded to line up."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return Code("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
