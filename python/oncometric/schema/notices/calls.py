"""Notices about a query as a whole. They give counts and no ids, since every sample's card shows them."""

from oncometric.schema.notices.base import Notice


class Centred(Notice, code="centred", level="warning"):
    def __str__(self) -> str:
        return (
            "The new samples were centred on their own mean (--correction centre). Each result depends on "
            "the others, and holds only if their mix of classes is like the training cohort's."
        )


class Shifted(Notice, code="shifted", level="warning"):
    def __str__(self) -> str:
        return (
            "The new samples are shifted from the training cohort, as by another batch or platform. "
            "Consider training with --normalize rank, or classifying with --correction centre."
        )


class Converted(Notice, code="converted", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples came in other units than the training samples, such as logged "
            "or unlogged, and were converted to the training scale."
        )


class OffScale(Notice, code="off_scale", level="warning"):
    samples: int
    total: int

    def __str__(self) -> str:
        return (
            f"{self.samples} of {self.total} samples are not on the training scale, and no conversion fitted. "
            "Check their units."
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
        return f"{self.samples} of {self.total} samples were in the training cohort, so their calls test nothing."
