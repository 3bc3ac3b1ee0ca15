"""A table of expression values, in either orientation, with its annotation set apart."""

import numpy as np

from oncometric.errors import InputError, listing
from oncometric.readers import columns, limits
from oncometric.readers.account import Account, counted
from oncometric.readers.body import Body, read_body
from oncometric.readers.hints import Hints
from oncometric.readers.layout import Layout
from oncometric.readers.measures import one_per_sample
from oncometric.readers.orientation import has_genes_in_rows
from oncometric.readers.part import Columns, Part, text_table
from oncometric.readers.sample_ids import from_header
from oncometric.readers.source import Source
from oncometric.stats.arrays import Mask


def read_matrix(source: Source, layout: Layout, names: list[str], hints: Hints, account: Account) -> Part:
    """Read a table whose columns have these `names`."""
    if len(names) > layout.width:
        raise InputError(
            f"{source} has {len(names)} names in its header, but {layout.width} columns below it. "
            "Give each column one name, and quote any name that holds the separator."
        )
    _check_size(source, layout)
    genes_in_rows = has_genes_in_rows(source, layout, names, hints)
    numeric = ~columns.annotation(source, layout, names, hints, genes_in_rows)
    ids = columns.id_column(source, layout, names, numeric, hints, genes_in_rows)
    numeric[ids] = False
    if ids and (not names[0] or columns.counts_rows(layout.column(0))):
        names, numeric[0] = [names[0] or "row", *names[1:]], False
    nameless = np.array([not name for name in names]) & numeric
    numeric &= ~nameless
    if not numeric.any():
        raise InputError(
            f"{source} has no column of expression values, only {listing(names, 10)}. "
            "Give a matrix of genes and samples. A sample sheet goes after --samples."
        )
    samples = one_per_sample(source, names, numeric, hints, account) if genes_in_rows else {}
    other_measures = [at for at in np.flatnonzero(numeric).tolist() if samples and at not in samples]
    numeric[other_measures] = False

    body = read_body(source, source.lines(layout.start), layout.start + 1, names, numeric, other_measures)
    names = [samples.get(at, name) for at, name in enumerate(names)]
    for column in np.flatnonzero(nameless).tolist():
        if any(body.text.pop(column)):
            raise InputError(f"{source}: column {column + 1} has values but no name. Name it, or delete it.")
    if layout.titles:
        account.notes.append(f"Skipped {counted(len(layout.titles), 'line')} above the header.")
    form = source.form + (" with decimal commas" if body.decimal_comma else "")
    if "Length" in names and names[0] == "Geneid":
        form = "featureCounts"
    described = [(row[0], row) for row in layout.described]
    return assemble(source, form, names, numeric, ids, body, described, genes_in_rows, account)


def assemble(
    source: Source,
    form: str,
    names: list[str],
    numeric: Mask,
    ids: int,
    body: Body,
    described: Columns,
    genes_in_rows: bool,
    account: Account,
) -> Part:
    """Make a part of a table's body. `described` are rows of text, with a cell for every column."""
    kept = np.flatnonzero(numeric).tolist()
    heads = [names[at] for at in kept]
    beside = [(names[at], cells) for at, cells in body.text.items() if at != ids]
    across = text_table(
        from_header(heads) if genes_in_rows else heads, [(name, [row[at] for at in kept]) for name, row in described]
    )
    down = text_table(body.text[ids], beside)
    obs, var = (across, down) if genes_in_rows else (down, across)
    account.notes.append(f"Read as {form}, with {'genes' if genes_in_rows else 'samples'} in rows.")
    if beside:
        account.notes.append(f"Columns taken as annotation: {listing((name for name, _ in beside), 12)}.")
    if described:
        account.notes.append(f"Rows taken as annotation: {listing(name for name, _ in described)}.")
    return Part(
        source.path, form, body.stack(transpose=genes_in_rows), obs, var, id_name=names[ids] if genes_in_rows else ""
    )


def _check_size(source: Source, layout: Layout) -> None:
    """Refuse at once a file whose size shows that it is far too large."""
    length = max(sum(map(len, row)) + len(row) for row in layout.rows)
    limits.check_values(source.path.stat().st_size // (4 * length) * layout.width, source.path)
