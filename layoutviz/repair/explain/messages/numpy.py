"""NumPy's messages, and those that other libraries share with it."""

from .. import axes, sizes
from ..answer import FILES, HIDDEN, STRIDES, VIEWS, Answer, Messages
from ..text import NUMBER, NUMBERS, SHAPE

_HELD, _WANTED = rf"\((?P<held>{NUMBERS})\)", rf"\((?P<wanted>{NUMBERS})\)"

NUMPY: Messages = {
    rf"could not broadcast input array from shape {_HELD} into shape {_WANTED}": axes.permuted,
    rf"operands could not be broadcast together with shapes {_WANTED} {_HELD}": axes.permuted,
    rf"cannot reshape array of size (?P<size>{NUMBER}) into shape \({SHAPE}\)": (
        sizes.numpy_reshape
    ),
    r"total size of new array must be unchanged": Answer(
        VIEWS,
        "The new shape holds another number of values than the array does.",
        "Compare `x.size` with the product of the shape. A newer NumPy prints both, and then I "
        "can say more.",
    ),
    r"Unable to avoid creating a copy while reshaping"
    r"| incompatible shape for (in-place modification|a non-contiguous array)": Answer(
        VIEWS,
        "You asked for a reshape without a copy, and no strides can give this shape: it merges "
        "axes that do not follow each other in memory, as after a transpose or a slice.",
        "Allow the copy. Writes to it do not reach the original.",
        "x.reshape(shape)",
        (HIDDEN,),
    ),
    r"To change to a dtype of a different size, the (last axis|array) must be": Answer(
        VIEWS,
        "A view as a type of another size splits or joins neighbours along the last axis. "
        "Here they are not neighbours in memory, as after a transpose or a slice with a step.",
        "Take the view of a packed copy. To convert the values instead, use `x.astype(dtype)`.",
        "np.ascontiguousarray(x)",
    ),
    r"buffer size must be a multiple of element size"
    r"| bytes\) must be a multiple of element size": Answer(
        FILES,
        "The bytes do not divide into whole elements of this type. Probably the dtype is wrong, "
        "or there is a header, or the data is cut short.",
        "Pass the dtype that was written (NumPy assumes float64), and skip a header with "
        "`offset=`. `lv.recover(data)` looks for both.",
    ),
    r"strides is incompatible with shape of requested array and size of buffer": Answer(
        STRIDES,
        "With these strides the array would reach outside its buffer.",
        "NumPy's strides and offset count bytes. Every offset + Σ index·stride must leave room "
        "for one element inside the buffer: shorten an axis, or mend the strides.",
    ),
    r"byte order different from the native byte order | DLPack only supports native byte order"
    r"| (Big|Little)-endian buffer not supported on | Unsupported array dtype: >[fiuc]\d": Answer(
        FILES,
        "The bytes of each value are in the opposite order to this machine's, as is usual in "
        "data from FITS, netCDF 3 and big-endian Fortran files. The receiver cannot read that.",
        "Convert the values. `byteswap()` alone, or a view as another dtype, would change them.",
        'x.astype(x.dtype.newbyteorder("="))',
    ),
}
