"""What `companion criteria` prints and writes."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import xlsxwriter
from matplotlib.figure import Figure

from companion import content, show
from companion.data.embedding import Embedding
from companion.progress import progress

FILES = ("summary.txt", "welfare.csv", "criteria.csv", "users.csv", "topics.csv", "results.xlsx", "welfare.png")
LEADING_ITEMS = 10
SHEET_ROWS = 1_000_000
FORMULA = re.compile(r"^(?![-+]?[\d.]+$)(?=[-+=@])")  # where a spreadsheet would start to calculate


def require_room(folder: Path) -> None:
    """Refuse a folder in which results would overwrite something."""
    if not (nearest := _nearest_existing(folder)).is_dir():
        raise ValueError(f"--out must be a folder, but {nearest} is a file")
    if taken := [name for name in FILES if (folder / name).exists()]:
        raise ValueError(f"{folder / taken[0]} already exists; choose another --out or remove the old results")


def _nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.absolute().parents) if path.exists())


def scale(ratings: pd.Series) -> str:
    """The ratings' range and their zeros, which show a wrong column or a 0 that stands for "not rated"."""
    zeros = (ratings == 0).sum()
    meaning = " (a zero counts as unrated)" if zeros else ""
    return f"Ratings: from {ratings.min():,.10g} to {ratings.max():,.10g}; zeros: {zeros:,}{meaning}"


def summary(welfare: pd.DataFrame, criteria: content.Criteria) -> list[str]:
    """The table of platforms, and how good the criteria are."""
    lines = ["", f"Welfare, averaged over rounds 1 to {criteria.market.horizon - 1}:"]
    for platform, (value, _, basis) in welfare.iterrows():
        lines.append(f"  {platform:<25}{'-' if np.isnan(value) else f'{value:.4f}':<7} {basis}")
    serving, producers = criteria.vectors.any(axis=1).sum(), criteria.market.producers
    gain = criteria.welfare / content.bounds.single_producer_welfare(criteria.market) - 1
    use = f"{serving} of {producers} producers" + (
        f", for {gain:.2%} more welfare than one gives" if serving > 1 else ""
    )
    quality = "proved optimal" if criteria.exact else "the best that a local search found"
    return [*lines, "", f"The criteria use {use}.", f"They are {quality}."]


def tables(
    users: pd.Series, embedding: Embedding, criteria: content.Criteria, margin: float
) -> dict[str, pd.DataFrame]:
    """The criteria, who serves each of `users` (nobody, if left out of the embedding), and what the topics are."""
    promises = pd.DataFrame(criteria.scaled(margin)).add_prefix("topic_")
    promises.insert(0, "share", criteria.shares)
    served = pd.Series(criteria.served_by, embedding.users.index, "Int64", "producer")
    audience = pd.concat([served, embedding.users.add_prefix("topic_")], axis=1).reindex(users.unique())
    leaders = {topic: weights[weights > 0].nlargest(LEADING_ITEMS) for topic, weights in embedding.items.items()}
    return {
        "criteria": promises.reset_index(names="producer"),
        "users": audience.reset_index(names="user"),
        "topics": pd.concat(leaders, names=["topic"]).reset_index(name="weight"),
    }


def figure(welfare: pd.DataFrame, criteria: content.Criteria) -> Figure:
    """Welfare by platform beside the ceiling, over the producers' shares of the audience."""
    fig, (top, bottom) = show.figure(2, height=4.6, height_ratios=[3, 2])
    values, ceiling = welfare["welfare"].drop("Ceiling"), welfare["welfare"]["Ceiling"]
    names = [name.replace("Punish", "Punish\n") for name in values.index]
    bars = top.barh(names, values.fillna(0), color=[show.SKY if name == "Rotation" else show.BLUE for name in names])
    absent = {"Rotation": "needs equal costs"}
    labels = [absent.get(name, "none found") if np.isnan(value) else f"{value:.3f}" for name, value in values.items()]
    top.bar_label(bars, labels, padding=3, fontsize=9, bbox={"color": "white", "pad": 0.5})
    top.axvline(ceiling, color=show.GREY, linestyle="--", zorder=1)
    kind = "exact" if content.bounds.ceiling_is_exact(criteria.market) else "loose"
    top.set_title(f"dashed: {kind} ceiling, {ceiling:.3f}", fontsize=9, loc="right")
    top.set(xlabel="average welfare", xlim=(0, 1.25 * ceiling), ylim=(len(values) - 0.4, -0.6))
    bottom.bar(range(len(criteria.shares)), criteria.shares, color=show.GREEN)
    bottom.set(xlabel="producer, under\nPunishUserUtility", ylabel="share of users")
    bottom.locator_params("x", integer=True, min_n_ticks=1)
    return fig


def write(folder: Path, lines: list[str], sheets: dict[str, pd.DataFrame], picture: Figure) -> None:
    """Write every file or none: they are made aside, and moved in when all are whole."""
    with TemporaryDirectory(dir=_nearest_existing(folder), prefix=".companion-") as name:
        draft = Path(name)
        (draft / "summary.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        for title, table in sheets.items():
            ids = {
                column: table[column].str.replace(FORMULA, "'", regex=True) for column in {"user", "item"} & {*table}
            }
            table.assign(**ids).to_csv(draft / f"{title}.csv", index=False, encoding="utf-8-sig")
        _workbook(draft / "results.xlsx", sheets)
        picture.savefig(draft / "welfare.png")
        require_room(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for file in FILES:
            (draft / file).rename(folder / file)


def _workbook(path: Path, sheets: dict[str, pd.DataFrame]) -> None:
    """A CSV file cannot tell a spreadsheet that 007 is text; a workbook can."""
    options = {"constant_memory": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as book:
        text = book.add_format({"num_format": "@"})
        for title, whole in sheets.items():
            table = whole[["user", "producer"]] if title == "users" else whole
            for part, start in enumerate(range(0, len(table), SHEET_ROWS), 1):
                sheet = book.add_worksheet(title if part == 1 else f"{title} {part}")
                sheet.write_row(0, 0, table.columns)
                rows = table.iloc[start : start + SHEET_ROWS]
                for row, cells in enumerate(progress(rows.itertuples(index=False), "writing", len(rows)), 1):
                    for column, cell in enumerate(cells):
                        if isinstance(cell, str):
                            sheet.write_string(row, column, cell, text)
                        elif pd.notna(cell):
                            sheet.write_number(row, column, cell)
