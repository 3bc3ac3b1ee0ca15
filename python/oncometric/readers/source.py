"""A file's rows in one form, tab-separated and unquoted, whatever it was saved as."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from math import inf
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes
from xopen import xopen

from oncometric.errors import InputError
from oncometric.readers import limits
from oncometric.readers.vocabulary import is_comment, tidy
from oncometric.readers.workbook import is_workbook, one_line, read_worksheets

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", " ": "space"}
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # Of those that can read a file, the first is taken.
OPENING = 2**22  # The bytes that an encoding is judged by, which is all of nearly every sheet.
_QUOTED = re.compile('"[^"]*"')


@dataclass
class Source:
    """A text file or a worksheet. `head` is enough of it to judge by, and `rest` can be read once."""

    path: Path
    form: str
    head: list[str]
    rest: Iterator[str]
    worksheet: str | None = None

    def __str__(self) -> str:
        return f"{self.path} (worksheet '{self.worksheet}')" if self.worksheet else str(self.path)

    def lines(self, start: int = 0) -> Iterator[str]:
        return chain(self.head[start:], self.rest)


class _Nameless(io.BufferedReader):
    """Makes xopen go by the content: browsers unpack a file, and leave it called .gz."""

    name = ""


def cells(line: str) -> list[str]:
    """A line's cells, up to the last that holds anything."""
    return tidy(line.rstrip().split("\t")) if line.strip() else []


def require_file(path: Path) -> None:
    if not path.is_file():
        what = "is not a regular file. Save it as one" if path.exists() else "does not exist. Check the path"
        raise InputError(f"{path} {what}.")


@contextmanager
def open_sources(path: Path) -> Iterator[list[Source]]:
    """Open a text file, compressed or not, as one source, or a workbook as one for each worksheet."""
    require_file(path)
    if is_workbook(path):
        sheets = {name: iter(lines) for name, lines in read_worksheets(path).items()}
        sources = [Source(path, "workbook", _take_head(rows), rows, name) for name, rows in sheets.items()]
        yield _not_empty(sources, path)
        return
    with _Nameless(io.FileIO(path)) as file:
        lines = _text_lines(file, path)
        head = _take_head(lines)
        separator = _separator(head)
        limits.check_text(path, columns=max(line.count(separator) for line in head))
        rows = _tab_separated(chain(head, lines), separator, path)
        yield _not_empty([Source(path, f"{SEPARATORS[separator]}-separated text", _take_head(rows), rows)], path)


def from_lines(path: Path, form: str, lines: Iterator[str]) -> Source:
    return _not_empty([Source(path, form, _take_head(lines), lines)], path)[0]


def _not_empty(sources: list[Source], path: Path) -> list[Source]:
    if filled := [source for source in sources if any(map(str.strip, source.head))]:
        return filled
    raise InputError(f"{path} is empty. Export or download it again.")


def _text_lines(file: io.BufferedReader, path: Path) -> Iterator[str]:
    size = count = 0
    unfinished: list[str] = []
    for chunk in _text_chunks(file, path):
        limits.check_packing(size := size + len(chunk), file.tell(), path)
        if "\0" in chunk:
            line = count + chunk.count("\n", 0, chunk.index("\0")) + 1
            raise InputError(
                f"{path} holds binary data (a NUL on line {line}). Give a table as UTF-8 text or .xlsx. "
                "Unpack an archive, or a compressed .h5ad file, first."
            )
        *lines, last = chunk.split("\n")
        if lines:
            lines[0], unfinished = "".join([*unfinished, lines[0]]), []
        unfinished.append(last)
        count += len(lines)
        limits.check_text(path, lines=count, length=sum(map(len, unfinished)))
        yield from lines
    yield "".join(unfinished)


def opening_bytes(path: Path) -> bytes:
    """Enough of a file, compressed or not, to tell its kind by."""
    with _Nameless(io.FileIO(path)) as file, _unpacking(file, path) as stream:
        return stream.read(32)


def unpacked_bytes(path: Path) -> bytes:
    content = io.BytesIO()
    with _Nameless(io.FileIO(path)) as file, _unpacking(file, path) as stream:
        while content.write(stream.read(OPENING)):
            limits.check_packing(content.tell(), path.stat().st_size, path)
    return content.getvalue()


@contextmanager
def _unpacking(file: io.BufferedReader, path: Path) -> Iterator[BinaryIO]:
    try:
        yield xopen(file, "rb", threads=0)
    except (InputError, MemoryError):
        raise
    except UnicodeError as error:
        raise InputError(f"{path} has letters that cannot be read. Save it as UTF-8 text.") from error
    except Exception as error:  # Each decompressor has errors of its own.
        raise InputError(f"{path} is damaged or cut short ({error}). Copy or download it again.") from error


def _text_chunks(file: io.BufferedReader, path: Path) -> Iterator[str]:
    with _unpacking(file, path) as unpacked:
        stream = io.BufferedReader(unpacked, OPENING)  # type: ignore[type-var]
        # Only whether an encoding can read the text counts here, so the library need not weigh how it looks.
        matches = from_bytes(stream.peek(), steps=1, chunk_size=16, threshold=inf, cp_isolation=ENCODINGS)
        possible = [match.encoding for match in matches]
        with io.TextIOWrapper(stream, min(possible, key=ENCODINGS.index, default="latin_1")) as text:
            while chunk := text.read(2**18):
                yield chunk.removeprefix("\N{BYTE ORDER MARK}")


def _take_head(lines: Iterator[str]) -> list[str]:
    """Take 200 rows, or as few as eight long ones, with the comments and blank lines among them."""
    head, rows, size, longest = [], 0, 0, 0
    for line in lines:
        head.append(line)
        if line.strip() and not is_comment(line):
            rows, size, longest = rows + 1, size + len(line), max(longest, len(line))
            if rows == 200 or size >= max(2**17, 8 * longest):
                break
    return head


def _separator(head: list[str]) -> str:
    """The character that parts most lines evenly. A space is the last resort, as cells hold spaces too."""
    lines = [_QUOTED.sub("_", line) for line in head if line.strip() and not is_comment(line)]

    def evenness(separator: str) -> int:
        counts = [count for line in lines if (count := line.count(separator))]
        usual = Counter(counts).most_common(1)[0][0] if counts else 0
        return len(counts) if separator == "\t" else sum(abs(count - usual) <= 1 for count in counts)

    best = max("\t;,", key=evenness)
    spaced = sum(" " in line.strip() for line in lines)
    return " " if evenness(best) < len(lines) / 3 and spaced > len(lines) / 2 else best


def _tab_separated(lines: Iterable[str], separator: str, path: Path) -> Iterator[str]:
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if '"' not in line:
            yield _plain(line, separator)
            continue
        # Quotes are mostly around the ids alone, so the numbers after them skip the slow parser.
        end = line.find(separator, line.rfind('"'))
        quoted, after = (line, "") if end < 0 else (line[:end], "\t" + _plain(line[end + 1 :], separator))
        with suppress(csv.Error):
            yield _unquoted([quoted.rstrip(" ")], separator)[0] + after
            continue
        try:
            if line.count('"') % 2 == 0 or is_comment(line):  # Such as `"HLA-A" precursor`.
                yield from _unquoted([line], separator, strict=False)
                continue
            spanning = (text + "\n" for text in chain([line], (later for _, later in numbered)))
            yield from _unquoted(spanning, separator)
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: a quotation mark is never closed. Close or remove it.") from error


def _plain(text: str, separator: str) -> str:
    if separator == " ":
        return "\t".join(text.split())
    return text if separator == "\t" else text.replace("\t", " ").replace(separator, "\t")


def _unquoted(lines: Iterable[str], separator: str, strict: bool = True) -> list[str]:
    """One row, then a blank for each further line that it spans, so that line numbers stay true."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    row, further = next(reader), reader.line_num - 1
    if further and separator != " " and "".join(row).count(separator) >= further * (len(row) - 1) > 0:
        raise csv.Error("two stray quotation marks enclose whole rows")
    return ["\t".join(map(one_line, row)), *[""] * further]
