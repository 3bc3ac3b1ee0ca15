"""Refuses results that do not belong in one report.

An id that a file of format 1 did not record is empty. It proves nothing either way: such a result is accepted
unless its classes give it away, and no other result's accuracy is quoted for it.
"""

from collections.abc import Iterator
from itertools import combinations

from oncometric.errors import InputError, listing
from oncometric.report.results import Result, Results
from oncometric.schema.evaluation import FORMAT_1_COHORT, Evaluation
from oncometric.schema.notices.files import Pseudonymized
from oncometric.schema.severity import SeverityScores

PART_PSEUDONYMIZED = (
    "Some of these results have pseudonyms, and others real ids, so they cannot be shown to be of one cohort. "
    "Give --pseudonymize to 'import' and run the other steps on its file, or give it to every step."
)


def refuse_strangers(results: Results) -> None:
    for check in (_training_cohorts, _retrained_models, _namesakes, _unrelated_samples):
        if problem := next(check(results), None):
            raise InputError(PART_PSEUDONYMIZED if _part_pseudonymized(results) else problem)


def _part_pseudonymized(results: Results) -> bool:
    """Pseudonyms give a cohort another id, and real ids beside them would undo them."""
    cohorts = [cohort for cohort in results.cohorts if not results.is_query(cohort)]
    trained: list[Result] = [*cohorts, *results.models, *results.evaluations]
    return len({any(isinstance(notice, Pseudonymized) for notice in result.notices) for result in trained}) > 1


def _training_cohorts(results: Results) -> Iterator[str]:
    everything = [(model.kind, model.cohort_id, set(model.classes)) for model in results.models]
    everything += [(calls.kind, calls.cohort_id, set(calls.classes)) for calls in results.predictions]
    everything += [(tested.kind, _tested_cohort(tested), set(tested.labels)) for tested in results.evaluations]
    if len({evaluation.cohort_id for evaluation in results.evaluations}) > 1:
        yield "These evaluations are of different cohorts, and a report covers one. To weigh cohorts, use 'compare'."
    for (kind, cohort, classes), (other_kind, other_cohort, other_classes) in combinations(everything, 2):
        if cohort != other_cohort if cohort and other_cohort else classes != other_classes:
            yield (
                f"The {kind} file and the {other_kind} file are of different cohorts: their samples, values or labels "
                "differ. A report covers one cohort. Leave out the file that is left "
                "from another run, or run its step again. To weigh cohorts, use 'compare'."
            )


def _tested_cohort(evaluation: Evaluation) -> str:
    return "" if evaluation.cohort_id.startswith(FORMAT_1_COHORT) else evaluation.cohort_id


def _retrained_models(results: Results) -> Iterator[str]:
    for predictions in results.predictions:
        namesakes = [model.model_id for model in results.models if model.method == predictions.method]
        if namesakes and not results.model_of(predictions):
            yield (
                f"The predictions were made by model {predictions.model_id}, and the model file holds "
                f"{namesakes[0]}. Classify again with this model, or give the model that made them."
            )


def _namesakes(results: Results) -> Iterator[str]:
    for first, second in combinations(results.predictions, 2):
        shared = first.calls.index.intersection(second.calls.index)
        if first.query_id and second.query_id:
            two_queries = first.query_id != second.query_id
        else:
            two_queries = (first.model_id, first.options) == (second.model_id, second.options)
        if two_queries and len(shared):
            yield (
                f"Two different queries both hold {listing(shared)}, so a card could mix two patients. "
                "Write a report for each query."
            )


def _unrelated_samples(results: Results) -> Iterator[str]:
    """Severity scores and imported cohorts must be of samples that the other results are about."""
    known = {model.cohort_id for model in results.models}
    known.update(map(_tested_cohort, results.evaluations))
    for predictions in results.predictions:
        known.update([predictions.cohort_id, predictions.query_id])
    for scores in results.severities:
        own = {scores.cohort_id, scores.query_id}
        if known and "" not in known | own and not known & own and not _relabels(scores, results):
            yield (
                "The severity scores are of other samples than the rest of these results. "
                "Write a report of their own for them."
            )
        known |= own
    for cohort in results.cohorts:
        if known and "" not in known and cohort.cohort_id not in known and not results.is_query(cohort):
            yield (
                f"The cohort file with {listing(cohort.samples, most=2)} is not what these results came from: its "
                "samples, values or labels differ. Leave it out, or run the steps again on it."
            )


def _relabels(scores: SeverityScores, results: Results) -> bool:
    """Whether these are another result's samples under other labels, such as stages, which give them another id."""
    labelled = [
        *(model.sheet["label"] for model in results.models),
        *(predictions.calls["label"] for predictions in results.predictions),
        *(tested.trials.held_out.groupby("sample")["label"].first() for tested in results.evaluations),
    ]
    regrouped = [(labels, scores.samples["group"].reindex(labels.index)) for labels in labelled]
    return any(groups.notna().all() and (groups != labels).any() for labels, groups in regrouped)
