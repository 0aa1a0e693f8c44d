"""The site. It executes the lessons, so that each explorer can work out its states."""

import os
import shutil
import sys
from pathlib import Path

from sphinx.application import Sphinx

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

# Sphinx reads only below its source folder. The copy is remade on every build, and git ignores it.
shutil.rmtree(HERE / "lessons", ignore_errors=True)
shutil.copytree(HERE.parent / "notebooks", HERE / "lessons", ignore=shutil.ignore_patterns(".*"))
os.environ["LAYOUTVIZ_STATIC"] = "1"

project = html_title = "layoutviz"
copyright = "2026, the layoutviz authors"
extensions = ["myst_nb", "sphinx.ext.autodoc"]
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_favicon = "_static/icon.svg"
html_copy_source = False

nb_execution_mode = "force"
nb_execution_timeout = 600
nb_execution_raise_on_error = True
nb_merge_streams = True
# Widgets would load scripts from a CDN. An explorer's HTML output stands in for them.
nb_ipywidgets_js: dict[str, dict[str, str]] = {}
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]

myst_heading_anchors = 2
myst_heading_slug_func = "anchors.as_in_jupyterlab"

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_default_options = {"members": True}
add_module_names = False  # The modules' paths are internal.


def hide_constructor(_app: object, what: str, name: str, *_: object) -> tuple[str, None] | None:
    """Users build only these two classes. The others are results."""
    return ("", None) if what == "class" and not name.endswith((".Layout", ".Cache")) else None


def setup(app: Sphinx) -> None:
    app.add_js_file(None, body=(HERE.parent / "layoutviz/draw/hover.js").read_text("utf-8"))
    app.connect("autodoc-process-signature", hide_constructor)
