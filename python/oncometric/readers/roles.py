"""The columns that give each sample's label, patient and batch."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

import pandas as pd

from oncometric.cohort import ROLES, find_column, no_such_column
from oncometric.errors import listing
from oncometric.options import ReadOptions
from oncometric.readers.account import Account
from oncometric.readers.barcodes import barcode
from oncometric.readers.part import text_table
from oncometric.readers.vocabulary import is_patient_id, is_technical, is_unanswered
from oncometric.schema.notices.sheets import ColumnFollowsLabel
from oncometric.stats.scores import association

NONE = "none"
CONFOUNDED_FROM = 0.5  # Cramér's V.
FEWEST_PATIENTS = 3  # A column `donor` with two values says yes or no, and names nobody.


class Roles:
    """Finds the roles in each table that describes the samples, as each may name them in its own way."""

    def __init__(self, options: ReadOptions, account: Account) -> None:
        asked = {
            "label": None if options.label == "label" else options.label,
            "patient": options.patient,
            "batch": options.batch,
        }
        self.account = account
        self.off = {role for role in ("patient", "batch") if (asked[role] or "").casefold() == NONE}
        self.named = {role: name for role, name in asked.items() if name and role not in self.off}
        self.found: dict[str, list[str]] = defaultdict(list)
        self.columns_seen: list[str] = []
        self.stored_has_label = False

    def name_columns(self, table: pd.DataFrame, *, stored: bool = False) -> pd.DataFrame:
        """Put the roles first, under their own names. Another column of such a name becomes `<name>_original`.

        In the expression files' own `stored` table, a role stays if the column that an option names is not there.
        """
        self.columns_seen += table.columns.tolist()
        roles = {}
        for role in ROLES:
            column = self._column(table, role)
            if column is not None:
                self.found[role].append(column)
                self.stored_has_label |= stored and role == "label"
            elif stored and role not in self.off:
                column = find_column(table.columns, role)
            if column is not None:
                roles[role] = column
        columns = [(role, self._answers(role, table[column])) for role, column in roles.items()]
        for name in table.columns:
            if name.casefold() not in ROLES:
                columns.append((name, table[name]))
            elif roles.get(name.casefold()) != name:
                columns.append((f"{name}_original", table[name]))
        return text_table(table.index.tolist(), columns)

    def _column(self, table: pd.DataFrame, role: str) -> str | None:
        if role in self.off:
            return None
        column = find_column(table.columns, self.named.get(role, role))
        if column is None and role == "patient" and role not in self.named:
            return patient_column(table)
        return column

    def _answers(self, role: str, cells: pd.Series) -> list[str]:
        unanswered = {cell: count for cell, count in Counter(cells).items() if cell and is_unanswered(cell)}
        if unanswered and role == "label":
            words = ", ".join(f"'{cell}' ({count:,})" for cell, count in unanswered.items())
            self.account.notes.append(f"Taken to mean no label: {words}.")
        return ["" if cell in unanswered else cell for cell in cells]

    def require_named_columns(self, origin: str) -> None:
        for role, name in self.named.items():
            if role not in self.found:
                problem = no_such_column(dict.fromkeys(self.columns_seen), name)
                self.account.problems.append(f"{origin}, --{role}: {problem}")

    def is_new_question(self, stored: Iterable[str], from_sheets: Iterable[str]) -> bool:
        """Whether `--label` names a column of the sheets alone, which has none of the stored classes."""
        return "label" in self.named and not self.stored_has_label and not (set(stored) & set(from_sheets)) - {""}

    def finish(self, obs: pd.DataFrame) -> pd.DataFrame:
        """Give every sample a patient if any has one, and drop the roles that no sample has."""
        samples = obs.index.tolist()
        roles = {role: obs[role].tolist() for role in ROLES if role in obs and any(obs[role])}
        if "patient" in self.off:
            if patient_column(obs) or any(map(barcode, samples)):
                roles["patient"] = samples  # Or the next step would find the patients again.
        elif "patient" in roles or any(map(barcode, samples)):
            source = f"The column {listing(dict.fromkeys(self.found['patient']))}" if "patient" in roles else None
            roles["patient"] = _patients(samples, roles.get("patient", [""] * len(samples)))
            self._say(source or "The barcode", "patient", roles["patient"])
        if "batch" in roles:
            self._say(f"The column {listing(dict.fromkeys(self.found['batch']))}", "batch", roles["batch"])
        others = obs.drop(columns=[role for role in ROLES if role in obs])
        if "label" in roles:
            self._warn_of_confounding(others, obs["label"])
        return text_table(samples, [*((role, roles[role]) for role in ROLES if role in roles), *others.items()])

    def _say(self, source: str, role: str, cells: list[str]) -> None:
        self.account.notes.append(f"{source} gives the {role}: {len(set(cells) - {''}):,} in all.")

    def _warn_of_confounding(self, others: pd.DataFrame, labels: pd.Series) -> None:
        """The batch has a check of its own. These columns are like it, but nobody has said that they are it."""
        for name in filter(is_technical, others.columns):
            known = (others[name] != "") & (labels != "")
            groups = others[name][known]
            if name in (*self.found["label"], *self.found["batch"]) or not 1 < groups.nunique() <= len(groups) / 2:
                continue
            if (strength := association(groups, labels[known])) >= CONFOUNDED_FROM:
                self.account.coded.append(ColumnFollowsLabel(name, strength))


def text_sheet(obs: pd.DataFrame) -> pd.DataFrame:
    """A table that no reader has seen, as text, and with its roles as a sheet would have them."""
    columns = [(str(name), cells.astype("string").fillna("")) for name, cells in obs.items()]
    roles = Roles(ReadOptions(), Account())
    return roles.finish(roles.name_columns(text_table([*map(str, obs.index)], columns)))


def patient_column(table: pd.DataFrame) -> str | None:
    """The first column that is named as patients' ids are, and holds ids."""
    named = filter(is_patient_id, map(str, table.columns))
    return next(
        (name for name in named if name.lower().endswith("id") or table[name].nunique() >= FEWEST_PATIENTS), None
    )


def _patients(samples: list[str], cells: list[str]) -> list[str]:
    """Fill the empty cells: samples whose barcodes name one patient share one, and any other is its own."""
    owners = [parts.patient if (parts := barcode(sample)) else sample for sample in samples]
    named = {owner: cell for owner, cell in zip(owners, cells, strict=True) if cell}
    return [cell or named.get(owner, owner) for owner, cell in zip(owners, cells, strict=True)]


def near_twins(labels: Iterable[str]) -> list[str]:
    """Describe the labels where a slip of the keyboard seems to have made a class of its own."""
    spellings = defaultdict(list)
    for label in sorted(set(labels) - {""}):
        spellings[" ".join(unicodedata.normalize("NFKC", label).casefold().rstrip(".").split())].append(label)
    return [
        f"The labels {listing(alike)} differ only in letter case or punctuation. "
        "Spell one class one way, and two classes further apart."
        for alike in spellings.values()
        if len(alike) > 1
    ]
