"""Several files as one cohort, and dropping the rows and columns that are no genes or samples."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.genes import LEAST_SHARED, canonical
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.part import Part, text_table
from oncometric.readers.sample_ids import from_files
from oncometric.readers.vocabulary import is_summary
from oncometric.stats.arrays import Mask


def keep_genes(part: Part, kept: Mask) -> Part:
    return part if kept.all() else replace(part, values=np.compress(kept, part.values, axis=1), var=part.var[kept])


def drop_summaries(part: Part, account: Account) -> Part:
    """Drop totals and counts of unassigned reads, and any row that has neither a sample id nor a value."""
    genes = np.array([is_summary(name) for name in part.var.index.tolist()], dtype=bool)
    samples = np.array([is_summary(name) for name in part.obs.index.tolist()], dtype=bool)
    if dropped := [*part.var.index[genes], *part.obs.index[samples]]:
        account.notes.append(f"Dropped as summaries: {listing(dropped)}.")
    for row in np.flatnonzero(part.obs.index == ""):
        samples[row] = np.isnan(part.values[row]).all()
    if samples.any():
        part = replace(part, values=part.values[~samples], obs=part.obs[~samples])
    if genes.all() or not len(part.values):
        raise InputError(f"{part.path} holds summaries, but no gene's values. Give the whole table.")
    return keep_genes(part, ~genes)


def combine(parts: list[Part], account: Account) -> Part:
    """Stack the parts' samples. A part without a sample id takes one from its file's name."""
    unnamed = [part for part in parts if not len(part.obs)]
    for part, name in zip(unnamed, from_files([str(part.path) for part in unnamed]), strict=True):
        part.obs = text_table([name])
    _check_sample_ids(parts, account)
    if len(parts) == 1:
        return parts[0]

    ids = [name for part in parts for name in part.obs.index]
    names = dict.fromkeys(name for part in parts for name in part.obs.columns)
    obs = text_table(
        ids, [(name, [c for part in parts for c in part.obs.get(name, [""] * len(part.obs))]) for name in names]
    )
    var, places = _all_genes(parts, account)
    limits.check_values(len(obs) * len(var), parts[-1].path)
    values, row = np.full((len(obs), len(var)), np.nan), 0
    for part, place in zip(parts, places, strict=True):
        values[row : (row := row + len(part.obs)), place] = part.values
    form = ", ".join(dict.fromkeys(part.format for part in parts))
    strands = {part.inherited.get("strand") for part in parts}
    inherited = {"strand": strands.pop()} if len(strands) == 1 and None not in strands else {}
    return Part(
        parts[0].path,
        form,
        values,
        obs,
        var,
        from_program=all(part.from_program for part in parts),
        inherited=inherited,
    )


def _check_sample_ids(parts: list[Part], account: Account) -> None:
    counts = Counter(name for part in parts for name in part.obs.index)
    if repeated := [name for name, count in counts.items() if count > 1 and name]:
        paths = dict.fromkeys(part.path for part in parts if part.obs.index.isin(repeated).any())
        account.problems.append(
            f"The sample id {listing(repeated)} is repeated, in {listing(paths)}. "
            "Give each sample its own id, or remove the repeat."
        )
    account.problems += [
        f"{part.path}: sample number {part.obs.index.tolist().index('') + 1} has no id. Name or delete it."
        for part in parts
        if "" in part.obs.index
    ]


def _all_genes(parts: list[Part], account: Account) -> tuple[pd.DataFrame, list[slice | list[int]]]:
    """The genes of all parts, and where each part's lie among them."""
    first = parts[0].var
    if all(part.var.index.equals(first.index) for part in parts):
        return first, [slice(None)] * len(parts)
    positions: dict[tuple[str, int], int] = {}
    places: list[slice | list[int]] = []
    tables = []
    for part in parts:
        ids, known = canonical(part.var.index), len(positions)
        copies = pd.Series(ids).groupby(ids.to_numpy()).cumcount()
        place = [positions.setdefault(key, len(positions)) for key in zip(ids, copies, strict=True)]
        new = np.array(place) >= known
        if known and np.sum(~new) < max(1, LEAST_SHARED * min(known, len(ids))):
            raise InputError(
                f"{part.path} and {parts[0].path} share {np.sum(~new)} genes: one has {listing(ids[:3])}, "
                f"and the other {listing(first.index[:3])}. Give files with one kind of gene id."
            )
        places.append(place)
        tables.append(part.var[new].reindex(columns=first.columns, fill_value=""))
    if any(len(part.var) < len(positions) for part in parts):
        least = min(len(part.var) for part in parts)
        account.warnings.append(
            f"The files list different genes: {len(positions):,} in all, and {least:,} in the shortest. "
            "A gene that a file lacks is missing for its samples."
        )
    return pd.concat([table for table in tables if len(table)]), places
