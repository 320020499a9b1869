"""Leads from a name to its entry in the API: from code in the guides and the reference, and from the overview."""

import inspect
import json
import re
from functools import cache
from typing import Any

import public
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.typing import ExtensionMetadata

LINKED_PAGES = ("book/guides/", "book/reference/")
NAME_OR_CALL = re.compile(r"(?P<name>[A-Za-z]\w*(\.\w+)*)(?P<call>\(.*\))?", re.DOTALL)
# Links from elsewhere lead to api.html#NAME, which is sent on to the page that holds NAME.
FORWARD = """<script>
const entries = %s;
function forward() { if (location.hash in entries) location.replace(entries[location.hash]); }
addEventListener("hashchange", forward);
forward();
</script>"""


def entries(env: BuildEnvironment) -> dict[str, str]:
    """For each full name, the name of the entry that explains it: its own, its base class's, or its class's."""
    found = {name: name for name, entry in env.domains["py"].objects.items() if not entry.aliased}
    for name, item in public.objects().items():
        if inspect.isclass(item):
            for member, base in public.inherited(item).items():
                found.setdefault(f"{name}.{member}", f"{base}.{member}")
            for field in inspect.get_annotations(item):
                found.setdefault(f"{name}.{field}", name)
    return found


@cache
def _common_words() -> set[str]:
    """The names of arguments and fields. Alone in a sentence, such a name probably means no function."""
    items = list(public.objects().values())
    classes = list(filter(inspect.isclass, items))
    items += [member for cls in classes for member in public.own_members(cls).values() if inspect.isfunction(member)]
    words = {argument for item in items for argument in public.arguments(item)}
    return words | {field for cls in classes for field in inspect.get_annotations(cls)}


def entry_for(code: str, known: dict[str, str], module: str = "") -> str | None:
    """The one entry that `code` can mean, if there is one. On the page of a `module`, its own classes come first."""
    if not (parts := NAME_OR_CALL.fullmatch(code)):
        return None
    name = parts["name"]
    as_class = name[0].upper() + name[1:] if "." in name else name  # `game.solve` means `Game.solve`
    matches = [full for full in known if f".{full}".endswith((f".{name}", f".{as_class}"))]
    # A plain word such as `welfare` or `data` may be a column or an extra, so it names no method and no module.
    plain_word = name.isalpha() and name.islower() and not parts["call"]
    if name in _common_words() or (plain_word and not public.objects().keys() & matches):
        return None
    near = [full for full in matches if full == f"{module}.{name}" and name[0].isupper()]
    targets = {known[full] for full in near or matches}
    return targets.pop() if len(targets) == 1 else None


class LinkCode(SphinxPostTransform):
    """Make inline code a link where it names one entry, so that the pages' Markdown stays plain."""

    default_priority = 5  # before references are resolved
    formats = ("html",)

    def run(self, **_: Any) -> None:
        page = self.env.docname
        if not page.startswith(LINKED_PAGES):
            return
        known = entries(self.env)
        module = public.pages()[page].module if page in public.pages() else ""
        for code in list(self.document.findall(nodes.literal)):
            if _may_link(code) and (target := entry_for(code.astext(), known, module)):
                link = addnodes.pending_xref(refdomain="py", reftype="obj", reftarget=target, refdoc=page)
                code.replace_self(link)
                link += code


def _may_link(node: nodes.Element) -> bool:
    """Not in a heading, and not in another link."""
    while node := node.parent:
        if isinstance(node, nodes.title | nodes.reference | addnodes.pending_xref):
            return False
    return True


def forward_anchors(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    if page == public.OVERVIEW:
        addresses = {}
        for name, target in entries(app.env).items():
            entry = app.env.domains["py"].objects[target]
            if entry.docname != page:
                addresses[f"#{name}"] = f"{app.builder.get_relative_uri(page, entry.docname)}#{entry.node_id}"
        context["body"] += FORWARD % json.dumps(addresses)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_post_transform(LinkCode)
    app.connect("html-page-context", forward_anchors)
    return {"parallel_read_safe": True}
