"""Where the results came from, for the report's last section."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from oncometric.report.results import Results
from oncometric.report.wording import RANKED, counted, percent
from oncometric.schema.notices import worded
from oncometric.schema.predictions import Predictions
from oncometric.schema.sites import Route


class Step(NamedTuple):
    name: str
    subject: str
    description: str
    settings: list[str]


def steps(results: Results) -> Iterator[Step]:
    titles = results.titles
    for model in results.models:
        notes = " ".join(worded(model.notices, "note"))
        yield Step("Training", f"{titles[model]}, model {model.model_id}", notes, _settings(asdict(model.options)))
    for predictions in results.predictions:
        description = (
            "Probabilities are calibrated on training samples that were held out. For samples like those, the "
            f"classes that are not ruled out include the true one in {percent(predictions.coverage)} of cases, which "
            "is the meaning of the setting 'coverage'."
        )
        description = " ".join([description, *worded(predictions.notices, "note")])
        subject = f"{titles[predictions]}, model {predictions.model_id}"
        yield Step("Calls", subject, description, _settings(predictions.options))
    for evaluation in results.evaluations:
        description = (
            "Preprocessing, tuning and calibration were repeated inside every fold. The figures hold for samples "
            "like this cohort's, and may be lower at another site or on another platform."
        )
        yield Step(titles[evaluation], "", description, _settings(asdict(evaluation.options) | {"method": ""}))
    for scores in results.severities:
        description = (
            "The score is the position along the axis between the two controls' centres. The raw score, in the "
            f"workbook, is that of Xiong et al. {' '.join(worded(scores.notices, 'note'))}"
        )
        yield Step("Severity", titles[scores], description, _settings(asdict(scores.options)))


def methods_used(results: Results) -> set[str]:
    used = {model.method for model in results.models}
    used.update(predictions.method for predictions in results.predictions)
    used.update(scores.method for scores in results.severities)
    used.update(name for evaluation in results.evaluations for name in evaluation.metrics["method"])
    return used


def route(predictions: Predictions, samples: list[str] | None = None) -> list[str]:
    """How the new samples, or some, were brought to the model. Whatever shows their calls must say so."""
    taken = predictions.calls["route"]
    descriptions = [Route(name).description for name in (taken[samples] if samples else taken).unique()]
    return [*descriptions, *([RANKED] if predictions.normalize == "rank" else [])]


def _settings(options: Mapping[str, Any]) -> list[str]:
    """Those that are set, by their names on the command line."""
    return [
        f"{name.replace('_', '-')} = {counted(len(value), 'name') if isinstance(value, tuple | dict) else value}"
        for name, value in sorted(options.items())
        if value or name == "seed"
    ]
