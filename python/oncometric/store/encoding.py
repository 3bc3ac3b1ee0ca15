"""Declared types as nested arrays, tables, numbers and text, which `.h5ad` holds without a pickle."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar

import msgspec
import numpy as np
import pandas as pd

from oncometric.schema.notices import BY_CODE, Notice

T = TypeVar("T")
Tree = dict[str, Any]

# HDF5 has no form for None, for a tuple, or for a key with a slash, so these go as JSON in a group of one item.
_JSON = "json"
_ITEMS = "items"


def encode(value: Any) -> Any:
    if isinstance(value, pd.Index):
        return value.to_numpy(dtype=object)
    if isinstance(value, list):
        return {_ITEMS: {str(place): encode(item) for place, item in enumerate(value)}}
    if value is None or isinstance(value, tuple | dict):
        return {_JSON: json.dumps(value, default=_as_json)}
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        return {field.name: encode(getattr(value, field.name)) for field in fields(value)}
    return value


def decode(tree: Tree, declared: type[T]) -> T:
    """Raises `msgspec.ValidationError` if a field is missing, or is not of its declared type."""
    return msgspec.convert(unpacked(tree), declared, dec_hook=_from_stored)


def unpacked(value: Any) -> Any:
    """A stored tree in Python's own types, arrays and tables."""
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, Mapping):
        return value
    if value.keys() == {_JSON}:
        return json.loads(value[_JSON])
    if value.keys() == {_ITEMS}:
        return [unpacked(value[_ITEMS][str(place)]) for place in range(len(value[_ITEMS]))]
    return {name: unpacked(item) for name, item in value.items()}


def _as_json(value: Any) -> Any:
    if isinstance(value, Notice):
        return {"code": value.code, **vars(value)}
    return value.item()


def _from_stored(declared: type, value: Any) -> Any:
    if declared is Notice:
        if value.get("code") not in BY_CODE:
            raise ValueError("Unknown notice")
        return msgspec.convert(value, BY_CODE[value["code"]])
    return pd.Index(value, dtype=object) if declared is pd.Index else value
