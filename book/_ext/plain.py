"""MyST prose as the Markdown and HTML that JupyterLab, VS Code and Colab all show without an extension."""

import re
from html import escape
from pathlib import Path

from figures import suggestion
from lab import published_address
from myst_blocks import Block, blocks
from reading import core_minutes
from targets import EQUATION, address, authors_and_year, reference, targets

PLAIN_ALREADY = {
    *("heading_open", "paragraph_open", "bullet_list_open", "ordered_list_open", "blockquote_open"),
    *("math_block", "math_block_label", "html_block", "hr"),
}
# Code is matched too, so that a role that is only being quoted stays as it is.
CODE_OR_ROLE = re.compile(r"\{(?P<role>[a-z:]+)\}`(?P<content>[^`]+)`|(?P<ticks>`+)(?s:.+?)(?P=ticks)")
CODE_OR_MATHS = re.compile(r"(?P<ticks>`+).+?(?P=ticks)|(?P<dollars>\$\$?).+?(?P=dollars)", re.DOTALL)


def anchor(name: str) -> str:
    """A place to link to. Colab looks for the name, and the others for the id."""
    return f'<a id="{name}" name="{name}"></a>'


def _set_off(body: str) -> str:
    """A quotation. Each formula goes on one line, or JupyterLab would set the `>` of its other lines inside it."""
    body = CODE_OR_MATHS.sub(lambda found: " ".join(found[0].split()) if found["dollars"] else found[0], body)
    return "\n".join(f"> {line}".rstrip() for line in body.split("\n"))


def folded(title: str, body: str) -> str:
    """Markdown that is hidden until its title is clicked."""
    return f"<details>\n<summary><b>{_as_html(title)}</b></summary>\n\n{body}\n\n</details>"


def _as_html(title: str) -> str:
    """A fold's title, where Markdown is not read. JupyterLab still sets its formulas, but would show `&lt;` in one."""

    def code_or_maths(found: re.Match[str]) -> str:
        if found["ticks"]:
            return f"<code>{found[0].strip('`')}</code>"
        return found[0].replace("&lt;", r"\lt ").replace("&gt;", r"\gt ")

    return CODE_OR_MATHS.sub(code_or_maths, escape(title, quote=False))


class Translator:
    """Translates one page's blocks, and remembers what they cite. It leaves `{eval}`, which needs a kernel."""

    def __init__(self, page: Path) -> None:
        self.page = page
        self.cited: set[str] = set()

    def block(self, block: Block) -> str:
        match block.kind:
            case "admonition":
                return self._box(block)
            case "game":  # a notebook has the words that stand in for it
                return self._inline(block.source.strip())
            case "exercise-start":
                return f"{anchor(targets()[block.options['label']].anchor)}\n\n### Exercise: {block.argument}"
            case "myst_target":
                return anchor(targets()[block.source.strip("()=")].anchor)
            case "myst_line_comment":
                return ""
            case "fence" | "code_block":
                return block.source
            case "dl_open":  # each term runs on into its definition
                return self._inline(re.sub(r"\n+: +", " ", block.source))
            case kind if kind in PLAIN_ALREADY:
                return self._inline(block.source)
        raise ValueError(f"{self.page}: a notebook cannot show {block.kind}; teach book/_ext/plain.py how")

    def references(self) -> str:
        """The list that the citations link to."""
        works = sorted(self.cited, key=authors_and_year)
        return "## References\n\n" + "\n".join(f"- {anchor(f'cite-{key}')}{reference(key)}" for key in works)

    def _box(self, box: Block) -> str:
        translate = self._guess_block if "guess" in box.options.get("class", "") else self.block
        body = "\n\n".join(filter(None, map(translate, blocks(box.source))))
        place = f"{anchor(targets()[box.options['name']].anchor)}\n\n" if "name" in box.options else ""
        if "dropdown" in box.options.get("class", ""):
            return place + folded(box.argument, _set_off(body))
        return place + _set_off(f"**{self._inline(box.argument)}**\n\n{body}")

    def _guess_block(self, block: Block) -> str:
        """In a guess, each option is a fold that holds its reply."""
        if block.kind != "dl_open":
            return self.block(block)
        _, *parts = re.split(r"(?m)^(.+)\n+: +", block.source)  # options and replies in turn
        replies = (self._inline(re.sub(r"(?m)^ +", "", reply).strip()) for reply in parts[1::2])
        return "\n\n".join(map(folded, parts[::2], replies, strict=True))

    def _inline(self, text: str) -> str:
        numbered = [targets()[label] for label in EQUATION.findall(text)]
        text = EQUATION.sub(lambda end: rf"\tag{{{targets()[end['label']].title}}}" + "\n$$", text)
        places = "".join(f"{anchor(equation.anchor)}\n\n" for equation in numbered)
        return places + CODE_OR_ROLE.sub(self._role, text)

    def _role(self, found: re.Match[str]) -> str:
        match found["role"]:
            case None if found.string.endswith("$", 0, found.start()):  # JupyterLab misreads code that touches maths
                return f"<code>{escape(found[0].strip('`'))}</code>"
            case None | "eval":
                return found[0]
            case "ref":
                words, _, label = found["content"].removesuffix(">").rpartition("<")
                return self._link(" ".join(words.split()) or targets()[label].title, label)
            case "try":
                words, setting = suggestion(found["content"])
                stops = ", ".join(f"{keyword.replace('_', ' ')}: {text}" for keyword, text in setting.items())
                return f"{words} *({stops or 'Reset'})*"
            case "minutes":
                return str(core_minutes(found["content"]))
            case "lab":
                words, setting = suggestion(found["content"])
                return f"[{words}]({link})" if (link := published_address(setting)) else f"{words} *(on the site)*"
            case "eq":
                return self._link(f"({targets()[found['content']].title})", found["content"])
            case "cite:t":
                return ", ".join(self._citations(found["content"], "{} ({})"))
            case "cite:p" | "cite":
                return f"({'; '.join(self._citations(found['content'], '{}, {}'))})"
        raise ValueError(f"{self.page}: a notebook cannot show {found[0]}; teach book/_ext/plain.py how")

    def _link(self, words: str, label: str) -> str:
        return f"[{words}]({address(targets()[label], self.page)})"

    def _citations(self, content: str, form: str) -> list[str]:
        keys = [key.strip() for key in content.split(",")]
        self.cited.update(keys)
        return [f"[{form.format(*authors_and_year(key))}](#cite-{key})" for key in keys]
