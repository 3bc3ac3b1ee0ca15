"""Tables as TSV files."""

import math
import re
from pathlib import Path

import pandas as pd

from oncometric.errors import InputError

_BREAKS_TABLE = re.compile(r'^"|[\t\r\n]')


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    """Text is quoted only where it would break the table, so that `cut` and `awk` see it as it was given."""
    columns = [[_cell(name), *map(_cell, values.tolist())] for name, values in table.items()]
    path.write_text("".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)), encoding="utf-8")


def read_tsv(path: Path) -> pd.DataFrame:
    """A table that `write_tsv` wrote, with every cell as text."""
    try:
        return pd.read_csv(path, sep="\t", dtype=object, na_filter=False)
    except ValueError as error:
        raise InputError(f"{path} is not a table that oncometric wrote ({error}).") from error


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0.0:.9g}"
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if _BREAKS_TABLE.search(text) else text
