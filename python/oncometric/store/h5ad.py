"""Any `.h5ad` file to and from an AnnData."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import anndata as ad
import h5py
import numpy as np
import pandas as pd

from oncometric.errors import InputError
from oncometric.store.layout import FORMAT_VERSION, KEY, about
from oncometric.store.seal import check_seal, seal
from oncometric.version import __version__


def read_h5ad(path: Path, *, backed: bool = False) -> ad.AnnData:
    """Read our file or another program's. If `backed`, its X stays on disk."""
    with _opening(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Old layouts and repeated gene ids are both welcome.
        data = ad.read_h5ad(path, backed="r" if backed else None)
    found = about(data).get("format_version", FORMAT_VERSION)
    if found > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {found}, and oncometric {__version__} reads formats up to {FORMAT_VERSION}. "
            "Upgrade oncometric."
        )
    return data


def kind_of(path: Path) -> str | None:
    """The kind of one of our files, without reading its arrays. Like `read_h5ad`, it refuses a damaged file."""
    with _opening(path), h5py.File(path) as file:
        kind = file.get(f"uns/{KEY}/kind")
        return None if kind is None else str(kind.asstr()[()])


def write_h5ad(data: ad.AnnData, path: Path) -> None:
    elements = {
        "X": data.X,
        "obs": data.obs,
        "var": data.var,
        "obsm": dict(data.obsm),
        "layers": {name: layer for name, layer in data.layers.items() if name is not None},
        "uns": dict(data.uns),
    }
    # In memory first, since HDF5 does not survive a write that fails.
    content = BytesIO()
    with h5py.File(content, "w") as file:
        _write_group(file, "anndata", elements)
        if data.raw is not None:
            _write_group(file.create_group("raw"), "raw", {"X": data.raw.X, "var": data.raw.var, "varm": {}})
    with path.open("wb") as target:
        target.write(content.getbuffer())
        target.write(seal(content.getbuffer()))


def _write_group(group: h5py.Group, encoding: str, elements: dict[str, Any]) -> None:
    group.attrs.update({"encoding-type": encoding, "encoding-version": "0.1.0"})
    for name, element in elements.items():
        ad.io.write_elem(group, name, _with_plain_text(element))


def _with_plain_text(element: Any) -> Any:
    """Text as arrays of objects. pandas' own would be stored as nullable strings, which older readers misread."""
    if isinstance(element, dict):
        return {name: _with_plain_text(item) for name, item in element.items()}
    if isinstance(element, list):
        return np.array(element, dtype=object)
    if not isinstance(element, pd.DataFrame):
        return element
    text = [name for name, kind in element.dtypes.items() if isinstance(kind, pd.StringDtype)]
    plain = element.astype(dict.fromkeys(text, object))
    if isinstance(plain.index.dtype, pd.StringDtype):
        plain.index = plain.index.astype(object)
    return plain


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    check_seal(path)
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # h5py and anndata raise many kinds for a damaged file.
        raise InputError(
            f"{path} cannot be read as an .h5ad file ({error}). If it was cut short, copy or make it again."
        ) from error
