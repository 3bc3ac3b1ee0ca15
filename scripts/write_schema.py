"""Write nextflow_schema.json from the commands' options. Run it with `make schema`.

Two keys are our own: `x-commands` lists the steps that get a parameter, and `x-option` is its name there.
"""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from oncometric import __version__, options
from oncometric.methods import METRIC_METHODS

SCHEMA = Path(__file__).parents[1] / "nextflow_schema.json"
TYPES = {str: "string", Path: "string", int: "integer", float: "number", bool: "boolean"}
# The pipeline sets these itself, task by task.
PER_TASK = {"method", "only_repeat", "name"}

Parameters = dict[str, dict[str, Any]]


def own(kind: str, description: str, **more: Any) -> dict[str, Any]:
    return {"type": kind, "description": description, **more}


def bounds(minimum: float | None, maximum: float | None) -> dict[str, Any]:
    """nf-schema allows only whole bounds beside a type. Under `allOf`, fractions mean the same."""
    given = {key: bound for key, bound in {"minimum": minimum, "maximum": maximum}.items() if bound is not None}
    return given if all(isinstance(bound, int) for bound in given.values()) else {"allOf": [given]}


def declared(group: type[options.Options], *commands: str) -> Parameters:
    """The parameters that stand for one group of options."""
    parameters = {}
    for option in fields(group):
        spec, is_list = option.metadata["spec"], isinstance(option.default, tuple)
        entry = {
            "type": TYPES[spec.kind],
            "description": spec.help,
            "default": ",".join(option.default) or None if is_list else option.default,
            "format": "file-path" if spec.kind is Path else None,
            "x-list": is_list or None,
            "x-items" if is_list else "enum": list(spec.choices) or None,
            **bounds(spec.minimum, spec.maximum),
            "x-commands": list(commands),
        }
        if option.name not in PER_TASK:
            parameters[option.name] = {key: value for key, value in entry.items() if value is not None}
    return parameters


def for_the_query(reading: Parameters) -> Parameters:
    return {
        # A launcher may submit every default, and these would then override the plain names.
        f"query_{name}": {key: value for key, value in entry.items() if key != "default"}
        | {"description": f"As --{name}, for the query.", "x-commands": ["query"], "x-option": name}
        for name, entry in reading.items()
    }


def groups() -> dict[str, Parameters]:
    reading = declared(options.ReadOptions, "import")
    learning = declared(options.NeighbourOptions, "train", "evaluate")
    severity = declared(options.SeverityOptions, "severity")
    evaluation = declared(options.EvaluateOptions, "evaluate")
    learning["seed"]["x-commands"] += severity.pop("seed")["x-commands"]
    methods = evaluation.pop("methods") | {
        "description": "Methods to run side by side. Those that learn no metric are only evaluated.",
        "x-metrics": list(METRIC_METHODS),
    }
    return {
        "Run": {
            "input": own("string", "CSV of cohorts: id, and any parameters below.", format="file-path"),
            "outdir": own("string", "Folder for the results.", default="results", format="directory-path"),
            "container": own("string", "Image or .sif file to run in.", default=f"localhost/oncometric:{__version__}"),
            "help": own("boolean", "Show this help.", default=False),
            "version": own("boolean", "Show the version.", default=False),
        },
        "Cohort": {
            "id": own("string", "Name of the cohort's folder in the results.", default="cohort"),
            "expression": own(
                "string", "Matrix of labelled samples, or a pattern of files.", format="file-path-pattern"
            ),
            "samples": reading["samples"],
            "query": own("string", "New samples: a matrix, or a pattern.", format="file-path-pattern"),
            "model": own("string", "Classify the query with this saved model.", format="file-path"),
            "severity_model": own("string", "Score the query against this saved severity model.", format="file-path"),
            "methods": methods,
            "train": own("boolean", "Train a model. Turn off to score severity alone.", default=True),
            "evaluate": own("boolean", "Cross-validate. By default, whenever the run trains."),
        },
        "Reading": {name: entry for name, entry in reading.items() if name != "samples"},
        "Preprocessing": declared(options.PreprocessOptions, "preprocess", "severity", "evaluate"),
        "Training": learning | declared(options.TrainOptions, "train"),
        "Classifying": declared(options.ClassifyOptions, "classify"),
        "Reading the query": for_the_query(reading),
        "Severity": severity,
        "Evaluation": evaluation
        | {
            "split_megabytes": own(
                "number", "Evaluate a cohort of this size as a task per repeat.", default=20, minimum=0
            )
        },
    }


def schema() -> dict[str, Any]:
    definitions = {
        title.lower().replace(" ", "_"): {"title": title, "type": "object", "properties": parameters}
        for title, parameters in groups().items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": "nextflow_schema.json",
        "title": "oncometric pipeline parameters",
        "description": "Written by scripts/write_schema.py.",
        "type": "object",
        "$defs": definitions,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in definitions],
    }


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(schema(), indent=2) + "\n")
