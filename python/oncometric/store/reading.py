"""Our own files, of any released format, as their declared types."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar, cast

from anndata import AnnData
from msgspec import ValidationError

from oncometric.errors import InputError
from oncometric.schema.cohort import Cohort, Origin, PreparedCohort
from oncometric.schema.model import ModelCard
from oncometric.store import format1
from oncometric.store.encoding import decode
from oncometric.store.h5ad import kind_of, read_h5ad
from oncometric.store.layout import BY_KIND, FORMAT_VERSION, Stored, about, as_tree

S = TypeVar("S", bound=Stored)


def read(path: Path, *wanted: type[S]) -> S:
    """Read a file that one of our steps wrote, of one of these types."""
    data = read_h5ad(path)
    found = about(data).get("kind")
    if found not in _kinds(wanted):
        what = f"it is {_a_file_of(found)}" if found else "oncometric did not write it"
        raise InputError(f"{path} is not {_a_file_of(_kinds(wanted)[0])}: {what}. Check the order of the arguments.")
    return cast(S, _declared(data, str(path)))


def read_results(paths: Iterable[Path], *wanted: type[S]) -> list[S]:
    """Read result files of these types. A folder stands for all those in it."""
    return [read(file, *wanted) for path in paths for file in _result_files(path, _kinds(wanted))]


def as_cohort(data: AnnData, name: str = "The AnnData") -> Cohort:
    """The cohort in our file or in another program's, with its sheet and genes as they stand."""
    kind = about(data).get("kind")
    if kind is None:
        return Cohort(data.X, data.obs, data.var, Origin("h5ad", "", {}, pseudonymized=False), ())
    if kind not in (Cohort.kind, PreparedCohort.kind):
        raise InputError(
            f"{name} is {_a_file_of(kind)}, and holds no cohort's expression values. "
            "Give the expression file here, and check the order of the arguments."
        )
    stored = _declared(data, name)
    return stored.cohort if isinstance(stored, PreparedCohort) else cast(Cohort, stored)


def _kinds(wanted: tuple[type, ...]) -> list[str]:
    return [kind for base in wanted for kind, declared in BY_KIND.items() if issubclass(declared, base)]


def _result_files(path: Path, kinds: list[str]) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [file for file in sorted(path.glob("*.h5ad")) if kind_of(file) in kinds]
    if not found:
        raise InputError(f"{path} holds no {' or '.join(kinds)} file. Give the folder that a step wrote.")
    return found


def _declared(data: AnnData, name: str) -> Stored:
    kind = about(data)["kind"]
    try:
        if about(data)["format_version"] < FORMAT_VERSION:
            return format1.migrate(data, name)
        stored = decode(as_tree(data, BY_KIND[kind]), BY_KIND[kind])
    except (KeyError, TypeError, ValidationError) as error:
        raise InputError(f"{name} is not a whole {kind} file ({error}). Copy or make it again.") from error
    if isinstance(stored, ModelCard) and stored.model_id != about(data).get("model_id"):
        raise InputError(f"The contents of {name} were changed after training. Copy or train it again.")
    return stored


def _a_file_of(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind} file"
