"""Custom content for MultiQC: a table for each result."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oncometric.methods import TITLES
from oncometric.report.provenance import route
from oncometric.report.quality import Quality
from oncometric.report.results import Result, Results, result_id
from oncometric.report.wording import RESEARCH_USE, STATUSES
from oncometric.schema.notices import worded
from oncometric.schema.predictions import Predictions
from oncometric.schema.statuses import Status

Columns = Mapping[str, dict[str, Any]]

# MultiQC reads HTML and Markdown, cuts names as if they were paths (BCR/ABL to ABL), and takes 001 for 1.
# It leaves character references alone, and the browser shows them as the text that they stand for.
_PUNCTUATION = r"[^\w -]|_|^-|-$"
_UNSAFE_IN_NAME = re.compile(_PUNCTUATION)
_UNSAFE_IN_TEXT = re.compile(rf"{_PUNCTUATION}|^\d|^(?=nan$|inf).", re.IGNORECASE)

_DECIMAL = {"format": "{:,.3f}"}
_SHARE = {**_DECIMAL, "min": 0, "max": 1, "scale": "Blues"}
_COUNT = {"format": "{:,.0f}"}
_TEXT = {"scale": False}

QUALITY: Columns = {
    "label": {"title": "Class", **_TEXT},
    "missing": {"title": "Share missing", **_SHARE},
    "median": {"title": "Median value", **_DECIMAL},
}
CLASSES: Columns = {"n": {"title": "Training samples", **_COUNT}}
CALLS: Columns = {
    "status": {"title": "Status", **_TEXT},
    "call": {"title": "Call", **_TEXT},
    "probability": {"title": "Probability", **_SHARE},
    "gene_coverage": {"title": "Gene weight measured", **_SHARE},
    "reason": {"title": "Why no call", **_TEXT},
    "next_step": {"title": "Next step", **_TEXT},
}
SEVERITY: Columns = {
    "n": {"title": "Samples", **_COUNT},
    "anchored": {"title": "Anchored score", **_DECIMAL},
    "low": {"title": "95% low", **_DECIMAL},
    "high": {"title": "95% high", **_DECIMAL},
    "status": {"title": "Status", **_TEXT},
}
METRICS: Columns = {
    "accuracy": {"title": "Accuracy", **_SHARE},
    "macro_f1": {"title": "Mean F1", **_SHARE},
    "auc": {"title": "AUC", **_SHARE},
    "called": {"title": "Called", **_SHARE},
    "called_accuracy": {"title": "Right if called", **_SHARE},
    "batch_accuracy": {"title": "Accuracy, batch held out", **_SHARE},
}


def sections(results: Results) -> Iterator[dict[str, Any]]:
    for result, name, table, columns in _tables(results):
        # MultiQC merges sections that share an id, and one run of it may gather many cohorts.
        identifier = f"oncometric_{result.kind}_{result_id(result)[:8]}"
        title = _as_text(f"{results.name}: {name}" if results.name else name)
        remarks = worded(result.notices, "warning") + (route(result) if isinstance(result, Predictions) else [])
        yield {
            "id": identifier,
            "parent_id": "oncometric",
            "parent_name": "oncometric",
            "parent_description": RESEARCH_USE,
            "section_name": title,
            "description": _as_text(" ".join(remarks)),
            "plot_type": "table",
            "pconfig": {"id": f"{identifier}_table", "title": title, "col1_header": table.index.name},
            "headers": {key: header for key, header in columns.items() if key in table},
            "data": _rows(table[[key for key in columns if key in table]]),
        }


def _tables(results: Results) -> Iterator[tuple[Result, str, pd.DataFrame, Columns]]:
    titles = results.titles
    for cohort in results.cohorts:
        table = Quality(titles[cohort], cohort).samples.rename_axis("Sample")
        yield cohort, f"Data quality, {titles[cohort]}", table, QUALITY
    for model in results.models:
        sizes = model.sheet["label"].value_counts().sort_index().rename_axis("Class").to_frame("n")
        yield model, f"Model, {titles[model]}", sizes, CLASSES
    for predictions in results.predictions:
        table = predictions.calls.rename_axis("Sample")
        table["probability"] = table["probability"].where(table["status"] == Status.CALLED)
        table["status"] = [STATUSES[status].title for status in table["status"]]
        yield predictions, f"Calls, {titles[predictions]}", table, CALLS
    for scores in results.severities:
        groups = scores.groups.set_index("group").rename_axis("Group")
        table = groups if len(groups) else scores.samples.rename_axis("Sample")
        yield scores, f"Severity, {titles[scores]}", table, SEVERITY
    for evaluation in results.evaluations:
        table = evaluation.metrics.set_index("method").rename(index=TITLES).rename_axis("Method")
        yield evaluation, titles[evaluation], table, METRICS


def _rows(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    return {
        _as_text(name, _UNSAFE_IN_NAME): {
            key: _as_text(value) if isinstance(value, str) else value
            for key, value in row.items()
            if pd.notna(value) and value != ""
        }
        for name, row in table.to_dict("index").items()
    }


def _as_text(text: str, unsafe: re.Pattern[str] = _UNSAFE_IN_TEXT) -> str:
    return unsafe.sub(lambda found: f"&#{ord(found[0])};", text)
