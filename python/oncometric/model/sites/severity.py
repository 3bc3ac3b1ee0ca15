"""A severity scale for another site."""

from dataclasses import astuple, replace

import numpy as np
import pandas as pd

from oncometric.model import checks
from oncometric.model.recipes import for_log_values
from oncometric.model.severity import NEGATIVE, POSITIVE, SeverityModel, SeverityScale
from oncometric.model.sites.local import LocalSamples, Site
from oncometric.model.training_set import UNKNOWN, TrainingSet
from oncometric.options import SeverityOptions
from oncometric.schema.severity import Anchor
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.group_means import GroupMean, difference

HALFWAY = np.array([[0.5, 0.5]])  # A site's samples may lie between the controls too.
FEWEST_TO_ANCHOR = 3  # Patients in each of a site's own control groups.


def common_genes(scale: SeverityScale) -> Ints:
    """The input genes that every space kept."""
    genes, counts = np.unique(np.concatenate([space.preprocessing.kept for space in scale.spaces]), return_counts=True)
    return genes[counts == len(scale.spaces)]


def controls_of(model: SeverityModel, genes: Ints) -> TrainingSet:
    """The controls' log values on some common genes. Each space holds most controls, and all of a patient or none."""
    values, sides, patients = [], [], np.empty(0, dtype=int)
    for space in model.scale.spaces:
        reference = space.reference
        unseen = ~np.isin(reference.patients, patients)
        columns = np.searchsorted(space.preprocessing.kept, genes)
        values.append(space.preprocessing.log_values(reference.profiles[unseen])[:, columns])
        sides.append(reference.y[unseen])
        patients = np.append(patients, reference.patients[unseen])
    unknown = np.full(len(patients), UNKNOWN)
    classes = pd.Index([model.negative, model.positive], dtype=object)
    return TrainingSet(
        np.vstack(values), np.concatenate(sides), classes, patients, unknown, unknown, np.arange(len(patients))
    )


def held_out_gap(scale: SeverityScale) -> float:
    """How far apart held-out controls lay, where the means that they were held out of lie 1 apart."""
    return float(np.clip(scale.positive.mean - scale.negative.mean, 0, 1))


def anchors_itself(local: LocalSamples) -> bool:
    return all(
        len(np.unique(local.patients[local.labels == side])) >= FEWEST_TO_ANCHOR for side in (NEGATIVE, POSITIVE)
    )


def adapted_scale(model: SeverityModel, controls: TrainingSet, local: LocalSamples, site: Site) -> SeverityScale:
    """Learn the scale again on the shared genes. The local samples are not learned from, and set its limits."""
    recipe = for_log_values(model.options)
    if recipe.normalize == "rank":
        recipe = replace(recipe, normalize="none")  # Ranks are taken before the site's map.
    options = SeverityOptions(group_distance=model.scale.group_distance, control_folds=len(model.scale.spaces))
    scale, _ = SeverityScale.fit(controls, recipe, options)
    measures = scale.measure(site.held_out)
    position = measures["position"].to_numpy()
    limits = replace(
        scale.limits,
        detected=checks.detected_limit(local.values),
        off_axis=checks.usual_bound(measures["off_axis"].to_numpy()),
    )
    scale = replace(scale, spaces=[site.before(space) for space in scale.spaces], limits=limits)
    return _on_local_controls(scale, position, local) if anchors_itself(local) else _with_doubt(scale, position, site)


def _on_local_controls(scale: SeverityScale, position: Floats, local: LocalSamples) -> SeverityScale:
    groups = [(position[local.labels == side], local.patients[local.labels == side]) for side in (NEGATIVE, POSITIVE)]
    negative, positive = (Anchor(*astuple(GroupMean.of(*group))) for group in groups)
    return replace(scale, negative=negative, positive=positive, separation_p=difference(groups[0], groups[1])[1])


def _with_doubt(scale: SeverityScale, position: Floats, site: Site) -> SeverityScale:
    """An error in the site's offset moves every score, as an error of both anchors would."""
    gap = scale.positive.mean - scale.negative.mean
    variance = (site.mix.errors.max() * gap) ** 2 + position.var(ddof=1) / len(position)
    # Halfway between the anchors, their independent errors count a quarter each.
    negative, positive = (
        replace(each, variance=each.variance + 2 * float(variance)) for each in (scale.negative, scale.positive)
    )
    return replace(scale, negative=negative, positive=positive)
