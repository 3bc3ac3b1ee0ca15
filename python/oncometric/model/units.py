"""The other units that one sample may have come in, and what its log values would then be."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oncometric.model.scales import MILLION, Scale, looks_like_ct, looks_linear, mostly_whole
from oncometric.stats.arrays import Floats, Ints, Mask

LOG_BASES = {"log2 values": 2.0, "natural logs": np.e, "log10 values": 10.0}
USUAL_TOTALS = (1e4, MILLION)  # scanpy's, and that of CPM and TPM.
# How far a total may be from a fixed one. Where genes are missing it is only an estimate.
TOTAL_TOLERANCE = 1.05
ESTIMATED_TOTAL_TOLERANCE = 1.5


class Reading(NamedTuple):
    """A name for the units, and the log values (1, kept genes) that follow."""

    units: str
    values: Floats


def off_total(X: Floats, scale: Scale) -> Mask:
    """The samples that do not add up to the total that every training sample had."""
    if not scale.fixed_total:
        return np.zeros(len(X), dtype=bool)
    tolerance = np.where(np.isnan(X.sum(axis=1)), ESTIMATED_TOTAL_TOLERANCE, TOTAL_TOLERANCE)
    return np.abs(np.log(scale.library_sizes(X) / scale.total)) > np.log(tolerance)


def at_total(X: Floats, scale: Scale) -> Floats:
    return X * (scale.total / scale.library_sizes(X)[:, None])


def cannot_be_counts(sample: Floats) -> bool:
    """Counts that are as small as logs are whole."""
    return not looks_linear(sample)[0] and not mostly_whole(sample)


def other_readings(sample: Floats, scale: Scale, kept: Ints, usual_spread: float) -> list[Reading]:
    """The readings of one sample (1, input genes), plainest first. Ct values have none: they are logs already."""
    if looks_like_ct(sample):
        return []
    with np.errstate(all="ignore"):
        if not scale.takes_log:
            return list(_as_unlogged(sample, kept))
        readings = [_as_logged(sample, scale, kept, usual_spread)]
        if scale.total and mostly_whole(sample):
            readings.append(Reading("counts", scale.to_log(at_total(sample, scale), kept)))
        return readings


def _as_unlogged(sample: Floats, kept: Ints) -> Iterator[Reading]:
    """For a model of logs, which does not know how its own were taken."""
    values = np.maximum(sample[:, kept], 0)
    shares = values / np.nansum(sample)
    yield Reading("unlogged values", np.log2(values))
    yield Reading("unlogged values", np.log2(values + 1))
    yield Reading("counts", np.log2(shares * MILLION + 1))
    yield Reading("counts", np.log1p(shares * USUAL_TOTALS[0]))
    if np.nanmin(sample) == 0:
        linear = np.expm1(sample)
        yield Reading("natural logs", np.log2(linear[:, kept] * (MILLION / np.nansum(linear)) + 1))


def _as_logged(sample: Floats, scale: Scale, kept: Ints, usual_spread: float) -> Reading:
    """The base shows in a usual total, or else in the spread. The distance from the centre would favour a flat one."""
    lowest = np.nanmin(sample)
    readings = []
    for units, base in LOG_BASES.items():
        linear = base**sample
        is_exact = lowest >= 0 and np.isclose(np.nansum(linear - 1), USUAL_TOTALS, rtol=1e-3).any()
        # No log of x + 1 is negative, and one with zeros can be nothing else.
        if is_exact or lowest == 0 or (lowest > 0 and scale.kind == "counts"):
            linear -= 1
        reading = Reading(units, scale.to_log(at_total(linear, scale) if scale.fixed_total else linear, kept))
        if is_exact or lowest < 0:
            return reading
        readings.append(reading)
    return min(
        readings, key=lambda reading: np.nan_to_num(abs(np.log(np.nanstd(reading.values) / usual_spread)), nan=np.inf)
    )
