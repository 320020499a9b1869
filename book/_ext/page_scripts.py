"""Scripts that only some pages load."""

from collections.abc import Iterable

from sphinx.application import Sphinx

AFTER_THE_SITES_OWN = 900  # Sphinx gives the files in _config.yml a priority of 800


def add_page_scripts(app: Sphinx, folder: str, names: Iterable[str]) -> None:
    """Have the page being written run these scripts of a folder in _static, in order, after the site's own."""
    for name in names:
        app.add_js_file(f"{folder}/{name}.js", priority=AFTER_THE_SITES_OWN, loading_method="defer")
