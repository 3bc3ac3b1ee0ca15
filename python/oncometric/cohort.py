"""The sample sheet's columns, as a cohort holds them."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncometric.errors import InputError, listing

ROLES = ("label", "patient", "batch")
_PUNCTUATION = re.compile(r"[\W_]+")
# GEOquery ends its columns in `:ch1`, and trials' tables have `USUBJID`.
_PATIENT_ID = re.compile(
    "(bcr|cases?)?(patient|donor|subject|participant|individual)(submitter)?(id|barcode|uuid|no|number|code)?(ch1)?"
    "|cases?(submitter)?(id|barcode|no|number)(ch1)?|u?subjid"
)


def storable(name: str) -> str:
    """A column name that an `.h5ad` file can hold. HDF5 reads '/' and '.' as paths."""
    return {"_index": "index", ".": "_", "": "unnamed"}.get(name, name.replace("/", "_"))


def find_column(columns: Iterable[str], name: str) -> str | None:
    """The column of this name, or else of this name in another letter case."""
    wanted = storable(name.strip())
    alike = [found for found in columns if str(found).casefold() == wanted.casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def bare(name: str) -> str:
    """A column's name without case or punctuation: `Sample ID` is `sample_id`."""
    return _PUNCTUATION.sub("", name).casefold()


def is_patient_id(name: str) -> bool:
    return _PATIENT_ID.fullmatch(bare(name)) is not None


def no_such_column(columns: Iterable[str], name: str) -> str:
    known = listing(columns, most=200)
    advice = f"Choose from {known}." if known else "Give a sample sheet with --samples."
    return f"The samples have no column '{name}'. {advice}"


def named_columns(sheet: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """The columns of these names, in any letter case, each once."""
    found = {name: find_column(sheet.columns, name) for name in names}
    if missing := [name for name, column in found.items() if column is None]:
        raise InputError(*(no_such_column(sheet.columns, name) for name in missing))
    return list(dict.fromkeys(map(str, found.values())))


def column(sheet: pd.DataFrame, name: str) -> NDArray[np.str_]:
    (found,) = named_columns(sheet, [name])
    return sheet[found].to_numpy(dtype=str)
