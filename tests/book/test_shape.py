"""Every chapter has the shape that book/guides/contributing.md describes."""

import re

import pytest
import reading
import targets
from myst_blocks import blocks
from sphinx_external_toc.parsing import parse_toc_yaml

LONGEST_CORE = 22  # minutes
ENDING = ["## Takeaways", "## Going deeper", "## Further reading", "## Exercises"]
CITATION = re.compile(r"\{cite(?::[tp])?\}`([^`]+)`")
CODE, LINK, FORMULA = r"(?s:```\{code-cell\}.*?```)", r"<[^<>`]*>`", r"\$\$[^$]+\$\$|\$[^$]+\$"
LABEL = r"(?m:^(?:\(.*\)=|:\w+: .*|```\{solution-start\}.*)$)"
NOT_WORDS = re.compile("|".join([CODE, LINK, LABEL, FORMULA]))
AS_A_NOUN = "(?:a|the|its|their|one|own|individual|high|higher|low)"
# Each word that the book does not use, with the one that it does.
OTHER_WORDS = {
    r"viewers?": "user",
    r"makers?": "producer",
    rf"{AS_A_NOUN} standards?(?! (?:error|deviation|normal|name|librar))": "threshold",
    rf"{AS_A_NOUN} (?:promise|demand)s?": "criterion",
}

LESSONS = [page for page in targets.chapters() if page.stem != "closing"]
each_lesson = pytest.mark.parametrize("page", LESSONS, ids=lambda page: f"{page.parent.name}/{page.name}")


def text(page):
    return page.read_text(encoding="utf-8")


def section(page, heading):
    return text(page).partition(f"\n{heading}\n")[2].partition("\n## ")[0]


@each_lesson
def test_a_short_core_ends_in_takeaways(page):
    headings = [block.source for block in blocks(text(page)) if block.source.startswith("## ")]
    assert headings[headings.index("## Takeaways") :] in (ENDING, [ENDING[0], *ENDING[2:]])
    assert 3 <= len(re.findall(r"(?m)^- ", section(page, "## Takeaways"))) <= 5
    assert reading.minutes(page) <= LONGEST_CORE


@each_lesson
def test_the_core_does_not_lean_on_the_sources(page):
    core = blocks(text(page).partition("\n## Takeaways\n")[0])
    unfolded = " ".join(block.source for block in core if "dropdown" not in block.options.get("class", ""))
    assert re.findall(r"(?i)\b(?:the|our)\s+(?:sources?|poster|paper)\b", NOT_WORDS.sub("", unfolded)) == []


@each_lesson
def test_further_reading_cites_several_works(page):
    assert len(CITATION.findall(section(page, "## Further reading"))) >= 2


@each_lesson
def test_a_hard_exercise_has_a_hint_before_its_solution(page):
    for statement in re.findall(r"(?s)```\{exercise-start\}.*?```\{solution-start\}", text(page)):
        assert " · hard · " not in statement or "{admonition} Hint" in statement, statement[:60]


@each_lesson
def test_a_result_is_named_for_what_it_says(page):
    for title in (each.title for each in targets.targets().values() if each.page == page and each.is_result):
        assert not re.match(r"(Theorem|Lemma|Proposition|Corollary|Step)\b", title)


@each_lesson
def test_one_word_for_one_thing(page):
    prose = " ".join(NOT_WORDS.sub("", text(page)).split())
    strays = {found: word for other, word in OTHER_WORDS.items() for found in re.findall(rf"(?i)\b{other}\b", prose)}
    assert strays == {}


@pytest.mark.parametrize("letter", ["K", "R", "S", r"\lambda"])
def test_one_meaning_for_one_letter(letter):
    notation = text(targets.ROOT / "book/reference/notation.md")
    meanings = re.findall(rf"(?m)^\| \${re.escape(letter)}(?![a-zA-Z]).*? \| (.*?) \|", notation)
    word = {"K": "number of arms", "R": "regret", "S": "score", r"\lambda": "penalty"}[letter]
    assert meanings
    assert [meaning for meaning in meanings if word not in meaning] == []


def test_each_part_opens_with_a_dated_and_sourced_case():
    for part in parse_toc_yaml(targets.ROOT / "_toc.yml").root.subtrees:
        if part.numbered:
            opening = blocks(text(targets.ROOT / f"{part.items[0]}.md").partition("\n## ")[0])
            (case,) = (block for block in opening if block.options.get("class") == "case")
            assert re.search(r"\b20\d\d\b", case.argument)
            assert CITATION.search(case.source)


def test_the_further_reading_holds_forty_works():
    cited = " ".join(",".join(CITATION.findall(section(page, "## Further reading"))) + "," for page in LESSONS)
    assert len(set(re.findall(r"\w+", cited))) >= 40


def test_reading_time_counts_only_what_a_reader_sees(tmp_path):
    words = "word " * reading.WORDS_A_MINUTE
    folded = f":::{{admonition}} Proof\n:class: dropdown proof\n{words}\n:::"
    hidden = "```{code-cell} ipython3\n:tags: [hide-input]\n" + "x = 1\n" * 50 + "```"
    page = tmp_path / "page.md"
    page.write_text("\n\n".join(["", "# Title", words * 3, folded, hidden, "## Going deeper", words * 2]))
    assert (reading.minutes(page), reading.minutes(page, until=())) == (3, 5)
