"""Adding what the sheets say of each sample to what the expression files say."""

from collections import defaultdict
from itertools import accumulate

import pandas as pd

from oncometric.cohort import ROLES, find_column, is_patient_id
from oncometric.errors import InputError, listing
from oncometric.options import ReadOptions
from oncometric.readers.account import Account, counted
from oncometric.readers.keys import find_key, is_normal, respellings, rows_of
from oncometric.readers.part import Part, text_table
from oncometric.readers.roles import Roles, near_twins
from oncometric.readers.sample_ids import show_pairs
from oncometric.readers.sheets import Sheet

# A sheet's name, and its rows that speak of a sample, under that sample's id. A sample may have several.
Listing = tuple[str, pd.DataFrame]


def describe_samples(
    part: Part, file_sizes: list[int], sheets: list[list[Sheet]], options: ReadOptions, account: Account
) -> pd.DataFrame:
    """The samples' table, with the columns `label`, `patient` and `batch` where there are any.

    `sheets` holds the worksheets of each file that was given as a sheet.
    """
    roles = Roles(options, account)
    stored = roles.name_columns(part.obs, stored=True)
    listings: list[Listing] = []
    spellings: dict[str, str] = {}
    # A sheet of patients comes last, since another may say which patient each sample is from.
    for at, worksheets in sorted(enumerate(sheets), key=lambda sheet: _lists_patients(sheet[1][0])):
        with account.carrying_on():
            if worksheets[0].by_position:
                samples = _samples_by_position(worksheets[0], part.obs.index, file_sizes, at, len(sheets), account)
                listings.append((worksheets[0].name, roles.name_columns(worksheets[0].table).set_axis(samples)))
                continue
            obs = _open_to(_with_patients(part.obs, listings), worksheets, sheets)
            key = max((find_key(obs, sheet) for sheet in worksheets), key=lambda found: found.merit)
            table = roles.name_columns(key.sheet.table)
            pairs = rows_of(key, obs.index.tolist(), account)
            rows = table.iloc[[row for _, row in pairs]].set_axis([sample for sample, _ in pairs])
            listings.append((key.sheet.name, rows))
            spellings |= respellings(key)
    origin = ", ".join(map(str, options.samples)) or str(part.path)
    roles.require_named_columns(origin)
    if len(listings) < len(sheets):
        return part.obs

    obs = _overlay(stored, listings, roles, account) if listings else stored
    if spellings:
        obs.index = pd.Index([spellings.get(name, name) for name in obs.index], dtype=object)
        account.notes.append(
            f"Matched {counted(len(spellings), 'id')} that R or another program had rewritten, and kept the "
            f"sheet's spelling: {show_pairs(list(spellings.items()))}."
        )
    twins = near_twins(obs.get("label", []))
    if sheets or not part.from_program:
        account.problems += [f"{origin}: {twin}" for twin in twins]
    else:
        account.warnings += twins
    return roles.finish(obs)


def _lists_patients(sheet: Sheet) -> bool:
    return is_patient_id(sheet.id_column)


def _with_patients(obs: pd.DataFrame, listings: list[Listing]) -> pd.DataFrame:
    patients = {sample: cell for _, rows in listings if "patient" in rows for sample, cell in rows["patient"].items()}
    return obs.assign(patient=[patients.get(sample, "") for sample in obs.index]) if patients else obs


def _open_to(obs: pd.DataFrame, worksheets: list[Sheet], sheets: list[list[Sheet]]) -> pd.DataFrame:
    """The samples that a sheet may speak of. One that only another sheet lists is no near match in this one."""

    def listed(candidates: list[Sheet]) -> set[str]:
        return {name for sheet in candidates for name in sheet.table[sheet.id_column]}

    ours = listed(worksheets)
    if not obs.index.isin(ours).any():
        return obs
    return obs[~obs.index.isin(set().union(*map(listed, sheets)) - ours)]


def _samples_by_position(
    sheet: Sheet, samples: pd.Index, file_sizes: list[int], at: int, sheet_count: int, account: Account
) -> pd.Index:
    """A CLS file labels all the samples or, among as many sheets as expression files, the file in its place."""
    if sheet_count == len(file_sizes):
        ends = [0, *accumulate(file_sizes)]
        samples = samples[ends[at] : ends[at + 1]]
    if len(sheet.table) != len(samples):
        raise InputError(
            f"{sheet.name} has {len(sheet.table)} labels for {len(samples)} samples. "
            "Give the CLS file that was made for each matrix, in the order of the matrices."
        )
    account.notes.append("The CLS file's labels follow the order of the samples.")
    return samples


def _overlay(stored: pd.DataFrame, listings: list[Listing], roles: Roles, account: Account) -> pd.DataFrame:
    """Put the sheets' columns first. A stored column that they change stays as `<name>_original`."""
    samples = stored.index.tolist()
    said = _agreed_cells(listings, account)
    if "label" in stored and roles.is_new_question(stored["label"], said.get("label", {}).values()):
        stored = stored.rename(columns={"label": "label_original"})
    columns, displaced, merged = [], [], []
    for name, cells in said.items():
        same = find_column(stored.columns, name)
        before = stored[same].tolist() if same else [""] * len(samples)
        after = [cells.get(sample, cell) for sample, cell in zip(samples, before, strict=True)]
        columns.append((name, after))
        merged += [same] if same else []
        if changed := [sample for sample, old, new in zip(samples, before, after, strict=True) if old not in ("", new)]:
            displaced.append((f"{same}_original", before))
            if name == "label":
                account.warnings.append(
                    f"A sheet overrides the stored label of {counted(len(changed), 'sample')}: {listing(changed)}."
                )
    obs = text_table(samples, [*columns, *displaced, *stored.drop(columns=merged).items()])
    _report_unlabelled(obs, listings, said.get("label"), account)
    return obs


def _agreed_cells(listings: list[Listing], account: Account) -> dict[str, dict[str, str]]:
    """For each column, the one thing that all rows say of each sample. An empty cell says nothing."""
    answers: dict[str, dict[str, dict[str, str]]] = {}  # Column, sample, cell: the first sheet to say so.
    for sheet, rows in listings:
        for name, cells in rows.items():
            column = answers.setdefault(find_column(answers, str(name)) or str(name), defaultdict(dict))
            for sample, cell in zip(rows.index.tolist(), cells.tolist(), strict=True):
                column[sample].setdefault(cell, sheet)
    agreed, unsettled = {}, []
    for name, column in answers.items():
        for cells in column.values():
            cells.pop("", None)
        disputed = {sample: cells for sample, cells in column.items() if len(cells) > 1}
        if disputed and name in ROLES:
            account.problems.append(_disagreement(name, disputed))
        elif disputed:
            unsettled.append(name)
        agreed[name] = {sample: min(cells) if len(cells) == 1 else "" for sample, cells in column.items()}
    if unsettled:
        account.notes.append(f"Left empty where a sample's rows differ: {listing(unsettled)}.")
    return agreed


def _disagreement(role: str, disputed: dict[str, dict[str, str]]) -> str:
    sample, cells = next(iter(disputed.items()))
    versions = ", and ".join(f"'{cell}' in {sheet}" for cell, sheet in cells.items())
    way_out = "" if role == "label" else f", or give --{role} none"
    return (
        f"Rows disagree on the {role} of {listing(disputed)}: '{sample}' is {versions}. "
        f"Correct or remove the wrong rows{way_out}."
    )


def _report_unlabelled(
    obs: pd.DataFrame, listings: list[Listing], labelled: dict[str, str] | None, account: Account
) -> None:
    unlabelled = obs.index[obs["label"] == ""] if "label" in obs else obs.index
    listed = {sample for _, rows in listings for sample in rows.index}
    absent = [sample for sample in unlabelled if sample not in listed]
    if normals := list(filter(is_normal, absent)):
        account.warnings.append(
            f"A patient's row describes the tumour, so {counted(len(normals), 'sample')} of normal tissue took no "
            f"label: {listing(normals)}. To use them, list them by their own barcodes."
        )
    if others := [sample for sample in absent if not is_normal(sample)]:
        account.warnings.append(f"The sheet has no row for {counted(len(others), 'sample')}: {listing(others)}.")
    for sheet, rows in listings if labelled else []:
        if "label" not in rows and rows.index.isin(unlabelled.difference(list(labelled or ()))).all():
            account.problems.append(
                f"{sheet} lacks the column of classes that another sheet has, so its samples would be left out. "
                f"It has {listing(rows.columns, 10)}. Give the column one name in all sheets."
            )
