"""A pytest plugin for WebAssembly, which has neither torch nor processes.

A test that reaches for either is skipped, visibly. The rest of its file still runs.
"""

import subprocess
import sys
from typing import Any

import pytest

NO_TORCH = "torch has no WebAssembly build"


class Absent:
    """What `import torch` gives while test files are imported, and all that they derive from it."""

    is_collecting = True

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith(("_", "pytest")):  # pytest inspects every global of a test file
            raise AttributeError(name)
        return self()

    def __call__(self, *_: Any, **__: Any) -> "Absent":
        if not self.is_collecting:
            pytest.skip(NO_TORCH)
        return self


def pytest_configure() -> None:
    sys.modules["torch"] = Absent()
    subprocess.Popen = lambda *_, **__: pytest.skip("WebAssembly has no processes")


def pytest_collection_finish() -> None:
    del sys.modules["torch"]  # so the package finds none, as on the site
    Absent.is_collecting = False


def pytest_runtest_setup(item: pytest.Item) -> None:
    arguments = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if any(isinstance(argument, Absent) for argument in arguments):
        pytest.skip(NO_TORCH)
