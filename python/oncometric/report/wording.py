"""The words and number formats that the pages, the workbook and the MultiQC files share."""

import math
from typing import NamedTuple

from oncometric.schema.statuses import Status

RESEARCH_USE = "For research use only. Not for use in diagnosis or in decisions on treatment."
RANKED = "Values were replaced by their ranks within each sample (--normalize rank)."
DISPUTED = "Two methods called this sample as different classes, so at least one of them is wrong."
TOP_GENES_FLATTER = (
    "These genes were ranked with every label in view, so cutting the cohort to them and evaluating again flatters. "
    "For an honest figure on a small panel, use 'evaluate --panel'."
)
ABSENT = "–"


class Wording(NamedTuple):
    title: str
    meaning: str


# From the most that can be said of a sample to the least.
STATUSES = {
    Status.CALLED: Wording("Called", "One class is probable enough, and every check passed."),
    Status.CALLED_GROUP: Wording("Group only", "A group of classes is probable enough, but no single class in it."),
    Status.MIXED: Wording("Mixed", "The sample looks like a mixture, and neither part can be called."),
    Status.AMBIGUOUS: Wording("Ambiguous", "The sample could be compared with the classes, but no call would be safe."),
    Status.OUTSIDE_REFERENCE: Wording(
        "Outside the reference",
        "The sample is unlike those that the model learned from. It may be another disease or tissue, "
        "or come from another platform.",
    ),
    Status.FAILED_QC: Wording("Failed QC", "The data are too incomplete or too flat to judge."),
}


def percent(share: float, digits: int = 0) -> str:
    """Rounding never turns nearly all into all, or a few into none."""
    if math.isnan(share):
        return ABSENT
    return f"{share:.0%}" if round(share, 9) in (0, 1) else chance(share, digits)


def chance(probability: float, digits: int = 0) -> str:
    """A probability, which is never shown as certain."""
    if math.isnan(probability):
        return ABSENT
    step = 10.0 ** -(digits + 2)
    if probability > 1 - step:
        return f">{1 - step:.{digits}%}"
    return f"<{step:.{digits}%}" if probability < step else f"{probability:.{digits}%}"


def number(value: float, digits: int = 2, sign: str = "") -> str:
    return ABSENT if math.isnan(value) else f"{value:{sign}z,.{digits}f}".replace("-", "−")


def told_apart(value: float, limit: float) -> tuple[str, str]:
    """A value and its limit, with enough digits to show which is the larger."""
    digits = next((digits for digits in range(2, 7) if number(value, digits) != number(limit, digits)), 2)
    return number(value, digits), number(limit, digits)


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else number(value, 3)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shorten(text: str, most: int) -> str:
    """Cut from the middle, since long names often differ only at their ends."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 + 1 - most :]}"


def sentence(text: str) -> str:
    return text if not text or text.endswith(".") else f"{text}."
