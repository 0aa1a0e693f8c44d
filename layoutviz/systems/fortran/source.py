"""From Fortran source, in free or fixed form, to a list of statements."""

import re
from collections.abc import Iterator

from ...core.errors import LayoutError, quoted
from ...core.typed import normalised, plain_text

# Fixed form gives a meaning to the columns of a line, or card. Columns 1 to 5 hold a label, any
# mark in column 6 continues the card before, and the code stands in columns 7 to 72.
_LABEL_END, _CODE_START, _CODE_END = 5, 6, 72
_COMMENT = re.compile(r"[c*]|(?! {5}!) *!")  # but a ! in column 6 continues
_CONTINUATION = re.compile(r" {5}[^ 0]")
_MARK_IN_COLUMN_6 = re.compile(r" {5}[^ !]")
_CARD_NUMBER = r"[\w .-]{,8}"  # in columns 73 to 80
_END_OF_CODE = r"(  |.\)|\) )"  # what columns 71 and 72 hold if no word runs on past them
_NUMBERED_CARD = re.compile(rf".{{70}}{_END_OF_CODE}[\w ]{{1,8}}$")

_KEYWORD = (
    r"(character|complex|class|common|call|contiguous|real|integer|logical|double|type"
    r"|allocate|dimension|parameter)"
)
_KEYWORD_STATEMENT = rf"{_KEYWORD}\b.*[:(/]|contains$"
_ASSIGNMENT_OR_ARRAY = r"[a-z][\w%]*((\(.*\))? *=(?!=)|\(.*\)$)"
# Free-form code that starts where fixed form has its marks: a c in column 1, or column 6.
_CODE_ON_A_MARK = re.compile(rf"( {{5}})?({_KEYWORD_STATEMENT}|{_ASSIGNMENT_OR_ARRAY})")

_CLOSED_STRING = r"""(?P<closed>'[^']*'|"[^"]*")"""
_OPEN_STRING = r"""(?P<quote>['"]).*?(?P<ampersand>&?)$"""
_STRING_OR_COMMENT = re.compile(rf"{_CLOSED_STRING}|{_OPEN_STRING}|!.*")
_BLANKS_AROUND_A_SYMBOL = r" ?([^\w ]) ?"


def statements(text: str, what: str) -> list[str]:
    """The statements of `text`, each on one line. `what` names the text in a refusal.

    They are in lower case, with strings emptied, and with no comments or spare blanks.

    >>> statements("REAL :: a(n, &  ! first\\n  m); x = 'hi'", "The text")
    ['real::a(n,m)', "x=''"]
    >>> statements("C     fixed form\\n      REAL A(N,\\n     &  M)", "The text")
    ['real a(n,m)']
    """
    plain_text(text, what)
    lines = [line.rstrip() for line in normalised(text).lower().splitlines() if line.strip()]
    cards = _as_cards(lines)
    found = []
    for line in _join_fixed(cards) if _is_fixed(cards) else _join_free(lines):
        for piece in line.split(";"):
            piece = " ".join(piece.split())
            is_directive = piece.startswith("#")
            found.append(piece if is_directive else re.sub(_BLANKS_AROUND_A_SYMBOL, r"\1", piece))
    return [statement for statement in found if statement]


def outline(text: str) -> str:
    """`text` with all that brackets enclose hidden, so that a pattern need not count brackets.

    >>> outline("a(f(2),3),b")
    'a(~~~~~~),b'
    """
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
    """Split `text` at each match of the pattern `separator` that no brackets enclose.

    >>> split("a(2,3),b")
    ['a(2,3)', 'b']
    """
    pieces, start = [], 0
    for found in re.finditer(separator, outline(text)):
        pieces.append(text[start : found.start()])
        start = found.end()
    return [*pieces, text[start:]]


def match(pattern: str, text: str) -> list[str] | None:
    """Match `pattern` to the whole outline of `text`, and return the real text of its groups.

    In the pattern, ``~*`` is whatever a pair of brackets holds. It returns None for no match.

    >>> match(r"(\\w+)\\((~*)\\)", "a(f(2),3)")
    ['a', 'f(2),3']
    """
    found = re.fullmatch(pattern, outline(text), re.ASCII)
    return [text[slice(*span)] for span in found.regs[1:]] if found else None


def _as_cards(lines: list[str]) -> list[str]:
    """The lines in fixed form's columns. A tab skips to column 7, or to 6 before a digit."""
    cards = [re.sub(r"^ {0,5}\t(?=[1-9])", " " * _LABEL_END, line) for line in lines]
    cards = [re.sub(r"^[ \d]{0,5}\t", " " * _CODE_START, card) for card in cards]
    if any(map(_CODE_ON_A_MARK.match, cards[1:])):
        return cards
    if cards and (re.match(r"[abd-z]", cards[0]) or _CODE_ON_A_MARK.match(cards[0])):
        # Copying often loses the first line's indent.
        cards[0] = " " * _CODE_START + cards[0].lstrip()
    return cards


def _is_fixed(cards: list[str]) -> bool:
    """Whether every line fits fixed form, and some line fits nothing else."""
    code = [card for card in cards if not _COMMENT.match(card) and card[0] != "#"]
    if not code or _CONTINUATION.match(code[0]):
        return False
    if any(re.search(r"[^ \d]", card[:_LABEL_END]) for card in code):
        return False
    could_be_free = [card for card in cards if _CODE_ON_A_MARK.match(card)]
    if any(_code(card[_CODE_START:]).endswith("&") for card in code + could_be_free):
        return False
    return any(
        card[0] in "c*" or _MARK_IN_COLUMN_6.match(card) or _NUMBERED_CARD.match(_code(card))
        for card in cards
        if not _CODE_ON_A_MARK.match(card)
    )


def _code(line: str) -> str:
    """A line without its comment or the contents of its strings. An open string stays open."""

    def emptied(found: re.Match[str]) -> str:
        return "''" if found["closed"] else (found["quote"] or "") + (found["ampersand"] or "")

    return _STRING_OR_COMMENT.sub(emptied, line).rstrip()


def _join_free(lines: list[str]) -> Iterator[str]:
    """Free-form lines without comments, each joined to those that its ``&`` continues on."""
    start = ""
    for line in lines:
        if line.lstrip().startswith("!"):
            continue
        if start and line.lstrip().startswith("#"):
            raise _interrupted(line)
        resumes_at_ampersand = start and line.lstrip().startswith("&")
        line = _code(start + (line.lstrip()[1:] if resumes_at_ampersand else " " + line))
        start = line[:-1] if line.endswith("&") else ""
        if not start:
            yield line
    if start:
        raise LayoutError(f"{quoted(start.strip() + ' &')} goes on. Give its next line too.")


def _join_fixed(cards: list[str]) -> Iterator[str]:
    """The code on fixed-form cards, each joined to the cards that continue it."""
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
    """A card's code. It refuses code past column 72, which only some compilers read."""
    kept, rest = card[_CODE_START:_CODE_END], card[_CODE_END:].partition("!")[0].rstrip()
    word_runs_on = re.fullmatch(r"\w\w", card[_CODE_END - 1 : _CODE_END + 1])
    is_number = re.fullmatch(_CARD_NUMBER, rest) and not word_runs_on
    if not is_number and _code(kept) != _code(card[_CODE_START:]):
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
