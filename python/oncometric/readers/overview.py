"""One pass over a cohort's values, and what the account says of the whole."""

from collections import Counter, defaultdict

import numpy as np
from xxhash import xxh3_128_digest

from oncometric.errors import InputError, listing
from oncometric.readers.account import Account, counted
from oncometric.readers.on_disk import row_blocks
from oncometric.readers.part import Part
from oncometric.stats.arrays import Ints

MOST_CLASSES_LISTED = 50


def summarise(part: Part, account: Account) -> None:
    samples = part.obs.index
    absent, copies = _scan(part)
    missing = f", with {counted(absent.sum(), 'missing value')}" if absent.any() else ""
    account.notes.append(f"{counted(len(samples), 'sample')} by {counted(len(part.var), 'gene')}{missing}.")
    if "label" in part.obs:
        sizes = Counter(part.obs["label"])
        unlabelled = sizes.pop("", 0)
        classes = ", ".join(f"{name} ({sizes[name]:,})" for name in sorted(sizes)[:MOST_CLASSES_LISTED])
        rest = f" and {len(sizes) - MOST_CLASSES_LISTED} more" if len(sizes) > MOST_CLASSES_LISTED else ""
        account.notes.append(f"Classes: {classes}{rest}. Unlabelled: {unlabelled:,}.")
    elif len(part.obs.columns):
        account.notes.append(f"No labels. Columns for --label: {listing(part.obs.columns, 20)}.")
    if len(empty := samples[absent == len(part.var)]):
        account.warnings.append(f"No values at all for {listing(empty)}.")
    if copies:
        groups = [" = ".join(samples[rows[:10]]) for rows in copies]
        account.warnings.append(f"Identical samples, which will share a fold: {listing(groups)}.")


def _scan(part: Part) -> tuple[Ints, list[list[int]]]:
    """The number of missing values in each sample, and the groups of identical samples."""
    absent = np.zeros(len(part.obs), dtype=np.intp)
    alike = defaultdict(list)
    for rows in row_blocks(part.values.shape):
        block = np.ascontiguousarray(part.values[rows])
        if not np.isfinite(block).all():
            if np.isinf(block).any():
                row, column = np.argwhere(np.isinf(block))[0]
                raise InputError(
                    f"{part.path}: gene '{part.var.index[column]}' of sample '{part.obs.index[rows][row]}' is "
                    "infinite, as the log of zero is. Use log(x + 1), or give the unlogged values."
                )
            missing = np.isnan(block)
            absent[rows] = missing.sum(axis=1)
            block = np.where(missing, np.nan, block)  # There are many ways to write one.
        for row, profile in enumerate(block, rows.start):
            alike[xxh3_128_digest(profile.data)].append(row)
    return absent, [rows for rows in alike.values() if len(rows) > 1]
