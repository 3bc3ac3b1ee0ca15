"""Tables with several measures, rows of transcripts, long tables, and NanoString's files."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

SYMBOLS = ["TP53", "ESR1", "MYC", "EGFR", "KRAS", "BRCA1"]
RCC = """<Header>
FileVersion,1.7
</Header>

<Sample_Attributes>
ID,biopsy 7
Owner,
</Sample_Attributes>

<Code_Summary>
CodeClass,Name,Accession,Count
Positive,POS_A(128),ERCC_00117.1,9917
Negative,NEG_A(0),ERCC_00096.1,3
Endogenous1,ESR1,NM_000125.2,512
Housekeeping,ACTB,NM_001101.2,8000
</Code_Summary>
"""


def text(*rows):
    return "".join("\t".join(row.split()) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("A.gene_abund.tab", "Gene_ID Gene_Name Reference Strand Start End Coverage FPKM TPM", "x chr1 + 1 9 1 2 7"),
        (
            "A/genes.fpkm_tracking",
            "tracking_id class_code gene_short_name length coverage FPKM FPKM_conf_lo FPKM_conf_hi FPKM_status",
            "- x - - 7 1 9 OK",
        ),
        ("A.mirnas.quantification.txt", "miRNA_ID read_count reads_per_million_miRNA_mapped cross-mapped", "7 0.5 N"),
        ("A.genes.results", "gene_id length effective_length expected_count TPM FPKM pme_TPM", "9 8 7 1 2 3"),
        ("A.txt", "ID_REF VALUE ABS_CALL DETECTION_P-VALUE", "7 P 0.01"),
        ("A.txt", "gene_id raw_count scaled_estimate", "7 0.0001"),
    ],
)
def test_a_file_of_several_measures_is_one_sample(load, save, name, header, row):
    cohort = load(save(text(header, *(f"g{n} {row}" for n in range(3))), name))
    assert (list(cohort.obs_names), list(cohort.var_names), cohort.X.tolist()) == (["A"], ["g0", "g1", "g2"], [[7] * 3])


@pytest.mark.parametrize(
    "headers",
    [
        ["gene A Detection_Pval B Detection_Pval"],
        ["gene A Detection.Pval B Detection.Pval.1"],
        ["gene A A.pval B B.pval"],
        ["gene A.AVG_Signal A.BEAD_STDERR B.AVG_Signal B.BEAD_STDERR"],
        ["gene AVG_Signal-A Detection-A AVG_Signal-B Detection-B"],
        ["gene A_count A_FPKM B_count B_FPKM"],
        ["gene TPM.A FPKM.A TPM.B FPKM.B"],
        ["gene A_FPKM A_spread B_FPKM B_spread"],
        ["Hybridization_REF A A B B", "gene_id raw_count scaled_estimate raw_count scaled_estimate"],
    ],
)
@pytest.mark.parametrize("sheet", [None, "sample,label\nA,x\nB,y\n"])
def test_a_matrix_of_several_measures_gives_one_for_each_sample(load, headers, sheet):
    cohort = load(text(*headers, *(f"g{n} 7 0.1 9 0.2" for n in range(3))), samples=sheet)
    assert (list(cohort.obs_names), cohort.X.tolist()) == (["A", "B"], [[7] * 3, [9] * 3])


def test_the_measure_is_named_and_can_be_chosen(load, refusal, said):
    single = text("gene TPM FPKM", "a 1 2", "b 3 4")
    matrix = text("gene A_TPM A_FPKM B_TPM B_FPKM", "a 1 2 5 6", "b 3 4 7 8")
    for table in (single, matrix):
        assert "TPM" in said(load(table))
        assert load(table, layer="fpkm").X[0].tolist() == [2, 4]
        assert "'TPM', 'FPKM'" in refusal(table, layer="counts")
    for layer in ("counts", "Sheet 2"):
        assert load(QUANT, layer=layer).X[0, 0] == 100
    assert "--layer TPM" in refusal(text("gene TPM odd", "a 1 2", "b 3 4"))
    assert load(text("gene TPM odd", "a 1 2", "b 3 4"), layer="TPM").X.tolist() == [[1, 3]]


@pytest.mark.parametrize("names", ["P1_tumor P1_normal P2_tumor P2_normal", "A_TPM B_TPM", "A A_2 B_cov", "TPM_1 C D"])
def test_samples_with_names_like_measures_are_all_kept(load, names):
    ones = " 1" * len(names.split())
    assert list(load(text(f"gene {names}", f"a{ones}", f"b{ones}")).obs_names) == names.split()


def test_the_column_that_identifies_the_rows_is_the_id(base, load):
    table = base.table.reset_index(names="what")
    assert list(load(table.set_axis(pd.Index(["coding", "other"] * 25, name="kind"))).var_names) == base.genes
    table = base.table.T.reset_index(names="who").set_axis(pd.Index([*"AB"] * 6, name="arm"))
    assert list(load(table, orientation="samples-in-rows").obs_names) == base.samples


def test_an_rcc_file_loses_its_controls_and_brings_its_sample_id(load, refusal, save):
    cohort = load(save(RCC, "20200101_run_01.RCC"), samples="sample,label\nbiopsy 7,A\n")
    assert (list(cohort.var_names), cohort.X.tolist(), cohort.obs["label"].item()) == (
        ["ESR1", "ACTB"],
        [[512, 8000]],
        "A",
    )
    assert "line 14, column 'Count'" in refusal(RCC.replace("512", "5x"))
    assert "ends before" in refusal(RCC[:-20])
    assert "PlexSet" in refusal(RCC.replace("Endogenous1", "Endogenous1s"))


@pytest.mark.parametrize("totals", [",,", ",50,60"])
def test_nanostrings_export_has_two_headers(load, totals):
    rows = ["Sample ID,,,A,B", "Lane ID,,,1,2", "Owner,,,,", f"Code Class,Name,Accession{totals}"]
    rows += ["Positive,POS_A,ERCC,9,9", *(f"Endogenous,{gene},NM_{gene},3,4" for gene in SYMBOLS)]
    cohort = load("\n".join(rows))
    assert (list(cohort.obs_names), list(cohort.var_names), cohort.X[:, 0].tolist()) == (["A", "B"], SYMBOLS, [3, 4])


QUANT = text("Name Length EffectiveLength TPM NumReads", *(f"t{n} 9 8 1 100" for n in range(5)))
TX2GENE = ["t0 g1 TP53", "t1 g1 TP53", "t2 g1 TP53", "t3 g2 MYC"]


@pytest.mark.parametrize("header", [[], ["transcript_id gene_id gene_name"]])
def test_transcripts_are_added_up_into_genes(load, refusal, model_of, header):
    cohort = load(QUANT, gene_map=text(*header, *TX2GENE))
    assert (list(cohort.var_names), cohort.X.tolist()) == (["g1", "g2"], [[300, 100]])
    query = load(QUANT, gene_map=text(*header, *TX2GENE), model=model_of(["TP53", "MYC"]))
    assert (list(query.var_names), query.X.tolist()) == (["TP53", "MYC"], [[300, 100]])
    assert "tx2gene.tsv" in refusal(QUANT, model=model_of(["TP53", "MYC"]))


def test_a_tables_own_transcripts_are_added_up_but_not_their_logs_nor_probes(load, refusal, model_of):
    counts = text("tx gene_id A B", "t0 g1 100 1", "t1 g1 100 NA", "t2 g2 5 NA")
    for options in ({"gene_column": "gene_id"}, {"model": model_of(["g1", "g2"])}):
        assert_array_equal(load(counts, **options).X, [[200, 5], [1, np.nan]])
    assert "look like logs" in refusal(counts.replace("100", "6.5"), gene_column="gene_id")
    assert load(counts.replace("tx", "probe"), gene_column="gene_id").n_vars == 3


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(range(3)),
    rows=st.permutations(range(18)),
    names=st.sampled_from(["gene sample value", "gene_id sample_name log2_level", "Var1 Var2 value", "a b level"]),
    numbered=st.booleans(),
)
def test_a_long_table_is_pivoted(load, order, rows, names, numbered):
    wide = pd.DataFrame(np.arange(18.0).reshape(6, 3) + 0.5, SYMBOLS, ["A", "B", "C"])
    long = wide.stack().reset_index().set_axis(names.split(), axis=1).iloc[rows, [*(at for at in order if at < 2), 2]]
    cohort = load(long.reset_index(drop=True).to_csv(index=numbered))
    assert_array_equal(cohort[list(wide.columns), SYMBOLS].X, wide.T)


def test_a_long_table_keeps_its_labels_and_takes_its_counts(load):
    rows = [f"{n} {'xy'[n % 2]} g{gene} 9 {gene + n} 0.5" for n in (1, 2) for gene in (10, 20)]
    cohort = load(text("sample label gene_id length expected_count TPM", *rows[:-1]))
    assert cohort.obs["label"].to_dict() == {"1": "y", "2": "x"}
    assert_array_equal(cohort.X, [[11, 21], [12, np.nan]])


def test_a_long_table_in_doubt_stops(refusal):
    assert "'gene' and 'sample'" in refusal(text("a b value", "x u 1", "x v 2", "y u 3", "y v 4"))
    assert "no column of genes" in refusal(text("sample TPM", "A 1", "A 2", "B 3", "B 4"))
    rows = [f"{gene} {group} 1 2" for gene in SYMBOLS for group in "uv"]
    assert "again for each 'arm'" in refusal(text("gene arm first second", *rows))


@pytest.mark.parametrize("spell", [str, str.title, "{} (1)".format])
def test_symbols_across_the_top_put_samples_in_rows(load, spell):
    table = pd.DataFrame(np.arange(48.0).reshape(8, 6), [f"biopsy {n}" for n in range(8)], [*map(spell, SYMBOLS)])
    assert_array_equal(load(table).X, table)
    assert_array_equal(load(table.T).X, table)


def test_a_wide_table_of_unknown_ids_stops(load, refusal):
    table = pd.DataFrame(np.eye(3, 200), ["x", "y", "z"], [f"f{n}" for n in range(200)])
    assert "--orientation" in refusal(table)
    assert load(table.rename_axis("gene")).shape == (200, 3)


def test_three_decimals_are_no_thousands(base, load):
    for table in (base.table.round(3), (2**base.table).round(3).clip(upper=999.5), (2**base.table).round()):
        assert_array_equal(load(table).X, table.T)
