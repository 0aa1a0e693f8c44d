"""Whatever an explorer's function prints, returns or raises, as HTML."""

from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from ..core.arrays import is_array
from ..core.errors import LayoutError
from ..core.layout import Layout
from ..draw import page
from ..draw.picture import show


def render(function: Callable[..., Any], values: dict[str, Any]) -> str:
    printed = StringIO()
    try:
        with redirect_stdout(printed):
            html = _html(function(**values))
    except LayoutError as error:
        html = _notice("lv-refusal", str(error))
    except Exception as error:  # A learner's slip must not stop the controls from working.
        html = _notice("lv-error", f"{type(error).__name__}: {error}")
    text = printed.getvalue().rstrip()
    return page.preformatted(text) + html if text else html


def _html(result: Any) -> str:
    if result is None:
        return ""
    if isinstance(result, tuple | list):
        return "".join(map(_html, result))
    if isinstance(result, Layout) or is_array(result) or hasattr(result, "_tiled"):
        result = show(result)
    if hasattr(result, "_html"):
        return result._html()
    if hasattr(result, "savefig"):
        from ..draw.figure import figure_html

        return figure_html(result)
    return page.preformatted(str(result))


def _notice(kind: str, text: str) -> str:
    style = "margin:0.5em 0;padding:0.4em 0.8em;border-left:3px solid #e5484d"
    return f'<p class="{kind}" role="alert" style="{style}">{page.prose(text)}</p>'
