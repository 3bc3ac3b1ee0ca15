"""Replacing a cohort's ids as it comes in, so that no later step can give one away."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.cohort import ROLES, named_columns
from oncometric.schema.cohort import Cohort
from oncometric.schema.identity import content_id
from oncometric.schema.notices import announce
from oncometric.schema.notices.files import Pseudonymized
from oncometric.stats.folds import canonical_order, codes

KEY_COLUMNS = ("pseudonym", "sample", "patient_pseudonym", "patient")
_ID_COLUMN = re.compile(r"(?i)(sample|patient|case|subject|donor)([ ._-]?(id|name|barcode))?(_original)?")
# A column holds ids if this share of its cells do. Among numbered samples, a few cells can do so by chance.
_MOSTLY = 0.9
# Ids that are also ordinary values: a stage such as T1, an age, a year.
_ORDINARY = re.compile(r".{1,3}|\d{4}")
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 8  # Of one id. A TCGA barcode has seven.


def pseudonymize(cohort: Cohort, keep: Sequence[str], *, joins_a_model: bool = False) -> tuple[Cohort, pd.DataFrame]:
    """The cohort under pseudonyms, with only its roles and the columns to `keep`; and the key.

    Pseudonyms follow from the values, so every command gives a cohort the same ones. Samples that may join a
    model get a mark of their own, so that none takes the name of a training sample.
    """
    values = cohort.rows(slice(None))
    order = canonical_order(values)  # The order of the input would undo the pseudonyms.
    ids = cohort.samples.to_numpy(dtype=object)[order]
    patient_ids = cohort.patients[order]
    mark = f"{content_id(np.sort(np.nansum(values, axis=1)))[:4]}-" if joins_a_model else ""
    samples = _numbered(f"{mark}sample", np.arange(len(order)))
    patients = _numbered(f"{mark}patient", codes(patient_ids))
    pseudonyms = dict(zip([*patient_ids, *ids], [*patients, *samples], strict=True))

    roles = [role for role in ROLES if role in cohort.sheet]
    kept = cohort.sheet[named_columns(cohort.sheet, [*roles, *keep])].iloc[order]
    sheet = kept.set_axis(pd.Index(samples, dtype=object)).copy()
    for name, cells in kept.drop(columns="label", errors="ignore").items():
        if name == "patient":
            sheet[name] = patients
        elif _quotes(cells, ids):
            sheet[name] = samples
        elif _quotes(cells, patient_ids) or _ID_COLUMN.fullmatch(name):
            sheet[name] = samples if name.lower().startswith("sample") else patients
        else:
            sheet[name] = [_with_pseudonyms(cell, pseudonyms) for cell in cells]

    # The readers' notices quote the files, so they go too.
    notices = announce([Pseudonymized(cohort.sheet.shape[1] - sheet.shape[1])])
    renamed = Cohort(values[order], sheet, cohort.genes, replace(cohort.origin, pseudonymized=True), notices)
    return renamed, pd.DataFrame(dict(zip(KEY_COLUMNS, (samples, ids, patients, patient_ids), strict=True)))


def _numbered(stem: str, numbers: np.ndarray) -> np.ndarray:
    return np.array([f"{stem}-{number + 1}" for number in numbers], dtype=object)


def _with_pseudonyms(cell: str, pseudonyms: Mapping[str, str]) -> str:
    """A note or a matched sample may name anyone of the cohort. The longest id is replaced first."""
    words = list(_WORD.finditer(cell))
    for place, first in enumerate(words):
        for last in reversed(words[place : place + _MOST_WORDS]):
            name = cell[first.start() : last.end()]
            if name in pseudonyms and not _ORDINARY.fullmatch(name):
                return cell[: first.start()] + pseudonyms[name] + _with_pseudonyms(cell[last.end() :], pseudonyms)
    return cell


def _quotes(cells: pd.Series, ids: np.ndarray) -> bool:
    """Whether each sample's cell holds its id, whole or as part of a file's name."""
    quoted = [name in cell for cell, name in zip(cells, ids, strict=True) if cell]
    return bool(quoted) and bool(np.mean(quoted) > _MOSTLY)
