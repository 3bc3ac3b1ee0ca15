"""Long tables, which have a row for each gene of each sample."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from oncometric.errors import InputError, listing
from oncometric.readers import limits
from oncometric.readers.account import Account
from oncometric.readers.hints import Hints
from oncometric.readers.orientation import first_are_genes
from oncometric.readers.part import Columns, Part, text_table
from oncometric.readers.vocabulary import names_samples, says_gene
from oncometric.stats.arrays import Ints

NEARLY_FULL = 0.9  # Of the grid that two columns span. A gene's id and its symbol or chromosome fill far less.
FIRST_COLUMNS = 4


def pivot(part: Part, hints: Hints, account: Account) -> Part:
    """Spread a part of one value a row over its samples, if one of its columns names them."""
    columns = {part.id_name or "id": part.var.index.to_series(), **dict(part.var.items())}
    if len(part.obs) > 1:
        _refuse_several_values(part)
        return part
    keys = _key_columns(part, columns, hints)
    if keys is None:
        return part
    gene_column, sample_column = keys
    rows, samples = pd.factorize(columns.pop(sample_column).to_numpy())
    codes, genes = pd.factorize(columns.pop(gene_column).to_numpy())
    # A gene that a sample lists twice takes two places, like any repeated gene.
    copies = pd.Series(codes).groupby(rows * len(genes) + codes).cumcount().to_numpy()
    places, listed = pd.factorize(copies * len(genes) + codes)
    limits.check_values(len(samples) * len(listed), part.path)
    values = np.full((len(samples), len(listed)), np.nan)
    values[rows, places] = part.values[0]
    account.notes.append(f"Pivoted a long table, with genes in '{gene_column}' and samples in '{sample_column}'.")
    obs = text_table(samples.tolist(), _constant_within(rows, columns))
    var = text_table(genes[listed % len(genes)].tolist(), _constant_within(places, columns))
    return replace(part, values=values, obs=obs, var=var, id_name=gene_column)


def _refuse_several_values(part: Part) -> None:
    """Stop if what was read as a matrix has every gene again for each value of some column."""
    genes = part.var.index.to_series()
    if 1 < genes.nunique() <= len(genes) / 2:
        for name, cells in part.var.items():
            if _fills_the_grid(genes, cells):
                raise InputError(
                    f"{part.path} lists every gene again for each '{name}', as a long table does, but has several "
                    f"columns of numbers: {listing(part.obs.index)}. Give a matrix, or a long table of three "
                    "columns: gene, sample and value."
                )


def _key_columns(part: Part, columns: dict[str, pd.Series], hints: Hints) -> tuple[str, str] | None:
    """The columns of genes and of samples: so named, or else the two that span a grid."""
    own, *others = columns
    if named := next(filter(names_samples, others), None):
        return own, named
    if not columns[own].is_unique:
        if listed := [name for name in others if hints.sample_share(columns[name].unique().tolist()) > 0.5]:
            return own, listed[0]
        if names_samples(own) and not others:
            raise InputError(f"{part.path} has many rows for each '{own}', but no column of genes. Add one.")
    repeating = [name for name in list(columns)[:FIRST_COLUMNS] if not columns[name].is_unique]
    if own not in repeating and not columns[own].str.isdecimal().all():
        return None
    for first, second in combinations(repeating, 2):
        if _fills_the_grid(columns[first], columns[second], once=True):
            ids = {name: columns[name].unique().tolist() for name in (first, second)}
            evidence = [
                says_gene(genes)
                + names_samples(samples)
                + hints.gene_share(ids[genes])
                + hints.sample_share(ids[samples])
                for genes, samples in ((first, second), (second, first))
            ]
            in_order = evidence[0] > evidence[1] if evidence[0] != evidence[1] else first_are_genes(*ids.values())
            if in_order is None:
                raise InputError(
                    f"{part.path} is a long table, but either of {listing(ids)} may hold the genes. "
                    "Name those columns 'gene' and 'sample'."
                )
            return (first, second) if in_order else (second, first)
    return None


def _fills_the_grid(first: pd.Series, second: pd.Series, *, once: bool = False) -> bool:
    """Whether nearly every value of one column stands beside every value of the other, and if `once`, only once."""
    sizes = first.nunique(), second.nunique()
    pairs = len(set(zip(first, second, strict=True)))
    return min(sizes) > 1 and pairs >= NEARLY_FULL * max(sizes[0] * sizes[1], len(first) if once else 0)


def _constant_within(groups: Ints, columns: dict[str, pd.Series]) -> Columns:
    """The columns that have one value in each group, with those values."""
    firsts = np.unique(groups, return_index=True)[1]
    arrays = {name: cells.to_numpy() for name, cells in columns.items()}
    return [(name, cells[firsts].tolist()) for name, cells in arrays.items() if np.all(cells[firsts][groups] == cells)]
