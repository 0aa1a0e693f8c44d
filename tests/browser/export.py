"""Open a notebook's HTML export, offline or with the scripts that it asks of CDNs.

Nothing leaves the machine: `make test-browser` keeps those scripts' packages in build/export.
"""

import re
import tarfile
from functools import cache
from mimetypes import guess_type

from tests.support import ROOT

# For each package, the end of a URL. Its group is the path of a file inside the package.
URLS = {
    "requirejs": r"/require\.js/[\d.]+/(require\.js)",
    "mathjax": r"/mathjax/[\d.]+/([^?]+)(?:\?.*)?",
    "jupyter-widgets-html-manager": r"/html-manager@[^/]+/(.+)",
    "anywidget": r"/anywidget@[^/]+/(.+)",
}


@cache
def files_of(package):
    [archive] = (ROOT / "build" / "export").glob(f"{package}-*.tgz")
    with tarfile.open(archive) as packed:
        return {
            m.name.partition("/")[2]: packed.extractfile(m).read() for m in packed if m.isfile()
        }


def open_export(page, path, with_scripts):
    """Returns the set of packages that have been served, which grows as the page asks for more."""
    served = set()

    def answer(route):
        url = route.request.url.replace("require.min.js", "require.js")  # npm's is not minified.
        for package, pattern in URLS.items():
            if with_scripts and (name := re.search(f"{pattern}$", url)):
                served.add(package)
                kind = guess_type(name[1])[0]
                return route.fulfill(body=files_of(package)[name[1]], content_type=kind)
        return route.abort()

    page.route(re.compile("^https?:"), answer)
    page.goto(path.as_uri())
    return served
