"""Puts Python into the site: the runtime that `make book` assembled, if it could, and the package as it is now."""

import gzip
import json
import shutil
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from targets import ROOT

ASSEMBLED = ROOT / "_build/runtime"
NOT_FOR_THE_WORKER = {"editor.js", "licences.txt"}
LEFT_OUT = (
    "Left out: Python in the page. Coding exercises have no editor, and the laboratory cannot solve a new market. "
    "To include them, put Node.js 26 or later on the path, with npm, and run `make book` again."
)
logger = logging.getLogger(__name__)


def is_assembled() -> bool:
    return (ASSEMBLED / "licences.txt").exists()


def zip_package(target: Path) -> None:
    """The package's source. The files carry no dates, so the same source gives the same archive."""
    with ZipFile(target, "w") as archive:
        for file in sorted(ROOT.glob("companion/**/*.py")):
            archive.writestr(ZipInfo(file.relative_to(ROOT).as_posix()), file.read_bytes(), ZIP_DEFLATED)


def manifest(folder: Path) -> dict[str, object]:
    """What client.js must know before it loads anything."""
    paths = [path for path in sorted(folder.iterdir()) if path.name not in NOT_FOR_THE_WORKER]
    files = [path.read_bytes() for path in paths]
    return {
        "bytes": sum(path.stat().st_size for path in paths if path.suffix != ".mjs"),  # an import cannot be counted
        "megabytes": round(sum(len(gzip.compress(file, 6)) for file in files) / 1e6),  # as a web host sends them
        "version": f"{zlib.crc32(b''.join(files)):08x}",  # so that a browser never mixes old files with new
    }


def add_runtime(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static/runtime")
    shutil.rmtree(folder, ignore_errors=True)
    if is_assembled():
        shutil.copytree(ASSEMBLED, folder)
        zip_package(folder / "companion.zip")
        app.add_js_file(None, body=json.dumps(manifest(folder)), type="application/json", id="python-runtime")


def say_what_is_missing(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and not error and not is_assembled():
        logger.info(LEFT_OUT, color="yellow")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", add_runtime)
    app.connect("build-finished", say_what_is_missing)
    return {"parallel_read_safe": True}
