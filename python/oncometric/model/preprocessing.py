"""Preprocessing: fitted on training samples without their labels, then frozen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from oncometric.model import units as other_units
from oncometric.model.gene_filter import most_variable, present_genes
from oncometric.model.scales import CONVERSION, LAST_CYCLE, Scale, check_counts, looks_linear
from oncometric.schema import preprocessing as declared
from oncometric.schema.preprocessing import Conversion, SiteMap
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, Mask, squared_norms

CLEARLY_BETTER = 1.25  # A less plain reading must be this many times nearer the centre.
ORDINARY_SHARE = 0.98  # Of the training samples. The rest may be wild.
BEYOND_ORDINARY = 1.15  # A new sample did not help to place the centre, and lies a little farther from it.


class Prepared(NamedTuple):
    """New samples, ready for the metric.

    profiles : (n, kept genes), centred, with the training mean where a value was missing
    converted_from : (n,), the other units that a sample came in, or empty
    foreign : (n,), came on another scale, and no conversion fitted
    """

    profiles: Floats
    converted_from: np.ndarray
    foreign: Mask

    @property
    def converted(self) -> Mask:
        return self.converted_from != ""


@dataclass(frozen=True)
class Preprocessing(declared.Preprocessing):
    """Log, gene filter, normalization and centring."""

    scale: Scale

    @classmethod
    def fit(cls, X: Floats, recipe: Recipe) -> tuple[Self, Floats]:
        """Fit on X (n, genes), and return its profiles (n, kept genes) too."""
        scale = Scale.fit(X, recipe.scale)
        kept = present_genes(X)
        if 0 < recipe.top_genes < len(kept):
            kept = most_variable(X, scale, kept, recipe.top_genes)
        return cls.fit_on(X, scale, kept, recipe.normalize)

    @classmethod
    def fit_on(cls, X: Floats, scale: Scale, kept: Ints, normalize: str) -> tuple[Self, Floats]:
        """The same, where the scale and the genes are chosen."""
        values = normalized(X, scale, kept, normalize)
        centre = _gene_means(values)
        profiles = _centred(values, centre)
        squares = squared_norms(profiles)
        gene_spread = float(np.sqrt(squares.sum() / profiles.size))
        sample_spread = float(np.hypot(centre.std(), gene_spread))
        conversion = conversion_for(X, scale, kept, normalize)
        if conversion and gene_spread:
            conversion = _beyond_training(conversion, np.sqrt(squares / len(kept)) / gene_spread)
        spread = np.ones(len(kept))
        if normalize == "zscore":
            deviation = np.sqrt(np.einsum("ij,ij->j", profiles, profiles) / len(X))
            spread = np.where(deviation > 1e-12 * np.abs(centre), deviation, 1)
            profiles /= spread
        return cls(scale, normalize, kept, None, centre, spread, sample_spread, gene_spread, conversion), profiles

    def log_values(self, profiles: Floats) -> Floats:
        """Back from profiles (n, kept genes) to the training site's log values, or to ranks."""
        return profiles * self.spread + self.centre

    def for_log_values(self) -> Self:
        """The same profiles, from `log_values` instead of the input."""
        return replace(self, scale=Scale.fit(self.centre, "log"), kept=np.arange(len(self.kept)), site=None)

    def after(self, earlier: "Preprocessing", columns: Ints) -> Self:
        """This one was fitted on some `columns` of the earlier one's `log_values`. Make it take the same input."""
        kept = columns[self.kept]
        site = earlier.site and SiteMap(earlier.site.offset[kept], earlier.site.slope[kept])
        return replace(self, scale=earlier.scale, kept=earlier.kept[kept], site=site, conversion=earlier.conversion)

    def prepare(self, X: Floats, units: str = "auto") -> Prepared:
        """Prepare each sample of X (n, genes) on its own. `units` overrides what its values look like."""
        if units == "counts":
            check_counts(X)
        if units == "ct" and self.scale.kind != "ct":
            return self.prepare(LAST_CYCLE - X, "log")
        values = self._at_training_site(normalized(X, self.scale, self.kept, self.normalize))
        converted_from = np.full(len(X), "", dtype=object)
        foreign = np.zeros(len(X), dtype=bool)
        if self.conversion:
            self._convert(X, units, self.conversion, Prepared(values, converted_from, foreign))
        return Prepared(self._standardized(values, self.centre), converted_from, foreign)

    def _convert(self, X: Floats, units: str, rules: Conversion, found: Prepared) -> None:
        """Mend, in `found`, the log values of the samples that came in other units."""
        scale = self.scale
        values = found.profiles
        linear = looks_linear(X.take(self.kept, axis=1), rules) if units == "auto" else np.full(len(X), units != "log")
        for row in np.flatnonzero(linear & other_units.off_total(X, scale)):
            values[row] = self._at_training_site(scale.to_log(other_units.at_total(X[[row]], scale), self.kept))
            found.converted_from[row] = "counts or other values that do not add up to a million"

        other_side = linear != scale.takes_log
        # Small linear values, such as ratios, look like logs. They show by lying far from the centre.
        far = (self._misfit(values) > rules.far * self.gene_spread) & (units == "auto")
        if not scale.takes_log:
            far[far] = np.fmin.reduce(X[far], axis=1) >= 0  # They are never negative, as log ratios are.
        elif not scale.total:
            far &= ~linear  # Only counts could be mended, and this model cannot tell them.
        for row in np.flatnonzero(other_side | far):
            sample = X[[row]]
            others = other_units.other_readings(sample, scale, self.kept, self._measured_spread)
            readings = np.vstack([values[row], *(self._at_training_site(reading.values) for reading in others)])
            possible = np.ones(len(readings), dtype=bool)
            # On a panel, logs that are taken for counts can lie nearer the centre than the true values do.
            possible[0] = not (scale.kind == "counts" and other_side[row] and other_units.cannot_be_counts(sample))
            best = self._best_reading(readings, possible, rules, lenient=other_side[row])
            if best:
                values[row] = readings[best]
                found.converted_from[row] = others[best - 1].units
            elif best is None and other_side[row]:
                values[row] = X[row, self.kept]
                found.foreign[row] = True

    def _at_training_site(self, values: Floats) -> Floats:
        return values if self.site is None else self.site.offset + self.site.slope * values

    def as_measured(self, values: Floats, columns: Ints | slice = slice(None)) -> Floats:
        """Undo `_at_training_site`, for log values of these of the kept genes."""
        return values if self.site is None else (values - self.site.offset[columns]) / self.site.slope[columns]

    @cached_property
    def _measured_spread(self) -> float:
        """`sample_spread`, at the site whose samples come in."""
        if self.site is None:
            return self.sample_spread
        return float(np.hypot(self.as_measured(self.centre).std(), self.gene_spread / np.median(self.site.slope)))

    def _standardized(self, values: Floats, centre: Floats) -> Floats:
        profiles = _centred(values, centre)
        if self.normalize == "zscore":
            profiles /= self.spread
        return profiles

    def _misfit(self, readings: Floats) -> Floats:
        """The root mean square distance of each row of log values from the centre, over its present genes."""
        return np.sqrt(_gene_means(((readings - self.centre) ** 2).T))

    def _best_reading(self, readings: Floats, possible: Mask, rules: Conversion, *, lenient: bool) -> int | None:
        """Which way of reading one sample lies nearest the centre, of those that are like training samples.

        `lenient` also takes one that has only their level and spread, as a sample from another batch would.
        """
        with np.errstate(all="ignore"):
            misfit = self._misfit(readings)
            level = np.abs(_gene_means((readings - self.centre).T)) / self.sample_spread
            # A site's offsets would lend their own spread to a flat reading, such as the log of a log.
            measured = self.as_measured(readings).T
            spread = np.sqrt(_gene_means((measured - _gene_means(measured)) ** 2)) / self._measured_spread
        fits = (misfit <= rules.far * self.gene_spread) & (spread > 1 / 3)
        fits |= lenient & (level < 1 / 2) & (spread > 2 / 3) & (spread < 3 / 2)
        fits &= possible
        return int(np.argmax(fits & (misfit <= CLEARLY_BETTER * misfit[fits].min()))) if fits.any() else None


def conversion_for(X: Floats, scale: Scale, kept: Ints, normalize: str) -> Conversion | None:
    """Other units can be told only if these samples look like what they are. Some 50 of them are enough to tell."""
    some = X[:: len(X) // 50 + 1].take(kept, axis=1)
    shows_its_scale = bool(looks_linear(some).mean() >= 0.5) == scale.takes_log
    return CONVERSION if shows_its_scale and normalize != "rank" and scale.kind != "ct" else None


def _beyond_training(rules: Conversion, misfits: Floats) -> Conversion:
    """No sample is far where training samples lie. On a panel, a whole class can lie far from the centre."""
    ordinary = np.sort(misfits)[int(ORDINARY_SHARE * (len(misfits) - 1))]
    return replace(rules, far=max(rules.far, BEYOND_ORDINARY * float(ordinary)))


def normalized(X: Floats, scale: Scale, kept: Ints, normalize: str) -> Floats:
    if normalize != "rank":
        return scale.to_log(X, kept)
    # Logs keep the order, except that of negative values, which they cut off.
    return _ranks(X.take(kept, axis=1) if scale.takes_log else scale.to_log(X, kept))


def _gene_means(values: Floats) -> Floats:
    means = values.mean(axis=0)
    if (partial := np.isnan(means)).any():
        gaps = values[:, partial]
        means[partial] = np.nansum(gaps, axis=0) / np.maximum((~np.isnan(gaps)).sum(axis=0), 1)
    return means


def _centred(values: Floats, centre: Floats) -> Floats:
    """Centre in place. A missing value becomes the centre."""
    values -= centre
    if np.isnan(values.sum()):
        values[np.isnan(values)] = 0
    return values


def _ranks(values: Floats) -> Floats:
    """Each sample's ranks among its own present genes, between 0 and 1."""
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy()
    return np.ascontiguousarray(ranks / ((~np.isnan(values)).sum(axis=1, keepdims=True) + 1))
