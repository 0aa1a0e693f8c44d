"""Sphinx pickles its settings, so this function cannot live in conf.py."""


def as_in_jupyterlab(heading: str) -> str:
    """The anchor of a heading, so that one link works in JupyterLab and on the site."""
    return heading.replace(" ", "-")
