"""Which installed fonts matplotlib needs, to draw a text without boxes in place of characters."""

import warnings
from functools import cache

from matplotlib.font_manager import FontEntry, findfont, fontManager, get_font

from ..core.errors import quoted

MONOSPACED, PROPORTIONAL = "DejaVu Sans Mono", "DejaVu Sans"  # matplotlib brings both.


def families_for(text: str, first: str) -> list[str]:
    """The font family `first`, and then one for each character that those before it lack.

    It warns of the characters that no installed font has.

    >>> families_for("2×3", MONOSPACED)
    ['DejaVu Sans Mono']
    """
    families, missing = [first], ""
    for character in dict.fromkeys(text.replace("\n", "")):
        if any(_has(findfont(family), character) for family in families):
            continue
        if family := _family_with(character):
            families.append(family)
        else:
            missing += character
    if missing:
        warnings.warn(
            f"No font that matplotlib knows has the characters {quoted(missing)}, so a PNG or a "
            "PDF shows boxes for them. Save as .svg or .html, which use the viewer's fonts; or "
            "install a font that has them, such as Noto, and delete matplotlib's font cache.",
            stacklevel=2,
        )
    return families


def _has(path: str, character: str) -> bool:
    return get_font(path).get_char_index(ord(character)) != 0


@cache
def _family_with(character: str) -> str | None:
    """The plainest installed family that has a character."""

    def oddness(font: FontEntry) -> tuple[bool, bool, bool, str]:
        return "Sans" not in font.name, font.style != "normal", font.weight != 400, font.name

    # matplotlib's Last Resort font has a box for every character.
    fonts = (font for font in fontManager.ttflist if not font.name.startswith("Last Resort"))
    return next((f.name for f in sorted(fonts, key=oddness) if _has(f.fname, character)), None)
