"""What book/_static/finished.js needs to show a reader's progress: each page's exercises, and a box to tick."""

import json
from collections import defaultdict
from pathlib import Path

from docutils import nodes
from folds import html
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx_exercise.nodes import is_exercise_node


def done_checkbox(label: str) -> nodes.raw:
    """A box that the reader ticks, to end an exercise that the page cannot mark."""
    checkbox = f'<input type="checkbox" autocomplete="off" data-finishes="{label}">'
    return html(f'<label class="done-checkbox pst-js-only">{checkbox} I have done this</label>')


def list_exercises(app: Sphinx, error: Exception | None) -> None:
    """Write the labels of each page's exercises, as a script because a page opened from file:// cannot fetch data."""
    if error or app.builder.format != "html":
        return
    labels = defaultdict(list)
    for label, entry in sorted(getattr(app.env, "sphinx_exercise_registry", {}).items()):
        if is_exercise_node(entry["node"]):
            labels[entry["docname"]].append(label)
    script = f"window.book.exerciseLabels = {json.dumps(labels)};\n"
    Path(app.outdir, "_static", "exercise-labels.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("build-finished", list_exercises)
    return {"parallel_read_safe": True}
