"""Notices about the scale of the values, and the genes that were kept."""

from oncometric.errors import listing
from oncometric.schema.notices.base import Notice

_SCALES = {
    "counts": ("counts", "taken to log2 counts per million"),
    "linear": ("linear values such as TPM or intensities", "taken to a log2 with an offset"),
    "log": ("log values", "left as they are"),
    "ct": ("qPCR Ct values", "taken from 40, so that higher means more"),
}
_NORMALIZATIONS = {"none": "", "zscore": ", then z-scores", "rank": ", then ranks within each sample"}


class ApparentScale(Notice, code="apparent_scale", level="note"):
    scale: str

    def __str__(self) -> str:
        return f"Scale: looks like {_SCALES[self.scale][0]}."


class Preprocessed(Notice, code="preprocessed", level="note"):
    scale: str
    normalize: str
    kept: int
    genes: int

    def __str__(self) -> str:
        values, treatment = _SCALES[self.scale]
        return (
            f"Scale: {values}, {treatment}{_NORMALIZATIONS[self.normalize]}. "
            f"Kept {self.kept:,} of {self.genes:,} genes."
        )


class MostlyMissing(Notice, code="mostly_missing", level="warning"):
    """`examples` are the first few of the genes."""

    genes: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        rest = f" and {self.genes - len(self.examples):,} more" if self.genes > len(self.examples) else ""
        return (
            f"Genes dropped for lacking values in too many samples: {listing(self.examples, len(self.examples))}{rest}."
        )


class OtherUnits(Notice, code="other_units", level="warning"):
    units: str
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples came as {self.units}, unlike the training samples, "
            "and were converted to the training scale."
        )


class ReferenceGenes(Notice, code="reference_genes", level="note"):
    genes: tuple[str, ...]

    def __str__(self) -> str:
        return f"The panel includes {listing(self.genes, len(self.genes))}, by which it measures a library's depth."
