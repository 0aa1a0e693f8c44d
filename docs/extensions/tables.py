"""Name its column in each cell of a wide table, so that site.css can stack the cells on a phone."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx

MAX_NARROW_COLUMNS = 2  # More than this, side by side in 375 pixels, break code inside its words.


def name_columns(_app: Sphinx, doctree: nodes.document, _docname: str) -> None:
    for table in doctree.findall(nodes.table):
        header, *rows = table.findall(nodes.row)
        if len(header) <= MAX_NARROW_COLUMNS:
            continue
        table["classes"].append("lv-wide")
        for row in rows:
            for heading, cell in zip(header, row):
                name = f'<span class="lv-column" data-name="{escape(heading.astext())}"></span>'
                cell.insert(0, nodes.raw("", name, format="html"))


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", name_columns)
