"""Files with no rating column, and files with times."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.data import RatingsWarning, read_ratings

pytestmark = pytest.mark.filterwarnings("error::companion.data.RatingsWarning")

START = datetime(2023, 12, 25, 9, 30)
STYLES = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y%m%d",
    "%d/%m/%Y",
    "%m/%d/%y %I:%M %p",
    "%d.%m.%Y",
    "%b %d, %Y",
    "%d-%b-%y",
]
UNITS = [1, 1000, 10**9]  # of Unix time, in a second
COUNTED = [["ann", "tea", 2], ["ann", "jam", 1], ["bob", "tea", 1]]
PAIRS = [("ann", "tea"), ("ann", "jam"), ("bob", "tea"), ("ann", "tea")]


def written(day, style):
    moment = START + timedelta(day)
    return moment.strftime(style) if isinstance(style, str) else int(moment.timestamp()) * style


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{},{}"),
        ("user,item\n", "{},{}"),
        ("", "{},{},view"),
        ("", "{},{},45292"),
        ("timestamp,visitorid,event,itemid,transactionid\n", "1433221332117,{},view,{},17"),
        (",user,item,bought_at\n", "0,{},{},45292"),
        ("user,item,__index_level_0__\n", "{},{},7"),
        *[("", f"{{}};{{}};{written(0, style)}") for style in STYLES + UNITS],
    ],
)
def test_each_row_of_a_log_counts_as_one(read, header, row):
    with pytest.warns(RatingsWarning, match="no rating column, so each row counts as 1"):
        assert read(header + "\n".join(row.format(*pair) for pair in PAIRS)) == COUNTED


def test_a_column_that_may_hold_ratings_is_not_passed_over(read):
    content = "user,item,price\n" + "".join(f"{user},{item},9.5\n" for user, item in PAIRS)
    with pytest.raises(ValueError, match=r"rating is unclear.*3: 'price'.*--no-rating"):
        read(content)
    assert read(content, rating=False) == COUNTED


def test_ratings_that_are_mostly_missing_do_not_make_a_log(read):
    with pytest.warns(RatingsWarning, match="missing ratings: 2 left out"):
        assert read("1,1,n/a\n1,2,n/a\n1,3,4\n") == [["1", "3", 4]]


def test_a_first_row_is_not_lost_in_silence(read):
    assert read("u1,p1\nu2,p2\n", rating=False) == [["u1", "p1", 1], ["u2", "p2", 1]]
    with pytest.warns(RatingsWarning, match="line 1 is taken for the header"):
        assert read("wer,was\nann,tea\nann,jam\n", user=1, item=2, rating=False) == [
            ["ann", "tea", 1],
            ["ann", "jam", 1],
        ]


@pytest.mark.parametrize("style", STYLES + UNITS)
def test_a_time_is_never_an_id_or_a_rating_in_silence(read, style):
    content = "".join(f"{written(day, style)};{100 + day};500\n" for day in range(3))
    with pytest.raises(ValueError, match="user is unclear"):
        read(content)
    with pytest.warns(RatingsWarning, match="no rating column"):
        assert read(content, user=2, item=3) == [[user, "500", 1] for user in ("100", "101", "102")]
    with pytest.warns(RatingsWarning, match="the users in column 1 look like dates or times"):
        read(content, user=1, item=2, rating=3)
    with pytest.raises((RatingsWarning, ValueError), match=r"ratings in 'score' look like dates|not numbers"):
        read("score;user;item\n" + content)


@pytest.mark.parametrize("date", ["2024", "240131", "202401"])
def test_ratings_as_big_as_years_are_doubted(read, date):
    with pytest.warns(RatingsWarning, match=f"no rating is below {date}"):
        read(f"1,2,{date}\n")


def test_ids_as_long_as_a_unix_time_are_still_read(read):
    assert read("user,isbn,rating\n7,1558746218,40\n") == [["7", "1558746218", 40]]
    with pytest.warns(RatingsWarning, match="the items in column 2 look like dates"):
        assert read("7,1558746218,4\n") == [["7", "1558746218", 4]]


@settings(max_examples=40)
@given(
    st.lists(st.integers(1, 900), min_size=2, max_size=5, unique=True), st.sampled_from(STYLES + UNITS), st.booleans()
)
def test_the_latest_rating_counts_in_any_order(tmp_path_factory, days, style, header):
    # Another user's rating of 25 December settles whether the day comes first.
    rows = [f"u;a;{day};{written(day, style)}" for day in days] + [f"v;a;1;{written(0, style)}"]
    path = tmp_path_factory.mktemp("times") / "ratings.csv"
    path.write_text("user;item;rating;rated_at\n" * header + "\n".join(rows))
    with pytest.warns(RatingsWarning, match=f"latest rating of an item counts.: {len(days) - 1} left out"):
        assert read_ratings(path)["rating"].tolist() == [max(days), 1]


@pytest.mark.parametrize(
    ("names", "later", "earlier"),
    [
        ("timestamp", "10", "9"),
        ("rated_on", "45293", "45292"),
        ("Zeitpunkt", "1000000000", "999999999"),
        ("time", "2024-01-01T23:00:00-05:00", "2024-01-02T01:00:00Z"),
        ("date", "2024-01-01", ""),
        ("date", "2024-01-01", "n/a"),
        ("time,date", "09:00,2024-01-02", "10:00,2024-01-01"),
        ("date,time", "2024-01-01,10:00", "2024-01-01,9:00"),
        ("release_date,timestamp", "1999-03-31,1700000001", "1999-03-31,1700000000"),
        ("last_login,date", "2024-01-01,2023-05-01", "2024-02-01,2023-04-01"),
        ("timestamp", "1700000000000000002", "1700000000000000001"),
        ("timestamp", "1700000000", "0"),
    ],
)
def test_what_later_means(read, names, later, earlier):
    with pytest.warns(RatingsWarning, match="latest rating"):
        assert read(f"user,item,rating,{names}\nu,a,5,{later}\nu,a,1,{earlier}\n") == [["u", "a", 5]]


def test_without_a_later_time_the_last_row_counts(read):
    content = "user,item,rating,step\nu,a,5,2\nu,a,1,1\n"
    with pytest.warns(RatingsWarning, match="with no time, the last row counts"):
        assert read(content) == read(content.replace("step", "time"), time=False) == [["u", "a", 1]]
    with pytest.warns(RatingsWarning, match="latest rating"):
        assert read(content, time="step") == [["u", "a", 5]]
    with pytest.warns(RatingsWarning, match="latest rating"):
        assert read("user,item,rating,time\nu,a,5,7\nu,a,1,7\n") == [["u", "a", 1]]


def test_an_unclear_time_is_refused_only_where_it_matters(read):
    content = "user,item,rating,date\nu,a,5,01/02/2024\nu,a,1,{}\n"
    with pytest.raises(ValueError, match=r"day or the month first.*line 3.*--no-time"):
        read(content.format("02/01/2024"))
    with pytest.raises(ValueError, match="the time 'last week' in line 3 cannot be read"):
        read(content.format("last week"))
    with pytest.warns(RatingsWarning, match="latest rating"):
        assert read(content.format("02/01/2023")) == [["u", "a", 5]]
    assert len(read(content.replace("u,a,1", "v,a,1").format("last week"))) == 2


def test_milliseconds_do_not_pass_for_later_than_seconds(read):
    with pytest.raises(ValueError, match="the time '1700000000000' in line 3 cannot be read"):
        read("user,item,rating,time\nu,a,5,1700000100\nu,a,1,1700000000000\n")
