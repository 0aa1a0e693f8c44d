"""``layoutviz lab``: copy the lessons to a folder, and open them in JupyterLab."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("layoutviz", description="A course on tensor memory layouts.")
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab",
        help="copy the lessons to a folder, and open them in JupyterLab",
        description="Copy the lessons to DIR, and open the first. No file is ever overwritten.",
    )
    lab.add_argument(
        "folder", nargs="?", default="layoutviz-course", metavar="DIR", help="default: %(default)s"
    )
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    options = parser.parse_args(argv)
    folder = Path(options.folder).expanduser()
    try:
        _copy_lessons(folder)
    except OSError as error:
        print(f"Cannot copy the lessons to {folder}: {error}. Choose another.", file=sys.stderr)
        return 1
    missing = [name for name in ("jupyterlab", "torch") if find_spec(name) is None]
    if missing:
        print(
            f"The lessons need the 'course' extra, and {' and '.join(missing)} cannot be found. "
            f"Install with:\n  {Path(sys.executable)} -m pip install {' '.join(missing)}",
            file=sys.stderr,
        )
    if options.no_launch:
        return 0
    return 1 if "jupyterlab" in missing else _launch(folder)


def _copy_lessons(folder: Path) -> None:
    # A wheel carries the lessons inside the package. In a clone they are beside it.
    package = Path(__file__).parent
    source = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for lesson in sorted(source.glob("*.ipynb")):
        try:
            with (folder / lesson.name).open("xb") as target:
                target.write(lesson.read_bytes())
            copied += 1
        except FileExistsError:
            print(f"Kept your {lesson.name}")
    print(f"Lessons copied to {folder}: {copied}", flush=True)


def _launch(folder: Path) -> int:
    command = [sys.executable, "-m", "jupyterlab", FIRST_LESSON]
    command.append(f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    with subprocess.Popen(command, cwd=folder) as server:
        while True:
            try:
                return server.wait()
            except KeyboardInterrupt:  # JupyterLab gets it too, and asks before it stops.
                continue
