"""Results appear whole or not at all, and a run that dies leaves nothing for long."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from oncometric.errors import InputError

_PREFIX = ".oncometric-"


@contextmanager
def staged(
    folders: Iterable[Path], inputs: Iterable[Path], replacing: Iterable[Path] = ()
) -> Iterator[dict[Path, Path]]:
    """Yield a scratch folder for each of `folders`.

    Only if the block succeeds do their files move in, and the earlier results in `replacing` go.
    """
    folders = list(folders)
    try:
        with ExitStack() as stack:
            scratch = {folder: stack.enter_context(_scratch_in(folder)) for folder in folders}
            yield scratch
            _move_in(scratch, list(inputs), replacing)
    except OSError as error:
        places = " or ".join(sorted(map(str, folders)))
        raise InputError(
            f"The results could not be written to {places}: {error.strerror or error}. "
            "Check the space, quota and permissions there."
        ) from error


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(folder)
    with TemporaryDirectory(dir=folder, prefix=_PREFIX) as name, FileLock(Path(name, "lock")):
        drafts = Path(name, "drafts")
        drafts.mkdir()
        yield drafts


def _clear_abandoned(folder: Path) -> None:
    """A killed run's drafts may hold patients' data. A living run holds its lock before it has any."""
    for scratch in folder.glob(f"{_PREFIX}*/"):
        # Another user's folder may be closed to us, and another run may be clearing this one.
        with suppress(OSError):
            if any(path.name != "lock" for path in scratch.iterdir()):
                with FileLock(scratch / "lock", timeout=0):
                    shutil.rmtree(scratch)


def _move_in(scratch: dict[Path, Path], inputs: list[Path], replacing: Iterable[Path]) -> None:
    moves = {
        draft: folder / draft.relative_to(drafts)
        for folder, drafts in scratch.items()
        for draft in drafts.rglob("*")
        if draft.is_file()
    }
    for target in moves.values():
        if target.is_dir():
            raise InputError(f"{target} is a folder, and a result needs its name. Write somewhere else.")
        if _is_among(target, inputs):
            raise InputError(f"{target} is an input, and a result would replace it. Write somewhere else.")
    for target in moves.values():
        target.parent.mkdir(parents=True, exist_ok=True)
    for earlier in replacing:
        if earlier.is_file() and not _is_among(earlier, inputs):
            earlier.unlink()
    for draft, target in moves.items():
        draft.replace(target)


def _is_among(path: Path, others: list[Path]) -> bool:
    return path.exists() and any(path.samefile(other) for other in others)
