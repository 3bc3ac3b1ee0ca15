"""A matrix that stays in its HDF5 file, and is read a few rows at a time.

One that is compressed, or stored by columns, is unpacked once into an unnamed temporary file, so that every later
pass over its rows is as quick as over a plain one.
"""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

import h5py
import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csc_array, csr_array

from oncometric.errors import InputError
from oncometric.stats.arrays import Ints, Mask

VALUES_AT_ONCE = 2**21

# Some whole columns of the matrix, which gives their rows from a start to a stop.
Strip = Callable[[int, int], NDArray[Any]]


@dataclass(frozen=True)
class OnDisk:
    """The `rows` and `columns` of a stored matrix. It slices by rows, and compresses, as an array does."""

    path: Path
    strips: list[Strip]
    dtype: np.dtype
    rows: Ints
    columns: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice) -> NDArray[Any]:
        rows = self.rows[which]
        if not len(rows):
            return np.empty((0, len(self.columns)), self.dtype)
        start = int(rows.min())
        with reading(self.path):
            pieces = [strip(start, int(rows.max()) + 1) for strip in self.strips]
        block = pieces[0] if len(pieces) == 1 else np.hstack(pieces)
        if len(rows) < len(block):
            block = block[rows - start]
        return block if block.shape[1] == len(self.columns) else block.take(self.columns, axis=1)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        values = np.empty(self.shape, dtype or self.dtype)
        for rows in row_blocks(self.shape):
            values[rows] = self[rows]
        return values

    def compress(self, kept: Mask, axis: int) -> "OnDisk":
        return replace(self, columns=self.columns[kept]) if axis else replace(self, rows=self.rows[kept])


def row_blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    step = max(1, VALUES_AT_ONCE // max(1, shape[1]))
    return (slice(start, start + step) for start in range(0, shape[0], step))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # h5py, anndata and SciPy raise many kinds for a damaged file.
        if isinstance(error, OSError) and error.errno:
            raise  # The system's fault, such as a full disk.
        raise InputError(
            f"{path} cannot be read as an .h5ad file ({error}). If it was cut short, copy or make it again."
        ) from error


def shape_of(stored: h5py.Dataset | h5py.Group) -> tuple[int, int]:
    rows, columns = stored.shape if isinstance(stored, h5py.Dataset) else stored.attrs["shape"]
    return int(rows), int(columns)


def dtype_of(stored: h5py.Dataset | h5py.Group) -> np.dtype:
    return (stored if isinstance(stored, h5py.Dataset) else stored["data"]).dtype


def leave_on_disk(stored: h5py.Dataset | h5py.Group, path: Path) -> OnDisk:
    """Open a dense matrix, or the group of a sparse one."""
    height, width = shape_of(stored)
    if isinstance(stored, h5py.Dataset):
        strips = _dense_strips(stored)
    elif stored.attrs["encoding-type"] == "csr_matrix":
        data, indices = _unpacked(stored["data"]), _unpacked(stored["indices"])
        strips = [_sparse_strip(data, indices, stored["indptr"][:], width)]
    else:
        strips = list(_transposed_strips(stored, height))
    return OnDisk(path, strips, dtype_of(stored), np.arange(height), np.arange(width))


class _Spool:
    """An unnamed temporary file of flat arrays, which goes with the last of them."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115
        self.position = Lock()  # Threads share the file's, and one would get another's rows.
        weakref.finalize(self, self.file.close)

    def add(self, blocks: Iterable[NDArray[Any]], dtype: np.dtype) -> "_Spooled":
        offset = self.file.seek(0, os.SEEK_END)
        for block in blocks:
            self.file.write(np.ascontiguousarray(block, dtype).data)
        return _Spooled(self, offset, dtype)


@dataclass(frozen=True)
class _Spooled:
    spool: _Spool
    offset: int
    dtype: np.dtype

    def __getitem__(self, span: slice) -> NDArray[Any]:
        values = np.empty(span.stop - span.start, self.dtype)
        with self.spool.position:
            self.spool.file.seek(self.offset + int(span.start) * self.dtype.itemsize)
            self.spool.file.readinto(values.data)
        return values


def _unpacked(flat: h5py.Dataset) -> h5py.Dataset | _Spooled:
    if flat.compression is None:
        return flat
    step = _whole_chunks(VALUES_AT_ONCE, flat.chunks[0])
    return _Spool().add((flat[start : start + step] for start in range(0, len(flat), step)), flat.dtype)


def _whole_chunks(most: int, chunk: int) -> int:
    return max(1, most // chunk) * chunk


def _dense_strips(stored: h5py.Dataset) -> list[Strip]:
    if stored.compression is None:
        return [lambda start, stop: stored[start:stop]]
    spool = _Spool()
    height, width = stored.shape
    band, chunk_width = stored.chunks

    def strip(left: int, right: int) -> Strip:
        flat = spool.add((stored[top : top + band, left:right] for top in range(0, height, band)), stored.dtype)
        across = right - left
        return lambda start, stop: flat[start * across : stop * across].reshape(-1, across)

    step = _whole_chunks(4 * VALUES_AT_ONCE // band, chunk_width)
    return [strip(left, min(left + step, width)) for left in range(0, width, step)]


def _sparse_strip(data: Any, indices: Any, indptr: Ints, width: int) -> Strip:
    def strip(start: int, stop: int) -> NDArray[Any]:
        span = slice(indptr[start], indptr[stop])
        rows = csr_array((data[span], indices[span], indptr[start : stop + 1] - span.start), (stop - start, width))
        rows.check_format()  # A damaged index would write outside the array.
        return rows.toarray()

    return strip


def _transposed_strips(stored: h5py.Group, height: int) -> Iterator[Strip]:
    """Store a CSC matrix by rows, as many columns at a time as memory allows."""
    spool = _Spool()
    indptr = stored["indptr"][:]
    left = 0
    while left < len(indptr) - 1:
        right = max(left + 1, int(np.searchsorted(indptr, int(indptr[left]) + 2 * VALUES_AT_ONCE, "right")) - 1)
        span = slice(indptr[left], indptr[right])
        arrays = stored["data"][span], stored["indices"][span], indptr[left : right + 1] - span.start
        columns = csc_array(arrays, (height, right - left))
        columns.check_format()
        rows = columns.tocsr()
        data, indices = (spool.add([flat], flat.dtype) for flat in (rows.data, rows.indices))
        yield _sparse_strip(data, indices, rows.indptr, right - left)
        left = right
