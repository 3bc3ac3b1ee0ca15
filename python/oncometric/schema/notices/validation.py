"""Notices about calls that were checked against known labels, or against another model's."""

from oncometric.errors import listing
from oncometric.schema.notices.base import Notice


class Validated(Notice, code="validated", level="note"):
    samples: int
    right: int
    called: int
    called_right: int

    def __str__(self) -> str:
        return (
            f"Against the query's labels, {self.right} of {self.samples} predictions are right, "
            f"and {self.called_right} of {self.called} calls."
        )


class UnknownLabels(Notice, code="unknown_labels", level="warning", private=True):
    labels: tuple[str, ...]
    samples: int
    called: int

    def __str__(self) -> str:
        return (
            f"The model has no class {listing(self.labels)}. The {self.samples} samples with such a label are left out "
            f"of the validation, and {self.called} of them were called as another class. "
            "Check the spelling, and that each is a class and not a group."
        )


class NotScored(Notice, code="not_scored", level="warning"):
    samples: int

    def __str__(self) -> str:
        return (
            "Labelled samples left out of the scores, since a model was trained on them or on their patients: "
            f"{self.samples}. Test a model on new patients, or with 'evaluate'."
        )


class MayScoreItsOwn(Notice, code="may_score_its_own", level="warning"):
    def __str__(self) -> str:
        return (
            "An exported model cannot recognise the samples that it was trained or adapted on. "
            "If the query holds any, the scores flatter it."
        )


class TwoQueries(Notice, code="two_queries", level="warning"):
    def __str__(self) -> str:
        return (
            "The two sets of calls are of queries that differ in their samples, values or labels. They were paired by "
            "sample id alone, so check that an id means the same specimen in both."
        )


class ChangedCalls(Notice, code="changed_calls", level="note"):
    changed: int
    samples: int

    def __str__(self) -> str:
        return f"The call differs for {self.changed} of {self.samples} samples."


class UnpairedSamples(Notice, code="unpaired_samples", level="warning"):
    samples: int

    def __str__(self) -> str:
        return f"{self.samples} samples are in only one of the two sets of calls, and were left out."


class PairedVerdict(Notice, code="paired_verdict", level="note"):
    """On the labelled samples: how many only the second model predicts rightly, and how many only the first."""

    gained: int
    lost: int
    p_value: float
    wrong_calls_before: int
    wrong_calls_after: int

    def __str__(self) -> str:
        outcome = "is not clearly better or worse"
        if self.p_value < 0.05:
            outcome = "is better" if self.gained > self.lost else "is worse"
        return (
            f"The second model {outcome}: it is right on {self.gained} samples that the first missed, and wrong on "
            f"{self.lost} that the first got (p = {self.p_value:.3g}). "
            f"Wrong calls went from {self.wrong_calls_before} to {self.wrong_calls_after}."
        )
