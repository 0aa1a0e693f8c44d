"""The front page's photograph: four files that hold it, and a careless reading of each."""

from pathlib import Path

import numpy as np
from docutils import nodes
from docutils.parsers.rst import Directive
from matplotlib import cbook, image
from sphinx.application import Sphinx

ROWS, COLUMNS = 288, 255


def photograph() -> np.ndarray:
    """matplotlib's portrait of Grace Hopper, at half size."""
    with cbook.get_sample_data("grace_hopper.jpg") as file:
        whole = image.imread(file, format="jpg")[: 2 * ROWS, : 2 * COLUMNS]
    return whole.reshape(ROWS, 2, COLUMNS, 2, 3).mean(axis=(1, 3)).astype(np.uint8)


def grey() -> np.ndarray:
    """With a faint grain, so that the last bits vary as those of measurements do."""
    grain = np.random.default_rng(0).random((ROWS, COLUMNS))
    return (photograph() @ [0.299, 0.587, 0.114] + grain).astype(np.float32)


def files() -> dict[str, bytes]:
    rows = photograph().reshape(ROWS, -1)
    return {
        "sheared": np.pad(rows, [(0, 0), (0, 3)]).tobytes(),
        "striped": grey().tobytes(order="F"),
        "tiles": photograph().transpose(2, 0, 1).tobytes(),
        "noise": grey().astype(">f4").tobytes(),
    }


def careless(name: str, data: bytes) -> np.ndarray:
    """The file as packed rows, in this machine's byte order."""
    if name in ("sheared", "tiles"):
        return np.frombuffer(data, np.uint8, ROWS * COLUMNS * 3).reshape(ROWS, COLUMNS, 3)
    values = np.frombuffer(data, "<f4").reshape(ROWS, COLUMNS)
    if name == "noise":  # They span 70 powers of ten, so only their order can be drawn.
        return np.searchsorted(np.sort(values, axis=None), values)
    return values


def write(app: Sphinx) -> None:
    folder = Path(app.outdir, "_static/gallery")
    folder.mkdir(parents=True, exist_ok=True)
    pictures = {"colour": photograph(), "grey": grey()}
    for name, data in files().items():
        (folder / f"{name}.raw").write_bytes(data)
        pictures[name] = careless(name, data)
    for name, values in pictures.items():
        image.imsave(folder / f"{name}.jpg", values, cmap="gray", pil_kwargs={"quality": 85})
    np.save(folder / "expected.npy", photograph())
    np.save(folder / "got.npy", pictures["tiles"])


class Mended(Directive):
    """A wrong picture beside the right one, each by its name."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        images = [
            f'<img src="_static/gallery/{name}.jpg" width="{COLUMNS}" height="{ROWS}" alt="{alt}">'
            for name, alt in zip(
                self.arguments, ["The wrong reading", "The portrait, read rightly"]
            )
        ]
        html = '<span aria-hidden="true">→</span>'.join(images)
        return [nodes.raw("", f'<div class="lv-mended">{html}</div>', format="html")]


def setup(app: Sphinx) -> None:
    app.add_directive("mended", Mended)
    app.connect("builder-inited", write)
