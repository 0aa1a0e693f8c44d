"""NumPy's messages about views."""

from ..answer import HIDDEN, STRIDES, VIEWS, Answer
from .hit import Messages

TABLE: Messages = {
    r"Unable to avoid creating a copy while reshaping"
    r"| incompatible shape for (in-place modification|a non-contiguous array)": Answer(
        VIEWS,
        "You asked for a reshape without a copy, and no strides can give this shape: it merges "
        "axes that do not follow each other in memory, as after a transpose or a slice.",
        "Allow the copy. Writes to it do not reach the original.",
        "x.reshape(shape)",
        "With your array as `x`, and the shape that you asked for as `shape`",
        (HIDDEN,),
    ),
    r"To change to a dtype of a different size, the (last axis|array) must be": Answer(
        VIEWS,
        "A view as a type of another size splits or joins neighbours along the last axis. "
        "Here they are not neighbours in memory, as after a transpose or a slice with a step.",
        "Take the view of a packed copy. To convert the values instead, use `x.astype(dtype)`.",
        "np.ascontiguousarray(x)",
    ),
    r"strides is incompatible with shape of requested array and size of buffer": Answer(
        STRIDES,
        "With these strides the array would reach outside its buffer.",
        "NumPy's strides and offset count bytes. Every offset + Σ index·stride must leave room "
        "for one element inside the buffer: shorten an axis, or fix the strides.",
    ),
}
