"""The text in the playground's first box: a shape, Fortran, or lines from a log."""

import re

from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..inspection.parse import read_log
from ..systems import fortran

# Numbers, bare or after one of the few words that leave them a row-major shape
_SHAPE = re.compile(
    r"(?i)(?:(?:\w+[._])?(?:shape|sizes?(?!\(\[)|dims|lens)(?:\(\))?(?: ?[=:])? ?|\w ?= ?)?"
    r"(?:(?:np\.|numpy\.|torch\.)?(?:zeros|ones|empty|randn?)\((?P<made>[^a-z]*)\)"
    r"|(?P<bare>(?:(?:torch\.)?size|tensor(?:shape)?|(?:np\.)?array|np\.int\d+|[^a-z:]|[xl])*+))"
)
_UNTYPED = r"\A[a-z]\w* *\([^=()\[]*\) *(;|$)"
_FORTRAN = re.compile(
    r"(?im)^ ?(real|integer|logical|complex|character|double *precision|dimension)\b"
    rf"|^[^(\[\n]*( ::|:: )|\) ?(,[\w ,()]*)?::|{_UNTYPED}"
)
_STATEMENT_OR_COMMENT = re.compile(r"(?:& *+(?:![^\n]*+)?\r?\n|[^;\n!])++|![^\n]*")
_SECTION = re.compile(r"(?i)(?!(?:real|integer|allocate|parameter)\b)[a-z][\w%]* *\(.*\)")
# A statement that makes use of an array, as in b = a(1:3,:)
_USE = re.compile(r"(?i)(?!.*::)(?:call\b|print\b|write\b|[^=]*+=).*(?::|transpose|reshape)")


def read_start(text: str) -> tuple[Layout, str, list[str]]:
    """The layout, the Python that makes it, and remarks on how the text was read."""
    shape = _SHAPE.fullmatch(words := " ".join(text.split()))
    if shape and not re.search(r"[)\]}] ?,? ?[(\[{]", words):
        layout = Layout.row_major(shape["made"] or shape["bare"] or "")
        return layout, f"lv.Layout.row_major({layout.shape})", []
    if _FORTRAN.search(re.sub(r"\s+", lambda s: "\n" if "\n" in s[0] else " ", text)):
        return _from_fortran(text)
    log = read_log(text)
    if not log.layouts and not log.remarks:
        raise LayoutError(
            f"Cannot read a layout from {quoted(text)}. Give a shape alone, as in 3x4, which is "
            "row-major; a shape and strides, as in (3,4):(1,3); or Fortran, as in real :: a(3,4)."
        )
    if not log.layouts:
        raise LayoutError(" ".join(log.remarks))
    first, *others = log.layouts
    remarks = [f"This is the first of {len(log.layouts)} layouts in the text."] if others else []
    if log.unused and not others:
        remarks.append(f"This part of the text was not used: {quoted(log.unused)}")
    return first, f"lv.{first!r}", log.remarks + remarks


def _from_fortran(text: str) -> tuple[Layout, str, list[str]]:
    """A last statement that is only a name with subscripts is the section."""
    found = [m for m in _STATEMENT_OR_COMMENT.finditer(text) if m[0].strip()[:1] not in ("", "!")]
    statements = [re.sub(r"&.*\n *&?", "", m[0]).strip() for m in found]
    parts = [text]
    if len(found) > 1 and _SECTION.fullmatch(statements[-1]) and not statements[-2].endswith(","):
        parts = [text[: found[-1].start()].rstrip("; \r\n"), statements[-1]]
    remarks = [
        f"{quoted(statement)} was not run. To see a section, put it alone at the end."
        for statement in statements
        if _USE.match(statement)
    ]
    if re.match(_UNTYPED, text, re.I):
        remarks.append("This is taken to be a Fortran array, and so column-major.")
    return fortran.section(*parts), f"lv.fortran.section({', '.join(map(repr, parts))})", remarks
