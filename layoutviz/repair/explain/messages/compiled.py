"""Messages from compilers, and from the compiled code that arrays are handed to."""

from .. import axes, blas
from ..answer import COST, DEBUG, FORTRAN, FTORCH, TO_C, VIEWS, Answer, Messages
from ..text import NUMBER, NUMBERS

COMPILED: Messages = {
    r"intent\(inout\) array -- (input not fortran|expected elsize|input \w not compat)": Answer(
        FORTRAN,
        "Fortran writes to an `intent(inout)` array in place, so f2py refuses one that it would "
        "have to copy. It must be packed in column-major order, with exactly the declared type.",
        "Convert it once, with `dtype` as Fortran declares it (np.float64 for `real(8)`). "
        "Keep the new array: the results are written there, and not in the original.",
        "np.asfortranarray(x, dtype=dtype)",
    ),
    r"(ndarray|underlying buffer) is not C-contiguous | casts are restricted to C-contiguous views"
    r"| array must have flags \[C_CONTIGUOUS | Buffer not C contiguous"
    r"| intent\(inout\) array -- input not contiguous": Answer(
        DEBUG,
        "The receiver takes a bare pointer and assumes packed rows, as Cython's `[:, ::1]` does. "
        "This array is in another order or has gaps, as after a transpose or a slice.",
        TO_C,
        "np.ascontiguousarray(x)",
    ),
    r"(ndarray|underlying buffer) is not Fortran contiguous"
    r"| array must have flags \[F_CONTIGUOUS": Answer(
        FORTRAN,
        "The receiver takes a bare pointer and assumes packed columns, as Fortran does. "
        "This array is in another order or has gaps. NumPy makes row-major arrays by default.",
        "Copy it into column-major order. Writes to the copy do not reach the original.",
        "np.asfortranarray(x)",
    ),
    r"Layout of the output array \w{1,30}? is incompatible with cv::Mat": Answer(
        DEBUG,
        "OpenCV writes to this image in place, and needs the pixels of each row packed. "
        "They are not, as after `[..., ::-1]`, a transpose, or picking one channel.",
        TO_C,
        "np.ascontiguousarray(x)",
    ),
    r"reshape\(\) supports contiguous array only"
    r"| NotImplementedError: incompatible shape for array": Answer(
        VIEWS,
        "Numba's `reshape` never copies, so it needs an array that is packed in row-major order.",
        TO_C,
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
    rf"{blas.ROUTINE} (?=\.|was|had|$|(?-i:[A-Z][a-z]))": blas.illegal_argument,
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
