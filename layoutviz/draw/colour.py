"""One sequential, colour-blind-safe scale: viridis, by van der Walt and Smith (CC0)."""

from functools import cache

LEVELS = 256
_STOPS = [
    (68, 1, 84), (71, 45, 123), (59, 82, 139), (44, 114, 142), (33, 145, 140),
    (40, 174, 128), (94, 201, 98), (173, 220, 48), (253, 231, 37),
]  # fmt: skip


@cache
def level(step: int) -> tuple[str, str]:
    """The fill at one of the levels, and black or white, whichever reads better on it."""
    position = step / (LEVELS - 1) * (len(_STOPS) - 1)
    below = min(int(position), len(_STOPS) - 2)
    rgb = [round(a + (b - a) * (position - below)) for a, b in zip(*_STOPS[below : below + 2])]
    red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in rgb)
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return "#" + bytes(rgb).hex(), "#000" if luminance > 0.179 else "#fff"


def colour(address: int, scale: range) -> tuple[str, str]:
    """The fill and the ink for an address."""
    return level((address - scale.start) * (LEVELS - 1) // max(scale.stop - 1 - scale.start, 1))
