import pytest

from companion.course.exercise import Answer, Mark
from companion.course.parse import read_chapter


def test_a_chapter_is_read_into_its_parts(sample_book):
    series, limit, clicks = read_chapter(sample_book)
    assert (series.label, series.chapter, series.title) == ("sample-series", "ch-samples", "Discounted rounds")
    assert (clicks.kind, clicks.difficulty, clicks.minutes, clicks.points) == ("code", "medium", 10, 5)
    assert series.solution[0].source == "SECRET: a geometric series, as in Lemma 15."
    assert limit.marks == (Mark(1.5, "the formula, SECRET"), Mark(0.5, r"says that $\beta < 1$"))
    assert [cell.role for cell in limit.solution] == ["text", "code"]
    assert "mark" not in limit.source("text")


def test_answers_are_read_with_their_tolerances_and_stay_out_of_the_text(sample_book):
    series, limit, _ = read_chapter(sample_book)
    assert series.answers == ()
    assert limit.answers == (
        Answer(4, 0.04, "the sum at three quarters, SECRET"),
        Answer(7, 0, "the first term below 1%: its number"),
        Answer(2, 0.1, "the sum at a half"),
    )
    assert "answer" not in limit.source("text")


def test_windows_line_endings_change_nothing(sample_book, tmp_path):
    (tmp_path / "copy.md").write_bytes(sample_book.read_bytes().replace(b"\n", b"\r\n"))
    assert read_chapter(tmp_path / "copy.md") == read_chapter(sample_book)


@pytest.mark.parametrize(
    ("old", "new", "at", "remedy"),
    [
        ("(ch-samples)=", "top", "top", "label above its title"),
        ("*Pencil · easy · 5 min*", "*Pencil, easy*", "} The limit", "begin the statement"),
        ("```{exercise-end}\n```", "", "{solution-start} sample-series", "expected {exercise-end}"),
        ("{solution-start} sample-limit", "{solution-start} other", "} other", "the same label"),
        ("sample-limit", "Limit", "} The limit", "lower-case words"),
        ("What is", "By {ref}`x <y>`, what is", "By {ref}", "into words"),
        ("What is", "% mark 1: a leak\nWhat is", "a leak", "into words"),
        ("% mark 0.5:", "% marks 0.5", "% marks", "mark POINTS"),
        ("% mark", "% note", "} The limit", "mark POINTS"),
        ("What is", "% answer 1: a leak\nWhat is", "a leak", "into words"),
        ("0.1: the sum at a half", "0.1", "% answer sqrt", "answer VALUE"),
        ("% answer sqrt", "So. % answer sqrt", "So. %", "line of its own"),
        ("at a half", "at $1/2$", "% answer sqrt", "plain words"),
        ("at a half", "at three quarters, SECRET", "% answer sqrt", "words of its own"),
        ("at a half", "at a half\n% answer 4: fourth\n% answer 5: fifth", "fifth", "at most 4"),
        ("sqrt(4)", "2^2", "2^2", "`**`"),
        ("sqrt(4)", "root(4)", "root(4)", "names of `math`"),
        ("sqrt(4)", "2,5", "2,5", "finite number"),
        ("sqrt(4)", "inf", "% answer inf", "finite number"),
        ("± 0.1", "± -0.1", "± -0.1", "at least 0"),
        ("SECRET: a geometric", "% answer 1: the sum\nA geometric", "% answer 1:", "marked by its checks"),
        ("[exercise-check]", "[exercise-hidden-check]", "} Discounted", "add the exercise-check cell"),
        ("[exercise-starter]", "[exercise-solution]", "ipython3\n:tags: [exercise-solution]", "holds only"),
        ("[exercise-starter]", "[exercise-starter", "ipython3\n:tags: [exercise-starter", "as YAML"),
        ("horizon = 10", "horizon = 2 * 5", "ipython3\n---", "horizon = NUMBER"),
        ("[5, 12]", "[12, 5]", "ipython3\n---", "[low, high]"),
        ("chapter_only = 1", ":tags: [exercise-check]", "ipython3", "inside an exercise"),
    ],
)
def test_a_fault_is_named_with_its_file_line_and_remedy(sample_book, tmp_path, old, new, at, remedy):
    text = sample_book.read_text(encoding="utf-8").replace(old, new)
    (path := tmp_path / "broken.md").write_text(text, encoding="utf-8")
    line = text[: text.index(at)].count("\n") + 1
    with pytest.raises(ValueError, match=f"broken.md:{line}: ") as error:
        read_chapter(path)
    assert remedy in str(error.value)
