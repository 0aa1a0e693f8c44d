"""Name each entry of the API as users write it, on its page, in the index and for the search."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def hide_constructor(_app: Sphinx, what: str, name: str, *_: object) -> tuple[str, None] | None:
    """Users build only these two classes. The others are results."""
    return ("", None) if what == "class" and not name.endswith((".Layout", ".Cache")) else None


def as_written(path: str) -> str:
    return re.sub(r"\blayoutviz(\.systems)?\b", "lv", path)


def rename(app: Sphinx, doctree: nodes.document) -> None:
    for signature in doctree.findall(addnodes.desc_signature):
        if not signature["class"]:
            name = signature.next_node(addnodes.desc_name)
            prefix = addnodes.desc_addname(text=f"{as_written(signature['module'])}.")
            signature.insert(signature.index(name), prefix)
    for index in doctree.findall(addnodes.index):
        index["entries"] = [
            (kind, as_written(text), *rest) for kind, text, *rest in index["entries"]
        ]
    objects = app.env.domains.python_domain.objects
    for path in list(objects):
        objects[as_written(path)] = objects.pop(path)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", hide_constructor)
    app.connect("doctree-read", rename, priority=400)  # before the index is collected
