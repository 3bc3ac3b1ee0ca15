"""Notices about a severity scale, and the groups on it."""

from oncometric.errors import listing
from oncometric.schema.notices.base import Notice


class ControlsOverlap(Notice, code="controls_overlap", level="warning", lasting=True):
    negative: str
    positive: str

    def __str__(self) -> str:
        return (
            f"The held-out controls do not separate: '{self.positive}' does not score clearly above "
            f"'{self.negative}'. There is no anchored score, and the order of the groups may be chance."
        )


class FewerControlFolds(Notice, code="fewer_control_folds", level="warning"):
    asked: int
    used: int

    def __str__(self) -> str:
        return f"The controls' folds were reduced from {self.asked} to {self.used}."


class GroupsAstray(Notice, code="groups_astray", level="warning"):
    groups: tuple[str, ...]

    def __str__(self) -> str:
        return f"Most samples of {listing(self.groups)} resemble neither control, and have no anchored score."
