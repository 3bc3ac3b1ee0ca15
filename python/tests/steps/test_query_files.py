"""`classify` leaves an .h5ad query on disk, and that changes nothing but its memory."""

import resource
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata.io import write_elem
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal
from scipy.sparse import csc_matrix, csr_matrix

from oncometric.readers import on_disk
from synthetic import BASE, BASE_LABELS, QUERY, cohort, noise, run, table, write

COUNTED = pd.concat([QUERY, QUERY[:1].set_axis(["copy"])]).round()


def train(folder, values):
    run("train", *write(folder, values, BASE_LABELS), "--output", folder / "model.h5ad")
    return folder / "model.h5ad"


def save(values, path, convert=np.asarray, **options):
    data = cohort(values, [""] * len(values))
    data.X = None
    data.X = convert(values.to_numpy())
    data.write_h5ad(path, **options)
    return path


SAVED = {
    "dense": lambda path: [save(COUNTED, path)],
    "whole numbers": lambda path: [save(COUNTED, path, np.int16)],
    "sparse": lambda path: [save(COUNTED, path, csr_matrix)],
    "by columns": lambda path: [save(COUNTED, path, csc_matrix, compression="gzip")],
    "compressed": lambda path: [save(COUNTED, path, compression="gzip")],
    "with totals": lambda path: [save(pd.concat([COUNTED, COUNTED[:1].set_axis(["Total"])]).assign(Total=1), path)],
    "in two files": lambda path: [save(COUNTED[:2], path), save(COUNTED[2:], path.with_stem("rest"))],
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_text_files_calls(form, tmp_path):
    model = train(tmp_path, BASE)
    run("classify", model, *write(tmp_path, COUNTED, name="query"), "--outdir", tmp_path / "text")
    assert "Q1 = copy" in run("classify", model, *SAVED[form](tmp_path / "query.h5ad"), "--outdir", tmp_path)
    pd.testing.assert_frame_equal(table(tmp_path / "predictions.tsv"), table(tmp_path / "text/predictions.tsv"))


def test_an_infinite_value_is_named(tmp_path):
    query = save(QUERY.assign(G07=[1, 2, -np.inf, 4]), tmp_path / "query.h5ad")
    said = run("classify", train(tmp_path, BASE), query, "--outdir", tmp_path, fails=True)
    assert "gene 'G07' of sample 'Q3' is infinite" in said


@pytest.mark.parametrize(
    ("convert", "compression"), [(np.asarray, None), (np.asarray, "lzf"), (csr_matrix, "lzf"), (csc_matrix, None)]
)
def test_the_query_is_never_held_whole(tmp_path, monkeypatch, convert, compression):
    monkeypatch.setattr("oncometric.steps.answering.BLOCK", 40)
    for limit in ("readers.on_disk.VALUES_AT_ONCE", "genes._VALUES_AT_ONCE", "schema.cohort._VALUES_AT_ONCE"):
        monkeypatch.setattr(f"oncometric.{limit}", 2**15)
    values = noise(300, genes=4000)
    model = train(tmp_path, values.iloc[:12, :50])
    query = save(values, tmp_path / "query.h5ad", convert, compression=compression)
    tracemalloc.start()
    run("classify", model, query, "--outdir", tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.to_numpy().nbytes


@given(
    values=arrays(
        np.float32, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.sampled_from([0, 0, 1, 2.5])
    ),
    convert=st.sampled_from([np.asarray, csr_matrix, csc_matrix]),
    compression=st.sampled_from([None, "gzip"]),
    at_once=st.integers(1, 30),
    rows=st.slices(9).map(lambda some: slice(some.start, some.stop)),
)
def test_rows_on_disk_are_the_arrays_rows(values, convert, compression, at_once, rows):
    kept_rows, kept_columns = (np.arange(size) != 1 for size in values.shape)
    with h5py.File(BytesIO(), "w") as file, patch.object(on_disk, "VALUES_AT_ONCE", at_once):
        write_elem(file, "X", convert(values), dataset_kwargs={"compression": compression})
        stored = on_disk.leave_on_disk(file["X"], Path("x.h5ad"))
        assert_array_equal(stored[rows], values[rows])
        assert_array_equal(stored.compress(kept_rows, 0).compress(kept_columns, 1), values[kept_rows][:, kept_columns])


def test_threads_each_get_the_rows_that_they_asked_for():
    values = np.repeat(np.arange(64.0), 4000).reshape(64, -1)
    with h5py.File(BytesIO(), "w") as file, ThreadPoolExecutor(4) as pool:
        stored = on_disk.leave_on_disk(file.create_dataset("X", data=values, compression="gzip"), Path("x.h5ad"))
        rows = np.tile(np.arange(64), 20)
        assert_array_equal(np.vstack(list(pool.map(lambda row: stored[row : row + 1], rows))), values[rows])


def test_more_files_than_may_be_open_at_once(tmp_path):
    values = noise(40, genes=50).set_axis(BASE.columns, axis=1) + BASE.mean()
    files = [save(values.loc[[name]], tmp_path / f"{name}.h5ad") for name in values.index]
    command = [sys.executable, "-m", "oncometric", "classify", train(tmp_path, BASE), *files, "--outdir", tmp_path]
    subprocess.run(command, check=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert table(tmp_path / "predictions.tsv")["sample"].tolist() == values.index.tolist()
