"""The rows of a table, parsed a block at a time: the one place where text becomes numbers.

Arrow's CSV reader pays for every column of every block, which is ruinous at 20,000 columns.
Here a block is split into one flat array of cells and cast in one call, whatever its shape.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oncometric import machine
from oncometric.errors import InputError
from oncometric.readers import limits
from oncometric.readers.account import counted
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import NO_NUMBER, is_comment, tidy
from oncometric.stats.arrays import Floats, Ints, Mask

BLOCK_SIZE = 2**20  # Large enough to spread Python's costs, small enough for the allocator to reuse.
MOST_REPORTED = 10
LEAST_HUNDREDS = 0.02  # Among values with three decimals, a share of 0.001 is whole by chance.

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_MAYBE_THOUSANDS = r"^[-+]?[1-9]\d{0,2},\d{3}$"

Lines = list[tuple[int, str]]
Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class Body:
    """A table's numeric columns as blocks of rows, its other columns as text, and the comments in it."""

    blocks: list[Floats]
    text: dict[int, list[str]]
    comments: list[str]
    decimal_comma: bool

    def stack(self, transpose: bool) -> Floats:
        """Join the blocks into one C-ordered array, and let them go."""
        blocks, self.blocks = self.blocks, []
        shape = (sum(map(len, blocks)), blocks[0].shape[1])
        values = np.empty(shape[::-1] if transpose else shape)
        rows, ends = values.T if transpose else values, np.cumsum([0, *map(len, blocks)])

        def fill(at: int) -> None:
            rows[ends[at] : ends[at + 1]] = blocks[at]

        list(_in_threads(fill, range(len(blocks))))
        return values


@dataclass
class _Block:
    values: Floats
    text: dict[int, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    comma: str | None = None  # Where the first comma in a number is.
    comma_is_decimal: bool = False
    point: bool = False


def read_body(
    source: Source, lines: Iterable[str], first_line: int, names: list[str], numeric: Mask, skipped: Iterable[int] = ()
) -> Body:
    """Read `lines`, which start at line `first_line` of the file and have a cell for each of `names`.

    The columns that are neither `numeric` nor `skipped` are kept as text.
    """
    comments: list[str] = []
    blocks, problems, count = [], [], 0
    parser = _Parser(source, names, numeric, set(skipped))
    for block in _in_threads(parser.parse, _batches(enumerate(lines, first_line), len(names), comments)):
        blocks.append(block)
        problems += block.problems
        if len(problems) > MOST_REPORTED:
            raise InputError(*problems[:MOST_REPORTED], f"{source} has more faults after these.")
        limits.check_values(count := count + block.values.size, source.path)
    if problems:
        raise InputError(*problems)
    if not blocks:
        raise InputError(f"{source} has a header but no rows of values. Export it again.")
    _refuse_thousands_points(source, blocks)
    text = {at: [cell for block in blocks for cell in block.text[at]] for at in blocks[0].text}
    return Body([block.values for block in blocks], text, comments, _has_decimal_comma(source, blocks))


def _has_decimal_comma(source: Source, blocks: list[_Block]) -> bool:
    place = next((block.comma for block in blocks if block.comma), None)
    if place is None:
        return False
    points = any(block.point if block.comma else np.any(block.values % 1 > 0) for block in blocks)
    if points or not (source.form.startswith("semicolon") or any(b.comma_is_decimal for b in blocks)):
        raise InputError(
            f"{place} has a comma that may mark decimals or thousands. "
            "Save the numbers with decimal points and no thousands separators."
        )
    return True


def _refuse_thousands_points(source: Source, blocks: list[_Block]) -> None:
    """Stop at counts such as 512 and 5.640, where the point marks the thousands.

    Measured fractions give themselves away: some are below 1 or have other digits, or whole numbers pass 999.
    """
    if any(block.comma for block in blocks):
        return
    wholes = []
    fractions = []
    for block in blocks:
        if block.values.dtype.kind != "f":
            whole, pointed = block.values, np.empty(0)
        else:
            values = block.values[~np.isnan(block.values)]
            is_whole = values == np.rint(values)
            whole, pointed = values[is_whole], values[~is_whole]
        if whole.max(initial=0) > 999 or np.any((pointed < 1) | (pointed > 1000) | (pointed != pointed.round(3))):
            return
        wholes.append(whole[whole > 0])
        fractions.append(pointed)
    whole, pointed = np.concatenate(wholes), np.concatenate(fractions)
    third_decimals = pointed[pointed != pointed.round(2)]
    if len(third_decimals) > len(pointed) / 2 and np.sum(whole >= 100) > LEAST_HUNDREDS * (len(whole) + len(pointed)):
        raise InputError(
            f"{source}: among whole numbers below 1000, the point in '{third_decimals[0]:.3f}' may mark decimals or "
            "thousands. Save the numbers with no thousands separators."
        )


def _batches(lines: Iterable[tuple[int, str]], width: int, comments: list[str]) -> Iterator[Lines]:
    """Group the rows, setting aside comments, and remarks that a blank line parts from the table."""
    batch = []
    size = 0
    apart = False
    least = 8 * width  # What a row takes as numbers, however short its text.
    for number, line in lines:
        if not line or line.isspace():
            apart = True
            continue
        if (apart or (line[0] in "#!`" and is_comment(line))) and "\t" not in line.rstrip():
            comments.append(line.strip())
            continue
        apart = False
        batch.append((number, line))
        length = len(line)
        size += length if length > least else least
        if size >= BLOCK_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _in_threads(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Map in order, reading only a little ahead."""
    workers = min(machine.allowed_threads(), 4)
    if workers == 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(workers) as pool:
        waiting: deque[Future[Result]] = deque()
        for task in tasks:
            waiting.append(pool.submit(work, task))
            if len(waiting) > 4 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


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


class _Parser:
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

    def parse(self, lines: Lines) -> _Block:
        block = _Block(np.empty(0))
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

    def _split(self, lines: Lines, block: _Block) -> pa.Array:
        cells, line_ends = _cut([line for _, line in lines])
        if np.all(np.diff(line_ends, prepend=-1) == self.width):
            return cells
        return _cut([self._to_width(number, line, block) for number, line in lines])[0]

    def _to_width(self, number: int, line: str, block: _Block) -> str:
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

    def _untidy_numbers(self, cells: pa.Array, wanted: Mask, block: _Block, place: Callable[[int], str]) -> Floats:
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
