"""What can become of a sample."""

from enum import StrEnum


class Status(StrEnum):
    """The first that applies wins."""

    FAILED_QC = "failed_qc"
    OUTSIDE_REFERENCE = "outside_reference"
    MIXED = "mixed"
    CALLED = "called"
    CALLED_GROUP = "called_group"
    AMBIGUOUS = "ambiguous"
