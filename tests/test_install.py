"""The course, installed outside the checkout. The git route installs the last commit."""

import os
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support import LESSONS, ROOT

pytestmark = pytest.mark.install


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_installed_lessons_pass_nbval(route, tmp_path):
    scripts = tmp_path / "env" / "bin"
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    requirement = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        requirement = next(tmp_path.glob("*.whl"))
    venv.create(tmp_path / "env", with_pip=True)
    python = scripts / "python"
    run(python, "-m", "pip", "install", "--no-deps", requirement)
    # Borrow the dependencies. This adds a folder to the path, and not the editable checkout.
    packages = run(python, "-c", "import site; print(site.getsitepackages()[0])")
    Path(packages, "borrowed.pth").write_text(site.getsitepackages()[0])

    assert run(python, "-c", "import layoutviz; print(layoutviz.__file__)").startswith(packages)
    run(scripts / "layoutviz", "lab", "course", "--no-launch")
    assert sorted(os.listdir(tmp_path / "course")) == [lesson.name for lesson in LESSONS]
    assert " passed" in run(python, "-m", "pytest", "--nbval", "--nbval-current-env", "course")
