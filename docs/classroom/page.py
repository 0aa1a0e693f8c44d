"""One HTML file that carries its own styles and scripts."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from pygments.formatters import HtmlFormatter

from layoutviz.draw.page import source

HERE = Path(__file__).parent


def document(title: str, body: str, style: str, scripts: Sequence[str] = ()) -> str:
    """`style` and `scripts` are paths from this folder. The pictures' hover.js comes first."""
    css = [HtmlFormatter(style="xcode").get_style_defs(".code"), *map(_read, ["page.css", style])]
    code = [source("draw", "hover.js"), *map(_read, scripts)]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<style>{"".join(css)}</style></head>
<body>{body}{"".join(f"<script>{text}</script>" for text in code)}</body></html>"""


def title_of(html: str) -> str:
    """The title of a page that `document` wrote, as HTML."""
    return html.partition("<title>")[2].partition("</title>")[0]


def _read(name: str) -> str:
    return (HERE / name).read_text("utf-8")
