"""The four forms of "Fix my array"."""

from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

import numpy as np

import layoutviz as lv
from layoutviz.core.errors import quoted
from layoutviz.draw import Report, page

MAX_LAYOUTS = 6  # drawn from one log


class File(TypedDict):
    name: str
    bytes: memoryview


def recover(file: File, shape: str, dtype: str) -> page.Text:
    name = Path(file["name"]).name
    is_npy = bytes(file["bytes"][:6]) == np.lib.format.MAGIC_PREFIX
    with TemporaryDirectory() as folder, chdir(folder):
        Path(name).write_bytes(file["bytes"])
        source = _array(file) if is_npy else name
        found = lv.recover(source, shape.strip() or None, dtype.strip() or None)
        report = found._html()
    opening = f"np.load({name!r})" if is_npy else repr(name)
    program = f"import numpy as np\nsource = {opening}\narray = {found.code}"
    return page.Text(f"{report}<p>As a whole program:</p>{page.preformatted(program)}")


def diagnose(expected: File, got: File) -> Report:
    return lv.diagnose(_array(expected), _array(got))


def _array(file: File) -> np.ndarray:
    try:
        return np.lib.format.read_array(BytesIO(file["bytes"]), allow_pickle=False)
    except Exception as error:  # A damaged header can raise nearly anything.
        raise lv.LayoutError(
            f"{quoted(file['name'])} cannot be read as a .npy file of numbers ({error}). "
            'Write one with `np.save("name.npy", array)`.'
        ) from None


def explain(text: str) -> list[object]:
    """A known error's explanation, or else the layouts that the text holds."""
    why = lv.explain(text)
    if why.found:
        link = f'<p><a href="lessons/{why.lesson}.html">Open the lesson</a></p>'
        return [why, page.Text(link)]
    try:
        layouts = lv.parse(text)
    except lv.LayoutError as error:
        return [why, page.Text(f"<p>{page.prose(str(error))}</p>")]
    verdict = f"This is not an error that I know. Layouts found in it: {len(layouts):,}."
    if len(layouts) > MAX_LAYOUTS:
        verdict += f" These are the first {MAX_LAYOUTS}."
    shown = layouts[:MAX_LAYOUTS]
    code = "\n".join(f"lv.{layout!r}" for layout in shown)
    listing = [page.Text(f"<p><strong>{verdict}</strong></p>"), code]
    if len(shown) == 2:
        return [*listing, page.Text("<p>Taken as views of one buffer:</p>"), lv.compare(*shown)]
    return [*listing, *shown]


def advise(declaration: str, want: str, sizes: str, section: str) -> Report:
    return lv.ftorch.advise(declaration, want, sizes.strip() or None, section.strip() or None)
