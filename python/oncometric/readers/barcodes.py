"""TCGA barcodes, whose parts name the patient, the sample, and the portion that was measured."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# R writes the dashes as points. After the patient come the sample's type, then its vial, portion, plate and centre.
_BARCODE = re.compile(r"TCGA[-._](\w\w)[-._](\w{4})(?:[-._](\d\d)([A-Z]?(?:[-._][A-Z\d]+){0,3}))?", re.IGNORECASE)
_FIRST_NORMAL_TYPE = "10"  # 01 to 09 are tumours, 10 to 19 normal tissue and blood, and 20 is a control.


class Barcode(NamedTuple):
    patient: str
    sample_type: str
    portion: str

    @property
    def is_normal(self) -> bool:
        return self.sample_type >= _FIRST_NORMAL_TYPE

    def describes(self, sample: "Barcode") -> bool:
        """Whether a row with this barcode speaks of a sample. A patient's row speaks of the tumour."""
        if not (self.sample_type and sample.sample_type):
            return not (self.is_normal or sample.is_normal)
        nested = self.portion.startswith(sample.portion) or sample.portion.startswith(self.portion)
        return self.sample_type == sample.sample_type and nested


def barcode(name: str) -> Barcode | None:
    match = _BARCODE.fullmatch(name)
    if match is None:
        return None
    site, participant, sample_type, portion = (part.upper() for part in match.groups(""))
    return Barcode(f"TCGA-{site}-{participant}", sample_type, re.sub("[._]", "-", portion))


def pair_barcodes(samples: Iterable[str], listed: Iterable[str]) -> dict[str, list[str]]:
    """For each sample, the listed barcodes that describe it. Those of samples come before that of the patient."""
    by_patient = defaultdict(list)
    for name in listed:
        if row := barcode(name):
            by_patient[row.patient].append((name, row))
    pairs = {}
    for name in samples:
        if sample := barcode(name):
            rows = {other: row for other, row in by_patient[sample.patient] if row.describes(sample)}
            pairs[name] = [other for other, row in rows.items() if row.sample_type] or list(rows)
    return {name: rows for name, rows in pairs.items() if rows}
