"""What Python's users hold, as a cohort."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, check_consistent_length

from oncometric import store
from oncometric.readers.roles import text_sheet
from oncometric.readers.vocabulary import is_unanswered
from oncometric.schema.cohort import Cohort, Origin

Samples: TypeAlias = ArrayLike | pd.DataFrame | AnnData


def has_gene_names(X: Samples) -> bool:
    return isinstance(X, AnnData) or (isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex))


def as_cohort(X: Samples, estimator: Any = None, **roles: ArrayLike | None) -> Cohort:
    """An array's genes are named by their places. `roles` are columns of the sheet, such as `label`."""
    if isinstance(X, AnnData):
        cohort = store.as_cohort(X)
        values = cohort.values if issparse(cohort.values) else _checked(cohort.values, estimator)
        cohort = replace(cohort, values=values, sheet=text_sheet(cohort.sheet))
    else:
        values = _checked(X.to_numpy() if isinstance(X, pd.DataFrame) else X, estimator)
        ids = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(values))
        named = isinstance(X, pd.DataFrame) and has_gene_names(X)
        genes = X.columns if named else _place_names(values.shape[1])  # type: ignore[union-attr]
        origin = Origin("array", "", {}, pseudonymized=False)
        cohort = Cohort(values, pd.DataFrame(index=ids), pd.DataFrame(index=_as_text(genes)), origin, ())

    given = {role: in_order_of(X, cells) for role, cells in roles.items() if cells is not None}
    check_consistent_length(cohort.sheet, *given.values())
    ids = cohort.samples if cohort.samples.is_unique else pd.RangeIndex(len(cohort))
    sheet = cohort.sheet.assign(**{role: _cells(cells) for role, cells in given.items()})
    return replace(cohort, sheet=sheet.set_axis(_as_text(ids)))


def in_order_of(X: Samples, column: Any) -> Any:
    """A column that names samples is joined by their ids, with NaN for any that it lacks. Others stand as they are."""
    if isinstance(column, Mapping):
        column = pd.Series(column)
    elif isinstance(column, pd.DataFrame) and column.shape[1] == 1:
        column = column.iloc[:, 0]
    if not isinstance(X, AnnData | pd.DataFrame) or not isinstance(column, pd.Series):
        return column
    ids = X.obs_names if isinstance(X, AnnData) else X.index
    are_names = not pd.api.types.is_numeric_dtype(ids)  # Row numbers are reset and shuffled with no such meaning.
    listed = ids.isin(column.index)
    if not (are_names and listed.any() and column.index.is_unique):
        return column
    # Beside a NaN, whole numbers would turn into floats.
    return (column if listed.all() else column.astype(object)).reindex(ids)


def known_labels(labels: np.ndarray) -> np.ndarray:
    """Those that are not missing, in the type that they then have."""
    return np.array(labels[~pd.isna(labels)].tolist()) if labels.dtype == object else labels


def labelled_as(classes: pd.Index, query: Cohort) -> Cohort:
    """NumPy and pandas turn whole numbers into floats as soon as one is missing, and 2.0 is still the class 2."""
    as_floats = {f"{name}.0": name for name in classes if f"{name}.0" not in classes}
    if as_floats.keys().isdisjoint(query.labels):
        return query
    return replace(query, sheet=query.sheet.assign(label=[as_floats.get(label, label) for label in query.labels]))


def _checked(values: Any, estimator: Any) -> np.ndarray:
    return check_array(values, dtype=np.float64, ensure_all_finite="allow-nan", estimator=estimator)


@lru_cache(maxsize=4)
def _place_names(count: int) -> tuple[str, ...]:
    """They sort as the columns stand."""
    return tuple(map(f"column {{:0{len(str(count))}}}".format, range(count)))


def _as_text(names: Any) -> pd.Index:
    cells = names.tolist() if isinstance(names, pd.Index) else names
    return pd.Index(np.fromiter(map(str, cells), dtype=object), dtype=object)


def _cells(column: ArrayLike) -> np.ndarray:
    """As text, and empty where a sheet's cell would count as empty."""
    cells = np.asarray(column, dtype=object).ravel()
    text = cells.astype(str)
    unanswered = np.isin(text, [cell for cell in set(text) if is_unanswered(cell)])
    return np.where(pd.isna(cells) | unanswered, "", text).astype(object)
