"""The `adapt` step."""

from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.genes import gene_matrix
from oncometric.model.model import Model
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.scales import varies
from oncometric.model.severity import SeverityModel
from oncometric.model.sites import severity
from oncometric.model.sites.adaptation import refit
from oncometric.model.sites.agreement import LEAST_AGREEMENT, WEAK_AGREEMENT, agreement
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.local import LEAST_PRESENT, LocalSamples, Site
from oncometric.model.sites.markers import SETTINGS, Markers
from oncometric.model.sites.site_map import class_moves
from oncometric.model.training_set import UNKNOWN
from oncometric.model.tuning import inner_splits
from oncometric.schema.cohort import Cohort
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices import sites as said
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import canonical_order, independent_units
from oncometric.steps.inheritance import handed_down

M = TypeVar("M", bound=ModelCard)

_Z_95 = 1.96
_OF_AN_EARLIER_SITE = (
    said.AdaptedToSite,
    said.EstimatedMix,
    said.WeakAgreement,
    said.LocalAccuracy,
    said.LocalAnchors,
    said.StudiesJoined,
    said.Refitted,
)


class _Local(NamedTuple):
    """The usable samples of a site, in an order that follows from their values, and their rows of its sheet."""

    samples: LocalSamples
    sheet: pd.DataFrame
    notices: list[Notice]


def adapt(model: M, cohort: Cohort, scale: str = "auto") -> M:
    """A model for the site of these samples, which may have labels or none. `scale` says what their values are."""
    if isinstance(model, SeverityModel):
        adapted: ModelCard = _adapt_severity(model, cohort, scale)
    elif isinstance(model, ExportedModel):
        adapted = _adapt_summaries(model, cohort, scale)
    else:
        adapted = _adapt_classifier(cast(Model, model), cohort, scale)
    inherited = [notice for notice in handed_down(model) if not isinstance(notice, _OF_AN_EARLIER_SITE)]
    notices = (*inherited, *announce(adapted.notices))
    return cast(M, replace(adapted, lineage=(*model.lineage, model.model_id), notices=notices))


def _adapt_classifier(model: Model, cohort: Cohort, scale: str) -> Model:
    local = _read(model, model.preprocessing, model.classes, cohort, scale)
    reference = model.training_set(local.samples.columns)
    if not inner_splits(reference, model.options):
        raise InputError("The model has too few patients to test itself on, so it cannot be adapted. Train on more.")
    site, notices = _estimate(
        model.markers_on(local.samples.columns), reference.X, local, model.classes, len(model.kept_genes)
    )
    classifier, recipe, training = refit(reference, local.samples, site, model.options)

    labelled = local.sheet[local.samples.labels != UNKNOWN].reindex(columns=model.sheet.columns, fill_value="")
    if len(labelled):
        right = classifier.held_out[len(reference) :].argmax(axis=1) == training.y[len(reference) :]
        notices.append(said.LocalAccuracy(int(right.sum()), len(right)))
    while labelled.index.isin(model.sheet.index).any():  # Two sites may number their samples alike.
        labelled = labelled.set_axis("local-" + labelled.index)
    return replace(
        model,
        options=recipe,
        route=Route.ADAPTED,
        sheet=pd.concat([model.sheet, labelled]) if len(labelled) else model.sheet,
        batches=training.batches,
        studies=training.studies,
        classifier=classifier,
        notices=tuple(notices),
    )


def _adapt_summaries(model: ExportedModel, cohort: Cohort, scale: str) -> ExportedModel:
    """With no samples to refit on, the site's labelled ones move the class means, and no more."""
    local = _read(model, model.preprocessing, model.classes, cohort, scale)
    columns = local.samples.columns
    markers = model.markers.on(columns)
    means = markers.summary.means
    site, notices = _estimate(markers, means, local, model.classes, len(model.kept_genes))
    means = means + class_moves(means, site.mapped, local.samples.labelled(len(means)))
    preprocessing = model.preprocessing
    return replace(
        model,
        route=Route.ADAPTED,
        preprocessing=replace(site.reading, centre=preprocessing.centre[columns], spread=preprocessing.spread[columns]),
        markers=replace(markers, summary=replace(markers.summary, means=means)),
        notices=tuple(notices),
    )


def _adapt_severity(model: SeverityModel, cohort: Cohort, scale: str) -> SeverityModel:
    genes = severity.common_genes(model.scale)
    sides = pd.Index([model.negative, model.positive], dtype=object)
    # Any other group lies somewhere between the controls, as a sample without a label may.
    controls_only = cohort.sheet.assign(label=np.where(np.isin(cohort.labels, sides), cohort.labels, ""))
    reading = replace(model.scale.spaces[0].preprocessing, kept=genes)
    local = _read(model, reading, sides, replace(cohort, sheet=controls_only), scale)
    controls = severity.controls_of(model, genes[local.samples.columns])
    markers = Markers.fit(controls, model.options, SETTINGS)
    site, notices = _estimate(markers, controls.X, local, sides, len(genes))
    notices.append(said.LocalAnchors(severity.anchors_itself(local.samples)))
    return replace(model, scale=severity.adapted_scale(model, controls, local.samples, site), notices=tuple(notices))


def _read(model: ModelCard, preprocessing: Preprocessing, classes: pd.Index, cohort: Cohort, scale: str) -> _Local:
    X, _ = gene_matrix(cohort, model.input_genes)
    present = (~np.isnan(X)).sum(axis=1)
    empty = ~varies(X) | (present < LEAST_PRESENT * np.median(present))
    labels = classes.get_indexer(cohort.labels)
    unknown = (labels == UNKNOWN) & (cohort.labels != "") & ~empty
    notices: list[Notice] = []
    if empty.any() or unknown.any():
        names = tuple(sorted(set(cohort.labels[unknown])))
        notices.append(said.LeftOutOfAdapting(int(empty.sum()), int(unknown.sum()), names))
    rows: Ints = np.flatnonzero(~empty & ~unknown)
    if len(rows):
        rows = rows[canonical_order(X[rows])]
    try:
        units = independent_units(X[rows], cohort.patients[rows]) if len(rows) else rows
        samples = LocalSamples.read(preprocessing, X[rows], scale, labels[rows], units)
    except InputError as error:
        raise InputError(" ".join([*map(str, notices), str(error)])) from error
    return _Local(samples, cohort.sheet.iloc[rows], notices)


def _estimate(
    markers: Markers, reference: Floats, local: _Local, classes: pd.Index, n_genes: int
) -> tuple[Site, list[Notice]]:
    """The site's effect, and what there is to say of it. `reference` holds training samples, or class means."""
    samples = local.samples
    agrees = agreement(markers, reference, samples.values)
    if agrees < LEAST_AGREEMENT:
        raise InputError(
            "The site's samples do not look like the model's disease: its marker genes do not vary among them as they "
            f"did in training (agreement {agrees:.2f}, where 0.7 is usual and {LEAST_AGREEMENT} is needed). "
            "Check the model, the tissue and the gene ids. If they are right, add samples of more of the classes."
        )
    site = Site.estimate(markers, samples)
    assert site.reading.site
    labelled = int((samples.labels != UNKNOWN).sum())
    slope = float(np.median(site.reading.site.slope))
    n_samples, shared = samples.values.shape
    notices = [
        *local.notices,
        said.AdaptedToSite(n_samples, labelled, shared, n_genes, site.reading.scale.kind, slope, agrees),
    ]
    if labelled < n_samples:
        bounds = np.clip(site.mix.shares + np.outer([0, -_Z_95, _Z_95], site.mix.errors), 0, 1)
        notices.append(said.EstimatedMix(tuple(sorted(zip(classes, *bounds.tolist(), strict=True)))))
    if agrees < WEAK_AGREEMENT:
        notices.append(said.WeakAgreement())
    return site, notices
