import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from numpy.testing import assert_array_equal
from scipy import sparse

from oncometric import store
from oncometric.schema.cohort import PreparedCohort

SUMMARIES = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
GEO = """!Series_title\t"A series, with ""quotes"" and one " alone"
!Sample_title\t"first"\t"second"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"age: 61"\t"tissue: normal"
!Sample_characteristics_ch1\t"tissue: tumour: primary"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
"1007_s_at"\t1.5\tnull
"1053_at"\t\t4
!series_matrix_table_end
"""


def star(forward, reverse):
    rows = [f"{name}\t900\t900\t900" for name in SUMMARIES]
    return "\n".join(rows + [f"G{n}\t{n * (forward + reverse)}\t{n * forward}\t{n * reverse}" for n in (1, 2, 3)])


def gct(base, sizes="50\t12"):
    table = base.table.reset_index(names="Description").set_axis(pd.Index(base.genes, name="Name"))
    return f"#1.2\n{sizes}\n" + table.to_csv(sep="\t")


@pytest.mark.parametrize(
    ("libraries", "strand", "first"),
    [
        ([(1, 30), (2, 40)], "reverse", [30, 40]),
        ([(30, 1), (40, 2)], "forward", [30, 40]),
        ([(10, 11), (12, 10)], "unstranded", [21, 22]),
        ([(1, 30), (12, 10)], "unstranded", [31, 22]),
    ],
)
def test_the_strand_is_chosen_once_for_the_cohort(load, libraries, strand, first):
    cohort = load(*(star(*library) for library in libraries))
    assert store.as_cohort(cohort).origin.strand == strand
    assert_array_equal(cohort.X, np.outer(first, [1, 2, 3]))
    assert store.as_cohort(load(cohort)).origin.strand == strand


def test_a_query_takes_the_models_strand_unless_that_is_antisense(load, refusal, model_of, said):
    genes = ["G1", "G2", "G3"]
    assert load(star(1, 30), model=model_of(genes, "unstranded")).X[0, 0] == 31
    assert load(star(10, 11), model=model_of(genes, "reverse")).X[0, 0] == 11
    assert "--strand forward" in refusal(star(30, 1), model=model_of(genes, "reverse"))
    assert load(star(30, 1), model=model_of(genes, "reverse"), strand="forward").X[0, 0] == 30
    assert "antisense" in said(load(star(30, 1), strand="reverse"), "warnings")


def test_gdc_counts(load, model_of):
    strands = ["unstranded", "stranded_first", "stranded_second"]
    header = ["gene_id", "gene_name", "gene_type", *strands, "tpm_unstranded"]
    rows = [[name, "", "", "9", "9", "9", ""] for name in SUMMARIES]
    rows += [[f"ENSG0000000000{n}.5", f"G{n}", "protein_coding", "21", "1", "20", "0.5"] for n in (1, 2)]
    text = "# gene-model: GENCODE v36\n" + "\n".join(map("\t".join, [header, *rows]))
    query = load(text, model=model_of(["G1", "G2"]))
    assert (list(query.var_names), query.X.tolist()) == (["G1", "G2"], [[20, 20]])


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["A1A.ReadsPerGene.out.tab", "B.2_ReadsPerGene.out.tab"], ["A1A", "B.2"]),
        (["a.htseq.counts.gz", "b_counts.txt"], ["a", "b"]),
        (["a/ReadsPerGene.out.tab", "b/ReadsPerGene.out.tab"], ["a", "b"]),
        (["a/counts.txt", "b/counts.txt"], ["a", "b"]),
        (["a.txt", "a_sorted.txt"], ["a", "a_sorted"]),
    ],
)
def test_samples_are_named_after_their_files(load, save, names, ids):
    paths = [save(f"G1\t{n}\nG2\t5\n__no_feature\t7\n", name) for n, name in enumerate(names)]
    assert load(*paths).X.tolist() == [[0, 5], [1, 5]]
    assert list(load(*paths).obs_names) == ids


@pytest.mark.parametrize("listed", ["{}", "{}.ReadsPerGene.out.tab", "/data/{}.Aligned.sortedByCoord.out.bam"])
def test_a_sheet_may_list_ids_or_file_names(load, save, listed):
    sheet = pd.DataFrame({"sample": [listed.format(name) for name in ("B", "A")], "label": ["y", "x"]})
    singles = [save(star(5, n), f"{name}.ReadsPerGene.out.tab") for n, name in enumerate("AB", 5)]
    featurecounts = (
        '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\t/run/A.sorted.bam\t/run/B.sorted.bam\n"
        "G1\t1;1\t5;9\t7;20\t+;+\t15\t3\t4\nG2\t2\t5\t7\t-\t3\t0\t1\n"
    )
    for contents in (singles, [featurecounts]):
        assert load(*contents, samples=sheet).obs["label"].to_dict() == {"A": "x", "B": "y"}


def test_a_salmon_file_is_one_sample_of_fractional_counts(load, save):
    text = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nT1\t900\t750.2\t3.5\t72.999\nT2\t500\t350\t0\t0\n"
    cohort = load(save(text, "A/quant.sf"))
    assert (list(cohort.obs_names), cohort.X.tolist()) == (["A"], [[72.999, 0]])


def test_files_with_different_genes_are_aligned_by_id(load, refusal, said):
    cohort = load("a\t1\nb\t2\nc\t3\n", "gene\tcount\nc\t30\nd\t40\na\t10\n")
    assert list(cohort.var_names) == list("abcd")
    assert_array_equal(cohort.X, [[1, 2, 3, np.nan], [10, np.nan, 30, 40]])
    assert "different genes" in said(cohort, "warnings")
    assert "share 0 genes" in refusal("a\t1\nb\t2\n", "x\t1\ny\t2\n")


@pytest.mark.parametrize("codes", ["0 1", "1 2", "ALL AML", "x y"])
def test_gct_with_cls_labels(base, load, codes):
    first, second = codes.split()
    cohort = load(gct(base), samples="12 2 1\n# ALL AML\n" + " ".join([first] * 5 + [second] * 7))
    assert list(cohort.obs["label"]) == ["ALL"] * 5 + ["AML"] * 7
    assert_array_equal(cohort.X, base.X)


def test_gct_and_cls_files_that_contradict_themselves_stop(base, refusal):
    assert "declares 51 genes" in refusal(gct(base, "51\t12"))
    assert "is a CLS file" in refusal("2 2 1\n# A B\n0 1\n")
    assert "declares 13 samples" in refusal(gct(base, "50\t13"))
    assert "2 labels for 12 samples" in refusal(gct(base), samples="2 2 1\n# A B\n0 1\n")
    assert "11 labels" in refusal(gct(base), samples="12 2 1\n# A B\n" + "0 " * 11)
    assert "GenePattern and GSEA" in refusal(gct(base), samples="12 2 1\n# A B\n" + "1 0 " * 6)


def test_gct_1_3_brings_its_own_sheet(load):
    text = "#1.3\n2\t2\t1\t2\nid\tsize\tA\tB\nstage\tna\t1\t2\nsite\tna\t-666\tx\ng1\t7\t1\tNaN\ng2\t8\t3\t4\n"
    cohort = load(text, label="stage")
    assert_array_equal(cohort.X, [[1, 3], [np.nan, 4]])
    assert (list(cohort.obs["label"]), list(cohort.obs["site"])) == (["1", "2"], ["", "x"])


def test_geo_series_matrix(load, refusal):
    cohort = load(gzip.compress(GEO.encode()), label="Tissue")
    assert cohort.obs["label"].to_dict() == {"GSM1": "tumour: primary", "GSM2": "normal"}
    assert_array_equal(cohort.X, [[1.5, np.nan], [np.nan, 4]])
    assert "'age', 'tissue'" in refusal(GEO, label="stage")
    assert "cut short" in refusal(GEO.removesuffix("!series_matrix_table_end\n"))


def test_a_geo_file_without_values_stops_but_serves_as_a_sheet(load, refusal):
    empty = "".join(line for line in GEO.splitlines(keepends=True) if "_at" not in line)
    assert "supplementary" in refusal(empty)
    cohort = load("gene,second,first\na,1,2\nb,3,4\n", samples=empty, label="tissue")
    assert list(cohort.obs["label"]) == ["normal", "tumour: primary"]


def annotated(base, X, **more):
    obs = pd.DataFrame({"Label": pd.Categorical(base.sheet["label"])}, index=base.samples)
    var = pd.DataFrame({"symbol": [name.lower() for name in base.genes]}, index=base.genes)
    return AnnData(X, obs=obs, var=var, **more)


@pytest.mark.parametrize("form", [np.asfortranarray, sparse.csr_matrix, sparse.csc_matrix, np.int32, np.float32])
def test_h5ad_gives_the_same_as_text(base, load, form):
    cohort, text = load(annotated(base, form(base.X.round()))), load(base.table.round(), samples=base.sheet)
    assert_array_equal(cohort.X, text.X, strict=True)
    assert cohort.X.flags.c_contiguous
    assert cohort.obs["label"].equals(text.obs["label"])


@pytest.mark.parametrize("X", [None, sparse.csr_matrix((12, 50))])
def test_layers_and_gene_columns_are_listed_and_chosen_by_name(base, load, refusal, X):
    data = annotated(base, X, layers={"counts": base.X})
    assert "--layer: 'counts'" in refusal(data)
    assert "--layer: 'counts'" in refusal(data, layer="tpm")
    assert "'symbol'" in refusal(data, layer="counts", gene_column="name")
    cohort = load(data, layer="counts", gene_column="Symbol")
    assert_array_equal(cohort.X, base.X)
    assert cohort.var_names[0] == "gene1"


def test_h5ad_columns_become_text(base, load):
    data = annotated(base, base.X)
    data.obs["Label"] = [np.nan, *[0.0] * 5, *[1.0] * 6]
    assert "".join(load(data).obs["label"]) == "00000111111"


def test_our_own_files_read_back(base, load, refusal, said):
    cohort = load(base.table.assign(S13=base.table["S1"]), samples=base.sheet.assign(kind="k"))
    again = load(cohort)
    assert again.obs.equals(cohort.obs)
    stored = store.as_cohort(cohort)
    assert (store.as_cohort(again).origin, store.as_cohort(again).notices) == (stored.origin, stored.notices)
    assert set(load(cohort, label="kind").obs["label"]) == {"k", ""}
    assert set(load(cohort, samples=base.sheet.assign(label="Z")).obs["label"]) == {"Z", ""}

    stored = replace(stored, origin=replace(stored.origin, preprocess={"top_genes": 5}, pseudonymized=True))
    prepared = store.as_anndata(PreparedCohort(stored, cohort.X[:, :5], cohort.var_names[:5], "log", ()))
    restored = load(prepared)
    assert_array_equal(restored.X, cohort.X)
    assert store.as_cohort(restored).origin == stored.origin
    prepared.uns["oncometric"]["kind"] = "model"
    assert "is a model file" in refusal(prepared)


def test_values_are_never_changed_and_infinity_stops(base, load, refusal):
    assert_array_equal(load(2**base.table).X, 2**base.X)
    assert_array_equal(load(-base.table).X, -base.X)
    base.table.loc["GENE3", "S2"] = -np.inf
    assert "line 4, column 'S2'" in refusal(base.table)
    assert "'GENE3' of sample 'S2'" in refusal(annotated(base, base.table.to_numpy().T))
