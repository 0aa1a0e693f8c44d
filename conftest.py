"""Without gfortran its tests are skipped, visibly. In CI they fail instead."""

import os
import shutil

import pytest

import layoutviz

MISSING = "gfortran is not installed, so no real Fortran ran"


@pytest.fixture(autouse=True)
def examples_start_with_lv(doctest_namespace):
    doctest_namespace["lv"] = layoutviz


def needs_missing_gfortran(item):
    tags = item.cell.metadata.get("tags", []) if hasattr(item, "cell") else []
    wanted = item.get_closest_marker("gfortran") or "gfortran" in tags
    return wanted and not shutil.which("gfortran")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not needs_missing_gfortran(item):
        return (yield)
    if hasattr(item, "cell"):  # A lesson's cell must still run, since later cells depend on it.
        item.options["check"] = False
        yield
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
