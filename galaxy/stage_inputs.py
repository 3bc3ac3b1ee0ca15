"""Turn a Galaxy job's form and datasets into the JSON that `oncometric --options` reads.

Labels and dataset names pass from file to file, so no shell sees them. Needs only the standard library.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

NO_OPTIONS = {"choice", "save_model"}  # A conditional's own parameter, and a box that asks for an output.
ONE_TO_A_LINE = {"normal"}  # The command would split their text at commas, which a class's name may hold.
PARTS_OF = {"before": "results", "after": "results"}  # Fields that fill one argument, in their order.


def flatten(form: dict[str, Any]) -> dict[str, Any]:
    """The form's values, out of their sections. An empty field is an option that was not given."""
    options = {}
    for name, value in form.items():
        if isinstance(value, dict):
            options.update(flatten(value))
        elif name not in NO_OPTIONS and value not in (None, ""):
            options[name] = lines(value) if name in ONE_TO_A_LINE else value
    return options


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def link(dataset: dict[str, str], folder: Path) -> str:
    """Give a dataset its name from Galaxy, which becomes the id of a file of one sample."""
    # With a dash, the id still pairs with the sample sheet's spelling.
    name = re.sub(r"[/\\]|^\.+$", "-", dataset["name"])
    # The reader falls back on the folder's name for an id, so that must not be a mere number.
    path = folder / name / name
    path.parent.mkdir(parents=True)
    path.symlink_to(dataset["path"])
    return str(path)


def stage(form: dict[str, Any], datasets: dict[str, Any]) -> dict[str, Any]:
    options = flatten(form)
    for field, given in datasets.items():
        if isinstance(given, list):
            options[field] = [link(item, Path(field, str(place))) for place, item in enumerate(given, 1)]
        elif field in PARTS_OF:
            options.setdefault(PARTS_OF[field], []).append(link(given, Path(field)))
        else:
            options[field] = link(given, Path(field))
    return options


if __name__ == "__main__":
    print(json.dumps(stage(*(json.loads(Path(path).read_bytes()) for path in sys.argv[1:]))))
