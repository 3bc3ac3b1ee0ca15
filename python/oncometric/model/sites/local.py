"""A site's own samples, and what they say of the site."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from oncometric.errors import InputError
from oncometric.model.preprocessing import Preprocessing, conversion_for, normalized
from oncometric.model.scales import Scale, recognise
from oncometric.model.sites.agreement import required_agreement
from oncometric.model.sites.class_mix import ClassMix, estimate_mix
from oncometric.model.sites.markers import Markers
from oncometric.model.sites.site_map import REPLICATED, fit_map, mapped
from oncometric.model.space import Space
from oncometric.stats.arrays import Floats, Ints, Mask

FEWEST_PATIENTS = 8  # With fewer, a gene's slope and the limits of the checks are mostly noise.
LEAST_PRESENT = 0.5  # A gene is measured at a site if this share of its samples have a value.
MAP_FOLDS = 10


@dataclass(frozen=True)
class LocalSamples:
    """The samples on a log scale of their own.

    reading : takes the site's input to `values`
    columns : (shared genes,), their places among the model's kept genes
    values : (n, shared genes), where a blank is its gene's mean
    labels : (n,), each sample's place among the model's classes, or UNKNOWN
    patients : (n,), a code for each patient, from 0
    """

    reading: Preprocessing
    columns: Ints
    values: Floats
    labels: Ints
    patients: Ints

    @classmethod
    def read(cls, preprocessing: Preprocessing, X: Floats, scale: str, labels: Ints, patients: Ints) -> Self:
        """Read unprocessed samples X (n, input genes), which need not be in the model's units."""
        if (n_patients := len(np.unique(patients))) < FEWEST_PATIENTS:
            raise InputError(
                f"A site's effect is estimated from {FEWEST_PATIENTS} patients or more, and there are {n_patients}. "
                "Add samples from the site, with or without labels, or classify each alone with --site other."
            )
        columns = np.flatnonzero(measured(X)[preprocessing.kept])
        if not len(columns):
            raise InputError("The site's samples have none of the genes that the model kept. Check the gene ids.")
        kept = preprocessing.kept[columns]
        own = own_scale(X, scale)
        if own.kind == preprocessing.scale.kind and measured(X)[preprocessing.scale.library_genes].any():
            own = replace(own, library_genes=preprocessing.scale.library_genes)
        conversion = conversion_for(X, own, kept, preprocessing.normalize)
        reading = replace(preprocessing, scale=own, kept=kept, site=None, conversion=conversion)
        return cls(reading, columns, filled(normalized(X, own, kept, preprocessing.normalize)), labels, patients)

    def labelled(self, n_classes: int) -> Floats:
        """A mark (n, classes) at each known class."""
        return (self.labels[:, None] == np.arange(n_classes)) * 1.0


class Site(NamedTuple):
    """The estimate of a site.

    reading : takes the site's input to the training site's log values
    mapped : (n, shared genes), the local samples so taken
    held_out : the same, each by a map that never saw its patient, as a later sample would be
    """

    reading: Preprocessing
    mix: ClassMix
    mapped: Floats
    held_out: Floats
    agreement: float

    @classmethod
    def estimate(
        cls,
        markers: Markers,
        reference: Floats,
        local: LocalSamples,
        blends: Floats | None = None,
        replicated: float = REPLICATED,
    ) -> Self:
        """`reference` holds training samples, or else class means.

        blends : (blends, classes), what a sample may be besides one class
        replicated : the share of the distance between the class means that new samples show
        """
        values = local.values
        agreement = required_agreement(markers, reference, values)
        kinds = np.eye(len(markers.centres))
        if blends is not None:
            kinds = np.vstack([kinds, blends])
        mix = estimate_mix(markers, values, local.labels, kinds)
        summary = replace(markers.summary, means=kinds @ markers.summary.means)
        site = fit_map(summary, values, mix.memberships, replicated)
        held_out = np.empty_like(values)
        folds = local.patients % MAP_FOLDS
        for fold in np.unique(folds):
            others = folds != fold
            without = fit_map(summary, values[others], mix.memberships[others], replicated)
            held_out[~others] = mapped(without, values[~others])
        return cls(replace(local.reading, site=site), mix, mapped(site, values), held_out, agreement)

    def before(self, space: Space) -> Space:
        """Let a space that was fitted on mapped log values take the site's own input."""
        preprocessing = space.preprocessing.after(self.reading, np.arange(len(self.reading.kept)))
        if self.reading.normalize == "rank":
            preprocessing = replace(preprocessing, normalize="rank")
        return replace(space, preprocessing=preprocessing)


def measured(X: Floats) -> Mask:
    """The genes that a site measures, by its samples X (n, genes)."""
    return (~np.isnan(X)).mean(axis=0) >= LEAST_PRESENT


def own_scale(X: Floats, units: str = "auto") -> Scale:
    """The way to a log scale that suits these samples, whatever a model was trained on."""
    if not (genes := measured(X)).any():
        return Scale.fit(X, "log")
    return Scale.fit(X, recognise(X[:, genes]) if units == "auto" else units)


def filled(values: Floats) -> Floats:
    """Each blank becomes its gene's mean, or 0 where the gene has no value."""
    blank = np.isnan(values)
    means = np.where(blank, 0, values).sum(axis=0) / np.maximum((~blank).sum(axis=0), 1)
    return np.where(blank, means, values)
