"""The one place where text becomes numbers.

Arrow's CSV reader pays for every column of every block, which is ruinous at 20,000 columns.
Here a block is split into one flat array of cells and cast in one call, whatever its shape.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncometric.readers.account import counted
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import NO_NUMBER, tidy
from oncometric.stats.arrays import Floats, Ints, Mask

MOST_REPORTED = 10

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_MAYBE_THOUSANDS = r"^[-+]?[1-9]\d{0,2},\d{3}$"

Lines = list[tuple[int, str]]


@dataclass
class Block:
    values: Floats
    text: dict[int, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    comma: str | None = None  # Where the first comma in a number is.
    comma_is_decimal: bool = False
    point: bool = False


def _cut(lines: list[str]) -> tuple[pa.Array, Ints]:
    """All the cells, and which of them end a line. This takes half the time of Arrow's `split_pattern`."""
    encoded = [line.encode() for line in lines]
    text = b"\t".join([*encoded, b""])
    characters = np.frombuffer(text, np.uint8)
    is_tab = characters == ord("\t")
    tabs = np.flatnonzero(is_tab)
    offsets = np.zeros(len(tabs) + 1, np.int32)
    offsets[1:] = tabs
    offsets[1:] -= np.arange(len(tabs), dtype=np.int32)
    kept = pa.Array.from_buffers(pa.bool_(), len(text), [None, _bits(~is_tab)])
    buffers = [None, pa.py_buffer(offsets), pa.array(characters).filter(kept).buffers()[1]]
    line_ends = np.searchsorted(tabs, np.cumsum([len(line) + 1 for line in encoded]) - 1)
    return pa.Array.from_buffers(pa.string(), len(tabs), buffers), line_ends


def _bits(flags: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _mask(flags: pa.Array) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def _cast(cells: pa.Array, wanted: Mask, dtype: type[np.number]) -> NDArray[Any]:
    """Parse the wanted cells. What stands in the others' places is undefined."""
    masked = pa.Array.from_buffers(cells.type, len(cells), [_bits(wanted), *cells.buffers()[1:]])
    return np.frombuffer(masked.cast(pa.from_numpy_dtype(dtype)).buffers()[1], dtype, len(cells))


def _floats(cells: pa.Array, wanted: Mask) -> Floats:
    values = _cast(cells, wanted, np.float64)
    values[~wanted] = np.nan
    return values


class Parser:
    def __init__(self, source: Source, names: list[str], numeric: Mask, skipped: set[int]) -> None:
        self.source = source
        self.names = names
        self.numeric = numeric
        self.width = len(names)
        self.text_columns = [at for at in np.flatnonzero(~numeric).tolist() if at not in skipped]
        at = np.flatnonzero(numeric)
        self.columns = slice(at[0], at[-1] + 1) if np.all(np.diff(at) == 1) else at  # A slice needs no copy.
        self.missing = pa.array(sorted(NO_NUMBER))
        # The ways to parse a block, quickest first. A failure is slow, so later blocks skip what has failed.
        self.ways = [self._counts, _floats, self._floats_with_gaps]
        self.failed: set[int] = set()

    def parse(self, lines: Lines) -> Block:
        block = Block(np.empty(0))
        cells = self._split(lines, block)
        wanted = np.tile(self.numeric, len(lines))

        def place(at: int) -> str:
            row, column = divmod(at, self.width)
            where = f"{self.source}, line {lines[row][0]}, column '{self.names[column]}'"
            return f"{where}: '{cells[at].as_py()[:40]}'"

        values = self._plain_numbers(cells, wanted)
        if values is None:
            values = self._untidy_numbers(cells, wanted, block, place)
        block.problems += [
            f"{place(at)} is infinite, as the log of zero is. Use log(x + 1), or give the unlogged values."
            for at in np.flatnonzero(np.isinf(values))[: MOST_REPORTED + 1].tolist()
        ]
        block.values = values.reshape(len(lines), self.width)[:, self.columns]
        for column in self.text_columns:
            texts = cells.take(np.arange(column, len(cells), self.width))
            block.text[column] = tidy(texts.to_numpy(zero_copy_only=False))
        return block

    def _split(self, lines: Lines, block: Block) -> pa.Array:
        cells, line_ends = _cut([line for _, line in lines])
        if np.all(np.diff(line_ends, prepend=-1) == self.width):
            return cells
        return _cut([self._to_width(number, line, block) for number, line in lines])[0]

    def _to_width(self, number: int, line: str, block: Block) -> str:
        if line.count("\t") == self.width - 1:
            return line
        found = line.split("\t")
        if len(found) < self.width or "".join(found[self.width :]).strip():
            block.problems.append(
                f"{self.source}, line {number} ('{found[0][:40]}') has {counted(len(found), 'cell')}, "
                f"not {self.width}. Mend the line. If the file was cut short, copy it again."
            )
            found = [""] * self.width
        return "\t".join(found[: self.width])

    def _present(self, cells: pa.Array, wanted: Mask) -> Mask:
        return wanted & ~_mask(pc.is_in(cells, self.missing))

    def _counts(self, cells: pa.Array, wanted: Mask) -> NDArray[Any]:
        _cast(cells[:100], wanted[:100], np.uint32)  # Fail early.
        return _cast(cells, wanted, np.uint32)

    def _floats_with_gaps(self, cells: pa.Array, wanted: Mask) -> Floats:
        return _floats(cells, self._present(cells, wanted))

    def _plain_numbers(self, cells: pa.Array, wanted: Mask) -> NDArray[Any] | None:
        for rank, way in enumerate(self.ways):
            if rank not in self.failed:
                with suppress(pa.ArrowInvalid):
                    return way(cells, wanted)
                self.failed.add(rank)
        return None

    def _untidy_numbers(self, cells: pa.Array, wanted: Mask, block: Block, place: Callable[[int], str]) -> Floats:
        """Allow spaces around numbers and decimal commas, and name the cells that still are no numbers."""
        cells = pc.utf8_trim_whitespace(cells)
        wanted = self._present(cells, wanted)
        commas = wanted & _mask(pc.match_substring(cells, ","))
        if commas.any():
            block.comma = place(int(commas.argmax()))
            block.point = bool(np.any(wanted & _mask(pc.match_substring(cells, "."))))
            doubtful = pc.match_substring_regex(cells.filter(commas), _MAYBE_THOUSANDS)
            block.comma_is_decimal = not pc.all(doubtful).as_py()
            cells = pc.replace_substring(cells, ",", ".")
        try:
            return _floats(cells, wanted)
        except pa.ArrowInvalid:
            faulty = wanted & ~_mask(pc.match_substring_regex(cells, _NUMBER))
        block.problems += [
            f"{place(at)} is not a number. Write a plain number with no thousands separators, or NA."
            for at in np.flatnonzero(faulty)[: MOST_REPORTED + 1].tolist()
        ]
        return _floats(cells, wanted & ~faulty)
