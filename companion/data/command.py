"""`companion criteria`: from a file of ratings to criteria, and what each platform would give its users."""

import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from companion import content, require
from companion.content.market import COST_SCALES
from companion.data.embedding import MOST_DIMENSIONS, embed
from companion.data.platforms import EXPLORATION, compare_platforms
from companion.data.ratings import RatingsWarning, read_ratings

MOST_PRODUCERS = 200
MOST_ROUNDS = 1_000
USUAL_DIMENSIONS = 8
READING_OPTIONS = ("user", "item", "rating", "time", "separator", "decimal", "encoding")
WITHOUT = {"rating": "count each row as 1", "time": "of a user's ratings of one item, keep the last row"}


def add_arguments(parser: ArgumentParser) -> None:
    """The subcommand's options."""
    parser.add_argument("file", type=Path, metavar="FILE", help="text, JSON lines or Parquet, up to 1 GB unpacked")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for the results")
    add = parser.add_argument_group("the market").add_argument
    add("--producers", type=int, metavar="P", required=True, help=f"how many compete, up to {MOST_PRODUCERS}")
    add("--cost-exponent", type=float, metavar="C", required=True, help="effort e costs K * e**C; at least 1")
    add("--cost-scale", type=float, nargs="+", metavar="K", default=[1.0], help="one, or one a producer (default: 1)")
    add("--discount", type=float, metavar="B", default=0.9, help="the worth of the next round (default: 0.9)")
    add("--horizon", type=int, metavar="T", default=100, help=f"rounds, up to {MOST_ROUNDS:,} (default: 100)")
    add("--dimensions", type=int, metavar="D", help=f"topics (default: {USUAL_DIMENSIONS}, or fewer in a tiny file)")
    add = parser.add_argument_group("the platforms").add_argument
    add("--margin", type=float, metavar="E", default=0.01, help="how much less punishments ask for (default: 0.01)")
    add("--learning-rate", type=float, metavar="R", help="(default: 1/sqrt(T))")
    add("--seed", type=int, metavar="N", default=0, help="for the embedding, searches and simulations (default: 0)")
    ambiguous = parser.add_argument_group("where the file is ambiguous")
    for role in ("user", "item", "rating", "time"):
        add = ambiguous.add_mutually_exclusive_group().add_argument
        add(f"--{role}", type=column, metavar="COLUMN", help=f"the {role}s' column, by name or by number from 1")
        if role in WITHOUT:
            add(f"--no-{role}", dest=role, action="store_const", const=False, help=WITHOUT[role])
    add = ambiguous.add_argument
    add("--separator", metavar="MARK", help="what stands between cells, such as ';', tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the ratings' decimal mark, '.' or ','")
    add("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or cp1252; such as cp1251")


def column(text: str) -> str | int:
    """A column's number, or else its name."""
    return int(text) if text.isdecimal() else text


def run(options: Namespace) -> None:
    """Check the options, do the work, write the results and print the summary."""
    from companion.data import report

    # Everything that can be refused without reading the file is refused first.
    producers = require.count("--producers", options.producers, high=MOST_PRODUCERS)
    scales = [require.number("--cost-scale", scale, *COST_SCALES) for scale in options.cost_scale]
    if len(scales) not in (1, producers):
        require.refuse("--cost-scale", scales, f"one number or one a producer, {producers} in all")
    market = content.Market(
        [[1]],
        producers=producers,
        horizon=require.count("--horizon", options.horizon, 2, MOST_ROUNDS),
        discount=require.number("--discount", options.discount, 0, 1, ends="()"),
        cost_exponent=require.number("--cost-exponent", options.cost_exponent, 1),
        cost_scale=scales[0] if len(scales) == 1 else scales,
    )
    margin = require.number("--margin", options.margin, 0, 1, ends="()")
    rate = market.horizon**-0.5 if options.learning_rate is None else options.learning_rate
    require.number("--learning-rate", rate, 0)
    seed = require.count("--seed", options.seed, 0, 10**15)
    if options.dimensions is not None:
        require.count("--dimensions", options.dimensions, high=MOST_DIMENSIONS)
    report.require_room(options.out)

    with warnings.catch_warnings(record=True, action="always", category=RatingsWarning) as notes:
        ratings = read_ratings(options.file, **{name: getattr(options, name) for name in READING_OPTIONS})
        users, items = ratings["user"].nunique(), ratings["item"].nunique()
        embedding = embed(ratings, options.dimensions or min(USUAL_DIMENSIONS, users, items), seed)
    market = replace(market, users=embedding.users, weights=np.ones(len(embedding.users)))
    criteria = content.optimal_criteria(market, seed)
    welfare = compare_platforms(criteria, margin=margin, learning_rate=rate, rng=seed)

    scaled = "" if market.cost.scale == 1 else f", cost scale {' '.join(f'{scale:g}' for scale in scales)}"
    lines = [
        f"{len(ratings):,} ratings by {users:,} users of {items:,} items",
        f"Columns: {ratings.attrs['columns']}",
        report.scale(ratings["rating"]),
        f"Embedding: {len(market.users):,} users in {market.dimensions} topics, "
        f"which explain {embedding.explained:.0%} of the sum of squares",
        f"Market: {market.producers} producers, cost exponent {market.cost_exponent:g}{scaled}, "
        f"discount {market.discount:g}",
        f"Platforms: margin {margin:g}, learning rate {rate:.3g}, exploration {EXPLORATION:g}; seed {seed}",
        *report.summary(welfare, criteria),
    ]
    sheets = {"welfare": welfare.reset_index(), **report.tables(ratings["user"], embedding, criteria, margin)}
    cautions = [f"Warning: {note.message}" for note in notes]
    report.write(options.out, [*lines, *cautions], sheets, report.figure(welfare, criteria))
    for note in notes:
        warnings.showwarning(note.message, note.category, note.filename, note.lineno)
    print(*lines, f"Written to: {options.out}", sep="\n")
