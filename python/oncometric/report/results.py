"""The results of one cohort, sorted by kind and tied to each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

from oncometric.errors import InputError
from oncometric.methods import TITLES
from oncometric.model.model import Model
from oncometric.model.sites.exported import ExportedModel
from oncometric.options import ClassifyOptions
from oncometric.schema.cohort import Cohort
from oncometric.schema.evaluation import Evaluation
from oncometric.schema.identity import content_id
from oncometric.schema.notices import worded
from oncometric.schema.predictions import Predictions
from oncometric.schema.severity import SeverityScores
from oncometric.schema.sites import Route

Result: TypeAlias = Cohort | Model | Predictions | SeverityScores | Evaluation
# An exported model may be given with its calls, which hold all that the report says of it.
Given: TypeAlias = Result | ExportedModel
KINDS: tuple[type[Given], ...] = (Cohort, Model, Predictions, SeverityScores, Evaluation, ExportedModel)

UNNAMED = "cohort"  # What `evaluate` calls a cohort that was given no name.


@dataclass(frozen=True)
class Results:
    """Each list is in the order of the table of methods, so the default method leads."""

    name: str
    cohorts: list[Cohort]
    models: list[Model]
    predictions: list[Predictions]
    severities: list[SeverityScores]
    evaluations: list[Evaluation]

    @classmethod
    def of(cls, given: Iterable[Given], name: str | None = None) -> Self:
        """Neither the order of the results nor a second copy of one changes anything."""
        shown = [result for result in given if not isinstance(result, ExportedModel)]
        if not shown:
            raise InputError("An exported model holds nothing to report. Give the predictions that it made too.")
        distinct = {(_rank(result), result_id(result)): result for result in shown}
        ordered = [distinct[key] for key in sorted(distinct)]
        evaluations = [result for result in ordered if isinstance(result, Evaluation)]
        return cls(
            name=name or next((result.name for result in evaluations if result.name != UNNAMED), ""),
            cohorts=[result for result in ordered if isinstance(result, Cohort)],
            models=[result for result in ordered if isinstance(result, Model)],
            predictions=[result for result in ordered if isinstance(result, Predictions)],
            severities=[result for result in ordered if isinstance(result, SeverityScores)],
            evaluations=evaluations,
        )

    @property
    def by_kind(self) -> list[Sequence[Result]]:
        return [self.cohorts, self.models, self.predictions, self.severities, self.evaluations]

    @cached_property
    def titles(self) -> dict[Result, str]:
        """What tells each result from the others of its kind."""
        titles = {}
        for results in self.by_kind:
            plain = [self._plain_title(result) for result in results]
            for place, (result, title) in enumerate(zip(results, plain, strict=True)):
                number = plain[: place + 1].count(title)
                titles[result] = title if plain.count(title) == 1 else f"{title} ({number})"
        return titles

    @property
    def warnings(self) -> list[str]:
        """Each warning once. One that holds for only some results of a kind names them."""
        sources = defaultdict(list)
        for result in self.titles:
            for text in worded(result.notices, "warning"):
                sources[text].append(result)
        warnings = []
        for text in worded((notice for result in self.titles for notice in result.notices), "warning"):
            general = any(kind and set(kind) <= set(sources[text]) for kind in self.by_kind)
            titles = ", ".join(dict.fromkeys(self.titles[result] for result in sources[text]))
            warnings.append(text if general else f"{titles}: {text}")
        return warnings

    @property
    def leading_model(self) -> Model | None:
        """The model behind the leading calls, or else the first."""
        behind = self.model_of(self.predictions[0]) if self.predictions else None
        return behind or next(iter(self.models), None)

    def model_of(self, predictions: Predictions) -> Model | None:
        """The model that made these calls, or else the nearest one from which that was refitted or adapted."""
        by_id = {model.model_id: model for model in self.models}
        # A model of format 1 also goes by the id that it had then. Its new one rests on fits that are made as the
        # file is opened, and another machine or number of threads rounds those differently.
        by_id |= {model.lineage[0]: model for model in self.models if len(model.lineage) == 1 and not model.cohort_id}
        ancestry = [predictions.model_id, *reversed(predictions.lineage)]
        return next((by_id[model_id] for model_id in ancestry if model_id in by_id), None)

    def evaluation_of(self, model: Model) -> Evaluation | None:
        """A cross-validation of this very recipe, on this very cohort."""
        for evaluation in self.evaluations:
            if (
                model.cohort_id
                and not model.lineage
                and evaluation.cohort_id == model.cohort_id
                and replace(evaluation.options, method=model.method) == model.options
                and model.method in set(evaluation.metrics["method"])
            ):
                return evaluation
        return None

    def evaluation_behind(self, predictions: Predictions) -> Evaluation | None:
        """A cross-validation of calls that were made just as these were."""
        model = self.model_of(predictions)
        at_its_own_site = (predictions.calls["route"] == Route.SAME_SITE).all()
        as_tested = at_its_own_site and predictions.options.get("min_probability") == ClassifyOptions.min_probability
        return self.evaluation_of(model) if model and model.model_id == predictions.model_id and as_tested else None

    def severity_of(self, predictions: Predictions) -> SeverityScores | None:
        """Scores of this very query. Ids alone are no proof: another cohort may number its samples the same way."""
        scored = (scores for scores in self.severities if scores.query_id == predictions.query_id)
        return next(scored, None) if predictions.query_id else None

    def is_query(self, cohort: Cohort) -> bool:
        return any(
            cohort.cohort_id != predictions.cohort_id and cohort.samples.equals(predictions.calls.index)
            for predictions in self.predictions
        )

    def _plain_title(self, result: Result) -> str:
        if isinstance(result, Cohort):
            return "New samples" if self.is_query(result) else "Cohort"
        if isinstance(result, Predictions) and len({other.route for other in self.predictions}) > 1:
            return f"{TITLES[result.method]}, {result.route.replace('_', ' ')}"
        return "Cross-validation" if isinstance(result, Evaluation) else TITLES[result.method]


def result_id(result: Result) -> str:
    """Equal for two copies of one result, and for two runs that differ only in the time they took."""
    match result:
        case Cohort():
            return result.cohort_id
        case Model():
            return result.model_id
        case Predictions():
            return content_id([result.model_id, result.query_id, result.calls])
        case SeverityScores():
            return content_id([result.options, result.samples])
        case Evaluation():
            return content_id([result.options, result.trials.held_out])


def _rank(result: Result) -> tuple[int, int]:
    """By method, and else the largest first. Of one method's calls, those that allow for the site come first."""
    if isinstance(result, Cohort):
        return -len(result), 0
    if isinstance(result, Evaluation):
        return -len(result.trials.held_out), 0
    by_route = -list(Route).index(result.route) if isinstance(result, Predictions) else 0
    return list(TITLES).index(result.method), by_route
