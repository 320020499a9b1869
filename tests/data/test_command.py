import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from companion import cli
from companion.data import report

RATINGS = """user,item,rating
007,jazz,5
=1+1,jazz,2
-3,jazz,4
Zoë,@metal,4
12,@metal,1
quiet,jazz,0
12,@metal,3
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "ratings.csv").write_text(RATINGS, encoding="utf-8")

    def run(*options, file="ratings.csv"):
        market = ["--producers=2", "--cost-exponent=4", "--horizon=3"]
        return cli.main(["criteria", str(tmp_path / file), *market, f"--out={tmp_path / 'new' / 'out'}", *options])

    return run


def test_the_results(run, tmp_path, capsys):
    assert run() == 0
    printed, out = capsys.readouterr(), tmp_path / "new" / "out"
    assert {path.name for path in out.iterdir()} == set(report.FILES)
    assert "6 ratings by 6 users of 2 items" in printed.out
    for summary in (printed.out, (out / "summary.txt").read_text(encoding="utf-8")):
        assert "Ratings: from 0 to 5; zeros: 1 (a zero counts as unrated)" in summary
    welfare = 0.99 * 0.9**0.25 * (0.6**1.25 + 0.4**1.25)
    assert re.search(rf"PunishUserUtility +{welfare:.4f} +equilibrium, proved", printed.out)
    for report_of_warnings in (printed.err, (out / "summary.txt").read_text(encoding="utf-8")):
        assert "duplicates" in report_of_warnings
        assert "1 left out; the first is 'quiet'" in report_of_warnings

    criteria = pd.read_csv(out / "criteria.csv", index_col="producer")
    np.testing.assert_allclose(criteria.pop("share"), [0.6, 0.4])
    np.testing.assert_allclose(criteria, 0.99 * np.diag([0.54, 0.36]) ** 0.25, atol=1e-6)
    users = pd.read_csv(out / "users.csv", dtype=str, index_col="user")["producer"].fillna("")
    assert users.to_dict() == {"007": "0", "'=1+1": "0", "-3": "0", "Zoë": "1", "12": "1", "quiet": ""}
    assert pd.read_csv(out / "topics.csv").groupby("topic")["item"].first().tolist() == ["jazz", "'@metal"]

    with zipfile.ZipFile(out / "results.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet3.xml").decode()
    assert re.findall(r't="inlineStr"><is><t>(.*?)</t>', sheet)[2:] == ["007", "=1+1", "-3", "Zoë", "quiet", "12"]


@pytest.mark.parametrize(("scales", "efforts"), [(["16"], [0.5, 0.5]), (["2", "1"], [1, 0.5**0.25])])
def test_a_cost_scale(run, capsys, scales, efforts):
    assert run("--cost-scale", *scales) == 0
    printed, welfare = capsys.readouterr().out, 0.99 * 0.9**0.25 * np.dot(efforts, [0.6**1.25, 0.4**1.25])
    assert f"cost exponent 4, cost scale {' '.join(scales)}, discount" in printed
    assert re.search(rf"PunishUserUtility +{welfare:.4f} +equilibrium, proved", printed)


def test_a_log_with_a_separator_of_its_own(run, tmp_path, capsys):
    (tmp_path / "log.txt").write_text("user item price\na x 9\na x 9\nb y 7\n")
    assert run("--separator=space", "--no-rating", "--no-time", file="log.txt") == 0
    assert "item = 'item'; each row counts as 1\nRatings: from 1 to 2; zeros: 0\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "file", "message"),
    [
        ([], "absent.csv", "absent.csv: No such file"),
        (["--rating=stars"], "ratings.csv", "no single column is named 'stars'"),
        (["--producers=0"], "ratings.csv", "--producers must be"),
        (["--cost-exponent=nan"], "ratings.csv", "--cost-exponent must be"),
        (["--cost-scale", "1", "0"], "ratings.csv", "--cost-scale must be a number in"),
        (["--cost-scale", "1", "2", "3"], "absent.csv", "--cost-scale must be one number or one a producer, 2 in all"),
        (["--dimensions=3"], "ratings.csv", "dimensions must be a whole number from 1 to 2"),
    ],
)
def test_an_error_takes_one_line_and_writes_nothing(run, tmp_path, capsys, options, file, message):
    assert run(*options, file=file) == 1
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert message in line
    assert not printed.out
    assert [path.name for path in tmp_path.iterdir()] == ["ratings.csv"]


def test_a_failure_while_writing_leaves_nothing(run, tmp_path, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    monkeypatch.setattr(report, "_workbook", full)
    assert run() == 1
    assert [path.name for path in tmp_path.iterdir()] == ["ratings.csv"]


def test_nothing_is_overwritten(run, tmp_path, capsys):
    (mine := tmp_path / "users.csv").write_text("mine")
    assert run(f"--out={tmp_path}") == run(f"--out={mine}") == 1
    assert mine.read_text() == "mine"
    exists, is_a_file = capsys.readouterr().err.splitlines()
    assert "already exists" in exists
    assert "is a file" in is_a_file
