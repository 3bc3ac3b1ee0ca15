"""Recognising what expression values are, and taking them to a log scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oncometric.errors import InputError
from oncometric.schema import preprocessing as declared
from oncometric.stats.arrays import Floats, Mask

NO_LOG_ABOVE = 300
_ENOUGH_VALUES = 30_000


def looks_linear(X: Floats) -> Mask:
    """For each sample alone, whether its values are too large to be logs."""
    highest, lowest = np.fmax.reduce(X, axis=1), np.fmin.reduce(X, axis=1)
    return (highest > NO_LOG_ABOVE) | ((highest > 30) & (lowest >= 0))


def varies(X: Floats) -> Mask:
    """For each sample, whether it has more than one value. An empty or all-zero sample has not."""
    return np.fmax.reduce(X, axis=1) > np.fmin.reduce(X, axis=1)


def on_another_scale(X: Floats) -> Mask:
    """The samples that are logs among linear values, or the reverse, beyond doubt."""
    linear, highest = looks_linear(X), np.fmax.reduce(X, axis=1)
    odd = (linear != (linear.mean() >= 0.5)) & varies(X)
    if not odd.any():
        return odd
    usual = np.nanmedian(highest[~odd])
    return odd & ((highest > 10 * usual) | (highest < usual / 10))


def recognise(X: Floats) -> str:
    """'counts', 'linear' or 'log'."""
    if looks_linear(X).mean() < 0.5:
        return "log"
    values, lowest = _some_samples(X), np.fmin.reduce(X, axis=None)
    if lowest < 0:
        return "linear"
    if lowest > 0 and np.mean(values == lowest) > 0.02:
        return "linear"  # Intensities that were cut off at a floor.
    positive = values[values >= 0.5]
    mostly_whole = np.mean(np.abs(positive - np.rint(positive)) < 0.005) > 1 / 3
    # Estimated counts can all be fractions, but TPM never adds up to so much, and arrays have no zeros.
    deep = np.mean(values == 0) > 0.02 and np.median(np.nansum(values, axis=1)) > 3e6
    return "counts" if mostly_whole or deep else "linear"


def check_counts(X: Floats) -> None:
    if (lowest := np.nanmin(X)) < 0:
        raise InputError(
            f"The values were declared as counts, but go down to {lowest:g}, and counts are never negative. "
            "Declare them as 'log' or 'linear', or leave the scale on 'auto'."
        )


def _some_samples(X: Floats) -> Floats:
    """Evenly spaced samples that hold enough values to judge a distribution by."""
    return X[:: max(1, min(X.size // _ENOUGH_VALUES, len(X) // 4))]


@dataclass(frozen=True)
class Scale(declared.Scale):
    """A frozen way to a log scale."""

    @classmethod
    def fit(cls, X: Floats, kind: str = "auto") -> Self:
        if kind == "counts":
            check_counts(X)
        kind = recognise(X) if kind == "auto" else kind
        if kind == "counts":
            totals = X.sum(axis=0, where=~np.isnan(X))
            return cls(kind, 1.0, totals / max(totals.sum(), 1))
        if kind == "linear":
            values = _some_samples(X)
            above_floor = values[values > max(float(np.nanmin(values)), 0)]
            return cls(kind, float(np.median(above_floor)) / 2 if len(above_floor) else 1.0, np.empty(0))
        return cls(kind, 0.0, np.empty(0))

    def to_log(self, X: Floats) -> Floats:
        if self.kind == "log":
            return X
        values = np.maximum(X, 0)
        if self.kind == "counts":
            values *= 1e6 / self._library_sizes(values)[:, None]
        values += self.offset
        return np.log2(values, out=values)

    def other_readings(self, X: Floats) -> list[Floats]:
        """What `to_log` would have given, had these samples come on the other side of a log2."""
        with np.errstate(all="ignore"):
            if self.kind != "log":
                return [self.to_log(np.exp2(X)), self.to_log(np.exp2(X) - 1)]
            per_million = X * (1e6 / np.nansum(X, axis=1, keepdims=True))
            return [np.log2(np.maximum(values, 0)) for values in (X, X + 1, per_million + 1)]

    def _library_sizes(self, counts: Floats) -> Floats:
        sizes = counts.sum(axis=1)
        partial = np.isnan(sizes)
        # A sample that lacks genes is taken to lack their usual share of its reads.
        seen = ~np.isnan(counts[partial]) @ self.library_shares
        sizes[partial] = np.nansum(counts[partial], axis=1) / np.maximum(seen, 1e-12)
        return np.maximum(sizes, 1e-12)
