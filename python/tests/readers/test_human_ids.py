"""Ids of any kind and spelling match the model's, and none is guessed."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from oncometric import InputError, MetricClassifier
from oncometric.genes import match, symbols
from oncometric.human_genes import human_genes
from synthetic import BASE, BASE_LABELS, QUERY, run, table, write

KNOWN = [
    ("TP53", "ENSG00000141510", "7157"),
    ("ESR1", "ENSG00000091831", "2099"),
    ("KMT2A", "ENSG00000118058", "4297"),
    ("HLA-A", "ENSG00000206503", "3105"),
    ("CD274", "ENSG00000120217", "29126"),
]
SYMBOLS, ENSEMBL, ENTREZ = map(list, zip(*KNOWN, strict=True))
FORMS = ["{0}", "{1}", "{2}", "{1}.12", "{1}.12_3", "{0}|{2}", "{1}.4|{0}", "{0} ({2})", "{1}_{0}", "X{2}", "?|{2}"]


@pytest.fixture(scope="module")
def ids():
    """Fifty genes under each kind of id."""
    genes = human_genes()
    ensembl = {gene: name for name, gene in genes.by_name.items() if name.startswith("ENSG")}
    chosen = [gene for gene in ensembl if genes.symbols[gene]][:15000:300]
    return [genes.symbols[gene] for gene in chosen], [ensembl[gene] for gene in chosen], chosen


@given(st.sampled_from(FORMS), st.sampled_from(FORMS), st.permutations(KNOWN))
def test_every_form_matches_every_other(ours, theirs, shuffled):
    wanted = [theirs.format(*gene) for gene in KNOWN]
    assert list(match([ours.format(*gene) for gene in shuffled], wanted)) == [theirs.format(*gene) for gene in shuffled]


@pytest.mark.parametrize(
    ("given_ids", "wanted", "found"),
    [
        ("X1007_s_at HLA.A AFFX.BioB.5_at", "1007_s_at HLA-A AFFX-BioB-5_at", "1007_s_at HLA-A AFFX-BioB-5_at"),
        ("MLL PDL1 MARCH1", "KMT2A CD274 MARCHF1", "KMT2A CD274 MARCHF1"),
        ("KMT2A ENSG00000120217", "MLL PDL1", "MLL PDL1"),
        ("MLL ENSG00000118058", "KMT2A", "MLL KMT2A"),  # A sure id beats an alias.
        ("ENSG00000118058", "MLL KMT2A", "KMT2A"),
        ("SEPT2", "SEPTIN2 SEPTIN6", "SEPT2"),  # An alias of both.
        ("MLL HTRX1", "KMT2A", "MLL HTRX1"),
        ("Tp53 Esr1 ENSMUSG00000059552", "TP53 ESR1", "Tp53 Esr1 ENSMUSG00000059552"),
        ("ENST00000269305|TP53", "TP53", "ENST00000269305|TP53"),
        ("ENSG00000182378.15_PAR_Y", "PLCXD1", "ENSG00000182378_PAR_Y"),
        ("1 2 3", "A1BG A2M", "1 2 3"),
        ("1 2 4 5 7 9 10", "A1BG A2M", "1 2 4 5 7 9 10"),
    ],
)
def test_what_matches_and_what_is_never_guessed(given_ids, wanted, found):
    assert list(match(given_ids.split(), wanted.split())) == found.split()


def test_the_header_can_say_that_numbers_are_entrez_ids(load, refusal, model_of):
    rows = "\tA\tB\n1\t5\t6\n2\t7\t8\n4\t1\t2\n"
    assert list(load("Entrez_Gene_Id" + rows, model=model_of(["A1BG", "A2M"])).var_names) == ["A1BG", "A2M", "4"]
    assert "Only 0 of" in refusal("gene" + rows, model=model_of(["A1BG", "A2M"]))


def test_the_table_is_read_only_when_ids_are_left_over(base, load, model_of):
    human_genes.cache_clear()
    load(base.table, model=model_of(base.genes[:30]))
    load(base.table.rename_axis(None))
    assert symbols(SYMBOLS) == SYMBOLS
    assert human_genes.cache_info().currsize == 0


def test_symbols_are_shown_for_any_id():
    assert symbols(ENSEMBL) == symbols(ENTREZ) == symbols(map("{0[0]}|{0[2]}".format, KNOWN)) == SYMBOLS
    assert symbols(["1007_s_at", "ENSMUSG00000059552"]) == ["1007_s_at", "ENSMUSG00000059552"]
    assert symbols(["9", "2"], among=map(str, range(1, 500))) == ["9", "2"]


def test_a_map_wins_and_the_account_counts_the_rest(load, model_of, said):
    query = pd.DataFrame({"A": np.arange(5.0)}, pd.Index(ENSEMBL, name="gene"))
    cohort = load(query, gene_map=f"{ENSEMBL[0]}\tESR1\n", model=model_of(SYMBOLS))
    assert list(cohort.var_names) == ["ESR1", ENSEMBL[1], *SYMBOLS[2:]]
    assert "Translated 3 gene ids" in said(cohort)


def test_training_files_may_have_different_kinds_of_id(base, load, ids):
    tables = [base.table.iloc[:, 4 * at : 4 * at + 4].set_axis(kind)[:: (-1) ** at] for at, kind in enumerate(ids)]
    cohort = load(*(one.rename_axis("gene") for one in tables))
    assert list(cohort.var_names) == ids[0]
    assert_array_equal(cohort.X, base.X)


def test_a_model_of_symbols_gives_the_same_calls_under_ensembl_and_entrez_ids(tmp_path, ids):
    model = tmp_path / "model.h5ad"
    run("train", *write(tmp_path, BASE.set_axis(ids[0], axis=1), BASE_LABELS), "--output", model)
    classifier = MetricClassifier.load(model)
    by_command, by_python = [], []
    for kind in ids:
        query = QUERY.set_axis(kind, axis=1)
        run("classify", model, *write(tmp_path, query, name="query"), "--outdir", tmp_path)
        by_command.append(table(tmp_path / "predictions.tsv"))
        by_python.append(classifier.classify(query).obs)
    for results in (by_command, by_python):
        assert results[0].equals(results[1])
        assert results[0].equals(results[2])
    with pytest.raises(InputError, match="species"):
        classifier.classify(QUERY.set_axis([*map(str.title, ids[0])], axis=1))
