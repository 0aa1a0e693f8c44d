"""The parts from which the patterns for a log are built.

They expect text in which each stretch of white space is one space or one new line. Every repeat
has a bound and never gives characters back, so a long log takes time in proportion to its length.
"""

MAX_ITEMS = 800  # characters, or inner lists, in one list
MAX_DEPTH = 8  # of brackets. A tiled MMA layout has three or four.


def nested(left: str, right: str, item: str) -> str:
    """A pattern for items between two brackets, among which such lists may stand in turn.

    >>> import re
    >>> re.search(nested("<", ">", r"[\\d,]"), "a<1,<2,3>>b")[0]
    '<1,<2,3>>'
    """
    pattern = rf"{left}{item}{{0,{MAX_ITEMS}}}+{right}"
    for _ in range(MAX_DEPTH - 1):
        pattern = rf"{left}(?:{item}|{pattern}){{0,{MAX_ITEMS}}}+{right}"
    return pattern


COMMA = r"\s?,\s?"
COLON = r"\s?:\s?"
OPEN = r"\s?\(\s?"
INTEGER = r"-?\d++"

# Between a label and its value, as in `size() = `, `"size": ` or `size of `
_CALLED, _QUOTE, _LINK = r"(?:\(\))?+", r"""['"]?""", r"(?:[=:]|is|of)?"
IS = rf"{_CALLED}{_QUOTE}\s?{_LINK}\s?"

# A list is taken whatever it holds, so that one that cannot be read is noticed and not skipped.
ROUND = nested(r"\(", r"\)", r"[^()\[\]]")
SQUARE = rf"\[[^\[\]]{{0,{MAX_ITEMS}}}+\]"
CURLY = rf"\{{[-\w\s,;*?]{{0,{MAX_ITEMS}}}+\}}"
_ANGLED = rf"<[\w\s,]{{1,{MAX_ITEMS}}}+>"
_TORCH_SIZE = rf"torch\.size{OPEN}{SQUARE}\s?\)"
LIST = rf"(?:{_TORCH_SIZE}|{ROUND}|{SQUARE}|{CURLY}|{_ANGLED})"

# As Python prints a tuple of ints: (3,) or (3, 4)
TUPLE = rf"\((?:\s?{INTEGER}\s?,){{1,64}}+(?:\s?{INTEGER})?\s?\)"

# A list with no brackets, as in `2, 3` or `2x3`. It takes in what would make it unreadable too.
_TIMES = r" ?[x×] ?"
_NEXT_NUMBER = rf"(?:{COMMA}|{_TIMES}| ){INTEGER}"
_NEXT_SYMBOL = rf"(?:, ?|{_TIMES})[a-z]\d*+(?![\w.=:])"  # the s0 of `2, s0`
_SUFFIX = r"[*.]\w++|[a-z]\w*+"  # the ends of `2*n`, `2.5` and `3e1`
BARE = rf"{INTEGER}(?:{_NEXT_NUMBER}|{_NEXT_SYMBOL}|{_SUFFIX}){{0,64}}+"
