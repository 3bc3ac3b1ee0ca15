"""The report, the samples' cards, the workbook and the MultiQC files, from results alone."""

from oncometric.report.layout import Layout
from oncometric.report.results import KINDS
from oncometric.report.writing import write_report

__all__ = ["KINDS", "Layout", "write_report"]
