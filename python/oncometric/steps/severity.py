"""The `severity` step."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.genes import gene_matrix
from oncometric.model.severity import NEGATIVE, OTHER, POSITIVE, SeverityModel, SeverityScale
from oncometric.model.training_set import UNKNOWN, TrainingSet, role_codes
from oncometric.options import LearnOptions, PreprocessOptions, SeverityOptions
from oncometric.options.declaration import flag
from oncometric.schema.cohort import Cohort
from oncometric.schema.notices import Notice, announce
from oncometric.schema.notices.severity import ControlsOverlap, FewerControlFolds, GroupsAstray
from oncometric.schema.notices.training import Unconverged
from oncometric.schema.recipe import Recipe
from oncometric.schema.severity import SeverityScores
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Ints, Mask
from oncometric.stats.folds import patient_codes
from oncometric.steps.inheritance import handed_down
from oncometric.steps.labelled import require_labels, require_one_scale
from oncometric.steps.preprocess import preprocessing_notices
from oncometric.steps.severity_tables import group_table, sample_table, test_table
from oncometric.steps.training_notices import design_notices

log = logging.getLogger(__name__)


def learn_and_score(cohort: Cohort, recipe: Recipe, options: SeverityOptions) -> tuple[SeverityScores, SeverityModel]:
    """Learn a scale from the cohort's two control groups, and score every sample on it."""
    require_labels(cohort)
    negative, positive = _controls(cohort.labels, options)
    sides = np.select([cohort.labels == negative, cohort.labels == positive], [NEGATIVE, POSITIVE], OTHER)
    is_control = sides != OTHER
    X, genes = gene_matrix(cohort)
    require_one_scale(X[is_control], cohort.samples[is_control], recipe)
    no_studies = np.full(len(X), UNKNOWN)
    samples = TrainingSet.ordered(X, cohort.labels, cohort.patients, role_codes(cohort.batches), no_studies)
    samples = replace(samples, y=sides[samples.rows], classes=pd.Index([negative, positive], dtype=object))
    scale, measures = SeverityScale.fit(samples, recipe, options)

    notices = [
        *preprocessing_notices(scale.spaces[0].preprocessing, genes),
        *design_notices(samples, cohort.sheet.iloc[samples.rows]),
        *_scale_notices(scale, negative, positive, options),
    ]
    model = SeverityModel(
        options=recipe,
        input_genes=genes,
        strand=cohort.origin.strand,
        cohort_id=cohort.cohort_id,
        lineage=(),
        notices=tuple(
            notice for notice in [*handed_down(cohort), *notices] if not notice.private
        ),  # The model holds no ids.
        negative=negative,
        positive=positive,
        scale=scale,
    )
    as_given = np.argsort(samples.rows)
    return _scores(model, cohort, measures.iloc[as_given], samples.patients[as_given], is_control, notices), model


def score(model: SeverityModel, cohort: Cohort) -> SeverityScores:
    """Score later samples on a saved scale. Their labels, if any, are the groups."""
    X, _ = gene_matrix(cohort, model.input_genes)
    patients = patient_codes(X, cohort.patients)
    return _scores(model, cohort, model.scale.measure(X), patients, np.zeros(len(X), dtype=bool), list(model.notices))


def refuse_learning_options(given: Iterable[str]) -> None:
    """A saved scale would ignore them."""
    learning = (LearnOptions, PreprocessOptions, SeverityOptions)
    if fixed := [flag(name) for name in given if any(hasattr(group, name) for group in learning)]:
        raise InputError(f"A saved --model has its own controls and settings. Leave out {', '.join(fixed)}.")


def _controls(labels: np.ndarray, options: SeverityOptions) -> tuple[str, str]:
    known = sorted(set(labels) - {""})
    problems = [
        f"--{side} must name one of the groups {listing(known, most=50)}" + (f", not '{name}'." if name else ".")
        for side, name in (("negative", options.negative), ("positive", options.positive))
        if name not in known
    ]
    if problems or options.negative == options.positive:
        raise InputError(*problems or ["--negative and --positive must name two different groups."])
    return str(options.negative), str(options.positive)


def _scale_notices(scale: SeverityScale, negative: str, positive: str, options: SeverityOptions) -> list[Notice]:
    found: list[Notice] = []
    if not scale.separates:
        found.append(ControlsOverlap(negative, positive))
    if len(scale.spaces) < options.control_folds:
        found.append(FewerControlFolds(options.control_folds, len(scale.spaces)))
    if not all(space.converged for space in scale.spaces):
        found.append(Unconverged())
    return found


def _scores(
    model: SeverityModel,
    cohort: Cohort,
    measures: pd.DataFrame,
    patients: Ints,
    is_control: Mask,
    notices: list[Notice],
) -> SeverityScores:
    scale = model.scale
    samples, position = sample_table(scale, measures.set_axis(cohort.samples), cohort.labels, is_control)
    members = samples.assign(position=position, patient=patients, control=is_control)[cohort.labels != ""]
    groups = group_table(scale, members)
    for row in groups.itertuples():
        anchored = f"{row.anchored:.2f}" if row.status == Status.CALLED else f"none ({row.status})"
        log.info("%s (n = %s): score %.2f, anchored %s", row.group, row.n, row.score, anchored)
    if astray := tuple(groups.loc[groups["status"] == Status.OUTSIDE_REFERENCE, "group"]):
        notices.append(GroupsAstray(astray))
    return SeverityScores(
        samples=samples.assign(model=model.model_id),
        groups=groups,
        tests=test_table(members, groups),
        negative=model.negative,
        positive=model.positive,
        has_controls=bool(is_control.any()),
        separates=scale.separates,
        separation_p=scale.separation_p,
        group_distance=scale.group_distance,
        control_folds=len(scale.spaces),
        options=model.options,
        model_id=model.model_id,
        cohort_id=model.cohort_id,
        query_id=cohort.cohort_id,
        notices=announce(notices),
    )
