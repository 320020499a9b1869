import bz2
import csv
import gzip
import lzma
import re
import unicodedata
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.data import RatingsWarning, read_ratings, text

pytestmark = pytest.mark.filterwarnings("error::companion.data.RatingsWarning")

ROWS = [["007", "10", 4.5], ["007", "2X", 0.0], ["7", "10", 3.0], ["12", "030", 1.0]]
BODY = "007,10,4.5,978300760\n007,2X,0,978300761\n7,10,3,978300762\n12,030,1,978300763\n"
CLEAN = "userId,movieId,rating,timestamp\n" + BODY


def rebuilt(change, separator=","):
    return "".join(separator.join(change(line.split(","))) + "\n" for line in CLEAN.splitlines())


SAME = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": BODY.replace(",", "\t"),
    "colons": BODY.replace(",", "::"),
    "bars": CLEAN.replace(",", "|"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "blank rows": CLEAN.replace("\n", "\n\n  \n", 2) + ",,,\n",
    "byte-order mark": BODY.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma, no header": BODY.replace(",", ";").replace(".", ","),
    "quoted decimal comma": CLEAN.replace("4.5", '"4,5"'),
    "exponent": CLEAN.replace("4.5", "4.5E+00"),
    "spaces": CLEAN.replace(",", " , "),
    "tabs after commas": BODY.replace(",", ",\t"),
    "trailing tab": BODY.replace("\n", "\t\n"),
    "all quoted": rebuilt(lambda cells: [f'"{cell}"' for cell in cells], ";"),
    "reversed": rebuilt(reversed),
    "trailing separator": rebuilt(lambda cells: [*cells, ""]),
    "row numbers": rebuilt(lambda cells: ["" if cells[0] == "userId" else cells[3][-1], *cells]),
    "other names": '"User-ID","ISBN","Book-Rating",when\n' + BODY,
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_file(read, form):
    assert read(SAME[form]) == ROWS


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed(read, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read(packed, f"ratings.csv.{suffix}") == ROWS
    with pytest.raises(ValueError, match="cannot be unpacked"):
        read(packed[:-12], f"ratings.csv.{suffix}")


def test_zip(tmp_path):
    path = tmp_path / "set.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("set/tags.csv", "a,b,1\n")
        archive.writestr("set/movies.csv", "a,b,2\n")
    with pytest.raises(ValueError, match="holds 2 files"):
        read_ratings(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("set/ratings.csv", CLEAN)
    assert read_ratings(path).to_numpy().tolist() == ROWS


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(text, "MOST_BYTES", 1000)
    for content, name in [(CLEAN * 20, "a.csv"), (gzip.compress(CLEAN.encode() * 20), "a.csv.gz")]:
        with pytest.raises(ValueError, match="limit of 1,000 bytes"):
            read(content, name)


ids = st.text("abcé中0 ,;|\t\\\"'=", min_size=1, max_size=6).map(lambda text: f"i{text}d")


@given(
    st.dictionaries(st.tuples(ids, ids), st.integers(0, 40), min_size=1, max_size=8),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, ratings, separator, quoting):
    rows = [[*pair, rating / 4] for pair, rating in ratings.items()]
    path = tmp_path_factory.mktemp("written") / "ratings.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([["user", "item", "rating"], *rows])
    assert read_ratings(path).to_numpy().tolist() == rows


def test_amazon_files_are_read_in_either_order(read):
    row = [["A1B2C3D4E5F6G7", "B000000001", 5.0]]
    assert read("B000000001,A1B2C3D4E5F6G7,5.0,1005177600\n") == row
    assert read("A1B2C3D4E5F6G7,B000000001,5.0,1005177600\n") == row


def test_columns_can_be_named_or_numbered(read):
    content = "wann,was,wer,wie gut\nheute,b,a,2\n"
    with pytest.raises(ValueError, match=r"user is unclear.*--user.*3: 'wer'"):
        read(content)
    assert read(content, user="wer", item="Was", rating=4) == [["a", "b", 2]]
    assert read(content, user=3, item=2, rating=4) == [["a", "b", 2]]
    assert read("1,2,3\n", user=2, item=1) == [["2", "1", 3]]


def test_thousands(read):
    counts = "user\titem\tplays\n1\t1\t{}\n1\t2\t{}\n"
    for first, second in [("1,234", "1,234,567"), ("1.234", "1.234.567"), ("1\xa0234", "1 234 567")]:
        assert [row[2] for row in read(counts.format(first, second))] == [1234, 1234567]
    with pytest.raises(ValueError, match=r"line 3.*'1,234'.*--decimal"):
        read(counts.format(7, "1,234"))
    assert read(counts.format(7, "1,234"), decimal=".")[1][2] == 1234
    assert read(counts.format(7, "1,234"), decimal=",")[1][2] == 1.234


def test_accents(read):
    content = "user,item,rating\nZoë,Les Misérables,3\n"
    expected = [["Zoë", "Les Misérables", 3]]
    assert read(unicodedata.normalize("NFD", content)) == read(content.encode("cp1252"), encoding="cp1252") == expected
    with pytest.warns(RatingsWarning, match="the encoding looks like"):
        assert read(content.encode("cp1252")) == expected
    assert read("user,item,rating\nИван,a,1\n".encode("cp1251"), encoding="cp1251") == [["Иван", "a", 1]]


@given(st.lists(st.sampled_from(["Muñoz", "Åsa", "ß", "×", "™", "Иван", "▲▼", "中", "aB3_$#"]), min_size=1, max_size=9))
@example(["×"])  # in cp1252 it is too messy for the default threshold, and in UTF-8 the best match is cp1252
@example(["Åsa?charset=windows-1252", *["ann"] * 99])
def test_ids_survive_decoding(names):
    content = "".join(f"{name},{item},4\n" for item, name in enumerate(names))
    notes = []
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert text.decode(content.encode(encoding), None, notes) == content.encode()
    assert not notes
    western = content.encode("cp1252", "replace")
    assert text.decode(western, None, notes).decode() == western.decode("cp1252")
    assert bool(notes) != western.isascii()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\n8,1,,1\n8,2,n/a,1\n8,3,#N/A,1\n", "missing ratings: 3 left out; the first is line 7: user '8'"),
        (CLEAN + "8,1,-1,1\n", "negative ratings: 1 left out; the first is line 6: .* rating '-1'"),
        (CLEAN + "Total,,8.5,\n", "missing user or item: 1 left out; the first is line 6: user 'Total'"),
        ("7,10,5,978300700\n" + BODY, "duplicates .*: 1 left out; the first is line 1: .* rating '5'"),
        (CLEAN + CLEAN.splitlines()[0], "repeated headers: 1 left out; the first is line 6"),
        (CLEAN + "\ufeff" + CLEAN.splitlines()[0], "repeated headers: 1 left out; the first is line 6"),
        (CLEAN + '8,1,,"a\n\nb"\n\n,1,1,1\n', "missing user or item: 1 left out; the first is line 10"),
        ("Report,,,\n,,,\n" + CLEAN, "above the table: 1 left out; the first is line 1"),
        ("# Exported today\n# by us\n" + BODY.replace(",", "\t"), "above the table: 2 left out"),
    ],
)
def test_rows_left_out_are_counted(read, content, message):
    with pytest.warns(RatingsWarning) as notes:
        assert read(content) == ROWS
    assert any(re.search(message, str(note.message)) for note in notes)


@pytest.mark.parametrize("damaged", ["1.23E+12", "12.0", "NULL"])
def test_damaged_ids_are_kept_and_reported(read, damaged):
    with pytest.warns(RatingsWarning, match="user ids .*: 1 kept; the first is line 6"):
        assert read(f"{CLEAN}{damaged},1,2,3\n")[-1] == [damaged, "1", 2]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (b"PK\x03\x04\x00\x00\xff\x9c" * 9, {}, "not plain text"),
        ("user,item,rating\n", {}, "no usable ratings"),
        ("1 2 3\n4 5 6\n", {}, "give the separator with --separator"),
        (CLEAN, {"separator": ""}, "separator must be"),
        (CLEAN, {"separator": '"'}, "separator must be"),
        (CLEAN, {"separator": 9}, "separator must be"),
        (CLEAN, {"user": False}, "the user column must be"),
        (CLEAN, {"time": "rating"}, "different columns"),
        (CLEAN + "8,1,1" + ",1" * 5000, {}, "more than 4,096 cells"),
        (CLEAN + '8,"Lucky" Jo,4,1\n', {}, "quotation mark .* line 6"),
        (CLEAN + '8,1,4,"1\n9,1,1,1\n', {}, "line 6 has an unclosed quotation mark"),
        ('"' + BODY, {}, "quotation mark"),
        ('{"user": 1, "item": 2}\n{"user": 1,\n', {}, "not valid JSON"),
        (b"PAR1 cut short PAR1", {}, "not valid Parquet"),
        ('"user;""item"";""rating"""\r"1;""2"";""3"""\r', {}, "do not quote a row as a whole"),
        (CLEAN + "8,1,about 4,1\n", {}, "not numbers like the rest: 1; the first is line 6"),
        (CLEAN + "8,1,1e999,1\n", {}, "not numbers like the rest"),
        (CLEAN + "8,1,4,5,978300760\n", {}, "line 6 has 5 cells where the table has 4"),
        (CLEAN + "8,4,978300760\n", {}, "line 6 has 3 cells where the table has 4"),
        (CLEAN + '8,"1,4,1\n9,1,1,1\n', {}, "quotation mark"),
        ("user,item,rating,score\n1,1,1,1\n", {}, "rating is unclear"),
        ("1,2,978300760,4\n", {}, "unclear"),
        ("".join(f"{n},5,{n},3\n" for n in range(12)), {}, "unclear"),
        (CLEAN, {"rating": "stars"}, "no single column is named 'stars'"),
        (CLEAN, {"rating": 5}, "from 1 to 4, got 5"),
        (CLEAN, {"item": 1}, "different columns"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
        (CLEAN, {"encoding": "runes"}, "encoding must be"),
    ],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)
