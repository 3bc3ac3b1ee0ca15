"""AnnData files: other programs', and those of our own earlier steps."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem
from scipy.sparse import issparse

from oncometric import store
from oncometric.errors import InputError, listing
from oncometric.options import ReadOptions
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.on_disk import dtype_of, leave_on_disk, reading, row_blocks, shape_of
from oncometric.readers.part import Part, as_text, by_gene_column
from oncometric.schema.cohort import Cohort, Matrix

_MAIN = "X"


@dataclass
class _Layer:
    """A matrix, in memory or as the file has it, and its genes."""

    stored: Any
    var: pd.DataFrame


def read_anndata(path: Path, options: ReadOptions, account: Account, *, on_disk: bool) -> Part:
    kind = store.kind_of(path)
    with reading(path):
        file = h5py.File(path)
        _check_size(file, path)
        if kind:
            cohort = store.as_cohort(store.read_h5ad(path, backed=kind == Cohort.kind), str(path))
            obs, layers = cohort.sheet, {_MAIN: _Layer(cohort.values, cohort.genes)}
        else:
            obs, layers = _contents(file, path)
        layer = _choose(layers, path, options.layer)
        values = _values(layer.stored, path, on_disk)
    others = [name for name in layers if name != _MAIN]
    if others and options.layer in (None, _MAIN) and not any(values[rows].any() for rows in row_blocks(values.shape)):
        raise _empty(path, others)
    if values.shape != (len(obs), len(layer.var)):
        raise InputError(f"{path} names other samples or genes than it has values for. Save it again.")
    part = Part(path, "h5ad", values, as_text(obs), as_text(layer.var), from_program=True)
    part = by_gene_column(replace(part, id_name=str(layer.var.index.name or "")), options.gene_column)
    if kind:
        return replace(part, format=cohort.origin.format, origin=cohort.origin, notices=cohort.notices)
    choice = f" Its layers, for --layer: {listing(others, 20)}." if others else ""
    account.notes.append(f"Read as .h5ad, from {options.layer or _MAIN}.{choice}")
    return part


def _check_size(file: h5py.File, path: Path) -> None:
    """Refuse an array that is too large before it is unpacked."""
    sizes = [(0, 0)]

    def measure(_name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset) and item.size:
            sizes.append((item.size, item.nbytes))

    file.visititems(measure)
    count, size = max(sizes)
    limits.check_values(count, path, held=False)
    limits.check_packing(size, path.stat().st_size, path)


def _contents(file: h5py.File, path: Path) -> tuple[pd.DataFrame, dict[str, _Layer]]:
    """The samples and the matrices. anndata would read every layer, so it reads only its layouts from before 0.8."""
    if "encoding-type" in file.attrs:
        obs, var = read_elem(file["obs"]), read_elem(file["var"])
        matrices = {_MAIN: file.get("X"), **file.get("layers", {})}
        matrices = {name: item for name, item in matrices.items() if item and item.attrs.get("encoding-type") != "null"}
        raw = _Layer(file["raw/X"], read_elem(file["raw/var"])) if "raw/X" in file else None
    else:
        _refuse_other_programs(file, path)
        data = store.read_h5ad(path)
        obs, var = data.obs, data.var
        matrices = {_MAIN: data.X, **data.layers}
        raw = None if data.raw is None else _Layer(data.raw.X, data.raw.var)
    layers = {name: _Layer(matrix, var) for name, matrix in matrices.items() if name and matrix is not None}
    return obs, layers if raw is None else layers | {"raw": layers.get("raw", raw)}


def _refuse_other_programs(file: h5py.File, path: Path) -> None:
    if "obs" not in file:
        raise InputError(
            f"{path} is an HDF5 file with the parts {listing(file)}, and no AnnData. Save it as .h5ad, or as a table."
        )


def _choose(layers: dict[str, _Layer], path: Path, wanted: str | None) -> _Layer:
    others = [name for name in layers if name != _MAIN]
    if (wanted or _MAIN) in layers:
        return layers[wanted or _MAIN]
    if wanted in (None, _MAIN):
        raise _empty(path, others)
    advice = f"Choose a layer with --layer: {listing(others, 20)}." if others else "Leave out --layer."
    raise InputError(f"{path} has no layer '{wanted}'. {advice}")


def _empty(path: Path, others: list[str]) -> InputError:
    advice = f"Choose a layer with --layer: {listing(others, 20)}."
    return InputError(
        f"{path} has no expression values: its X is empty. "
        + (advice if others else "It has no layers either. Save it with the values in X.")
    )


def _values(stored: Any, path: Path, on_disk: bool) -> Matrix:
    in_file = isinstance(stored, h5py.Dataset | h5py.Group)
    samples, genes = shape_of(stored) if in_file else stored.shape
    dtype = dtype_of(stored) if in_file else stored.dtype
    if not samples or not genes:
        raise InputError(f"{path} has {samples} samples and {genes} genes. Save it again.")
    if dtype.kind not in "fiub":
        raise InputError(f"{path} holds {dtype} values, not plain numbers. Save it with a numeric X.")
    limits.check_values(samples * genes, path, held=not (on_disk and in_file))
    if on_disk and in_file:
        return leave_on_disk(stored, path)
    if isinstance(stored, h5py.Dataset):
        return stored[:].astype(np.float64, copy=False)
    matrix = read_elem(stored) if in_file else stored
    if issparse(matrix):
        matrix.check_format()
        return matrix.astype(np.float64).toarray(order="C")
    return np.ascontiguousarray(matrix, dtype=np.float64)
