"""How an option is declared and checked."""

import csv
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from oncometric.errors import InputError

# For each kind of option, the types that it can be made from, and its name in a message.
_KINDS: dict[type, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str | Real, "text"),
    Path: (str | PathLike, "a file's path"),
}


class Spec(NamedTuple):
    """What the fronts need to know of an option. One whose default is a tuple takes a list."""

    help: str
    kind: type
    choices: tuple[str, ...]
    minimum: float | None
    maximum: float | None

    def fault(self, value: Any) -> str | None:
        accepted, description = _KINDS[self.kind]
        if not isinstance(value, accepted):
            return f"must be {description}"
        if self.choices and value not in self.choices:
            return f"must be one of {', '.join(self.choices)}"
        if self.minimum is not None and not value >= self.minimum:
            return f"must be at least {self.minimum}"
        if self.maximum is not None and not value <= self.maximum:
            return f"must be at most {self.maximum}"
        return None

    def items(self, given: Any) -> list[Any]:
        """The items of a list, which may come as one item, or typed with commas between them, and quoted if need be."""
        if isinstance(given, str) and self.kind is not Path:
            items: list[Any] = [item.strip() for row in csv.reader([given], skipinitialspace=True) for item in row]
            items = list(filter(None, items))
        else:
            items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        with suppress(ValueError):  # `fault` names what is no number.
            return [int(item) if self.kind is int and isinstance(item, str) else item for item in items]
        return items


def option(
    default: Any,
    help: str,
    *,
    kind: type | None = None,
    choices: Iterable[str] = (),
    minimum: float | None = None,
    maximum: float | None = None,
) -> Any:
    """Declare a field of an `Options` class. Its kind is that of its default, else text."""
    kind = kind or (type(default) if isinstance(default, int | float) else str)
    return field(default=default, metadata={"spec": Spec(help, kind, tuple(choices), minimum, maximum)})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of options that checks its own values, and holds each as its declared kind. None is the default."""

    def __post_init__(self) -> None:
        problems = []
        for declared in fields(self):
            spec: Spec = declared.metadata["spec"]
            given = getattr(self, declared.name)
            settled = declared.default
            if given is not None:
                is_list = isinstance(declared.default, tuple)
                values = spec.items(given) if is_list else [given]
                faults = [(fault, value) for value in values if (fault := spec.fault(value))]
                problems += [f"{flag(declared.name)} {fault}, not {value!r}." for fault, value in faults]
                if not faults:
                    settled = tuple(dict.fromkeys(map(spec.kind, values))) if is_list else spec.kind(given)
            object.__setattr__(self, declared.name, settled)
        if problems:
            raise InputError(*problems)

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """Build this group from those of `values` that belong to it."""
        return cls(**{option.name: values[option.name] for option in fields(cls) if option.name in values})
