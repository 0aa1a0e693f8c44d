"""The answer of `check_handover`."""

from dataclasses import dataclass, replace

from ...core.layout import Layout
from ...draw import Code, Picture, Report, show


@dataclass(frozen=True, repr=False)
class Handover(Report):
    """What `check_handover` found."""

    outcome: str  #: ``"shared"``, ``"copied"``, ``"refused"`` or ``"misread"``.
    reason: str
    fix: str | None = None  #: An expression in ``x`` that would be shared, if there is need of one.
    leading_dimension: int | None = None  #: For a matrix that BLAS shares.
    _layout: Layout | None = None
    _slots: int | None = None
    _names: tuple[str, ...] = ()

    _test_instead = "`.outcome`"

    def _parts(self) -> list[str | Code]:
        parts: list[str | Code] = [f"{self.outcome.capitalize()}: {self.reason}"]
        if self.fix:
            parts += [
                "With your array as `x`, hand this over instead, and read any results from it:",
                Code(self.fix),
            ]
        return parts

    def _picture(self) -> Picture | None:
        if not (layout := self._layout):
            return None
        names = self._names or None
        if self.outcome != "misread" or layout.is_contiguous():
            return show(layout, titles="x", axis_names=names)
        assumed = replace(Layout.row_major(layout.shape), offset=layout.offset)
        titles = ["x", "what C reads"]
        return show(layout, assumed, titles=titles, axis_names=[names, names], buffer=self._slots)


def with_note(verdict: Handover, sentence: str) -> Handover:
    """The same verdict, with a sentence added to its reason."""
    return replace(verdict, reason=f"{verdict.reason} {sentence}")


def with_picture(verdict: Handover, layout: Layout, slots: int, names: tuple[str, ...]) -> Handover:
    """The same verdict, drawn as this layout in a buffer of `slots` elements."""
    return replace(verdict, _layout=layout, _slots=slots, _names=names)
