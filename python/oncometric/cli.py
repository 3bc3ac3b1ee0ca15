"""The command line. Each command loads its step only when it runs, so that `--help` is quick."""

import gc
import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import Field, fields
from functools import cache
from pathlib import Path
from typing import Any

import click

from oncometric.errors import InputError
from oncometric.machine import THREAD_VARIABLES, allowed_threads
from oncometric.options import BY_COMMAND
from oncometric.options.declaration import Spec, flag
from oncometric.version import __version__

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
# A scheduler sends the first, and a closed terminal the second, which Windows lacks.
ENDINGS = [ending for ending in signal.Signals if ending.name in ("SIGTERM", "SIGHUP")]


class Failure(click.ClickException):
    """A fault in the input, which no retry can mend."""

    exit_code = 2


class OutOfMemory(click.ClickException):
    """Exits as a task killed for memory does, so that a workflow engine retries it with more."""

    exit_code = 137


class Items(click.ParamType):
    """A list, typed with commas between its items. One that holds a comma goes in double quotes."""

    name = "a,b"

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        return self.spec.items(value)


def _one_path(_context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> Path | None:
    if len(set(paths)) > 1:
        raise Failure(f"{option.opts[0]} takes one file, and was given {len(paths)}: {', '.join(map(str, paths))}.")
    return paths[0] if paths else None


def _all_items(_context: click.Context, _option: click.Parameter, lists: tuple[list[Any], ...]) -> Any:
    return tuple(item for items in lists for item in items) if lists else None


def _path_option(name: str, kind: click.Path, text: str, *, required: bool = False) -> click.Option:
    """Given twice, it stops the run, where click would drop the first file."""
    return click.Option([name], type=kind, multiple=True, callback=_one_path, required=required, help=text)


def _as_click_option(declared: Field[Any]) -> click.Option:
    """It has no default of its own, so one that was not given is None. Lists that are given twice add up."""
    spec: Spec = declared.metadata["spec"]
    name = flag(declared.name)
    default: Any = declared.default
    is_list = isinstance(default, tuple)
    text = spec.help + (f" Any of: {', '.join(spec.choices)}." if is_list and spec.choices else "")
    if default not in (None, ()) and spec.kind is not bool:
        text += f"  [default: {','.join(default) if is_list else default}]"
    if spec.kind is Path:
        return click.Option([name], type=FILE, multiple=True, help=text) if is_list else _path_option(name, FILE, text)
    if is_list:
        return click.Option([name], type=Items(spec), multiple=True, callback=_all_items, help=text)
    if spec.kind is bool:
        return click.Option([name], is_flag=True, help=text)
    return click.Option([name], type=click.Choice(spec.choices) if spec.choices else spec.kind, help=text)


def _load_options(context: click.Context, _option: click.Parameter, paths: tuple[Path, ...]) -> None:
    parameters = {parameter.name: parameter for parameter in context.command.params}
    context.default_map = {}
    for path in paths:
        try:
            values = {name.replace("-", "_"): value for name, value in dict(json.loads(path.read_bytes())).items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise Failure(f"{path} is not a JSON object of options: {error}") from error
        given = {name: value for name, value in values.items() if value is not None}
        if unknown := given.keys() - parameters.keys():
            raise Failure(f"{path} names options that this command lacks: {', '.join(sorted(unknown))}.")
        context.default_map |= {name: _as_typed(value, parameters[name]) for name, value in given.items()}


def _as_typed(value: Any, parameter: click.Parameter) -> Any:
    """As text, so that each value is checked as if it had been typed. The items of a JSON list may hold commas."""
    text = [*map(str, value)] if isinstance(value, list) else str(value)
    is_one_of_several = isinstance(parameter.type, Items) or (parameter.multiple and isinstance(text, str))
    return [text] if is_one_of_several else text


def _limit_threads(_context: click.Context, _option: click.Parameter, threads: int | None) -> None:
    # The libraries size their pools as they load, and none has loaded yet.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads or allowed_threads())))


def _require_version(_context: click.Context, _option: click.Parameter, wanted: str | None) -> None:
    if wanted and wanted != __version__:
        raise Failure(f"This is oncometric {__version__}, but {wanted} is required. Install that version.")


def _setting(name: str, kind: Any, callback: Callable[..., None], text: str, *, multiple: bool = False) -> click.Option:
    return click.Option(
        [name], type=kind, multiple=multiple, callback=callback, is_eager=True, expose_value=False, help=text
    )


COMMON = [
    _setting("--options", FILE, _load_options, "JSON file of option names and values.", multiple=True),
    _setting("--threads", click.IntRange(min=1), _limit_threads, "Use at most this many threads."),
    _setting("--require-version", str, _require_version, "Stop unless this is the installed version."),
]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="oncometric")
def main() -> None:
    """Cancer diagnosis from gene expression, by learned distances between patients. For research use."""
    log = logging.getLogger("oncometric")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)


@cache
def _loaded_commands() -> dict[str, Callable[[dict[str, Any]], None]]:
    # The libraries' objects are never garbage, and searching them takes a fifth of a short run.
    gc.disable()
    from oncometric.commands import COMMANDS

    gc.freeze()
    gc.enable()
    return dict(COMMANDS)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """One message for whatever stops a command. A run that is terminated still removes its drafts."""
    endings = [ending for ending in ENDINGS if signal.getsignal(ending) != signal.SIG_IGN]  # As under nohup.
    before = {ending: signal.signal(ending, lambda number, _frame: sys.exit(128 + number)) for ending in endings}
    try:
        yield
    except (InputError, OSError) as error:
        raise Failure(str(error)) from error
    except MemoryError as error:
        raise OutOfMemory("There is not enough memory. Allow more, or lower --top-genes.") from error
    finally:
        for ending, handler in before.items():
            signal.signal(ending, handler)


def _command(name: str, text: str, *own: click.Parameter) -> None:
    def run(**values: Any) -> None:
        given = {key: value for key, value in values.items() if not any(value is unset for unset in (None, False))}
        with _ending_cleanly():
            _loaded_commands()[name]({key: value for key, value in given.items() if value != ()})

    declared = [_as_click_option(field) for group in BY_COMMAND[name] for field in fields(group)]
    main.add_command(click.Command(name, callback=run, params=[*own, *declared, *COMMON], help=text))


EXPRESSION = click.Argument(["expression"], nargs=-1, required=True, type=FILE)
RESULTS = click.Argument(["results"], nargs=-1, required=True, type=FILE_OR_FOLDER)
MODEL = click.Argument(["model"], type=FILE)
OUTPUT = _path_option("--output", NEW_FILE, "File to write.", required=True)
OUTDIR = _path_option("--outdir", NEW_FOLDER, "Folder to write to.", required=True)
KEY = _path_option("--key", NEW_FILE, "File for the key to the pseudonyms. Default: beside the results.")

_command(
    "import",
    "Read expression files and sample sheets into one .h5ad.",
    *(EXPRESSION, OUTPUT, KEY),
    _path_option("--model", FILE, "Model that these samples are meant for."),
)
_command("preprocess", "Log-transform, filter and normalize a cohort.", EXPRESSION, OUTPUT, KEY)
_command(
    "train",
    "Learn a metric from a labelled cohort, and save the model.",
    *(EXPRESSION, OUTPUT, KEY),
    _path_option("--gene-table", NEW_FILE, "Also write the ranked genes."),
)
_command(
    "classify",
    "Call new samples, and find the most similar patients.",
    *(MODEL, EXPRESSION, OUTDIR),
    _path_option("--save-model", NEW_FILE, "Also write the model that made the calls, as upgraded or refitted."),
)
_command("adapt", "Fit a model to another site, from that site's own samples.", MODEL, EXPRESSION, OUTPUT, KEY)
_command("export", "Write a model of class summaries, to hand on. It is not anonymous.", MODEL, OUTPUT)
_command(
    "severity",
    "Score groups between a negative and a positive control.",
    *(EXPRESSION, OUTDIR, KEY),
    _path_option("--model", FILE, "Score against this saved severity model instead of controls."),
)
_command("evaluate", "Compare methods on a cohort by nested cross-validation.", EXPRESSION, OUTDIR, KEY)
_command("merge", "Join the parts of one evaluation that ran apart.", RESULTS, OUTDIR)
_command("compare", "Compare two sets of calls, or test methods across cohorts.", RESULTS, OUTDIR)
_command("report", "Write the HTML report, cards, workbook and MultiQC files.", RESULTS, OUTPUT)
