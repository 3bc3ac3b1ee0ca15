"""Recognising what expression values are, and taking them to a log scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oncometric.errors import InputError
from oncometric.schema import preprocessing as declared
from oncometric.schema.preprocessing import Conversion
from oncometric.stats.arrays import Floats, Ints, Mask
from oncometric.stats.threads import gathered

NO_LOG_ABOVE = 300
CONVERSION = Conversion(highest_log=NO_LOG_ABOVE, highest_unsigned_log=30, far=1.4)
LAST_CYCLE = 40  # Of the usual qPCR run. Each cycle before it is a doubling, so LAST_CYCLE − Ct is a log2.
MILLION = 1e6
_ENOUGH_VALUES = 30_000
_SAME_TOTAL = 0.02  # Totals of TPM differ by rounding, and by the few genes that a file leaves out.
_NO_GENES = np.empty(0, dtype=np.intp)


def looks_linear(X: Floats, rules: Conversion = CONVERSION) -> Mask:
    """For each sample alone, whether its values are too large to be logs."""
    highest = np.fmax.reduce(X, axis=1)
    linear = highest > rules.highest_log
    in_doubt = ~linear & (highest > rules.highest_unsigned_log)
    linear[in_doubt] = np.fmin.reduce(X[in_doubt], axis=1) >= 0
    return linear


def looks_like_ct(X: Floats) -> bool:
    """Even 18S takes several cycles to show, most genes take over 18, and no run goes on past 50."""
    return bool(
        18 <= np.fmax.reduce(X, axis=None) <= 50 and np.fmin.reduce(X, axis=None) >= 5 and np.nanmedian(X) >= 18
    )


def mostly_whole(X: Floats) -> bool:
    """Whether these are counts, some of which may have been estimated."""
    positive = X[X >= 0.5]
    return len(positive) > 0 and bool(np.mean(np.abs(positive - np.rint(positive)) < 0.005) > 1 / 3)


def varies(X: Floats) -> Mask:
    """For each sample, whether it has more than one value. An empty or all-zero sample has not."""
    return np.fmax.reduce(X, axis=1) > np.fmin.reduce(X, axis=1)


def on_another_scale(X: Floats) -> Mask:
    """The samples that are logs among linear values, or the reverse, beyond doubt."""
    linear = looks_linear(X)
    highest = np.fmax.reduce(X, axis=1)
    odd = (linear != (linear.mean() >= 0.5)) & varies(X)
    if not odd.any():
        return odd
    usual = np.nanmedian(highest[~odd])
    return odd & ((highest > 10 * usual) | (highest < usual / 10))


def recognise(X: Floats) -> str:
    """'counts', 'linear', 'log' or 'ct'."""
    values = _some_samples(X)
    if looks_like_ct(values):
        return "ct"
    if looks_linear(X).mean() < 0.5:
        return "log"
    lowest = np.fmin.reduce(X, axis=None)
    if lowest < 0:
        return "linear"
    if lowest > 0 and np.mean(values == lowest) > 0.02:
        return "linear"  # Intensities that were cut off at a floor.
    # Estimated counts can all be fractions, but TPM never adds up to so much, and arrays have no zeros.
    deep = np.mean(values == 0) > 0.02 and np.median(np.nansum(values, axis=1)) > 3 * MILLION
    return "counts" if deep or mostly_whole(values) else "linear"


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
        if kind == "auto" and (kind := recognise(X)) == "ct":
            raise InputError(
                f"The values lie between {np.nanmin(X):.3g} and {np.nanmax(X):.3g}, as qPCR Ct values do, where lower "
                "means more. If that is what they are, give --scale ct. If they are logs, give --scale log."
            )
        if kind == "counts":
            return cls(kind, 1.0, _shares(X), _NO_GENES, 0.0, fixed_total=False)
        if kind != "linear":
            return cls(kind, 0.0, np.empty(0), _NO_GENES, 0.0, fixed_total=False)
        values = _some_samples(X)
        above_floor = values[values > max(float(np.nanmin(values)), 0)]
        offset = _median(above_floor) / 2 if len(above_floor) else 1.0
        values = np.fmax(values, 0)
        totals = values.sum(axis=1)
        total = float(np.median(totals))
        per_million = bool(np.allclose(totals, MILLION, rtol=_SAME_TOTAL))
        if mostly_whole(values) and not per_million:  # A query of counts could not be told from these.
            return cls(kind, offset, np.empty(0), _NO_GENES, 0.0, fixed_total=False)
        return cls(kind, offset, _shares(values), _NO_GENES, total, fixed_total=per_million)

    @property
    def takes_log(self) -> bool:
        return self.kind in ("counts", "linear")

    def to_log(self, X: Floats, columns: Ints | None = None) -> Floats:
        """The log values of samples X (n, input genes), in these columns or in all. Never a view, with `columns`."""
        values = X if columns is None else gathered(X, columns, axis=1)
        if not self.takes_log:
            return LAST_CYCLE - values if self.kind == "ct" else values
        values = np.maximum(values, 0, out=None if columns is None else values)
        if self.kind == "counts":
            values *= MILLION / self.library_sizes(X)[:, None]
        values += self.offset
        return np.log2(values, out=values)

    def lacks_depth(self, X: Floats) -> Mask:
        """The samples that have none of a panel's reference genes."""
        present = (~np.isnan(X[:, self.library_genes])).sum(axis=1)
        return (present == 0) & (len(self.library_genes) > 0)

    def library_sizes(self, X: Floats) -> Floats:
        """Each sample's total. One that lacks genes is taken to lack their usual share of it."""
        counted = self.library_genes if len(self.library_genes) else slice(None)
        counts = X[:, counted]
        shares = self.library_shares[counted]
        sizes = counts.sum(axis=1, where=counts > 0)
        seen = np.full(len(X), shares.sum())
        partial = np.isnan(counts.sum(axis=1))
        seen[partial] = ~np.isnan(counts[partial]) @ shares
        return np.maximum(sizes / np.maximum(seen, 1e-12), 1e-12)


def _median(values: Floats) -> float:
    """NumPy's partitions at three places, which takes several times as long as at one."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(parted[middle] + parted[: len(values) - middle].max()) / 2


def _shares(X: Floats) -> Floats:
    totals = X.sum(axis=0, where=~np.isnan(X))
    return totals / max(totals.sum(), 1e-300)
