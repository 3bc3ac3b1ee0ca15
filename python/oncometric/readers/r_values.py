"""R's values as arrays, tables and dictionaries. `rdata` parses the file, and no R code is run.

Its own conversion walks all of an object, and fails on parts such as functions. This one converts what is asked for.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdata.parser import CharFlags, RObject, parse_data
from scipy.sparse import csc_array

_NULL_SLOT = b"\x01NULL\x01"


def parse(content: bytes) -> "Value":
    """The object of an `.rds` file, or those of an `.RData` file as the members of one."""
    is_workspace = content.startswith(b"RD")
    return Value(parse_data(content, extension=".rda" if is_workspace else ".rds").object)


class Value:
    """One R object."""

    def __init__(self, node: RObject) -> None:
        self._node = node.referenced_object or node
        self._type = self._node.info.type.name

    @cached_property
    def slots(self) -> dict[str, "Value"]:
        """Its attributes, which are the slots of an S4 object. Those that are NULL are left out."""
        return {name: value for name, value in _pairs(self._node.attributes).items() if not value.is_null}

    @property
    def is_null(self) -> bool:
        return self._type == "NILVALUE" or (self._type == "SYM" and self._node.value.value == _NULL_SLOT)

    @property
    def classes(self) -> list[str]:
        return self.slots["class"].texts() if "class" in self.slots else []

    def members(self) -> dict[str, "Value"]:
        """The items of a list, an environment or Bioconductor's kinds of list. Unnamed ones are numbered."""
        if self._type == "LIST":
            return _pairs(self._node)
        if self._type == "ENV":
            table = self._node.value.hash_table.value or []
            return {name: value for node in (self._node.value.frame, *table) for name, value in _pairs(node).items()}
        if self._type == "VEC":
            given = self.slots["names"].texts() if "names" in self.slots else [""] * len(self._node.value)
            items = enumerate(zip(given, self._node.value, strict=True), 1)
            return {name or str(place): Value(node) for place, (name, node) in items}
        holder = next((self.slots[name] for name in ("listData", ".xData") if name in self.slots), None)
        return holder.members() if holder else {}

    def texts(self) -> list[str]:
        return [_text(node) for node in self._node.value]

    def vector(self) -> NDArray[Any] | None:
        """Numbers as float64 with NaN for NA, anything else as text, or nothing if it is no plain vector."""
        if "lengths" in self.slots and "values" in self.slots:  # Run lengths.
            return np.repeat(np.asarray(self.slots["values"].vector()), self.slots["lengths"]._node.value)
        if self._type == "STR":
            return np.array(self.texts(), dtype=object)
        if self._type not in ("INT", "REAL", "LGL"):
            return None
        numbers = np.ma.filled(self._node.value.astype(np.float64, copy=False), np.nan)
        if "levels" in self.slots:
            return np.array(["", *self.slots["levels"].texts()], dtype=object)[np.nan_to_num(numbers).astype(int)]
        if self._type == "LGL":
            return np.where(np.isnan(numbers), "", np.where(numbers == 1, "TRUE", "FALSE")).astype(object)
        return numbers

    @property
    def is_matrix(self) -> bool:
        dense = self._type in ("INT", "REAL") and "dim" in self.slots and len(self.slots["dim"]._node.value) == 2
        return dense or self.classes in (["dgCMatrix"], ["dgeMatrix"])

    @property
    def is_frame(self) -> bool:
        return ("data.frame" in self.classes and self._type == "VEC") or "nrows" in self.slots

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.slots["Dim" if "Dim" in self.slots else "dim"]._node.value
        return int(rows), int(columns)

    def table(self) -> pd.DataFrame:
        """A matrix or a data frame. Rows and columns that have no names have a `RangeIndex`."""
        if self.is_frame:
            vectors = {name: value.vector() for name, value in self.members().items() if "dim" not in value.slots}
            names = self.slots.get("row.names") or self.slots.get("rownames")
            columns = {name: cells for name, cells in vectors.items() if cells is not None}
            return pd.DataFrame(columns, index=names and names._row_names())
        if "p" in self.slots:
            stored = csc_array(tuple(self.slots[name]._node.value for name in "xip"), self.shape)
            stored.check_format()
            values = stored.toarray(order="F")
        else:
            values = np.reshape(np.asarray(self.slots.get("x", self).vector()), self.shape, order="F")
        names = self.slots.get("dimnames") or self.slots.get("Dimnames")
        sides = [Value(node) for node in names._node.value] if names else []
        rows, heads = [None if side.is_null else side.texts() for side in sides] or (None, None)
        return pd.DataFrame(values, index=rows, columns=heads, copy=False)

    def _row_names(self) -> list[str] | None:
        return self.texts() if self._type == "STR" else None


def _pairs(node: RObject | None) -> dict[str, Value]:
    """The named items of a pairlist."""
    items = {}
    while node is not None and node.info.type.name == "LIST":
        item, rest = node.value
        if node.tag is not None:
            items[_text((node.tag.referenced_object or node.tag).value)] = Value(item)
        node = rest
    return items


def _text(node: RObject) -> str:
    encoding = "cp1252" if node.info.gp & CharFlags.LATIN1 else "utf-8"
    return "" if node.value is None else node.value.decode(encoding, errors="replace")
