"""Follow a typed chain as NumPy and as torch would, and say where the two differ."""

from contextlib import suppress
from inspect import signature

from ...core.errors import CopyNeeded, LayoutError
from ...core.layout import Layout
from ...inspection.trace.reasons import conflict
from .array import Array
from .chain import Call, read_chain
from .libraries import NUMPY, NUMPY_FUNCTIONS, TORCH, NotModelled

_LIBRARIES = {"torch": TORCH, "NumPy": NUMPY}


def apply(layout: Layout, text: str) -> tuple[Array, list[str]]:
    """The result of a chain, and what its reader should be told."""
    name, calls = read_chain(text)
    x, notes = Array(layout), [f"{name} is taken to be the array's name."] if len(name) > 1 else []
    meant = _library_meant(x, calls)
    for call in calls:
        library, result, difference = _step(x, call, meant)
        if result.source is not x.source:
            notes.append(f"{call.text} copies. {_why_copied(x, call, result, library)}".strip())
        notes += [f"{call.text}: {difference}"] if difference else []
        x = result
    if calls and not set(x.shape).isdisjoint((0, 1)):
        notes.append(
            "NumPy and torch may each give other strides to a size-1 axis or an empty array. "
            "The addresses are the same."
        )
    return x, list(dict.fromkeys(notes))


def _libraries_with(call: Call) -> list[str]:
    having = [library for library, operations in _LIBRARIES.items() if call.name in operations]
    return [library for library in having if call.module in ("", library)]


def _library_meant(start: Array, calls: list[Call]) -> str | None:
    """The one that has more of the operations, or else the one that gets further."""

    def fit(library: str) -> tuple[int, int]:
        x, done = start, 0
        with suppress(LayoutError, TypeError, KeyError):
            for call in calls:
                x, done = _run(x, call, library), done + 1
        return sum(library in _libraries_with(call) for call in calls), done

    fits = {library: fit(library) for library in _LIBRARIES}
    return None if fits["torch"] == fits["NumPy"] else max(fits, key=fits.__getitem__)


def _run(x: Array, call: Call, library: str) -> Array:
    """Raises TypeError, as Python does, if the arguments do not fit the parameters."""
    operation = (NUMPY_FUNCTIONS if call.module == "NumPy" else _LIBRARIES[library])[call.name]
    keywords = call.keywords
    if library == "torch" and "axis" in keywords and "dim" not in keywords:  # It allows both.
        keywords = {"dim" if key == "axis" else key: value for key, value in keywords.items()}
    signature(operation).bind(x, *call.args, **keywords)
    return operation(x, *call.args, **keywords)


def _step(x: Array, call: Call, meant: str | None) -> tuple[str, Array, str]:
    """The library to follow, its result, and how the other library differs."""
    results, errors = dict[str, Array](), dict[str, Exception]()
    for library in _libraries_with(call):
        try:
            results[library] = _run(x, call, library)
        except (LayoutError, TypeError) as error:
            errors[library] = error
    if not results or isinstance(errors.get(meant or ""), NotModelled):
        raise _refusal(call, errors, meant)
    if len(results) == 1:
        [(library, result)] = results.items()
        others = [other for other in errors if not isinstance(errors[other], NotModelled)]
        return (
            library,
            result,
            f"this is {library}'s, and {others[0]} refuses it." if others else "",
        )
    views = [library for library, result in results.items() if result.source is x.source]
    library = meant or [*views, "torch"][0]
    if len(views) == 1:
        [copier] = results.keys() - views
        difference = f"{views[0]} gives a view, and {copier} a copy."
    elif results["torch"].layout.same_addresses(results["NumPy"].layout):
        return library, results[library], ""
    else:  # Only transpose comes here.
        difference = "it does nothing in NumPy, and swaps the axes in torch."
        if not meant:
            raise LayoutError(f"{call.text}: {difference} Write .T, or .permute(1, 0).")
    return library, results[library], f"{difference} This follows {library}."


def _refusal(call: Call, errors: dict[str, Exception], meant: str | None) -> LayoutError:
    """A library that took the arguments has the better reason."""
    reasons = {library: e for library, e in errors.items() if isinstance(e, LayoutError)}
    if not reasons:
        misfits = "; ".join(f"in {library}, {error}" for library, error in errors.items())
        cause = f"The arguments do not fit: {misfits}" if errors else f"{call.module} lacks it"
        return LayoutError(f"Cannot apply {call.text}. {cause}.")
    error = reasons.get(meant or "") or [*reasons.values()][-1]
    if call.name == "view" and isinstance(error, CopyNeeded):
        error = CopyNeeded(f"{error} Put .contiguous() before it, or use .reshape.")
    return type(error)(f"Cannot apply {call.text}. {error}")


def _why_copied(x: Array, call: Call, result: Array, library: str) -> str:
    """For a reshape in row-major order, the axes that cannot merge."""
    is_reshape = call.name == "reshape" or (call.name, library) == ("flatten", "torch")
    return conflict(x.layout, result.shape) if is_reshape and result.source == x else ""
