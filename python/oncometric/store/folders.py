"""The files of each command's `--outdir`. A name is listed even where it has no content, so that a stale file goes."""

from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import h5py
import pandas as pd

from oncometric.errors import InputError
from oncometric.model.model import Model
from oncometric.schema.comparison import CallComparison, MethodComparison
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.predictions import Predictions, Validation
from oncometric.schema.severity import SeverityScores
from oncometric.schema.statuses import Status
from oncometric.store.h5ad import kind_of
from oncometric.store.reading import read
from oncometric.store.tsv import read_tsv
from oncometric.store.writing import Content

Folder = dict[str, Content]

GENE_TABLE_CAUTION = (
    "These ranks saw every label. Cutting the cohort to its top genes and evaluating again flatters: on one public "
    "cohort that gave 0.76, where the truth was 0.58. 'evaluate --panel' chooses genes inside each fold."
)


class StoredCalls(NamedTuple):
    """`predictions.tsv`, and the id of its query if the file records that."""

    table: pd.DataFrame
    query_id: str


def of_genes(model: Model) -> pd.DataFrame:
    """The gene table. The caution stands in its first row, since a comment line would break programs that read it."""
    table = model.gene_table().assign(note="")
    table.loc[table.index[0], "note"] = GENE_TABLE_CAUTION
    return table


def of_predictions(predictions: Predictions) -> Folder:
    files: Folder = {
        "predictions.h5ad": predictions,
        "predictions.tsv": _by_sample(predictions.calls),
        "neighbours.tsv": predictions.neighbours,
        "explanations.tsv": predictions.explanations,
    }
    for table in fields(Validation):
        name = "validation.tsv" if table.name == "summary" else f"validation_{table.name}.tsv"
        files[name] = _if_it_applies(getattr(predictions.validation, table.name, None))
    return files


def of_severity(scores: SeverityScores) -> Folder:
    return {
        "severity.h5ad": scores,
        "severity_samples.tsv": _by_sample(scores.samples),
        "severity_groups.tsv": scores.groups,
        "severity_tests.tsv": scores.tests,
    }


def of_evaluation(evaluation: Evaluation) -> Folder:
    tables = {f"{name}.tsv": _if_it_applies(table) for name, table in evaluation.tables.items()}
    held_out = evaluation.trials.held_out.drop(columns=["row", "patient"])
    return {"evaluation.h5ad": evaluation, "held_out.tsv": held_out, **tables}


def of_comparison(comparison: MethodComparison | CallComparison) -> Folder:
    names = ("cohorts", "comparison", "changes", "paired")
    return {f"{name}.tsv": _if_it_applies(getattr(comparison, name, None)) for name in names}


def calls_in(path: Path) -> StoredCalls | None:
    """The calls in a folder from `classify`, or in its `predictions` file of either form.

    None for another result, and for a folder that also holds an evaluation: name the file to compare its calls.
    """
    if path.is_dir():
        found = [path / name for name in ("predictions.h5ad", "predictions.tsv") if (path / name).exists()]
        return calls_in(found[0]) if found and not (path / "evaluation.h5ad").exists() else None
    if h5py.is_hdf5(path):
        predictions = read(path, Predictions) if kind_of(path) == Predictions.kind else None
        return StoredCalls(predictions.calls, predictions.query_id) if predictions else None
    table = read_tsv(path)
    if not {"sample", "predicted", "status"} <= set(table.columns) or not table["sample"].is_unique:
        raise InputError(f"{path} is no predictions.tsv: that has a row for each sample, with predicted and status.")
    if not table["status"].isin(list(Status)).all():
        raise InputError(f"{path} has a row with no known status. If it was cut short or edited, classify again.")
    # Tables of format 1 have no `call`, and call no groups.
    call = table.get("call", table["predicted"].where(table["status"] == Status.CALLED, ""))
    optional = {name: table.get(name, "") for name in ("label", "model", "check", "self_match")}
    return StoredCalls(table.assign(call=call, **optional).set_index("sample"), query_id="")


def _by_sample(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename_axis("sample").reset_index()


def _if_it_applies(table: pd.DataFrame | None) -> pd.DataFrame | None:
    """A table that does not apply has no columns. One with no rows is still a finding."""
    return None if table is None or table.columns.empty else table
