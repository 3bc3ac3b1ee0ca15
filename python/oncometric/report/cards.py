"""What goes on a new sample's one-page card. It is for one patient's file, so by default it names no other."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from oncometric.model.model import Model
from oncometric.report import provenance
from oncometric.report.accuracy import CallRecord, Performance
from oncometric.report.checks import Checked, checks_of
from oncometric.report.evidence import DecidingGenes, SimilarPatients
from oncometric.report.outcomes import NewSample
from oncometric.report.results import Results
from oncometric.schema.notices import worded
from oncometric.schema.predictions import Predictions

# What fits a page. The report and the workbook have the rest.
CLASSES = 5
WARNINGS = 4

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


class Source:
    """What the cards of one set of predictions have in common."""

    def __init__(self, predictions: Predictions, results: Results, *, name_patients: bool) -> None:
        model = results.model_of(predictions)
        self.cohort_name = results.name
        self.cohort_id = predictions.cohort_id
        self.n_classes = len(predictions.classes)
        self.n_training = len(model.sheet) if model else 0
        self.patients = SimilarPatients(predictions, model, named=name_patients)
        self.genes = DecidingGenes(predictions, model)
        self.severity = results.severity_of(predictions)
        evaluation = results.evaluation_behind(predictions)
        self.performance = Performance.of_method(evaluation, predictions.method) if evaluation else None
        self.call_records = _call_records(self.performance, model) if self.performance and model else {}

        notices = [*predictions.notices, *(model.notices if model else ())]
        self.warnings = worded((notice for notice in notices if not notice.private), "warning")[:WARNINGS]
        self.more_warnings = len(worded(notices, "warning")) - len(self.warnings)


def _call_records(performance: Performance, model: Model) -> dict[str, CallRecord | None]:
    groups = zip(model.hierarchy.groups, model.hierarchy.members[len(model.classes) :], strict=True)
    of_groups = {name: performance.group_record(name, list(model.classes[members])) for name, members in groups}
    return of_groups | performance.call_records


@dataclass(frozen=True)
class Card:
    sample: NewSample
    source: Source

    @cached_property
    def probabilities(self) -> list[tuple[str, float]]:
        predictions = self.sample.leading.source
        shares = predictions.probabilities[predictions.calls.index.get_loc(self.sample.name)].tolist()
        return sorted(zip(predictions.classes, shares, strict=True), key=lambda pair: -pair[1])[:CLASSES]

    @property
    def route(self) -> list[str]:
        return provenance.route(self.sample.leading.source, [self.sample.name])

    @property
    def checks(self) -> list[Checked]:
        return checks_of(self.sample.leading)

    @property
    def call_record(self) -> CallRecord | None:
        """How calls of this sample's class or group fared in cross-validation."""
        return self.source.call_records.get(self.sample.call)

    @property
    def severity(self) -> dict[str, float | str] | None:
        scores = self.source.severity
        return scores.samples.loc[self.sample.name].to_dict() if scores else None


def cards(samples: list[NewSample], results: Results, *, name_patients: bool) -> Iterator[Card]:
    sources = {one: Source(one, results, name_patients=name_patients) for one in results.predictions}
    for sample in samples:
        yield Card(sample, sources[sample.leading.source])


def file_names(samples: Sequence[str]) -> dict[str, str]:
    """The id itself where every disk can hold it apart from the others; else its safe part and a digest."""
    spellings = Counter(sample.lower() for sample in samples)
    names = {}
    for sample in samples:
        safe = re.sub(r"[^A-Za-z0-9_-]+", "_", sample).strip("_-")[:80] or "sample"
        if safe != sample or spellings[sample.lower()] > 1 or _WINDOWS_DEVICE.fullmatch(sample):
            safe += f"+{sha256(sample.encode()).hexdigest()[:12]}"
        names[sample] = f"{safe}.html"
    return names
