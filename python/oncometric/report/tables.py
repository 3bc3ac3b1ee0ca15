"""The tables of the workbook. Methods share a sheet, and its first column tells them apart."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from oncometric.report.provenance import route
from oncometric.report.quality import Quality
from oncometric.report.results import Result, Results
from oncometric.report.wording import RESEARCH_USE, STATUSES, TOP_GENES_FLATTER
from oncometric.schema.predictions import Predictions
from oncometric.version import __version__


def sheets(results: Results) -> dict[str, pd.DataFrame]:
    """The sheets that this run has rows for."""
    parts: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    shared = set()
    for result, name, table in _tables(results):
        if len(table):
            parts[name][results.titles[result]] = table
        if sum(other.kind == result.kind for other in results.titles) > 1:
            shared.add(name)
    stacked = {
        name: pd.concat(tables, names=["from"]).reset_index(level=0, allow_duplicates=True, drop=name not in shared)
        for name, tables in parts.items()
    }
    return {"About": _about(results), **stacked}


def _tables(results: Results) -> Iterator[tuple[Result, str, pd.DataFrame]]:
    for predictions in results.predictions:
        yield predictions, "Calls", _calls(predictions)
        yield predictions, "Probabilities", _with_status(predictions, _probabilities(predictions))
        yield predictions, "Similar patients", _with_status(predictions, predictions.neighbours)
        yield predictions, "Deciding genes", _with_status(predictions, predictions.explanations)
        if validation := predictions.validation:
            yield predictions, "Validation", validation.summary
            yield predictions, "Validation classes", validation.classes
            yield predictions, "Validation confusion", validation.confusion
            yield predictions, "Disagreements", validation.disagreements
            yield predictions, "Unknown labels", validation.unknown_labels
    for model in results.models:
        yield model, "Genes", model.gene_table()
    for scores in results.severities:
        yield scores, "Severity groups", scores.groups
        yield scores, "Severity tests", scores.tests
        yield scores, "Severity samples", _by_sample(scores.samples)
    for evaluation in results.evaluations:
        for name, table in evaluation.tables.items():
            yield evaluation, name.replace("_", " ").capitalize(), table
        yield evaluation, "Held out", evaluation.trials.held_out.drop(columns=["row", "patient"])
    for cohort in results.cohorts:
        yield cohort, "Data quality", _by_sample(Quality(results.titles[cohort], cohort).samples)


def _about(results: Results) -> pd.DataFrame:
    routes = dict.fromkeys(text for predictions in results.predictions for text in route(predictions))
    rows = [
        ("Use", RESEARCH_USE),
        ("Made by", f"oncometric {__version__}"),
        *(("Warning", text) for text in results.warnings),
        *(("Route", text) for text in routes),
        *(("Model", f"{results.titles[model]}: {model.model_id}") for model in results.models),
    ]
    if results.models:
        rows.append(("Genes", TOP_GENES_FLATTER))
    if results.predictions:
        rows.append(("call", "The result. Where it is empty, 'predicted' is only the nearest class."))
        rows += [(status.value, wording.meaning) for status, wording in STATUSES.items()]
    return pd.DataFrame(rows, columns=["topic", "note"])


def _calls(predictions: Predictions) -> pd.DataFrame:
    """`predictions.tsv`, led by what a reader needs first."""
    table = _by_sample(predictions.calls)
    first = ["sample", "status", "call", "reason", "next_step"]
    return table[[*first, *table.columns.drop(first)]]


def _probabilities(predictions: Predictions) -> pd.DataFrame:
    """A row for each sample and class, since a class may have the name of any column."""
    table = pd.DataFrame(predictions.probabilities, index=predictions.calls.index, columns=predictions.classes)
    return table.rename_axis(index="sample", columns="class").stack().dropna().rename("probability").reset_index()


def _with_status(predictions: Predictions, table: pd.DataFrame) -> pd.DataFrame:
    status = table["sample"].map(predictions.calls["status"]).rename("sample_status")
    return pd.concat([table[["sample"]], status, table.drop(columns="sample")], axis=1)


def _by_sample(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename_axis("sample").reset_index()
