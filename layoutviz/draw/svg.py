"""A scene as SVG. It holds no ids, styles or scripts, so it is safe and the same every time.

interactive/view.js reads this text too, and relies on the order of the attributes.
"""

import html
from functools import lru_cache

from .scene import Scene
from .shapes import CELL_FONT, CELL_HEIGHT, PAPER, TONES, WIDTH, Box, Label, Line

MAX_ZOOM = 1.25  # Narrow pictures have room to be larger.
FONTS = "'DejaVu Sans Mono',Menlo,'Liberation Mono',Consolas,monospace"


def escape(text: str) -> str:
    """Few labels need it, and looking first is quicker."""
    unsafe = "<" in text or ">" in text or "&" in text or '"' in text
    return html.escape(text) if unsafe else text


def to_svg(scene: Scene) -> str:
    width, height = scene.drawing.width, scene.drawing.height
    zoom = max(1, min(MAX_ZOOM, WIDTH / width))
    out = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{round(width * zoom)}" '
        f'height="{round(height * zoom)}" viewBox="0 0 {width} {height}" role="group" '
        f'aria-label="{escape(scene.alt)}" '
        f'font-family="{FONTS}" font-size="{CELL_FONT}" text-anchor="middle">'
        f"<desc>{escape(scene.alt)}</desc>"
        f'<rect class="paper" width="{width}" height="{height}" rx="6" fill="{PAPER}"/>'
    ]
    for x, y, part in scene.drawing.walk():
        if part.boxes or part.labels:
            out.append(f'<g transform="translate({x} {y})">')
            out += map(_box, part.boxes)
            out += map(_line, part.lines)
            out += map(_label, part.labels)
            out.append("</g>")
    return "".join(out) + "</svg>"


@lru_cache
def _paint(attribute: str, tone: str) -> str:
    """Named tones carry a class, through which a dark page restyles them."""
    if tone in TONES:
        return f'class="{tone}" {attribute}="{TONES[tone]}"'
    return f'{attribute}="{tone}"'


def _box(box: Box) -> str:
    x, y, width, fill, ink, text, key, tip = box
    if fill:
        look = f'fill="{fill}"'
    else:
        look = f'fill-opacity="0" stroke-dasharray="3 2" {_paint("stroke", ink)}'
    return (
        f'<g data-key="{key}" aria-label="{escape(tip)}">'
        f'<rect x="{x + 1}" y="{y + 1}" width="{width - 2}" height="{CELL_HEIGHT - 2}" {look}/>'
        f'<text x="{x + width // 2}" y="{y + 17}" {_paint("fill", ink)}>{escape(text)}</text></g>'
    )


def _line(line: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.points)
    return f'<polyline points="{points}" fill="none" {_paint("stroke", line.tone)}/>'


def _label(label: Label) -> str:
    x, y, text, size, tone, anchor, bold = label
    style = _style(size, tone, anchor, bold)
    return f'<text x="{int(x)}" y="{int(y + size * 0.4)}" {style}>{escape(text)}</text>'


@lru_cache
def _style(size: int, tone: str, anchor: str, bold: bool) -> str:
    extra = f' text-anchor="{anchor}"' * (anchor != "middle") + ' font-weight="bold"' * bold
    return f'font-size="{size}" {_paint("fill", tone)}{extra}'
