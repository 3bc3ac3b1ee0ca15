"""The model file: a trained model with its names and provenance, as AnnData."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from anndata import AnnData

from oncometric.errors import InputError
from oncometric.files import about, read_own, stamp
from oncometric.genes import REPEAT_RULE
from oncometric.model.classifier import Model
from oncometric.steps.records import from_record, to_record

_UNNAMED = "column {}"


@dataclass(frozen=True)
class NamedModel:
    """A model, and the names that its arrays lack.

    genes : every gene it was trained on, of which it keeps some; a RangeIndex if they came without names
    sheet : the label and kept columns of each training sample, in the model's order
    provenance : the method, options, strand column, notes and warnings
    """

    model: Model
    genes: pd.Index
    sheet: pd.DataFrame
    provenance: dict[str, Any]

    @cached_property
    def classes(self) -> np.ndarray:
        """The labels, in the model's order."""
        return self.sheet["label"].to_numpy(dtype=str)[np.unique(self.model.reference.y, return_index=True)[1]]

    @property
    def kept_genes(self) -> pd.Index:
        return _as_text(self.genes[self.model.preprocessing.kept])

    @property
    def identity(self) -> str:
        """Ties results to the model that made them."""
        return sha256(self.model.importance.tobytes() + self.model.held_out.tobytes()).hexdigest()[:12]

    def gene_table(self) -> pd.DataFrame:
        """The genes by their share of the distance between classes."""
        model = self.model
        means = model.reference.mean_profiles
        table = pd.DataFrame(
            {
                "gene": self.kept_genes,
                "importance": model.importance,
                "weight": model.learned.metric.diagonal_of_matrix(),
                "highest_in": self.classes[means.argmax(axis=0)],
                "lowest_in": self.classes[means.argmin(axis=0)],
            }
        ).sort_values("importance", ascending=False, kind="stable")
        table.insert(0, "rank", np.arange(1, len(table) + 1))
        return table

    def to_anndata(self) -> AnnData:
        record = to_record(self.model)
        profiles, points = record["reference"].pop("profiles"), record["reference"].pop("points")
        genes = self.gene_table().sort_index().drop(columns="gene").set_axis(self.kept_genes)
        contents = self.provenance | {"model": record, "model_id": self.identity, "classes": self.classes}
        uns = stamp("model", **contents, **gene_facts(self.genes), libraries=library_versions())
        return AnnData(profiles, obs=self.sheet, var=genes, obsm={"learned": points}, uns=uns)

    @classmethod
    def read(cls, path: Path) -> tuple[Self, AnnData]:
        """The model, and the file that it came from."""
        data = read_own(path, "model")
        stored = about(data)
        try:
            samples = stored["model"]["reference"] | {"profiles": data.X, "points": data.obsm["learned"]}
            model = from_record(Model, stored["model"] | {"reference": samples})
            provenance = {key: stored[key] for key in ("method", "options", "strand", "notes", "warnings")}
            genes = pd.Index(stored["input_genes"], dtype=object)
        except KeyError as error:
            raise InputError(f"{path} is not a whole model: it lacks {error}. Copy or train it again.") from error
        numbered = genes[0] == _UNNAMED.format(0)
        named = cls(model, pd.RangeIndex(len(genes)) if numbered else genes, data.obs, provenance)
        labels_fit = data.n_obs == len(model.reference.y) and np.array_equal(
            np.asarray(stored["classes"], dtype=str)[model.reference.y], data.obs["label"].to_numpy(dtype=str)
        )
        if not labels_fit or list(data.var_names) != list(named.kept_genes):
            raise InputError(f"The samples or genes of {path} were changed after training. Train it again.")
        return named, data


def gene_facts(genes: pd.Index) -> dict[str, Any]:
    """What a reader needs in order to lay new samples out for a model."""
    return {"input_genes": _as_text(genes).to_numpy(dtype=object), "repeated_genes": REPEAT_RULE}


def _as_text(genes: pd.Index) -> pd.Index:
    return genes.map(_UNNAMED.format) if genes.dtype.kind == "i" else genes


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("anndata", "numpy", "pandas", "scikit-learn", "scipy")}
