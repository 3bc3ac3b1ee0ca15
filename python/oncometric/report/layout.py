"""Where a report's files go, and which of the files already there are an earlier report's."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from oncometric.errors import InputError

# What every release has written into each kind of file. A spreadsheet program that saves the workbook changes its
# date, and the user's edits then make it theirs.
_PAGE_MARK = b'<meta name="generator" content="oncometric">'
_MULTIQC_MARK = b'"parent_id": "oncometric"'
_WORKBOOK_MARKS = {
    "docProps/core.xml": b">2000-01-01T00:00:00Z</dcterms:modified>",
    "xl/worksheets/sheet1.xml": b"<is><t>oncometric ",
}
_MARKED_WITHIN = 4096  # Bytes.


@dataclass(frozen=True)
class Layout:
    """The user names the `page` alone. The other files take their names from it."""

    page: Path

    def __post_init__(self) -> None:
        if self.page.suffix.lower() == ".xlsx":
            raise InputError(f"--output names the page, such as {self.page.stem}.html. The workbook goes beside it.")

    @property
    def workbook(self) -> Path:
        return self.page.with_suffix(".xlsx")

    @property
    def cards(self) -> Path:
        return self.page.with_name(f"{self.page.stem}_cards")

    @property
    def multiqc(self) -> Path:
        return self.page.with_name(f"{self.page.stem}_multiqc")

    def earlier_parts(self) -> list[Path]:
        """What an earlier report of this name left beside it, which must not pass for the next one's."""
        candidates = [*self.cards.glob("*.html"), *self.multiqc.glob("oncometric_*_mqc.json")]
        return [path for path in candidates if _is_ours(path)]

    def refuse_to_replace_others(self, parts: Iterable[Path]) -> None:
        for path in parts:
            if (path.exists() or path.is_symlink()) and not _is_ours(path):
                raise InputError(
                    f"The report {self.page.name} would replace {path}, which oncometric did not write, or which has "
                    "been edited since. Give --output another name, or move that file."
                )


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix != ".xlsx":
        with path.open("rb") as file:
            return (_PAGE_MARK if path.suffix == ".html" else _MULTIQC_MARK) in file.read(_MARKED_WITHIN)
    try:
        with ZipFile(path) as book:
            return all(mark in book.open(part).read(_MARKED_WITHIN) for part, mark in _WORKBOOK_MARKS.items())
    except (BadZipFile, KeyError):
        return False
