"""What the commas and points in a table's numbers mark: decimals, or thousands."""

import numpy as np

from oncometric.errors import InputError
from oncometric.readers.parser import Block
from oncometric.readers.source import Source

LEAST_HUNDREDS = 0.02  # Among values with three decimals, a share of 0.001 is whole by chance.


def has_decimal_comma(source: Source, blocks: list[Block]) -> bool:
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


def refuse_thousands_points(source: Source, blocks: list[Block]) -> None:
    """Stop at counts such as 512 and 5.640, where the point marks the thousands.

    Measured fractions give themselves away: some are below 1 or have other digits, or whole numbers pass 999.
    """
    if any(block.comma for block in blocks):
        return
    positive_wholes = 0
    hundreds = 0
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
        positive_wholes += int(np.count_nonzero(whole > 0))
        hundreds += int(np.count_nonzero(whole >= 100))
        fractions.append(pointed)
    pointed = np.concatenate(fractions)
    third_decimals = pointed[pointed != pointed.round(2)]
    if len(third_decimals) > len(pointed) / 2 and hundreds > LEAST_HUNDREDS * (positive_wholes + len(pointed)):
        raise InputError(
            f"{source}: among whole numbers below 1000, the point in '{third_decimals[0]:.3f}' may mark decimals or "
            "thousands. Save the numbers with no thousands separators."
        )
