import datetime
import io

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from openpyxl import Workbook

from oncometric import InputError
from oncometric.genes import canonical, damaged
from reading import gene_matrix

ENSEMBL = [f"ENSG{n:011d}" for n in range(50)]


def test_versions_are_dropped_from_ensembl_ids_only(load, model_of):
    text = "gene\tQ\nENSG00000182378.15_PAR_Y\t9\nENSG00000182378.15\t1\nAC007326.1\t2\nAC007326.2\t3\n"
    genes = ["ENSG00000182378", "AC007326.1"]
    query = load(text, model=model_of(genes))
    assert_array_equal(gene_matrix(query, genes)[0], [[1, 2]])
    assert list(gene_matrix(query)[1]) == ["AC007326.1", "AC007326.2", genes[0], "ENSG00000182378_PAR_Y"]
    assert list(canonical(["ENSMUSG00000023978.2", "ENSA.1", "NM_000125.3"])) == [
        "ENSMUSG00000023978",
        "ENSA.1",
        "NM_000125.3",
    ]


def test_the_files_own_symbol_column_is_used_for_a_model_of_symbols(base, load, model_of, said):
    table = base.table.reset_index(names="gene_name").set_axis(pd.Index(ENSEMBL, name="gene_id"))
    query = load(table, model=model_of(base.genes))
    assert list(query.var_names) == base.genes
    assert "gene_name" in said(query)
    assert list(load(table, model=model_of(ENSEMBL)).var_names) == ENSEMBL
    assert list(load(table, gene_column="GENE_NAME").var_names) == base.genes
    assert list(load(load(table), model=model_of(base.genes)).var_names) == base.genes


def test_a_map_translates_ids_and_guesses_none(base, load, refusal, model_of):
    table = base.table.set_axis([f"{name}.7" for name in ENSEMBL])
    pairs = pd.DataFrame({"id": [*ENSEMBL, ENSEMBL[0]], "symbol": [*base.genes, "OTHER"]})
    query = load(table, gene_map=pairs, model=model_of(base.genes))
    assert list(query.var_names) == [f"{ENSEMBL[0]}.7", *base.genes[1:]]
    assert "maps none" in refusal(table, gene_map=pairs[["symbol", "id"]])
    assert "two columns" in refusal(table, gene_map=base.table)


def test_ids_of_another_kind_stop_and_show_both_sides(base, refusal, model_of):
    message = refusal(base.table.set_axis(ENSEMBL), model=model_of(base.genes))
    assert all(part in message for part in (ENSEMBL[0], "GENE1", "--gene-map", ".dat"))


def test_ids_in_another_case_stop_and_point_at_the_species(base, load, refusal, model_of):
    table = base.table.set_axis([*base.genes[:2], *map(str.title, base.genes[2:])])
    message = refusal(table, model=model_of(base.genes))
    assert all(part in message for part in ("Only 2 of", "letter case", "species"))
    with pytest.raises(InputError, match="letter case"):
        gene_matrix(load(table), base.genes)


def test_absent_genes_and_cells_are_missing_and_never_zero(base, load, model_of):
    table = base.table.iloc[5:].copy()
    table.iloc[0, 0] = np.nan
    expected = base.X.copy()
    expected[:, :5] = expected[0, 5] = np.nan
    assert_array_equal(gene_matrix(load(table, model=model_of(base.genes)), base.genes)[0], expected)


@pytest.mark.parametrize("step", [1, -1])
def test_repeated_genes_are_kept_on_import_and_merged_in_any_order(load, said, step):
    rows = ["TP53\t1\t8\tNA", "MYC\t3\t3\t3", "TP53\t5\t2\t4"][::step]
    cohort = load("\n".join(["gene\tA\tB\tC", *rows]))
    assert cohort.n_vars == 3
    assert "maximum" in said(cohort)
    assert_array_equal(gene_matrix(cohort)[0], [[3, 5], [3, 8], [3, 4]])


@pytest.mark.filterwarnings("ignore:Variable names")
@given(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=12), st.integers(0, 99))
def test_gene_matrix_is_the_grouped_maximum(names, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(4, len(names))).astype(np.float32)
    values[random.random(values.shape) < 0.3] = np.nan
    merged, genes = gene_matrix(AnnData(values, var=pd.DataFrame(index=names)))
    expected = pd.DataFrame(values.T, index=names).groupby(level=0).max()
    assert list(genes) == list(expected.index)
    assert_array_equal(merged, expected.T)
    assert merged.dtype == np.float64


def test_spreadsheet_damage_is_named_and_neither_guessed_nor_merged(load, said):
    cohort = load("gene\tA\tB\n1-Mar\t1\t2\n1-Mar\t3\t4\n2-Sep\t5\t6\nMARCH1\t7\t8\n")
    assert all(part in said(cohort, "warnings") for part in ("spreadsheet", "1-Mar", "2-Sep"))
    values, genes = gene_matrix(cohort, ["1-Mar", "MARCH1", "SEPT2"])
    assert_array_equal(values, [[np.nan, 7, np.nan], [np.nan, 8, np.nan]])
    assert list(gene_matrix(cohort)[1]) == ["2-Sep", "MARCH1"]
    assert len(genes) == 3


def test_damage_is_told_from_real_names(load, said):
    assert damaged(["01-Mar", "Mar-01", "1. Mrz", "2.31E+13", "3/1/2020", "2020-03-01 00:00:00"]).all()
    assert not damaged(["sep-1", "MARCH1", "DEC1", "2310009E13Rik", "7SK", "3.8-1"]).any()
    book, file = Workbook(), io.BytesIO()
    for row in [["gene", "A", "B"], [datetime.date(2020, 3, 1), 1, 2], ["MYC", 3, 4]]:
        book.active.append(row)
    book.save(file)
    assert "2020-03-01" in said(load(file.getvalue()), "warnings")


def test_annotation_is_never_a_sample_nor_a_summary_a_gene(base, load):
    beside = pd.DataFrame(
        {"Entrez_Gene_Id": 7, "odd": 1.5, "gene_name": base.genes, "Start": 10, "End": 99, "Length": 90},
        index=base.table.index,
    )
    table = pd.concat([beside, base.table], axis=1).assign(Total=1.0, padj=0.1)
    table.loc["__no_feature"] = table.loc["Total"] = table.iloc[0]
    cohort = load(table)
    assert (list(cohort.obs_names), list(cohort.var_names)) == (base.samples, base.genes)
    assert_array_equal(cohort.X, base.X)


def test_a_listed_sample_is_a_sample_whatever_its_name(load):
    cohort = load("gene\tStart\tEnd\nA\t1\t2\nB\t3\t4\n", samples="sample\tlabel\nStart\tx\nEnd\ty\n")
    assert list(cohort.obs["label"]) == ["x", "y"]


def test_genes_named_like_annotation_stay_genes_in_columns(load, model_of):
    genes = ["GC", "MAX", "STAT", "TP53"]
    cohort = load("sample,GC,MAX,age,STAT,TP53\nQ,1,2,60,3,4\n", model=model_of(genes))
    assert (list(cohort.var_names), cohort.X.tolist(), cohort.obs["age"]["Q"]) == (genes, [[1, 2, 3, 4]], "60")


def test_rows_without_an_id_are_dropped_unless_another_column_names_them(load, model_of, said):
    text = "Hugo_Symbol\tEntrez_Gene_Id\tA\tB\n\t100\t1\t2\nMYC\t4609\t3\t4\nNA\t200\t5\t6\n"
    assert list(load(text).var_names) == ["MYC"]
    assert "2 rows with no gene id" in said(load(text))
    assert load(text, model=model_of(["100", "4609", "200"])).n_vars == 3
