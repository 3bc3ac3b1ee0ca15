"""What an import understood, what it doubts, and what stops it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from oncometric.errors import InputError
from oncometric.schema.notices import Notice
from oncometric.schema.notices.files import FileNote, FileWarning


@dataclass
class Account:
    """Notes and warnings are stored with the cohort, so only problems may name a file."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    coded: list[Notice] = field(default_factory=list)  # What later steps act on.
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """Keep the block's problems for `settle`, so that one run reports them all."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def notices(self) -> list[Notice]:
        return [*map(FileNote, self.notes), *map(FileWarning, self.warnings), *self.coded]

    def settle(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
