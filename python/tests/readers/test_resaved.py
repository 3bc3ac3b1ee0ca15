"""Files as people save them give the clean file's result, or a message that names the cause."""

import bz2
import gzip
import lzma
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def each_cell(change, separator="\t"):
    return each_line(lambda line: separator.join(map(change, line.split("\t"))))


def padded(title):
    return lambda text: title + "\t" * text.partition("\n")[0].count("\t") + "\n" + text


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "bom, crlf, spaces": lambda text: (text + "\t\n").replace("\n", " \r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows title": lambda text: f"Données à 37 °C\n{text}".encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "commas": each_cell(str, ","),
    "commas and spaces": each_cell(str, ", "),
    "semicolons": each_cell(str, ";"),
    "decimal commas": each_cell(lambda cell: cell.replace(".", ","), ";"),
    "decimal commas and tabs": each_cell(lambda cell: cell.replace(".", ",")),
    "quoted decimal commas": each_cell(lambda cell: f'"{cell.replace(".", ",")}"', ","),
    "spaces": each_cell(str, " "),
    "aligned": each_cell(lambda cell: cell.rjust(9), " "),
    "quoted": each_cell(lambda cell: f'"{cell}"'),
    "stray spaces": each_cell(lambda cell: f" {cell}\N{NO-BREAK SPACE}"),
    "header one short": lambda text: text.split("\t", 1)[1],
    "empty corner": lambda text: "\t" + text.split("\t", 1)[1],
    "commented header": lambda text: "#" + text,
    "row numbers": lambda text: "".join(f"{n or ''}\t{row}\n" for n, row in enumerate(text.splitlines())),
    "separator at each end": each_line(lambda line: line + "\t"),
    "empty first column": each_line(lambda line: "\t" + line),
    "comments": lambda text: f"# made by a script, v2\n#\n{text}# end\n",
    "title": lambda text: "Table S1, all samples\n\n" + text,
    "padded title": padded("Table S1"),
    "export details": lambda text: "Exported\t2024-01-31\nRows\t50\n\n" + text,
    "excel's separator line": lambda text: "sep=;\n" + text.replace("\t", ";"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n \n\t\t\n", 3) + "\t\t\t\n\n",
    "footnote": lambda text: text + "\nSource: our laboratory\n",
    "total row": lambda text: text + "Total" + "\t99" * text.partition("\n")[0].count("\t") + "\n",
    "remark with a line break": lambda text: each_line(lambda line: line + '\t"see\nabove"')(text).replace(
        '"see\nabove"', "Comment", 1
    ),
}


@pytest.mark.parametrize("samples", [12, 1])
@pytest.mark.parametrize("way", SAVED)
def test_matrix(base, load, way, samples):
    cohort = load(SAVED[way](base.table.iloc[:, :samples].to_csv(sep="\t")))
    assert (list(cohort.obs_names), list(cohort.var_names)) == (base.samples[:samples], base.genes)
    assert_array_equal(cohort.X, base.X[:samples])


@pytest.mark.parametrize("way", SAVED)
def test_matrix_with_samples_in_rows(base, load, way):
    cohort = load(SAVED[way](base.table.T.rename_axis("sample").to_csv(sep="\t")), samples=base.sheet)
    assert (list(cohort.obs_names), list(cohort.var_names)) == (base.samples, base.genes)
    assert_array_equal(cohort.X, base.X)


@pytest.mark.parametrize("way", SAVED)
def test_sheet(base, load, way):
    sheet = base.sheet[::-1].set_axis(["Sample", "LABEL"], axis=1)
    cohort = load(base.table, samples=SAVED[way](sheet.to_csv(sep="\t", index=False)))
    assert list(cohort.obs["label"]) == list(base.sheet["label"])


def test_error_cells_and_gaps_are_missing_values(load, said):
    cohort = load("gene,A,B,C\nx,#N/A,#DIV/0!,\ny,NA, n/a ,2\nz,1,NaN,3\nw,4,5,6\n")
    assert np.isnan(cohort.X).sum(axis=0).tolist() == [3, 2, 1, 0]
    assert "6 missing values" in said(cohort)


@pytest.mark.parametrize("header", ["gene 1 2 3", "Unnamed:0 1 2 3", "spot 1 2 3", "spot 1 2.1 B"])
def test_a_header_of_numbers_is_found(load, header):
    cohort = load(f"{header}\nx 1.5 2 3\ny 4 5.5 6\nz 7 8 9.5\n")
    assert (list(cohort.obs_names), cohort.n_vars) == (header.split()[1:], 3)


def test_a_gap_in_the_first_row_is_no_header(load):
    assert_array_equal(load("gene\tQ\na\t\nb\t2\nc\t3\n").X, [[np.nan, 2, 3]])
    assert_array_equal(load("a\t\nb\t2\nc\t3\n").X, [[np.nan, 2, 3]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene\tA\tB\nx\t1,234\t12\ny\t5\t12,345\n", "line 2, column 'A': '1,234' has a comma"),
        ("gene\tA\tB\nx\t1,5\t1.5\ny\t5\t1\n", "decimals or thousands"),
        ("gene;A;B\nx;1.234;512\ny;5;12.345\n", "'1.234' may mark decimals or thousands"),
        ("gene\tA\tB\nx\t1,234.5\t2\ny\t5\t1\n", "'1,234.5' is not a number"),
        ("gene\tA\tB\nx\t1\t<0.1\ny\t5\t<0.1\n", "'<0.1' is not a number"),
        ("gene\tA\tB\nx\t1\t2\ny\t3\t4\nz\t5\t6\nw\t7", "line 5 ('w') has 2 cells"),
        ("gene\tA\tB\nx\t1\t2\ny\t3\t4\t9\nz\t5\t6\nw\t7\t8", "line 3 ('y') has 4 cells"),
        ('gene,A,B\n"x,1,2\ny,3,4\n', "line 2: a quotation mark"),
        ("gene\tA\t\tC\nx\t1\t2\t3\ny\t3\t4\t5\n", "column 3 has values but no name"),
        ("x\t1.5\t2\ny\t3\t4\nz\t5\t6\n", "no header"),
        ("A\tB\n1.5\t2\n3.5\t4\n", "no column of gene ids"),
        ('gene\tA\tB\n"x\t1\t2\ny\t3\t4\nz"\t5\t6\nw\t7\t8\n', "line 2: a quotation mark"),
        ("gene\tA\tB\nx\t-\t1\ny\t-\t2\nz\t3\t3\n", "column 'A': '-' is not a number"),
        ("gene\tA\tB\n", "no rows"),
        ("\n", "empty"),
        (b"RDX3\nX\n\0\0\0\3", "R object"),
        (b"BAM\1\0\0\0", "binary"),
        (b"PK\x03\x04 no workbook", "workbook"),
        (gzip.compress(b"gene\tA\n" + b"x\t1\n" * 999)[:-12], "cut short"),
    ],
)
def test_an_ambiguous_or_broken_matrix_names_the_cause(refusal, text, cause):
    assert re.search(rf"\.dat.*{re.escape(cause)}", refusal(text))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_european_excel_gives_the_same_text_as_utf_8(base, load, encoding):
    sheet = base.sheet.assign(label=["Leucémie", "Gewebe – gesund"] * 6, batch="Zürich")
    sheet.loc[0, "sample"] = "Müller"
    table = base.table.rename(columns={"S1": "Müller"})
    obs = load(table.to_csv().encode(encoding), samples=sheet.to_csv(index=False, sep=";").encode(encoding)).obs
    assert obs[["sample", "label", "batch"]].to_numpy().tolist() == sheet.to_numpy().tolist()


def test_accents_are_the_same_however_they_are_stored(base, load):
    sheet = base.sheet.assign(label=["b\u00e9nin", "be\u0301nin"] * 6)
    assert set(load(base.table, samples=sheet).obs["label"]) == {"bénin"}


def test_a_name_does_not_decide_the_compression(base, load, save):
    assert_array_equal(load(save(base.table, "unpacked.tsv.gz")).X, base.X)
