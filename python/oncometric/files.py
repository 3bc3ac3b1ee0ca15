"""What the readers need of our own `.h5ad` files."""

from typing import Any

from anndata import AnnData

from oncometric.store import layout, read_h5ad
from oncometric.store.encoding import unpacked

__all__ = ["about", "read_h5ad", "stamp"]


def stamp(kind: str, **contents: Any) -> dict[str, Any]:
    return {layout.KEY: {"kind": kind, "format_version": 1, **contents}}


def about(data: AnnData) -> dict[str, Any]:
    stored = unpacked(layout.about(data))
    return stored | stored.get("cohort", stored).get("origin", {})
