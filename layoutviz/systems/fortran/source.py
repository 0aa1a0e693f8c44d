"""From Fortran source, in free or fixed form, to a list of statements."""

import re
from collections.abc import Iterator

from ...core.errors import LayoutError, quoted
from ...core.typed import normalised, plain_text

_STRING_OR_COMMENT = re.compile(r"""('[^']*'|"[^"]*")|(['"]).*?(&?)$|!.*""")
# Free-form code that starts where fixed form has its marks: a c in column 1, or column 6.
_CODE_ON_A_MARK = re.compile(
    r"( {5})?((character|complex|class|common|call|contiguous|real|integer|logical|double|type"
    r"|allocate|dimension|parameter)\b.*[:(/]|contains$|[a-z][\w%]*((\(.*\))? *=(?!=)|\(.*\)$))"
)
_COMMENT = re.compile(r"[c*]|(?! {5}!) *!")
_CONTINUATION = re.compile(r" {5}[^ 0]")
_NUMBERED_CARD = re.compile(r".{70}(  |.\)|\) )[\w ]{1,8}$")


def statements(text: str, what: str) -> list[str]:
    """In lower case, with strings emptied, and with no comments, labels or spare blanks."""
    plain_text(text, what)
    lines = [line.rstrip() for line in normalised(text).lower().splitlines() if line.strip()]
    cards = _as_cards(lines)
    found = []
    for line in _join_fixed(cards) if _is_fixed(cards) else _join_free(lines):
        for piece in line.split(";"):
            piece = " ".join(piece.split())
            found.append(piece if piece.startswith("#") else re.sub(r" ?([^\w ]) ?", r"\1", piece))
    return [statement for statement in found if statement]


def outline(text: str) -> str:
    """`text` with all that brackets enclose hidden: ``a(2,3),b`` gives ``a(~~~),b``."""
    shown, depth = [], 0
    for character in text:
        depth -= character in ")]"
        if depth < 0:
            break
        shown.append("~" if depth else character)
        depth += character in "(["
    if depth:
        raise LayoutError(f"The brackets in {quoted(text)} do not pair up. Close each one.")
    return "".join(shown)


def split(text: str, separator: str = ",") -> list[str]:
    """Split at the separators that no brackets enclose."""
    pieces, start = [], 0
    for found in re.finditer(separator, outline(text)):
        pieces.append(text[start : found.start()])
        start = found.end()
    return [*pieces, text[start:]]


def match(pattern: str, text: str) -> list[str] | None:
    """The pieces of `text` that the groups of `pattern` pick from its outline."""
    found = re.fullmatch(pattern, outline(text), re.ASCII)
    return [text[slice(*span)] for span in found.regs[1:]] if found else None


def _as_cards(lines: list[str]) -> list[str]:
    """The lines in fixed form's columns. A tab skips to column 7, or to 6 before a digit."""
    cards = [re.sub(r"^ {0,5}\t(?=[1-9])", " " * 5, line) for line in lines]
    cards = [re.sub(r"^[ \d]{0,5}\t", " " * 6, card) for card in cards]
    if any(map(_CODE_ON_A_MARK.match, cards[1:])):
        return cards
    if cards and (re.match(r"[abd-z]", cards[0]) or _CODE_ON_A_MARK.match(cards[0])):
        cards[0] = " " * 6 + cards[0].lstrip()  # Copying often loses the first line's indent.
    return cards


def _is_fixed(cards: list[str]) -> bool:
    """Whether every line fits fixed form, and some line fits nothing else."""
    code = [card for card in cards if not _COMMENT.match(card) and card[0] != "#"]
    if not code or _CONTINUATION.match(code[0]):
        return False
    if any(re.search(r"[^ \d]", card[:5]) for card in code):
        return False
    could_be_free = [card for card in cards if _CODE_ON_A_MARK.match(card)]
    if any(_code(card[6:]).endswith("&") for card in code + could_be_free):
        return False
    return any(
        card[0] in "c*" or re.match(r" {5}[^ !]", card) or _NUMBERED_CARD.match(_code(card))
        for card in cards
        if not _CODE_ON_A_MARK.match(card)
    )


def _code(line: str) -> str:
    """A line without its comment or the contents of its strings. An open string stays open."""
    return _STRING_OR_COMMENT.sub(
        lambda found: "''" if found[1] else (found[2] or "") + (found[3] or ""), line
    ).rstrip()


def _join_free(lines: list[str]) -> Iterator[str]:
    start = ""
    for line in lines:
        if line.lstrip().startswith("!"):
            continue
        if start and line.lstrip().startswith("#"):
            raise _interrupted(line)
        line = _code(
            start + (line.lstrip()[1:] if start and re.match(r"\s*&", line) else " " + line)
        )
        start = line[:-1] if line.endswith("&") else ""
        if not start:
            yield line
    if start:
        raise LayoutError(f"{quoted(start.strip() + ' &')} goes on. Give its next line too.")


def _join_fixed(cards: list[str]) -> Iterator[str]:
    joined: list[str] = []
    for card in cards:
        if card[0] == "#":
            joined.append(card)
        elif _COMMENT.match(card):
            continue
        elif not _CONTINUATION.match(card):
            joined.append(_code(_columns_7_to_72(card)))
        elif joined[-1].startswith("#"):
            raise _interrupted(joined[-1])
        else:
            joined[-1] = _code(f"{joined[-1]} {_columns_7_to_72(card)}")
    # Blanks mean nothing in fixed form, so a number may be split over two lines.
    return (re.sub(r"(?<=\d) +(?=\d)", "", line) for line in joined)


def _columns_7_to_72(card: str) -> str:
    """Columns 73 to 80 may number the card. Code there is read by some compilers only."""
    kept, rest = card[6:72], card[72:].partition("!")[0].rstrip()
    is_number = re.fullmatch(r"[\w .-]{,8}", rest) and not re.fullmatch(r"\w\w", card[71:73])
    if not is_number and _code(kept) != _code(card[6:]):
        raise LayoutError(
            f"{quoted(card.strip())} is in fixed form and runs past column 72, where some "
            "compilers stop reading. Continue it on another line."
        )
    return kept


def _interrupted(directive: str) -> LayoutError:
    return LayoutError(
        f"{quoted(directive.strip())} is in the middle of a statement. "
        "Keep only the lines that your build compiles."
    )
