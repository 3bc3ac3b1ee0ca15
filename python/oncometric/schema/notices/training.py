"""Notices about a labelled cohort, and about what was learned from it."""

from typing import ClassVar

from oncometric.errors import listing
from oncometric.methods import TITLES
from oncometric.schema.notices.base import Notice


class Confounded(Notice, code="confounded", level="warning", lasting=True, undermining=True):
    strength: float

    def __str__(self) -> str:
        return (
            f"Batch and label are confounded (Cramér's V = {self.strength:.2f}). What is learned may be the "
            "batch rather than the disease, and cross-validation cannot tell the two apart."
        )


class ConfoundedClasses(Notice, code="confounded_classes", level="warning", lasting=True, undermining=True):
    classes: tuple[str, ...]
    accepted: bool

    def __str__(self) -> str:
        outcome = (
            "It is called all the same, as --accept-confounding asked."
            if self.accepted
            else "It is never called. Add other classes to its batch, or train with --accept-confounding."
        )
        return (
            f"A class that lies in one batch, which holds no other class, cannot be told from that batch: "
            f"{listing(self.classes)}. {outcome}"
        )


class GroupedReplicates(Notice, code="grouped_replicates", level="warning", private=True):
    """`samples` holds each group's in a run, and `sizes` the lengths of the runs."""

    samples: tuple[str, ...]
    sizes: tuple[int, ...]

    def __str__(self) -> str:
        return (
            f"{len(self.samples):,} samples look like technical replicates of each other, though the sheet does not "
            f"say so. Each group of them counts as one patient. The first of {len(self.sizes):,} is "
            f"{listing(self.samples[: self.sizes[0]])}. Name each sample's patient in the sheet, or check for swaps."
        )


class SuspectLabels(Notice, code="suspect_labels", level="warning", private=True):
    """Most suspect first."""

    samples: tuple[str, ...]
    labels: tuple[str, ...]
    predicted: tuple[str, ...]

    MOST_NAMED: ClassVar[int] = 20

    def __str__(self) -> str:
        cases = [
            f"'{sample}' is labelled '{label}' but looks like '{predicted}'"
            for sample, label, predicted in zip(self.samples, self.labels, self.predicted, strict=True)
        ]
        more = f"; and {len(cases) - self.MOST_NAMED} more" if len(cases) > self.MOST_NAMED else ""
        return f"Check these training labels, the most suspect first: {'; '.join(cases[: self.MOST_NAMED])}{more}."


class HeldOutAccuracy(Notice, code="held_out_accuracy", level="note"):
    right: int
    samples: int

    def __str__(self) -> str:
        return (
            f"Held-out accuracy: {self.right / self.samples:.0%} ({self.right:,} of {self.samples:,} samples), "
            "in the inner folds. 'evaluate' measures it in full."
        )


class NoBetterThanGuessing(Notice, code="no_better_than_guessing", level="warning", lasting=True, undermining=True):
    def __str__(self) -> str:
        return (
            "The model did not beat guessing on its held-out samples, so it calls nothing. "
            "It needs more patients, or classes that differ more in expression."
        )


class OutsideHierarchy(Notice, code="outside_hierarchy", level="note"):
    classes: tuple[str, ...]
    unused: tuple[str, ...]

    def __str__(self) -> str:
        parts = {
            "Classes that the hierarchy leaves out, and that belong to no group": self.classes,
            "Names in the hierarchy that no sample has": self.unused,
        }
        return " ".join(f"{what}: {listing(names)}." for what, names in parts.items() if names)


class ConflictingCopies(Notice, code="conflicting_copies", level="warning", private=True):
    samples: tuple[str, ...]
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"Samples {listing(self.samples)} have identical values but different labels "
            f"({listing(self.labels)}). Check the sheet."
        )


class Unlabelled(Notice, code="unlabelled", level="note"):
    samples: int
    total: int

    def __str__(self) -> str:
        return f"Left out {self.samples} of {self.total} samples for having no label."


class Flat(Notice, code="flat", level="note"):
    samples: int
    total: int

    def __str__(self) -> str:
        return f"Left out {self.samples} of {self.total} samples for having one value throughout."


class Fitted(Notice, code="fitted", level="note"):
    method: str
    samples: int
    classes: int
    converged: bool
    facts: tuple[tuple[str, float], ...]
    weighted_genes: int
    genes: int
    rule: str
    k: int

    def __str__(self) -> str:
        outcome = "converged" if self.converged else "did not converge"
        facts = "".join(f", {name} = {value:.4g}" for name, value in self.facts)
        return (
            f"{TITLES[self.method]} on {self.samples:,} samples in {self.classes} classes: {outcome}{facts}. "
            f"{self.weighted_genes:,} of {self.genes:,} genes have weight. "
            f"Neighbour rule: {self.rule}, k = {self.k}."
        )


class Unconverged(Notice, code="unconverged", level="warning"):
    def __str__(self) -> str:
        return "The solver stopped short of its optimum, so the distances are approximate."


class LoneClasses(Notice, code="lone_classes", level="warning"):
    classes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"One patient is all there is of {listing(self.classes)}. "
            "Such a class cannot be tested, so it may be predicted but is never called."
        )


class FewerInnerFolds(Notice, code="fewer_inner_folds", level="warning"):
    asked: int
    used: int

    def __str__(self) -> str:
        return f"Inner folds were reduced from {self.asked} to {self.used}, the largest class."


class SmallerK(Notice, code="smaller_k", level="warning"):
    asked: int
    used: int

    def __str__(self) -> str:
        return f"k was reduced from {self.asked} to {self.used}, the patients in the largest class."


class LessCoverage(Notice, code="less_coverage", level="warning"):
    asked: float
    promised: float

    def __str__(self) -> str:
        return (
            f"With so few patients, 'candidates' can promise {self.promised:.0%} coverage, "
            f"not the {self.asked:.0%} asked for."
        )


class AbsentGenes(Notice, code="absent_genes", level="warning"):
    genes: tuple[str, ...]
    listed: int

    def __str__(self) -> str:
        return f"The cohort lacks {len(self.genes)} of the {self.listed} listed genes: {listing(self.genes, 20)}."
