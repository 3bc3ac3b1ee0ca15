"""Which columns of a matrix and of a sheet hold the same ids, and so which rows speak of which sample."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.readers.account import Account, counted
from oncometric.readers.barcodes import barcode
from oncometric.readers.sample_ids import Pairing, likely_pairs, loose, pair, show_pairs, stem
from oncometric.readers.sheets import Sheet
from oncometric.readers.vocabulary import is_patient_id, is_sample_id


@dataclass
class Key:
    """A column of a sheet, paired with the samples' ids or with `matrix_column`, whose cells are `ids`."""

    sheet: Sheet
    column: str
    matrix_column: str | None
    ids: list[str]
    pairing: Pairing

    @property
    def merit(self) -> tuple[int, int]:
        return len(self.pairing.listed_as), len(self.pairing.same)


def find_key(obs: pd.DataFrame, sheet: Sheet) -> Key:
    """The sheet's id column, unless it holds none of the samples' ids and other columns hold most of them."""

    def key(matrix_column: str | None, column: str) -> Key:
        ids = (obs.index if matrix_column is None else obs[matrix_column]).tolist()
        return Key(sheet, column, matrix_column, ids, pair(ids, sheet.table[column].tolist()))

    usual = key(None, sheet.id_column)
    if usual.pairing.same or usual.pairing.doubtful or (usual.pairing.by_barcode and is_sample_id(usual.column)):
        return usual
    ours = {None: obs.index} | {name: cells for name, cells in obs.items() if _identifies(str(name), cells)}
    theirs = {column: _loose_ids(cells) for column, cells in sheet.table.items()}
    keys = [usual]
    for matrix_column, cells in ours.items():
        ids = _loose_ids(cells)
        for column, listed in theirs.items():
            # Any two columns of small numbers have some in common, so numbers count only under the same name.
            shared = [name for name in ids & listed if not name.isdecimal() or _same_kind(matrix_column, column)]
            if len(shared) > min(len(ids), len(listed)) / 2:
                keys.append(key(matrix_column, column))
    return max(keys, key=lambda found: found.merit)


def _identifies(name: str, cells: pd.Series) -> bool:
    return is_patient_id(name) or (cells.is_unique and len(cells) > 1) or is_sample_id(name)


def _same_kind(matrix_column: str | None, column: str) -> bool:
    return any(is_id(matrix_column or "") and is_id(column) for is_id in (is_sample_id, is_patient_id))


def _loose_ids(cells: pd.Series | pd.Index) -> set[str]:
    return {loose(cell) for cell in set(cells) if cell}


def rows_of(key: Key, samples: list[str], account: Account) -> list[tuple[str, int]]:
    """Each sample with each row of the sheet that speaks of it."""
    _check(key)
    rows_by_id = defaultdict(list)
    for row, name in enumerate(key.sheet.table[key.column]):
        rows_by_id[name].append(row)
    listed_as = key.pairing.listed_as
    pairs = [
        (sample, row)
        for sample, given in zip(samples, key.ids, strict=True)
        for name in listed_as.get(given, [])
        for row in rows_by_id[name]
        if not (is_patient_id(key.matrix_column or "") and is_normal(sample))
    ]
    joined = counted(len({sample for sample, _ in pairs}), "sample")
    way = f", by their '{key.matrix_column}'," if key.matrix_column else ""
    spare = len(key.sheet.table) - len({row for _, row in pairs})
    unused = f" {counted(spare, 'row')} had no sample." if spare else ""
    account.notes.append(f"Joined {joined}{way} to the sheet's column '{key.column}'.{unused}")
    if by_file := [sample for sample, name in key.pairing.same.items() if sample != name != stem(name)]:
        account.notes.append(f"Matched by file name: {listing(by_file)}.")
    if by_barcode := [(sample, names[0]) for sample, names in key.pairing.by_barcode.items()]:
        account.notes.append(f"Matched by the parts of their barcodes: {show_pairs(by_barcode)}.")
    return pairs


def is_normal(sample: str) -> bool:
    parts = barcode(sample)
    return parts is not None and parts.is_normal


def respellings(key: Key) -> dict[str, str]:
    """The sheet's spelling of each sample id that R or another program has rewritten."""
    pairs = {} if key.matrix_column else key.pairing.same
    return {sample: name for sample, name in pairs.items() if sample != name == stem(name)}


def _check(key: Key) -> None:
    name = key.sheet.name
    listed = key.sheet.table[key.column].tolist()
    problems = []
    if key.column in key.ids and key.column not in key.pairing.same:
        problems.append(f"{name} starts with the sample '{key.column}'. Add a header, such as: sample, label.")
    if key.pairing.doubtful:
        problems.append(
            f"{name} has ids that resemble the samples' but cannot be paired safely. Likely pairs: "
            f"{show_pairs(key.pairing.doubtful)}. Spell them the same way in both files."
        )
    elif not key.pairing.listed_as and all(map(is_normal, key.ids)) and any(map(barcode, listed)):
        problems.append(
            f"{name} lists none of the samples, which are all of normal tissue. A patient's row describes "
            "the tumour. List these samples by their own barcodes."
        )
    elif not key.pairing.listed_as:
        likely = likely_pairs(key.ids, listed)
        pairs = f" Likely pairs: {show_pairs(likely)}." if likely else ""
        problems.append(
            f"{name} lists none of the samples: its column '{key.column}' has {listing(listed[:3])}, and "
            f"the matrix has {listing(key.ids[:3])}.{pairs} Put the matrix's ids in a column named 'sample'."
        )
    if problems:
        raise InputError(*problems)
