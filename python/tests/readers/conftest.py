from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

from oncometric import InputError, store
from oncometric.options import ReadOptions
from oncometric.readers import read
from oncometric.store.h5ad import write_h5ad


@pytest.fixture
def base():
    """12 samples (6 A, 6 B) by 50 genes, as a table of genes by samples and its sheet."""
    samples, genes = [f"S{n}" for n in range(1, 13)], [f"GENE{n}" for n in range(1, 51)]
    values = np.random.default_rng(0).normal(8, 1, (50, 12)).round(4)
    values[:10, 6:] += 3
    table = pd.DataFrame(values.round(4), index=pd.Index(genes, name="gene"), columns=samples)
    sheet = pd.DataFrame({"sample": samples, "label": ["A"] * 6 + ["B"] * 6})
    return SimpleNamespace(table=table, sheet=sheet, samples=samples, genes=genes, X=table.to_numpy().T)


@pytest.fixture
def save(tmp_path):
    """Write a table, a sheet, an AnnData, text or bytes. The name says nothing, as in Galaxy."""

    def save(content, name=None):
        path = tmp_path / (name or f"dataset_{len(list(tmp_path.iterdir()))}.dat")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, AnnData):
            write_h5ad(content, path)
            return path
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(sep="\t", index=not isinstance(content.index, pd.RangeIndex))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(save):
    """Import files, or contents to be saved first. The cohort comes back as Python's users get it."""

    def as_path(content):
        return content if content is None or hasattr(content, "is_file") else save(content)

    def load(*contents, samples=None, gene_map=None, model=None, **options):
        sheets = [*map(as_path, samples)] if isinstance(samples, list) else as_path(samples)
        options = ReadOptions(samples=sheets, gene_map=as_path(gene_map), **options)
        cohort = store.as_anndata(read([as_path(content) for content in contents], options, model))
        save(cohort)
        return cohort

    return load


@pytest.fixture
def refusal(load):
    def refusal(*contents, **options):
        with pytest.raises(InputError) as caught:
            load(*contents, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def model_of():
    def model_of(genes, strand=""):
        return SimpleNamespace(input_genes=pd.Index(genes, dtype=object), strand=strand)

    return model_of


@pytest.fixture
def said():
    return lambda cohort, kind="notes": "\n".join(cohort.uns["oncometric"][kind])
