"""What every notice is: a code with fields, which `str` puts into words."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, dataclass_transform

Level = Literal["note", "warning", "verdict"]

BY_CODE: dict[str, type["Notice"]] = {}

log = logging.getLogger("oncometric")


@dataclass_transform(frozen_default=True)
class Notice:
    """Something to tell the user. Code decides by a notice's type and fields, never by its words.

    A subclass names its stored `code` and its `level`, and may set:

    lasting : it holds for every later result of the model, and is repeated there
    private : it may name samples, so no card shows it
    undermining : it puts every figure in doubt, and is said first
    """

    code: ClassVar[str]
    level: ClassVar[Level]
    lasting: ClassVar[bool] = False
    private: ClassVar[bool] = False
    undermining: ClassVar[bool] = False

    def __init_subclass__(cls, *, code: str, level: Level, **traits: Any) -> None:
        cls.code = code
        cls.level = level
        for trait, value in traits.items():
            setattr(cls, trait, value)
        BY_CODE[code] = dataclass(frozen=True)(cls)


def worded(notices: Iterable[Notice], level: Level) -> list[str]:
    """The texts of one level, each once, with those that undermine the rest first."""
    chosen = [notice for notice in notices if notice.level == level]
    chosen.sort(key=lambda notice: not notice.undermining)
    return list(dict.fromkeys(map(str, chosen)))


def announce(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Log the notes and warnings, and pass them all on to be stored."""
    notices = tuple(notices)
    for text in worded(notices, "note"):
        log.info("%s", text)
    for text in worded(notices, "warning"):
        log.warning("Warning: %s", text)
    return notices
