"""The ways from a page to a running notebook: its download, and Binder if the repository's address is known."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from addresses import repository
from notebooks import write_notebook
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from targets import is_executable


def binder_link(address: str, page: str) -> str:
    """Where Binder opens the notebook that postBuild writes for `page`."""
    name = address.removeprefix("https://github.com/")
    source = f"gh/{name}" if name != address else f"git/{quote(address, safe='')}"
    return f"https://mybinder.org/v2/{source}/HEAD?urlpath={quote(f'lab/tree/{page}.ipynb')}"


def add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    if page not in app.env.found_docs or not is_executable(source := Path(app.env.doc2path(page)).resolve()):
        return
    write_notebook(source, Path(app.outdir, "_sources", f"{page}.ipynb"))
    context["ipynb_source"] = f"{page}.ipynb"  # the theme adds it to the download menu
    if address := repository():
        button = {"type": "link", "text": "", "tooltip": "Run on Binder", "icon": "fas fa-rocket", "label": "binder"}
        context["header_buttons"].append(button | {"url": binder_link(address, page)})


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx_book_theme")
    # After the theme has made its list of buttons (500), and before it fills in the download menu (501).
    app.connect("html-page-context", add_buttons, priority=500)
    return {"parallel_read_safe": True}
