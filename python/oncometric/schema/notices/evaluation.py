"""Notices about a cross-validation, and its verdicts."""

from oncometric.errors import listing
from oncometric.methods import TITLES
from oncometric.schema.notices.base import Notice


class FewerFolds(Notice, code="fewer_folds", level="warning"):
    asked: int
    used: int

    def __str__(self) -> str:
        return f"Folds were reduced from {self.asked} to {self.used}: classes are small."


class SmallerKInFolds(Notice, code="smaller_k_in_folds", level="warning"):
    asked: int

    def __str__(self) -> str:
        return f"k was reduced from {self.asked} to the patients in each fold's largest class."


class Unmeasurable(Notice, code="unmeasurable", level="warning"):
    classes: tuple[str, ...]

    def __str__(self) -> str:
        return f"One patient is all there is of {listing(self.classes)}, so recall is not measurable there."


class UnconvergedFits(Notice, code="unconverged_fits", level="warning"):
    method: str
    fits: int

    def __str__(self) -> str:
        return f"{self.method} stopped short of its optimum in {self.fits} fits."


class ListedGenes(Notice, code="listed_genes", level="warning"):
    def __str__(self) -> str:
        return (
            "These figures hold only if the listed genes were chosen without this cohort. Genes from its own gene "
            "table have seen every held-out label, and flatter. --panel chooses genes inside each fold."
        )


class Guessing(Notice, code="guessing", level="verdict", undermining=True):
    method: str

    def __str__(self) -> str:
        return f"{TITLES[self.method]} did no better than guessing on this cohort."


class Lead(Notice, code="lead", level="verdict"):
    """By how much the mean F1 of a learned metric exceeds a baseline's, with its 95% interval."""

    method: str
    baseline: str
    lead: float
    low: float
    high: float

    def __str__(self) -> str:
        title = TITLES[self.method]
        sign = (self.low > 0) - (self.high < 0)
        figures = f"{self.lead:+.3f} in mean F1 (95% interval {self.low:+.3f} to {self.high:+.3f})"
        if self.baseline == "euclidean":
            outcome = {1: "helped", 0: "did not clearly help", -1: "did not help"}[sign]
            return f"Learning a metric {outcome}: {title} against Euclidean distance, {figures}."
        outcome = {1: "beat", 0: "was level with", -1: "lost to"}[sign]
        return f"{title} {outcome} the best other classifier tried ({TITLES[self.baseline]}), {figures}."
