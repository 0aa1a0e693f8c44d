"""HTML that shows a picture anywhere, and comes alive where scripts run.

An untrusted notebook strips <svg>, <style> and <script>, and keeps <img> and <details>. So a
picture travels as an image, and hover.js swaps it for the same SVG inline.
"""

import re
from base64 import b64encode
from functools import cache
from html import escape, unescape
from importlib.resources import files


@cache
def source(package: str, name: str) -> str:
    """A JavaScript file of the package, without its indentation and comment lines."""
    lines = files(f"layoutviz.{package}").joinpath(name).read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in map(str.strip, lines) if line and not line.startswith("//"))


def image(data: bytes, kind: str, alt: str) -> str:
    return (
        f'<img src="data:image/{kind};base64,{b64encode(data).decode()}" alt="{escape(alt)}" '
        'style="max-width:100%">'
    )


def folded(summary: str, html: str) -> str:
    return f'<details><summary style="cursor:pointer">{summary}</summary>{html}</details>'


def preformatted(text: str) -> str:
    style = "white-space:pre-wrap;word-break:normal;margin:0.4em 0;padding:0.3em 0.8em"
    return f'<pre style="{style};border-left:3px solid #8a939d">{escape(text)}</pre>'


def prose(text: str) -> str:
    """Escaped text, with `backticks` as code."""
    pieces = escape(text).split("`")
    return "".join(f"<code>{piece}</code>" if n % 2 else piece for n, piece in enumerate(pieces))


def for_notebook(html: str) -> str:
    """The HTML with each SVG as an image, and then the script that brings them alive."""
    stills, count = re.subn(
        r'(?s)<svg [^>]*?aria-label="(.*?)".*?</svg>',
        lambda svg: image(svg[0].encode(), "svg+xml", unescape(svg[1])),
        html,
    )
    return stills + script("upgrade(document)") if count else html


def script(code: str) -> str:
    """A script that can call the functions of hover.js."""
    return f"<script>(()=>{{{source('draw', 'hover.js')}\n{code}}})()</script>"


def document(html: str, title: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{escape(title)}</title><body>{for_notebook(html)}</body></html>"
    )
