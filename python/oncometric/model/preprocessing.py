"""Preprocessing: fitted on training samples without their labels, then frozen."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.model.scales import Scale, check_counts, looks_linear, varies
from oncometric.schema import preprocessing as declared
from oncometric.schema.preprocessing import SiteMap
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, Mask, squared_norms

FAR = 1.4  # Times the training samples' own distance from their centre.


class Prepared(NamedTuple):
    """New samples, ready for the metric.

    profiles : (n, kept genes), centred, with the training mean where a value was missing
    converted : (n,), came on the other side of a log, and was brought to the training scale
    foreign : (n,), came on another scale, and no conversion fitted
    """

    profiles: Floats
    converted: Mask
    foreign: Mask


@dataclass(frozen=True)
class Preprocessing(declared.Preprocessing):
    """Log, gene filter, normalization and centring."""

    scale: Scale

    @classmethod
    def fit(cls, X: Floats, options: Recipe) -> tuple[Self, Floats]:
        """Fit on X (n, genes), and return its profiles (n, kept genes) too."""
        scale = Scale.fit(X, options.scale)
        logged = scale.to_log(X)
        kept = _present_genes(X)
        if 0 < options.top_genes < len(kept):
            kept = _most_variable(logged, kept, options.top_genes)
        ranked = options.normalize == "rank"
        values = _ranks(X.take(kept, axis=1)) if ranked else logged.take(kept, axis=1)
        centre = _gene_means(values)
        profiles = _centred(values, centre)
        gene_spread = float(np.sqrt(np.vdot(profiles, profiles) / profiles.size))
        sample_spread = float(np.hypot(centre.std(), gene_spread))
        spread = np.ones(len(kept))
        if options.normalize == "zscore":
            deviation = np.sqrt(np.einsum("ij,ij->j", profiles, profiles) / len(X))
            spread = np.where(deviation > 1e-12 * np.abs(centre), deviation, 1)
            profiles /= spread
        converts = not ranked and bool(looks_linear(X).mean() >= 0.5) == (scale.kind != "log")
        fitted = cls(scale, options.normalize, kept, None, centre, spread, sample_spread, gene_spread, converts)
        return fitted, profiles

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
        return replace(self, scale=earlier.scale, kept=earlier.kept[kept], site=site, converts=earlier.converts)

    def prepare(self, X: Floats, units: str = "auto") -> Prepared:
        """Prepare each sample of X (n, genes) on its own. `units` overrides what its values look like."""
        if units == "counts":
            check_counts(X)
        values = self._normalized(X, self.scale)
        converted, foreign = np.zeros((2, len(X)), dtype=bool)
        if self.converts:
            linear = looks_linear(X) if units == "auto" else np.full(len(X), units != "log")
            other_side = linear != (self.scale.kind != "log")
            # Small linear values, such as ratios, look like logs. They show by lying far from the centre.
            far = (self._misfit(values) > FAR * self.gene_spread) & (units == "auto")
            for row in np.flatnonzero(other_side | far):
                others = [
                    self._at_training_site(reading[:, self.kept])[0] for reading in self.scale.other_readings(X[[row]])
                ]
                readings = np.array([values[row], *others])
                best = self._best_reading(readings, lenient=other_side[row])
                converted[row], foreign[row] = bool(best), best is None and other_side[row]
                values[row] = X[row, self.kept] if foreign[row] else readings[best or 0]
        return Prepared(self._standardized(values, self.centre), converted, foreign)

    def prepare_as_cohort(self, X: Floats, units: str = "auto") -> Prepared:
        """Centre X (n, genes) on itself, which removes whatever shift its samples share."""
        sound = varies(X) if varies(X).any() else slice(None)
        values, nothing = self._normalized(X, Scale.fit(X[sound], units)), np.zeros(len(X), dtype=bool)
        return Prepared(self._standardized(values, _gene_means(values[sound])), nothing, nothing)

    def _normalized(self, X: Floats, scale: Scale) -> Floats:
        if self.normalize == "rank":
            return self._at_training_site(_ranks(X.take(self.kept, axis=1)))
        return self._at_training_site(scale.to_log(X).take(self.kept, axis=1))

    def _at_training_site(self, values: Floats) -> Floats:
        return values if self.site is None else self.site.offset + self.site.slope * values

    def _standardized(self, values: Floats, centre: Floats) -> Floats:
        profiles = _centred(values, centre)
        profiles /= self.spread
        return profiles

    def _misfit(self, readings: Floats) -> Floats:
        """The root mean square distance of each row of log values from the centre, over its present genes."""
        return np.sqrt(_gene_means(((readings - self.centre) ** 2).T))

    def _best_reading(self, readings: Floats, *, lenient: bool) -> int | None:
        """Which way of reading one sample lies nearest the centre, of those that are like training samples.

        `lenient` also takes one that has only their level and spread, as a sample from another batch would.
        """
        with np.errstate(all="ignore"):
            misfit, means = self._misfit(readings), _gene_means(readings.T)
            level = np.abs(_gene_means((readings - self.centre).T)) / self.sample_spread
            spread = np.sqrt(_gene_means((readings.T - means) ** 2)) / self.sample_spread
        fits = (misfit <= FAR * self.gene_spread) & (spread > 1 / 3)
        fits |= lenient & (level < 1 / 2) & (spread > 2 / 3) & (spread < 3 / 2)
        # The readings come plainest first, and a later one has to fit clearly better.
        return int(np.argmax(fits & (misfit <= 1.25 * misfit[fits].min()))) if fits.any() else None


def _present_genes(X: Floats) -> Ints:
    """The complete genes; or, where those are a minority, the mostly present ones."""
    complete = np.flatnonzero(~np.isnan(X.sum(axis=0)))
    if len(complete) == X.shape[1]:
        return complete
    presence = 1 - np.isnan(X).mean(axis=0)
    measured = np.count_nonzero(presence)
    for least in (1, 0.8, 0.5):
        kept = np.flatnonzero(presence >= least)
        if len(kept) and 2 * len(kept) >= measured:
            break
    if not len(kept):
        raise InputError("No gene has values in half of the samples. Remove the samples that are mostly empty.")
    return kept


def _most_variable(values: Floats, among: Ints, count: int) -> Ints:
    means, variance = _gene_means(values), np.zeros(values.shape[1])
    for start in range(0, len(values), 16):  # A few rows at a time, so that the matrix is not held twice.
        variance += squared_norms(_centred(values[start : start + 16].copy(), means).T)
    return np.sort(among[np.argpartition(-variance[among], count)[:count]])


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
