"""Imports run one way."""

import ast
import re
from pathlib import Path

import pytest

import oncometric

PACKAGE = Path(oncometric.__file__).parent
# Each layer may import those before it, except as `FORBIDDEN` says.
LAYERS = ["options", "stats", "schema", "solvers", "learners", "model", "store", "readers", "steps", "report"]
FRONTS = ["fronts", "commands", "cli", "estimators", "api"]
ARRAYS_ONLY = {"anndata", "pathlib"}
FORBIDDEN = {
    "options": {"numpy"},
    "stats": ARRAYS_ONLY,
    "schema": ARRAYS_ONLY,
    "learners": ARRAYS_ONLY,
    "solvers": ARRAYS_ONLY,
    "model": ARRAYS_ONLY,
    "steps": {"anndata", "oncometric.readers", "oncometric.store"},
    "report": {"anndata", "oncometric.readers", "oncometric.steps"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it(layer):
    above = {f"oncometric.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :] + FRONTS}
    banned = above | {"click"} | FORBIDDEN.get(layer, set())
    names = {name for path in (PACKAGE / layer).rglob("*.py") for name in imported(path)}
    assert names
    assert not {name for name in names for prefix in banned if f"{name}.".startswith(f"{prefix}.")}


def test_only_the_store_touches_uns():
    sources = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "store"]
    assert not [path.name for path in sources if re.search(r"\.uns\b|\buns=", path.read_text(encoding="utf-8"))]
