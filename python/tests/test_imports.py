"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import oncometric

PACKAGE = Path(oncometric.__file__).parent
FRONTS = {"click", "oncometric.cli", "oncometric.commands", "oncometric.api", "oncometric.estimators"}
FORBIDDEN = {
    "options": FRONTS | {"numpy", "oncometric.model"},
    "model": FRONTS | {"anndata", "pathlib", "oncometric.files", "oncometric.readers", "oncometric.steps"},
    "readers": FRONTS | {"oncometric.steps", "oncometric.learners", "oncometric.model"},
    "steps": FRONTS | {"oncometric.readers", "oncometric.report"},
    "report": FRONTS | {"oncometric.readers", "oncometric.steps", "oncometric.model"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_imports_nothing_above_it(layer):
    names = {name for path in (PACKAGE / layer).rglob("*.py") for name in imported(path)}
    assert names
    assert not {name for name in names for banned in FORBIDDEN[layer] if f"{name}.".startswith(f"{banned}.")}
