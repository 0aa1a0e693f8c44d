"""The answer: the verdict, the code, the evidence and the picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....core.arrays import coordinates
from ....core.strides import take
from ....draw import Code, Picture, Report
from ...steps import Reshape, Step, Transpose, listed, run, simplified
from ..given import Given, Side
from ..misreads import Misread
from ..search import Search
from ..values import EPS, Tolerance
from ..verify import Repair
from . import clues, parts, reorderings, spelling
from .picture import picture_of

Text = list[str | Code]

MATCH = "The arrays already match."


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Report):
    """What `diagnose` found."""

    _text: Text
    _drawn: Picture | None = None
    matches: bool = False  #: Whether the arrays match as they stand: `assert_matches` would pass.
    code: str | None = None  #: An expression in ``got`` that gives ``expected``, or None.
    einops: str | None = None  #: The same in ``got`` and ``einops``, or None if that cannot say it.
    closest: str | None = None  #: Failing `code`, an expression that gives nearly all, or None.
    ambiguous: bool = False  #: Whether repairs that move the elements differently also fit.

    _test_instead = "`.matches`"

    @property
    def found(self) -> bool:
        """Whether there is a repair, checked on every value."""
        return self.code is not None

    def _parts(self) -> Text:
        return self._text

    def _picture(self) -> Picture | None:
        return self._drawn


def of_empty(given: Given) -> Diagnosis:
    """The report when at least one array has no values."""
    e, g = given.expected, given.got
    if e.size or g.size:
        return Diagnosis([f"No repair found: {_sizes(given)}"])
    code = spelling.code(given, simplified([Reshape(e.shape)], g.shape))
    return Diagnosis(["Both arrays are empty.", Code(code)], matches=given.matches, code=code)


def of_search(search: Search) -> Diagnosis:
    """The report on the best that was found: a repair, how values were lost, or a near miss."""
    given, with_loss = search.given, search.with_loss
    if search.exact:
        return _repaired(given, search.exact)
    if with_loss and with_loss.is_near:
        return _lost_slices(given, with_loss)
    if search.other_way:
        return _only_a_part(given, search.other_way)
    if search.misread:
        return _misread(given, search.misread)
    if with_loss:
        return _lost_slices(given, with_loss)
    if search.repairs:
        return _near_miss(given, search.repairs[0])
    return _nothing(given, search.has_same_values)


def _repaired(given: Given, repairs: list[Repair]) -> Diagnosis:
    best = repairs[0]
    underflow, share_lost = _underflow(best)
    if share_lost > 1 / 2:
        return _underflowed(given, best, underflow, share_lost)
    code, labels = spelling.code(given, best.steps), _labels(given, best.steps)
    named, causes = parts.sentences(best), _causes(best)
    verdict, *details = [" ".join(named)] if named else causes or [_unmoved(given, labels)]
    checked = f"It was checked on all {given.expected.size:,} values{_tolerance(best)}."
    evidence = [*(causes if named else []), *labels]
    evidence.insert(0, f"This gives the expected {'values' if labels else 'array'}. {checked}")
    rival = next((repair for repair in repairs[1:] if _move_differently(best, repair)), None)
    if rival:
        verdict = f"Ambiguous: several repairs fit, since values repeat. The simplest: {verdict}"
        evidence.append(
            f"`{spelling.code(given, rival.steps)}` fits too. To tell them apart, send distinct "
            "values, such as 0, 1, 2, …, the same way."
        )
    return Diagnosis(
        [_joined(underflow, _guess(best), verdict), *details, Code(code), *evidence],
        picture_of(given, best),
        matches=given.matches,
        code=code,
        einops=spelling.einops(given, best.steps),
        ambiguous=rival is not None,
    )


def _unmoved(given: Given, labels: list[str]) -> str:
    """The verdict for a repair that has no steps."""
    if not given.matches:
        return "The arrays do not match, but only by rounding: each value is in its place."
    return "The values match by position, but the labels differ." if labels else MATCH


def _underflowed(given: Given, repair: Repair, underflow: str, share_lost: float) -> Diagnosis:
    """Most values are gone, so that a repair which fits what is left is no repair."""
    text: Text = [underflow, "Scale the values up before they are rounded, or use a wider dtype."]
    if share_lost < 1 and repair.steps:
        text.append(f"What is left fits `{spelling.code(given, repair.steps)}`.")
    return Diagnosis(text, picture_of(given))


def _lost_slices(given: Given, repair: Repair) -> Diagnosis:
    named, causes = parts.sentences(repair), _causes(repair, is_numbered=False)
    text: Text = [_joined(_guess(repair), "No repair, since values were lost.", *named or causes)]
    text += [*(causes if named else []), *_other_size(given)]
    right = given.expected.size - len(repair.wrong)
    checked = f"{right:,} of {given.expected.size:,} values{_tolerance(repair)}"
    code = spelling.code(given, repair.steps)
    if not repair.is_near or given.got.size < given.expected.size:
        return Diagnosis(
            [*text, f"That was checked: it accounts for {checked}."], picture_of(given)
        )
    text += [Code(code), f"This puts the rest in place: it gives {checked}."]
    return Diagnosis(text, picture_of(given, repair), closest=code)


def _only_a_part(given: Given, other_way: Repair) -> Diagnosis:
    code = spelling.code(other_way.pair.given, other_way.steps, "expected")
    text: Text = [
        f"No repair, since values were lost: {_sizes(given)} Got is only this part of expected:",
        Code(code),
        f"That was checked on all {given.got.size:,} values{_tolerance(other_way)}.",
    ]
    if given.parts:
        is_held = np.zeros(given.expected.shape, bool)
        is_held.flat[other_way.origins().ravel()] = True
        text.append(
            f"Values are missing from {parts.holding(given.parts, np.nonzero(~is_held)[-1])}."
        )
    return Diagnosis(text, picture_of(given))


def _misread(given: Given, misread: Misread) -> Diagnosis:
    text: Text = [
        f"No repair, since values were lost. {misread.cause}",
        "Mend the code that reads the memory.",
        *_other_size(given),
        _joined(misread.evidence, _asked(given)),
    ]
    return Diagnosis(text, picture_of(given))


def _asked(given: Given) -> str:
    return f"The tolerance was {_numbers(given.asked)}." if given.asked and any(given.asked) else ""


def _near_miss(given: Given, best: Repair) -> Diagnosis:
    code = spelling.code(given, best.steps)
    verdict = f"No exact repair found. The closest fits all but {len(best.wrong):,} of "
    verdict += f"{given.expected.size:,} values{_tolerance(best)}."
    text: Text = [
        _joined(_underflow(best)[0], _guess(best), verdict),
        Code(code),
        *parts.sentences(best),
        *_causes(best),
        _where(best),
        *clues.offset(given),
        *_tried(given),
    ]
    return Diagnosis(text, picture_of(given, best), closest=code)


def _nothing(given: Given, has_same_values: bool) -> Diagnosis:
    e, g = given.expected, given.got
    verdict = "No repair found"
    if given.budget.limits_reached:
        verdict += " before the search reached its limit"
    if g.size < e.size:
        verdict += f": {_sizes(given)}"
        advice = "Look for a slice, a broadcast or a wrong dtype."
    elif g.size > e.size:
        verdict += f". The sizes differ: got has {g.size - e.size:,} values too many."
        advice = "Look for uneven padding, a wrong dtype, or a change in the values as well."
    elif has_same_values:
        verdict += ". The values appear to be the same, in another order."
        advice = "Look for a sort, a shuffle, a gather, or several mistakes in a row."
    else:
        verdict += ", and the values themselves differ. The layout may be wrong too."
        advice = "Check the dtype, the units and the calculation. For noise, pass rtol or atol."
    text: Text = [_joined(clues.underflow(given, given.precision, g)[0], verdict), advice]
    if not has_same_values:
        text += clues.offset(given) + clues.from_sorted_values(given)
        if clues.shares_no_value(given):
            text.append(f"No value of got occurs in expected. {clues.BEFORE_A_CALCULATION}")
        elif e.size == g.size and given.is_numeric:
            text.append(clues.BEFORE_A_CALCULATION)
    return Diagnosis([*text, *_tried(given), *_as_they_stand(given)], picture_of(given))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _sizes(given: Given) -> str:
    e, g = given.expected, given.got
    return (
        f"the sizes differ. Expected, of shape {e.shape}, holds {e.size:,} values, and got, of "
        f"shape {g.shape}, holds {g.size:,}."
    )


def _other_size(given: Given) -> list[str]:
    return [f"So {_sizes(given)}"] if given.got.size < given.expected.size else []


def _causes(repair: Repair, is_numbered: bool = True) -> list[str]:
    """A line for each mistake, in the order that the repair undoes them."""
    pair = repair.pair
    is_named = any(finding.names_the_reordering for finding in pair.before)
    found = [finding.cause for finding in pair.before if finding.cause]
    found += [] if is_named else reorderings.causes_of(pair, repair.reordering)
    found += [finding.cause for finding in pair.after]
    if len(found) < 2 or not is_numbered:
        return found
    numbered = (f"{n}. {text}" for n, text in enumerate(found, 1))
    return [f"The repair undoes {len(found)} things.", *numbered]


def _guess(repair: Repair) -> str:
    """The finding that one array has been through a lower precision, if the repair needs it."""
    comparison = repair.pair.comparison
    if comparison.guessed_from is None or not comparison.was_rounded:
        return ""
    side, precision = comparison.guessed_from.value, comparison.precision
    return f"Precision was lost: {side} seems to have been rounded to {precision} on the way."


def _underflow(repair: Repair) -> tuple[str, float]:
    given, comparison = repair.pair.given, repair.pair.comparison
    if not comparison.was_rounded:
        return "", 0
    return clues.underflow(given, comparison.precision, run(repair.steps, given.got))


def _tolerance(repair: Repair) -> str:
    """How the values were compared, as the end of a sentence."""
    comparison, clauses = repair.pair.comparison, []
    if comparison.was_rounded and comparison.precision:
        clauses.append(f"rounded to {comparison.precision}")
    if any(comparison.tolerance):
        clauses.append(f"to within a tolerance of {_numbers(comparison.tolerance)}")
    elif clauses and comparison.precision:
        clauses[0] += f" (a relative tolerance of {EPS[comparison.precision] / 2:.1e})"
    return f", {' and '.join(clauses)}" if clauses else ""


def _numbers(tolerance: Tolerance) -> str:
    return f"rtol={tolerance.rtol:.1e} and atol={tolerance.atol:.1e}"


def _labels(given: Given, steps: Sequence[Step]) -> list[str]:
    """Values are compared by position. A repair that keeps got's labels may keep wrong ones."""
    wanted, held = (given.names(side) for side in Side)
    if not (wanted and held) or not all(isinstance(step, Transpose) for step in steps):
        return []
    ours, theirs = (tuple(coordinates(given.originals[side])) for side in Side)
    for axes in (step.axes for step in steps if isinstance(step, Transpose)):
        held, theirs = take(held, axes), take(theirs, axes)
    found = [
        f"its labels along {name!r} are not those of expected"
        for name, a, b in zip(wanted, ours, theirs)
        if a is not None and b is not None and not a.equals(b)
    ]
    if held != wanted and hasattr(given.originals[Side.GOT], "dims"):
        found = [f"its dimensions are named ({listed(held)}), not ({listed(wanted)})"]
    return [f"But {text}. Check whether the values or the labels are wrong." for text in found[:1]]


def _move_differently(a: Repair, b: Repair) -> bool:
    return a.pair is b.pair or not np.array_equal(a.origins(), b.origins())


def _where(repair: Repair) -> str:
    """Where a near miss is wrong."""
    given = repair.pair.given
    index = np.unravel_index(repair.wrong, given.expected.shape)
    first = tuple(int(i[0]) for i in index)
    text = f"At index {first} it gives {run(repair.steps, given.got)[first]!s}, "
    text += f"where expected has {given.expected[first]!s}."
    if len(repair.wrong) > 1:
        box = (f"{i.min()}:{i.max() + 1}" if np.ptp(i) else str(i[0]) for i in index)
        names = [f"{name}=" for name in given.names(Side.EXPECTED)] or [""] * len(index)
        text += f" All that differ lie within [{listed(map(str.__add__, names, box))}]."
    return text + (f" That is in {parts.holding(given.parts, index[-1])}." if given.parts else "")


def _as_they_stand(given: Given) -> list[str]:
    e, g = given.expected, given.got
    if e.shape != g.shape or not e.ndim or not given.is_numeric:
        return []
    wrong = (given.asked or Tolerance()).differ(g, e)
    first = tuple(map(int, np.unravel_index(wrong[0], e.shape)))
    return [f"As they stand, {len(wrong):,} of {e.size:,} differ, first at index {first}."]


def _tried(given: Given) -> list[str]:
    """What was looked for, and which limits cut that short."""
    kinds = "crops, " if given.got.size != given.expected.size else ""
    kinds += "transposes, reshapes, flips, another order along each axis, and wrong strides"
    if given.is_numeric:
        kinds += ", and also misread bytes, an offset or a scale"
    text = [f"The search tried {kinds}."]
    if given.budget.limits_reached:
        text.append(
            f"It reached its limit on {'; and on '.join(given.budget.limits_reached)}. So it may "
            "have missed a repair. Many axes, millions of values or values that repeat cause "
            "that: send a small array of 0, 1, 2, … the same way."
        )
    return text
