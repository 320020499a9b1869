"""Splits MyST into its paragraphs, formulas, boxes and the like."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

PARSER = MarkdownIt().use(colon_fence_plugin).use(deflist_plugin).use(dollarmath_plugin).use(myst_block_plugin)
DIRECTIVE = re.compile(
    r"[:`]{3,}\{(?P<name>\S+)\} *(?P<argument>.*)\n(?P<options>(?::\w.*\n)*)(?P<body>(?s:.*?))[:`]{3,}"
)


class Block(NamedTuple):
    """A paragraph, list, formula, box or the like."""

    kind: str  # a directive's name, or else markdown-it's
    source: str
    argument: str
    options: dict[str, str]


def blocks(text: str) -> list[Block]:
    """The outermost blocks of some MyST."""
    lines, found = text.split("\n"), []
    starts = [(token.map[0], token.type) for token in PARSER.parse(text) if token.level == 0 and token.map]
    for (start, kind), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        source = "\n".join(lines[start:end]).strip("\n")
        if directive := DIRECTIVE.fullmatch(source):
            options = dict(re.findall(r":([\w-]+): *(.*)", directive["options"]))
            found.append(Block(directive["name"], directive["body"], directive["argument"], options))
        else:
            found.append(Block(kind, source, "", {}))
    return found
