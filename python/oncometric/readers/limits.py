"""The largest input that is accepted."""

from pathlib import Path

from oncometric import machine
from oncometric.errors import InputError

MOST_VALUES = 4_000_000_000
MOST_LINES = 20_000_000
MOST_COLUMNS = 2_000_000
LONGEST_LINE = 64 * 2**20
MOST_WORKSHEET_CELLS = 100_000_000
MOST_SHEET_CELLS = 10_000_000
# Far beyond what tables of measurements reach, sparse counts included.
MOST_PACKING = 150
ALWAYS_UNPACKED = 64 * 2**20


def check_values(count: int, path: Path, *, held: bool = True) -> None:
    """Refuse a matrix that is past the limit, or one to be `held` that memory cannot hold twice as float64."""
    memory = machine.usable_memory()
    if count > MOST_VALUES:
        raise InputError(
            f"{path} brings at least {count:,} values, and the limit is {MOST_VALUES:,}. Keep fewer samples or genes."
        )
    if held and 16 * count > memory:
        raise InputError(
            f"{path} brings at least {count:,} values, which need {16 * count / 1e9:.0f} GB of memory. "
            f"This machine's limit is {memory / 1e9:.0f} GB. Use a larger one, or fewer samples or genes."
        )


def check_text(path: Path, *, lines: int = 0, columns: int = 0, length: int = 0) -> None:
    if lines > MOST_LINES or columns > MOST_COLUMNS or length > LONGEST_LINE:
        raise InputError(
            f"{path} is past the limit of {MOST_LINES:,} lines, of {MOST_COLUMNS:,} columns, "
            f"or of {LONGEST_LINE >> 20} MB a line. Keep fewer samples or genes."
        )


def check_packing(unpacked: int, packed: int, path: Path) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MOST_PACKING * packed):
        raise InputError(
            f"{path} unpacks to over {MOST_PACKING} times its size, which is the limit. "
            "If it really holds expression values, save them uncompressed."
        )
