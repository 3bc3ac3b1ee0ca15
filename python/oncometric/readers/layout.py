"""Where a table starts, and which of its columns hold text, judged from its first rows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncometric.errors import InputError
from oncometric.readers.hints import Hints
from oncometric.readers.measures import is_measure
from oncometric.readers.source import Source, cells
from oncometric.readers.vocabulary import (
    NO_NUMBER,
    bare,
    is_comment,
    is_gene_annotation,
    is_gene_id,
    is_sample_id,
    tidy,
)
from oncometric.stats.arrays import Mask

# Wider than a number, so that `1 234,5` or `<0.1` is reported as a faulty value and not passed over as text.
_LIKE_A_NUMBER = r"^[<>~]? ?[-+−]?(\pN[\pN.,'\pZ]*|[.,]\d+|[iI]nf(inity)?)([eE][-+]?\d+)?%?$"

_NO_NAME = ("", "unnamed0", "index")  # What pandas puts above a column of ids.


@dataclass
class Layout:
    """`names` is None where there is no header. Rows count from 0, as in `Source.head`."""

    names: list[str] | None
    titles: list[str]  # The lines above the header.
    described: list[list[str]]  # The rows of text below the header.
    start: int
    rows: list[list[str]]  # The first rows of values.
    numbers: Mask  # Where those rows hold numbers,
    words: Mask  # and where text.

    @property
    def width(self) -> int:
        return self.numbers.shape[1]

    @property
    def wordy(self) -> Mask:
        """Columns of text. One with any number in it is a sample with faulty cells, unless it lists ids."""
        numbers = self.numbers.sum(axis=0)
        mostly = self.words.sum(axis=0) > numbers
        leading = np.logical_and.accumulate(np.append(True, mostly[1:]))
        wordy = mostly & (numbers == 0)
        for at in np.flatnonzero(mostly & leading & ~wordy).tolist():
            wordy[at] = len(set(compress(self.column(at), self.words[:, at]))) > 2
        return wordy

    def column(self, at: int) -> list[str]:
        return tidy(row[at] if at < len(row) else "" for row in self.rows)


def find_layout(source: Source, hints: Hints) -> Layout:
    lines = [at for at, line in enumerate(source.head) if line.strip() and not is_comment(line)]
    lines = lines or [at for at, line in enumerate(source.head) if line.strip()]
    rows = [source.head[at].split("\t") for at in lines]
    width = Counter(map(len, reversed(rows[len(rows) // 2 :]))).most_common(1)[0][0]
    numbers, words = _classify(rows, width)
    lower = slice(len(rows) // 2, None)
    values = numbers[lower].sum(axis=0) > words[lower].sum(axis=0)
    values[0] &= not values[1:].any() and words[lower].any()  # The first column may hold numeric ids.
    if not values.any():
        values[1:] = ~words[lower, 1:].any(axis=0) & (len(rows) > 1)
    if not values.any():
        raise _no_table(source, rows)
    holds_values = (numbers[:, values].sum(axis=1) > words[:, values].sum(axis=1)) & (
        np.array([len(row) for row in rows]) > np.flatnonzero(values)[-1]
    )

    # The header is above the first run of rows of values, or is the first of them if the ids are numbers.
    runs = np.convolve(np.append(holds_values, [True, True]), np.ones(3), "valid") == 3
    reach = int(runs.argmax()) + 1 if runs.any() else len(rows)
    candidates = {
        lines[row]: (names, bool(numbers[row, values].sum() >= words[row, values].sum()))
        for row in range(reach)
        if (names := _as_header(rows[row], rows[lower], values))
    }
    fractions = any("." in row[at] for row in rows[-3:] for at in np.flatnonzero(values[: len(row)])[:20])
    header = _choose_header(candidates, values, fractions, hints)
    names = None if header is None else candidates[header][0]
    if header is None and lines[0] > 0:
        header = max((at for at in range(lines[0]) if source.head[at].strip()), default=None)
        commented = source.head[header].lstrip("# ").split("\t") if header is not None else []
        names = _as_header(commented, rows[lower], values) if len(commented) == width else None

    first = 0 if header is None else int(np.searchsorted(lines, header, side="right"))
    described = []
    lower_header = _lower_header(rows, first, values, words)
    if names and lower_header:
        # The ids' columns have a header of their own, and every row above it describes the samples.
        described = [tidy([*row, *[""] * width][:width]) for row in rows[:lower_header]]
        described = [row for row in described if row[0] and any(compress(row, values))]
        own_names = tidy(rows[lower_header][: values.argmax()])
        names = [*own_names, *names[len(own_names) :]]
        first = lower_header + 1
    elif names and (joined := _over_measures(rows, first, values)):
        names, first = joined
        header = lines[first - 1]
    while names and first < len(rows) - 1:
        row = tidy([*rows[first], *[""] * width][:width])
        all_words = words[first, values].sum() >= 2 and not numbers[first, values].any()
        if not (all_words or hints.is_role(row[0])):
            break
        described.append(row)
        first += 1
    if first == len(rows):
        raise InputError(f"{source} has a header but no rows of values. Export it again.")
    titles = [cells(source.head[at])[0] for at in lines if header is not None and at < header and not lower_header]
    # Between a header and the first row, a line that looks like a comment may be the sample `#1`.
    start = header + 1 if header is not None and not described else lines[first]
    return Layout(names, titles, described, start, rows[first:], numbers[first:], words[first:])


def _lower_header(rows: list[list[str]], first: int, values: Mask, words: Mask) -> int | None:
    """A row below the samples' names that names the columns before the values, as NanoString's exports have."""
    before = int(values.argmax())
    for at in np.flatnonzero(words[:, :before].all(axis=1) & ~words[:, values].any(axis=1)).tolist():
        if first <= at < len(rows) - 1 and sum(map(is_gene_annotation, rows[at][:before])) > 1:
            return at
    return None


def _over_measures(rows: list[list[str]], first: int, values: Mask) -> tuple[list[str], int] | None:
    """Join a header of two rows, samples over their measures, into one. Also gives the row after it."""
    for at in (first - 1, first):
        if not 0 < at < len(rows) - 1:
            continue
        above, below = (tidy([*row, *[""] * len(values)][: len(values)]) for row in rows[at - 1 : at + 1])
        measures = list(compress(below, values))
        if 1 < len(set(measures)) < len(measures) and all(map(is_measure, measures)):
            samples: Iterable[str] = accumulate(
                above, lambda last, cell: cell or last
            )  # Merged cells fill only their first.
            pairs = zip(samples, below, values, strict=True)
            return [
                f"{sample} {name}" if is_value or is_measure(name) else name for sample, name, is_value in pairs
            ], at + 1
    return None


def _classify(rows: list[list[str]], width: int) -> tuple[Mask, Mask]:
    flat = [cell for row in rows for cell in (row if len(row) == width else [*row, *[""] * width][:width])]
    trimmed = pc.utf8_trim_whitespace(pa.array(flat, pa.string()))
    numbers = pc.match_substring_regex(trimmed, _LIKE_A_NUMBER).to_numpy(zero_copy_only=False)
    missing = pc.is_in(trimmed, pa.array(sorted(NO_NUMBER))).to_numpy(zero_copy_only=False)
    return numbers.reshape(-1, width), ~(numbers | missing).reshape(-1, width)


def _as_header(row: list[str], below: list[list[str]], values: Mask) -> list[str] | None:
    """The row as a name for each column, unless it is too sparse to be a header."""
    names, width = cells("\t".join(row)), len(values)
    # R leaves out the name of the ids' column. A separator at the end of each later row looks much the same.
    filled_to = max(len("\t".join(other).rstrip().split("\t")) for other in below)
    one_short = len(names) == filled_to - 1 and (len(names) > 1 or len(row) == 1)
    if one_short and names[0] and not is_gene_id(names[0]):
        names = ["", *names]
    names += [""] * (width - len(names))
    named = sum(bool(names[column]) for column in np.flatnonzero(values).tolist())
    return names if 2 * named > values.sum() else None


def _choose_header(
    candidates: dict[int, tuple[list[str], bool]], values: Mask, fractions: bool, hints: Hints
) -> int | None:
    """Choose among rows, each given as its names and whether most of them are numbers.

    A row of numbers is the header only on evidence, such as whole numbers above values with `fractions`.
    """
    any_text = not all(numeric for _, numeric in candidates.values())
    merits = {}
    for at, (names, numeric) in candidates.items():
        heads = [names[column] for column in np.flatnonzero(values).tolist()]
        distinct, known = len(set(heads)), max(hints.sample_share(heads), hints.gene_share(heads))
        titled = is_gene_id(names[0]) or is_sample_id(names[0])
        if numeric and not titled:
            unlike_values = known >= 0.9 or any(head[:1].isalpha() and head not in NO_NUMBER for head in heads)
            unlike_values |= fractions and len(heads) > 2 and all(map(str.isdecimal, heads))
            if any_text or (bare(names[0]) not in _NO_NAME and not (unlike_values and distinct == len(heads) > 1)):
                continue
        merits[at] = (distinct > len(heads) / 2, known > 0.5, titled, not names[0], distinct, -at)
    return max(merits, key=merits.__getitem__, default=None)


def _no_table(source: Source, rows: list[list[str]]) -> InputError:
    start = re.sub(r"\s+", " ", " ".join(rows[0]))[:60]
    if len(rows) == 1 and len(rows[0]) > 1:
        return InputError(f"{source} has a header but no rows of values. Export it again.")
    return InputError(
        f"{source} holds no table of ids and numbers: it starts '{start}'. Give a matrix with tabs, commas, "
        "semicolons or spaces between its columns. A sample sheet goes after --samples."
    )
