"""Notices about the files that were read."""

from oncometric.schema.notices.base import Notice


class FileNote(Notice, code="file_note", level="note", private=True):
    """What a reader understood, or what a file of format 1 noted. It may quote any text of the file."""

    text: str

    def __str__(self) -> str:
        return self.text


class FileWarning(Notice, code="file_warning", level="warning", private=True):
    """What a reader doubts, or what a file of format 1 warned of. It may quote any text of the file."""

    text: str

    def __str__(self) -> str:
        return self.text


class Pseudonymized(Notice, code="pseudonymized", level="note"):
    dropped_columns: int

    def __str__(self) -> str:
        dropped = f" Columns of the sheet left out, since --keep does not name them: {self.dropped_columns}."
        replaced = "The ids of the samples and their patients were replaced with pseudonyms."
        return replaced + dropped if self.dropped_columns else replaced


class Upgraded(Notice, code="upgraded", level="warning", lasting=True):
    from_format: int

    def __str__(self) -> str:
        return (
            f"The model was stored in format {self.from_format}, and its checks were fitted anew from the profiles "
            "that it holds. Its metric is unchanged, but statuses and probabilities may differ from those it gave "
            "before. 'classify --save-model FILE' keeps the upgraded model."
        )
