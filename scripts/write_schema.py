"""Write nextflow_schema.json from the commands' options. Run it with `make schema`.

The keys that start with `x-` are our own. `x-commands` lists the steps that get a parameter, and `x-option` is its
name there. `x-list` describes each item of a list that is typed with commas.
"""

import json
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from oncometric import __version__, options
from oncometric.methods import METRIC_METHODS
from oncometric.options.declaration import Spec

SCHEMA = Path(__file__).parents[1] / "nextflow_schema.json"
TYPES = {str: "string", Path: "string", int: "integer", float: "number", bool: "boolean"}
# The pipeline sets these itself, task by task.
PER_TASK = {"method", "only_repeat", "name"}

Entry = dict[str, Any]
Parameters = dict[str, Entry]


def own(kind: str, description: str, **more: Any) -> Entry:
    return {"type": kind, "description": description, **more}


def one_file(description: str) -> Entry:
    return own("string", description, format="file-path")


def several_files(description: str) -> Entry:
    return own("string", description, format="file-path-pattern")


def one_value(spec: Spec) -> Entry:
    bounds = {key: bound for key, bound in [("minimum", spec.minimum), ("maximum", spec.maximum)] if bound is not None}
    # nf-schema allows only whole bounds beside a type. Under `allOf`, fractions mean the same.
    if not all(isinstance(bound, int) for bound in bounds.values()):
        bounds = {"allOf": [bounds]}
    choices = {"enum": list(spec.choices)} if spec.choices else {}
    return {"type": TYPES[spec.kind], **choices, **bounds}


def parameter(option: Field[Any]) -> Entry:
    spec = option.metadata["spec"]
    is_list = isinstance(option.default, tuple)
    if spec.kind is Path:
        return several_files(spec.help) if is_list else one_file(spec.help)
    entry = {"type": "string", "x-list": one_value(spec)} if is_list else one_value(spec)
    default = ",".join(option.default) or None if is_list else option.default
    return entry | {"description": spec.help} | ({} if default is None else {"default": default})


def declared(group: type[options.Options], *steps: str) -> Parameters:
    """The parameters that stand for one group of options."""
    public = [option for option in fields(group) if option.name not in PER_TASK]
    return {option.name: parameter(option) | {"x-commands": list(steps)} for option in public}


def for_other_files(reading: Parameters, prefix: str, step: str) -> Parameters:
    """They have no defaults, which a launcher would submit over the names that they fall back on."""
    return {
        f"{prefix}_{name}": {key: value for key, value in entry.items() if key != "default"}
        | {"description": f"As --{name}, for --{prefix}.", "x-commands": [step], "x-option": name}
        for name, entry in reading.items()
    }


RUN = {
    "input": one_file("CSV of cohorts: id, and any parameters below."),
    "outdir": own("string", "Folder for the results.", default="results", format="directory-path"),
    "container": own("string", "Image or .sif file to run in.", default=f"localhost/oncometric:{__version__}"),
    "help": own("boolean", "Show this help.", default=False),
    "version": own("boolean", "Show the version.", default=False),
}
COHORT = {
    "id": own("string", "Name of the cohort's folder in the results.", default="cohort"),
    "expression": several_files("Matrix of labelled samples, or a pattern of files."),
    "query": several_files("New samples: a matrix, or a pattern."),
    "adapt": several_files("Another site's own samples, to which the model is adapted before it is applied."),
    "model": one_file("Use this saved model."),
    "severity_model": one_file("Score the query against this saved severity model."),
    "earlier_calls": one_file("An earlier predictions.tsv or .h5ad of the query, to compare the new calls with."),
    "train": own("boolean", "Train a model. Turn off to score severity alone.", default=True),
    "evaluate": own("boolean", "Cross-validate. By default, whenever the run trains."),
    "export": own("boolean", "Also write a model of class summaries, to hand on.", default=False),
}
SAVE_MODEL = own("boolean", "Also write the model that made the calls, as upgraded or refitted.", default=False)
SPLIT = own("number", "Evaluate a cohort of this size or more as a task per repeat.", default=20, minimum=0)


def groups() -> dict[str, Parameters]:
    reading = declared(options.ReadOptions, "import")
    learning = declared(options.NeighbourOptions, "train", "evaluate")
    learning |= declared(options.TrainOptions, "train", "evaluate")
    adapting = declared(options.AdaptOptions, "adapt")
    severity = declared(options.SeverityOptions, "severity")
    evaluation = declared(options.EvaluateOptions, "evaluate")
    learning["seed"]["x-commands"] += severity.pop("seed")["x-commands"]
    methods = evaluation.pop("methods") | {
        "description": "Methods to run side by side. Those that learn no metric are only evaluated.",
        "x-metrics": list(METRIC_METHODS),
    }
    learning["panel"] = evaluation.pop("panel") | {
        "description": "Sizes of gene panel to evaluate. With one size, the model is trained on such a panel too."
    }
    privacy = declared(options.PrivacyOptions, "train")
    privacy["pseudonymize"]["x-commands"] = []  # The plan hands it to each import of samples that a model will hold.
    return {
        "Run": RUN,
        "Cohort": COHORT | {"methods": methods},
        "Reading": reading,
        "Preprocessing": declared(options.PreprocessOptions, "preprocess", "severity", "evaluate"),
        "Training": learning,
        "Privacy": privacy | declared(options.ReportOptions, "report"),
        "Classifying": declared(options.ClassifyOptions, "classify") | {"save_model": SAVE_MODEL},
        "Reading the query": for_other_files(reading, "query", "query"),
        "Reading the local samples": for_other_files(reading, "adapt", "local")
        | for_other_files(adapting, "adapt", "adapt"),
        "Severity": severity,
        "Evaluation": evaluation | {"split_megabytes": SPLIT},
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
