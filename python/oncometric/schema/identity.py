"""Ids that follow from content, so that results can be tied to the model and the cohort that gave them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
from xxhash import xxh3_64

# Where a model came from, and what it has to say, decide none of its answers.
_PROVENANCE = {"cohort_id", "lineage", "notices"}


def content_id(content: object) -> str:
    """Sixteen hexadecimal digits, which are the same after the content has been stored and read."""
    digest = xxh3_64()
    for piece in _pieces(content):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(content: object) -> Iterator[bytes | memoryview]:
    if is_dataclass(content):
        names = [field.name for field in fields(content) if field.name not in _PROVENANCE]
        yield from _pieces({name: getattr(content, name) for name in names})
    elif isinstance(content, pd.DataFrame):
        columns = [(name, pd.Index(cells, dtype=cells.dtype)) for name, cells in content.items()]
        yield from _pieces([content.index, columns])
    elif isinstance(content, Mapping):
        yield from _pieces([(name, content[name]) for name in sorted(content)])
    elif isinstance(content, list | tuple):
        yield f"[{len(content)}]".encode()
        for item in content:
            yield from _pieces(item)
    elif isinstance(content, np.ndarray) and content.dtype.kind in "biuf":
        yield f"{content.dtype}{content.shape}".encode()
        yield content.ravel().data
    elif isinstance(content, np.ndarray | pd.Index):
        yield json.dumps(content.tolist()).encode()
    elif isinstance(content, int | float | np.number | np.bool_):
        yield float(content).hex().encode()
    else:
        yield json.dumps(content).encode()
