"""The workbook and the MultiQC files."""

import json
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pytest

from oncometric.report import workbook


def columns(sheet):
    return {heading.value: cells for heading, *cells in sheet.iter_cols()}


def values(cells):
    return [cell.value for cell in cells]


@pytest.fixture(scope="module")
def book(study):
    return openpyxl.load_workbook(study.out / "report.xlsx")


def test_ids_labels_and_genes_are_text_cells(study, book):
    calls, genes = columns(book["Calls"]), columns(book["Genes"])
    assert values(calls["sample"]) == list(study.calls.index)
    assert values(calls["call"]) == [*study.classes, None, None, None]
    assert {"1-Mar", "<b>gene</b>"} <= set(values(genes["gene"]))
    for cell in [*calls["sample"], *calls["call"][:3], *genes["gene"]]:
        assert (cell.data_type, cell.number_format) == ("s", "@")
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type in "fd"]


def test_numbers_are_numbers(study, book):
    calls = columns(book["Calls"])
    assert values(calls["probability"])[:3] == pytest.approx(list(study.calls["probability"])[:3])
    assert calls["probability"][5].value is None
    assert values(calls["converted"]) == [False] * 6


def test_sheets_only_for_what_was_run(study, book, report):
    assert {"Calls", "Severity groups", "Confusion", "Data quality"} < set(book.sheetnames)
    page = report(study.model)
    assert openpyxl.load_workbook(page.with_suffix(".xlsx")).sheetnames == ["About", "Genes"]


def test_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    texts = ["<r>a & b</r>", "x" * 40_000, "{=A1}", "http://localhost/", "last"]
    table = pd.DataFrame({"text": texts, "number": [np.inf, np.nan, 1, 2, 3]})
    workbook.write({"Long": table}, tmp_path / "long.xlsx")
    book = openpyxl.load_workbook(tmp_path / "long.xlsx")
    assert book.sheetnames == ["Long", "Long 2", "Long 3"]
    read = {name: [value for sheet in book for value in values(columns(sheet)[name])] for name in table}
    assert read["text"] == [texts[0], "x" * 32_766 + "…", *texts[2:]]
    assert read["number"] == ["inf", None, 1, 2, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["long.xlsx"]


def test_multiqc_gets_a_table_for_each_result_with_text_as_text(study):
    files = sorted((study.out / "report_multiqc").glob("*_mqc.json"))
    sections = {path.name.split("_")[1]: json.loads(path.read_text()) for path in files}
    assert list(sections) == ["cohort", "evaluation", "model", "predictions", "severity"]
    assert not [path for path in files if "<" in path.read_text()]
    for section in sections.values():
        assert section["plot_type"] == "table"
        assert all(row.keys() <= section["headers"].keys() for row in section["data"].values())

    rows = {unescape(sample): row for sample, row in sections["predictions"]["data"].items()}
    assert list(rows) == list(study.calls.index)
    assert [unescape(row["call"]) for row in rows.values() if "call" in row] == study.classes
    assert not rows["../Third"]["call"].isdigit()  # MultiQC would show 001 as 1.
    assert not [name for name in sections["predictions"]["data"] if "/" in name]  # It would cut there.
    assert not {"call", "probability"} & rows["stranger"].keys()
