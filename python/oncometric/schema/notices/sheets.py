"""Notices about the columns of a sample sheet."""

from oncometric.schema.notices.base import Notice


class ColumnFollowsLabel(Notice, code="column_follows_label", level="warning", lasting=True, undermining=True):
    """A column such as `plate` or `study`, which no option names as the batch, is confounded with the label."""

    column: str
    strength: float

    def __str__(self) -> str:
        return (
            f"The column '{self.column}' and the label are confounded (Cramér's V = {self.strength:.2f}). What is "
            f"learned may be the {self.column} rather than the disease, and cross-validation cannot tell the two apart."
        )
