"""How long a chapter takes to read, worked out from its text. As a script, it prints the time of each."""

import re
from itertools import takewhile
from pathlib import Path

from docutils import nodes
from myst_blocks import Block, blocks
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole
from sphinx.util.typing import ExtensionMetadata
from targets import chapters, targets

# These are estimates for a student who is new to the subject. No reader has been timed.
WORDS_A_MINUTE = 150  # slow, since a formula in a sentence counts as one word
MINUTES_A_FORMULA, MINUTES_A_PICTURE, MINUTES_A_WIDGET, MINUTES_A_LINE_OF_CODE = 0.4, 0.5, 1.5, 0.1
MINUTES_A_GUESS = 1
AFTER_THE_CORE = ("## Going deeper", "## Further reading", "## Exercises")
ONE_WORD = re.compile(r"\$[^$]+\$|\{(?:eval|eq)\}`[^`]+`")
UNREAD = re.compile(r"<[^<>`]*>`|\|")  # where a link leads, and a table's rules


def block_minutes(block: Block) -> float:
    """The time for one block. What is folded takes none."""
    match block.kind:
        case "code-cell":
            is_folded = "hide-" in block.options.get("tags", "")
            lines = 0 if is_folded else sum(map(bool, block.source.split("\n")))
            pictures = len(re.findall(r"show\.(?:picture|table)\(", block.source))
            widgets = block.source.count("show.explore(")
            return lines * MINUTES_A_LINE_OF_CODE + pictures * MINUTES_A_PICTURE + widgets * MINUTES_A_WIDGET
        case "admonition":
            classes = block.options.get("class", "").split()
            if "guess" in classes:
                return MINUTES_A_GUESS
            return 0 if "dropdown" in classes else sum(map(block_minutes, blocks(block.source)))
        case "math_block" | "math_block_label":
            return MINUTES_A_FORMULA
        case "myst_target" | "myst_line_comment":
            return 0
    return len(UNREAD.sub("", ONE_WORD.sub("x", block.source)).split()) / WORDS_A_MINUTE


def minutes(page: Path, until: tuple[str, ...] = AFTER_THE_CORE) -> int:
    """The time from a page's title to the first of the headings `until`."""
    text = page.read_text(encoding="utf-8")
    read = takewhile(lambda block: block.source not in until, blocks(text[text.index("\n# ") :]))
    return round(sum(map(block_minutes, read)))


def core_minutes(labels: str) -> int:
    """The time for the cores of some chapters, given by their labels."""
    return sum(minutes(targets()[label].page) for label in labels.split())


class Minutes(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(str(core_minutes(self.text)))], []


def state_time(app: Sphinx, doctree: nodes.document) -> None:
    """Put a chapter's times under its title."""
    if (page := Path(app.env.doc2path(app.env.docname)).resolve()) in chapters():
        core = minutes(page)
        deeper = minutes(page, until=AFTER_THE_CORE[1:]) - core
        words = f"About {core} minutes" + (f" to the takeaways, and {deeper} more to go deeper." if deeper else ".")
        doctree.next_node(nodes.section).insert(1, nodes.paragraph("", words, classes=["reading-time"]))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_role("minutes", Minutes())
    app.connect("doctree-read", state_time)
    return {"parallel_read_safe": True}


if __name__ == "__main__":
    for page in chapters():
        print(f"{minutes(page):3} min  {page.parent.name}/{page.name}")
