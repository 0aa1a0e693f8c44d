"""`lv.fortran.records`, on files that gfortran wrote."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io

import layoutviz as lv
from tests.support import run_fortran

PROGRAM = """
real :: f(60,85)
integer :: n, k
f = reshape([(n, n = 1, 5100)], shape(f))
call start('steps');  do n = 1, 9; write(2) 0.5d0 * n; write(2) f + n; write(2) -f; end do
call start('levels'); write(2) 60, 85, 17
do n = 1, 3; write(2) n; do k = 1, 17; write(2) f(:,k); end do; end do
call start('late');   write(2) 60, 85; write(2) f
call start('first');  write(2) f
call start('empty');  write(2); write(2) 'a'; write(2)
call start('ragged'); do n = 1, 3000; write(2) f(1:1 + mod(n * n / 7, 59), 1); end do
call start('many');   do n = 1, 5000; write(2) n; write(2) f(1:3,1); end do; write(2) n; write(2) n
contains
subroutine start(name)
  character(*) :: name
  close(2); open(2, file=name, form='unformatted')
end subroutine
end
"""
KINDS = {"<u4": [], ">u4": ["-fconvert=big-endian"], "<u8": ["-frecord-marker=8"]}


def written(folder, flags):
    run_fortran(PROGRAM, folder, *flags)
    return folder


@pytest.mark.gfortran
@pytest.mark.parametrize("marker", KINDS)
def test_the_records_are_those_that_scipy_reads(marker, tmp_path):
    folder = written(tmp_path, KINDS[marker])
    summaries = {
        "steps": "9 × (8 bytes, 20,400 bytes, 20,400 bytes)",
        "levels": "12 bytes, 3 × (4 bytes, 17 × 240 bytes)",
        "late": "8 bytes, 20,400 bytes",
        "empty": "0 bytes, 1 byte, 0 bytes",
        "many": "5,000 × (4 bytes, 12 bytes), 2 × 4 bytes",
    }
    for name, summary in summaries.items():
        assert str(lv.fortran.records(folder / name)) == summary
    for name in [*summaries, "ragged"]:
        data = (folder / name).read_bytes()
        with open(folder / name, "rb") as stream:
            file = scipy.io.FortranFile(stream, header_dtype=marker)
            for record in lv.fortran.records(data):
                expected = file.read_record("u1").tobytes()
                assert data[record.offset : record.offset + record.size] == expected
            assert not stream.read()

    data = (folder / "steps").read_bytes()
    assert lv.fortran.records(data)[-2:] == list(lv.fortran.records(data))[25:]
    with pytest.raises(lv.LayoutError, match="truncated.* promises 20400 bytes"):
        lv.fortran.records(data[:-100])
    with pytest.raises(lv.LayoutError, match="The 512 bytes from byte .* are no record"):
        lv.fortran.records(data + bytes(512))


@pytest.mark.gfortran
@pytest.mark.parametrize("order", ["little", "big"])
def test_a_split_record_is_refused_wherever_it_starts(order, tmp_path):
    folder = written(tmp_path, ["-fmax-subrecord-length=10000", f"-fconvert={order}-endian"])
    for name, start in {"first": 0, "late": 16, "steps": 16}.items():
        with pytest.raises(lv.LayoutError, match=f"at byte {start}, .* parts of 10000 bytes"):
            lv.fortran.records(folder / name)


def test_a_file_that_scipy_ships():
    path = Path(scipy.io.__file__).parent / "tests" / "data" / "fortran-sf8-15x10x22.dat"
    assert list(lv.fortran.records(str(path))) == [(4, 8 * 15 * 10 * 22)]


def test_an_empty_file_has_no_records():
    assert len(lv.fortran.records(b"")) == 0


@pytest.mark.parametrize(
    "source, message",
    [
        (np.arange(1.0, 100).tobytes(), "no markers"),
        (bytes(4096), "no markers"),
        ("no such file", "There is no file"),
        (np.zeros(3), "not the ndarray"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(source, message):
    with pytest.raises(lv.LayoutError, match=message):
        lv.fortran.records(source)
