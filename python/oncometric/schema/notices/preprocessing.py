"""Notices about the scale of the values, and the genes that were kept."""

from oncometric.schema.notices.base import Notice

_SCALES = {
    "counts": ("counts", "taken to log2 counts per million"),
    "linear": ("linear values such as TPM or intensities", "taken to a log2 with an offset"),
    "log": ("log values", "left as they are"),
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
