"""The `adapt` step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from oncometric.cohort import named_columns
from oncometric.errors import InputError, listing
from oncometric.genes import gene_matrix
from oncometric.model.model import Model
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.scales import varies
from oncometric.model.severity import SeverityModel
from oncometric.model.sites import severity
from oncometric.model.sites.adaptation import refit
from oncometric.model.sites.agreement import WEAK_AGREEMENT
from oncometric.model.sites.exported import ExportedModel
from oncometric.model.sites.local import LEAST_PRESENT, LocalSamples, Site
from oncometric.model.sites.markers import SETTINGS, Markers
from oncometric.model.sites.site_map import class_moves
from oncometric.model.training_set import UNKNOWN
from oncometric.model.tuning import inner_splits
from oncometric.options import AdaptOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices import sites as said
from oncometric.schema.sites import Route
from oncometric.stats.arrays import Ints
from oncometric.stats.folds import canonical_order, patient_codes
from oncometric.steps.inheritance import handed_down
from oncometric.steps.labelled import samples_off_scale

M = TypeVar("M", bound=ModelCard)

_OF_AN_EARLIER_SITE = (
    said.AdaptedToSite,
    said.EstimatedMix,
    said.WeakAgreement,
    said.LocalAccuracy,
    said.LocalAnchors,
    said.LeftOutOfAdapting,
    said.StudiesJoined,
    said.Refitted,
    said.RefittedPanel,
)


class _Local(NamedTuple):
    """The usable samples of a site, in an order that follows from their values, and their rows of its sheet."""

    samples: LocalSamples
    sheet: pd.DataFrame
    notices: list[Notice]


def adapt(model: M, cohort: Cohort, options: AdaptOptions, keep: Sequence[str] = ()) -> M:
    """A model for the site of these samples, which may have labels or none.

    Of the labelled ones it stores the columns that the model has, and those to `keep`.
    """
    adapted = adapted_to(model, cohort, options.scale, keep)
    announce(notice for notice in adapted.notices if notice not in model.notices)
    return adapted


def adapted_to(model: M, cohort: Cohort, scale: str, keep: Sequence[str] = ()) -> M:
    """The same, in silence. `scale` says what the samples' values are."""
    if isinstance(model, SeverityModel):
        adapted: ModelCard = _adapt_severity(model, cohort, scale)
    elif isinstance(model, ExportedModel):
        adapted = _adapt_summaries(model, cohort, scale)
    else:
        adapted = _adapt_classifier(cast(Model, model), cohort, scale, keep)
    inherited = [notice for notice in handed_down(model) if not isinstance(notice, _OF_AN_EARLIER_SITE)]
    notices = (*inherited, *adapted.notices)
    return cast(M, replace(adapted, lineage=(*model.lineage, model.model_id), notices=notices))


def _adapt_classifier(model: Model, cohort: Cohort, scale: str, keep: Sequence[str]) -> Model:
    columns = list(dict.fromkeys([*model.sheet.columns, *named_columns(cohort.sheet, keep)]))
    local = _read(model, model.preprocessing, model.classes, cohort, scale)
    reference = model.training_set(local.samples.columns)
    if not inner_splits(reference, model.options):
        raise InputError("The model has too few patients to test itself on, so it cannot be adapted. Train on more.")
    site = Site.estimate(model.markers_on(local.samples.columns), reference.X, local.samples)
    notices = _site_notices(site, local, len(model.kept_genes)) + _mix_notices(site, local, model.classes)
    classifier, recipe, training = refit(reference, local.samples, site, model.options)

    labelled = local.sheet[local.samples.labels != UNKNOWN].reindex(columns=columns, fill_value="")
    if len(labelled):
        right = classifier.held_out[len(reference) :].argmax(axis=1) == training.y[len(reference) :]
        notices.append(said.LocalAccuracy(int(right.sum()), len(right)))
    while labelled.index.isin(model.sheet.index).any():  # Two sites may number their samples alike.
        labelled = labelled.set_axis("local-" + labelled.index)
    return replace(
        model,
        options=recipe,
        route=Route.ADAPTED,
        sheet=pd.concat([model.sheet, labelled]).fillna("") if len(labelled) else model.sheet,
        batches=training.batches,
        studies=training.studies,
        classifier=classifier.no_surer_than(model.classifier),
        notices=tuple(notices),
    )


def _adapt_summaries(model: ExportedModel, cohort: Cohort, scale: str) -> ExportedModel:
    """With no samples to refit on, the site's labelled ones move the class means, and no more."""
    local = _read(model, model.preprocessing, model.classes, cohort, scale)
    columns = local.samples.columns
    markers = model.markers.on(columns)
    means = markers.summary.means
    site = Site.estimate(markers, means, local.samples)
    notices = _site_notices(site, local, len(model.kept_genes)) + _mix_notices(site, local, model.classes)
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
    site = Site.estimate(markers, controls.X, local.samples, severity.HALFWAY, severity.held_out_gap(model.scale))
    notices = [*_site_notices(site, local, len(genes)), said.LocalAnchors(severity.anchors_itself(local.samples))]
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
    if len(odd := samples_off_scale(X, cohort.samples, scale)):
        raise InputError(
            f"The site's samples mix log and linear values: the highest values of {listing(odd)} are ten times "
            "above or below the other samples'. Put all on one scale, or leave those out."
        )
    if len(rows):
        rows = rows[canonical_order(X[rows])]
    try:
        patients = patient_codes(X[rows], cohort.patients[rows]) if len(rows) else rows
        samples = LocalSamples.read(preprocessing, X[rows], scale, labels[rows], patients)
    except InputError as error:
        raise InputError(" ".join([*map(str, notices), str(error)])) from error
    return _Local(samples, cohort.sheet.iloc[rows], notices)


def _site_notices(site: Site, local: _Local, n_genes: int) -> list[Notice]:
    assert site.reading.site
    n_samples, shared = local.samples.values.shape
    estimate = said.AdaptedToSite(
        samples=n_samples,
        labelled=int((local.samples.labels != UNKNOWN).sum()),
        shared=shared,
        genes=n_genes,
        scale=site.reading.scale.kind,
        slope=float(np.median(site.reading.site.slope)),
        agreement=site.agreement,
    )
    return [*local.notices, estimate, *([said.WeakAgreement()] if site.agreement < WEAK_AGREEMENT else [])]


def _mix_notices(site: Site, local: _Local, classes: pd.Index) -> list[Notice]:
    if (local.samples.labels != UNKNOWN).all():
        return []
    by_class = zip(classes, site.mix.shares.tolist(), *site.mix.bounds.tolist(), strict=True)
    return [said.EstimatedMix(tuple(sorted(by_class)))]
