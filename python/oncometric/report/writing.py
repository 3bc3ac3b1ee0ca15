"""The `report` step."""

import json
from collections.abc import Iterable
from pathlib import Path

from oncometric.options import ReportOptions
from oncometric.report import multiqc, pages, tables, workbook
from oncometric.report.belonging import refuse_strangers
from oncometric.report.cards import cards, file_names
from oncometric.report.layout import Layout
from oncometric.report.outcomes import new_samples
from oncometric.report.results import Given, Results


def write_report(given: Iterable[Given], options: ReportOptions, target: Layout, scratch: Path) -> None:
    """Write into `scratch` the files that are then to be moved to the `target`."""
    results = Results.of(given, options.name)
    refuse_strangers(results)
    samples = new_samples(results)
    card_names = file_names([sample.name for sample in samples])
    sections = {f"{section['id']}_mqc.json": section for section in multiqc.sections(results)}
    target.refuse_to_replace_others(
        [
            target.workbook,
            *(target.cards / name for name in card_names.values()),
            *(target.multiqc / name for name in sections),
        ]
    )

    layout = Layout(scratch / target.page.name)
    _write_text(layout.page, pages.report(results, samples, layout, card_names))
    for card in cards(samples, results, name_patients=options.name_patients):
        _write_text(layout.cards / card_names[card.sample.name], pages.card(card, layout))
    for name, section in sections.items():
        _write_text(layout.multiqc / name, json.dumps(section, indent=1, allow_nan=False) + "\n")
    workbook.write(tables.sheets(results), layout.workbook)


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
