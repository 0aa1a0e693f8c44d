"""`playground`: type or paste a layout, apply operations, and copy out the Python."""

from .controls import presets
from .explorer import Explorer, explore
from .play import LAYOUTS, OPERATIONS, play


def playground() -> Explorer:
    """An explorer for any shape, pasted layout or Fortran declaration. It reads what is typed,
    and never executes it."""
    return explore(play, layout=presets(*LAYOUTS, lines=3), operations=presets(*OPERATIONS))
