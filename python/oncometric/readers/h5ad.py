"""AnnData files: other programs', and those of our own earlier steps."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.sparse import issparse

from oncometric import files
from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.options import ReadOptions
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.part import Part, text_table
from oncometric.readers.vocabulary import tidy

_INHERITED = ("format", "strand", "notes", "warnings", "preprocess")


def read_anndata(path: Path, options: ReadOptions, account: Account, *, on_disk: bool) -> Part:
    _check_size(path)
    data = files.read_h5ad(path, backed=on_disk and options.layer is None and _rows_read_quickly(path))
    about = files.about(data)
    kind = about.get("kind")
    if kind not in (None, "cohort", "prepared"):
        raise InputError(
            f"{path} is a {kind} file, and holds no cohort's expression values. "
            "Give the expression file here, and check the order of the arguments."
        )
    if kind == "prepared" and data.raw is not None:
        matrix, var = data.raw.X, data.raw.var
    else:
        matrix, var = _choose_layer(data, path, options.layer)
    if 0 in matrix.shape:
        raise InputError(f"{path} has {matrix.shape[0]} samples and {matrix.shape[1]} genes. Save it again.")
    if matrix.dtype.kind not in "fiub":
        raise InputError(f"{path} holds {matrix.dtype} values, not plain numbers. Save it with a numeric X.")
    limits.check_values(matrix.shape[0] * matrix.shape[1], path)
    dense = matrix.astype(np.float64).toarray(order="C") if issparse(matrix) else matrix
    values = dense if isinstance(dense, h5py.Dataset) else np.ascontiguousarray(dense, dtype=np.float64)
    obs, var = _as_text(data.obs), _gene_table(var, path, options.gene_column)
    for sample, row in zip(obs.index, values, strict=True):
        if np.isinf(row).any():
            raise InputError(
                f"{path}: gene '{var.index[np.isinf(row).argmax()]}' of sample '{sample}' is infinite, as the log "
                "of zero is. Use log(x + 1), or give the unlogged values."
            )
    if kind is None:
        others = f" Its layers, for --layer: {listing(_layers(data), 20)}." if _layers(data) else ""
        account.notes.append(f"Read as .h5ad, from {options.layer or 'X'}.{others}")
    inherited = {key: about[key] for key in _INHERITED if key in about}
    return Part(path, inherited.get("format", "h5ad"), values, obs, var, from_program=True, inherited=inherited)


def _check_size(path: Path) -> None:
    """Refuse an array that is too large before it is unpacked."""
    sizes = [(0, 0)]

    def measure(_name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset) and item.size:
            sizes.append((item.size, item.nbytes))

    # Reading the file will say what is wrong with a damaged one.
    with suppress(Exception), h5py.File(path) as file:
        file.visititems(measure)
    count, size = max(sizes)
    limits.check_values(count, path)
    limits.check_packing(size, path.stat().st_size, path)


def _rows_read_quickly(path: Path) -> bool:
    """Whether X is dense and not compressed."""
    with suppress(Exception), h5py.File(path) as file:
        return isinstance(file["X"], h5py.Dataset) and file["X"].chunks is None
    return False


def _layers(data: AnnData) -> list[str]:
    named = [name for name in data.layers if name is not None]
    return named + ["raw"] * (data.raw is not None and "raw" not in named)


def _choose_layer(data: AnnData, path: Path, layer: str | None) -> tuple[Any, pd.DataFrame]:
    layers = _layers(data)
    advice = f"Choose a layer with --layer: {listing(layers, 20)}."
    if layer in (None, "X"):
        if data.X is None or (layers and not (data.X.nnz if issparse(data.X) else np.any(data.X))):
            advice = advice if layers else "It has no layers either. Save it with the values in X."
            raise InputError(f"{path} has no expression values: its X is empty. {advice}")
        return data.X, data.var
    if layer not in layers:
        raise InputError(f"{path} has no layer '{layer}'. {advice if layers else 'Leave out --layer.'}")
    return (data.layers[layer], data.var) if layer in data.layers else (data.raw.X, data.raw.var)


def _gene_table(var: pd.DataFrame, path: Path, wanted: str | None) -> pd.DataFrame:
    table = _as_text(var)
    if wanted is None or find_column([str(var.index.name)], wanted):
        return table
    found = find_column(table.columns, wanted)
    if found is None:
        raise InputError(
            f"{path} has no column '{wanted}' in var, for --gene-column. It has {listing(table.columns, 20) or 'none'}."
        )
    return text_table(table[found].tolist(), [("original_id", table.index), *table.items()])


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return text_table(_texts(table.index), [(str(name), _texts(cells)) for name, cells in table.items()])


def _texts(cells: pd.Series | pd.Index) -> list[str]:
    def text(cell: object) -> str:
        if isinstance(cell, bytes):
            return cell.decode(errors="replace")
        # One missing cell turns a column of 0 and 1 into 0.0 and 1.0.
        return str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell)

    return tidy("" if absent else text(cell) for cell, absent in zip(cells.tolist(), pd.isna(cells), strict=True))
