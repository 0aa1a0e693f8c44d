"""Every message that `explain` knows: its wording, and its answer.

To add one, add an entry. A wording is a regular expression in which case and spaces are ignored
and quotes are left out. An answer that depends on the numbers is a function of the match, and
gives None if they show that layout is not the trouble.
"""

import re
from collections.abc import Callable

from . import axes, blas, sizes, strides
from .answer import BROADCASTING, COST, DEBUG, FILES, FORTRAN, FTORCH, STRIDES, VIEWS, Answer
from .text import LAST_NUMBER, NUMBER, NUMBERS

Messages = dict[str, Answer | Callable[[re.Match[str]], Answer | None]]

_EXTENT = rf"(?:newaxis|-?{NUMBER})"
_SHAPE = rf"(?P<shape>{_EXTENT}(?:,{_EXTENT}){{0,31}},?)"
_CLAUSE = rf"expected size {NUMBER}=={NUMBER}, stride {NUMBER}=={NUMBER} at dim={LAST_NUMBER}"
_TO_C = "Copy it into row-major order. Writes to the copy do not reach the original."
_TO_FORTRAN = "Copy it into column-major order. Writes to the copy do not reach the original."
_HIDDEN = (
    "A copy silences the error, but keeps the values in index order. If you meant axes to change "
    "places, `reshape` hides the mistake: move them with `permute` or `transpose` first."
)

TORCH: Messages = {
    r"view size is not compatible with (the)? input tensors size and stride"
    r"| Cannot view a tensor with shape .{1,200}? and strides": Answer(
        VIEWS,
        "`view` never copies, and no strides can give this shape: it merges axes that do not "
        "follow each other in memory, as after a transpose, a slice or channels-last.",
        "If the axes are already in the order that you want, use `reshape`, which copies.",
        "x.reshape(shape)",
        (_HIDDEN,),
    ),
    rf"shape \[{_SHAPE}\] is invalid for input of size (?P<size>{LAST_NUMBER})": (
        sizes.torch_reshape
    ),
    r"stride in the given numpy array is negative"
    r"| strides of a given numpy array are negative": Answer(
        STRIDES,
        "The NumPy array runs backwards through memory, as after `[::-1]` or `np.flip`. "
        "Torch has no negative strides, so it cannot share that memory.",
        "Copy it. `np.ascontiguousarray` is not enough if the reversed axis has length 1.",
        "torch.from_numpy(x.copy())",
    ),
    r"as_strided: Negative strides are not supported"
    r"| (^|ValueError:) step must be greater than zero": Answer(
        STRIDES,
        "Torch has no negative strides, so no view of a tensor can run backwards.",
        "To reverse an axis use `flip`, which copies.",
        "x.flip(axis)",
    ),
    r"numpy array strides not a multiple of the element byte size"
    r"| DLPack only supports strides which are a multiple of itemsize": Answer(
        STRIDES,
        "NumPy counts strides in bytes, and the receiver counts whole elements. These strides are "
        "not whole elements, probably because the array is one field of a packed record.",
        "Copy the array before you hand it over.",
        "x.copy()",
    ),
    r"more than one element of the written-to tensor refers to a single memory location": Answer(
        BROADCASTING,
        "You wrote to a tensor in which several elements share one slot. It has a stride of 0, "
        "as after `expand`, so one write would change them all.",
        "Give each element its own slot, and write to that copy.",
        "x.clone()",
    ),
    r"elements of the input tensor and the written-to tensor refer to a single memory": Answer(
        VIEWS,
        "The source and the destination are overlapping views of one buffer, as in "
        "`a[1:] = a[:-1]` or `a += a.T`. Values could be overwritten before they are read.",
        "Clone the source, here `x`, and not the destination.",
        "x.clone()",
    ),
    rf"sizes \[(?P<shape>{NUMBERS})\], strides \[(?P<strides>{NUMBERS})\], storage offset"
    rf"(?P<offset>{NUMBER}), and itemsize (?P<item>{NUMBER}) requiring a storage size of {NUMBER}"
    rf"are out of bounds for storage of size (?P<bytes>{LAST_NUMBER})": strides.out_of_bounds,
    r"self\.stride\(-1\) must be 1 to view | must have a last dimension with stride 1": Answer(
        VIEWS,
        "A view as a type of another size splits or joins neighbours along the last axis. "
        "Here they are not neighbours in memory: the last stride is not 1.",
        "Take the view of a packed copy. To convert the values instead, use `x.to(dtype)`.",
        "x.clone(memory_format=torch.contiguous_format)",
    ),
    r"self\.(stride\(\d{1,2}\)|storage_offset\(\)) must be divisible by \d{1,2} to view"
    r"| Tensor must have a (stride|storage_offset) divisible by 2": Answer(
        VIEWS,
        "Strides and the offset count whole elements. In the wider type, this tensor or one of "
        "its rows would start part-way through an element.",
        "Take the view of a packed copy. `contiguous()` is not enough if only the offset is odd.",
        "x.clone(memory_format=torch.contiguous_format)",
    ),
    r"self\.size\(-1\) must be divisible by \d{1,2} to view"
    r"| When changing to a larger dtype, its size must be a divisor": Answer(
        VIEWS,
        "A view as a wider type joins neighbours along the last axis, and that axis does not hold "
        "a whole number of the wider elements. A view reads the same bytes, and converts nothing.",
        "To convert the values, use `x.astype(dtype)` in NumPy or `x.to(dtype)` in torch. "
        "To reread the bytes, flatten the array first, or trim its last axis.",
    ),
    r"(grad and param do not obey the gradient layout contract"
    r"| (?P<ddp>Grad strides do not match bucket view strides))"
    rf"(.{{0,400}}? grad\.sizes\(\) = \[(?P<shape>{NUMBERS})\], strides\(\) = "
    rf"\[(?P<strides>{NUMBERS})\] .{{0,200}}? strides\(\) = \[(?P<wanted>{NUMBERS})\])?": (
        strides.gradient
    ),
    rf"{_CLAUSE} (;{_CLAUSE}){{0,31}}": strides.size_and_stride,
    rf"stride mismatch at index (?P<axis>{NUMBER})\. expected (?P<expected>{NUMBER}),"
    rf"actual (?P<actual>{LAST_NUMBER})": strides.guard,
    r"required rank [45] tensor to use channels_last": Answer(
        STRIDES,
        "`channels_last` is an order for the four axes N, C, H and W, and `channels_last_3d` for "
        "five. This tensor has another number of axes.",
        "If it is one image, add a batch axis first. Leave tensors that are not images alone.",
        "x.unsqueeze(0)",
    ),
    r"tensor is non-contiguous, this will lower the performance": Answer(
        COST,
        "The operation needs packed memory, so it copies this tensor at every call.",
        "The results are right. If you use the tensor again, pack it once yourself.",
        "x.contiguous()",
    ),
    rf"expected input \[(?P<shape>{NUMBERS})\] to have (?P<channels>{NUMBER}) channels": (
        axes.convolution
    ),
    rf"target size \(torch\.Size\(\[(?P<target>{NUMBERS})\]\)\) that is different to the input"
    rf"size \(torch\.Size\(\[(?P<input>{NUMBERS})\]\)\)": axes.loss,
}

NUMPY: Messages = {
    rf"cannot reshape array of size (?P<size>{NUMBER}) into shape \({_SHAPE}\)": (
        sizes.numpy_reshape
    ),
    r"Unable to avoid creating a copy while reshaping"
    r"| incompatible shape for (in-place modification|a non-contiguous array)": Answer(
        VIEWS,
        "You asked for a reshape without a copy, and no strides can give this shape: it merges "
        "axes that do not follow each other in memory, as after a transpose or a slice.",
        "Allow the copy. Writes to it do not reach the original.",
        "x.reshape(shape)",
        (_HIDDEN,),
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

OTHERS: Messages = {
    r"failed to initialize intent\(inout\) array -- (input not|expected elsize)": Answer(
        FORTRAN,
        "Fortran writes to an `intent(inout)` array in place, so f2py refuses one that it would "
        "have to copy. It must be packed in column-major order, with exactly the declared type.",
        "Convert it once, with `dtype` as Fortran declares it (np.float64 for `real(8)`). "
        "Keep the new array: the results are written there, and not in the original.",
        "np.asfortranarray(x, dtype=dtype)",
    ),
    r"(ndarray|underlying buffer) is not C-contiguous | casts are restricted to C-contiguous views"
    r"| array must have flags \[C_CONTIGUOUS | Buffer not C contiguous": Answer(
        DEBUG,
        "The receiver takes a bare pointer and assumes packed rows, as Cython's `[:, ::1]` does. "
        "This array is in another order or has gaps, as after a transpose or a slice.",
        _TO_C,
        "np.ascontiguousarray(x)",
    ),
    r"(ndarray|underlying buffer) is not Fortran contiguous"
    r"| array must have flags \[F_CONTIGUOUS": Answer(
        FORTRAN,
        "The receiver takes a bare pointer and assumes packed columns, as Fortran does. "
        "This array is in another order or has gaps. NumPy makes row-major arrays by default.",
        _TO_FORTRAN,
        "np.asfortranarray(x)",
    ),
    r"Layout of the output array \w{1,30}? is incompatible with cv::Mat": Answer(
        DEBUG,
        "OpenCV writes to this image in place, and needs the pixels of each row packed. "
        "They are not, as after `[..., ::-1]`, a transpose, or picking one channel.",
        _TO_C,
        "np.ascontiguousarray(x)",
    ),
    r"reshape\(\) supports contiguous array only"
    r"| NotImplementedError: incompatible shape for array": Answer(
        VIEWS,
        "Numba's `reshape` never copies, so it needs an array that is packed in row-major order.",
        _TO_C,
        "np.ascontiguousarray(x)",
    ),
    r"(@|np\.v?dot\(\)) is faster on contiguous arrays": Answer(
        COST,
        "Numba cannot tell that an operand is packed, so it may copy it for BLAS at every call.",
        "The results are right. Pack it once, and in a signature write `[:, ::1]` for `[:, :]`.",
        "np.ascontiguousarray(x)",
    ),
    rf"Invalid shape \((?P<shape>{NUMBERS})\) for image data": axes.imshow,
    rf"Cannot handle this data type: \(1,1,(?P<channels>{NUMBER})\), [|<>]?(?P<dtype>\w\d)": (
        axes.pillow
    ),
    rf"On entry to {blas.ROUTINE} ,? parameter (number)? (?P<number>{NUMBER}) had an illegal": (
        blas.illegal_argument
    ),
    rf"Parameter (number)? (?P<number>{NUMBER}) (was incorrect on entry to|to routine|passed to)"
    rf"{blas.ROUTINE} (?=\.|was|had|$)": blas.illegal_argument,
    r"no specific subroutine for the generic torch_tensor_from_array"
    r"| no matching specific subroutine .{1,60}? \[torch_tensor_from_array\]": Answer(
        FTORCH,
        "The arguments fit no form of `torch_tensor_from_array`. The compiler does not say which "
        "is wrong. These rules are those of FTorch 1.1.",
        "Check the array. It needs `target`, and `contiguous` if it is a pointer or an "
        "assumed-shape dummy. It cannot be an expression or a section with gaps. Its rank must be "
        "1 to 5, and its type real32, real64 or int8 to int64. Then check `layout`: one default "
        "integer for each axis, followed by the device type.",
        "real, target :: x(2, 3)\ncall torch_tensor_from_array(tensor, x, [1, 2], torch_kCPU)",
        (
            "Leaving `layout` out needs FTorch 1.1. Neither 1.0 nor 1.1 has `permute_dims` or "
            "`permute_shape`. `lv.ftorch.advise` writes the call for your array.",
        ),
    ),
}

MESSAGES = TORCH | NUMPY | OTHERS
