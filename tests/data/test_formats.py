"""Separators, quoting, Parquet and JSON."""

import gzip
import json

import duckdb
import pytest

from companion.data import RatingsWarning

pytestmark = pytest.mark.filterwarnings("error::companion.data.RatingsWarning")


def table(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def plain_rows(count):
    return [[f"u{n % 7}", f"p{n}", n % 5 + 1] for n in range(count)]


@pytest.mark.parametrize("header", [[], [["user", "item", "rating", "tags"]]])
@pytest.mark.parametrize(("separator", "mark"), [("\t", ","), ("\t", ";"), (";", ","), ("|", ","), (",", "|")])
def test_a_list_in_a_cell_stays_whole(read, header, separator, mark):
    rows = plain_rows(40)
    for lengths in ([5] * 40, [n % 6 + 1 for n in range(40)]):
        tagged = [[*row, mark.join("a" * length)] for row, length in zip(rows, lengths, strict=True)]
        assert read(table(header + tagged, separator)) == rows


@pytest.mark.parametrize("separator", ["\t", "::", "|"])
@pytest.mark.parametrize("titles", [['"Lucky" Jo Trio'], ['"Unclosed'], ['"Opens', "between", 'closes 12"']])
@pytest.mark.parametrize("place", [0, 2_500])
def test_quotation_marks_that_quote_nothing(read, separator, titles, place):
    rows = plain_rows(place + 5)
    for row, title in zip(rows[place:], titles, strict=False):
        row[1] = title
    assert read(table(rows, separator)) == rows


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_quoted_review_may_span_lines(read, separator):
    rows = plain_rows(3)
    reviews = [[*row, f'"Good{separator} but\n\nlong"'] for row in rows]
    assert read(table([["user", "item", "rating", "review"], *reviews], separator)) == rows


@pytest.mark.parametrize(("separator", "line"), [("\t", "a, b, c"), (";", "a, b, c"), (",", '|a|""b""|')])
def test_the_lines_of_a_review_do_not_choose_the_separator(read, separator, line):
    rows = plain_rows(5)
    reviews = [[*row, '"' + "\n".join([line] * 5) + '"'] for row in rows]
    assert read(table([["user", "item", "rating", "review"], *reviews], separator)) == rows


def test_commas_in_the_ids_of_a_tab_separated_log(read):
    rows = [[f"u{n}", f"a,b,{n}"] for n in range(9)]
    assert read(table([["user", "item"], *rows], "\t"), rating=False) == [[*row, 1] for row in rows]


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_separator_that_fits_as_well_is_named(read, separator):
    content = table([[f"Lee, A{n}", f"p{n}", "4,5"] for n in range(9)], separator)
    expected = [[f"Lee, A{n}", f"p{n}", 4.5] for n in range(9)]
    with pytest.warns(RatingsWarning, match="though ',' fits as well.*--separator"):
        assert read(content) == expected
    assert read(content, separator=separator) == expected


def test_apostrophes_quote_nothing(read):
    rows = [["a", "'Til Tuesday", 3], ["b", "Lovin'", 4]]
    assert read(table(rows, ",")) == rows


@pytest.mark.parametrize("user", ["CORP\\ann", '"CORP\\ann"', '"CORP\\\\ann"'])
def test_backslashes_beside_an_escaped_quote(read, user):
    content = f'user,item,rating\nu0,"a \\"b\\", c",4\n{user},p,1\n'
    assert read(content) == [["u0", 'a "b", c', 4], ["CORP\\ann", "p", 1]]


def test_a_backslash_may_end_a_quoted_cell(read):
    assert read('user,item,rating\nu,"C:\\",4\nv,"D:\\",1\n') == [["u", "C:\\", 4], ["v", "D:\\", 1]]


@pytest.mark.parametrize("piece", ["x", "so, so\n"])
def test_a_very_long_cell(read, piece):
    review = piece * (3_000_000 // len(piece))
    assert read(f'user,item,rating,review\nu,a,4,"{review}"\nv,b,2,short\n') == [["u", "a", 4], ["v", "b", 2]]


@pytest.mark.parametrize(("given", "mark"), [("space", " "), ("tab", "\t"), ("\\t", "\t"), ("~", "~"), ("'", "'")])
def test_a_separator_can_be_given(read, given, mark):
    assert read(table(plain_rows(3), mark), separator=given) == plain_rows(3)


RECORDS = [
    {"user_id": "007", "asin": 10, "stars": 4.125, "images": [{"size": 1}]},
    {"stars": 3, "asin": "2X", "user_id": "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"},
]
READ = [[record["user_id"], str(record["asin"]), record["stars"]] for record in RECORDS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def test_json(read):
    assert read(JSON_LINES, "a.jsonl") == read(gzip.compress(JSON_LINES.encode()), "a.json.gz") == READ
    assert read(json.dumps(RECORDS, indent=2).encode("utf-16"), "a.json") == READ
    with pytest.warns(RatingsWarning, match="missing ratings: 2 left out; the first is row 3"):
        assert read(JSON_LINES + '{"user_id": 1, "asin": 1}\n{"user_id": 1, "asin": 2, "stars": null}') == READ


def test_parquet(read, tmp_path):
    rows = """VALUES ('007', 9007199254740993, 4.125, TIMESTAMPTZ '2024-02-01 10:00:00Z'),
                     ('007', 9007199254740993, 1, TIMESTAMPTZ '2024-01-02 10:00:00Z')"""
    with duckdb.connect() as database:
        database.execute(f"""COPY (FROM ({rows}) t("user", item, rating, "when")) TO '{tmp_path / "made.parquet"}'""")
    with pytest.warns(RatingsWarning, match="latest rating .* the first is row 2"):
        assert read((tmp_path / "made.parquet").read_bytes(), "[a].parquet") == [["007", "9007199254740993", 4.125]]
