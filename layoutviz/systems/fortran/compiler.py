"""Real Fortran, compiled by gfortran and run within limits of time and output."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from numbers import Real
from pathlib import Path

from ...core.errors import LayoutError, quoted

MAX_OUTPUT = 10_000_000  # bytes
MAX_QUOTED = 2_000  # characters of each stream, in an error
MAX_COMPILING = 120  # seconds: far more than a lesson's program takes on a busy machine
PAUSE = 0.01  # seconds between looks at a running program


def run(source: str, *, cwd: str | os.PathLike[str] | None = None, timeout: float = 30) -> str:
    """Compile free-form Fortran with gfortran, run it, and return what it printed.

    The program runs with your permissions and with bounds checks on, in the existing folder `cwd`
    or else in a temporary one. It is stopped after `timeout` seconds, or once it has printed
    10 MB. The files that it writes have no limit.

    >>> lv.fortran.run("print '(i0)', 6 * 7; end")  # doctest: +SKIP
    '42\\n'
    """
    if not isinstance(source, str):
        raise LayoutError("source must be the program's text. For a file, pass path.read_text().")
    if cwd is not None and not (isinstance(cwd, str | os.PathLike) and os.path.isdir(cwd or ".")):
        raise LayoutError(f"cwd={quoted(str(cwd))} is not a folder. Create it, or leave cwd out.")
    if not isinstance(timeout, Real | None):
        raise LayoutError(f"timeout={quoted(timeout)} must be a number of seconds, such as 30.")
    compiler = shutil.which("gfortran")
    if compiler is None:
        raise LayoutError(
            "gfortran is not on the PATH. Get it with 'apt install gfortran' (Debian, Ubuntu), "
            "'brew install gcc' (macOS) or 'conda install -c conda-forge gfortran' (any system)."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.f90").write_text(source, encoding="utf-8")
        flags = ["-fcheck=bounds", "-fno-backtrace", "-ffree-line-length-none"]
        command = [compiler, *flags, "main.f90", "-o", "main.exe"]
        _call("gfortran", command, folder, folder, MAX_COMPILING)
        return _call(
            "The program", [str(folder / "main.exe")], Path(cwd or folder), folder, timeout
        )


def _call(who: str, command: list[str], cwd: Path, scratch: Path, timeout: float | None) -> str:
    """Run `command`, and return what it printed. Logs go in `scratch`; errors call it `who`."""
    logs = scratch / "main.stdout", scratch / "main.stderr"
    with logs[0].open("wb") as out, logs[1].open("wb") as err:
        process = subprocess.Popen(
            command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
    try:
        _watch(who, process, logs, timeout)
    finally:
        process.kill()
        process.wait()
    printed, errors = (log.read_text(encoding="utf-8", errors="replace") for log in logs)
    if process.returncode:
        raise LayoutError(
            f"{who} failed with status {process.returncode}:\n"
            f"{printed[-MAX_QUOTED:]}{errors[:MAX_QUOTED]}"
        )
    return printed


def _watch(
    who: str, process: "subprocess.Popen[bytes]", logs: tuple[Path, Path], timeout: float | None
) -> None:
    """Wait for `process` to end, and raise if it takes too long or prints too much."""
    start = time.monotonic()
    while process.returncode is None:
        if timeout is not None and time.monotonic() - start > timeout:
            raise LayoutError(
                f"{who} was stopped after {timeout} seconds. Look for an endless loop, "
                "or raise timeout."
            )
        with suppress(subprocess.TimeoutExpired):
            process.wait(PAUSE)
        if sum(log.stat().st_size for log in logs) > MAX_OUTPUT:
            raise LayoutError(
                f"{who} printed over {MAX_OUTPUT:,} bytes, the limit, and was stopped. "
                "Print less, or write to a file in cwd."
            )
