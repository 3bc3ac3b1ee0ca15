"""Writing a command's results together."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from oncometric.schema.model import ModelCard
from oncometric.schema.notices.files import Upgraded
from oncometric.store.h5ad import write_h5ad
from oncometric.store.layout import Stored, as_anndata
from oncometric.store.staging import staged
from oncometric.store.tsv import write_tsv

Content: TypeAlias = Stored | pd.DataFrame | None


def write(outputs: Mapping[Path, Content], inputs: Iterable[Path] = ()) -> None:
    """Write all of these files, or none. None of the `inputs` is replaced.

    Where the content is None this run has no such result, and an earlier run's is removed.
    """
    stale = [path for path, content in outputs.items() if content is None]
    with staged({path.parent for path in outputs}, inputs, replacing=stale) as scratch:
        for path, content in outputs.items():
            draft = scratch[path.parent] / path.name
            if isinstance(content, pd.DataFrame):
                write_tsv(content, draft)
            elif content is not None:
                write_h5ad(as_anndata(_as_saved(content)), draft)


def _as_saved(stored: Stored) -> Stored:
    """Once an upgraded model is saved, its statuses stay as they are, and there is nothing more to warn of."""
    if isinstance(stored, ModelCard) and any(isinstance(notice, Upgraded) for notice in stored.notices):
        return replace(stored, notices=tuple(notice for notice in stored.notices if not isinstance(notice, Upgraded)))
    return stored
