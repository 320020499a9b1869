"""Reading, re-checking and remaking a table of equilibria."""

import json
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from companion import require
from companion.estimate import Estimate
from companion.nash import Check, Equilibrium, MixedProfile, NoEquilibriumFound
from companion.nash.game import distinct_players
from companion.progress import progress
from companion.results import tables

FOLDER = Path(tables.__file__).parent
STANDARD_ERRORS = 5  # how far a fresh measurement may lie from a saved one


@dataclass(frozen=True, eq=False)
class Row:
    """One solve in a saved `Table`.

    Attributes:
        parameters: What sets this row's game apart, by name.
        seed: The seed of its solve.
        profile: An array with one row a player, or a `nash.MixedProfile`. None in a table whose mixtures are too
            large to keep.
        check: The "holds", "evidence", "gain", "bound" and "tolerance" of its check. Where "holds" is false, the
            profile is the closest candidate and no equilibrium.
        measures: What was measured at the profile: an `Estimate` for each name.

    Example:
        >>> from companion import results
        >>> row = results.load("clicks_arms").rows[0]
        >>> row.parameters["arms"], row.profile.shape
        (2, (2,))
    """

    parameters: dict[str, Any]
    seed: int
    profile: Any
    check: dict[str, Any]
    measures: dict[str, Estimate]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Saved solves of one family of games, as `load` returns them. A loop over it gives the rows.

    Attributes:
        name: The table's name, which is also that of its recipe in `companion/results/tables`.
        rows: One `Row` a solve.

    Example:
        >>> from companion import results
        >>> table = results.load("mixed_welfare")
        >>> row = table.rows[0]
        >>> table.game(row).market.producers
        2
        >>> table.recheck(row).holds
        True
    """

    name: str
    rows: list[Row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def where(self, **parameters: Any) -> list[Row]:
        """The rows with these parameters.


        Args:
            **parameters: The value that each of some parameters must have.

        Returns:
            A list of at least one `Row`.

        Raises:
            ValueError: If no row matches.

        Example:
            >>> from companion import results
            >>> rows = results.load("clicks_arms").where(values="spread")
            >>> sorted({row.parameters["arms"] for row in rows})
            [2, 4, 8]
        """
        rows = [row for row in self if parameters.keys() <= row.parameters.keys()]
        for name, value in parameters.items():  # a tuple or an array, such as a `cost_scale`, is saved as a list
            rows = [row for row in rows if np.array_equal(row.parameters[name], value)]
        if not rows:
            raise ValueError(f"table {self.name!r} has no row with {parameters}")
        return rows

    def game(self, row: Row) -> Any:
        """The game that `row` was solved in.

        Args:
            row: One of this table's rows.

        Returns:
            A `content.Game` or a `clicks.Game`.
        """
        return _recipe(self.name).game(**row.parameters)

    def recheck(self, row: Row, rng: int = 1) -> Check:
        """Check a row on fresh random numbers, and measure it again.


        Args:
            row: One of this table's rows.
            rng: A whole number. Each gives other random numbers, none of which the solve used.

        Returns:
            The new `nash.Check` of the row's profile.

        Raises:
            RuntimeError: If a measure now lies over five standard errors from the saved one.
            ValueError: If the table keeps no profiles.
        """
        if row.profile is None:
            raise ValueError(f"table {self.name!r} keeps no profiles; solve `table.game(row)` to test a row")
        game, generator = self.game(row), np.random.default_rng([row.seed, rng, 1])
        for name, fresh in _recipe(self.name).measure(game, row.profile, generator).items():
            saved = row.measures[name]
            slack = STANDARD_ERRORS * np.hypot(fresh.stderr, saved.stderr) + 1e-9 * (1 + np.abs(saved.mean))
            if not np.all(np.abs(fresh.mean - saved.mean) <= slack):
                raise RuntimeError(f"table {self.name!r} is stale: {name} is {fresh}, not {saved}; run `make results`")
        return game.check(row.profile, rng=generator)

    def __repr__(self) -> str:
        return f"Table({self.name!r}, {len(self.rows)} rows)"


def names() -> list[str]:
    """Every table's name."""
    return [module.name for module in pkgutil.iter_modules([str(FOLDER)])]


def load(name: str) -> Table:
    """Read a saved table.


    Args:
        name: Which table. An unknown name raises an error that lists them all.

    Returns:
        A `Table`.

    Example:
        >>> from companion import results
        >>> results.load("mixed_welfare").name
        'mixed_welfare'
    """
    path = FOLDER / f"{require.one_of('table', name, names())}.json"
    return Table(name, [_decode(**record) for record in json.loads(path.read_text(encoding="utf-8"))])


def remake(name: str, workers: int = -1) -> None:
    """Solve every point of a table again. A row's seed is its position, whatever the number of workers."""
    from joblib import Parallel, delayed

    points = _recipe(name).POINTS
    solved = Parallel(workers, return_as="generator")(delayed(_solve)(name, *pair) for pair in enumerate(points))
    lines = [json.dumps(record, default=_plain) for record in progress(solved, name, len(points))]
    (FOLDER / f"{name}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


def _recipe(name: str) -> ModuleType:
    return import_module(f"{tables.__name__}.{require.one_of('table', name, names())}")


def _solve(name: str, seed: int, point: dict[str, Any]) -> dict[str, Any]:
    recipe, rng = _recipe(name), np.random.default_rng(seed)
    game = recipe.game(**point)
    try:
        found = recipe.solve(game, rng, **point) if hasattr(recipe, "solve") else game.solve(rng=rng)
    except NoEquilibriumFound as failure:
        found = Equilibrium(failure.candidate, failure.check)
    measures = recipe.measure(game, found.profile, rng)
    if hasattr(recipe, "measure_solved"):
        measures |= recipe.measure_solved(game, found, rng)
    return {
        "parameters": point,
        "seed": seed,
        "check": {field: getattr(found.check, field) for field in ("holds", "evidence", "gain", "bound", "tolerance")},
        "measures": measures,
        "profile": found.profile if getattr(recipe, "KEEPS_PROFILES", True) else None,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Estimate):
        return {"mean": value.mean, "stderr": value.stderr}
    if isinstance(value, MixedProfile):  # a mixture that players share is written once
        firsts, places = distinct_players(value, [0] * len(value))
        return {"places": places} | {name: [each[first] for first in firsts] for name, each in vars(value).items()}
    return value.tolist()


def _profile(saved: Any) -> Any:
    if not isinstance(saved, dict):
        return None if saved is None else np.array(saved)
    return MixedProfile(
        *([saved[name][place] for place in saved["places"]] for name in ("strategies", "probabilities"))
    )


def _decode(profile: Any, measures: dict[str, Any], check: dict[str, Any], **rest: Any) -> Row:
    simulated = check["evidence"] == "statistical"
    return Row(
        profile=_profile(profile),
        measures={
            name: Estimate(np.array(saved["mean"])[()], np.array(saved["stderr"])[()], simulated)
            for name, saved in measures.items()
        },
        check=check,
        **rest,
    )
