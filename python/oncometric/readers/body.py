"""The rows of a table, parsed a block at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa

from oncometric import machine
from oncometric.errors import InputError
from oncometric.readers import limits
from oncometric.readers.number_marks import has_decimal_comma, refuse_thousands_points
from oncometric.readers.parser import MOST_REPORTED, Lines, Parser
from oncometric.readers.source import Source
from oncometric.readers.vocabulary import is_comment
from oncometric.stats.arrays import Floats, Mask

BLOCK_SIZE = 2**20  # Large enough to spread Python's costs, small enough for the allocator to reuse.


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
        blocks.clear()
        pa.default_memory_pool().release_unused()  # Arrow would keep the blocks' memory for itself.
        return values


def read_body(
    source: Source, lines: Iterable[str], first_line: int, names: list[str], numeric: Mask, skipped: Iterable[int] = ()
) -> Body:
    """Read `lines`, which start at line `first_line` of the file and have a cell for each of `names`.

    The columns that are neither `numeric` nor `skipped` are kept as text.
    """
    comments: list[str] = []
    blocks, problems, count = [], [], 0
    parser = Parser(source, names, numeric, set(skipped))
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
    refuse_thousands_points(source, blocks)
    text = {at: [cell for block in blocks for cell in block.text[at]] for at in blocks[0].text}
    return Body([block.values for block in blocks], text, comments, has_decimal_comma(source, blocks))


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
