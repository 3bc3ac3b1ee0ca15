"""Several files as one cohort, and dropping the rows and columns that are no genes or samples."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

import numpy as np
import pandas as pd

from oncometric import gene_lists
from oncometric.cohort import find_column
from oncometric.errors import InputError, listing
from oncometric.genes import LEAST_SHARED, canonical
from oncometric.readers import limits
from oncometric.readers.account import Account, counted
from oncometric.readers.hints import Hints
from oncometric.readers.part import Part, as_text, text_table
from oncometric.readers.sample_ids import from_files
from oncometric.readers.vocabulary import CLASS_COLUMNS, CONTROL_CLASSES, bare, summaries_among
from oncometric.schema.cohort import Origin
from oncometric.stats.arrays import Mask


def keep_genes(part: Part, kept: Mask) -> Part:
    return part if kept.all() else replace(part, values=part.values.compress(kept, axis=1), var=part.var[kept])


def drop_summaries(part: Part, account: Account) -> Part:
    """Drop totals and counts of unassigned reads, and any row that has neither a sample id nor a value."""
    genes = summaries_among(part.var.index.tolist())
    samples = summaries_among(part.obs.index.tolist())
    if dropped := [*part.var.index[genes], *part.obs.index[samples]]:
        account.notes.append(f"Dropped as summaries: {listing(dropped)}.")
    for row in np.flatnonzero(part.obs.index == ""):
        samples[row] = np.isnan(part.values[row : row + 1]).all()
    if samples.any():
        part = replace(part, values=part.values.compress(~samples, axis=0), obs=part.obs[~samples])
    if genes.all() or not len(part.values):
        raise InputError(f"{part.path} holds summaries, but no gene's values. Give the whole table.")
    return keep_genes(part, ~genes)


def drop_controls(part: Part, account: Account) -> Part:
    """Drop the probes that a column of classes marks as controls."""
    for name, classes in part.var.items():
        if bare(str(name)) in CLASS_COLUMNS:
            controls = classes.map(bare).isin(CONTROL_CLASSES).to_numpy()
            if controls.any() and not controls.all():
                account.notes.append(f"Dropped {counted(controls.sum(), 'control probe')}.")
                return keep_genes(part, ~controls)
    return part


def move_clinical_rows(part: Part, hints: Hints, account: Account) -> Part:
    """Make annotation of rows such as `age` or `OS_MONTHS`, which are put above the genes or below them."""
    ids = part.var.index.tolist()

    def is_clinical(at: int) -> bool:
        return len(ids[at]) > 1 and hints.describes_samples(ids[at]) and not hints.is_gene(ids[at])

    rows = [*takewhile(is_clinical, range(len(ids))), *takewhile(is_clinical, reversed(range(len(ids))))]
    if not rows or len(rows) >= len(ids) or not len(part.obs):
        return part
    account.notes.append(f"Taken as annotation, and not as genes: {listing((ids[at] for at in rows), 12)}.")
    clinical = np.isin(np.arange(len(ids)), rows)
    facts = as_text(pd.DataFrame(np.asarray(part.values.compress(clinical, axis=1)), columns=part.var.index[clinical]))
    part = replace(part, obs=text_table(part.obs.index.tolist(), [*part.obs.items(), *facts.items()]))
    return keep_genes(part, ~clinical)


def name_samples(parts: list[Part], account: Account) -> None:
    """Give each part without a sample id one from its file's name, and check all the ids."""
    unnamed = [part for part in parts if not len(part.obs)]
    for part, name in zip(unnamed, from_files([str(part.path) for part in unnamed]), strict=True):
        part.obs = text_table([name], part.about_sample)
    _check_sample_ids(parts, account)


def stack_alike(parts: list[Part], account: Account) -> list[Part]:
    """Stack each run of parts that list the same genes, so that their ids are worked on once."""
    runs = [[parts[0]]]
    for part in parts[1:]:
        if part.var.index.equals(runs[-1][0].var.index):
            runs[-1].append(part)
        else:
            runs.append([part])
    return [stack(run, account) for run in runs]


def stack(parts: list[Part], account: Account) -> Part:
    """Stack the parts' samples, with their genes aligned by id."""
    if len(parts) == 1:
        return parts[0]
    ids = [name for part in parts for name in part.obs.index]
    columns: dict[str, list[str]] = {}
    ends = list(accumulate((len(part.obs) for part in parts), initial=0))
    for part, (start, end) in zip(parts, pairwise(ends), strict=True):
        for name, cells in part.obs.items():
            columns.setdefault(find_column(columns, str(name)) or str(name), [""] * len(ids))[start:end] = cells
    var, places = _all_genes(parts, account)
    var = gene_lists.with_lists(var, _gene_lists(parts, places, len(var)))
    limits.check_values(len(ids) * len(var), parts[-1].path)
    values = np.full((len(ids), len(var)), np.nan)
    for part, place, (start, end) in zip(parts, places, pairwise(ends), strict=True):
        values[start:end, place] = part.values
    return Part(
        parts[0].path,
        ", ".join(dict.fromkeys(part.format for part in parts)),
        values,
        text_table(ids, columns.items()),
        var,
        id_name=parts[0].id_name,
        measure=parts[0].measure,
        from_program=all(part.from_program for part in parts),
        origin=_shared_origin(parts),
    )


def _gene_lists(parts: list[Part], places: list[slice | list[int]], n_genes: int) -> Mask:
    blocks = []
    for part, place in zip(parts, places, strict=True):
        own = gene_lists.lists_in(part.var)
        blocks.append(np.zeros((len(own), n_genes), dtype=bool))
        blocks[-1][:, place] = own
    return np.concatenate(blocks)


def _shared_origin(parts: list[Part]) -> Origin | None:
    origins = [part.origin for part in parts if part.origin]
    if len(origins) < len(parts):
        return None
    strands = {origin.strand for origin in origins}
    pseudonymized = all(origin.pseudonymized for origin in origins)
    return Origin(origins[0].format, strands.pop() if len(strands) == 1 else "", {}, pseudonymized)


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
                f"and the other {listing(first.index[:3])}. Check the species, or translate the ids with --gene-map."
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
