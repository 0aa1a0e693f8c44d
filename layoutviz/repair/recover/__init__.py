"""Get an array back from its bytes alone, with no correct copy to compare.

Real data is smooth along its true axes, and under no other reading. Each file asks one question:

1. formats.py: has the file a reader of its own?
2. records.py: did Fortran put markers around the values?
3. elements.py: what is their type, and their byte order?
4. margins.py: is there a header, or padding after each row?
5. strides.py: what are the extents, and their order? evidence.py does the measuring.

search.py asks them in turn, doubts.py says how far to trust the result, reading.py writes the line
of NumPy, and report.py gives the answer.
"""

from typing import Any

from ...core.typed import IntsLike
from .element import Element
from .guesses import Guess, guess_record, guesses
from .hints import read_element, read_elements, read_wanted_shape
from .layout import ByteLayout
from .report import Recovery
from .search import search
from .source import Source, open_source

__all__ = [
    "ByteLayout",
    "Element",
    "Guess",
    "Recovery",
    "Source",
    "guess_record",
    "guesses",
    "open_source",
    "read_element",
    "recover",
]


def recover(source: Any, shape: IntsLike | None = None, dtype: Any = None) -> Recovery:
    """Work out how to read a raw file, some bytes, or an array that was read wrongly.

    It finds the type and byte order, Fortran's record markers, a header, padded rows, the extents
    and their order. The result has ``.array``; ``.code``, an expression in ``source`` and ``np``
    that gives it; ``.sure``; and ``.runners_up``, each with its own ``.array`` and ``.code``.
    It reads a sample of the source until ``.array`` is used, and never writes to it.

    Bytes cannot tell an array from its transpose. With no `shape`, Fortran records and big-endian
    floats are taken to be column-major, and all else row-major.

    :param source: A path, bytes, a NumPy array or a tensor.
    :param shape: The shape wanted, whatever the order in memory. It may hold one -1.
    :param dtype: ``"float32"`` leaves the byte order to be found, and ``">f4"`` states it.

    >>> import numpy as np
    >>> import layoutviz as lv
    >>> y, x = np.mgrid[:60, :85]
    >>> field = np.sin(x / 5 + y / 17) * np.cos(y / 4) + x / 20
    >>> found = lv.recover(field.astype(">f4").tobytes(order="F"))
    >>> print(found.code)
    np.frombuffer(source, ">f4").reshape((60, 85), order="F")
    """
    wanted = None if shape is None else read_wanted_shape(shape)
    types = None if dtype is None else [each.stored for each in read_elements(dtype)]
    return Recovery(search(open_source(source), wanted, types))
