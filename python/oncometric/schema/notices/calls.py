"""Notices about a query as a whole. They give counts and no ids, since every sample's card shows them."""

from oncometric.schema.notices.base import Notice


class Centred(Notice, code="centred", level="warning"):
    def __str__(self) -> str:
        return (
            "The site's effect was estimated from the new samples themselves (--correction centre), so each result "
            "depends on the others. To call later samples one at a time, keep that estimate with --save-model."
        )


class Shifted(Notice, code="shifted", level="warning"):
    def __str__(self) -> str:
        return (
            "The new samples are all shifted from the training cohort in the same way. They may have a disease that "
            "the model does not know, or come from another tissue, lab or platform. Only if you know that it is the "
            "lab or platform, classify them with --site other, or adapt the model."
        )


class OffScale(Notice, code="off_scale", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples are not on the training scale, and no conversion fitted. "
            "Check their units. If they come from another lab or platform, use --site other or adapt the model."
        )


class FailedQuality(Notice, code="failed_quality", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return f"{self.samples} of {self.total} samples failed quality control, and have no call."


class SelfMatches(Notice, code="self_matches", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples are training samples, or reruns of them, and test nothing. "
            "Each is called only if a fit that left it out confirmed its label."
        )


class KnownPatients(Notice, code="known_patients", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return f"{self.samples} of {self.total} samples have no call because their patient is in the training cohort."
