"""The declarations in `schema/` are the whole format."""

from dataclasses import MISSING, fields, is_dataclass
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric.schema.identity import content_id
from oncometric.schema.notices import BY_CODE
from oncometric.store.encoding import encode, unpacked
from oncometric.store.layout import BY_KIND


def reached_from(annotation):
    if is_dataclass(annotation):
        yield annotation
    for part in get_type_hints(annotation).values() if is_dataclass(annotation) else get_args(annotation):
        yield from reached_from(part)


STORED = sorted({found for declared in BY_KIND.values() for found in reached_from(declared)}, key=str)


@pytest.mark.parametrize("stored", [*STORED, *BY_CODE.values()], ids=lambda stored: stored.__name__)
def test_every_stored_field_is_declared_in_the_schema_without_a_default(stored):
    declared = next(base for base in stored.__mro__ if base.__module__.startswith("oncometric.schema"))
    assert [field.name for field in fields(stored)] == [field.name for field in fields(declared)]
    assert all(field.default is field.default_factory is MISSING for field in fields(stored))


PLAIN = st.none() | st.booleans() | st.integers(-(2**40), 2**40) | st.floats() | st.text()


@given(PLAIN | st.tuples(PLAIN, PLAIN) | st.dictionaries(st.text(), PLAIN) | st.lists(PLAIN))
def test_a_value_keeps_its_id_through_encoding(value):
    assert content_id(unpacked(encode(value))) == content_id(value)


def test_ids_tell_apart_what_merely_looks_alike():
    contents = [["a", "b"], ["ab"], [["a"], "b"], "1", 1, np.zeros((2, 3)), np.zeros((3, 2)), pd.Index(["1"]), None]
    assert len({content_id(content) for content in contents}) == len(contents)
