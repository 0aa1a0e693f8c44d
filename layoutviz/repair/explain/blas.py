"""BLAS and LAPACK name a bad argument by its position."""

import re

from .answer import FORTRAN, STRIDES, Answer
from .text import ints

# The Fortran argument lists, without the letter for the type. CBLAS puts `order` before them.
ARGUMENTS = {
    "gemm": "transa transb m n k alpha a lda b ldb beta c ldc",
    "gemv": "trans m n alpha a lda x incx beta y incy",
    "ger": "m n alpha x incx y incy a lda",
    "symm": "side uplo m n alpha a lda b ldb beta c ldc",
    "symv": "uplo n alpha a lda x incx beta y incy",
    "syrk": "uplo trans n k alpha a lda beta c ldc",
    "trmm": "side uplo transa diag m n alpha a lda b ldb",
    "trsm": "side uplo transa diag m n alpha a lda b ldb",
    "trsv": "uplo trans diag n a lda x incx",
    "gels": "trans m n nrhs a lda b ldb work lwork info",
    "geqrf": "m n a lda tau work lwork info",
    "gesv": "n nrhs a lda ipiv b ldb info",
    "getrf": "m n a lda ipiv info",
    "getrs": "trans n nrhs a lda ipiv b ldb info",
    "potrf": "uplo n a lda info",
    "syev": "jobz uplo n a lda w work lwork info",
}
ROUTINE = rf"(?P<cblas>cblas_)? (?P<type>[sdcz]) (?P<name>{'|'.join(ARGUMENTS)})"

_GEMM_LEAST = {
    "lda": "m, or k if A is transposed; for row-major, k, or m if A is transposed",
    "ldb": "k, or n if B is transposed; for row-major, n, or k if B is transposed",
    "ldc": "m; for row-major, n",
}


def illegal_argument(match: re.Match[str]) -> Answer | None:
    name, [number] = match["name"].lower(), ints(match["number"])
    arguments = ARGUMENTS[name].split()
    if match["cblas"]:
        arguments.insert(0, "order")
    argument = dict(enumerate(arguments, 1)).get(number, "")
    routine = f"{match['cblas'] or ''}{match['type']}{match['name']}"
    cause = f"Parameter {number} of {routine} is `{argument}`, "
    if argument.startswith("inc"):
        cause += "the stride of a vector, and it is 0, as in a broadcast array."
        return Answer(STRIDES, cause, "Copy the vector into memory of its own, and pass 1.")
    if not argument.startswith("ld"):
        return None
    cause += f"the leading dimension of {argument[-1].upper()}, and it is too small. That is the "
    cause += "stride from one column to the next, or from row to row in a row-major call."
    fix = "Pass the stride that the matrix has in memory, in elements. It is never under 1, nor "
    fix += "under the length of a stored column (or row), even if there is only one."
    notes = [f"`{argument}` must be at least {_GEMM_LEAST[argument]}."] if name == "gemm" else []
    if name == "gemm" and argument != "ldc" and not match["cblas"]:
        other = "ldb" if argument == "lda" else "lda"
        notes.append(
            "If you called CBLAS with CblasRowMajor, OpenBLAS swapped A and B before it checked "
            f"them, and the argument to mend is your `{other}`."
        )
    return Answer(FORTRAN, cause, fix, notes=tuple(notes))
