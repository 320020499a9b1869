"""Guesses, numerical answers, and what the book keeps and shows of a reader's work."""

from pathlib import Path

import guesses
import myst_blocks
import plain
import pytest
import targets
from docutils import nodes
from docutils.core import publish_doctree
from myst_parser.parsers.docutils_ import Parser

SITE = targets.ROOT / "_build/html"
CHAPTER, ELSEWHERE = "book/effort/one-post.html", "book/reference/bibliography.html"
OPTIONS = "High\n: **Yes.** It is.\n\nLow, $q<1$\n: **No.** It is\n  not."
GUESS = f":::{{admonition}} Guess first\n:class: guess\nHow high?\n\n{OPTIONS}\n:::"

DESKTOP = {"width": 1280, "height": 740}  # wide enough to show the contents
COUNT = ".bd-links .finished-mark"
LEAD, WEIGHT = "#one-post-moment-answer-1", "#one-post-moment-answer-2"
TICK = "#one-post-moment .finished-mark"
CHECKBOX = "#one-post-one-sided [type=checkbox]"
# Only the book's own names are refused, since the theme's script does not survive a refusal.
STORAGE_FULL = """const store = Storage.prototype.setItem;
Storage.prototype.setItem = function (key, value) {
  if (key.startsWith("creators")) throw new DOMException("Storage is full.", "QuotaExceededError");
  store.call(this, key, value);
};"""


def parsed(myst):
    settings = {"myst_enable_extensions": ["colon_fence", "deflist", "dollarmath"], "warning_stream": False}
    return publish_doctree(myst, parser=Parser(), settings_overrides=settings)


def faults(myst):
    [box] = guesses.boxes(parsed(myst))
    return list(guesses.faults(box))


def test_every_guess_in_the_book_has_options_and_one_right_answer():
    found = {
        (page.stem, number): faults(f":::{{admonition}} Guess\n:class: guess\n\n{block.source}\n:::")
        for page in targets.pages()
        for number, block in enumerate(myst_blocks.blocks(page.read_text(encoding="utf-8")))
        if block.options.get("class") == "guess"
    }
    assert found
    assert {place: complaints for place, complaints in found.items() if complaints} == {}


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [
        (OPTIONS, "", "definition list"),
        ("How high?", "", "question in a paragraph"),
        ("**No.**", "**Yes.**", "exactly one"),
        ("**Yes.**", "**Close.**", "exactly one"),
        ("**No.**", "Well, **No.**", "begin the reply"),
        ("Low, $q<1$", "High", "all different"),
        ("It is.", "It is.\n: Again.", "one reply"),
        ("Low", "[Low](https://example.org)", "move the link"),
    ],
)
def test_a_faulty_guess_is_told_its_remedy(old, new, remedy):
    [complaint] = faults(GUESS.replace(old, new))
    assert remedy in complaint


def test_in_a_notebook_each_option_is_a_fold():
    text = plain.Translator(targets.pages()[0]).block(*myst_blocks.blocks(GUESS))
    assert text.count("<details>") == 2
    assert "> <summary><b>Low, $q\\lt 1$</b></summary>\n>\n> **No.** It is\n> not.\n>\n> </details>" in text


def test_on_paper_the_replies_end_the_chapter():
    doctree = parsed(f"# One\n\n## Opening\n\n{GUESS}\n\n## Later\n\nThe last words.\n\n# Two")
    guesses.check_boxes(None, doctree)
    guesses.RepliesLast(doctree).run()
    [box] = guesses.boxes(doctree)
    assert [item.astext() for item in box.findall(nodes.list_item)] == ["High", "Low, q<1"]
    ending = ["The last words.", "Replies to “Guess first”", "High — Yes. It is.", "Low, q<1 — No. It is\nnot."]
    assert doctree[0].astext().split("\n\n")[-4:] == ending


@pytest.mark.usefixtures("address")
def test_a_search_cannot_give_a_reply_away():
    passages = (SITE / "_static/passages.js").read_text(encoding="utf-8")
    assert "Your share was 50%" in passages
    for words in "A post buys most in a close race", "I have done this":
        assert words in (SITE / CHAPTER).read_text(encoding="utf-8")
        assert words not in passages


def test_numbers_are_read_as_people_type_them(address, tab):
    readable = {
        **dict.fromkeys(["0.25", " .25 ", "0,25", "0,250", "+0.25", "1/4", "1 / 4", "25%", "25 %", "2.5E-1"], 0.25),
        **dict.fromkeys(
            ["1234567", "1,234,567", "1.234.567", "1 234 567", "1\u202f234\u202f567", "1’234’567"], 1234567
        ),
        **dict.fromkeys(["1,234.5", "1.234,5", "1 234,5", "1234,500"], 1234.5),
        **dict.fromkeys(["-0.002", "−2e−3", "– 0.002", "-2 × 10^-3", "1/-500", "-0.002 000"], -0.002),
        **{"1.000": 1, "3.": 3, "0": 0},
    }
    unreadable = ["", ".", "-", "%", "two", "1 1/2", "1 2", "1,2,3", "1.2.3", "1/0", "1/2/3", "2^3", "0x10", "1e999"]
    tab.goto(address + ELSEWHERE)
    read = "texts => texts.map(text => { try { return book.readNumber(text).value } catch (e) { return e.message } })"
    assert dict(zip(readable, tab.evaluate(read, list(readable)), strict=True)) == readable
    for text, outcome in zip(unreadable, tab.evaluate(read, unreadable), strict=True):
        assert "cannot be read" in str(outcome), text
    assert tab.evaluate(read, ["1,000"]) == ["That comma could mean two things. Type 1000 or 1.000."]


@pytest.fixture
def without_maths(tab):
    """Setting the chapter's formulas is most of the time that it takes to load."""
    tab.route("**/tex-chtml.js*", lambda route: route.fulfill(body=""))


def question(tab):
    return tab.get_by_role("group", name="Your share was 50%")


def reply(tab):
    return tab.locator(".guess-shown[aria-live=polite]").first


def verdict(tab, box, typed):
    tab.fill(box, typed)
    tab.press(box, "Enter")
    return tab.locator(f"{box}-verdict").text_content().split(": ", 1)[1]


def answer_rightly(tab):
    tab.fill(LEAD, "-1.5")
    assert verdict(tab, WEIGHT, "0.635") == "Right."


def test_a_guess_gets_its_reply_and_the_first_is_remembered(address, tab):
    tab.goto(address + CHAPTER)
    tab.evaluate("book.settled")
    assert tab.locator(".guess-reply:visible, .guess-reply .mention").count() == 0
    question(tab).get_by_role("button", name="About 70%").press("Enter")
    assert reply(tab).inner_text().startswith("No. That adds")
    assert reply(tab).locator("mjx-container").is_visible()
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Space")
    assert reply(tab).inner_text().startswith("Yes.")
    assert tab.locator(".guess-reply:visible").count() == 1

    tab.reload()
    assert question(tab).get_by_role("button", pressed=True).inner_text().split() == ["About", "70%", "your", "guess"]
    assert reply(tab).inner_text().startswith("No. That adds")
    assert tab.locator(".guess-reply:visible").count() == 1


@pytest.mark.usefixtures("without_maths")
def test_an_answer_is_judged_and_kept(address, tab):
    tab.goto(address + CHAPTER)
    for typed, words in {
        "0.7": "Not yet.",
        "0.642": "Not yet.",  # tanh(3/4) is 0.6351, so this is just over 1% away
        "0.641": "Right.",
        "63,5 %": "Right.",
        "0.6": "Right so far. Give more digits.",
        "0.600": "Not yet.",
        "<b>tanh</b>": "This cannot be read",
        "7/11": "Right.",
    }.items():
        assert verdict(tab, WEIGHT, typed).startswith(words), typed
    assert tab.locator(f"{LEAD}-verdict").text_content().endswith("Type a number here.")
    assert verdict(tab, LEAD, "1.5") == "Not yet."
    assert tab.locator(".finished-mark").count() == 0

    tab.reload()
    assert (tab.input_value(LEAD), tab.input_value(WEIGHT)) == ("1.5", "7/11")
    tab.fill(LEAD, "−3/2")
    tab.locator("#one-post-moment").get_by_role("button", name="Check").click()
    assert tab.locator(TICK).inner_text().strip() == "Finished"
    assert "1 of 4 exercises finished" in tab.locator(COUNT).text_content()

    # The chapter has no count and no percentage, so one of its boxes is made to ask for each.
    tab.evaluate(f"Object.assign(document.querySelector('{LEAD}').dataset, {{value: 2916, tolerance: 0}})")
    verdicts = [verdict(tab, LEAD, typed) for typed in ("2 916", "2917", "2900", "2916%")]
    assert verdicts == ["Right.", "Not yet.", "Right so far. Give more digits.", "Not yet."]
    tab.evaluate(f"document.querySelector('{LEAD}').labels[0].textContent = 'the rise, in per cent'")
    assert verdict(tab, LEAD, "2916%") == "Right."


@pytest.mark.usefixtures("without_maths")
def test_progress_shows_in_other_tabs_and_after_back_and_can_be_downloaded_and_forgotten(address, tab):
    tab.set_viewport_size(DESKTOP)
    tab.goto(address + CHAPTER)
    answer_rightly(tab)
    question(tab).get_by_role("button").first.click()
    with tab.expect_popup() as popup:
        tab.evaluate("address => void open(address)", address + ELSEWHERE)
    other = popup.value
    other.set_viewport_size(DESKTOP)
    other.get_by_role("link", name="1 of 4 exercises finished").wait_for()
    tab.locator(CHECKBOX).press("Space")
    other.locator(COUNT, has_text="2/4").wait_for()
    assert other.locator(".finished-all").count() == 0
    other.close()

    tab.goto(address + ELSEWHERE)
    tab.evaluate("['one-post-worth', 'one-post-price'].forEach(label => book.kept.finish(label))")
    tab.evaluate("book.kept.set('code one-post-price', 'def f():\\n    return \"η\"'), localStorage.theirs = 'stays'")
    tab.go_back()
    tab.locator(f"{COUNT}.finished-all", has_text="4/4").wait_for()
    assert tab.locator(".exercise .finished-mark").count() == 4
    tab.uncheck(CHECKBOX)
    tab.locator(f"{COUNT}:not(.finished-all)", has_text="3/4").wait_for()

    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download all").click()
    work = Path(download.value.path()).read_text(encoding="utf-8")
    assert all(piece in work for piece in ['def f():\n    return "η"', "About 52%", "0.635", "finished one-post-worth"])
    assert "stays" not in work

    tab.once("dialog", lambda confirmation: confirmation.dismiss())
    tab.get_by_role("button", name="Forget all").click()
    assert tab.locator(TICK).count() == 1
    tab.once("dialog", lambda confirmation: confirmation.accept())
    tab.get_by_role("button", name="Forget all").click()
    assert tab.locator(".finished-mark, .guess-reply:visible").count() == 0
    assert tab.input_value(LEAD) == ""
    assert tab.evaluate("[book.kept.names(), localStorage.theirs]") == [[], "stays"]


@pytest.mark.usefixtures("without_maths")
def test_with_storage_refused_all_works_and_says_that_nothing_is_saved(address, tab):
    tab.add_init_script(STORAGE_FULL)
    tab.goto(address + CHAPTER)
    question(tab).get_by_role("button", name="About 55%").click()
    assert reply(tab).inner_text().startswith("Yes.")
    answer_rightly(tab)
    assert tab.locator(TICK).inner_text().strip() == "Finished, but not saved"
    assert "will not save" in tab.locator("#your-work").text_content()


@pytest.mark.usefixtures("address")
def test_without_javascript_the_options_are_folds_and_nothing_dead_is_shown(browser):
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto((SITE / CHAPTER).as_uri())
        assert tab.locator(":is(.guess-reply, .answer-form, .done-checkbox, #your-work):visible").count() == 0
        tab.get_by_text("About 55%", exact=True).click()
        assert tab.locator(".guess-reply:visible").inner_text().startswith("Yes.")


@pytest.mark.usefixtures("address")
def test_from_a_file_all_works_and_passes_axe_in_both_themes(browser, axe):
    with browser.new_page() as tab:
        tab.goto((SITE / CHAPTER).as_uri())
        tab.add_style_tag(content="* { transition: none !important }")  # or axe measures colours as they fade
        question(tab).get_by_role("button", name="About 70%").click()
        answer_rightly(tab)
        assert verdict(tab, "#one-post-worth-answer-1", "1") == "Not yet."
        tab.locator(COUNT, has_text="1/4").wait_for()
        ours = ".guess, .answer-form, .done-checkbox, .finished-mark, #your-work"
        for theme in "light", "dark":
            tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            assert axe(tab, ours) == []
