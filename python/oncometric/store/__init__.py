"""The types of `schema/` to and from `.h5ad` and TSV files. Nothing else touches `uns`."""

from oncometric.store.h5ad import kind_of, read_h5ad
from oncometric.store.layout import FORMAT_VERSION, Stored, as_anndata
from oncometric.store.reading import as_cohort, read, read_results
from oncometric.store.staging import staged
from oncometric.store.writing import write

__all__ = [
    "FORMAT_VERSION",
    "Stored",
    "as_anndata",
    "as_cohort",
    "kind_of",
    "read",
    "read_h5ad",
    "read_results",
    "staged",
    "write",
]
