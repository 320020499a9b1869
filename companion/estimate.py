"""A mean with its standard error."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Seed = int | np.random.SeedSequence | np.random.Generator | None


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """A number or an array, with one standard error an entry. It can be indexed and formatted like its mean.

    Attributes:
        mean: The value: a number, or an array of any shape.
        stderr: Its standard error, of the same shape. It is 0 where the value is exact.
        simulated: Whether it came from sampling. Runs that all agree have no spread, yet may have missed a rare event.

    Example:
        >>> from companion.estimate import Estimate
        >>> estimate = Estimate.of([[1, 10], [2, 10], [3, 10]])
        >>> f"{estimate[0]:.2f}", estimate.exact
        ('2.00 ± 0.58', False)
    """

    mean: Any
    stderr: Any
    simulated: bool = False  # runs that all agree have no spread, yet may have missed a rare event

    @classmethod
    def exactly(cls, value: ArrayLike) -> Estimate:
        """A value that involved no sampling.

        Args:
            value: A number, or an array of any shape.

        Returns:
            An `Estimate` with that mean and no error.

        Example:
            >>> from companion.estimate import Estimate
            >>> Estimate.exactly([1, 2])
            Estimate([1, 2], exact)
        """
        mean = np.asarray(value, dtype=float)
        return cls(mean[()], np.zeros_like(mean)[()])

    @classmethod
    def of(cls, samples: ArrayLike) -> Estimate:
        """The mean of independent samples.


        Args:
            samples: Shaped (samples, ...). One sample alone has an infinite error.

        Returns:
            An `Estimate` shaped like one sample.
        """
        values = np.asarray(samples, dtype=float)
        return cls.of_moments(values.mean(axis=0), values.var(axis=0), len(values))

    @classmethod
    def of_moments(cls, mean: ArrayLike, variance: ArrayLike, count: int) -> Estimate:
        """The mean of independent samples that were summed up and not kept.


        Args:
            mean: Their mean: a number or an array.
            variance: Their mean squared deviation, of the same shape.
            count: How many there were. One sample alone has an infinite error.

        Returns:
            An `Estimate` shaped like `mean`.

        Example:
            >>> from companion.estimate import Estimate
            >>> Estimate.of_moments(mean=0.5, variance=0.25, count=101)
            Estimate(0.5 ± 0.05)
        """
        spread = np.maximum(variance, 0.0)
        stderr = np.sqrt(spread / (count - 1)) if count > 1 else np.full_like(spread, np.inf)
        centre = np.asarray(mean, dtype=float)
        stderr = np.where(stderr < 1e-15 * np.abs(centre), 0.0, stderr)  # less is only rounding
        return cls(centre[()], stderr[()], simulated=True)

    @property
    def exact(self) -> bool:
        """Whether no sampling was involved."""
        return not (self.simulated or np.any(self.stderr))

    def __getitem__(self, index: Any) -> Estimate:
        return Estimate(self.mean[index], self.stderr[index], self.simulated)

    def __format__(self, spec: str) -> str:
        mean = _text(self.mean, spec or ".6g")
        return mean if self.exact else f"{mean} ± {_text(self.stderr, spec or '.2g')}"

    def __repr__(self) -> str:
        return f"Estimate({self:}{', exact' if self.exact else ''})"


def _text(values: ArrayLike, spec: str) -> str:
    return np.array2string(
        np.asarray(values), formatter={"all": lambda value: format(value, spec)}, separator=", ", threshold=24
    )
