"""Notices about other sites. They give counts and no ids, since every sample's card shows them."""

from oncometric.errors import listing
from oncometric.schema.notices.base import Notice


class Refitted(Notice, code="refitted", level="warning", lasting=True):
    shared: int
    genes: int
    samples: int
    all_samples: int
    accuracy_before: float
    accuracy: float

    def __str__(self) -> str:
        some = f", and {self.samples:,} of its {self.all_samples:,} samples" if self.samples < self.all_samples else ""
        return (
            f"The query has {self.shared:,} of the model's {self.genes:,} genes, so the model was refitted on "
            f"those{some}. Held-out accuracy is {self.accuracy:.0%}, against {self.accuracy_before:.0%} on all genes."
        )


class RefittedPanel(Notice, code="refitted_panel", level="warning", lasting=True):
    def __str__(self) -> str:
        return "The panel's genes were chosen with every label, so the refit's held-out accuracy flatters it."


class TooFewSharedGenes(Notice, code="too_few_shared_genes", level="warning"):
    shared: int
    genes: int

    def __str__(self) -> str:
        return (
            f"The query has {self.shared:,} of the model's {self.genes:,} genes, and those hardly tell the classes "
            "apart. Measure more of the genes at the top of the model's gene table."
        )


class AdaptedLacksGenes(Notice, code="adapted_lacks_genes", level="warning"):
    shared: int
    genes: int

    def __str__(self) -> str:
        return (
            f"The query has {self.shared:,} of the {self.genes:,} genes on which the model was adapted. "
            "Adapt the original model on samples that were measured as these were."
        )


class NotTheAdaptedSite(Notice, code="not_the_adapted_site", level="warning"):
    def __str__(self) -> str:
        return (
            "This model was adapted to one site, and most of these samples are unlike that site's. "
            "Samples from the site that it was trained at need the original model."
        )


class ByMarkers(Notice, code="by_markers", level="note"):
    shared: int
    genes: int

    def __str__(self) -> str:
        return (
            f"The samples were called by the marker metric, on {self.shared:,} of the model's {self.genes:,} genes. "
            "It does not look for mixtures, and its probabilities allow for an unknown site."
        )


class NoBaseline(Notice, code="no_baseline", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples do not share the training samples' pattern of high and low genes, "
            "as when either holds log ratios or z-scores. One such sample says nothing. Run `oncometric adapt` on a "
            "set of them."
        )


class AdaptedToSite(Notice, code="adapted_to_site", level="note", lasting=True):
    samples: int
    labelled: int
    shared: int
    genes: int
    scale: str
    slope: float
    agreement: float

    def __str__(self) -> str:
        return (
            f"The model was adapted to a site on {self.samples:,} of its samples, {self.labelled:,} of them labelled, "
            f"and on {self.shared:,} of {self.genes:,} genes. The site's values were read as {self.scale}. Each gene "
            f"got an offset and a slope, whose median is {self.slope:.2f}. The site's markers agree with the "
            f"training cohort's by {self.agreement:.2f} out of 1, where another disease gives about 0."
        )


class EstimatedMix(Notice, code="estimated_mix", level="note", lasting=True):
    """Each share is a class with its estimate, and the bounds of that."""

    shares: tuple[tuple[str, float, float, float], ...]

    def __str__(self) -> str:
        parts = (f"{name} {share:.0%} ({low:.0%} to {high:.0%})" for name, share, low, high in self.shares)
        return (
            f"The site's samples were estimated to be {', '.join(parts)}. "
            "If you know that to be wrong, adapt again with labels for some of them."
        )


class WeakAgreement(Notice, code="weak_agreement", level="warning", lasting=True):
    def __str__(self) -> str:
        return (
            "The markers vary at this site only a little as they do in training. The site's samples may be nearly all "
            "of one class, or of another disease. Check the adapted model on samples of known class before you use it."
        )


class LocalAccuracy(Notice, code="local_accuracy", level="note", lasting=True):
    right: int
    samples: int

    def __str__(self) -> str:
        return f"Held out of the refit in turn, {self.right} of the site's {self.samples} labelled samples were right."


class LeftOutOfAdapting(Notice, code="left_out_of_adapting", level="warning", lasting=True):
    empty: int
    unknown: int
    labels: tuple[str, ...]

    def __str__(self) -> str:
        reasons = [f"{self.empty} that are flat or mostly empty"] if self.empty else []
        if self.unknown:
            reasons.append(f"{self.unknown} of a class that the model does not know ({listing(self.labels)})")
        return f"Of the site's samples, these were left out: {', and '.join(reasons)}."


class LocalAnchors(Notice, code="local_anchors", level="note", lasting=True):
    local: bool

    def __str__(self) -> str:
        if self.local:
            return "The scale's 0 and 1 are the site's own controls."
        return (
            "The scale's 0 and 1 are the training controls, as the site was estimated to show them. "
            "Scores compare better within the site than with it. Label three controls of each kind to anchor it there."
        )


class Exported(Notice, code="exported", level="warning"):
    def __str__(self) -> str:
        return (
            "An exported model holds no profile or id, but it is not anonymous: "
            "someone who has a patient's profile can tell whether that patient was in training."
        )


class StudiesJoined(Notice, code="studies_joined", level="note", lasting=True):
    studies: int
    anchor: str

    def __str__(self) -> str:
        return (
            f"The {self.studies} training studies were brought to the scale of {self.anchor}, which is the model's own "
            "site. Classify a sample that was measured otherwise with --site other, or adapt the model."
        )
