"""Colour-blind-safe scales: viridis and plasma, by van der Walt and Smith (CC0), and grey."""

from functools import cache

LEVELS = 253  # A palette has 256 entries, and keeps three to mark missing and stray pixels.
EVEN_LUMINANCE = 0.179  # On a fill this bright, black and white have the same WCAG contrast.
_STOPS = {
    "address": "440154 48186a 472d7b 424086 3b528b 33638d 2c728e 26828e 21918c "
    "1fa088 28ae80 3fbc73 5ec962 84d44b addc30 d8e219 fde725",
    # Without its darkest part, so that a line in this colour shows on black
    "origin": "6a00a8 8f0da4 b12a90 cc4778 e16462 f2844b fca636 fcce25 f0f921",
    "grey": "000000 ffffff",
}
_STOPS["value"] = _STOPS["address"]  # as imshow draws it
UNPLACED = "#c9cdd2", "#000"  # the fill and ink of an element that has no origin

# Ink for white paper. Still pictures in a notebook are transparent and cannot know the theme,
# so they take tones that read on both white and black.
PAPER = "#ffffff"
ON_PAPER = {"ink": "#1b1f24", "muted": "#59636e", "alert": "#c2261b", "accent": "#0b5cad"}
ON_EITHER = {"ink": "#787e86", "muted": "#787e86", "alert": "#df3d32", "accent": "#2779d8"}


@cache
def level(scale: str, step: int) -> tuple[str, str]:
    """The fill at one of the levels, and black or white, whichever reads better on it.

    >>> level("grey", 0), level("grey", LEVELS - 1)
    (('#000000', '#fff'), ('#ffffff', '#000'))
    """
    stops = [bytes.fromhex(stop) for stop in _STOPS[scale].split()]
    position = step / (LEVELS - 1) * (len(stops) - 1)
    below = min(int(position), len(stops) - 2)
    rgb = [round(a + (b - a) * (position - below)) for a, b in zip(*stops[below : below + 2])]
    red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in rgb)
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return "#" + bytes(rgb).hex(), "#000" if luminance > EVEN_LUMINANCE else "#fff"


def colour(scale: str, number: int, count: int) -> tuple[str, str]:
    """The fill and the ink for one of `count` numbers, from 0."""
    return level(scale, number * (LEVELS - 1) // max(count - 1, 1))
