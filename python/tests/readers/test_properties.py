import csv
import gzip
import io
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from oncometric import InputError, store
from oncometric.options import ReadOptions
from oncometric.readers import body, read
from oncometric.store.h5ad import write_h5ad

ODD = st.text("abZé更09 .,;-_/+'\"=<#", max_size=4)


@st.composite
def cohorts(draw):
    """Tables of genes by samples, with odd ids, any magnitude and some gaps."""
    genes = [f"g{text}{n}" for n, text in enumerate(draw(st.lists(ODD, min_size=3, max_size=30)))]
    samples = [f"s{text}s{n}" for n, text in enumerate(draw(st.lists(ODD, min_size=1, max_size=8)))]
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = random.normal(size=(len(genes), len(samples))) * 10.0 ** draw(st.integers(-9, 9))
    values = abs(values).round() if draw(st.booleans()) else values
    values[random.random(values.shape) < draw(st.sampled_from([0, 0.1]))] = np.nan
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


def delimited(table, **how):
    return table.to_csv(**{"sep": "\t", "na_rep": "NA", **how})


def with_columns(table, corner, **columns):
    return pd.concat([pd.DataFrame(columns, table.index), table], axis=1).rename_axis(corner)


def as_geo(table):
    accessions = delimited(table[:0].rename_axis("!Sample_geo_accession"))
    values = delimited(table.rename_axis("ID_REF"), na_rep="null")
    return f"!Series_title\tx\n{accessions}!series_matrix_table_begin\n{values}!series_matrix_table_end\n"


def as_gct_1_3(table):
    header, rest = delimited(with_columns(table, "id", size=7)).split("\n", 1)
    dose = "\t".join(["dose", "na", *"1" * table.shape[1]])
    return f"#1.3\n{len(table)}\t{table.shape[1]}\t1\t1\n{header}\n{dose}\n{rest}"


WRITERS = {
    "tsv": delimited,
    "csv": lambda table: delimited(table, sep=",", na_rep=""),
    "csv2": lambda table: delimited(table.rename_axis(""), sep=";", decimal=","),
    "write.table": lambda table: delimited(table, sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "transposed": lambda table: delimited(table.T.rename_axis("sample")),
    "nf-core": lambda table: delimited(with_columns(table, "gene_id", gene_name="x")),
    "cbioportal": lambda table: delimited(with_columns(table, "Hugo_Symbol", Entrez_Gene_Id=1)),
    "featurecounts": lambda table: (
        "# Program:featureCounts\n"
        + delimited(with_columns(table, "Geneid", Chr=1, Start=2, End=3, Strand="+", Length=2))
    ),
    "gct 1.2": lambda table: (
        "#1.2\n{}\t{}\n".format(*table.shape) + delimited(with_columns(table, "Name", Description="na"))
    ),
    "gct 1.3": as_gct_1_3,
    "geo": as_geo,
}
SINGLES = {
    "htseq": lambda counts: delimited(counts, header=False) + "__no_feature\t9\n",
    "star": lambda counts: "N_unmapped\t1\t1\t1\n" + delimited(pd.concat([counts] * 3, axis=1), header=False),
    "gdc": lambda counts: delimited(
        pd.DataFrame({"gene_name": "x", "unstranded": counts, "stranded_first": 1, "stranded_second": 1})
    ),
}


def read_contents(matrices, sheet=None):
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{n}.dat") for n in range(len(matrices) + 1)]
        for path, content in zip(paths, [*matrices, sheet or b""], strict=True):
            path.write_bytes(content)
        cohort = store.as_anndata(read(paths[:-1], ReadOptions(samples=paths[-1] if sheet else None)))
        write_h5ad(cohort, Path(folder, "cohort.h5ad"))
        return cohort


@pytest.mark.parametrize("form", WRITERS)
@given(table=cohorts(), packed=st.booleans(), block_size=st.sampled_from([1, 200, 2**18]), label=ODD)
def test_random_cohorts_read_back_equal(form, table, packed, block_size, label):
    text = WRITERS[form](table).encode()
    labels = [f"x{label}{n % 2}" for n in range(table.shape[1])]
    sheet = pd.DataFrame({"sample": table.columns, "label": labels})[::-1].to_csv(index=False).encode()
    with patch.object(body, "BLOCK_SIZE", block_size):
        cohort = read_contents([gzip.compress(text) if packed else text], sheet)
    assert (list(cohort.obs_names), list(cohort.var_names)) == (list(table.columns), list(table.index))
    assert list(cohort.obs["label"]) == labels
    assert_array_equal(cohort.X, table.T)


@pytest.mark.parametrize("form", SINGLES)
@given(table=cohorts())
def test_random_files_of_one_sample_read_back_equal(form, table):
    table = table.fillna(0).abs()
    cohort = read_contents([SINGLES[form](counts).encode() for _, counts in table.items()])
    assert list(cohort.var_names) == list(table.index)
    assert_array_equal(cohort.X, table.T)


def intact_files():
    table = pd.DataFrame(np.arange(18).reshape(6, 3) / 4, pd.Index(list("uvwxyz"), name="gene"), list("ABC"))
    found = {form: write(table).encode() for form, write in WRITERS.items()}
    found |= {form: write(table["A"]).encode() for form, write in SINGLES.items()}
    with pd.ExcelWriter(workbook := io.BytesIO(), engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2020, 1, 1)})  # The same bytes in every run.
        table.to_excel(writer)
    with TemporaryDirectory() as folder:
        write_h5ad(AnnData(table.T), path := Path(folder, "x.h5ad"))
        found["h5ad"] = path.read_bytes()
    return found | {"gzip": gzip.compress(found["tsv"], mtime=0), "xlsx": workbook.getvalue()}


MATRICES = intact_files()
SHEETS = [b"sample,label,patient\nA,x,1\nB,y,1\nC,y,2\n", b"3 2 1\n# x y\n0 1 1\n", MATRICES["geo"]]
JUNK = st.sampled_from([b"", b"\t", b"\n", b'"', b",", b";", b" ", b"#", b"0", b"e", b"NA"]) | st.binary(max_size=3)
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 3, 20, 10**6]), JUNK), min_size=1, max_size=4)


def spoil(content, damage):
    for place, length, junk in damage:
        at = int(place * len(content))
        content = content[:at] + junk + content[at + length :]
    return content


def result_or_clear_error(matrix, sheet):
    with suppress(InputError):
        cohort = read_contents([matrix], sheet)
        assert cohort.X.size
        assert not np.isinf(cohort.X).any()
        assert cohort.obs_names.is_unique


@settings(max_examples=400)
@given(st.sampled_from(sorted(MATRICES)), DAMAGE, st.sampled_from([None, SHEETS[0]]))
def test_a_damaged_matrix_gives_a_result_or_a_clear_error(form, damage, sheet):
    result_or_clear_error(spoil(MATRICES[form], damage), sheet)


@settings(max_examples=150)
@given(st.sampled_from(SHEETS), DAMAGE)
def test_a_damaged_sheet_gives_a_result_or_a_clear_error(sheet, damage):
    result_or_clear_error(MATRICES["tsv"], spoil(sheet, damage))
