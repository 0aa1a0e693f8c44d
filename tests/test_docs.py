import doctest
import re

import layoutviz as lv
from scripts import readme_picture
from tests.support import ROOT


def test_the_readmes_example():
    failed, attempted = doctest.testfile(str(ROOT / "README.md"), False, encoding="utf-8")
    assert attempted and not failed


def test_the_readmes_picture_is_what_the_package_draws():
    assert readme_picture.PATH.read_text("utf-8") == readme_picture.picture().to_svg()


def test_the_api_page_lists_every_public_name():
    listed = re.findall(
        r"auto\w+:: layoutviz\.(?:systems\.)?(\w+)", (ROOT / "docs/api.md").read_text("utf-8")
    )
    assert set(lv.__all__) <= set(listed)
