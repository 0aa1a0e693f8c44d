"""The answer: the verdict, the code, the evidence and the picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import library_of, unlabelled
from ...core.strides import take
from ...draw import Code, Picture, Report
from . import causes
from .pair import Given
from .picture import picture_of
from .steps import Step, listed, reshape, run
from .values import EPS, Tolerance, extremes
from .verify import Repair

MATCH = "The arrays already match."
NOISE = 3e-5  # of the range. Millions of unrelated values, once sorted, differ by more.


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Report):
    """What `diagnose` found."""

    _text: list[str | Code]
    code: str | None = None  #: An expression in ``got`` that gives ``expected``, or None.
    closest: str | None = None  #: Failing that, one that gives nearly all of it, or None.
    ambiguous: bool = False  #: Whether repairs that move the elements differently also fit.
    _drawn: Picture | None = None
    matches: bool = False  #: Whether `assert_matches` would pass.

    @property
    def found(self) -> bool:
        """Whether there is a repair, checked on every value."""
        return self.code is not None

    def _parts(self) -> list[str | Code]:
        return self._text

    def _picture(self) -> Picture | None:
        return self._drawn


def of_sizes(given: Given) -> Diagnosis:
    e, g = given.expected, given.got
    if not e.size and not g.size:
        code = _code(given, reshape(g.shape, e.shape))
        return Diagnosis(["Both arrays are empty.", Code(code)], code)
    return Diagnosis([
        f"No repair found: the sizes differ. Expected, of shape {e.shape}, holds {e.size:,} "
        f"values, and got, of shape {g.shape}, holds {g.size:,}.",
        "Look for a slice, a broadcast or a wrong dtype. "
        "To see whether got is a crop of expected, swap the arguments.",
    ])  # fmt: skip


def of_search(given: Given, repairs: list[Repair], has_same_values: bool) -> Diagnosis:
    if not repairs:
        return Diagnosis(_nothing(given, has_same_values), _drawn=picture_of(given, None))
    best, size = repairs[0], given.expected.size
    code, drawn = _code(given, best.steps), picture_of(given, best)
    if not best.is_exact:
        verdict = f"No exact repair found. The closest fits all but {len(best.wrong):,} of "
        verdict += f"{size:,} values{_tolerance(best)}."
        evidence = [*_causes(best), _where(best), *_offset(given), _tried(given)]
        return Diagnosis([verdict, Code(code), *evidence], closest=code, _drawn=drawn)
    labels = _labels(given, best.steps)
    matched = "The values match by position, but the labels differ." if labels else MATCH
    text: list[str | Code] = [
        *(_causes(best) or [matched]),
        Code(code),
        f"This gives the expected {'values' if labels else 'array'}. "
        f"It was checked on all {size:,} values{_tolerance(best)}.",
        *labels,
    ]
    rival = next((r for r in repairs[1:] if r.is_exact and _move_differently(best, r)), None)
    if rival:
        text[0] = f"Ambiguous: several repairs fit, since values repeat. The simplest: {text[0]}"
        text.append(
            f"`{_code(given, rival.steps)}` fits too. To tell them apart, send distinct values, "
            "such as 0, 1, 2, …, the same way."
        )
    return Diagnosis(text, code, ambiguous=bool(rival), _drawn=drawn)


def _code(given: Given, steps: Sequence[Step]) -> str:
    source, verbs = given.source, [step.verb for step in steps]
    if verbs == ["transpose"] and hasattr(type(source), "isel"):  # xarray transposes by name.
        return f"got.transpose({listed(repr(source.dims[axis]) for axis in steps[0].numbers)})"
    keeps_labels = unlabelled(source) is source or verbs in ([], ["transpose"])
    code = "got" if keeps_labels else "got.to_numpy()"
    for step in steps:
        code = (library_of(source) == "torch" and step.torch or step.numpy).format(code)
    return code[1:-1] if verbs[-1:] == ["scale"] else code


def _causes(repair: Repair) -> list[str]:
    before, after = (
        [s.cause for s in steps if s.cause] for steps in (repair.pair.before, repair.pair.after)
    )
    found = before + causes.of_reordering(repair.pair, repair.reordering) + after
    if len(found) < 2:
        return found
    return [
        f"The repair undoes {len(found)} things.",
        *(f"{n}. {text}" for n, text in enumerate(found, 1)),
    ]


def _labels(given: Given, steps: Sequence[Step]) -> list[str]:
    """Values are compared by position. A repair that keeps got's labels may keep wrong ones."""
    (wanted, held), (ours, theirs) = given.names, given.coordinates
    if not (wanted and held) or any(step.verb != "transpose" for step in steps):
        return []
    for step in steps:
        held, theirs = take(held, step.numbers), [theirs[axis] for axis in step.numbers]
    found = [
        f"its labels along {name!r} are not those of expected"
        for name, a, b in zip(wanted, ours, theirs)
        if a is not None and b is not None and not a.equals(b)
    ]
    if held != wanted and hasattr(given.source, "dims"):
        found = [f"its dimensions are named ({listed(held)}), not ({listed(wanted)})"]
    return [f"But {text}. Check whether the values or the labels are wrong." for text in found[:1]]


def _tolerance(repair: Repair) -> str:
    name, (rtol, atol) = repair.pair.rounded_to, repair.pair.tolerance
    text = f", rounded to {name} (a relative tolerance of {EPS[name] / 2:.1e})" if name else ""
    if rtol or atol:
        text = f", rounded to {name} and" if name else ","
        text += f" to within a tolerance of rtol={rtol:.1e} and atol={atol:.1e}"
    return text


def _move_differently(a: Repair, b: Repair) -> bool:
    return a.pair is b.pair or not np.array_equal(a.origins(), b.origins())


def _where(repair: Repair) -> str:
    given = repair.pair.given
    index = np.unravel_index(repair.wrong, given.expected.shape)
    first = tuple(int(i[0]) for i in index)
    text = f"At index {first} it gives {run(repair.steps, given.got)[first]!s}, "
    text += f"where expected has {given.expected[first]!s}."
    if len(repair.wrong) > 1:
        box = (f"{i.min()}:{i.max() + 1}" if np.ptp(i) else str(i[0]) for i in index)
        names = [f"{name}=" for name in given.names[0]] or [""] * len(index)
        text += f" All that differ lie within [{listed(map(str.__add__, names, box))}]."
    return text


def _nothing(given: Given, has_same_values: bool) -> list[str | Code]:
    e, g = given.expected, given.got
    if not given.budget.was_enough or given.budget.left <= 0:
        verdict = "No repair found before the search reached its limit."
        advice = (
            "Many axes or millions of values can cause that. So can values that repeat: "
            "send 0, 1, 2, … the same way."
        )
    elif g.size > e.size:
        verdict = f"No repair found. The sizes differ: got has {g.size - e.size:,} values too many."
        advice = "Look for uneven padding, a wrong dtype, or a change in the values as well."
    elif has_same_values:
        verdict = "No repair found. The values appear to be the same, in another order."
        advice = "Look for a sort, a shuffle, a gather, or several mistakes in a row."
    else:
        verdict = "No repair found, and the values themselves differ. The layout may be wrong too."
        advice = "Check the dtype, the units and the calculation. For noise, pass rtol or atol."
    text: list[str | Code] = [verdict, advice, *_offset(given), *_clues(given), _tried(given)]
    if e.shape == g.shape and e.ndim and given.is_numeric:
        wrong = (given.asked or Tolerance()).differ(g, e)
        first = tuple(map(int, np.unravel_index(wrong[0], e.shape)))
        text.append(f"As they stand, {len(wrong):,} of {e.size:,} differ, first at index {first}.")
    return text


def _offset(given: Given) -> list[str]:
    if not given.is_numeric:
        return []
    (low, high), (least, most) = extremes(given.expected), extremes(given.got)
    if low in (high, least) or abs(most - high - (least - low)) > 1e-4 * abs(least - low):
        return []
    return [f"Both the least and the greatest value are off by {least - low:+.6g}: an offset?"]


def _clues(given: Given) -> list[str]:
    """What the sorted values show, whatever the layout."""
    if given.expected.size != given.got.size or given.got.size < 2 or not given.is_numeric:
        return []
    e, g = (np.sort(a, None) for a in (given.expected, given.got))
    if np.array_equal(g[0], g[-1], equal_nan=True):
        return [f"Every value of got is {g[0]!s}."]
    for holey, filled in (e, g), (g, e):
        holes = np.count_nonzero(holey != holey)
        for fill in (x for x in filled[[0, -1]] if np.count_nonzero(filled == x) == holes > 1):
            return [f"One array has {holes:,} NaNs, the other as many of {fill!s}: a fill value?"]
    if g.dtype.kind == "f" and not given.asked:
        low, high = extremes(e)
        if 0 < (gap := np.fmax.reduce(np.abs(e - g))) < NOISE * (high - low):
            return [f"Sorted, the values differ by {gap:.1e} at most. Try atol={10 * gap:.0e}."]
    return []


def _tried(given: Given) -> str:
    kinds = "crops, " if given.got.size > given.expected.size else ""
    kinds += "transposes, reshapes, flips, rolls, and blocks or channels in another order"
    if given.is_numeric:
        kinds += ", also with swapped bytes, a scale or rounding"
    return f"The search tried {kinds}."
