"""The `train` step."""

import logging
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.cohort import find_column, no_such_column
from oncometric.errors import InputError, listing
from oncometric.methods import TITLES
from oncometric.model.classifier import Model
from oncometric.options import NeighbourOptions, PreprocessOptions, TrainOptions
from oncometric.steps.labelled import Labelled, warn
from oncometric.steps.model_file import NamedModel
from oncometric.steps.preprocess import describe
from oncometric.steps.records import to_record

log = logging.getLogger(__name__)

_ID_COLUMN = re.compile(r"(?i)^(sample|patient|case|subject|donor)([ ._-]?(id|name|barcode))?(_original)?$")


def train(
    cohort: Labelled, method: str, preprocess: PreprocessOptions, options: NeighbourOptions, storage: TrainOptions
) -> NamedModel:
    cohort.require_two_classes()
    cohort.require_one_scale(preprocess)
    columns = _stored_columns(cohort.sheet, storage.keep)
    model = Model.fit(cohort.X, cohort.labels, cohort.patients, method, preprocess, options)
    units = model.reference.units[np.argsort(model.order)]

    sheet = cohort.sheet[columns].iloc[model.order]
    names = cohort.sheet.index
    if storage.pseudonymize:
        sheet = _pseudonymized(sheet, cohort.sheet.iloc[model.order], model)
        names = sheet.index[np.argsort(model.order)]
        model = replace(model, order=np.arange(len(sheet)))  # The input order would undo the pseudonyms.

    provenance = {"method": method, "options": to_record(preprocess) | to_record(options), "strand": cohort.strand}
    named = NamedModel(model, cohort.genes, sheet, provenance)
    provenance["notes"] = [*cohort.notes, describe(model.preprocessing, len(cohort.genes)), _summary(named)]
    for note in provenance["notes"]:
        log.info(note)
    provenance["warnings"] = warn(cohort.design_warnings(units, names) + _fit_warnings(named, options))
    return named


def _stored_columns(sheet: pd.DataFrame, wanted: tuple[str, ...]) -> list[str]:
    found = {name: find_column(sheet.columns, name) for name in wanted}
    if missing := [name for name, column in found.items() if column is None]:
        raise InputError(*(no_such_column(sheet.columns, name) for name in missing))
    return list(dict.fromkeys(["label", *map(str, found.values())]))


def _pseudonymized(stored: pd.DataFrame, whole: pd.DataFrame, model: Model) -> pd.DataFrame:
    """Rename the samples, and any kept column of sample or patient ids."""
    samples = pd.Index([f"sample-{row + 1}" for row in range(len(stored))])
    patients = [f"patient-{unit + 1}" for unit in model.reference.units]
    renamed = stored.set_axis(samples).copy()
    for name in stored.columns.drop("label"):
        filled = stored[name] != ""
        if (stored[name] == stored.index)[filled].mean() > 0.9:
            renamed[name] = samples
        elif _ID_COLUMN.search(name) or (stored[name] == whole.get("patient"))[filled].mean() > 0.9:
            renamed[name] = samples if name.lower().startswith("sample") else patients
    return renamed


def _summary(named: NamedModel) -> str:
    model, title = named.model, TITLES[named.provenance["method"]]
    weights = model.learned.metric.weights
    facts = "".join(f", {name} = {value:.4g}" for name, value in model.learned.facts.items())
    return (
        f"{title} on {len(named.sheet):,} samples in {len(named.classes)} classes: "
        f"{'converged' if model.learned.converged else 'did not converge'}{facts}. "
        f"{np.count_nonzero(weights):,} of {len(weights):,} genes have weight. "
        f"Neighbour rule: {model.vote.rule}, k = {model.vote.k}."
    )


def _fit_warnings(named: NamedModel, options: NeighbourOptions) -> list[str]:
    model, found = named.model, []
    sizes = model.reference.voters_by_class
    if not model.learned.converged:
        found.append("The solver stopped short of its optimum, so the distances are approximate.")
    if (sizes == 1).any():
        found.append(
            f"One patient is all there is of {listing(named.classes[sizes == 1])}. "
            "Such a class cannot be tested, so it may be predicted but is never called."
        )
    if 1 < sizes.max() < options.inner_folds:
        found.append(f"Inner folds were reduced from {options.inner_folds} to {sizes.max()}, the largest class.")
    if options.k > model.vote.k:
        found.append(f"k was reduced from {options.k} to {model.vote.k}, the patients in the largest class.")
    if model.calibration.coverage < options.coverage:
        found.append(
            f"With so few patients, 'candidates' can promise {model.calibration.coverage:.0%} coverage, "
            f"not the {options.coverage:.0%} asked for."
        )
    return found
