"""The Python interface. Keyword options are those of the commands, with underscores."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from oncometric import fronts, store
from oncometric.estimators.classifier import File, MetricClassifier
from oncometric.estimators.inputs import as_cohort
from oncometric.estimators.kitml import KITML
from oncometric.estimators.mdm import MDM
from oncometric.estimators.pooled import PooledKITML
from oncometric.estimators.preprocessor import Preprocessor
from oncometric.model.severity import SeverityModel
from oncometric.options import AdaptOptions, EvaluateOptions, SeverityOptions
from oncometric.schema.comparison import CallComparison
from oncometric.schema.model import ModelCard
from oncometric.schema.notices import worded
from oncometric.steps import severity
from oncometric.steps.compare_calls import compare_calls
from oncometric.steps.evaluate import evaluate as cross_validate
from oncometric.store.layout import about

__all__ = ["KITML", "MDM", "MetricClassifier", "PooledKITML", "Preprocessor"]


@dataclass(frozen=True, eq=False)
class Severity:
    """The three tables of `oncometric severity`, its warnings, and the scale that it learned or was given.

    Attributes
    ----------
    groups, samples, tests : DataFrame
    warnings : list of str
    model : SeverityModel
        For `score_severity(later, model=...)`.
    pseudonyms : DataFrame or None
        The key, under `pseudonymize=True`.
    """

    groups: pd.DataFrame
    samples: pd.DataFrame
    tests: pd.DataFrame
    warnings: list[str]
    model: SeverityModel
    pseudonyms: pd.DataFrame | None

    def save(self, path: File) -> None:
        """Write the severity model, which holds the controls' profiles."""
        store.write({Path(path): self.model})


def read_cohort(
    expression: File | Sequence[File],
    samples: File | Sequence[File] | None = None,
    *,
    model: File | None = None,
    key: File | None = None,
    **options: Any,
) -> AnnData:
    """Read files as `oncometric import` does.

    Parameters
    ----------
    expression : path, or list of paths
    samples : path, or list of paths
        Sample sheets, joined by id.
    model : path
        The model that the samples are meant for. It helps to settle their orientation, strand and gene ids.
    key : path
        Where to write the key, under `pseudonymize=True`.
    **options
        Those of the command.

    Returns
    -------
    AnnData
        Samples by genes, unprocessed, with the sheet and its `label` in `obs`.
    """
    given = options | {"samples": samples}
    fronts.refuse_unknown("import", given)
    paths = [Path(path) for path in ([expression] if isinstance(expression, str | PathLike) else expression)]
    meant_for = store.read(Path(model), ModelCard) if model else None
    cohort, pseudonyms = fronts.protected(fronts.read(paths, given, meant_for), given | {"model": model})
    if key and pseudonyms is not None:
        store.write({Path(key): pseudonyms}, paths)
    return store.as_anndata(cohort)


def load_model(path: File) -> MetricClassifier:
    """Open a file from `train`, `adapt`, `export` or `MetricClassifier.save` as a fitted classifier."""
    return MetricClassifier.load(path)


def score_severity(
    cohort: AnnData,
    negative: str | None = None,
    positive: str | None = None,
    *,
    model: SeverityModel | File | None = None,
    **options: Any,
) -> Severity:
    """Score groups between two controls, as `oncometric severity` does.

    Parameters
    ----------
    cohort : AnnData
        Unprocessed values, with the groups in `obs["label"]`.
    negative, positive : str
        The groups that score 0 and 1.
    model : SeverityModel, or its path
        Score on this scale, in place of controls.
    **options
        Those of the command.
    """
    controls = {"negative": negative, "positive": positive}
    given = options | {side: name for side, name in controls.items() if name is not None}
    fronts.refuse_unknown("severity", given)
    samples, key = fronts.protected(as_cohort(cohort), given)
    if model:
        severity.refuse_learning_options(given)
        scale = _severity_model(model)
        scores = severity.score(scale, samples)
    else:
        scores, scale = severity.learn_and_score(
            samples, fronts.recipe_for(samples, given), SeverityOptions.pick(given)
        )
    warnings = worded(scores.notices, "warning")
    return Severity(scores.groups, scores.samples.rename_axis("sample"), scores.tests, warnings, scale, key)


def adapt_severity(
    model: SeverityModel | File, local: AnnData, output: File | None = None, *, scale: str = "auto"
) -> SeverityModel:
    """Fit a severity scale to the site that the `local` samples come from, and write it to any `output`."""
    from oncometric.steps.adapt import adapt

    adapted = adapt(_severity_model(model), as_cohort(local), AdaptOptions(scale=scale))
    if output:
        store.write({Path(output): adapted})
    return adapted


def evaluate(cohort: AnnData, **options: Any) -> dict[str, Any]:
    """Cross-validate as `oncometric evaluate` does, with that command's options.

    Returns
    -------
    dict
        Each table under its file's name, such as `metrics` and `held_out`; the texts `verdicts`, `warnings` and
        `notes`; and `pseudonyms`, the key under `pseudonymize=True`.
    """
    fronts.refuse_unknown("evaluate", options)
    samples, key = fronts.protected(as_cohort(cohort), options)
    recipe = fronts.recipe_for(samples, options | {"panel": 0})
    evaluation = cross_validate(samples, recipe, EvaluateOptions.pick(options))
    return evaluation.tables | {
        "held_out": evaluation.trials.held_out,
        "sizes": evaluation.sizes,
        "fits": evaluation.trials.fits,
        "verdicts": worded(evaluation.notices, "verdict"),
        "warnings": worded(evaluation.notices, "warning"),
        "notes": worded(evaluation.notices, "note"),
        "pseudonyms": key,
    }


def compare(before: AnnData, after: AnnData) -> CallComparison:
    """Compare two results of `MetricClassifier.classify`, as `oncometric compare` does.

    Returns
    -------
    CallComparison
        With the tables `changes` and `paired`.
    """
    return compare_calls(before.obs, after.obs, [about(result).get("query_id", "") for result in (before, after)])


def _severity_model(model: SeverityModel | File) -> SeverityModel:
    return model if isinstance(model, SeverityModel) else store.read(Path(model), SeverityModel)
