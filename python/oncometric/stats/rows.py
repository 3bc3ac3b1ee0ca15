"""Named tuples of arrays, perhaps nested, that all have a row for each sample."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from oncometric.stats.arrays import Mask

T = TypeVar("T")


def take_rows(table: T, rows: Mask) -> T:
    return _each_array(lambda array: array[rows], table)


def join_rows(tables: Sequence[T]) -> T:
    return _each_array(lambda *arrays: np.concatenate(arrays), *tables)


def put_rows(table: T, rows: Mask, new: T) -> T:
    """The table with these rows replaced by the new ones. The original is left as it is."""

    def put(array: np.ndarray, values: np.ndarray) -> np.ndarray:
        array = array.copy()
        array[rows] = values
        return array

    return _each_array(put, table, new) if rows.any() else table


def _each_array(function: Any, *tables: Any) -> Any:
    if isinstance(tables[0], tuple):
        return type(tables[0])(*(_each_array(function, *fields) for fields in zip(*tables, strict=True)))
    return function(*tables)
